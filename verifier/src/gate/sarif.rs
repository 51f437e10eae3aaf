//! Holds a bundle's SARIF against its `findings.json`, result by result.

use std::collections::BTreeMap;

use prg_schema::report::{RuleId, RunStatus, SARIF_FINGERPRINT, path_uri, sarif_text};
use prg_schema::source::Span;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Bundle, Fault, Finding, require};

#[derive(Deserialize)]
pub struct Log {
    runs: [Run; 1],
}

#[derive(Deserialize)]
struct Run {
    invocations: [Value; 1],
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    rule_id: RuleId,
    message: Message,
    locations: [Location; 1],
    #[serde(default)]
    code_flows: Vec<CodeFlow>,
    partial_fingerprints: BTreeMap<String, String>,
    #[serde(default)]
    suppressions: Value,
    #[serde(default)]
    properties: Value,
}

#[derive(Deserialize)]
struct Message {
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodeFlow {
    thread_flows: [ThreadFlow; 1],
}

#[derive(Deserialize)]
struct ThreadFlow {
    locations: Vec<FlowLocation>,
}

#[derive(Deserialize)]
struct FlowLocation {
    location: Location,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
    message: Option<Message>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    region: Region,
}

#[derive(Deserialize)]
struct Artifact {
    uri: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: u32,
    start_column: u32,
    end_line: u32,
    end_column: u32,
}

pub fn check(Log { runs: [run] }: &Log, bundle: &Bundle) -> Result<(), Fault> {
    let is_complete = bundle.report.status == RunStatus::Complete;
    let agrees = run.invocations[0]["executionSuccessful"] == is_complete;
    require(agrees, "the SARIF tells of another run")?;
    let mut results = run.results.iter();
    for finding in bundle.findings() {
        let (path, line) = (&finding.claim.path, finding.claim.span.line);
        let agrees = results.next().is_some_and(|result| result.tells(finding));
        require(agrees, &format!("the SARIF disagrees on {path}:{line}"))?;
    }
    let unproved = bundle.report.unproved.iter().map(|_| RuleId::Prg003);
    let agrees = results.map(|result| result.rule_id).eq(unproved);
    require(agrees, "the SARIF has other results than findings.json")
}

impl Outcome {
    fn tells(&self, finding: &Finding) -> bool {
        let (claim, derivation) = (&finding.claim, &finding.derivation);
        let flow = &self.code_flows;
        let steps = Vec::from_iter(flow.iter().flat_map(|it| &it.thread_flows[0].locations));
        let has_steps = steps.iter().zip(&claim.flow).all(|(it, step)| {
            let label = it.location.message.as_ref().map(|message| &message.text);
            label == Some(&sarif_text(&step.label)) && it.location.is(&step.path, step.span)
        });
        let digest = |of| &self.properties[format!("own.derivation.{of}Digest")];
        let has_digests = derivation.as_ref().is_none_or(|it| {
            *digest("certificate") == json!(it.certificate_digest)
                && *digest("facts") == json!(it.facts_digest)
                && *digest("conclusion") == json!(it.conclusion_digest)
        });
        let suppression = self.suppressions.get(0);
        let suppression = suppression.map(|it| it["justification"].as_str());
        (self.rule_id, &self.message.text) == (claim.rule, &sarif_text(&claim.tagged_message()))
            && self.locations[0].is(&claim.path, claim.span)
            && self.partial_fingerprints.get(SARIF_FINGERPRINT) == Some(&claim.fingerprint)
            && suppression == finding.standing.suppression.as_deref().map(Some)
            && steps.len() == claim.flow.len()
            && has_steps
            && has_digests
    }
}

impl Location {
    fn is(&self, path: &str, span: Span) -> bool {
        let place = &self.physical_location;
        let region = &place.region;
        place.artifact_location.uri == path_uri(path)
            && (region.start_line, region.start_column) == (span.line, span.column)
            && (region.end_line, region.end_column) == (span.end_line, span.end_column)
    }
}
