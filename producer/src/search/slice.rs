//! What a cycle depends on: the cells and queries that the kernel must know at the head.

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::{Arrival, CONSTANT, Cell, DefId, Event, Machine, Value};
use super::solver::Variable;

pub struct Slice {
    pub start: Arrival,
    /// Definitions from before the head, in the order in which they were found to matter.
    pub kept: Vec<DefId>,
    pub queries: Vec<usize>,
    relevant: FxHashSet<DefId>,
    /// For each answer of a query on the cycle, the event that asked it.
    askings: FxHashMap<DefId, usize>,
}

impl Slice {
    pub fn new(machine: &Machine<'_>, start: Arrival) -> Self {
        let events = machine.path.events.iter().enumerate().skip(start.n_events);
        let askings = events.filter_map(|(index, event)| match event {
            Event::Asked { answer, .. } => Some((*answer, index)),
            _ => None,
        });
        Self {
            start,
            kept: Vec::new(),
            queries: Vec::new(),
            relevant: FxHashSet::default(),
            askings: askings.collect(),
        }
    }

    pub fn events<'m>(&self, machine: &'m Machine<'_>) -> &'m [Event] {
        &machine.path.events[self.start.n_events..]
    }

    pub fn cells(&self, machine: &Machine<'_>) -> Vec<Cell> {
        self.kept.iter().map(|&def| machine.def(def).cell).collect()
    }

    /// The variables in the values that the cycle depends on, in ascending order.
    pub fn variables(&self, machine: &Machine<'_>) -> Vec<Variable> {
        let terms = self
            .relevant()
            .filter_map(|def| match machine.datum(def).value {
                Value::Int(term) => Some(term),
                _ => None,
            });
        let mut variables: Vec<Variable> = terms
            .flat_map(|term| machine.solver.terms.variables(term))
            .copied()
            .collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    pub fn relevant(&self) -> impl Iterator<Item = DefId> {
        self.relevant.iter().copied()
    }

    pub fn contains(&self, def: DefId) -> bool {
        self.relevant.contains(&def)
    }

    /// Adds a value and all that it was computed from on the cycle.
    pub fn add(&mut self, machine: &Machine<'_>, root: DefId) {
        let mut stack = smallvec::SmallVec::<[DefId; 16]>::from_slice(&[root]);
        while let Some(id) = stack.pop() {
            if id == CONSTANT || !self.relevant.insert(id) {
                continue;
            }
            let def = machine.def(id);
            if def.time < self.start.time {
                self.kept.push(id);
                continue;
            }
            stack.extend(def.sources);
            if let Some(Event::Asked {
                query, arguments, ..
            }) = self
                .askings
                .get(&id)
                .map(|&index| &machine.path.events[index])
            {
                stack.extend_from_slice(arguments);
                if !self.queries.contains(query) {
                    self.queries.push(*query);
                }
            }
        }
    }
}
