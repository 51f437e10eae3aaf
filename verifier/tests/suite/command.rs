//! `prg-verify` on single certificates: what it prints, and its exit codes.

use std::fs;
use std::path::Path;
use std::process::Command;

use prg_schema::digest::Digest;
use serde_json::{Value, json};

use crate::cases::{FACTS, worker};
use crate::results::certificates;

pub const BINARY: &str = env!("CARGO_BIN_EXE_prg-verify");
const VALID: &str = "valid/continue-bypasses-dequeue.cbor";
const INVALID: &str = "invalid/counter-advances.cbor";
const UNSUPPORTED: &str = "unsupported/next-schema.cbor";

/// The exit code, standard output and standard error.
pub fn run_in(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(BINARY)
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

fn run(arguments: &[&str]) -> (i32, String, String) {
    run_in(&certificates(), arguments)
}

fn json_of(arguments: &[&str]) -> Value {
    serde_json::from_str(&run(&[arguments, &["--format", "json"]].concat()).1).unwrap()
}

#[test]
fn the_gravest_result_is_the_exit_code() {
    for (arguments, code) in [
        (&[VALID][..], 0),
        (&[VALID, UNSUPPORTED], 3),
        (&[INVALID, UNSUPPORTED, VALID], 1),
        (&["invalid/digest-of-another-body.cbor"], 1),
        (&["invalid/unknown-rule.cbor"], 1),
        (&["invalid/forged-method.cbor", "--facts", FACTS], 1),
        (&[VALID, "--source", "valid"], 1),
        (&["show", INVALID], 1),
        (&[], 2),
        (&[VALID, "--facts", VALID], 2),
        (&[VALID, "--source", VALID], 2),
        (&["gate", "absent"], 2),
        (&["valid"], 2),
        (&[INVALID, "show", VALID], 2),
    ] {
        assert_eq!(run(arguments).0, code, "{arguments:?}");
    }
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_still_verified() {
    let (code, out, error) = run(&["absent.cbor", INVALID]);
    let rejection = "invalid: step 5: %4 of frame 1 does not come back to its value [StateChanged]";
    assert_eq!((code, out), (2, format!("{INVALID}: {rejection}\n")));
    assert!(error.starts_with("error: absent.cbor: "), "{error}");
}

#[test]
fn show_prints_the_result_and_all_of_the_certificate() {
    insta::assert_snapshot!(run(&["show", VALID]).1);
}

#[test]
fn show_gives_the_body_as_json() {
    assert_eq!(
        json_of(&["show", VALID])["body"]["witness"],
        json!(worker().body().witness)
    );
    let wide = run(&["show", "valid/arithmetic-wraps.cbor", "--format", "json"]).1;
    assert!(wide.contains(&i128::MIN.to_string()));
}

#[test]
fn json_has_each_result_and_the_facts_that_it_rests_on() {
    let plain = json_of(&[VALID, INVALID]);
    assert_eq!(
        (&plain["facts"], &plain["source_checked"]),
        (&json!("embedded"), &json!(false))
    );
    assert_eq!(plain["results"][0]["finding"]["line"], 5);
    let rejection = &plain["results"][1];
    let told = json!([
        rejection["file"],
        rejection["status"],
        rejection["error"],
        rejection["step"]
    ]);
    assert_eq!(told, json!([INVALID, "invalid", "StateChanged", 5]));

    let audited = json_of(&[VALID, "--facts", FACTS, "--source", "inputs/source"]);
    assert_eq!(
        (&audited["facts"], &audited["source_checked"]),
        (&json!("supplied"), &json!(true))
    );
}

#[test]
fn source_files_match_whatever_their_line_endings() {
    let text = fs::read_to_string(certificates().join("inputs/source/Worker.cs")).unwrap();
    let (folder, certificate) = (tempfile::tempdir().unwrap(), certificates().join(VALID));
    for (ending, code) in [("\r\n", 0), ("\r", 0), ("\n\r", 1), (" ", 1)] {
        fs::write(folder.path().join("Worker.cs"), text.replace('\n', ending)).unwrap();
        let arguments = [certificate.to_str().unwrap(), "--source", "."];
        assert_eq!(run_in(folder.path(), &arguments).0, code, "{ending:?}");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let digest =
            |text: &str| Digest::of_source(&Vec::from_iter(text.encode_utf16().flat_map(order)));
        assert_eq!(digest("\u{FEFF}a\r\nb"), digest("\u{FEFF}a\nb"));
        assert_ne!(digest("\u{FEFF}\u{010D}"), digest("\u{FEFF}\u{010A}"));
    }
}

#[test]
fn text_from_a_certificate_cannot_steer_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = worker().forge(|body| body.sources[0].title = "é\u{1B}[2J\n\u{202E}".into());
    fs::write(folder.path().join("c"), bytes).unwrap();
    let out = run_in(folder.path(), &["c"]).1;
    let conclusion = r"  conclusion  PRG001 at Worker.cs:5, in é\u{1b}[2J\n\u{202e}";
    assert_eq!(out.lines().nth(1), Some(conclusion));
}
