// The chain lives in a table that the class fills itself, so a ring in it is not to be assumed.

namespace Cases.Reporting.RingInOwnTable;

public sealed class Seating
{
    private int[] _next = [1, 2, -1];
    private int[] _guest = [7, 8, 9];

    public void Resize(int seats) => (_next, _guest) = (new int[seats], new int[seats]);

    public bool Holds(int first, int guest)
    {
        for (int seat = first; seat >= 0; seat = _next[seat]) // expect: skipped
            if (_guest[seat] == guest) return true;
        return false;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Seating().Holds(0, 5);
    }
}
