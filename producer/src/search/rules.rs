//! The reporting rules. A witness is necessary for a finding; these say when it is also enough.

use rustc_hash::FxHashSet;

use prg_schema::facts::{BinaryOp, Block, Effect, Loop, Method, Op, Place};
use prg_schema::report::SkipReason;

use super::library::Library;
use super::machine::{Cell, Event, Key, Kind, Machine, Source};
use super::recurrence::Comparison;
use super::route::successors;
use super::slice::Slice;
use super::solver::{Condition, Interval, Node, Term};

/// How many methods are read to learn whether a loop writes a field.
const MAX_SCANNED_METHODS: usize = 60;

/// A loop that only an exception can end is meant to run for ever.
pub fn has_exit(method: &Method, cycle: &Loop) -> bool {
    let mut next = cycle
        .blocks
        .iter()
        .flat_map(|&block| successors(&method.blocks[block as usize].exit));
    next.any(|block| cycle.blocks.binary_search(&block).is_err())
}

/// Accepts a cycle that can close, and leaves the conditions for that in the solver.
pub fn judge(machine: &mut Machine<'_>, comparison: &Comparison) -> Result<(), SkipReason> {
    let slice = &comparison.slice;
    if let Some(cycle) = machine.cycle {
        let guard = guard_slice(machine, slice, cycle);
        if is_waiting(machine, &guard, cycle) {
            return Err(SkipReason::Waiting);
        }
    }
    if may_disturb_a_query(machine, slice) {
        return Err(SkipReason::OpaqueMutation);
    }
    let is_coincidence = slice
        .events(machine)
        .iter()
        .any(|event| matches!(event, Event::Coincidence));
    if is_coincidence
        || !comparison
            .differences
            .iter()
            .all(|&(_, difference)| close_with_a_source(machine, difference))
    {
        return Err(SkipReason::NeedsCoincidence);
    }
    Ok(())
}

/// What the exit tests on the cycle read or, if it meets none, all that it depends on.
fn guard_slice(machine: &Machine<'_>, slice: &Slice, cycle: &Loop) -> Slice {
    let method = &machine.library.unit(machine.head_method).method;
    let is_exit_test = |block: u32| {
        cycle.measures.iter().any(|measure| measure.block == block)
            || successors(&method.blocks[block as usize].exit)
                .any(|next| cycle.blocks.binary_search(&next).is_err())
    };
    let mut guard = Slice::new(machine, slice.start);
    for event in slice.events(machine) {
        if let Event::Branched {
            frame,
            block,
            tested,
        } = *event
            && frame == slice.start.frame
            && is_exit_test(block)
        {
            tested.into_iter().for_each(|def| guard.add(machine, def));
        }
    }
    if guard.kept.is_empty() && guard.queries.is_empty() {
        slice.kept.iter().for_each(|&def| guard.add(machine, def));
        guard.queries.clone_from(&slice.queries);
    }
    guard
}

fn is_waiting(machine: &mut Machine<'_>, guard: &Slice, cycle: &Loop) -> bool {
    let cells: Vec<Cell> = guard
        .kept
        .iter()
        .map(|&def| machine.def(def).cell)
        .collect();
    let is_shared = |machine: &mut Machine<'_>, cell: &Cell| matches!(cell.key, Key::Field(field) if machine.library.field_hints(field).is_shared);
    if cells.iter().any(|cell| is_shared(machine, cell)) {
        return true;
    }
    let (open, private): (Vec<Cell>, Vec<Cell>) = cells
        .iter()
        .partition(|cell| is_open_to_others(machine, **cell));
    if open.is_empty() && guard.queries.is_empty() {
        return false;
    }
    if guard
        .events(machine)
        .iter()
        .any(|event| matches!(event, Event::Outside(Effect::Wait)))
    {
        return true;
    }
    let unit = machine.library.unit(machine.head_method);
    let holds_a_counter = private.iter().any(|cell| match cell.key {
        Key::Local(local) if cell.object == guard.start.frame => {
            local >= unit.method.n_parameters
                && matches!(
                    unit.method.locals[local as usize],
                    prg_schema::facts::Type::Int(_)
                )
        }
        _ => false,
    });
    let reads_input = cells.iter().any(
        |cell| matches!(cell.key, Key::Field(field) if machine.library.field_hints(field).is_input),
    );
    let blocks = cycle
        .blocks
        .iter()
        .map(|&block| &unit.method.blocks[block as usize]);
    !holds_a_counter
        && !reads_input
        && !writes_any(
            &mut machine.library,
            blocks.collect(),
            &cells,
            guard.start.frame,
        )
}

/// Whether code outside the method could change the cell.
fn is_open_to_others(machine: &Machine<'_>, cell: Cell) -> bool {
    match machine.object(cell.object).kind {
        Kind::Statics => !machine.path.caller_variables.contains(&cell.key),
        Kind::Witness { .. } => cell.key != Key::Length && !machine.is_immutable(cell.object),
        Kind::Made { .. } => cell.key != Key::Length && has_escaped(machine, cell),
        Kind::Frame(_) => false,
    }
}

fn has_escaped(machine: &Machine<'_>, cell: Cell) -> bool {
    use super::machine::Value;
    machine.object(cell.object).rewrite.is_some()
        || machine.path.defs.iter().any(|def| {
            def.value == Value::Ref(cell.object)
                && matches!(
                    machine.object(def.cell.object).kind,
                    Kind::Statics | Kind::Witness { .. }
                )
        })
}

/// Whether these blocks, or the methods that they call, write any of the cells.
fn writes_any<'p>(
    library: &mut Library<'p>,
    mut blocks: Vec<&'p Block>,
    cells: &[Cell],
    frame: u32,
) -> bool {
    let n_own_blocks = blocks.len();
    let mut scanned = FxHashSet::default();
    let mut n_done = 0;
    while let Some(block) = blocks.get(n_done).copied() {
        let is_own = n_done < n_own_blocks;
        n_done += 1;
        for op in &block.ops {
            let written = match op {
                Op::Store(place, _) | Op::AddressOf(_, place) => match place {
                    Place::Field(_, name) | Place::Static(name) => {
                        Some(Key::Field(library.field(name)))
                    }
                    Place::Local(local) => Some(Key::Local(*local)),
                    _ => None,
                },
                Op::Move(local, _)
                | Op::Convert(local, _)
                | Op::Binary(local, ..)
                | Op::Compare(local, _)
                | Op::Load(local, _) => Some(Key::Local(*local)),
                Op::Call(result, ..) | Op::Outside(result, ..) => result.map(Key::Local),
                _ => None,
            };
            let is_hit = |cell: &Cell| {
                Some(cell.key) == written
                    && (!matches!(cell.key, Key::Local(_)) || is_own && cell.object == frame)
            };
            if cells.iter().any(is_hit) {
                return true;
            }
            if let Op::Call(_, callee, _) = op
                && scanned.len() < MAX_SCANNED_METHODS
                && scanned.insert(callee)
                && let Some(unit) = library.program.method(callee)
            {
                blocks.extend(&unit.method.blocks);
            }
        }
    }
    false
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

/// Makes a difference zero, if input or the code's own rounding can do so while every bare
/// parameter and field in it has an ordinary, positive value.
fn close_with_a_source(machine: &mut Machine<'_>, difference: Term) -> bool {
    let variables: Vec<(Term, Source)> = machine
        .solver
        .terms
        .variables(difference)
        .iter()
        .map(|&variable| machine.path.variables[variable as usize])
        .collect();
    let has_source = variables.iter().any(|entry| entry.1 == Source::Input)
        || variables.len() > 1 && rounds_down(machine, difference);
    let mut bare = variables.iter().filter(|entry| entry.1 != Source::Input);
    has_source
        && bare.all(|&(term, _)| {
            machine
                .solver
                .assert(Condition::inside(term, Interval::at_least(1)))
        })
        && machine
            .solver
            .assert(Condition::inside(difference, Interval::point(0)))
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
