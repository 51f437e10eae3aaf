// Bounds and cursors in objects: aliases, callees and callbacks.
using System;
using System.Collections.Generic;

class Heap
{
    static Queue<int> shared = new Queue<int>();
    static Action changed;
    List<int> items = new List<int>();
    List<int> errors = new List<int>();
    Queue<int> jobs = new Queue<int>();
    Worker worker;
    int limit;

    void Bounds(List<int> list, Action callback)
    {
        for (int i = 0; i < list.Count; i++) Log.Write(list[i]); // by list.Count - i
        for (int i = 0; i < list.Count; i++) list.Add(i); // unproved
        for (int i = 0; i < list.Count; i++) Append(list); // unproved
        for (int i = 0; i < list.Count; i++) Log.Fill(list); // unproved
        for (int i = 0; i < list.Count; i++) callback(); // unproved
        for (int i = 0; i < list.Count; i++) list.RemoveAt(i--); // by list.Count - i
    }

    void Fields()
    {
        for (int i = 0; i < items.Count; i++) Complain(); // by items.Count - i
        for (int i = 0; i < items.Count; i++) Grow(); // unproved
        for (int i = 0; i < limit; i++) Complain(); // by limit - i
        for (int i = 0; i < limit; i++) Raise(); // unproved
    }

    void FieldInLocal()
    {
        var mine = items;
        for (int i = 0; i < mine.Count; i++) Grow(); // unproved
    }

    void FieldBehindGetter()
    {
        var mine = Items;
        for (int i = 0; i < mine.Count; i++) Grow(); // unproved
    }

    void Aliases(Queue<int> from, Queue<int> to)
    {
        var fresh = new Queue<int>();
        while (from.Count > 0) fresh.Enqueue(from.Dequeue()); // by from.Count
        while (to.Count > 0) from.Enqueue(to.Dequeue()); // unproved
        var same = fresh;
        while (fresh.Count > 0) same.Enqueue(fresh.Dequeue()); // unproved
    }

    void SharedCursors(ref int left, ref int done)
    {
        while (left > 0) { left--; done++; } Log.Write(0); // unproved
    }

    void RefLocal(int n)
    {
        int i = 0;
        ref int same = ref i;
        for (; i < n; i++) Reset(ref same); // unproved
    }

    void Closures(int n, List<int> list)
    {
        int i = 0;
        Action<int> rewind = _ => i = 0;
        for (; i < n; i++) rewind(0); // unproved
        for (; i < n; i++) list.ForEach(rewind); // unproved
        for (int k = 0; k < n; k++) Log.Later(() => k + n); // by n - k
    }

    void HandedCallback(List<int> list, Outside outside)
    {
        for (int i = 0; i < list.Count; i++) outside.Run(() => list.Add(1)); // unproved
    }

    void CapturedByValue()
    {
        var queue = new Queue<int>(items);
        Action refill = () => queue.Enqueue(0);
        while (queue.Count > 0) { queue.Dequeue(); refill(); } Log.Write(0); // unproved
    }

    void CapturedAndPassedOn(List<int> list)
    {
        for (int i = 0; i < list.Count; i++) Run(() => list.Add(0)); // unproved
    }

    void CapturedByOutsideCode()
    {
        var queue = new Queue<int>(items);
        while (queue.Count > 0) { queue.Dequeue(); items.ForEach(it => queue.Enqueue(it)); } Log.Write(0); // unproved
    }

    void CapturedByHandler()
    {
        var queue = new Queue<int>(items);
        changed = () => queue.Enqueue(0);
        while (queue.Count > 0) { queue.Dequeue(); Notify(); } Log.Write(0); // unproved
    }

    void ChangedBeforeTheLoop(Queue<int> queue)
    {
        int before = queue.Count;
        Notify();
        while (queue.Count > before) Log.Write(0); // unproved
    }

    void Setter()
    {
        while (Limit < 9) Limit++; // by 9 - Limit
    }

    void BackPointers()
    {
        while (jobs.Count > 0) { jobs.Dequeue(); worker.Retry(); } Log.Write(0); // unproved
        while (jobs.Count > 0) { jobs.Dequeue(); worker.Rest(); } Log.Write(0); // by jobs.Count
        while (shared.Count > 0) { shared.Dequeue(); Requeue(); } Log.Write(0); // unproved
    }

    void Wrapped()
    {
        var queue = new Queue<int>(items);
        var feeder = new Feeder(queue);
        while (queue.Count > 0) { queue.Dequeue(); feeder.Feed(); } Log.Write(0); // unproved
    }

    void Enumerators(IEnumerator<int> one, IEnumerator<int> other)
    {
        while (one.MoveNext()) other.MoveNext(); // by one.End - one.Next
        while (one.MoveNext()) one = items.GetEnumerator(); // unproved
    }

    List<int> Items => items;
    int Limit { get { return limit; } set { limit = value; } }
    static void Run(Action action) => action();
    static void Notify() => changed();
    static void Append(List<int> list) => list.Add(0);
    static void Reset(ref int value) => value = 0;
    static void Requeue() => Push();
    static void Push() => shared.Enqueue(0);
    void Complain() => errors.Add(0);
    void Grow() => Append(items);
    void Raise() => limit++;

    class Worker
    {
        Heap owner;
        int rests;
        public void Retry() => owner.jobs.Enqueue(0);
        public void Rest() => rests++;
    }

    class Feeder(Queue<int> queue)
    {
        public void Feed() => queue.Enqueue(0);
    }
}
