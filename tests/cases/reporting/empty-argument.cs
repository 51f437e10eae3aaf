// Only an empty separator or an empty buffer repeats these loops, and no code tests for either.
using System.IO;

namespace Cases.Reporting.EmptyArgument;

public static class Notes
{
    public static int Parts(string text, string separator)
    {
        int parts = 0, at = 0;
        while ((at = text.IndexOf(separator, at, System.StringComparison.Ordinal)) >= 0) // expect: skipped
        {
            parts++;
            at += separator.Length;
        }
        return parts;
    }

    public static void Drain(Stream source, byte[] block)
    {
        bool done = false;
        while (!done) // expect: silent
            done = source.Read(block, 0, block.Length) < block.Length;
    }
}

public static class Drive
{
    public static void Run()
    {
        Notes.Parts("a,b", ",");
        Notes.Drain(new MemoryStream(new byte[3]), new byte[2]);
    }
}
