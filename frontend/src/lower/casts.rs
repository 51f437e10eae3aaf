//! Lowers conversions, and gives a value whose type did not resolve the one that its use implies.

use prg_schema::facts::{Effect, IntType, Local, Op, Operand, Relation, Test, Type};

use super::Lowerer;
use super::arguments::Passed;
use super::invocations::Usage;
use super::values::{INVALID_OPERATION, OVERFLOW, Repr, Sharing, Value, is_true, not_null, wrap};
use crate::ast::Expr;
use crate::bind::{BOOL, Conversion, INT, OBJECT, STRING, is_open};
use crate::symbols::{Primitive, Ty};
use crate::syntax::TypeKind;

impl<'a> Lowerer<'a> {
    /// Converts implicitly.
    pub(super) fn convert(&mut self, value: Value, to: &Ty) -> Value {
        self.conversion(value, to, false)
    }

    pub(super) fn cast(&mut self, value: Value, to: &Ty) -> Value {
        self.conversion(value, to, true)
    }

    /// Converts, and copies a struct that has another owner.
    pub(super) fn owned_operand(&mut self, value: Value, to: &Ty) -> Operand {
        let value = self.convert(value, to);
        let value = self.owned(value);
        self.operand(&value)
    }

    pub(super) fn written_cast(&mut self, ty: &'a str, value: &'a Expr<'a>) -> Value {
        // The grammar reads `(a) - b` as a cast if it cannot know better.
        if self.scopes.lookup(ty).is_some()
            && !matches!(self.resolve_type(ty), Ty::Named(..))
            && value
                .range
                .of(self.text())
                .starts_with(['-', '+', '*', '&'])
        {
            self.discard(value);
            return self.unsupported("cast");
        }
        let ty = self.resolve_type(ty);
        let value = self.value_for(value, &ty);
        self.cast(value, &ty).typed(ty)
    }

    /// Lowers `as`.
    pub(super) fn try_cast(&mut self, value: &'a Expr<'a>, ty: &str) -> Value {
        let (value, ty, is_other) = (self.value(value), self.resolve_type(ty), self.graph.block());
        let value = self.materialize(value);
        let inner = if let Ty::Nullable(inner) = &ty {
            inner
        } else {
            &ty
        };
        let test = self.type_test(&value, inner);
        self.guard(test, is_other);
        let matched = (self.graph.current, value.typed(ty.clone()));
        self.graph.enter(is_other);
        self.join(
            vec![matched, (is_other, Value::null().typed(ty.clone()))],
            &ty,
        )
        .typed(ty)
    }

    fn conversion(&mut self, value: Value, to: &Ty, is_cast: bool) -> Value {
        match (&value.repr, &value.ty, to) {
            (_, _, Ty::Unknown | Ty::Void) => return value,
            (Repr::Default, ..) => return self.default_value(to),
            (_, from, _) if from == to => return value,
            (Repr::Function { .. }, ..) => return value.typed(to.clone()),
            (_, Ty::Void, _) => return Value::unmodelled("void", to.clone()),
            _ => {}
        }
        if let Some(converted) = self.user_converted(&value, to, is_cast) {
            return converted;
        }
        let is_real = |ty: &Ty| {
            matches!(
                ty,
                Ty::Primitive(Primitive::Float | Primitive::Double | Primitive::Decimal)
            )
        };
        match (&value.ty, to) {
            (Ty::Pointer(_), _) | (_, Ty::Pointer(_)) => self.convert_pointer(value, to),
            _ if value.is_null() && self.binder.int_type(to).is_none() => value.typed(to.clone()),
            (Ty::Nullable(from), Ty::Nullable(inner))
                if from != inner && self.binder.int_type(from).is_some() =>
            {
                self.lifted(vec![value], |lowerer, mut values| {
                    lowerer.conversion(values.remove(0), inner, is_cast)
                })
            }
            (Ty::Nullable(_) | Ty::Unknown | &OBJECT, Ty::Nullable(_)) => value.typed(to.clone()),
            (_, Ty::Nullable(inner)) => self.conversion(value, inner, is_cast).typed(to.clone()),
            (Ty::Nullable(_), _) if self.symbols.is_value_type(to) == Some(true) => {
                let value = self.materialize(value);
                let test = not_null(self.operand(&value));
                self.require(test, INVALID_OPERATION);
                let value = self.unwrapped(value);
                self.conversion(value, to, is_cast)
            }
            (from, _) if is_real(to) || (is_real(from) && *to != OBJECT) => {
                Value::unmodelled("a real number", to.clone())
            }
            _ if self.binder.int_type(to).is_some() => self.convert_to_integer(value, to, is_cast),
            (Ty::Tuple(from), Ty::Tuple(items)) if from.len() == items.len() => {
                self.convert_tuple(value, items)
            }
            _ => self.convert_to_reference(value, to, is_cast),
        }
    }

    fn user_converted(&mut self, value: &Value, to: &Ty, is_cast: bool) -> Option<Value> {
        let shape = value.shape();
        let found = self.binder.user_conversion(&shape, to, is_cast)?;
        if self.binder.standard_conversion(&shape, to) >= Conversion::Implicit {
            return None;
        }
        let result = self
            .call_one_of(
                &[found],
                None,
                vec![Passed::value(value.clone())],
                Usage::IMPLICIT,
            )
            .ok()?;
        let result = self.read(&result);
        Some(match self.binder.int_type(&result.ty) {
            Some(_) => self.convert(result, to),
            None => result.typed(to.clone()),
        })
    }

    fn convert_to_integer(&mut self, mut value: Value, to: &Ty, is_cast: bool) -> Value {
        let (Some(int), Repr::Operand(operand)) = (self.binder.int_type(to), value.repr.clone())
        else {
            return Value::unmodelled("a number", to.clone());
        };
        match (operand, self.held_as(&value).cloned()) {
            (Operand::Int(constant), _) => return Value::constant(wrap(constant, int), to.clone()),
            (_, Some(Type::Int(_))) => {}
            (_, Some(Type::Any)) if is_open(&value.ty) => {
                // A narrow cast says little of what is cast, so the guess is at least an `int`.
                let guess = match int {
                    IntType::Bool => BOOL,
                    _ if !is_cast || self.binder.is_enum(to) => to.clone(),
                    IntType::U32 | IntType::I64 | IntType::U64 => Ty::Primitive(Primitive::Long),
                    _ => INT,
                };
                value = self.retyped(value, &guess);
            }
            (_, Some(Type::Any)) => {
                self.dereference(&value);
                self.may_throw("a cast");
                return self.retyped(value, to);
            }
            _ if self.binder.is_analysed(&value.ty) => {
                return self.outside(Effect::Call, "a conversion", vec![operand], to.clone());
            }
            _ => return Value::unmodelled("a number", to.clone()),
        }
        self.narrowed(value, to, self.is_checked && is_cast)
    }

    /// Wraps an integer to this type, or throws if `is_checked` and it does not fit.
    pub(super) fn narrowed(&mut self, value: Value, to: &Ty, is_checked: bool) -> Value {
        let (Some(int), Some(&Type::Int(held))) = (self.binder.int_type(to), self.held_as(&value))
        else {
            return value.typed(to.clone());
        };
        let (low, high) = int.range().into_inner();
        let (may_be_low, may_be_high) = (*held.range().start() < low, *held.range().end() > high);
        if !may_be_low && !may_be_high {
            return value.typed(to.clone());
        }
        let operand = self.operand(&value);
        if is_checked && may_be_low {
            self.require(Test(Operand::Int(low), Relation::Le, operand), OVERFLOW);
        }
        if is_checked && may_be_high {
            self.require(Test(operand, Relation::Le, Operand::Int(high)), OVERFLOW);
        }
        self.compute(to.clone(), |local| Op::Convert(local, operand))
    }

    fn convert_to_reference(&mut self, value: Value, to: &Ty, is_cast: bool) -> Value {
        let is_integer =
            value.as_constant().is_some() || matches!(self.held_as(&value), Some(Type::Int(_)));
        let wanted = self.binder.fact_type(to);
        let is_reinterpreted = match (self.held_as(&value), &wanted) {
            _ if is_integer => wanted != Type::Any,
            // What turns one of these into the other is an operator that did not resolve.
            (Some(Type::Ref(_)) | None, Type::Ref(_)) => {
                (self.binder.is_struct(to)
                    && self.binder.kind(&value.ty) != Some(TypeKind::Interface))
                    || (*to == STRING && self.binder.is_analysed(&value.ty))
            }
            _ => false,
        };
        if is_reinterpreted && self.binder.class_name(&value.ty) != self.binder.class_name(to) {
            return self.outside(Effect::Pure, "a conversion", Vec::new(), to.clone());
        }
        // Boxing copies.
        let mut value = if self.binder.is_struct(to) {
            value
        } else {
            self.owned(value)
        };
        if is_cast && self.binder.standard_conversion(&value.shape(), to) < Conversion::Implicit {
            value = self.materialize(value);
            self.check_cast(&value, to);
        }
        match (self.held_as(&value), wanted) {
            (Some(Type::Any), Type::Ref(_)) => self.retyped(value, to),
            (Some(Type::Ref(_)), Type::Ref(_)) if is_cast => self.retyped(value, to),
            _ => value.typed(to.clone()),
        }
    }

    fn check_cast(&mut self, value: &Value, to: &Ty) {
        if !self.has_own_class(to) || is_open(&value.ty) {
            return self.may_throw("a cast");
        }
        let end = self.graph.block();
        let (value, class) = (
            self.guard_not_null(value.clone(), end),
            self.binder.class_name(to),
        );
        let operand = self.operand(&value);
        let fits = self.compute(BOOL, |local| Op::Is(local, operand, class));
        let fits = self.operand(&fits);
        self.require(is_true(fits), "System.InvalidCastException");
        self.graph.continue_in(end);
    }

    /// Keeps the way to a handler open for a check that the facts cannot make.
    pub(super) fn may_throw(&mut self, what: &str) {
        if self.graph.handler.is_some() {
            self.outside(Effect::Pure, what, Vec::new(), Ty::Void);
        }
    }

    /// The value of a nullable that is known to have one.
    pub(super) fn unwrapped(&mut self, value: Value) -> Value {
        match value.ty.clone() {
            Ty::Nullable(inner) if self.binder.is_struct(&inner) => {
                self.retyped(value, &inner).shared(Sharing::ReadOnly)
            }
            Ty::Nullable(inner) => self.retyped(value, &inner),
            _ => value,
        }
        .non_null()
    }

    /// The same value, known to be of this type, in a local that says so.
    pub(super) fn retyped(&mut self, value: Value, ty: &Ty) -> Value {
        let (Some(local), wanted) = (value.as_local(), self.binder.fact_type(ty)) else {
            return value.typed(ty.clone());
        };
        self.guess(local, &wanted);
        match (&self.graph.locals[local as usize], &wanted) {
            (_, Type::Any) => value.typed(ty.clone()),
            (held, _) if *held == wanted => value.typed(ty.clone()),
            (Type::Int(_), Type::Int(_)) => self.narrowed(value, ty, false),
            (Type::Int(_), _) | (Type::Ref(_), Type::Int(_)) => {
                Value::unmodelled("a conversion", ty.clone())
            }
            _ => {
                let sharing = if value.sharing == Sharing::Variable {
                    Sharing::Stored
                } else {
                    value.sharing
                };
                let moved =
                    self.compute(ty.clone(), |result| Op::Move(result, Operand::Local(local)));
                Value {
                    is_non_null: value.is_non_null,
                    sharing,
                    ..moved
                }
            }
        }
    }

    /// Types a local whose type did not resolve. A variable has other uses, so it is typed only as
    /// an integer, and no narrower than an `int`.
    fn guess(&mut self, local: Local, ty: &Type) {
        let is_variable = matches!(self.guessable.get(&local), Some(Some(_)));
        let ty = match ty {
            Type::Any => return,
            Type::Int(IntType::I8 | IntType::U8 | IntType::I16 | IntType::U16) if is_variable => {
                &Type::Int(IntType::I32)
            }
            Type::Ref(_) | Type::Address if is_variable => {
                self.guessable.remove(&local);
                return;
            }
            _ => ty,
        };
        let mut next = Some(local);
        while let Some((local, source)) = next.and_then(|local| self.guessable.remove_entry(&local))
        {
            self.graph.locals[local as usize] = ty.clone();
            next = source;
        }
    }

    /// The operand to move into a variable, whose local may have a guessed type.
    pub(super) fn fitted(&mut self, value: &Value, variable: Local) -> Operand {
        let operand = self.operand(value);
        let wanted = self.graph.locals[variable as usize].clone();
        if let Operand::Local(local) = operand {
            self.guess(local, &wanted);
        }
        let held = value
            .as_local()
            .map(|local| self.graph.locals[local as usize].clone());
        let fits = match (&wanted, operand, held) {
            (Type::Any, ..) => {
                // Whatever is assigned must fit the type that is guessed later.
                let is_new_unknown = value.ty == Ty::Unknown
                    && value.sharing == Sharing::Fresh
                    && self.held_as(value) == Some(&Type::Any);
                if !is_new_unknown
                    && !value
                        .as_constant()
                        .is_some_and(|constant| (0..=1).contains(&constant))
                {
                    self.guessable.remove(&variable);
                }
                true
            }
            (Type::Int(int), Operand::Int(constant), _) => int.range().contains(&constant),
            (Type::Int(int), _, Some(Type::Int(held))) => {
                int.range().contains(held.range().start())
                    && int.range().contains(held.range().end())
            }
            (Type::Int(_), Operand::Null, _)
            | (Type::Int(_), _, Some(Type::Ref(_)))
            | (_, Operand::Int(_), _)
            | (_, _, Some(Type::Int(_))) => false,
            _ => true,
        };
        if fits {
            return operand;
        }
        let unknown = self.graph.local(wanted);
        self.emit(Op::Outside(
            Some(unknown),
            Effect::Pure,
            "a conversion".into(),
            Vec::new(),
        ));
        Operand::Local(unknown)
    }
}
