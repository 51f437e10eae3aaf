//! Callees that consume from a source whenever they return.
//!
//! That is worked out once for all loops, on a budget of its own.

use std::collections::BTreeSet;

use prg_schema::facts::{Local, Origin, Type};

use super::control::RETURN;
use super::{Effort, Frame, Machine, State, Strategy};
use crate::progress::Assumption;
use crate::progress::logic::{Cell, Key, Linear, Source};

const EFFORT: Effort = Effort {
    strategy: Strategy::Consuming,
    n_paths: 4,
    n_callees: 8,
    n_steps: 3_000,
};

/// A method, and how it gets to a source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Consumer<'p> {
    method: &'p str,
    parameter: Local,
    /// From the parameter to the source's object.
    way: Vec<Field<'p>>,
    /// The watched cells of that object, as they are at the call.
    watched: Vec<(Field<'p>, Known)>,
}

/// So little is told of a value that most calls share their question.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Known {
    Nothing,
    IsPositive,
    Is(i128),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field<'p> {
    name: &'p str,
    ty: &'p Type,
    is_contract: bool,
}

/// What it takes to show that a method consumes, or `None` if it may not.
pub type Consumption = Option<BTreeSet<Assumption>>;

impl<'p> Machine<'_, 'p> {
    /// Discharges a state if this call surely consumes, and tells whether it did.
    pub(super) fn discharge_call(
        &mut self,
        callee: &'p str,
        state: &State,
        arguments: &[Linear],
    ) -> bool {
        // No answer may wait for itself, and only the catalogue is sure not to be recursive.
        if self.discharged.is_none() || (self.is_asking && !self.is_catalogue(callee)) {
            return false;
        }
        self.sources().into_iter().any(|source| {
            let Some(consumer) = self.consumer(callee, source, state, arguments) else {
                return false;
            };
            let prover = self.prover;
            let ask = || Machine::new(prover, EFFORT).consumption(&consumer);
            match &*prover.consumers.get_or_make(&consumer, ask) {
                Some(assumptions) if self.has_fallen(state, source).is_some() => {
                    self.assumptions.get_mut().extend(assumptions);
                    self.note_discharged(source);
                    true
                }
                _ => false,
            }
        })
    }

    fn consumer(
        &self,
        method: &'p str,
        source: Cell,
        state: &State,
        arguments: &[Linear],
    ) -> Option<Consumer<'p>> {
        let (mut object, mut way) = (source.base, Vec::new());
        let parameter = loop {
            if let Some(at) = arguments.iter().position(|it| *it == object.into()) {
                break at as Local;
            }
            match self.terms.source(object) {
                Source::Read(cell, _) | Source::Start(cell)
                    if state.get(cell) == Some(object.into()) =>
                {
                    way.insert(0, self.field_of(cell)?);
                    object = cell.base;
                }
                _ => return None,
            }
        };
        let others = self
            .watched
            .iter()
            .filter(|&&it| it.base == source.base && it != source);
        let watched = [&source].into_iter().chain(others);
        Some(Consumer {
            method,
            parameter,
            way,
            watched: watched
                .filter_map(|&it| Some((self.field_of(it)?, self.known(state, it))))
                .collect(),
        })
    }

    fn known(&self, state: &State, cell: Cell) -> Known {
        let (Some(value), Type::Int(_)) = (state.get(cell), self.terms.cell_type(cell)) else {
            return Known::Nothing;
        };
        match state.known.least(&self.terms, &value) {
            least
                if state
                    .known
                    .at_least(&self.terms, &-value, least.saturating_neg()) =>
            {
                Known::Is(least)
            }
            1.. => Known::IsPositive,
            _ => Known::Nothing,
        }
    }

    fn field_of(&self, cell: Cell) -> Option<Field<'p>> {
        Some(Field {
            name: self
                .terms
                .name(cell.key)
                .filter(|_| matches!(cell.key, Key::Field(_)))?,
            ty: self.terms.cell_type(cell),
            is_contract: self.terms.is_contract(cell.key),
        })
    }

    /// Runs the method from any such state, and finds that no path returns undischarged.
    fn consumption(mut self, consumer: &Consumer<'p>) -> Consumption {
        let unit = self.open(consumer.method)?;
        let method = &unit.method;
        if method.origin == Origin::Declared {
            return None;
        }
        let shape = self.prover.shape(method);
        let wanted = self.wanted_in(method, &shape, false);
        let frame: Frame<'_, 'p> = self.frame(unit, &shape, &wanted);
        let mut entry = self.any_state(&frame, 0, true);
        let mut object = entry.get(frame.cell(consumer.parameter))?;
        for &field in &consumer.way {
            object = self.watch_field(&mut entry, &object, field)?;
        }
        for &(field, known) in &consumer.watched {
            let value = self.watch_field(&mut entry, &object, field)?;
            let facts = match known {
                Known::Nothing => vec![],
                Known::IsPositive => vec![value.shifted(-1)],
                Known::Is(exact) => vec![value.shifted(-exact), (-value).shifted(exact)],
            };
            facts
                .into_iter()
                .for_each(|it| entry.known.learn(&self.terms, it));
        }
        self.is_asking = true;
        self.discharged = Some(Vec::new());
        self.depth = 1;
        self.heads.push(entry.clone());
        self.stack.push(&method.name);
        let flow = self.run_from(&frame, shape.order(method)?, 0, vec![entry]);
        let mut assumptions = self.assumptions.into_inner();
        assumptions.extend(self.terms.assumed_sizes_fit.then_some(Assumption::SizesFit));
        flow.ok()?.take(RETURN).is_empty().then_some(assumptions)
    }

    fn watch_field(
        &mut self,
        state: &mut State,
        object: &Linear,
        field: Field<'p>,
    ) -> Option<Linear> {
        let cell = Cell {
            base: object.as_atom()?,
            key: self.terms.field(field.name, field.is_contract),
        };
        self.terms.set_cell_type(cell, field.ty);
        let value = state.peek(&mut self.terms, cell)?;
        state.heap.set(cell, value);
        self.watched.push(cell);
        Some(value)
    }
}
