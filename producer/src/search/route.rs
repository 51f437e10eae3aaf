//! How far each block is from where its frame wants to go. The search takes the shorter way first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use smallvec::SmallVec;

use prg_schema::facts::{Block, BlockId, Exit, Loop, Method, Name, Op};

use crate::operands::targets;

pub const UNREACHABLE: u32 = u32::MAX;

const CALL_COST: u32 = 12;
const OUTSIDE_COST: u32 = 20;
const THROW_COST: u32 = 200;
/// Makes a member of a recursive group call on rather than return.
const GIVING_UP_COST: u32 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Reach the loop's head from the method's entry.
    Head,
    /// Come back to the head without leaving the loop.
    BackEdge,
    Return,
    /// Call one of the methods that lead to the head.
    Descend,
    DescendOrReturn,
}

/// What the goals refer to.
#[derive(Clone, Copy)]
pub struct Landmarks<'a> {
    pub cycle: Option<&'a Loop>,
    /// The blocks of the loop that no cycle passes.
    pub avoided: &'a [BlockId],
    pub leading: &'a [Name],
}

pub fn distances(method: &Method, goal: Goal, landmarks: Landmarks<'_>) -> Rc<[u32]> {
    let mut predecessors: Vec<SmallVec<[(BlockId, u32); 2]>> =
        vec![SmallVec::new(); method.blocks.len()];
    let mut queue = BinaryHeap::new();
    for (id, block) in (0..).zip(&method.blocks) {
        if goal == Goal::BackEdge
            && landmarks.cycle.is_some_and(|cycle| {
                cycle.blocks.binary_search(&id).is_err() || landmarks.avoided.contains(&id)
            })
        {
            continue;
        }
        let cost = block.ops.iter().map(cost_of).sum::<u32>() + 1;
        for successor in targets(&block.exit) {
            predecessors[successor as usize].push((id, cost));
        }
        if let Some((handler, _)) = block.handler.filter(|_| can_throw(block)) {
            predecessors[handler as usize].push((id, cost + THROW_COST));
        }
        let descends = || {
            block.ops.iter().any(
                |op| matches!(op, Op::Call(_, callee, _) if landmarks.leading.contains(callee)),
            )
        };
        let returns = matches!(block.exit, Exit::Return(_));
        let distance = match goal {
            Goal::Head | Goal::BackEdge
                if landmarks.cycle.is_some_and(|cycle| cycle.head == id) =>
            {
                0
            }
            Goal::Descend | Goal::DescendOrReturn if descends() => 0,
            Goal::DescendOrReturn if returns => cost + GIVING_UP_COST,
            Goal::Return if returns => cost,
            _ => continue,
        };
        queue.push(Reverse((distance, id)));
    }
    let mut distances = vec![UNREACHABLE; method.blocks.len()];
    while let Some(Reverse((distance, id))) = queue.pop() {
        if distances[id as usize] == UNREACHABLE {
            distances[id as usize] = distance;
            let earlier = predecessors[id as usize].iter();
            queue.extend(
                earlier.map(|&(from, cost)| Reverse((distance.saturating_add(cost), from))),
            );
        }
    }
    distances.into()
}

/// Whether control can leave the loop from this block, other than by an exception.
pub fn can_exit(method: &Method, cycle: &Loop, block: BlockId) -> bool {
    targets(&method.blocks[block as usize].exit)
        .any(|next| cycle.blocks.binary_search(&next).is_err())
}

fn can_throw(block: &Block) -> bool {
    matches!(block.exit, Exit::Throw(_))
        || block
            .ops
            .iter()
            .any(|op| matches!(op, Op::Call(..) | Op::Require(..)))
}

fn cost_of(op: &Op) -> u32 {
    match op {
        Op::Call(..) => CALL_COST,
        Op::Outside(..) => OUTSIDE_COST,
        _ => 1,
    }
}
