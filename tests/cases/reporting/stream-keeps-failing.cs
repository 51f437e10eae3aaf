// A stream that has failed fails again, so a retry needs a limit.
using System.Collections.Generic;
using System.IO;
using System.Threading;

namespace Cases.Reporting.StreamKeepsFailing;

public static class Feed
{
    public static int Next(Stream source)
    {
        while (true) // expect: stall
        {
            try { return source.ReadByte(); }
            catch (IOException) { }
        }
    }

    public static IEnumerable<int?> Readings(Stream source)
    {
        while (true) // expect: stall
        {
            int? reading = null;
            try
            {
                reading = source.ReadByte();
                if (reading < 0) yield break;
            }
            catch (IOException) { }
            yield return reading;
        }
    }

    public static int Patiently(Stream source)
    {
        while (true) // expect: skipped
        {
            try { return source.ReadByte(); }
            catch (IOException) { Thread.Sleep(100); }
        }
    }
}

public static class Drive
{
    public static void Run()
    {
        Feed.Next(new Broken());
    }

    private sealed class Broken : MemoryStream
    {
        public override int ReadByte() => throw new IOException();
    }
}
