//! The verifier's result for a vector, in the shape of `certificates/expected.json`.

use std::path::{Path, PathBuf};

use prg_verifier::{Audit, FactsIndex};
use serde_json::{Value, json};

pub fn certificates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("certificates")
}

/// `facts` and `source` are what the options of those names get, relative to `certificates/`.
pub fn result_of(bytes: &[u8], [facts, source]: [Option<&str>; 2]) -> Value {
    let mut audit = Audit::default();
    audit.supplied = facts.map(|path| FactsIndex::read(certificates().join(path)).unwrap());
    audit.source = source.map(|path| certificates().join(path).canonicalize().unwrap());
    let mut result = match audit.verify(bytes) {
        Ok(verified) => json!({
            "status": "verified",
            "finding": verified.claim(),
            "conclusion_digest": verified.conclusion().digest,
            "rules": verified.rule_chain(),
            "state": verified.state(),
            "assumptions": Value::from_iter(verified.assumptions().iter().map(ToString::to_string)),
        }),
        Err(rejection) => json!({
            "status": rejection.error.status().name(),
            "error": rejection.error.name(),
            "reason": rejection.to_string(),
        }),
    };
    for (option, path) in [("facts", facts), ("source", source)] {
        if let Some(path) = path {
            result[option] = path.into();
        }
    }
    result
}
