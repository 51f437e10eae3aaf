//! Holds the verifier to `certificates/expected.json`, as any other verifier can be.

mod results;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use results::{certificates, result_of};

fn expected() -> BTreeMap<String, Value> {
    serde_json::from_slice(&fs::read(certificates().join("expected.json")).unwrap()).unwrap()
}

#[test]
fn each_vector_gets_its_result() {
    for (file, expected) in expected() {
        let bytes = fs::read(certificates().join(&file)).unwrap();
        let inputs = [expected["facts"].as_str(), expected["source"].as_str()];
        assert_eq!(result_of(&bytes, inputs), expected, "{file}");
    }
}

#[test]
fn the_vectors_have_every_error_of_the_specification_and_no_other() {
    let spec = fs::read_to_string(certificates().join("../SPEC.md")).unwrap();
    let table = spec
        .lines()
        .skip_while(|line| *line != "| Stage | Errors |");
    let rows = table.take_while(|line| !line.is_empty());
    let specified: BTreeSet<_> = rows
        .flat_map(|row| row.split('`').skip(1).step_by(2))
        .collect();

    let expected = expected();
    let errors: Vec<_> = expected
        .values()
        .filter_map(|it| it["error"].as_str())
        .collect();
    assert!(
        errors.len() > expected.len() / 2,
        "most vectors are rejections"
    );
    assert_eq!(BTreeSet::from_iter(errors), specified);
}
