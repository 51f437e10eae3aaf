//! The remembered answers of outside queries and choices, and what ends them.

use std::collections::BTreeMap;

use prg_schema::certificate::{ObjectId, STATICS, Value};
use prg_schema::facts::Name;

use super::heap::Heap;
use super::rejection::{Error, Result, ensure};

/// A query's name and arguments.
pub type Question = (Name, Vec<Value>);

#[derive(Default)]
pub struct Memory {
    choices: BTreeMap<Question, Value>,
    /// With each answer, how many objects existed when it was remembered.
    queries: BTreeMap<Question, (Value, ObjectId)>,
}

/// Whether an argument is known, and gives outside code no way to a single cell.
pub fn is_plain(argument: &Value) -> bool {
    !matches!(argument, Value::Unknown | Value::Address(_))
}

/// Whether an answer to these arguments can be remembered.
pub fn is_memorable(arguments: &[Value], value: &Value) -> bool {
    arguments.iter().all(is_plain) && *value != Value::Unknown
}

impl Memory {
    pub fn recall(&self, question: &Question) -> Option<&Value> {
        let query = self.queries.get(question).map(|(value, _)| value);
        query.or(self.choices.get(question))
    }

    /// Checks that an answer does not contradict a remembered one.
    pub fn check(&self, question: &Question, value: &Value) -> Result<()> {
        let agrees = self.recall(question).is_none_or(|answer| answer == value);
        ensure(agrees, Error::BadQuery(question.0.clone()))
    }

    pub fn remember(&mut self, question: Question, value: Value, is_choice: bool, heap: &Heap) {
        if is_choice {
            self.choices.insert(question, value);
        } else {
            self.queries.insert(question, (value, heap.n_objects()));
        }
    }

    /// Ends each query whose answer may depend on the written object, and returns what that cost.
    pub fn note_write(&mut self, written: ObjectId, heap: &Heap) -> usize {
        let cost = self.queries.keys().map(|it| 1 + it.1.len()).sum();
        self.queries.retain(|(_, arguments), (_, n_objects)| {
            let existed = written < *n_objects;
            let may_reach = |argument: &Value| match *argument {
                Value::Ref(object) => object == written || existed && heap.is_linked(object),
                _ => false,
            };
            written != STATICS && !arguments.iter().any(may_reach)
        });
        cost
    }

    pub fn end_queries(&mut self) {
        self.queries.clear();
    }
}
