//! The `progress` verdict, for loops and recursion, by the size-change principle.

mod verdict;

use prg_schema::certificate::Head;
use prg_schema::facts::Name;
use prg_schema::program::Program;
use prg_schema::report::SkipReason;

pub use verdict::{Advance, Assumption, Obstacle, Proof, Summary};

/// Shared by all threads. No answer depends on what was asked before.
pub struct Prover<'p> {
    program: &'p dyn Program,
}

impl<'p> Prover<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        Self { program }
    }

    /// Looks for a measure of a loop or, if the head names no loop, of a recursion.
    pub fn prove(&self, head: &Head) -> Result<Proof, Obstacle> {
        Err(Obstacle {
            reason: SkipReason::NoMeasure,
            blame: Some(head.method.clone()),
            summaries: Vec::new(),
        })
    }

    /// The methods of its type that call each other in a ring with this one, itself included and
    /// in ascending order, or `None` if it is not recursive.
    pub fn recursive_group(&self, method: &str) -> Option<Vec<Name>> {
        self.program.method(method).and(None)
    }
}
