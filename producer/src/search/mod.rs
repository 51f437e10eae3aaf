//! The search for a witness: a concrete run that comes back to a head in the same state.
//!
//! It first looks for a cycle from an arbitrary state at the head, which is cheap and clears most
//! loops. Only then does it look for a way there from the method's entry, steered by that cycle.
//! Nothing here is trusted: the kernel replays whatever is found.

mod certify;
mod explore;
mod library;
mod machine;
mod recurrence;
mod rounds;
mod route;
mod rules;
mod slice;
mod solver;

use prg_schema::certificate::{Certificate, Head};
use prg_schema::facts::Name;
use prg_schema::program::Program;
use prg_schema::report::SkipReason;

use explore::{Budget, Exploration, explore};
use library::Library;
use machine::{Machine, Start, Stop};

const CANDIDATE_BUDGET: Budget = Budget {
    n_steps: 20_000,
    n_steps_per_path: 5_000,
};
const RECURSION_BUDGET: Budget = Budget {
    n_steps: 20_000,
    n_steps_per_path: 5_000,
};
const WITNESS_BUDGET: Budget = Budget {
    n_steps: 200_000,
    n_steps_per_path: 30_000,
};

/// Finds a certificate for a loop, or for a method that is recursive through `group`.
pub fn find_stall(
    program: &dyn Program,
    head: &Head,
    group: &[Name],
) -> Result<Certificate, SkipReason> {
    let mut library = Library::new(program);
    let method = library.method(&head.method).ok_or(SkipReason::NoMeasure)?;
    let unit = library.unit(method);
    let cycle = head
        .loop_index
        .and_then(|index| unit.method.loops.get(index as usize));
    let mut machine = Machine::new(library, method, cycle, group);
    let mut budget = RECURSION_BUDGET;
    if let Some(cycle) = cycle {
        if !rules::has_exit(&unit.method, cycle) {
            return Err(SkipReason::NoExit);
        }
        conclude(
            explore(&mut machine, CANDIDATE_BUDGET, rounds::find_candidate),
            None,
        )?;
        for fork in &machine.path.forks {
            machine
                .advice
                .entry(fork.site)
                .or_default()
                .push(fork.taken);
        }
        budget = WITNESS_BUDGET;
    }
    machine.start = Start::Entry(method);
    let mut objection = None;
    let exploration = explore(&mut machine, budget, |machine| {
        let recurrence = rounds::find_recurrence(machine, &mut objection)?;
        certify::certify(machine, head, &recurrence).ok_or(Stop::DEAD_END)
    });
    conclude(exploration, objection)
}

fn conclude<T>(
    exploration: Exploration<T>,
    objection: Option<SkipReason>,
) -> Result<T, SkipReason> {
    match exploration {
        Exploration::Found(found) => Ok(found),
        Exploration::Exhausted => Err(objection.unwrap_or(SkipReason::NoMeasure)),
        Exploration::OutOfSteps => Err(objection.unwrap_or(SkipReason::SearchBudget)),
    }
}
