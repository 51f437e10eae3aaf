// Streams, and what reads or writes bytes through them.

using System.Threading;
using System.Threading.Tasks;

namespace System.IO
{
    public enum SeekOrigin { Begin, Current, End }

    // A finite run of bytes. At its end a read gives nothing and changes nothing.
    public abstract class Stream : IDisposable
    {
        [Input] internal object data;
        [Entry(0, 2147483647)] internal long position;
        [Entry(0, 2147483647), Input] internal long length;
        // The most that one read gives. With 0 every read fails, as on a broken connection or corrupt data.
        [NonNegative, Input] internal int chunk;
        // A write tests nothing, so the length catches up with it only when it is needed.
        [Entry(0, 0)] internal bool wrote;

        internal long Left
        {
            get
            {
                Intrinsic.Assume(0 <= position);
                Intrinsic.Assume(0 <= length);
                return length - position;
            }
        }

        // Consumes bytes that are there, and gives the place of the first.
        internal long Consume(int count)
        {
            Intrinsic.Require<IOException>(0 < chunk);
            Intrinsic.Assume(0 <= count);
            long start = position;
            position = start + count;
            return start;
        }

        internal long ConsumeExactly(int count)
        {
            long left = Left;
            if (count <= left) return Consume(count);
            if (left > 0) Consume((int)left);
            throw new EndOfStreamException();
        }

        internal int Fill(object target, int offset, int count)
        {
            long left = Left;
            if (left <= 0) return 0;
            if (left < count) count = (int)left;
            Elements.CopyUnits(data, Consume(count), target, offset, count);
            return count;
        }

        internal int Portion(int count) => count <= chunk || this is MemoryStream || this is FileStream ? count : chunk;
        internal int FillSome(object target, int offset, int count) => Left <= 0 ? 0 : Fill(target, offset, Portion(count));

        internal void Produce(int count)
        {
            Intrinsic.Assume(0 <= count);
            Elements.Forget(data);
            position += count;
            wrote = true;
        }

        public long Length => Left >= 0 || !wrote ? length : position;

        public long Position
        {
            get { Intrinsic.Assume(0 <= position); return position; }
            set { Intrinsic.Require<ArgumentOutOfRangeException>(0 <= value); MoveTo(value); }
        }

        void MoveTo(long target)
        {
            if (wrote) { length = Length; wrote = false; }
            position = target;
        }

        public long Seek(long offset, SeekOrigin origin)
        {
            long target = origin == SeekOrigin.Begin ? offset : origin == SeekOrigin.Current ? Position + offset : Length + offset;
            Intrinsic.Require<IOException>(0 <= target);
            MoveTo(target);
            return target;
        }

        public void SetLength(long value)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= value);
            Elements.Forget(data);
            length = value;
            wrote = false;
            if (position > value) position = value;
        }

        public int ReadByte() => Left <= 0 ? -1 : Intrinsic.Get<byte>(data, Consume(1));

        public int Read(byte[] buffer, int offset, int count)
        {
            Elements.RequireRange(offset, count, Elements.LengthOf(buffer));
            return FillSome(buffer, offset, count);
        }

        public int Read(Span<byte> buffer) => FillSome(buffer.items, buffer.start, buffer.length);

        public void ReadExactly(byte[] buffer, int offset, int count)
        {
            Elements.RequireRange(offset, count, Elements.LengthOf(buffer));
            ReadExactly(Span<byte>.Over(buffer, offset, count));
        }

        public void ReadExactly(Span<byte> buffer) =>
            Intrinsic.Require<EndOfStreamException>(Fill(buffer.items, buffer.start, buffer.length) == buffer.length);

        public int ReadAtLeast(Span<byte> buffer, int minimumBytes, bool throwOnEndOfStream = true)
        {
            Elements.RequireRange(minimumBytes, 0, buffer.length);
            if (minimumBytes == 0) return 0;
            int total = Read(buffer);
            if (total < minimumBytes) total += Fill(buffer.items, buffer.start + total, minimumBytes - total);
            if (throwOnEndOfStream) Intrinsic.Require<EndOfStreamException>(minimumBytes <= total);
            return total;
        }

        public void WriteByte(byte value) => Produce(1);

        public void Write(byte[] buffer, int offset, int count)
        {
            Elements.RequireRange(offset, count, Elements.LengthOf(buffer));
            Produce(count);
        }

        public void Write(ReadOnlySpan<byte> buffer) => Produce(buffer.length);
        public void Flush() { }

        public async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken = default) =>
            Read(buffer, offset, count);
        public async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
            Read(buffer.span);
        public async ValueTask ReadExactlyAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken = default) =>
            ReadExactly(buffer, offset, count);
        public async ValueTask ReadExactlyAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
            ReadExactly(buffer.span);
        public async Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken = default) =>
            Write(buffer, offset, count);
        public async ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
            Write(buffer.span);
        public async Task FlushAsync(CancellationToken cancellationToken = default) => Flush();
    }

    public class MemoryStream : Stream
    {
        public MemoryStream() { Open(new object(), 0); }
        public MemoryStream(int capacity) { Open(new object(), 0); }
        public MemoryStream(byte[] buffer, bool writable = true) { Open(buffer, Elements.LengthOf(buffer)); }

        public MemoryStream(byte[] buffer, int index, int count, bool writable = true)
        {
            Elements.RequireSegment(index, count, Elements.LengthOf(buffer));
            Open(index == 0 ? buffer : new object(), count);
        }

        [Input] static extern byte[] Content();
        public byte[] ToArray() => Content();

        internal void Open(object content, int size)
        {
            data = content;
            position = 0;
            length = size;
            chunk = int.MaxValue;
            wrote = false;
        }
    }

    public class FileStream : Stream { }
    public class BufferedStream : Stream { }

    // Characters are taken to be UTF-8, and a witness may use only ASCII.
    public class BinaryReader : IDisposable
    {
        Stream stream;

        public BinaryReader(Stream input, Text.Encoding encoding = null, bool leaveOpen = false)
        {
            Intrinsic.Require<ArgumentNullException>(input != null);
            stream = input;
        }

        public Stream BaseStream { get { Intrinsic.Assume(stream != null); return stream; } }

        public byte ReadByte() => Intrinsic.Get<byte>(BaseStream.data, stream.ConsumeExactly(1));
        public sbyte ReadSByte() => (sbyte)ReadByte();
        public bool ReadBoolean() => ReadByte() != 0;
        public ushort ReadUInt16() => Bytes.Little16(BaseStream.data, stream.ConsumeExactly(2));
        public uint ReadUInt32() => Bytes.Little32(BaseStream.data, stream.ConsumeExactly(4));
        public ulong ReadUInt64() => Bytes.Little64(BaseStream.data, stream.ConsumeExactly(8));
        public short ReadInt16() => (short)ReadUInt16();
        public int ReadInt32() => (int)ReadUInt32();
        public long ReadInt64() => (long)ReadUInt64();
        public float ReadSingle() { BaseStream.ConsumeExactly(4); return Intrinsic.Unknown<float>(); }
        public double ReadDouble() { BaseStream.ConsumeExactly(8); return Intrinsic.Unknown<double>(); }

        static char Decode(int first)
        {
            Intrinsic.Expect(first < 128);
            return first < 128 ? (char)first : Intrinsic.Unknown<char>();
        }

        public char ReadChar() => Decode(ReadByte());
        public int Read() => BaseStream.Left <= 0 ? -1 : ReadChar();
        public int PeekChar() =>
            BaseStream.Left <= 0 ? -1 : Decode(Intrinsic.Get<byte>(stream.data, stream.position));

        public string ReadString()
        {
            int size = Decode(ReadByte());
            return Text.Encoding.UTF8.Decode(stream.data, stream.ConsumeExactly(size), size);
        }

        public int Read(byte[] buffer, int index, int count)
        {
            Elements.RequireSegment(index, count, Elements.LengthOf(buffer));
            return BaseStream.FillSome(buffer, index, count);
        }

        public int Read(Span<byte> buffer) => BaseStream.Read(buffer);

        public byte[] ReadBytes(int count)
        {
            Intrinsic.Require<ArgumentOutOfRangeException>(0 <= count);
            long left = BaseStream.Left;
            if (left < count) count = left <= 0 ? 0 : (int)left;
            byte[] bytes = Intrinsic.Allocate<byte[]>(count);
            stream.Fill(bytes, 0, count);
            return bytes;
        }
    }

    public class BinaryWriter : IDisposable
    {
        protected Stream OutStream;

        public BinaryWriter(Stream output, Text.Encoding encoding = null, bool leaveOpen = false)
        {
            Intrinsic.Require<ArgumentNullException>(output != null);
            OutStream = output;
        }

        public Stream BaseStream { get { Intrinsic.Assume(OutStream != null); return OutStream; } }

        [Pure, NonNegative] static extern int EncodedLength();
        public void Write(bool value) => BaseStream.Produce(1);
        public void Write(byte value) => BaseStream.Produce(1);
        public void Write(sbyte value) => BaseStream.Produce(1);
        public void Write(short value) => BaseStream.Produce(2);
        public void Write(ushort value) => BaseStream.Produce(2);
        public void Write(int value) => BaseStream.Produce(4);
        public void Write(uint value) => BaseStream.Produce(4);
        public void Write(float value) => BaseStream.Produce(4);
        public void Write(long value) => BaseStream.Produce(8);
        public void Write(ulong value) => BaseStream.Produce(8);
        public void Write(double value) => BaseStream.Produce(8);
        public void Write(char ch) => BaseStream.Produce(EncodedLength() + 1);
        public void Write(string value) => BaseStream.Produce(EncodedLength() + 1);
        public void Write(byte[] buffer) => BaseStream.Produce(Elements.LengthOf(buffer));
        public void Write(byte[] buffer, int index, int count) => BaseStream.Write(buffer, index, count);
        public void Flush() { }
    }
}

namespace System.IO.Compression
{
    public class DeflateStream : Stream { }
    public class GZipStream : Stream { }
}

namespace System.Net.Security { public class SslStream : IO.Stream { } }
namespace System.Security.Cryptography { public class CryptoStream : IO.Stream { } }

namespace System.Net.Sockets
{
    [Flags] public enum SocketFlags { None = 0, OutOfBand = 1, Peek = 2 }

    public class NetworkStream : IO.Stream { }

    // Once the peer has closed the connection, each receive gives 0.
    public class Socket : IDisposable
    {
        IO.Stream incoming;

        public int Receive(byte[] buffer, SocketFlags socketFlags = SocketFlags.None) =>
            Receive(buffer, 0, Elements.LengthOf(buffer), socketFlags);
        public int Receive(byte[] buffer, int size, SocketFlags socketFlags) =>
            Receive(buffer, 0, size, socketFlags);

        public int Receive(byte[] buffer, int offset, int size, SocketFlags socketFlags)
        {
            Elements.RequireRange(offset, size, Elements.LengthOf(buffer));
            return Receive(Span<byte>.Over(buffer, offset, size), socketFlags);
        }

        public int Receive(Span<byte> buffer, SocketFlags socketFlags = SocketFlags.None)
        {
            Intrinsic.Assume(incoming != null);
            int count = incoming.Read(buffer);
            if (socketFlags != SocketFlags.None)
            {
                Intrinsic.Expect(socketFlags == SocketFlags.Peek);
                incoming.position -= count;
            }
            return count;
        }

        public async ValueTask<int> ReceiveAsync(Memory<byte> buffer, SocketFlags socketFlags, CancellationToken cancellationToken = default) =>
            Receive(buffer.span, socketFlags);
    }
}
