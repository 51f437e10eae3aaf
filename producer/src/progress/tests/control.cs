// Flags, inner loops, handlers and jumps.
using System;
using System.IO;

class Control
{
    void LateTest(int i, int n)
    {
        do i++; while (i < n); // by n - i
    }

    void Digits(int n)
    {
        do n /= 10; while (n != 0); // by (-n, n)
    }

    void Lines(StreamReader reader)
    {
        while (!reader.EndOfStream) reader.ReadLine(); // by reader.Stream.Length + reader.Buffered - reader.Stream.Position
    }

    void Flag(int n)
    {
        bool isDone = false;
        while (!isDone) // by n
        {
            if (n <= 0) isDone = true; else n--;
        }
    }

    void ReadAhead(TextReader reader)
    {
        for (string line = reader.ReadLine(); line != null; line = reader.ReadLine()) Use(line); // by reader.Stream.Length + reader.Buffered - reader.Stream.Position
    }

    void Occurrences(string s)
    {
        for (int at = s.IndexOf(','); at >= 0; at = s.IndexOf(',', at + 1)) Use(s); // by s.Length - at
        for (int at = s.IndexOf(','); at >= 0; at = s.IndexOf(',', at)) Use(s); // unproved
    }

    void Words(string s)
    {
        for (int i = 0; i < s.Length; i++) // by s.Length - i
            while (i < s.Length && s[i] != ' ') i++; // by s.Length - i
    }

    void Runs(string s)
    {
        int i = 0;
        while (i < s.Length) // by s.Length - i
        {
            if (s[i] != ' ') { i++; continue; }
            while (i < s.Length && s[i] == ' ') i++; // by s.Length - i
        }
    }

    void InnerLoopRewinds(string s)
    {
        for (int i = 0; i < s.Length; i++) // unproved
            while (i > 0 && s[i] == ' ') i--; // by i
    }

    void Handlers(string[] cells)
    {
        for (int i = 0; i < cells.Length;) // unproved
            try { Log.Write(cells[i]); i++; } catch (Exception) { }
        for (int i = 0; i < cells.Length;) // unproved
            try { Use(cells[i]); i++; } catch (Exception) { }
        for (int i = 0; i < cells.Length;) // by cells.Length - i
            try { Log.Write(cells[i]); } catch (Exception) { continue; } finally { i++; }
    }

    void FailingReads(Stream stream)
    {
        while (true) // unproved
            try { if (stream.ReadByte() < 0) break; } catch (IOException) { }
    }

    void EnteredInTheMiddle(int n, bool isLate)
    {
        int step = 1;
        if (isLate) { step = 0; goto middle; }
    top: Use(""); // unproved
        if (n <= 0) return;
    middle:
        n -= step;
        goto top;
    }

    void OnlyTheTypeBounds(long n)
    {
        while (Log.IsOn) n = checked(n + 1); // unproved
    }

    static void Use(string text) { Log.Write(text); }
}
