//! Suppressions in the source.

use prg_tests::{Project, column};
use serde_json::json;

use crate::samples::{RECURSES, STALLS, WAITS};

const CLASS: &str = "public class";
const METHOD: &str = "public void Run";
const LOOP: &str = "while (";

fn before(anchor: &str, line: &str, code: &str) -> Project {
    Project::new(&[(
        "Code.cs",
        &code.replace(anchor, &format!("\n{line}\n{anchor}")),
    )])
}

#[test]
fn each_form_suppresses_and_is_counted() {
    let message = r#"[SuppressMessage("Reliability", "PRG001:Loop", Justification = "known")]"#;
    let cases = [
        (METHOD, r#"[OwnIgnore("known")]"#, "known"),
        (LOOP, "// prg-ignore: known", "known"),
        (METHOD, message, "known"),
        (CLASS, message, "known"),
        (
            METHOD,
            r#"[SuppressMessage("", "PRG001")]"#,
            "no reason given",
        ),
        (
            LOOP,
            "#pragma warning disable CS0168, PRG001 // known",
            "known",
        ),
        (CLASS, "#pragma warning disable PRG001", "no reason given"),
    ];
    for (anchor, line, reason) in cases {
        let project = before(anchor, line, STALLS);
        assert_eq!(
            project.prove(&["."]).stdout,
            "1 file, 1 loop (1 stall, 0 progress, 0 skipped), 0 findings (1 suppressed)\n",
            "{line}"
        );
        assert_eq!(
            project.prove(&[".", "--format", "github"]).exits(0).stdout,
            ""
        );
        let report = project.report();
        assert_eq!(report["findings"], json!([]));
        assert_eq!(
            column(&report["suppressed"], "suppression"),
            json!([reason])
        );
        let results = &project.json("prg-out/findings.sarif")["runs"][0]["results"];
        assert_eq!(
            column(results, "suppressions"),
            json!([[{ "kind": "inSource", "justification": reason }]])
        );
        project.gate().exits(0);
    }
}

#[test]
fn a_missing_reason_suppresses_nothing_and_is_named() {
    for (anchor, line) in [
        (METHOD, r#"[OwnIgnore("")]"#),
        (METHOD, "[OwnIgnore]"),
        (LOOP, "// prg-ignore:"),
    ] {
        assert_eq!(
            before(anchor, line, STALLS).prove(&["."]).exits(1).stderr,
            "warning: Code.cs:9: the suppression gives no reason, so it suppresses nothing\n"
        );
    }
}

#[test]
fn a_suppression_of_something_else_suppresses_nothing() {
    let cases = [
        (LOOP, "#pragma warning disable PRG002"),
        (
            LOOP,
            "#pragma warning disable PRG001\n#pragma warning restore PRG001",
        ),
        (LOOP, "#if NEVER\n#pragma warning disable PRG001\n#endif"),
        (LOOP, r#"var text = "// prg-ignore: known";"#),
        (METHOD, r#"[SuppressMessage("Design", "CA1000")]"#),
        (METHOD, r#"[OwnIgnore("known")] void Other() { }"#),
    ];
    for (anchor, line) in cases {
        assert_eq!(
            before(anchor, line, STALLS).prove(&["."]).code,
            Some(1),
            "{line}"
        );
    }
}

#[test]
fn the_other_rules_are_suppressed_alike() {
    let recursion = before("public int", "#pragma warning disable PRG002", RECURSES);
    recursion.prove(&["."]).exits(0);
    assert_eq!(
        column(&recursion.report()["suppressed"], "rule"),
        json!(["PRG002"])
    );

    let waiting = before(LOOP, "// prg-ignore: a service", WAITS);
    waiting.prove(&[".", "--require-progress", "*"]).exits(0);
    let unproved = &waiting.report()["unproved"];
    assert_eq!(column(unproved, "suppression"), json!(["a service"]));
    waiting.gate().exits(0);
}
