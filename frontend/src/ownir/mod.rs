//! OwnIR as a second frontend: the progress blocks of a document, lowered to the same facts.

mod callees;
mod document;
mod lower;

use std::collections::BTreeMap;

use prg_schema::certificate::Head;
use prg_schema::digest::Digest;
use prg_schema::facts::{Class, Name};
use prg_schema::program::{ANY_CLASS, FieldHints, Program, Unit};

use self::callees::Callees;
use self::document::{Document, Envelope};
use self::lower::{Identity, Lowered};
use crate::declared::summary::EXCEPTION;

pub struct OwnIrProgram {
    /// Whether the document has no progress block, so that nothing was analysed.
    pub is_disabled: bool,
    /// In the order of paths, then of positions. Each one's place is in its unit's source.
    pub loops: Vec<Head>,
    pub degradations: Vec<Degradation>,
    /// By name.
    pub units: BTreeMap<Name, Unit>,
    /// In the order of their names.
    pub classes: [Class; 2],
}

/// A call whose exact overload could not be told.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Degradation {
    pub path: Name,
    pub line: u32,
    pub message: String,
}

#[derive(Debug, thiserror::Error)]
pub enum OwnIrError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("ownir_version is {0}, and only 0 is supported")]
    Version(i64),
    #[error("the loop at {path}:{line}: {message}")]
    Loop {
        path: Name,
        line: u32,
        message: String,
    },
}

impl OwnIrProgram {
    pub fn parse(bytes: &[u8]) -> Result<Self, OwnIrError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let Envelope { ownir_version } = serde_json::from_str(&text)?;
        if ownir_version != 0 {
            return Err(OwnIrError::Version(ownir_version));
        }
        let Document {
            progress_functions,
            progress_loops,
            ..
        } = serde_json::from_str(&text)?;
        let is_disabled = progress_functions.is_none() && progress_loops.is_none();
        let callees = Callees::new(progress_functions.unwrap_or_default());
        let mut facts = progress_loops.unwrap_or_default();
        for fact in &mut facts {
            fact.file.0 = fact
                .file
                .0
                .replace('\\', "/")
                .trim_start_matches("./")
                .into();
        }
        facts.sort_by_key(|fact| (fact.file.clone(), fact.line, fact.column));

        let mut lowered = Lowered::default();
        let mut loops = Vec::new();
        let mut n_alike = BTreeMap::<_, usize>::new();
        for fact in &facts {
            let path = fact.file.0.clone();
            let title = fact.method.as_ref().unwrap_or(&fact.file).0.clone();
            let ordinal = n_alike
                .entry((&fact.file, title.clone(), &fact.guard.measure))
                .or_default();
            let key: Name = format!("{}#{ordinal}", fact.guard.measure.0).into();
            *ordinal += 1;
            let handle: Name = format!("{path}|{title}|{key}").into();
            loops.push(Head {
                method: handle.clone(),
                loop_index: Some(0),
            });
            lower::lower_loop(
                fact,
                Identity {
                    handle,
                    path,
                    title,
                    key,
                },
                &callees,
                &mut lowered,
            )?;
        }
        let class = |name: &str| Class {
            name: name.into(),
            supertypes: Vec::new(),
            concrete: true,
            immutable: false,
        };
        Ok(Self {
            is_disabled,
            loops,
            degradations: lowered.degradations.into_iter().collect(),
            units: lowered.units,
            classes: [ANY_CLASS, EXCEPTION].map(class),
        })
    }
}

impl Program for OwnIrProgram {
    fn method(&self, name: &str) -> Option<&Unit> {
        self.units.get(name)
    }

    fn class(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| *class.name == *name)
    }

    fn classes_of(&self, name: &str) -> Vec<Name> {
        self.class(name)
            .map(|class| class.name.clone())
            .into_iter()
            .collect()
    }

    fn writers(&self, _field: &str) -> Option<Vec<Name>> {
        None
    }

    fn field(&self, _name: &str) -> FieldHints {
        FieldHints::default()
    }

    fn file_digest(&self, _path: &str) -> Option<Digest> {
        None
    }
}
