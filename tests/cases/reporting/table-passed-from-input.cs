// The table is an argument, and its one caller read it from the file, so it can hold a ring.
using System.IO;

namespace Cases.Reporting.TablePassedFromInput;

public sealed class Volume
{
    private int[] _links;

    public void Open(BinaryReader reader)
    {
        _links = ReadLinks(reader);
    }

    public int FirstChain() => Length(1, _links);

    public static int Length(int block, int[] links)
    {
        int length = 0;
        while (block != 0) // expect: stall
        {
            block = links[block];
            length++;
        }
        return length;
    }

    private static int[] ReadLinks(BinaryReader reader) => [reader.ReadByte(), reader.ReadByte()];
}

public static class Drive
{
    public static void Run()
    {
        var volume = new Volume();
        volume.Open(new BinaryReader(new MemoryStream([0, 1])));
        volume.FirstChain();
    }
}
