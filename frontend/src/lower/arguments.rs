//! Evaluates a call's arguments, and arranges them for the parameters that they were bound to.

use super::Lowerer;
use super::places::Target;
use super::values::{Repr, Sharing, Value};
use crate::ast::{Argument, Expr, ExprKind};
use crate::bind::{ArgumentShape, Binding, Candidate, Resolution, Shape};
use crate::symbols::{Found, MemberId, RefKind, Signature, Ty};

/// An argument, evaluated as far as that can be done before the callee is known.
#[derive(Clone)]
pub(super) struct Passed<'a> {
    pub name: Option<&'a str>,
    pub ref_kind: RefKind,
    pub content: Content<'a>,
}

#[derive(Clone)]
pub(super) enum Content<'a> {
    Value(Value),
    /// What `ref` or `out` names.
    Place(Target<'a>),
    /// `new()` or `[...]`, which takes its parameter's type.
    Untyped(&'a Expr<'a>),
    /// `out var x`
    Declaration(&'a str),
}

/// An argument that has its type.
pub(super) enum Settled<'a> {
    Value(Value),
    Place(Target<'a>),
}

impl Passed<'_> {
    pub fn value(value: Value) -> Self {
        Self {
            name: None,
            ref_kind: RefKind::Value,
            content: Content::Value(value),
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> Vec<Passed<'a>> {
        let is_untyped = |value: &Expr<'_>| match &value.kind {
            ExprKind::New(creation) => creation.ty.is_none(),
            kind => matches!(kind, ExprKind::Items(_)),
        };
        // Only an assignment that is evaluated now can change an earlier argument.
        let assigns = |argument: &Argument<'_>| {
            argument.value.assigns
                && !(matches!(argument.ref_kind, RefKind::Ref | RefKind::Out)
                    && argument.value.as_name().is_some())
        };
        let last_assigning = arguments.iter().rposition(assigns);
        let passed = arguments.iter().enumerate().map(
            |(
                position,
                Argument {
                    name,
                    ref_kind,
                    value,
                },
            )| {
                let must_hold = last_assigning.is_some_and(|last| position < last);
                let content = match (ref_kind, &value.kind) {
                    (RefKind::Out, ExprKind::Declare(None, name)) => Content::Declaration(name),
                    (RefKind::Ref | RefKind::Out, _) => match self.target(value) {
                        Target::Discard => Content::Declaration("_"),
                        target if must_hold => Content::Place(self.hold_target(target)),
                        target => Content::Place(target),
                    },
                    _ if is_untyped(value) => Content::Untyped(value),
                    _ => {
                        let value = self.value(value);
                        Content::Value(if must_hold { self.hold(value) } else { value })
                    }
                };
                Passed {
                    name: *name,
                    ref_kind: *ref_kind,
                    content,
                }
            },
        );
        passed.collect()
    }

    pub(super) fn shapes(&self, arguments: &[Passed<'a>]) -> Vec<ArgumentShape<'a>> {
        let shapes = arguments.iter().map(|argument| ArgumentShape {
            name: argument.name,
            ref_kind: argument.ref_kind,
            shape: match &argument.content {
                Content::Value(value) => value.shape(),
                Content::Place(target) => Shape::Typed(self.type_of(target)),
                Content::Untyped(_) | Content::Declaration(_) => Shape::TargetTyped,
            },
        });
        shapes.collect()
    }

    pub(super) fn resolve(
        &self,
        members: &[Found],
        arguments: &[Passed<'a>],
        type_arguments: &[Ty],
    ) -> Resolution {
        if members.is_empty() {
            return Resolution::NoneApplies;
        }
        let candidates = members.iter().map(|found| Candidate {
            found: Some(found),
            signature: self.symbols.signature(found.member),
        });
        self.binder.resolve(
            &candidates.collect::<Vec<_>>(),
            &self.shapes(arguments),
            type_arguments,
        )
    }

    pub(super) fn settle(&mut self, argument: Passed<'a>, ty: &Ty) -> Settled<'a> {
        match argument.content {
            Content::Value(value) => Settled::Value(value),
            Content::Place(target) => Settled::Place(target),
            Content::Untyped(value) => Settled::Value(self.value_for(value, ty)),
            Content::Declaration(name) => {
                Settled::Place(Target::Variable(self.declare(name, ty.clone(), false)))
            }
        }
    }

    pub(super) fn settled_values(&mut self, arguments: Vec<Passed<'a>>) -> Vec<Value> {
        let values =
            arguments
                .into_iter()
                .map(|argument| match self.settle(argument, &Ty::Unknown) {
                    Settled::Value(value) => value,
                    Settled::Place(target) => self.read(&target),
                });
        values.collect()
    }

    /// One value for each parameter: converted, copied, collected or defaulted. `member` is absent
    /// for a local function.
    pub(super) fn bound_arguments(
        &mut self,
        signature: &Signature,
        member: Option<MemberId>,
        binding: &Binding,
        arguments: Vec<Passed<'a>>,
    ) -> Vec<Value> {
        let mut values: Vec<Option<Value>> = vec![None; signature.parameters.len()];
        let (mut collected, mut element) = (Vec::new(), None);
        for (argument, (slot, ty)) in arguments.into_iter().zip(&binding.arguments) {
            let parameter = &signature.parameters[*slot];
            let value = match self.settle(argument, ty) {
                Settled::Place(target) if parameter.ref_kind != RefKind::In => {
                    values[*slot] = Some(Value::new(
                        Repr::Operand(self.address_of(&target)),
                        Ty::Unknown,
                    ));
                    continue;
                }
                Settled::Place(target) => self.read(&target),
                Settled::Value(value) => value,
            };
            let value = self.convert(value, ty);
            if binding.is_expanded && parameter.is_params {
                element = Some(ty.clone());
                collected.push(value);
            } else {
                let value = self.owned(value);
                // The callee may keep it, and an accessor's arguments are used twice.
                let sharing = if value.sharing == Sharing::Variable {
                    Sharing::Variable
                } else {
                    Sharing::Fresh
                };
                values[*slot] = Some(value.shared(sharing));
            }
        }
        let values = values
            .into_iter()
            .zip(&signature.parameters)
            .map(|(value, parameter)| {
                value.unwrap_or_else(|| match (parameter.default, member.or(self.within())) {
                    (Some(range), Some(member)) => {
                        self.default_argument(member, range, &parameter.ty)
                    }
                    _ => {
                        let element = element
                            .take()
                            .unwrap_or_else(|| self.binder.element_type(&parameter.ty));
                        let array = self.array_of(element.clone(), std::mem::take(&mut collected));
                        match &parameter.ty {
                            Ty::Named(id, _) => {
                                self.as_collection(array, &Ty::Named(*id, [element].into()))
                            }
                            _ => array,
                        }
                    }
                })
            });
        values.collect()
    }
}
