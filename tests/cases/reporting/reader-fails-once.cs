// After a parse error this reader gives false, so the handler is not met twice.
using System.IO;
using System.Xml;

namespace Cases.Reporting.ReaderFailsOnce;

public static class Lenient
{
    public static void ReadAll(XmlReader xml)
    {
        while (true) // expect: silent
        {
            try
            {
                if (!xml.Read())
                    break;
            }
            catch (XmlException) { }
        }
    }
}

public static class Drive
{
    public static void Run() => Lenient.ReadAll(XmlReader.Create(new StringReader("<a><b>")));
}
