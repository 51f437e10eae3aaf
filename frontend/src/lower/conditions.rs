//! Lowers conditions to branches, and joins the values of branches.

use prg_schema::facts::{BlockId, Exit, Op, Operand, Test, Type};
use prg_schema::source::MarkKind;

use super::Lowerer;
use super::comparisons::relate;
use super::graph::Wording;
use super::measures::{Condition, DraftTest};
use super::patterns::Subject;
use super::values::{Repr, Sharing, Value, decide, is_true, negate, not_null};
use crate::ast::{Expr, ExprKind, Operator, UnaryOperator, with_stack};
use crate::bind::{BOOL, STRING};
use crate::symbols::Ty;
use crate::syntax::TextRange;

/// A block that is left open, with the value that it gives.
pub(super) type Arm = (BlockId, Value);

impl<'a> Lowerer<'a> {
    /// Branches on a written condition, and records it for the measures. Gives its number.
    pub(super) fn condition(
        &mut self,
        condition: &'a Expr<'a>,
        yes: BlockId,
        no: BlockId,
    ) -> usize {
        let first = self.tests.len();
        self.branch(condition, yes, no, true);
        let tests = self.tests.split_off(first);
        self.conditions.push(Condition {
            tests,
            targets: vec![(yes, Some(true)), (no, Some(false))],
        });
        self.conditions.len() - 1
    }

    /// Ends the current block. Gives the outcome if there is only one. `favours` is the outcome of
    /// the whole condition that this part helps to bring about by being true.
    fn branch(
        &mut self,
        condition: &'a Expr<'a>,
        yes: BlockId,
        no: BlockId,
        favours: bool,
    ) -> Option<bool> {
        with_stack(|| match &condition.kind {
            ExprKind::Unary(UnaryOperator::Not, inner) if is_surely_bool(inner) => self
                .branch(inner, no, yes, !favours)
                .map(|outcome| !outcome),
            ExprKind::Binary(operator @ (Operator::AndAlso | Operator::OrElse), left, right) => {
                let (decisive, middle) = (*operator == Operator::OrElse, self.graph.block());
                let first = match decisive {
                    true => self.branch(left, yes, middle, favours),
                    false => self.branch(left, middle, no, favours),
                };
                self.graph.enter(middle);
                match (first, self.branch(right, yes, no, favours)) {
                    (Some(first), _) if first == decisive => Some(decisive),
                    (Some(_), second) => second,
                    (None, _) => None,
                }
            }
            ExprKind::Is(value, pattern) => {
                let subject = self.value(value);
                let subject = Subject {
                    value: self.materialize(subject),
                    range: Some(measured(value)),
                    favours,
                };
                self.pattern(&subject, pattern, no);
                self.graph.close(Exit::Jump(yes));
                None
            }
            _ => {
                let (test, draft) = self.test(condition);
                self.tests.push(DraftTest { favours, ..draft });
                self.branch_on(test, yes, no)
            }
        })
    }

    /// The test that a simple condition comes to, and what that reads.
    pub(super) fn test(&mut self, condition: &'a Expr<'a>) -> (Test, DraftTest) {
        let (test, measured_test, operands) = match &condition.kind {
            ExprKind::Binary(operator, left, right) if operator.is_comparison() => {
                let (a, b) = self.operands(left, right);
                let plain = |value: &Value| value.as_local().map_or(Operand::Null, Operand::Local);
                let written = relate(*operator, plain(&a), plain(&b));
                let result = self.comparison(*operator, a, b);
                let operands = match operator {
                    Operator::Greater | Operator::GreaterOrEqual => [right, left],
                    _ => [left, right],
                };
                (
                    self.as_test(result),
                    Some(written),
                    operands.map(|operand| Some(measured(operand))),
                )
            }
            ExprKind::Unary(UnaryOperator::Not, inner) => {
                let value = self.value(inner);
                let test = match self.user_operator("!", std::slice::from_ref(&value)) {
                    Some(result) => self.value_test(result),
                    None => negate(self.value_test(value)),
                };
                (test, None, [Some(measured(inner)), None])
            }
            _ => {
                let value = self.value(condition);
                (
                    self.value_test(value),
                    None,
                    [Some(measured(condition)), None],
                )
            }
        };
        (
            test,
            DraftTest {
                block: self.graph.current,
                test: measured_test.unwrap_or(test),
                operands,
                favours: true,
            },
        )
    }

    /// The test that a value is true.
    pub(super) fn value_test(&mut self, mut value: Value) -> Test {
        if self.binder.is_analysed(&value.ty)
            && self
                .binder
                .user_conversion(&value.shape(), &BOOL, false)
                .is_none()
        {
            value = self
                .user_operator("true", std::slice::from_ref(&value))
                .unwrap_or(value);
        }
        is_true(self.owned_operand(value, &BOOL))
    }

    pub(super) fn branch_on(&mut self, test: Test, yes: BlockId, no: BlockId) -> Option<bool> {
        let outcome = decide(test);
        self.graph.close(match outcome {
            Some(holds) => Exit::Jump(if holds { yes } else { no }),
            None => Exit::Branch(test, yes, no),
        });
        if outcome.is_some() {
            let current = self.graph.current;
            self.tests.pop_if(|test| test.block == current);
        }
        outcome
    }

    /// Goes on if the test holds, and else to `otherwise`.
    pub(super) fn guard(&mut self, test: Test, otherwise: BlockId) {
        let next = self.graph.block();
        self.branch_on(test, next, otherwise);
        self.graph.enter(next);
    }

    /// Goes on if there is a value, and gives it without the nullable around it.
    pub(super) fn guard_not_null(&mut self, value: Value, otherwise: BlockId) -> Value {
        if !self.may_be_null(&value) {
            return self.unwrapped(value);
        }
        let value = self.materialize(value);
        let operand = self.operand(&value);
        self.guard(not_null(operand), otherwise);
        self.unwrapped(value)
    }

    /// Enters an arm of a written branch, and marks it with what is then true.
    pub(super) fn enter_arm(&mut self, block: BlockId, condition: &Expr<'_>, holds: bool) {
        self.graph.enter(block);
        let wording = match &condition.kind {
            _ if holds => Wording::Code,
            ExprKind::Unary(UnaryOperator::Not, inner) => Wording::Other(inner.range),
            ExprKind::Name(_)
            | ExprKind::Member(..)
            | ExprKind::Invoke(..)
            | ExprKind::Index(..) => Wording::Negated(false),
            _ => Wording::Negated(true),
        };
        self.graph.mark(MarkKind::Branch, condition.range, wording);
    }

    /// The value of `&&`, `||` or `is`.
    pub(super) fn condition_value(&mut self, condition: &'a Expr<'a>) -> Value {
        let (yes, no, first) = (self.graph.block(), self.graph.block(), self.tests.len());
        let outcome = self.branch(condition, yes, no, true);
        self.tests.truncate(first);
        let arms = [(yes, true), (no, false)]
            .into_iter()
            .filter(|arm| outcome.is_none_or(|only| only == arm.1));
        let arms = arms.map(|(block, holds)| {
            self.graph.enter(block);
            (block, Value::constant(holds.into(), BOOL))
        });
        let arms = arms.collect();
        self.join(arms, &BOOL)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        values: [&'a Expr<'a>; 2],
        wanted: &Ty,
    ) -> Value {
        let (blocks, first) = ([self.graph.block(), self.graph.block()], self.tests.len());
        let outcome = self.branch(condition, blocks[0], blocks[1], true);
        self.tests.truncate(first);
        let mut arms = Vec::new();
        for (index, holds) in [true, false].into_iter().enumerate() {
            self.enter_arm(blocks[index], condition, holds);
            arms.extend(self.arm(values[index], wanted));
        }
        let chosen = outcome
            .filter(|_| arms.len() == 2)
            .map(|holds| arms[usize::from(!holds)].1.as_constant());
        match (self.join(arms, wanted), chosen) {
            (joined, Some(Some(constant))) if self.binder.int_type(&joined.ty).is_some() => {
                Value::constant(constant, joined.ty)
            }
            (joined, _) => joined,
        }
    }

    /// Lowers one of the values of a branching expression, unless it is a `throw`.
    pub(super) fn arm(&mut self, value: &'a Expr<'a>, wanted: &Ty) -> Option<Arm> {
        let result = self.value_for(value, wanted);
        (!matches!(value.kind, ExprKind::Throw(_))).then_some((self.graph.current, result))
    }

    pub(super) fn coalesce(
        &mut self,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        wanted: &Ty,
    ) -> Value {
        let (value, is_null) = (self.value(left), self.graph.block());
        let value = self.guard_not_null(value, is_null);
        let hint = if value.ty == Ty::Unknown {
            wanted.clone()
        } else {
            value.ty.clone()
        };
        let mut arms = vec![(self.graph.current, value)];
        self.graph.enter(is_null);
        arms.extend(self.arm(right, &hint));
        self.join(arms, wanted)
    }

    /// Lowers `owner?.access`, where `access` lowers what follows the `?`.
    pub(super) fn if_not_null(
        &mut self,
        owner: &'a Expr<'a>,
        access: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (receiver, is_null) = (self.value(owner), self.graph.block());
        let receiver = self.guard_not_null(receiver, is_null);
        self.receivers.push(receiver);
        let value = access(self);
        self.receivers.pop();
        if value.ty == Ty::Void {
            self.graph.continue_in(is_null);
            return value;
        }
        let present = (self.graph.current, value);
        self.graph.enter(is_null);
        self.join(vec![present, (is_null, Value::null())], &Ty::Unknown)
    }

    /// Converts the arms' values to one type, and goes on where the arms meet.
    pub(super) fn join(&mut self, mut arms: Vec<Arm>, wanted: &Ty) -> Value {
        if let [(block, _)] = arms[..]
            && let Some((_, value)) = arms.pop()
        {
            self.graph.current = block;
            self.graph.split();
            return value;
        }
        let shapes: Vec<_> = arms.iter().map(|arm| arm.1.shape()).collect();
        let common = self
            .binder
            .common_type(&shapes)
            .unwrap_or_else(|| wanted.clone());
        let is_guess =
            shapes.iter().any(|shape| shape.ty() == Some(&Ty::Unknown)) && common != STRING;
        // An arm of unknown type may be of a wider one than the others, or a base class.
        let held = match self.binder.fact_type(&common) {
            Type::Ref(_) if is_guess => Ty::Unknown,
            _ if common == Ty::Void => Ty::Unknown,
            _ => common,
        };
        let (result, end) = (self.temporary(&held), self.graph.block());
        let is_non_null = arms.iter().all(|arm| arm.1.is_non_null);
        for (block, value) in arms {
            self.graph.current = block;
            let value = self.convert(value, &held);
            let operand = self.operand(&value);
            self.emit(Op::Move(result, operand));
            self.graph.close(Exit::Jump(end));
        }
        self.graph.enter(end);
        let ty = if is_guess { Ty::Unknown } else { held };
        Value {
            repr: Repr::Operand(Operand::Local(result)),
            ty,
            is_non_null,
            sharing: Sharing::ReadOnly,
        }
    }

    /// A test that fails if `guarded` goes to the block that it is given, and else is the one it gives.
    pub(super) fn guarded_test(
        &mut self,
        guarded: impl FnOnce(&mut Self, BlockId) -> Test,
    ) -> Test {
        let (result, end) = (self.temporary(&BOOL), self.graph.block());
        self.emit(Op::Move(result, Operand::Int(0)));
        let test = guarded(self, end);
        self.emit(Op::Compare(result, test));
        self.graph.continue_in(end);
        is_true(Operand::Local(result))
    }
}

/// Whether the syntax alone rules out a type with a `!` of its own.
fn is_surely_bool(expression: &Expr<'_>) -> bool {
    match &expression.kind {
        ExprKind::Binary(operator, ..) => {
            operator.is_comparison() || matches!(operator, Operator::AndAlso | Operator::OrElse)
        }
        ExprKind::Is(..) | ExprKind::Unary(UnaryOperator::Not, _) => true,
        _ => false,
    }
}

/// The part of an operand that names what it reads: `n` of `n--` and of `(n = Read())`.
fn measured(operand: &Expr<'_>) -> TextRange {
    match &operand.kind {
        ExprKind::Assign(_, target, _) | ExprKind::Step(_, target, _) => target.range,
        _ => operand.range,
    }
}
