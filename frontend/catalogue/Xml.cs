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
        [NonNegative, OnlyFalls, Entry(1, 2147483647)] int left;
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
            // A binary reader gives an end tag even for an empty element.
            bool hasEndTag = this is XmlDictionaryReader;
            Intrinsic.Expect(!(hasEndTag & isEmpty));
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
            int level = depth;
            bool opens = Opens;
            if (!Read() || !opens) return;
            int before = left;
            for (; ; )
                if (depth <= level || !Read()) break;
            Intrinsic.Assume(left <= before);
            Read();
        }

        bool IsOnContent =>
            kind == XmlNodeType.Element || kind == XmlNodeType.EndElement || kind == XmlNodeType.Text || IsOnRareContent;
        bool IsOnRareContent =>
            kind == XmlNodeType.CDATA || kind == XmlNodeType.EntityReference || kind == XmlNodeType.EndEntity;

        public XmlNodeType MoveToContent()
        {
            if (kind == XmlNodeType.Attribute) Visit(XmlNodeType.Element, Intrinsic.Unknown<int>());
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
            Intrinsic.Expect(false);
            if (left == 0) return false;
            int before = left, after = Intrinsic.Unknown<int>();
            Intrinsic.Assume(0 <= after);
            Intrinsic.Assume(after <= before);
            left = after;
            Visit(Intrinsic.Unknown<XmlNodeType>(), Intrinsic.Unknown<int>());
            isEmpty = Intrinsic.Unknown<bool>();
            return after < before && Intrinsic.Unknown<bool>();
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
        bool Visit(XmlNodeType next, int unvisited)
        {
            Intrinsic.Expect(false);
            kind = next;
            depth = Intrinsic.Unknown<int>();
            attributesLeft = unvisited;
            return true;
        }

        public bool MoveToNextAttribute() =>
            left > 0 && attributesLeft > 0 && Visit(XmlNodeType.Attribute, attributesLeft - 1);
        public bool MoveToFirstAttribute() => HasAttributes && Visit(XmlNodeType.Attribute, Intrinsic.Unknown<int>());
        public bool MoveToAttribute(string name, string namespaceURI = null) =>
            Intrinsic.Unknown<bool>() && MoveToFirstAttribute();
        public bool MoveToElement() =>
            kind == XmlNodeType.Attribute && Visit(Intrinsic.Unknown<XmlNodeType>(), Intrinsic.Unknown<int>());

        // A closed reader reads nothing, and yet is not at its end.
        public void Close() { Intrinsic.Expect(false); left = Intrinsic.Unknown<int>(); }

        public async Task<bool> ReadAsync() => Read();
    }

    public class XmlTextReader : XmlReader { }
    public class XmlDictionaryString { }

    public abstract class XmlDictionaryReader : XmlReader
    {
        [Query] extern bool HasName(XmlDictionaryString localName, XmlDictionaryString namespaceUri);
        [Query] public extern string GetAttribute(XmlDictionaryString localName, XmlDictionaryString namespaceUri);

        public bool IsStartElement(XmlDictionaryString localName, XmlDictionaryString namespaceUri) =>
            IsStartElement() && HasName(localName, namespaceUri);

        public void ReadStartElement(XmlDictionaryString localName, XmlDictionaryString namespaceUri)
        {
            Intrinsic.Require<XmlException>(IsStartElement(localName, namespaceUri));
            Read();
        }

        public void ReadFullStartElement(object localName = null, object namespaceUri = null) => ReadStartElement();
        public void MoveToStartElement(object localName = null, object namespaceUri = null) =>
            Intrinsic.Require<XmlException>(IsStartElement());
    }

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

        // An attribute is read where it stands.
        public XmlNode ReadNode(XmlReader reader)
        {
            Intrinsic.Require<InvalidOperationException>(reader.NodeType != XmlNodeType.EndElement);
            if (reader.NodeType != XmlNodeType.Attribute) reader.Skip();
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
            if (kind != XmlNodeType.EndElement && kind != XmlNodeType.Attribute) reader.Skip();
        }

        protected void ReadEndElement() { if (!Reader.EOF) reader.ReadEndElement(); }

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

        public bool MoveToParent()
        {
            int left = Leave(toRoot);
            if (left < 0) return false;
            toRoot = left;
            return true;
        }

        public bool MoveToPrevious()
        {
            int left = Leave(toFirst);
            if (left < 0) return false;
            toFirst = left;
            return true;
        }

        public bool MoveToNext(object kind = null, string namespaceURI = null)
        {
            int left = Leave(toLast);
            if (left < 0) return false;
            toLast = left;
            return true;
        }

        public bool MoveToNextAttribute()
        {
            int left = Leave(attributesLeft);
            if (left < 0) return false;
            attributesLeft = left;
            return true;
        }

        public bool MoveToNextNamespace(object scope = null)
        {
            int left = Leave(namespacesLeft);
            if (left < 0) return false;
            namespacesLeft = left;
            return true;
        }

        // Gives a shorter distance and forgets the others, or gives -1 and stays.
        int Leave(int distance)
        {
            Intrinsic.Expect(false);
            int left = Intrinsic.Unknown<int>();
            if (left < 0) return -1;
            Chain.Descend(distance, left);
            toRoot = Intrinsic.Unknown<int>();
            toFirst = Intrinsic.Unknown<int>();
            toLast = Intrinsic.Unknown<int>();
            attributesLeft = Intrinsic.Unknown<int>();
            namespacesLeft = Intrinsic.Unknown<int>();
            return left;
        }
    }
}
