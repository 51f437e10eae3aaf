// Stops a run whose loops or recursion go on too long. Instrumented code calls it.

using System;

public static class Watchdog
{
    const int MostPasses = 200_000, MostDepth = 5_000, MostWork = 3_000_000;
    static int work, depth;

    public sealed class Stopped(string outcome) : Exception(outcome);

    public static void Reset() => work = depth = 0;

    // The passes are those of one run of the loop, so a long outer loop does not count against it.
    public static bool Pass(ref int passes, int line, int weight = 1)
    {
        if ((passes += weight) > MostPasses) throw new Stopped($"hangs {line}");
        return Work();
    }

    public static void Enter(int line)
    {
        if (++depth > MostDepth) throw new Stopped($"hangs {line}");
        Work();
    }

    public static void Leave() => depth--;

    static bool Work() => ++work > MostWork ? throw new Stopped("runs long") : true;
}
