// The loop is reached only through twenty checks, each of which fails on its shortest path.
using System.IO;

namespace Cases.Reporting.LongStem;

public sealed class Recording(Stream source)
{
    public int TitleLength()
    {
        if (!Accept('R')) throw new InvalidDataException("Bad magic.");
        if (!Accept('E')) throw new InvalidDataException("Bad magic.");
        if (!Accept('C')) throw new InvalidDataException("Bad magic.");
        if (!Accept('O')) throw new InvalidDataException("Bad magic.");
        if (!Accept('R')) throw new InvalidDataException("Bad magic.");
        if (!Accept('D')) throw new InvalidDataException("Bad magic.");
        if (!Accept('I')) throw new InvalidDataException("Bad magic.");
        if (!Accept('N')) throw new InvalidDataException("Bad magic.");
        if (!Accept('G')) throw new InvalidDataException("Bad magic.");
        if (!Accept('-')) throw new InvalidDataException("Bad magic.");
        if (!Accept('F')) throw new InvalidDataException("Bad magic.");
        if (!Accept('O')) throw new InvalidDataException("Bad magic.");
        if (!Accept('R')) throw new InvalidDataException("Bad magic.");
        if (!Accept('M')) throw new InvalidDataException("Bad magic.");
        if (!Accept('A')) throw new InvalidDataException("Bad magic.");
        if (!Accept('T')) throw new InvalidDataException("Bad magic.");
        if (!Accept('-')) throw new InvalidDataException("Bad magic.");
        if (!Accept('T')) throw new InvalidDataException("Bad magic.");
        if (!Accept('W')) throw new InvalidDataException("Bad magic.");
        if (!Accept('O')) throw new InvalidDataException("Bad magic.");
        int length = 0;
        while (source.ReadByte() != 0) // expect: stall
            length++;
        return length;
    }

    private bool Accept(char wanted)
    {
        int next = source.ReadByte();
        if (next != wanted) return false;
        Accepted++;
        return true;
    }

    public int Accepted { get; private set; }
}

public static class Drive
{
    public static void Run()
    {
        new Recording(new MemoryStream("RECORDING-FORMAT-TWO"u8.ToArray())).TitleLength();
    }
}
