// The program, not the input, decides which class a static field holds.

namespace Cases.Reporting.ClassInAStaticField;

public class Clock { }
public sealed class StoppedClock : Clock { }

public static class Timer
{
    private static Clock _clock = new Clock();

    public static void Run(int ticks)
    {
        while (ticks > 0) // expect: silent
            if (_clock is not StoppedClock) ticks--;
    }
}

public static class Drive
{
    public static void Run()
    {
        Timer.Run(3);
    }
}
