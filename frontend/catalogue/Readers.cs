// Readers of text.

using System.Threading;
using System.Threading.Tasks;

namespace System.IO
{
    // It reads straight from its stream: one character for each element, and no buffer. So no
    // witness may read on once other code has moved the stream.
    public abstract class TextReader : IDisposable
    {
        internal Stream stream;
        [Input, Entry(0, 2147483647)] internal long reached;
        // For a proof, it can go on so far after its stream has been read to the end.
        [NonNegative, Input, Entry(0, 0)] internal int buffered;

        internal long Left
        {
            get
            {
                Intrinsic.Assume(stream != null);
                Intrinsic.Expect(stream.position == reached);
                return stream.Left + buffered;
            }
        }

        long Consume(int count)
        {
            long start = stream.Consume(count);
            reached = stream.position;
            return start;
        }

        int Fill(object target, int offset, int count, bool isWhole)
        {
            long left = Left;
            if (left <= 0) return 0;
            if (!isWhole) count = stream.Portion(count);
            if (left < count) count = (int)left;
            Elements.CopyUnits(stream.data, Consume(count), target, offset, count);
            return count;
        }

        public int Peek() => Left <= 0 ? -1 : Intrinsic.Get<char>(stream.data, stream.position);
        public int Read() => Left <= 0 ? -1 : Intrinsic.Get<char>(stream.data, Consume(1));
        public int Read(Span<char> buffer) => Fill(buffer.items, buffer.start, buffer.length, false);

        public int Read(char[] buffer, int index, int count)
        {
            Elements.RequireSegment(index, count, Elements.LengthOf(buffer));
            return Fill(buffer, index, count, false);
        }

        public int ReadBlock(char[] buffer, int index, int count)
        {
            Elements.RequireSegment(index, count, Elements.LengthOf(buffer));
            return Fill(buffer, index, count, true);
        }

        bool Holds(long place, char wanted) => Intrinsic.Get<char>(stream.data, place) == wanted;

        public string ReadLine()
        {
            long left = Left;
            if (left <= 0) return null;
            long start = stream.position;
            int size = 0;
            for (; ; size++)
                if (size >= left || Holds(start + size, '\n') || Holds(start + size, '\r')) break;
            Intrinsic.Assume(0 <= size);
            if (size >= left) Consume(size);
            else if (Holds(start + size, '\n') || size + 1 >= left || !Holds(start + size + 1, '\n'))
                Consume(size + 1);
            else Consume(size + 2);
            return Units.ToText(stream.data, start, size);
        }

        public string ReadToEnd()
        {
            long left = Left;
            if (left <= 0) return "";
            Intrinsic.Require<OutOfMemoryException>(left <= int.MaxValue);
            return Units.ToText(stream.data, Consume((int)left), (int)left);
        }

        public async Task<int> ReadAsync(char[] buffer, int index, int count) => Read(buffer, index, count);
        public async Task<string> ReadLineAsync(CancellationToken cancellationToken = default) => ReadLine();
    }

    public class StreamReader : TextReader
    {
        public StreamReader(Stream stream, Text.Encoding encoding = null, bool detectEncodingFromByteOrderMarks = true, int bufferSize = -1, bool leaveOpen = false)
        {
            Intrinsic.Require<ArgumentNullException>(stream != null);
            this.stream = stream;
            reached = stream.position;
            // This is 0, but a proof does not know what an array starts with.
            buffered = (new int[1])[0];
        }

        public Stream BaseStream { get { Intrinsic.Assume(stream != null); return stream; } }
        public bool EndOfStream => Left <= 0;
    }

    public class StringReader : TextReader
    {
        public StringReader(string s)
        {
            var text = new MemoryStream();
            text.Open(s, Elements.LengthOf(s));
            stream = text;
            buffered = 0;
        }
    }
}
