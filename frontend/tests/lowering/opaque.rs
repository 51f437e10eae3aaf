//! What is not modelled is an explicit outside operation, with the right effect and arguments.

use prg_schema::facts::{Op, Operand};
use prg_schema::program::Unit;

use crate::{class, units_of_m};

/// The unit's outside operations and calls, with the names of what each is handed.
fn uses(unit: &Unit) -> String {
    let names = &unit.source.as_ref().unwrap().locals;
    let name = |operand: &Operand| {
        let named = names
            .iter()
            .find(|named| Operand::Local(named.0) == *operand);
        named.map_or("_", |named| &*named.1)
    };
    let uses = unit.method.ops().filter_map(|op| match op {
        Op::Outside(_, effect, what, handed) => Some(format!(
            "{effect:?} {what} [{}]",
            handed.iter().map(name).collect::<Vec<_>>().join(" ")
        )),
        Op::Call(_, callee, _) => Some(callee.to_string()),
        _ => None,
    });
    uses.collect::<Vec<_>>().join("; ")
}

fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(members, expected)| {
        let actual = uses(units_of_m(&class(members)).last().unwrap());
        (actual != expected)
            .then(|| format!("{members}\n  expected: {expected}\n  actual:   {actual}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn outside_code_is_handed_what_it_can_change() {
    check(&[
        (
            "void M(int[] a, string s, int n) { Fill(a, s, n, 1.5); }",
            "Call C.Fill [this a]",
        ),
        (
            "static void M(Door d, int n) { if (d.CanOpen(\"front\", n)) { } }",
            "Query Door.CanOpen(_, \"front\", _) [d n]",
        ),
        (
            "static void M(Door d) { d.Width = d.Height; }",
            "Query Door.Height [d]; Call Door.Width.set [d _]",
        ),
        (
            "static void M(Door d, int n) { d.Measure(ref n); }",
            "Call Door.Measure [d]; Call Door.Measure (out 1) []",
        ),
        (
            "static extern void Poke(byte[] b); static void M(byte[] b) { Poke(b); }",
            "Call C.Poke [b]",
        ),
        (
            "interface I { int ReadCode(); } static void M(I i) { i.ReadCode(); }",
            "Input I.ReadCode [i]",
        ),
    ]);
}

#[test]
fn code_that_may_run_anything_says_so() {
    check(&[
        ("static void M(Action act) { act(); }", "Anything act []"),
        (
            "event Action Done; void M() { Done?.Invoke(); }",
            "Anything Invoke []",
        ),
        (
            "static void M(int* p) { *p = 1; }",
            "Anything a store to an unknown cell []",
        ),
        (
            "static void M(Bag b, int n) { b.Each(x => n++); }",
            "Anything Bag.Each [b]",
        ),
        (
            "static void M(Bag b, int n) { b.Each(x => x > n); }",
            "Call Bag.Each [b]",
        ),
        (
            "static IEnumerable<int> All() { yield return 1; } static void M() { All(); }",
            "Anything C.All []",
        ),
        (
            "static async Task Run() { } static void M() { Run(); }",
            "Anything C.Run []",
        ),
    ]);
}

#[test]
fn what_others_can_change_is_unstable() {
    check(&[
        (
            "volatile bool stop; bool M() => stop;",
            "Unstable C.stop []",
        ),
        (
            "static int M() { int n = 0; int* p = &n; return n; }",
            "Unstable n []; Pure a pointer []; Unstable n []",
        ),
        (
            "static int M() { int n = 0; Action a = () => n++; return n; }",
            "Pure delegate []; Unstable n []",
        ),
        (
            "static int M() { { Action a = () => { int n = 0; n++; }; } { int n = 0; return n; } }",
            "Pure delegate []",
        ),
        (
            "static void M(bool stop) { Action a = () => { while (!stop) { } }; stop = true; }",
            "Unstable stop []",
        ),
        (
            "static void M(int n) { Action a = () => { while (n > 0) n--; }; }",
            "",
        ),
    ]);
}

#[test]
fn waits_are_told_from_calls() {
    check(&[
        ("void M() { lock (this) { } }", "Wait lock []"),
        (
            "static IEnumerable<int> M() { yield return 1; }",
            "Wait yield return []",
        ),
        ("static async Task M(Task t) { await t; }", "Wait await []"),
        (
            "static async Task Run() { } static async Task M() { await Run().ConfigureAwait(false); }",
            "C.Run()",
        ),
    ]);
}

#[test]
fn an_undeclared_static_is_a_constant_only_if_nothing_changes_it() {
    check(&[
        (
            "static bool M(Colour c) => c == Colour.Red;",
            "Query Colour.Red []",
        ),
        (
            "static bool M() { Jobs.Pop(); return Jobs.Top > 0; }",
            "Call Jobs.Pop []; Pure Jobs.Top []",
        ),
    ]);
}

#[test]
fn a_member_can_have_the_name_of_its_type() {
    check(&[
        (
            "Colour Colour => Colour.Red; Colour M() => Colour.Red;",
            "Query Colour.Red []",
        ),
        ("M M => M.Create(1);", "Call M.Create []"),
        (
            "Door Door { get; } void M() { Door.Open(); }",
            "Call Door.Open [_]",
        ),
        (
            "object host; bool Door => true; bool M() => host is Door;",
            "Query is Door [_]",
        ),
    ]);
}

#[test]
fn a_call_that_a_missing_type_could_change_is_not_bound() {
    check(&[
        (
            "static void F(int n) { } static void F(string s) { } static void M(Door d) { F(d.Size); }",
            "Query Door.Size [d]; Anything C.F [_]",
        ),
        (
            "static void F(int n) { } static void M(Door d) { F(d.Size); }",
            "Query Door.Size [d]; C.F(int)",
        ),
        (
            "static int M(Door d) => Math.Min(d.Size, 8);",
            "Query Door.Size [d]; System.Math.Min(int,int)",
        ),
        (
            "class D : Comparer { public override int M(string s) => M(s + s); int M(object o) => 0; }",
            "Pure a joined string []; C+D.M(object)",
        ),
        (
            "class D : Rule { public override void M(Door d) => M(d); void M(Opening o) { } }",
            "Call D.M [this d]",
        ),
        (
            "class D : Control { public override void M(object o) { M(\"text\"); } }",
            "Call D.M [this]",
        ),
    ]);
}
