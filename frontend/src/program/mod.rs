//! C# sources as a [`Program`]: each unit is lowered when it is first asked for.
#![allow(unused_variables)]

use prg_schema::certificate::Head;
use prg_schema::digest::Digest;
use prg_schema::facts::{Class, Facts, Name};
use prg_schema::program::{FieldHints, Program, Unit};
use prg_schema::report::SkipReason;

use crate::Sources;
use crate::symbols::CodeId;
use crate::syntax::LoopSite;

pub struct CSharpProgram {
    pub sources: Sources,
}

impl CSharpProgram {
    pub fn new(sources: Sources) -> Self {
        Self { sources }
    }

    /// The unit and the loop that an active loop of this code became.
    pub fn loop_head(&self, code: CodeId, site: &LoopSite) -> Result<Head, SkipReason> {
        Err(SkipReason::SyntaxError)
    }

    /// The unit of this code, then those of its local functions and of its lambdas that have loops.
    pub fn units_of(&self, code: CodeId) -> Result<&[Unit], SkipReason> {
        Err(SkipReason::SyntaxError)
    }

    /// Every unit of the analysed code, with all that those name.
    pub fn all_facts(&self) -> Facts {
        Facts::default()
    }
}

impl Program for CSharpProgram {
    fn method(&self, name: &str) -> Option<&Unit> {
        None
    }
    fn class(&self, name: &str) -> Option<&Class> {
        None
    }
    fn classes_of(&self, name: &str) -> Vec<Name> {
        Vec::new()
    }
    fn callers(&self, method: &str) -> Option<Vec<Name>> {
        None
    }
    fn writers(&self, field: &str) -> Option<Vec<Name>> {
        None
    }
    fn field(&self, name: &str) -> FieldHints {
        FieldHints::default()
    }
    fn file_digest(&self, path: &str) -> Option<Digest> {
        None
    }
}
