//! Member lookup, the hierarchy, and dispatch.

use prg_frontend::Sources;
use prg_frontend::symbols::MemberId;

use crate::{member, read};

fn handles(sources: &Sources, members: impl IntoIterator<Item = MemberId>) -> Vec<String> {
    members
        .into_iter()
        .map(|id| sources.symbols.member_handle(id).to_string())
        .collect()
}

/// What `f.M` finds, as seen from the field `f`.
#[track_caller]
fn check_lookup(code: &str, expected: &[&str]) {
    let sources = read(code);
    let field = member(&sources.symbols, "f");
    let found = sources
        .symbols
        .lookup_member(&sources.symbols.signature(field).result, "M", field);
    assert_eq!(
        handles(&sources, found.iter().map(|found| found.member)),
        expected,
        "{code}"
    );
}

#[track_caller]
fn check_dispatch(code: &str, slot: &str, expected: Option<&str>) {
    let sources = read(code);
    let symbols = &sources.symbols;
    let found = symbols.implementation(
        symbols.type_by_handle("C").unwrap(),
        symbols.member_by_handle(slot).unwrap(),
    );
    assert_eq!(
        found.map(|id| symbols.member_handle(id)).as_deref(),
        expected,
        "{code}"
    );
}

#[test]
fn lookup_leaves_out_what_is_hidden_or_inaccessible() {
    check_lookup(
        "class B<T> { public virtual void M(T a) { } public void M() { } void M(long a) { } }
         class C : B<int> { public override void M(int a) { } C f; }",
        &["C.M(int)", "B`1.M()"],
    );
    check_lookup(
        "class B { public void M() { } } class C : B { new int M; C f; }",
        &["C.M"],
    );
    check_lookup("class B { protected int M; } class C { B f; }", &[]);
    check_lookup(
        "class B { protected int M; } class C : B { class N { C f; } }",
        &["B.M"],
    );
    check_lookup(
        "interface I { void M(); } class C : I { void I.M() { } C f; }",
        &[],
    );
    check_lookup(
        "interface I { void M(); } interface J : I { } class C<T> where T : J { T f; }",
        &["I.M()"],
    );
}

#[test]
fn supertypes_carry_their_arguments() {
    let sources = read(
        "interface I<T> { } class A<T> : Outside, I<T[]> { } class B<T> : A<(T, T)>, IOutside { } class C { B<int> f; }",
    );
    let symbols = &sources.symbols;
    let ty = &symbols.signature(member(symbols, "f")).result;
    let supertypes: Vec<_> = symbols
        .supertypes(ty)
        .iter()
        .map(|ty| symbols.display(ty))
        .collect();
    assert_eq!(
        supertypes,
        ["A`1<(int,int)>", "Outside", "I`1<(int,int)[]>", "IOutside"]
    );
    assert!(symbols.has_unresolved_base(ty));
    let subtypes = symbols.subtypes(symbols.type_by_handle("I`1").unwrap());
    assert_eq!(
        subtypes
            .iter()
            .map(|&id| &**symbols.type_handle(id))
            .collect::<Vec<_>>(),
        ["A`1", "B`1"]
    );
}

#[test]
fn a_cycle_of_bases_is_unresolved() {
    let sources = read("class A<T> : B<A<T>> { } class B<T> : A<B<T>> { } class C { A<int> f; }");
    let symbols = &sources.symbols;
    assert!(symbols.has_unresolved_base(&symbols.signature(member(symbols, "f")).result));
}

#[test]
fn virtual_calls_run_the_last_override() {
    let a = "class A { public virtual void M() { } }";
    let over = "{ public override void M() { } }";
    check_dispatch(
        &format!("{a} class B : A {over} class C : B {{ }}"),
        "A.M()",
        Some("B.M()"),
    );
    check_dispatch(
        &format!("{a} class B : A {{ public new virtual void M() {{ }} }} class C : B {over}"),
        "A.M()",
        Some("A.M()"),
    );
    check_dispatch(
        "class A<T> { public virtual void M<U>(T t, U u) { } } class C : A<int> { public override void M<V>(int t, V v) { } }",
        "A`1.M`1(T,U)",
        Some("C.M`1(int,V)"),
    );
}

#[test]
fn interface_calls_follow_the_mapping() {
    let i = "interface I { void M(); }";
    let plain = "{ public void M() { } }";
    check_dispatch(
        &format!("{i} class C : I {{ public void M() {{ }} void I.M() {{ }} }}"),
        "I.M()",
        Some("C.M() of I"),
    );
    check_dispatch(
        &format!("{i} class B : I {plain} class C : B {plain}"),
        "I.M()",
        Some("B.M()"),
    );
    check_dispatch(
        &format!("{i} class B : I {plain} class C : B, I {plain}"),
        "I.M()",
        Some("C.M()"),
    );
    check_dispatch(
        &format!("{i} class B {plain} class C : B, I {{ }}"),
        "I.M()",
        Some("B.M()"),
    );
    check_dispatch(
        &format!(
            "{i} class B : I {{ public virtual void M() {{ }} }} class C : B {{ public override void M() {{ }} }}"
        ),
        "I.M()",
        Some("C.M()"),
    );
    check_dispatch(
        "interface I { void M() { } } class C : I { }",
        "I.M()",
        Some("I.M()"),
    );
    check_dispatch(
        "interface I { void M() { } } class C : Outside, I { }",
        "I.M()",
        None,
    );
}

#[test]
fn extensions_and_static_imports_come_by_scope() {
    let sources = read(
        "using U; using static V.S;
         namespace U { static class X { public static void M(this int a) { } } }
         namespace V { static class S { public static void M(this long a) { } public static void M() { } } }
         namespace W { static class X { public static void M(this int a) { } } }
         namespace A { static class X { public static void M(this int a) { } } class C { int f; } }",
    );
    let field = member(&sources.symbols, "f");
    let lists: Vec<_> = sources
        .symbols
        .extensions("M", field)
        .into_iter()
        .map(|list| handles(&sources, list))
        .collect();
    assert_eq!(
        lists,
        [vec!["A.X.M(int)"], vec!["U.X.M(int)", "V.S.M(long)"]]
    );
    let imported = sources.symbols.imported_members("M", field);
    assert_eq!(
        handles(&sources, imported.iter().map(|found| found.member)),
        ["V.S.M()"]
    );
}
