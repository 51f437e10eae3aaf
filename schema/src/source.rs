//! The side table: positions and source text. It is hashed display data, never a premise.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::facts::{BlockId, Local, Name};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MethodSource {
    /// Relative to the repository root, with `/`.
    pub path: Name,
    /// The method's name in its declaration.
    pub span: Span,
    /// The header of each loop, in the order of the method's loops.
    pub loops: Vec<Span>,
    pub marks: Vec<Mark>,
    /// The handle without whatever tells projects apart, so it is the same in every run.
    pub title: Name,
    /// The locals that have a name in the source.
    pub locals: Vec<(Local, Name)>,
    pub method: Name,
}

/// Lines and columns start at 1. Columns count UTF-16 code units, and the end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// What it means, in the source's words, that control has come to an operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// An index into the block's operations; their count stands for the block's exit.
    pub op: u32,
    pub kind: MarkKind,
    pub span: Span,
    /// Short, on one line, and with its spacing normalised.
    pub text: Name,
    pub block: BlockId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    /// The arm that a written branch took: `!CanExecute(job)`, `case '.'`.
    Branch,
    /// `continue`, `break` or `goto next`.
    Jump,
    /// A call of analysed or declared code, by the callee's simple name.
    Call,
    Return,
    Throw,
    Catch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    pub path: Name,
    pub digest: Digest,
}
