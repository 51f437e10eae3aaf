//! The baseline ratchet: known findings pass, new ones fail, and fixed ones are named.

use std::collections::{BTreeMap, BTreeSet};

use prg_schema::report::{
    BaselineEntry, Finding, REPORT_SCHEMA, Report, RuleId, SkipReason, Standing, Unproved,
};
use serde::{Deserialize, Serialize};

use super::{Required, Results};

const SCHEMA: &str = "own/progress-baseline/v1";

/// A `findings.json` has this shape too, so it can stand in for a baseline.
#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    schema: String,
    findings: Vec<BaselineEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unproved: Vec<BaselineEntry>,
}

impl Baseline {
    /// People edit this file and shells redirect it, so it may have comments, or be in UTF-16.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.trim_end_matches('\u{1a}');
        let parsed = jsonc_parser::parse_to_serde_value(text, &Default::default());
        let baseline: Option<Self> = parsed.map_err(|error| error.to_string())?;
        let baseline = baseline.ok_or("it is empty")?;
        if ![SCHEMA, REPORT_SCHEMA].contains(&baseline.schema.as_str()) {
            return Err(format!("its schema is '{}'", baseline.schema));
        }
        Ok(baseline)
    }

    /// Holds no line, and is sorted without one, so that moving code leaves the file as it is.
    pub fn of(report: &Report) -> Self {
        let unproved = report.unproved.iter();
        let unproved = unproved.filter(|it| it.standing.suppression.is_none());
        let mut baseline = Self {
            schema: SCHEMA.to_owned(),
            findings: report.findings.iter().map(finding_entry).collect(),
            unproved: unproved.map(unproved_entry).collect(),
        };
        baseline.findings.sort();
        baseline.unproved.sort();
        baseline
    }

    /// Marks each result as known or new, and lists the entries that are gone.
    pub fn apply(&self, results: &mut Results<'_>, required: &Required) {
        let entries = self.findings.iter().chain(&self.unproved);
        let mut unmatched: BTreeMap<_, _> = entries.map(|it| (&*it.fingerprint, it)).collect();
        let mut mark = |fingerprint: &str, standing: &mut Standing| {
            standing.in_baseline = Some(unmatched.remove(fingerprint).is_some());
        };
        let report = &mut results.report;
        for finding in report.findings.iter_mut().chain(&mut report.suppressed) {
            mark(&finding.claim.fingerprint, &mut finding.standing);
        }
        for unproved in &mut report.unproved {
            mark(&unproved.fingerprint, &mut unproved.standing);
        }

        // Only a run that looked for an entry can tell that it is gone.
        let (subject, partly_seen) = (results.subject, partly_seen_files(report));
        let was_sought = |entry: &&BaselineEntry| {
            let path = &*entry.path;
            let is_seen = subject.analyses(path) && !partly_seen.contains(path);
            let is_deleted = || matches!(subject.root().join(path).try_exists(), Ok(false));
            let is_checked = entry.rule != RuleId::Prg003 || required.covers(path);
            is_checked && !subject.is_disabled() && (is_seen || is_deleted())
        };
        let mut fixed: Vec<_> = unmatched
            .into_values()
            .filter(was_sought)
            .cloned()
            .collect();
        fixed.sort();
        report.fixed = fixed;
    }
}

fn partly_seen_files(report: &Report) -> BTreeSet<&str> {
    let listings = report.loops.iter().chain(&report.recursions);
    let unsearched = listings.filter(|it| it.reason == Some(SkipReason::GeneratedCode));
    let troubled = report.problems.iter().map(|problem| &*problem.path);
    troubled.chain(unsearched.map(|it| &*it.path)).collect()
}

fn finding_entry(Finding { claim, .. }: &Finding) -> BaselineEntry {
    BaselineEntry {
        path: claim.path.clone(),
        method: claim.method.clone(),
        rule: claim.rule,
        fingerprint: claim.fingerprint.clone(),
    }
}

fn unproved_entry(unproved: &Unproved) -> BaselineEntry {
    BaselineEntry {
        path: unproved.path.clone(),
        method: unproved.method.clone(),
        rule: unproved.rule,
        fingerprint: unproved.fingerprint.clone(),
    }
}
