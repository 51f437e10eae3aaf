//! Exit codes, usage errors and help.

use insta::assert_snapshot;
use prg_tests::{Project, column};
use serde_json::json;

use crate::samples::{self, STALLS};

#[test]
fn findings_fail_the_run_unless_asked_not_to() {
    let project = samples::one_finding();
    let failing = project.prove(&["."]).exits(1);
    let passing = project.prove(&[".", "--exit-zero"]).exits(0);
    assert_eq!(failing.stdout, passing.stdout);
}

#[test]
fn a_path_with_no_source_is_never_a_clean_run() {
    let project = Project::new(&[("docs/notes.txt", "while (true);"), ("src/A.cs", STALLS)]);
    let cases: [(&[&str], &str); 2] = [
        (&["docs", "--exit-zero"], "found no C# source in docs"),
        (
            &["src", "--exclude", "*.cs"],
            "found no C# source in src; left out: 1 file (--exclude)",
        ),
    ];
    for (args, message) in cases {
        let run = project.prove(args).exits(2);
        assert_eq!(
            (&*run.stdout, run.stderr),
            ("", format!("error: {message}\n"))
        );
    }
    assert!(!project.path("prg-out").exists());
}

#[test]
fn each_mistake_is_named_and_harms_nothing() {
    let project = Project::new(&[("A.cs", STALLS), ("notes.txt", ""), ("facts.json", "{")]);
    let before = project.tree(".");
    let cases: [(&[&str], &str); 13] = [
        (&[], "<PATH>..."),
        (&["missing"], "cannot read missing"),
        (&["notes.txt"], "notes.txt is not a folder"),
        (&["facts.json"], "facts.json is not a valid OwnIR document"),
        (&["facts.json", "A.cs"], "must be the only path"),
        (&[".", "--format", "xml"], "invalid value 'xml'"),
        (&[".", "--threads", "0"], "invalid value '0'"),
        (&[".", "--encoding", "klingon"], "'klingon' is not the name"),
        (&[".", "--require-progress", "{a"], "bad --require-progress"),
        (&[".", "--baseline", "gone.json"], "cannot read gone.json"),
        (&["--explain", "A.cs"], "expected FILE:LINE"),
        (&["--emit-facts", "A.cs", "."], "not a source file"),
        (&[".", "--out", "notes.txt"], "cannot write notes.txt"),
    ];
    for (args, message) in cases {
        let run = project.prove(args).exits(2);
        assert!(run.stderr.contains(message), "{args:?}: {}", run.stderr);
        assert_eq!(run.stdout, "");
    }
    assert_eq!(project.tree("."), before);
}

#[test]
fn an_unread_file_makes_the_run_incomplete_and_costs_no_other_finding() {
    let project = samples::one_finding();
    samples::add_unreadable_file(&project, "Huge.cs");
    let run = project.prove(&[".", "--exit-zero"]).exits(2);
    assert!(run.stderr.starts_with("error: Huge.cs: "), "{}", run.stderr);
    assert_eq!(
        run.last_line(),
        "incomplete run: 1 file (1 error), 1 loop (1 stall, 0 progress, 0 skipped), 1 finding"
    );
    assert_eq!(project.report()["status"], "incomplete");
    let invocation = &project.json("prg-out/findings.sarif")["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    let notifications = &invocation["toolExecutionNotifications"];
    assert_eq!(column(notifications, "level"), json!(["error"]));
    project.gate().exits(1);

    project.prove(&[".", "--emit-facts", "all.cbor"]).exits(2);
    project
        .prove(&[".", "--write-baseline", "all.json"])
        .exits(2);
    assert!(!project.path("all.cbor").exists() && !project.path("all.json").exists());
}

#[test]
fn a_method_that_does_not_parse_is_named_and_gives_no_finding() {
    let project = samples::one_finding();
    let broken = samples::stalls_in("Broken").replace("queue.Dequeue();", "queue.Dequeue() = ;");
    project.write("Broken.cs", broken);
    let run = project.prove(&["."]).exits(1);
    assert!(
        run.stderr.starts_with("warning: Broken.cs:"),
        "{}",
        run.stderr
    );
    let report = project.report();
    assert_eq!(column(&report["findings"], "path"), json!(["Worker.cs"]));
    assert_eq!(
        column(&report["loops"], "reason"),
        json!(["syntax-error", null])
    );
}

#[test]
fn a_document_with_no_progress_block_is_disabled_rather_than_clean() {
    let project = Project::new(&[("facts.json", r#"{"ownir_version": 0, "module": "App"}"#)]);
    assert_eq!(
        project.prove(&["facts.json"]).exits(2).stdout,
        "analysis disabled: the OwnIR document has no progress block\n"
    );
    assert_eq!(project.report()["status"], "disabled");
    project.gate().exits(1);
}

#[test]
fn emitted_facts_vouch_for_the_certificates_of_a_separate_run() {
    let project = samples::examples();
    let emit = ["examples", "--emit-facts", "audit/facts.cbor"];
    let gate = ["gate", "prg-out", "--facts", "audit/facts.cbor"];
    project.prove(&emit).exits(0);
    assert!(!project.path("prg-out").exists());
    project.prove(&["examples"]).exits(1);
    project.verify(&gate).exits(0);

    let runner = project.read("examples/JobRunner.cs");
    project.write("examples/JobRunner.cs", runner.replace("<=", "<"));
    project.prove(&emit).exits(0);
    project.verify(&gate).exits(1);
}

#[test]
fn help() {
    assert_snapshot!(Project::new(&[]).prove(&["--help"]).exits(0).stdout);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Project::new(&[]).prove(&["--completions", shell]).exits(0);
        assert!(run.stdout.contains("require-progress"), "{shell}");
    }
}
