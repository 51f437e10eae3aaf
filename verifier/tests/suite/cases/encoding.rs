//! Bytes that are not one canonical certificate of this version, and one that is written by hand.

use ciborium::Value as Cbor;
use prg_schema::cbor;
use prg_schema::digest::Digest;
use serde_json::{Value as Json, json};

use super::{Cases, worker};
use crate::draft::*;

/// Encodes as SPEC.md says, with none of the schema's types.
fn canonical(json: &Json) -> Vec<u8> {
    fn sort_keys(value: &mut Cbor) {
        match value {
            Cbor::Array(items) => items.iter_mut().for_each(sort_keys),
            Cbor::Map(entries) => {
                entries.sort_by_key(|(key, _)| key.as_text().map(|it| (it.len(), it.to_owned())));
                entries.iter_mut().for_each(|(_, item)| sort_keys(item));
            }
            _ => {}
        }
    }
    let mut value = Cbor::serialized(json).unwrap();
    sort_keys(&mut value);
    cbor::encode(&value).unwrap()
}

fn seal(mut body: Json, schema: &str, vocabulary: &str) -> Vec<u8> {
    body["facts_digest"] = json!(Digest::of(&canonical(&body["facts"])));
    let digest = Digest::of(&canonical(&body));
    canonical(&json!({"body": body, "digest": digest, "schema": schema, "vocabulary": vocabulary}))
}

fn from_the_spec() -> Json {
    serde_json::from_str(include_str!("../../../../certificates/from-the-spec.json")).unwrap()
}

fn edited(change: impl FnOnce(&mut Json)) -> Vec<u8> {
    let mut body = from_the_spec();
    change(&mut body);
    seal(body, "own/derivation/v1", "own.progress/v1")
}

fn replaced(old: &[u8], new: &[u8]) -> Vec<u8> {
    let bytes = edited(|_| {});
    let at = bytes
        .windows(old.len())
        .position(|window| window == old)
        .unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn every_type_declares_its_fields_in_canonical_order() {
    let body = worker().answer(Null).body();
    let file: Json = json!(prg_schema::extraction::Extraction::<u8, u8, u8>::new(
        vec![],
        vec![],
        vec![]
    ));
    let certificate = Certificate::new(body).unwrap();
    assert_eq!(
        cbor::encode(&certificate).unwrap(),
        canonical(&json!(certificate))
    );
    assert_eq!(super::facts_file(&[]), canonical(&file));
}

pub fn add(cases: &mut Cases) {
    let plain = edited(|_| {});
    cases.valid("written-from-the-spec", plain.clone());

    let mut loose = |name, bytes: Vec<u8>| {
        cases.reject(name, "NotCanonical", bytes);
    };
    loose("cbor-trailing-byte", [&plain[..], &[0]].concat());
    loose(
        "cbor-indefinite-map",
        [&[0xBF], &plain[1..], &[0xFF]].concat(),
    );
    loose(
        "cbor-self-described-tag",
        [&[0xD9, 0xD9, 0xF7], &plain[..]].concat(),
    );
    loose(
        "cbor-overlong-integer",
        replaced(b"n_rounds\x01", b"n_rounds\x18\x01"),
    );
    loose(
        "cbor-small-bignum",
        replaced(b"n_rounds\x01", b"n_rounds\xC2\x41\x01"),
    );
    loose(
        "cbor-bytes-for-an-array",
        replaced(b"path\x83\x01", b"path\x43\x01"),
    );
    loose(
        "cbor-undefined-for-null",
        replaced(b"handler\xF6", b"handler\xF7"),
    );
    loose(
        "cbor-unsorted-keys",
        replaced(b"\x64line\x03\x66column\x11", b"\x66column\x11\x64line\x03"),
    );
    loose(
        "cbor-missing-null",
        edited(|it| {
            it["facts"]["methods"][0]["blocks"][3] = json!({"ops": [], "exit": {"jump": 1}})
        }),
    );

    let mut malformed = |name, bytes: Vec<u8>| {
        cases.reject(name, "Malformed", bytes);
    };
    malformed("cbor-empty-file", vec![]);
    malformed("cbor-truncated", plain[..plain.len() / 2].to_vec());
    malformed(
        "cbor-json-text",
        br#"{"schema": "own/derivation/v1"}"#.to_vec(),
    );
    malformed(
        "cbor-invalid-utf8",
        replaced(b"Counter.cs", b"Counter.c\xFF"),
    );
    malformed(
        "cbor-duplicate-key",
        replaced(
            b"\xA1\x64path\x83\x01\x02\x03",
            b"\xA2\x64path\x80\x64path\x83\x01\x02\x03",
        ),
    );
    malformed(
        "cbor-huge-declared-array",
        replaced(b"path\x83", b"path\x9B\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF"),
    );
    malformed(
        "cbor-huge-declared-text",
        replaced(b"\x6ACounter.cs", b"\x7B\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF"),
    );
    malformed(
        "assumption-stated-by-the-producer",
        edited(|it| it["assumptions"] = json!(["i stays 0"])),
    );
    malformed(
        "unknown-operation",
        edited(|it| it["facts"]["methods"][0]["blocks"][4]["ops"][0] = json!({"skip": []})),
    );
    malformed(
        "negative-index",
        edited(|it| it["witness"]["arrival"] = json!(-1)),
    );

    cases.reject(
        "unknown-rule",
        "UnknownRule",
        edited(|it| it["steps"][2]["rule"] = json!({"CFG.TRUST": {}})),
    );
    let (schema, vocabulary) = ("own/derivation/v2", "own.progress/v2");
    let other_body = json!({"proof": [1, 2]});
    cases.reject(
        "next-schema",
        "UnknownSchema",
        seal(from_the_spec(), schema, VOCABULARY),
    );
    cases.reject(
        "next-schema-with-another-body",
        "UnknownSchema",
        seal(other_body, schema, vocabulary),
    );
    cases.reject(
        "next-vocabulary",
        "UnknownVocabulary",
        seal(from_the_spec(), SCHEMA, vocabulary),
    );
    let mut other_rule = from_the_spec();
    other_rule["steps"][2]["rule"] = json!({"CFG.SWITCH": {}});
    cases.reject(
        "next-vocabulary-with-another-rule",
        "UnknownVocabulary",
        seal(other_rule, SCHEMA, vocabulary),
    );

    cases.reject(
        "digest-of-another-body",
        "WrongDigest",
        replaced(b"Counter.cs", b"Another.cs"),
    );
    let stale_facts = cbor::encode(&Certificate::new(worker().body()).unwrap()).unwrap();
    cases.reject("digest-of-other-facts", "WrongDigest", stale_facts);

    let mut forged = |name, error, change: fn(&mut Body)| {
        cases.reject(name, error, worker().forge(change));
    };
    forged("methods-out-of-order", "Unordered", |it| {
        it.facts.methods.reverse()
    });
    forged("classes-out-of-order", "Unordered", |it| {
        it.facts.classes.reverse()
    });
    forged("method-cited-twice", "Unordered", |it| {
        it.facts.methods.push(returning("Peek", num(0)))
    });
    forged("source-listed-twice", "Unordered", |it| {
        it.sources.push(it.sources[0].clone())
    });
    forged("file-listed-twice", "Unordered", |it| {
        it.files.push(it.files[0].clone())
    });
    forged("head-without-source", "BadSideTable", |it| {
        it.sources.clear()
    });
    forged("source-without-the-loop", "BadSideTable", |it| {
        it.sources[0].loops.clear()
    });
    forged("source-of-an-uncited-method", "BadSideTable", |it| {
        it.sources.push(MethodSource {
            method: "Other".into(),
            ..it.sources[0].clone()
        });
    });
}
