//! Holds every case to its marks. `PRG_CASE=text` runs only the cases whose path holds the text.

use std::collections::BTreeSet;
use std::{env, thread};

use prg_tests::Project;
use prg_tests::cases::{self, Case};
use serde_json::Value;

#[test]
fn every_mark_holds() {
    let wanted = env::var("PRG_CASE").unwrap_or_default();
    let mut cases = cases::all();
    cases.retain(|case| case.name.contains(&wanted));
    assert!(!cases.is_empty(), "no case matches '{wanted}'");

    let n_threads = thread::available_parallelism().unwrap().get();
    let check = |share: &[Case]| {
        let line = |case: &Case, fault| format!("{}: {fault}\n", case.name);
        let lines = |case| faults(case).into_iter().map(move |it| line(case, it));
        share.iter().flat_map(lines).collect::<String>()
    };
    let faults: String = thread::scope(|scope| {
        let shares = cases.chunks(cases.len().div_ceil(n_threads));
        let workers: Vec<_> = shares.map(|it| scope.spawn(move || check(it))).collect();
        workers.into_iter().map(|it| it.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "\n{faults}");
}

fn faults(case: &Case) -> Vec<String> {
    let project = Project::new(&[("Code.cs", &case.code)]);
    let run = project.prove(&[".", "--format", "json"]);
    if !matches!(run.code, Some(0 | 1)) {
        return vec![format!("failed: {}", run.stderr.trim())];
    }
    let report = run.json();
    let items = |list| report[list].as_array().unwrap().iter();
    let line = |item: &Value| item["line"].as_u64().unwrap();
    let mut faults = Vec::new();

    let mut found = BTreeSet::new();
    for finding in items("findings") {
        let (rule, line) = (finding["rule"].as_str().unwrap(), line(finding));
        let mark = case.marks.get(&line).map(String::as_str);
        if !matches!(
            (rule, mark),
            ("PRG001", Some("stall")) | ("PRG002", Some("recursion"))
        ) {
            faults.push(format!("false alarm: {rule} at line {line}"));
        }
        if !found.insert((rule, line)) {
            faults.push(format!("duplicate: {rule} at line {line}"));
        }
    }
    if run.code != Some(i32::from(!found.is_empty())) {
        faults.push(format!("exit {:?} with {} findings", run.code, found.len()));
    }
    let gate = project.verify(&["gate", "prg-out", "--source", "."]);
    if gate.code != Some(0) {
        faults.push(format!("the gate refuses: {}{}", gate.stdout, gate.stderr));
    }

    for (&number, mark) in &case.marks {
        // Of several loops on one line, the mark speaks of the last.
        let mut listings = items("loops").chain(items("recursions"));
        let listing = listings.rfind(|it| line(it) == number);
        let field = |name| listing.and_then(|it| it[name].as_str());
        let holds = match mark.as_str() {
            "stall" => found.contains(&("PRG001", number)),
            "recursion" => found.iter().any(|(rule, _)| *rule == "PRG002"),
            "progress" | "terminates" => field("verdict") == Some("progress"),
            "skipped" => field("verdict") == Some("skipped"),
            "silent" => listing.is_some(),
            _ => false,
        };
        if !holds {
            let verdict = field("reason").or(field("verdict")).unwrap_or("not listed");
            faults.push(format!("line {number} expects {mark}, and is {verdict}"));
        }
    }
    faults
}
