// The first call comes back, and the second re-enters with the same arguments.
namespace Cases.Reporting.RecursionAfterAReturn;

public static class Scales
{
    public static int Weigh(int left, int right)
    {
        if (left >= right) return 0;
        Weigh(right, left);
        return Weigh(left, right); // expect: recursion
    }
}

public static class Drive
{
    public static void Run()
    {
        Scales.Weigh(1, 2);
    }
}
