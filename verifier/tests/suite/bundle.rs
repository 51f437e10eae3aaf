//! A sound bundle, written by hand for a test to spoil.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use prg_schema::report::{Claim, Coverage, Derivation, REPORT_SCHEMA, SARIF_FINGERPRINT, path_uri};
use prg_schema::source::Span;
use serde_json::{Value, json};

use crate::cases::{facts_file, worker};
use crate::draft::*;

pub struct Bundle {
    pub report: Value,
    pub sarif: Value,
    /// All other files, by path.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// A getter that names itself.
pub fn getter() -> Draft {
    recursive([block([call(None, "Title.get", [])], Exit::Halt)]).with(|body| {
        let name = Name::from("Title.get");
        (body.witness.entry, body.witness.head.method) = (name.clone(), name.clone());
        (body.facts.methods[0].name, body.sources[0].method) = (name.clone(), name);
        body.sources[0].path = "My Book.cs".into();
    })
}

impl Bundle {
    /// Has the worker's loop as a finding, and the getter as a suppressed one.
    pub fn new() -> Self {
        let report = json!({
            "schema": REPORT_SCHEMA, "status": "complete", "problems": [], "unproved": [], "fixed": [],
            "coverage": Coverage::default(),
        });
        let run = json!({"invocations": [{"executionSuccessful": true}], "results": []});
        let facts = (
            "facts.cbor".to_owned(),
            facts_file(&[worker().body(), getter().body()]),
        );
        let mut bundle = Self {
            report,
            sarif: json!({"runs": [run]}),
            files: [facts].into(),
        };
        bundle.add(worker().into(), ["findings", "loops"], None);
        bundle.add(
            getter().into(),
            ["suppressed", "recursions"],
            Some("never called"),
        );
        bundle
    }

    fn add(&mut self, bytes: Vec<u8>, [findings, listings]: [&str; 2], suppression: Option<&str>) {
        let verified = prg_verifier::verify(&bytes).unwrap();
        let (claim, derivation) = (verified.claim(), verified.derivation());
        let mut finding = json!(claim);
        finding["derivation"] = json!(derivation);
        finding["suppression"] = json!(suppression);
        self.report[findings] = json!([finding]);
        self.report[listings] = json!([{
            "path": claim.path, "line": claim.span.line, "column": claim.span.column,
            "kind": "while", "verdict": "stall", "finding": claim.fingerprint,
        }]);
        self.results()
            .push(sarif_result(&claim, &derivation, suppression));
        self.files.insert(derivation.artifact, bytes);
    }

    pub fn finding(&mut self) -> &mut Value {
        &mut self.report["findings"][0]
    }

    pub fn artifact(&mut self) -> String {
        self.finding()["derivation"]["artifact"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn results(&mut self) -> &mut Vec<Value> {
        self.sarif["runs"][0]["results"].as_array_mut().unwrap()
    }

    pub fn write(&self, folder: &Path) {
        fs::create_dir_all(folder.join("derivations")).unwrap();
        fs::write(folder.join("findings.json"), self.report.to_string()).unwrap();
        fs::write(folder.join("findings.sarif"), self.sarif.to_string()).unwrap();
        for (path, bytes) in &self.files {
            fs::write(folder.join(path), bytes).unwrap();
        }
    }
}

fn sarif_result(claim: &Claim, derivation: &Derivation, suppression: Option<&str>) -> Value {
    let place = |path: &str, span: Span| {
        json!({
            "artifactLocation": {"uri": path_uri(path)},
            "region": {"startLine": span.line, "startColumn": span.column, "endLine": span.end_line, "endColumn": span.end_column},
        })
    };
    let steps = claim.flow.iter().map(|step| json!({
        "location": {"physicalLocation": place(&step.path, step.span), "message": {"text": step.label}},
    }));
    json!({
        "ruleId": claim.rule,
        "message": {"text": claim.tagged_message()},
        "locations": [{"physicalLocation": place(&claim.path, claim.span)}],
        "codeFlows": [{"threadFlows": [{"locations": Value::from_iter(steps)}]}],
        "partialFingerprints": {SARIF_FINGERPRINT: claim.fingerprint},
        "suppressions": Value::from_iter(suppression.map(|it| json!({"kind": "inSource", "justification": it}))),
        "properties": {
            "own.derivation.certificateDigest": derivation.certificate_digest,
            "own.derivation.factsDigest": derivation.facts_digest,
            "own.derivation.conclusionDigest": derivation.conclusion_digest,
        },
    })
}
