using System.Collections.Generic;

static class Structs
{
    struct Counter
    {
        public int Value;
        public int Next() => ++Value;
        public void Reset() => this = new Counter { Value = 9 };
    }
    struct Outer { public Counter Inner; }
    sealed class Holder
    {
        public Counter Field;
        public readonly Counter Fixed;
        public Counter Property { get; set; }
    }
    readonly record struct Metres(int Value)
    {
        public static implicit operator Metres(int value) => new(value);
        public static explicit operator int(Metres length) => length.Value;
        public static Metres operator +(Metres a, Metres b) => a.Value + b.Value;
        public static Metres operator ++(Metres a) => a + 10;
        public static bool operator <(Metres a, Metres b) => a.Value < b.Value;
        public static bool operator >(Metres a, Metres b) => b < a;
    }
    sealed class Range { public void Deconstruct(out int low, out int high) => (low, high) = (1, 2); }

    static void ByValue(Counter counter) => counter.Next();
    static void ByReference(ref Counter counter) => counter.Next();
    static (int Low, int High) Bounds() => (3, 4);

    [Gives(12)] static int Assignment() { var a = new Counter(); a.Next(); var b = a; b.Next(); return a.Value * 10 + b.Value; }
    [Gives(1)] static int Arguments() { Counter a = default; ByValue(a); ByReference(ref a); return a.Value; }
    [Gives(1)] static int Nested() { Outer a; a.Inner.Value = 1; var b = a; b.Inner.Next(); return a.Inner.Value; }
    [Gives(100)] static int Members() { var h = new Holder(); h.Field.Next(); h.Fixed.Next(); h.Property.Next(); return h.Field.Value * 100 + h.Fixed.Value * 10 + h.Property.Value; }
    [Gives(10)] static int Elements() { Counter a = default; var array = new[] { a }; var list = new List<Counter> { a }; array[0].Next(); list[0].Next(); return array[0].Value * 10 + list[0].Value + a.Value; }
    [Gives(0)] static int Boxing() { Counter a = default; object box = a; a.Next(); var b = (Counter)box; b.Next(); return ((Counter)box).Value; }
    [Gives(0)] static int InNullable() { Counter? a = new Counter(); a.Value.Next(); return a.Value.Value; }
    [Gives(9)] static int AssignsThis() { var a = new Counter(); a.Reset(); return a.Value; }
    [Gives(0)] static int Conditional() { Counter a = default, b = default; (a.Value == 0 ? a : b).Next(); return a.Value; }
    [Gives(23)] static int Operators() { Metres m = 1; while (m < 20) m++; m += 2; return (int)m; }
    [Gives(15)] static int With() { Metres a = 1, b = a with { Value = 5 }; return a.Value * 10 + b.Value; }

    [Gives(21)] static int Swap() { int a = 1, b = 2; (a, b) = (b, a); return a * 10 + b; }
    [Gives(354)] static int Tuples() { var a = Bounds(); var b = a; b.Low += 2; return a.Low * 100 + b.Item1 * 10 + b.High; }
    [Gives(1234)] static int Deconstruction() { var (a, b) = new Range(); (int c, (long d, _)) = (3, (4, 5)); return a * 1000 + b * 100 + c * 10 + (int)d; }
}
