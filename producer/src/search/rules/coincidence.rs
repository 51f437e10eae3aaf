//! Written branches count; coincidences need a source.
//!
//! Most loops repeat for some odd value: a step of zero, an empty buffer, a negative count. Such a
//! value is believed only if it is input, or if it comes from a caller or from outside and the
//! author wrote a test for it.

use prg_schema::facts::BinaryOp;

use crate::search::machine::{Chosen, Machine, Source};
use crate::search::recurrence::Comparison;
use crate::search::solver::{Condition, Interval, Node, Term};

/// Sizes above this are not ordinary either, since they make arithmetic wrap.
const LARGEST_ORDINARY: i128 = 1 << 20;

/// Closes the cycle, if it can be closed while every other number that it depends on is positive.
pub fn close_with_ordinary_values(machine: &mut Machine<'_>, comparison: &Comparison) -> bool {
    let differences = || comparison.differences.iter().map(|entry| entry.1);
    differences().all(|difference| has_a_source(machine, difference))
        && comparison
            .slice
            .variables(machine)
            .into_iter()
            .all(|variable| make_ordinary(machine, machine.path.variables[variable as usize]))
        && differences().all(|difference| {
            machine
                .solver
                .assert(Condition::inside(difference, Interval::point(0)))
        })
}

fn make_ordinary(machine: &mut Machine<'_>, chosen: Chosen) -> bool {
    let bounds = machine.solver.bounds(chosen.term);
    let ordinary = match chosen.source {
        Source::Input | Source::Buffer => return true,
        _ if chosen.is_enum || machine.solver.terms.range(chosen.term).high == 1 => return true,
        Source::Argument | Source::Outside if chosen.is_tested_low => return true,
        _ if bounds.low > LARGEST_ORDINARY => return true,
        _ => Interval::new(1, LARGEST_ORDINARY),
    };
    machine
        .solver
        .assert(Condition::inside(chosen.term, ordinary))
}

/// Whether input, or the code's own rounding, can make a difference zero.
fn has_a_source(machine: &Machine<'_>, difference: Term) -> bool {
    let variables = machine.solver.terms.variables(difference);
    let has = |source: Source| {
        variables
            .iter()
            .any(|&variable| machine.path.variables[variable as usize].source == source)
    };
    has(Source::Input)
        || variables.len() > 1
            && !has(Source::Outside)
            && !has(Source::Buffer)
            && rounds_down(machine, difference)
}

fn rounds_down(machine: &Machine<'_>, term: Term) -> bool {
    let terms = &machine.solver.terms;
    match terms.node(term) {
        Node::Binary(BinaryOp::Div | BinaryOp::Shr, _, divisor) => {
            terms.as_constant(*divisor).is_some()
        }
        node => node
            .operands()
            .into_iter()
            .any(|operand| rounds_down(machine, operand)),
    }
}
