//! Lowers the members of `Prg.Intrinsic`, with which the catalogue's models write facts directly.

use prg_schema::facts::{Exit, Op, Place};

use super::Lowerer;
use super::values::{Sharing, Value};
use crate::ast::{Argument, Expr, ExprKind};
use crate::symbols::Ty;

impl<'a> Lowerer<'a> {
    /// Gives nothing unless this is the call of an intrinsic in a model.
    pub(super) fn intrinsic(
        &mut self,
        callee: &'a Expr<'a>,
        arguments: &'a [Argument<'a>],
    ) -> Option<Value> {
        let ExprKind::Member(owner, name) = &callee.kind else {
            return None;
        };
        if owner.as_name() != Some("Intrinsic") || !self.binder.is_catalogue(self.within()?) {
            return None;
        }
        let ty = self.type_arguments(name).pop().unwrap_or(Ty::Unknown);
        if let ("Assume" | "Expect" | "Require", [condition]) = (name.text, arguments) {
            let test = self.test(&condition.value).0;
            match name.text {
                "Assume" => self.emit(Op::Assume(test)),
                "Expect" => self.emit(Op::Expect(test)),
                _ => self.require(test, &self.binder.class_name(&ty)),
            }
            return Some(Value::void());
        }
        let arguments = self.arguments(arguments);
        Some(match (name.text, &self.settled_values(arguments)[..]) {
            ("Halt", []) => {
                self.graph.stop(Exit::Halt);
                Value::void()
            }
            ("Get", [holder, index]) => {
                let place = Place::Element(self.in_local(holder), self.operand(index));
                self.load(place, ty)
            }
            ("Set", [holder, index, value]) => {
                let store = Op::Store(
                    Place::Element(self.in_local(holder), self.operand(index)),
                    self.operand(value),
                );
                self.emit(store);
                Value::void()
            }
            ("Length", [holder]) => {
                let place = Place::Length(self.in_local(holder));
                self.count(|local| Op::Load(local, place))
            }
            ("Allocate", [length]) => {
                let (class, length) = (self.binder.class_name(&ty), self.operand(length));
                self.compute(ty, |local| Op::NewArray(local, class, length, None))
                    .non_null()
            }
            ("Unknown", []) => Value::local(self.temporary(&ty), ty),
            ("As", [value]) => {
                let sharing = if value.sharing == Sharing::Variable {
                    Sharing::Variable
                } else {
                    Sharing::Stored
                };
                let is_non_null = matches!(ty, Ty::Named(..));
                Value {
                    is_non_null,
                    ..value.clone().typed(ty).shared(sharing)
                }
            }
            _ => self.unsupported("intrinsic"),
        })
    }
}
