//! Written branches count; coincidences need a source.
//!
//! Most loops repeat for some odd value: a step of zero, an empty buffer, a negative count. Such a
//! value is believed only if it is input, or if it comes from a caller and the
//! author wrote a test for it.

use prg_schema::facts::BinaryOp;

use crate::search::machine::{
    Arrival, CONSTANT, Chosen, Def, DefId, Event, Kind, Machine, Source, Value,
};
use crate::search::recurrence::{Change, Comparison};
use crate::search::slice::Slice;
use crate::search::solver::{Condition, Interval, Node, Term, Variable};

/// Sizes above this are not ordinary either, since they make arithmetic wrap.
const LARGEST_ORDINARY: i128 = 1 << 20;

/// With more numbers than this at zero or less, the tests for them are no longer an excuse.
const MAX_LOW_ARGUMENTS: usize = 3;

/// Closes the cycle, if it can be closed while every other number that it depends on is positive.
pub fn close_with_ordinary_values(machine: &mut Machine<'_>, comparison: &Comparison) -> bool {
    let differences = || comparison.differences.iter().map(|entry| entry.1);
    let variables = [
        comparison.slice.variables(machine),
        behind_constants(machine, &comparison.slice),
    ]
    .concat();
    let chosen = variables
        .into_iter()
        .map(|variable| machine.path.variables[variable as usize]);
    let (low, others): (Vec<Chosen>, Vec<Chosen>) = chosen
        .filter(|chosen| !chosen.is_enum && machine.solver.terms.range(chosen.term).high > 1)
        .partition(|chosen| chosen.source == Source::Argument && chosen.is_tested_low);
    low.len() <= MAX_LOW_ARGUMENTS
        && comparison.differences.iter().all(|&(change, difference)| {
            has_a_source(machine, comparison.slice.start, change, difference)
        })
        && others
            .into_iter()
            .all(|chosen| make_ordinary(machine, chosen))
        && differences().all(|difference| {
            machine
                .solver
                .assert(Condition::inside(difference, Interval::point(0)))
        })
}

fn make_ordinary(machine: &mut Machine<'_>, Chosen { term, source, .. }: Chosen) -> bool {
    match source {
        Source::Input | Source::Buffer => true,
        Source::Table => false,
        _ if machine.solver.bounds(term).low > LARGEST_ORDINARY => true,
        _ => machine
            .solver
            .assert(Condition::inside(term, Interval::new(1, LARGEST_ORDINARY))),
    }
}

/// The variables for whose sake a callee of the stem gave a constant that the cycle rests on, as
/// `count == 0 ? 0 : ...` does.
fn behind_constants(machine: &Machine<'_>, cycle: &Slice) -> Vec<Variable> {
    let mut history = Slice::new(
        machine,
        Arrival {
            time: 1,
            n_events: 0,
            ..cycle.start
        },
    );
    cycle.kept.iter().for_each(|&def| history.add(machine, def));
    let is_constant = |&def: &DefId| {
        matches!(machine.datum(def).value, Value::Int(term) if machine.solver.terms.as_constant(term).is_some())
            && machine.def(def).sources == [CONSTANT; 2]
    };
    let mut constants: Vec<DefId> = history.relevant().filter(is_constant).collect();
    constants.sort_unstable();
    let mut variables = Vec::new();
    for def in constants {
        let Def { time, cell, .. } = *machine.def(def);
        let stem = machine.path.events[..cycle.start.n_events].iter().rev();
        let branches = stem.filter_map(|event| match *event {
            Event::Branched {
                frame,
                time: then,
                condition,
                ..
            } if then <= time => Some((frame, then, condition)),
            _ => None,
        });
        let mut branches = branches.peekable();
        if let Some((callee, then, _)) = branches.peek().copied()
            && callee != cycle.start.frame
            && (cell.object != cycle.start.frame || then == time)
        {
            for (_, _, condition) in branches.filter(|branch| branch.0 == callee) {
                variables.extend(
                    condition
                        .iter()
                        .flat_map(|condition| machine.solver.terms.variables(condition.term)),
                );
            }
        }
    }
    variables
}

/// Whether input, or the code's own rounding, can make a difference zero.
fn has_a_source(machine: &Machine<'_>, start: Arrival, change: Change, difference: Term) -> bool {
    let variables = machine.solver.terms.variables(difference);
    let mut sources = variables
        .iter()
        .map(|&variable| machine.path.variables[variable as usize].source);
    machine.draws_on(difference, Source::Input)
        || machine.draws_on(difference, Source::Buffer) && !writes_a_buffer(machine, start)
        || machine.cycle.is_some()
            && sources.all(|source| matches!(source, Source::Argument | Source::State))
            && rounds_its_old_value(machine, start, change)
}

/// A buffer that the cycle writes is a structure of the program's own, and no longer data that it read.
fn writes_a_buffer(machine: &Machine<'_>, start: Arrival) -> bool {
    let mut events = machine.path.events[start.n_events..].iter();
    let is_kept = |object| {
        matches!(
            machine.object(object).kind,
            Kind::Witness {
                source: Source::State,
                ..
            }
        )
    };
    events.any(|event| matches!(*event, Event::Stored { object, index, .. } if index != CONSTANT && is_kept(object)))
}

/// Whether the new value comes from dividing something that the old one went into, as a midpoint does.
fn rounds_its_old_value(
    machine: &Machine<'_>,
    start: Arrival,
    Change { before, after }: Change,
) -> bool {
    let terms = &machine.solver.terms;
    let is_quotient = |def: DefId| {
        matches!(machine.datum(def).value, Value::Int(term)
            if matches!(terms.node(term), Node::Binary(BinaryOp::Div | BinaryOp::Shr, _, divisor) if terms.as_constant(*divisor).is_some()))
    };
    let mut history = Slice::new(machine, start);
    history.add(machine, after);
    let mut quotients = history
        .relevant()
        .filter(|&def| def != before && is_quotient(def));
    quotients.any(|after| Change { before, after }.is_advance(machine, start))
}
