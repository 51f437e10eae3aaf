// A callback that nobody set does not excuse a loop that is stuck at the end of its input.
using System;
using System.IO;

namespace Cases.Reporting.ProgressCallback;

public sealed class Download
{
    public event Action<long> Advanced;

    public void Take(Stream source, long length)
    {
        var block = new byte[64];
        while (length > 0) // expect: stall
        {
            length -= source.Read(block, 0, block.Length);
            Advanced?.Invoke(length);
        }
    }
}

public static class Drive
{
    public static void Run()
    {
        new Download().Take(new MemoryStream(), 1);
    }
}
