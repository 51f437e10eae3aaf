//! Lowers `==`, `<` and their like.

use prg_schema::facts::{Effect, Operand, Relation, Test};

use super::Lowerer;
use super::arguments::Passed;
use super::invocations::Usage;
use super::pointers::is_pointer;
use super::values::{Repr, Sharing, Value, always};
use crate::ast::Operator;
use crate::bind::{BOOL, STRING, int_type, is_open};
use crate::symbols::{Primitive, Ty};
use crate::syntax::Modifiers;

pub(super) enum Compared {
    Test(Test),
    /// What an operator of the analysed code gave.
    Value(Value),
}

impl Lowerer<'_> {
    pub(super) fn as_test(&mut self, compared: Compared) -> Test {
        match compared {
            Compared::Test(test) => test,
            Compared::Value(value) => self.value_test(value),
        }
    }

    pub(super) fn comparison(&mut self, operator: Operator, left: Value, right: Value) -> Compared {
        let left = if left.repr == Repr::Default {
            self.default_value(&right.ty)
        } else {
            left
        };
        let right = if right.repr == Repr::Default {
            self.default_value(&left.ty)
        } else {
            right
        };
        if let Some(result) = self.user_operator(operator.symbol(), &[left.clone(), right.clone()])
        {
            return Compared::Value(result);
        }
        if is_pointer(&left) || is_pointer(&right) {
            let (left, right) = (self.address(left), self.address(right));
            return self.comparison(operator, left, right);
        }
        let outcome =
            |is_equal: bool| Compared::Test(always(is_equal == (operator == Operator::Equal)));
        let inner = |value: &Value| match &value.ty {
            Ty::Nullable(inner) => Some((**inner).clone()),
            _ => None,
        };
        let is_text = |value: &Value| matches!(value.ty, STRING | Ty::Unknown);
        match (&left.repr, &right.repr) {
            (Repr::Text(a), Repr::Text(b)) => return outcome(a == b),
            _ if left.is_null() || right.is_null() => {
                if !operator.is_equality() || left.is_non_null || right.is_non_null {
                    return Compared::Test(always(operator == Operator::NotEqual));
                }
                return Compared::Test(relate(operator, self.operand(&left), self.operand(&right)));
            }
            _ if is_text(&left) && is_text(&right) && (left.ty == STRING || right.ty == STRING) => {
                let members = self.lookup_member(&STRING, operator.symbol());
                let operands = [left, right].map(|text| Passed::value(self.convert(text, &STRING)));
                return Compared::Value(
                    match self.call_one_of(&members, None, operands.into(), Usage::IMPLICIT) {
                        Ok(result) => self.read(&result),
                        Err(_) => Value::unmodelled("a comparison", BOOL),
                    },
                );
            }
            _ if inner(&left).or(inner(&right)).is_some_and(|inner| {
                !operator.is_equality() || self.binder.int_type(&inner).is_none()
            }) =>
            {
                return self.lifted_comparison(operator, left, right);
            }
            _ => {}
        }
        let left = self.like(left, &right);
        let right = self.like(right, &left);
        let is_integer = |value: &Value| self.numeric(value).and_then(int_type).is_some();
        let is_exact = match operator.is_equality() {
            true => [&left, &right]
                .into_iter()
                .all(|value| is_integer(value) || self.has_identity(value)),
            false => is_integer(&left) && is_integer(&right),
        };
        if is_exact {
            return Compared::Test(relate(operator, self.operand(&left), self.operand(&right)));
        }
        let is_stable = |value: &Value| {
            matches!(value.repr, Repr::Operand(_)) && (is_open(&value.ty) || is_integer(value))
        };
        Compared::Value(
            if is_stable(&left) && is_stable(&right) && !operator.is_equality() {
                let operands = vec![self.operand(&left), self.operand(&right)];
                self.outside(
                    Effect::Query,
                    &format!("operator {}", operator.symbol()),
                    operands,
                    BOOL,
                )
            } else {
                self.outside(Effect::Pure, "a comparison", Vec::new(), BOOL)
            },
        )
    }

    fn lifted_comparison(&mut self, operator: Operator, left: Value, right: Value) -> Compared {
        if operator.is_equality() {
            return Compared::Value(self.opaque_result("a comparison", &[left, right], BOOL));
        }
        Compared::Test(self.guarded_test(|lowerer, is_null| {
            let (left, right) = (
                lowerer.guard_not_null(left, is_null),
                lowerer.guard_not_null(right, is_null),
            );
            let compared = lowerer.comparison(operator, left, right);
            lowerer.as_test(compared)
        }))
    }

    /// Whether `==` on it compares what the facts hold: a reference, or an integer in disguise.
    fn has_identity(&self, value: &Value) -> bool {
        match &value.ty {
            _ if !matches!(value.repr, Repr::Operand(_)) => false,
            Ty::Primitive(primitive) => matches!(primitive, Primitive::Object | Primitive::String),
            Ty::Named(id, _) => {
                let is_record = self
                    .symbols
                    .definition(*id)
                    .modifiers
                    .has(Modifiers::RECORD);
                !is_record
                    && !self.binder.is_struct(&value.ty)
                    && !self.binder.is_delegate(&value.ty)
            }
            Ty::Tuple(_) => false,
            // A new object of an outside type may equal another.
            ty => {
                !(is_open(ty)
                    && value.is_non_null
                    && value.sharing == Sharing::Fresh
                    && value.as_local().is_some())
            }
        }
    }
}

pub(super) fn relate(operator: Operator, left: Operand, right: Operand) -> Test {
    match operator {
        Operator::Less => Test(left, Relation::Lt, right),
        Operator::LessOrEqual => Test(left, Relation::Le, right),
        Operator::Greater => Test(right, Relation::Lt, left),
        Operator::GreaterOrEqual => Test(right, Relation::Le, left),
        Operator::NotEqual => Test(left, Relation::Ne, right),
        _ => Test(left, Relation::Eq, right),
    }
}
