//! What must not change: bytes from run to run, and a finding's identity from edit to edit.

use prg_tests::{Project, cases, column};
use serde_json::{Value, json};

use crate::samples::{self, RECURSES, STALLS};

#[test]
fn every_byte_is_the_same_whatever_the_file_order_and_thread_count() {
    let cases = cases::all();
    let outcome = |files: Vec<&cases::Case>, threads: &str| {
        let project = Project::new(&[]);
        let mut args = vec!["--threads", threads];
        for case in files {
            project.write(&case.name, &case.code);
            args.push(&case.name);
        }
        let run = project.prove(&args).exits(1);
        project.gate().exits(0);
        (run, project.tree("prg-out"))
    };
    let (run, bundle) = outcome(cases.iter().collect(), "1");
    let (other_run, other_bundle) = outcome(cases.iter().rev().collect(), "7");
    assert_eq!(run, other_run);
    assert!(bundle.keys().eq(other_bundle.keys()));
    for (name, bytes) in bundle {
        assert!(bytes == other_bundle[&name], "{name} differs");
    }
}

fn identity(code: &str) -> Value {
    let project = Project::new(&[("Code.cs", code)]);
    project.prove(&["."]).exits(1);
    let findings = &project.report()["findings"];
    json!([column(findings, "fingerprint"), column(findings, "message")])
}

#[test]
fn fingerprint_and_message_survive_edits_around_the_finding() {
    let other = "void Other(int n) { while (n > 0) n--; }";
    let edits: [&dyn Fn(&str) -> String; 7] = [
        &|code| format!("// Moved.\n\n\n{code}"),
        &|code| code.replace('\n', "\r\n"),
        &|code| code.replace('\n', " "),
        &|code| {
            code.replace("    ", "\t")
                .replace(" > ", ">")
                .replace(" < ", "<")
        },
        &|code| code.replace('.', "\n. ").replace('(', " ( /* note */ "),
        &|code| code.replacen('{', &format!("{{ {other}"), 1),
        &|code| format!("{code} class Added {{ {other} }}"),
    ];
    for code in [STALLS, RECURSES] {
        let expected = identity(code);
        for edit in edits {
            assert_eq!(identity(&edit(code)), expected, "{}", edit(code));
        }
    }
}

#[test]
fn another_loop_in_the_same_method_changes_no_fingerprint() {
    let edited = STALLS.replace("while", "for (var i = 0; i < 2; i++) { }\nwhile");
    assert_eq!(identity(&edited), identity(STALLS));
}

#[test]
fn moved_lines_change_no_conclusion_digest() {
    let project = samples::one_finding();
    let digest = || {
        project.prove(&["."]).exits(1);
        let derivation = &project.report()["findings"][0]["derivation"];
        derivation["conclusion_digest"].as_str().unwrap().to_owned()
    };
    let before = digest();
    project.write("Worker.cs", format!("\n\n{STALLS}"));
    assert_eq!(digest(), before);
}

#[test]
fn a_call_that_re_enters_is_reported_once() {
    let code = "class Ring {
        public int First(int n) => Second(n);
        public int Second(int n) => First(n);
        public int Third(int n) => First(n);
    }";
    let project = Project::new(&[("Ring.cs", code)]);
    project.prove(&["."]).exits(1);
    let report = project.report();
    assert_eq!(column(&report["findings"], "line"), json!([2, 3]));
    assert_eq!(column(&report["recursions"], "line"), json!([2, 3]));
    project.gate().exits(0);
}
