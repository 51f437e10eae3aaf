// The marker starts with a dash, so the inner match always takes at least one byte.

namespace Cases.Reporting.StaticTable;

public static class Armour
{
    private static readonly byte[] Marker = System.Text.Encoding.ASCII.GetBytes("--END");

    public static int Dashes(byte[] data)
    {
        int at = 0, dashes = 0;
        while (at < data.Length) // expect: skipped
        {
            if (data[at] != '-') { at++; continue; }
            if (data[at] == Marker[0]) at++;
            dashes++;
        }
        return dashes;
    }
}

public static class Drive
{
    public static void Run()
    {
        Armour.Dashes([45, 1, 45]);
    }
}
