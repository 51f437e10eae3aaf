"""Loops over an `XmlReader`, directly and through helpers."""

from checks.oracle.vocabulary import Driver, Form

PARSE = """
public static class Parse
{
    public static void Leaf(XmlReader from) { from.Skip(); }
    public static void Leaf(XmlReader from) { from.ReadElementString(); }
    public static void Leaf(XmlReader from) { if (!from.IsEmptyElement) from.Skip(); }
    public static void Leaf(XmlReader from) { if (from.IsStartElement("a")) from.Skip(); }
    public static void Leaf(XmlReader from) { from.ReadString(); }
    public static void Leaf(XmlReader from) { try { from.ReadElementString(); } catch (XmlException) { } }
    public static void Child(XmlReader from) { if (from.IsEmptyElement) { from.Read(); return; } from.ReadStartElement();
        while (from.IsStartElement()) { Leaf(from); }
        from.ReadEndElement(); }
    public static void Child(XmlReader from) { if (from.IsEmptyElement) return; from.Read();
        while (from.NodeType != XmlNodeType.EndElement) { Leaf(from); }
        from.Read(); }
    public static void Child(XmlReader from) { Attributes(from); Leaf(from); }
    public static void Child(XmlReader from) { switch (from.LocalName) { case "a": Leaf(from); break; case "b": from.Skip(); break; } }
    public static void Attributes(XmlReader from) {
        while (from.MoveToNextAttribute()) { }
        from.MoveToElement(); }
    public static void Attributes(XmlReader from) {
        while (from.MoveToNextAttribute()) { from.MoveToElement(); } }
    public static void Attributes(XmlReader from) { from.MoveToFirstAttribute(); }
    public static bool TryChild(XmlReader from) { if (!from.IsStartElement()) return false; Child(from); return true; }
    public static bool TryChild(XmlReader from) { if (from.NodeType == XmlNodeType.Element) Child(from); return !from.EOF; }
    public static bool TryChild(XmlReader from) { from.Skip(); return from.NodeType != XmlNodeType.EndElement; }
    public static void Either(XmlReader from, XmlReader spare) { from.Read(); spare.MoveToContent(); }
    public static void Either(XmlReader from, XmlReader spare) { if (from.IsEmptyElement) from = spare; from.Read(); }
}
"""

READS = ["xml.Read();", "xml.Read();", "xml.Skip();", "xml.Skip();", "if (!xml.Read()) break;"]
READS += ["xml.ReadElementString();", "xml.ReadElementContentAsString();", "xml.ReadString();"]
READS += ["xml.ReadInnerXml();", "xml.ReadOuterXml();", "xml.ReadStartElement();"]
READS += ["xml.MoveToContent();", 'xml.ReadToFollowing("a");', 'xml.ReadToDescendant("a");']
READS += ["Parse.Child(xml);", "Parse.Child(xml);", "Parse.Leaf(xml);", "Parse.Either(xml, peer);"]
READS += ["if (!Parse.TryChild(xml)) xml.Read();", "new XmlDocument().ReadNode(xml);"]
READS += ["if (xml.IsStartElement()) xml.Skip(); else xml.ReadEndElement();"]
ASIDES = ["xml.MoveToElement();", "xml.MoveToFirstAttribute();", "xml.MoveToNextAttribute();"]
ASIDES += ["xml.MoveToContent();", "Parse.Attributes(xml);", "peer.Read();", "total++;"]

DOCUMENTS = Form(
    "xml",
    [
        Driver("!xml.EOF", READS),
        Driver("xml.IsStartElement()", READS, ["", "xml.ReadStartElement();"]),
        Driver('xml.IsStartElement("a")', READS),
        Driver("xml.NodeType == XmlNodeType.Element", READS),
        Driver("xml.NodeType != XmlNodeType.EndElement", READS),
        Driver("xml.MoveToContent() is not (XmlNodeType.EndElement or XmlNodeType.None)", READS),
        Driver("xml.NodeType != XmlNodeType.None", READS),
        Driver("xml.Depth > level", READS, ["level = xml.Depth; xml.Read();", "level = 0;"]),
        Driver("xml.Depth >= level", READS, ["level = xml.Depth;"]),
        Driver("xml.Read()", ["", *ASIDES, "Parse.Child(xml);"]),
        Driver("Parse.TryChild(xml)", ["", "", *ASIDES]),
        Driver("xml.MoveToNextAttribute()", ["", "", *ASIDES, "xml.ReadInnerXml();"]),
        Driver('xml.ReadToFollowing("a")', ["", *ASIDES]),
        Driver('xml.ReadToNextSibling("a")', ["", *ASIDES]),
    ],
    conditions=[
        "flag",
        "xml.IsEmptyElement",
        "xml.NodeType == XmlNodeType.Text",
        "xml.NodeType != XmlNodeType.Element",
        'xml.Name == "a"',
        "xml.EOF",
        "xml.HasAttributes",
    ],
    noise=ASIDES,
    frame="int level = 0;\n$loops",
    helpers=PARSE,
    exceptions=["XmlException", "InvalidOperationException"],
)
