using System.IO;

namespace Examples;

public static class Download
{
    // At the end of a truncated stream, Read returns 0 and keeps doing so.
    public static void Fill(Stream stream, byte[] buffer)
    {
        var offset = 0;
        while (offset < buffer.Length)
            offset += stream.Read(buffer, offset, buffer.Length - offset);
    }
}
