// The types that the language itself rests on.

namespace System
{
    public class Object
    {
        public static bool ReferenceEquals(object objA, object objB) => objA == objB;
    }

    public class ValueType { }
    public class Enum { }
    public struct Boolean { }

    public interface IDisposable { [Call] void Dispose(); }

    public struct Nullable<T>
    {
        public bool HasValue => Intrinsic.As<object>(this) != null;

        public T Value
        {
            get
            {
                Intrinsic.Require<InvalidOperationException>(Intrinsic.As<object>(this) != null);
                return Intrinsic.As<T>(this);
            }
        }

        public T GetValueOrDefault(T defaultValue) =>
            Intrinsic.As<object>(this) != null ? Intrinsic.As<T>(this) : defaultValue;
    }

    public struct ValueTuple<T1, T2> { public T1 Item1; public T2 Item2; }
    public struct ValueTuple<T1, T2, T3> { public T1 Item1; public T2 Item2; public T3 Item3; }
    public struct ValueTuple<T1, T2, T3, T4>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;
    }
    public struct ValueTuple<T1, T2, T3, T4, T5>
    {
        public T1 Item1;
        public T2 Item2;
        public T3 Item3;
        public T4 Item4;
        public T5 Item5;
    }

    public class Array : Collections.IList
    {
        public int Length => Intrinsic.Length(this);
        public long LongLength => Intrinsic.Length(this);

        public static T[] Empty<T>() => Intrinsic.Allocate<T[]>(0);

        public static void Copy(Array sourceArray, Array destinationArray, int length) =>
            Copy(sourceArray, 0, destinationArray, 0, length);

        public static void Copy(Array sourceArray, int sourceIndex, Array destinationArray, int destinationIndex, int length)
        {
            int sourceLength = Elements.LengthOf(sourceArray), destinationLength = Elements.LengthOf(destinationArray);
            Elements.RequireSegment(sourceIndex, length, sourceLength);
            Elements.RequireSegment(destinationIndex, length, destinationLength);
            Elements.Copy<object>(sourceArray, sourceIndex, destinationArray, destinationIndex, length);
        }

        public void CopyTo(Array array, int index) => Copy(this, 0, array, index, Length);

        public static void Clear(Array array, int index, int length)
        {
            int arrayLength = Elements.LengthOf(array);
            Intrinsic.Require<IndexOutOfRangeException>(0 <= index);
            Intrinsic.Require<IndexOutOfRangeException>(0 <= length);
            Intrinsic.Require<IndexOutOfRangeException>(length <= arrayLength - index);
            Elements.Forget(array);
        }

        public static void Resize<T>(ref T[] array, int newSize)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= newSize);
            T[] old = array;
            if (old != null && old.Length == newSize) return;
            T[] resized = Intrinsic.Allocate<T[]>(newSize);
            if (old != null) Elements.Copy<T>(old, 0, resized, 0, Math.Min(old.Length, newSize));
            array = resized;
        }

        static void Overwrite(object array)
        {
            Intrinsic.Require<ArgumentNullException>(array != null);
            Elements.Forget(array);
        }

        public static void Clear(Array array) => Overwrite(array);
        public static void Reverse(Array array) => Overwrite(array);

        public static void Reverse(Array array, int index, int length)
        {
            Elements.RequireSegment(index, length, Elements.LengthOf(array));
            Elements.Forget(array);
        }

        public static void Sort(Array array) => Overwrite(array);
        public static void Fill<T>(T[] array, T value) => Overwrite(array);

        public static int IndexOf(Array array, object value) => Elements.Search(Elements.LengthOf(array));
        public static int IndexOf(byte[] array, byte value) => IndexOf(array, value, 0);
        public static int IndexOf(char[] array, char value) =>
            Units.Find(array, 0, Elements.LengthOf(array), value);

        public static int IndexOf(byte[] array, byte value, int startIndex)
        {
            int length = Elements.LengthOf(array);
            Elements.RequireRange(startIndex, 0, length);
            return Units.Find(array, startIndex, length, value);
        }
    }

    public static class Buffer
    {
        public static void BlockCopy(byte[] src, int srcOffset, byte[] dst, int dstOffset, int count)
        {
            Intrinsic.Require<ArgumentNullException>(src != null && dst != null);
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= dstOffset);
            Array.Copy(src, srcOffset, dst, dstOffset, count);
        }
    }

    public class Random
    {
        [Unstable, NonNegative] public extern int Next();
        public int Next(int maxValue) => Next(0, maxValue);

        public int Next(int minValue, int maxValue)
        {
            int offset = Next();
            if (offset >= maxValue - minValue) offset = 0;
            return minValue + offset;
        }

        [Unstable] public extern double NextDouble();
        public void NextBytes(byte[] buffer) => Array.Clear(buffer);
    }
}

namespace System.Diagnostics
{
    public static class Debug
    {
        public static void Assert(bool condition, string message = null, string detailMessage = null) =>
            Intrinsic.Expect(condition);
        public static void Fail(string message, string detailMessage = null) => Intrinsic.Expect(false);
    }

    public static class Trace
    {
        public static void Assert(bool condition, string message = null, string detailMessage = null) =>
            Intrinsic.Expect(condition);
        public static void Fail(string message, string detailMessage = null) => Intrinsic.Expect(false);
    }
}

namespace System.Diagnostics.Contracts
{
    public static class Contract
    {
        public static void Assert(bool condition, string userMessage = null) => Intrinsic.Expect(condition);
        public static void Assume(bool condition, string userMessage = null) => Intrinsic.Expect(condition);
        public static void Requires(bool condition, string userMessage = null) => Intrinsic.Expect(condition);
        public static void Requires<E>(bool condition, string userMessage = null) =>
            Intrinsic.Expect(condition);
    }
}

namespace System.Threading
{
    // Cancellation is a query, so a test of it does not excuse a loop that is stuck on its data.
    public struct CancellationToken
    {
        public static CancellationToken None => new CancellationToken();
        public bool IsCancellationRequested => IsCancelled();
        [Unstable] public extern void ThrowIfCancellationRequested();
        [Query] static extern bool IsCancelled();
    }

    // What a thread sees of a shared cell moves by itself.
    public static class Volatile
    {
        [Unstable] internal static extern T Observe<T>();
        public static T Read<T>(ref T location) => Observe<T>();
        public static void Write<T>(ref T location, T value) => location = value;
    }

    public static class Interlocked
    {
        public static int Increment(ref int location) => location = (int)(location + 1L);
        public static int Decrement(ref int location) => location = (int)(location - 1L);
        public static int Add(ref int location1, int value) => location1 = (int)((long)location1 + value);

        public static T Exchange<T>(ref T location1, T value)
        {
            location1 = value;
            return Volatile.Observe<T>();
        }

        public static T CompareExchange<T>(ref T location1, T value, T comparand)
        {
            location1 = Volatile.Observe<T>();
            return Volatile.Observe<T>();
        }
    }
}
