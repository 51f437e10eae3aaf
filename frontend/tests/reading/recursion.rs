//! Which members are candidates for recursion.

use prg_frontend::Sources;

fn candidates(files: &[(&str, &str)]) -> Vec<String> {
    let sources = Sources::from_texts(files);
    let code = sources
        .sites
        .iter()
        .filter(|sites| sites.may_recurse)
        .filter_map(|sites| sites.code);
    code.map(|code| sources.symbols.title(code).replace("C.", ""))
        .collect()
}

#[track_caller]
fn check(members: &str, expected: &[&str]) {
    assert_eq!(
        candidates(&[("a.cs", &format!("class C {{ {members} }}"))]),
        expected,
        "{members}"
    );
}

#[test]
fn cycles_are_candidates() {
    check("void M() { M(); }", &["M()"]);
    check(
        "void A() => this.B<int>(); void B<T>() => A(); void D() => A();",
        &["A()", "B`1()"],
    );
    check(
        "void M(int a, int b = 0) => M(F<X, Y>(1));",
        &["M(int,int)"],
    );
    check("void M(params int[] a) => M(1, 2);", &["M(int[])"]);
    check("int P { get => P; set => P = value; }", &["P.get", "P.set"]);
    check("int this[int i] => this[i];", &["this[](int).get"]);
    check("string S() => $\"{S()}\";", &["S()"]);
    check(
        "public static bool operator ==(C a, C b) => a == null;",
        &["==(C,C)"],
    );
}

#[test]
fn a_receiver_of_the_type_itself_counts() {
    check("C next; int M() => next?.M() ?? 0;", &["M()"]);
    check(
        "List<C> all; void M() { foreach (var one in all) one.M(); }",
        &["M()"],
    );
    check("void M(C[] all) { all[0].M(all); }", &["M(C[])"]);
    check("static void M(this Node n) { n.Left.M(); }", &["M(Node)"]);
}

#[test]
fn lookalikes_are_not() {
    check("void M(int a) => M(a, 0); void M(int a, int b) { }", &[]);
    check(
        "Stream inner; int Read() => inner.Read(); void M() => base.M();",
        &[],
    );
    check("int P { get => p; set => Log(P, nameof(P)); }", &[]);
    check("Item Item() { Item item = new Item(); return item; }", &[]);
    check("void I.M() => M(); void M() { }", &[]);
}

#[test]
fn a_cycle_can_cross_the_files_of_a_partial_type() {
    let first = ("a.cs", "partial class C { void A() => B(); }");
    assert_eq!(
        candidates(&[first, ("b.cs", "partial class C { void B() => A(); }")]),
        ["A()", "B()"]
    );
    assert_eq!(
        candidates(&[first, ("b.cs", "partial class D { void B() => A(); }")]),
        [""; 0]
    );
}

#[test]
fn a_local_function_that_names_itself_makes_its_member_a_candidate() {
    check("void M() { int F(int n) => F(n - 1); }", &["M()"]);
    check("C() { List<T> F<T>(T t) { return F(t); } }", &[".ctor()"]);
    check(
        "void M() { void F() { x.F(); } F(); var y = new G() { A = G }; }",
        &[],
    );
}
