//! Whether the path has come back to a state that it was in, as far as the cycle can tell.

use rustc_hash::{FxHashMap, FxHashSet};

use prg_schema::facts::Effect;

use super::machine::{
    Arrival, CONSTANT, Cell, DefId, Event, Key, Kind, Machine, ObjectId, STATICS, Value,
};
use super::slice::Slice;
use super::solver::{Condition, Interval, Term};

pub struct Comparison {
    pub slice: Slice,
    /// Cells that surely differ, or that the kernel would not know at the end.
    pub changes: Vec<Change>,
    /// Cells that are equal only if this difference is zero.
    pub differences: Vec<(Change, Term)>,
    /// Whether the kernel would accept the cycle's queries, outside calls and kept objects.
    pub is_replayable: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub before: DefId,
    pub after: DefId,
}

struct Comparer<'m, 'p> {
    machine: &'m mut Machine<'p>,
    result: Comparison,
    /// The end object for each head object.
    partners: FxHashMap<ObjectId, ObjectId>,
    is_well_formed: bool,
}

/// Compares the state at an earlier arrival with the current one, which is in `end_frame`.
pub fn compare(machine: &mut Machine<'_>, start: Arrival, end_frame: ObjectId) -> Comparison {
    let mut slice = Slice::new(machine, start);
    for event in slice.events(machine) {
        if let Event::Decided(def) = event {
            slice.add(machine, *def);
        }
    }
    let mut comparer = Comparer {
        machine,
        result: Comparison {
            slice,
            changes: Vec::new(),
            differences: Vec::new(),
            is_replayable: false,
        },
        partners: [(STATICS, STATICS), (start.frame, end_frame)]
            .into_iter()
            .collect(),
        is_well_formed: true,
    };
    let are_all_paired = comparer.compare_kept_cells();

    comparer.result.is_replayable = are_all_paired
        && comparer.is_well_formed
        && comparer.result.changes.is_empty()
        && comparer.are_queries_undisturbed()
        && comparer.are_handed_objects_closed();
    comparer.result
}

impl Comparer<'_, '_> {
    /// A cell's end value brings the cells that it came from into the slice, so this runs to a fixed point.
    fn compare_kept_cells(&mut self) -> bool {
        let mut waiting: Vec<DefId> = Vec::new();
        let mut n_seen = 0;
        loop {
            self.keep_store_indexes();
            self.pair_query_objects();
            waiting.extend_from_slice(&self.result.slice.kept[n_seen..]);
            n_seen = self.result.slice.kept.len();
            let n_waiting = waiting.len();
            waiting.retain(|&before| !self.compare_cell(before));
            if waiting.len() == n_waiting {
                return waiting.is_empty();
            }
        }
    }

    /// A store at an unknown index would make the kernel forget the object's other elements.
    fn keep_store_indexes(&mut self) {
        let (machine, slice) = (&*self.machine, &mut self.result.slice);
        let stores = slice
            .events(machine)
            .iter()
            .filter_map(|event| match *event {
                Event::Stored { object, index, .. } if index != CONSTANT => Some((object, index)),
                _ => None,
            });
        while stores.clone().next().is_some() {
            let cells = slice.relevant().map(|def| machine.def(def).cell);
            let read: FxHashSet<ObjectId> = cells
                .filter(|cell| matches!(cell.key, Key::Element(_)))
                .map(|cell| cell.object)
                .collect();
            let missing: Vec<_> = stores
                .clone()
                .filter(|(object, index)| read.contains(object) && !slice.contains(*index))
                .collect();
            if missing.is_empty() {
                break;
            }
            for (_, index) in missing {
                self.is_well_formed &= machine.def(index).outside_time < slice.start.time;
                slice.add(machine, index);
            }
        }
    }

    fn pair_query_objects(&mut self) {
        for index in self.result.slice.queries.clone() {
            let query = self.machine.path.queries[index].clone();
            for value in query.arguments.into_iter().chain([query.value]) {
                if let Value::Ref(object) = self.machine.resolve(value) {
                    let existed = self.machine.object(object).born < self.result.slice.start.time;
                    self.is_well_formed &= existed && self.pair(object, object);
                }
            }
        }
    }

    /// Gives false if the cell's object has no partner yet.
    fn compare_cell(&mut self, before: DefId) -> bool {
        let cell = self.machine.def(before).cell;
        let Some(&object) = self.partners.get(&cell.object) else {
            return false;
        };
        let Some(after) = self.machine.peek(Cell { object, ..cell }) else {
            self.result.changes.push(Change {
                before,
                after: CONSTANT,
            });
            return true;
        };
        let change = Change { before, after };
        if self.machine.def(after).outside_time >= self.result.slice.start.time
            || !self.are_equal(change)
        {
            self.result.changes.push(change);
        } else {
            self.result.slice.add(self.machine, after);
        }
        true
    }

    fn are_equal(&mut self, change: Change) -> bool {
        match (
            self.machine.datum(change.before).value,
            self.machine.datum(change.after).value,
        ) {
            (Value::Unknown, _) => false,
            (Value::Int(before), Value::Int(after)) if before != after => {
                let difference = self.machine.solver.terms.difference(after, before);
                let decided = self
                    .machine
                    .solver
                    .decided(Condition::inside(difference, Interval::point(0)));
                if decided.is_none() {
                    self.result.differences.push((change, difference));
                }
                decided != Some(false)
            }
            (Value::Ref(before), Value::Ref(after)) => self.pair(before, after),
            (Value::Address(before), Value::Address(after)) => {
                before.key == after.key && self.pair(before.object, after.object)
            }
            (before, after) => before == after,
        }
    }

    fn pair(&mut self, before: ObjectId, after: ObjectId) -> bool {
        if let Some(&partner) = self.partners.get(&before) {
            return partner == after;
        }
        // Two objects of the entry state are never paired: that would be a ring nobody built.
        let are_alike = match (
            &self.machine.object(before).kind,
            &self.machine.object(after).kind,
        ) {
            (Kind::Made { class: one, .. }, Kind::Made { class: other, .. }) => one == other,
            (Kind::Frame(_), Kind::Frame(_)) => true,
            _ => before == after,
        };
        let is_possible = are_alike && !self.partners.values().any(|&taken| taken == after);
        if is_possible {
            self.partners.insert(before, after);
        }
        is_possible
    }

    fn are_queries_undisturbed(&self) -> bool {
        let (machine, slice) = (&*self.machine, &self.result.slice);
        let written = slice
            .events(machine)
            .iter()
            .filter_map(|event| match *event {
                Event::Stored { object, .. } | Event::Handed(object) => Some(object),
                _ => None,
            });
        let queries = slice
            .queries
            .iter()
            .map(|&index| &machine.path.queries[index]);
        queries
            .filter(|query| query.effect == Effect::Query)
            .all(|query| {
                let is_linked = query.arguments.iter().any(
                    |value| matches!(value, Value::Ref(object) if machine.may_be_linked(*object)),
                );
                written.clone().all(|object| {
                    let is_old = machine.object(object).born < slice.start.time;
                    object != STATICS
                        && !query.arguments.contains(&Value::Ref(object))
                        && !(is_linked && is_old)
                })
            })
    }

    fn are_handed_objects_closed(&self) -> bool {
        self.result
            .slice
            .events(self.machine)
            .iter()
            .all(|event| match event {
                Event::Handed(object)
                    if self.machine.object(*object).born < self.result.slice.start.time =>
                {
                    std::iter::successors(Some(object), |object| self.partners.get(object))
                        .take(self.partners.len() + 1)
                        .all(|&object| !self.machine.may_be_linked(object))
                }
                _ => true,
            })
    }
}

impl Change {
    /// Whether the new value was computed from the old, as a cursor's is.
    pub fn is_advance(self, machine: &Machine<'_>, start: Arrival) -> bool {
        let mut slice = Slice::new(machine, start);
        slice.add(machine, self.after);
        self.after == CONSTANT || slice.contains(self.before)
    }
}
