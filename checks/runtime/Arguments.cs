// Builds the real object that a state of the catalogue's models stands for.

using System;
using System.Collections.Generic;
using System.Data;
using System.Data.Common;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;
using System.Xml;
using System.Xml.Serialization;
using System.Xml.XPath;

sealed class Arguments : IDisposable
{
    readonly Dictionary<long, object> shared = new();
    readonly List<Socket> sockets = new();

    public void Dispose() => sockets.ForEach(socket => socket.Dispose());

    public object Build(Type type, JsonNode value)
    {
        if (type.IsByRef) return Build(type.GetElementType(), value);
        if (type.IsEnum) return Enum.ToObject(type, Number(value));
        if (type.IsPrimitive) return Convert.ChangeType(Number(value), type);
        if (value == null) return null;
        long identity = Number(value["identity"]);
        if (identity == 0) return BuildObject(type, value);
        return shared.TryGetValue(identity, out var known) ? known : shared[identity] = BuildObject(type, value);
    }

    object BuildObject(Type type, JsonNode thing)
    {
        var fields = thing["fields"];
        var whole = Elements(thing, 0, Number(thing["length"]));
        var counted = Elements(thing, 0, Number(fields["count"])).Select(item => (int)item);
        if (type == typeof(string)) return Text(whole);
        if (type == typeof(byte[])) return whole.Select(item => (byte)item).ToArray();
        if (type == typeof(char[])) return Text(whole).ToCharArray();
        if (type == typeof(int[])) return whole.Select(item => (int)item).ToArray();
        if (type == typeof(List<int>)) return new List<int>(counted);
        if (type == typeof(Queue<int>)) return new Queue<int>(counted);
        if (type == typeof(Stack<int>)) return new Stack<int>(counted);
        if (type == typeof(LinkedList<int>)) return new LinkedList<int>(counted);
        if (type == typeof(Stream)) return new ChunkedStream(Content(thing, 0), Number(fields["position"]), Chunk(thing));
        if (type == typeof(TextReader)) return Reader(fields["stream"], Number(fields["reached"]));
        if (type == typeof(XmlReader)) return Document(fields);
        if (type == typeof(XmlDictionaryReader)) return XmlDictionaryReader.CreateDictionaryReader(Document(fields));
        if (type.IsSubclassOf(typeof(XmlSerializationReader))) return Deserializer(type, Document(fields["reader"]["fields"]));
        if (type == typeof(XPathNodeIterator)) return Nodes(Number(fields["left"]));
        if (type == typeof(DbDataReader)) return Rows(Number(fields["left"]));
        if (type == typeof(Socket)) return Connect(Content(fields["incoming"], 0));

        object built = RuntimeHelpers.GetUninitializedObject(type);
        shared[Number(thing["identity"])] = built;
        foreach (var field in type.GetFields(BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance))
            field.SetValue(built, Build(field.FieldType, fields[field.Name]));
        return built;
    }

    static long Number(JsonNode value) => (long?)value ?? 0;

    static int Chunk(JsonNode stream) =>
        (string)stream["kind"] is "System.IO.MemoryStream" or "System.IO.FileStream"
            ? int.MaxValue
            : (int?)stream["fields"]["chunk"] ?? int.MaxValue;

    static string Text(IEnumerable<long> units) => new(units.Select(unit => (char)unit).ToArray());

    static IEnumerable<long> Elements(JsonNode thing, long start, long end)
    {
        for (long i = start; i < end; i++) yield return Number(thing?["elements"][i.ToString()]);
    }

    static IEnumerable<long> Content(JsonNode stream, long start) =>
        Elements(stream?["fields"]["data"], start, Number(stream?["fields"]["length"]));

    // A reader that is level with its stream may share it with other code.
    TextReader Reader(JsonNode stream, long reached) =>
        stream != null && Number(stream["fields"]["position"]) == reached
            ? new UnbufferedReader((Stream)Build(typeof(Stream), stream))
            : new StringReader(Text(Content(stream, reached)));

    sealed class UnbufferedReader(Stream stream) : TextReader
    {
        public override int Read() => stream.ReadByte();

        public override int Peek()
        {
            int next = stream.ReadByte();
            if (next >= 0) stream.Position--;
            return next;
        }
    }

    static XmlReader Document(JsonNode fields)
    {
        string markup = Text(Elements(fields["markup"], 0, Number(fields["markup"]["length"])));
        var settings = new XmlReaderSettings { ConformanceLevel = ConformanceLevel.Fragment };
        var reader = XmlReader.Create(new StringReader(markup), settings);
        for (long i = 0; i < Number(fields["reads"]); i++) reader.Read();
        return reader;
    }

    // Only XmlSerializer can hand one its reader, through an internal method.
    static object Deserializer(Type type, XmlReader reader)
    {
        object built = Activator.CreateInstance(type);
        var init = typeof(XmlSerializationReader).GetMethod("Init", BindingFlags.NonPublic | BindingFlags.Instance);
        init.Invoke(built, [reader, .. new object[init.GetParameters().Length - 1]]);
        return built;
    }

    static XPathNodeIterator Nodes(long count)
    {
        string markup = $"<root>{string.Concat(Enumerable.Repeat("<node/>", (int)count))}</root>";
        return new XPathDocument(new StringReader(markup)).CreateNavigator().Select("//node");
    }

    static DbDataReader Rows(long count)
    {
        var table = new DataTable { Columns = { "value" } };
        for (long i = 0; i < count; i++) table.Rows.Add("");
        return table.CreateDataReader();
    }

    // Gives one end of a private connection, whose other end has sent the bytes and closed.
    Socket Connect(IEnumerable<long> bytes)
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        var receiver = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        sockets.Add(receiver);
        receiver.Connect(listener.LocalEndpoint);
        using var sender = listener.AcceptSocket();
        sender.Send(bytes.Select(item => (byte)item).ToArray());
        return receiver;
    }

    // It overrides only what is abstract, so every other member is the runtime's own.
    sealed class ChunkedStream : Stream
    {
        readonly MemoryStream inner = new();
        readonly int chunk;

        public ChunkedStream(IEnumerable<long> content, long position, int chunk)
        {
            inner.Write(content.Select(item => (byte)item).ToArray());
            inner.Position = position;
            this.chunk = chunk;
        }

        public override bool CanRead => true;
        public override bool CanSeek => true;
        public override bool CanWrite => true;
        public override long Length => inner.Length;
        public override long Position { get => inner.Position; set => inner.Position = value; }
        public override long Seek(long offset, SeekOrigin origin) => inner.Seek(offset, origin);
        public override void SetLength(long value) => inner.SetLength(value);
        public override void Write(byte[] buffer, int offset, int count) => inner.Write(buffer, offset, count);
        public override void Flush() { }

        public override int Read(byte[] buffer, int offset, int count)
        {
            ValidateBufferArguments(buffer, offset, count);
            return inner.Read(buffer, offset, Math.Min(count, chunk));
        }
    }
}
