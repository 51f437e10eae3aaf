//! Outside operations. Each is answered as in a stem, and leaves a note of why a cycle could not
//! rely on it, since where the cycle starts is settled only later.

use smallvec::SmallVec;

use prg_schema::facts::{Effect, Local, Name, Operand, Relation};
use prg_schema::program::{MAKE_DELEGATE, YIELD};

use super::heap::{Cell, Key, ObjectId, STATICS, Value};
use super::open::Source;
use super::trace::{CONSTANT, Datum, Event, Time};
use super::{Machine, Step, Stop};
use crate::search::solver::{Condition, Interval};

#[derive(Clone, Debug)]
pub struct Answer {
    pub value: Value,
    pub writes: Vec<(Cell, Value)>,
}

/// The search remembers a query at least as long as the kernel does.
#[derive(Clone, Debug)]
pub struct Query<'p> {
    pub name: &'p Name,
    pub effect: Effect,
    pub arguments: Vec<Value>,
    pub value: Value,
    is_remembered: bool,
}

impl<'p> Machine<'p> {
    pub(super) fn outside(
        &mut self,
        result: Option<Local>,
        effect: Effect,
        name: &'p Name,
        operands: &[Operand],
    ) -> Step<()> {
        let arguments: SmallVec<[Datum; 4]> = operands
            .iter()
            .map(|&operand| self.operand(operand))
            .collect();
        let are_known = !arguments
            .iter()
            .any(|argument| matches!(argument.value, Value::Unknown | Value::Address(_)));
        if let (Effect::Query | Effect::Choice, Some(local), true) = (effect, result, are_known) {
            return self.query(local, effect, name, &arguments);
        }
        let source = if effect == Effect::Input {
            Source::Input
        } else {
            Source::Outside
        };
        let value = if result.is_some() {
            self.new_open(source, None)
        } else {
            Value::Unknown
        };
        self.path.answers.push(Answer {
            value,
            writes: Vec::new(),
        });
        self.path.events.push(if **name == *YIELD {
            Event::Yielded
        } else {
            Event::Outside(effect)
        });
        // A definition of its own gives the operation a time that no arrival shares.
        let time = self.now();
        let origin = self.backdate(
            Cell {
                object: STATICS,
                key: Key::Length,
            },
            Value::Unknown,
            time,
            time,
        );
        if matches!(effect, Effect::Call | Effect::Input) {
            for &argument in &arguments {
                self.hand(argument, time, source)?;
            }
        }
        if effect == Effect::Anything || **name == *MAKE_DELEGATE {
            self.path.last_capture = time;
        }
        if effect == Effect::Anything {
            self.forget_queries(STATICS);
            self.raise_floor(time + 1)?;
        }
        result.map_or(Ok(()), |local| {
            self.assign(local, value, [origin, CONSTANT]).map(drop)
        })
    }

    pub(super) fn raise_floor(&mut self, time: Time) -> Step<()> {
        self.path.floor = self.path.floor.max(time);
        // From an arbitrary state, whatever later rounds could do, the first can do too.
        if self.starts_at_head() {
            Err(Stop::DEAD_END)
        } else {
            Ok(())
        }
    }

    pub(super) fn forget_queries(&mut self, written: ObjectId) {
        for query in self
            .path
            .queries
            .iter_mut()
            .filter(|query| query.effect == Effect::Query)
        {
            query.is_remembered &=
                written != STATICS && !query.arguments.contains(&Value::Ref(written));
        }
    }

    /// Lets an outside call give new values to an object's cells. References stay as they are, so
    /// that two names for one object do not come apart.
    fn hand(&mut self, argument: Datum, time: Time, source: Source) -> Step<()> {
        self.depend_on(argument)?;
        let object = match self.settle(argument.value) {
            Value::Ref(object) if !self.is_immutable(object) => object,
            Value::Unknown | Value::Address(_) => return self.raise_floor(time + 1),
            _ => return Ok(()),
        };
        if self.may_be_linked(object) {
            self.raise_floor(time + 1)?;
        }
        self.path.events.push(Event::Handed(object));
        self.forget_queries(object);
        let rewrite = Some((self.path.answers.len() - 1, time, source));
        let handed = &mut self.path.objects[object as usize];
        (handed.rewrite, handed.has_lost_elements) = (rewrite, false);
        for (key, def) in std::mem::take(&mut handed.cells) {
            let value = self.datum(def).value;
            if key == Key::Length {
                self.path.objects[object as usize].cells.push((key, def));
            } else if matches!(
                (key, value),
                (Key::Field(_), Value::Ref(_) | Value::Open(_))
            ) {
                self.backdate(Cell { object, key }, value, time, time);
            }
        }
        Ok(())
    }

    /// Gives an open argument an identity.
    pub fn settle(&mut self, value: Value) -> Value {
        match self.resolve(value) {
            Value::Open(id) => Value::Ref(self.bind_object(id)),
            settled => settled,
        }
    }

    fn query(
        &mut self,
        result: Local,
        effect: Effect,
        name: &'p Name,
        arguments: &[Datum],
    ) -> Step<()> {
        let values: Vec<Value> = arguments
            .iter()
            .map(|argument| self.settle(argument.value))
            .collect();
        let query = match self.recall(name, &values)? {
            Some(query) => query,
            None => {
                // A choice stands for data that an OwnIR document leaves out.
                let source = if effect == Effect::Choice {
                    Source::Input
                } else {
                    Source::Outside
                };
                let value = self.new_open(source, None);
                self.path.queries.push(Query {
                    name,
                    effect,
                    arguments: values,
                    value,
                    is_remembered: true,
                });
                self.path.queries.len() - 1
            }
        };
        let value = self.resolve(self.path.queries[query].value);
        self.path.answers.push(Answer {
            value,
            writes: Vec::new(),
        });
        let answer = self.assign(result, value, [CONSTANT; 2])?;
        if effect == Effect::Query && arguments.is_empty() {
            self.tell_constants_apart(query)?;
        }
        let outside_time = arguments
            .iter()
            .map(|argument| self.def(argument.def).outside_time)
            .max();
        self.path.defs[answer as usize].outside_time = outside_time.unwrap_or(0);
        let arguments = arguments.iter().map(|argument| argument.def).collect();
        self.path.events.push(Event::Asked {
            query,
            answer,
            arguments,
        });
        Ok(())
    }

    /// Whether this is the answer of a query with no arguments.
    pub fn is_constant(&self, value: Value) -> bool {
        let mut queries = self.path.queries.iter();
        queries.any(|query| query.arguments.is_empty() && self.resolve(query.value) == value)
    }

    /// A number asked for with no arguments is mostly a member of an outside enum, and those differ.
    fn tell_constants_apart(&mut self, query: usize) -> Step<()> {
        let number = |machine: &Self, index: usize| {
            let query = &machine.path.queries[index];
            let Value::Int(term) = machine.resolve(query.value) else {
                return None;
            };
            (query.arguments.is_empty() && machine.solver.terms.range(term).high > 1)
                .then_some(term)
        };
        let Some(own) = number(self, query) else {
            return Ok(());
        };
        for other in 0..query {
            if let Some(term) = number(self, other)
                .filter(|_| self.path.queries[other].name != self.path.queries[query].name)
            {
                let difference = self.solver.terms.difference(own, term);
                self.insist(Condition::inside(difference, Interval::point(0)).holds_if(false))?;
            }
        }
        Ok(())
    }

    /// The remembered query that asks the same. All the others are made to ask something else.
    fn recall(&mut self, name: &Name, arguments: &[Value]) -> Step<Option<usize>> {
        'queries: for index in (0..self.path.queries.len()).rev() {
            let query = &self.path.queries[index];
            if !query.is_remembered
                || query.name != name
                || query.arguments.len() != arguments.len()
            {
                continue;
            }
            self.n_steps += 1;
            for (old, &new) in query.arguments.clone().into_iter().zip(arguments) {
                let is_same = self.question(old, Relation::Eq, new)?;
                if !self.are_same(is_same)? {
                    continue 'queries;
                }
            }
            return Ok(Some(index));
        }
        Ok(None)
    }
}
