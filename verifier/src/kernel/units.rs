//! The cited units, by name.

use std::collections::{BTreeMap, BTreeSet};

use prg_schema::facts::{self, Effect, Facts, Method, Name, Op};

use super::rejection::{Error, Result};

pub struct Units<'a> {
    methods: BTreeMap<&'a str, &'a Method>,
    classes: BTreeMap<&'a str, Class<'a>>,
    choices: BTreeSet<&'a str>,
}

pub struct Class<'a> {
    pub unit: &'a facts::Class,
    /// The class's own name and those of its supertypes, sorted.
    types: Vec<&'a Name>,
}

impl<'a> Units<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let blocks = facts.methods.iter().flat_map(|method| &method.blocks);
        let choices = blocks
            .flat_map(|block| &block.ops)
            .filter_map(|op| match op {
                Op::Outside(_, Effect::Choice, name, _) => Some(&**name),
                _ => None,
            });
        Self {
            methods: facts
                .methods
                .iter()
                .map(|unit| (&*unit.name, unit))
                .collect(),
            classes: facts
                .classes
                .iter()
                .map(|unit| (&*unit.name, Class::new(unit)))
                .collect(),
            choices: choices.collect(),
        }
    }

    pub fn method(&self, name: &Name) -> Result<&'a Method> {
        self.methods
            .get(&**name)
            .copied()
            .ok_or_else(|| Error::MissingUnit(name.clone()))
    }

    pub fn class(&self, name: &Name) -> Result<&Class<'a>> {
        self.classes
            .get(&**name)
            .ok_or_else(|| Error::MissingUnit(name.clone()))
    }

    pub fn is_choice(&self, name: &str) -> bool {
        self.choices.contains(name)
    }
}

impl<'a> Class<'a> {
    fn new(unit: &'a facts::Class) -> Self {
        let mut types: Vec<_> = unit.supertypes.iter().chain([&unit.name]).collect();
        types.sort_unstable();
        Self { unit, types }
    }

    pub fn is(&self, name: &Name) -> bool {
        self.types.binary_search(&name).is_ok()
    }
}

/// Looks up one of a method's locals, blocks or loops.
pub fn item<'a, T>(items: &'a [T], what: &'static str, index: u32) -> Result<&'a T> {
    items
        .get(index as usize)
        .ok_or(Error::BadIndex(what, index))
}
