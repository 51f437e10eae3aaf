//! The atoms and cells of one proof: where each came from, and the range that it always has.

use std::cell::Cell as Shared;
use std::hash::Hash;

use indexmap::IndexSet;
use prg_schema::facts::{BinaryOp, IntType, Local, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Atom, Condition, Linear};

/// Beyond every 64-bit integer. It stands in for an unbounded range.
const FAR: i128 = 1 << 70;
/// Null is an integer that nothing else equals, so references need no logic of their own.
pub const NULL: i128 = -FAR;
pub const STATICS: Atom = Atom(0);
pub static ANY: Type = Type::Any;

/// The most that a length or count, and a stream's position, are assumed to be when added to.
const MAX_SIZE: i128 = 1 << 29;
const MAX_POSITION: i128 = 1 << 61;

/// Names one content of the heap. Any write starts a new one.
pub type Epoch = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub base: Atom,
    pub key: Key,
}

impl Cell {
    /// A number of its own, which is quicker to compare than the cell.
    pub fn rank(self) -> u128 {
        let (tag, first, second) = match self.key {
            Key::Local(local) => (0, local, 0),
            Key::Result => (1, 0, 0),
            Key::Lent(local) => (2, local, 0),
            Key::Captured(local) => (3, local, 0),
            Key::Field(name) => (4, name, 0),
            Key::Element(index) => (5, index, 0),
            Key::Target => (6, 0, 0),
            Key::Query(name, arguments) => (7, name, arguments),
        };
        [self.base.0, tag, first, second]
            .into_iter()
            .fold(0, |rank, part| rank << 32 | u128::from(part))
    }
}

/// Names, indexes and argument lists are numbered by [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// A local that only its own frame can reach.
    Local(Local),
    /// What a frame is returning or throwing.
    Result,
    /// A local whose address is lent to calls.
    Lent(Local),
    /// A local whose address is kept, so that any call may write it.
    Captured(Local),
    Field(u32),
    Element(u32),
    /// The cell behind an address of unknown origin.
    Target,
    /// The answer of an outside query about the base and further arguments.
    Query(u32, u32),
}

impl Key {
    pub fn is_private(self) -> bool {
        matches!(self, Self::Local(_) | Self::Result)
    }

    /// What code that knows no values can tell of the key.
    pub fn kind(self) -> Self {
        match self {
            Self::Lent(_) | Self::Captured(_) => Self::Target,
            Self::Element(_) => Self::Element(0),
            Self::Query(name, _) => Self::Query(name, 0),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source<'p> {
    Unknown,
    /// A frame, or the statics.
    Root,
    /// What a local or a changing cell holds where an argument starts.
    Start(Cell),
    /// What a parameter holds when its method is entered.
    Parameter(Cell),
    /// What a call that was not followed gave, and its first argument.
    Answer(Atom),
    Read(Cell, Epoch),
    Length(Atom),
    New(&'p str),
    /// A delegate, which may hold anything.
    Delegate,
    Address(Cell),
    /// 1 if the condition holds, else 0.
    Truth(Condition),
    Is(Atom, &'p str),
    /// A sum that may have left its type's range, wrapped.
    Wrapped(Linear, IntType),
    Operation(BinaryOp, Linear, Linear, IntType),
}

struct AtomInfo<'p> {
    source: Source<'p>,
    ty: &'p Type,
    low: i128,
    high: i128,
    assumed_high: i128,
    length: Option<Linear>,
}

#[derive(Default)]
pub struct Terms<'p> {
    atoms: Vec<AtomInfo<'p>>,
    by_source: FxHashMap<Source<'p>, Atom>,
    names: IndexSet<&'p str, FxBuildHasher>,
    lists: IndexSet<Vec<Linear>, FxBuildHasher>,
    cell_types: FxHashMap<Cell, &'p Type>,
    contract_fields: Vec<Key>,
    n_epochs: Epoch,
    /// Whether some sum was taken not to wrap only because sizes are assumed to be moderate.
    pub assumed_sizes_fit: bool,
    /// Grows with the work of the bounds search, which counts against the proof's budget.
    pub effort: Shared<usize>,
}

pub fn constant(value: i128) -> Linear {
    Linear::default().shifted(value)
}

pub(super) fn range(ty: IntType) -> (i128, i128) {
    let range = ty.range();
    (NULL.max(*range.start()), FAR.min(*range.end()))
}

impl<'p> Terms<'p> {
    pub fn new() -> Self {
        let mut terms = Self::default();
        terms.atoms.reserve(32);
        terms.fresh(Source::Root, &ANY);
        terms
    }

    /// Greater than every atom so far.
    pub fn mark(&self) -> Atom {
        Atom(self.atoms.len() as u32)
    }

    pub fn new_epoch(&mut self) -> Epoch {
        self.n_epochs += 1;
        self.n_epochs
    }

    pub fn fresh(&mut self, source: Source<'p>, ty: &'p Type) -> Atom {
        let (low, high) = match (ty, source) {
            (Type::Int(int), _) => range(*int),
            (_, Source::New(_) | Source::Address(_)) => (0, FAR),
            _ => (NULL, FAR),
        };
        let assumed_high = match (ty, source) {
            (Type::Int(IntType::U31), Source::Wrapped(..) | Source::Operation(..)) => high,
            (Type::Int(IntType::U31), _) => MAX_SIZE,
            (Type::Int(IntType::I64), Source::Read(cell, _) | Source::Start(cell))
                if self.is_contract(cell.key) =>
            {
                MAX_POSITION
            }
            _ => high,
        };
        let atom = self.mark();
        self.atoms.push(AtomInfo {
            source,
            ty,
            low,
            high,
            assumed_high,
            length: None,
        });
        atom
    }

    pub fn unknown(&mut self, ty: &'p Type) -> Linear {
        self.fresh(Source::Unknown, ty).into()
    }

    /// The one atom for a source that determines its value.
    pub fn shared(&mut self, source: Source<'p>, ty: &'p Type) -> Atom {
        if let Some(&atom) = self.by_source.get(&source) {
            return atom;
        }
        let atom = self.fresh(source, ty);
        self.by_source.insert(source, atom);
        atom
    }

    /// An unknown that is one of two values, and so is a size if both are.
    pub fn either(&mut self, values: [&Linear; 2], ty: &'p Type) -> Atom {
        let highs = values.map(|value| self.least(&-*value, true).map(|low| -low));
        let atom = self.fresh(Source::Unknown, ty);
        if let [Some(left), Some(right)] = highs {
            let info = &mut self.atoms[atom.0 as usize];
            info.assumed_high = info.high.min(left.max(right));
        }
        atom
    }

    pub fn source(&self, atom: Atom) -> Source<'p> {
        self.info(atom).source
    }

    pub fn type_of(&self, atom: Atom) -> &'p Type {
        self.info(atom).ty
    }

    /// The atom of a value that may be an object or an address.
    pub fn object(&self, value: &Linear) -> Option<Atom> {
        let atom = value.as_atom()?;
        (!matches!(self.type_of(atom), Type::Int(_))).then_some(atom)
    }

    /// The atom, then the object that it was read from, and so on.
    pub fn lineage(&self, atom: Atom) -> impl Iterator<Item = Atom> {
        std::iter::successors(Some(atom), |&atom| match self.source(atom) {
            Source::Read(cell, _) | Source::Start(cell) => Some(cell.base),
            Source::Answer(holder) => Some(holder),
            _ => None,
        })
    }

    pub fn length(&mut self, object: Atom) -> Linear {
        self.known_length(object).unwrap_or_else(|| {
            let length = self.fresh(Source::Length(object), int_type(IntType::U31));
            self.set_length(object, length.into());
            length.into()
        })
    }

    pub fn known_length(&self, object: Atom) -> Option<Linear> {
        self.info(object).length
    }

    pub fn set_length(&mut self, object: Atom, length: Linear) {
        self.atoms[object.0 as usize].length = Some(length);
    }

    pub fn cell_type(&self, cell: Cell) -> &'p Type {
        self.cell_types.get(&cell).copied().unwrap_or(&ANY)
    }

    pub fn set_cell_type(&mut self, cell: Cell, ty: &'p Type) {
        self.cell_types.insert(cell, ty);
    }

    /// Whether only library contracts use this key.
    pub fn is_contract(&self, key: Key) -> bool {
        self.contract_fields.contains(&key)
    }

    pub fn field(&mut self, name: &'p str, in_contract: bool) -> Key {
        let key = Key::Field(number(&mut self.names, name));
        if in_contract && !self.is_contract(key) {
            self.contract_fields.push(key);
        }
        key
    }

    pub fn element(&mut self, index: Linear) -> Key {
        Key::Element(number(&mut self.lists, vec![index]))
    }

    pub fn query(&mut self, name: &'p str, arguments: Vec<Linear>) -> Key {
        let name = number(&mut self.names, name);
        Key::Query(name, number(&mut self.lists, arguments))
    }

    /// The name of a field or a query.
    pub fn name(&self, key: Key) -> Option<&'p str> {
        match key {
            Key::Field(name) | Key::Query(name, _) => Some(self.names[name as usize]),
            _ => None,
        }
    }

    /// An element's index, or a query's further arguments.
    pub fn arguments(&self, key: Key) -> &[Linear] {
        match key {
            Key::Element(list) | Key::Query(_, list) => &self.lists[list as usize],
            _ => &[],
        }
    }

    pub fn with_arguments(&mut self, key: Key, arguments: Vec<Linear>) -> Key {
        match key {
            Key::Element(_) => Key::Element(number(&mut self.lists, arguments)),
            Key::Query(name, _) => Key::Query(name, number(&mut self.lists, arguments)),
            _ => key,
        }
    }

    /// The end of the atom's range that makes a term with this factor least.
    pub(super) fn extreme(&self, atom: Atom, factor: i32, sizes_fit: bool) -> i128 {
        let info = self.info(atom);
        match (factor > 0, sizes_fit) {
            (true, _) => info.low,
            (false, true) => info.assumed_high,
            (false, false) => info.high,
        }
    }

    /// The least value that the ranges of its atoms allow.
    pub(super) fn least(&self, sum: &Linear, sizes_fit: bool) -> Option<i128> {
        sum.terms().try_fold(sum.offset(), |total, (atom, factor)| {
            total.checked_add(self.extreme(atom, factor, sizes_fit) * i128::from(factor))
        })
    }

    fn info(&self, atom: Atom) -> &AtomInfo<'p> {
        &self.atoms[atom.0 as usize]
    }
}

fn number<T: Hash + Eq>(table: &mut IndexSet<T, FxBuildHasher>, item: T) -> u32 {
    table.insert_full(item).0 as u32
}

pub(super) fn int_type(ty: IntType) -> &'static Type {
    match ty {
        IntType::Bool => &Type::Int(IntType::Bool),
        IntType::I8 => &Type::Int(IntType::I8),
        IntType::U8 => &Type::Int(IntType::U8),
        IntType::I16 => &Type::Int(IntType::I16),
        IntType::U16 => &Type::Int(IntType::U16),
        IntType::U31 => &Type::Int(IntType::U31),
        IntType::I32 => &Type::Int(IntType::I32),
        IntType::U32 => &Type::Int(IntType::U32),
        IntType::I64 => &Type::Int(IntType::I64),
        IntType::U64 => &Type::Int(IntType::U64),
        IntType::I128 => &Type::Int(IntType::I128),
    }
}
