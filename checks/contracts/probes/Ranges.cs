// Arrays, spans and memory.

using System;

namespace Probes
{
    public static class Ranges
    {
        public static byte[] Copy(byte[] from, int start, byte[] to, int at, int count)
        {
            Array.Copy(from, start, to, at, count);
            return to;
        }

        public static byte[] CopyWithin(byte[] bytes, int start, int at, int count)
        {
            Array.Copy(bytes, start, bytes, at, count);
            return bytes;
        }

        public static byte[] BlockCopy(byte[] from, int start, byte[] to, int at, int count)
        {
            Buffer.BlockCopy(from, start, to, at, count);
            return to;
        }

        public static byte[] CopyTo(byte[] from, byte[] to, int at) { from.CopyTo(to, at); return to; }

        public static int Clear(byte[] bytes, int start, int count)
        {
            Array.Clear(bytes, start, count);
            return bytes.Length;
        }

        public static byte[] Resize(byte[] bytes, int size) { Array.Resize(ref bytes, size); return bytes; }

        public static int Reverse(byte[] bytes, int start, int count)
        {
            Array.Reverse(bytes, start, count);
            return bytes.Length;
        }

        public static int Sort(byte[] bytes) { Array.Sort(bytes); return bytes.Length; }
        public static int IndexOfChar(char[] chars, char c) => Array.IndexOf(chars, c);
        public static int IndexOf(byte[] bytes, int start) => Array.IndexOf(bytes, (byte)1, start);

        public static byte[] AsSpan(byte[] bytes, int start, int count) =>
            bytes.AsSpan(start, count).ToArray();
        public static byte[] Slice(byte[] bytes, int start, int again) =>
            bytes.AsSpan(start).Slice(again).ToArray();
        public static byte[] SliceReadOnly(byte[] bytes, int start, int again, int count) =>
            new ReadOnlySpan<byte>(bytes).Slice(start).Slice(again, count).ToArray();
        public static byte Index(byte[] bytes, int start, int i) => bytes.AsSpan(start)[i];

        public static byte[] Store(byte[] bytes, int start, int i)
        {
            var span = bytes.AsSpan(start);
            span[i] = 9;
            return bytes;
        }

        public static byte[] SpanCopy(byte[] bytes, int start, int count, int at)
        {
            bytes.AsSpan(start, count).CopyTo(bytes.AsSpan(at));
            return bytes;
        }

        public static int SpanIndexOf(byte[] bytes, int start) => bytes.AsSpan(start).IndexOf((byte)1);

        public static int SpanSum(byte[] bytes, int start)
        {
            int sum = 0;
            foreach (byte item in bytes.AsSpan(start)) sum = sum * 3 + item;
            return sum;
        }

        public static char[] TextSpan(string s, int start, int count) => s.AsSpan(start, count).ToArray();
        public static char[] TextTrim(string s, int start) => s.AsSpan(start).Trim().ToArray();
        public static int TextIndexOf(string s, int start, char c) => s.AsSpan(start).IndexOf(c);
        public static bool TextIsEmpty(string s) { ReadOnlySpan<char> span = s; return span.IsEmpty; }

        public static int Segment(byte[] bytes, int start, int count)
        {
            var segment = new ArraySegment<byte>(bytes, start, count);
            return segment.Array[segment.Offset] * 100 + segment.Count;
        }

        public static byte[] Memory(byte[] bytes, int start, int again) =>
            bytes.AsMemory(start).Slice(again).Span.ToArray();

        public static int ReadOnlyMemory(byte[] bytes, int start, int count)
        {
            ReadOnlyMemory<byte> memory = bytes.AsMemory();
            return memory.Slice(start, count).Length;
        }
    }
}
