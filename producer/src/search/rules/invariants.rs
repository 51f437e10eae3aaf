//! Entry states that break the invariants which classes commonly keep, though no code states them.

use super::writes::writes_any;
use crate::search::machine::{Cell, Event, Key, Machine, Source, Value};
use crate::search::slice::Slice;
use crate::search::solver::Condition;

pub fn may_break_one(machine: &mut Machine<'_>, slice: &Slice) -> bool {
    let mut conditions = slice
        .events(machine)
        .iter()
        .filter_map(|event| match event {
            Event::Branched { condition, .. } => *condition,
            _ => None,
        });
    conditions.any(|condition| overshoots(machine, condition))
        || has_a_null_field(machine, slice)
        || starts_in_a_mode(machine, slice)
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

/// The loop drives a state machine, which the witness has put in a state of its own choosing.
fn starts_in_a_mode(machine: &mut Machine<'_>, slice: &Slice) -> bool {
    let is_mode = |value: Value| {
        let Value::Int(term) = value else {
            return false;
        };
        machine
            .solver
            .terms
            .variables(term)
            .iter()
            .any(|&variable| {
                let chosen = machine.path.variables[variable as usize];
                chosen.is_enum && chosen.source == Source::State
            })
    };
    let modes = slice
        .kept
        .iter()
        .filter(|&&def| is_mode(machine.datum(def).value));
    let cells: Vec<Cell> = modes
        .map(|&def| machine.def(def).cell)
        .filter(|cell| matches!(cell.key, Key::Field(_)))
        .collect();
    !cells.is_empty()
        && machine
            .cycle
            .is_some_and(|cycle| writes_any(machine, cycle, slice.start.frame, &cells))
}
