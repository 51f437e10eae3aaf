// The class rewrites the bytes that it follows, so they are its own links and not input.

namespace Cases.Reporting.LinksInOwnHeap;

public sealed class Arena
{
    private readonly byte[] _cells = [1, 0, 3, 0, 0, 0];

    public void Touch(int first)
    {
        for (int at = first; at != 0; at = _cells[at]) // expect: skipped
            _cells[at + 1] = 1;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Arena().Touch(0);
    }
}
