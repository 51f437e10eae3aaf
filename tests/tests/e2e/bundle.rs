//! The bundle is written whole or not at all, and touches nothing else.

use std::fs;
use std::process::Stdio;

use prg_tests::{Project, Run, binary, column};
use serde_json::json;

use crate::samples::{self, stalls_in, without_digests};

fn names(project: &Project) -> Vec<String> {
    let names = project.tree("prg-out").into_keys();
    names.map(|name| without_digests(&name)).collect()
}

#[test]
fn a_second_run_leaves_no_stale_certificate() {
    let project = samples::one_finding();
    project.prove(&["."]).exits(1);
    let mut expected = vec![
        ".prg-lock",
        "derivations/blake3-<hex>.cbor",
        "facts.cbor",
        "findings.json",
        "findings.sarif",
        "report.html",
    ];
    assert_eq!(names(&project), expected);

    project.write("Worker.cs", samples::advances());
    project.prove(&["."]).exits(0);
    expected.remove(1);
    assert_eq!(names(&project), expected);
    project.gate().exits(0);
}

#[test]
fn a_run_deletes_no_file_that_it_did_not_write() {
    let lookalike = format!("prg-out/derivations/blake3-{}.cbor", "0".repeat(64));
    let foreign = [
        "prg-out/notes.txt",
        "prg-out/derivations/mine.cbor",
        &lookalike,
    ];
    let project = samples::one_finding();
    for path in foreign {
        project.write(path, "mine");
    }
    project.prove(&["."]).exits(1);
    project.write("Worker.cs", samples::advances());
    project.prove(&["."]).exits(0);
    assert_eq!(foreign.map(|path| project.read(path)), ["mine"; 3]);
}

#[test]
fn another_tools_report_is_not_overwritten() {
    for name in ["findings.json", "report.html"] {
        let project = samples::one_finding();
        project.write(&format!("prg-out/{name}"), "theirs");
        let error = project.prove(&["."]).exits(2).stderr;
        assert!(error.contains("it exists and is not part of a bundle"));
        assert_eq!(
            project.tree("prg-out"),
            [(name.into(), b"theirs".into())].into()
        );
    }
}

#[test]
fn a_bundle_that_lost_its_hidden_files_is_still_ours() {
    let project = samples::one_finding();
    project.prove(&["."]).exits(1);
    fs::remove_file(project.path("prg-out/.prg-lock")).unwrap();
    project.gate().exits(0);
    project.prove(&["."]).exits(1);
}

#[test]
fn a_failed_run_keeps_the_earlier_files_but_not_their_standing() {
    let project = samples::one_finding();
    project.prove(&["."]).exits(1);
    let before = project.tree("prg-out");
    project.prove(&["missing"]).exits(2);
    assert!(project.tree("prg-out") == before);
    project.gate().exits(1);
}

/// The limit on a file's size stops the run in the midst of its writing: with an error as from a
/// full disk if the signal is ignored, and otherwise as a kill does.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_never_leaves_a_bundle_that_passes() {
    for (prelude, code) in [("trap '' XFSZ;", Some(2)), ("ulimit -c 0;", None)] {
        let project = Project::new(&[("Worker.cs", &samples::advances())]);
        project.prove(&["."]).exits(0);
        let clean_report = project.report();

        project.write("Added.cs", stalls_in("Added"));
        let script = format!("{prelude} ulimit -f 16; exec \"$0\" .");
        let mut command = project.command("sh", &["-c", &script]);
        let run = Run::of(command.arg(binary("prg-prove")));
        assert_eq!(run.code, code);
        assert_eq!(
            run.stderr.starts_with("error: cannot write prg-out/"),
            code.is_some()
        );
        assert_eq!(project.report(), clean_report);
        project.gate().exits(1);

        project.prove(&["."]).exits(1);
        project.gate().exits(0);
        assert_eq!(names(&project).len(), 6);
    }
}

#[test]
fn a_closed_pipe_is_quiet_but_never_a_success() {
    let project = samples::one_finding();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command(binary("prg-prove"), &[".", "--exit-zero"]);
    assert_eq!(Run::of(command.stdout(writer)).exits(2).stderr, "");
    assert_eq!(column(&project.report()["findings"], "line"), json!([7]));
    project.gate().exits(0);
}

#[test]
fn of_runs_at_once_one_bundle_remains_whole() {
    let project = Project::new(&[]);
    let folders = ["a", "b", "c", "d"];
    for folder in folders {
        for index in 0..10 {
            let class = format!("{folder}{index}");
            project.write(&format!("{folder}/{class}.cs"), stalls_in(&class));
        }
    }
    for _ in 0..3 {
        let start = |folder| {
            let mut command = project.command(binary("prg-prove"), &[folder]);
            command.stdout(Stdio::null()).spawn().unwrap()
        };
        let codes = folders.map(start).map(|mut run| run.wait().unwrap().code());
        assert_eq!(codes, [Some(1); 4]);
        assert_eq!(project.report()["findings"].as_array().unwrap().len(), 10);
        assert_eq!(project.tree("prg-out/derivations").len(), 10);
        project.gate().exits(0);
    }
}
