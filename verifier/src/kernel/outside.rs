//! Operations that the facts do not describe: answered in the stem, unknown on the cycle.

use std::collections::BTreeSet;

use prg_schema::certificate::{Answer, Key, ObjectId, Value};
use prg_schema::facts::{Effect, Name};

use super::machine::{Assumption, Machine};
use super::memory::{Question, is_memorable, is_plain};
use super::rejection::{Error, Result, ensure};

type Handed = BTreeSet<ObjectId>;

impl Machine<'_> {
    pub fn outside(&mut self, effect: Effect, name: &Name, arguments: Vec<Value>) -> Result<Value> {
        // Only a choice may use an answer that outlasts every write.
        let effect = match effect {
            Effect::Query if self.units.is_choice(name) => Effect::Pure,
            other => other,
        };
        let mut handed = Handed::new();
        if matches!(effect, Effect::Call | Effect::Input | Effect::Anything) {
            handed.extend(arguments.iter().filter_map(|it| self.heap.mutable(it)));
        }
        for object in &handed {
            self.note_write(*object)?;
        }
        let question = (name.clone(), arguments);
        let Some(answers) = &mut self.answers else {
            return self.on_cycle(effect, question, handed);
        };

        let Answer { value, writes } = answers.next().ok_or(Error::MissingAnswer(name.clone()))?;
        for (cell, value) in writes {
            let is_content = matches!(cell.1, Key::Field(_) | Key::Element(_));
            let is_allowed = is_content && handed.contains(&cell.0);
            ensure(is_allowed, Error::ImpossibleCell(cell.clone()))?;
            self.heap.check_given(value, self.n_given)?;
            self.heap.set(cell.clone(), value.clone())?;
        }
        self.heap.check_given(value, self.n_given)?;
        match effect {
            Effect::Anything => self.memory.end_queries(),
            Effect::Query | Effect::Choice if is_memorable(&question.1, value) => {
                self.memory.check(&question, value)?;
                self.remember(question, value.clone());
            }
            _ => {}
        }
        let values = self.answered.entry(name.clone()).or_default();
        values.push(value.clone());
        Ok(value.clone())
    }

    /// Forgets all that the operation can write, which must be just the objects that it is handed.
    fn on_cycle(&mut self, effect: Effect, question: Question, handed: Handed) -> Result<Value> {
        let (is_bounded, recalled) = match effect {
            Effect::Query | Effect::Choice => (true, self.memory.recall(&question)),
            Effect::Pure | Effect::Unstable | Effect::Wait => (true, None),
            Effect::Call | Effect::Input => (question.1.iter().all(is_plain), None),
            Effect::Anything => (false, None),
        };
        ensure(is_bounded, Error::UnboundedWrite)?;
        for object in handed {
            ensure(!self.heap.is_linked(object), Error::UnboundedWrite)?;
            self.heap.forget(object, Key::FIRST);
            self.handed.insert(object);
        }
        let (name, _) = question;
        self.assumptions.insert(match recalled {
            None => Assumption::Returns(name),
            Some(_) if effect == Effect::Choice => Assumption::StableChoice(name),
            Some(_) => Assumption::StableQuery(name),
        });
        Ok(recalled.cloned().unwrap_or(Value::Unknown))
    }

    pub fn remember(&mut self, question: Question, value: Value) {
        let is_choice = self.units.is_choice(&question.0);
        self.memory.remember(question, value, is_choice, &self.heap);
    }
}
