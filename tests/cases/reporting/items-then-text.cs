// The search may take one sequence first for a list of objects and then for a string.
using System.Collections.Generic;

namespace Cases.Reporting.ItemsThenText;

public sealed class Stop
{
    public bool IsOpen;
}

public static class Route
{
    public static void Walk(IEnumerable<Stop> stops)
    {
        bool arrived = false;
        while (!arrived) // expect: silent
            foreach (var stop in stops)
                arrived |= stop.IsOpen;
    }
}

public static class Drive
{
    public static void Run()
    {
        Route.Walk([new Stop { IsOpen = true }]);
    }
}
