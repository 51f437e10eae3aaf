//! Finds the extension method that a call means, where no instance method can come first.

use super::Lowerer;
use super::arguments::{Content, Passed};
use super::invocations::{Unbound, Usage};
use super::places::Target;
use super::values::Value;
use crate::ast::{Expr, ExprKind};
use crate::bind::{Conversion, OBJECT, Resolution, Shape, is_open};
use crate::symbols::{Found, RefKind, Ty};

impl<'a> Lowerer<'a> {
    /// A receiver is never converted to another number, to a nullable, or by an operator.
    fn can_extend(&self, extension: &Found, receiver: &Ty) -> bool {
        let Some(first) = self.symbols.signature(extension.member).parameters.first() else {
            return false;
        };
        match (&first.ty, receiver) {
            (_, Ty::Unknown) | (&OBJECT, _) | (Ty::Nullable(_), Ty::Nullable(_)) => true,
            (Ty::Primitive(_) | Ty::Nullable(_), _) => first.ty == *receiver,
            (ty, _) => {
                self.binder.is_span(ty)
                    || self
                        .binder
                        .user_conversion(&Shape::Typed(receiver.clone()), ty, false)
                        .is_none()
            }
        }
    }

    pub(super) fn call_extension(
        &mut self,
        receiver: &Value,
        written: Option<&'a Expr<'a>>,
        name: &str,
        mut arguments: Vec<Passed<'a>>,
        usage: Usage<'_>,
    ) -> Result<Target<'a>, Unbound<'a>> {
        let scopes = self
            .within()
            .map(|within| self.symbols.extensions(name, within))
            .unwrap_or_default();
        arguments.insert(0, Passed::value(receiver.clone()));
        let mut is_ambiguous = false;
        for scope in scopes {
            let members = scope.into_iter().map(|member| Found {
                member,
                owner: self.symbols.self_type(self.symbols.owner(member)),
            });
            let members: Vec<Found> = members
                .filter(|found| self.is_method(found) && self.can_extend(found, &receiver.ty))
                .collect();
            let first_kind = |found: &Found| {
                self.symbols
                    .signature(found.member)
                    .parameters
                    .first()
                    .map(|first| first.ref_kind)
            };
            let is_by_reference = !members.is_empty()
                && members
                    .iter()
                    .all(|found| first_kind(found) == Some(RefKind::Ref));
            arguments[0] = match written.filter(|written| is_by_reference && is_path(written)) {
                Some(written) => Passed {
                    name: None,
                    ref_kind: RefKind::Ref,
                    content: Content::Place(self.target(written)),
                },
                None => Passed::value(receiver.clone()),
            };
            let binding = match self.resolve(&members, &arguments, usage.type_arguments) {
                Resolution::Bound(binding) => binding,
                Resolution::NoneApplies => continue,
                Resolution::Ambiguous => {
                    is_ambiguous = true;
                    break;
                }
            };
            // An instance method that is not in the sources would come first.
            let found = &members[binding.candidate];
            let is_sure = binding.conversions[0] > Conversion::Maybe
                && (self.binder.is_complete(&receiver.ty)
                    || (self.within() != Some(found.member)
                        && (binding.fit() > Conversion::Maybe
                            || !is_open(&receiver.ty)
                                && self.lookup_member(&receiver.ty, name).is_empty())));
            if is_sure {
                return Ok(self.call_bound(found, None, arguments, &binding, usage));
            }
            is_ambiguous = self.binder.is_analysed(&found.owner);
            break;
        }
        let first = arguments.remove(0);
        if let Content::Place(_) = first.content {
            arguments.push(first);
        }
        Err(Unbound {
            arguments,
            is_ambiguous,
            range: usage.range,
        })
    }
}

/// Whether it is only names and dots, so that finding it again does no harm.
fn is_path(mut expression: &Expr<'_>) -> bool {
    while let ExprKind::Member(owner, _) = &expression.kind {
        expression = owner;
    }
    matches!(expression.kind, ExprKind::Name(_) | ExprKind::This)
}
