//! The `progress` verdict, for loops and recursion, by the size-change principle.
//!
//! `flow` reads a method's graph, `logic` reasons about sums, and `machine` runs facts on symbolic
//! states. `loops` and `recursion` use it to get the steps from head to head, `measures` turns those
//! into matrices, and `size_change` decides. docs/progress.md describes the whole.

mod catchers;
mod explain;
mod flow;
mod links;
mod logic;
mod loops;
mod machine;
mod measures;
mod memo;
mod recursion;
mod size_change;
mod solver;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

use std::sync::Arc;

use prg_schema::certificate::Head;
use prg_schema::facts::{Method, Name, Type};
use prg_schema::program::Program;
use prg_schema::report::SkipReason;

pub use verdict::{Advance, Assumption, Obstacle, Proof, Summary};

use flow::Shape;
use machine::{Consumer, Consumption};
use memo::Memo;

/// Shared by all threads. No answer depends on what was asked before.
pub struct Prover<'p> {
    program: &'p dyn Program,
    /// Whether verdicts come with their callees' summaries, which cost as much again as a proof.
    explains: bool,
    shapes: Memo<Name, Shape>,
    throwers: Memo<Name, bool>,
    /// Whether each field leads only to older objects.
    links: Memo<Name, bool>,
    /// For a method and a depth of calls, whether it goes on after a reader has thrown.
    catchers: Memo<(Name, usize), bool>,
    consumers: Memo<Consumer<'p>, Consumption>,
    callees: Memo<Name, recursion::Callees>,
    /// The verdict of each recursive group, under its names.
    groups: Memo<Name, Result<Vec<Proof>, SkipReason>>,
}

impl<'p> Prover<'p> {
    pub fn new(program: &'p dyn Program, explains: bool) -> Self {
        Self {
            program,
            explains,
            shapes: Memo::default(),
            throwers: Memo::default(),
            links: Memo::default(),
            catchers: Memo::default(),
            consumers: Memo::default(),
            callees: Memo::default(),
            groups: Memo::default(),
        }
    }

    /// Looks for a measure of a loop or, if the head names no loop, of a recursion.
    pub fn prove(&self, head: &Head) -> Result<Proof, Obstacle> {
        let Some(loop_index) = head.loop_index else {
            return self.prove_recursion(&head.method).map_err(Obstacle::bare);
        };
        let unit = self.program.method(&head.method);
        match unit.and_then(|unit| Some((unit, unit.method.loops.get(loop_index as usize)?))) {
            Some((unit, target)) => loops::prove(self, unit, target),
            None => Err(Obstacle::bare(SkipReason::InternalError)),
        }
    }

    /// The methods of its type that call each other in a ring with this one, in ascending order,
    /// or `None` if it is not recursive. It is among them, and so are dispatch tables on the ring.
    pub fn recursive_group(&self, method: &str) -> Option<Vec<Name>> {
        recursion::group(self, method)
    }

    fn shape(&self, method: &Method) -> Arc<Shape> {
        let new = || Shape::new(method, |callee| self.never_returns(callee));
        self.shapes.get_or_make(&method.name, new)
    }

    fn never_returns(&self, method: &str) -> bool {
        let decide = || flow::never_returns(self.program, method);
        flow::is_named_to_throw(method) && *self.throwers.get_or_make(&method.into(), decide)
    }

    /// Whether this is the type of a reader that cannot go back.
    fn is_reader(&self, ty: &Type) -> bool {
        matches!(ty, Type::Ref(class) if self.program.is_one_way(class))
    }

    fn leads_to_older(&self, field: &Name) -> bool {
        *self
            .links
            .get_or_make(field, || links::leads_to_older(self.program, field))
    }

    fn prove_recursion(&self, method: &Name) -> Result<Proof, SkipReason> {
        let group = self.recursive_group(method).unwrap_or_default();
        let position = group
            .binary_search(method)
            .map_err(|_| SkipReason::NoMeasure)?;
        match &*self
            .groups
            .get_or_make(&group.join("\n").into(), || recursion::prove(self, &group))
        {
            Ok(proofs) => Ok(proofs[position].clone()),
            Err(reason) => Err(*reason),
        }
    }
}
