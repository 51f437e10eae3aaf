//! Keeps the number of paths small, by merging those that are most alike.

use prg_schema::facts::{IntType, Type};
use smallvec::SmallVec;

use super::state::Cells;
use super::{Frame, Machine, State};
use crate::progress::logic::{ANY, Atom, Cell, Key, Linear, Source, constant};

const MAX_RELATIONS: usize = 10;
/// Its range holds every integer, and null.
const WIDE: &Type = &Type::Int(IntType::I128);

impl<'p> Machine<'_, 'p> {
    /// Merges until at most `limit` states are left.
    pub(super) fn thin(&mut self, frame: &Frame<'_, 'p>, states: &mut Vec<State>, limit: usize) {
        while states.len() > limit.max(1) {
            let last = states.len() - 1;
            let pairs = (0..last).flat_map(|early| [(early, early + 1), (early, last)]);
            let closest = match states.len() {
                2 => None,
                _ => pairs
                    .min_by_key(|&(early, late)| distance(frame, &states[early], &states[late])),
            };
            let (early, late) = closest.unwrap_or((0, 1));
            let other = states.remove(late);
            states[early] = self.merge(frame, [&states[early], &other]);
        }
    }

    /// Merges the last state into one that differs from it in nothing that the exit tests depend on.
    pub(super) fn absorb_last(&mut self, frame: &Frame<'_, 'p>, states: &mut Vec<State>) {
        if self.effort.n_paths > 1
            && let Some((last, others)) = states.split_last()
            && let Some(twin) = others.iter().position(|it| self.are_alike(frame, it, last))
        {
            states[twin] = self.merge(frame, [&states[twin], last]);
            states.pop();
        }
    }

    fn are_alike(&self, frame: &Frame<'_, 'p>, left: &State, right: &State) -> bool {
        let matters = |cell: Cell| frame.cares_for(cell) || self.watched.contains(&cell);
        let cells = || left.locals.0.iter().chain(&left.heap.0);
        let values_agree = left.beside(right).all(|(cell, value, other)| match other {
            Some(other) if other == value => true,
            Some(other) if other.as_constant().and(value.as_constant()).is_some() => false,
            _ => !matters(cell),
        });
        // A fact that only one has is worth keeping if it could be about a measure.
        let is_cared_for =
            |atom: Atom| cells().any(|it| it.1.coefficient(atom) != 0 && matters(it.0));
        let is_lasting = |atom: Atom| match self.terms.source(atom) {
            Source::Read(cell, _) => self.watched.contains(&cell),
            source => matches!(source, Source::Length(_)),
        };
        let is_telling = |fact: &Linear, other: &State| {
            !other.known.facts().contains(fact)
                && fact.atoms().any(is_cared_for)
                && fact
                    .atoms()
                    .all(|atom| is_lasting(atom) || is_cared_for(atom))
        };
        values_agree
            && [(left, right), (right, left)]
                .iter()
                .all(|(one, other)| !one.known.facts().iter().any(|it| is_telling(it, other)))
    }

    pub fn merge_all(&mut self, frame: &Frame<'_, 'p>, mut states: Vec<State>) -> Option<State> {
        self.thin(frame, &mut states, 1);
        states.pop()
    }

    fn merge(&mut self, frame: &Frame<'_, 'p>, sides: [&State; 2]) -> State {
        let [left, right] = sides;
        self.n_steps += 2;
        let mut merged = State {
            locals: Cells::default(),
            heap: Cells::default(),
            epoch: if left.epoch == right.epoch {
                left.epoch
            } else {
                self.terms.new_epoch()
            },
            owned: left
                .owned
                .iter()
                .copied()
                .filter(|it| right.owned.contains(it))
                .collect(),
            known: left.known.common(
                &self.terms,
                &right.known,
                self.effort.is_careful() && !self.is_skimming,
            ),
        };
        for (cell, &value, other) in left.beside(right) {
            let value = match other {
                Some(&other) if other == value => value,
                Some(&other) => self.merge_values(frame, &mut merged, sides, cell, [value, other]),
                None => continue,
            };
            merged.cells_mut(cell).0.push((cell, value));
        }
        // A cell that only one side lists may hold an owned object there.
        if !merged.owned.is_empty() {
            for (_, value, _) in left
                .beside(right)
                .chain(right.beside(left))
                .filter(|it| it.2.is_none())
            {
                merged.disown(value);
            }
        }
        merged
    }

    fn merge_values(
        &mut self,
        frame: &Frame<'_, 'p>,
        merged: &mut State,
        sides: [&State; 2],
        cell: Cell,
        values: [Linear; 2],
    ) -> Linear {
        let ty = match cell.key {
            Key::Local(local) if cell.base == frame.atom => frame.type_of(local),
            Key::Local(_) | Key::Result => &ANY,
            _ => self.terms.cell_type(cell),
        };
        let objects = values.map(|value| self.terms.object(&value));
        if objects == [None, None] && !matches!(ty, Type::Ref(_)) {
            let ty = if *ty == Type::Any { WIDE } else { ty };
            if !frame.cares_for(cell) && !self.watched.contains(&cell) {
                return self.terms.unknown(ty);
            }
            let starts: Vec<Linear> = self
                .heads
                .iter()
                .filter_map(|head| head.peek(&mut self.terms, cell))
                .collect();
            return self.merge_integers(merged, sides, values, ty, &starts);
        }
        values.iter().for_each(|value| merged.disown(value));
        let either = self.terms.fresh(Source::Unknown, ty);
        if let [Some(left), Some(right)] = objects
            && let [Some(left), Some(right)] = [left, right].map(|it| self.terms.known_length(it))
        {
            let length =
                self.merge_integers(merged, sides, [left, right], &Type::Int(IntType::U31), &[]);
            self.terms.set_length(either, length);
        }
        either.into()
    }

    /// A new unknown, with the bounds that both values have against constants, against each other,
    /// against what the cell held at each loop's head, and against what facts compare them with.
    fn merge_integers(
        &mut self,
        merged: &mut State,
        sides: [&State; 2],
        values: [Linear; 2],
        ty: &'p Type,
        starts: &[Linear],
    ) -> Linear {
        let either = Linear::from(self.terms.either([&values[0], &values[1]], ty));
        let anchors = [constant(0)]
            .into_iter()
            .chain(starts.iter().copied())
            .chain(values);
        let against_anchors = anchors.flat_map(|anchor| [(1, -anchor), (-1, anchor)]);
        let from_facts = sides.iter().zip(&values).flat_map(|(side, value)| {
            side.known.facts().iter().filter_map(move |fact| {
                let (atom, factor) = value.terms().next()?;
                let sign = [1, -1]
                    .into_iter()
                    .find(|it| fact.coefficient(atom) == it * factor)?;
                Some((sign, fact.combine(1, value, -sign)?))
            })
        });
        let mut relations: SmallVec<[(i32, Linear); 16]> = SmallVec::new();
        for (sign, rest) in against_anchors.chain(from_facts) {
            let relation = (sign, rest.form());
            if !relations.contains(&relation) && relations.len() < MAX_RELATIONS + 2 * starts.len()
            {
                relations.push(relation);
            }
        }
        for (sign, rest) in relations {
            let least = sides
                .iter()
                .zip(&values)
                .try_fold(i128::MAX, |least, (side, value)| {
                    let sum = rest.combine(1, value, sign)?;
                    Some(least.min(side.known.least_up_to(&self.terms, &sum, least)))
                });
            // A bound that only reflects the range of a type relates nothing.
            let is_telling = |least: &i128| rest.as_constant().is_some() || least.abs() < 1 << 30;
            if let Some(least) = least.filter(|&it| it != i128::MIN).filter(is_telling)
                && let Some(fact) = rest.combine(1, &either, sign)
            {
                merged.known.learn(&self.terms, fact.shifted(-least));
            }
        }
        either
    }
}

/// How much a merge would lose. A difference in a constant is most often one of control.
fn distance(frame: &Frame<'_, '_>, left: &State, right: &State) -> usize {
    let cells = left.beside(right).map(|(cell, value, other)| {
        let weight = match other {
            Some(other) if other == value => 0,
            Some(other) if other.as_constant().or(value.as_constant()).is_some() => 4,
            Some(other) if other.same_form(value) => 1,
            _ => 2,
        };
        if cell.key.is_private() && !frame.cares_for(cell) {
            weight
        } else {
            4 * weight
        }
    });
    let facts = left.known.facts().iter().zip(right.known.facts());
    let n_shared = facts.take_while(|(one, other)| one == other).count();
    64 * cells.sum::<usize>() + 64 - n_shared
}
