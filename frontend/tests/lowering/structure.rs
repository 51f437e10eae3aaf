//! Loops, measures and marks, and what becomes of code that cannot be lowered.

use prg_frontend::Listing;
use prg_schema::program::Program;
use prg_schema::report::SkipReason;

use crate::{class, code_of_m, units_of_m};

#[test]
fn a_whole_unit() {
    let program = class(
        "int sum;
        bool Accepts(byte code) => code < 128;
        void M(byte[] data) {
            for (int i = 0; i < data.Length;) {
                try { if (!Accepts(data[i])) continue; } finally { sum++; }
                i++;
            }
        }",
    );
    insta::assert_snapshot!(Listing(&program, &units_of_m(&program)[0]));
}

#[test]
fn measures_say_what_ends_the_loop() {
    for (code, expected) in [
        ("while (i < n) { }", "i Increase, n Decrease"),
        ("while (n >= i) { }", "n Decrease, i Increase"),
        (
            "while (q.Count > 0 && !done) { }",
            "q.Count Decrease, done Change",
        ),
        ("while (!(i >= 10)) { }", "i Increase"),
        ("do { } while ((n = q.Peek()) != 0);", "n Change"),
        (
            "while (true) { if (i == 3) n++; if (n > 9) break; }",
            "n Increase",
        ),
        (
            "while (done) { try { if (i < 0) return; } finally { n++; } }",
            "done Change, i Decrease",
        ),
        (
            "for (;;) switch (i) { case 1: n++; break; case 2: return; }",
            "i Change",
        ),
        ("again: if (i < n) goto again;", "i Increase, n Decrease"),
        ("for (;;) { }", ""),
    ] {
        let program = class(&format!(
            "void M(int i, int n, bool done, Queue<int> q) {{ {code} }}"
        ));
        let measures = units_of_m(&program)[0].method.loops[0].measures.iter();
        let measures: Vec<String> = measures
            .map(|measure| format!("{} {:?}", measure.text, measure.direction))
            .collect();
        assert_eq!(measures.join(", "), expected, "{code}");
    }
}

#[test]
fn each_listed_loop_has_one_head() {
    let program = class(
        "void M(int n) {
            try { while (n > 0) n--; } finally { do n++; while (n < 3); }
            Action act = () => { for (;;) { } };
            void Local() { again: goto again; }
            switch (n) { case 1: case 2: n++; goto case 2; }
            return;
            while (true) { }
        }",
    );
    let sites = &program.sources.sites[0];
    let heads = sites.loops.iter().map(|site| {
        program
            .loop_head(sites.code.unwrap(), site)
            .map(|head| head.to_string())
    });
    let expected = [
        "0 of C.M(int)",
        "1 of C.M(int)",
        "0 of C.M(int)#in:lambda-1",
        "0 of C.M(int)#in:Local",
        "2 of C.M(int)",
    ];
    let expected = expected
        .map(|head| Ok(format!("loop {head}")))
        .into_iter()
        .chain([Err(SkipReason::InactiveCode)]);
    assert_eq!(heads.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn a_callee_that_does_not_parse_may_do_anything() {
    let program = class("int M(int n) { n = = 1; }");
    assert_eq!(
        program.units_of(code_of_m(&program)).err(),
        Some(SkipReason::SyntaxError)
    );
    let block = &program.method("C.M(int)").unwrap().method.blocks[0];
    assert_eq!(
        block.ops[0].to_string(),
        "%2 = outside anything C.M(int) with (%0, %1)"
    );
}

#[test]
fn long_and_deep_code_is_lowered_or_refused() {
    let cases: String = (0..10_000)
        .map(|case| format!("case {case}: n++; break;"))
        .collect();
    let doubling: String = (0..100)
        .map(|level| format!("var t{} = (t{level}, t{level});", level + 1))
        .collect();
    let usings = "using var s = new MemoryStream();".repeat(3_000);
    for (body, expected) in [
        (format!("while (n > 0) switch (n) {{ {cases} }}"), Ok(())),
        (format!("n = n{};", " + n".repeat(450)), Ok(())),
        (usings, Ok(())),
        (format!("var t0 = n; {doubling}"), Ok(())),
        (
            format!("n = n{};", " + n".repeat(5_000)),
            Err(SkipReason::TooLarge),
        ),
        ("goto nowhere;".to_owned(), Err(SkipReason::SyntaxError)),
    ] {
        let program = class(&format!("void M(int n) {{ {body} }}"));
        assert_eq!(
            program.units_of(code_of_m(&program)).map(|_| ()),
            expected,
            "{body:.40}"
        );
    }
}

#[test]
fn a_chain_of_constants_does_not_depend_on_what_was_asked_before() {
    let chain: String = (1..100)
        .map(|link| format!("const int K{link} = K{} + 1;", link - 1))
        .collect();
    let members = format!(
        "const int K0 = 0, A = B, B = A; {chain} int Near() => K50; int Far() => K99; int Ring() => A;"
    );
    for order in [["Near", "Far", "Ring"], ["Ring", "Far", "Near"]] {
        let program = class(&members);
        for name in order {
            let exit = &program
                .method(&format!("C.{name}()"))
                .unwrap()
                .method
                .blocks[0]
                .exit;
            assert_eq!(
                exit.to_string(),
                if name == "Near" {
                    "return 50"
                } else {
                    "return %1"
                },
                "{name}"
            );
        }
    }
}

#[test]
fn callers_and_writers_are_known_only_where_no_other_code_can_be_one() {
    let program = class(
        "int at; public int Open; int flag;
        void Step() { at++; } void Handle() { flag = 1; } public void Any() { }
        public void M() { Step(); Any(); Action act = Handle; }",
    );
    let callers = ["C.Step()", "C.Any()", "C.Handle()"].map(|it| program.callers(it));
    assert_eq!(callers[0].methods, ["C.M()".into()]);
    assert_eq!(callers.map(|it| it.are_all), [true, false, false]);
    assert_eq!(
        program.writers("C.at"),
        Some(vec!["C#init".into(), "C.Step()".into()])
    );
    assert_eq!(program.writers("C.Open"), None);
    assert_eq!(
        (
            program.field("C.at").is_shared,
            program.field("C.flag").is_shared
        ),
        (false, true)
    );
}
