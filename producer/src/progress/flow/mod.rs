//! What can be read off a method's graph without running it.

mod order;
mod shape;
mod slice;
mod throwers;

pub use crate::operands::{assigned, local_of, successors, test_locals, visit_reads};
pub use order::{Cycle, Node, order};
pub use shape::Shape;
pub use slice::Slice;
pub use throwers::{is_named_to_throw, never_returns};
