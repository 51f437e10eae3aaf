//! A project's contracts decide loops that outside code would leave skipped.

use prg_tests::{Project, column};
use serde_json::{Value, json};

const TRY_NEXT: &str = r#""direction": "increase", "outcomes": {"true": "must", "false": "never"}"#;

/// Three loops: a failure is retried, ends the loop, or is stepped over.
fn loops(declarations: &str, guard: &str, call: &str, step: &str) -> String {
    let method = |(name, on_failure)| {
        format!(
            "void {name}(Cursor c, Broker broker, int at, int end) {{ while ({guard}) {{ if (!{call}) {on_failure} }} }}\n"
        )
    };
    let methods = [("Retry", "continue;"), ("Stop", "break;"), ("Step", step)].map(method);
    format!("class Pump {{\n{}}}\n{declarations}", methods.concat())
}

fn project(source: &str, config: &str) -> Project {
    Project::new(&[("src/Pump.cs", source), (".owen-progress.json", config)])
}

fn report(project: &Project) -> Value {
    project.prove(&["src", "--exit-zero"]).exits(0);
    project.gate().exits(0);
    project.report()
}

fn verdicts(source: &str, config: &str) -> Value {
    let report = report(&project(source, config));
    assert_eq!(report["problems"], json!([]), "{source}");
    column(&report["loops"], "verdict")
}

#[test]
fn a_measure_is_found_wherever_it_is_held() {
    let fields = "class Cursor { public int Offset, Length; }";
    let broker = "interface Broker { bool TryNext(Cursor c, out int item); }";
    let of_cursor = (
        "c.Offset < c.Length",
        "broker.TryNext(c, out _)",
        "c.Offset++;",
    );
    for (declarations, (guard, call, step), key, measure) in [
        (
            format!("{fields} {broker}"),
            of_cursor,
            "Broker.TryNext",
            "arg0.Offset",
        ),
        (
            format!(
                "class Cursor {{ public long Offset {{ get; set; }} public long Length {{ get; }} }} {broker}"
            ),
            of_cursor,
            "TryNext",
            "arg0.Offset",
        ),
        (
            format!(
                "class Cursor {{ int at; public int Offset {{ get {{ return at; }} set {{ at = value; }} }} public int Length; }} {broker}"
            ),
            of_cursor,
            "Broker.TryNext(Cursor, out int)",
            "arg0.Offset",
        ),
        (
            format!("{fields} {broker}"),
            (
                "c.Offset < c.Length",
                "broker.TryNext(item: out _, c: c)",
                "c.Offset++;",
            ),
            "Broker.TryNext",
            "arg0.Offset",
        ),
        (
            fields.to_owned(),
            ("c.Offset < c.Length", "Broker.TryNext(c)", "c.Offset++;"),
            "Broker.TryNext",
            "arg0.Offset",
        ),
        (
            String::new(),
            ("c.Offset < c.Length", "c.TryNext(out var item)", "return;"),
            "Cursor.TryNext",
            "this.Offset",
        ),
        (
            "interface Cursor { int Offset { get; } int Length { get; } bool TryNext(); }"
                .to_owned(),
            ("c.Offset < c.Length", "c.TryNext()", "return;"),
            "Cursor.TryNext",
            "this.Offset",
        ),
        (
            "class Broker { public extern bool TryNext(int end, ref int at); }".to_owned(),
            ("at < end", "broker.TryNext(end, ref at)", "at++;"),
            "Broker.TryNext",
            "arg1",
        ),
        (
            "class Cursor { public System.IO.Stream Data; }".to_owned(),
            (
                "c.Data.Position < c.Data.Length",
                "broker.TryNext(c)",
                "c.Data.ReadByte();",
            ),
            "Broker.TryNext",
            "arg0.Data.Position",
        ),
    ] {
        let source = loops(&declarations, guard, call, step);
        assert_eq!(
            verdicts(&source, "{}"),
            json!(["skipped", "skipped", "skipped"]),
            "{source}"
        );
        let config = format!(r#"{{"{key}": {{"measure": "{measure}", {TRY_NEXT}}}}}"#);
        assert_eq!(
            verdicts(&source, &config),
            json!(["stall", "progress", "progress"]),
            "{source}"
        );
    }
}

#[test]
fn the_closest_key_wins_and_a_certificate_names_it() {
    let declarations =
        "class Cursor { public int Offset, Length; } interface Broker { bool TryNext(Cursor c); }";
    let source = loops(
        declarations,
        "c.Offset < c.Length",
        "broker.TryNext(c)",
        "return;",
    );
    let config = format!(
        r#"{{"Broker.TryNext(Cursor)": {{"measure": "arg0.Offset", {TRY_NEXT}}}, "TryNext": {{"query": false}}}}"#
    );
    let project = project(&source, &config);
    let report = report(&project);
    let finding = &report["findings"][0];
    assert_eq!(finding["flow"][1]["label"], "TryNext returned false");
    let certificate = format!(
        "prg-out/{}",
        finding["derivation"]["artifact"].as_str().unwrap()
    );
    let shown = project.verify(&[&certificate]).exits(0).stdout;
    assert!(
        shown.contains("the declared contract of 'Broker.TryNext(Cursor)"),
        "{shown}"
    );
    assert_eq!(
        column(&report["problems"], "message"),
        json!(["the contract `TryNext` matches no call"])
    );
}

#[test]
fn a_member_can_be_declared_a_query_or_not() {
    for (test, query, without, with) in [
        ("Admits(at)", true, "skipped", "stall"),
        ("CanAdmit(at)", false, "stall", "skipped"),
        ("Open", false, "stall", "skipped"),
    ] {
        let source = loops("", "at < end", &format!("broker.{test}"), "at++;")
            .replace("continue;", "continue; at++;");
        let name = test.split('(').next().unwrap();
        assert_eq!(verdicts(&source, "{}")[0], without, "{test}");
        assert_eq!(
            verdicts(
                &source,
                &format!(r#"{{"Broker.{name}": {{"query": {query}}}}}"#)
            )[0],
            with,
            "{test}"
        );
    }
}

#[test]
fn an_entry_that_does_not_apply_is_a_warning_with_its_line() {
    let declarations =
        "class Cursor { public int Offset, Length; } interface Broker { bool TryNext(Cursor c); }";
    let source = loops(
        declarations,
        "c.Offset < c.Length",
        "broker.TryNext(c)",
        "return;",
    );
    let misfit =
        "matches a call that does not have its measure or its outcomes, which stays opaque";
    for (key, measure, outcomes, fault) in [
        ("Broker.TryNxt", "arg0.Offset", TRY_NEXT, "matches no call"),
        ("Other.TryNext", "arg0.Offset", TRY_NEXT, "matches no call"),
        (
            "Broker.TryNext(int)",
            "arg0.Offset",
            TRY_NEXT,
            "matches no call",
        ),
        ("Broker.TryNext", "arg0.Ofset", TRY_NEXT, misfit),
        ("Broker.TryNext", "arg1.Offset", TRY_NEXT, misfit),
        (
            "Broker.TryNext",
            "arg0.Offset",
            r#""direction": "increase", "outcomes": {"null": "never"}"#,
            misfit,
        ),
    ] {
        let report = report(&project(
            &source,
            &format!("{{\n\"{key}\": {{\"measure\": \"{measure}\", {outcomes}}}}}"),
        ));
        let message = format!("the contract `{key}` {fault}");
        let warning = json!({"path": ".owen-progress.json", "line": 2, "severity": "warning", "message": message});
        assert_eq!(
            (&report["problems"], &report["findings"]),
            (&json!([warning]), &json!([]))
        );
    }
}

#[test]
fn a_named_file_replaces_the_nearest_and_a_bad_one_stops_the_run() {
    let project = project(
        &loops("", "at < end", "broker.Admits(at)", "at++;"),
        "{\n\"Admits\": {\"qery\": true}}",
    );
    let stderr = project.prove(&["src"]).exits(2).stderr;
    assert!(
        stderr.contains(".owen-progress.json:2: unknown key `qery`"),
        "{stderr}"
    );
    project.write("other.json", r#"{"Admits": {"query": true}}"#);
    project.prove(&["src", "--config", "other.json"]).exits(1);
    project.prove(&["src", "--config", "missing.json"]).exits(2);
}

#[test]
fn explain_shows_the_entry_that_would_decide_a_loop() {
    let project = project(
        &loops("", "c.Offset < c.Length", "broker.TryNext(c)", "return;"),
        "{}",
    );
    let stdout = project.prove(&["src", "--explain", "src/Pump.cs:2"]).stdout;
    assert!(
        stdout.contains(r#""Broker.TryNext": { "measure": "arg0.MEMBER""#),
        "{stdout}"
    );
}
