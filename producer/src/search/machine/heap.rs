//! Symbolic memory: values, objects and their cells.

use smallvec::SmallVec;

use prg_schema::facts::{Local, Name};

use super::choice::Question;
use super::open::{OpenId, Source};
use super::trace::{CONSTANT, Datum, Def, DefId, Time};
use super::{Machine, Step};
use crate::search::library::FieldId;
use crate::search::solver::{Condition, Interval, Term};

pub type ObjectId = u32;

pub const STATICS: ObjectId = 0;

/// With more elements than this that an index might equal, the index is given a fixed value.
const MAX_ALIASES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Unknown,
    Null,
    Int(Term),
    Ref(ObjectId),
    Address(Cell),
    Open(OpenId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub object: ObjectId,
    pub key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Local(Local),
    Field(FieldId),
    Length,
    Element(Term),
}

#[derive(Clone, Debug)]
pub struct Object<'p> {
    pub kind: Kind<'p>,
    pub born: Time,
    pub cells: SmallVec<[(Key, DefId); 4]>,
    /// The answer and the time of the latest outside call that was handed the object.
    pub rewrite: Option<(usize, Time, Source)>,
    /// Whether a store may have linked it, in the kernel's sense.
    pub is_linked: bool,
    /// The values that the witness has put in its cells.
    pub chosen: Vec<Value>,
    /// Whether its absent elements are unknown, after a store at an unknown index.
    pub has_lost_elements: bool,
    /// Whether its absent cells may hold anything, since other code has run.
    pub is_loosened: bool,
}

#[derive(Clone, Debug)]
pub enum Kind<'p> {
    Statics,
    /// Its locals start at this index of the machine's.
    Frame(usize),
    Witness {
        required: SmallVec<[&'p str; 2]>,
        excluded: Vec<&'p str>,
        source: Source,
    },
    Made {
        class: &'p Name,
        fill: Fill<'p>,
    },
}

/// What an absent element of a new object holds.
#[derive(Clone, Copy, Debug)]
pub enum Fill<'p> {
    Value(Value),
    Text(&'p str),
}

impl<'p> Machine<'p> {
    pub fn now(&self) -> Time {
        self.path.defs.len() as Time
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.path.defs[id as usize]
    }

    pub fn object(&self, id: ObjectId) -> &Object<'p> {
        &self.path.objects[id as usize]
    }

    pub fn resolve(&self, value: Value) -> Value {
        match value {
            Value::Open(id) => self.path.opens[id as usize].binding.unwrap_or(value),
            _ => value,
        }
    }

    pub fn datum(&self, def: DefId) -> Datum {
        Datum {
            value: self.resolve(self.def(def).value),
            def,
        }
    }

    pub fn is_immutable(&self, id: ObjectId) -> bool {
        match &self.object(id).kind {
            Kind::Witness { required, .. } => {
                required.iter().any(|name| self.library.is_immutable(name))
            }
            Kind::Made { class, .. } => self.library.is_immutable(class),
            Kind::Statics | Kind::Frame(_) => false,
        }
    }

    /// Whether the kernel may take the object to reach another that can change.
    pub fn may_be_linked(&self, id: ObjectId) -> bool {
        let object = self.object(id);
        object.is_linked
            || object
                .chosen
                .iter()
                .any(|&value| match self.resolve(value) {
                    Value::Ref(target) => !self.is_immutable(target),
                    value => matches!(value, Value::Address(_)),
                })
    }

    /// The cell's definition, unless the witness would have to choose its value.
    pub fn peek(&mut self, cell: Cell) -> Option<DefId> {
        let object = self.object(cell.object);
        if let (Kind::Frame(base), Key::Local(local)) = (&object.kind, cell.key) {
            return Some(self.path.locals[base + local as usize]).filter(|&def| def != CONSTANT);
        }
        if let Some(&(_, def)) = object.cells.iter().find(|entry| entry.0 == cell.key) {
            return Some(def);
        }
        let (Kind::Made { fill, .. }, Key::Element(index), None) =
            (&object.kind, cell.key, object.rewrite)
        else {
            return None;
        };
        let born =
            Some(object.born).filter(|_| !object.is_loosened && !object.has_lost_elements)?;
        let value = match *fill {
            Fill::Value(value) => value,
            Fill::Text(text) => {
                let index = usize::try_from(self.solver.terms.as_constant(index)?).ok()?;
                self.int(text.encode_utf16().nth(index)?.into())
            }
        };
        Some(self.backdate(cell, value, born, 0))
    }

    pub(super) fn int(&mut self, value: i128) -> Value {
        Value::Int(self.solver.terms.constant(value))
    }

    pub(super) fn new_object(&mut self, kind: Kind<'p>) -> ObjectId {
        let born = if matches!(kind, Kind::Witness { .. }) {
            0
        } else {
            self.now()
        };
        self.path.objects.push(Object {
            kind,
            born,
            cells: SmallVec::new(),
            rewrite: None,
            is_linked: false,
            chosen: Vec::new(),
            has_lost_elements: false,
            is_loosened: false,
        });
        self.path.objects.len() as ObjectId - 1
    }

    pub(super) fn write(&mut self, cell: Cell, value: Value, sources: [DefId; 2]) -> DefId {
        let outside_time = self
            .def(sources[0])
            .outside_time
            .max(self.def(sources[1]).outside_time);
        self.define(Def {
            cell,
            value,
            sources,
            time: self.now(),
            outside_time,
        })
    }

    /// Defines what a cell has held since an earlier time.
    pub(super) fn backdate(
        &mut self,
        cell: Cell,
        value: Value,
        time: Time,
        outside_time: Time,
    ) -> DefId {
        self.define(Def {
            cell,
            value,
            sources: [CONSTANT; 2],
            time,
            outside_time,
        })
    }

    fn define(&mut self, def: Def) -> DefId {
        let id = self.now();
        self.path.defs.push(def);
        let object = &mut self.path.objects[def.cell.object as usize];
        if let (Kind::Frame(base), Key::Local(local)) = (&object.kind, def.cell.key) {
            self.path.locals[base + local as usize] = id;
        } else if let Some(entry) = object
            .cells
            .iter_mut()
            .find(|entry| entry.0 == def.cell.key)
        {
            entry.1 = id;
        } else {
            object.cells.push((def.cell.key, id));
        }
        id
    }

    pub(super) fn read(&mut self, cell: Cell) -> Datum {
        let def = self.peek(cell).or_else(|| self.choose(cell));
        def.map_or(Datum::UNKNOWN, |def| self.datum(def))
    }

    pub(super) fn forget_elements(&mut self, object: ObjectId) {
        let object = &mut self.path.objects[object as usize];
        object
            .cells
            .retain(|entry| !matches!(entry.0, Key::Element(_)));
        object.has_lost_elements = true;
    }

    /// The key of an element. It is one that the object has, or surely differs from all of those.
    pub(super) fn element_key(&mut self, object: ObjectId, index: Term) -> Step<Key> {
        let cells = &self.object(object).cells;
        if cells.iter().any(|entry| entry.0 == Key::Element(index)) {
            return Ok(Key::Element(index));
        }
        let terms = &self.solver.terms;
        let is_constant = terms.as_constant(index).is_some();
        let others: SmallVec<[Term; 8]> = cells
            .iter()
            .filter_map(|entry| match entry.0 {
                Key::Element(other) if !is_constant || terms.as_constant(other).is_none() => {
                    Some(other)
                }
                _ => None,
            })
            .collect();
        self.n_steps += others.len();
        let mut aliases = SmallVec::<[_; 8]>::new();
        for other in others {
            let is_same = Condition::inside(
                self.solver.terms.difference(index, other),
                Interval::point(0),
            );
            if self.solver.decided(is_same) != Some(false) {
                aliases.push((other, is_same));
            }
        }
        let bounds = self.solver.bounds(index);
        let is_text = matches!(
            self.object(object).kind,
            Kind::Made {
                fill: Fill::Text(_),
                ..
            }
        );
        if !is_constant && (is_text || aliases.len() > MAX_ALIASES || bounds.low == bounds.high) {
            let fixed = self.pin(index)?;
            return self.element_key(object, fixed);
        }
        for (other, is_same) in aliases {
            if self.are_same(Question::Holds(is_same))? {
                return Ok(Key::Element(other));
            }
        }
        Ok(Key::Element(index))
    }
}
