//! Proves a loop, in up to four attempts of rising cost.

mod attempt;
mod blame;
mod stem;

use prg_schema::facts::{Exit, Local, Loop, Method, Op, Relation, Test};
use prg_schema::program::Unit;
use prg_schema::report::SkipReason;

use super::flow::{Cycle, Shape, Slice, assigned, test_locals, visit_reads};
use super::machine::{Effort, Frame, Goal, Machine, Strategy};
use super::{Assumption, Obstacle, Proof, Prover};
use attempt::{Attempt, Counter};

/// Opens no callee, and looks at nothing before the loop.
const GLANCE: Effort = Effort {
    strategy: Strategy::Glance,
    n_paths: 1,
    n_callees: 0,
    n_steps: 200_000,
};
/// For a loop that has a counter, follows the calls that can reach its bound.
const COUNTED: Effort = Effort {
    strategy: Strategy::Counted,
    n_paths: 3,
    n_callees: 6,
    n_steps: 6_000,
};
/// Also finds invariants, and tries pairs of passes.
const CAREFUL: Effort = Effort {
    strategy: Strategy::Careful { is_counted: false },
    n_paths: 4,
    n_callees: 12,
    n_steps: 2_000,
};
/// For a loop whose exit tests read a reader that cannot go back.
const CONSUMING: Effort = Effort {
    n_callees: 24,
    n_steps: 8_000,
    strategy: Strategy::Consuming,
    ..CAREFUL
};
/// A careful attempt gets more steps for a larger loop.
const STEPS_PER_BLOCK: usize = 60;
const MAX_CAREFUL_STEPS: usize = 4_000;

/// In operations. A careful attempt hardly ever proves a larger loop.
const MAX_CAREFUL_SIZE: usize = 250;
/// Likewise, for a loop that waits or whose counter the attempt before could not bound.
const MAX_UNLIKELY_SIZE: usize = 60;

pub fn prove<'p>(prover: &Prover<'p>, unit: &'p Unit, target: &'p Loop) -> Result<Proof, Obstacle> {
    let shape = prover.shape(&unit.method);
    let Some(cycle) = Cycle::new(&unit.method, target.head, target.blocks.clone()) else {
        return Err(Obstacle::bare(SkipReason::TooLarge));
    };
    let subject = Subject {
        prover,
        unit,
        target,
        shape: &shape,
        cycle: &cycle,
    };
    let exits = subject.slice(|_| true);
    let mut failure = match subject.attempt(GLANCE, &exits) {
        Ok(proof) => return Ok(proof),
        Err(failure) => failure,
    };
    let mut counters = std::mem::take(&mut failure.counters);
    let mut is_unlikely = failure.obstacle.reason == SkipReason::Waiting;
    let counting = subject.derived_from(counters.iter().map(|it| it.local).collect());
    let bounds = subject.slice(|test| {
        matches!(test.1, Relation::Lt | Relation::Le)
            && test_locals(test).any(|it| counting.contains(&it))
    });
    if counters.iter().any(|it| bounds.contains(it.local)) {
        match subject.attempt(COUNTED, &bounds) {
            Ok(proof) => return Ok(proof),
            Err(next) => failure = next,
        }
        counters.append(&mut failure.counters);
        is_unlikely = true;
    }
    if subject.tests_a_reader(&exits) {
        match subject.attempt(CONSUMING, &exits) {
            Ok(proof) => return Ok(proof),
            Err(next) if next.is_exhausted => return Err(next.obstacle),
            Err(next) => failure = next,
        }
        is_unlikely = true;
    }
    let max_size = if is_unlikely {
        MAX_UNLIKELY_SIZE
    } else {
        MAX_CAREFUL_SIZE
    };
    let size: usize = target.blocks.iter().map(|&it| subject.size_of(it)).sum();
    if size > max_size || !subject.tests_any_state(&exits) {
        let reason = &mut failure.obstacle.reason;
        if size > max_size && *reason == SkipReason::NoMeasure {
            *reason = SkipReason::SearchBudget;
        }
        return Err(failure.obstacle);
    }
    let is_counted = counters.iter().any(|it| !it.may_wrap);
    let n_callees = if is_counted { COUNTED } else { CAREFUL }.n_callees;
    let n_steps = (CAREFUL.n_steps + STEPS_PER_BLOCK * target.blocks.len()).min(MAX_CAREFUL_STEPS);
    subject
        .attempt(
            Effort {
                strategy: Strategy::Careful { is_counted },
                n_callees,
                n_steps,
                ..CAREFUL
            },
            &exits,
        )
        .map_err(|failure| failure.obstacle)
}

struct Subject<'a, 'p> {
    prover: &'a Prover<'p>,
    unit: &'p Unit,
    target: &'p Loop,
    shape: &'a Shape,
    cycle: &'a Cycle,
}

struct Failure {
    obstacle: Obstacle,
    counters: Vec<Counter>,
    is_exhausted: bool,
}

impl<'p> Subject<'_, 'p> {
    fn method(&self) -> &'p Method {
        &self.unit.method
    }

    fn attempt(&self, effort: Effort, wanted: &Slice<'p>) -> Result<Proof, Failure> {
        let mut machine = Machine::new(self.prover, effort);
        machine.stack.push(&self.method().name);
        let frame = Frame {
            watches: !effort.is_glance(),
            region: Some(&self.target.blocks),
            goal: Goal::Passes(self.target),
            ..machine.frame(self.unit, self.shape, wanted)
        };
        let entry = (!effort.is_glance())
            .then(|| self.entry(&mut machine, &frame))
            .flatten();
        let entry = entry.unwrap_or_else(|| machine.any_state(&frame, self.target.head, false));
        machine.renew(effort);
        machine.assumptions.borrow_mut().clear();
        let mut attempt = Attempt::new(machine, frame, self.cycle, entry);
        let outcome = attempt.search();
        let counters = attempt.counters();
        let is_provisional = effort.strategy == Strategy::Counted;
        let counter = counters
            .iter()
            .find(|it| !it.may_wrap && wanted.contains(it.local));
        match (&outcome, counter) {
            // The attempt took the loop to be counted, and did not bear that out.
            (_, None) if is_provisional => {}
            (Ok(Some(measures)), _) if attempt.may_start_broken(measures) => {}
            (Ok(Some(measures)), _) => return Ok(attempt.proof(measures)),
            (Ok(None), Some(counter)) if is_provisional && attempt.bound_stays(counter) => {
                attempt.machine.assume_that(Assumption::BoundStays);
                return Ok(attempt.proof(&[counter.value]));
            }
            _ => {}
        }
        let (reason, blame) = match self.blame(wanted, attempt.machine.culprit) {
            (SkipReason::NoMeasure, blame) if outcome.is_err() => (SkipReason::SearchBudget, blame),
            found => found,
        };
        let summaries = attempt.summaries_of_guard();
        Err(Failure {
            obstacle: Obstacle {
                reason,
                blame,
                summaries,
            },
            counters,
            is_exhausted: outcome.is_err(),
        })
    }

    /// What the chosen exit tests depend on.
    fn slice(&self, is_chosen: impl Fn(&Test) -> bool) -> Slice<'p> {
        let method = self.method();
        let mut slice = Slice::empty(method);
        for &id in &self.target.blocks {
            let block = &method.blocks[id as usize];
            let Exit::Branch(test, ..) = &block.exit else {
                continue;
            };
            let is_exit = self.can_leave(id);
            if (is_exit || self.target.measures.iter().any(|it| it.block == id)) && is_chosen(test)
            {
                slice.add_test(method, id);
            }
        }
        slice.close(method, self.shape, self.target.blocks.iter().copied());
        slice
    }

    /// Whether the exit tests depend on more than constants and what outside code answers.
    fn tests_any_state(&self, tested: &Slice<'p>) -> bool {
        let live = &self.shape.live[self.target.head as usize];
        let is_state = |op: &Op| match (op, assigned(op).filter(|&it| tested.contains(it))) {
            (_, None) => false,
            (Op::Call(..) | Op::Load(..), _) => true,
            (_, Some(local)) => live.contains(&local),
        };
        let is_lent = |&local: &Local| {
            tested.contains(local) && !self.shape.keys[local as usize].is_private()
        };
        self.cycle.ops(self.method()).any(is_state) || live.iter().any(is_lent)
    }

    /// Whether the exit tests read a reader that cannot go back.
    fn tests_a_reader(&self, tested: &Slice<'p>) -> bool {
        let mut locals = (0..).zip(&self.method().locals);
        locals.any(|(local, ty)| tested.contains(local) && self.prover.is_reader(ty))
    }

    /// These locals, and those that the loop computes from them by arithmetic alone.
    fn derived_from(&self, mut derived: Vec<Local>) -> Vec<Local> {
        for op in self.cycle.ops(self.method()) {
            if let Op::Move(result, _)
            | Op::Convert(result, _)
            | Op::Binary(result, ..)
            | Op::Compare(result, _) = op
            {
                let mut is_derived = false;
                visit_reads(op, |local| is_derived |= derived.contains(&local));
                derived.extend(is_derived.then_some(*result));
            }
        }
        derived
    }
}
