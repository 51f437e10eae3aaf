//! Whether the state that a witness starts from can arise, as far as the callers of a private method
//! and the constructors of its class show.

use prg_schema::facts::Name;

use super::library::MethodId;
use super::machine::{Key, Machine, Start, Value};

/// With more callers or constructors than this, the entry state is taken to be free.
const MAX_CONTEXTS: usize = 6;

/// A start in each method that calls the head's, if no other code can.
pub fn callers(machine: &mut Machine<'_>, group: &[Name]) -> Vec<Start> {
    let name = &machine.library.unit(machine.head_method).method.name;
    let mut callers = machine.library.program.callers(name).unwrap_or_default();
    callers.retain(|caller| caller != name && !group.contains(caller));
    if callers.len() > MAX_CONTEXTS {
        return Vec::new();
    }
    let methods = callers
        .iter()
        .filter_map(|caller| machine.library.method(caller));
    methods.map(Start::Entry).collect()
}

/// A start in each constructor that sets a field of `this` which the current path chose, and which
/// only constructors set.
pub fn constructors(machine: &mut Machine<'_>) -> Vec<Start> {
    let hints = &machine.library.unit(machine.head_method).hints;
    let receiver = machine
        .path
        .arguments
        .first()
        .map(|&value| machine.resolve(value));
    let (Some(Value::Ref(receiver)), true) =
        (receiver, hints.has_receiver && !hints.is_constructor)
    else {
        return Vec::new();
    };
    let mut constructors: Vec<MethodId> = Vec::new();
    for (cell, _) in &machine.path.entry_cells {
        if let (Key::Field(field), true) = (cell.key, cell.object == receiver) {
            constructors.extend(machine.library.constructors_of(field).unwrap_or_default());
        }
    }
    constructors.sort_unstable();
    constructors.dedup();
    if constructors.len() > MAX_CONTEXTS {
        return Vec::new();
    }
    constructors.into_iter().map(Start::Constructor).collect()
}
