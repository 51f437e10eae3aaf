//! Lowers the use of code that the facts do not describe, and decides what that is handed.

use std::fmt::Write;

use prg_schema::facts::{Effect, Exit, Op, Operand, Place, Type};
use prg_schema::program::ANY_CLASS;

use super::Lowerer;
use super::arguments::{Passed, Settled};
use super::places::Target;
use super::values::{Repr, Value, always, is_true, not_null};
use crate::bind::{BOOL, INT, is_open};
use crate::catalogue::conventions::{Access, OutsideMember};
use crate::symbols::{RefKind, Ty};

/// How much of a literal a query's name takes in. A longer one is passed as an object.
const MAX_FOLDED_TEXT: usize = 200;

pub(super) struct OutsideCall<'c> {
    pub owner: &'c str,
    pub name: &'c str,
    pub access: Access,
    /// Absent where the catalogue's conventions are to decide it.
    pub effect: Option<Effect>,
    pub result: Ty,
}

impl<'a> Lowerer<'a> {
    pub(super) fn call_outside(
        &mut self,
        call: OutsideCall<'_>,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
    ) -> Value {
        if let Some(measure) = self.read_measure(&call, receiver.as_ref()) {
            return measure;
        }
        let member = OutsideMember {
            owner: call.owner,
            name: call.name,
            access: call.access,
        };
        let mut values: Vec<Value> = receiver
            .into_iter()
            .map(|receiver| self.checked_receiver(receiver, &member))
            .collect();
        let mut written = Vec::new();
        for argument in arguments {
            let is_out = argument.ref_kind == RefKind::Out;
            match self.settle(argument, &Ty::Unknown) {
                Settled::Value(value) => values.push(value),
                Settled::Place(target) => {
                    // A struct is changed in place, but an `out` argument is replaced.
                    values.extend((!is_out).then(|| self.read(&target)));
                    written.push(target);
                }
            }
        }
        let effect = match call.effect.unwrap_or_else(|| member.effect()) {
            _ if values.iter().any(|value| self.may_run_code(value)) => Effect::Anything,
            Effect::Query
                if values
                    .iter()
                    .any(|value| matches!(value.repr, Repr::Function { .. })) =>
            {
                Effect::Pure
            }
            Effect::Query
                if values.is_empty()
                    && call.effect.is_none()
                    && self.is_stateful(call.owner, call.name) =>
            {
                Effect::Pure
            }
            effect => effect,
        };
        let mut name = match (call.owner, call.access) {
            (owner, Access::Construct) => format!("new {owner}"),
            ("", _) => call.name.to_owned(),
            (owner, _) => format!("{owner}.{}", call.name),
        };
        name.extend((call.access == Access::Set).then_some(".set"));
        let operands = match effect {
            Effect::Query => self.query_arguments(&values, &mut name),
            Effect::Call | Effect::Input | Effect::Anything => self.handed(&values),
            _ => Vec::new(),
        };
        let result = match (call.name, call.access, call.result) {
            ("Count", Access::Get, Ty::Unknown | INT) => {
                let op = |local| {
                    Op::Outside(Some(local), effect, name.as_str().into(), operands.clone())
                };
                self.count(op)
            }
            (_, _, ty) => self.outside(effect, &name, operands.clone(), ty),
        };
        for (position, target) in written.iter().enumerate() {
            let (effect, operands) = match effect {
                Effect::Query => (effect, operands.clone()),
                Effect::Input | Effect::Unstable => (effect, Vec::new()),
                _ => (Effect::Call, Vec::new()),
            };
            let value = self.outside(
                effect,
                &format!("{name} (out {})", position + 1),
                operands,
                self.type_of(target),
            );
            self.store_from_outside(target, value);
        }
        if member.never_returns() {
            self.graph.stop(Exit::Halt);
        } else if member.may_never_return() {
            self.emit(Op::Expect(always(false)));
        } else if call.effect.is_none() && member.is_check() {
            // A witness can choose this answer before its cycle, but not on it.
            let passes = self.outside(Effect::Pure, &format!("{name} passes"), Vec::new(), BOOL);
            let test = is_true(self.operand(&passes));
            self.emit(Op::Expect(test));
        }
        result
    }

    /// Stores into an `out` argument. One that `var` declares can still have its type told by its use.
    fn store_from_outside(&mut self, target: &Target<'a>, value: Value) {
        let source = value.as_local();
        if let (Some(local), Target::Variable(_), Ty::Unknown) = (
            self.store(target, value).as_local(),
            target,
            self.type_of(target),
        ) && self.graph.locals[local as usize] == Type::Any
        {
            self.guessable.insert(local, source);
        }
    }

    /// Whether it is, or may be, a delegate that changes something.
    fn may_run_code(&self, value: &Value) -> bool {
        match value.repr {
            Repr::Function { has_effects, .. } => has_effects,
            _ => !value.is_null() && self.binder.is_delegate(&value.ty),
        }
    }

    /// A receiver of unresolved type may be a struct, and an undeclared method an extension. So no
    /// witness makes such a receiver null, and no proof counts on an exception.
    fn checked_receiver(&mut self, receiver: Value, member: &OutsideMember<'_>) -> Value {
        let is_unknown = match self.graph.draft().ops.last() {
            Some(&Op::Outside(result, effect, ..)) => {
                effect != Effect::Query && result == receiver.as_local()
            }
            _ => false,
        };
        if let (Repr::Operand(operand), true) =
            (&receiver.repr, !is_unknown && self.may_be_null(&receiver))
        {
            let may_be_extension = member.access == Access::Invoke
                && !matches!(receiver.ty, Ty::Nullable(_))
                && self.lookup_member(&receiver.ty, member.name).is_empty();
            if is_open(&receiver.ty) || may_be_extension {
                self.emit(Op::Expect(not_null(*operand)));
            } else if !matches!(receiver.ty, Ty::Nullable(_)) {
                self.dereference(&receiver);
            }
        }
        receiver
    }

    /// Each use of a literal makes a new object, so a query takes it into its name.
    fn query_arguments(&mut self, values: &[Value], name: &mut String) -> Vec<Operand> {
        let mut operands = Vec::new();
        let mut shown = Vec::new();
        for value in values {
            match &value.repr {
                Repr::Text(text) if text.len() <= MAX_FOLDED_TEXT => {
                    shown.push(format!("{text:?}"))
                }
                _ => {
                    shown.push("_".to_owned());
                    operands.push(self.operand(value));
                }
            }
        }
        if operands.len() < values.len() {
            let _ = write!(name, "({})", shown.join(", "));
        }
        operands
    }

    /// The operands through which outside code can change something.
    fn handed(&mut self, values: &[Value]) -> Vec<Operand> {
        let handed = |value: &Value| match (&value.ty, self.held_as(value)) {
            // Its number does not say which object it points into.
            (Ty::Pointer(_), _) => Some(Value::unmodelled("a pointer", Ty::Unknown)),
            (_, None | Some(Type::Int(_))) => None,
            (ty, _) => self.binder.is_mutable(ty).then(|| value.clone()),
        };
        let locals: Vec<Value> = values.iter().filter_map(handed).collect();
        locals.iter().map(|value| self.operand(value)).collect()
    }

    /// An object of an outside class. It is linked to the values, which it may keep.
    pub(super) fn opaque_object(&mut self, values: Vec<Value>) -> Value {
        let object = self
            .compute(Ty::Unknown, |local| Op::New(local, ANY_CLASS.into()))
            .non_null();
        self.link(&object, &values);
        object
    }

    pub(super) fn link(&mut self, object: &Value, values: &[Value]) {
        let object = self.in_local(object);
        for (position, operand) in self.handed(values).into_iter().enumerate() {
            self.emit(Op::Store(
                Place::Field(object, format!("{ANY_CLASS}.argument{position}").into()),
                operand,
            ));
        }
    }
}
