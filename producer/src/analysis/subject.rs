//! What a run analyses, whichever frontend read it.

use std::path::Path;

use prg_schema::certificate::Head;
use prg_schema::facts::{Facts, Name};
use prg_schema::program::Program;
use prg_schema::report::{Coverage, Problem, RuleId, SkipReason};
use prg_schema::source::Span;

/// The kind of a site that is a method rather than a loop.
pub const RECURSION: &str = "recursion";

/// A program in *members*: the numbered pieces of code that hold loops or may recurse.
pub trait Subject: Send + Sync {
    fn program(&self) -> &dyn Program;

    fn n_members(&self) -> usize;

    /// The member's file, and a line in it if one is known without lowering.
    fn place(&self, member: usize) -> (&Name, Option<u32>);

    /// Its loops, and its methods that may be recursive. Adds a problem if it does not parse.
    fn sites(&self, member: usize, problems: &mut Vec<Problem>) -> Vec<Site>;

    /// Frees what these members needed, as far as it can be worked out again.
    fn forget_units(&mut self, _members: &[usize]) {}

    /// The folder that paths are relative to.
    fn root(&self) -> &Path;

    /// Whether this file's loops get verdicts. One that only serves for resolution has none.
    fn analyses(&self, path: &str) -> bool;

    /// The text of a file that was read, with `\n` for every line end.
    fn text(&self, path: &str) -> Option<&str>;

    fn suppression(&self, rule: RuleId, path: &str, line: u32) -> Option<Suppression>;

    fn coverage(&self) -> Coverage;

    /// What went wrong while the input was read.
    fn problems(&self) -> Vec<Problem>;

    /// Whether the input holds nothing for this analysis, which is not the same as being clean.
    fn is_disabled(&self) -> bool;

    /// Every unit.
    fn facts(&self) -> Facts;
}

/// A place that gets a verdict.
#[derive(Clone, Debug)]
pub struct Site {
    pub path: Name,
    pub span: Span,
    /// A loop's keyword, or [`RECURSION`].
    pub kind: &'static str,
    /// The start of a loop's text, or a method's title.
    pub header: String,
    pub is_generated: bool,
    /// Its place in the facts, or why it has none.
    pub head: Result<Head, SkipReason>,
}

pub enum Suppression {
    Holds { reason: String },
    LacksReason,
}
