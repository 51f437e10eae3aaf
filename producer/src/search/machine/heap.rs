//! Symbolic memory. A part of the entry state takes shape only when the path first needs it.

use smallvec::SmallVec;

use prg_schema::facts::{IntType, Local, Name, Origin, Type};

use super::choice::Question;
use super::trace::{CONSTANT, Datum, Def, DefId, Time};
use super::{Machine, Step, Stop};
use crate::search::library::FieldId;
use crate::search::solver::{Condition, Interval, Term};

pub type ObjectId = u32;
pub type OpenId = u32;

pub const STATICS: ObjectId = 0;

/// With more elements than this that an index might equal, the index is given a fixed value.
const MAX_ALIASES: usize = 12;
/// An enum with wider gaps than this in all is taken to have its first value.
const MAX_ENUM_GAPS: usize = 24;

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

/// Where a value that the witness chooses comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// What a caller passes, with its length and its elements.
    Argument,
    /// What the program keeps in its own fields. It may obey invariants that the search cannot see.
    State,
    /// An element of a static array, whose real contents the facts do not give.
    Table,
    /// A byte or character in a buffer that the program keeps: data, but not surely from outside.
    Buffer,
    Outside,
    Input,
}

/// A number that the witness chooses.
#[derive(Clone, Copy, Debug)]
pub struct Chosen {
    pub term: Term,
    pub source: Source,
    /// The cell that it was found in.
    pub home: Option<Key>,
    pub is_enum: bool,
    pub is_text_length: bool,
    /// Whether a written test of it alone has made it zero or less.
    pub is_tested_low: bool,
}

/// A value that the witness chooses, and that nothing has yet forced to be of one kind.
#[derive(Clone, Debug)]
pub struct Open<'p> {
    pub binding: Option<Value>,
    pub types: SmallVec<[&'p str; 2]>,
    pub is_not_null: bool,
    pub source: Source,
    /// The cell that it was found in.
    pub home: Option<Key>,
    /// Whether that cell is a library object's field, such as a reader's stream.
    pub is_wrapped: bool,
    pub is_text_length: bool,
    /// Whether the code invokes it unless it is null.
    pub is_callback: bool,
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

    /// The open value that a definition is a copy of.
    pub fn open_behind(&self, mut def: DefId) -> Option<OpenId> {
        while def != CONSTANT {
            if let Value::Open(id) = self.def(def).value {
                return Some(id);
            }
            def = self.def(def).sources[0];
        }
        None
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

    pub(super) fn new_open(&mut self, source: Source, home: Option<Key>) -> Value {
        self.path.opens.push(Open {
            binding: None,
            types: SmallVec::new(),
            is_not_null: false,
            source,
            home,
            is_wrapped: false,
            is_text_length: false,
            is_callback: false,
        });
        Value::Open(self.path.opens.len() as OpenId - 1)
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
        if let Some(def) = self.peek(cell) {
            return self.datum(def);
        }
        let object = self.object(cell.object);
        let rewrite = object.rewrite.filter(|_| cell.key != Key::Length);
        let source = match (rewrite, &object.kind) {
            _ if object.has_lost_elements && matches!(cell.key, Key::Element(_)) => {
                return Datum::UNKNOWN;
            }
            (Some((.., source)), _) | (None, &Kind::Witness { source, .. }) => source,
            (None, Kind::Statics) if self.path.caller_variables.contains(&cell.key) => {
                Source::Argument
            }
            (None, Kind::Statics) => Source::Table,
            _ if object.is_loosened => Source::State,
            (None, Kind::Frame(0)) if self.starts_at_head() => Source::Argument,
            _ => {
                return Datum {
                    value: Value::Unknown,
                    def: CONSTANT,
                };
            }
        };
        let is_in_contract = self.frame().unit.method.origin != Origin::Source;
        let source = match cell.key {
            Key::Field(field) if is_in_contract && self.library.field_hints(field).is_input => {
                Source::Input
            }
            Key::Field(_)
                if !is_in_contract && source != Source::Input && cell.object != STATICS =>
            {
                Source::State
            }
            // What an outside call decodes is input, but that it is empty would be chance.
            Key::Length if source == Source::Input && !self.is_immutable(cell.object) => {
                Source::Outside
            }
            _ => source,
        };
        let value = self.new_open(source, Some(cell.key));
        let is_text_length = cell.key == Key::Length && self.is_immutable(cell.object);
        if let Some(open) = self.path.opens.last_mut() {
            open.is_text_length = is_text_length;
            open.is_wrapped = is_in_contract && matches!(cell.key, Key::Field(_));
        }
        let time = rewrite.map_or(0, |(_, time, _)| time);
        self.path.objects[cell.object as usize].chosen.push(value);
        match rewrite {
            Some((answer, ..)) => self.path.answers[answer].writes.push((cell, value)),
            None => self.path.entry_cells.push((cell, value)),
        }
        Datum {
            value,
            def: self.backdate(cell, value, time, time),
        }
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

    /// Fixes a term to the value that it has in the model.
    pub fn pin(&mut self, term: Term) -> Step<Term> {
        let value = self.solver.value(term);
        self.insist(Condition::inside(term, Interval::point(value)))?;
        Ok(self.solver.terms.constant(value))
    }

    pub(super) fn insist(&mut self, condition: Condition) -> Step<()> {
        if self.solver.assert(condition) {
            Ok(())
        } else {
            Err(Stop::DEAD_END)
        }
    }

    /// Makes a value fit a local's type, giving shape to an open one.
    pub(super) fn fit(
        &mut self,
        value: Value,
        local_type: &'p Type,
        members: Option<&[i128]>,
    ) -> Step<Value> {
        match (value, local_type) {
            (Value::Unknown, _)
            | (_, Type::Any)
            | (Value::Null, Type::Ref(_))
            | (Value::Address(_), Type::Address) => {}
            (Value::Int(term), Type::Int(int_type)) => {
                let range = Interval::of(*int_type);
                if !range.covers(self.solver.terms.range(term)) {
                    self.insist(Condition::inside(term, range))?;
                }
            }
            (Value::Ref(object), Type::Ref(class)) => {
                if !self.narrow(object, class, true) {
                    return Err(Stop::DEAD_END);
                }
            }
            (Value::Open(id), Type::Int(int_type)) => {
                return self.bind_int(id, *int_type, members).map(Value::Int);
            }
            (Value::Open(id), Type::Ref(class)) => {
                let open = &mut self.path.opens[id as usize];
                if !open.types.contains(&&**class) {
                    open.types.push(class);
                }
                if open.is_not_null {
                    return Ok(Value::Ref(self.bind_object(id)));
                }
            }
            (Value::Open(id), Type::Address) => {
                // The caller's variable is stood in for by a static that nothing else names.
                let key = Key::Field(self.library.field(&format!("ref#{id}").into()));
                let address = Value::Address(Cell {
                    object: STATICS,
                    key,
                });
                self.path.opens[id as usize].binding = Some(address);
                self.path.caller_variables.push(key);
                return Ok(address);
            }
            _ => return Err(Stop::DEAD_END),
        }
        Ok(value)
    }

    pub(super) fn bind_int(
        &mut self,
        id: OpenId,
        int_type: IntType,
        members: Option<&[i128]>,
    ) -> Step<Term> {
        let Open {
            source,
            home,
            ref types,
            ..
        } = self.path.opens[id as usize];
        if !types.is_empty() {
            return Err(Stop::DEAD_END);
        }
        let is_element = matches!(home, Some(Key::Element(_)));
        let is_character = is_element && int_type == IntType::U16;
        let source = match source {
            Source::Table if is_element => Source::Table,
            Source::Table => Source::State,
            _ if !is_character && !(is_element && int_type == IntType::U8) => source,
            Source::State => Source::Buffer,
            _ => Source::Input,
        };
        let term = self.solver.new_variable(
            int_type,
            if is_character {
                b'a'.into()
            } else {
                (int_type != IntType::Bool).into()
            },
        );
        self.path.variables.push(Chosen {
            term,
            source,
            home,
            is_enum: members.is_some(),
            is_text_length: self.path.opens[id as usize].is_text_length,
            is_tested_low: false,
        });
        self.path.opens[id as usize].binding = Some(Value::Int(term));
        if let Some(Key::Field(field)) = home
            && let Some(range) = self.library.field_hints(field).entry_range.clone()
        {
            self.insist(Condition::inside(
                term,
                Interval::new(*range.start(), *range.end()),
            ))?;
        }
        if let Some(members) = members.filter(|_| source != Source::Input) {
            self.confine(term, members)?;
        } else if source == Source::State
            && int_type != IntType::Bool
            && !self.path.arrivals.is_empty()
        {
            // No rule would accept a cycle that needs less, so those paths are not walked.
            self.solver
                .assert(Condition::inside(term, Interval::at_least(1)));
        }
        Ok(term)
    }

    fn confine(&mut self, term: Term, members: &[i128]) -> Step<()> {
        let mut members = members.to_vec();
        members.sort_unstable();
        let is_gap = |pair: &&[i128]| pair[1] - pair[0] > 1;
        if members.windows(2).filter(is_gap).count() > MAX_ENUM_GAPS {
            members.truncate(1);
        }
        let (Some(&low), Some(&high)) = (members.first(), members.last()) else {
            return Ok(());
        };
        self.insist(Condition::inside(term, Interval::new(low, high)))?;
        for pair in members.windows(2).filter(is_gap) {
            self.insist(
                Condition::inside(term, Interval::new(pair[0] + 1, pair[1] - 1)).holds_if(false),
            )?;
        }
        Ok(())
    }

    /// Makes a new object, except that a wrapper is taken to wrap an object of that type which the
    /// path has met on its own, as a reader mostly wraps the stream beside it.
    pub(super) fn bind_object(&mut self, id: OpenId) -> ObjectId {
        let open = self.path.opens[id as usize].clone();
        let twin = self.path.unmatched.iter().position(|&(other, _)| {
            let other = &self.path.opens[other as usize];
            other.is_wrapped != open.is_wrapped && other.types.first() == open.types.first()
        });
        let twin = twin.map(|index| self.path.unmatched.remove(index).1);
        let twin = twin.filter(|&twin| {
            open.types
                .iter()
                .all(|class| self.narrow(twin, class, true))
        });
        let object = twin.unwrap_or_else(|| {
            let object = self.new_object(Kind::Witness {
                required: open.types.clone(),
                excluded: Vec::new(),
                source: open.source,
            });
            if !open.types.is_empty() && !self.is_immutable(object) {
                self.path.unmatched.push((id, object));
            }
            object
        });
        self.path.opens[id as usize].binding = Some(Value::Ref(object));
        object
    }

    /// Makes an object be, or not be, of a class, if it can.
    pub(super) fn narrow(&mut self, object: ObjectId, class: &'p str, is_of_class: bool) -> bool {
        match &mut self.path.objects[object as usize].kind {
            Kind::Made { class: own, .. } => {
                (***own == *class || self.library.is_subtype(own, class)) == is_of_class
            }
            Kind::Witness {
                required, excluded, ..
            } => {
                if required
                    .iter()
                    .any(|name| self.library.is_subtype(name, class))
                {
                    return is_of_class;
                }
                if excluded.contains(&class) {
                    return !is_of_class;
                }
                let (mut more_required, mut more_excluded) = (required.clone(), excluded.clone());
                if is_of_class {
                    more_required.push(class)
                } else {
                    more_excluded.push(class)
                }
                let is_possible = self
                    .library
                    .class_between(&more_required, &more_excluded)
                    .is_some();
                if is_possible {
                    (*required, *excluded) = (more_required, more_excluded);
                }
                is_possible
            }
            Kind::Statics | Kind::Frame(_) => false,
        }
    }
}
