//! Follows one path round the head until its state recurs, or more rounds would not help.

use prg_schema::facts::{IntType, Type};
use prg_schema::report::SkipReason;

use super::machine::{Arrival, CONSTANT, Key, Machine, Stop, Value};
use super::recurrence::{self, Change, Comparison};
use super::rules;
use super::slice::Slice;
use super::solver::{Condition, Interval};

/// The longest cycle, in rounds, that is looked for where no byte wraps.
const MAX_SPAN: usize = 3;
/// How many rounds may go by while a state that the stem set up settles down.
const MAX_ROUNDS: usize = 9;
const BYTE_PERIOD: usize = 256;
/// Other cycles of the same loop mostly meet the same objection.
const STEPS_AFTER_OBJECTION: usize = 4_000;

pub struct Recurrence {
    pub slice: Slice,
    pub n_rounds: u32,
}

/// How the last round changed what the next depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Drift {
    /// Values were replaced, so the next round may replace them with the same.
    Settling,
    /// Only a byte was stepped, so it will come round.
    Wrapping,
    Advancing,
}

/// Looks, from an arbitrary state at the head, for a path that might recur. No reporting rule
/// applies yet, since the stem will say where the values come from.
pub fn find_candidate(machine: &mut Machine<'_>) -> Result<(), Stop> {
    loop {
        let Some((start, end)) = next_round(machine)? else {
            continue;
        };
        let last = recurrence::compare(machine, start, end.frame);
        let (drift, blame) = drift(machine, &last);
        if drift == Drift::Wrapping || can_close(machine, &last) {
            return Ok(());
        }
        let n_rounds = machine.path.arrivals.len() - 1;
        for span in 2..=n_rounds {
            let longer =
                recurrence::compare(machine, machine.path.arrivals[n_rounds - span], end.frame);
            if can_close(machine, &longer) {
                return Ok(());
            }
        }
        if drift == Drift::Advancing || n_rounds >= MAX_SPAN {
            return Err(blame);
        }
    }
}

/// Looks, from a method's entry, for a recurrence that the reporting rules accept. What they
/// objected to is left in `objection`.
pub fn find_recurrence(
    machine: &mut Machine<'_>,
    objection: &mut Option<SkipReason>,
) -> Result<Recurrence, Stop> {
    let mut n_blind_rounds = 0;
    loop {
        let Some((start, end)) = next_round(machine)? else {
            continue;
        };
        if start.time < machine.path.floor {
            n_blind_rounds += 1;
            if n_blind_rounds > 1 {
                return Err(Stop::DEAD_END);
            }
            continue;
        }
        let n_rounds = machine.path.arrivals.len() - 1;
        let mut last_drift = None;
        for span in (1..=MAX_SPAN)
            .chain([BYTE_PERIOD])
            .filter(|&span| span <= n_rounds)
        {
            let start = machine.path.arrivals[n_rounds - span];
            if start.time < machine.path.floor
                || n_rounds > MAX_ROUNDS && (2..=MAX_SPAN).contains(&span)
            {
                continue;
            }
            let comparison = recurrence::compare(machine, start, end.frame);
            last_drift.get_or_insert_with(|| drift(machine, &comparison));
            let n_conditions = machine.solver.n_conditions();
            if can_close(machine, &comparison) {
                machine.solver.retract_to(n_conditions);
                match rules::judge(machine, &comparison) {
                    Ok(()) => {
                        return Ok(Recurrence {
                            slice: comparison.slice,
                            // A call of the method that has returned since is an arrival, too.
                            n_rounds: machine
                                .cycle
                                .map_or(end.number - start.number, |_| span as u32),
                        });
                    }
                    Err(reason) => {
                        objection.get_or_insert(reason);
                        machine.search_limit = machine
                            .search_limit
                            .min(machine.n_steps() + STEPS_AFTER_OBJECTION);
                    }
                }
                machine.solver.retract_to(n_conditions);
                if comparison.differences.is_empty() {
                    return Err(Stop::DEAD_END);
                }
            }
        }
        let (drift, blame) = last_drift.ok_or(Stop::DEAD_END)?;
        let max_rounds = match drift {
            Drift::Wrapping => {
                fix_variables(machine, blame)?;
                BYTE_PERIOD + MAX_SPAN
            }
            Drift::Advancing if machine.cycle.is_none() => 1,
            Drift::Advancing if is_constant(machine, blame) => MAX_ROUNDS,
            Drift::Advancing | Drift::Settling => MAX_SPAN + 1,
        };
        if n_rounds >= max_rounds {
            return Err(blame);
        }
    }
}

/// Runs to the head. Gives the round that ended there, unless it is the first or was seen before.
fn next_round(machine: &mut Machine<'_>) -> Result<Option<(Arrival, Arrival)>, Stop> {
    machine.run_to_head()?;
    Ok(match machine.path.arrivals[..] {
        [.., start, end] if !machine.is_following_plan() => Some((start, end)),
        _ => None,
    })
}

/// Whether the two states can be equal. If so, the conditions for that are left in the solver.
fn can_close(machine: &mut Machine<'_>, comparison: &Comparison) -> bool {
    let n_conditions = machine.solver.n_conditions();
    let mut differences = comparison.differences.iter();
    let closes = comparison.is_replayable
        && differences.all(|&(_, difference)| {
            machine
                .solver
                .assert(Condition::inside(difference, Interval::point(0)))
        });
    if !closes {
        machine.solver.retract_to(n_conditions);
    }
    closes
}

fn drift(machine: &Machine<'_>, comparison: &Comparison) -> (Drift, Stop) {
    let changes = comparison
        .changes
        .iter()
        .chain(comparison.differences.iter().map(|entry| &entry.0));
    let classify = |change: &&Change| {
        let is_sure = comparison
            .changes
            .iter()
            .any(|sure| sure.before == change.before);
        let drift = if !change.is_advance(machine, comparison.slice.start) {
            Drift::Settling
        } else {
            match local_type(machine, **change) {
                Some(Type::Int(IntType::Bool)) => Drift::Settling,
                Some(Type::Int(IntType::U8 | IntType::I8)) => Drift::Wrapping,
                _ => Drift::Advancing,
            }
        };
        (drift, is_sure)
    };
    match changes.rev().max_by_key(classify) {
        Some(change) => (classify(&change).0, Stop([change.after, CONSTANT])),
        None => (Drift::Settling, Stop::DEAD_END),
    }
}

fn local_type<'p>(machine: &Machine<'p>, change: Change) -> Option<&'p Type> {
    let cell = machine.def(change.before).cell;
    let is_head_frame = machine
        .path
        .arrivals
        .iter()
        .any(|arrival| arrival.frame == cell.object);
    let Key::Local(local) = cell.key else {
        return None;
    };
    machine
        .library
        .unit(machine.head_method)
        .method
        .locals
        .get(local as usize)
        .filter(|_| is_head_frame)
}

fn is_constant(machine: &Machine<'_>, Stop([def, _]): Stop) -> bool {
    matches!(machine.datum(def).value, Value::Int(term) if machine.solver.terms.as_constant(term).is_some())
}

/// Hundreds of rounds are cheap only with known values.
fn fix_variables(machine: &mut Machine<'_>, Stop([def, _]): Stop) -> Result<(), Stop> {
    let Value::Int(term) = machine.datum(def).value else {
        return Ok(());
    };
    for variable in machine.solver.terms.variables(term).to_vec() {
        machine.pin(machine.path.variables[variable as usize].term)?;
    }
    Ok(())
}
