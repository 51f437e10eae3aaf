//! Waiting is not stalling: another thread, a callback or a clock is meant to end such a loop.

use prg_schema::facts::{Effect, Loop, Type};
use prg_schema::program::FieldHints;

use super::writes::writes_any;
use crate::search::machine::{Cell, Event, Key, Kind, Machine, Value};
use crate::search::route::can_exit;
use crate::search::slice::Slice;

pub fn is_waiting(machine: &mut Machine<'_>, slice: &Slice, cycle: &Loop) -> bool {
    let guard = guard_slice(machine, slice, cycle);
    let (all_cells, cells) = (slice.cells(machine), guard.cells(machine));
    let has = |wanted: Effect| {
        slice
            .events(machine)
            .iter()
            .any(|event| matches!(event, Event::Outside(effect) if *effect == wanted))
    };
    let events = || slice.events(machine).iter();
    // An iterator that makes an item of each failure is not waiting for its consumer.
    let yields = events().any(|event| matches!(event, Event::Yielded))
        && !events().any(|event| matches!(event, Event::Threw { .. }));
    let (waits, polls) = (yields || has(Effect::Wait), has(Effect::Unstable));
    if waits && is_open(machine, slice) || any_field(machine, &all_cells, |hints| hints.is_shared) {
        return true;
    }
    // Nobody shares a stream in order to wait for its position.
    let is_guard_open =
        is_open(machine, &guard) && !any_field(machine, &cells, |hints| hints.is_input);
    if is_guard_open
        && slice
            .events(machine)
            .iter()
            .any(|event| matches!(event, Event::SkippedCallback))
    {
        return true;
    }
    let method = &machine.library.unit(machine.head_method).method;
    let holds_a_counter = cells.iter().any(|cell| {
        matches!(cell.key, Key::Local(local) if cell.object == guard.start.frame
            && local >= method.n_parameters
            && matches!(method.locals[local as usize], Type::Int(_)))
    });
    // Code that looks at a collection's items is working through it, not waiting for it to empty.
    let takes_items = cells.iter().any(|cell| {
        machine
            .object(cell.object)
            .cells
            .iter()
            .any(|entry| matches!(entry.0, Key::Element(_)))
    });
    (waits || polls || is_guard_open && !holds_a_counter && !takes_items)
        && !writes_any(machine, cycle, &guard)
}

fn any_field(machine: &mut Machine<'_>, cells: &[Cell], test: fn(&FieldHints) -> bool) -> bool {
    cells.iter().any(
        |cell| matches!(cell.key, Key::Field(field) if test(machine.library.field_hints(field))),
    )
}

fn is_open(machine: &Machine<'_>, slice: &Slice) -> bool {
    !slice.queries.is_empty()
        || slice
            .cells(machine)
            .into_iter()
            .any(|cell| is_open_to_others(machine, cell))
}

/// What the exit tests on the cycle read or, if it meets none, all that it depends on.
fn guard_slice(machine: &Machine<'_>, slice: &Slice, cycle: &Loop) -> Slice {
    let method = &machine.library.unit(machine.head_method).method;
    let is_exit_test = |block: u32| {
        cycle.measures.iter().any(|measure| measure.block == block)
            || can_exit(method, cycle, block)
    };
    let mut guard = Slice::new(machine, slice.start);
    for event in slice.events(machine) {
        if let Event::Branched {
            frame,
            block,
            tested,
            ..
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

/// Whether code outside the method could change the cell.
fn is_open_to_others(machine: &Machine<'_>, cell: Cell) -> bool {
    match machine.object(cell.object).kind {
        Kind::Statics => !machine.path.caller_variables.contains(&cell.key),
        Kind::Witness { .. } => cell.key != Key::Length && !machine.is_immutable(cell.object),
        Kind::Made { .. } => cell.key != Key::Length && has_escaped(machine, cell),
        Kind::Frame(_) => false,
    }
}

/// Whether other code may hold a new object. The facts do not say what a delegate captures.
fn has_escaped(machine: &Machine<'_>, cell: Cell) -> bool {
    machine.object(cell.object).rewrite.is_some()
        || machine.object(cell.object).born < machine.path.last_capture
        || machine.path.defs.iter().any(|def| {
            def.value == Value::Ref(cell.object)
                && matches!(
                    machine.object(def.cell.object).kind,
                    Kind::Statics | Kind::Witness { .. }
                )
        })
}
