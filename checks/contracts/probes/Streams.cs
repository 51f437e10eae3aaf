// Streams, sockets, and binary readers and writers.

using System;
using System.IO;
using System.Net.Sockets;

namespace Probes
{
    public static class Streams
    {
        public static long Read(Stream s, byte[] buffer, int offset, int count) =>
            Outcome.Of(s, s.Read(buffer, offset, count));

        public static byte[] ReadFills(Stream s, byte[] buffer, int offset)
        {
            s.Read(buffer.AsSpan(offset));
            return buffer;
        }

        public static long ReadAgain(Stream s, int count)
        {
            s.Read(new byte[9], 0, count);
            return Outcome.Of(s, s.Read(new byte[9], 0, count));
        }

        public static long ReadAsync(Stream s, byte[] buffer, int offset, int count) =>
            Outcome.Of(s, s.ReadAsync(buffer, offset, count).Result);
        public static long NextByte(Stream s) => Outcome.Of(s, s.ReadByte());

        public static byte[] ReadExactly(Stream s, byte[] buffer, int offset, int count)
        {
            s.ReadExactly(buffer, offset, count);
            return buffer;
        }

        public static long AfterFailedReadExactly(Stream s)
        {
            try { s.ReadExactly(new byte[4]); }
            catch (EndOfStreamException) { }
            return s.Position;
        }

        public static long ReadAtLeast(Stream s, byte[] buffer, int least, bool throws)
        {
            int count = s.ReadAtLeast(buffer, least, throws);
            return (s.Position - count) * 100 + Math.Min(count, least);
        }

        public static long Seek(Stream s, int offset, SeekOrigin origin) =>
            Outcome.Of(s, s.Seek(offset, origin));

        public static long SetPosition(Stream s, int position)
        {
            s.Position = position;
            return Outcome.Of(s, s.ReadByte());
        }

        public static long SetLength(Stream s, int length) { s.SetLength(length); return Outcome.Of(s, 0); }

        public static long Write(Stream s, byte[] buffer, int offset, int count)
        {
            s.Write(buffer, offset, count);
            return Outcome.Of(s, 0);
        }

        public static long WriteThenSeek(Stream s, int offset, SeekOrigin origin)
        {
            s.WriteByte(1);
            s.Seek(offset, origin);
            return Outcome.Of(s, s.ReadByte() < 0 ? 0 : 1);
        }

        public static long WriteThenRead(Stream s, int count)
        {
            s.WriteByte(1);
            return Outcome.Of(s, s.Read(new byte[9], 0, count));
        }

        public static long MemoryStream(byte[] bytes, int start, int count)
        {
            var s = new MemoryStream(bytes, start, count);
            return Outcome.Of(s, s.Read(new byte[2], 0, 2));
        }

        public static int MemoryStreamSharesItsBuffer(byte[] bytes)
        {
            var s = new MemoryStream(bytes);
            bytes[0] = 9;
            return s.ReadByte();
        }

        public static long ReadByte(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadByte() % 1000003);
        public static long ReadSByte(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadSByte() % 1000003);
        public static long ReadInt16(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadInt16() % 1000003);
        public static long ReadUInt16(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadUInt16() % 1000003);
        public static long ReadInt32(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadInt32() % 1000003);
        public static long ReadUInt32(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadUInt32() % 1000003);
        public static long ReadInt64(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadInt64() % 1000003);
        public static long ReadUInt64(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadUInt64() % 1000003);
        public static long ReadChar(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).ReadChar() % 1000003);
        public static long PeekChar(Stream s) =>
            Outcome.Of(s, (long)new BinaryReader(s).PeekChar() % 1000003);
        public static long ReadDouble(Stream s) { new BinaryReader(s).ReadDouble(); return s.Position; }

        public static long AfterFailedReadInt32(Stream s)
        {
            try { new BinaryReader(s).ReadInt32(); }
            catch (EndOfStreamException) { }
            return s.Position;
        }

        public static byte[] ReadBytes(Stream s, int count) => new BinaryReader(s).ReadBytes(count);
        public static string ReadString(Stream s) => new BinaryReader(s).ReadString();
        public static long ReaderRead(Stream s, byte[] buffer, int offset, int count) =>
            Outcome.Of(s, new BinaryReader(s).Read(buffer, offset, count));

        public static long Writer(Stream s)
        {
            var writer = new BinaryWriter(s);
            writer.Write(true);
            writer.Write((short)1);
            writer.Write(1);
            writer.Write(1L);
            writer.Write(1f);
            return Outcome.Of(writer.BaseStream, 0);
        }

        public static int Receive(Socket socket, int count)
        {
            socket.Receive(new byte[9], 0, count, SocketFlags.None);
            return socket.Receive(new byte[4]);
        }

        public static int ReceiveAfterPeek(Socket socket) =>
            socket.Receive(new byte[2], SocketFlags.Peek) * 100 + socket.Receive(new byte[4]);
    }
}

static class Outcome
{
    public static long Of(Stream s, long result) => (result * 1000 + s.Position) * 1000 + s.Length;
}
