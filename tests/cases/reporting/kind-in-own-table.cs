// The kinds are the class's own, though each fits in a byte. No alias names itself.

namespace Cases.Reporting.KindInOwnTable;

public sealed class Palette
{
    private enum Kind : byte { Colour, Alias }

    private readonly Kind[] _kinds = [Kind.Colour, Kind.Alias];
    private readonly ushort[] _values = [7, 0];

    public int Colour(int slot)
    {
        while (_kinds[slot] == Kind.Alias) // expect: skipped
            slot = _values[slot];
        return _values[slot];
    }
}

public static class Drive
{
    public static void Run()
    {
        new Palette().Colour(1);
    }
}
