//! Parsing on demand, normalised text, and what tokens say about a name.

use prg_frontend::Sources;
use prg_frontend::symbols::CodeId;
use prg_frontend::syntax::normalize;
use prg_schema::report::SkipReason;
use prg_schema::source::Span;

use crate::{member, read};

fn code(sources: &Sources, name: &str) -> CodeId {
    let member = member(&sources.symbols, name);
    CodeId {
        member,
        part: sources.symbols.member(member).parts().next().unwrap(),
    }
}

#[test]
fn the_root_is_the_block_or_the_expression() {
    for (declaration, name, kind, text) in [
        (
            "void M()\n#if A\n=> (\n#endif\n{ /* a */ x(); }",
            "M",
            "block",
            "{ x(); }",
        ),
        ("int M() => a  +\n b;", "M", "binary_expression", "a + b"),
        ("string M => @\"a\";", "M", "string_literal", "@\"a\""),
        ("C M => this;", "M", "this", "this"),
        ("int[] M = { 1 };", "M", "initializer_expression", "{ 1 }"),
        (
            "C() : base(1) => x = 1;",
            ".ctor",
            "assignment_expression",
            "x = 1",
        ),
        (
            "bool M() => x is A and && and.B;",
            "M",
            "binary_expression",
            "x is A and && and.B",
        ),
    ] {
        let sources = read(&format!("class C {{ {declaration} }}"));
        let body = sources.symbols.parse(code(&sources, name)).unwrap();
        assert_eq!(
            (
                body.root().kind(),
                normalize(body.root().range().of(sources.text("a.cs").unwrap())).as_str()
            ),
            (kind, text)
        );
        assert_eq!(body.constructor_initializer().is_some(), name == ".ctor");
    }
}

#[test]
fn spans_count_utf16_units_in_the_file() {
    let padding = "é".repeat(300);
    let sources = read(&format!(
        "class C {{\r\n/*😀{padding}*/ int M() =>  a +\r\n\tb; }}"
    ));
    let body = sources.symbols.parse(code(&sources, "M")).unwrap();
    assert_eq!(
        sources
            .symbols
            .file(code(&sources, "M").member.file)
            .span(body.root().range()),
        Span {
            line: 2,
            column: 320,
            end_line: 3,
            end_column: 3
        }
    );
}

#[test]
fn bad_and_huge_bodies_are_refused() {
    let nested = format!("x = {}1{};", "(".repeat(200_000), ")".repeat(200_000));
    let chain = format!("x = a{};", " < a".repeat(5_000));
    for (statements, reason) in [
        ("x = ;", SkipReason::SyntaxError),
        ("x = (1;", SkipReason::SyntaxError),
        ("x = \"open;\n", SkipReason::SyntaxError),
        (&nested, SkipReason::TooLarge),
        (&chain, SkipReason::TooLarge),
    ] {
        let sources = read(&format!(
            "class C {{ void M() {{ {statements} }} void N() {{ }} }}"
        ));
        assert_eq!(
            sources.symbols.parse(code(&sources, "M")).err(),
            Some(reason)
        );
        assert_eq!(sources.symbols.parse(code(&sources, "N")).err(), None);
    }
}

#[test]
fn an_unpaired_brace_puts_every_body_in_doubt() {
    let sources = read("class C { void M() { while (i < n) { x(); } } i++; } } }");
    assert_eq!(
        sources.symbols.parse(code(&sources, "M")).err(),
        Some(SkipReason::SyntaxError)
    );
}

#[test]
fn normalised_text_ignores_the_layout() {
    for expected in [
        "!CanExecute(job)",
        "queue.Count > 0 && a?.B[i++] != -1",
        "Read<List<int>>(out var x, (byte)y) is not null",
        "a < b ? c >> 1 : ~d",
        "case '.'",
        "s[1..^2] == $\"a {b + 1} c\"",
        "x!.Y is { Z: 1 }",
    ] {
        assert_eq!(normalize(expected), expected);
    }
    assert_eq!(
        normalize("! Can ( a , b ) /* c */\n&&i<n - 1"),
        "!Can(a, b) && i < n - 1"
    );
}

#[test]
fn mentions_tell_reads_from_writes() {
    for (statement, expected) in [
        (
            "y = x + 1; x[0] = 1; x.Y = 2; F(ref x[0]); b = x == 1;",
            "read",
        ),
        ("x = 1;", "written"),
        ("--this.x;", "written"),
        ("x >>= 1;", "written"),
        ("F(out all[i].x);", "written"),
        ("(y, (x, z)) = F();", "written"),
        ("Interlocked.Increment(ref x);", "written interlocked"),
        ("Run(() => x = 1);", "written shared"),
        ("E += delegate { y(); x++; };", "written shared"),
        ("Run(() => y); x = y switch { 1 => x++ };", "written"),
        ("xx = \"x y\"; // x", "absent"),
    ] {
        let sources = read(&format!(
            "class C {{ int x; class D {{ void M() {{ {statement} }} }} }}"
        ));
        let symbols = &sources.symbols;
        let found = match symbols.mentions(symbols.owner(member(symbols, "x")), "x") {
            [] => "absent",
            [it] if it.is_interlocked && it.is_written => "written interlocked",
            [it] if it.is_written_in_lambda => "written shared",
            [it] if it.is_written => "written",
            _ => "read",
        };
        assert_eq!(found, expected, "{statement}");
    }
}
