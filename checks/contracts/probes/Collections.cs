// Collections, their interfaces and enumerators, and LINQ.

using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;

namespace Probes
{
    public static class Collections
    {
        public static byte[] ListAdd(byte[] items, byte item)
        {
            var list = new List<byte>(items);
            list.Add(item);
            return list.ToArray();
        }

        public static int ListAddRange(byte[] items, byte[] more)
        {
            var list = new List<byte>(items);
            list.AddRange(more);
            return list.Count;
        }

        public static byte ListIndex(byte[] items, int i) => new List<byte>(items)[i];

        public static byte[] ListStore(byte[] items, int i)
        {
            var list = new List<byte>(items);
            list[i] = 9;
            return list.ToArray();
        }

        public static int ListInsert(byte[] items, int i)
        {
            var list = new List<byte>(items);
            list.Insert(i, 9);
            return list.Count * 256 + list[i];
        }

        public static byte[] ListRemoveAt(byte[] items, int i)
        {
            var list = new List<byte>(items);
            list.RemoveAt(i);
            return list.ToArray();
        }

        public static byte[] ListRemoveRange(byte[] items, int i, int count)
        {
            var list = new List<byte>(items);
            list.RemoveRange(i, count);
            return list.ToArray();
        }

        public static int ListRemove(byte[] items)
        {
            var list = new List<byte>(items);
            return list.Remove(1) ? list.Count : -list.Count;
        }

        public static bool ListContains(byte[] items) => new List<byte>(items).Contains(1);

        public static int ListClear(byte[] items)
        {
            var list = new List<byte>(items);
            list.Clear();
            return list.Count;
        }

        public static int ListSum(byte[] items)
        {
            int sum = 0;
            foreach (byte item in new List<byte>(items)) sum = sum * 3 + item;
            return sum;
        }

        public static bool EnumeratorIsCopied(byte[] items)
        {
            var first = new List<byte>(items).GetEnumerator();
            var second = first;
            first.MoveNext();
            return second.MoveNext();
        }

        public static int EnumeratorStaysAtEnd(byte[] items, int steps)
        {
            IEnumerator<byte> cursor = new List<byte>(items).GetEnumerator();
            for (int i = 0; i < steps; i++) cursor.MoveNext();
            return cursor.MoveNext() ? cursor.Current : -1;
        }

        public static int EnumerableSum(byte[] items)
        {
            int sum = 0;
            IEnumerable<byte> all = items;
            foreach (byte item in all) sum = sum * 3 + item;
            return sum;
        }

        public static int UntypedCount(byte[] items)
        {
            int count = 0;
            IEnumerator cursor = ((IEnumerable)items).GetEnumerator();
            while (cursor.MoveNext()) count++;
            return count;
        }

        public static int ListInterface(byte[] items, int i)
        {
            IList<byte> list = new List<byte>(items);
            list.Add(9);
            list.RemoveAt(i);
            return list.Count * 256 + list[0];
        }

        public static int ArrayInterface(byte[] items, int i)
        {
            IReadOnlyList<byte> list = items;
            return list.Count * 256 + list[i];
        }

        public static int CollectionInterface(byte[] items)
        {
            ICollection<byte> list = new List<byte>(items);
            list.Add(9);
            return list.Count;
        }

        public static int ReadOnlyView(byte[] items, int i)
        {
            var list = new List<byte>(items);
            var view = new ReadOnlyCollection<byte>(list);
            list.Add(9);
            return view.Count * 256 + view[i];
        }

        public static int Collection(int i)
        {
            var list = new Collection<int>();
            list.Add(1);
            list.Add(2);
            list.RemoveAt(i);
            return list.Count * 256 + list[0];
        }

        public static int ArrayList(int i)
        {
            var list = new ArrayList();
            list.Add("a");
            int last = list.Add("b");
            list.RemoveAt(i);
            return list.Count * 256 + last;
        }

        public static int Queue(byte[] items)
        {
            var queue = new Queue<byte>(items);
            byte first = queue.Dequeue();
            queue.Enqueue(9);
            return first * 65536 + queue.Peek() * 256 + queue.Count;
        }

        public static int QueueTry(byte[] items)
        {
            var queue = new Queue<byte>(items);
            return queue.TryDequeue(out byte first) && queue.TryPeek(out byte second) ? first * 256 + second : -queue.Count;
        }

        public static int Stack(int pushes)
        {
            var stack = new Stack<int>();
            for (int i = 0; i < pushes; i++) stack.Push(i);
            return stack.Pop() * 65536 + stack.Peek() * 256 + stack.Count;
        }

        public static int StackTry(int pushes)
        {
            var stack = new Stack<int>();
            for (int i = 0; i < pushes; i++) stack.Push(i);
            return stack.TryPop(out int first) && stack.TryPeek(out int second) ? first * 256 + second : -stack.Count;
        }

        public static int Set(int a, int b, int c)
        {
            var set = new HashSet<int>();
            set.Add(a);
            return (set.Add(b) ? 100 : 0) + (set.Remove(c) ? 10 : 0) + set.Count;
        }

        public static int Dictionary(int a, int b, int c)
        {
            var map = new Dictionary<int, int>();
            map[a] = 1;
            map.Add(b, 2);
            map.Remove(c);
            return map.Count;
        }

        public static int SetInterface(int a, int b)
        {
            ISet<int> set = new HashSet<int>();
            set.Add(a);
            return (set.Add(b) ? 10 : 0) + set.Count;
        }

        public static int DictionaryInterface(int a, int b, int c)
        {
            IDictionary<int, int> map = new SortedDictionary<int, int>();
            map[a] = 1;
            map.Add(b, 2);
            map.Remove(c);
            return map.Count;
        }

        public static int LinkedList(int removals)
        {
            var list = new LinkedList<int>();
            for (int i = 0; i < removals; i++) list.RemoveLast();
            return list.Count;
        }

        public static int MissingKey(int a, int b)
        {
            var map = new Dictionary<int, int>();
            map.TryAdd(a, 1);
            _ = map[b];
            return map.Count;
        }

        public static int Count(byte[] items) => items.Count();
        public static bool Any(string s) => s.Any();
        public static byte First(byte[] items) => items.ToList().First();
        public static byte Last(byte[] items) => items.Last();
        public static byte ElementAt(byte[] items, int i) => items.ToList().ElementAt(i);
    }
}
