//! Cells that only ever fall, such as the nodes that an XML reader has left.
//!
//! A path that has lowered one is *discharged*: it is followed no further, and one state that says
//! nothing else stands for all the ways in which it may come back to the head.

use prg_schema::facts::{Op, Place};
use smallvec::SmallVec;

use super::cycles::assigned_locals;
use super::trends::Trend;
use super::{Frame, Machine, State};
use crate::progress::Assumption;
use crate::progress::flow::Cycle;
use crate::progress::logic::{Cell, Key, Linear};

/// The budget of an attempt that has met a path on which the source may not be read.
const STEPS_IN_DOUBT: usize = 2_000;

impl<'p> Machine<'_, 'p> {
    pub(super) fn only_falls(&self, cell: Cell) -> bool {
        self.terms.is_contract(cell.key) && self.hints(cell.key).only_falls
    }

    pub fn can_break(&self, key: Key) -> bool {
        self.hints(key).can_break
    }

    pub(super) fn sources(&self) -> SmallVec<[Cell; 2]> {
        let watched = self.watched.iter().copied();
        watched.filter(|&cell| self.only_falls(cell)).collect()
    }

    pub fn watches_a_source(&self) -> bool {
        !self.sources().is_empty()
    }

    /// Whether the loop itself can break a source: it calls a contract that raises one, as `Close`
    /// does, or it or a helper goes on after an exception, which may be the source's own.
    pub fn may_break_a_source(&mut self, frame: &Frame<'_, 'p>, cycle: &Cycle) -> bool {
        let method = frame.method();
        let prover = self.prover;
        self.sources().into_iter().any(|source| {
            (self.can_break(source.key) && prover.catches_within(method, cycle))
                || cycle.ops(method).any(|op| {
                    matches!(op, Op::Call(_, callee, _) if self.is_catalogue(callee) && self.may_raise(callee, source))
                })
        })
    }

    fn may_raise(&mut self, contract: &'p str, source: Cell) -> bool {
        let field = self.terms.name(source.key);
        let is_store =
            |op: &Op| matches!(op, Op::Store(Place::Field(_, name), _) if Some(&**name) == field);
        let mut blocks = self
            .open(contract)
            .into_iter()
            .flat_map(|it| &it.method.blocks);
        blocks.any(|block| block.ops.iter().any(is_store))
            && !matches!(
                self.trend_of_write((source.key, contract, true)),
                Trend::Down | Trend::Still
            )
    }

    /// Gives such a cell a value that is no higher than the one that was forgotten.
    pub(super) fn drift(&mut self, state: &mut State, cell: Cell, old: Linear) {
        self.assume_that(Assumption::NoRewind);
        let had_fallen = self
            .drop_since_head(cell, old)
            .and_then(|it| self.sign(state, &it));
        // Few loops are proved that lose sight of their source before they have read from it.
        if had_fallen != Some(true) && self.effort.is_consuming() && !self.heads.is_empty() {
            self.effort.n_steps = STEPS_IN_DOUBT;
        }
        self.restore(state, cell, old, Trend::Down);
        // A long chain of such steps would be too long for the bounds search.
        if let (Some(had_fallen), Some(new)) = (had_fallen, state.get(cell))
            && let Some(drop) = self.drop_since_head(cell, new)
        {
            state
                .known
                .learn(&self.terms, drop.shifted(-i128::from(had_fallen)));
        }
    }

    /// Takes out the states that have consumed from a source since the head.
    pub(super) fn discharge(&mut self, states: &mut Vec<State>) {
        if self.discharged.is_none() {
            return;
        }
        for source in self.sources() {
            let n_states = states.len();
            states.retain(|state| self.has_fallen(state, source) != Some(true));
            if states.len() < n_states {
                self.note_discharged(source);
            }
        }
    }

    pub(super) fn note_discharged(&mut self, source: Cell) {
        if let Some(sources) = self.discharged.as_mut().filter(|it| !it.contains(&source)) {
            sources.push(source);
        }
    }

    /// Whether a source is lower in the second state than in the first.
    pub fn has_consumed(&self, before: &State, after: &State) -> bool {
        let has_fallen = |&source: &Cell| self.fall(before, after, source) == Some(true);
        self.sources().iter().any(has_fallen)
    }

    /// For each source, a state that covers what the discharged paths of a pass come back in.
    pub(super) fn discharged_ends(&mut self, frame: &Frame<'_, 'p>, cycle: &Cycle) -> Vec<State> {
        let Some((sources, head)) = self
            .discharged
            .take()
            .and_then(|it| Some((it, self.heads.first()?.clone())))
        else {
            return Vec::new();
        };
        let end = |source: Cell| {
            self.assume_that(Assumption::CallsReturn);
            let mut end = head.clone();
            end.owned.clear();
            // The source is lowered first, so that all is forgotten of a state that has consumed.
            if let Some(left) = head.get(source) {
                end.known.learn(&self.terms, left.shifted(-1));
                end.heap.set(source, left.shifted(-1));
            }
            self.run_anything(&mut end, &[], None);
            for local in assigned_locals(frame, cycle) {
                self.assign_or_unknown(frame, &mut end, Some(local), None);
            }
            end
        };
        sources.into_iter().map(end).collect()
    }

    pub(super) fn has_fallen(&self, state: &State, source: Cell) -> Option<bool> {
        self.fall(self.heads.first()?, state, source)
    }

    /// Whether the source is lower in the second state, or `None` if it may be higher.
    fn fall(&self, before: &State, after: &State, source: Cell) -> Option<bool> {
        self.sign(after, &before.get(source)?.minus(&after.get(source)?)?)
    }

    /// Whether a sum is positive, or `None` if it may be negative.
    fn sign(&self, state: &State, sum: &Linear) -> Option<bool> {
        let least = state.known.least_up_to(&self.terms, sum, 1);
        (least >= 0).then_some(least >= 1)
    }

    fn drop_since_head(&self, source: Cell, value: Linear) -> Option<Linear> {
        self.heads.first()?.get(source)?.minus(&value)
    }
}
