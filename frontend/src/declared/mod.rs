//! Project contracts: what a team declares about callees that the analysis cannot see through.

pub(crate) mod builder;
mod config;
mod pattern;
pub(crate) mod summary;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use prg_schema::certificate::Outcome;
use prg_schema::facts::{Effect, IntType, Method, Name, Op, Operand, Origin, Place, Type};

use self::builder::Builder;
pub use self::config::ConfigError;
pub(crate) use self::pattern::Callee;
use self::pattern::{Pattern, is_identifier};
use self::summary::{DeclaredBody, Root, Summary, Tracked};

pub const CONFIG_FILE: &str = ".owen-progress.json";
const PROGRESS_EXAMPLE: &str = concat!(
    r#""measure": "arg0.MEMBER", "direction": "increase", "#,
    r#""outcomes": { "true": "must", "false": "never" }"#
);

#[derive(Debug, Default)]
pub struct Contracts {
    /// In the order of the file.
    entries: Vec<Contract>,
    uses: Vec<Uses>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Contract {
    pub key: Name,
    line: u32,
    pattern: Pattern,
    pub claim: Claim,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Query(bool),
    Progress(Progress),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub root: Root,
    /// The fields or properties that lead from the root to the measure.
    pub members: Vec<String>,
    summary: Summary,
    pub outcomes: &'static [Outcome],
}

/// What lowering has seen of one entry. It serves for warnings alone.
#[derive(Debug, Default)]
struct Uses {
    is_matched: AtomicBool,
    is_misfit: AtomicBool,
}

/// Something that the user should know about an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub line: u32,
    pub message: String,
}

impl Contracts {
    pub fn parse(bytes: &[u8]) -> Result<Self, ConfigError> {
        let entries = config::read(bytes)?;
        let uses = entries.iter().map(|_| Uses::default()).collect();
        Ok(Self { entries, uses })
    }

    /// The nearest contracts file at or above this absolute path, within its repository.
    pub fn find(path: &Path) -> Option<PathBuf> {
        let top = path
            .ancestors()
            .position(|folder| folder.join(".git").exists());
        let folders = path.ancestors().take(top.map_or(usize::MAX, |top| top + 1));
        folders
            .map(|folder| folder.join(CONFIG_FILE))
            .find(|path| path.is_file())
    }

    /// The simple names of the members that the entries are about.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.pattern.name.as_str())
    }

    /// The entry that is about this callee.
    pub(crate) fn about(&self, name: &str, callee: Callee<'_>) -> Option<&Contract> {
        let entries = self.entries.iter().zip(&self.uses);
        let matching = entries
            .filter(|(entry, _)| entry.pattern.name == name && entry.pattern.matches(callee));
        let (entry, uses) = matching.max_by_key(|(entry, _)| entry.pattern.rank())?;
        uses.is_matched.store(true, Ordering::Relaxed);
        Some(entry)
    }

    /// Whether some entry's measure is a member of this name.
    pub(crate) fn measures(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| match &entry.claim {
            Claim::Progress(progress) => progress.members.last().is_some_and(|last| last == name),
            Claim::Query(_) => false,
        })
    }

    /// Whether this code may hold a call that an entry with a measure is about.
    pub(crate) fn moves_a_measure_in(&self, code: &str) -> bool {
        self.entries.iter().any(|entry| {
            matches!(entry.claim, Claim::Progress(_)) && code.contains(&entry.pattern.name)
        })
    }

    /// Notes that a call lacks the entry's measure, or cannot have its outcomes.
    pub(crate) fn note_misfit(&self, contract: &Contract) {
        if let Some(index) = self
            .entries
            .iter()
            .position(|entry| entry.key == contract.key)
        {
            self.uses[index].is_misfit.store(true, Ordering::Relaxed);
        }
    }

    /// They are complete once all code that holds one of [`Self::names`] has been lowered.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let warning = |(entry, uses): (&Contract, &Uses)| {
            let fault = if !uses.is_matched.load(Ordering::Relaxed) {
                "matches no call"
            } else if uses.is_misfit.load(Ordering::Relaxed) {
                "matches a call that does not have its measure or its outcomes, which stays opaque"
            } else {
                return None;
            };
            Some(Warning {
                line: entry.line,
                message: format!("the contract `{}` {fault}", entry.key),
            })
        };
        self.entries
            .iter()
            .zip(&self.uses)
            .filter_map(warning)
            .collect()
    }
}

impl Progress {
    /// The method's parameters are the measure's address, then what the call passes by value.
    pub(crate) fn lower(
        &self,
        name: Name,
        measure: IntType,
        n_values: u32,
        result: Type,
    ) -> Method {
        let mut parameters = vec![Type::Any; 1 + n_values as usize];
        parameters[0] = Type::Address;
        let mut builder = Builder::new(name.clone(), Origin::Declared, parameters);
        let (place, ty) = (Place::Deref(0), Type::Int(measure));
        let current = builder.define(ty.clone(), |current| Op::Load(current, place.clone()));
        let body = DeclaredBody {
            outcomes: self.outcomes,
            result,
            measures: vec![Tracked {
                place,
                ty,
                summary: &self.summary,
            }],
            selector: (Effect::Query, (1..=current).map(Operand::Local).collect()),
            unknown: Op::Outside(
                None,
                Effect::Anything,
                name,
                (0..current).map(Operand::Local).collect(),
            ),
        };
        body.finish(builder)
    }
}

/// An entry to fill in for an outside operation, if its name is that of a member.
pub fn template(operation: &str) -> Option<String> {
    let is_member = operation.contains('.') && operation.split('.').all(is_identifier);
    (is_member && !operation.ends_with(".set")).then(|| {
        format!(
            r#"in {CONFIG_FILE}, "{operation}": {{ {PROGRESS_EXAMPLE} }} or {{ "query": true }}"#
        )
    })
}
