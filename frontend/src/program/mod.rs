//! C# sources as a [`Program`]: each unit is lowered when it is first asked for.

mod classes;
mod export;
mod reach;
mod usage;

use std::mem::take;

use prg_schema::certificate::Head;
use prg_schema::digest::Digest;
use prg_schema::facts::{Class, Name};
use prg_schema::program::{Callers, FieldHints, Program, Reach, Unit};
use prg_schema::report::SkipReason;
use prg_schema::source::MethodSource;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Sources;
use crate::bind::Binder;
use crate::declared::{Contracts, Warning};
use crate::lower::{self, Lowered, NESTED_MARKER, Shared, Synthesized};
use crate::memo::Memo;
use crate::symbols::{CodeId, Symbols};
use crate::syntax::{LoopSite, Modifiers};

const MAX_CALLEES_KEPT: usize = 12_000;

pub struct CSharpProgram {
    pub sources: Sources,
    /// The code whose tokens allow that it is recursive.
    recursive: FxHashSet<CodeId>,
    shared: Shared,
    lowered: Memo<CodeId, Result<Lowered, SkipReason>>,
    by_name: Memo<Name, Option<Entry>>,
    classes: Memo<Name, Option<Class>>,
    one_way: Memo<Name, bool>,
    fields: Memo<Name, FieldHints>,
}

/// Where the unit of some name is kept.
enum Entry {
    Lowered(CodeId, usize),
    Here(Box<Unit>),
}

impl CSharpProgram {
    pub fn new(sources: Sources) -> Self {
        let recursive = sources.sites.iter().filter(|sites| sites.may_recurse);
        Self {
            recursive: recursive.filter_map(|sites| sites.code).collect(),
            sources,
            shared: Shared::default(),
            lowered: Memo::default(),
            by_name: Memo::default(),
            classes: Memo::default(),
            one_way: Memo::default(),
            fields: Memo::default(),
        }
    }

    /// Lowers calls by these contracts. Gives a warning for each one that does not apply.
    pub fn with_contracts(sources: Sources, contracts: Contracts) -> (Self, Vec<Warning>) {
        let mut program = Self::new(sources);
        program.shared.contracts = contracts;
        program.all_code().par_iter().for_each(|&code| {
            let text = program
                .binder()
                .code_text(code.member, code.part)
                .unwrap_or_default();
            if program
                .shared
                .contracts
                .names()
                .any(|name| text.contains(name))
            {
                let _ = program.units_of(code);
            }
        });
        let warnings = program.shared.contracts.warnings();
        (program, warnings)
    }

    /// The unit and the loop that an active loop of this code became.
    pub fn loop_head(&self, code: CodeId, site: &LoopSite) -> Result<Head, SkipReason> {
        let keyword = self.symbols().file(code.member.file).span(site.keyword);
        let head = self.units_of(code)?.iter().find_map(|unit| {
            let headers = &unit.source.as_ref()?.loops;
            let index = headers.binary_search_by_key(&(keyword.line, keyword.column), |header| {
                (header.line, header.column)
            });
            Some(Head {
                method: unit.method.name.clone(),
                loop_index: Some(index.ok()? as u32),
            })
        });
        // No path leads to it.
        head.ok_or(SkipReason::InactiveCode)
    }

    /// The unit of this code, then those of its local functions and of its lambdas that have loops.
    pub fn units_of(&self, code: CodeId) -> Result<&[Unit], SkipReason> {
        Ok(&self.lowered(code)?.units)
    }

    /// Frees the units of these sites. Their callees stay, unless they have grown too many, since
    /// other code is likely to call them too. Each unit is lowered again if it is asked for.
    pub fn forget_units(&mut self, sites: &[usize]) {
        let code = sites.iter().filter_map(|&it| self.sources.sites[it].code);
        let own: Vec<_> = code.filter_map(|it| self.lowered.remove(&it)).collect();
        let callees = (self.lowered.len() > MAX_CALLEES_KEPT)
            .then(|| (take(&mut self.lowered), take(&mut self.by_name)));
        // The other threads need not wait while so many small allocations are freed.
        rayon::spawn(move || drop((own, callees)));
    }

    /// Every piece of code in the analysed sources.
    pub fn all_code(&self) -> Vec<CodeId> {
        let symbols = self.symbols();
        let types = symbols
            .types()
            .filter(|&id| !symbols.definition(id).is_catalogue);
        let members = types
            .flat_map(|id| symbols.members(id))
            .filter(|&&member| !symbols.member(member).is(Modifiers::CONST));
        members
            .flat_map(|&member| {
                symbols
                    .member(member)
                    .parts()
                    .map(move |part| CodeId { member, part })
            })
            .collect()
    }

    fn lowered(&self, code: CodeId) -> Result<&Lowered, SkipReason> {
        let lower = || lower::lower_code(self.symbols(), &self.shared, code);
        let lowered = self.lowered.get_or_init(code, lower);
        lowered.as_ref().map_err(|&reason| reason)
    }

    fn symbols(&self) -> &Symbols {
        &self.sources.symbols
    }

    fn binder(&self) -> Binder<'_> {
        Binder {
            symbols: self.symbols(),
        }
    }

    /// The code that a unit, or the function nested in it, was lowered from.
    fn code_named(&self, name: &str) -> Option<CodeId> {
        self.symbols().code_by_handle(
            name.split_once(NESTED_MARKER)
                .map_or(name, |(code, _)| code),
        )
    }

    fn entry(&self, name: &str) -> Option<Entry> {
        let unit = match Synthesized::from_handle(self.symbols(), name) {
            Some(synthesized) => {
                lower::lower_synthesized(self.symbols(), &self.shared, synthesized)
            }
            None => {
                let code = self.code_named(name)?;
                if let Ok(units) = self.units_of(code) {
                    return Some(Entry::Lowered(
                        code,
                        units.iter().position(|unit| &*unit.method.name == name)?,
                    ));
                }
                lower::opaque_unit(self.symbols(), &self.shared, code)
                    .filter(|unit| &*unit.method.name == name)
            }
        };
        unit.map(|unit| Entry::Here(Box::new(unit)))
    }
}

impl Program for CSharpProgram {
    fn method(&self, name: &str) -> Option<&Unit> {
        if let Some(unit) = self.shared.declared.get(name) {
            return Some(unit);
        }
        match self
            .by_name
            .get_or_init_named(name, || self.entry(name))
            .as_ref()?
        {
            Entry::Lowered(code, index) => self.units_of(*code).ok()?.get(*index),
            Entry::Here(unit) => Some(unit),
        }
    }

    fn source(&self, method: &str) -> Option<MethodSource> {
        let mut source = self.method(method)?.source.clone()?;
        if let Some(&Some(Entry::Lowered(code, index))) = self.by_name.get(method) {
            let file = self.symbols().file(code.member.file);
            source.marks = self.lowered(code).ok()?.marks[index].spelled_out(self.symbols(), file);
        }
        Some(source)
    }

    fn owner(&self, method: &str) -> Option<Name> {
        let id = match Synthesized::from_handle(self.symbols(), method) {
            Some(Synthesized::Dispatch(..)) => return None,
            Some(synthesized) => synthesized.owner(),
            None => self.symbols().owner(self.code_named(method)?.member),
        };
        Some(self.symbols().type_handle(id).clone())
    }

    fn may_recurse(&self, method: &str) -> bool {
        match Synthesized::from_handle(self.symbols(), method) {
            Some(synthesized) => matches!(synthesized, Synthesized::Dispatch(..)),
            None => self
                .code_named(method)
                .is_some_and(|code| self.recursive.contains(&code)),
        }
    }

    fn is_catalogue(&self, method: &str) -> bool {
        self.code_named(method)
            .is_some_and(|code| self.binder().is_catalogue(code.member))
    }

    fn class(&self, name: &str) -> Option<&Class> {
        self.classes
            .get_or_init_named(name, || classes::class(self.binder(), name))
            .as_ref()
    }

    fn is_one_way(&self, class: &str) -> bool {
        *self.one_way.get_or_init_named(class, || {
            if self.symbols().catalogue_type(class).is_none() {
                return false;
            }
            let supertypes = self.class(class).into_iter().flat_map(|it| &it.supertypes);
            let mut names = supertypes.map(|it| &**it).chain([class]);
            names.any(|name| classes::has_attribute(self.symbols(), name, "OneWay"))
        })
    }

    fn classes_of(&self, name: &str) -> Vec<Name> {
        classes::classes_of(self.binder(), name)
    }

    fn callers(&self, method: &str) -> Callers {
        usage::callers(self, method).unwrap_or_default()
    }

    fn reach(&self, method: &str, ring: &[Name]) -> Reach {
        let names = ring.iter().map(|name| &**name).chain([method]);
        let ring: Vec<CodeId> = names.filter_map(|name| self.code_named(name)).collect();
        let code = self.code_named(method);
        code.map_or(Reach::Open, |code| reach::reach(self, code, &ring))
    }

    fn overriders(&self, method: &str) -> Vec<Name> {
        let code = self.code_named(method);
        code.map_or_else(Vec::new, |code| {
            classes::overriders(self.symbols(), code.member)
        })
    }

    fn holds_input(&self, field: &str, user: &str) -> bool {
        usage::holds_input(self, field, user) == Some(true)
    }

    fn writers(&self, field: &str) -> Option<Vec<Name>> {
        usage::writers(self, field)
    }

    fn field(&self, name: &str) -> FieldHints {
        self.fields
            .get_or_init_named(name, || {
                usage::field_hints(self.binder(), name).unwrap_or_default()
            })
            .clone()
    }

    fn file_digest(&self, path: &str) -> Option<Digest> {
        Some(
            self.symbols()
                .file(self.symbols().file_by_path(path)?)
                .digest(),
        )
    }
}
