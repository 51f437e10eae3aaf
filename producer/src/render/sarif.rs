//! SARIF 2.1.0, within what GitHub code scanning and OwnAudit read.

use prg_schema::report::{
    Finding, FlowStep, Problem, Report, RuleId, RunStatus, SARIF_FINGERPRINT, Standing, Unproved,
    path_uri, sarif_text,
};
use prg_schema::source::Span;
use serde::Serialize;
use serde_json::{Value, json};

use super::summary;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// In the order of [`RuleId`], each with its name and its page.
const RULES: [(RuleId, &str, &str); 3] = [
    (
        RuleId::Prg001,
        "LoopWithoutProgress",
        include_str!("../../../docs/rules/PRG001.md"),
    ),
    (
        RuleId::Prg002,
        "RecursionWithoutProgress",
        include_str!("../../../docs/rules/PRG002.md"),
    ),
    (
        RuleId::Prg003,
        "ProgressNotShown",
        include_str!("../../../docs/rules/PRG003.md"),
    ),
];

#[derive(Serialize)]
struct Log<'r> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'r>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'r> {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'static str,
    #[serde(serialize_with = "results")]
    results: &'r Report,
}

pub fn log(report: &Report) -> serde_json::Result<Vec<u8>> {
    let driver = json!({
        "name": "prg-prove",
        "version": VERSION,
        "semanticVersion": VERSION,
        "rules": RULES.map(rule),
    });
    // Indenting so deep a tree would more than double its size.
    let mut bytes = serde_json::to_vec(&Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: json!({ "driver": driver }),
            invocations: [invocation(report)],
            column_kind: "utf16CodeUnits",
            results: report,
        }],
    })?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// A rule's page starts with its title, and then a paragraph that says what it reports.
fn rule((id, name, page): (RuleId, &str, &str)) -> Value {
    let mut paragraphs = page.split("\n\n");
    let heading = paragraphs.next().and_then(|it| it.split_once(": "));
    let description = paragraphs.next().unwrap_or_default().replace('\n', " ");
    json!({
        "id": id,
        "name": name,
        "shortDescription": { "text": heading.map(|(_, title)| title) },
        "fullDescription": { "text": description },
        "help": { "text": page, "markdown": page },
        "defaultConfiguration": { "level": "error" },
        "properties": { "tags": ["correctness", "reliability"], "precision": "high" },
    })
}

fn invocation(report: &Report) -> Value {
    let notification = |problem: &Problem| {
        let mut place = json!({ "artifactLocation": artifact(&problem.path) });
        if let Some(line) = problem.line {
            place["region"] = json!({ "startLine": line });
        }
        json!({
            "level": problem.severity,
            "message": { "text": sarif_text(&problem.message) },
            "locations": [{ "physicalLocation": place }],
        })
    };
    let mut notifications: Vec<_> = report.problems.iter().map(notification).collect();
    if report.status == RunStatus::Disabled {
        let text = summary::totals(report);
        notifications.push(json!({ "level": "error", "message": { "text": text } }));
    }
    json!({
        "executionSuccessful": report.status == RunStatus::Complete,
        "toolExecutionNotifications": notifications,
    })
}

/// One result at a time, so that a large run holds no tree of them all.
fn results<S: serde::Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    let findings = report
        .findings
        .iter()
        .chain(&report.suppressed)
        .map(finding);
    serializer.collect_seq(findings.chain(report.unproved.iter().map(unproved)))
}

fn finding(finding: &Finding) -> Value {
    let (claim, derivation) = (&finding.claim, &finding.derivation);
    let labelled = |step: &FlowStep| {
        let mut location = location(&step.path, step.span);
        location["message"] = json!({ "text": sarif_text(&step.label) });
        location
    };
    let flow = claim.flow.iter();
    let flow = flow.map(|step| json!({ "location": labelled(step), "nestingLevel": step.depth }));
    let related = (1..).zip(&claim.flow).map(|(id, step)| {
        let mut location = labelled(step);
        location["id"] = json!(id);
        location
    });

    let (text, standing) = (claim.tagged_message(), &finding.standing);
    let mut result = result(claim.rule, &text, &claim.fingerprint, standing);
    result["locations"] = json!([location(&claim.path, claim.span)]);
    result["locations"][0]["logicalLocations"] = json!([{ "fullyQualifiedName": claim.method }]);
    result["codeFlows"] = json!([{ "threadFlows": [{ "locations": Value::from_iter(flow) }] }]);
    result["relatedLocations"] = related.collect();
    result["properties"] = json!({
        // Only a consumer's own replay can say more than this.
        "own.derivation.status": "producer-claimed-valid",
        "own.derivation.schema": derivation.schema,
        "own.derivation.ruleVocabulary": derivation.rule_vocab,
        "own.derivation.artifact": derivation.artifact,
        "own.derivation.certificateDigest": derivation.certificate_digest,
        "own.derivation.factsDigest": derivation.facts_digest,
        "own.derivation.conclusionDigest": derivation.conclusion_digest,
        "own.derivation.verifier": format!("prg-verify {VERSION}"),
    });
    result
}

fn unproved(it: &Unproved) -> Value {
    let mut result = result(it.rule, &it.message, &it.fingerprint, &it.standing);
    result["locations"] = json!([location(&it.path, it.span)]);
    result
}

fn result(rule: RuleId, text: &str, fingerprint: &str, standing: &Standing) -> Value {
    let mut result = json!({
        "ruleId": rule,
        "ruleIndex": rule as usize,
        "level": "error",
        "message": { "text": sarif_text(text) },
        // GitHub reads no other key than its own.
        "partialFingerprints": {
            SARIF_FINGERPRINT: fingerprint,
            "primaryLocationLineHash": fingerprint,
        },
    });
    if let Some(reason) = &standing.suppression {
        result["suppressions"] = json!([{ "kind": "inSource", "justification": reason }]);
    }
    if let Some(is_known) = standing.in_baseline {
        result["baselineState"] = json!(if is_known { "unchanged" } else { "new" });
    }
    result
}

fn location(path: &str, span: Span) -> Value {
    json!({ "physicalLocation": {
        "artifactLocation": artifact(path),
        "region": {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        },
    }})
}

fn artifact(path: &str) -> Value {
    json!({ "uri": path_uri(path), "uriBaseId": "%SRCROOT%" })
}
