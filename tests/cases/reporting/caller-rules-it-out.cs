// The private loop would stall on a negative count, but its one caller never passes one.

namespace Cases.Reporting.CallerRulesItOut;

public static class Stairs
{
    public static int Climb(int steps) => steps < 0 ? 0 : Count(steps);

    private static int Count(int left)
    {
        int taken = 0;
        while (left != 0) // expect: skipped
        {
            if (left < 0) continue;
            left--;
            taken++;
        }
        return taken;
    }
}

public static class Drive
{
    public static void Run()
    {
        Stairs.Climb(-3);
    }
}
