// The width is zero only for a gauge whose count is zero, which is a coincidence one call away.

namespace Cases.Reporting.ZeroFromACallee;

public sealed class Gauge
{
    public int Marks;

    public int Width()
    {
        if (Marks == 0) return 0;
        return 8;
    }

    public int Steps(int length)
    {
        int width = Width(), steps = 0;
        for (int at = 0; at < length; at += width) // expect: skipped
            steps++;
        return steps;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Gauge { Marks = 1 }.Steps(20);
    }
}
