//! Lowers patterns and type tests.

use prg_schema::facts::{BlockId, Effect, Exit, Op, Operand, Relation, Test, Type};

use super::Lowerer;
use super::comparisons::relate;
use super::measures::DraftTest;
use super::names::Meaning;
use super::scopes::Binding;
use super::values::{Value, always, is_true, not_null};
use crate::ast::{Expr, ObjectPattern, Operator, Pattern, with_stack};
use crate::bind::{BOOL, Conversion, OBJECT, REFERENCE_ARRAY, STRING, Shape, TUPLE, is_open};
use crate::symbols::{Found, Ty};
use crate::syntax::{Modifiers, TextRange};

/// What a pattern is matched against.
pub(super) struct Subject {
    pub value: Value,
    /// Its source, if it can be a measure.
    pub range: Option<TextRange>,
    /// The outcome of the whole condition that a match favours.
    pub favours: bool,
}

impl Subject {
    fn part(&self, value: Value) -> Self {
        Self {
            value,
            range: None,
            favours: self.favours,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Goes on if the subject matches, and else to `fail`.
    pub(super) fn pattern(&mut self, subject: &Subject, pattern: &'a Pattern<'a>, fail: BlockId) {
        with_stack(|| match pattern {
            Pattern::Any(variable) => self.bind_variable(*variable, subject.value.clone()),
            Pattern::Constant(constant) => self.constant_pattern(subject, constant, fail),
            Pattern::Relation(operator, bound) => {
                let bound = self.value(bound);
                self.compare_subject(subject, *operator, bound, fail);
            }
            Pattern::Not(inner) => {
                let success = self.graph.block();
                let inverted = Subject {
                    value: subject.value.clone(),
                    favours: !subject.favours,
                    ..*subject
                };
                self.pattern(&inverted, inner, success);
                self.graph.close(Exit::Jump(fail));
                self.graph.enter(success);
            }
            Pattern::And(first, second) => {
                self.pattern(subject, first, fail);
                self.pattern(subject, second, fail);
            }
            Pattern::Or(first, second) => {
                let (other, success) = (self.graph.block(), self.graph.block());
                self.pattern(subject, first, other);
                self.graph.close(Exit::Jump(success));
                self.graph.enter(other);
                self.pattern(subject, second, fail);
                self.graph.continue_in(success);
            }
            Pattern::Object(object) => self.object_pattern(subject, object, fail),
            Pattern::List(items, variable) => {
                self.list_pattern(subject, items, fail);
                self.bind_variable(*variable, subject.value.clone());
            }
            Pattern::Slice(inner) => self.pattern(subject, inner, fail),
        });
    }

    fn bind_variable(&mut self, variable: Option<&'a str>, value: Value) {
        if let Some(name) = variable {
            self.declare_from(name, value);
        }
    }

    /// Notes that the branch which ends the current block reads the subject.
    fn note_test(&mut self, subject: &Subject, operator: Operator, holds: Test, fail: BlockId) {
        let operand = subject
            .value
            .as_local()
            .map_or(Operand::Null, Operand::Local);
        let test = relate(operator, operand, Operand::Null);
        self.tests.push(DraftTest {
            block: self.graph.current,
            test,
            operands: [subject.range; 2],
            favours: subject.favours,
        });
        self.guard(holds, fail);
    }

    fn constant_pattern(&mut self, subject: &Subject, constant: &'a Expr<'a>, fail: BlockId) {
        // A bare name that did not resolve is more likely a type than a constant, unless integers are matched.
        let is_type_like =
            self.binder.int_type(&subject.value.ty).is_none() && subject.value.ty != STRING;
        if let Some(ty) = is_type_like.then(|| self.type_named(constant)).flatten() {
            return drop(self.type_pattern(subject, &ty, fail));
        }
        let constant = match self.meaning(constant) {
            Meaning::Type(ty) => return drop(self.type_pattern(subject, &ty, fail)),
            Meaning::Outside(name) if is_type_like => {
                return drop(self.type_pattern(
                    subject,
                    &Ty::Unresolved(name.into(), [].into()),
                    fail,
                ));
            }
            meaning => self.value_of(meaning),
        };
        if constant.is_null() {
            let test = Test(self.operand(&subject.value), Relation::Eq, Operand::Null);
            return self.note_test(subject, Operator::Equal, test, fail);
        }
        self.compare_subject(subject, Operator::Equal, constant, fail);
    }

    /// The type that a name in a pattern means, although a member or variable has that name, too.
    fn type_named(&self, name: &'a Expr<'a>) -> Option<Ty> {
        let last = name.last_name()?;
        let is_hidden_by = |found: &Found| !self.symbols.member(found.member).is(Modifiers::CONST);
        let is_hidden = name.as_name().is_some()
            && (matches!(self.scopes.lookup(last), Some(Binding::Variable(_)))
                || !self.enclosing_members(last, is_hidden_by).is_empty());
        let is_constant = matches!(self.scopes.lookup(last), Some(Binding::Constant(_)));
        Some(self.resolve_type(name.range.of(self.text())))
            .filter(|ty| !is_constant && (is_hidden || (name.as_name().is_none() && !is_open(ty))))
    }

    fn compare_subject(
        &mut self,
        subject: &Subject,
        operator: Operator,
        constant: Value,
        fail: BlockId,
    ) {
        let mut value = subject.value.clone();
        let is_boxed = matches!(
            value.ty,
            OBJECT | Ty::TypeParameter(..) | Ty::MethodParameter(..)
        );
        if is_boxed && !is_open(&constant.ty) {
            value = self.type_pattern(subject, &constant.ty, fail);
        }
        let result = self.comparison(operator, value, constant);
        let test = self.as_test(result);
        self.note_test(subject, operator, test, fail);
    }

    /// Goes on with the subject as a value of this type, if it is one.
    fn type_pattern(&mut self, subject: &Subject, ty: &Ty, fail: BlockId) -> Value {
        let test = self.type_test(&subject.value, ty);
        self.note_test(subject, Operator::Equal, test, fail);
        self.retyped(subject.value.clone(), ty).non_null()
    }

    /// The test that a value is not null and of this type.
    pub(super) fn type_test(&mut self, value: &Value, ty: &Ty) -> Test {
        let operand = self.operand(value);
        // What is tested for a type can be of another.
        if let Operand::Local(local) = operand {
            self.guessable.remove(&local);
        }
        let own = if let Ty::Nullable(inner) = &value.ty {
            inner
        } else {
            &value.ty
        };
        let is_upcast = matches!(ty, Ty::Named(..) | &OBJECT)
            && self
                .binder
                .standard_conversion(&Shape::Typed(own.clone()), ty)
                >= Conversion::Implicit;
        if own == ty || is_upcast {
            return if self.may_be_null(value) {
                not_null(operand)
            } else {
                always(true)
            };
        }
        if self.has_own_class(ty) {
            let class = self.binder.class_name(ty);
            let is_instance = self.compute(BOOL, |local| Op::Is(local, operand, class));
            return is_true(self.operand(&is_instance));
        }
        let name = format!("is {}", self.symbols.display(ty));
        self.guarded_test(|lowerer, fail| {
            lowerer.guard(not_null(operand), fail);
            let answer = lowerer.outside(Effect::Query, &name, vec![operand], BOOL);
            is_true(lowerer.operand(&answer))
        })
    }

    /// Whether the class of an object tells if it is of this type.
    pub(super) fn has_own_class(&self, ty: &Ty) -> bool {
        let is_in_catalogue = self
            .within()
            .is_some_and(|member| self.binder.is_catalogue(member));
        // A class is the same for all type arguments.
        let is_exact = is_in_catalogue || ty.arguments().is_empty();
        is_exact
            && matches!(self.binder.fact_type(ty), Type::Ref(class) if !matches!(&*class, REFERENCE_ARRAY | TUPLE))
    }

    fn object_pattern(&mut self, subject: &Subject, pattern: &'a ObjectPattern<'a>, fail: BlockId) {
        let ty = match (pattern.ty, &subject.value.ty) {
            (Some(ty), _) => self.resolve_type(ty),
            (None, Ty::Nullable(inner)) => (**inner).clone(),
            (None, own) => own.clone(),
        };
        let value = self.type_pattern(subject, &ty, fail);
        if !pattern.positions.is_empty() {
            let parts = self.deconstruct(value.clone(), pattern.positions.len());
            for (part, inner) in parts.into_iter().zip(&pattern.positions) {
                self.pattern(&subject.part(part), inner, fail);
            }
        }
        for (path, inner) in &pattern.properties {
            let mut part = value.clone();
            for name in path.split('.') {
                let owner = self.guard_not_null(part, fail);
                let member = self.member_of(owner, name.trim().trim_start_matches('@'), "");
                part = self.read(&member);
            }
            let part = self.materialize(part);
            self.pattern(&subject.part(part), inner, fail);
        }
        self.bind_variable(pattern.variable, value);
    }

    fn list_pattern(&mut self, subject: &Subject, items: &'a [Pattern<'a>], fail: BlockId) {
        let list = self.guard_not_null(subject.value.clone(), fail);
        let slice = items
            .iter()
            .position(|item| matches!(item, Pattern::Slice(_)));
        let n_fixed = Value::int(items.len() - usize::from(slice.is_some()));
        let length = self.length(&list);
        let operator = if slice.is_some() {
            Operator::GreaterOrEqual
        } else {
            Operator::Equal
        };
        let test = relate(operator, self.operand(&length), self.operand(&n_fixed));
        self.note_test(subject, Operator::Equal, test, fail);
        for (position, item) in items.iter().enumerate() {
            let part = match item {
                Pattern::Any(None) => continue,
                Pattern::Slice(inner) if matches!(**inner, Pattern::Any(None)) => continue,
                Pattern::Slice(_) => {
                    let n_items = self.binary(Operator::Subtract, length.clone(), n_fixed.clone());
                    self.slice(list.clone(), Value::int(position), n_items)
                }
                _ => {
                    let index = match slice {
                        Some(slice) if position > slice => self.binary(
                            Operator::Subtract,
                            length.clone(),
                            Value::int(items.len() - position),
                        ),
                        _ => Value::int(position),
                    };
                    let element = self.element(list.clone(), index);
                    self.read(&element)
                }
            };
            let part = self.materialize(part);
            self.pattern(&subject.part(part), item, fail);
        }
    }
}
