//! What a path did: each value with those it came from, and the events that a cycle is judged by.

use smallvec::SmallVec;

use prg_schema::facts::{BlockId, Effect};

use super::heap::{Cell, ObjectId, Value};
use crate::search::library::MethodId;
use crate::search::solver::Condition;

/// The number of definitions made so far. The entry state is from time 0.
pub type Time = u32;
pub type DefId = u32;

/// Stands for the definition of a constant operand.
pub const CONSTANT: DefId = 0;

/// One value put into one cell.
#[derive(Clone, Copy, Debug)]
pub struct Def {
    pub cell: Cell,
    pub value: Value,
    pub sources: [DefId; 2],
    pub time: Time,
    /// The time of the latest outside result that the value depends on. A cycle that holds that
    /// time does not know the value.
    pub outside_time: Time,
}

#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub value: Value,
    pub def: DefId,
}

impl Datum {
    pub const UNKNOWN: Self = Self {
        value: Value::Unknown,
        def: CONSTANT,
    };
}

#[derive(Clone, Debug)]
pub enum Event {
    /// The path goes on only because this value is known.
    Decided(DefId),
    /// A written branch tested these values.
    Branched {
        frame: ObjectId,
        block: BlockId,
        time: Time,
        tested: [DefId; 2],
        /** What it made true of the path, in the solver's normal form. */
        condition: Option<Condition>,
    },
    Entered {
        frame: ObjectId,
        block: BlockId,
    },
    Returned {
        frame: ObjectId,
        callee: MethodId,
        result: Option<DefId>,
    },
    Threw {
        frame: ObjectId,
        callee: MethodId,
    },
    /// A cell that is not a local was stored to, at this index if it is an element.
    Stored {
        object: ObjectId,
        index: DefId,
        time: Time,
    },
    Handed(ObjectId),
    Asked {
        query: usize,
        answer: DefId,
        arguments: SmallVec<[DefId; 3]>,
    },
    Outside(Effect),
    /// An iterator gave an item to its consumer.
    Yielded,
    /// A callback was not invoked, because it is null.
    SkippedCallback,
}

/// A moment at which control was at the head.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// Counted from 1, over all frames.
    pub number: u32,
    pub frame: ObjectId,
    pub time: Time,
    pub n_events: usize,
    pub n_answers: usize,
}
