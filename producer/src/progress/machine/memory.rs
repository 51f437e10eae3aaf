//! Writes to the heap, and what each of them makes unknown.

use prg_schema::facts::{IntType, Type};
use prg_schema::program::MAKE_DELEGATE;
use smallvec::SmallVec;

use super::trends::Trend;
use super::{Machine, State};
use crate::progress::Assumption;
use crate::progress::logic::{Atom, Cell, Key, Linear, NULL, Source};

impl<'p> Machine<'_, 'p> {
    pub(super) fn store(&mut self, state: &mut State, cell: Cell, value: Linear, ty: &'p Type) {
        if cell.key.is_private() {
            return state.locals.set(cell, value);
        }
        self.log_store(state, cell, &value);
        // On the way to a counter's bound, callees fill caches and arrays are filled.
        let is_hit = |&it: &Cell| match self.terms.cell_type(it) {
            Type::Ref(_) | Type::Any if self.effort.is_counted() => it == cell && self.depth == 0,
            _ => it == cell || self.overlaps(state, (cell, ty), it),
        };
        // To fill a cell that held null, as a lazy getter does, moves no bound.
        self.has_moved_watched |= self.watched.iter().any(is_hit)
            && !state
                .get(cell)
                .is_some_and(|old| state.known.at_least(&self.terms, &-old, -NULL));
        state.disown(&value);
        let overlapped: SmallVec<[(Cell, Linear); 2]> = (state.heap.0.iter().copied())
            .filter(|&(other, _)| other != cell && self.overlaps(state, (cell, ty), other))
            .collect();
        if !overlapped.is_empty() {
            let trend = Trend::of_store(&mut self.terms, state, cell, &value);
            for (other, old) in overlapped {
                state.heap.remove(other);
                if !matches!(other.key, Key::Query(..)) {
                    self.restore(state, other, old, trend);
                }
            }
        }
        state.epoch = self.terms.new_epoch();
        state.remember(cell, value);
    }

    /// Gives a cell that was forgotten what its old value and a trend say of it.
    pub(super) fn restore(&mut self, state: &mut State, cell: Cell, old: Linear, trend: Trend) {
        let ty = self.terms.cell_type(cell);
        let direction = match (trend, ty) {
            (Trend::Still, _) => return state.heap.set(cell, old),
            (Trend::Up, Type::Int(_)) => 1,
            (Trend::Down, Type::Int(_)) => -1,
            _ => return,
        };
        let new = self.terms.unknown(ty);
        if let Some(gain) = new.combine(direction, &old, -direction) {
            state.known.learn(&self.terms, gain);
            state.heap.set(cell, new);
        }
    }

    /// Code that was not followed has run, and it was handed these values.
    pub(super) fn hand(&mut self, state: &mut State, values: &[Linear], culprit: Option<&'p str>) {
        let mut reach = self.reach(state, values);
        if self.has_delegate(&reach) {
            self.forget_all(state, culprit.or(Some(MAKE_DELEGATE)));
        }
        if self.effort.is_counted() {
            // Only code that is handed the very object of a bound is taken to move it.
            let is_holder = |object: Atom| {
                let is_number = |cell: &&Cell| matches!(self.terms.cell_type(**cell), Type::Int(_));
                self.watched
                    .iter()
                    .filter(is_number)
                    .all(|cell| cell.base != object)
                    && self
                        .watched
                        .iter()
                        .any(|cell| self.terms.lineage(cell.base).any(|it| it == object))
            };
            let (holders, others): (Vec<Linear>, Vec<Linear>) = values
                .iter()
                .partition(|it| culprit.is_some() && it.as_atom().is_some_and(is_holder));
            if !holders.is_empty() {
                self.assume_that(Assumption::BoundStays);
                reach = self.reach(state, &others);
            }
        }
        self.forget(state, culprit, |machine, state, cell| {
            let is_handed = |value: &Linear| value.atoms().any(|it| reach.objects.contains(&it));
            machine.is_pointed_at(state, &reach, cell)
                || matches!(cell.key, Key::Captured(_))
                || machine.terms.arguments(cell.key).iter().any(is_handed)
                || (machine.is_reached(state, &reach, cell) && !machine.hints(cell.key).is_readonly)
                || machine.hints(cell.key).is_shared
        });
    }

    /// Code has run that may have written any cell that it can get to.
    pub(super) fn forget_all(&mut self, state: &mut State, culprit: Option<&'p str>) {
        self.forget(state, culprit, |machine, state, cell| {
            // An object of the analysed code may have given itself away when it was called.
            let is_hidden = state.owned.contains(&cell.base) && machine.terms.is_contract(cell.key);
            !is_hidden && !matches!(cell.key, Key::Lent(_)) && !machine.hints(cell.key).is_readonly
        });
    }

    /// For a callee that was not even scanned.
    pub(super) fn forget_all_but_sources(&mut self, state: &mut State) {
        self.forget(state, None, |machine, _, cell| {
            let is_source = machine.prover.is_reader(machine.terms.type_of(cell.base));
            !is_source && !matches!(cell.key, Key::Lent(_)) && !machine.hints(cell.key).is_readonly
        });
    }

    /// Code has run that may have written any cell at all, even one that was only lent.
    pub(super) fn run_anything(
        &mut self,
        state: &mut State,
        arguments: &[Linear],
        culprit: Option<&'p str>,
    ) {
        arguments.iter().for_each(|it| state.disown(it));
        self.forget_all(state, culprit);
        self.hand(state, arguments, culprit);
        self.forget(state, culprit, |_, _, cell| {
            matches!(cell.key, Key::Lent(_))
        });
    }

    fn forget(
        &mut self,
        state: &mut State,
        culprit: Option<&'p str>,
        is_lost: impl Fn(&Self, &State, Cell) -> bool,
    ) {
        let mut heap = std::mem::take(&mut state.heap);
        let mut has_lost_watched = false;
        let mut drifting = SmallVec::<[_; 2]>::new();
        heap.0.retain(|&(cell, old)| {
            let is_lost = is_lost(self, state, cell);
            if is_lost && self.watched.contains(&cell) {
                if self.only_falls(cell) {
                    drifting.push((cell, old));
                } else {
                    has_lost_watched = true;
                }
            }
            !is_lost
        });
        state.heap = heap;
        for (cell, old) in drifting {
            self.drift(state, cell, old);
        }
        state.epoch = self.terms.new_epoch();
        if has_lost_watched {
            self.blame(state, culprit);
        }
    }

    /// Notes that outside code has made a watched cell unknown, and whether any number is left.
    pub(super) fn blame(&mut self, state: &State, culprit: Option<&'p str>) {
        self.culprit = self.culprit.or(culprit);
        let can_measure = |&cell: &Cell| {
            matches!(self.terms.cell_type(cell), Type::Int(int) if *int != IntType::Bool)
                && state.get(cell).is_some()
                && !self.hints(cell.key).is_readonly
        };
        self.is_hopeless |=
            culprit.is_some() && self.needs_heap && !self.watched.iter().any(can_measure);
    }

    /// Whether code that is handed this value can get to a watched cell.
    pub(super) fn leads_to_watched(&self, state: &State, value: &Linear) -> bool {
        let reach = self.reach(state, &[*value]);
        (!reach.objects.is_empty() || !reach.cells.is_empty())
            && (self.watched.iter()).any(|&cell| {
                self.is_pointed_at(state, &reach, cell) || self.is_reached(state, &reach, cell)
            })
    }

    /// Whether code that is handed these values can run a delegate that was made in sight.
    pub(super) fn leads_to_delegate(&self, state: &State, values: &[Linear]) -> bool {
        self.has_delegate(&self.reach(state, values))
    }

    fn has_delegate(&self, reach: &Reach) -> bool {
        reach
            .objects
            .iter()
            .any(|&it| self.terms.source(it) == Source::Delegate)
    }

    fn reach(&self, state: &State, values: &[Linear]) -> Reach {
        let mut reach = Reach::default();
        let mut worklist: SmallVec<[Linear; 8]> = values.into();
        while let Some(value) = worklist.pop() {
            let Some(object) = self.terms.object(&value) else {
                continue;
            };
            match self.terms.source(object) {
                Source::Address(cell) if reach.cells.contains(&cell) => {}
                Source::Address(cell) => {
                    reach.cells.push(cell);
                    worklist.extend(state.get(cell));
                }
                _ if reach.objects.contains(&object) || self.is_immutable(object) => {}
                _ => {
                    reach.objects.push(object);
                    let held = state.heap.0.iter().filter(|entry| entry.0.base == object);
                    worklist.extend(held.map(|entry| entry.1));
                }
            }
        }
        reach
    }

    /// Whether an address that was handed may be this cell's, under whatever name.
    fn is_pointed_at(&self, state: &State, reach: &Reach, cell: Cell) -> bool {
        let is_address = |object: &&Atom| *self.terms.type_of(**object) == Type::Address;
        let targets = reach.objects.iter().filter(is_address).map(|&base| Cell {
            base,
            key: Key::Target,
        });
        let mut targets = reach.cells.iter().copied().chain(targets);
        targets.any(|target| {
            target == cell
                || (self.overlaps(state, (target, self.terms.cell_type(target)), cell)
                    && !self.hints(cell.key).is_readonly)
        })
    }

    /// Whether the cell's object was handed, was read from one that was, or is of the same class as
    /// one that was and may be that one.
    fn is_reached(&self, state: &State, reach: &Reach, cell: Cell) -> bool {
        let is_twin = |&object: &Atom| {
            let types = [object, cell.base].map(|it| self.terms.type_of(it));
            self.are_related(types[0], types[1]) && self.may_alias(state, object, cell.base)
        };
        self.terms
            .lineage(cell.base)
            .any(|it| reach.objects.contains(&it))
            || reach.objects.iter().any(is_twin)
    }

    /// Whether a write of the first cell may change the second.
    fn overlaps(&self, state: &State, (written, ty): (Cell, &Type), other: Cell) -> bool {
        let is_same_object = || self.may_alias(state, written.base, other.base);
        let types_agree = || {
            !matches!(
                (ty, self.terms.cell_type(other)),
                (Type::Int(_), Type::Ref(_)) | (Type::Ref(_), Type::Int(_))
            )
        };
        match (written.key, other.key) {
            (_, Key::Query(..)) => {
                let arguments = self.terms.arguments(other.key);
                written.base == other.base || arguments.contains(&written.base.into())
            }
            (Key::Target, _) => types_agree() && self.may_point_to(state, written.base, other),
            (_, Key::Target) => types_agree() && self.may_point_to(state, other.base, written),
            (Key::Element(_), Key::Element(_)) => {
                types_agree() && !self.are_disjoint(written.base, other.base) && is_same_object()
            }
            (written_key, other_key) => written_key == other_key && is_same_object(),
        }
    }

    fn may_point_to(&self, state: &State, address: Atom, cell: Cell) -> bool {
        let is_parameter = matches!(self.terms.source(address), Source::Parameter(_));
        match cell.key {
            Key::Lent(_) => !is_parameter,
            Key::Field(_) if self.effort.is_counted() && !is_parameter => {
                self.assume_that(Assumption::ObjectsAreDistinct);
                false
            }
            Key::Captured(_) | Key::Target => true,
            key => {
                !(self.terms.is_contract(key) || (is_parameter && state.owned.contains(&cell.base)))
            }
        }
    }

    fn may_alias(&self, state: &State, one: Atom, other: Atom) -> bool {
        let (older, newer) = (one.min(other), one.max(other));
        match (self.terms.source(older), self.terms.source(newer)) {
            _ if one == other => true,
            _ if state.owned.contains(&one) || state.owned.contains(&other) => false,
            (Source::Root, _) | (_, Source::Root | Source::New(_)) => false,
            _ if self.effort.is_counted() && self.are_named_apart(one, other) => {
                self.assume_that(Assumption::ObjectsAreDistinct);
                false
            }
            _ => true,
        }
    }

    /// Whether one object was found in a field or by a call, and the other in some other way.
    fn are_named_apart(&self, one: Atom, other: Atom) -> bool {
        let is_below = |object, holder| self.terms.lineage(object).any(|it| it == holder);
        match [one, other].map(|it| self.terms.source(it)) {
            [Source::Read(left, _), Source::Read(right, _)] => {
                left.key.kind() != right.key.kind()
                    || (left.base != right.base && self.are_named_apart(left.base, right.base))
            }
            [Source::Answer(holder), Source::Read(cell, _)]
            | [Source::Read(cell, _), Source::Answer(holder)] => !is_below(cell.base, holder),
            [Source::Answer(left), Source::Answer(right)] => left != right,
            [Source::Parameter(_), Source::Parameter(_)] => false,
            sources => sources.iter().all(|it| {
                matches!(
                    it,
                    Source::Read(..) | Source::Answer(_) | Source::Parameter(_) | Source::New(_)
                )
            }),
        }
    }

    /// Whether the types are classes, and one is the other or a supertype of it.
    pub(super) fn are_related(&self, one: &Type, other: &Type) -> bool {
        let (Type::Ref(one), Type::Ref(other)) = (one, other) else {
            return false;
        };
        self.is_subtype(one, other) == Some(true) || self.is_subtype(other, one) == Some(true)
    }

    pub(super) fn is_subtype(&self, class: &str, of: &str) -> Option<bool> {
        Some(
            class == of
                || self
                    .prover
                    .program
                    .class(class)?
                    .supertypes
                    .iter()
                    .any(|it| **it == *of),
        )
    }

    fn are_disjoint(&self, one: Atom, other: Atom) -> bool {
        let types = [one, other].map(|it| self.terms.type_of(it));
        let is_concrete = |ty: &&Type| matches!(ty, Type::Ref(name) if self.prover.program.class(name).is_some_and(|it| it.concrete));
        types.iter().all(is_concrete) && !self.are_related(types[0], types[1])
    }

    pub(super) fn is_immutable(&self, object: Atom) -> bool {
        matches!(self.terms.type_of(object),
            Type::Ref(name) if self.prover.program.class(name).is_some_and(|class| class.immutable))
    }
}

/// What some values give access to.
#[derive(Default)]
struct Reach {
    objects: SmallVec<[Atom; 8]>,
    cells: SmallVec<[Cell; 2]>,
}
