//! A file as people really save it gives the same result as a clean one.

use prg_tests::{Project, column};
use serde_json::{Value, json};

use crate::samples::{self, STALLS};

/// [`STALLS`] with text outside ASCII in a comment and in a string, on the same lines.
fn accented() -> String {
    let with_comment = STALLS.replace("class Worker", "class Worker // café");
    with_comment.replace("queue.Dequeue();", "queue.Dequeue(); Log(\"déjà vu\");")
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|it| it as u8).collect()
}

/// The findings and verdicts, after the gate has held the certificates against the file.
fn result(path: &str, bytes: &[u8], options: &[&str]) -> Value {
    let project = Project::new(&[]);
    project.write(path, bytes);
    let run = project.prove(&[&["."], options].concat()).exits(1);
    assert_eq!(run.stderr, "");
    project
        .verify(&["gate", "prg-out", "--source", "."])
        .exits(0);
    let report = project.report();
    let fields = ["path", "line", "message", "fingerprint", "flow"];
    json!([
        fields.map(|field| column(&report["findings"], field)),
        report["loops"]
    ])
}

#[test]
fn every_saved_form_gives_the_same_result() {
    let text = accented();
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    let clean = result("Worker.cs", text.as_bytes(), &[]);
    let forms: [(&str, Vec<u8>, &[&str]); 11] = [
        ("byte order mark", format!("\u{FEFF}{text}").into(), &[]),
        ("CRLF", windows.clone().into(), &[]),
        ("CR", text.replace('\n', "\r").into(), &[]),
        ("no final line break", text.trim_end().into(), &[]),
        (
            "Ctrl-Z",
            format!("{windows}#region\r\n#endregion\x1A").into(),
            &[],
        ),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes), &[]),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes), &[]),
        (
            "UTF-16, named",
            utf16(&text, u16::to_le_bytes),
            &["--encoding", "utf-16le"],
        ),
        ("code page", latin1(&windows), &[]),
        (
            "code page, named",
            latin1(&windows),
            &["--encoding", "windows-1252"],
        ),
        (
            "a mark outranks the option",
            marked.clone().into(),
            &["--encoding", "shift_jis"],
        ),
    ];
    for (form, bytes, options) in forms {
        assert_eq!(result("Worker.cs", &bytes, options), clean, "{form}");
    }
}

#[test]
fn names_and_paths_need_not_be_ascii() {
    let found = result(
        "données/作業 1.cs",
        samples::with_queue_named("очередь").as_bytes(),
        &[],
    );
    assert_eq!(found[0][0], json!(["données/作業 1.cs"]));
    assert!(found[0][2][0].as_str().unwrap().contains("'очередь.Count'"));
}

/// Two different letters both decode to U+FFFD. Taken as known, they would be equal, and the
/// loop would seem to spin.
#[test]
fn text_that_did_not_decode_is_not_a_known_value() {
    for test in ["'é' == 'è'", "\"é\"[0] == \"è\"[0]"] {
        let project = Project::new(&[]);
        project.write(
            "Worker.cs",
            latin1(&STALLS.replace("queue.Peek() < 0", test)),
        );
        project.prove(&["."]).exits(0);
        assert_eq!(
            column(&project.report()["loops"], "verdict"),
            json!(["skipped"])
        );
    }
}

#[test]
fn a_name_that_did_not_decode_asks_for_the_encoding() {
    let project = Project::new(&[]);
    project.write("Worker.cs", latin1(&samples::with_queue_named("été")));
    assert_eq!(
        project
            .prove(&["."])
            .exits(0)
            .stderr
            .lines()
            .next()
            .unwrap(),
        "warning: Worker.cs:5: has bytes that did not decode (name its encoding with --encoding)"
    );
}

#[test]
fn a_project_saved_on_windows() {
    let project = Project::new(&[("src/Worker.cs", &format!("#if ON\n{STALLS}#endif"))]);
    let text = "\u{FEFF}<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n<Project>\r\n\
        <PropertyGroup><DefineConstants>ON</DefineConstants></PropertyGroup>\r\n\
        <ItemGroup><Compile Include=\"..\\SRC\\worker.cs\" /></ItemGroup></Project>\x1A";
    project.write("app/App.csproj", utf16(text, u16::to_le_bytes));
    project.prove(&["app/App.csproj"]).exits(1);
    assert_eq!(
        column(&project.report()["findings"], "path"),
        json!(["src/Worker.cs"])
    );
}
