//! The head state and the assumptions, as a reader of the source would put them.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use prg_schema::certificate::{Cell, Key, STATICS, Value};
use prg_schema::facts::{IntType, Type};

use crate::{Assumption, Verified};

/// Also bounds the length of a name such as `node.Next.Next`.
const MAX_STATE_ENTRIES: usize = 24;
const MAX_ANSWERS: usize = 8;

impl Verified {
    /// The cells of the head state that the source can name, such as `i = 0` and `text.Length = 1`.
    pub fn state(&self) -> Vec<String> {
        let cells = BTreeMap::from_iter(self.cycle().head_state.iter().cloned());
        let members = |object, owner: String| {
            let range = cells.range(Cell(object, Key::FIRST)..=Cell(object, Key::LAST));
            let members = range.take(MAX_STATE_ENTRIES + 1);
            members.filter_map(move |(cell, _)| Some((member(&owner, &cell.1)?, cell.clone())))
        };
        let (frame, mut pending) = (self.cycle().head_frame, VecDeque::new());
        for (local, name) in &self.head().1.locals {
            pending.push_back((name.to_string(), Cell(frame, Key::Local(*local))));
        }
        pending.extend(members(STATICS, String::new()));

        let (mut names, mut entries) = (BTreeMap::new(), Vec::new());
        while let Some((name, mut cell)) = pending.pop_front() {
            if let Some(Value::Address(target)) = cells.get(&cell) {
                cell = target.clone();
            }
            match cells.get(&cell) {
                None => {}
                Some(_) if entries.len() == MAX_STATE_ENTRIES => {
                    return [entries, vec!["...".into()]].concat();
                }
                Some(Value::Ref(object)) => match names.get(object) {
                    Some(alias) => entries.push(format!("{name} = {alias}")),
                    None if names.len() == MAX_STATE_ENTRIES => {}
                    None => {
                        pending.extend(members(*object, name.clone()));
                        names.insert(*object, name);
                    }
                },
                Some(value) => entries.push(format!("{name} = {}", self.literal(&cell, value))),
            }
        }
        entries
    }

    /// Tells a `bool` local by its type, and a character by its being in an immutable object.
    fn literal(&self, Cell(object, key): &Cell, value: &Value) -> String {
        let (body, locals) = (self.body(), &self.head().0.locals);
        let class = body.witness.objects.get(object.wrapping_sub(1) as usize);
        let mut classes = body.facts.classes.iter();
        let is_text = classes.any(|it| it.immutable && Some(&it.name) == class);
        let is_bool = |local: u32| locals[local as usize] == Type::Int(IntType::Bool);
        match (key, value) {
            (Key::Local(local), Value::Int(number))
                if *object == self.cycle().head_frame && is_bool(*local) =>
            {
                (*number != 0).to_string()
            }
            (Key::Element(_), Value::Int(unit @ 32..127)) if is_text => {
                format!("{:?}", char::from(*unit as u8))
            }
            _ => value.to_string(),
        }
    }
}

/// A field's handle ends in its simple name.
fn member(owner: &str, key: &Key) -> Option<String> {
    let name = match key {
        Key::Local(_) => return None,
        Key::Element(index) => return Some(format!("{owner}[{index}]")),
        Key::Length => "Length",
        Key::Field(handle) => handle.rsplit(['.', ':']).next()?,
    };
    let dot = if owner.is_empty() { "" } else { "." };
    Some(format!("{owner}{dot}{name}"))
}

impl fmt::Display for Assumption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Undisturbed => "memory suffices and no other thread writes".to_owned(),
            Self::StableQuery(name) => format!("'{name}' answers the same for the same arguments"),
            Self::StableChoice(name) => format!("the branch '{name}' goes the same way each time"),
            Self::Returns(name) => {
                format!("'{name}' returns, and leaves alone what it was not handed")
            }
            Self::Answered(name, values) => {
                let first = values.iter().take(MAX_ANSWERS).map(Value::to_string);
                let more = (values.len() > MAX_ANSWERS).then(|| "...".to_owned());
                let values = Vec::from_iter(first.chain(more)).join(", then ");
                format!(
                    "before the cycle, '{name}' gave {values} and wrote only what the witness says"
                )
            }
            Self::Declared(name) => format!("the declared contract of '{name}' is true"),
        })
    }
}
