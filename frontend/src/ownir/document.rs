//! The progress blocks of an OwnIR document, as SPEC.md defines them.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use prg_schema::certificate::Outcome;
use prg_schema::facts::Name;
use serde::{Deserialize, Deserializer};

use crate::declared::summary::{Advance, Way};

/// Several of them must fit in one string of a certificate.
const MAX_TEXT_BYTES: usize = 1000;

/// Keys that are not listed are ignored, here and in loops and functions, since OwnIR may add them.
#[derive(Deserialize)]
#[serde(expecting = "an OwnIR document")]
pub(super) struct Document {
    #[serde(rename = "module")]
    _module: String,
    pub progress_functions: Option<Vec<Function>>,
    pub progress_loops: Option<Vec<LoopFact>>,
}

/// What is read first, since another version may mean anything by the rest.
#[derive(Deserialize)]
#[serde(expecting = "an OwnIR document")]
pub(super) struct Envelope {
    pub ownir_version: i64,
}

#[derive(Deserialize)]
pub(super) struct Function {
    pub name: Text,
    pub sig: Option<Text>,
    pub measures: Vec<FunctionMeasure>,
}

#[derive(Deserialize)]
pub(super) struct FunctionMeasure {
    pub symbol: Text,
    pub direction: Way,
    pub outcomes: BTreeMap<Outcome, Advance>,
}

#[derive(Deserialize)]
pub(super) struct LoopFact {
    pub file: Text,
    pub line: NonZeroU32,
    pub column: Option<NonZeroU32>,
    pub method: Option<Text>,
    pub guard: Guard,
    pub body: Vec<Event>,
}

#[derive(Deserialize)]
pub(super) struct Guard {
    pub measure: Text,
    pub relation: GuardRelation,
    pub bound: Bound,
    pub direction: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum GuardRelation {
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "!=")]
    Differs,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected an integer or a symbol as the bound")]
pub(super) enum Bound {
    Constant(i64),
    Symbol(Text),
}

#[derive(Deserialize)]
pub(super) struct Event {
    pub line: Option<NonZeroU32>,
    pub column: Option<NonZeroU32>,
    #[serde(flatten)]
    pub kind: EventKind,
}

/// The vocabulary is closed, keys included: a misspelt `else` must not empty a branch.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum EventKind {
    Advance {
        measure: Option<Text>,
        direction: Option<Way>,
    },
    Call(Call),
    Branch {
        condition: String,
        #[serde(default)]
        then: Vec<Event>,
        #[serde(default, rename = "else")]
        otherwise: Vec<Event>,
    },
    Continue {},
    Break {},
    Return {},
    Throw {},
    Opaque {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Call {
    pub callee: Text,
    pub sig: Option<Text>,
    pub receiver: Option<Text>,
    #[serde(default)]
    pub args: Vec<Option<Text>>,
    #[serde(default)]
    pub outcomes: BTreeMap<Outcome, Vec<Event>>,
}

/// A name or an expression, of bounded length.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Text(pub Name);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if text.len() > MAX_TEXT_BYTES {
            return Err(serde::de::Error::custom(format!(
                "a name is longer than {MAX_TEXT_BYTES} bytes"
            )));
        }
        Ok(Self(text.into()))
    }
}
