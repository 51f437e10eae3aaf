//! The search for a witness: a concrete run that comes back to a head in the same state.
//!
//! It first looks for a cycle from an arbitrary state at the head, which is cheap and clears most
//! loops. Only then does it look for a way there from the method's entry, steered by that cycle.
//! Nothing here is trusted: the kernel replays whatever is found.

mod advances;
mod certify;
mod entry;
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
use rounds::Recurrence;

const CANDIDATE_BUDGET: Budget = Budget {
    n_steps: 10_000,
    n_steps_per_path: 5_000,
};
const RECURSION_BUDGET: Budget = Budget {
    n_steps: 3_000,
    n_steps_per_path: 3_000,
};
/// For each caller or constructor.
const CONTEXT_BUDGET: Budget = Budget {
    n_steps: 20_000,
    n_steps_per_path: 20_000,
};
const WITNESS_BUDGET: Budget = Budget {
    n_steps: 60_000,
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
    // The prover has lowered the group already, so it is opened before any budget starts.
    group.iter().for_each(|member| _ = library.method(member));
    let unit = library.unit(method);
    let cycle = head
        .loop_index
        .and_then(|index| unit.method.loops.get(index as usize));
    let machine = &mut Machine::new(library, method, cycle, group);
    if let Some(cycle) = cycle {
        if !rules::has_exit(&unit.method, cycle) {
            return Err(SkipReason::NoExit);
        }
        let advancing = advances::advancing_blocks(&machine.library, &unit.method, cycle);
        machine.avoid(advancing);
        conclude(
            explore(machine, CANDIDATE_BUDGET, rounds::find_candidate),
            None,
        )?;
        // The stem may need some ordinary rounds to get to where the cycle is.
        machine.avoid(Vec::new());
        for fork in &machine.path.forks {
            machine
                .advice
                .entry(fork.site)
                .or_default()
                .push(fork.taken);
        }
    }
    let certify = |machine: &mut Machine<'_>, recurrence: &Recurrence| {
        certify::certify(machine, head, recurrence)
    };
    let budget = if cycle.is_some() {
        WITNESS_BUDGET
    } else {
        RECURSION_BUDGET
    };
    match search_from(machine, Start::Entry(method), budget, certify) {
        Ok(certificate) => {
            let contexts = [
                entry::constructors(machine),
                entry::callers(machine, group, true),
            ];
            let is_plausible = contexts.iter().all(|starts| can_arise(machine, starts));
            is_plausible
                .then_some(certificate)
                .ok_or(SkipReason::ImplausibleEntry)
        }
        // A caller may be where the special value comes from.
        Err(SkipReason::NeedsCoincidence) => {
            let mut starts = entry::callers(machine, group, false);
            machine.input_parameters = entry::input_parameters(machine, &starts);
            if !machine.input_parameters.is_empty() {
                starts.insert(0, Start::Entry(method));
            }
            starts
                .into_iter()
                .find_map(|start| search_from(machine, start, CONTEXT_BUDGET, certify).ok())
                .ok_or(SkipReason::NeedsCoincidence)
        }
        Err(reason) => Err(reason),
    }
}

/// Whether the stall is found again from one of these starts. One from which the search cannot even
/// get to the head says nothing against it.
fn can_arise(machine: &mut Machine<'_>, starts: &[Start]) -> bool {
    let mut verdicts = starts.iter().map(|&start| {
        machine.has_reached_head = false;
        let recurs = search_from(machine, start, CONTEXT_BUDGET, |_, _| Some(())).is_ok();
        recurs || !machine.has_reached_head
    });
    starts.is_empty() || verdicts.any(|can_arise| can_arise)
}

fn search_from<T>(
    machine: &mut Machine<'_>,
    start: Start,
    budget: Budget,
    accept: impl Fn(&mut Machine<'_>, &Recurrence) -> Option<T>,
) -> Result<T, SkipReason> {
    machine.start = start;
    let mut objection = None;
    let exploration = explore(machine, budget, |machine| {
        let recurrence = rounds::find_recurrence(machine, &mut objection)?;
        accept(machine, &recurrence).ok_or(Stop::DEAD_END)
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
