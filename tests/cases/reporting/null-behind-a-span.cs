// A span of a null array is empty, but nothing suggests that the field is ever null.
using System;

namespace Cases.Reporting.NullBehindASpan;

public sealed class Packer
{
    private byte[] _scratch = new byte[64];

    public void Release() => _scratch = new byte[1];

    public void Pack()
    {
        var output = new Span<byte>(_scratch);
        while (!TryFill(output)) { } // expect: silent
    }

    private static bool TryFill(Span<byte> output) => output.Length > 0;
}

public static class Drive
{
    public static void Run()
    {
        new Packer().Pack();
    }
}
