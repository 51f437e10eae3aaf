//! Lowers the use of a declared method or accessor: to a call, a dispatch, a cell or outside code.

use prg_schema::facts::{Effect, Exit, IntType, Local, Name, Op, Operand, Type};
use prg_schema::source::MarkKind;

use super::arguments::{Content, Passed, Settled};
use super::graph::Wording;
use super::invocations::Usage;
use super::outside::OutsideCall;
use super::places::{FieldTarget, Target};
use super::values::{Repr, Sharing, Value};
use super::{Lowerer, Synthesized};
use crate::bind::{Binding, Dispatch, bounded};
use crate::catalogue::conventions::Access;
use crate::symbols::{CodeId, Found, MemberId, Ty, TypeId};
use crate::syntax::{MemberKind, Modifiers, Part, TextRange, TypeKind};

/// A property or an indexer, with its arguments converted.
#[derive(Clone)]
pub(super) struct Accessor {
    pub found: Found,
    pub receiver: Option<Value>,
    pub arguments: Vec<Value>,
    pub is_base: bool,
    pub range: Option<TextRange>,
}

/// Where the use of a member leads.
pub(super) enum Route {
    Unit(Name),
    /// The cell of this automatic property.
    Cell(MemberId),
    /// With the effect, unless the name is to decide it.
    Outside(Option<Effect>),
}

impl<'a> Lowerer<'a> {
    pub(super) fn dispatch(&self, slot: MemberId, class: TypeId) -> &'a Dispatch {
        self.shared
            .dispatches
            .get_or_init((slot, class), || self.binder.dispatch(slot, class))
    }

    fn route(&self, id: MemberId, part: Part, receiver: Option<&Value>, is_base: bool) -> Route {
        let (member, owner) = (self.symbols.member(id), self.symbols.owner(id));
        let Some(receiver) = receiver else {
            return self.direct_route(id, part);
        };
        let analysed = self
            .symbols
            .definition_of(&receiver.ty)
            .filter(|_| self.binder.is_analysed(&receiver.ty));
        let definition = self.symbols.definition(owner);
        let class = if !definition.is_catalogue {
            if is_base
                || member.is(Modifiers::SEALED)
                || !member.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE)
            {
                return self.direct_route(id, part);
            }
            analysed.unwrap_or(owner)
        } else {
            let is_contract = member.code(part).is_some()
                && self.binder.kind(&receiver.ty) == Some(TypeKind::Interface);
            match analysed {
                Some(class) if definition.kind == TypeKind::Interface && !is_contract => class,
                // Through an abstract class, as through the model itself, the contract stands for all.
                Some(class)
                    if !self.binder.is_concrete(class)
                        && self
                            .this
                            .as_ref()
                            .is_none_or(|this| this.repr != receiver.repr) =>
                {
                    return self.direct_route(id, part);
                }
                // The real member would call the class's overrides.
                Some(_)
                    if definition.kind == TypeKind::Class
                        && definition.modifiers.has(Modifiers::ABSTRACT) =>
                {
                    return Route::Outside(None);
                }
                _ => return self.direct_route(id, part),
            }
        };
        match self.dispatch(id, class) {
            Dispatch::Outside => Route::Outside(None),
            Dispatch::Direct(target) => self.direct_route(*target, part),
            Dispatch::Table(_) => Route::Unit(
                Synthesized::Dispatch(CodeId { member: id, part }, class).handle(self.symbols),
            ),
        }
    }

    pub(super) fn direct_route(&self, id: MemberId, part: Part) -> Route {
        let accessor = match part {
            Part::Getter => Modifiers::GET,
            Part::Setter => Modifiers::SET,
            Part::Body | Part::Initializer => Modifiers::NONE,
        };
        // An override can leave one accessor to its base.
        let mut overridden =
            std::iter::successors(Some(id), |&id| self.symbols.overridden(id)).take(64);
        let id = match accessor {
            Modifiers::NONE => id,
            _ => overridden
                .find(|&id| self.symbols.member(id).is(accessor))
                .unwrap_or(id),
        };
        let member = self.symbols.member(id);
        if member.code(part).is_some()
            || (member.is(Modifiers::PRIMARY) && member.kind == MemberKind::Constructor)
        {
            return match self.binder.is_iterator(id, part) {
                true => Route::Outside(Some(Effect::Anything)),
                false => Route::Unit(self.symbols.code_handle(CodeId { member: id, part })),
            };
        }
        match () {
            () if self.binder.has_cell(id) => Route::Cell(id),
            () if self.binder.is_catalogue(id) => Route::Outside(self.binder.tagged_effect(id)),
            () => Route::Outside(None),
        }
    }

    /// Whether a call's body has run when the caller goes on.
    pub(super) fn runs_now(&self, result: &Ty, is_async: bool, usage: Usage<'_>) -> bool {
        if self.binder.awaited(result).is_some() {
            usage.is_awaited
        } else {
            !is_async
        }
    }

    pub(super) fn call_bound(
        &mut self,
        found: &Found,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
        binding: &Binding,
        usage: Usage<'_>,
    ) -> Target<'a> {
        let id = found.member;
        let (member, signature) = (self.symbols.member(id), self.symbols.signature(id));
        let receiver = receiver.filter(|_| !member.is(Modifiers::STATIC));
        let result = bounded(
            signature
                .result
                .substitute(found.owner.arguments(), &binding.type_arguments),
        );
        if let Some(site) = self.contract_call(id, Access::Invoke, &result, usage.range) {
            let arguments = self.typed_arguments(arguments, binding);
            return Target::Value(self.call_by_contract(site, receiver, arguments));
        }
        let route = match self.route(id, Part::Body, receiver.as_ref(), usage.is_base) {
            _ if receiver.is_none() && !member.is(Modifiers::STATIC) => {
                Route::Outside(Some(Effect::Anything))
            }
            Route::Unit(_)
                if !self.runs_now(&signature.result, member.is(Modifiers::ASYNC), usage) =>
            {
                Route::Outside(Some(if self.binder.is_catalogue(id) {
                    Effect::Call
                } else {
                    Effect::Anything
                }))
            }
            route => route,
        };
        let Route::Unit(handle) = route else {
            let effect = if let Route::Outside(effect) = route {
                effect
            } else {
                None
            };
            let arguments = self.typed_arguments(arguments, binding);
            return Target::Value(self.call_declared_outside(
                id,
                Access::Invoke,
                effect,
                receiver,
                arguments,
                result,
            ));
        };
        let values = self.bound_arguments(signature, Some(id), binding, arguments);
        let operands = self.call_operands(id, receiver, &values, usage.range);
        self.call_result(
            &signature.result,
            result,
            member.is(Modifiers::REF),
            |result| Op::Call(result, handle, operands),
        )
    }

    /// Gives the arguments that take their parameter's type that type.
    pub(super) fn typed_arguments(
        &mut self,
        arguments: Vec<Passed<'a>>,
        binding: &Binding,
    ) -> Vec<Passed<'a>> {
        let typed = arguments
            .into_iter()
            .zip(&binding.arguments)
            .map(|(argument, (_, ty))| {
                let (name, ref_kind) = (argument.name, argument.ref_kind);
                let content = match self.settle(argument, ty) {
                    Settled::Value(value)
                        if value.repr == Repr::Default || value.ty == Ty::Unknown =>
                    {
                        Content::Value(self.convert(value, ty))
                    }
                    Settled::Value(value) => Content::Value(value),
                    Settled::Place(target) => Content::Place(target),
                };
                Passed {
                    name,
                    ref_kind,
                    content,
                }
            });
        typed.collect()
    }

    fn call_declared_outside(
        &mut self,
        id: MemberId,
        access: Access,
        effect: Option<Effect>,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
        result: Ty,
    ) -> Value {
        let (owner, name) = (
            &self.symbols.definition(self.symbols.owner(id)).name,
            self.symbols.name(id),
        );
        let value = self.call_outside(
            OutsideCall {
                owner,
                name,
                access,
                effect,
                result,
            },
            receiver,
            arguments,
        );
        for attribute in self.symbols.attributes(id) {
            match (&*attribute.name, value.as_local()) {
                ("DoesNotReturn", _) => self.graph.stop(Exit::Halt),
                ("NonNegative", Some(local)) if self.binder.is_catalogue(id) => {
                    self.graph.locals[local as usize] = Type::Int(IntType::U31);
                }
                _ => {}
            }
        }
        value
    }

    /// The receiver and the arguments, after the null check. Marks the call that must follow.
    fn call_operands(
        &mut self,
        id: MemberId,
        receiver: Option<Value>,
        values: &[Value],
        range: Option<TextRange>,
    ) -> Vec<Operand> {
        let receiver = receiver.map(|receiver| {
            let must_copy = receiver.sharing == Sharing::ReadOnly
                && !self.symbols.member(id).is(Modifiers::READONLY);
            let receiver = if must_copy {
                self.owned(receiver)
            } else {
                receiver
            };
            self.materialize(receiver)
        });
        let operands = receiver
            .iter()
            .chain(values)
            .map(|value| self.operand(value))
            .collect();
        if let Some(receiver) = receiver.filter(|receiver| {
            self.may_be_null(receiver) && !matches!(receiver.ty, Ty::Nullable(_))
        }) {
            self.dereference(&receiver);
        }
        // Of the library's calls, only a read is part of the story of a hang.
        if let Some(range) = range
            .filter(|_| !self.binder.is_catalogue(id) || self.symbols.name(id).starts_with("Read"))
        {
            self.graph.mark(MarkKind::Call, range, Wording::Member(id));
        }
        operands
    }

    /// Emits a call. `declared` is the callee's own result type, and `ty` is that for this call.
    pub(super) fn call_result(
        &mut self,
        declared: &Ty,
        ty: Ty,
        returns_address: bool,
        call: impl FnOnce(Option<Local>) -> Op,
    ) -> Target<'a> {
        if returns_address {
            let address = self.graph.local(Type::Address);
            self.emit(call(Some(address)));
            return Target::Address(address, ty);
        }
        let awaited = self
            .binder
            .awaited(declared)
            .and_then(|_| self.binder.awaited(&ty));
        let value = self.plain_result(
            declared,
            awaited.clone().unwrap_or_else(|| ty.clone()),
            call,
        );
        Target::Value(if awaited.is_some() {
            Value::new(Repr::Completed(Box::new(value)), ty)
        } else {
            value
        })
    }

    fn plain_result(
        &mut self,
        declared: &Ty,
        ty: Ty,
        call: impl FnOnce(Option<Local>) -> Op,
    ) -> Value {
        if ty == Ty::Void {
            self.emit(call(None));
            return Value::void();
        }
        // Generic code does not copy the structs that it handles.
        let is_copy = self.binder.is_struct(declared);
        self.compute(ty, |local| call(Some(local)))
            .shared(if is_copy {
                Sharing::Fresh
            } else {
                Sharing::ReadOnly
            })
    }

    pub(super) fn accessor(
        &mut self,
        found: &Found,
        receiver: Option<Value>,
        arguments: Vec<Value>,
        usage: Usage<'_>,
    ) -> Target<'a> {
        let receiver = receiver.map(|receiver| self.materialize(receiver));
        let accessor = Accessor {
            found: found.clone(),
            receiver,
            arguments,
            is_base: usage.is_base,
            range: usage.range,
        };
        if !self.symbols.member(found.member).is(Modifiers::REF) {
            return Target::Accessor(accessor);
        }
        let ty = self.member_type(found);
        match self.route(
            found.member,
            Part::Getter,
            accessor.receiver.as_ref(),
            usage.is_base,
        ) {
            Route::Unit(handle) => {
                let operands = self.call_operands(
                    found.member,
                    accessor.receiver,
                    &accessor.arguments,
                    usage.range,
                );
                self.call_result(&Ty::Unknown, ty, true, |result| {
                    Op::Call(result, handle, operands)
                })
            }
            _ => Target::Pointee(ty),
        }
    }

    pub(super) fn get(&mut self, accessor: &Accessor) -> Value {
        let Accessor {
            found,
            receiver,
            arguments,
            is_base,
            range,
        } = accessor;
        let (id, ty) = (found.member, self.member_type(found));
        if let Some(site) = self.contract_call(id, Access::Get, &ty, *range) {
            let arguments = arguments.iter().cloned().map(Passed::value).collect();
            return self.call_by_contract(site, receiver.clone(), arguments);
        }
        match self.route(id, Part::Getter, receiver.as_ref(), *is_base) {
            Route::Unit(handle) => {
                let operands = self.call_operands(id, receiver.clone(), arguments, *range);
                let value = self.plain_result(&self.symbols.signature(id).result, ty, |result| {
                    Op::Call(result, handle, operands)
                });
                // The real indexer of a span gives a reference, through which a struct is changed in place.
                if self.binder.is_span(&found.owner) {
                    value.shared(Sharing::Stored)
                } else {
                    value
                }
            }
            Route::Cell(member) => {
                let cell = self.typed_cell(member, receiver.clone(), ty);
                self.read(&cell)
            }
            Route::Outside(effect) => {
                let arguments = arguments.iter().cloned().map(Passed::value).collect();
                self.call_declared_outside(id, Access::Get, effect, receiver.clone(), arguments, ty)
            }
        }
    }

    pub(super) fn set(&mut self, accessor: &Accessor, value: Value) {
        let Accessor {
            found,
            receiver,
            arguments,
            is_base,
            range,
        } = accessor;
        let id = found.member;
        // A constructor assigns a property that has no setter through its cell.
        let is_initialization = !self
            .symbols
            .member(id)
            .is(Modifiers::SET | Modifiers::OVERRIDE);
        let values = || arguments.iter().cloned().chain([value.clone()]);
        match self.route(
            id,
            Part::Setter,
            receiver.as_ref(),
            *is_base || is_initialization,
        ) {
            Route::Unit(handle) => {
                let operands =
                    self.call_operands(id, receiver.clone(), &values().collect::<Vec<_>>(), *range);
                self.emit(Op::Call(None, handle, operands));
            }
            Route::Cell(member) => {
                let cell = self.typed_cell(member, receiver.clone(), value.ty.clone());
                self.store(&cell, value);
            }
            Route::Outside(_) => {
                self.call_declared_outside(
                    id,
                    Access::Set,
                    None,
                    receiver.clone(),
                    values().map(Passed::value).collect(),
                    Ty::Void,
                );
            }
        }
    }

    pub(super) fn typed_cell(&self, member: MemberId, object: Option<Value>, ty: Ty) -> Target<'a> {
        Target::Field(FieldTarget {
            object,
            name: self.symbols.member_handle(member),
            ty,
            member: Some(member),
        })
    }
}
