//! The reporting rules. A witness is necessary for a finding; these say when it is also enough.

mod coincidence;
mod invariants;
mod waiting;
mod writes;

use prg_schema::facts::{Effect, Loop, Method};
use prg_schema::report::SkipReason;

use super::machine::{Event, Machine};
use super::recurrence::Comparison;
use super::route::can_exit;
use super::slice::Slice;

/// Each outside answer is free to the search, but several seldom are in life.
const MAX_QUERIES_IN_A_LOOP: usize = 3;
const MAX_QUERIES_IN_A_RECURSION: usize = 1;

/// A loop that only an exception can end is meant to run for ever.
pub fn has_exit(method: &Method, cycle: &Loop) -> bool {
    cycle
        .blocks
        .iter()
        .any(|&block| can_exit(method, cycle, block))
}

/// Accepts a cycle that can close, and leaves the conditions for that in the solver.
pub fn judge(machine: &mut Machine<'_>, comparison: &Comparison) -> Result<(), SkipReason> {
    let slice = &comparison.slice;
    if machine
        .cycle
        .is_some_and(|cycle| waiting::is_waiting(machine, slice, cycle))
    {
        return Err(SkipReason::Waiting);
    }
    let max_queries = machine
        .cycle
        .map_or(MAX_QUERIES_IN_A_RECURSION, |_| MAX_QUERIES_IN_A_LOOP);
    let is_query = |&&index: &&usize| machine.path.queries[index].effect == Effect::Query;
    // That a table holds a key, and what it holds there, are one question.
    let mut subjects: Vec<_> = slice
        .queries
        .iter()
        .filter(is_query)
        .map(|&it| &machine.path.queries[it].arguments)
        .collect();
    subjects.dedup_by(|one, other| one.len() > 1 && one == other);
    if subjects.len() > max_queries
        || slice
            .queries
            .iter()
            .any(|&query| compares_with_itself(machine, query))
    {
        return Err(SkipReason::OpaqueGuard);
    }
    if may_disturb_a_query(machine, slice) {
        return Err(SkipReason::OpaqueMutation);
    }
    if !coincidence::close_with_ordinary_values(machine, comparison) {
        return Err(SkipReason::NeedsCoincidence);
    }
    if invariants::may_break_one(machine, slice) {
        return Err(SkipReason::ImplausibleEntry);
    }
    Ok(())
}

/// The answer to `a.Equals(a)` is not free.
fn compares_with_itself(machine: &Machine<'_>, query: usize) -> bool {
    matches!(machine.path.queries[query].arguments[..], [one, other] if one == other)
}

/// Outside objects can be tied to each other in ways that the facts do not show.
fn may_disturb_a_query(machine: &Machine<'_>, slice: &Slice) -> bool {
    let asks = slice
        .queries
        .iter()
        .map(|&index| &machine.path.queries[index])
        .any(|query| query.effect == Effect::Query && !query.arguments.is_empty());
    asks && slice
        .events(machine)
        .iter()
        .any(|event| matches!(event, Event::Outside(Effect::Call | Effect::Input)))
}
