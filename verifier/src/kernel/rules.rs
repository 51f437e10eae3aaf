//! The rules. Each holds one step's claim against the replay, and executes nothing.

use std::collections::{BTreeMap, BTreeSet};

use prg_schema::certificate::{Body, Cell, Head, Outcome, Rule, Step, Value};
use prg_schema::digest::Digest;
use prg_schema::facts::{BlockId, Loop, Measure, Name};
use prg_schema::report::RuleId;

use super::compare;
use super::rejection::{Error, Rejection, Result, ensure};
use super::replay::Run;

/// From the head state, the facts have a run that never ends.
#[derive(Clone, Debug)]
pub struct Conclusion {
    pub rule: RuleId,
    pub head: Head,
    /// What the loop's guard or exit tests read, and whether the cycle passes that test.
    pub measure: Option<(Measure, bool)>,
    pub digest: Digest,
}

/// What a step has shown of the one replay.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Judgment<'a> {
    Guard,
    Reachable,
    Branch,
    Backedge,
    Outcome(&'a Name, Outcome),
    NoProgress,
    Endless(RuleId),
}

/// The premises that a rule needs, and what follows from them.
type Inference<'a> = Result<(Vec<Judgment<'a>>, Judgment<'a>)>;

/// No step can be unused: the conclusion needs every claim that holds, and none is made twice.
pub fn derive(body: &Body, run: &Run) -> Result<Conclusion, Rejection> {
    let at = |step: u32| {
        move |error| Rejection {
            error,
            step: Some(step),
            site: None,
        }
    };
    let mut proof = Proof::default();
    let mut last = None;
    for step in &body.steps {
        last = Some((
            step,
            proof.add(step, &body.steps, run).map_err(at(step.id))?,
        ));
    }
    let Some((step, Judgment::Endless(rule))) = last else {
        return Err(Error::NoConclusion.into());
    };

    let measure = body.steps.iter().find_map(|step| match step.rule {
        Rule::LoopGuard { measure, .. } => run.head_loop?.measures.get(measure? as usize),
        _ => None,
    });
    Ok(Conclusion {
        rule,
        head: run.witness.head.clone(),
        measure: measure.map(|measure| (measure.clone(), run.path.contains(&measure.block))),
        digest: Digest::of_value(&(&step.rule, &body.facts_digest)).map_err(Error::from)?,
    })
}

#[derive(Default)]
struct Proof<'a> {
    judgments: BTreeMap<u32, Judgment<'a>>,
    shown: BTreeSet<Judgment<'a>>,
}

impl<'a> Proof<'a> {
    fn add(&mut self, step: &'a Step, steps: &[Step], run: &Run<'a>) -> Result<Judgment<'a>> {
        let mut premises = Vec::new();
        for id in &step.premises {
            premises.push(match self.judgments.get(id) {
                Some(judgment) => *judgment,
                None if steps.iter().any(|it| it.id == *id) => return Err(Error::CyclicSteps(*id)),
                None => return Err(Error::MissingPremise(*id)),
            });
        }
        let (needed, judgment) = match &step.rule {
            Rule::LoopGuard { head, measure } => fact_loop_guard(run, head, *measure),
            Rule::Reachable { head, arrival } => cfg_reachable(run, head, *arrival),
            Rule::Branch { path } => cfg_branch(run, path),
            Rule::BackedgeNoExit { n_rounds } => cfg_backedge_no_exit(run, *n_rounds),
            Rule::OutcomeProgress { callee, outcome } => {
                summary_outcome_progress(run, callee, *outcome)
            }
            Rule::ProgressNone { state } => progress_none(run, state),
            Rule::Prg001Intro { head } => prg001_intro(run, head),
            Rule::Prg002Intro { head } => prg002_intro(run, head),
        }?;
        premises.sort_unstable();
        ensure(premises == needed, Error::WrongPremises(step.rule.name()))?;

        let is_new = self.judgments.insert(step.id, judgment).is_none();
        ensure(is_new && self.shown.insert(judgment), Error::DuplicateStep)?;
        Ok(judgment)
    }
}

fn claim(what: &'static str, holds: bool) -> Result<()> {
    ensure(holds, Error::WrongClaim(what))
}

fn head_loop<'a>(run: &Run<'a>) -> Result<&'a Loop> {
    run.head_loop.ok_or(Error::WrongClaim("loop"))
}

/// The head is a loop, and its guard or exit tests read this measure.
fn fact_loop_guard<'a>(run: &Run, head: &Head, measure: Option<u32>) -> Inference<'a> {
    claim("head", *head == run.witness.head)?;
    let measures = &head_loop(run)?.measures;
    let path: BTreeSet<_> = run.path.iter().collect();
    let is_tested = |measure: &Measure| path.contains(&measure.block);
    let is_fit = |measure| is_tested(measure) || !measures.iter().any(is_tested);
    let holds = match measure {
        Some(index) => measures.get(index as usize).is_some_and(is_fit),
        None => measures.is_empty(),
    };
    claim("measure", holds)?;
    Ok((vec![], Judgment::Guard))
}

/// The stem leads from the entry to the head.
fn cfg_reachable<'a>(run: &Run, head: &Head, arrival: u32) -> Inference<'a> {
    claim("head", *head == run.witness.head)?;
    claim("arrival", arrival == run.witness.arrival)?;
    Ok((vec![], Judgment::Reachable))
}

/// From the head, the head frame enters these blocks.
fn cfg_branch<'a>(run: &Run, path: &[BlockId]) -> Inference<'a> {
    claim("path", path == run.path)?;
    Ok((vec![Judgment::Reachable], Judgment::Branch))
}

/// The path comes back to the head this often, and never leaves the loop.
fn cfg_backedge_no_exit<'a>(run: &Run, n_rounds: u32) -> Inference<'a> {
    head_loop(run)?;
    claim("number of rounds", n_rounds == run.witness.n_rounds)?;
    Ok((vec![Judgment::Branch], Judgment::Backedge))
}

/// A call on the path was replayed, and ended so.
fn summary_outcome_progress<'a>(run: &Run, callee: &'a Name, outcome: Outcome) -> Inference<'a> {
    claim("outcome", run.outcomes.contains(&(callee, outcome)))?;
    Ok((vec![Judgment::Branch], Judgment::Outcome(callee, outcome)))
}

/// Every cell that is known at the head has the same value at the end.
fn progress_none<'a>(run: &Run<'a>, state: &[(Cell, Value)]) -> Inference<'a> {
    claim("state", state == run.cycle.head_state)?;
    compare::recurs(run)?;
    let calls = run
        .outcomes
        .iter()
        .map(|(callee, outcome)| Judgment::Outcome(callee, *outcome));
    Ok((
        [Judgment::Branch].into_iter().chain(calls).collect(),
        Judgment::NoProgress,
    ))
}

/// The loop repeats for ever.
fn prg001_intro<'a>(run: &Run, head: &Head) -> Inference<'a> {
    claim("head", *head == run.witness.head)?;
    let premises = vec![Judgment::Guard, Judgment::Backedge, Judgment::NoProgress];
    Ok((premises, Judgment::Endless(RuleId::Prg001)))
}

/// The method re-enters itself for ever.
fn prg002_intro<'a>(run: &Run, head: &Head) -> Inference<'a> {
    claim(
        "head",
        *head == run.witness.head && head.loop_index.is_none(),
    )?;
    Ok((
        vec![Judgment::NoProgress],
        Judgment::Endless(RuleId::Prg002),
    ))
}
