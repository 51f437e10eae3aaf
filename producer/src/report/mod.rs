//! From verdicts to the report: suppressions, required progress and the baseline.

mod baseline;
mod required;

use std::collections::BTreeMap;

use prg_schema::extraction::Extraction;
use prg_schema::facts::{Class, Method, Name};
use prg_schema::report::{
    Claim, Finding, Listing, Problem, REPORT_SCHEMA, Report, RuleId, RunStatus, Severity, Standing,
};
use prg_schema::source::{MethodSource, Span};

pub use baseline::Baseline;
pub use required::Required;

use crate::analysis::{Analysis, Decision, RECURSION, Site, Stall, Subject, Suppression};

/// The report, and all else that its views need.
pub struct Results<'a> {
    pub report: Report,
    pub subject: &'a dyn Subject,
    pub analysis: &'a Analysis,
    stalls: Stalls<'a>,
}

/// Several methods of one ring may be re-entered by the same call, which is one finding.
type Stalls<'a> = BTreeMap<(Name, Span, RuleId), &'a Stall>;

impl<'a> Results<'a> {
    pub fn new(subject: &'a dyn Subject, analysis: &'a Analysis, required: &Required) -> Self {
        let mut problems = [subject.problems(), analysis.problems.clone()].concat();
        problems.extend(required.idle_patterns(analysis));
        let mut standing = |rule, path: &Name, line| Standing {
            suppression: suppression(subject, rule, path, line, &mut problems),
            in_baseline: None,
        };

        let mut stalls = Stalls::new();
        for (_, decision) in &analysis.verdicts {
            if let Decision::Stall(stall, _) = decision {
                stalls.entry(place(&stall.claim)).or_insert(stall);
            }
        }
        let findings = stalls.values().map(|stall| Finding {
            claim: stall.claim.clone(),
            derivation: stall.derivation.clone(),
            standing: standing(stall.claim.rule, &stall.claim.path, stall.claim.span.line),
        });
        let (findings, suppressed) = findings.partition(|it| it.standing.suppression.is_none());

        let mut unproved = required.unproved(subject.program(), analysis);
        for it in &mut unproved {
            it.standing = standing(it.rule, &it.path, it.span.line);
        }

        let listings = analysis.verdicts.iter();
        let listings = listings.map(|(site, decision)| listing(site, decision, &stalls));
        let (recursions, loops) = listings.partition(|it| &*it.kind == RECURSION);

        problems.sort();
        problems.dedup();
        let report = Report {
            schema: REPORT_SCHEMA.to_owned(),
            status: status(subject, &problems),
            coverage: subject.coverage(),
            problems,
            findings,
            suppressed,
            unproved,
            fixed: Vec::new(),
            loops,
            recursions,
        };
        Self {
            report,
            subject,
            analysis,
            stalls,
        }
    }

    /// The stall that is reported at this claim's place.
    pub fn stall(&self, claim: &Claim) -> &'a Stall {
        self.stalls[&place(claim)]
    }

    pub fn stalls(&self) -> impl Iterator<Item = &'a Stall> {
        self.stalls.values().copied()
    }

    /// Whether there is a result that is neither suppressed nor in the baseline.
    pub fn has_failures(&self) -> bool {
        self.report.findings.iter().any(|it| fails(&it.standing))
            || self.report.unproved.iter().any(|it| fails(&it.standing))
    }

    /// The units that any certificate cites.
    pub fn cited_facts(&self) -> Extraction<&Class, &Method, &MethodSource> {
        let (mut classes, mut methods, mut sources) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for body in self.stalls().map(|stall| stall.verified.body()) {
            classes.extend(body.facts.classes.iter().map(|it| (&it.name, it)));
            methods.extend(body.facts.methods.iter().map(|it| (&it.name, it)));
            sources.extend(body.sources.iter().map(|it| (&it.method, it)));
        }
        Extraction::new(
            classes.into_values().collect(),
            methods.into_values().collect(),
            sources.into_values().collect(),
        )
    }
}

pub fn fails(standing: &Standing) -> bool {
    standing.suppression.is_none() && standing.in_baseline != Some(true)
}

fn place(claim: &Claim) -> (Name, Span, RuleId) {
    (claim.path.clone(), claim.span, claim.rule)
}

fn suppression(
    subject: &dyn Subject,
    rule: RuleId,
    path: &Name,
    line: u32,
    problems: &mut Vec<Problem>,
) -> Option<String> {
    match subject.suppression(rule, path, line)? {
        Suppression::Holds { reason } => Some(reason),
        Suppression::LacksReason => {
            problems.push(Problem {
                path: path.clone(),
                line: Some(line),
                severity: Severity::Warning,
                message: "the suppression gives no reason, so it suppresses nothing".to_owned(),
            });
            None
        }
    }
}

fn listing(site: &Site, decision: &Decision, stalls: &Stalls<'_>) -> Listing {
    let mut listing = Listing {
        path: site.path.clone(),
        line: site.span.line,
        column: site.span.column,
        kind: site.kind.into(),
        verdict: decision.verdict(),
        reason: None,
        measure: None,
        assumes: Vec::new(),
        finding: None,
    };
    match decision {
        Decision::Stall(stall, _) => {
            listing.finding = Some(stalls[&place(&stall.claim)].claim.fingerprint.clone());
        }
        Decision::Progress(proof) => {
            listing.measure = Some(proof.measure.clone());
            listing.assumes = proof.assumptions.iter().map(ToString::to_string).collect();
        }
        Decision::Skipped(reason, _) => listing.reason = Some(*reason),
    }
    listing
}

fn status(subject: &dyn Subject, problems: &[Problem]) -> RunStatus {
    if problems.iter().any(|it| it.severity == Severity::Error) {
        RunStatus::Incomplete
    } else if subject.is_disabled() {
        RunStatus::Disabled
    } else {
        RunStatus::Complete
    }
}
