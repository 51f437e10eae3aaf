//! Cells that only ever fall, such as the nodes that an XML reader has left.
//!
//! Once a pass has lowered one, the rest of the pass need not be looked into.

use super::control::{Flow, RETURN, THROW};
use super::trends::Trend;
use super::{Frame, Machine, State};
use crate::progress::Assumption;
use crate::progress::logic::{Cell, Linear};

/// The budget of an attempt that has met a path on which the source may not be read.
const STEPS_IN_DOUBT: usize = 2_000;

impl<'p> Machine<'_, 'p> {
    pub(super) fn only_falls(&self, cell: Cell) -> bool {
        self.hints(cell.key).only_falls
    }

    /// Gives such a cell a value that is no higher than the one that was forgotten.
    pub(super) fn drift(&mut self, state: &mut State, cell: Cell, old: Linear) {
        self.assume_that(Assumption::NoRewind);
        let had_fallen = self.has_fallen(state, cell, old);
        // Few loops are proved that lose sight of their source before they have read from it.
        if had_fallen != Some(true) && self.effort.is_consuming && !self.heads.is_empty() {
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

    pub fn watches_a_source(&self) -> bool {
        self.watched.iter().any(|&cell| self.only_falls(cell))
    }

    /// Whether the pass has surely lowered some watched cell that nothing raises.
    pub(super) fn has_consumed(&mut self, state: &State) -> bool {
        (0..self.watched.len()).any(|at| {
            let cell = self.watched[at];
            let value = state.get(cell).filter(|_| self.only_falls(cell));
            value.is_some_and(|value| self.has_fallen(state, cell, value) == Some(true))
        })
    }

    /// Few loops are proved after a pass that may have consumed nothing, and those few quickly.
    pub(super) fn doubt_unless_consumed(&mut self, ends: &[State]) {
        if !ends.iter().all(|end| self.has_consumed(end)) {
            self.effort.n_steps = STEPS_IN_DOUBT;
        }
    }

    /// Ends a callee in those states that have consumed, as if the rest of it could do anything.
    pub(super) fn cut_short(
        &mut self,
        frame: &Frame<'_, 'p>,
        states: &mut Vec<State>,
        flow: &mut Flow,
    ) {
        for mut state in std::mem::take(states) {
            if !self.has_consumed(&state) {
                states.push(state);
                continue;
            }
            self.assume_that(Assumption::CallsReturn);
            state.owned.clear();
            self.run_anything(&mut state, &[], None);
            if frame.is_guarded {
                self.send(frame, THROW, state.clone(), flow);
            }
            self.send(frame, RETURN, state, flow);
        }
    }

    /// Whether the value is below the one at the head, or `None` if it may be above it.
    fn has_fallen(&mut self, state: &State, cell: Cell, value: Linear) -> Option<bool> {
        let drop = self.drop_since_head(cell, value)?;
        let least = state.known.least_up_to(&self.terms, &drop, 1);
        (least >= 0).then_some(least >= 1)
    }

    fn drop_since_head(&mut self, cell: Cell, value: Linear) -> Option<Linear> {
        let start = self.heads.first()?.peek(&mut self.terms, cell)?;
        start.minus(&value)
    }
}
