//! What `prg-verify` says, as lines for a person and as JSON.

use std::fmt::Display;
use std::path::Path;

use prg_schema::certificate::Body;
use prg_verifier::gate::Outcome;
use prg_verifier::{Audit, Status, Verified};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Format;

#[derive(Default, Serialize)]
pub struct Output {
    #[serde(skip)]
    lines: Vec<String>,
    facts: &'static str,
    source_checked: bool,
    #[serde(flatten)]
    bundle: Value,
    results: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

impl Output {
    pub fn new(audit: &Audit) -> Self {
        Self {
            facts: audit.basis(),
            source_checked: audit.source.is_some(),
            ..Self::default()
        }
    }

    pub fn certificate(&mut self, file: &Path, bytes: &[u8], audit: &Audit) -> Status {
        let file = file.to_string_lossy();
        let rejection = match audit.verify(bytes) {
            Ok(verified) => return self.verified(&file, &verified),
            Err(rejection) => rejection,
        };
        let status = rejection.error.status();
        self.say(format!("{file}: {}: {rejection}", status.name()));
        self.results.push(json!({
            "file": file, "status": status.name(), "error": rejection.error.name(),
            "step": rejection.step, "reason": rejection.to_string(),
        }));
        status
    }

    fn verified(&mut self, file: &str, verified: &Verified) -> Status {
        let (claim, state, rules) = (verified.claim(), verified.state(), verified.rule_chain());
        let assumptions = Vec::from_iter(verified.assumptions().iter().map(ToString::to_string));
        let place = format!("{}:{}", claim.path, claim.span.line);
        let conclusion = format!("{} at {place}, in {}", claim.rule, claim.method);
        let flow = claim.flow.iter().map(|step| {
            let indent = "  ".repeat(step.depth as usize);
            format!("{indent}{}:{}: {}", step.path, step.span.line, step.label)
        });
        self.say(format!("{file}: verified derivation over canonical facts"));
        self.field("conclusion", [&conclusion, &claim.message]);
        self.field("flow", flow);
        self.field("state", &state);
        self.field("rules", [rules.join(", ")]);
        self.field("assumes", &assumptions);
        self.basis();
        self.results.push(json!({
            "file": file, "status": Status::Verified.name(), "finding": claim, "state": state,
            "rules": rules, "assumptions": assumptions, "derivation": verified.derivation(),
        }));
        Status::Verified
    }

    pub fn gate(&mut self, outcome: &Outcome, audit: &Audit) {
        self.facts = audit.basis();
        for (finding, result) in &outcome.findings {
            let (claim, suppression) = (&finding.claim, &finding.standing.suppression);
            let (rule, path, line) = (claim.rule, &claim.path, claim.span.line);
            let fault = result.as_ref().err();
            let status = fault.map_or(Status::Verified, |fault| fault.0).name();
            let note = match (fault, suppression) {
                (Some((_, reason)), _) => format!(": {reason}"),
                (None, Some(reason)) => format!(", suppressed: {reason}"),
                (None, None) => String::new(),
            };
            self.say(format!("{path}:{line}: {rule} {status}{note}"));
            self.results.push(json!({
                "rule": rule, "path": path, "line": line, "fingerprint": claim.fingerprint,
                "status": status, "reason": fault.map(|fault| &fault.1), "suppression": suppression,
            }));
        }
        let faults = outcome.faults.iter();
        let faults = Vec::from_iter(faults.map(|it| format!("{}: {}", it.0.name(), it.1)));
        let (status, total) = (outcome.status().name(), outcome.findings.len());
        let n_verified = outcome.findings.iter().flat_map(|it| &it.1).count();
        self.bundle = json!({"status": status, "faults": faults});
        self.lines.extend(faults);
        self.say(format!("bundle: {status}"));
        self.field("findings", [format!("{n_verified} of {total} verified")]);
        self.basis();
    }

    fn basis(&mut self) {
        let not = if self.source_checked { "" } else { "not " };
        let basis = format!("{}; source files {not}checked", self.facts);
        self.field("facts", [basis]);
    }

    fn field(&mut self, mut name: &str, values: impl IntoIterator<Item = impl Display>) {
        for value in values {
            self.say(format!("  {name:12}{value}"));
            name = "";
        }
    }

    fn say(&mut self, line: String) {
        self.lines.push(line);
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
    let escape = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}
