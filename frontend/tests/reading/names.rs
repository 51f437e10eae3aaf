//! What the name of a type means. Each sample declares the field `f` with the type in question.

use prg_frontend::Sources;

use crate::{read, type_of};

#[track_caller]
fn check(code: &str, expected: &str) {
    assert_eq!(type_of(&read(code), "f"), expected, "{code}");
}

#[test]
fn the_innermost_scope_wins() {
    let types =
        "namespace A { class T { } } namespace A.B { class T { } } namespace U { class T { } }";
    check(
        &format!("{types} namespace A.B {{ using U; class C {{ T f; }} }}"),
        "A.B.T",
    );
    check(
        &format!("{types} namespace A.X {{ using U; class C {{ T f; }} }}"),
        "U.T",
    );
    check(
        &format!("using U; {types} namespace A.X {{ class C {{ T f; }} }}"),
        "A.T",
    );
    check(
        &format!("{types} namespace A {{ class C {{ B.T f; }} }}"),
        "A.B.T",
    );
    check(
        &format!("{types} namespace A {{ class U {{ global::U.T f; }} }}"),
        "U.T",
    );
    check(
        &format!("{types} namespace A {{ class C {{ class T {{ }} T f; }} }}"),
        "A.C+T",
    );
    check("class T { } class C<T> { T[] f; }", "T[]");
}

#[test]
fn an_ambiguous_name_stays_unresolved() {
    check(
        "using A; using B; namespace A { class T { } } namespace B { class T { } } class C { T f; }",
        "T",
    );
    check(
        "using A; using A; namespace A { class T { } } class C { T f; }",
        "A.T",
    );
    let twin = "namespace A { class T { } }";
    let files = [
        ("a.cs", twin),
        ("b.cs", twin),
        ("c.cs", "class C { A.T f; }"),
    ];
    assert_eq!(type_of(&Sources::from_texts(&files), "f"), "T");
    let files = [
        ("a.cs", twin),
        ("b/b.cs", "namespace A { class T { T f; } }"),
    ];
    assert_eq!(type_of(&Sources::from_texts(&files), "f"), "A.T@b/b");
}

#[test]
fn usings() {
    let types = "namespace A { class T<X> { public class N { } } }";
    check(
        &format!("using L = A.T<int>; {types} class C {{ L.N f; }}"),
        "A.T`1+N<int>",
    );
    check(
        &format!("using Z = A; {types} class C {{ Z::T<C> f; }}"),
        "A.T`1<C>",
    );
    check(
        &format!("using static A.T<int>; {types} class C {{ N f; }}"),
        "A.T`1+N<int>",
    );
    check("using P = (int a, int b); class C { P? f; }", "(int,int)?");
    check("using Stream = Other.Thing; class C { Stream f; }", "Thing");
    let files = [
        ("a.cs", "global using A; namespace A { class T { } }"),
        ("b.cs", "class C { T f; }"),
    ];
    assert_eq!(type_of(&Sources::from_texts(&files), "f"), "A.T");
}

#[test]
fn nested_types_are_inherited() {
    check(
        "class B<X> { public class N { } } class C : B<int> { N f; }",
        "B`1+N<int>",
    );
    check(
        "class N { } class B { class N { } } class C : B { N f; }",
        "N",
    );
    check(
        "class B { public class N { public class M { } } } class C : B { class D : N { M f; } }",
        "B+N+M",
    );
    check(
        "class A : B { } class B : A { class N { } } class C : A { N f; }",
        "N",
    );
}

#[test]
fn a_file_local_type_is_seen_only_there() {
    let files = [
        ("a.cs", "namespace A { file class T { } }"),
        ("b.cs", "class C { A.T f; }"),
    ];
    assert_eq!(type_of(&Sources::from_texts(&files), "f"), "T");
}

#[test]
fn the_library_is_the_last_resort() {
    check(
        "class C { Queue<Job> f; }",
        "System.Collections.Generic.Queue`1<Job>",
    );
    check(
        "using System.Collections.Generic; class Queue<T> { } class C { Queue<int> f; }",
        "Queue`1<int>",
    );
    check("class C { StringBuilder f; }", "System.Text.StringBuilder");
    check("using Other; class C { StringBuilder f; }", "StringBuilder");
    check("class C { Prg.Intrinsic f; }", "Intrinsic");
    check(
        "namespace System.IO { class Stream { Stream f; } }",
        "System.IO.Stream@a",
    );
}

#[test]
fn built_in_types_have_one_form() {
    check("using System; class C { Nullable<Int32>[] f; }", "int?[]");
    check(
        "class C { System.ValueTuple<string?, C?> f; }",
        "(string,C)",
    );
    check(
        "class C<T, U> where U : struct { (T?, U?, Outside?) f; }",
        "(T,U?,Outside)",
    );
}

#[test]
fn only_the_class_library_itself_gives_way_to_its_models() {
    let stream = (
        "a.cs",
        "namespace System.IO { class Stream { Stream own; } }",
    );
    let user = ("b.cs", "class C { System.IO.Stream f; }");
    assert_eq!(
        type_of(&Sources::from_texts(&[stream, user]), "f"),
        "System.IO.Stream@a"
    );
    let library = Sources::from_texts(&[
        stream,
        user,
        ("c.cs", "namespace System { class Object { } }"),
    ]);
    assert_eq!(type_of(&library, "f"), "System.IO.Stream");
    assert_eq!(type_of(&library, "own"), "System.IO.Stream@a");
}
