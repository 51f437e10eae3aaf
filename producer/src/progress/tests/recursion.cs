// Methods that call themselves, directly or through others.
using System.Collections.Generic;

class Recursion
{
    int at;
    Recursion next;

    int Down(int n) => n <= 0 ? 0 : Down(n - 1); // by n
    int PastZero(int n) => n == 0 ? 0 : PastZero(n - 2); // unproved
    int Halves(int n) => n < 2 ? 0 : Halves(n / 2) + Halves(n - n / 2); // by n
    int OneBranchStays(int n) => n <= 0 ? 0 : OneBranchStays(n - 1) + OneBranchStays(n); // unproved
    int Swaps(int a, int b) => a <= 0 ? 0 : Swaps(b, a); // unproved
    uint Divisor(uint a, uint b) => b == 0 ? a : Divisor(b, a % b); // by b
    int Shortens(string s) => s.Length == 0 ? 0 : Shortens(s.Substring(1)); // by s.Length
    int Links() => next == null ? 0 : next.Links(); // unproved

    int Ping(int[] a, int i) => i < a.Length ? Pong(a, i + 1) : 0; // by a.Length - i
    int Pong(int[] b, int k) => Ping(b, k); // by b.Length - k

    void Drain(Stack<int> stack) // by stack.Count
    {
        if (stack.Count == 0) return;
        stack.Pop();
        Drain(stack);
    }

    void Nested(string s) // by s.Length - at
    {
        if (s[at++] == '(') { Nested(s); Nested(s); }
    }

    void Rewinds(string s) // unproved
    {
        if (s[at++] == '(') { Rewinds(s); at = 0; Rewinds(s); }
    }

    int Overload(int n) => Overload(n, 0);
    int Overload(int n, int m) => n + m;
}

class Shape
{
    public virtual int Depth(int n) => n <= 0 ? 0 : Depth(n - 1); // by n
}

class Circle : Shape
{
    public override int Depth(int n) => 0;
}
