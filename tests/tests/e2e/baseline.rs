//! The baseline ratchet, and `--require-progress` with it.

use std::fs;

use insta::assert_snapshot;
use prg_tests::{Project, column};
use serde_json::json;

use crate::samples::{self, STALLS, WAITS};

const WRITE: [&str; 3] = [".", "--write-baseline", "baseline.json"];
const CHECK: [&str; 3] = [".", "--baseline", "baseline.json"];

fn with_baseline() -> Project {
    let project = samples::one_finding();
    project.prove(&WRITE).exits(0);
    project
}

#[test]
fn the_file_holds_no_line() {
    let project = with_baseline();
    let before = project.read("baseline.json");
    project.write("Worker.cs", format!("\n\n{STALLS}"));
    project.prove(&WRITE).exits(0);
    assert_eq!(project.read("baseline.json"), before);
    assert_snapshot!(before);
}

#[test]
fn only_a_new_finding_fails() {
    let project = with_baseline();
    project.write("Worker.cs", format!("// Moved.\n{STALLS}"));
    assert_eq!(
        project.prove(&CHECK).exits(0).stdout,
        "1 file, 1 loop (1 stall, 0 progress, 0 skipped), 0 findings (1 more in the baseline)\n"
    );

    project.write("Added.cs", samples::stalls_in("Added"));
    let run = project.prove(&CHECK).exits(1);
    assert!(run.stdout.contains("Added.cs:7") && !run.stdout.contains("Worker.cs"));
    assert_eq!(
        column(&project.report()["findings"], "in_baseline"),
        json!([false, true])
    );
    let results = &project.json("prg-out/findings.sarif")["runs"][0]["results"];
    assert_eq!(
        column(results, "baselineState"),
        json!(["new", "unchanged"])
    );
    project.gate().exits(0);
}

#[test]
fn a_fixed_finding_is_named() {
    let project = with_baseline();
    let method = project.report()["findings"][0]["method"].clone();
    project.write("Worker.cs", samples::advances());
    assert_eq!(
        project.prove(&CHECK).exits(0).stdout,
        format!(
            "fixed: PRG001 in Worker.cs {}\n\
             1 file, 1 loop (0 stall, 1 progress, 0 skipped), 0 findings (1 fixed)\n",
            method.as_str().unwrap()
        )
    );
}

#[test]
fn a_finding_that_was_not_looked_for_is_not_fixed() {
    let project = with_baseline();
    project.write("Poller.cs", WAITS);
    let fixed = |args: &[&str]| {
        project.prove(&[args, &CHECK[1..]].concat());
        column(&project.report()["fixed"], "path")
    };
    assert_eq!(fixed(&["Poller.cs"]), json!([]));
    assert_eq!(fixed(&[".", "--exclude", "Worker.cs"]), json!([]));
    project.write("Worker.cs", STALLS.replace("continue;", "continue = ;"));
    assert_eq!(fixed(&["."]), json!([]));
    samples::add_unreadable_file(&project, "Worker.cs");
    assert_eq!(fixed(&["."]), json!([]));
    fs::remove_file(project.path("Worker.cs")).unwrap();
    assert_eq!(fixed(&["."]), json!(["Worker.cs"]));
}

#[test]
fn two_alike_loops_in_one_method_stay_two_findings() {
    let project = with_baseline();
    let mut lines: Vec<_> = STALLS.lines().collect();
    lines.splice(12..12, STALLS.lines().skip(6).take(6));
    lines.insert(12, "        queue = new Queue<int>(); queue.Enqueue(-1);");
    project.write("Worker.cs", lines.join("\n"));
    project.prove(&CHECK).exits(1);
    assert_eq!(
        column(&project.report()["findings"], "in_baseline"),
        json!([true, false])
    );
}

#[test]
fn a_baseline_is_read_as_people_save_it() {
    let project = with_baseline();
    let text = project.read("baseline.json");
    let utf16 = format!("\u{feff}{text}");
    let variants = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("{text}\u{1a}").into_bytes(),
        format!("// Known.\n{}", text.replace("}\n  ]", "},\n  ]")).into_bytes(),
        project.read("prg-out/findings.json").into_bytes(),
    ];
    for bytes in variants {
        project.write("baseline.json", bytes);
        project.prove(&CHECK).exits(0);
    }
}

#[test]
fn what_is_no_baseline_is_refused() {
    let project = with_baseline();
    let conflicted = format!("<<<<<<< HEAD\n{}", project.read("baseline.json"));
    let cases = [
        ("", "it is empty"),
        (
            r#"{"schema": "other/v9", "findings": []}"#,
            "its schema is 'other/v9'",
        ),
        (
            r#"{"count": 0, "fingerprints": []}"#,
            "missing field `schema`",
        ),
        (&conflicted, "line 1"),
    ];
    for (text, cause) in cases {
        project.write("baseline.json", text);
        let error = project.prove(&CHECK).exits(2).stderr;
        assert!(error.starts_with("error: baseline.json is not a baseline: "));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn required_progress_covers_the_matching_files() {
    let project = Project::new(&[("src/Parsers/Poller.cs", WAITS)]);
    project.write("src/Service.cs", WAITS.replace("Poller", "Service"));
    project.write("src/Parsers/Worker.cs", samples::advances());
    for pattern in [
        "src/Parsers/**",
        "./src/Parsers",
        "Parsers/",
        "**/Po*.cs",
        "Poller.cs",
    ] {
        project
            .prove(&[".", "--require-progress", pattern])
            .exits(1);
        let unproved = &project.report()["unproved"];
        assert_eq!(column(unproved, "path"), json!(["src/Parsers/Poller.cs"]));
        assert_eq!(column(unproved, "reason"), json!(["no-exit"]));
    }
    project.gate().exits(0);
    assert_eq!(
        project
            .prove(&[".", "--require-progress", "Prasers/"])
            .exits(0)
            .stderr,
        "warning: Prasers/: this --require-progress pattern matches no file with a loop\n"
    );
}

#[test]
fn required_progress_ratchets_like_findings() {
    let project = Project::new(&[("Poller.cs", WAITS)]);
    let require =
        |args: [&str; 3]| project.prove(&[&args[..], &["--require-progress", "*"]].concat());
    require(WRITE).exits(0);
    project.write("Poller.cs", format!("\n{WAITS}"));
    require(CHECK).exits(0);

    project.prove(&CHECK).exits(0);
    assert_eq!(project.report()["fixed"], json!([]));

    project.write("Poller.cs", WAITS.replace("Run", "Start"));
    require(CHECK).exits(1);
    assert_eq!(
        column(&project.report()["fixed"], "rule"),
        json!(["PRG003"])
    );
}
