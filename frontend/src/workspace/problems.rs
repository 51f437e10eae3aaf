//! What went wrong with a file, and what was left out on purpose.

use prg_schema::facts::Name;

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
    /// A project that cannot be read, in a folder whose files are read without it.
    IgnoredProject,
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

impl LeftOut {
    /// Sums causes, each of which comes with whether it left out a folder.
    pub(super) fn count(mut causes: Vec<(Cause, bool)>) -> Vec<Self> {
        causes.sort_unstable();
        let count = |same: &[(Cause, bool)]| {
            let n_folders = same.iter().filter(|(_, is_folder)| *is_folder).count();
            Self {
                cause: same[0].0,
                n_files: same.len() - n_folders,
                n_folders,
            }
        };
        causes
            .chunk_by(|left, right| left.0 == right.0)
            .map(count)
            .collect()
    }
}

impl ProblemKind {
    /// Whether code that the user asked for went unread, so that the run is incomplete.
    pub fn is_incomplete(self) -> bool {
        matches!(self, Self::Unreadable | Self::TooLarge | Self::BadProject)
    }
}

/// A problem before it is known which file it belongs to.
#[derive(Debug)]
pub(crate) struct Failure {
    pub kind: ProblemKind,
    pub line: Option<u32>,
    pub message: String,
}

impl Failure {
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            line: None,
            message: message.into(),
        }
    }

    pub fn at(self, path: Name) -> Problem {
        Problem {
            path,
            line: self.line,
            kind: self.kind,
            message: self.message,
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::new(ProblemKind::Unreadable, format!("cannot be read: {error}"))
    }
}

impl From<roxmltree::Error> for Failure {
    fn from(error: roxmltree::Error) -> Self {
        let failure = Self::new(
            ProblemKind::BadProject,
            format!("is not well-formed XML: {error}"),
        );
        Self {
            line: Some(error.pos().row),
            ..failure
        }
    }
}
