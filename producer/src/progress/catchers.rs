//! Code that goes on after a reader has thrown. The reader may then read nothing, and never end.

use prg_schema::facts::{Block, BlockId, Method, Op, Operand};

use super::Prover;
use super::flow::{Cycle, local_of};

/// How many levels of helpers are looked into.
const MAX_DEPTH: usize = 3;

impl Prover<'_> {
    pub(super) fn catches_within(&self, method: &Method, cycle: &Cycle) -> bool {
        let mut blocks = cycle.blocks.iter().map(|&it| &method.blocks[it as usize]);
        blocks.any(|block| {
            block.handler.is_some_and(|it| cycle.contains(it.0))
                || self.calls_a_catcher(method, block, MAX_DEPTH)
        })
    }

    /// Whether the method can come to the loop with a reader that has thrown.
    pub(super) fn catches_before(&self, method: &Method, cycle: &Cycle) -> bool {
        let leads_there = self.shape(method).leading_to(cycle.head);
        let enters = |id: BlockId| leads_there[id as usize] && !cycle.contains(id);
        (0..).zip(&method.blocks).any(|(id, block)| {
            (block.handler.is_some_and(|it| enters(it.0)) && self.uses_a_reader(method, block))
                || (enters(id) && self.calls_a_catcher(method, block, MAX_DEPTH))
        })
    }

    /// Whether the block hands a reader to a method that catches what the reader may throw.
    fn calls_a_catcher(&self, method: &Method, block: &Block, depth: usize) -> bool {
        block.ops.iter().any(|op| match op {
            Op::Call(_, callee, operands) if depth > 0 && self.has_a_reader(method, operands) => {
                let decide = || self.is_catcher(callee, depth - 1);
                !self.program.is_catalogue(callee)
                    && *self.catchers.get_or_make(&(callee.clone(), depth), decide)
            }
            _ => false,
        })
    }

    fn is_catcher(&self, method: &str, depth: usize) -> bool {
        let Some(method) = self.program.method(method).map(|it| &it.method) else {
            return false;
        };
        let resumes = |block: &Block| {
            block
                .handler
                .is_some_and(|it| self.shape(method).can_return[it.0 as usize])
        };
        method.blocks.iter().any(|block| {
            (resumes(block) && self.uses_a_reader(method, block))
                || self.calls_a_catcher(method, block, depth)
        })
    }

    fn uses_a_reader(&self, method: &Method, block: &Block) -> bool {
        block.ops.iter().any(|op| match op {
            Op::Call(_, _, operands) | Op::Outside(_, _, _, operands) => {
                self.has_a_reader(method, operands)
            }
            _ => false,
        })
    }

    fn has_a_reader(&self, method: &Method, operands: &[Operand]) -> bool {
        let mut locals = operands.iter().filter_map(local_of);
        locals.any(|local| self.is_reader(&method.locals[local as usize]))
    }
}
