// Parsing, conversion and arithmetic.

using System;
using System.Buffers.Binary;
using System.Threading;

namespace Probes
{
    public static class Numbers
    {
        public static byte ParseByte(string s) => byte.Parse(s);
        public static long TryParseByte(string s) =>
            byte.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static short ParseInt16(string s) => short.Parse(s);
        public static long TryParseInt16(string s) =>
            short.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static ushort ParseUInt16(string s) => ushort.Parse(s);
        public static long TryParseUInt16(string s) =>
            ushort.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static int ParseInt32(string s) => int.Parse(s);
        public static long TryParseInt32(string s) =>
            int.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static uint ParseUInt32(string s) => uint.Parse(s);
        public static long TryParseUInt32(string s) =>
            uint.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static long ParseInt64(string s) => long.Parse(s);
        public static long TryParseInt64(string s) =>
            long.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static ulong ParseUInt64(string s) => ulong.Parse(s);
        public static long TryParseUInt64(string s) =>
            ulong.TryParse(s, out var value) ? (long)value : -1000 - (long)value;
        public static int ConvertText(string s) => Convert.ToInt32(s);
        public static byte ConvertToByte(long value) => Convert.ToByte(value);
        public static char ConvertToChar(long value) => Convert.ToChar(value);
        public static short ConvertToInt16(long value) => Convert.ToInt16(value);
        public static ushort ConvertToUInt16(long value) => Convert.ToUInt16(value);
        public static int ConvertToInt32(long value) => Convert.ToInt32(value);
        public static uint ConvertToUInt32(long value) => Convert.ToUInt32(value);

        public static short ToInt16(byte[] bytes, int start) => BitConverter.ToInt16(bytes, start);
        public static short SpanToInt16(byte[] bytes) => BitConverter.ToInt16(bytes.AsSpan());
        public static short LittleInt16(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt16LittleEndian(bytes.AsSpan(start));
        public static short BigInt16(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt16BigEndian(bytes.AsSpan(start));
        public static ushort ToUInt16(byte[] bytes, int start) => BitConverter.ToUInt16(bytes, start);
        public static ushort SpanToUInt16(byte[] bytes) => BitConverter.ToUInt16(bytes.AsSpan());
        public static ushort LittleUInt16(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt16LittleEndian(bytes.AsSpan(start));
        public static ushort BigUInt16(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt16BigEndian(bytes.AsSpan(start));
        public static int ToInt32(byte[] bytes, int start) => BitConverter.ToInt32(bytes, start);
        public static int SpanToInt32(byte[] bytes) => BitConverter.ToInt32(bytes.AsSpan());
        public static int LittleInt32(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt32LittleEndian(bytes.AsSpan(start));
        public static int BigInt32(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt32BigEndian(bytes.AsSpan(start));
        public static uint ToUInt32(byte[] bytes, int start) => BitConverter.ToUInt32(bytes, start);
        public static uint SpanToUInt32(byte[] bytes) => BitConverter.ToUInt32(bytes.AsSpan());
        public static uint LittleUInt32(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt32LittleEndian(bytes.AsSpan(start));
        public static uint BigUInt32(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt32BigEndian(bytes.AsSpan(start));
        public static long ToInt64(byte[] bytes, int start) => BitConverter.ToInt64(bytes, start);
        public static long SpanToInt64(byte[] bytes) => BitConverter.ToInt64(bytes.AsSpan());
        public static long LittleInt64(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt64LittleEndian(bytes.AsSpan(start));
        public static long BigInt64(byte[] bytes, int start) =>
            BinaryPrimitives.ReadInt64BigEndian(bytes.AsSpan(start));
        public static ulong ToUInt64(byte[] bytes, int start) => BitConverter.ToUInt64(bytes, start);
        public static ulong SpanToUInt64(byte[] bytes) => BitConverter.ToUInt64(bytes.AsSpan());
        public static ulong LittleUInt64(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt64LittleEndian(bytes.AsSpan(start));
        public static ulong BigUInt64(byte[] bytes, int start) =>
            BinaryPrimitives.ReadUInt64BigEndian(bytes.AsSpan(start));

        public static int Min(int a, int b) => Math.Min(a, b);
        public static int Max(int a, int b) => Math.Max(a, b);
        public static long MinLong(long a, int b) => Math.Min(a, b);
        public static long MaxLong(long a, long b) => Math.Max(a, b);
        public static uint MinUnsigned(long a, long b) => Math.Min((uint)a, (uint)b);
        public static ulong MaxUnsigned(long a, long b) => Math.Max((ulong)a, (ulong)b);
        public static int Abs(long value) => Math.Abs((int)value);
        public static long AbsLong(long value) => Math.Abs(value);
        public static int Clamp(int value, int low, int high) => Math.Clamp(value, low, high);
        public static int Sign(long value) => Math.Sign(value);
        public static int CompareTo(int a, int b) => a.CompareTo(b);

        public static int NullableValue(int value)
        {
            int? maybe = value > 0 ? value : null;
            return maybe.Value;
        }

        public static int NullableDefault(int value)
        {
            int? maybe = value > 0 ? value : null;
            return maybe.HasValue ? -1 : maybe.GetValueOrDefault(7);
        }

        public static int Increment(long start)
        {
            int cell = (int)start;
            return Interlocked.Increment(ref cell);
        }

        public static int Decrement(long start)
        {
            int cell = (int)start;
            Interlocked.Decrement(ref cell);
            return cell;
        }

        public static int Exchange(int start, int next)
        {
            Interlocked.Exchange(ref start, next);
            return start;
        }
    }
}
