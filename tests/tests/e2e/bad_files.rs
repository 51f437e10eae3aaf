//! No file stops the run or costs the findings of another.

use prg_tests::{Project, column};
use serde_json::{Value, json};

use crate::samples::{self, stalls_in};

/// Adds `Bad.cs` beside a file with one finding. Gives what is said about it, and its verdicts.
#[track_caller]
fn beside_a_finding(add: impl FnOnce(&Project)) -> (String, Vec<Value>) {
    let project = samples::one_finding();
    add(&project);
    let run = project.prove(&["."]).exits(1);
    project.gate().exits(0);
    let report = project.report();
    assert_eq!(column(&report["findings"], "path"), json!(["Worker.cs"]));
    let loops = report["loops"].as_array().unwrap().iter();
    let own = loops.filter(|it| it["path"] == "Bad.cs");
    let verdicts = own.map(|it| it.get("reason").unwrap_or(&it["verdict"]).clone());
    (run.stderr, verdicts.collect())
}

#[track_caller]
fn check(contents: impl AsRef<[u8]>, warning: &str, verdicts: &[&str]) {
    let (stderr, found) = beside_a_finding(|project| project.write("Bad.cs", contents));
    assert_eq!(stderr.lines().last().unwrap_or_default(), warning);
    assert_eq!(found, verdicts);
}

fn counting_loop(statements: &str) -> String {
    format!(
        "class Bad {{ int x; void M(int[] a) {{ for (int i = 0; i < a.Length; i++) {{ {statements} }} }} }}"
    )
}

#[test]
fn an_unpaired_brace() {
    check(
        stalls_in("Bad").replace("continue;", "continue; }"),
        "warning: Bad.cs:14: has braces that do not pair up, so none of its code was analysed",
        &["syntax-error"],
    );
}

#[test]
fn a_merge_conflict() {
    let conflict = "\n<<<<<<< HEAD\ncontinue;\n=======\nbreak;\n>>>>>>> other\n";
    check(
        stalls_in("Bad").replace("continue;", conflict),
        "warning: Bad.cs:7: not analysed: its method did not parse",
        &["syntax-error"],
    );
}

#[test]
fn files_that_are_not_csharp() {
    let not_csharp =
        "warning: Bad.cs:1: has text that is not C#, and the code around it was not analysed";
    let not_text = "warning: Bad.cs: is not text, or is UTF-16 with no byte order mark (name its encoding with --encoding)";
    check("<html><body>Not found</body></html>", not_csharp, &[]);
    check("version 1\noid sha256:4d7a\nsize 12345\n", not_csharp, &[]);
    check(
        (0..=255).cycle().take(100_000).collect::<Vec<u8>>(),
        not_text,
        &[],
    );
    check("", "", &[]);
}

#[test]
fn deep_nesting() {
    let (open, close) = ("(".repeat(200_000), ")".repeat(200_000));
    check(
        counting_loop(&format!("x = {open}1{close};")),
        "warning: Bad.cs:1: not analysed: its method is past a limit on size or nesting",
        &["too-large"],
    );
}

#[test]
fn long_chains() {
    check(
        counting_loop(&format!("x = 1{};", " + x".repeat(50_000))),
        "warning: Bad.cs:1: not analysed: its method is past a limit on size or nesting",
        &["too-large"],
    );
    check(
        counting_loop(&format!("{}x = 0;", "if (x > 1) x--; else ".repeat(2_000))),
        "",
        &["progress"],
    );
}

#[test]
fn nesting_just_within_the_limits() {
    let (open, close) = ("(".repeat(190), ")".repeat(190));
    check(
        counting_loop(&format!("x = {open}1{close};")),
        "",
        &["progress"],
    );
    check(
        counting_loop(&format!("x = 1{};", " + x".repeat(980))),
        "",
        &["progress"],
    );
}

#[test]
fn a_switch_of_ten_thousand_cases() {
    let cases: String = (0..10_000)
        .map(|it| format!("case {it}: x = {it}; break;\n"))
        .collect();
    check(
        counting_loop(&format!("switch (a[i]) {{ {cases} }}")),
        "",
        &["progress"],
    );
}

#[test]
fn sixty_branches_in_a_row() {
    let branches: String = (0..60)
        .map(|it| format!("if (a[{it}] > 0) x++;\n"))
        .collect();
    check(counting_loop(&branches), "", &["progress"]);
}

#[cfg(unix)]
#[test]
fn a_symlink_loop() {
    let (stderr, _) =
        beside_a_finding(|project| std::os::unix::fs::symlink(".", project.path("again")).unwrap());
    assert_eq!(
        stderr,
        "warning: again: is a symbolic link that leads back to itself\n"
    );
}
