//! Takes states through blocks, in an order in which each block is run once.

use std::collections::BTreeMap;

use prg_schema::facts::{Block, BlockId, Exit, IntType, Local, Op, Operand, Relation, Test, Type};

use super::{Exhausted, Frame, Goal, Machine, State};
use crate::progress::flow::{Node, test_locals};
use crate::progress::logic::{Cell, Condition, Key, Linear};

/// Where a frame's returns and throws wait, as if they were blocks.
pub(super) const RETURN: BlockId = BlockId::MAX;
pub(super) const THROW: BlockId = BlockId::MAX - 1;

/// The states that wait at each block, and what the frame's goal has met on the way.
#[derive(Default)]
pub struct Flow {
    pub(super) waiting: BTreeMap<BlockId, Vec<State>>,
    pub sightings: Vec<Sighting>,
}

/// An entry of the goal's loop, or a call of one of its methods.
pub struct Sighting {
    pub state: State,
    pub callee_idx: usize,
    pub arguments: Vec<Linear>,
}

impl Flow {
    pub fn take(&mut self, block: BlockId) -> Vec<State> {
        self.waiting.remove(&block).unwrap_or_default()
    }
}

impl Frame<'_, '_> {
    pub(super) fn result(&self) -> Cell {
        Cell {
            base: self.atom,
            key: Key::Result,
        }
    }

    /// Whether what this block throws can matter.
    pub(super) fn catches(&self, block: &Block) -> bool {
        block
            .handler
            .map_or(self.is_guarded, |(handler, _)| self.covers(handler))
    }
}

impl<'p> Machine<'_, 'p> {
    /// Runs nodes from the start of one block.
    pub fn run_from(
        &mut self,
        frame: &Frame<'_, 'p>,
        nodes: &[Node],
        start: BlockId,
        states: Vec<State>,
    ) -> Result<Flow, Exhausted> {
        let mut flow = Flow::default();
        flow.waiting.insert(start, states);
        self.run(frame, nodes, &mut flow)?;
        Ok(flow)
    }

    pub(super) fn run(
        &mut self,
        frame: &Frame<'_, 'p>,
        nodes: &[Node],
        flow: &mut Flow,
    ) -> Result<(), Exhausted> {
        nodes.iter().try_for_each(|node| match node {
            Node::Block(block) => self.run_block(frame, *block, flow),
            Node::Cycle(cycle) => self.run_cycle(frame, cycle, flow),
        })
    }

    fn run_block(
        &mut self,
        frame: &Frame<'_, 'p>,
        id: BlockId,
        flow: &mut Flow,
    ) -> Result<(), Exhausted> {
        let mut states = flow.take(id);
        self.discharge(&mut states);
        if states.is_empty() {
            return Ok(());
        }
        if self.is_scouting && matches!(frame.goal, Goal::Passes(_)) && self.watches_a_source() {
            return Err(Exhausted);
        }
        let block = &frame.method().blocks[id as usize];
        let mut thrown = Vec::new();
        for op in &block.ops {
            self.spend(states.len())?;
            self.judge_store(&states, Some(op), frame.catches(block));
            let mut sink = frame.catches(block).then_some(&mut thrown);
            match op {
                Op::Call(..) => states = self.call(frame, op, states, sink, &mut flow.sightings)?,
                _ => states.retain_mut(|state| self.operate(frame, op, state, sink.as_deref_mut())),
            }
            if matches!(op, Op::Call(..) | Op::Store(..)) {
                self.discharge(&mut states);
            }
            self.thin(frame, &mut states, self.effort.n_paths);
            for state in thrown.drain(..) {
                self.throw(frame, id, state, flow);
            }
        }
        self.spend(states.len())?;
        self.judge_store(&states, None, true);
        for state in states {
            self.leave(frame, id, state, flow);
        }
        Ok(())
    }

    fn leave(&mut self, frame: &Frame<'_, 'p>, id: BlockId, mut state: State, flow: &mut Flow) {
        let block = &frame.method().blocks[id as usize];
        match &block.exit {
            Exit::Jump(target) => self.jump(frame, (id, *target), state, flow),
            Exit::Branch(test, then, otherwise) => {
                self.note_words(frame, id, &state);
                let condition = self.condition(frame, &mut state, test);
                let leaves = !frame.covers(*then) || !frame.covers(*otherwise);
                let splits = leaves
                    && matches!(frame.goal, Goal::Passes(_))
                    && self.effort.is_careful()
                    && compares_numbers(frame, test);
                let mut ways = Vec::new();
                for (target, way) in [
                    (*then, condition),
                    (*otherwise, condition.map(Condition::negated)),
                ] {
                    match way {
                        _ if !frame.covers(target) && !frame.enters(id, target) => {}
                        // Below and above are different distances from the exit.
                        Some(Condition::NotZero(sum)) if splits => ways.extend(
                            [sum, -sum]
                                .map(|it| (target, Some(Condition::NotNegative(it.shifted(-1))))),
                        ),
                        _ => ways.push((target, way)),
                    }
                }
                let states = std::iter::repeat_n(state, ways.len());
                for ((target, way), mut state) in ways.into_iter().zip(states) {
                    if way.is_none_or(|it| state.known.assume(&mut self.terms, it)) {
                        if leaves && self.effort.is_counted() {
                            self.keep_off_the_limits(frame, &mut state, test, target == *then);
                        }
                        self.jump(frame, (id, target), state, flow);
                    }
                }
            }
            Exit::Return(operand) if frame.region.is_none() => {
                if let Some(operand) = operand {
                    let value = self.operand(frame, &mut state, operand);
                    state.locals.set(frame.result(), value);
                }
                self.send(frame, RETURN, state, flow);
            }
            Exit::Throw(operand) if frame.catches(block) => {
                let exception = self.operand(frame, &mut state, operand);
                state.locals.set(frame.result(), exception);
                self.throw(frame, id, state, flow);
            }
            Exit::Return(_) | Exit::Throw(_) | Exit::Halt => {}
        }
    }

    /// Of two numbers that differ, the lesser can take a step up and the greater one down. That
    /// outlasts a merge of paths that compared a counter with different bounds.
    fn keep_off_the_limits(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        test: &Test,
        holds: bool,
    ) {
        let (lesser, greater) = match (test.1, holds) {
            (Relation::Lt, true) => (test.0, test.2),
            (Relation::Le, false) => (test.2, test.0),
            _ => return,
        };
        for (own, other, sign) in [(lesser, greater, -1), (greater, lesser, 1)] {
            if let (Operand::Local(_), Operand::Local(other)) = (own, other)
                && let Type::Int(ty @ (IntType::U31 | IntType::I32 | IntType::U32 | IntType::I64)) =
                    frame.type_of(other)
            {
                let limit = if sign < 0 {
                    *ty.range().end()
                } else {
                    -*ty.range().start()
                };
                let value = self.operand(frame, state, &own).times(sign);
                value
                    .into_iter()
                    .for_each(|it| state.known.learn(&self.terms, it.shifted(limit - 1)));
            }
        }
    }

    /// The exception is the frame's result, or unknown if there is none.
    fn throw(&mut self, frame: &Frame<'_, 'p>, from: BlockId, mut state: State, flow: &mut Flow) {
        let Some((handler, receiver)) = frame.method().blocks[from as usize].handler else {
            return self.send(frame, THROW, state, flow);
        };
        let exception = state.locals.remove(frame.result());
        self.assign_or_unknown(frame, &mut state, Some(receiver), exception);
        self.jump(frame, (from, handler), state, flow);
    }

    fn jump(
        &mut self,
        frame: &Frame<'_, 'p>,
        (from, to): (BlockId, BlockId),
        mut state: State,
        flow: &mut Flow,
    ) {
        let live = &frame.shape.live[to as usize];
        frame.keep_locals(&mut state, |local| live.binary_search(&local).is_ok());
        if frame.enters(from, to) {
            flow.sightings.push(Sighting {
                state: state.clone(),
                callee_idx: 0,
                arguments: Vec::new(),
            });
        }
        if frame.covers(to) {
            self.send(frame, to, state, flow);
        }
    }

    pub(super) fn send(
        &mut self,
        frame: &Frame<'_, 'p>,
        to: BlockId,
        mut state: State,
        flow: &mut Flow,
    ) {
        if to >= THROW {
            frame.keep_locals(&mut state, |_| false);
            state.heap.0.retain(|entry| entry.0.base != frame.atom);
        }
        let waiting = flow.waiting.entry(to).or_default();
        waiting.push(state);
        self.absorb_last(frame, waiting);
        self.thin(
            frame,
            waiting,
            if self.is_skimming {
                1
            } else {
                self.effort.n_paths
            },
        );
    }

    fn note_words(&mut self, frame: &Frame<'_, 'p>, block: BlockId, state: &State) {
        let Goal::Passes(target) = frame.goal else {
            return;
        };
        for measure in target.measures.iter().filter(|it| it.block == block) {
            let words = state
                .get(frame.cell(measure.local))
                .map(|it| (it, &*measure.text));
            self.words
                .extend(words.filter(|it| !self.words.contains(it)));
        }
    }
}

impl Frame<'_, '_> {
    fn enters(&self, from: BlockId, to: BlockId) -> bool {
        matches!(self.goal, Goal::Entries(target)
            if to == target.head && target.blocks.binary_search(&from).is_err())
    }

    fn keep_locals(&self, state: &mut State, is_kept: impl Fn(Local) -> bool) {
        state.locals.0.retain(|(cell, _)| match cell.key {
            Key::Local(local) if cell.base == self.atom => is_kept(local),
            _ => true,
        });
    }
}

fn compares_numbers(frame: &Frame<'_, '_>, test: &Test) -> bool {
    test_locals(test).all(|local| matches!(frame.type_of(local), Type::Int(_)))
}
