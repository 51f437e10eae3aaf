// Each member would hang. Those that the assembly hides and never calls are not reported.
using System;

namespace Cases.Reporting.NothingCallsIt;

public static class Shop
{
    public static int Open(string sign) => Helpers.Used(sign) + new Shelf().GetHashCode();

    public static object Find() => typeof(Helpers).GetMethod("Reflected");

    public static int Cents()
    {
        var (_, cents) = new Price();
        return cents;
    }

    public static string Stock(string item) => Environment.ExpandEnvironmentVariables(item);
}

internal static class Helpers
{
    public static int Used(string sign)
    {
        int at = 0;
        while (at < sign.Length) // expect: stall
            if (sign[at] != ' ') at++;
        return at;
    }

    public static int Reflected(string sign)
    {
        int at = 0;
        while (at < sign.Length) // expect: stall
            if (sign[at] != ' ') at++;
        return at;
    }

    public static int ExpandEnvironmentVariables(string sign)
    {
        int at = 0;
        while (at < sign.Length) // expect: skipped
            if (sign[at] != ' ') at++;
        return at;
    }

    public static int Spare(string sign) => UsedBySpare(sign);

    public static int UsedBySpare(string sign)
    {
        int at = 0;
        while (at < sign.Length) // expect: skipped
            if (sign[at] != ' ') at++;
        return at;
    }
}

internal sealed class Price
{
    public void Deconstruct(out int whole, out int cents)
    {
        whole = cents = 0;
        while (whole < 1) // expect: stall
            cents = 1;
    }
}

internal sealed class Shelf : IDisposable
{
    public void Dispose() => Dispose();
}

public sealed class FactAttribute : Attribute { }

public sealed class ShopTests
{
    [Fact]
    public void Opens() => Skip("open");

    public static void Skip(string sign)
    {
        int at = 0;
        while (at < sign.Length) // expect: skipped
            if (sign[at] != ' ') at++;
    }
}

public static class Drive
{
    public static void Run()
    {
        Shop.Open(" ");
    }
}
