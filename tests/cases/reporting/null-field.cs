// The walk spins only if the scope is null, and every scope that the program builds has a root.

namespace Cases.Reporting.NullField;

public sealed class Scope
{
    public Scope Outer;
    public bool IsRoot;
}

public sealed class Cursor
{
    public Scope Current;

    public Scope Root()
    {
        var scope = Current;
        while (true) // expect: skipped
        {
            if (scope == null) continue;
            if (scope.IsRoot) return scope;
            scope = scope.Outer;
        }
    }
}

public static class Drive
{
    public static void Run()
    {
        new Cursor { Current = new Scope { IsRoot = true } }.Root();
    }
}
