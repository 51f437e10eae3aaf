//! The head state and the assumptions, as a reader of the source would put them.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use prg_schema::certificate::{Cell, Key, STATICS, Value};
use prg_schema::facts::{IntType, Type};

use crate::{Assumption, Verified};

const MAX_STATE_ENTRIES: usize = 24;
/// Bounds the length of a name such as `node.Next.Next`.
const MAX_NAMED_OBJECTS: usize = 64;

impl Verified {
    /// The cells of the head state that the source can name, such as `i = 0` and `text.Length = 1`.
    pub fn state(&self) -> Vec<String> {
        let (method, source) = self.head();
        let cycle = self.cycle();
        let cells: BTreeMap<_, _> = cycle
            .head_state
            .iter()
            .map(|(cell, value)| (cell, value))
            .collect();
        let members = |object, owner: String| {
            let range = Cell(object, Key::Local(0))..=Cell(object, Key::Element(i128::MAX));
            let members = cells.range(range).take(MAX_STATE_ENTRIES + 1);
            members.filter_map(move |(cell, _)| Some((member(&owner, &cell.1)?, (*cell).clone())))
        };

        let locals = source.locals.iter();
        let locals = locals
            .map(|(local, name)| (name.to_string(), Cell(cycle.head_frame, Key::Local(*local))));
        let mut pending: VecDeque<_> = locals.chain(members(STATICS, String::new())).collect();
        let mut names = BTreeMap::new();
        let mut entries = Vec::new();
        while let Some((name, cell)) = pending.pop_front() {
            let is_bool = matches!(cell.1, Key::Local(local) if cell.0 == cycle.head_frame
                && method.locals.get(local as usize) == Some(&Type::Int(IntType::Bool)));
            let value = match cells.get(&cell) {
                None => continue,
                Some(Value::Ref(object)) if names.contains_key(object) => {
                    String::clone(&names[object])
                }
                Some(Value::Ref(_) | Value::Address(_)) if names.len() == MAX_NAMED_OBJECTS => {
                    continue;
                }
                Some(Value::Ref(object)) => {
                    pending.extend(members(*object, name.clone()));
                    names.insert(*object, name);
                    continue;
                }
                Some(Value::Address(target)) => {
                    if !matches!(cells.get(target), Some(Value::Address(_))) {
                        pending.push_front((name, target.clone()));
                    }
                    continue;
                }
                Some(Value::Int(number)) if is_bool => (*number != 0).to_string(),
                Some(Value::Int(unit @ 32..127))
                    if cell.1 != Key::Length && cycle.texts.binary_search(&cell.0).is_ok() =>
                {
                    format!("{:?}", char::from(*unit as u8))
                }
                Some(other) => other.to_string(),
            };
            if entries.len() == MAX_STATE_ENTRIES {
                entries.push("...".to_owned());
                break;
            }
            entries.push(format!("{name} = {value}"));
        }
        entries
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
    Some(if owner.is_empty() {
        name.to_owned()
    } else {
        format!("{owner}.{name}")
    })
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
            Self::Answered(name, value) => {
                format!(
                    "before the cycle, '{name}' gave {value} and wrote only what the witness says"
                )
            }
            Self::Declared(name) => format!("the declared contract of '{name}' is true"),
        })
    }
}
