// A new reader is on no node, and Skip does not move it from there.
using System.IO;
using System.Xml;

namespace Cases.Reporting.ReaderNotStarted;

public static class Outline
{
    public static int Count(TextReader text)
    {
        int count = 0;
        var xml = XmlReader.Create(text);
        while (!xml.EOF) // expect: stall
        {
            xml.Skip();
            count++;
        }
        return count;
    }
}

public static class Drive
{
    public static void Run() => Outline.Count(new StringReader("<a/>"));
}
