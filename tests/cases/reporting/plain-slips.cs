// Each loop has an everyday slip: a forgotten Pop, a step in one arm only, a midpoint that rounds down.
using System.Collections.Generic;

namespace Cases.Reporting.PlainSlips;

public sealed class Wagon
{
    public Wagon Next;
    public int Load;
}

public static class Yard
{
    public static int Total(Stack<int> loads)
    {
        int total = 0;
        while (loads.Count > 0) // expect: stall
            total += loads.Peek();
        return total;
    }

    public static void Inspect(Wagon wagon)
    {
        while (wagon != null) // expect: stall
        {
            if (wagon.Load > 0) wagon = wagon.Next;
        }
    }

    public static int Find(int[] loads, int wanted)
    {
        int low = 0, high = loads.Length;
        while (low < high) // expect: stall
        {
            int middle = (low + high) / 2;
            if (loads[middle] < wanted) low = middle;
            else high = middle;
        }
        return low;
    }

    public static void AwaitEmpty(Queue<int> loads)
    {
        while (loads.Count > 0) { } // expect: skipped
    }
}

public static class Drive
{
    public static void Run()
    {
        Yard.Inspect(new Wagon());
    }
}
