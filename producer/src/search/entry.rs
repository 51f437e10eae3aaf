//! Whether the state that a witness starts from can arise, as far as the callers of a private method
//! and the constructors of its class show.

use prg_schema::facts::{Name, Op, Operand, Place, Type};
use prg_schema::program::Callers;

use super::library::MethodId;
use super::machine::{Key, Machine, Start, Value};

/// With more callers or constructors than this, the entry state is taken to be free.
const MAX_CONTEXTS: usize = 6;

/// A start in each method of its type that calls the head's. With `must_be_all`, only if no other code can.
pub fn callers(machine: &mut Machine<'_>, group: &[Name], must_be_all: bool) -> Vec<Start> {
    let name = &machine.library.unit(machine.head_method).method.name;
    let Callers {
        mut methods,
        are_all,
    } = machine.library.program.callers(name);
    methods.retain(|caller| caller != name && !group.contains(caller));
    if methods.len() > MAX_CONTEXTS || must_be_all && !are_all {
        return Vec::new();
    }
    let methods = methods
        .iter()
        .filter_map(|caller| machine.library.method(caller));
    methods.map(Start::Entry).collect()
}

/// The parameters of the head's method in which one of these callers passes an object that it has
/// from a field that holds input. A number is left out, since the caller may have tested it.
pub fn input_parameters(machine: &Machine<'_>, callers: &[Start]) -> Vec<usize> {
    let library = &machine.library;
    let callee = &library.unit(machine.head_method).method.name;
    let mut parameters = Vec::new();
    for start in callers {
        let &Start::Entry(caller) = start else {
            continue;
        };
        let method = &library.unit(caller).method;
        let mut tables = Vec::new();
        for op in method.ops() {
            match op {
                Op::Load(local, Place::Field(_, field))
                    if matches!(method.locals[*local as usize], Type::Ref(_))
                        && library.program.holds_input(field, callee) =>
                {
                    tables.push(Operand::Local(*local));
                }
                Op::Call(_, name, arguments) if name == callee => {
                    parameters
                        .extend((0..arguments.len()).filter(|&at| tables.contains(&arguments[at])));
                }
                _ => {}
            }
        }
    }
    parameters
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
