// The writer wraps the stream that the guard reads, though no code here shows it.
using System.IO;

namespace Cases.Reporting.ReaderBesideItsStream;

public sealed class Archive
{
    public Stream Output;
    public BinaryWriter Writer;

    public void Pad(long size)
    {
        while (Output.Position < size) // expect: silent
            Writer.Write((byte)0);
    }
}

public static class Drive
{
    public static void Run()
    {
        var output = new MemoryStream();
        new Archive { Output = output, Writer = new BinaryWriter(output) }.Pad(4);
    }
}
