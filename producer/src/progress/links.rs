//! Links that cannot form a ring: a constructor sets each to an argument, which is the older object.

use prg_schema::facts::{Local, Method, Op, Operand, Place};
use prg_schema::program::Program;

use super::flow::assigned;

/// How many copies are followed back to a parameter.
const MAX_COPIES: usize = 4;

/// Whether the field only ever holds null, or an object that was made before its holder.
pub fn leads_to_older(program: &dyn Program, field: &str) -> bool {
    let writes_older = |writer: &str| {
        let Some(unit) = program.method(writer) else {
            return false;
        };
        unit.method.ops().all(|op| match op {
            Op::Store(Place::Field(_, name), Operand::Null) if **name == *field => true,
            Op::Store(Place::Field(holder, name), value) if **name == *field => {
                unit.hints.is_constructor
                    && *holder == 0
                    && is_argument(&unit.method, *value, MAX_COPIES)
            }
            Op::AddressOf(_, Place::Field(_, name)) => **name != *field,
            _ => true,
        })
    };
    let writers = program
        .field(field)
        .is_readonly
        .then(|| program.writers(field));
    writers
        .flatten()
        .is_some_and(|all| all.iter().all(|it| writes_older(it)))
}

fn is_argument(method: &Method, value: Operand, n_copies: usize) -> bool {
    let Operand::Local(local) = value else {
        return value == Operand::Null;
    };
    let keeps_it_so = |op: &Op| match op {
        Op::Move(to, from) if *to == local => {
            n_copies > 0 && is_argument(method, *from, n_copies - 1)
        }
        Op::AddressOf(_, Place::Local(lent)) => *lent != local,
        _ => assigned(op) != Some(local),
    };
    let is_caught = |local: Local| {
        method
            .blocks
            .iter()
            .any(|it| it.handler.is_some_and(|it| it.1 == local))
    };
    local != 0 && !is_caught(local) && method.ops().all(keeps_it_so)
}
