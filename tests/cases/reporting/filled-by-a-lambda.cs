// The list is a local, but a lambda that another thread runs fills it.
using System.Collections.Generic;
using System.Threading;

namespace Cases.Reporting.FilledByALambda;

public static class Survey
{
    public static void Collect()
    {
        var answers = new List<int>();
        new Thread(() => answers.Add(1)).Start();
        while (answers.Count < 1) { } // expect: skipped
    }
}

public static class Drive
{
    public static void Run()
    {
        Survey.Collect();
    }
}
