// Readers and trees of XML.

using System.Threading.Tasks;

namespace System.Xml
{
    public enum XmlNodeType
    {
        None, Element, Attribute, Text, CDATA, EntityReference, Entity, ProcessingInstruction, Comment, Document,
        DocumentType, DocumentFragment, Notation, Whitespace, SignificantWhitespace, EndElement, EndEntity, XmlDeclaration,
    }

    // A well-formed document: it ends only when every element is closed, and throws otherwise. A
    // witness starts on an element, and may go on to elements, end tags, text and comments.
    [OneWay]
    public abstract class XmlReader : IDisposable
    {
        // The nodes left, the current one among them.
        [NonNegative, OnlyFalls, CanBreak, Entry(1, 2147483647)] int left;
        [Entry(1, 1)] XmlNodeType kind;
        [NonNegative] int depth;
        bool isEmpty;
        // Of the node, and of the value or content that is being read in parts.
        [NonNegative] int attributesLeft, partsLeft;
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
        [Query, NonNegative] public extern int AttributeCount { get; }
        [Input] static extern string Content();

        [Input] static extern XmlReader Open(object input, object settings);

        // The caller's reader, if it is one, is wrapped where it stands.
        public static XmlReader Create(object input, object settings = null, object context = null)
        {
            XmlReader reader = Open(input, settings);
            Intrinsic.Assume(reader != null);
            if (!(input is XmlReader)) reader.kind = XmlNodeType.None;
            return reader;
        }

        bool Opens => kind == XmlNodeType.Element && !isEmpty;

        public bool Read()
        {
            if (left == 0) return false;
            // A binary reader gives an end tag even for an empty element.
            bool hasEndTag = this is XmlDictionaryReader;
            Intrinsic.Expect(!(hasEndTag & isEmpty));
            int open = Opens ? depth + 1 : depth;
            if (left == 1)
            {
                if (open != 0) throw Failure();
                left = 0;
                return false;
            }
            XmlNodeType next = Intrinsic.Get<XmlNodeType>(kinds, left - 1);
            Intrinsic.Assume(XmlNodeType.None < next);
            if (next == XmlNodeType.EndElement) { if (open <= 0) throw Failure(); open--; }
            else if (next == XmlNodeType.Element) isEmpty = Intrinsic.Get<bool>(empties, left - 1);
            else if (next == XmlNodeType.Text) Intrinsic.Expect(0 < open);
            else Intrinsic.Expect(next == XmlNodeType.Comment);
            left--;
            kind = next;
            depth = open;
            attributesLeft = Intrinsic.Get<int>(attributeCounts, left);
            return true;
        }

        // After a parse error some readers throw again, and others read nothing and are not at their end.
        XmlException Failure()
        {
            Close();
            kind = Intrinsic.Unknown<XmlNodeType>();
            return new XmlException();
        }

        // It does nothing before the first Read.
        public void Skip()
        {
            if (kind == XmlNodeType.None) return;
            int outer = depth;
            bool opens = Opens;
            if (!Read() || !opens) return;
            int before = left;
            for (; ; )
                if (depth <= outer || !Read()) break;
            Intrinsic.Assume(left <= before);
            Read();
        }

        bool IsOnContent =>
            kind == XmlNodeType.Element || kind == XmlNodeType.EndElement || kind == XmlNodeType.Text || IsOnRareContent;
        bool IsOnRareContent =>
            kind == XmlNodeType.CDATA || kind == XmlNodeType.EntityReference || kind == XmlNodeType.EndEntity;

        public XmlNodeType MoveToContent()
        {
            if (kind == XmlNodeType.Attribute) MoveToElement();
            else if (left > 0 && !IsOnContent && Read()) PassMarkup();
            return NodeType;
        }

        void PassMarkup()
        {
            int before = left;
            for (; ; )
                if (IsOnContent || !Read()) break;
            Intrinsic.Assume(left <= before);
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

        public string ReadElementString(string name, string ns = null)
        {
            Intrinsic.Require<XmlException>(IsStartElement(name));
            return ReadElementString();
        }

        public string ReadElementContentAsString(string localName, string namespaceURI) => ReadElementContentAsString();
        public bool ReadElementContentAsBoolean(string localName = null, string namespaceURI = null) => ReadElementAs<bool>();
        public int ReadElementContentAsInt(string localName = null, string namespaceURI = null) => ReadElementAs<int>();
        public long ReadElementContentAsLong(string localName = null, string namespaceURI = null) => ReadElementAs<long>();
        public double ReadElementContentAsDouble(string localName = null, string namespaceURI = null) => ReadElementAs<double>();

        T ReadElementAs<T>() { ReadElementContentAsString(); return Intrinsic.Unknown<T>(); }

        // A witness cannot say where these stop. A proof knows that one which succeeds has moved on.
        public bool ReadToFollowing(string name, string namespaceURI = null) => Seek();
        public bool ReadToDescendant(string name, string namespaceURI = null) => Seek();
        public bool ReadToNextSibling(string name, string namespaceURI = null) => Seek();

        bool Seek()
        {
            int before = left;
            if (before == 0) return false;
            Wander();
            return left < before && Intrinsic.Unknown<bool>();
        }

        // Stays, or goes to any later place.
        internal void Wander()
        {
            Intrinsic.Expect(false);
            if (kind == XmlNodeType.None && Intrinsic.Unknown<bool>()) return;
            int after = Intrinsic.Unknown<int>();
            if (after < 0) throw Failure();
            Intrinsic.Assume(after <= left);
            left = after;
            isEmpty = Intrinsic.Unknown<bool>();
            Visit(Started(), Intrinsic.Unknown<int>());
        }

        public string ReadContentAsString()
        {
            if (!IsOnText) Wander();
            else if (Read()) PassContent();
            return Content();
        }

        void PassContent()
        {
            int before = left;
            for (; ; )
                if (kind == XmlNodeType.EndElement || kind == XmlNodeType.Element || !Read()) break;
            Intrinsic.Assume(left <= before);
        }

        // Each part that these give leaves fewer.
        public bool ReadAttributeValue() => TakePart() > 0 && EnterValue();

        internal bool EnterValue()
        {
            Intrinsic.Expect(false);
            kind = Started();
            return true;
        }

        public int ReadValueChunk(char[] buffer, int index, int count) => Fill(buffer);
        public int ReadContentAsBase64(byte[] buffer, int index, int count) => Decode(buffer);
        public int ReadContentAsBinHex(byte[] buffer, int index, int count) => Decode(buffer);
        public int ReadElementContentAsBase64(byte[] buffer, int index, int count) => Decode(buffer);
        public int ReadElementContentAsBinHex(byte[] buffer, int index, int count) => Decode(buffer);
        public async Task<int> ReadValueChunkAsync(char[] buffer, int index, int count) => Fill(buffer);

        int Decode(object buffer)
        {
            int parts = partsLeft;
            Wander();
            partsLeft = parts;
            return Fill(buffer);
        }

        int Fill(object buffer) { Elements.Forget(buffer); return TakePart(); }

        int TakePart()
        {
            Intrinsic.Expect(false);
            int size = Intrinsic.Unknown<int>();
            if (size <= 0 || partsLeft == 0) { partsLeft = Intrinsic.Unknown<int>(); return 0; }
            partsLeft--;
            return size;
        }

        public string ReadString()
        {
            int before = left;
            if (kind == XmlNodeType.Attribute) MoveToElement();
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
        bool Visit(XmlNodeType next, int unvisited)
        {
            Intrinsic.Expect(false);
            kind = next;
            depth = Intrinsic.Unknown<int>();
            attributesLeft = unvisited;
            partsLeft = Intrinsic.Unknown<int>();
            return true;
        }

        public bool MoveToNextAttribute() => left > 0 && attributesLeft > 0 && Visit(XmlNodeType.Attribute, attributesLeft - 1);
        public bool MoveToFirstAttribute() => HasAttributes && Visit(XmlNodeType.Attribute, Intrinsic.Unknown<int>());
        public bool MoveToAttribute(string name, string namespaceURI = null) =>
            Intrinsic.Unknown<bool>() && MoveToFirstAttribute();
        public void MoveToAttribute(int i) => Visit(XmlNodeType.Attribute, Intrinsic.Unknown<int>());
        public bool MoveToElement() => kind == XmlNodeType.Attribute ? Visit(Owner(), Intrinsic.Unknown<int>())
            : kind != XmlNodeType.Element && Intrinsic.Unknown<bool>() && Visit(Owner(), Intrinsic.Unknown<int>());

        // An element, or else a declaration.
        static XmlNodeType Owner()
        {
            XmlNodeType owner = Started();
            Intrinsic.Assume(owner != XmlNodeType.Attribute);
            Intrinsic.Assume(owner != XmlNodeType.EndElement);
            return owner;
        }

        static XmlNodeType Started()
        {
            XmlNodeType any = Intrinsic.Unknown<XmlNodeType>();
            Intrinsic.Assume(XmlNodeType.None < any);
            return any;
        }

        // A closed reader reads nothing, and yet is not at its end.
        public void Close() { Intrinsic.Expect(false); left = Intrinsic.Unknown<int>(); }
        public void Dispose() { Intrinsic.Expect(false); left = Intrinsic.Unknown<int>(); }

        public async Task<bool> ReadAsync() => Read();
        public async Task SkipAsync() => Skip();
        public async Task<XmlNodeType> MoveToContentAsync() => MoveToContent();
        public async Task<string> ReadElementContentAsStringAsync() => ReadElementContentAsString();
    }

    public class XmlTextReader : XmlReader { }
    public class XmlDictionaryString { }

    public abstract class XmlDictionaryReader : XmlReader
    {
        [Query] extern bool HasName(XmlDictionaryString localName, XmlDictionaryString namespaceUri);
        [Query] public extern string GetAttribute(XmlDictionaryString localName, XmlDictionaryString namespaceUri);

        // At the end no answer can be chosen: the names are empty there.
        public bool IsLocalName(object localName) => EOF ? Intrinsic.Unknown<bool>() : HasLocalName(localName);
        public bool IsNamespaceUri(object namespaceUri) => EOF ? Intrinsic.Unknown<bool>() : HasNamespace(namespaceUri);
        [Query] extern bool HasLocalName(object localName);
        [Query] extern bool HasNamespace(object namespaceUri);

        public bool IsStartElement(XmlDictionaryString localName, XmlDictionaryString namespaceUri) =>
            IsStartElement() && HasName(localName, namespaceUri);

        public void ReadStartElement(XmlDictionaryString localName, XmlDictionaryString namespaceUri)
        {
            Intrinsic.Require<XmlException>(IsStartElement(localName, namespaceUri));
            Read();
        }

        public void ReadFullStartElement(object localName = null, object namespaceUri = null)
        {
            Intrinsic.Require<XmlException>(IsStartElement() && !IsEmptyElement);
            Read();
        }

        public void MoveToStartElement(object localName = null, object namespaceUri = null) =>
            Intrinsic.Require<XmlException>(IsStartElement());
    }

    public abstract class XmlWriter : IDisposable
    {
        public void WriteNode(XmlReader reader, bool defattr)
        {
            if (reader.NodeType != XmlNodeType.None) reader.Skip();
            else if (reader.Read()) reader.Wander();
        }
    }

    public abstract class XmlDictionaryWriter : XmlWriter { }

    public abstract class XmlNode : Node
    {
        [Query] extern XmlNode Parent { get; }
        [Query] extern XmlNode Following { get; }
        [Query] extern XmlNode Preceding { get; }
        [Query] public extern XmlNode FirstChild { get; }
        [Query] public extern XmlNode LastChild { get; }

        public XmlNode ParentNode => Above(Parent);
        public XmlNode NextSibling => After(Following);
        public XmlNode PreviousSibling => Before(Preceding);
    }

    public class XmlElement : XmlNode { }
    public class XmlAttribute : XmlNode { [Query] public extern XmlElement OwnerElement { get; } }

    public class XmlDocument : XmlNode
    {
        [Query] public extern XmlElement DocumentElement { get; }
        [Pure] extern XmlNode Built();

        // An attribute is read where it stands. What an end tag throws depends on the runtime.
        public XmlNode ReadNode(XmlReader reader)
        {
            Intrinsic.Expect(reader.NodeType != XmlNodeType.EndElement);
            Intrinsic.Require<InvalidOperationException>(reader.NodeType != XmlNodeType.EndElement);
            if (reader.NodeType == XmlNodeType.None) reader.Read();
            if (reader.NodeType != XmlNodeType.Attribute) reader.Skip();
            else reader.EnterValue();
            return Built();
        }
    }
}

namespace System.Xml.Serialization
{
    // The base of the readers that XmlSerializer generates. Handlers of its events are not run.
    public class XmlSerializationReader
    {
        readonly XmlReader reader;

        protected XmlReader Reader { get { Intrinsic.Assume(reader != null); return reader; } }
        [Query] protected extern XmlDocument Document { get; }
        [Query] protected extern bool GetNullAttr();
        [Query] protected extern bool IsXmlnsAttribute(string name);
        [Pure] protected extern object GetXsiType();
        protected bool DecodeName { get; set; }
        [Pure] protected static extern long ToEnum(string value, object h, string typeName);
        [Pure] protected extern object ToXmlQualifiedName(string value);
        [Pure] protected extern string CollapseWhitespace(string value);
        [Pure] protected extern void ParseWsdlArrayType(XmlAttribute attr);
        [Pure] protected extern Array EnsureArrayIndex(Array a, int index, Type elementType);
        [Pure] protected extern Array ShrinkArray(Array a, int length, Type elementType, bool isNullable);

        protected void CheckReaderCount(ref int whileIterations, ref int readerCount)
        {
            Intrinsic.Expect(false);
            whileIterations = Intrinsic.Unknown<int>();
            readerCount = Intrinsic.Unknown<int>();
        }

        protected void UnknownNode(object o, string qnames = null)
        {
            XmlNodeType kind = Reader.NodeType;
            if (kind == XmlNodeType.None) reader.Read();
            else if (kind != XmlNodeType.EndElement && kind != XmlNodeType.Attribute) reader.Skip();
        }

        protected void ReadEndElement() { if (Reader.NodeType != XmlNodeType.None) reader.ReadEndElement(); }

        protected XmlNode ReadXmlNode(bool wrapped)
        {
            if (!wrapped) return Document.ReadNode(Reader);
            Reader.ReadStartElement();
            reader.Wander();
            return Intrinsic.Unknown<XmlNode>();
        }

        protected bool ReadNull()
        {
            if (!GetNullAttr()) return false;
            TakeElement<object>();
            return true;
        }

        protected object ReadElementQualifiedName() => TakeElement<object>();
        protected string ReadNullableString() => TakeElement<string>();

        T TakeElement<T>()
        {
            Intrinsic.Require<XmlException>(Reader.IsStartElement());
            reader.Skip();
            return Intrinsic.Unknown<T>();
        }
    }
}

namespace System.Xml.XPath
{
    public abstract class XPathNodeIterator : Cursor
    {
        public bool MoveNext() => Advance();
    }

    // Only this is modelled: each way from a node is finite. No witness takes one.
    public abstract class XPathNavigator
    {
        [NonNegative] int toRoot, toFirst, toLast, attributesLeft, namespacesLeft;

        [Pure] public extern XPathNavigator Clone();
        [Query] public extern string GetAttribute(string localName, string namespaceURI);

        public bool MoveToParent() => Move(ref toRoot);
        public bool MoveToPrevious() => Move(ref toFirst);
        public bool MoveToNext(object kind = null, string namespaceURI = null) => Move(ref toLast);
        public bool MoveToNextAttribute() => Move(ref attributesLeft);
        public bool MoveToNextNamespace(object scope = null) => Move(ref namespacesLeft);

        // Shortens one distance and forgets the others, or stays.
        bool Move(ref int distance)
        {
            Intrinsic.Expect(false);
            int left = Intrinsic.Unknown<int>();
            if (left < 0) return false;
            Chain.Descend(distance, left);
            toRoot = Intrinsic.Unknown<int>();
            toFirst = Intrinsic.Unknown<int>();
            toLast = Intrinsic.Unknown<int>();
            attributesLeft = Intrinsic.Unknown<int>();
            namespacesLeft = Intrinsic.Unknown<int>();
            distance = left;
            return true;
        }
    }
}
