// Counters, strides and what wraps.
using System;

class Arithmetic
{
    void Counters(int n, int[] a, string s, uint u, long big)
    {
        for (int i = 0; i < n; i++) Use(i); // by n - i
        for (int i = 0; i < 8; i++) Use(i); // by 8 - i
        for (int i = n; i >= 0; i--) Use(i); // by i
        for (int i = 0; i < n - 1; i++) Use(i); // by n - 1 - i
        for (int i = 0; i <= a.Length; i++) Use(i); // by a.Length - i
        for (int i = 0; i < s.Length; i += 2) Use(i); // by s.Length - i
        for (int i = 0; i + 4 <= s.Length; i += 4) Use(i); // by s.Length - i
        for (int i = 0; i != a.Length; i++) Use(i); // by a.Length - i
        for (int i = 0; (uint)i < (uint)a.Length; i++) Use(i); // by (uint)a.Length - i
        for (int i = 1; i < a.Length; i *= 2) Use(i); // by a.Length - i
        for (int i = 1; i <= n; i++) Use(a[i]); // by n - i
        for (long i = 0; i <= n; i++) Use(i); // by n - i
        for (uint i = u; i > 0; i--) Use(i); // by i
        while (n-- > 0) Use(n); // by n
        while (big != 0) big /= 10; // by (-big, big)
        while (u != 0) u &= u - 1; // by u
    }

    void Wraps(int n, int step, uint u, byte[] data, long big)
    {
        for (int i = 0; i < n; i += 2) Use(i); // unproved
        for (int i = 0; i <= n; i++) Use(i); // unproved
        for (int i = 0; i != data.Length; i += 2) Use(i); // unproved
        for (int i = 0; i >= n; i--) Use(i); // unproved
        for (long i = 0; i <= big; i++) Use(i); // unproved
        for (int i = 0; i < big; i++) Use(i); // unproved
        for (int i = 0; i < u; i++) Use(i); // unproved
        for (uint i = u; i >= 0; i--) Use(i); // unproved
        for (uint i = u; i > 0; i -= 2) Use(i); // unproved
        for (byte i = 0; i < data.Length; i++) Use(i); // unproved
        for (short i = 0; i < n; i++) Use(i); // unproved
        for (int i = 1; i < n; i *= 2) Use(i); // unproved
        for (int i = 0; i < data.Length; i *= 2) Use(i); // unproved
        while (n != 0) n >>= 1; // unproved
    }

    void Steps(byte[] data, int step)
    {
        for (int i = 0; i < data.Length; i += step) Use(i); // unproved
        for (int i = 0; i < data.Length; i += data[i]) Use(i); // unproved
        for (int i = 0; i < data.Length; i += 4 + BitConverter.ToInt32(data, i)) Use(i); // unproved
        for (int i = 0; i < data.Length; i += 1 + data[i]) Use(i); // by data.Length - i
        for (int left = data.Length; left > 0; left -= Math.Min(left, 16)) Use(left); // by left
        if (step <= 0) return;
        for (int left = data.Length; left > 0; left -= step) Use(left); // by left
    }

    void Bounds(int i, int n)
    {
        while (i < n) { i++; n++; Use(i); } Use(0); // unproved
        while (i < n) if (i % 2 == 0) i++; else n--; // by n - i
    }

    unsafe void Pointers(char* p, char* end)
    {
        for (char* q = p; q < end; q++) *q = ' '; // by end - q
        for (char* q = p; q != end; q += 2) Use(0); // unproved
        for (char* q = p; (uint)(end - q) > 0; q += 2) Use(0); // unproved
        for (char* q = p; q > end; q++) Use(0); // unproved
    }

    void Steps(int left, int step, Random random)
    {
        for (int n = left; n > 0; n -= step) if (step <= 0) ThrowBadStep(); // by n
        for (int n = left; n > 0; n -= step) if (step <= 0) ThrowUnlessLenient(); // unproved
        for (int n = left; n > 0; n -= random.Next(1, 9)) Use(n); // by n
        for (int n = left; n > 0; n -= random.Next(9)) Use(n); // unproved
    }

    static bool isLenient;
    static void Throw(string why) => throw new FormatException(why);
    static void ThrowBadStep() => Throw("step");
    static void ThrowUnlessLenient() { if (!isLenient) ThrowBadStep(); }

    int Search(int[] a, int wanted)
    {
        int low = 0, high = a.Length - 1;
        while (low <= high) // by high - low
        {
            int middle = (low + high) >> 1;
            if (a[middle] == wanted) return middle;
            if (a[middle] < wanted) low = middle + 1; else high = middle - 1;
        }
        return -1;
    }

    static void Use(long value) { }
}
