// The offset of the next record is read from a buffer that the class only keeps.

namespace Cases.Reporting.OffsetFromABuffer;

public sealed class Index(byte[] bytes)
{
    private readonly byte[] _bytes = bytes;
    private int _at;

    public int Count()
    {
        int count = 0;
        while (_at < _bytes.Length) // expect: stall
        {
            _at = _bytes[_at];
            count++;
        }
        return count;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Index([1, 1]).Count();
    }
}
