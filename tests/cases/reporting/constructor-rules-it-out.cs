// The loop would stall when the printer is paused, but the constructor refuses that and nothing else sets it.
using System;

namespace Cases.Reporting.ConstructorRulesItOut;

public sealed class Printer
{
    private readonly bool _paused;

    public Printer(bool paused)
    {
        if (paused) throw new ArgumentException("Cannot start paused.");
        _paused = paused;
    }

    public void Print(int pages)
    {
        while (pages > 0) // expect: silent
        {
            if (_paused) continue;
            pages--;
        }
    }
}

public static class Drive
{
    public static void Run()
    {
        new Printer(false).Print(2);
    }
}
