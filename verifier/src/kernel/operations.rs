//! The meaning of each operation that the facts describe.

use prg_schema::certificate::{Cell, Key, ObjectId, STATICS, Value};
use prg_schema::facts::{Local, Name, Op, Operand, Place, Type};

use super::arithmetic::{binary, integer, wrap};
use super::heap::{Kind, is_length};
use super::machine::{Machine, Transfer};
use super::rejection::{Error, Result, ensure};

impl Machine<'_> {
    pub fn operate(&mut self, op: &Op) -> Result<Transfer> {
        let (local, value) = match op {
            Op::Move(local, operand) => (local, self.value(operand)?),
            Op::Convert(local, operand) => (local, self.wrap(*local, self.value(operand)?)?),
            Op::Binary(local, op, left, right) => {
                let exact = binary(*op, &self.value(left)?, &self.value(right)?)?;
                (local, self.wrap(*local, exact)?)
            }
            Op::Compare(local, test) => (local, truth(self.test(test)?)),
            Op::Is(local, operand, class) => (local, truth(self.is(self.value(operand)?, class))),
            Op::Load(local, place) => (local, self.heap.get(&self.cell(place)?)),
            Op::AddressOf(local, place) => (local, Value::Address(self.cell(place)?)),
            Op::New(local, class) => (local, Value::Ref(self.instantiate(class)?)),
            Op::NewArray(local, class, length, fill) => {
                (local, self.new_array(class, self.value(length)?, *fill)?)
            }
            Op::NewText(local, class, text) => (local, self.new_text(class, text)?),
            Op::Store(place, operand) => return self.store(place, operand).and(Ok(Transfer::Next)),
            Op::Require(test, _) | Op::Assume(test) | Op::Expect(test) if self.holds(test)? => {
                return Ok(Transfer::Next);
            }
            Op::Require(_, class) => {
                let exception = self.instantiate(class)?;
                return self.throw(exception);
            }
            Op::Assume(_) | Op::Expect(_) => return Err(Error::BrokenAssumption),
            Op::Call(result, callee, operands) => {
                let arguments = self.arguments(operands)?;
                return self.call(*result, callee, arguments);
            }
            Op::Outside(result, effect, name, operands) => {
                let arguments = self.arguments(operands)?;
                let value = self.outside(*effect, name, arguments)?;
                return self.assign(*result, value);
            }
        };
        self.assign(Some(*local), value)
    }

    fn wrap(&self, local: Local, value: Value) -> Result<Value> {
        wrap(value, self.frame.local_type(local)?)
    }

    fn is(&self, value: Value, class: &Name) -> Option<bool> {
        match value {
            Value::Null => Some(false),
            Value::Ref(object) => Some(self.heap.class(object)?.is(class)),
            _ => None,
        }
    }

    fn cell(&self, place: &Place) -> Result<Cell> {
        let object = |local: &Local| self.object(&Operand::Local(*local));
        Ok(match place {
            Place::Local(local) => self.frame.cell(*local)?,
            Place::Static(field) => Cell(STATICS, Key::Field(field.clone())),
            Place::Field(local, field) => Cell(object(local)?, Key::Field(field.clone())),
            Place::Element(local, index) => {
                Cell(object(local)?, Key::Element(integer(&self.value(index)?)?))
            }
            Place::Length(local) => Cell(object(local)?, Key::Length),
            Place::Deref(local) => match self.value(&Operand::Local(*local))? {
                Value::Address(cell) => cell,
                Value::Unknown => return Err(Error::UnknownValue("an address")),
                other => return Err(Error::TypeMismatch(other)),
            },
        })
    }

    fn store(&mut self, place: &Place, operand: &Operand) -> Result<()> {
        let value = self.value(operand)?;
        let links = self.heap.links(&value) || value == Value::Unknown && self.may_link(operand)?;
        let object = match place {
            Place::Element(local, index) if self.value(index)? == Value::Unknown => {
                let object = self.object(&Operand::Local(*local))?;
                self.heap.forget(object, Key::FIRST_ELEMENT);
                object
            }
            _ => match self.cell(place)? {
                Cell(_, Key::Length) => return Err(Error::Undefined("a store to a length")),
                local @ Cell(_, Key::Local(_)) => return self.heap.set(local, value),
                cell @ Cell(object, _) => self.heap.set(cell, value).and(Ok(object))?,
            },
        };
        if links {
            self.heap.link(object);
        }
        self.note_write(object)
    }

    /// Whether an operand's type allows a value that links.
    fn may_link(&self, operand: &Operand) -> Result<bool> {
        let Operand::Local(local) = *operand else {
            return Ok(false);
        };
        Ok(match self.frame.local_type(local)? {
            Type::Int(_) => false,
            Type::Ref(name) => !matches!(self.units.class(name), Ok(class) if class.unit.immutable),
            Type::Address | Type::Any => true,
        })
    }

    pub fn note_write(&mut self, object: ObjectId) -> Result<()> {
        let cost = self.memory.note_write(object, &self.heap);
        self.spend(cost)
    }

    fn instantiate(&mut self, class: &Name) -> Result<ObjectId> {
        self.heap.allocate(Kind::Instance(self.units.class(class)?))
    }

    fn new_array(&mut self, class: &Name, length: Value, fill: Option<Operand>) -> Result<Value> {
        ensure(is_length(&length), Error::Undefined("this length"))?;
        let array = self.instantiate(class)?;
        self.heap.set(Cell(array, Key::Length), length)?;
        match fill.map(|fill| self.value(&fill)).transpose()? {
            None => {}
            Some(Value::Null) => self.heap.fill(array, Value::Null),
            Some(other) => self.heap.fill(array, Value::Int(integer(&other)?)),
        }
        Ok(Value::Ref(array))
    }

    fn new_text(&mut self, class: &Name, text: &str) -> Result<Value> {
        let length = text.encode_utf16().count();
        self.spend(length)?;
        let object = self.instantiate(class)?;
        let mut set = |key, number| self.heap.set(Cell(object, key), Value::Int(number));
        set(Key::Length, length as i128)?;
        for (unit, index) in text.encode_utf16().zip(0..) {
            set(Key::Element(index), unit.into())?;
        }
        Ok(Value::Ref(object))
    }
}

fn truth(holds: Option<bool>) -> Value {
    holds.map_or(Value::Unknown, |holds| Value::Int(holds.into()))
}
