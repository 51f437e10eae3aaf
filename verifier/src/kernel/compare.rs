//! Shows that the end state is the head state again, up to a one-to-one renaming of objects.

use std::collections::{BTreeMap, BTreeSet};

use prg_schema::certificate::{Cell, ObjectId, STATICS, Value};

use super::heap::Heap;
use super::rejection::{Error, Result, ensure};
use super::replay::Run;

/// For each object of the head state, the object that takes its part in the next turn of the cycle.
struct Renaming<'a> {
    heap: &'a Heap<'a>,
    successors: BTreeMap<ObjectId, ObjectId>,
    taken: BTreeSet<ObjectId>,
    /// The pairs whose cells have yet to be compared.
    pending: Vec<(ObjectId, ObjectId)>,
}

pub fn recurs(run: &Run) -> Result<()> {
    let heap = &run.machine.heap;
    let mut renaming = Renaming {
        heap,
        successors: BTreeMap::new(),
        taken: BTreeSet::new(),
        pending: Vec::new(),
    };
    renaming.pair(run.cycle.head_frame, run.machine.frame.object)?;
    renaming.pair(STATICS, STATICS)?;
    for query in &run.witness.queries {
        let question = (query.name.clone(), query.arguments.clone());
        let is_remembered = run.machine.memory.recall(&question).is_some();
        ensure(is_remembered, Error::QueryForgotten(question.0))?;
        for named in query.arguments.iter().chain([&query.value]) {
            renaming.unify(named, named)?;
        }
    }

    let mut kept: BTreeMap<ObjectId, Vec<_>> = BTreeMap::new();
    for (cell, value) in &run.cycle.head_state {
        kept.entry(cell.0).or_default().push((cell, value));
    }
    while let Some((before, after)) = renaming.pending.pop() {
        for (cell, value) in kept.remove(&before).unwrap_or_default() {
            let is_same = renaming.unify(value, &heap.get(&Cell(after, cell.1.clone())))?;
            ensure(is_same, Error::StateChanged(cell.clone()))?;
        }
    }
    if let Some((cell, _)) = kept.into_values().flatten().next() {
        return Err(Error::UnreachableCell(cell.clone()));
    }

    // In later turns, outside code is handed the successor of each object, then its successor.
    let mut handed: Vec<_> = run.machine.handed.iter().copied().collect();
    while let Some(object) = handed.pop() {
        if let Some(successor) = renaming.successors.remove(&object) {
            ensure(!heap.is_linked(successor), Error::UnboundedWrite)?;
            handed.push(successor);
        }
    }
    Ok(())
}

impl Renaming<'_> {
    /// Whether two values are the same, once the objects that they name are paired.
    fn unify(&mut self, before: &Value, after: &Value) -> Result<bool> {
        match (before, after) {
            (Value::Ref(before), Value::Ref(after)) => self.pair(*before, *after).and(Ok(true)),
            (Value::Address(before), Value::Address(after)) if before.1 == after.1 => {
                self.pair(before.0, after.0).and(Ok(true))
            }
            _ => Ok(before == after),
        }
    }

    fn pair(&mut self, before: ObjectId, after: ObjectId) -> Result<()> {
        let is_consistent = match self.successors.insert(before, after) {
            Some(earlier) => earlier == after,
            None => {
                self.pending.push((before, after));
                self.taken.insert(after) && self.heap.are_alike(before, after)
            }
        };
        ensure(is_consistent, Error::NoRenaming(before))
    }
}
