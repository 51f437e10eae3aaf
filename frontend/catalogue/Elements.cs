// What the models share: ranges of raw elements, whichever object holds them.

namespace Prg
{
    static class Elements
    {
        // A longer copy makes its target unknown, which keeps a replay short.
        public const int LongestCopy = 64;

        public static void Forget(object holder) =>
            Intrinsic.Set(holder, Intrinsic.Unknown<int>(), Intrinsic.Unknown<int>());

        public static void RequireRange(int start, int count, int length)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= start);
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= count);
            Intrinsic.Require<ArgumentOutOfRangeException>(count <= length - start);
        }

        // Some members throw the base class when the range only ends too late.
        public static void RequireSegment(int start, int count, int length)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= start);
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= count);
            Intrinsic.Require<ArgumentException>(count <= length - start);
        }

        public static void RequireIndex(int index, int length)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= index);
            Intrinsic.Require<ArgumentOutOfRangeException>(index < length);
        }

        public static int LengthOf(object argument)
        {
            Intrinsic.Require<ArgumentNullException>(argument != null);
            return Intrinsic.Length(argument);
        }

        public static T At<T>(object holder, int start, int length, int index)
        {
            Intrinsic.Require<IndexOutOfRangeException>(0 <= index);
            Intrinsic.Require<IndexOutOfRangeException>(index < length);
            return Intrinsic.Get<T>(holder, start + index);
        }

        // Equality may be user code, so an index is known only to be -1 or below the count.
        public static int Search(int count)
        {
            if (count == 0) return -1;
            int found = SomePlace() - 1;
            Intrinsic.Assume(found < count);
            return found;
        }

        [Pure, NonNegative] static extern int SomePlace();

        // The two ranges may overlap.
        public static void Copy<T>(object source, long from, object target, long to, int count)
        {
            if (count <= LongestCopy)
            {
                bool backwards = source == target && from < to;
                for (int done = 0; ; done++)
                {
                    if (done >= count) return;
                    int i = backwards ? count - 1 - done : done;
                    Intrinsic.Set(target, to + i, Intrinsic.Get<T>(source, from + i));
                }
            }
            Forget(target);
        }

        // An unknown element read as an integer does not link its target.
        public static void CopyUnits(object source, long from, object target, long to, int count)
        {
            if (count <= LongestCopy)
                for (int i = 0; ; i++)
                {
                    if (i >= count) return;
                    Intrinsic.Set(target, to + i, Intrinsic.Get<char>(source, from + i));
                }
            Forget(target);
        }

        public static T[] ToArray<T>(object source, long from, int count)
        {
            T[] array = Intrinsic.Allocate<T[]>(count);
            Copy<T>(source, from, array, 0, count);
            return array;
        }
    }

    // Integers are built with + and *, so that they are linear in their bytes.
    static class Bytes
    {
        public static ushort Little16(object bytes, long at) =>
            (ushort)(Intrinsic.Get<byte>(bytes, at) + Intrinsic.Get<byte>(bytes, at + 1) * 256);
        public static uint Little32(object bytes, long at) =>
            (uint)(Little16(bytes, at) + Little16(bytes, at + 2) * 65536L);
        public static ulong Little64(object bytes, long at) =>
            (ulong)Little32(bytes, at) + (ulong)Little32(bytes, at + 4) * 4294967296UL;
        public static ushort Big16(object bytes, long at) =>
            (ushort)(Intrinsic.Get<byte>(bytes, at) * 256 + Intrinsic.Get<byte>(bytes, at + 1));
        public static uint Big32(object bytes, long at) =>
            (uint)(Big16(bytes, at) * 65536L + Big16(bytes, at + 2));
        public static ulong Big64(object bytes, long at) =>
            (ulong)Big32(bytes, at) * 4294967296UL + (ulong)Big32(bytes, at + 4);
    }

    // Ranges of characters or bytes. Comparison is ordinal, whatever the culture.
    static class Units
    {
        public static string ToText(object source, long from, int count)
        {
            string text = Intrinsic.Allocate<string>(count);
            Elements.CopyUnits(source, from, text, 0, count);
            return text;
        }

        public static bool IgnoresCase(StringComparison comparison) => (int)comparison % 2 == 1;

        public static bool Match(object left, int leftAt, object right, int rightAt, int count, bool ignoreCase)
        {
            int i = 0;
            for (; ; i++)
            {
                if (i >= count) break;
                char a = Intrinsic.Get<char>(left, leftAt + i);
                char b = Intrinsic.Get<char>(right, rightAt + i);
                if (a != b && (!ignoreCase || char.ToUpperInvariant(a) != char.ToUpperInvariant(b))) break;
            }
            Intrinsic.Assume(0 <= i);
            return i >= count;
        }

        public static int Find(object holder, int start, int end, int unit)
        {
            int i = start;
            for (; ; i++)
                if (i >= end || Intrinsic.Get<char>(holder, i) == unit) break;
            Intrinsic.Assume(start <= i);
            return i >= end ? -1 : i;
        }

        public static int FindLast(object holder, int start, int end, int unit)
        {
            int i = end - 1;
            for (; ; i--)
                if (i < start || Intrinsic.Get<char>(holder, i) == unit) break;
            Intrinsic.Assume(i < end);
            return i < start ? -1 : i;
        }

        public static int FindAny(object holder, int start, int end, char[] wanted)
        {
            int count = Elements.LengthOf(wanted);
            int i = start;
            for (; ; i++)
                if (i >= end || Find(wanted, 0, count, Intrinsic.Get<char>(holder, i)) >= 0) break;
            Intrinsic.Assume(start <= i);
            return i >= end ? -1 : i;
        }

        public static int FindText(object holder, int start, int end, string wanted, bool ignoreCase)
        {
            int count = Elements.LengthOf(wanted);
            int i = start;
            for (; ; i++)
                if (i > end - count || Match(holder, i, wanted, 0, count, ignoreCase)) break;
            Intrinsic.Assume(start <= i);
            return i > end - count ? -1 : i;
        }

        public static int SkipSpace(object holder, int start, int end)
        {
            int i = start;
            for (; ; i++)
                if (i >= end || !char.IsWhiteSpace(Intrinsic.Get<char>(holder, i))) break;
            Intrinsic.Assume(start <= i);
            Intrinsic.Assume(i <= end);
            return i;
        }

        public static int SkipSpaceBack(object holder, int start, int end)
        {
            int i = end;
            for (; ; i--)
                if (i <= start || !char.IsWhiteSpace(Intrinsic.Get<char>(holder, i - 1))) break;
            Intrinsic.Assume(start <= i);
            Intrinsic.Assume(i <= end);
            return i;
        }
    }
}
