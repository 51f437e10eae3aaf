// The integer types, and arithmetic on them.

namespace Prg
{
    static class Digits
    {
        public const int Number = 0, Malformed = 1, OutOfRange = 2;

        // A witness may use up to 18 digits with or without a minus sign, or a text with a letter.
        public static int Scan(string text, long low, long high, out long value)
        {
            value = 0;
            int length = Intrinsic.Length(text);
            if (length == 0) return Malformed;
            int start = Intrinsic.Get<char>(text, 0) != '-' ? 0 : 1;
            int i = start;
            long sum = 0;
            for (; ; i++)
            {
                if (i >= length || i >= 18) break;
                int digit = Intrinsic.Get<char>(text, i) - '0';
                if (digit < 0 || digit > 9) break;
                sum = sum * 10 + digit;
            }
            if (i >= length && i > start)
            {
                if (start == 1) sum = -sum;
                if (sum < low || sum > high) return OutOfRange;
                value = sum;
                return Number;
            }
            if (i >= length || char.IsAsciiLetter(Intrinsic.Get<char>(text, i))) return Malformed;
            Intrinsic.Expect(false);
            value = Intrinsic.Unknown<long>();
            return Intrinsic.Unknown<int>();
        }

        public static long Parse(string text, long low, long high)
        {
            Intrinsic.Require<ArgumentNullException>((object)text != null);
            int status = Scan(text, low, high, out long value);
            Intrinsic.Require<FormatException>(status != Malformed);
            Intrinsic.Require<OverflowException>(status == Number);
            return value;
        }

        public static bool TryParse(string text, long low, long high, out long value)
        {
            value = 0;
            return (object)text != null && Scan(text, low, high, out value) == Number;
        }
    }
}

namespace System
{
    public struct SByte
    {
        public const sbyte MinValue = -128, MaxValue = 127;
    }

    public struct Byte
    {
        public const byte MinValue = 0, MaxValue = 255;
        public static byte Parse(string s) => (byte)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out byte result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (byte)value;
            return parsed;
        }
    }

    public struct Int16
    {
        public const short MinValue = -32768, MaxValue = 32767;
        public static short Parse(string s) => (short)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out short result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (short)value;
            return parsed;
        }
    }

    public struct UInt16
    {
        public const ushort MinValue = 0, MaxValue = 65535;
        public static ushort Parse(string s) => (ushort)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out ushort result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (ushort)value;
            return parsed;
        }
    }

    public struct Int32
    {
        public const int MinValue = -2147483648, MaxValue = 2147483647;
        public static int Parse(string s) => (int)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out int result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (int)value;
            return parsed;
        }

        public int CompareTo(int value) =>
            Intrinsic.As<int>(this) < value ? -1 : Intrinsic.As<int>(this) > value ? 1 : 0;
        public bool Equals(int obj) => Intrinsic.As<int>(this) == obj;
    }

    public struct UInt32
    {
        public const uint MinValue = 0, MaxValue = 4294967295;
        public static uint Parse(string s) => (uint)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out uint result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (uint)value;
            return parsed;
        }
    }

    public struct Int64
    {
        public const long MinValue = -9223372036854775808, MaxValue = 9223372036854775807;
        public static long Parse(string s) => (long)Digits.Parse(s, MinValue, MaxValue);

        public static bool TryParse(string s, out long result)
        {
            bool parsed = Digits.TryParse(s, MinValue, MaxValue, out long value);
            result = (long)value;
            return parsed;
        }

        public int CompareTo(long value) =>
            Intrinsic.As<long>(this) < value ? -1 : Intrinsic.As<long>(this) > value ? 1 : 0;
        public bool Equals(long obj) => Intrinsic.As<long>(this) == obj;
    }

    public struct UInt64
    {
        public const ulong MinValue = 0, MaxValue = 18446744073709551615;
        public static ulong Parse(string s) => (ulong)Digits.Parse(s, 0, long.MaxValue);

        public static bool TryParse(string s, out ulong result)
        {
            bool parsed = Digits.TryParse(s, 0, long.MaxValue, out long value);
            result = (ulong)value;
            return parsed;
        }
    }

    public struct Single { }
    public struct Double { }
    public struct Decimal { }

    public static class Math
    {
        public static int Min(int val1, int val2) => val1 <= val2 ? val1 : val2;
        public static int Max(int val1, int val2) => val1 >= val2 ? val1 : val2;
        public static uint Min(uint val1, uint val2) => val1 <= val2 ? val1 : val2;
        public static uint Max(uint val1, uint val2) => val1 >= val2 ? val1 : val2;
        public static long Min(long val1, long val2) => val1 <= val2 ? val1 : val2;
        public static long Max(long val1, long val2) => val1 >= val2 ? val1 : val2;
        public static ulong Min(ulong val1, ulong val2) => val1 <= val2 ? val1 : val2;
        public static ulong Max(ulong val1, ulong val2) => val1 >= val2 ? val1 : val2;

        public static int Abs(int value)
        {
            if (value >= 0) return value;
            Intrinsic.Require<OverflowException>(value != int.MinValue);
            return -value;
        }

        public static int Clamp(int value, int min, int max)
        {
            Intrinsic.Require<ArgumentException>(min <= max);
            return value < min ? min : value > max ? max : value;
        }

        public static long Abs(long value)
        {
            if (value >= 0) return value;
            Intrinsic.Require<OverflowException>(value != long.MinValue);
            return -value;
        }

        public static long Clamp(long value, long min, long max)
        {
            Intrinsic.Require<ArgumentException>(min <= max);
            return value < min ? min : value > max ? max : value;
        }

        public static int Sign(long value) => value > 0 ? 1 : value < 0 ? -1 : 0;
    }

    public static class Convert
    {
        public static int ToInt32(string value) => (object)value != null ? int.Parse(value) : 0;
        public static long ToInt64(string value) => (object)value != null ? long.Parse(value) : 0;
        public static byte ToByte(long value) => checked((byte)value);
        public static char ToChar(long value) => checked((char)value);
        public static short ToInt16(long value) => checked((short)value);
        public static ushort ToUInt16(long value) => checked((ushort)value);
        public static int ToInt32(long value) => checked((int)value);
        public static uint ToUInt32(long value) => checked((uint)value);
        public static long ToInt64(long value) => value;
    }

    // The machine is taken to be little-endian.
    public static class BitConverter
    {
        public static bool IsLittleEndian => true;

        static int Start(byte[] value, int startIndex, int size)
        {
            int length = Elements.LengthOf(value);
            Elements.RequireIndex(startIndex, length);
            Intrinsic.Require<ArgumentException>(size <= length - startIndex);
            return startIndex;
        }

        public static short ToInt16(byte[] value, int startIndex) =>
            (short)Bytes.Little16(value, Start(value, startIndex, 2));
        public static ushort ToUInt16(byte[] value, int startIndex) =>
            Bytes.Little16(value, Start(value, startIndex, 2));
        public static int ToInt32(byte[] value, int startIndex) =>
            (int)Bytes.Little32(value, Start(value, startIndex, 4));
        public static uint ToUInt32(byte[] value, int startIndex) =>
            Bytes.Little32(value, Start(value, startIndex, 4));
        public static long ToInt64(byte[] value, int startIndex) =>
            (long)Bytes.Little64(value, Start(value, startIndex, 8));
        public static ulong ToUInt64(byte[] value, int startIndex) =>
            Bytes.Little64(value, Start(value, startIndex, 8));
        public static short ToInt16(ReadOnlySpan<byte> value) =>
            (short)Bytes.Little16(value.items, value.StartOf(2));
        public static ushort ToUInt16(ReadOnlySpan<byte> value) =>
            Bytes.Little16(value.items, value.StartOf(2));
        public static int ToInt32(ReadOnlySpan<byte> value) =>
            (int)Bytes.Little32(value.items, value.StartOf(4));
        public static uint ToUInt32(ReadOnlySpan<byte> value) =>
            Bytes.Little32(value.items, value.StartOf(4));
        public static long ToInt64(ReadOnlySpan<byte> value) =>
            (long)Bytes.Little64(value.items, value.StartOf(8));
        public static ulong ToUInt64(ReadOnlySpan<byte> value) =>
            Bytes.Little64(value.items, value.StartOf(8));
    }
}

namespace System.Buffers.Binary
{
    public static class BinaryPrimitives
    {
        public static short ReadInt16LittleEndian(ReadOnlySpan<byte> source) =>
            (short)Bytes.Little16(source.items, source.StartOf(2));
        public static ushort ReadUInt16LittleEndian(ReadOnlySpan<byte> source) =>
            Bytes.Little16(source.items, source.StartOf(2));
        public static int ReadInt32LittleEndian(ReadOnlySpan<byte> source) =>
            (int)Bytes.Little32(source.items, source.StartOf(4));
        public static uint ReadUInt32LittleEndian(ReadOnlySpan<byte> source) =>
            Bytes.Little32(source.items, source.StartOf(4));
        public static long ReadInt64LittleEndian(ReadOnlySpan<byte> source) =>
            (long)Bytes.Little64(source.items, source.StartOf(8));
        public static ulong ReadUInt64LittleEndian(ReadOnlySpan<byte> source) =>
            Bytes.Little64(source.items, source.StartOf(8));
        public static short ReadInt16BigEndian(ReadOnlySpan<byte> source) =>
            (short)Bytes.Big16(source.items, source.StartOf(2));
        public static ushort ReadUInt16BigEndian(ReadOnlySpan<byte> source) =>
            Bytes.Big16(source.items, source.StartOf(2));
        public static int ReadInt32BigEndian(ReadOnlySpan<byte> source) =>
            (int)Bytes.Big32(source.items, source.StartOf(4));
        public static uint ReadUInt32BigEndian(ReadOnlySpan<byte> source) =>
            Bytes.Big32(source.items, source.StartOf(4));
        public static long ReadInt64BigEndian(ReadOnlySpan<byte> source) =>
            (long)Bytes.Big64(source.items, source.StartOf(8));
        public static ulong ReadUInt64BigEndian(ReadOnlySpan<byte> source) =>
            Bytes.Big64(source.items, source.StartOf(8));
    }
}
