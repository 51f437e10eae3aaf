"""Loops whose bound or enumerator is in reach of a delegate, an override or a helper."""

from checks.oracle.vocabulary import Driver, Form

# A delegate is run only by the loop itself. In a callee, it is code that a proof need not follow.
VISITORS = """
public interface IVisitor
{
    void Visit(List<int> items);
}
public class Visitor : IVisitor
{
    public List<int> Kept;
    public Action Hook;
    public virtual void Visit(List<int> items) { }
    public virtual int Size => 0;
    public void Indirect(List<int> items) { Visit(items); }
    public static Visitor Of(bool isEager, List<int> items) {
        Visitor made = isEager ? new Eager() : new Visitor(); made.Kept = items;
        made.Hook = () => items.Add(0); return made; }
}
public class Eager : Visitor
{
    public override void Visit(List<int> items) { items.Contains(0); }
    public override void Visit(List<int> items) { items.Add(0); }
    public override void Visit(List<int> items) { items.Insert(items.Count, 0); }
    public override void Visit(List<int> items) { Kept.Add(0); }
    public override int Size => Kept.Count;
    public override int Size { get { Kept.Add(0); return 0; } }
}
"""

CALLS = ["visitor.Visit(list);", "visitor.Visit(other);", "visitor.Indirect(list);", "Grow();"]
CALLS += [
    "((IVisitor)visitor).Visit(list);",
    "visitor.Hook();",
    "visitor.Hook?.Invoke();",
    "act(0);",
]
CALLS += ["total += visitor.Size;", "Array.ForEach(new int[1], act);", "total++;"]
ACTIONS = ["", "act = list.Add;", "act = item => list.Add(item);", "act = _ => at--;"]

CALLBACKS = Form(
    "callbacks",
    [
        Driver("at < list.Count", [f"{call} at++;" for call in CALLS], ACTIONS),
        Driver("at < size", [f"{call} at++;" for call in CALLS], ["size = list.Count;", *ACTIONS]),
        Driver("at < size", ["act(0); at++;"], ["size = $c; act = _ => size++;"]),
        Driver("at < visitor.Size", [f"{call} at++;" for call in CALLS], ACTIONS),
        Driver(
            "list.Count > 0", [f"{call} list.RemoveAt(list.Count - 1);" for call in CALLS], ACTIONS
        ),
    ],
    conditions=["flag", "$v == $c", "list[at] == 0"],
    noise=CALLS,
    frame="""\
int at = 0, size = 3; Action<int> act = _ => { };
Visitor visitor = Visitor.Of(flag, list);
void Grow() { if (flag) list.Add(0); }
$loops""",
    helpers=VISITORS,
    hides_aliases=True,
    has_one_loop=True,
)

WALKS = """
public static class Walk
{
    public static void Look(IEnumerator<int> items) { _ = items.Current; }
    public static void Look(IEnumerator<int> items) { if (items.Current == 0) items.Reset(); }
    public static void Look(IEnumerator<int> items) { Action again = items.Reset; again(); }
    public static bool Step(IEnumerator<int> items) => items.MoveNext();
    public static bool Step(IEnumerator<int> items) { if (items.MoveNext()) return true; items.Reset(); return items.MoveNext(); }
    public static bool StepCopy(List<int>.Enumerator items) => items.MoveNext();
}
"""

ASIDES = [
    "",
    "",
    "total += items.Current;",
    "items.Reset();",
    "Walk.Look(items);",
    "spare.Reset();",
]
ASIDES += ["items = list.GetEnumerator();", "Walk.Look(spare);", "spare.MoveNext();"]
SPARES = ["", "spare = items;", "if (flag) spare = items;"]

ENUMERATORS = Form(
    "enumerators",
    [
        Driver("items.MoveNext()", ASIDES, SPARES),
        Driver("Walk.Step(items)", ASIDES, SPARES),
        Driver("flag", [f"{aside} flag = items.MoveNext();" for aside in ASIDES], SPARES),
        Driver(
            "plain.MoveNext()",
            ["", "((IEnumerator<int>)plain).Reset();", "plain = list.GetEnumerator();"],
        ),
        Driver("Walk.StepCopy(plain)", ["", "plain.MoveNext();"]),
        Driver("((IEnumerator<int>)plain).MoveNext()", ["", "plain.MoveNext();"]),
    ],
    conditions=["flag", "$v == $c", "items.Current == 0"],
    noise=ASIDES[2:],
    frame="""\
IEnumerator<int> items = list.GetEnumerator(), spare = other.GetEnumerator();
var plain = list.GetEnumerator();
$loops""",
    helpers=WALKS,
)
