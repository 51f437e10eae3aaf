//! Machine arithmetic. A result is a linear sum only where it is shown not to wrap.

use prg_schema::facts::{BinaryOp, IntType};

use super::bounds::lower_bound;
use super::knowledge::Open;
use super::terms::{int_type, range};
use super::{Atom, Condition, Knowledge, Linear, Source, Terms, constant};

/// Longer sums would leave no room to subtract one from another.
const MAX_VALUE_TERMS: usize = 4;
const MAX_EXACT_DIVISOR: i128 = 1 << 16;

impl Knowledge {
    /// The result of an operation, wrapped to `ty`. `operands_fit` says that the operands are of
    /// that type too.
    pub fn compute(
        &mut self,
        terms: &mut Terms<'_>,
        (left, op, right): (Linear, BinaryOp, Linear),
        ty: IntType,
        operands_fit: bool,
    ) -> Linear {
        if let Some(exact) = linear_result(terms, &left, op, &right) {
            return self.wrap(terms, exact, ty);
        }
        let may_grow = matches!(
            op,
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl
        );
        let exact_type = if operands_fit && !may_grow {
            ty
        } else {
            IntType::I128
        };
        let source = Source::Operation(op, left, right, exact_type);
        let exact = terms.shared(source, int_type(exact_type));
        self.define(terms, exact);
        self.wrap(terms, exact.into(), ty)
    }

    pub fn wrap(&mut self, terms: &mut Terms<'_>, exact: Linear, ty: IntType) -> Linear {
        if ty == IntType::I128 {
            return exact;
        }
        let (low, high) = range(ty);
        if let Some(value) = exact.as_constant() {
            return constant((value - low).rem_euclid(high - low + 1) + low);
        }
        if self.at_least(terms, &exact, low) && self.at_most_if_sizes_fit(terms, &exact, high) {
            return exact;
        }
        let wrapped = terms.shared(Source::Wrapped(exact, ty), int_type(ty));
        self.define(terms, wrapped);
        wrapped.into()
    }

    /// Records that a value is in a type's range.
    pub fn confine(&mut self, terms: &Terms<'_>, value: &Linear, ty: IntType) {
        if value.as_constant().is_none() {
            let (low, high) = range(ty);
            self.learn(terms, value.shifted(-low));
            self.learn(terms, (-*value).shifted(high));
        }
    }

    /// Learns the laws of a wrapped sum or an operation that apply by now.
    pub(super) fn define(&mut self, terms: &mut Terms<'_>, atom: Atom) {
        let is_settled = match terms.source(atom) {
            Source::Wrapped(exact, ty) => self.define_wrapped(terms, atom.into(), &exact, ty),
            Source::Operation(op, left, right, _) => {
                self.define_operation(terms, atom.into(), (left, op, right))
            }
            _ => true,
        };
        if !is_settled {
            self.leave_open(Open::Definition(atom));
        }
    }

    /// A wrapped sum differs from the exact one by a multiple of the type's size. So where the
    /// difference is less than that size in one direction, it is none in that direction.
    fn define_wrapped(
        &mut self,
        terms: &mut Terms<'_>,
        wrapped: Linear,
        exact: &Linear,
        ty: IntType,
    ) -> bool {
        let (low, high) = range(ty);
        let Some(lost) = exact.minus(&wrapped) else {
            return true;
        };
        let never_underflows = self.at_least(terms, &lost, low - high);
        let never_overflows = self.at_most_if_sizes_fit(terms, &lost, high - low);
        if never_underflows {
            self.learn(terms, lost);
        }
        if never_overflows {
            self.learn(terms, -lost);
        }
        never_underflows && never_overflows
    }

    fn at_most_if_sizes_fit(&self, terms: &mut Terms<'_>, sum: &Linear, bound: i128) -> bool {
        if self.at_least(terms, &-*sum, -bound) {
            return true;
        }
        let fits = lower_bound(terms, &self.facts, &-*sum, -bound, true) >= -bound;
        terms.assumed_sizes_fit |= fits;
        fits
    }

    fn define_operation(
        &mut self,
        terms: &Terms<'_>,
        result: Linear,
        (left, op, right): (Linear, BinaryOp, Linear),
    ) -> bool {
        let left_least = self.least_up_to(terms, &left, 1);
        let right_least = self.least_up_to(terms, &right, 2);
        let divisor = match (op, right.as_constant()) {
            (BinaryOp::Shr, Some(bits @ 0..=64)) => Some(1 << bits),
            (BinaryOp::Div, Some(divisor @ 1..)) => Some(divisor),
            _ => None,
        };
        // Each law is a sum that is at least 0.
        let mut laws: Vec<Option<Linear>> = Vec::new();
        let between = |low: Linear, high: Linear| [result.minus(&low), high.minus(&result)];
        let zero = constant(0);
        match op {
            BinaryOp::Div | BinaryOp::Shr => {
                let is_shift = op == BinaryOp::Shr;
                let is_negative = left_least < 0 && self.at_least(terms, &-left, 0);
                let least_divisor = divisor.unwrap_or(if is_shift { 1 } else { right_least });
                let factor = least_divisor.clamp(1, MAX_EXACT_DIVISOR);
                let rest = result.times(factor).and_then(|whole| left.minus(&whole));
                if least_divisor >= 1 && left_least >= 0 {
                    laws.extend([Some(result), rest]);
                }
                if divisor == Some(factor) {
                    let below = if is_shift { 0 } else { factor - 1 };
                    let above = if is_negative && !is_shift {
                        0
                    } else {
                        factor - 1
                    };
                    laws.push(rest.map(|rest| rest.shifted(below)));
                    laws.push(rest.map(|rest| (-rest).shifted(above)));
                }
            }
            BinaryOp::Rem => {
                let is_negative = right_least < 1 && self.at_least(terms, &-right, 1);
                if right_least >= 1 || is_negative {
                    let largest = if is_negative { -right } else { right }.shifted(-1);
                    laws.extend(between(-largest, largest));
                }
                if left_least >= 0 {
                    laws.extend(between(zero, left));
                }
            }
            BinaryOp::And => {
                for (operand, least) in [(left, left_least), (right, right_least)] {
                    if least >= 0 {
                        laws.extend(between(zero, operand));
                    }
                }
            }
            BinaryOp::Or | BinaryOp::Xor if left_least >= 0 && right_least >= 0 => {
                laws.push(Some(result));
                laws.push(left.plus(&right).and_then(|sum| sum.minus(&result)));
                if op == BinaryOp::Or {
                    laws.extend([result.minus(&left), result.minus(&right)]);
                }
            }
            BinaryOp::Mul if left_least >= 0 && right_least >= 0 => {
                let most = |operand: Linear| self.least(terms, &-operand).checked_neg();
                let product = most(left)
                    .zip(most(right))
                    .and_then(|(a, b)| a.checked_mul(b));
                laws.push(product.and_then(|most| constant(most).minus(&result)));
                laws.push(Some(
                    result.shifted(-left_least.min(1) * right_least.min(1)),
                ));
            }
            _ => {}
        }
        for law in laws.into_iter().flatten() {
            self.learn(terms, law);
        }
        match op {
            BinaryOp::Div | BinaryOp::Rem => left_least >= 0 && right_least >= 1,
            BinaryOp::Shr => left_least >= 0,
            _ => true,
        }
    }
}

impl Terms<'_> {
    /// 1 if the condition holds, else 0.
    pub fn truth(&mut self, condition: Condition) -> Linear {
        match condition.sum().as_constant() {
            Some(value) => constant(condition.holds_at(value).into()),
            None => self
                .shared(Source::Truth(condition), int_type(IntType::Bool))
                .into(),
        }
    }
}

fn linear_result(terms: &Terms<'_>, left: &Linear, op: BinaryOp, right: &Linear) -> Option<Linear> {
    let is_truth =
        || terms.least(left, false) >= Some(0) && terms.least(&-*left, false) >= Some(-1);
    let exact = match (op, left.as_constant(), right.as_constant()) {
        (BinaryOp::Add, ..) => left.plus(right),
        (BinaryOp::Sub, ..) => left.minus(right),
        (BinaryOp::Mul, _, Some(factor)) => left.times(factor),
        (BinaryOp::Mul, Some(factor), _) => right.times(factor),
        (BinaryOp::Shl, _, Some(bits @ 0..64)) => left.times(1 << bits),
        (BinaryOp::Shr, Some(value), Some(bits @ 0..64)) => Some(constant(value >> bits)),
        (BinaryOp::Div, Some(left), Some(right)) => left.checked_div(right).map(constant),
        (BinaryOp::Rem, Some(left), Some(right)) => left.checked_rem(right).map(constant),
        (BinaryOp::And, Some(left), Some(right)) => Some(constant(left & right)),
        (BinaryOp::Or, Some(left), Some(right)) => Some(constant(left | right)),
        (BinaryOp::Xor, Some(left), Some(right)) => Some(constant(left ^ right)),
        (BinaryOp::Xor, _, Some(-1)) => Some((-*left).shifted(-1)),
        (BinaryOp::Xor, _, Some(1)) if is_truth() => Some((-*left).shifted(1)),
        _ => None,
    };
    exact.filter(|sum| sum.terms().count() <= MAX_VALUE_TERMS)
}
