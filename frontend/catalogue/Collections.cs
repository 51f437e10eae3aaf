// The concrete collections.

using System.Collections.Generic;

namespace Prg
{
    public class Fifo<T> : Ordered
    {
        public void Enqueue(T item) => Append(item);

        public T Peek()
        {
            Intrinsic.Require<InvalidOperationException>(0 < count);
            return Intrinsic.Get<T>(this, 0);
        }

        public T Dequeue()
        {
            T item = Peek();
            Cut(0, 1);
            return item;
        }

        public bool TryPeek(out T result)
        {
            if (count > 0) { result = Peek(); return true; }
            result = Intrinsic.Unknown<T>();
            return false;
        }

        public bool TryDequeue(out T result)
        {
            if (count > 0) { result = Dequeue(); return true; }
            result = Intrinsic.Unknown<T>();
            return false;
        }

        public List<T>.Enumerator GetEnumerator() => List<T>.Enumerator.Over(this, 0, count);
    }

    public class Lifo<T> : Counted
    {
        public void Push(T item) { Intrinsic.Set(this, count, item); count++; }

        public T Peek()
        {
            Intrinsic.Require<InvalidOperationException>(0 < count);
            return Intrinsic.Get<T>(this, count - 1);
        }

        public T Pop()
        {
            T item = Peek();
            count--;
            return item;
        }

        public bool TryPeek(out T result)
        {
            if (count > 0) { result = Peek(); return true; }
            result = Intrinsic.Unknown<T>();
            return false;
        }

        public bool TryPop(out T result)
        {
            if (count > 0) { result = Pop(); return true; }
            result = Intrinsic.Unknown<T>();
            return false;
        }

        public List<T>.Enumerator GetEnumerator() => List<T>.Enumerator.Of(this);
    }

    // Hashing and equality may be user code, so membership is a query. Every change writes the
    // count, which ends the memory of the answers, and makes the items unknown.
    public class Keyed<K> : Counted
    {
        [Query] internal extern bool Holds(K key);

        internal static Keyed<K> Behind(object set)
        {
            Intrinsic.Expect(set is Keyed<K>);
            return Intrinsic.As<Keyed<K>>(set);
        }

        internal bool Include(K key)
        {
            int added = 1 - Intrinsic.As<int>(Holds(key));
            count += added;
            Elements.Forget(this);
            return added == 1;
        }

        public bool Remove(K key)
        {
            bool found = Holds(key);
            count -= Intrinsic.As<int>(found);
            Elements.Forget(this);
            return found;
        }
    }

    public class Map<K, V> : Keyed<K>
    {
        [Query] extern V ValueAt(K key);

        internal static Map<K, V> Under(object map)
        {
            Intrinsic.Expect(map is Map<K, V>);
            return Intrinsic.As<Map<K, V>>(map);
        }

        public bool ContainsKey(K key) => Holds(key);

        public V this[K key]
        {
            get { Intrinsic.Require<KeyNotFoundException>(Holds(key)); return ValueAt(key); }
            set => Include(key);
        }

        public void Add(K key, V value) { Intrinsic.Require<ArgumentException>(!Holds(key)); count++; Elements.Forget(this); }
        public bool TryAdd(K key, V value) => Include(key);

        public bool TryGetValue(K key, out V value)
        {
            bool found = Holds(key);
            value = ValueAt(key);
            return found;
        }

        public List<KeyValuePair<K, V>>.Enumerator GetEnumerator() =>
            List<KeyValuePair<K, V>>.Enumerator.Of(this);
    }
}

namespace System.Collections.Generic
{
    public class List<T> : Indexed<T>, IList<T>, IReadOnlyList<T>, IList
    {
        public List() { }
        public List(int capacity) { }
        public List(IEnumerable<T> collection) { Load(collection); }

        public void Add(T item) => Append(item);

        public void AddRange(IEnumerable<T> collection)
        {
            count += OfSequence(collection);
            Elements.Forget(this);
        }

        public void Insert(int index, T item) => InsertItemAt(index, item);
        public void RemoveAt(int index) => RemoveItemAt(index);

        public void RemoveRange(int index, int count)
        {
            Elements.RequireSegment(index, count, this.count);
            Cut(index, count);
        }

        public bool Remove(T item) => RemoveEqual(item);
        public void Reverse() => Elements.Forget(this);
        public void Sort() => Elements.Forget(this);
        public T[] ToArray() => Elements.ToArray<T>(this, 0, count);

        // The one enumerator of every model. What Current gives after the end differs between them.
        public struct Enumerator : IEnumerator<T>, IDictionaryEnumerator
        {
            object items;
            [NonNegative, Entry(0, 0)] int next;
            [NonNegative] int end;
            internal T current;

            internal static Enumerator Over(object items, int start, int end) =>
                new Enumerator { items = items, next = start, end = end, current = Intrinsic.Unknown<T>() };
            internal static Enumerator Of(object items)
            {
                int count = OfSequence(items);
                return Over(HoldsInOrder(items) || items is Keyed<T> ? items : count == 0 ? null : ComputedItem<object>(), 0, count);
            }

            public T Current => current;
            public void Dispose() { }
            internal void Rewind() { next = 0; current = Intrinsic.Unknown<T>(); }
            public bool MoveNext()
            {
                // The real enumerator throws once its list has changed.
                if (items is Ordered) Intrinsic.Expect(Intrinsic.As<Ordered>(items).count == end);
                if (next >= end) { current = Intrinsic.Unknown<T>(); return false; }
                current = Intrinsic.Get<T>(items, next);
                next++;
                return true;
            }
        }
    }

    public class Queue<T> : Fifo<T>, IReadOnlyCollection<T>, ICollection
    {
        public Queue() { }
        public Queue(int capacity) { }
        public Queue(IEnumerable<T> collection) { Load(collection); }
    }

    public class Stack<T> : Lifo<T>, IReadOnlyCollection<T>, ICollection
    {
        public Stack() { }
        public Stack(int capacity) { }
        public Stack(IEnumerable<T> collection) { count = OfSequence(collection); }
    }

    public class HashSet<T> : Keyed<T>, ISet<T>, IReadOnlyCollection<T>
    {
        public bool Add(T item) => Include(item);
        public bool Contains(T item) => Holds(item);
        public List<T>.Enumerator GetEnumerator() => List<T>.Enumerator.Of(this);
    }

    public class Dictionary<K, V> : Map<K, V>, IDictionary<K, V>, IReadOnlyDictionary<K, V>, ICollection { }
    public class SortedDictionary<K, V> : Map<K, V>, IDictionary<K, V>, IReadOnlyDictionary<K, V>, ICollection { }

    public struct KeyValuePair<K, V>
    {
        K key;
        V value;

        public KeyValuePair(K key, V value) { this.key = key; this.value = value; }
        public K Key => key;
        public V Value => value;
        public void Deconstruct(out K key, out V value) { key = this.key; value = this.value; }
    }

    // The nodes are outside objects, so only the count is modelled.
    public class LinkedList<T> : Counted, ICollection<T>, IReadOnlyCollection<T>, ICollection
    {
        [Query] public extern LinkedListNode<T> First { get; }
        [Query] public extern LinkedListNode<T> Last { get; }
        [Pure] static extern LinkedListNode<T> NewNode();
        // A proof cannot tell this from any other node.
        static LinkedListNode<T> some;
        public LinkedListNode<T> AddFirst(T value) { count++; Node.Grow(some); return NewNode(); }
        public LinkedListNode<T> AddLast(T value) { count++; Node.Grow(some); return NewNode(); }
        public void RemoveFirst() { Intrinsic.Require<InvalidOperationException>(0 < count); count--; }
        public void RemoveLast() => RemoveFirst();
    }
}

namespace System.Collections.ObjectModel
{
    // It is abstract here because its changes call methods that a subclass can override.
    public abstract class Collection<T> : Indexed<T>, IList<T>, IReadOnlyList<T>, IList
    {
        public void Add(T item) => Append(item);
        public void Insert(int index, T item) => InsertItemAt(index, item);
        public void RemoveAt(int index) => RemoveItemAt(index);
        public bool Remove(T item) => RemoveEqual(item);
        public void Clear() => count = 0;
    }

    public class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T>, IList
    {
        IList<T> list;

        public ReadOnlyCollection(IList<T> list)
        {
            Intrinsic.Require<ArgumentNullException>(list != null);
            this.list = list;
        }

        IList<T> Viewed { get { Intrinsic.Assume(list != null); return list; } }
        public int Count => Counted.Of(Viewed);
        public T this[int index] => Counted.ItemAt<T>(Viewed, index);
    }
}

namespace System.Collections
{
    public class ArrayList : Indexed<object>, IList
    {
        public ArrayList() { }
        public ArrayList(int capacity) { }
        public ArrayList(ICollection c) { Load(c); }

        public int Add(object value) { Append(value); return count - 1; }
        public void AddRange(ICollection c) { count += OfSequence(c); Elements.Forget(this); }
        public void Insert(int index, object value) => InsertItemAt(index, value);
        public void RemoveAt(int index) => RemoveItemAt(index);
        public void Remove(object obj) => RemoveEqual(obj);
    }

    public class Queue : Fifo<object>, ICollection { }
    public class Stack : Lifo<object>, ICollection { }
}
