//! Variables, local functions and lambdas, and the scopes in which their names are known.
//!
//! The table outlives a unit: nested functions are lowered after the code around them, in its scopes.

use std::rc::Rc;

use prg_schema::facts::{BlockId, Local, Name, Op, Operand, Place, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::Value;
use super::{Lowerer, NESTED_MARKER};
use crate::ast::Function;
use crate::symbols::{Parameter, Signature, Ty};

pub(super) type ScopeId = usize;
pub(super) type VariableId = usize;
pub(super) type FunctionId = usize;

pub(super) struct Scopes<'a> {
    pub current: ScopeId,
    /// Counts the units that have been lowered in these scopes.
    pub unit: usize,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<NestedFunction<'a>>,
    scopes: Vec<Scope>,
    bindings: FxHashMap<(ScopeId, &'a str), Binding>,
    /// How many nested functions have each name.
    n_namesakes: FxHashMap<&'a str, usize>,
}

struct Scope {
    parent: Option<ScopeId>,
    /// Whether new names go to the parent, as those of a `switch` section's statements do.
    is_closed: bool,
}

#[derive(Clone)]
pub(super) enum Binding {
    Variable(VariableId),
    Constant(Value),
    Function(FunctionId),
}

#[derive(Clone)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub ty: Ty,
    /// The unit in which the fields below hold.
    pub unit: usize,
    pub local: Local,
    /// Whether the local holds the address of the value.
    pub is_address: bool,
    /// Whether code that the facts do not show can write it at any time.
    pub is_shared: bool,
}

pub(super) struct NestedFunction<'a> {
    pub syntax: &'a Function<'a>,
    pub scope: ScopeId,
    /// What follows the handle of the code around it in its own.
    pub suffix: String,
    pub signature: Rc<Signature>,
}

/// A call of a local function, which gets the captured variables once all are declared.
pub(super) struct LocalCall {
    pub function: FunctionId,
    /// The block that takes their addresses, and the next, which starts with the call.
    pub before: BlockId,
    pub block: BlockId,
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        Self {
            current: 0,
            unit: 0,
            variables: Vec::new(),
            functions: Vec::new(),
            scopes: vec![Scope {
                parent: None,
                is_closed: false,
            }],
            bindings: FxHashMap::default(),
            n_namesakes: FxHashMap::default(),
        }
    }

    pub fn open(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope {
            parent: Some(parent),
            is_closed: false,
        });
        self.current = self.scopes.len() - 1;
        self.current
    }

    /// Enters a scope again, without adding names to it.
    pub fn reenter(&mut self, scope: ScopeId) {
        self.scopes[scope].is_closed = true;
        self.current = scope;
    }

    pub fn bind(&mut self, name: &'a str, binding: Binding) {
        let Scope { parent, is_closed } = self.scopes[self.current];
        self.bindings.insert(
            (parent.filter(|_| is_closed).unwrap_or(self.current), name),
            binding,
        );
    }

    pub fn lookup(&self, name: &'a str) -> Option<&Binding> {
        self.lookup_from(self.current, name)
    }

    fn lookup_from(&self, scope: ScopeId, name: &'a str) -> Option<&Binding> {
        let mut scopes = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        scopes.find_map(|scope| self.bindings.get(&(scope, name)))
    }

    /// The variables that a function uses, or the local functions that it calls do.
    pub fn captures(&self, function: FunctionId) -> Vec<VariableId> {
        let (mut captures, mut pending) = (Vec::new(), vec![function]);
        let mut seen = FxHashSet::from_iter([function]);
        while let Some(function) = pending.pop() {
            let NestedFunction { syntax, scope, .. } = self.functions[function];
            for name in &syntax.free_names {
                match self.lookup_from(scope, name) {
                    Some(&Binding::Variable(variable)) => captures.push(variable),
                    Some(&Binding::Function(callee)) if seen.insert(callee) => pending.push(callee),
                    _ => {}
                }
            }
        }
        captures.sort_unstable();
        captures.dedup();
        captures
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.current;
        self.scopes.open(outer);
        let result = lower(self);
        self.scopes.current = outer;
        result
    }

    /// Declares a variable. One with no name, or the name `_`, is in no scope.
    pub(super) fn declare(&mut self, name: &'a str, ty: Ty, is_address: bool) -> VariableId {
        let local = if is_address {
            self.graph.local(Type::Address)
        } else {
            self.temporary(&ty)
        };
        let is_shared = self.census.shared.binary_search(&name).is_ok();
        self.scopes.variables.push(Variable {
            name,
            ty,
            unit: self.scopes.unit,
            local,
            is_address,
            is_shared,
        });
        let id = self.scopes.variables.len() - 1;
        if !matches!(name, "" | "_") {
            self.scopes.bind(name, Binding::Variable(id));
            self.names.push((local, name));
        }
        id
    }

    /// Notes a local function, or a lambda that needs a unit, to be lowered after this one.
    pub(super) fn declare_function(&mut self, syntax: &'a Function<'a>) {
        let resolve = |text: Option<&str>| text.map_or(Ty::Unknown, |text| self.resolve_type(text));
        let parameters = syntax
            .parameters
            .iter()
            .flatten()
            .map(|parameter| Parameter {
                name: parameter.name.into(),
                ty: resolve(parameter.ty),
                ref_kind: parameter.ref_kind,
                is_params: parameter.is_params,
                default: parameter.default,
            });
        let signature = Signature {
            result: resolve(syntax.result),
            parameters: parameters.collect(),
            n_type_parameters: 0,
            interface: None,
        };
        let n_before = self
            .scopes
            .n_namesakes
            .entry(syntax.name.unwrap_or_default())
            .or_default();
        let suffix = match (syntax.name, std::mem::replace(n_before, *n_before + 1)) {
            (Some(name), 0) => name.to_owned(),
            (name, n_before) => format!("{}-{}", name.unwrap_or("lambda"), n_before + 1),
        };
        if let Some(name) = syntax.name {
            self.scopes
                .bind(name, Binding::Function(self.scopes.functions.len()));
        }
        self.scopes.functions.push(NestedFunction {
            syntax,
            scope: self.scopes.current,
            suffix,
            signature: signature.into(),
        });
    }

    pub(super) fn function_handle(&self, function: FunctionId) -> Name {
        let code = self
            .code
            .map(|code| self.symbols.code_handle(code))
            .unwrap_or_default();
        format!(
            "{code}{}{}",
            NESTED_MARKER, self.scopes.functions[function].suffix
        )
        .into()
    }

    /// Whether local functions take this variable by address. They take all others by value.
    pub(super) fn is_captured_by_address(&self, name: &str) -> bool {
        self.census
            .written_by_local_functions
            .binary_search(&name)
            .is_ok()
    }

    /// Makes the captured variables parameters of a nested function's unit.
    pub(super) fn declare_captures(&mut self, function: FunctionId) {
        let syntax = self.scopes.functions[function].syntax;
        for id in self.scopes.captures(function) {
            let Variable { name, ty, .. } = self.scopes.variables[id].clone();
            let is_address = syntax.name.is_some() && self.is_captured_by_address(name);
            let local = if is_address {
                self.graph.local(Type::Address)
            } else {
                self.temporary(&ty)
            };
            let is_shared = match syntax.name {
                Some(_) => self.census.shared.binary_search(&name).is_ok(),
                // A lambda may run while the code around it goes on.
                None => self.census.is_written_outside(name, syntax.range),
            };
            self.scopes.variables[id] = Variable {
                name,
                ty,
                unit: self.scopes.unit,
                local,
                is_address,
                is_shared,
            };
            self.names.push((local, name));
        }
    }

    pub(super) fn pass_captures(&mut self) {
        let mut captures = FxHashMap::default();
        for call in std::mem::take(&mut self.local_calls) {
            let mut operands = Vec::new();
            for &id in &*captures
                .entry(call.function)
                .or_insert_with(|| self.scopes.captures(call.function))
            {
                let Variable {
                    name,
                    unit,
                    local,
                    is_address,
                    ..
                } = self.scopes.variables[id];
                let local = if unit == self.scopes.unit {
                    local
                } else {
                    self.graph.local(Type::Any)
                };
                operands.push(Operand::Local(
                    if self.is_captured_by_address(name) && !is_address {
                        let address = self.graph.local(Type::Address);
                        self.graph.blocks[call.before as usize]
                            .ops
                            .push(Op::AddressOf(address, Place::Local(local)));
                        address
                    } else {
                        local
                    },
                ));
            }
            if let Some(Op::Call(_, _, arguments)) =
                self.graph.blocks[call.block as usize].ops.first_mut()
            {
                arguments.append(&mut operands);
            }
        }
    }
}
