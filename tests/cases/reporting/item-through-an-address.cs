// The item that is taken is never looked at, and must still be a number in the witness.
using System.Collections.Generic;

namespace Cases.Reporting.ItemThroughAnAddress;

public static class Bins
{
    public static void Fill(Queue<int> waiting, List<int> bins, int wanted)
    {
        int item;
        waiting.TryDequeue(out item);
        int filled = 0;
        while (filled < wanted) // expect: stall
            bins.Add(filled);
    }
}

public static class Drive
{
    public static void Run()
    {
        Bins.Fill(new Queue<int>([1]), [], 1);
    }
}
