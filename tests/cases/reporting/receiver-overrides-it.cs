// Only the empty tray never refills, and that class has a Drain of its own.

namespace Cases.Reporting.ReceiverOverridesIt;

public class Tray
{
    protected bool Full = true;

    public virtual void Drain()
    {
        while (Full) // expect: silent
            Pour();
    }

    protected virtual void Pour() => Full = false;
}

public sealed class EmptyTray : Tray
{
    public override void Drain() { }

    protected override void Pour() { }
}

public static class Drive
{
    public static void Run()
    {
        new Tray().Drain();
        new EmptyTray().Drain();
    }
}
