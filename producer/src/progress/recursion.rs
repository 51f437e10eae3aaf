//! Finds the methods of a type that call each other in a ring, and proves that they stop.

use indexmap::IndexSet;
use prg_schema::facts::{BlockId, Method, Name, Op};
use prg_schema::program::{Program, Unit};
use prg_schema::report::SkipReason;
use rustc_hash::FxBuildHasher;

use super::flow::{Shape, Slice, local_of};
use super::logic::{Linear, Source};
use super::machine::{Effort, Exhausted, Frame, Goal, Machine, Scope, Sighting, State, Strategy};
use super::measures::{Point, Step, candidates, rank};
use super::solver::components;
use super::words::Words;
use super::{Proof, Prover, explain};

const MAX_GROUP: usize = 12;
const MAX_CAREFUL_GROUP: usize = 4;
const GLANCE: Effort = Effort {
    strategy: Strategy::Glance,
    n_paths: 4,
    n_callees: 0,
    n_steps: 2_000,
};
const CAREFUL: Effort = Effort {
    n_callees: 4,
    strategy: Strategy::Careful { is_counted: false },
    ..GLANCE
};

pub fn group(prover: &Prover<'_>, method: &str) -> Option<Vec<Name>> {
    let start = prover.program.method(method)?;
    let program = prover.program;
    let mut members: IndexSet<Name, FxBuildHasher> =
        [start.method.name.clone()].into_iter().collect();
    let mut edges = Vec::new();
    let mut from = 0;
    while let Some(name) = members.get_index(from) {
        for (callee, owner) in prover
            .callees
            .get_or_make(name, || callees(program, name))
            .iter()
        {
            if owner.is_none() || *owner == start.hints.owner {
                edges.push((from, members.insert_full(callee.clone()).0));
            }
        }
        from += 1;
    }
    if !edges.iter().any(|edge| edge.1 == 0) {
        return None;
    }
    let ring = components(members.len(), edges)
        .into_iter()
        .find(|it| it[0] == 0)?;
    let mut names: Vec<Name> = ring.into_iter().map(|it| members[it].clone()).collect();
    names.sort_unstable();
    Some(names)
}

/// Those that may be recursive, each with its owner. A dispatch table has none, so that a ring can pass through it.
pub type Callees = Vec<(Name, Option<Name>)>;

fn callees(program: &dyn Program, method: &str) -> Callees {
    let blocks = program
        .method(method)
        .into_iter()
        .flat_map(|unit| &unit.method.blocks);
    let names: IndexSet<&Name, FxBuildHasher> = (blocks.flat_map(|block| &block.ops))
        .filter_map(|op| {
            if let Op::Call(_, callee, _) = op {
                Some(callee)
            } else {
                None
            }
        })
        .collect();
    names
        .into_iter()
        .filter(|name| program.may_recurse(name))
        .map(|name| (name.clone(), program.owner(name)))
        .collect()
}

/// A proof for each method of the group, in its order.
pub fn prove(prover: &Prover<'_>, names: &[Name]) -> Result<Vec<Proof>, SkipReason> {
    if names.len() > MAX_GROUP {
        return Err(SkipReason::SearchBudget);
    }
    let units: Option<Vec<&Unit>> = names.iter().map(|it| prover.program.method(it)).collect();
    let units = units.ok_or(SkipReason::InternalError)?;
    let efforts = if names.len() <= MAX_CAREFUL_GROUP {
        &[GLANCE, CAREFUL][..]
    } else {
        &[GLANCE]
    };
    for &effort in efforts {
        if let Some(proofs) =
            attempt(prover, names, &units, effort).map_err(|Exhausted| SkipReason::SearchBudget)?
        {
            return Ok(proofs);
        }
    }
    Err(SkipReason::NoMeasure)
}

/// One method of the group, run from any state.
struct Member<'a, 'p> {
    frame: Frame<'a, 'p>,
    scope: Scope,
    entry: State,
    calls: Vec<Sighting>,
}

fn attempt<'p>(
    prover: &Prover<'p>,
    names: &[Name],
    units: &[&'p Unit],
    effort: Effort,
) -> Result<Option<Vec<Proof>>, Exhausted> {
    let mut machine = Machine::new(prover, effort);
    machine
        .stack
        .extend(units.iter().map(|unit| &*unit.method.name));
    let shapes: Vec<_> = units
        .iter()
        .map(|unit| prover.shape(&unit.method))
        .collect();
    let slices: Vec<_> = units
        .iter()
        .zip(&shapes)
        .map(|(unit, shape)| numeric_tests(&unit.method, shape))
        .collect();
    let mut members = Vec::new();
    for ((unit, shape), wanted) in units.iter().zip(&shapes).zip(&slices) {
        let frame = Frame {
            watches: effort.is_careful(),
            goal: Goal::Calls(names),
            ..machine.frame(unit, shape, wanted)
        };
        members.push(run(&mut machine, frame)?);
    }

    let mut arrivals = Vec::new();
    for (from, member) in members.iter().enumerate() {
        for call in &member.calls {
            let mut state = machine.enter(
                &members[call.callee_idx].frame,
                call.state.clone(),
                &call.arguments,
            );
            if state.known.settle(&mut machine.terms, None) {
                arrivals.push((from, call.callee_idx, state));
            }
        }
    }
    let points: Vec<Point<'_>> = members
        .iter()
        .map(|it| Point {
            scope: &it.scope,
            state: &it.entry,
        })
        .collect();
    let steps = arrivals.iter().map(|(from, to, after)| Step {
        from: *from,
        to: *to,
        before: &members[*from].entry,
        known: &after.known,
        after,
    });
    let steps: Vec<Step<'_>> = steps.collect();
    let found = candidates(&mut machine.terms, &points, &steps);
    Ok(
        rank(&mut machine.terms, &points, &steps, found).map(|measures| {
            let assumptions = explain::assumptions(&machine, &measures.concat());
            let proof = |(member, measures): (&Member<'_, 'p>, &Vec<Linear>)| Proof {
                measure: Words {
                    machine: &machine,
                    frame: &member.frame,
                    head: &member.entry,
                }
                .measures(measures),
                assumptions: assumptions.clone(),
                summaries: Vec::new(),
            };
            members.iter().zip(&measures).map(proof).collect()
        }),
    )
}

fn run<'a, 'p>(
    machine: &mut Machine<'_, 'p>,
    frame: Frame<'a, 'p>,
) -> Result<Member<'a, 'p>, Exhausted> {
    let nodes = frame.shape.order(frame.method()).ok_or(Exhausted)?;
    let mark = machine.terms.mark();
    let mut entry = machine.any_state(&frame, 0, true);
    let parameter = |value: &Linear| {
        let atom = value.as_atom()?;
        let Source::Parameter(cell) = machine.terms.source(atom) else {
            return None;
        };
        Some((atom, cell))
    };
    let variables = entry
        .locals
        .0
        .iter()
        .chain(&entry.heap.0)
        .filter_map(|it| parameter(&it.1))
        .collect();
    let scope = Scope { mark, variables };
    machine.watched.clear();
    machine.watch_before = machine.terms.mark();
    let mut flow = machine.run_from(&frame, nodes, 0, vec![entry.clone()])?;
    if !machine.watched.is_empty() {
        machine.list_watched(&scope, &mut entry);
        flow = machine.run_from(&frame, nodes, 0, vec![entry.clone()])?;
    }
    Ok(Member {
        frame,
        scope,
        entry,
        calls: flow.sightings,
    })
}

/// What the comparisons of numbers depend on, in this call and the next.
fn numeric_tests<'p>(method: &'p Method, shape: &Shape) -> Slice<'p> {
    let mut slice = Slice::empty(method);
    let blocks = 0..method.blocks.len() as BlockId;
    slice.add_comparisons(method, blocks.clone());
    slice.close(method, shape, blocks.clone());
    for op in method.ops() {
        if let Op::Call(_, callee, arguments) = op
            && *callee == method.name
        {
            for (parameter, argument) in (0..method.n_parameters).zip(arguments) {
                if let Some(local) = local_of(argument)
                    && slice.contains(parameter)
                {
                    slice.add(local);
                }
            }
        }
    }
    slice.close(method, shape, blocks);
    slice
}
