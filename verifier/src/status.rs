//! The result states, and how a rejection is told.

use std::fmt;

use crate::{Error, Rejection, Site};

/// In ascending order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Verified,
    Unsupported,
    Unverified,
    MissingArtifact,
    DigestMismatch,
    Invalid,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unsupported => "unsupported",
            Self::Unverified => "unverified",
            Self::MissingArtifact => "missing-artifact",
            Self::DigestMismatch => "digest-mismatch",
            Self::Invalid => "invalid",
        }
    }
}

impl Error {
    /// The variant's name, which is the error's name in SPEC.md.
    pub fn name(&self) -> String {
        let mut name = format!("{self:?}");
        name.truncate(name.find('(').unwrap_or(name.len()));
        name
    }

    pub fn status(&self) -> Status {
        match self {
            Self::UnknownSchema(_) | Self::UnknownVocabulary(_) => Status::Unsupported,
            Self::WrongDigest(_) | Self::OtherSource(..) => Status::DigestMismatch,
            _ => Status::Invalid,
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(step) = self.step {
            write!(formatter, "step {step}: ")?;
        }
        if let Some(Site { method, block, op }) = &self.site {
            write!(formatter, "{method}, block {block}, operation {op}: ")?;
        }
        write!(formatter, "{} [{}]", self.error, self.error.name())
    }
}
