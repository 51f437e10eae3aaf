//! What `prg-verify` says, as lines for a person and as JSON.

use std::path::Path;

use prg_schema::certificate::Body;
use prg_verifier::gate::Outcome;
use prg_verifier::{Audit, Rejection, Status, Verified};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Format;

#[derive(Default, Serialize)]
pub struct Output {
    #[serde(skip)]
    lines: Vec<String>,
    #[serde(flatten)]
    json: Value,
    results: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

impl Output {
    pub fn certificate(
        &mut self,
        file: &Path,
        result: &Result<Verified, Rejection>,
        audit: &Audit,
    ) -> Status {
        let file = file.to_string_lossy();
        let verified = match result {
            Ok(verified) => verified,
            Err(rejection @ Rejection { error, step, .. }) => {
                let status = error.status().name();
                self.lines.push(format!("{file}: {status}: {rejection}"));
                self.results.push(json!({
                    "file": file, "status": status,
                    "error": error.name(), "step": step, "reason": rejection.to_string(),
                }));
                return error.status();
            }
        };
        let (claim, state, rules) = (verified.claim(), verified.state(), verified.rule_chain());
        let assumptions = Vec::from_iter(verified.assumptions().iter().map(ToString::to_string));
        self.lines
            .push(format!("{file}: verified derivation over canonical facts"));
        let place = format!("{}:{}", claim.path, claim.span.line);
        self.field(
            "conclusion",
            [format!("{} at {place}, in {}", claim.rule, claim.method)],
        );
        self.field("", [claim.message.clone()]);
        let steps = claim
            .flow
            .iter()
            .map(|it| (it, "  ".repeat(it.depth as usize)));
        self.field(
            "flow",
            steps.map(|(it, indent)| format!("{indent}{}:{}: {}", it.path, it.span.line, it.label)),
        );
        self.field("state", state.clone());
        self.field("rules", [rules.join(", ")]);
        self.field("assumes", assumptions.clone());
        self.basis(audit);
        self.results.push(json!({
            "file": file, "status": Status::Verified.name(), "finding": claim, "state": state,
            "rules": rules, "assumptions": assumptions, "derivation": verified.derivation(),
        }));
        Status::Verified
    }

    pub fn gate(&mut self, outcome: &Outcome, audit: &Audit) -> Status {
        for (finding, result) in &outcome.findings {
            let (claim, fault) = (&finding.claim, result.as_ref().err());
            let status = fault.map_or(Status::Verified, |fault| fault.0).name();
            let suppression = finding.standing.suppression.as_ref();
            let note = fault.map(|it| format!(": {}", it.1));
            let note = note
                .or(suppression.map(|it| format!(", suppressed: {it}")))
                .unwrap_or_default();
            self.lines.push(format!(
                "{}:{}: {} {status}{note}",
                claim.path, claim.span.line, claim.rule
            ));
            self.results.push(json!({
                "rule": claim.rule, "path": claim.path, "line": claim.span.line,
                "fingerprint": claim.fingerprint, "suppression": suppression,
                "status": status, "reason": fault.map(|fault| &fault.1),
            }));
        }
        let faults = outcome
            .faults
            .iter()
            .map(|(status, why)| format!("{}: {why}", status.name()));
        self.json["faults"] = faults.clone().collect();
        self.lines.extend(faults);
        let (status, total) = (outcome.status(), outcome.findings.len());
        let n_verified = outcome
            .findings
            .iter()
            .filter(|(_, result)| result.is_ok())
            .count();
        self.lines.push(format!(
            "bundle {}: {n_verified} of {total} findings verified",
            status.name()
        ));
        self.json["status"] = status.name().into();
        self.basis(audit);
        status
    }

    fn basis(&mut self, audit: &Audit) {
        let source = if audit.source.is_some() {
            "checked"
        } else {
            "not checked"
        };
        self.field(
            "facts",
            [format!("{}; source files {source}", audit.basis())],
        );
        self.json["facts"] = audit.basis().into();
        self.json["source_checked"] = audit.source.is_some().into();
    }

    fn field(&mut self, mut name: &str, values: impl IntoIterator<Item = String>) {
        for value in values {
            self.lines.push(format!("  {name:12}{value}"));
            name = "";
        }
    }

    pub fn render(&self, format: Format) -> serde_json::Result<String> {
        let body = self.body.as_ref().map(Body::to_string).unwrap_or_default();
        let lines = self.lines.iter().map(String::as_str).chain(body.lines());
        match format {
            Format::Human => Ok(lines.map(|line| printable(line) + "\n").collect()),
            Format::Json => Ok(serde_json::to_string_pretty(self)? + "\n"),
        }
    }
}

/// Escapes what could steer a terminal, or hide or reorder text.
pub fn printable(text: &str) -> String {
    let escape = |it: char| {
        if "\"'\\".contains(it) {
            it.to_string()
        } else {
            it.escape_debug().to_string()
        }
    };
    text.chars().map(escape).collect()
}
