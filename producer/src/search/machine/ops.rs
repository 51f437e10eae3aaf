//! The operations within a block.

use prg_schema::facts::{BinaryOp, IntType, Local, Name, Op, Operand, Place, Relation, Test, Type};

use super::choice::{Question, Ways};
use super::heap::{Cell, Fill, Key, Kind, ObjectId, STATICS, Value};
use super::trace::{CONSTANT, Datum, DefId, Event};
use super::{Machine, Step, Stop};
use crate::search::solver::{Condition, Interval, Term};

/// A larger term, such as a running hash, is given a fixed value.
const MAX_TERM_SIZE: u32 = 32;

/// A cell, with the definitions of its object and its index.
struct Location {
    cell: Cell,
    object: DefId,
    index: DefId,
}

impl<'p> Machine<'p> {
    pub(super) fn execute(&mut self, op: &'p Op) -> Step<()> {
        let (local, value, sources) = match op {
            Op::Move(local, operand) => {
                let datum = self.operand(*operand);
                (local, datum.value, [datum.def, CONSTANT])
            }
            Op::Convert(local, operand) => {
                let (datum, int_type) = (self.operand(*operand), self.int_type(*local)?);
                let term = self.integer(datum, int_type)?;
                let wrapped = term.map(|term| self.wrap(term, int_type));
                (
                    local,
                    wrapped.map_or(Value::Unknown, Value::Int),
                    [datum.def, CONSTANT],
                )
            }
            Op::Binary(local, op, left, right) => {
                let (left, right) = (self.operand(*left), self.operand(*right));
                (
                    local,
                    self.binary(*op, left, right, self.int_type(*local)?)?,
                    [left.def, right.def],
                )
            }
            Op::Compare(local, test) => {
                let (value, sources) = self.compare(*test)?;
                (local, value, sources)
            }
            Op::Is(local, operand, class) => {
                let datum = self.operand(*operand);
                (local, self.is(datum.value, class)?, [datum.def, CONSTANT])
            }
            Op::Load(local, place) => {
                let location = self.locate_known(place)?;
                let datum = self.read(location.cell);
                (local, datum.value, [datum.def, location.object])
            }
            Op::AddressOf(local, place) => {
                let location = self.locate_known(place)?;
                (
                    local,
                    Value::Address(location.cell),
                    [location.object, location.index],
                )
            }
            Op::New(local, class) => (
                local,
                self.make(class, Fill::Value(Value::Unknown), None),
                [CONSTANT; 2],
            ),
            Op::NewArray(local, class, length, fill) => {
                (local, self.new_array(class, *length, *fill)?, [CONSTANT; 2])
            }
            Op::NewText(local, class, text) => {
                let length = Datum {
                    value: self.int(text.encode_utf16().count() as i128),
                    def: CONSTANT,
                };
                (
                    local,
                    self.make(class, Fill::Text(text), Some(length)),
                    [CONSTANT; 2],
                )
            }
            Op::Store(place, operand) => return self.store(place, *operand),
            Op::Require(test, class) => return self.require(*test, class),
            Op::Assume(test) | Op::Expect(test) => return self.insist_on(*test),
            Op::Call(result, callee, operands) => return self.call(*result, callee, operands),
            Op::Outside(result, effect, name, operands) => {
                return self.outside(*result, *effect, name, operands);
            }
        };
        self.assign(*local, value, sources).map(drop)
    }

    pub(super) fn operand(&mut self, operand: Operand) -> Datum {
        match operand {
            Operand::Int(value) => Datum {
                value: self.int(value),
                def: CONSTANT,
            },
            Operand::Null => Datum {
                value: Value::Null,
                def: CONSTANT,
            },
            Operand::Local(local) => {
                let datum = self.read(self.local_cell(local));
                // Only a local of an arbitrary head state can be open without having been fitted.
                match datum.value {
                    Value::Open(_) => Datum {
                        value: self.fit_local(local, datum.value).unwrap_or(Value::Unknown),
                        ..datum
                    },
                    _ => datum,
                }
            }
        }
    }

    pub(super) fn assign(
        &mut self,
        local: Local,
        value: Value,
        sources: [DefId; 2],
    ) -> Step<DefId> {
        let value = self.fit_local(local, value).map_err(|_| Stop(sources))?;
        Ok(self.write(self.local_cell(local), value, sources))
    }

    /// Notes that the kernel must know this value.
    pub(super) fn depend_on(&mut self, datum: Datum) -> Step<()> {
        if datum.def != CONSTANT {
            self.path.events.push(Event::Decided(datum.def));
        }
        let outside_time = self.def(datum.def).outside_time;
        if outside_time > 0 {
            self.raise_floor(outside_time + 1)
                .map_err(|_| Stop([datum.def, CONSTANT]))?;
        }
        Ok(())
    }

    pub(super) fn known_object(&mut self, datum: Datum) -> Step<ObjectId> {
        self.depend_on(datum)?;
        match datum.value {
            Value::Ref(object) => Ok(object),
            Value::Open(id) => Ok(self.bind_object(id)),
            _ => Err(Stop([datum.def, CONSTANT])),
        }
    }

    pub(super) fn local_cell(&self, local: Local) -> Cell {
        Cell {
            object: self.frame().object,
            key: Key::Local(local),
        }
    }

    fn fit_local(&mut self, local: Local, value: Value) -> Step<Value> {
        let unit = self.frame().unit;
        let members = match value {
            Value::Open(_) => unit
                .hints
                .enums
                .iter()
                .find(|entry| entry.0 == local)
                .map(|entry| &*entry.1),
            _ => None,
        };
        self.fit(value, &unit.method.locals[local as usize], members)
    }

    fn int_type(&self, local: Local) -> Step<IntType> {
        match self.frame().unit.method.locals[local as usize] {
            Type::Int(int_type) => Ok(int_type),
            _ => Err(Stop::DEAD_END),
        }
    }

    /// The operand of an integer operation, or `None` if it is unknown.
    fn integer(&mut self, datum: Datum, int_type: IntType) -> Step<Option<Term>> {
        match self.resolve(datum.value) {
            Value::Int(term) => Ok(Some(term)),
            Value::Unknown => Ok(None),
            Value::Open(id) => self
                .bind_int(
                    id,
                    if int_type == IntType::I128 {
                        IntType::I32
                    } else {
                        int_type
                    },
                    None,
                )
                .map(Some),
            _ => Err(Stop::DEAD_END),
        }
    }

    fn wrap(&mut self, term: Term, int_type: IntType) -> Term {
        let fits = Interval::of(int_type).covers(self.solver.bounds(term));
        if fits {
            term
        } else {
            self.solver.terms.wrap(term, int_type)
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: Datum,
        right: Datum,
        int_type: IntType,
    ) -> Step<Value> {
        let operands = (
            self.integer(left, int_type)?,
            self.integer(right, int_type)?,
        );
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.depend_on(right)?;
            self.insist(
                Condition::inside(operands.1.ok_or(Stop::DEAD_END)?, Interval::point(0))
                    .holds_if(false),
            )?;
        }
        if let (BinaryOp::Shl | BinaryOp::Shr, Some(count)) = (op, operands.1) {
            self.insist(Condition::inside(count, Interval::new(0, 63)))?;
        }
        let (Some(left), Some(right)) = operands else {
            return Ok(Value::Unknown);
        };
        let mut exact = self.solver.terms.binary(op, left, right);
        if self.solver.terms.size(exact) > MAX_TERM_SIZE {
            exact = self.pin(exact)?;
        }
        // Taking wide sums not to overflow keeps them linear, and keeps witnesses ordinary.
        let range = Interval::of(int_type);
        let fits = Condition::inside(exact, range);
        if matches!(op, BinaryOp::Add | BinaryOp::Sub)
            && range.high > u16::MAX.into()
            && self.solver.decided(fits).is_none()
        {
            self.insist(fits)?;
            return Ok(Value::Int(exact));
        }
        Ok(Value::Int(self.wrap(exact, int_type)))
    }

    fn compare(&mut self, Test(left, relation, right): Test) -> Step<(Value, [DefId; 2])> {
        let (left, right) = (self.operand(left), self.operand(right));
        let value = if left.value == Value::Unknown || right.value == Value::Unknown {
            Value::Unknown
        } else {
            match self.question(left.value, relation, right.value)? {
                Question::Holds(Condition {
                    term,
                    interval,
                    is_inside,
                }) => {
                    let terms = &mut self.solver.terms;
                    let (within, one) = (terms.within(term, interval), terms.constant(1));
                    Value::Int(if is_inside {
                        within
                    } else {
                        terms.difference(one, within)
                    })
                }
                question => {
                    let is_eq = relation == Relation::Eq;
                    let holds = self.decide(question, Ways::either(!is_eq))?;
                    self.int(holds.into())
                }
            }
        };
        Ok((value, [left.def, right.def]))
    }

    fn is(&mut self, value: Value, class: &'p Name) -> Step<Value> {
        let object = match value {
            Value::Null => return Ok(self.int(0)),
            Value::Ref(object) => object,
            Value::Open(id) => self.bind_object(id),
            _ => return Ok(Value::Unknown),
        };
        let holds = match &self.object(object).kind {
            Kind::Witness { required, .. } if !required.contains(&&**class) => {
                self.decide(Question::IsOf(object, class), Ways::either(true))?
            }
            _ => self.narrow(object, class, true),
        };
        Ok(self.int(holds.into()))
    }

    fn new_array(
        &mut self,
        class: &'p Name,
        length: Operand,
        fill: Option<Operand>,
    ) -> Step<Value> {
        let length = self.operand(length);
        let term = self.integer(length, IntType::U31)?;
        if let Some(term) = term {
            self.insist(Condition::inside(term, Interval::of(IntType::U31)))?;
        }
        let fill = fill.map_or(Value::Unknown, |fill| self.operand(fill).value);
        let length = Datum {
            value: term.map_or(Value::Unknown, Value::Int),
            ..length
        };
        Ok(self.make(class, Fill::Value(fill), Some(length)))
    }

    fn make(&mut self, class: &'p Name, fill: Fill<'p>, length: Option<Datum>) -> Value {
        let object = self.new_object(Kind::Made { class, fill });
        if let Some(length) = length {
            self.write(
                Cell {
                    object,
                    key: Key::Length,
                },
                length.value,
                [length.def, CONSTANT],
            );
        }
        Value::Ref(object)
    }

    fn store(&mut self, place: &'p Place, operand: Operand) -> Step<()> {
        let mut datum = self.operand(operand);
        if let Place::Element(holder, index) = *place
            && self.operand(index).value == Value::Unknown
        {
            let holder = self.operand(Operand::Local(holder));
            let object = self.known_object(holder)?;
            self.note_store(object, CONSTANT, operand);
            self.forget_elements(object);
            return Ok(());
        }
        let Location { cell, index, .. } = self.locate(place)?;
        match (cell.key, place) {
            (Key::Length, _) => return Err(Stop::DEAD_END),
            (_, Place::Local(local)) => {
                return self
                    .assign(*local, datum.value, [datum.def, CONSTANT])
                    .map(drop);
            }
            (Key::Local(local), _) => {
                let owner = self
                    .path
                    .frames
                    .iter()
                    .find(|frame| frame.object == cell.object);
                let local_type = &owner.ok_or(Stop::DEAD_END)?.unit.method.locals[local as usize];
                datum.value = self.fit(datum.value, local_type, None)?;
            }
            _ => self.note_store(cell.object, index, operand),
        }
        self.write(cell, datum.value, [datum.def, index]);
        Ok(())
    }

    fn note_store(&mut self, object: ObjectId, index: DefId, stored: Operand) {
        self.path.events.push(Event::Stored {
            object,
            index,
            time: self.now(),
        });
        self.forget_queries(object);
        let Operand::Local(local) = stored else {
            return;
        };
        // The kernel may have forgotten the stored value, so only the local's type can be relied on.
        match &self.frame().unit.method.locals[local as usize] {
            Type::Int(_) => {}
            Type::Ref(class) if self.library.is_immutable(class) => {
                self.path.inert_classes.push(class)
            }
            _ => self.path.objects[object as usize].is_linked = true,
        }
    }

    fn locate_known(&mut self, place: &'p Place) -> Step<Location> {
        let location = self.locate(place)?;
        self.depend_on(self.datum(location.index))?;
        Ok(location)
    }

    fn locate(&mut self, place: &'p Place) -> Step<Location> {
        let at = |cell| Location {
            cell,
            object: CONSTANT,
            index: CONSTANT,
        };
        let holder = match place {
            Place::Local(local) => return Ok(at(self.local_cell(*local))),
            Place::Static(name) => {
                return Ok(at(Cell {
                    object: STATICS,
                    key: Key::Field(self.library.field(name)),
                }));
            }
            Place::Field(local, _)
            | Place::Element(local, _)
            | Place::Length(local)
            | Place::Deref(local) => self.operand(Operand::Local(*local)),
        };
        if let (Place::Deref(_), Value::Address(cell)) = (place, holder.value) {
            self.depend_on(holder)?;
            return Ok(Location {
                object: holder.def,
                ..at(cell)
            });
        }
        let object = self.known_object(holder)?;
        let (key, index) = match place {
            Place::Field(_, name) => (Key::Field(self.library.field(name)), CONSTANT),
            Place::Length(_) => (Key::Length, CONSTANT),
            Place::Element(_, index) => {
                let index = self.operand(*index);
                let term = self.integer(index, IntType::U31)?.ok_or(Stop::DEAD_END)?;
                (self.element_key(object, term)?, index.def)
            }
            _ => return Err(Stop::DEAD_END),
        };
        Ok(Location {
            cell: Cell { object, key },
            object: holder.def,
            index,
        })
    }
}
