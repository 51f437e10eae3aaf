//! The accepted findings, in OwnAudit's record shape.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Finding, Outcome, Replayed};
use crate::Status;

const TOOL: &str = "own-progress";
/// OwnAudit's gate blocks on a category that it does not know, and lets an uncategorised rule pass.
const CATEGORY: (u32, &str) = (16, "non-progress-loop");

impl Outcome {
    /// OwnAudit's `findings.json`, if the whole bundle is verified. `basis` names the facts.
    pub fn accepted(&self, basis: &str) -> Option<Value> {
        (self.status() == Status::Verified).then_some(())?;
        let mut records = Vec::new();
        let mut suppressed_by: BTreeMap<_, usize> = BTreeMap::new();
        for (finding, result) in &self.findings {
            match &finding.standing.suppression {
                Some(reason) => *suppressed_by.entry(reason).or_default() += 1,
                None => records.push(record(finding, result.as_ref().ok()?, basis)),
            }
        }
        let (total, kept) = (self.findings.len(), records.len());
        let mut accepted = json!({"coverage": {
            "tools": [TOOL], "total": total, "kept": kept,
            "suppressed": total - kept, "suppressed_by": suppressed_by,
            "analysis_skipped": 0, "analysis_skipped_by": {},
            "by_category": {CATEGORY.0.to_string(): kept}, "uncategorized_rules": {},
        }});
        accepted["findings"] = records.into();
        Some(accepted)
    }
}

fn record(
    Finding {
        claim, derivation, ..
    }: &Finding,
    replayed: &Replayed,
    basis: &str,
) -> Value {
    let step = |path, line, label| json!({"path": path, "line": line, "label": label});
    let flow = claim
        .flow
        .iter()
        .map(|it| step(&it.path, it.span.line, &it.label));
    let evidence = replayed
        .evidence
        .iter()
        .map(|label| step(&claim.path, claim.span.line, label));
    let mut derivation = json!(derivation);
    derivation["producer_verification"] = "producer-claimed-valid".into();
    derivation["consumer_verification"] = Status::Verified.name().into();
    derivation["facts"] = basis.into();
    json!({
        "tool": TOOL, "path": claim.path, "line": claim.span.line, "rule": claim.rule,
        "category": CATEGORY.0, "category_name": CATEGORY.1, "resource": claim.resource,
        "suppressed": false, "suppress_reason": "", "message": claim.tagged_message(),
        "fingerprint": claim.fingerprint, "derivation": derivation,
        "flow": Value::from_iter(flow), "evidence": Value::from_iter(evidence),
    })
}
