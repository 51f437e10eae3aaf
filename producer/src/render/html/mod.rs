//! `report.html`: one offline page. Its script builds the view from embedded data, as text nodes.

use std::collections::BTreeMap;

use prg_schema::report::{Finding, Problem, RunStatus, SkipReason, Verdict};
use serde::Serialize;

use super::excerpt::{self, Context, Lines};
use super::summary;
use crate::analysis::{Decision, Site};
use crate::report::Results;
use crate::wording::{self, CLAIM, printable};

const CONTEXT: Context = Context {
    before: 3,
    after: 7,
    between: 20,
};

#[derive(Serialize)]
struct Page<'r> {
    status: RunStatus,
    totals: String,
    left_out: Option<String>,
    claim: &'static str,
    problems: &'r [Problem],
    findings: Vec<Card<'r>>,
    /// The lines that the cards show, by path and number.
    sources: BTreeMap<&'r str, BTreeMap<u32, String>>,
    /// The rows of each file.
    files: Vec<(&'r str, Vec<Row<'r>>)>,
    /// The cause and the remedy of each reason that a row has.
    reasons: BTreeMap<SkipReason, (&'static str, &'static str)>,
}

#[derive(Serialize)]
struct Card<'r> {
    #[serde(flatten)]
    finding: &'r Finding,
    state: Vec<String>,
    assumptions: Vec<String>,
    rules: Vec<&'static str>,
    /// Each with its path, its first line and its last.
    windows: Vec<(&'r str, u32, u32)>,
}

/// A line, a verdict, a header, and a detail. It is a tuple because there can be very many.
#[derive(Serialize)]
struct Row<'r>(u32, Verdict, &'r str, Detail<'r>);

#[derive(Serialize)]
#[serde(untagged)]
enum Detail<'r> {
    Fingerprint(&'r str),
    Measure(&'r str),
    Reason(SkipReason),
}

pub fn page(results: &Results<'_>) -> serde_json::Result<Vec<u8>> {
    let report = &results.report;
    let mut page = Page {
        status: report.status,
        totals: summary::totals(report),
        left_out: summary::left_out(&report.coverage),
        claim: CLAIM,
        problems: &report.problems,
        findings: Vec::new(),
        sources: BTreeMap::new(),
        files: Vec::new(),
        reasons: BTreeMap::new(),
    };
    let mut lines = Lines::new(results.subject);
    for finding in report.findings.iter().chain(&report.suppressed) {
        page.add_card(results, finding, &mut lines);
    }
    for sites in results
        .analysis
        .verdicts
        .chunk_by(|a, b| a.0.path == b.0.path)
    {
        let rows = sites.iter().map(|(site, it)| page.row(results, site, it));
        let rows = rows.collect();
        page.files.push((&sites[0].0.path, rows));
    }

    // In JSON a `<` can only be in a string, and escaped it cannot end the script element.
    let data = serde_json::to_string(&page)?.replace('<', "\\u003c");
    let parts = [
        include_str!("page.html"),
        "<style>\n",
        include_str!("page.css"),
        "</style>\n<script type=\"application/json\" id=\"data\">",
        &data,
        "</script>\n<script>\n",
        include_str!("page.js"),
        "</script>\n",
    ];
    Ok(parts.concat().into_bytes())
}

impl<'r> Page<'r> {
    fn add_card(&mut self, results: &Results<'_>, finding: &'r Finding, lines: &mut Lines<'_>) {
        let mut windows = Vec::new();
        for window in excerpt::windows(&finding.claim.flow, &CONTEXT) {
            let shown = self.sources.entry(window.path).or_default();
            for (number, line) in lines.get(&window) {
                let text = || printable(line).into_owned();
                shown.entry(number).or_insert_with(text);
            }
            windows.push((window.path, *window.lines.start(), *window.lines.end()));
        }
        let verified = &results.stall(&finding.claim).verified;
        let assumptions = verified.assumptions().iter();
        self.findings.push(Card {
            finding,
            state: verified.state(),
            assumptions: assumptions.map(ToString::to_string).collect(),
            rules: verified.rule_chain(),
            windows,
        });
    }

    fn row(&mut self, results: &Results<'r>, site: &'r Site, decision: &'r Decision) -> Row<'r> {
        let detail = match decision {
            Decision::Stall(stall, _) => {
                Detail::Fingerprint(&results.stall(&stall.claim).claim.fingerprint)
            }
            Decision::Progress(proof) => Detail::Measure(&proof.measure),
            &Decision::Skipped(reason, _) => {
                let words = (wording::skip_cause(reason), wording::skip_remedy(reason));
                self.reasons.insert(reason, words);
                Detail::Reason(reason)
            }
        };
        Row(site.span.line, decision.verdict(), &site.header, detail)
    }
}
