//! The facts of a whole program, for `--emit-facts`.

use std::collections::BTreeMap;

use prg_schema::facts::{Class, Facts, Method, Name, Op, Type};
use prg_schema::program::{ANY_CLASS, Program, Unit};
use rayon::prelude::*;

use super::CSharpProgram;

impl CSharpProgram {
    /// Every unit of the analysed code, with all that those name.
    pub fn all_facts(&self) -> Facts {
        let methods = self.all_methods();
        // A witness can hold an object of any class that a named one stands for.
        let symbols = self.symbols();
        let declared = symbols.types().map(|id| symbols.type_handle(id));
        let named = methods.iter().flat_map(|method| class_names(method));
        let names = named.chain(declared).cloned().chain([ANY_CLASS.into()]);
        Facts {
            classes: self.classes_around(names.collect()),
            methods: methods.into_iter().cloned().collect(),
        }
    }

    /// In ascending order of name.
    fn all_methods(&self) -> Vec<&Method> {
        let mut pending: Vec<&Unit> = self
            .all_code()
            .par_iter()
            .flat_map_iter(|&code| self.units_of(code).unwrap_or_default())
            .collect();
        let mut methods = BTreeMap::new();
        while let Some(Unit { method, .. }) = pending.pop() {
            if methods.insert(&method.name, method).is_some() {
                continue;
            }
            for op in method.ops() {
                if let Op::Call(_, callee, _) = op
                    && !methods.contains_key(callee)
                {
                    pending.extend(self.method(callee));
                }
            }
        }
        methods.into_values().collect()
    }

    /// These classes, their supertypes and those that they stand for, in ascending order of name.
    fn classes_around(&self, mut names: Vec<Name>) -> Vec<Class> {
        let mut classes = BTreeMap::new();
        while let Some(name) = names.pop() {
            if let (false, Some(class)) = (classes.contains_key(&name), self.class(&name)) {
                names.extend(class.supertypes.iter().cloned());
                names.extend(self.classes_of(&name));
                classes.insert(name, class.clone());
            }
        }
        classes.into_values().collect()
    }
}

fn class_names(method: &Method) -> impl Iterator<Item = &Name> {
    let of_locals = method.locals.iter().filter_map(|ty| match ty {
        Type::Ref(class) => Some(class),
        _ => None,
    });
    let ops = method.ops();
    of_locals.chain(ops.filter_map(|op| match op {
        Op::Is(_, _, class)
        | Op::New(_, class)
        | Op::NewArray(_, class, ..)
        | Op::NewText(_, class, _)
        | Op::Require(_, class) => Some(class),
        _ => None,
    }))
}
