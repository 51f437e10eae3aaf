// Step does nothing in the last stage, but nobody calls Open once the machine is there.

namespace Cases.Reporting.StateMachineMode;

public sealed class Lock
{
    private enum Stage { Shut, Filling, Level, Retired }

    private Stage _stage;

    public void Open()
    {
        while (_stage != Stage.Level) // expect: skipped
            Step();
    }

    public void Retire() => _stage = Stage.Retired;

    private void Step()
    {
        if (_stage == Stage.Shut) _stage = Stage.Filling;
        else if (_stage == Stage.Filling) _stage = Stage.Level;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Lock().Open();
    }
}
