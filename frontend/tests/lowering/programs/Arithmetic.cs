using System;

static class Arithmetic
{
    enum Size : byte { Small = 2, Medium, Large = Medium * 2, Huge }
    [Flags] enum Access { Read = 1, Write = 1 << 1, Both = Read | Write }
    const int Twelve = 3 * (int)(Size.Small + 2);
    static readonly int One = 1;

    [Gives(-2147483648)] static int Wraps() { int n = int.MaxValue; return n + 1; }
    [Gives(4)] static int NarrowCompound() { byte b = 250; b += 10; return b; }
    [Gives(260)] static int Promotes() { byte b = 250; return b + 10; }
    [Gives(4294967295)] static long UnsignedWraps() { uint u = 0; return u - 1; }
    [Gives(-1)] static long MixedSigns() { uint u = 0; return u - One; }
    [Gives(-31)] static int Truncates() { int n = -7; return n / 2 * 10 + n % 2; }
    [Gives(2)] static int MasksShift() { int n = 33; return 1 << n; }
    [Gives(8589934592)] static long LongShift() { int n = 33; return 1L << n; }
    [Gives(15)] static int UnsignedShift() { int n = -1; return n >>> 28; }
    [Gives(-1)] static int SignedShift() { int n = -1; return n >> 28; }
    [Gives(4294967294)] static long Complement() { uint u = 1; return ~u; }
    [Gives(-1)] static long NegatesUnsigned() { uint u = 1; return -u; }
    [Gives(-2147483648)] static int SmallestLiteral() => -2147483648;
    [Gives(-56)] static int Casts() { long n = 0x1_0000_00C8; return (sbyte)n; }
    [Gives(98)] static int Characters() { char c = '\x61'; c++; return c; }
    [Gives(712)] static int Constants() => (int)Size.Huge * 100 + Twelve;
    [Gives(1)] static int Flags() { var a = Access.Both & ~Access.Read; return a.HasFlag(Access.Write) && !a.HasFlag(Access.Both) ? 1 : 0; }
    [Gives(11)] static int Sizes() => sizeof(long) + sizeof(char) + sizeof(bool);
    [Gives("System.OverflowException")] static int Checked() { int n = int.MaxValue; return checked(n + 1); }
    [Gives("System.OverflowException")] static int CheckedStep() { byte b = 255; checked { b++; } return b; }
    [Gives(0)] static int Unchecked() { int n = 256; checked { return unchecked((byte)n); } }
    [Gives("System.DivideByZeroException")] static int DividesByZero() { int n = 0; return 1 % n; }

    [Gives(3)] static int LeftOperandFirst() { int n = 1; return n + (n = 2); }
    [Gives(5)] static int Steps() { int n = 1; return ++n + ++n; }
    [Gives(1)] static int StepIsLost() { int n = 1; n = n++; return n; }
    [Gives(6)] static int CompoundReadsFirst() { int n = 1; n += n = 5; return n; }
    [Gives(70)] static int IndexBeforeValue() { int[] a = { 0, 0 }; int i = 0; a[i] = (i = 1) * 7; return a[0] * 10 + a[1]; }
    [Gives(1)] static int ValueBeforeBounds() { int n = 0; var a = new int[0]; try { a[0] = ++n; } catch (IndexOutOfRangeException) { } return n; }
    [Gives(10)] static int ShortCircuits() { int n = 0; bool b = n > 0 && n++ > 0 || n == 0; return (b ? 10 : 20) + n; }
    [Gives(1)] static int EagerAnd() { int n = 0; bool b = false & n++ > 0; return n; }

    [Gives(7)] static int Nullables() { int? a = null, b = 3; return (a + b ?? 4) + b.Value; }
    [Gives(0)] static int NullCompares() { int? a = null; return a < 1 || a >= 1 || a == 0 || a.HasValue ? 1 : 0; }
    [Gives(1)] static int ThreeValued() { bool? none = null, yes = true; yes &= true; return (none & false) == false && (none | yes) == true && (none & yes) == null && (yes ^ yes) == false ? 1 : 0; }
    [Gives(5)] static int CoalescingAssignment() { int? a = null; a ??= 5; a ??= 6; return a.GetValueOrDefault(); }
    [Gives("System.InvalidOperationException")] static int NoValue() { int? a = null; return (int)a; }
    [Gives(-1)] static int NullChain() { string s = null; return s?.Trim().Length ?? -1; }
    [Gives(108)] static int Text() { const string S = "a" + "\tb"; string s = S; return s[^1] + s.Length + @"x""y".Length + nameof(Text).Length; }
    [Gives(1)] static int TextEquality() { string s = "abc"; return s[1..] == "bc" && s != "abd" ? 1 : 0; }
}
