// Both sizes come from the file in another method. Only the second is checked there.
using System.IO;

namespace Cases.Reporting.FieldReadEarlier;

public sealed class Ledger
{
    private int _rowSize;
    private int _pageSize;

    public void Open(BinaryReader reader)
    {
        _rowSize = reader.ReadUInt16();
        _pageSize = reader.ReadUInt16();
        if (_pageSize <= 0) throw new InvalidDataException();
    }

    public int Rows(byte[] data)
    {
        int rows = 0;
        for (int at = 0; at < data.Length; at += _rowSize) // expect: stall
            rows++;
        return rows;
    }

    public int Pages(byte[] data)
    {
        int pages = 0;
        for (int at = 0; at < data.Length; at += _pageSize) // expect: skipped
            pages++;
        return pages;
    }
}

public static class Drive
{
    public static void Run()
    {
        var ledger = new Ledger();
        ledger.Open(new BinaryReader(new MemoryStream([0, 0, 1, 0])));
        ledger.Rows([7]);
    }
}
