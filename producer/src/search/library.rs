//! The units and names that one search has met, under small numbers.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use prg_schema::facts::Name;
use prg_schema::program::{ANY_CLASS, FieldHints, Program, Unit};

pub type MethodId = u32;
pub type FieldId = u32;

/// What parsing and lowering any body costs, in operations.
const UNIT_OVERHEAD: usize = 10;

pub struct Library<'p> {
    pub program: &'p dyn Program,
    units: Vec<&'p Unit>,
    n_source_ops: usize,
    method_ids: FxHashMap<&'p str, MethodId>,
    fields: Vec<(Name, Option<FieldHints>)>,
    field_ids: FxHashMap<Name, FieldId>,
    inputs: FxHashMap<FieldId, bool>,
    classes: FxHashMap<&'p str, Rc<[Name]>>,
}

impl<'p> Library<'p> {
    pub fn new(program: &'p dyn Program) -> Self {
        Self {
            program,
            units: Vec::new(),
            n_source_ops: 0,
            method_ids: FxHashMap::default(),
            fields: Vec::new(),
            field_ids: FxHashMap::default(),
            inputs: FxHashMap::default(),
            classes: FxHashMap::default(),
        }
    }

    pub fn method(&mut self, name: &str) -> Option<MethodId> {
        if let Some(&id) = self.method_ids.get(name) {
            return Some(id);
        }
        let unit = self.program.method(name)?;
        let id = self.units.len() as MethodId;
        if unit.source.is_some() {
            self.n_source_ops += UNIT_OVERHEAD
                + unit
                    .method
                    .blocks
                    .iter()
                    .map(|block| block.ops.len() + 1)
                    .sum::<usize>();
        }
        self.units.push(unit);
        self.method_ids.insert(&unit.method.name, id);
        Some(id)
    }

    pub fn unit(&self, id: MethodId) -> &'p Unit {
        self.units[id as usize]
    }

    /// The size of the analysed code that was opened.
    pub fn n_source_ops(&self) -> usize {
        self.n_source_ops
    }

    pub fn field(&mut self, name: &Name) -> FieldId {
        if let Some(&id) = self.field_ids.get(name) {
            return id;
        }
        let id = self.fields.len() as FieldId;
        self.fields.push((name.clone(), None));
        self.field_ids.insert(name.clone(), id);
        id
    }

    pub fn field_name(&self, id: FieldId) -> &Name {
        &self.fields[id as usize].0
    }

    pub fn field_hints(&mut self, id: FieldId) -> &FieldHints {
        let (name, hints) = &mut self.fields[id as usize];
        hints.get_or_insert_with(|| self.program.field(name))
    }

    pub fn holds_input(&mut self, field: FieldId, user: MethodId) -> bool {
        let (name, user) = (
            &self.fields[field as usize].0,
            &self.units[user as usize].method.name,
        );
        *self
            .inputs
            .entry(field)
            .or_insert_with(|| self.program.holds_input(name, user))
    }

    /// The constructors that set a field, if nothing else does.
    pub fn constructors_of(&mut self, field: FieldId) -> Option<Vec<MethodId>> {
        let writers = self.program.writers(self.field_name(field))?;
        let constructor = |writer: &Name| {
            self.method(writer)
                .filter(|&id| self.unit(id).hints.is_constructor)
        };
        writers.iter().map(constructor).collect()
    }

    pub fn is_subtype(&self, class: &str, supertype: &str) -> bool {
        class == supertype
            || self
                .program
                .class(class)
                .is_some_and(|unit| unit.supertypes.iter().any(|name| **name == *supertype))
    }

    pub fn is_immutable(&self, class: &str) -> bool {
        self.program.class(class).is_some_and(|unit| unit.immutable)
    }

    /// A concrete class that is of all the first types and of none of the second.
    pub fn class_between(&mut self, required: &[&'p str], excluded: &[&'p str]) -> Option<Name> {
        if required.is_empty() {
            return Some(ANY_CLASS.into());
        }
        required.iter().rev().find_map(|&name| {
            let program = self.program;
            let classes = self
                .classes
                .entry(name)
                .or_insert_with(|| program.classes_of(name).into())
                .clone();
            let fits = |class: &&Name| {
                required.iter().all(|name| self.is_subtype(class, name))
                    && !excluded.iter().any(|name| self.is_subtype(class, name))
            };
            classes.iter().find(fits).cloned()
        })
    }
}
