//! Keeps `certificates/` equal to the cases. With `PRG_UPDATE_VECTORS=1`, it writes them there.

use std::collections::BTreeMap;
use std::{env, fs};

use crate::cases::{self, Case};
use crate::results::{certificates, result_of};

#[test]
fn the_vectors_are_the_cases_and_get_the_stated_errors() {
    let is_updating = env::var_os("PRG_UPDATE_VECTORS").is_some();
    let check = |file: &str, bytes: &[u8]| {
        let path = certificates().join(file);
        if is_updating {
            fs::write(&path, bytes).unwrap();
        }
        assert!(
            fs::read(path).is_ok_and(|it| it == bytes),
            "{file} is out of date"
        );
    };
    check(cases::FACTS, &cases::facts_file(&[cases::worker().body()]));

    let mut expected = BTreeMap::new();
    let mut wrong = Vec::new();
    for Case {
        name,
        error,
        bytes,
        inputs,
    } in cases::all()
    {
        let result = result_of(&bytes, inputs);
        if result["error"].as_str() != error {
            wrong.push(format!("{name}: {} instead of {error:?}", result["reason"]));
        }
        let folder = match error {
            None => "valid",
            Some("UnknownSchema" | "UnknownVocabulary") => "unsupported",
            Some(_) => "invalid",
        };
        let file = format!("{folder}/{name}.cbor");
        check(&file, &bytes);
        assert!(
            expected.insert(file, result).is_none(),
            "two cases are called {name}"
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");

    let lines: Vec<_> = expected
        .iter()
        .map(|(file, result)| format!("{file:?}: {result}"))
        .collect();
    check(
        "expected.json",
        format!("{{\n{}\n}}\n", lines.join(",\n")).as_bytes(),
    );
    for folder in ["valid", "invalid", "unsupported"] {
        for entry in fs::read_dir(certificates().join(folder)).unwrap() {
            let file = format!("{folder}/{}", entry.unwrap().file_name().display());
            assert!(expected.contains_key(&file), "{file} has no case");
        }
    }
}
