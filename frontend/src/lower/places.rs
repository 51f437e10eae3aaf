//! What can be read, assigned or passed by reference, and how each of those is done.

use prg_schema::facts::{Effect, Exit, Local, Name, Op, Operand, Place, Relation, Test, Type};
use prg_schema::program::POINTER_STORE;

use super::Lowerer;
use super::arguments::Passed;
use super::calls::Accessor;
use super::outside::OutsideCall;
use super::scopes::VariableId;
use super::values::{INDEX_OUT_OF_RANGE, Sharing, Value};
use crate::ast::{Expr, ExprKind, with_stack};
use crate::catalogue::conventions::Access;
use crate::symbols::{MemberId, Ty};
use crate::syntax::{MemberKind, Modifiers};

/// Its parts have been evaluated. Null and bounds are checked at each use.
#[derive(Clone)]
pub(super) enum Target<'a> {
    Variable(VariableId),
    This,
    Field(FieldTarget),
    /// An array or a string, an index, and the element's type.
    Element(Value, Value, Ty),
    /// The local that holds an address.
    Address(Local, Ty),
    /// What a pointer names.
    Pointee(Ty),
    Accessor(Accessor),
    Outside(OutsideTarget<'a>),
    Value(Value),
    Discard,
}

#[derive(Clone)]
pub(super) struct FieldTarget {
    /// Absent for a static field.
    pub object: Option<Value>,
    pub name: Name,
    pub ty: Ty,
    pub member: Option<MemberId>,
}

/// A field, property or indexer that the facts do not describe.
#[derive(Clone)]
pub(super) struct OutsideTarget<'a> {
    pub receiver: Option<Value>,
    pub owner: Name,
    pub name: &'a str,
    pub arguments: Vec<Value>,
    pub ty: Ty,
    /// That of a read, where the name is not to decide it.
    pub effect: Option<Effect>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn type_of(&self, target: &Target<'a>) -> Ty {
        match target {
            Target::Variable(id) => self.scopes.variables[*id].ty.clone(),
            Target::This => self
                .this
                .as_ref()
                .map_or(Ty::Unknown, |this| this.ty.clone()),
            Target::Field(FieldTarget { ty, .. })
            | Target::Element(_, _, ty)
            | Target::Address(_, ty)
            | Target::Pointee(ty)
            | Target::Outside(OutsideTarget { ty, .. })
            | Target::Value(Value { ty, .. }) => ty.clone(),
            Target::Accessor(accessor) => self.member_type(&accessor.found),
            Target::Discard => Ty::Unknown,
        }
    }

    /// The same target, whatever is assigned to the variables that it was found through.
    pub(super) fn hold_target(&mut self, mut target: Target<'a>) -> Target<'a> {
        let parts: Vec<&mut Value> = match &mut target {
            Target::Field(field) => field.object.iter_mut().collect(),
            Target::Element(array, index, _) => vec![array, index],
            Target::Accessor(Accessor {
                receiver,
                arguments,
                ..
            })
            | Target::Outside(OutsideTarget {
                receiver,
                arguments,
                ..
            }) => receiver.iter_mut().chain(arguments).collect(),
            _ => Vec::new(),
        };
        for part in parts {
            *part = self.hold(part.clone());
        }
        target
    }

    /// The cell, after the checks on the way to it.
    fn place(&mut self, target: &Target<'a>) -> Option<Place> {
        Some(match target {
            Target::Variable(id) => match &self.scopes.variables[*id] {
                variable if variable.unit != self.scopes.unit => return None,
                variable if variable.is_address => Place::Deref(variable.local),
                variable => Place::Local(variable.local),
            },
            Target::This => Place::Local(self.this.as_ref()?.as_local()?),
            Target::Field(FieldTarget {
                object: None, name, ..
            }) => Place::Static(name.clone()),
            Target::Field(FieldTarget {
                object: Some(object),
                name,
                ..
            }) => Place::Field(self.dereference(object), name.clone()),
            Target::Element(array, index, _) => {
                let (array, index) = (self.dereference(array), self.operand(index));
                let length = self.count(|local| Op::Load(local, Place::Length(array)));
                let length = self.operand(&length);
                let is_unsigned = matches!(index, Operand::Local(local) if matches!(self.graph.locals[local as usize], Type::Int(int) if *int.range().start() == 0));
                if !is_unsigned {
                    self.require(
                        Test(Operand::Int(0), Relation::Le, index),
                        INDEX_OUT_OF_RANGE,
                    );
                }
                self.require(Test(index, Relation::Lt, length), INDEX_OUT_OF_RANGE);
                Place::Element(array, index)
            }
            Target::Address(address, _) => Place::Deref(*address),
            _ => return None,
        })
    }

    pub(super) fn read(&mut self, target: &Target<'a>) -> Value {
        match target {
            Target::Value(value) => return value.clone(),
            Target::This => {
                return self
                    .this
                    .clone()
                    .unwrap_or_else(|| self.unsupported("this"));
            }
            Target::Field(field) => return self.read_field(target, field),
            Target::Pointee(ty) => {
                return self.outside(
                    Effect::Pure,
                    "a read through a pointer",
                    Vec::new(),
                    ty.clone(),
                );
            }
            Target::Accessor(accessor) => return self.get(accessor),
            Target::Outside(outside) => return self.access_outside(outside, None),
            &Target::Variable(id) if self.scopes.variables[id].is_shared => {
                let variable = &self.scopes.variables[id];
                return self.outside(
                    Effect::Unstable,
                    variable.name,
                    Vec::new(),
                    variable.ty.clone(),
                );
            }
            _ => {}
        }
        let ty = self.type_of(target);
        match (self.place(target), target) {
            (Some(Place::Local(local)), &Target::Variable(id)) => {
                let value = Value::local(local, ty).shared(Sharing::Variable);
                // Any call of a local function may change it.
                if self.is_captured_by_address(self.scopes.variables[id].name) {
                    self.hold(value)
                } else {
                    value
                }
            }
            (Some(place), _) => self.load(place, ty),
            (None, _) => self.unsupported("read"),
        }
    }

    fn read_field(&mut self, target: &Target<'a>, field: &FieldTarget) -> Value {
        let Some(place) = self.place(target) else {
            return self.unsupported("read");
        };
        let Some(id) = field.member else {
            return self.load(place, field.ty.clone());
        };
        let member = self.symbols.member(id);
        if member.is(Modifiers::VOLATILE) {
            return self.outside(Effect::Unstable, &field.name, Vec::new(), field.ty.clone());
        }
        if self.binder.is_catalogue(id) && self.binder.has_attribute(id, "NonNegative") {
            return self.count(|local| Op::Load(local, place));
        }
        let value = self.load_initialized(id, place, &field.ty);
        let is_being_built = self.within().is_some_and(|within| {
            self.symbols.member(within).kind == MemberKind::Constructor
                && self.symbols.owner(within) == self.symbols.owner(id)
        });
        let is_read_only =
            member.kind != MemberKind::Field || (member.is(Modifiers::READONLY) && !is_being_built);
        if is_read_only {
            value.shared(Sharing::ReadOnly)
        } else {
            value
        }
    }

    fn access_outside(&mut self, target: &OutsideTarget<'a>, assigned: Option<Value>) -> Value {
        let OutsideTarget {
            receiver,
            owner,
            name,
            arguments,
            ty,
            effect,
        } = target.clone();
        let call = match assigned {
            Some(_) => OutsideCall {
                owner: &owner,
                name,
                access: Access::Set,
                effect: None,
                result: Ty::Void,
            },
            None => OutsideCall {
                owner: &owner,
                name,
                access: Access::Get,
                effect,
                result: ty,
            },
        };
        self.call_undeclared(
            call,
            None,
            receiver,
            arguments
                .into_iter()
                .chain(assigned)
                .map(Passed::value)
                .collect(),
        )
    }

    /// Converts and assigns. Gives the value of the assignment.
    pub(super) fn store(&mut self, target: &Target<'a>, value: Value) -> Value {
        let ty = self.type_of(target);
        let value = self.convert(value, &ty);
        let value = self.owned(value);
        match target {
            Target::Discard => {}
            Target::Outside(outside) => drop(self.access_outside(outside, Some(value.clone()))),
            Target::Accessor(accessor) => {
                let value = self.materialize(value).shared(Sharing::Fresh);
                self.set(accessor, value.clone());
                return value.shared(Sharing::Variable);
            }
            Target::This => self.overwrite_this(&value),
            _ => match self.place(target) {
                Some(Place::Local(local)) => {
                    let operand = self.fitted(&value, local);
                    self.emit(Op::Move(local, operand));
                    return Value {
                        is_non_null: value.is_non_null,
                        ..Value::local(local, ty).shared(Sharing::Variable)
                    };
                }
                Some(place) => {
                    let (is_variable, value) =
                        (value.sharing == Sharing::Variable, self.materialize(value));
                    let operand = self.operand(&value);
                    self.emit(Op::Store(place, operand));
                    return value.shared(if is_variable {
                        Sharing::Variable
                    } else {
                        Sharing::Stored
                    });
                }
                None => drop(self.outside(Effect::Anything, POINTER_STORE, Vec::new(), Ty::Void)),
            },
        }
        value
    }

    pub(super) fn address_of(&mut self, target: &Target<'a>) -> Operand {
        let place = self.place(target);
        if let Some(Place::Deref(address)) = place {
            return Operand::Local(address);
        }
        let address = self.graph.local(Type::Address);
        self.emit(match place {
            Some(place) => Op::AddressOf(address, place),
            None => Op::Outside(
                Some(address),
                Effect::Anything,
                POINTER_STORE.into(),
                Vec::new(),
            ),
        });
        Operand::Local(address)
    }

    /// Lowers `ref x`, or a choice between two of those.
    pub(super) fn address_of_expression(&mut self, expression: &'a Expr<'a>) -> (Operand, Ty) {
        match &expression.kind {
            ExprKind::Ref(inner) => self.address_of_expression(inner),
            ExprKind::Conditional(condition, yes, no) => {
                let (blocks, end) = ([self.graph.block(), self.graph.block()], self.graph.block());
                let (result, mut ty) = (self.graph.local(Type::Address), Ty::Unknown);
                self.condition(condition, blocks[0], blocks[1]);
                for (block, arm) in blocks.into_iter().zip([yes, no]) {
                    self.graph.enter(block);
                    let address;
                    (address, ty) = with_stack(|| self.address_of_expression(arm));
                    self.emit(Op::Move(result, address));
                    self.graph.close(Exit::Jump(end));
                }
                self.graph.enter(end);
                (Operand::Local(result), ty)
            }
            _ => {
                let target = self.target(expression);
                (self.address_of(&target), self.type_of(&target))
            }
        }
    }
}
