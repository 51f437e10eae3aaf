//! A weak topological order: blocks in the order of control, with each cycle nested as one node.

use prg_schema::facts::{BlockId, Method, Op};

use super::successors;
use crate::progress::solver::components;

const MAX_NESTING: usize = 24;

#[derive(Debug)]
pub enum Node {
    Block(BlockId),
    Cycle(Cycle),
}

#[derive(Debug)]
pub struct Cycle {
    pub head: BlockId,
    /// In ascending order.
    pub blocks: Vec<BlockId>,
    /// One pass. It starts at the head, and has no edge back but to the head.
    pub body: Vec<Node>,
}

impl Cycle {
    /// `None` if its cycles are nested too deeply.
    pub fn new(method: &Method, head: BlockId, blocks: Vec<BlockId>) -> Option<Self> {
        Self::nested(method, head, blocks, 0)
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    pub fn ops<'p>(&self, method: &'p Method) -> impl Iterator<Item = &'p Op> {
        self.blocks
            .iter()
            .flat_map(|&id| &method.blocks[id as usize].ops)
    }

    fn nested(method: &Method, head: BlockId, blocks: Vec<BlockId>, depth: usize) -> Option<Self> {
        let others: Vec<BlockId> = blocks.iter().copied().filter(|&it| it != head).collect();
        let mut body = vec![Node::Block(head)];
        body.extend(order_within(method, &others, depth + 1)?);
        Some(Self { head, blocks, body })
    }
}

/// Orders blocks that are given in ascending order. `None` if their cycles are nested too deeply.
pub fn order(method: &Method, blocks: &[BlockId]) -> Option<Vec<Node>> {
    order_within(method, blocks, 0)
}

fn order_within(method: &Method, blocks: &[BlockId], depth: usize) -> Option<Vec<Node>> {
    if depth > MAX_NESTING {
        return None;
    }
    let next = |block: BlockId| successors(&method.blocks[block as usize]);
    let edges = blocks.iter().enumerate().flat_map(|(from, &block)| {
        next(block).filter_map(move |target| Some((from, blocks.binary_search(&target).ok()?)))
    });
    let node = |component: Vec<usize>| {
        let first = blocks[component[0]];
        if component.len() == 1 && next(first).all(|target| target != first) {
            return Some(Node::Block(first));
        }
        let members: Vec<BlockId> = component.into_iter().map(|it| blocks[it]).collect();
        let listed = method
            .loops
            .iter()
            .filter(|it| members.binary_search(&it.head).is_ok());
        let head = listed
            .max_by_key(|it| it.blocks.len())
            .map_or(first, |it| it.head);
        Cycle::nested(method, head, members, depth).map(Node::Cycle)
    };
    components(blocks.len(), edges)
        .into_iter()
        .rev()
        .map(node)
        .collect()
}
