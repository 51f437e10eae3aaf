//! Every form of declaration, seen through its handle.

use prg_frontend::symbols::CodeId;
use prg_frontend::syntax::Modifiers;

use crate::{member, own_members, problems, read, type_of};

/// Also checks that each handle leads back, and that all code parses.
#[track_caller]
fn check(code: &str, expected: &[&str]) {
    let sources = read(code);
    let symbols = &sources.symbols;
    assert_eq!(problems(&sources), [""; 0], "{code}");
    let mut handles = Vec::new();
    for id in own_members(symbols) {
        let handle = symbols.member_handle(id);
        assert_eq!(symbols.member_by_handle(&handle), Some(id), "{handle}");
        for part in symbols.member(id).parts() {
            let code = CodeId { member: id, part };
            assert_eq!(
                symbols.code_by_handle(&symbols.code_handle(code)),
                Some(code),
                "{handle}"
            );
            assert_eq!(symbols.parse(code).err(), None, "{handle}");
        }
        handles.push(handle.to_string());
    }
    assert_eq!(handles, expected);
}

#[test]
fn methods() {
    check(
        "namespace A.B { class C<T> {
            [Mark(\"]\")] public static async Task<int> M<U>(U u, T[] t) where U : new() => 1;
            void M(int a) { } void M(ref int a) { } void N(out int a, in int b, ref readonly int c) { a = 0; }
            (int a, string b) Pair(params (int, int)[] all) { return default; }
            unsafe delegate*<int, void> Pointer(byte* p, int? n = null, int[,][] g = null) => null;
            void IThing<T>.Run() { }
            extern void @class();
            C() : this(1) { } static C() { } ~C() { }
        } }",
        &[
            "A.B.C`1.M`1(U,T[])",
            "A.B.C`1.M(int)",
            "A.B.C`1.M(ref int)",
            "A.B.C`1.N(out int,in int,in int)",
            "A.B.C`1.Pair((int,int)[])",
            "A.B.C`1.Pointer(byte*,int?,int[][,])",
            "A.B.C`1.Run() of IThing<T>",
            "A.B.C`1.class()",
            "A.B.C`1..ctor()",
            "A.B.C`1..cctor()",
            "A.B.C`1..dtor()",
        ],
    );
}

#[test]
fn fields_properties_and_events() {
    check(
        "namespace A; struct S {
            int a = F<X, Y>(1), b, c = x < y ? 1 : 2; const int K = 1; int[] d = { 1, 2 };
            object q = from x in y orderby x.A, x.B select x, r;
            unsafe fixed byte buffer[4], more[2];
            required int P { get; init; } = 1; S Me => this;
            ref readonly int this[int i] { [Mark] get => ref a; }
            event Action E, F; event Action G { add { } remove { } }
        }",
        &[
            "A.S.a",
            "A.S.b",
            "A.S.c",
            "A.S.K",
            "A.S.d",
            "A.S.q",
            "A.S.r",
            "A.S.buffer",
            "A.S.more",
            "A.S.P",
            "A.S.Me",
            "A.S.this[](int)",
            "A.S.E",
            "A.S.F",
            "A.S.G",
        ],
    );
}

#[test]
fn operators() {
    check(
        "struct S {
            public static bool operator <(S a, S b) => true; public static S operator >>>(S a, int b) => a;
            public static S operator -(S a) => a; public static S operator checked -(S a) => a;
            public static bool operator true(S a) => true;
            public static implicit operator int(S a) => 0; public static implicit operator long(S a) => 0;
        }",
        &["S.<(S,S)", "S.>>>(S,int)", "S.-(S)", "S.-(S) checked", "S.true(S)", "S.implicit(S) to int", "S.implicit(S) to long"],
    );
}

#[test]
fn members_that_are_implied() {
    check(
        "record R(int A, int B) : Base(A) { public int B { get; } = B; } record Base(int A);
         enum E : byte { [Mark] X = 1 << 2, Y, }
         delegate ref int D<in T>(T x);",
        &[
            "R..ctor(int,int)",
            "R.B",
            "Base..ctor(int)",
            "Base.A",
            "E.X",
            "E.Y",
            "D`1.Invoke(T)",
        ],
    );
}

#[test]
fn extension_blocks() {
    check(
        "static class X { extension<T>(T[] all) where T : class { public bool Any => true; public U Map<U>(U u) => u; } }",
        &["X.Any`1(T[])", "X.Map`2(T[],U)"],
    );
}

#[test]
fn partial_members_and_members_that_look_alike() {
    check(
        "partial class C { partial void M(int a); partial void N(); } partial class C { partial void M(int b) { } }
         class D { void M(X.Id a) { } void M(Y.Id a) { } }",
        &["C.N()", "C.M(int)", "D.M(Id)", "D.M(Id)#2"],
    );
}

#[test]
fn code_outside_any_type() {
    check(
        "using System; using var a = F(); using (a) { } void Local() { } if (a) { } else { } class C { int f; }",
        &["Program.<Main>$", "C.f"],
    );
    check(
        "private Queue<Job> jobs; public void Run() { }",
        &["Program.jobs", "Program.Run()"],
    );
}

#[test]
fn default_modifiers() {
    let sources = read(
        "interface I { void A(); void B() { } } class C { void D(); private protected int e; const int F = 1; }",
    );
    let symbols = &sources.symbols;
    for (name, modifiers) in [
        ("A", Modifiers::PUBLIC | Modifiers::ABSTRACT),
        ("B", Modifiers::PUBLIC | Modifiers::VIRTUAL),
        ("D", Modifiers::PRIVATE),
        ("e", Modifiers::PROTECTED),
        (
            "F",
            Modifiers::PRIVATE | Modifiers::CONST | Modifiers::STATIC,
        ),
    ] {
        assert_eq!(
            symbols.member(member(symbols, name)).modifiers,
            modifiers,
            "{name}"
        );
    }
}

#[test]
fn directives_can_split_a_declaration() {
    let sources = read(
        "class C {\n#if A\n long\n#else\n int\n#endif\n f; void M(\n#if A\n int a\n#endif\n) { } }",
    );
    assert_eq!(type_of(&sources, "f"), "int");
    assert_eq!(
        &*sources.symbols.member_handle(member(&sources.symbols, "M")),
        "C.M()"
    );
}

#[test]
fn an_error_is_named_and_costs_no_other_member() {
    let sources = read("class C {\n int a;\n int = 3;\n int b; }");
    assert_eq!(problems(&sources), ["a.cs:3 Syntax"]);
    let names: Vec<_> = own_members(&sources.symbols)
        .map(|id| sources.symbols.name(id))
        .collect();
    assert_eq!(names, ["a", "b"]);
}
