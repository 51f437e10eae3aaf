"""Walks along links, which may form a ring."""

from checks.oracle.vocabulary import Driver, Form

# Every scope is made by the program, so only its own code can close a ring.
SCOPE = """
public class Scope
{
    public readonly Scope Outer$id;
    public Scope Outer$id;
    public Scope Outer$id { get; private set; }
    internal Scope Outer$id { get; set; }
    public int Size;
    public Scope(Scope outer) { Outer$id = outer; }
    public Scope(Scope outer) { this.Outer$id = outer; Size = 1; }
    public Scope(Scope outer) { Outer$id = outer ?? this; }
    public Scope(Scope outer) { if (outer == null) outer = this; Outer$id = outer; }
    public Scope(Scope outer) { Default(ref outer); Outer$id = outer; }
    public Scope(Scope outer) { Outer$id = outer; if (outer == null) (Outer$id, Size) = (this, 1); }
    public Scope(Scope outer) { Outer$id = outer; Outer$id ??= this; }
    public Scope(Scope outer, bool isInner = false) { Outer$id = isInner ? outer : new Scope(this, true); }
    private void Default(ref Scope outer) { outer ??= this; }
    public Scope Up() => Outer$id;
    public Scope Up() => Outer$id ?? this;
    public Scope Up() => Size > 0 ? this : Outer$id;
    public Scope Up() => new Scope(Outer$id);
    public static Scope Nest(int levels) { Scope made = new Scope(null);
        for (int i = 0; i < levels; i++) { made = new Scope(made); }
        return made; }
}
public class Frame
{
    public Frame Caller$id;
    public Frame Caller$id { get; set; }
    public Frame(Frame caller) { Caller$id = caller; }
    public Frame(Frame caller) { Caller$id = caller; if (caller != null) caller.Caller$id = this; }
    public static Frame Build() => new Frame(new Frame(null));
    public static Frame Build() { var made = new Frame(null); made.Caller$id = made; return made; }
    public static Frame Build() { var made = new Frame(null); made.Caller$id ??= made; return made; }
    public static Frame Build() { var made = new Frame(null); (made.Caller$id, _) = (made, 0); return made; }
    public static Frame Build() { var made = new Frame(null); return new Frame(made) { Caller$id = { Caller$id = made } }; }
    public static Frame Build() { var made = new Frame(null); Action tie = () => made.Caller$id = made; tie(); return made; }
    public static Frame Build() { var made = new Frame(null); made?.Caller$id = made; return made; }
}
public class Layer
{
    private Layer below$id;
    public Layer(Layer under) { below$id = under; }
    public virtual Layer Below => below$id;
    public virtual Layer Below => below$id ??= this;
    public static Layer Pile() => new Layer(new Layer(null));
    public static Layer Pile() => new Layer(new Floor());
    public static Layer Pile() { var made = new Layer(null); Tie(out made.below$id, made); return made; }
    public static Layer Pile() { var made = new Layer(null); ref Layer slot = ref made.below$id; slot = made; return made; }
    private static void Tie(out Layer slot, Layer value) { slot = value; }
}
public class Floor() : Layer(null)
{
    public override Layer Below => this;
}
"""

OUTWARDS = ["scope = scope.Outer$id;", "scope = scope.Outer$id;", "scope = scope.Up();"]
OUTWARDS += ["scope = scope.Outer$id?.Outer$id;", "scope = scope.Outer$id ?? scope;"]
OUTWARDS += ["scope = new Scope(scope).Outer$id;", "scope = Scope.Nest(2).Outer$id;"]
NEST = ["scope = Scope.Nest(n);"]

FIXED_LINKS = Form(
    "fixed-links",
    [
        Driver("scope != null", OUTWARDS, NEST),
        Driver("scope.Outer$id != null", OUTWARDS, NEST),
        Driver("(scope = scope.Up()) != null", [""], NEST),
        Driver("frame != null", ["frame = frame.Caller$id;"], ["frame = Frame.Build();"]),
        Driver("layer is not null", ["layer = layer.Below;"], ["layer = Layer.Pile();"]),
    ],
    conditions=["flag", "$v == $c", "scope?.Size > 0"],
    noise=["total++;", "$v++;", "scope = new Scope(scope);"],
    frame="Scope scope = null; Frame frame = null; Layer layer = null;\n$loops",
    helpers=SCOPE,
)

LINK = """
public class Link
{
    public Link Next;
    public int Value;
    public Link Last() { Link at = this;
        while (at.Next != null) { at = at.Next; }
        return at; }
    public Link Last() { Link at = this;
        while (at.Next != null && at.Next != this) { at = at.Next; }
        return at; }
    public Link Last() { Link at = this;
        for (int hops = 0; hops < 9 && at.Next != null; hops++) { at = at.Next; }
        return at; }
}
"""

ONWARDS = ["link = link.Next;", "link = link.Next?.Next;", "link = link.Last().Next;"]
ONWARDS += ["(link.Next, link) = (null, link.Next);", "link = link.Next; if (--$v < 0) break;"]

LINKS = Form(
    "links",
    [
        Driver("link != null", ONWARDS),
        Driver("link != null && $v++ < $c", ONWARDS),
        Driver("link.Next != null", [*ONWARDS, "link.Next = link.Next.Next;"]),
        Driver("link != head", ONWARDS, ["link = link.Next;"]),
        Driver("link.Value > 0", [*ONWARDS, "link.Value--;", "link.Value--; link.Next.Value++;"]),
    ],
    conditions=["flag", "link.Value == $c", "link.Next == null", "link == head"],
    noise=["total++;", "link.Next = head;", "head = link;", "head = new Link { Next = head };"],
    frame="Link head = link;\n$loops",
    helpers=LINK,
    exceptions=["NullReferenceException"],
)

LIST_NODES = Form(
    "list-nodes",
    [
        Driver(
            "node != null",
            [
                "node = node.Next;",
                "node = node.Next;",
                "node = node.Previous;",
                "node = node.Next ?? chain.First;",
                "node = node.Next?.Previous;",
                "node = node.Value > 0 ? node.Next : node.Previous;",
                "chain.AddLast(0); node = node.Next;",
                "node.List.AddAfter(node, 0); node = node.Next;",
                "next = node.Next; chain.Remove(node); node = next;",
                "next = node.Next; chain.Remove(node); chain.AddLast(node); node = next;",
            ],
            ["node = chain.First;", "node = chain.Last;"],
        ),
        Driver(
            "chain.Count > 0",
            [
                "chain.RemoveFirst();",
                "chain.Remove(chain.Last);",
                "chain.RemoveLast(); chain.AddFirst(0);",
            ],
        ),
    ],
    conditions=["flag", "$v == $c", "node?.Value == 0"],
    noise=["total++;", "chain.AddLast($c);", "chain.AddFirst($c);", "node = chain.First;"],
    frame="LinkedListNode<int> node = null, next = null;\n$loops",
)
