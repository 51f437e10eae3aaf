//! Runs closed programs, so that what the facts compute can be held against what C# computes.

use std::collections::HashMap;

use prg_schema::facts::{
    BinaryOp, Exit, Local, Method, Name, Op, Operand, Place, Relation, Test, Type,
};
use prg_schema::program::Program;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unknown,
    Null,
    Int(i128),
    Object(usize),
    Address(Cell),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Local(usize, Local),
    Field(usize, Name),
    Element(usize, i128),
    Length(usize),
    Fill(usize),
}

pub enum Stop {
    Thrown(usize),
    Stuck(String),
}

pub struct Machine<'a> {
    program: &'a dyn Program,
    /// The class of each object. The statics and the frames have none.
    pub classes: Vec<Name>,
    cells: HashMap<Cell, Value>,
    n_steps_left: u32,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            classes: vec![Name::default()],
            cells: HashMap::new(),
            n_steps_left: 100_000,
        }
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value, Stop> {
        let (method, frame) = (
            &self.program.method(name).unwrap().method,
            self.make(&Name::default()),
        );
        for (local, value) in (0..).zip(arguments) {
            self.set(method, frame, local, value)?;
        }
        let mut block = &method.blocks[0];
        loop {
            self.n_steps_left = self
                .n_steps_left
                .checked_sub(1)
                .ok_or_else(|| Stop::Stuck("no end".into()))?;
            let ran = block.ops.iter().try_for_each(|op| {
                self.run(method, frame, op).map_err(|stop| match stop {
                    Stop::Stuck(cause) => Stop::Stuck(format!("{cause}\n  at `{op}` in {name}")),
                    thrown => thrown,
                })
            });
            let next = ran.and_then(|()| match block.exit {
                Exit::Jump(target) => Ok(Some(target)),
                Exit::Branch(test, yes, no) => {
                    Ok(Some(if self.holds(frame, test)? { yes } else { no }))
                }
                Exit::Return(_) => Ok(None),
                Exit::Throw(exception) => Err(Stop::Thrown(object(self.get(frame, exception))?)),
                Exit::Halt => Err(Stop::Stuck("halt".into())),
            });
            block = &method.blocks[match (next, block.handler, &block.exit) {
                (Ok(Some(next)), ..) => next,
                (Ok(None), _, &Exit::Return(Some(result))) => return Ok(self.get(frame, result)),
                (Ok(None), ..) => return Ok(Value::Unknown),
                (Err(Stop::Thrown(exception)), Some((handler, caught)), _) => {
                    self.set(method, frame, caught, Value::Object(exception))?;
                    handler
                }
                (Err(stop), ..) => return Err(stop),
            } as usize];
        }
    }

    fn run(&mut self, method: &Method, frame: usize, op: &Op) -> Result<(), Stop> {
        let wrapped = |local: Local, value: i128| {
            let Type::Int(int) = method.locals[local as usize] else {
                panic!("`{op}` has no integer result")
            };
            let (low, high) = int.range().into_inner();
            Value::Int(
                high.checked_sub(low)
                    .map_or(value, |span| (value - low).rem_euclid(span + 1) + low),
            )
        };
        let (local, value) = match op {
            Op::Move(local, value) => (local, self.get(frame, *value)),
            Op::Convert(local, value) => {
                (local, wrapped(*local, integer(self.get(frame, *value))?))
            }
            Op::Binary(local, op, a, b) => (
                local,
                wrapped(
                    *local,
                    compute(
                        *op,
                        integer(self.get(frame, *a))?,
                        integer(self.get(frame, *b))?,
                    ),
                ),
            ),
            Op::Compare(local, test) => (local, Value::Int(self.holds(frame, *test)?.into())),
            Op::Is(local, value, class) => match self.get(frame, *value) {
                Value::Null => (local, Value::Int(0)),
                value => (local, Value::Int(self.is(object(value)?, class).into())),
            },
            Op::Load(local, place) => (local, self.load(&self.cell(frame, place)?)),
            Op::AddressOf(local, place) => (local, Value::Address(self.cell(frame, place)?)),
            Op::Store(place, value) => {
                self.cells
                    .insert(self.cell(frame, place)?, self.get(frame, *value));
                return Ok(());
            }
            Op::New(local, class) => (local, Value::Object(self.make(class))),
            Op::NewArray(local, class, length, fill) => {
                let array = self.make(class);
                self.cells
                    .insert(Cell::Length(array), self.get(frame, *length));
                self.cells.insert(
                    Cell::Fill(array),
                    fill.map_or(Value::Unknown, |fill| self.get(frame, fill)),
                );
                (local, Value::Object(array))
            }
            Op::NewText(local, class, text) => {
                let string = self.make(class);
                self.cells.insert(
                    Cell::Length(string),
                    Value::Int(text.encode_utf16().count() as i128),
                );
                self.cells.extend(
                    (0..)
                        .zip(text.encode_utf16())
                        .map(|(at, unit)| (Cell::Element(string, at), Value::Int(unit.into()))),
                );
                (local, Value::Object(string))
            }
            Op::Require(test, _) | Op::Assume(test) | Op::Expect(test)
                if self.holds(frame, *test)? =>
            {
                return Ok(());
            }
            Op::Require(_, class) => return Err(Stop::Thrown(self.make(class))),
            Op::Assume(_) | Op::Expect(_) => return Err(Stop::Stuck("a false assumption".into())),
            Op::Call(local, callee, arguments) => {
                let result = self.call(
                    callee,
                    arguments
                        .iter()
                        .map(|&argument| self.get(frame, argument))
                        .collect(),
                )?;
                let Some(local) = local else { return Ok(()) };
                (local, result)
            }
            Op::Outside(Some(local), ..) => (local, Value::Unknown),
            Op::Outside(None, ..) => return Ok(()),
        };
        self.set(method, frame, *local, value)
    }

    fn make(&mut self, class: &Name) -> usize {
        self.classes.push(class.clone());
        self.classes.len() - 1
    }

    fn is(&self, object: usize, class: &Name) -> bool {
        self.classes[object] == *class
            || self
                .program
                .class(&self.classes[object])
                .unwrap()
                .supertypes
                .contains(class)
    }

    fn load(&self, cell: &Cell) -> Value {
        match (self.cells.get(cell), cell) {
            (Some(value), _) => value.clone(),
            (None, Cell::Element(array, _)) => self.load(&Cell::Fill(*array)),
            (None, _) => Value::Unknown,
        }
    }

    fn get(&self, frame: usize, operand: Operand) -> Value {
        match operand {
            Operand::Local(local) => self.load(&Cell::Local(frame, local)),
            Operand::Int(value) => Value::Int(value),
            Operand::Null => Value::Null,
        }
    }

    fn set(
        &mut self,
        method: &Method,
        frame: usize,
        local: Local,
        value: Value,
    ) -> Result<(), Stop> {
        let ty = &method.locals[local as usize];
        let fits = match (ty, &value) {
            (Type::Any, _)
            | (_, Value::Unknown)
            | (Type::Ref(_), Value::Null)
            | (Type::Address, Value::Address(_)) => true,
            (Type::Int(int), Value::Int(value)) => int.range().contains(value),
            (Type::Ref(class), Value::Object(object)) => self.is(*object, class),
            _ => false,
        };
        if !fits {
            return Err(Stop::Stuck(format!("{value:?} is no {ty:?}")));
        }
        self.cells.insert(Cell::Local(frame, local), value);
        Ok(())
    }

    fn cell(&self, frame: usize, place: &Place) -> Result<Cell, Stop> {
        let held = |local: &Local| self.get(frame, Operand::Local(*local));
        Ok(match place {
            Place::Local(local) => Cell::Local(frame, *local),
            Place::Static(field) => Cell::Field(0, field.clone()),
            Place::Field(local, field) => Cell::Field(object(held(local))?, field.clone()),
            Place::Element(local, index) => {
                Cell::Element(object(held(local))?, integer(self.get(frame, *index))?)
            }
            Place::Length(local) => Cell::Length(object(held(local))?),
            Place::Deref(local) => match held(local) {
                Value::Address(cell) => cell,
                other => return Err(Stop::Stuck(format!("{other:?} is no address"))),
            },
        })
    }

    fn holds(&self, frame: usize, test @ Test(left, relation, right): Test) -> Result<bool, Stop> {
        match (self.get(frame, left), relation, self.get(frame, right)) {
            (Value::Unknown, ..) | (.., Value::Unknown) => {
                Err(Stop::Stuck(format!("`{test}` is unknown")))
            }
            (left, Relation::Eq, right) => Ok(left == right),
            (left, Relation::Ne, right) => Ok(left != right),
            (left, Relation::Lt, right) => Ok(integer(left)? < integer(right)?),
            (left, Relation::Le, right) => Ok(integer(left)? <= integer(right)?),
        }
    }
}

fn integer(value: Value) -> Result<i128, Stop> {
    if let Value::Int(value) = value {
        Ok(value)
    } else {
        Err(Stop::Stuck(format!("{value:?} is no integer")))
    }
}

fn object(value: Value) -> Result<usize, Stop> {
    if let Value::Object(object) = value {
        Ok(object)
    } else {
        Err(Stop::Stuck(format!("{value:?} is no object")))
    }
}

fn compute(op: BinaryOp, a: i128, b: i128) -> i128 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << b,
        BinaryOp::Shr => a >> b,
    }
}
