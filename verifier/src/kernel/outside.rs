//! Operations that the facts do not describe: answered in the stem, unknown on the cycle.

use std::collections::BTreeSet;

use prg_schema::certificate::{Answer, Key, ObjectId, Value};
use prg_schema::facts::Effect;

use super::machine::{Assumption, Machine, Phase};
use super::memory::{Question, is_memorable, is_plain};
use super::rejection::{Error, ensure};

impl Machine<'_> {
    pub fn outside(&mut self, effect: Effect, question: Question) -> Result<Value, Error> {
        let name = question.0.clone();
        let is_choice = self.units.is_choice(&name);
        let is_stable = matches!(effect, Effect::Query | Effect::Choice);
        let recalled = self.memory.recall(&question).filter(|_| is_stable).cloned();
        let writable: BTreeSet<_> = match effect {
            Effect::Call | Effect::Input | Effect::Anything => question
                .1
                .iter()
                .filter_map(|argument| self.heap.mutable(argument))
                .collect(),
            _ => BTreeSet::new(),
        };
        for object in &writable {
            self.note_write(*object)?;
        }

        let Phase::Stem { answers, n_objects } = &mut self.phase else {
            self.hand_over(effect, &question.1, writable)?;
            self.assumptions.insert(match recalled {
                None => Assumption::Returns(name),
                Some(_) if is_choice => Assumption::StableChoice(name),
                Some(_) => Assumption::StableQuery(name),
            });
            return Ok(recalled.unwrap_or(Value::Unknown));
        };
        let n_objects = *n_objects;
        let answer = answers
            .next()
            .ok_or_else(|| Error::MissingAnswer(name.clone()))?;
        self.apply(answer, &writable, n_objects)?;
        let value = answer.value.clone();
        if effect == Effect::Anything {
            self.memory.end_queries();
        }
        if is_stable && is_memorable(&question.1, &value) {
            let agrees = recalled.is_none_or(|recalled| recalled == value);
            ensure(agrees, || Error::BadQuery(name.clone()))?;
            self.memory
                .remember(question, value.clone(), is_choice, &self.heap);
        }
        self.assumptions
            .insert(Assumption::Answered(name, value.clone()));
        Ok(value)
    }

    fn apply(
        &mut self,
        answer: &Answer,
        writable: &BTreeSet<ObjectId>,
        n_objects: ObjectId,
    ) -> Result<(), Error> {
        for (cell, value) in &answer.writes {
            let is_content = matches!(cell.1, Key::Field(_) | Key::Element(_));
            ensure(is_content && writable.contains(&cell.0), || {
                Error::ImpossibleCell(cell.clone())
            })?;
            self.heap.check_given(value, n_objects)?;
            self.heap.set(cell.clone(), value.clone())?;
        }
        self.heap.check_given(&answer.value, n_objects)
    }

    /// Forgets all that an operation on the cycle can write, which must be just these objects.
    fn hand_over(
        &mut self,
        effect: Effect,
        arguments: &[Value],
        writable: BTreeSet<ObjectId>,
    ) -> Result<(), Error> {
        let is_bounded = match effect {
            Effect::Call | Effect::Input => arguments.iter().all(is_plain),
            other => other != Effect::Anything,
        };
        ensure(is_bounded, || Error::UnboundedWrite)?;
        for object in writable {
            ensure(!self.heap.is_linked(object), || Error::UnboundedWrite)?;
            self.heap.forget_all_but_length(object);
            self.handed.insert(object);
        }
        Ok(())
    }
}
