//! Which way a method's stores move the cells of one kind, in whichever object.

use prg_schema::facts::Op;

use super::{Effort, Frame, Machine, State, Strategy};
use crate::progress::flow::Slice;
use crate::progress::logic::{Cell, Key, Linear, Terms};

const TREND_EFFORT: Effort = Effort {
    strategy: Strategy::Glance,
    n_paths: 1,
    n_callees: 0,
    n_steps: 1_000,
};

/// The way that some writes move the cells that they write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Still,
    Up,
    Down,
    Any,
}

impl Trend {
    pub(super) fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Still, it) | (it, Self::Still) => it,
            _ if self == other => self,
            _ => Self::Any,
        }
    }

    pub(super) fn of_store(
        terms: &mut Terms<'_>,
        state: &State,
        cell: Cell,
        value: &Linear,
    ) -> Self {
        gain(terms, state, cell, value).map_or(Self::Any, |gain| Self::of_gain(terms, state, gain))
    }

    fn of_gain(terms: &Terms<'_>, state: &State, gain: Linear) -> Self {
        match [gain, -gain].map(|it| state.known.at_least(terms, &it, 0)) {
            [true, true] => Self::Still,
            [true, false] => Self::Up,
            [false, true] => Self::Down,
            [false, false] => Self::Any,
        }
    }
}

pub(super) struct StoreLog {
    key: Key,
    trend: Trend,
    /// The gain of the last store. A check that follows, as in `text[at++]`, may show it not to wrap.
    unjudged: Option<Linear>,
}

impl<'p> Machine<'_, 'p> {
    /// With `is_guarded`, stores on the way to a throw count too.
    pub(super) fn trend(&mut self, key: Key, writer: &'p str, is_guarded: bool) -> Option<Trend> {
        let unit = self.open(writer)?;
        let mut machine = Machine::new(self.prover, TREND_EFFORT);
        let key = match (key, self.terms.name(key)) {
            (Key::Field(_), Some(name)) => machine.terms.field(name, false),
            (Key::Target, _) => key,
            _ => return None,
        };
        machine.store_log = Some(StoreLog {
            key,
            trend: Trend::Still,
            unjudged: None,
        });
        let shape = self.prover.shape(&unit.method);
        let wanted = Slice::filled(&unit.method, true);
        let frame = Frame {
            is_guarded,
            ..machine.frame(unit, &shape, &wanted)
        };
        let entry = machine.any_state(&frame, 0, true);
        machine
            .run_from(&frame, shape.order(&unit.method)?, 0, vec![entry])
            .ok()?;

        self.terms.assumed_sizes_fit |= machine.terms.assumed_sizes_fit;
        machine.store_log.map(|log| log.trend)
    }

    pub(super) fn log_store(&mut self, state: &State, cell: Cell, value: &Linear) {
        // A method's own locals are nothing to its callers.
        let is_own = matches!(cell.key, Key::Lent(_) | Key::Captured(_));
        if let Some(log) = self
            .store_log
            .as_mut()
            .filter(|log| log.key == cell.key.kind() && !is_own)
        {
            log.unjudged = gain(&mut self.terms, state, cell, value);
            if log.unjudged.is_none() {
                log.trend = Trend::Any;
            }
        }
    }

    /// Judges the last store, unless the next operation can only add to what is known of it.
    pub(super) fn judge_store(&mut self, states: &[State], next: Option<&Op>, is_caught: bool) {
        let Some(log) = &mut self.store_log else {
            return;
        };
        if (is_caught || !matches!(next, Some(Op::Require(..) | Op::Load(..) | Op::Move(..))))
            && let Some(gain) = log.unjudged.take()
        {
            let trends = states
                .iter()
                .map(|state| Trend::of_gain(&self.terms, state, gain));
            log.trend = trends.fold(log.trend, Trend::join);
        }
    }
}

fn gain(terms: &mut Terms<'_>, state: &State, cell: Cell, value: &Linear) -> Option<Linear> {
    value.minus(&state.peek(terms, cell)?)
}
