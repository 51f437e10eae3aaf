//! Objects and their cells. Frames and the statics are objects too.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

use prg_schema::certificate::{Cell, Key, ObjectId, STATICS, Value};
use prg_schema::facts::{IntType, Method, Type};
use prg_schema::limits::Limit;

use super::rejection::{Error, Result, ensure, within};
use super::units::{Class, item};

#[derive(Default)]
pub struct Heap<'a> {
    objects: Vec<Kind<'a>>,
    linked: BTreeSet<ObjectId>,
    cells: BTreeMap<Cell, Value>,
    fills: BTreeMap<ObjectId, Value>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Statics,
    Frame(&'a Method),
    Instance(&'a Class<'a>),
}

impl<'a> Heap<'a> {
    /// The number that the next object will get.
    pub fn n_objects(&self) -> ObjectId {
        self.objects.len() as ObjectId
    }

    pub fn allocate(&mut self, kind: Kind<'a>) -> Result<ObjectId> {
        let object = self.n_objects();
        self.objects.push(kind);
        self.check_size().and(Ok(object))
    }

    fn check_size(&self) -> Result<()> {
        within(Limit::Cells, self.objects.len() + self.cells.len())
    }

    fn kind(&self, object: ObjectId) -> Option<Kind<'a>> {
        self.objects.get(object as usize).copied()
    }

    pub fn class(&self, object: ObjectId) -> Option<&'a Class<'a>> {
        match self.kind(object)? {
            Kind::Instance(class) => Some(class),
            Kind::Statics | Kind::Frame(_) => None,
        }
    }

    pub fn are_alike(&self, left: ObjectId, right: ObjectId) -> bool {
        match (self.kind(left), self.kind(right)) {
            (Some(Kind::Frame(left)), Some(Kind::Frame(right))) => ptr::eq(left, right),
            (Some(Kind::Instance(left)), Some(Kind::Instance(right))) => ptr::eq(left, right),
            _ => left == right,
        }
    }

    pub fn is_immutable(&self, object: ObjectId) -> bool {
        self.class(object).is_some_and(|class| class.unit.immutable)
    }

    /// The object that a value refers to, if it can change.
    pub fn mutable(&self, value: &Value) -> Option<ObjectId> {
        match *value {
            Value::Ref(object) if !self.is_immutable(object) => Some(object),
            _ => None,
        }
    }

    pub fn is_linked(&self, object: ObjectId) -> bool {
        self.linked.contains(&object)
    }

    pub fn link(&mut self, object: ObjectId) {
        self.linked.insert(object);
    }

    /// Whether an object that is given this value becomes linked.
    pub fn links(&self, value: &Value) -> bool {
        matches!(value, Value::Address(_)) || self.mutable(value).is_some()
    }

    pub fn get(&self, cell: &Cell) -> Value {
        let is_element = matches!(cell.1, Key::Element(_));
        let fill = self.fills.get(&cell.0).filter(|_| is_element);
        let value = self.cells.get(cell).or(fill);
        value.cloned().unwrap_or(Value::Unknown)
    }

    pub fn set(&mut self, cell: Cell, value: Value) -> Result<()> {
        if let (Some(Kind::Frame(method)), Key::Local(local)) = (self.kind(cell.0), &cell.1) {
            let fits = self.fits(&value, item(&method.locals, "local", *local)?);
            ensure(fits, Error::TypeMismatch(value.clone()))?;
        }
        if self.links(&value) {
            self.link(cell.0);
        }
        self.cells.insert(cell, value);
        self.check_size()
    }

    fn fits(&self, value: &Value, local_type: &Type) -> bool {
        match (value, local_type) {
            (Value::Int(number), Type::Int(int_type)) => int_type.range().contains(number),
            (Value::Ref(object), Type::Ref(name)) => {
                self.class(*object).is_some_and(|it| it.is(name))
            }
            (Value::Unknown, _) | (_, Type::Any) => true,
            (Value::Null, Type::Ref(_)) | (Value::Address(_), Type::Address) => true,
            _ => false,
        }
    }

    pub fn fill(&mut self, object: ObjectId, value: Value) {
        self.fills.insert(object, value);
    }

    /// Forgets an object's fill, and its cells from the key `first` on, but for its length.
    pub fn forget(&mut self, object: ObjectId, first: Key) {
        self.fills.remove(&object);
        let range = Cell(object, first)..=Cell(object, Key::LAST);
        let cells = self.cells.range(range).map(|(cell, _)| cell.clone());
        for cell in Vec::from_iter(cells.filter(|cell| cell.1 != Key::Length)) {
            self.cells.remove(&cell);
        }
    }

    pub fn keep_only(&mut self, cells: BTreeMap<Cell, Value>) -> Result<()> {
        self.cells = cells;
        self.fills.clear();
        self.check_size()
    }

    /// Checks that a value from the witness names no frame, and only objects below `n_objects`.
    pub fn check_given(&self, value: &Value, n_objects: ObjectId) -> Result<()> {
        let is_instance = |object| object < n_objects && self.class(object).is_some();
        let is_possible = match *value {
            Value::Unknown | Value::Null | Value::Int(_) => true,
            Value::Address(Cell(_, Key::Local(_))) => false,
            Value::Address(Cell(object, _)) => object == STATICS || is_instance(object),
            Value::Ref(object) => is_instance(object),
        };
        ensure(is_possible, Error::ImpossibleValue(value.clone()))
    }
}

pub fn is_length(value: &Value) -> bool {
    match value {
        Value::Int(length) => IntType::U31.range().contains(length),
        other => *other == Value::Unknown,
    }
}
