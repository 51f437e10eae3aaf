//! Lowers an expression to its value, by handing each kind to the part that knows it.

use prg_schema::facts::{Effect, Op, Operand};

use super::Lowerer;
use super::comparisons::relate;
use super::invocations::Usage;
use super::values::{Repr, Sharing, Value};
use crate::ast::{Expr, ExprKind, Function, Operator, with_stack};
use crate::bind::{INT, STRING};
use crate::symbols::{Primitive, Ty};

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expression: &'a Expr<'a>) -> Value {
        self.value_for(expression, &Ty::Unknown)
    }

    pub(super) fn converted(&mut self, expression: &'a Expr<'a>, ty: &Ty) -> Value {
        let value = self.value_for(expression, ty);
        self.convert(value, ty)
    }

    /// Lowers an expression for its effects.
    pub(super) fn discard(&mut self, expression: &'a Expr<'a>) {
        self.start_statement(expression);
        match &expression.kind {
            ExprKind::Step(operator, target, _) => self.step(*operator, target, true),
            _ => self.value(expression),
        };
    }

    pub(super) fn start_statement(&mut self, expression: &Expr<'_>) {
        let is_call = matches!(
            expression.kind,
            ExprKind::Invoke(..) | ExprKind::IfNotNull(..)
        );
        self.statement_end = is_call.then_some(expression.range.end);
    }

    /// Lowers two operands in order.
    pub(super) fn operands(&mut self, left: &'a Expr<'a>, right: &'a Expr<'a>) -> (Value, Value) {
        let first = self.value(left);
        let first = if right.assigns {
            self.hold(first)
        } else {
            first
        };
        let second = self.value_for(right, &first.ty);
        (first, second)
    }

    /// `wanted` gives its type to an expression that has none of its own. It converts nothing.
    pub(super) fn value_for(&mut self, expression: &'a Expr<'a>, wanted: &Ty) -> Value {
        with_stack(|| match &expression.kind {
            ExprKind::Null => Value::null(),
            ExprKind::Integer(value, primitive) => {
                Value::constant(*value, Ty::Primitive(*primitive))
            }
            ExprKind::Real(primitive) => {
                Value::unmodelled("a real number", Ty::Primitive(*primitive))
            }
            ExprKind::Text(text) => Value::new(Repr::Text(text.clone()), STRING),
            ExprKind::Utf8Text(text) => {
                let byte = Ty::Primitive(Primitive::Byte);
                let bytes = text
                    .bytes()
                    .map(|unit| Value::constant(unit.into(), byte.clone()));
                let array = self.array_of(byte.clone(), bytes.collect());
                self.convert(array, &self.library_type("System.ReadOnlySpan`1", &[byte]))
            }
            ExprKind::Interpolated(parts) => {
                parts.iter().for_each(|part| drop(self.value(part)));
                Value::unmodelled("a formatted string", STRING).non_null()
            }
            ExprKind::This
            | ExprKind::Base
            | ExprKind::Receiver
            | ExprKind::Name(_)
            | ExprKind::Type(_)
            | ExprKind::Member(..)
            | ExprKind::Index(..)
            | ExprKind::Invoke(..)
            | ExprKind::Declare(..) => {
                let target = self.target(expression);
                self.read(&target)
            }
            ExprKind::IfNotNull(owner, access) => {
                self.if_not_null(owner, |lowerer| lowerer.value(access))
            }
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Step(operator, target, is_prefix) => self.step(*operator, target, *is_prefix),
            ExprKind::Binary(Operator::AndAlso | Operator::OrElse, ..) | ExprKind::Is(..) => {
                self.condition_value(expression)
            }
            ExprKind::Binary(Operator::Coalesce, left, right) => self.coalesce(left, right, wanted),
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = self.operands(left, right);
                self.binary(*operator, left, right)
            }
            ExprKind::Assign(operator, target, value) => self.assignment(*operator, target, value),
            ExprKind::Conditional(condition, yes, no) => {
                self.conditional(condition, [yes, no], wanted)
            }
            ExprKind::Switch(subject, cases) => self.switch_expression(subject, cases, wanted),
            ExprKind::As(value, ty) => self.try_cast(value, ty),
            ExprKind::Cast(ty, value) => self.written_cast(ty, value),
            ExprKind::Checked(is_checked, value) => {
                let outer = std::mem::replace(&mut self.is_checked, *is_checked);
                let value = self.value_for(value, wanted);
                self.is_checked = outer;
                value
            }
            ExprKind::Await(task) => self.awaited(task),
            ExprKind::Throw(exception) => {
                self.throw(Some(exception), expression.range);
                Value::void()
            }
            ExprKind::Ref(value) | ExprKind::Spread(value) => self.value(value),
            ExprKind::Default(None) => Value::new(Repr::Default, Ty::Unknown),
            ExprKind::Default(Some(ty)) => self.default_value(&self.resolve_type(ty)),
            ExprKind::SizeOf(ty) => self.size_of(&self.resolve_type(ty)),
            ExprKind::TypeOf(ty) => {
                let name = format!("typeof({})", self.symbols.display(&self.resolve_type(ty)));
                self.outside(
                    Effect::Query,
                    &name,
                    Vec::new(),
                    self.resolve_type("System.Type"),
                )
                .non_null()
                .shared(Sharing::Stored)
            }
            ExprKind::Range(start, end) => {
                start
                    .iter()
                    .chain(end)
                    .for_each(|bound| self.discard(bound));
                Value::unmodelled("a range", self.resolve_type("System.Range"))
            }
            ExprKind::Tuple(items) => self.tuple(items, wanted),
            ExprKind::New(creation) => self.creation(creation, wanted, expression.range),
            ExprKind::NewArray(creation) => self.array_creation(creation, wanted),
            ExprKind::Items(items) => self.collection(items, wanted),
            ExprKind::With(original, changes) => self.with_changes(original, changes),
            ExprKind::Anonymous(members) => {
                let members = members.iter().map(|member| self.value(member)).collect();
                self.opaque_object(members)
            }
            ExprKind::Lambda(function) => {
                self.closure(function);
                let n_parameters = function.parameters.as_ref().map(Vec::len);
                Value::new(
                    Repr::Function {
                        n_parameters,
                        has_effects: function.has_effects,
                    },
                    Ty::Unknown,
                )
            }
            ExprKind::Query(function) => {
                self.closure(function);
                let effect = if function.has_effects {
                    Effect::Anything
                } else {
                    Effect::Pure
                };
                self.outside(effect, "a query expression", Vec::new(), Ty::Unknown)
            }
            ExprKind::Unsupported => self.unsupported("syntax"),
        })
    }

    /// Nothing calls a lambda's unit, so it needs one only for the verdicts of its loops.
    fn closure(&mut self, function: &'a Function<'a>) {
        if function.has_loop {
            self.declare_function(function);
        }
    }

    pub(super) fn size_of(&mut self, ty: &Ty) -> Value {
        match (self.binder.int_type(ty), ty) {
            (_, Ty::Primitive(Primitive::NInt | Primitive::NUInt)) => {}
            (Some(int), _) => {
                return Value::int(
                    (int.range().end() - int.range().start()).ilog2() as usize / 8 + 1,
                );
            }
            (_, Ty::Primitive(Primitive::Float)) => return Value::int(4),
            (_, Ty::Primitive(Primitive::Double)) => return Value::int(8),
            _ => {}
        }
        let name = format!("sizeof({})", self.symbols.display(ty));
        let size = self.outside(Effect::Query, &name, Vec::new(), INT);
        let operand = self.operand(&size);
        self.emit(Op::Assume(relate(
            Operator::Greater,
            operand,
            Operand::Int(0),
        )));
        size
    }

    /// The result of a task. Awaiting a call that has a body is that call, and all else is a wait.
    pub(super) fn awaited(&mut self, task: &'a Expr<'a>) -> Value {
        let task = self.task(task);
        self.wait_for(task)
    }

    pub(super) fn wait_for(&mut self, task: Value) -> Value {
        match task.repr {
            Repr::Completed(result) => *result,
            _ => self.outside(
                Effect::Wait,
                "await",
                Vec::new(),
                self.binder.awaited(&task.ty).unwrap_or(Ty::Unknown),
            ),
        }
    }

    /// Lowers an expression that may be a task whose end is waited for at once.
    pub(super) fn task(&mut self, task: &'a Expr<'a>) -> Value {
        let completed = |result| Value::new(Repr::Completed(Box::new(result)), Ty::Unknown);
        let is_task_class =
            |owner: &Expr<'_>| matches!(owner.last_name(), Some("Task" | "ValueTask"));
        with_stack(|| match &task.kind {
            ExprKind::Invoke(callee, arguments) => match (&callee.kind, &arguments[..]) {
                (ExprKind::Member(inner, name), _)
                    if matches!(name.text, "ConfigureAwait" | "AsTask") =>
                {
                    self.task(inner)
                }
                (ExprKind::Member(owner, name), [result])
                    if name.text == "FromResult" && is_task_class(owner) =>
                {
                    completed(self.value(&result.value))
                }
                _ => {
                    let result = self.invoke(
                        callee,
                        arguments,
                        Usage {
                            is_awaited: true,
                            ..Usage::at(task.range)
                        },
                    );
                    self.read(&result)
                }
            },
            ExprKind::Member(owner, name)
                if name.text == "CompletedTask" && is_task_class(owner) =>
            {
                completed(Value::void())
            }
            ExprKind::New(creation)
                if creation.ty.is_some_and(|ty| ty.starts_with("ValueTask"))
                    && creation.arguments.len() == 1 =>
            {
                let inner = self.task(&creation.arguments[0].value);
                let is_result = !matches!(inner.repr, Repr::Completed(_))
                    && inner.ty != Ty::Unknown
                    && self.binder.awaited(&inner.ty).is_none();
                if is_result { completed(inner) } else { inner }
            }
            _ => self.value(task),
        })
    }
}
