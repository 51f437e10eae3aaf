// Readers of XML.

using System.Xml;
using System.Xml.Serialization;

namespace Probes
{
    public static class Documents
    {
        public static int XmlRead(XmlReader xml, int steps) =>
            XmlState.Of(XmlState.After(xml, steps).Read() ? 1 : 0, xml);

        public static int XmlSkip(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).Skip();
            return XmlState.Of(0, xml);
        }

        public static int MoveToContent(XmlReader xml, int steps) =>
            XmlState.Of((int)XmlState.After(xml, steps).MoveToContent(), xml);
        public static int IsStartElement(XmlReader xml, int steps) =>
            XmlState.Of(XmlState.After(xml, steps).IsStartElement() ? 1 : 0, xml);

        public static int ReadStartElement(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadStartElement();
            return XmlState.Of(0, xml);
        }

        public static int ReadEndElement(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadEndElement();
            return XmlState.Of(0, xml);
        }

        public static int ReadElementString(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadElementString();
            return XmlState.Of(0, xml);
        }

        public static int ReadElementContent(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadElementContentAsString();
            return XmlState.Of(0, xml);
        }

        public static bool MoveToNextAttribute(XmlReader xml, int steps) =>
            XmlState.After(xml, steps).MoveToNextAttribute() || xml.MoveToElement();
        public static int ReadString(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadString();
            return XmlState.Of(0, xml);
        }

        public static int ReadInnerXml(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadInnerXml();
            return XmlState.Of(0, xml);
        }

        public static int ReadOuterXml(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps).ReadOuterXml();
            return XmlState.Of(0, xml);
        }

        public static string NameAtEnd(XmlReader xml) { while (xml.Read()) { } return xml.Name; }

        public static int CountAttributes(XmlReader xml, int steps)
        {
            XmlState.After(xml, steps);
            int count = 0;
            while (xml.MoveToNextAttribute()) count++;
            return count * 100 + (int)xml.NodeType;
        }

        public static int ContentOfAttribute(XmlReader xml, int steps) =>
            XmlState.After(xml, steps).MoveToNextAttribute() ? (int)xml.MoveToContent() : -1;

        public static int InnerXmlOfAttribute(XmlReader xml, int steps)
        {
            if (XmlState.After(xml, steps).MoveToNextAttribute()) xml.ReadInnerXml();
            return (int)xml.NodeType * 10 + (xml.MoveToNextAttribute() ? 1 : 0);
        }

        public static bool SeekAtEnd(XmlReader xml)
        {
            while (xml.Read()) { }
            return xml.ReadToFollowing("node") || xml.ReadToDescendant("node") || xml.ReadToNextSibling("node");
        }

        // On an end tag, .NET 10 throws another exception than the documented one.
        public static int ReadNode(XmlReader xml, int steps)
        {
            if (XmlState.After(xml, steps).NodeType != XmlNodeType.EndElement) new XmlDocument().ReadNode(xml);
            return XmlState.Of(0, xml);
        }

        public static int MoveToStartElement(XmlDictionaryReader xml, int steps)
        {
            XmlState.After(xml, steps);
            xml.MoveToStartElement();
            return XmlState.Of(0, xml);
        }

        public static int UnknownNode(Generated reader, int steps) => reader.Unknown(steps);
        public static int UnknownAttribute(Generated reader, int steps) => reader.UnknownAttribute(steps);
        public static int GeneratedEndElement(Generated reader, int steps) => reader.End(steps);
    }
}

public class Generated : XmlSerializationReader
{
    protected override void InitCallbacks() { }
    protected override void InitIDs() { }

    public int Unknown(int steps) { XmlState.After(Reader, steps); UnknownNode(null); return XmlState.Of(0, Reader); }
    public int End(int steps) { XmlState.After(Reader, steps); ReadEndElement(); return XmlState.Of(0, Reader); }

    public int UnknownAttribute(int steps)
    {
        if (XmlState.After(Reader, steps).MoveToNextAttribute()) UnknownNode(null);
        return (int)Reader.NodeType;
    }
}

static class XmlState
{
    public static XmlReader After(XmlReader xml, int steps)
    {
        for (int i = 0; i < steps; i++) xml.Read();
        return xml;
    }

    public static int Of(int result, XmlReader xml) =>
        result * 100000 + (int)xml.NodeType * 1000 + xml.Depth * 100 + (xml.IsEmptyElement ? 10 : 0) + (xml.EOF ? 1 : 0);
}
