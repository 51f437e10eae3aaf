//! From the paths that the user names to the files to read, each with its project.

mod conditions;
mod discover;
mod membership;
mod msbuild;
mod paths;
mod problems;
mod project;
mod purpose;
mod sdk;
mod solution;
mod text;
mod walk;

use std::path::PathBuf;

pub(crate) use self::discover::{Entry, Workspace};
pub(crate) use self::problems::Failure;
pub use self::problems::{Cause, LeftOut, Problem, ProblemKind};
pub(crate) use self::project::{CATALOGUE, LOOSE, Project, ProjectId, ProjectSet};
pub(crate) use self::sdk::IMPLICIT_USINGS;
pub(crate) use self::text::SourceText;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Folders, `.cs`, `.csproj`, `.sln` and `.slnx` files.
    pub inputs: Vec<PathBuf>,
    /// Symbols that `#if` takes as defined, beside those of each project.
    pub defines: Vec<String>,
    /// Globs in the syntax of `.gitignore`, relative to the root.
    pub excludes: Vec<String>,
    /// The label of the encoding of files with no byte order mark. The default is UTF-8.
    pub encoding: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {}: {source}", path.display())]
    Input {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("{} is not a folder or a .cs, .csproj, .sln or .slnx file", .0.display())]
    UnsupportedInput(PathBuf),
    #[error("'{0}' is not the name of an encoding; try one such as windows-1252 or shift_jis")]
    UnknownEncoding(String),
    #[error("bad --exclude pattern: {0}")]
    Exclude(#[from] ignore::Error),
}
