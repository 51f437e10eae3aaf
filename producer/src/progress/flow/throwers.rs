//! Helpers that never return, so that a call of one is as good as a `throw`.

use prg_schema::facts::{Block, Exit, Op};
use prg_schema::program::Program;

use super::successors;

/// How many helpers may pass the throw on.
const MAX_DEPTH: usize = 3;

/// Whether a method is worth the look. Its name proves nothing.
pub fn is_named_to_throw(method: &str) -> bool {
    method.contains("Throw")
}

pub fn never_returns(program: &dyn Program, method: &str) -> bool {
    throws_within(program, method, MAX_DEPTH)
}

fn throws_within(program: &dyn Program, method: &str, depth: usize) -> bool {
    let unit = (depth > 0 && is_named_to_throw(method)).then(|| program.method(method));
    let Some(blocks) = unit.flatten().map(|it| &it.method.blocks) else {
        return false;
    };
    let mut is_seen = vec![false; blocks.len()];
    let mut worklist = vec![0];
    while let Some(id) = worklist.pop() {
        let block = &blocks[id as usize];
        if std::mem::replace(&mut is_seen[id as usize], true)
            || is_dead_end(block, |callee| throws_within(program, callee, depth - 1))
        {
            continue;
        }
        if matches!(block.exit, Exit::Return(_)) {
            return false;
        }
        worklist.extend(successors(block));
    }
    true
}

/// Whether the block calls such a helper, and nothing catches what that throws.
pub fn is_dead_end(block: &Block, never_returns: impl Fn(&str) -> bool) -> bool {
    let throws = |op: &Op| matches!(op, Op::Call(_, callee, _) if never_returns(callee));
    block.handler.is_none() && block.ops.iter().any(throws)
}
