//! `prg-verify gate` on a sound bundle, and on each way to spoil it.

use std::fs;
use std::path::Path;

use prg_schema::digest::Digest;
use serde_json::{Value, json};

use crate::bundle::{Bundle, getter};
use crate::cases::{facts_file, worker};
use crate::command::run_in;
use crate::results::certificates;

/// The exit code, the state of each finding and the bundle's own faults. Only 0 may write a file.
fn gate_in(folder: &Path, options: &[&str]) -> (i32, Value, Value) {
    let arguments = [
        "gate",
        "bundle",
        "--format",
        "json",
        "--accept",
        "accepted.json",
    ];
    let (code, out, _) = run_in(folder, &[&arguments, options].concat());
    assert_eq!(folder.join("accepted.json").exists(), code == 0);
    let out: Value = serde_json::from_str(&out).unwrap();
    let states = out["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["status"].clone());
    (code, states.collect(), out["faults"].clone())
}

fn gate(spoil: impl FnOnce(&mut Bundle)) -> (i32, Value, Value) {
    let (folder, mut bundle) = (tempfile::tempdir().unwrap(), Bundle::new());
    spoil(&mut bundle);
    bundle.write(&folder.path().join("bundle"));
    gate_in(folder.path(), &[])
}

#[track_caller]
fn check_state(state: &str, spoil: impl FnOnce(&mut Bundle)) {
    let (code, states, _) = gate(spoil);
    assert_eq!(states, json!([state, "verified"]));
    assert_eq!(code, if state == "unsupported" { 3 } else { 1 });
}

#[track_caller]
fn check_fault(fault: &str, spoil: impl FnOnce(&mut Bundle)) {
    let (code, _, faults) = gate(spoil);
    assert_eq!((code, faults), (1, json!([fault])));
}

/// Puts another certificate behind the finding, and mends its name and digest everywhere.
fn substitute(bundle: &mut Bundle, bytes: Vec<u8>) {
    let (old, digest) = (bundle.artifact(), Digest::of(&bytes));
    let artifact = format!("derivations/blake3-{}.cbor", digest.hex());
    bundle.finding()["derivation"]["artifact"] = json!(artifact);
    bundle.finding()["derivation"]["certificate_digest"] = json!(digest);
    bundle.results()[0]["properties"]["own.derivation.certificateDigest"] = json!(digest);
    bundle.files.remove(&old);
    bundle.files.insert(artifact, bytes);
}

#[test]
fn a_sound_bundle_is_accepted_in_own_audits_shape() {
    let folder = tempfile::tempdir().unwrap();
    Bundle::new().write(folder.path());
    fs::write(
        folder.path().join("derivations/notes.txt"),
        "the user's own",
    )
    .unwrap();
    let onto_itself = ["gate", ".", "--accept", "findings.json"];
    assert_eq!(run_in(folder.path(), &onto_itself).0, 2);
    let (code, out, _) = run_in(folder.path(), &["gate", ".", "--accept", "accepted.json"]);
    assert_eq!(code, 0);
    insta::assert_snapshot!(
        out + &fs::read_to_string(folder.path().join("accepted.json")).unwrap()
    );
}

#[test]
fn a_finding_must_be_what_its_certificate_yields() {
    for (pointer, value) in [
        ("/rule", json!("PRG002")),
        ("/path", json!("Other.cs")),
        ("/line", json!(6)),
        ("/message", json!("harmless")),
        ("/fingerprint", json!("0")),
        ("/flow/1/line", json!(7)),
        ("/flow", json!([])),
    ] {
        check_state("invalid", |it| {
            *it.finding().pointer_mut(pointer).unwrap() = value
        });
    }
}

#[test]
fn the_states_stay_distinct() {
    let vector = |file| fs::read(certificates().join(file)).unwrap();
    check_state("unverified", |it| {
        _ = it.finding().as_object_mut().unwrap().remove("derivation")
    });
    check_state("missing-artifact", |it| {
        let artifact = it.artifact();
        it.files.remove(&artifact);
    });
    check_state("digest-mismatch", |it| {
        let artifact = it.artifact();
        it.files.insert(artifact, getter().into());
    });
    check_state("digest-mismatch", |it| {
        it.finding()["derivation"]["facts_digest"] = json!("blake3:0")
    });
    check_state("unsupported", |it| {
        substitute(it, vector("unsupported/next-schema.cbor"))
    });
    check_state("invalid", |it| substitute(it, worker().rounds(2).into()));
    check_state("invalid", |it| {
        substitute(it, vector("invalid/forged-line.cbor"))
    });
    check_state("invalid", |it| {
        _ = it
            .files
            .insert("facts.cbor".into(), facts_file(&[getter().body()]))
    });
}

#[test]
fn an_artifact_cannot_lie_outside_the_bundle() {
    for path in [
        "../outside.cbor",
        "derivations/../../outside.cbor",
        "/outside.cbor",
        "derivations",
    ] {
        check_state("invalid", |it| {
            it.files.insert("../outside.cbor".into(), worker().into());
            it.finding()["derivation"]["artifact"] = json!(path);
        });
    }
}

#[cfg(unix)]
#[test]
fn an_artifact_cannot_link_out_of_the_bundle() {
    let (folder, mut bundle) = (tempfile::tempdir().unwrap(), Bundle::new());
    bundle.write(&folder.path().join("bundle"));
    let (inside, outside) = (
        folder.path().join("bundle").join(bundle.artifact()),
        folder.path().join("c"),
    );
    fs::rename(&inside, &outside).unwrap();
    std::os::unix::fs::symlink(outside, inside).unwrap();
    assert_eq!(
        gate_in(folder.path(), &[]),
        (1, json!(["invalid", "verified"]), json!([]))
    );
}

#[test]
fn a_dropped_finding_is_noticed_until_every_trace_is_gone() {
    let artifact = Bundle::new().artifact();
    let traces = [
        "invalid: the SARIF disagrees on My Book.cs:1".to_owned(),
        "invalid: the findings are not the listed stalls".to_owned(),
        format!("invalid: no finding names {artifact}"),
        "invalid: facts.cbor holds a method that no finding cites".to_owned(),
    ];
    let erasers: [&dyn Fn(&mut Bundle); 4] = [
        &|it| it.report["findings"] = json!([]),
        &|it| _ = it.results().remove(0),
        &|it| it.report["loops"] = json!([]),
        &|it| _ = it.files.remove(&artifact),
    ];
    for last in 0..erasers.len() {
        let outcome = gate(|bundle| erasers[..=last].iter().for_each(|erase| erase(bundle)));
        assert_eq!(outcome, (1, json!(["verified"]), json!(traces[last..])));
    }
}

#[test]
fn the_sarif_must_tell_the_same() {
    let step = "/codeFlows/0/threadFlows/0/locations/1/location";
    for (pointer, value) in [
        ("/ruleId", json!("PRG002")),
        ("/message/text", json!("harmless")),
        (
            "/locations/0/physicalLocation/artifactLocation/uri",
            json!("Other.cs"),
        ),
        ("/locations/0/physicalLocation/region/startLine", json!(6)),
        ("/locations/0/physicalLocation/region/endColumn", json!(6)),
        ("/codeFlows/0/threadFlows/0/locations", json!([])),
        (&format!("{step}/message/text"), json!("break")),
        (
            &format!("{step}/physicalLocation/region/startLine"),
            json!(1),
        ),
        ("/partialFingerprints", json!({})),
        ("/suppressions", json!([{"kind": "external"}])),
        (
            "/properties/own.derivation.certificateDigest",
            json!("blake3:0"),
        ),
        ("/properties/own.derivation.factsDigest", json!("blake3:0")),
        (
            "/properties/own.derivation.conclusionDigest",
            json!("blake3:0"),
        ),
    ] {
        check_fault("invalid: the SARIF disagrees on Worker.cs:5", |it| {
            *it.results()[0].pointer_mut(pointer).unwrap() = value
        });
    }
    check_fault(
        "invalid: the SARIF has other results than findings.json",
        |it| it.results().extend_from_within(..1),
    );
}

#[test]
fn only_a_complete_run_passes() {
    let failed = |it: &mut Bundle, status| {
        it.report["status"] = json!(status);
        it.sarif["runs"][0]["invocations"][0]["executionSuccessful"] = json!(false);
    };
    check_fault("invalid: the run was incomplete", |it| {
        failed(it, "incomplete")
    });
    check_fault("invalid: the analysis was disabled", |it| {
        failed(it, "disabled")
    });
    check_fault("invalid: the SARIF tells of another run", |it| {
        failed(it, "complete")
    });
    check_fault("invalid: the run that writes it has not finished", |it| {
        _ = it.files.insert(".unfinished".into(), vec![])
    });
    check_fault("missing-artifact: facts.cbor is missing", |it| {
        _ = it.files.remove("facts.cbor")
    });
    check_fault("invalid: a suppression and its reason do not match", |it| {
        it.finding()["suppression"] = json!("later");
        it.results()[0]["suppressions"] = json!([{"justification": "later"}]);
    });
    let newer = gate(|it| it.report = json!({"schema": "own/progress-report/v2"}));
    let fault = "unsupported: unknown schema own/progress-report/v2";
    assert_eq!(newer, (3, json!([]), json!([fault])));
}

#[test]
fn the_auditors_facts_and_source_outrank_the_bundles() {
    let folder = tempfile::tempdir().unwrap();
    Bundle::new().write(&folder.path().join("bundle"));
    let inputs = certificates().join("inputs");
    let (facts, source) = (inputs.join("facts.cbor"), inputs.join("source"));
    for (option, path, state) in [
        ("--facts", facts, "invalid"),
        ("--source", source, "digest-mismatch"),
    ] {
        let outcome = gate_in(folder.path(), &[option, path.to_str().unwrap()]);
        assert_eq!(outcome, (1, json!(["verified", state]), json!([])));
    }
}
