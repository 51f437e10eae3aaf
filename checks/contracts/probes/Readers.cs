// Readers of text and of XML.

using System.IO;
using System.Xml;

namespace Probes
{
    public static class Readers
    {
        public static int PeekThenRead(string s)
        {
            var text = new StringReader(s);
            return text.Peek() + text.Read() * 3 + text.Read() * 1000;
        }

        public static string ReadLine(string s, int skipped)
        {
            var text = new StringReader(s);
            for (int i = 0; i < skipped; i++) text.ReadLine();
            return text.ReadLine();
        }

        public static string ReadToEnd(string s)
        {
            var text = new StringReader(s);
            text.ReadLine();
            return text.ReadToEnd();
        }

        public static int Read(string s, char[] buffer, int index, int count) =>
            new StringReader(s).Read(buffer, index, count);

        public static char[] ReadBlock(string s, char[] buffer, int index, int count)
        {
            new StringReader(s).ReadBlock(buffer, index, count);
            return buffer;
        }

        public static int StreamLines(int size)
        {
            var text = new StreamReader(new MemoryStream(new byte[] { 97, 13, 10, 10, 98, 13, 13, 10, 99 }, 0, size));
            int lines = 0;
            while (!text.EndOfStream) lines = lines * 4 + 1 + text.ReadLine().Length;
            return lines;
        }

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
