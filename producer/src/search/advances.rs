//! The blocks that surely move a loop on. No cycle of the search passes one, so most loops need no
//! search at all, and the rest only along their bypasses.

use prg_schema::facts::{
    BinaryOp, Block, BlockId, Exit, IntType, Local, Loop, Method, Op, Operand, Place, Type,
};

use super::library::Library;
use crate::operands::{assigned, targets};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Advance {
    Up,
    Down,
    /// To an object that the old one refers to. The search assumes no ring of those.
    Along,
}

/// The blocks that step a local which every pass tests, and which the loop only ever steps one way.
pub fn advancing_blocks(library: &Library<'_>, method: &Method, cycle: &Loop) -> Vec<BlockId> {
    let mut advancing = Vec::new();
    for block in leading_blocks(method, cycle) {
        let Exit::Branch(test, ..) = block.exit else {
            continue;
        };
        for operand in [test.0, test.2] {
            if let Operand::Local(local) = operand {
                advancing.extend(steps_of(library, method, cycle, local).unwrap_or_default());
            }
        }
    }
    advancing
}

/// The blocks from the head on, for as long as there is only one way to stay in the loop.
fn leading_blocks<'m>(method: &'m Method, cycle: &Loop) -> impl Iterator<Item = &'m Block> {
    let only_next = |block: &&'m Block| {
        let mut inside =
            targets(&block.exit).filter(|next| cycle.blocks.binary_search(next).is_ok());
        let next = inside.next().filter(|&next| {
            inside.next().is_none() && next != cycle.head && block.handler.is_none()
        })?;
        Some(&method.blocks[next as usize])
    };
    std::iter::successors(Some(&method.blocks[cycle.head as usize]), only_next)
        .take(cycle.blocks.len())
}

/// The blocks that write the local, if every write in the loop is a step the same way.
fn steps_of(
    library: &Library<'_>,
    method: &Method,
    cycle: &Loop,
    local: Local,
) -> Option<Vec<BlockId>> {
    let is_addressed =
        |op: &Op| matches!(op, Op::AddressOf(_, Place::Local(other)) if *other == local);
    let can_come_round = match &method.locals[local as usize] {
        Type::Int(int_type) => matches!(int_type, IntType::Bool | IntType::U8 | IntType::I8),
        Type::Ref(class) => library.is_immutable(class),
        Type::Address | Type::Any => false,
    };
    if can_come_round || method.ops().any(is_addressed) {
        return None;
    }
    let (mut direction, mut blocks) = (None, Vec::new());
    for &id in &cycle.blocks {
        let block = &method.blocks[id as usize];
        for index in
            (0..block.ops.len()).filter(|&index| assigned(&block.ops[index]) == Some(local))
        {
            let advance = advance(&block.ops[..=index], local)?;
            if *direction.get_or_insert(advance) != advance {
                return None;
            }
            // An exception may leave the block before its step.
            if block.handler.is_none() {
                blocks.push(id);
            }
        }
    }
    Some(blocks)
}

/// How the last operation's result follows from the local.
fn advance(ops: &[Op], local: Local) -> Option<Advance> {
    let (last, earlier) = ops.split_last()?;
    let own = Operand::Local(local);
    match *last {
        Op::Binary(_, BinaryOp::Add, left, Operand::Int(1..)) if left == own => Some(Advance::Up),
        Op::Binary(_, BinaryOp::Sub, left, Operand::Int(1..)) if left == own => Some(Advance::Down),
        Op::Load(_, Place::Field(holder, _)) if holder == local => Some(Advance::Along),
        Op::Move(_, Operand::Local(temporary)) => {
            let index = earlier
                .iter()
                .rposition(|op| assigned(op) == Some(temporary))?;
            advance(&earlier[..=index], local)
        }
        _ => None,
    }
}
