// What the collections share, their interfaces, and LINQ over them.

using System.Collections.Generic;

namespace Prg
{
    public class Counted
    {
        [NonNegative] internal int count;

        public int Count => count;
        public void Clear() => count = 0;

        // The count of an object that is known only by a collection interface.
        internal static int Of(object collection)
        {
            if (collection is Array) return Intrinsic.Length(collection);
            Intrinsic.Expect(collection is Counted);
            return Intrinsic.As<Counted>(collection).count;
        }

        internal static void RequireResizable(object collection) =>
            Intrinsic.Require<NotSupportedException>(!(collection is Array));

        internal static T ItemAt<T>(object list, int index)
        {
            Elements.RequireIndex(index, Of(list));
            return Intrinsic.Get<T>(list, index);
        }

        // Any other sequence may be computed afresh each time, from state that is not in sight.
        internal static int OfSequence(object items)
        {
            Intrinsic.Require<ArgumentNullException>(items != null);
            if (items is Counted) return Intrinsic.As<Counted>(items).count;
            return items is Array || items is string ? Intrinsic.Length(items) : ComputedCount();
        }

        [Unstable, NonNegative] static extern int ComputedCount();
        [Unstable] internal static extern T ComputedItem<T>();

        internal static bool HoldsInOrder(object items) =>
            items is Ordered || items is Array || items is string;
        internal static T ItemOf<T>(object items, int index) =>
            HoldsInOrder(items) ? Intrinsic.Get<T>(items, index) : ComputedItem<T>();
    }

    // A collection whose elements are its items, in the order of enumeration.
    public class Ordered : Counted
    {
        internal void Append<T>(T item) { Intrinsic.Set(this, count, item); count++; }

        internal void Cut(int index, int removed)
        {
            int left = count - removed;
            Elements.Copy<object>(this, index + removed, this, index, left - index);
            count = left;
        }

        internal void Load(object items)
        {
            int loaded = OfSequence(items);
            if (HoldsInOrder(items)) Elements.Copy<object>(items, 0, this, 0, loaded);
            count = loaded;
        }
    }

    public class Indexed<T> : Ordered
    {
        public T this[int index]
        {
            get { Elements.RequireIndex(index, count); return Intrinsic.Get<T>(this, index); }
            set { Elements.RequireIndex(index, count); Intrinsic.Set(this, index, value); }
        }

        public List<T>.Enumerator GetEnumerator() => List<T>.Enumerator.Over(this, 0, count);
        public bool Contains(T item) => count > 0 && Holds(item);
        public int IndexOf(T item) => Elements.Search(count);
        [Query] extern bool Holds(T item);

        internal void InsertItemAt(int index, T item)
        {
            if (index != 0) Elements.RequireRange(index, 0, count);
            Elements.Forget(this);
            Intrinsic.Set(this, index, item);
            count++;
        }

        internal void RemoveItemAt(int index) { Elements.RequireIndex(index, count); Cut(index, 1); }

        // Equality may be user code, so only the very same value is known to match.
        internal bool RemoveEqual(T item)
        {
            if (count == 0) return false;
            if (Intrinsic.Get<object>(this, 0) == Intrinsic.As<object>(item)) { Cut(0, 1); return true; }
            bool found = Holds(item);
            count -= Intrinsic.As<int>(found);
            Elements.Forget(this);
            return found;
        }
    }

    // Stands in for a sequence that is known only as IEnumerable.
    public class Computed<T> : IEnumerable<T> { }
}

namespace System.Collections
{
    [StandIn(typeof(Computed<>))]
    public interface IEnumerable
    {
        IEnumerator GetEnumerator() => List<object>.Enumerator.Of(this);
    }

    [StandIn(typeof(List<>.Enumerator))]
    public interface IEnumerator
    {
        // Many enumerators throw instead.
        void Reset() { Intrinsic.Expect(false); Intrinsic.As<List<object>.Enumerator>(this).Rewind(); }
        bool MoveNext() => Intrinsic.As<List<object>.Enumerator>(this).MoveNext();
        object Current => Intrinsic.As<List<object>.Enumerator>(this).current;
    }

    [StandIn(typeof(List<>.Enumerator))]
    public interface IDictionaryEnumerator : IEnumerator { }

    [StandIn(typeof(ArrayList))]
    public interface ICollection : IEnumerable
    {
        int Count => Counted.Of(this);
    }

    [StandIn(typeof(ArrayList))]
    public interface IList : ICollection
    {
        object this[int index] => Counted.ItemAt<object>(this, index);

        void RemoveAt(int index)
        {
            Counted.RequireResizable(this);
            Intrinsic.Expect(this is Indexed<object>);
            Intrinsic.As<Indexed<object>>(this).RemoveItemAt(index);
        }
    }
}

namespace System.Collections.Generic
{
    [StandIn(typeof(Computed<>))]
    public interface IEnumerable<T> : IEnumerable
    {
        IEnumerator<T> GetEnumerator() => List<T>.Enumerator.Of(this);
    }

    [StandIn(typeof(List<>.Enumerator))]
    public interface IEnumerator<T> : IEnumerator, IDisposable
    {
        T Current => Intrinsic.As<List<T>.Enumerator>(this).current;
        void Dispose() { }
    }

    [StandIn(typeof(List<>))]
    public interface IReadOnlyCollection<T> : IEnumerable<T>
    {
        int Count => Counted.Of(this);
    }

    [StandIn(typeof(List<>))]
    public interface IReadOnlyList<T> : IReadOnlyCollection<T>
    {
        T this[int index] => Counted.ItemAt<T>(this, index);
    }

    [StandIn(typeof(List<>))]
    public interface ICollection<T> : IEnumerable<T>
    {
        int Count => Counted.Of(this);

        // A set may already hold the item.
        void Add(T item)
        {
            Counted.RequireResizable(this);
            Intrinsic.Expect(this is Ordered);
            if (this is Ordered) Intrinsic.As<Ordered>(this).Append(item);
            else Intrinsic.As<Counted>(this).count += Intrinsic.As<int>(Intrinsic.Unknown<bool>());
        }
    }

    [StandIn(typeof(List<>))]
    public interface IList<T> : ICollection<T>
    {
        T this[int index]
        {
            get => Counted.ItemAt<T>(this, index);
            set { Elements.RequireIndex(index, Counted.Of(this)); Intrinsic.Set(this, index, value); }
        }

        void Add(T item)
        {
            Counted.RequireResizable(this);
            Intrinsic.Expect(this is Ordered);
            Intrinsic.As<Ordered>(this).Append(item);
        }

        void RemoveAt(int index)
        {
            Counted.RequireResizable(this);
            Intrinsic.Expect(this is Indexed<T>);
            Intrinsic.As<Indexed<T>>(this).RemoveItemAt(index);
        }
    }

    [StandIn(typeof(HashSet<>))]
    public interface ISet<T> : ICollection<T>
    {
        bool Add(T item) => Keyed<T>.Behind(this).Include(item);
        bool Contains(T item) => Keyed<T>.Behind(this).Holds(item);
    }

    [StandIn(typeof(Dictionary<,>))]
    public interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>>
    {
        V this[K key] => Map<K, V>.Under(this)[key];
        bool ContainsKey(K key) => Map<K, V>.Under(this).ContainsKey(key);
        bool TryGetValue(K key, out V value) => Map<K, V>.Under(this).TryGetValue(key, out value);
    }

    [StandIn(typeof(Dictionary<,>))]
    public interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>>
    {
        V this[K key] { get => Map<K, V>.Under(this)[key]; set => Map<K, V>.Under(this).Include(key); }
        bool ContainsKey(K key) => Map<K, V>.Under(this).ContainsKey(key);
        bool TryGetValue(K key, out V value) => Map<K, V>.Under(this).TryGetValue(key, out value);
        void Add(K key, V value) => Map<K, V>.Under(this).Add(key, value);
        bool Remove(K key) => Map<K, V>.Under(this).Remove(key);
    }
}

namespace System.Linq
{
    public static class Enumerable
    {
        public static int Count<T>(this IEnumerable<T> source) => Counted.OfSequence(source);
        public static bool Any<T>(this IEnumerable<T> source) => Counted.OfSequence(source) > 0;

        public static T First<T>(this IEnumerable<T> source)
        {
            Intrinsic.Require<InvalidOperationException>(0 < Counted.OfSequence(source));
            return Counted.ItemOf<T>(source, 0);
        }

        public static T Last<T>(this IEnumerable<T> source)
        {
            int count = Counted.OfSequence(source);
            Intrinsic.Require<InvalidOperationException>(0 < count);
            return Counted.ItemOf<T>(source, count - 1);
        }

        public static T ElementAt<T>(this IEnumerable<T> source, int index)
        {
            Elements.RequireIndex(index, Counted.OfSequence(source));
            return Counted.ItemOf<T>(source, index);
        }

        public static List<T> ToList<T>(this IEnumerable<T> source) => new List<T>(source);
        public static T[] ToArray<T>(this IEnumerable<T> source) => new List<T>(source).ToArray();
    }
}
