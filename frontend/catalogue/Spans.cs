// Views of a range of some object's elements. They share the elements, so a write is seen through all.

namespace System
{
    public struct ReadOnlySpan<T>
    {
        internal object items;
        [NonNegative, Entry(0, 0)] internal int start;
        [NonNegative] internal int length;

        public ReadOnlySpan(T[] array)
        {
            items = array;
            start = 0;
            length = array != null ? array.Length : 0;
        }

        public ReadOnlySpan(T[] array, int start, int length)
        {
            Elements.RequireRange(start, length, array != null ? array.Length : 0);
            items = array;
            this.start = start;
            this.length = length;
        }

        internal static ReadOnlySpan<T> Over(object items, int start, int length) =>
            new ReadOnlySpan<T> { items = items, start = start, length = length };

        internal int StartOf(int size)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(size <= length);
            return start;
        }

        public static ReadOnlySpan<T> Empty => Over(null, 0, 0);
        public static implicit operator ReadOnlySpan<T>(T[] array) => new ReadOnlySpan<T>(array);
        public int Length => length;
        public bool IsEmpty => length == 0;
        public T this[int index] => Elements.At<T>(items, start, length, index);

        public ReadOnlySpan<T> Slice(int start)
        {
            Elements.RequireRange(start, 0, length);
            return Over(items, this.start + start, length - start);
        }

        public ReadOnlySpan<T> Slice(int start, int length)
        {
            Elements.RequireRange(start, length, this.length);
            return Over(items, this.start + start, length);
        }

        public T[] ToArray() => Elements.ToArray<T>(items, start, length);

        public void CopyTo(Span<T> destination)
        {
            Intrinsic.Require<ArgumentException>(length <= destination.length);
            if (length > 0) Elements.Copy<T>(items, start, destination.items, destination.start, length);
        }

        public Collections.Generic.List<T>.Enumerator GetEnumerator() =>
            Collections.Generic.List<T>.Enumerator.Over(items, start, start + length);
    }

    public struct Span<T>
    {
        internal object items;
        [NonNegative, Entry(0, 0)] internal int start;
        [NonNegative] internal int length;

        public Span(T[] array)
        {
            items = array;
            start = 0;
            length = array != null ? array.Length : 0;
        }

        public Span(T[] array, int start, int length)
        {
            Elements.RequireRange(start, length, array != null ? array.Length : 0);
            items = array;
            this.start = start;
            this.length = length;
        }

        internal static Span<T> Over(object items, int start, int length) =>
            new Span<T> { items = items, start = start, length = length };

        public static Span<T> Empty => Over(null, 0, 0);
        public static implicit operator Span<T>(T[] array) => new Span<T>(array);
        public static implicit operator ReadOnlySpan<T>(Span<T> span) =>
            ReadOnlySpan<T>.Over(span.items, span.start, span.length);
        public int Length => length;
        public bool IsEmpty => length == 0;

        public T this[int index]
        {
            get => Elements.At<T>(items, start, length, index);
            set
            {
                Intrinsic.Require<IndexOutOfRangeException>(0 <= index);
                Intrinsic.Require<IndexOutOfRangeException>(index < length);
                Intrinsic.Set(items, start + index, value);
            }
        }

        public Span<T> Slice(int start)
        {
            Elements.RequireRange(start, 0, length);
            return Over(items, this.start + start, length - start);
        }

        public Span<T> Slice(int start, int length)
        {
            Elements.RequireRange(start, length, this.length);
            return Over(items, this.start + start, length);
        }

        public T[] ToArray() => Elements.ToArray<T>(items, start, length);
        public void CopyTo(Span<T> destination) =>
            ReadOnlySpan<T>.Over(items, start, length).CopyTo(destination);
        public void Clear() { if (length > 0) Elements.Forget(items); }
        public void Fill(T value) => Clear();
        public Collections.Generic.List<T>.Enumerator GetEnumerator() =>
            Collections.Generic.List<T>.Enumerator.Over(items, start, start + length);
    }

    public struct ReadOnlyMemory<T>
    {
        internal ReadOnlySpan<T> span;

        public ReadOnlyMemory(T[] array, int start, int length)
        {
            span = new ReadOnlySpan<T>(array, start, length);
        }

        internal static ReadOnlyMemory<T> Of(ReadOnlySpan<T> span) => new ReadOnlyMemory<T> { span = span };

        public static implicit operator ReadOnlyMemory<T>(T[] array) => Of(new ReadOnlySpan<T>(array));
        public ReadOnlySpan<T> Span => span;
        public int Length => span.length;
        public bool IsEmpty => span.length == 0;
        public ReadOnlyMemory<T> Slice(int start) => Of(span.Slice(start));
        public ReadOnlyMemory<T> Slice(int start, int length) => Of(span.Slice(start, length));
    }

    public struct Memory<T>
    {
        internal Span<T> span;

        public Memory(T[] array, int start, int length) { span = new Span<T>(array, start, length); }
        internal static Memory<T> Of(Span<T> span) => new Memory<T> { span = span };

        public static implicit operator Memory<T>(T[] array) => Of(new Span<T>(array));
        public static implicit operator ReadOnlyMemory<T>(Memory<T> memory) =>
            ReadOnlyMemory<T>.Of(ReadOnlySpan<T>.Over(memory.span.items, memory.span.start, memory.span.length));
        public Span<T> Span => span;
        public int Length => span.length;
        public bool IsEmpty => span.length == 0;
        public Memory<T> Slice(int start) => Of(span.Slice(start));
        public Memory<T> Slice(int start, int length) => Of(span.Slice(start, length));
    }

    public struct ArraySegment<T>
    {
        T[] array;
        [NonNegative] int offset, count;

        public ArraySegment(T[] array)
        {
            count = Elements.LengthOf(array);
            offset = 0;
            this.array = array;
        }

        public ArraySegment(T[] array, int offset, int count)
        {
            Elements.RequireSegment(offset, count, Elements.LengthOf(array));
            this.array = array;
            this.offset = offset;
            this.count = count;
        }

        public T[] Array => array;
        public int Offset => offset;
        public int Count => count;
    }

    public static class MemoryExtensions
    {
        public static Span<T> AsSpan<T>(this T[] array, int start = 0) => new Span<T>(array).Slice(start);
        public static Span<T> AsSpan<T>(this T[] array, int start, int length) =>
            new Span<T>(array, start, length);
        public static Memory<T> AsMemory<T>(this T[] array, int start = 0) =>
            Memory<T>.Of(new Span<T>(array).Slice(start));
        public static Memory<T> AsMemory<T>(this T[] array, int start, int length) =>
            new Memory<T>(array, start, length);
        public static ReadOnlySpan<char> AsSpan(this string text, int start = 0) =>
            ReadOnlySpan<char>.Over(text, 0, (object)text != null ? text.Length : 0).Slice(start);
        public static ReadOnlySpan<char> AsSpan(this string text, int start, int length) =>
            AsSpan(text, 0).Slice(start, length);

        static int Find(object items, int start, int length, int unit)
        {
            int found = Units.Find(items, start, start + length, unit);
            return found < 0 ? -1 : found - start;
        }

        public static int IndexOf(this ReadOnlySpan<char> span, char value) =>
            Find(span.items, span.start, span.length, value);
        public static int IndexOf(this ReadOnlySpan<byte> span, byte value) =>
            Find(span.items, span.start, span.length, value);
        public static int IndexOf(this Span<char> span, char value) =>
            Find(span.items, span.start, span.length, value);
        public static int IndexOf(this Span<byte> span, byte value) =>
            Find(span.items, span.start, span.length, value);

        public static ReadOnlySpan<char> TrimStart(this ReadOnlySpan<char> span) =>
            span.Slice(Units.SkipSpace(span.items, span.start, span.start + span.length) - span.start);
        public static ReadOnlySpan<char> TrimEnd(this ReadOnlySpan<char> span) =>
            span.Slice(0, Units.SkipSpaceBack(span.items, span.start, span.start + span.length) - span.start);
        public static ReadOnlySpan<char> Trim(this ReadOnlySpan<char> span) => TrimEnd(TrimStart(span));
    }
}
