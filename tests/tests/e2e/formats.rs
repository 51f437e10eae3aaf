//! The formats for machines.

use insta::assert_snapshot;
use prg_tests::{Project, column};
use serde_json::json;

use crate::samples::{self, STALLS, WAITS, without_digests};

const MESSAGE: &str = "loop can repeat without progress: 'queue.Count' controls the loop, but the \
    path loop header -> queue.Peek() < 0 -> continue -> loop header neither decreases \
    'queue.Count' nor exits the loop. Remove/advance the item, break, or use a bounded retry \
    policy. [resource: queue.Count]";

#[test]
fn json() {
    let project = Project::new(&[("src/Worker.cs", STALLS), ("src/Poller.cs", WAITS)]);
    project.write("src/Tidy.cs", samples::advances().replace("Worker", "Tidy"));
    let run = project.prove(&["src", "--format", "json"]).exits(1);
    assert_eq!(run.stdout, project.read("prg-out/findings.json"));
    assert_eq!(
        run.stderr,
        "3 files, 3 loops (1 stall, 1 progress, 1 skipped), 1 finding\n"
    );
    assert_snapshot!(without_digests(&run.stdout));
}

#[test]
fn sarif() {
    let project = Project::new(&[("my src/Wörker.cs", STALLS)]);
    let run = project.prove(&[".", "--format", "sarif"]).exits(1);
    assert_eq!(run.stdout, project.read("prg-out/findings.sarif"));
    let mut log = run.json();
    for rule in log["runs"][0]["tool"]["driver"]["rules"]
        .as_array_mut()
        .unwrap()
    {
        let help = rule["help"].take();
        let heading = format!("# {}: ", rule["id"].as_str().unwrap());
        assert!(help["markdown"].as_str().unwrap().starts_with(&heading));
    }
    let text = format!("{log:#}").replace(env!("CARGO_PKG_VERSION"), "<version>");
    assert_snapshot!(without_digests(&text));
}

#[test]
fn the_flow_goes_into_callees_in_other_files() {
    let project = samples::examples();
    project.prove(&["examples"]).exits(1);
    let flow = &project.report()["findings"][2]["flow"];
    let steps = flow.as_array().unwrap().iter();
    let steps = steps.map(|it| {
        format!(
            "{} {}:{} {}",
            it["depth"], it["path"], it["line"], it["label"]
        )
    });
    assert_snapshot!(steps.collect::<Vec<_>>().join("\n").replace('"', ""));

    let result = &project.json("prg-out/findings.sarif")["runs"][0]["results"][2];
    let locations = &result["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(column(locations, "nestingLevel"), column(flow, "depth"));
    let messages = column(&result["relatedLocations"], "message");
    assert_eq!(column(&messages, "text"), column(flow, "label"));
}

#[test]
fn github() {
    let project = Project::new(&[("a,b%.cs", STALLS)]);
    assert_eq!(
        project.prove(&[".", "--format", "github"]).exits(1).stdout,
        format!("::error file=a%2Cb%25.cs,line=7,title=PRG001::[PRG001] {MESSAGE}\n")
    );
}

#[test]
fn msbuild() {
    let project = Project::new(&[("src/Worker.cs", STALLS)]);
    assert_eq!(
        project.prove(&[".", "--format", "msbuild"]).exits(1).stdout,
        format!("src/Worker.cs(7): error PRG001: {MESSAGE}\n")
    );
    let lenient = project.prove(&[".", "--format", "msbuild", "--exit-zero"]);
    assert_eq!(
        lenient.exits(0).stdout,
        format!("src/Worker.cs(7): warning PRG001: {MESSAGE}\n")
    );
}

#[test]
fn problems_are_annotations_too() {
    let project = Project::new(&[("Worker.cs", &samples::advances())]);
    samples::add_unreadable_file(&project, "Huge.cs");
    for (format, start) in [
        ("github", "::error file=Huge.cs::"),
        ("msbuild", "Huge.cs: error: "),
    ] {
        let run = project.prove(&[".", "--format", format]).exits(2);
        let cause = column(&project.report()["problems"], "message");
        assert_eq!(json!([run.stdout.trim_end().strip_prefix(start)]), cause);
    }
}

#[test]
fn source_text_is_no_link_in_sarif() {
    let source = r#"public class Page {
        public void Run(string text, int n) { while (n > 0) { if (text != "[a](b)") continue; n--; } }
    }"#;
    let project = Project::new(&[("Page.cs", source)]);
    let log = project.prove(&[".", "--format", "sarif"]).exits(1).json();
    let results = log["runs"][0]["results"].to_string();
    assert!(results.contains("[a] (b)") && !results.contains("]("));
    project.gate().exits(0);
}
