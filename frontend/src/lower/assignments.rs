//! Lowers assignments, `++` and `--`, and deconstruction.

use prg_schema::facts::Op;

use super::Lowerer;
use super::arguments::{Content, Passed};
use super::invocations::Usage;
use super::names::tuple_item;
use super::places::Target;
use super::scopes::Binding;
use super::values::Value;
use crate::ast::{Expr, ExprKind, Operator, with_stack};
use crate::symbols::{RefKind, Ty};
use crate::syntax::Modifiers;

/// Names for what a `Deconstruct` method gives. No identifier looks like them.
const PART_NAMES: [&str; 8] = ["#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8"];

/// The left side of a deconstruction, evaluated.
enum Pieces<'a> {
    Target(Target<'a>),
    /// `var x`
    Declaration(&'a str),
    Tuple(Vec<Pieces<'a>>),
}

impl<'a> Lowerer<'a> {
    pub(super) fn assignment(
        &mut self,
        operator: Option<Operator>,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    ) -> Value {
        match (&left.kind, &right.kind) {
            // In `a?.b = c`, the assignment is part of what is conditional.
            (ExprKind::IfNotNull(owner, access), _) => {
                return self.if_not_null(owner, |lowerer| {
                    with_stack(|| lowerer.assignment(operator, access, right))
                });
            }
            (ExprKind::Tuple(_), _) => return self.deconstruction(left, right),
            _ => {}
        }
        let mut target = self.target(left);
        if let ExprKind::Ref(_) = right.kind {
            let (address, _) = self.address_of_expression(right);
            return match target {
                Target::Variable(id) if self.scopes.variables[id].is_address => {
                    self.emit(Op::Move(self.scopes.variables[id].local, address));
                    self.read(&target)
                }
                _ => self.unsupported("assignment of a reference"),
            };
        }
        if right.assigns {
            target = self.hold_target(target);
        }
        let ty = self.type_of(&target);
        let Some(operator) = operator else {
            let value = self.value_for(right, &ty);
            return self.store(&target, value);
        };
        let old = self.read(&target);
        if operator == Operator::Coalesce {
            let is_null = self.graph.block();
            let present = self.guard_not_null(old, is_null);
            let mut arms = vec![(self.graph.current, present)];
            self.graph.enter(is_null);
            if let Some((_, value)) = self.arm(right, &ty) {
                let stored = self.store(&target, value);
                arms.push((self.graph.current, stored));
            }
            return self.join(arms, &ty);
        }
        let old = if right.assigns { self.hold(old) } else { old };
        let operand = self.value(right);
        if let Some(changed) =
            self.operator_in_place(&old, &format!("{}=", operator.symbol()), Some(&operand))
        {
            return changed;
        }
        let result = self.binary(operator, old, operand);
        self.store_back(&target, result)
    }

    /// Calls an operator that changes its receiver, if the type has one.
    fn operator_in_place(
        &mut self,
        receiver: &Value,
        symbol: &str,
        operand: Option<&Value>,
    ) -> Option<Value> {
        let mut members = self
            .binder
            .is_analysed(&receiver.ty)
            .then(|| self.lookup_member(&receiver.ty, symbol))?;
        members.retain(|found| !self.symbols.member(found.member).is(Modifiers::STATIC));
        let arguments = operand.into_iter().cloned().map(Passed::value).collect();
        self.call_one_of(&members, Some(receiver.clone()), arguments, Usage::IMPLICIT)
            .ok()?;
        Some(receiver.clone())
    }

    /// A compound assignment narrows its result by itself.
    fn store_back(&mut self, target: &Target<'a>, result: Value) -> Value {
        let ty = self.type_of(target);
        let result = if self.binder.int_type(&ty).is_some() {
            self.cast(result, &ty)
        } else {
            result
        };
        self.store(target, result)
    }

    pub(super) fn step(
        &mut self,
        operator: Operator,
        target: &'a Expr<'a>,
        gives_new_value: bool,
    ) -> Value {
        let target = self.target(target);
        let old = self.read(&target);
        let old = if gives_new_value { old } else { self.hold(old) };
        let symbol = if operator == Operator::Add {
            "++"
        } else {
            "--"
        };
        if let Some(changed) = self.operator_in_place(&old, symbol, None) {
            return changed;
        }
        let new = self.user_operator(symbol, std::slice::from_ref(&old));
        let new = new.unwrap_or_else(|| self.binary(operator, old.clone(), Value::int(1)));
        let new = self.store_back(&target, new);
        if gives_new_value { new } else { old }
    }

    fn deconstruction(&mut self, left: &'a Expr<'a>, right: &'a Expr<'a>) -> Value {
        let pieces = self.pieces(left);
        // A tuple that is written out needs no object.
        if let (Pieces::Tuple(pieces), ExprKind::Tuple(items)) = (&pieces, &right.kind)
            && pieces.len() == items.len()
        {
            let mut values = Vec::new();
            for (piece, item) in pieces.iter().zip(items) {
                let wanted = if let Pieces::Target(target) = piece {
                    self.type_of(target)
                } else {
                    Ty::Unknown
                };
                let value = self.value_for(&item.value, &wanted);
                values.push(self.hold(value));
            }
            pieces
                .iter()
                .zip(values)
                .for_each(|(piece, value)| self.assign_pieces(piece, value));
            return Value::unmodelled("a tuple", Ty::Unknown);
        }
        let value = self.value(right);
        self.assign_pieces(&pieces, value.clone());
        value
    }

    pub(super) fn assign_value(&mut self, left: &'a Expr<'a>, value: Value) {
        let pieces = self.pieces(left);
        self.assign_pieces(&pieces, value);
    }

    fn pieces(&mut self, left: &'a Expr<'a>) -> Pieces<'a> {
        with_stack(|| match &left.kind {
            ExprKind::Tuple(items) => {
                Pieces::Tuple(items.iter().map(|item| self.pieces(&item.value)).collect())
            }
            ExprKind::Declare(None, name) => Pieces::Declaration(name),
            _ => {
                let target = self.target(left);
                Pieces::Target(self.hold_target(target))
            }
        })
    }

    fn assign_pieces(&mut self, pieces: &Pieces<'a>, value: Value) {
        with_stack(|| match pieces {
            Pieces::Target(target) => drop(self.store(target, value)),
            Pieces::Declaration(name) => drop(self.declare_from(name, value)),
            Pieces::Tuple(pieces) => {
                let parts = self.deconstruct(value, pieces.len());
                pieces
                    .iter()
                    .zip(parts)
                    .for_each(|(piece, part)| self.assign_pieces(piece, part));
            }
        });
    }

    /// Takes a value apart, into this many values.
    pub(super) fn deconstruct(&mut self, value: Value, n_parts: usize) -> Vec<Value> {
        let value = self.materialize(value);
        let parts = self.parts(&value, n_parts).unwrap_or_else(|| {
            self.scoped(|lowerer| {
                let names =
                    (0..n_parts).map(|position| PART_NAMES.get(position).copied().unwrap_or("_"));
                let out = |name| Passed {
                    name: None,
                    ref_kind: RefKind::Out,
                    content: Content::Declaration(name),
                };
                lowerer.call_named(
                    value,
                    "Deconstruct",
                    names.clone().map(out).collect(),
                    Usage::IMPLICIT,
                );
                let parts = names.map(|name| match lowerer.scopes.lookup(name) {
                    Some(&Binding::Variable(variable)) => Target::Variable(variable),
                    _ => Target::Value(Value::unmodelled("a part", Ty::Unknown)),
                });
                parts.collect()
            })
        });
        let values = parts.iter().map(|part| {
            let part = self.read(part);
            self.materialize(part)
        });
        values.collect()
    }

    /// The parts of a value that has no `Deconstruct` method to run.
    fn parts(&mut self, value: &Value, n_parts: usize) -> Option<Vec<Target<'a>>> {
        let names: Vec<&'a str> = match &value.ty {
            Ty::Tuple(items) if items.len() == n_parts => {
                return Some(
                    items
                        .iter()
                        .enumerate()
                        .map(|(position, item)| tuple_item(value, position, item.0.clone()))
                        .collect(),
                );
            }
            ty if self.binder.library_name(ty) == Some("KeyValuePair") => vec!["Key", "Value"],
            Ty::Named(id, _)
                if self
                    .symbols
                    .definition(*id)
                    .modifiers
                    .has(Modifiers::RECORD) =>
            {
                let constructor = self
                    .binder
                    .primary_constructor(*id)
                    .filter(|_| self.symbols.members_named(*id, "Deconstruct").is_empty())?;
                self.symbols
                    .signature(constructor)
                    .parameters
                    .iter()
                    .map(|parameter| &*parameter.name)
                    .collect()
            }
            _ => return None,
        };
        (names.len() == n_parts).then(|| {
            names
                .into_iter()
                .map(|name| self.member_of(value.clone(), name, ""))
                .collect()
        })
    }
}
