//! What the prover says about a loop or a recursion.

use std::fmt;

use prg_schema::certificate::Outcome;
use prg_schema::facts::Name;
use prg_schema::report::SkipReason;

/// Every way back to the head moves a measure towards a bound. Nothing certifies this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// In the source's words: `end - i`, or `(refills, rack.Count)` when several take turns.
    pub measure: String,
    /// In ascending order, each once.
    pub assumptions: Vec<Assumption>,
    pub summaries: Vec<Summary>,
}

/// Why no proof was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub reason: SkipReason,
    /// The outside operation, or else the guard, that stood in the way.
    pub blame: Option<Name>,
    pub summaries: Vec<Summary>,
}

impl Obstacle {
    pub(super) fn bare(reason: SkipReason) -> Self {
        Self {
            reason,
            blame: None,
            summaries: Vec::new(),
        }
    }
}

/// What a proof takes for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    CallsReturn,
    NoOtherThread,
    OutsideCodeKeepsToItself,
    FiniteSource,
    NoRewind,
    NoReflection,
    SizesFit,
    ObjectsAreDistinct,
    BoundStays,
    DeclaredContract,
}

/// What a callee does to one measure when it ends in one way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Summary {
    pub callee: Name,
    pub measure: String,
    pub outcome: Outcome,
    pub advance: Advance,
}

/// Whether a call moves a measure towards its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advance {
    /// On every path.
    Must,
    /// On no path: the measure stays as it is.
    Never,
    /// On some paths, and on none does it move back.
    May,
    Unknown,
}

impl fmt::Display for Assumption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::CallsReturn => "each call and inner loop ends",
            Self::NoOtherThread => {
                "no other thread, and no consumer of a yield, writes the measure"
            }
            Self::OutsideCodeKeepsToItself => {
                "code that was not followed leaves alone what it was not handed"
            }
            Self::FiniteSource => {
                "each stream, reader and enumerator is finite, open and has not failed"
            }
            Self::NoRewind => {
                "code that was not followed does not rewind, close or break an XML or data reader"
            }
            Self::NoReflection => {
                "no reflection, deserializer or unsafe code sets a link that only constructors set"
            }
            Self::SizesFit => "no length or count is above 2^29, and no stream position above 2^61",
            Self::ObjectsAreDistinct => "objects that are found in different ways are different",
            Self::BoundStays => {
                "code that was not followed does not keep moving the counter's bound"
            }
            Self::DeclaredContract => "the declared contracts are true",
        })
    }
}

impl fmt::Display for Advance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Must => "must",
            Self::Never => "never",
            Self::May => "may",
            Self::Unknown => "unknown",
        })
    }
}
