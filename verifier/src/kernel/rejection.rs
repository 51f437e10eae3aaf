//! Why a certificate is not accepted. SPEC.md lists each error under the same name.

use prg_schema::cbor::CborError;
use prg_schema::certificate::{Cell, ObjectId, Value};
use prg_schema::facts::{BlockId, Name};
use prg_schema::limits::Limit;

use super::Site;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Rejection {
    pub error: Error,
    /// The step whose claim does not hold.
    pub step: Option<u32>,
    /// Where the replay was stuck.
    pub site: Option<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the certificate needs more than {0}")]
    LimitExceeded(Limit),
    #[error("not a certificate: {0}")]
    Malformed(String),
    #[error("the encoding is not canonical")]
    NotCanonical,
    #[error("this verifier does not know schema {0}")]
    UnknownSchema(String),
    #[error("this verifier does not know vocabulary {0}")]
    UnknownVocabulary(String),
    #[error("the vocabulary has no rule {0}")]
    UnknownRule(String),
    #[error("the digest of the {0} is not the stated one")]
    WrongDigest(&'static str),
    #[error("the {0} are not in strictly ascending order of name")]
    Unordered(&'static str),
    #[error("the side table {0}")]
    BadSideTable(&'static str),
    #[error("{0} is not as the {1} facts have it")]
    OtherFacts(Name, &'static str),
    #[error("{0}: {1}")]
    OtherSource(Name, String),

    #[error("{0} is not cited")]
    MissingUnit(Name),
    #[error("the method has no {0} {1}")]
    BadIndex(&'static str, u32),
    #[error("the number of arguments is {1}, and of parameters {0}")]
    WrongArity(u32, usize),
    #[error("no object can be of class {0}")]
    AbstractClass(Name),
    #[error("the witness cannot give {0}")]
    ImpossibleValue(Value),
    #[error("the witness cannot give that value to {0}")]
    ImpossibleCell(Cell),
    #[error("{0} is listed twice")]
    DuplicateCell(Cell),
    #[error("{0} is not what the operation or the local's type allows")]
    TypeMismatch(Value),
    #[error("{0} is unknown")]
    UnknownValue(&'static str),
    #[error("{0} is undefined")]
    Undefined(&'static str),
    #[error("the witness breaks what the facts assume or expect")]
    BrokenAssumption,
    #[error("the witness has no answer for {0}")]
    MissingAnswer(Name),
    #[error("the stem leaves {0} of the answers unused")]
    UnusedAnswers(usize),
    #[error("the stem ends before it reaches the head")]
    HeadNotReached,
    #[error("the witness contradicts itself on {0}, or cannot remember it")]
    BadQuery(Name),
    #[error("a cycle has at least one round")]
    NoRounds,
    #[error("outside code can write more than the objects that it is handed")]
    UnboundedWrite,
    #[error("the cycle leaves the loop for block {0}")]
    LoopLeft(BlockId),
    #[error("the cycle leaves the head frame")]
    FrameLeft,

    #[error("{0} does not come back to its value")]
    StateChanged(Cell),
    #[error("object {0} has no one counterpart of its class at the end")]
    NoRenaming(ObjectId),
    #[error("{0} is kept, but the head frame cannot reach it")]
    UnreachableCell(Cell),
    #[error("the cycle can change the answer of {0}")]
    QueryForgotten(Name),

    #[error("an earlier step has the same id or makes the same claim")]
    DuplicateStep,
    #[error("there is no step {0}")]
    MissingPremise(u32),
    #[error("premise {0} does not come before the step")]
    CyclicSteps(u32),
    #[error("{0} has other premises")]
    WrongPremises(&'static str),
    #[error("the replay does not bear out the claimed {0}")]
    WrongClaim(&'static str),
    #[error("the last step concludes nothing")]
    NoConclusion,
}

pub fn ensure(holds: bool, error: Error) -> Result<()> {
    if holds { Ok(()) } else { Err(error) }
}

pub fn within(limit: Limit, amount: usize) -> Result<()> {
    ensure(amount <= limit.max(), Error::LimitExceeded(limit))
}

impl From<CborError> for Error {
    fn from(error: CborError) -> Self {
        match error {
            CborError::Exceeded(limit) => Self::LimitExceeded(limit),
            other => Self::Malformed(other.to_string()),
        }
    }
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self {
            error,
            step: None,
            site: None,
        }
    }
}
