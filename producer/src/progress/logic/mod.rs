//! Symbolic values, and what a path knows about them. Nothing here knows of control flow.

mod arithmetic;
mod bounds;
mod knowledge;
mod linear;
mod terms;

pub use knowledge::{Condition, Knowledge};
pub use linear::{Atom, Linear};
pub use terms::{ANY, Cell, Epoch, Key, NULL, STATICS, Source, Terms, constant};
