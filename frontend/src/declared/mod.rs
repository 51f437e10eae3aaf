//! Project contracts: what a team declares about callees that the analysis cannot see through.
#![allow(dead_code)]

pub(crate) mod builder;
mod config;
mod pattern;
pub(crate) mod summary;

use std::path::{Path, PathBuf};

use prg_schema::certificate::Outcome;
use prg_schema::facts::Name;

pub use self::config::ConfigError;
use self::pattern::Pattern;
use self::summary::{Root, Summary};

pub const CONFIG_FILE: &str = ".owen-progress.json";

#[derive(Debug, Default)]
pub struct Contracts {
    entries: Vec<Contract>,
}

#[derive(Debug, PartialEq, Eq)]
struct Contract {
    key: Name,
    line: u32,
    pattern: Pattern,
    claim: Claim,
}

#[derive(Debug, PartialEq, Eq)]
enum Claim {
    Query(bool),
    Progress {
        root: Root,
        members: Vec<String>,
        summary: Summary,
        outcomes: &'static [Outcome],
    },
}

/// Something that the user should know about an input that was accepted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    pub line: u32,
    pub message: String,
}

impl Contracts {
    pub fn parse(bytes: &[u8]) -> Result<Self, ConfigError> {
        Ok(Self {
            entries: config::read(bytes)?,
        })
    }

    /// The nearest contracts file in this folder or above it, within its repository.
    pub fn find(folder: &Path) -> Option<PathBuf> {
        let top = folder
            .ancestors()
            .position(|folder| folder.join(".git").exists());
        let folders = folder
            .ancestors()
            .take(top.map_or(usize::MAX, |top| top + 1));
        folders
            .map(|folder| folder.join(CONFIG_FILE))
            .find(|path| path.is_file())
    }
}
