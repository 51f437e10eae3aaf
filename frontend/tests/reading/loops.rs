//! Which loops the token pass lists.

use prg_frontend::Sources;

use crate::{problems, read};

fn listed(sources: &Sources) -> Vec<String> {
    let mut listed = Vec::new();
    for sites in &sources.sites {
        for site in &sites.loops {
            let line = sources.symbols.file(sites.file).span(site.keyword).line;
            let state = if site.is_active { "" } else { " inactive" };
            listed.push(format!("{line} {:?}{state}", site.kind));
        }
    }
    listed
}

#[track_caller]
fn check(statements: &str, expected: &[&str]) {
    let sources = read(&format!("class C {{ void M() {{ {statements}\n}} }}"));
    assert_eq!(listed(&sources), expected, "{statements}");
    assert_eq!(problems(&sources), [""; 0], "{statements}");
}

#[test]
fn the_while_that_ends_a_do_is_no_loop() {
    check("do { } while (a);\nwhile (b) { }", &["1 Do", "2 While"]);
    check("do\nwhile (a) x();\nwhile (b);", &["1 Do", "2 While"]);
    check("do\ndo x(); while (a);\nwhile (b);", &["1 Do", "2 Do"]);
    check(
        "do if (a) x(); else\nwhile (b) y();\nwhile (c);",
        &["1 Do", "2 While"],
    );
    check("do {\nx(); while (a) ; }\nwhile (b);", &["1 Do", "2 While"]);
    check("foreach (var x in y) { }\nfor (;;) { }", &["2 For"]);
}

#[test]
fn only_a_goto_that_leads_back_is_listed_at_its_label() {
    check("again:\nx();\ngoto again;\ngoto again;", &["1 Goto"]);
    check("goto done;\ndone: ;", &[]);
    check("{ a: ; }\n{ goto a; a: ; }", &[]);
    check(
        "switch (x) {\ncase A.B: goto case 2;\ncase 2: goto case A.B; }",
        &["2 Goto"],
    );
    check(
        "switch (x) {\ndefault: x(); break;\ncase 2: goto default; }",
        &["2 Goto"],
    );
    check(
        "switch (x) { case 1: switch (y) { case 2: goto case 1; case 1: break; } break; }",
        &[],
    );
}

#[test]
fn text_and_comments_hide_keywords() {
    for hidden in [
        "// while (a)",
        "/* while (a) { */",
        r#"x = "\" while (a) { \\";"#,
        r#"x = @"\"" while (a) { \";"#,
        r#"x = """ "" while (a) { """;"#,
        r#"x = $"{{ while (a) {b:while (}{{";"#,
        r#"x = $@"{(a ? "}" : "\"")} "" while (a)";"#,
        r#"x = $$"""{ while (a) {{b}} }""";"#,
        r#"x = $"{$"{'"'}"} while (a)";"#,
        r#"x = '"'; y = '\''; z = '{'; w = ""; v = "while (a)"u8;"#,
        "@while(a); while_(a); éwhile(a);",
    ] {
        check(&format!("{hidden}\nfor (;;) {{ }}"), &["2 For"]);
    }
    check(r#"x = $"{F(() => { while (a) { } })}";"#, &["1 While"]);
    check("\u{A0}while\u{3000}(a) { }", &["1 While"]);
}

#[test]
fn conditions_select_one_branch() {
    for (condition, holds) in [
        ("ON", true),
        ("OFF", false),
        ("GONE", false),
        ("!OFF && (ON || OFF) // why", true),
        ("ON || OFF && OFF", true),
        ("OFF == false", true),
        ("!!ON != true", false),
        ("(ON)", true),
    ] {
        let code = format!(
            "#define ON\n#define GONE\n#undef GONE\n  # if {condition}\nfor (;;) ;\n#else\nwhile (a) ;\n#endif"
        );
        let expected = if holds {
            ["5 For", "7 While inactive"]
        } else {
            ["5 For inactive", "7 While"]
        };
        assert_eq!(listed(&read(&code)), expected, "{condition}");
    }
}

#[test]
fn inactive_text_nests_and_need_not_be_code() {
    check(
        "\n#if A\nit's { what we do for now\n#if true\nfor (;;) ;\n#else\n#endif\nwhile (a) ;\n#elif true\ndo ; while (a);\n#elif true\nfor (;;) ;\n#endif",
        &[
            "5 For inactive",
            "8 While inactive",
            "10 Do",
            "12 For inactive",
        ],
    );
    check("x = @\"\n#if A\n\";\nfor (;;) ;", &["4 For"]);
}

#[test]
fn each_loop_is_listed_with_the_code_that_holds_it() {
    let sources = read(
        "class C(int n) : B(() => { for (;;) ; }) {
            Action a = null, b = () => { for (;;) ; };
            int P { get { for (;;) ; } set { for (;;) ; do ; while (a); } }
#if OLD
            void Old() { for (;;) ; }
#endif
            class D { ~D() { for (;;) ; } }
        }",
    );
    let group = |sites: &prg_frontend::Sites| {
        let title = sites.code.map(|code| sources.symbols.title(code));
        format!(
            "{} {}",
            title.as_deref().unwrap_or("none"),
            sites.loops.len()
        )
    };
    let groups: Vec<_> = sources.sites.iter().map(group).collect();
    assert_eq!(
        groups,
        [
            "C..ctor(int) 1",
            "C.b.init 1",
            "C.P.get 1",
            "C.P.set 2",
            "none 1",
            "C+D..dtor() 1"
        ]
    );
}
