//! Lowers unary and binary operators, and folds those of constants.

use prg_schema::facts::{BinaryOp, Effect, IntType, Op, Operand, Relation, Test, Type};

use super::Lowerer;
use super::arguments::{Content, Passed};
use super::comparisons::Compared;
use super::invocations::Usage;
use super::pointers::is_pointer;
use super::values::{Repr, Value, is_true, negate, wrap};
use crate::ast::{Expr, Operator, UnaryOperator};
use crate::bind::{BOOL, INT, STRING, int_type, is_open, promote};
use crate::symbols::{Found, Primitive, Ty};
use crate::syntax::{MemberKind, Modifiers};

/// Longer constant strings are not joined, so that a chain of `+` takes linear time.
const MAX_FOLDED_TEXT: usize = 4096;

impl<'a> Lowerer<'a> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &'a Expr<'a>) -> Value {
        let value = self.value(operand);
        let symbol = match operator {
            UnaryOperator::Plus => "+",
            UnaryOperator::Minus => "-",
            UnaryOperator::Not => "!",
            UnaryOperator::Complement => "~",
            UnaryOperator::FromEnd => {
                return Value::unmodelled("an index", self.resolve_type("System.Index"));
            }
            UnaryOperator::AddressOf => {
                return Value::unmodelled("a pointer", Ty::Pointer(value.ty.into()));
            }
            UnaryOperator::Dereference => {
                return Value::unmodelled(
                    "a read through a pointer",
                    self.binder.element_type(&value.ty),
                );
            }
        };
        self.user_operator(symbol, std::slice::from_ref(&value))
            .unwrap_or_else(|| self.plain_unary(operator, value))
    }

    fn plain_unary(&mut self, operator: UnaryOperator, value: Value) -> Value {
        if matches!(value.ty, Ty::Nullable(_)) {
            return self.lifted(vec![value], |lowerer, mut values| {
                lowerer.plain_unary(operator, values.remove(0))
            });
        }
        if operator == UnaryOperator::Not {
            let test = negate(self.value_test(value));
            return self.truth_value(test);
        }
        let Some(primitive) = self
            .numeric(&value)
            .filter(|&primitive| int_type(primitive).is_some())
        else {
            let ty = if self.binder.is_analysed(&value.ty) {
                Ty::Unknown
            } else {
                value.ty.clone()
            };
            return self.opaque_result("a unary operator", &[value], ty);
        };
        let promoted = match (
            promote((primitive, None), (Primitive::Int, Some(0))),
            operator,
        ) {
            (Some(Primitive::UInt), UnaryOperator::Minus)
                if value.as_constant() == Some(1 << 31) =>
            {
                Primitive::Int
            }
            (Some(Primitive::UInt), UnaryOperator::Minus) => Primitive::Long,
            (Some(Primitive::ULong), UnaryOperator::Minus) => Primitive::Long,
            (promoted, _) => promoted.unwrap_or(primitive),
        };
        let ty = if self.binder.is_enum(&value.ty) {
            value.ty.clone()
        } else {
            Ty::Primitive(promoted)
        };
        let (is_guess, operand) = (value.ty == Ty::Unknown, self.operand(&value));
        let result = match operator {
            UnaryOperator::Minus => {
                self.arithmetic(BinaryOp::Sub, Operand::Int(0), operand, ty, self.is_checked)
            }
            UnaryOperator::Complement => {
                self.arithmetic(BinaryOp::Sub, Operand::Int(-1), operand, ty, false)
            }
            _ => value.typed(ty),
        };
        if is_guess {
            result.typed(Ty::Unknown)
        } else {
            result
        }
    }

    /// Calls the operator that the operands' types declare, if there is one.
    pub(super) fn user_operator(&mut self, symbol: &str, operands: &[Value]) -> Option<Value> {
        // The compiler has its own operators for delegates, whatever their base classes declare.
        let is_delegate_base = |value: &Value| {
            let handle = self
                .symbols
                .definition_of(&value.ty)
                .map(|id| self.symbols.type_handle(id));
            handle.is_some_and(|it| {
                matches!(
                    it.split('@').next(),
                    Some("System.Delegate" | "System.MulticastDelegate")
                )
            })
        };
        if operands.iter().any(Value::is_null) && operands.iter().any(is_delegate_base) {
            return None;
        }
        let mut members = Vec::new();
        for operand in operands.iter().filter(|operand| {
            matches!(operand.ty, Ty::Named(..)) && !self.binder.is_enum(&operand.ty)
        }) {
            for found in self.lookup_member(&operand.ty, symbol) {
                let member = self.symbols.member(found.member);
                if member.kind == MemberKind::Operator
                    && member.is(Modifiers::STATIC)
                    && !members.contains(&found)
                {
                    members.push(found);
                }
            }
        }
        let is_checked = |found: &Found| self.symbols.member(found.member).is(Modifiers::CHECKED);
        let wants_checked = self.is_checked && members.iter().any(is_checked);
        members.retain(|found| is_checked(found) == wants_checked);
        if members.is_empty() {
            return None;
        }
        match self.call_one_of(
            &members,
            None,
            operands.iter().cloned().map(Passed::value).collect(),
            Usage::IMPLICIT,
        ) {
            Ok(result) => Some(self.read(&result)),
            Err(unbound) if unbound.is_ambiguous => {
                Some(self.opaque_result("an operator", operands, Ty::Unknown))
            }
            Err(_) => None,
        }
    }

    /// The result of an operator that is not modelled. One of the analysed code may write its operands.
    pub(super) fn opaque_result(
        &mut self,
        what: &'static str,
        operands: &[Value],
        ty: Ty,
    ) -> Value {
        let analysed = operands.iter().filter(|operand| {
            self.binder.is_analysed(&operand.ty) && self.binder.is_mutable(&operand.ty)
        });
        let handed: Vec<Operand> = analysed
            .filter_map(Value::as_local)
            .map(Operand::Local)
            .collect();
        self.outside(
            if handed.is_empty() {
                Effect::Pure
            } else {
                Effect::Call
            },
            what,
            handed,
            ty,
        )
    }

    /// Applies an operator to nullables: null if any of them is.
    pub(super) fn lifted(
        &mut self,
        values: Vec<Value>,
        apply: impl FnOnce(&mut Self, Vec<Value>) -> Value,
    ) -> Value {
        let is_null = self.graph.block();
        let values = values
            .into_iter()
            .map(|value| self.guard_not_null(value, is_null))
            .collect();
        let result = apply(self, values);
        let present = (self.graph.current, result);
        self.graph.enter(is_null);
        self.join(vec![present, (is_null, Value::null())], &Ty::Unknown)
    }

    /// The primitive that arithmetic sees: that of an enum, or the guess for an unresolved value.
    pub(super) fn numeric(&self, value: &Value) -> Option<Primitive> {
        match (&value.ty, self.held_as(value)) {
            (Ty::Unknown, Some(Type::Int(int))) => Some(match int {
                IntType::Bool => Primitive::Bool,
                IntType::U32 => Primitive::UInt,
                IntType::I64 => Primitive::Long,
                IntType::U64 => Primitive::ULong,
                _ => Primitive::Int,
            }),
            (Ty::Primitive(Primitive::String | Primitive::Object), _) => None,
            (Ty::Primitive(primitive), _) => Some(*primitive),
            (ty, _) => self.binder.integral(ty),
        }
    }

    /// Gives two arguments the types that they would have as the operands of a comparison.
    pub(super) fn guess_like_each_other(&mut self, arguments: &mut [Passed<'a>]) {
        if let [
            Passed {
                content: Content::Value(a),
                ..
            },
            Passed {
                content: Content::Value(b),
                ..
            },
        ] = arguments
        {
            *a = self.like(a.clone(), b);
            *b = self.like(b.clone(), a);
            for value in [a, b].into_iter().filter(|value| value.ty == Ty::Unknown) {
                value.ty = self.numeric(value).map_or(Ty::Unknown, Ty::Primitive);
            }
        }
    }

    /// Makes an operand a number, if the other is one and its own type allows that.
    pub(super) fn like(&mut self, value: Value, other: &Value) -> Value {
        let (None, Some(primitive)) = (self.numeric(&value), self.numeric(other)) else {
            return value;
        };
        let promoted = Ty::Primitive(
            promote((primitive, None), (Primitive::Int, Some(0))).unwrap_or(primitive),
        );
        if value.ty == Ty::Unknown && !value.is_null() && int_type(primitive).is_some() {
            return self.retyped(value, &promoted).typed(Ty::Unknown);
        }
        let targets = [
            promoted,
            Ty::Primitive(Primitive::UInt),
            Ty::Primitive(Primitive::Long),
            Ty::Primitive(Primitive::Double),
        ];
        let converts = |to: &&Ty| {
            self.binder.is_analysed(&value.ty)
                && self
                    .binder
                    .user_conversion(&value.shape(), to, false)
                    .is_some()
        };
        match targets.iter().find(converts) {
            Some(to) => self.convert(value, to),
            None => value,
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        if operator.is_comparison() {
            return match self.comparison(operator, left, right) {
                Compared::Test(test) => self.truth_value(test),
                Compared::Value(value) => value,
            };
        }
        if let Some(result) = self.user_operator(operator.symbol(), &[left.clone(), right.clone()])
        {
            return result;
        }
        let is_nullable = |value: &Value| matches!(value.ty, Ty::Nullable(_));
        let is_function = |value: &Value| {
            matches!(value.repr, Repr::Function { .. }) || self.binder.is_delegate(&value.ty)
        };
        match (&left.repr, &right.repr) {
            (Repr::Text(a), Repr::Text(b)) if a.len() + b.len() <= MAX_FOLDED_TEXT => {
                return Value::new(Repr::Text(format!("{a}{b}").into()), STRING);
            }
            _ if left.ty == STRING || right.ty == STRING => {
                return Value::unmodelled("a joined string", STRING).non_null();
            }
            _ if is_pointer(&left) || is_pointer(&right) => {
                return self.pointer_binary(operator, left, right);
            }
            _ if is_function(&left) || is_function(&right) => {
                return Value {
                    is_non_null: false,
                    ..Value::new(
                        Repr::Function {
                            n_parameters: None,
                            has_effects: true,
                        },
                        left.ty,
                    )
                };
            }

            _ if [&left, &right]
                .iter()
                .any(|value| value.ty == Ty::Nullable(BOOL.into())) =>
            {
                return self.three_valued(operator, left, right);
            }
            _ if is_nullable(&left) || is_nullable(&right) => {
                return self.lifted(vec![left, right], |lowerer, mut values| {
                    lowerer.binary(operator, values.remove(0), values.remove(0))
                });
            }
            _ => {}
        }
        let is_guess = left.ty == Ty::Unknown || (right.ty == Ty::Unknown && !operator.is_shift());
        // An unresolved operand may be a real number, which divides differently, or a string.
        let is_text = operator == Operator::Add
            && [&left, &right]
                .iter()
                .any(|value| value.ty == Ty::Primitive(Primitive::Char));
        if is_guess && (is_text || operator == Operator::Divide) {
            return self.opaque_result("an operator", &[], Ty::Unknown);
        }
        let left = self.like(left, &right);
        let right = self.like(
            right,
            &if operator.is_shift() {
                Value::int(0)
            } else {
                left.clone()
            },
        );
        let Some(ty) = self.result_type(operator, &left, &right) else {
            return self.unresolved_binary(operator, left, right);
        };
        if self.binder.int_type(&ty).is_none() {
            return Value::unmodelled("a real number", ty);
        }
        let result = self.integer_binary(operator, &left, &right, ty);
        if is_guess && result.ty != BOOL && result.as_local().is_some() {
            result.typed(Ty::Unknown)
        } else {
            result
        }
    }

    /// `&`, `|` or `^` of `bool?`, where one operand can decide although the other is null.
    fn three_valued(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let (ty, decided) = (Ty::Nullable(BOOL.into()), self.graph.block());
        let operands = [left, right].map(|value| {
            let value = if value.ty == Ty::Unknown {
                self.convert(value, &BOOL)
            } else {
                value
            };
            self.materialize(value)
        });
        let decisive = i128::from(operator == Operator::Or);
        for value in operands.iter().filter(|_| operator != Operator::Xor) {
            let test = Test(self.operand(value), Relation::Ne, Operand::Int(decisive));
            self.guard(test, decided);
        }
        let plain = self.lifted(operands.into(), |lowerer, mut values| {
            lowerer.binary(operator, values.remove(0), values.remove(0))
        });
        let plain = (self.graph.current, plain);
        self.graph.enter(decided);
        self.join(vec![plain, (decided, Value::constant(decisive, BOOL))], &ty)
    }

    fn result_type(&self, operator: Operator, left: &Value, right: &Value) -> Option<Ty> {
        let (a, b) = (self.numeric(left)?, self.numeric(right)?);
        let other = if operator.is_shift() {
            (Primitive::Int, Some(0))
        } else {
            (b, right.as_constant())
        };
        Some(
            match (
                self.binder.is_enum(&left.ty),
                self.binder.is_enum(&right.ty),
                operator,
            ) {
                (true, true, Operator::Subtract) => Ty::Primitive(a),
                (
                    true,
                    _,
                    Operator::Add
                    | Operator::Subtract
                    | Operator::And
                    | Operator::Or
                    | Operator::Xor,
                ) => left.ty.clone(),
                (_, true, Operator::Add | Operator::And | Operator::Or | Operator::Xor) => {
                    right.ty.clone()
                }
                _ if (a, b) == (Primitive::Bool, Primitive::Bool) => BOOL,
                _ => Ty::Primitive(promote(
                    (a, left.as_constant().filter(|_| !operator.is_shift())),
                    other,
                )?),
            },
        )
    }

    fn unresolved_binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let is_flags = |value: &Value| is_open(&value.ty) && value.as_local().is_some();
        match operator {
            Operator::And if is_flags(&left) && is_flags(&right) => {
                let operands = vec![self.operand(&left), self.operand(&right)];
                self.outside(Effect::Query, "operator &", operands, Ty::Unknown)
            }
            _ => self.opaque_result("an operator", &[left, right], Ty::Unknown),
        }
    }

    fn integer_binary(&mut self, operator: Operator, left: &Value, right: &Value, ty: Ty) -> Value {
        let (mut a, mut b) = (self.operand(left), self.operand(right));
        let is_wide = matches!(self.binder.int_type(&ty), Some(IntType::I64 | IntType::U64));
        if operator.is_shift() {
            let count = self.arithmetic(
                BinaryOp::And,
                b,
                Operand::Int(if is_wide { 63 } else { 31 }),
                INT,
                false,
            );
            b = self.operand(&count);
        }
        let op = match operator {
            Operator::Add => BinaryOp::Add,
            Operator::Subtract => BinaryOp::Sub,
            Operator::Multiply => BinaryOp::Mul,
            Operator::Divide => BinaryOp::Div,
            Operator::Remainder => BinaryOp::Rem,
            Operator::And => BinaryOp::And,
            Operator::Or => BinaryOp::Or,
            Operator::Xor => BinaryOp::Xor,
            Operator::ShiftLeft => BinaryOp::Shl,
            _ => BinaryOp::Shr,
        };
        if operator == Operator::UnsignedShiftRight {
            let unsigned = Ty::Primitive(if is_wide {
                Primitive::ULong
            } else {
                Primitive::UInt
            });
            let unsigned = self.convert(Value::new(Repr::Operand(a), ty.clone()), &unsigned);
            a = self.operand(&unsigned);
        }
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.require(is_true(b), "System.DivideByZeroException");
        }
        self.arithmetic(
            op,
            a,
            b,
            ty,
            self.is_checked && matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul),
        )
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: Ty,
        is_checked: bool,
    ) -> Value {
        if let (Operand::Int(a), Operand::Int(b), Some(int)) =
            (left, right, self.binder.int_type(&ty))
            && let Some(exact) = fold(op, a, b)
            && (!is_checked || int.range().contains(&exact))
        {
            return Value::constant(wrap(exact, int), ty);
        }
        if !is_checked {
            return self.compute(ty, |local| Op::Binary(local, op, left, right));
        }
        let exact = self.graph.local(Type::Int(IntType::I128));
        self.emit(Op::Binary(exact, op, left, right));
        self.narrowed(Value::local(exact, ty.clone()), &ty, true)
    }
}

fn fold(op: BinaryOp, a: i128, b: i128) -> Option<i128> {
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => a.checked_rem(b)?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a.checked_shl(b.try_into().ok()?)?,
        BinaryOp::Shr => a.checked_shr(b.try_into().ok()?)?,
    })
}
