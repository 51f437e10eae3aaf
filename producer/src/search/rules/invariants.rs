//! Entry states that break the invariants which classes commonly keep, though no code states them.

use prg_schema::facts::BinaryOp;

use crate::search::machine::{Chosen, DefId, Event, Key, Kind, Machine, Source, Value};
use crate::search::slice::Slice;
use crate::search::solver::{Condition, Node, Term};

/// A cursor, its bound and the item under it. The more fields a cycle needs to be just so, the
/// likelier it is that they never are.
const MAX_STATE_IN_A_LOOP: usize = 3;
const MAX_STATE_IN_A_RECURSION: usize = 1;
/// A cycle with more branches than this is a counter that wraps, and may rest on no state at all.
const MAX_BRANCHES: usize = 200;

pub fn may_break_one(machine: &Machine<'_>, slice: &Slice) -> bool {
    let first_arrival = machine
        .path
        .arrivals
        .first()
        .map_or(0, |arrival| arrival.n_events);
    let branches = machine.path.events[first_arrival..]
        .iter()
        .filter_map(|event| match event {
            Event::Branched {
                condition,
                tested,
                frame,
                ..
            } => Some((*condition, *tested, *frame != slice.start.frame)),
            _ => None,
        });
    let max_state = match machine.cycle {
        _ if branches.clone().count() > MAX_BRANCHES => 0,
        Some(_) => MAX_STATE_IN_A_LOOP,
        None => MAX_STATE_IN_A_RECURSION,
    };
    let mut tested = machine
        .path
        .tested_state
        .iter()
        .map(|&variable| machine.path.variables[variable as usize]);
    tested.len() > max_state
        || tested.any(|chosen| is_a_mode(machine, chosen))
        || branches
            .clone()
            .any(|(_, tested, is_in_callee)| is_an_odd_null(machine, tested[0], is_in_callee))
        || branches
            .clone()
            .any(|(_, tested, _)| is_an_outside_mode(machine, tested))
        || branches
            .filter_map(|(condition, ..)| condition)
            .any(|condition| {
                is_an_odd_pair(machine, condition) || computes_with_state(machine, condition.term)
            })
        || slice.kept.iter().any(|&def| is_an_odd_value(machine, def))
}

/// The witness has put a state machine in a state of its own choosing.
fn is_a_mode(machine: &Machine<'_>, chosen: Chosen) -> bool {
    let bounds = machine.solver.bounds(chosen.term);
    let is_wide = machine.solver.terms.range(chosen.term).high > u8::MAX.into();
    chosen.is_enum
        || is_wide && bounds.low == bounds.high && matches!(chosen.home, Some(Key::Field(_)))
}

/// The same, where the field's enum is outside code.
fn is_an_outside_mode(machine: &Machine<'_>, [left, right]: [DefId; 2]) -> bool {
    let open = machine
        .open_behind(left)
        .map(|id| &machine.path.opens[id as usize]);
    open.is_some_and(|open| open.source == Source::State)
        && machine.is_constant(machine.datum(right).value)
}

/// A cursor that is past its end, or one field that is equal in two objects.
fn is_an_odd_pair(
    machine: &Machine<'_>,
    Condition {
        term,
        interval,
        is_inside,
    }: Condition,
) -> bool {
    let chosen = machine
        .solver
        .terms
        .variables(term)
        .iter()
        .map(|&variable| machine.path.variables[variable as usize]);
    let chosen: Vec<Chosen> = chosen.collect();
    let is_field = |chosen: &Chosen| {
        matches!(chosen.home, Some(Key::Field(_))) && chosen.source != Source::Input
    };
    if chosen.len() < 2
        || !chosen
            .iter()
            .all(|chosen| chosen.source == Source::State || is_field(chosen))
    {
        return false;
    }
    let bounds = machine.solver.bounds(term);
    let is_near = |bound: i128| bound.abs_diff(interval.low) <= 1;
    let overshoots = !is_inside
        && interval.low == interval.high
        && (is_near(bounds.low) || is_near(bounds.high));
    overshoots || bounds.low == bounds.high && chosen[0].home == chosen[1].home
}

/// A field is null, or something that only a callee guards against. A callback that nobody set and
/// an empty slot of a collection are ordinary.
fn is_an_odd_null(machine: &Machine<'_>, def: DefId, is_in_callee: bool) -> bool {
    let open = machine
        .open_behind(def)
        .map(|id| &machine.path.opens[id as usize]);
    open.is_some_and(|open| {
        let is_odd = match (open.source, open.home) {
            (Source::Input, _) => false,
            // A loop that looks for a full slot of its own table is run only if there is one.
            (Source::State, Some(Key::Element(_))) => machine.cycle.is_some() && !is_in_callee,
            (_, Some(Key::Element(_))) => false,
            (Source::State | Source::Table, _) => true,
            _ => is_in_callee,
        };
        is_odd && open.binding == Some(Value::Null) && !open.is_callback
    })
}

fn is_an_odd_value(machine: &Machine<'_>, def: DefId) -> bool {
    match machine.datum(def).value {
        Value::Int(term) => computes_with_state(machine, term) || is_rounded_away(machine, term),
        Value::Null => is_an_odd_null(machine, def, false),
        Value::Ref(object) => match &machine.object(object).kind {
            Kind::Witness {
                required,
                excluded,
                source,
            } => match source {
                // A field of type `object` holds none of the things that the code tests it for.
                Source::State => required.is_empty() && !excluded.is_empty(),
                // Which class a static field holds is the program's choice, not the witness's.
                Source::Table => required.len() > 1,
                _ => false,
            },
            _ => false,
        },
        _ => false,
    }
}

/// Masks, shifts and quotients of fields mostly have ranges that their class keeps.
fn computes_with_state(machine: &Machine<'_>, term: Term) -> bool {
    let terms = &machine.solver.terms;
    match terms.node(term) {
        Node::Binary(..) | Node::Wrap(..) if terms.range(term).high > 1 => {
            machine.draws_on(term, Source::State) && !machine.draws_on(term, Source::Input)
        }
        node => node
            .operands()
            .into_iter()
            .any(|operand| computes_with_state(machine, operand)),
    }
}

/// A size that is not input is so small that a fraction of it is zero.
fn is_rounded_away(machine: &Machine<'_>, term: Term) -> bool {
    let terms = &machine.solver.terms;
    matches!(terms.node(term), Node::Binary(BinaryOp::Div, ..))
        && machine.solver.value(term) == 0
        && !machine.draws_on(term, Source::Input)
}
