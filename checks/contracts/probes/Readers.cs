// Readers of text, and cursors.

using System;
using System.Data;
using System.Data.Common;
using System.IO;
using System.Xml.XPath;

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

        public static int ReadSpan(string s, char[] buffer) => new StringReader(s).Read(new Span<char>(buffer));
        public static bool BaseStream(Stream stream) => new StreamReader(stream).BaseStream == stream;

        public static int Rows(DbDataReader rows) => Answers.Of(rows.Read(), rows.Read(), rows.Read());
        public static int Nodes(XPathNodeIterator nodes) => Answers.Of(nodes.MoveNext(), nodes.MoveNext(), nodes.MoveNext());

        public static int RowsByInterface(DbDataReader rows)
        {
            IDataReader reader = rows;
            return Answers.Of(reader.Read(), rows.Read(), reader.Read());
        }
    }
}

static class Answers
{
    public static int Of(bool first, bool second, bool third) => (first ? 4 : 0) + (second ? 2 : 0) + (third ? 1 : 0);
}
