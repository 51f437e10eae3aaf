//! The fact language: methods as control-flow graphs over a closed set of operations.
//!
//! Nothing here holds a position, so moving source lines changes no unit.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The handle of a method, class, field or outside operation.
pub type Name = Arc<str>;
/// An index into [`Method::locals`].
pub type Local = u32;
/// An index into [`Method::blocks`].
pub type BlockId = u32;

/// A set of units, each list in ascending order of name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub classes: Vec<Class>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub name: Name,
    /// Whether an object can be of exactly this class.
    pub concrete: bool,
    /// Whether its objects, like strings, never change once built and hold no references.
    pub immutable: bool,
    /// Every base class and interface, direct or not.
    pub supertypes: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Method {
    pub name: Name,
    pub loops: Vec<Loop>,
    /// A call starts at block 0.
    pub blocks: Vec<Block>,
    pub locals: Vec<Type>,
    pub origin: Origin,
    /// The first locals are the parameters, and a receiver is the first of those.
    pub n_parameters: u32,
}

/// Who vouches for a method's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The analysed code. Dispatch tables and initialisers are derived from it, too.
    Source,
    /// A built-in library contract.
    Catalogue,
    /// A summary that the project or an OwnIR document declares.
    Declared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Int(IntType),
    /// Null, or an object of this class or of a subtype.
    Ref(Name),
    /// The address of a cell.
    Address,
    /// Any value: a type parameter, a nullable, a float, or what could not be resolved.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntType {
    Bool,
    I8,
    U8,
    I16,
    U16,
    /// A length or a count: an `int` that cannot be negative.
    U31,
    I32,
    U32,
    I64,
    U64,
    /// Holds the exact result that a `checked` operation tests.
    I128,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub ops: Vec<Op>,
    pub exit: Exit,
    /// Where an exception raised in this block goes, and the local that receives it.
    pub handler: Option<(BlockId, Local)>,
}

/// An operation. Where it has a result, the local that receives it comes first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    /// Copies a value, which must fit the local's type.
    Move(Local, Operand),
    /// Wraps an integer to the local's type.
    Convert(Local, Operand),
    /// Computes exactly, then wraps to the local's type.
    Binary(Local, BinaryOp, Operand, Operand),
    /// Gives 1 if the test holds, else 0.
    Compare(Local, Test),
    /// Gives 1 if the operand is an object of this class or of a subtype, else 0.
    Is(Local, Operand, Name),
    Load(Local, Place),
    Store(Place, Operand),
    AddressOf(Local, Place),
    /// Makes an object of this class, with no cell known.
    New(Local, Name),
    /// Makes an object with a length and, if given, one constant in every element.
    NewArray(Local, Name, Operand, Option<Operand>),
    /// Makes an object whose elements are the UTF-16 code units of the text.
    NewText(Local, Name, Name),
    /// Throws a new object of this class unless the test holds.
    Require(Test, Name),
    /// The test holds in every real state.
    Assume(Test),
    /// The author asserts the test. No witness may break it, and no proof may rely on it.
    Expect(Test),
    Call(Option<Local>, Name, Vec<Operand>),
    /// Code that the facts do not describe, with what it is handed.
    Outside(Option<Local>, Effect, Name, Vec<Operand>),
}

/// What an outside operation may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Writes nothing, and answers the same while its arguments are unchanged.
    Query,
    /// An OwnIR branch: writes nothing, and is assumed to go the same way each time.
    Choice,
    /// Writes nothing and gives a value that is not modelled: a float, a formatted string.
    Pure,
    /// Writes nothing and gives a value that moves by itself: a clock, a volatile field.
    Unstable,
    /// Writes nothing, but lets others run: a sleep, a lock, a `yield`.
    Wait,
    /// May write the objects that it is handed.
    Call,
    /// A [`Effect::Call`] that reads, decodes or parses, so that its result is input.
    Input,
    /// May write any cell: a delegate, a store through a pointer, syntax that is not lowered.
    Anything,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Jump(BlockId),
    /// Goes to the first block if the test holds, else to the second.
    Branch(Test, BlockId, BlockId),
    Return(Option<Operand>),
    Throw(Operand),
    /// Control goes no further: the process ends, or the callee never returns.
    Halt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operand {
    Local(Local),
    Int(i128),
    Null,
}

/// A cell, named through the local that holds its object or address.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Local(Local),
    Static(Name),
    Field(Local, Name),
    Element(Local, Operand),
    /// Set when the object is made, and never after.
    Length(Local),
    Deref(Local),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Test(pub Operand, pub Relation, pub Operand);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loop {
    /// Tells this loop from the others of its method, and survives edits around it.
    pub key: Name,
    /// The block that starts every pass. It is entered in no other way.
    pub head: BlockId,
    /// The loop's blocks in ascending order, the head and those of inner loops among them.
    pub blocks: Vec<BlockId>,
    /// What the guard reads, then what the other exit tests read.
    pub measures: Vec<Measure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    /// The expression with its spacing normalised, such as `queue.Count`.
    pub text: Name,
    /// The block whose branch tests it.
    pub block: BlockId,
    /// The local that holds its value at that branch.
    pub local: Local,
    /// How it must move for the loop to end.
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Increase,
    Decrease,
    Change,
}

impl Method {
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.iter().flat_map(|block| &block.ops)
    }
}

impl IntType {
    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::Bool => 0..=1,
            Self::I8 => i8::MIN.into()..=i8::MAX.into(),
            Self::U8 => 0..=u8::MAX.into(),
            Self::I16 => i16::MIN.into()..=i16::MAX.into(),
            Self::U16 => 0..=u16::MAX.into(),
            Self::U31 => 0..=i32::MAX.into(),
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
            Self::U32 => 0..=u32::MAX.into(),
            Self::I64 => i64::MIN.into()..=i64::MAX.into(),
            Self::U64 => 0..=u64::MAX.into(),
            Self::I128 => i128::MIN..=i128::MAX,
        }
    }
}
