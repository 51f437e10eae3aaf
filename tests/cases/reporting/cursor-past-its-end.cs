// The refill is missed only if the cursor has passed its end, which the class never lets happen.
using System.IO;

namespace Cases.Reporting.CursorPastItsEnd;

public sealed class Ticker(TextReader source)
{
    private char[] _chars = new char[8];
    private int _at, _end;
    private bool _ended;

    public int Count()
    {
        int count = 0;
        do // expect: skipped
        {
            while (_at < _end) { _at++; count++; } // expect: progress
            Refill();
        }
        while (!_ended);
        return count;
    }

    private void Refill()
    {
        if (_at != _end) return;
        _at = 0;
        _end = source.Read(_chars, 0, _chars.Length);
        _ended = _end == 0;
    }
}

public static class Drive
{
    public static void Run()
    {
        new Ticker(new StringReader("abc")).Count();
    }
}
