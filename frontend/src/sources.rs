//! All that was read, and the places in it that get a verdict.
#![allow(unused_variables)]

use std::path::PathBuf;

use crate::symbols::{CodeId, FileId, Symbols};
use crate::syntax::LoopSite;
use crate::workspace::{LeftOut, LoadError, Options, Problem};

pub struct Sources {
    pub symbols: Symbols,
    /// The folder that paths are relative to.
    pub root: PathBuf,
    /// In the order of paths, then of positions.
    pub sites: Vec<Sites>,
    pub problems: Vec<Problem>,
    pub left_out: Vec<LeftOut>,
    /// The files that were asked for and read, generated ones among them.
    pub n_files: usize,
    pub n_generated: usize,
}

/// The places that get a verdict in one piece of code, its lambdas and local functions included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sites {
    pub file: FileId,
    /// Absent for inactive text between members, and for text that is no declaration.
    pub code: Option<CodeId>,
    pub loops: Vec<LoopSite>,
    /// Whether its tokens allow that it calls itself, directly or through others of its type.
    pub may_recurse: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suppression {
    pub kind: SuppressionKind,
    /// Absent if the author gave none.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuppressionKind {
    OwnIgnore,
    Comment,
    Pragma,
    SuppressMessage,
}

/// Finds, reads and outlines every file, on rayon's threads.
pub fn load(options: &Options) -> Result<Sources, LoadError> {
    todo!()
}

impl Sources {
    /// Outlines pairs of path and text as one project, with no file system.
    pub fn from_texts(files: &[(&str, &str)]) -> Self {
        todo!()
    }

    /// A file's decoded text, in which every line ends with `\n`.
    pub fn text(&self, path: &str) -> Option<&str> {
        todo!()
    }

    /// What asks for silence about this rule on this line. One that holds is preferred.
    pub fn suppression(&self, rule: &str, path: &str, line: u32) -> Option<Suppression> {
        todo!()
    }
}

impl Suppression {
    /// `[OwnIgnore]` and the comment count only with a reason.
    pub fn holds(&self) -> bool {
        self.reason.is_some()
            || matches!(
                self.kind,
                SuppressionKind::Pragma | SuppressionKind::SuppressMessage
            )
    }
}
