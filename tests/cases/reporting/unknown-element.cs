// No branch consumes an element of another name.
using System.IO;
using System.Xml;

namespace Cases.Reporting.UnknownElement;

public static class Order
{
    public static void Read(XmlReader xml)
    {
        xml.ReadStartElement();
        while (xml.IsStartElement()) // expect: stall
        {
            if (xml.IsStartElement("item")) xml.Skip();
            else if (xml.IsStartElement("note")) xml.Skip();
        }
    }
}

public static class Drive
{
    public static void Run()
    {
        Order.Read(XmlReader.Create(new StringReader("<order><gift/></order>")));
    }
}
