//! OwnIR documents get the same verdicts and certificates as C#.

use std::fs;

use prg_tests::{Project, column, repository};
use serde_json::{Value, json};

fn document(functions: Value, body: Value) -> Value {
    let guard =
        json!({"measure": "r.At", "relation": "<", "bound": "r.End", "direction": "increase"});
    let fact = json!({"file": "src\\Parser.cs", "line": 7, "guard": guard, "body": body});
    json!({"ownir_version": 0, "module": "Demo", "progress_functions": functions, "progress_loops": [fact]})
}

fn project(document: &Value) -> Project {
    Project::new(&[("facts.json", &document.to_string())])
}

/// The verdict of the document's loop, from a bundle that the gate accepts.
fn verdict(document: &Value) -> Value {
    let project = project(document);
    project.prove(&["facts.json", "--exit-zero"]).exits(0);
    project.gate().exits(0);
    project.report()["loops"][0]["verdict"].clone()
}

fn function(sig: &str, outcomes: Value) -> Value {
    let measure = json!({"symbol": "arg0.At", "direction": "increase", "outcomes": outcomes});
    json!({"name": "Try", "sig": sig, "measures": [measure]})
}

fn call(sig: Option<&str>, outcomes: Value) -> Value {
    json!({"op": "call", "line": 9, "callee": "Try", "sig": sig, "args": ["r"], "outcomes": outcomes})
}

fn example() -> String {
    fs::read_to_string(repository().join("examples/ownir/facts.json")).unwrap()
}

#[test]
fn events_decide_the_verdict() {
    let advance = json!({"op": "advance"});
    let bypass = |event: Value| json!([{"op": "branch", "condition": "c", "then": [event, {"op": "continue"}]}, advance]);
    for (body, expected) in [
        (json!([advance]), "progress"),
        (json!([]), "stall"),
        (bypass(json!({"op": "continue"})), "stall"),
        (bypass(json!({"op": "break"})), "progress"),
        (bypass(json!({"op": "return"})), "progress"),
        (bypass(json!({"op": "throw"})), "progress"),
        (bypass(json!({"op": "opaque"})), "skipped"),
        (
            bypass(json!({"op": "call", "callee": "Unlisted"})),
            "skipped",
        ),
        (
            bypass(json!({"op": "advance", "measure": "retries"})),
            "skipped",
        ),
        (
            bypass(json!({"op": "advance", "direction": "decrease"})),
            "skipped",
        ),
        (
            bypass(json!({"op": "advance", "measure": "r.End", "direction": "decrease"})),
            "progress",
        ),
        (
            json!([advance, {"op": "advance", "measure": "r.End"}]),
            "skipped",
        ),
    ] {
        assert_eq!(
            verdict(&document(json!([]), body.clone())),
            expected,
            "{body}"
        );
    }
}

#[test]
fn summaries_decide_the_verdict_by_outcome() {
    let on = |outcome: &str, op: &str| json!({outcome: [{"op": op}]});
    for (summary, arms, expected) in [
        (
            json!({"true": "must", "false": "never"}),
            on("false", "continue"),
            "stall",
        ),
        (
            json!({"true": "must", "false": "never"}),
            on("false", "break"),
            "progress",
        ),
        (
            json!({"true": "must", "false": "never"}),
            on("false", "advance"),
            "progress",
        ),
        (
            json!({"true": "must", "false": "must"}),
            on("false", "continue"),
            "progress",
        ),
        (
            json!({"true": "must", "false": "may"}),
            on("false", "continue"),
            "skipped",
        ),
        (
            json!({"true": "must", "false": "may"}),
            on("false", "advance"),
            "progress",
        ),
        (json!({"true": "must"}), on("false", "advance"), "skipped"),
        (
            json!({"positive": "must", "zero": "never"}),
            json!({}),
            "stall",
        ),
        (
            json!({"positive": "must", "zero": "never"}),
            on("zero", "break"),
            "progress",
        ),
        (
            json!({"returns": "must", "null": "never"}),
            on("null", "continue"),
            "stall",
        ),
        (
            json!({"returns": "must", "null": "never"}),
            on("null", "return"),
            "progress",
        ),
        (
            json!({"returns": "must", "throws": "never"}),
            on("throws", "continue"),
            "stall",
        ),
        (
            json!({"returns": "must", "throws": "never"}),
            json!({}),
            "progress",
        ),
        (
            json!({"returns": "must"}),
            on("throws", "continue"),
            "skipped",
        ),
    ] {
        let document = document(
            json!([function("R", summary.clone())]),
            json!([call(Some("R"), arms.clone())]),
        );
        assert_eq!(verdict(&document), expected, "{summary} {arms}");
    }
}

#[test]
fn a_call_without_its_exact_overload_is_a_visible_degradation() {
    let stalls = json!({"true": "must", "false": "never"});
    let advances = json!({"true": "must", "false": "must"});
    let warning =
        "the call of `Try` uses a merged summary: it has no sig, or one that no function has";
    for (second, sig, expected, warnings) in [
        (&advances, Some("A"), "stall", json!([])),
        (&advances, Some("B"), "progress", json!([])),
        (&advances, Some("C"), "skipped", json!([warning])),
        (&advances, None, "skipped", json!([warning])),
        (&stalls, None, "stall", json!([warning])),
    ] {
        let functions = json!([function("A", stalls.clone()), function("B", second.clone())]);
        let project = project(&document(functions, json!([call(sig, json!({}))])));
        project.prove(&["facts.json", "--exit-zero"]).exits(0);
        let report = project.report();
        assert_eq!(report["loops"][0]["verdict"], expected, "{sig:?}");
        assert_eq!(column(&report["problems"], "message"), warnings, "{sig:?}");
    }
}

#[test]
fn the_example_is_a_finding_wherever_its_lines_are_and_however_it_is_saved() {
    let finding = |bytes: Vec<u8>| {
        let project = Project::new(&[]);
        project.write("facts.json", bytes);
        project.prove(&["facts.json"]).exits(1);
        project.report()["findings"][0].clone()
    };
    let clean = finding(example().into_bytes());
    assert_eq!(column(&clean["flow"], "line"), json!([84, 86, 87, 84, 84]));
    assert_eq!(clean["flow"][1]["label"], "TryReadNode returned false");

    let windows = format!("\u{feff}{}", example().replace('\n', "\r\n"));
    assert_eq!(
        finding(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        clean
    );
    assert_eq!(finding(windows.into_bytes()), clean);
    let moved = finding(
        example()
            .replace("\"line\": 8", "\"line\": 18")
            .into_bytes(),
    );
    assert_eq!(
        (&moved["line"], &moved["fingerprint"]),
        (&json!(184), &clean["fingerprint"])
    );
}

#[test]
fn disabled_is_not_clean() {
    let mut document = json!({"ownir_version": 0, "module": "Demo", "functions": [{"op": "any"}]});
    let disabled = project(&document);
    assert!(
        disabled
            .prove(&["facts.json"])
            .last_line()
            .contains("disabled")
    );
    disabled.gate().exits(1);

    document["progress_loops"] = json!([]);
    let clean = project(&document);
    clean.prove(&["facts.json"]).exits(0);
    clean.gate().exits(0);
}

#[test]
fn what_is_not_understood_is_an_error() {
    for (from, to, cause) in [
        ("\"continue\"", "\"goto\"", "unknown variant `goto`"),
        (
            "\"op\": \"continue\"",
            "\"op\": \"continue\", \"label\": 1",
            "unknown field `label`",
        ),
        ("\"args\"", "\"arguments\"", "unknown field `arguments`"),
        ("\"never\"", "\"seldom\"", "unknown variant `seldom`"),
        ("\"line\": 84", "\"line\": 0", "expected a nonzero u32"),
        (
            "\"<\"",
            "\">\"",
            "the loop at src/Parser.cs:84: its direction leads away from its bound",
        ),
        (
            "\"ownir_version\": 0",
            "\"ownir_version\": 1",
            "ownir_version is 1, and only 0 is supported",
        ),
        ("\"module\"", "\"unit\"", "missing field `module`"),
    ] {
        let project = Project::new(&[("facts.json", &example().replace(from, to))]);
        let stderr = project.prove(&["facts.json"]).exits(2).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn bodies_nest_at_most_32_deep() {
    for (depth, code) in [(32, 0), (33, 2)] {
        let nest = |inner, _| json!([call(None, json!({"true": inner}))]);
        let body = (0..depth).fold(json!([{"op": "break"}]), nest);
        project(&document(json!([]), body))
            .prove(&["facts.json"])
            .exits(code);
    }
}
