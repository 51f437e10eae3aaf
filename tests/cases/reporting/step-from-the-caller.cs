// The step is a bare parameter, but the one caller reads it from the input.
using System.IO;

namespace Cases.Reporting.StepFromTheCaller;

public static class Tiles
{
    public static int Load(BinaryReader reader) => Count(64, reader.ReadByte());

    private static int Count(int width, int tile)
    {
        int tiles = 0;
        for (int x = 0; x < width; x += tile) // expect: stall
            tiles++;
        return tiles;
    }
}

public static class Drive
{
    public static void Run()
    {
        Tiles.Load(new BinaryReader(new MemoryStream([0])));
    }
}
