//! What every proof needs of a method: predecessors, live locals, and whose address is taken.

use std::sync::OnceLock;

use prg_schema::facts::{BlockId, Effect, Exit, Local, Method, Op, Operand, Place};

use prg_schema::program::MAKE_DELEGATE;
use smallvec::SmallVec;

use super::throwers::is_dead_end;
use super::{Node, assigned, order, successors, visit_reads};
use crate::operands::visit_exit_reads;
use crate::progress::logic::Key;

pub struct Shape {
    pub predecessors: Vec<SmallVec<[BlockId; 2]>>,
    /// For each block, in ascending order, the locals whose value at its start may be read.
    pub live: Vec<SmallVec<[Local; 8]>>,
    /// The key of each local's cell.
    pub keys: Vec<Key>,
    /// For each block, whether the method can return after it.
    pub can_return: Vec<bool>,
    /// Whether it may give its locals to code that the facts do not show.
    pub has_closures: bool,
    /// The number of operations and exits.
    pub size: usize,
    order: OnceLock<Option<Vec<Node>>>,
}

impl Shape {
    pub fn new(method: &Method, never_returns: impl Fn(&str) -> bool) -> Self {
        let mut predecessors = vec![SmallVec::new(); method.blocks.len()];
        for (from, block) in (0..).zip(&method.blocks) {
            successors(block).for_each(|to| predecessors[to as usize].push(from));
        }
        let returns = (0..)
            .zip(&method.blocks)
            .filter(|it| matches!(it.1.exit, Exit::Return(_)));
        let is_closure = |op: &Op| matches!(op, Op::Outside(_, effect, name, _) if *effect == Effect::Anything || **name == *MAKE_DELEGATE);
        Self {
            has_closures: method.ops().any(is_closure),
            can_return: reaching(&predecessors, returns.map(|it| it.0).collect(), |block| {
                !is_dead_end(&method.blocks[block as usize], &never_returns)
            }),
            size: method.blocks.iter().map(|block| block.ops.len() + 1).sum(),
            live: live_locals(method, &predecessors),
            keys: local_keys(method),
            predecessors,
            order: OnceLock::new(),
        }
    }

    /// For each block, whether it is this one or leads to it.
    pub fn leading_to(&self, block: BlockId) -> Vec<bool> {
        reaching(&self.predecessors, vec![block], |_| true)
    }

    pub fn order(&self, method: &Method) -> Option<&[Node]> {
        let all = || {
            order(
                method,
                &(0..method.blocks.len() as BlockId).collect::<Vec<_>>(),
            )
        };
        self.order.get_or_init(all).as_deref()
    }
}

/// For each block, whether it is one of these or leads to one, through blocks that can be passed.
fn reaching(
    predecessors: &[SmallVec<[BlockId; 2]>],
    mut blocks: Vec<BlockId>,
    can_pass: impl Fn(BlockId) -> bool,
) -> Vec<bool> {
    let mut reaches = vec![false; predecessors.len()];
    while let Some(block) = blocks.pop() {
        if !reaches[block as usize] && can_pass(block) {
            reaches[block as usize] = true;
            blocks.extend(&predecessors[block as usize]);
        }
    }
    reaches
}

/// Walks back from each read, one local at a time, so the cost is the size of the result.
fn live_locals(
    method: &Method,
    predecessors: &[SmallVec<[BlockId; 2]>],
) -> Vec<SmallVec<[Local; 8]>> {
    let mut assigned_in = vec![BlockId::MAX; method.locals.len()];
    let mut assignments = Vec::new();
    let mut reads = Vec::new();
    for (id, block) in (0..).zip(&method.blocks) {
        let mut read = |local: Local, assigned_in: &[BlockId]| {
            if assigned_in[local as usize] != id {
                reads.push((local, id));
            }
        };
        for op in &block.ops {
            visit_reads(op, |local| read(local, &assigned_in));
            if let Some(local) = assigned(op) {
                assigned_in[local as usize] = id;
                assignments.push((local, id));
            }
        }
        visit_exit_reads(&block.exit, |local| read(local, &assigned_in));
    }
    reads.sort_unstable();
    assignments.sort_unstable();

    let mut live = vec![SmallVec::<[Local; 8]>::new(); method.blocks.len()];
    let mut worklist = Vec::new();
    for (local, block) in reads {
        worklist.push(block);
        while let Some(block) = worklist.pop() {
            if live[block as usize].last() == Some(&local) {
                continue;
            }
            live[block as usize].push(local);
            // An exception may come before the assignment, and its arrival is one itself.
            let lets_through = |&from: &BlockId| match method.blocks[from as usize].handler {
                Some((handler, receiver)) if handler == block => receiver != local,
                _ => assignments.binary_search(&(local, from)).is_err(),
            };
            worklist.extend(
                predecessors[block as usize]
                    .iter()
                    .copied()
                    .filter(lets_through),
            );
        }
    }
    live
}

fn local_keys(method: &Method) -> Vec<Key> {
    let mut keys: Vec<Key> = (0..method.locals.len() as Local).map(Key::Local).collect();
    let mut is_kept = None;
    for op in method.ops() {
        let Op::AddressOf(address, Place::Local(local)) = *op else {
            continue;
        };
        let is_kept = is_kept.get_or_insert_with(|| kept_locals(method));
        let key = &mut keys[local as usize];
        if is_kept[address as usize] || address < method.n_parameters {
            *key = Key::Captured(local);
        } else if key.is_private() {
            *key = Key::Lent(local);
        }
    }
    keys
}

/// The locals whose value is copied, or goes to something that may hold on to it.
fn kept_locals(method: &Method) -> Vec<bool> {
    let mut is_kept = vec![false; method.locals.len()];
    for op in method.ops() {
        match op {
            Op::Store(_, Operand::Local(local)) => is_kept[*local as usize] = true,
            Op::Store(..) | Op::Load(..) | Op::Call(..) => {}
            Op::Outside(_, Effect::Call | Effect::Input, ..) => {}
            _ => visit_reads(op, |local| is_kept[local as usize] = true),
        }
    }
    is_kept
}
