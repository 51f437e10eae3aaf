// The runtime replaces the body of an intrinsic, so its call of itself is never made.
// not-runnable
namespace Cases.Reporting.RuntimeIntrinsic;

public static class Processor
{
    [Intrinsic]
    public static int CountBits(uint value) => CountBits(value);
}
