// Readers of text and of XML.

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

        internal long Left
        {
            get
            {
                Intrinsic.Assume(stream != null);
                Intrinsic.Expect(stream.position == reached);
                return stream.Left;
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
            if (Left <= 0) return 0;
            count = isWhole ? stream.Fill(target, offset, count) : stream.FillSome(target, offset, count);
            reached = stream.position;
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
        }
    }
}

namespace System.Xml
{
    public enum XmlNodeType
    {
        None, Element, Attribute, Text, CDATA, EntityReference, Entity, ProcessingInstruction, Comment, Document,
        DocumentType, DocumentFragment, Notation, Whitespace, SignificantWhitespace, EndElement, EndEntity, XmlDeclaration,
    }

    // A well-formed document: it ends only when every element is closed, and throws otherwise. A
    // witness starts on an element, and may go on to elements, end tags, text and comments.
    public abstract class XmlReader : IDisposable
    {
        // The nodes left, the current one among them.
        [NonNegative, Entry(1, 2147483647)] int left;
        [Entry(1, 1)] XmlNodeType kind;
        [NonNegative] int depth;
        bool isEmpty;
        [NonNegative] int attributesLeft;
        // These describe each node, by the count that is left when it is the current one.
        [Input] object kinds, empties, attributeCounts;

        public bool EOF => left == 0;
        public XmlNodeType NodeType => left > 0 ? kind : XmlNodeType.None;
        // No witness tests the depth at the end: a loop mostly waits for a depth that it would have met.
        public int Depth { get { Intrinsic.Expect(left > 0); return left > 0 ? depth : 0; } }
        public bool IsEmptyElement => NodeType == XmlNodeType.Element && isEmpty;
        public string Name => left > 0 ? NameOfNode() : "";
        public string LocalName => left > 0 ? NameOfNode() : "";
        [Query] extern string NameOfNode();
        [Query] public extern string GetAttribute(string name, string namespaceURI = null);
        [Query] public extern string GetAttribute(int i);
        [Query] public extern string LookupNamespace(string prefix);
        [Query] public extern bool HasAttributes { get; }
        [Input] static extern string Content();

        bool Opens => kind == XmlNodeType.Element && !isEmpty;

        public bool Read()
        {
            if (left == 0) return false;
            int open = Opens ? depth + 1 : depth;
            if (left == 1)
            {
                Intrinsic.Require<XmlException>(open == 0);
                left = 0;
                return false;
            }
            XmlNodeType next = Intrinsic.Get<XmlNodeType>(kinds, left - 1);
            if (next == XmlNodeType.EndElement) { Intrinsic.Require<XmlException>(0 < open); open--; }
            else if (next == XmlNodeType.Element) isEmpty = Intrinsic.Get<bool>(empties, left - 1);
            else if (next == XmlNodeType.Text) Intrinsic.Expect(0 < open);
            else Intrinsic.Expect(next == XmlNodeType.Comment);
            left--;
            kind = next;
            depth = open;
            attributesLeft = Intrinsic.Get<int>(attributeCounts, left);
            return true;
        }

        public void Skip()
        {
            int before = left, level = depth;
            if (before == 0) return;
            if (Opens)
                for (; ; )
                    if (!Read() || depth <= level) break;
            Intrinsic.Assume(left <= before);
            Read();
        }

        bool IsOnContent =>
            kind == XmlNodeType.Element || kind == XmlNodeType.EndElement || kind == XmlNodeType.Text || IsOnRareContent;
        bool IsOnRareContent =>
            kind == XmlNodeType.CDATA || kind == XmlNodeType.EntityReference || kind == XmlNodeType.EndEntity;

        public XmlNodeType MoveToContent()
        {
            int before = left;
            for (; ; )
                if (left == 0 || IsOnContent || !Read()) break;
            Intrinsic.Assume(left <= before);
            return NodeType;
        }

        public bool IsStartElement() => MoveToContent() == XmlNodeType.Element;
        public bool IsStartElement(string name) => IsStartElement() && Name == name;
        public bool IsStartElement(string localname, string ns) =>
            IsStartElement(localname) && IsInNamespace(ns);
        [Query] extern bool IsInNamespace(string ns);

        public void ReadStartElement() { Intrinsic.Require<XmlException>(IsStartElement()); Read(); }

        public void ReadStartElement(string name)
        {
            Intrinsic.Require<XmlException>(IsStartElement(name));
            Read();
        }

        public void ReadStartElement(string localname, string ns)
        {
            Intrinsic.Require<XmlException>(IsStartElement(localname, ns));
            Read();
        }

        public void ReadEndElement()
        {
            Intrinsic.Require<XmlException>(MoveToContent() == XmlNodeType.EndElement);
            Read();
        }

        // The real one also steps into a first child element, and then takes its end for its own.
        public string ReadElementString()
        {
            Intrinsic.Require<XmlException>(IsStartElement());
            if (Opens)
            {
                Read();
                if (Opens) Read();
                PassText(true);
            }
            Read();
            return Content();
        }

        public string ReadElementContentAsString()
        {
            Intrinsic.Require<InvalidOperationException>(NodeType == XmlNodeType.Element);
            if (Opens) { Read(); PassText(false); }
            Read();
            return Content();
        }

        public string ReadString()
        {
            int before = left;
            if (before > 0 && Opens) Read();
            for (; ; )
                if (!IsOnText || !Read()) break;
            Intrinsic.Assume(left <= before);
            return Content();
        }

        bool IsOnText =>
            kind == XmlNodeType.Text || kind == XmlNodeType.CDATA
            || kind == XmlNodeType.Whitespace || kind == XmlNodeType.SignificantWhitespace;

        public string ReadInnerXml() { if (kind != XmlNodeType.Attribute) Skip(); return Content(); }
        public string ReadOuterXml() => ReadInnerXml();

        void PassText(bool refusesComments)
        {
            int before = left;
            for (; ; )
            {
                if (kind == XmlNodeType.EndElement || kind == XmlNodeType.Element) break;
                if ((refusesComments && kind == XmlNodeType.Comment) || !Read()) break;
            }
            Intrinsic.Assume(left <= before);
            Intrinsic.Require<XmlException>(NodeType == XmlNodeType.EndElement);
        }

        // A witness has no attributes. A proof knows only that visiting them consumes no node.
        bool VisitAttribute(int unvisited)
        {
            Intrinsic.Expect(false);
            kind = Intrinsic.Unknown<XmlNodeType>();
            depth = Intrinsic.Unknown<int>();
            attributesLeft = unvisited;
            return true;
        }

        public bool MoveToNextAttribute() =>
            left > 0 && attributesLeft > 0 && VisitAttribute(attributesLeft - 1);
        public bool MoveToFirstAttribute() => HasAttributes && VisitAttribute(Intrinsic.Unknown<int>());
        public bool MoveToAttribute(string name, string namespaceURI = null) =>
            MoveToFirstAttribute() && Intrinsic.Unknown<bool>();
        public bool MoveToElement() =>
            kind == XmlNodeType.Attribute && VisitAttribute(Intrinsic.Unknown<int>());

        public async Task<bool> ReadAsync() => Read();
    }

    public class XmlTextReader : XmlReader { }
    public abstract class XmlDictionaryReader : XmlReader { }
}
