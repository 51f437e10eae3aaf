//! Entry states that break the invariants which classes commonly keep, though no code states them.

use crate::search::machine::{Event, Key, Machine, Source, Value};
use crate::search::slice::Slice;
use crate::search::solver::{Condition, Node, Term};

/// A cursor, its bound and the item under it. The more fields a cycle needs to be just so, the
/// likelier it is that they never are.
const MAX_STATE_VARIABLES: usize = 3;

pub fn may_break_one(machine: &Machine<'_>, slice: &Slice) -> bool {
    let first_arrival = machine
        .path
        .arrivals
        .first()
        .map_or(0, |arrival| arrival.n_events);
    let mut conditions =
        machine.path.events[first_arrival..]
            .iter()
            .filter_map(|event| match event {
                Event::Branched { condition, .. } => *condition,
                _ => None,
            });
    machine.path.tested_state.len() > MAX_STATE_VARIABLES
        || conditions.any(|condition| {
            overshoots(machine, condition) || computes_with_state(machine, condition.term)
        })
        || has_a_null_field(machine, slice)
        || starts_in_a_mode(machine)
}

/// One field is neither before another nor at it: a cursor that is past its end.
fn overshoots(
    machine: &Machine<'_>,
    Condition {
        term,
        interval,
        is_inside,
    }: Condition,
) -> bool {
    let variables = machine.solver.terms.variables(term);
    let bounds = machine.solver.bounds(term);
    !is_inside
        && interval.low == interval.high
        && variables.len() > 1
        && variables
            .iter()
            .all(|&variable| machine.path.variables[variable as usize].source == Source::State)
        && (bounds.low == interval.low + 1 || bounds.high == interval.low - 1)
}

/// A field is null, and not because it is a callback that nobody set.
fn has_a_null_field(machine: &Machine<'_>, slice: &Slice) -> bool {
    slice.kept.iter().any(|&def| {
        let Some(id) = machine
            .open_behind(def)
            .filter(|_| machine.datum(def).value == Value::Null)
        else {
            return false;
        };
        let open = &machine.path.opens[id as usize];
        open.source == Source::State
            && matches!(open.home, Some(Key::Field(_)))
            && !open.is_callback
    })
}

/// The witness has put a state machine in a state of its own choosing.
fn starts_in_a_mode(machine: &Machine<'_>) -> bool {
    machine
        .path
        .tested_state
        .iter()
        .any(|&variable| machine.path.variables[variable as usize].is_enum)
}

/// Masks, shifts and quotients of fields mostly have ranges that their class keeps.
fn computes_with_state(machine: &Machine<'_>, term: Term) -> bool {
    let terms = &machine.solver.terms;
    let has = |source: Source| {
        terms
            .variables(term)
            .iter()
            .any(|&variable| machine.path.variables[variable as usize].source == source)
    };
    match terms.node(term) {
        Node::Binary(..) | Node::Wrap(..) if terms.range(term).high > 1 => {
            has(Source::State) && !has(Source::Input)
        }
        node => node
            .operands()
            .into_iter()
            .any(|operand| computes_with_state(machine, operand)),
    }
}
