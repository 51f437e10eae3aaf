using System;
using System.Threading.Tasks;

static class Calls
{
    static int Kind(int n) => 1;
    static int Kind(long n) => 2;
    static int Kind(uint n) => 3;
    static int Kind(object o) => 4;
    static int Kind(string s) => 5;
    static int Kind(ref int n) => 6;
    static int Kind(params int[] all) => 7;
    static int Generic<T>(T value) => 1;
    static int Generic(char value) => 2;
    static T First<T>(T[] all) => all[0];
    static int Digits(int a, int b = 2, DayKind c = DayKind.Late, params int[] rest) => a * 1000 + b * 100 + (int)c * 10 + rest.Length;
    enum DayKind { Early, Late = 3 }

    [Gives(1123456771)]
    static int Overloads()
    {
        int n = 0;
        int[] kinds = [Kind(n), Kind((byte)n), Kind(1L), Kind(1u), Kind(true), Kind(""), Kind(ref n), Kind(), Kind(1, 2), Kind('c')];
        foreach (int kind in kinds) n = n * 10 + kind;
        return n;
    }
    [Gives(211)] static int Generics() => Generic('c') * 100 + Generic(1) * 10 + Generic<char>('c');
    [Gives(1)] static int Inferred() => Kind(First(new short[] { 1 }));
    static T[] Pair<T>(T item) => new[] { item, item };
    [Gives(14)] static int GenericArrays() { byte[] pair = Pair((byte)7); return pair[0] + pair[1]; }
    static int Pick<T>(T value) where T : INumbered => 1;
    static int Pick<T>(T value, int unused = 0) where T : struct => 2;
    static int Pick(object value) => 3;
    [Gives(123)] static int Constraints() => Pick(new Hen()) * 100 + Pick(7) * 10 + Pick("");
    [Gives(1230)] static int Defaults() => Digits(1);
    [Gives(2102)] static int Expanded() => Digits(2, 1, 0, 8, 9);
    [Gives(2130)] static int NamedInOrder() { int n = 1; return Digits(b: n++, a: n); }

    static bool Halve(ref int n, out int rest) { rest = n % 2; n /= 2; return n > 0; }
    static ref int Larger(ref int a, ref int b) => ref a > b ? ref a : ref b;
    static void Bump(this ref int n) => n++;
    static int Twice(this int n) => 2 * n;
    static int Width(this long n) => 64;
    static int Width(this object o) => 0;
    [Gives(0)] static int ReceiversAreNotWidened() => 1.Width();
    [Gives(31)] static int RefAndOut() { var all = new[] { 15 }; Halve(ref all[0], out _); return Halve(ref all[0], out var rest) ? all[0] * 10 + rest : 0; }
    [Gives(29)] static int RefLocals() { int a = 1, b = 2; Larger(ref a, ref b) = 9; ref int c = ref b; c = ref a; c++; return a * 10 + b; }
    [Gives(6)] static int Extensions() { int n = 2; n.Bump(); return n.Twice(); }

    [Gives(13)] static int LocalFunctions() { int n = 1, step = 5; int sum = n + Outer(); return sum + n; int Outer() => Inner(); int Inner() => n += step; }
    [Gives(120)] static int LocalRecursion() { int product = 1; void Down(int n) { if (n > 0) { product *= n; Down(n - 1); } } Down(5); return product; }

    static async Task<int> Later(int n) => await Now(n).ConfigureAwait(false) + 1;
    static Task<int> Now(int n) => Task.FromResult(n);
    static Task<int> Forwarded() => Later(1);
    [Gives(6)] static int Tasks() => Forwarded().Result + Later(3).GetAwaiter().GetResult();

    interface INumbered { int Number { get; } }
    class Animal : INumbered
    {
        public int Trace = 1;
        public Animal() => Trace = Trace * 10 + Legs();
        public virtual int Legs() => 4;
        public virtual int Feed(int grams) => 1;
        public int Hidden() => 1;
        public int Number { get; set; } = 7;
    }
    class Bird : Animal
    {
        readonly int _legs = 2;
        public Bird() : this(3) => Trace = Trace * 10 + 4;
        Bird(int digit) => Trace = Trace * 10 + digit;
        public override int Legs() => _legs;
        public override int Feed(int grams) => 2;
        public int Feed(long grams) => 3;
        public new int Hidden() => 2;
    }
    sealed class Hen : Bird, INumbered { public override int Legs() => base.Legs() + 1; int INumbered.Number => 8; }
    [Gives(1234)] static int ConstructionOrder() => new Bird().Trace;
    [Gives(423)] static int Virtual() { int n = 0; foreach (var animal in new Animal[] { new(), new Bird(), new Hen() }) n = n * 10 + animal.Legs(); return n; }
    [Gives(78)] static int Interfaces() { INumbered a = new Bird(), b = new Hen(); return a.Number * 10 + b.Number; }
    [Gives(213)] static int Hiding() { var bird = new Bird(); return bird.Hidden() * 100 + ((Animal)bird).Hidden() * 10 + bird.Feed(1); }

    sealed class Grid
    {
        readonly int[] _cells = new int[4];
        public int Reads, Writes;
        public int this[int x, int y = 1] { get { Reads++; return _cells[x * 2 + y]; } set { Writes++; _cells[x * 2 + y] = value; } }
        public Grid Next { get; init; }
    }
    [Gives(622)] static int Indexers() { var grid = new Grid { [1] = 5 }; grid[1, 1]++; return grid[1] * 100 + grid.Reads * 10 + grid.Writes; }
    sealed class Old { readonly int field = 4; public int Value => @field; }
    sealed class New { public int Value { get; set => field = value + 1; } }
    [Gives(43)] static int BackingFields() => new Old().Value * 10 + new New { Value = 2 }.Value;
    [Gives(3)] static int NestedInitializer() => new Grid { Next = new() { Reads = 3 } }.Next.Reads;
    [Gives(26)] static int Dimensions() { var cells = new int[2, 3]; return cells.GetLength(0) * 10 + cells.Length; }
}
