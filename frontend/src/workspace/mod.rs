//! From the paths that the user names to the files to read, each with its project.

use std::path::PathBuf;

use prg_schema::facts::Name;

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

/// A file that was not analysed, or not all of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub path: Name,
    pub line: Option<u32>,
    pub kind: ProblemKind,
    /// The cause, as a phrase.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    Unreadable,
    TooLarge,
    /// A project or solution that is not well-formed.
    BadProject,
    /// A project names a file or project that does not exist, which a build may generate.
    Missing,
    SymlinkLoop,
    /// It holds binary data, or UTF-16 with no byte order mark.
    NotText,
    /// Its declarations do not parse.
    Syntax,
}

/// How many `.cs` files, and folders that were not entered, were left out for one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub cause: Cause,
    pub n_files: usize,
    pub n_folders: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// `--exclude`.
    Excluded,
    GitIgnored,
    /// `bin/` or `obj/`.
    BuildOutput,
    /// It lies in the folder of a project that was named, which does not compile it.
    NotInProject,
}

impl ProblemKind {
    /// Whether code that the user asked for went unread, so that the run is incomplete.
    pub fn is_incomplete(self) -> bool {
        matches!(self, Self::Unreadable | Self::TooLarge | Self::BadProject)
    }
}
