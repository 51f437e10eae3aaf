//! Control: frames, block exits, calls and exceptions.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use prg_schema::certificate::{Answer, Cell, Key, ObjectId, Outcome, Value};
use prg_schema::facts::{
    Block, BlockId, Exit, IntType, Local, Method, Name, Operand, Origin, Test, Type,
};
use prg_schema::limits::Limit;

use super::arithmetic;
use super::heap::{Heap, Kind};
use super::memory::Memory;
use super::rejection::{Error, Result, ensure, within};
use super::units::{Units, item};

pub struct Machine<'a> {
    pub units: &'a Units<'a>,
    pub heap: Heap<'a>,
    pub memory: Memory,
    pub frame: Frame<'a>,
    /// The frames below, each at its call, with the local that receives the result.
    pub callers: Vec<(Frame<'a>, Option<Local>)>,
    /// In the stem, the answers that are left. Nothing on the cycle.
    pub answers: Option<slice::Iter<'a, Answer>>,
    /// The objects below this number are the witness's own.
    pub n_given: ObjectId,
    /// The objects that outside code was handed on the cycle.
    pub handed: BTreeSet<ObjectId>,
    /// The calls that the last step ended: the caller, the callee and how.
    pub ended: Vec<(Frame<'a>, &'a Name, Outcome)>,
    pub assumptions: BTreeSet<Assumption>,
    pub answered: BTreeMap<Name, Vec<Value>>,
    pub n_steps: usize,
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub method: &'a Method,
    pub object: ObjectId,
    /// How many frames lie below this one.
    pub depth: usize,
    pub block: BlockId,
    pub op: u32,
}

/// Where a step took control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    /// To the next operation of a block.
    Next,
    /// To the start of a block, in a frame that already existed.
    Block,
    /// To the start of a new frame.
    Frame,
    /// Out of the entry's frame, or to `halt`.
    End,
}

/// An operation or, at the count of its block's operations, an exit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub method: Name,
    pub block: BlockId,
    pub op: u32,
}

/// Control came to a site or, with an outcome, the call at that site ended.
#[derive(Clone, Debug)]
pub struct Event {
    pub site: Site,
    /// How many calls lie between the head frame and the site's.
    pub depth: u32,
    pub outcome: Option<Outcome>,
}

/// What the conclusion takes for granted. The kernel derives these; no certificate states one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    Undisturbed,
    StableQuery(Name),
    StableChoice(Name),
    Returns(Name),
    /// The values that an outside operation gave in the stem, in order.
    Answered(Name, Vec<Value>),
    Declared(Name),
}

impl<'a> Frame<'a> {
    pub fn new(heap: &mut Heap<'a>, method: &'a Method, arguments: Vec<Value>) -> Result<Self> {
        let mismatch = Error::WrongArity(method.n_parameters, arguments.len());
        ensure(method.n_parameters as usize == arguments.len(), mismatch)?;
        let frame = Self {
            method,
            object: heap.allocate(Kind::Frame(method))?,
            depth: 0,
            block: 0,
            op: 0,
        };
        for (argument, local) in arguments.into_iter().zip(0..) {
            heap.set(frame.cell(local)?, argument)?;
        }
        Ok(frame)
    }

    pub fn site(&self) -> Site {
        Site {
            method: self.method.name.clone(),
            block: self.block,
            op: self.op,
        }
    }

    pub fn local_type(&self, local: Local) -> Result<&'a Type> {
        item(&self.method.locals, "local", local)
    }

    pub fn cell(&self, local: Local) -> Result<Cell> {
        self.local_type(local)?;
        Ok(Cell(self.object, Key::Local(local)))
    }

    fn current(&self) -> Result<&'a Block> {
        item(&self.method.blocks, "block", self.block)
    }
}

impl<'a> Machine<'a> {
    pub fn step(&mut self) -> Result<Transfer> {
        self.spend(1)?;
        self.ended.clear();
        let Method { name, origin, .. } = self.frame.method;
        if *origin == Origin::Declared {
            self.assumptions.insert(Assumption::Declared(name.clone()));
        }
        let block = self.frame.current()?;
        let transfer = match block.ops.get(self.frame.op as usize) {
            Some(op) => self.operate(op)?,
            None => self.exit(&block.exit)?,
        };
        if transfer == Transfer::Next {
            self.frame.op += 1;
        }
        Ok(transfer)
    }

    pub fn spend(&mut self, cost: usize) -> Result<()> {
        self.n_steps += cost;
        within(Limit::Steps, self.n_steps)
    }

    pub fn value(&self, operand: &Operand) -> Result<Value> {
        Ok(match *operand {
            Operand::Local(local) => self.heap.get(&self.frame.cell(local)?),
            Operand::Int(number) => Value::Int(number),
            Operand::Null => Value::Null,
        })
    }

    pub fn arguments(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        self.spend(operands.len())?;
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    pub fn assign(&mut self, local: Option<Local>, value: Value) -> Result<Transfer> {
        if let Some(local) = local {
            self.heap.set(self.frame.cell(local)?, value)?;
        }
        Ok(Transfer::Next)
    }

    pub fn test(&self, Test(left, relation, right): &Test) -> Result<Option<bool>> {
        arithmetic::test(&self.value(left)?, *relation, &self.value(right)?)
    }

    pub fn holds(&self, test: &Test) -> Result<bool> {
        self.test(test)?.ok_or(Error::UnknownValue("a test"))
    }

    pub fn object(&self, operand: &Operand) -> Result<ObjectId> {
        match self.value(operand)? {
            Value::Ref(object) => Ok(object),
            Value::Unknown => Err(Error::UnknownValue("an object")),
            other => Err(Error::TypeMismatch(other)),
        }
    }

    fn exit(&mut self, exit: &Exit) -> Result<Transfer> {
        match exit {
            Exit::Jump(block) => Ok(self.enter(*block)),
            Exit::Branch(test, then, _) if self.holds(test)? => Ok(self.enter(*then)),
            Exit::Branch(_, _, otherwise) => Ok(self.enter(*otherwise)),
            Exit::Return(None) => self.return_value(Value::Unknown),
            Exit::Return(Some(operand)) => self.return_value(self.value(operand)?),
            Exit::Throw(operand) => self.throw(self.object(operand)?),
            Exit::Halt => Ok(Transfer::End),
        }
    }

    fn enter(&mut self, block: BlockId) -> Transfer {
        (self.frame.block, self.frame.op) = (block, 0);
        Transfer::Block
    }

    pub fn call(&mut self, to: Option<Local>, callee: &Name, with: Vec<Value>) -> Result<Transfer> {
        self.callers.push((self.frame, to));
        self.frame = Frame::new(&mut self.heap, self.units.method(callee)?, with)?;
        self.frame.depth = self.callers.len();
        within(Limit::Depth, self.frame.depth + 1).and(Ok(Transfer::Frame))
    }

    fn return_value(&mut self, value: Value) -> Result<Transfer> {
        let Some((caller, result)) = self.callers.pop() else {
            return Ok(Transfer::End);
        };
        let result_type = result.map(|local| caller.local_type(local)).transpose()?;
        self.resume(caller, outcome(&value, result_type));
        self.assign(result, value)
    }

    pub fn throw(&mut self, exception: ObjectId) -> Result<Transfer> {
        loop {
            if let Some((handler, local)) = self.frame.current()?.handler {
                self.assign(Some(local), Value::Ref(exception))?;
                return Ok(self.enter(handler));
            }
            let Some((caller, _)) = self.callers.pop() else {
                return Ok(Transfer::End);
            };
            self.resume(caller, Outcome::Throws);
        }
    }

    fn resume(&mut self, caller: Frame<'a>, outcome: Outcome) {
        self.ended.push((caller, &self.frame.method.name, outcome));
        self.frame = caller;
    }
}

fn outcome(value: &Value, result_type: Option<&Type>) -> Outcome {
    match (value, result_type) {
        (_, None) | (Value::Unknown | Value::Ref(_) | Value::Address(_), _) => Outcome::Returns,
        (Value::Null, _) => Outcome::Null,
        (Value::Int(0), Some(Type::Int(IntType::Bool))) => Outcome::False,
        (Value::Int(_), Some(Type::Int(IntType::Bool))) => Outcome::True,
        (Value::Int(0), _) => Outcome::Zero,
        (Value::Int(1..), _) => Outcome::Positive,
        (Value::Int(_), _) => Outcome::Negative,
    }
}
