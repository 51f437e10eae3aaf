// Characters, strings, builders and encodings.

namespace System
{
    public enum StringComparison { CurrentCulture, CurrentCultureIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, Ordinal, OrdinalIgnoreCase }

    public struct Char
    {
        public const char MinValue = '\0', MaxValue = '\uffff';

        // A witness may classify only ASCII, and the character that -1 is cast to.
        static bool IsPlain(char c)
        {
            if (c < 128 || c == MaxValue) return true;
            Intrinsic.Expect(false);
            return false;
        }

        [Query] static extern bool IsInUnicodeClass(char c, char kind);

        public static bool IsAsciiDigit(char c) => c >= '0' && c <= '9';
        public static bool IsAsciiLetter(char c) => c >= 'a' ? c <= 'z' : c >= 'A' && c <= 'Z';
        public static bool IsAsciiLetterOrDigit(char c) => IsAsciiLetter(c) || IsAsciiDigit(c);
        public static bool IsDigit(char c) => IsPlain(c) ? IsAsciiDigit(c) : IsInUnicodeClass(c, 'd');
        public static bool IsNumber(char c) => IsPlain(c) ? IsAsciiDigit(c) : IsInUnicodeClass(c, 'n');
        public static bool IsLetter(char c) => IsPlain(c) ? IsAsciiLetter(c) : IsInUnicodeClass(c, 'a');
        public static bool IsLetterOrDigit(char c) =>
            IsPlain(c) ? IsAsciiLetterOrDigit(c) : IsInUnicodeClass(c, 'a') || IsInUnicodeClass(c, 'd');
        public static bool IsLower(char c) => IsPlain(c) ? c >= 'a' && c <= 'z' : IsInUnicodeClass(c, 'l');
        public static bool IsUpper(char c) => IsPlain(c) ? c >= 'A' && c <= 'Z' : IsInUnicodeClass(c, 'u');
        public static bool IsWhiteSpace(char c) =>
            IsPlain(c) ? c == ' ' || (c <= '\r' && c >= '\t') : IsInUnicodeClass(c, 's');
        public static bool IsControl(char c) => c < 32 || (c >= 127 && c < 160);
        public static bool IsSurrogate(char c) => c >= 0xD800 && c <= 0xDFFF;
        public static bool IsHighSurrogate(char c) => c >= 0xD800 && c <= 0xDBFF;
        public static bool IsLowSurrogate(char c) => c >= 0xDC00 && c <= 0xDFFF;

        static char At(string s, int index)
        {
            Elements.RequireIndex(index, Elements.LengthOf(s));
            return Intrinsic.Get<char>(s, index);
        }

        public static bool IsDigit(string s, int index) => IsDigit(At(s, index));
        public static bool IsLetter(string s, int index) => IsLetter(At(s, index));
        public static bool IsLetterOrDigit(string s, int index) => IsLetterOrDigit(At(s, index));
        public static bool IsWhiteSpace(string s, int index) => IsWhiteSpace(At(s, index));

        public static char ToUpperInvariant(char c) =>
            !IsPlain(c) ? Intrinsic.Unknown<char>() : c >= 'a' && c <= 'z' ? (char)(c - 32) : c;
        public static char ToLowerInvariant(char c) =>
            !IsPlain(c) ? Intrinsic.Unknown<char>() : c >= 'A' && c <= 'Z' ? (char)(c + 32) : c;
        public static char ToUpper(char c) => ToUpperInvariant(c);
        public static char ToLower(char c) => ToLowerInvariant(c);
        public bool Equals(char obj) => Intrinsic.As<char>(this) == obj;
    }

    [Immutable]
    public sealed class String : Collections.Generic.IEnumerable<char>
    {
        public static string Empty => "";
        public int Length => Intrinsic.Length(this);
        public char this[int index] => Elements.At<char>(this, 0, Length, index);
        public string ToString() => this;

        public static bool IsNullOrEmpty(string value) => (object)value == null || value.Length == 0;
        public static bool IsNullOrWhiteSpace(string value) =>
            (object)value == null || Units.SkipSpace(value, 0, value.Length) == value.Length;

        static bool AreEqual(string a, string b, bool ignoreCase)
        {
            if ((object)a == null) return (object)b == null;
            if ((object)b == null || a.Length != b.Length) return false;
            return Units.Match(a, 0, b, 0, a.Length, ignoreCase);
        }

        public static bool operator ==(string a, string b) => AreEqual(a, b, false);
        public static bool operator !=(string a, string b) => !AreEqual(a, b, false);
        public static bool Equals(string a, string b) => AreEqual(a, b, false);
        public static bool Equals(string a, string b, StringComparison comparisonType) =>
            AreEqual(a, b, Units.IgnoresCase(comparisonType));
        public bool Equals(string value) => AreEqual(this, value, false);
        public bool Equals(string value, StringComparison comparisonType) =>
            AreEqual(this, value, Units.IgnoresCase(comparisonType));

        public bool StartsWith(char value) => Length > 0 && Intrinsic.Get<char>(this, 0) == value;
        public bool EndsWith(char value) => Length > 0 && Intrinsic.Get<char>(this, Length - 1) == value;
        public bool StartsWith(string value, StringComparison comparisonType = StringComparison.Ordinal) =>
            Elements.LengthOf(value) <= Length && Units.Match(this, 0, value, 0, value.Length, Units.IgnoresCase(comparisonType));
        public bool EndsWith(string value, StringComparison comparisonType = StringComparison.Ordinal) =>
            Elements.LengthOf(value) <= Length && Units.Match(this, Length - value.Length, value, 0, value.Length, Units.IgnoresCase(comparisonType));
        public bool Contains(char value) => IndexOf(value) >= 0;
        public bool Contains(string value, StringComparison comparisonType = StringComparison.Ordinal) =>
            IndexOf(value, comparisonType) >= 0;

        int From(int startIndex) { Elements.RequireRange(startIndex, 0, Length); return startIndex; }
        public int IndexOf(char value) => Units.Find(this, 0, Length, value);
        public int IndexOf(char value, int startIndex) => Units.Find(this, From(startIndex), Length, value);

        public int IndexOf(char value, int startIndex, int count)
        {
            Elements.RequireRange(startIndex, count, Length);
            return Units.Find(this, startIndex, startIndex + count, value);
        }

        public int IndexOf(string value) => Units.FindText(this, 0, Length, value, false);
        public int IndexOf(string value, int startIndex) =>
            IndexOf(value, startIndex, StringComparison.Ordinal);
        public int IndexOf(string value, StringComparison comparisonType) =>
            Units.FindText(this, 0, Length, value, Units.IgnoresCase(comparisonType));

        public int IndexOf(string value, int startIndex, StringComparison comparisonType)
        {
            Intrinsic.Require<ArgumentNullException>((object)value != null);
            return Units.FindText(this, From(startIndex), Length, value, Units.IgnoresCase(comparisonType));
        }

        public int IndexOfAny(char[] anyOf, int startIndex = 0)
        {
            Elements.LengthOf(anyOf);
            return Units.FindAny(this, From(startIndex), Length, anyOf);
        }

        public int LastIndexOf(char value) => Units.FindLast(this, 0, Length, value);

        public int LastIndexOf(char value, int startIndex)
        {
            if (Length == 0) return -1;
            Elements.RequireIndex(startIndex, Length);
            return Units.FindLast(this, 0, startIndex + 1, value);
        }

        public string Substring(int startIndex) => Units.ToText(this, From(startIndex), Length - startIndex);

        public string Substring(int startIndex, int length)
        {
            Elements.RequireRange(startIndex, length, Length);
            return Units.ToText(this, startIndex, length);
        }

        public string Remove(int startIndex) => Substring(0, startIndex);

        public string Remove(int startIndex, int count)
        {
            Elements.RequireRange(startIndex, count, Length);
            return Splice(startIndex, count, "");
        }

        public string Insert(int startIndex, string value)
        {
            Intrinsic.Require<ArgumentNullException>((object)value != null);
            return Splice(From(startIndex), 0, value);
        }

        string Splice(int start, int removed, string inserted)
        {
            string result = Intrinsic.Allocate<string>(Length - removed + inserted.Length);
            Elements.CopyUnits(this, 0, result, 0, start);
            Elements.CopyUnits(inserted, 0, result, start, inserted.Length);
            Elements.CopyUnits(this, start + removed, result, start + inserted.Length, Length - start - removed);
            return result;
        }

        public string TrimStart() => Substring(Units.SkipSpace(this, 0, Length));
        public string TrimEnd() => Substring(0, Units.SkipSpaceBack(this, 0, Length));
        public string Trim() => TrimStart().TrimEnd();

        // These are listed for their types. What they give is not modelled.
        [Pure] public extern string Trim(params char[] trimChars);
        [Pure] public extern string TrimStart(params char[] trimChars);
        [Pure] public extern string TrimEnd(params char[] trimChars);
        [Pure] public extern string ToLower(object culture = null);
        [Pure] public extern string ToUpper(object culture = null);
        [Pure] public extern string ToLowerInvariant();
        [Pure] public extern string ToUpperInvariant();
        [Pure] public extern string Replace(object oldValue, object newValue);
        [Pure] public extern string[] Split(params object[] separator);
        [Pure] public static extern string Format(params object[] args);
        [Pure] public static extern string Join(params object[] values);
        [Pure] public static extern string Concat(params object[] values);

        public char[] ToCharArray()
        {
            char[] array = Intrinsic.Allocate<char[]>(Length);
            Elements.CopyUnits(this, 0, array, 0, Length);
            return array;
        }

        public static implicit operator ReadOnlySpan<char>(string value) =>
            ReadOnlySpan<char>.Over(value, 0, (object)value != null ? value.Length : 0);
    }
}

namespace System.Text
{
    // Only single characters are appended exactly: a test of an unknown string would stop a replay.
    public sealed class StringBuilder
    {
        [NonNegative] int length;

        public StringBuilder() { length = 0; }
        public StringBuilder(int capacity) { length = 0; }
        public StringBuilder(string value, int capacity = 0) { length = FormattedLength(); }

        [Pure, NonNegative] static extern int FormattedLength();

        StringBuilder Resize(int change)
        {
            length += change;
            Elements.Forget(this);
            return this;
        }

        public int Length
        {
            get => length;
            set
            {
                Intrinsic.Require<ArgumentOutOfRangeException>(0 <= value);
                if (value > length) Elements.Forget(this);
                length = value;
            }
        }

        public char this[int index]
        {
            get => Elements.At<char>(this, 0, length, index);
            set { Elements.RequireIndex(index, length); Intrinsic.Set(this, index, value); }
        }

        public StringBuilder Clear() { length = 0; return this; }

        public StringBuilder Append(char value)
        {
            Intrinsic.Set(this, length, value);
            length++;
            return this;
        }

        public StringBuilder Append(char value, int repeatCount)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= repeatCount);
            return Resize(repeatCount);
        }

        public StringBuilder Append(object value) => Resize(FormattedLength());

        public StringBuilder Append(string value, int startIndex, int count)
        {
            RequirePart(value, startIndex, count, count == 0);
            return Resize(count);
        }

        public StringBuilder Append(char[] value, int startIndex, int charCount)
        {
            RequirePart(value, startIndex, charCount, false);
            return Resize(charCount);
        }

        static void RequirePart(object value, int start, int count, bool mayStartAnywhere)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= start && 0 <= count);
            if (value == null) Intrinsic.Require<ArgumentNullException>(start == 0 && count == 0);
            else if (!mayStartAnywhere) Elements.RequireRange(start, count, Intrinsic.Length(value));
        }

        public StringBuilder AppendLine(string value = null) => Resize(FormattedLength() + 1);
        public StringBuilder AppendFormat(params object[] args) => Resize(FormattedLength());
        public StringBuilder Insert(int index, char value) { RequirePlace(index); return Resize(1); }

        public StringBuilder Insert(int index, object value)
        {
            RequirePlace(index);
            return Resize(FormattedLength());
        }

        void RequirePlace(int index) { if (index != 0) Elements.RequireRange(index, 0, length); }

        public StringBuilder Remove(int startIndex, int length)
        {
            Elements.RequireRange(startIndex, length, this.length);
            return Resize(-length);
        }

        [Pure] public extern string ToString();
    }

    [Immutable]
    public abstract class Encoding
    {
        public static Encoding ASCII => new ASCIIEncoding();
        public static Encoding UTF8 => new UTF8Encoding();
        public static Encoding Unicode => new UnicodeEncoding();

        [Input] internal static extern string DecodedText();
        [Pure] public extern byte[] GetBytes(string s);

        public string GetString(byte[] bytes) => Decode(bytes, 0, Elements.LengthOf(bytes));
        public string GetString(ReadOnlySpan<byte> bytes) => Decode(bytes.items, bytes.start, bytes.length);

        public string GetString(byte[] bytes, int index, int count)
        {
            Elements.RequireRange(index, count, Elements.LengthOf(bytes));
            return Decode(bytes, index, count);
        }

        internal string Decode(object bytes, long start, int count)
        {
            if (count == 0) return "";
            if (count > Elements.LongestCopy || !(this is ASCIIEncoding || this is UTF8Encoding)) return DecodedText();
            int i = 0;
            for (; ; i++)
                if (i >= count || Intrinsic.Get<byte>(bytes, start + i) >= 128) break;
            return i >= count ? Units.ToText(bytes, start, count) : DecodedText();
        }
    }

    [Immutable] public class ASCIIEncoding : Encoding { }
    [Immutable] public class UTF8Encoding : Encoding { }
    [Immutable] public class UnicodeEncoding : Encoding { }
}
