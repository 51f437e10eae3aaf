//! The certificate: the cited facts, one concrete witness, and claims about its replay.

use serde::{Deserialize, Serialize};

use crate::cbor::CborError;
use crate::digest::Digest;
use crate::facts::{BlockId, Facts, Local, Name};
use crate::source::{MethodSource, SourceFile};

pub const SCHEMA: &str = "own/derivation/v1";
pub const VOCABULARY: &str = "own.progress/v1";

/// Object 0 holds the statics, the witness's objects follow, then those that the replay makes.
pub type ObjectId = u32;
pub const STATICS: ObjectId = 0;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub body: Body,
    /// The digest of `body`.
    pub digest: Digest,
    pub schema: String,
    pub vocabulary: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub facts: Facts,
    pub files: Vec<SourceFile>,
    pub steps: Vec<Step>,
    pub sources: Vec<MethodSource>,
    pub witness: Witness,
    pub facts_digest: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    pub head: Head,
    /// The cells that stay known at the head. All others are forgotten.
    pub kept: Vec<Cell>,
    /// The whole entry state. Every other cell is unknown.
    pub cells: Vec<(Cell, Value)>,
    /// The method in which the replay starts: the head's own, or one that leads to it.
    pub entry: Name,
    /// What each outside operation of the stem did, in order.
    pub answers: Vec<Answer>,
    /// The arrival at the head, counted from 1, at which the cycle starts.
    pub arrival: u32,
    /// The classes of objects 1, 2 and so on.
    pub objects: Vec<Name>,
    /// The queries that the cycle asks, with their answers.
    pub queries: Vec<Query>,
    /// How many times the cycle comes back to the head.
    pub n_rounds: u32,
    pub arguments: Vec<Value>,
}

/// Where a cycle starts: at one of a method's loops or, without one, at its entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Head {
    pub method: Name,
    pub loop_index: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Unknown,
    Null,
    Int(i128),
    Ref(ObjectId),
    Address(Cell),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell(pub ObjectId, pub Key);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    /// A frame is an object whose cells are its locals.
    Local(Local),
    Field(Name),
    Length,
    Element(i128),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub value: Value,
    pub writes: Vec<(Cell, Value)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    pub name: Name,
    pub value: Value,
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: u32,
    pub rule: Rule,
    pub premises: Vec<u32>,
}

/// A rule, with the parameters of the claim that it makes about the replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    #[serde(rename = "FACT.LOOP_GUARD")]
    LoopGuard { head: Head, measure: Option<u32> },
    #[serde(rename = "CFG.REACHABLE")]
    Reachable { head: Head, arrival: u32 },
    #[serde(rename = "CFG.BRANCH")]
    Branch { path: Vec<BlockId> },
    #[serde(rename = "CFG.BACKEDGE_NO_EXIT")]
    BackedgeNoExit { n_rounds: u32 },
    #[serde(rename = "SUMMARY.OUTCOME_PROGRESS")]
    OutcomeProgress { callee: Name, outcome: Outcome },
    #[serde(rename = "PROGRESS.NONE")]
    ProgressNone { state: Vec<(Cell, Value)> },
    #[serde(rename = "PRG001.INTRO")]
    Prg001Intro { head: Head },
    #[serde(rename = "PRG002.INTRO")]
    Prg002Intro { head: Head },
}

/// How a call ended, as its caller's local shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    True,
    False,
    Zero,
    Positive,
    Negative,
    Null,
    /// With an object, an unknown value, or none.
    Returns,
    Throws,
}

impl Certificate {
    /// Wraps a body in the current envelope.
    pub fn new(body: Body) -> Result<Self, CborError> {
        Ok(Self {
            schema: SCHEMA.to_owned(),
            vocabulary: VOCABULARY.to_owned(),
            digest: Digest::of_value(&body)?,
            body,
        })
    }
}

impl Key {
    pub const FIRST: Self = Self::Local(0);
    /// The elements are the last keys.
    pub const FIRST_ELEMENT: Self = Self::Element(i128::MIN);
    pub const LAST: Self = Self::Element(i128::MAX);
}

impl Rule {
    /// The vocabulary's rules, in the order of the variants.
    pub const NAMES: [&str; 8] = [
        "FACT.LOOP_GUARD",
        "CFG.REACHABLE",
        "CFG.BRANCH",
        "CFG.BACKEDGE_NO_EXIT",
        "SUMMARY.OUTCOME_PROGRESS",
        "PROGRESS.NONE",
        "PRG001.INTRO",
        "PRG002.INTRO",
    ];

    pub fn name(&self) -> &'static str {
        Self::NAMES[match self {
            Self::LoopGuard { .. } => 0,
            Self::Reachable { .. } => 1,
            Self::Branch { .. } => 2,
            Self::BackedgeNoExit { .. } => 3,
            Self::OutcomeProgress { .. } => 4,
            Self::ProgressNone { .. } => 5,
            Self::Prg001Intro { .. } => 6,
            Self::Prg002Intro { .. } => 7,
        }]
    }
}
