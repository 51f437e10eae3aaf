//! Gives each loop and recursion its verdict: the prover first, then the search, then the kernel.

mod subject;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};

use prg_schema::cbor;
use prg_schema::certificate::{Certificate, Head};
use prg_schema::facts::Name;
use prg_schema::program::Reach;
use prg_schema::report::{Claim, Derivation, Problem, Severity, SkipReason, Verdict};
use prg_verifier::Verified;
use rayon::prelude::*;

pub use subject::{RECURSION, Site, Subject, Suppression};

use crate::progress::{Obstacle, Proof, Prover};
use crate::search;

/// What each thread needs: lowering and the search recurse as deep as the source nests.
pub const STACK_BYTES: usize = 128 << 20;

/// A run of so many members takes about 1.5 GB. One of no more keeps all its units, since freeing
/// them and lowering some again costs a twentieth of its time.
const MAX_MEMBERS_KEPT: usize = 30_000;
/// A larger run frees units after so many members, so that they never outweigh its source text.
const MEMBERS_PER_BATCH: usize = 2_500;

/// What a run covers beyond the default.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub includes_generated: bool,
    /// Tests, and members that nothing calls.
    pub includes_unused: bool,
    /// What each callee does to a loop's measure, for `--explain`.
    pub explains: bool,
}

/// The verdicts of a run, in the order of paths and then of positions.
#[derive(Default)]
pub struct Analysis {
    pub verdicts: Vec<(Site, Decision)>,
    pub problems: Vec<Problem>,
}

/// Where the prover was tried and failed, the obstacle says why.
pub enum Decision {
    Stall(Box<Stall>, Obstacle),
    Progress(Proof),
    Skipped(SkipReason, Option<Obstacle>),
}

/// A certificate that the kernel accepted, and what the verifier derives from it.
pub struct Stall {
    pub certificate: Vec<u8>,
    pub verified: Verified,
    pub claim: Claim,
    pub derivation: Derivation,
}

impl Decision {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Stall(..) => Verdict::Stall,
            Self::Progress(_) => Verdict::Progress,
            Self::Skipped(..) => Verdict::Skipped,
        }
    }
}

/// Decides the sites of these members, and calls `on_member` as each is done.
pub fn analyse(
    subject: &mut dyn Subject,
    members: &[usize],
    scope: Scope,
    on_member: impl Fn() + Sync,
) -> Analysis {
    let mut analysis = Analysis::default();
    let batch_size = match members.len() {
        ..=MAX_MEMBERS_KEPT => MAX_MEMBERS_KEPT,
        _ => MEMBERS_PER_BATCH,
    };
    let mut batches = members.chunks(batch_size).peekable();
    while let Some(batch) = batches.next() {
        let judge = Judge {
            subject,
            prover: Prover::new(subject.program(), scope.explains),
            scope,
        };
        // The work for one member stays on one thread, which has its units in cache. A few members
        // take far longer than the rest, so each is a job of its own.
        let parts = batch.par_iter().with_max_len(1).map(|&member| {
            let part = judge.member_or_failure(member);
            on_member();
            part
        });
        for part in parts.collect::<Vec<_>>() {
            analysis.verdicts.extend(part.verdicts);
            analysis.problems.extend(part.problems);
        }
        if batches.peek().is_some() {
            drop(judge);
            subject.forget_units(batch);
        } else {
            // Its caches are many small allocations, and the process is about to end.
            std::mem::forget(judge);
        }
    }
    let verdicts = &mut analysis.verdicts;
    verdicts.sort_by(|(a, _), (b, _)| (&a.path, a.span).cmp(&(&b.path, b.span)));
    analysis
}

struct Judge<'s> {
    subject: &'s dyn Subject,
    prover: Prover<'s>,
    scope: Scope,
}

impl Judge<'_> {
    /// A fault in this tool that one member provokes must not cost the findings of the others.
    fn member_or_failure(&self, member: usize) -> Analysis {
        panic::catch_unwind(AssertUnwindSafe(|| self.member(member))).unwrap_or_else(|_| {
            let (path, line) = self.subject.place(member);
            Analysis {
                verdicts: Vec::new(),
                problems: vec![internal_error(path, line, "the analysis panicked")],
            }
        })
    }

    fn member(&self, member: usize) -> Analysis {
        let mut part = Analysis::default();
        for site in self.subject.sites(member, &mut part.problems) {
            let group = match &site.head {
                Ok(head) if site.kind == RECURSION => self.prover.recursive_group(&head.method),
                _ => Some(Vec::new()),
            };
            let Some(group) = group else {
                continue;
            };
            let decision = match &site.head {
                Ok(head) => self.decide(head, &group, site.is_generated),
                Err(reason) => Ok(Decision::Skipped(*reason, None)),
            };
            let decision = decision.unwrap_or_else(|rejection| {
                let cause = format!("the kernel rejected the certificate: {rejection}");
                let problem = internal_error(&site.path, Some(site.span.line), &cause);
                part.problems.push(problem);
                Decision::Skipped(SkipReason::InternalError, None)
            });
            part.verdicts.push((site, decision));
        }
        part
    }

    /// Fails with the kernel's reason if it rejects what the search found.
    fn decide(&self, head: &Head, group: &[Name], is_generated: bool) -> Result<Decision, String> {
        let obstacle = match self.prover.prove(head) {
            Ok(proof) => return Ok(Decision::Progress(proof)),
            Err(obstacle) => obstacle,
        };
        if is_generated && !self.scope.includes_generated {
            return Ok(Decision::Skipped(SkipReason::GeneratedCode, Some(obstacle)));
        }
        let reason = match search::find_stall(self.subject.program(), head, group) {
            Ok(certificate) => match self.why_never_run(head, group) {
                Some(reason) => return Ok(Decision::Skipped(reason, None)),
                None => return Ok(Decision::Stall(certify(&certificate)?, obstacle)),
            },
            // Where the search has nothing particular to say, the prover may.
            Err(SkipReason::NoMeasure | SkipReason::SearchBudget)
                if obstacle.reason != SkipReason::NoMeasure =>
            {
                obstacle.reason
            }
            Err(reason) => reason,
        };
        Ok(Decision::Skipped(reason, Some(obstacle)))
    }

    /// Why no real run would meet this stall.
    fn why_never_run(&self, head: &Head, group: &[Name]) -> Option<SkipReason> {
        if self.scope.includes_unused {
            return None;
        }
        match self.subject.program().reach(&head.method, group) {
            Reach::Test => Some(SkipReason::TestCode),
            Reach::Unused => Some(SkipReason::UnusedCode),
            // Had such a call ever come here, its stack would have overflowed.
            Reach::Indirect if head.loop_index.is_none() => Some(SkipReason::UnusedCode),
            Reach::Indirect | Reach::Open => None,
        }
    }
}

/// The kernel is given the very bytes that the bundle will hold.
fn certify(certificate: &Certificate) -> Result<Box<Stall>, String> {
    let bytes = cbor::encode(certificate).map_err(|error| error.to_string())?;
    let verified = prg_verifier::verify(&bytes).map_err(|error| error.to_string())?;
    Ok(Box::new(Stall {
        certificate: bytes,
        claim: verified.claim(),
        derivation: verified.derivation(),
        verified,
    }))
}

fn internal_error(path: &Name, line: Option<u32>, cause: &str) -> Problem {
    Problem {
        path: path.clone(),
        line,
        severity: Severity::Error,
        message: format!("internal error, please report it: {cause}"),
    }
}
