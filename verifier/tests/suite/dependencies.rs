//! The verifier stays small, and independent of the producer and the frontend.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// What a package needs to build, on any platform and under any name.
fn dependencies(package: &str) -> Vec<String> {
    let metadata = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(metadata).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let all = &packages.find(|it| it["name"] == package).unwrap()["dependencies"];
    let built = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["kind"] != "dev");
    built
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The lines that are neither blank nor comments.
fn n_lines(path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .map(|entry| n_lines(&entry.unwrap().path()))
            .sum();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
        .count()
}

#[test]
fn the_verifier_depends_on_the_schema_and_a_few_crates() {
    assert_eq!(
        dependencies("prg-verifier"),
        ["clap", "prg-schema", "serde", "serde_json", "thiserror"]
    );
    assert_eq!(
        dependencies("prg-schema"),
        ["blake3", "ciborium", "ciborium-ll", "serde", "thiserror"]
    );
}

#[test]
fn the_verifier_can_be_read_in_an_hour() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (kernel, all) = (n_lines(&source.join("kernel")), n_lines(&source));
    assert!(
        kernel <= 1600 && all <= 2600,
        "{kernel} lines in the kernel, {all} in all"
    );
}
