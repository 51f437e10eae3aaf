// A binary reader gives an end tag even for an empty element, so the loop meets one.
using System.IO;
using System.Xml;

namespace Cases.Reporting.EmptyElementInBinary;

public static class Note
{
    public static void PassChildren(XmlDictionaryReader xml)
    {
        xml.Read();
        while (xml.NodeType != XmlNodeType.EndElement) // expect: silent
            xml.Skip();
    }
}

public static class Drive
{
    public static void Run()
    {
        var bytes = new MemoryStream();
        using (var writer = XmlDictionaryWriter.CreateBinaryWriter(bytes, null, null, false))
            writer.WriteElementString("note", "");
        var xml = XmlDictionaryReader.CreateBinaryReader(bytes.ToArray(), XmlDictionaryReaderQuotas.Max);
        xml.MoveToContent();
        Note.PassChildren(xml);
    }
}
