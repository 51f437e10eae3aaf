//! Structs and tuples are objects, which are copied wherever C# copies their values.

use std::sync::Arc;

use prg_schema::facts::{Name, Op, Place};

use super::names::tuple_item;
use super::values::{Sharing, Value};
use super::{Lowerer, Synthesized};
use crate::ast::{Argument, Expr};
use crate::bind::{TUPLE, is_open};
use crate::symbols::{Primitive, Ty, TypeId};
use crate::syntax::Modifiers;

impl<'a> Lowerer<'a> {
    /// The value, or a copy if it is a struct that something else holds.
    pub(super) fn owned(&mut self, value: Value) -> Value {
        if value.sharing == Sharing::Fresh
            || value.as_local().is_none()
            || !self.binder.needs_copy(&value.ty)
        {
            return value;
        }
        self.copy(value)
    }

    fn copy(&mut self, value: Value) -> Value {
        match value.ty.clone() {
            Ty::Named(id, _) => {
                let (handle, original) = (
                    Synthesized::Copy(id).handle(self.symbols),
                    self.operand(&value),
                );
                self.compute(value.ty, |local| {
                    Op::Call(Some(local), handle, vec![original])
                })
                .non_null()
            }
            Ty::Tuple(items) => self.rebuild_tuple(&value, &items),
            _ => value,
        }
    }

    /// The default, if it is a constant.
    pub(super) fn simple_default(&self, ty: &Ty) -> Option<Value> {
        match ty {
            _ if self.binder.int_type(ty).is_some() => Some(Value::constant(0, ty.clone())),
            Ty::Nullable(_) => Some(Value::null().typed(ty.clone())),
            Ty::Pointer(_) => Some(Value::constant(0, ty.clone())),
            Ty::Primitive(Primitive::Float | Primitive::Double | Primitive::Decimal) => None,
            _ if self.binder.is_delegate(ty)
                || (!is_open(ty) && self.symbols.is_value_type(ty) == Some(false)) =>
            {
                Some(Value::null().typed(ty.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn default_value(&mut self, ty: &Ty) -> Value {
        match (self.simple_default(ty), ty) {
            (Some(constant), _) => constant,
            (_, Ty::Named(id, _)) => {
                let handle = Synthesized::Default(*id).handle(self.symbols);
                self.compute(ty.clone(), |local| {
                    Op::Call(Some(local), handle, Vec::new())
                })
                .non_null()
            }
            (_, Ty::Tuple(items)) => {
                let values = items
                    .iter()
                    .map(|item| self.default_value(&item.0))
                    .collect();
                self.new_tuple(items.clone(), values)
            }
            _ => Value::unmodelled("default", ty.clone()),
        }
    }

    pub(super) fn tuple(&mut self, items: &'a [Argument<'a>], wanted: &Ty) -> Value {
        let wanted = match if let Ty::Nullable(inner) = wanted {
            inner
        } else {
            wanted
        } {
            Ty::Tuple(wanted) if wanted.len() == items.len() => Some(wanted),
            _ => None,
        };
        let must_hold = items.iter().any(|item| item.value.assigns);
        let (mut types, mut values) = (Vec::new(), Vec::new());
        for (position, item) in items.iter().enumerate() {
            let value = self.converted(
                &item.value,
                wanted.map_or(&Ty::Unknown, |wanted| &wanted[position].0),
            );
            types.push((
                value.ty.clone(),
                item.name.or(item.value.last_name()).map(Name::from),
            ));
            values.push(if must_hold { self.hold(value) } else { value });
        }
        self.new_tuple(types.into(), values)
    }

    fn new_tuple(&mut self, items: Arc<[(Ty, Option<Name>)]>, values: Vec<Value>) -> Value {
        let tuple = self
            .compute(Ty::Tuple(items.clone()), |local| {
                Op::New(local, TUPLE.into())
            })
            .non_null();
        for (position, (item, value)) in items.iter().zip(values).enumerate() {
            self.store(&tuple_item(&tuple, position, item.0.clone()), value);
        }
        tuple
    }

    pub(super) fn convert_tuple(
        &mut self,
        tuple: Value,
        items: &Arc<[(Ty, Option<Name>)]>,
    ) -> Value {
        let Ty::Tuple(own) = &tuple.ty else {
            return tuple;
        };
        if own
            .iter()
            .zip(items.iter())
            .all(|(own, wanted)| own.0 == wanted.0)
        {
            return tuple.typed(Ty::Tuple(items.clone()));
        }
        self.rebuild_tuple(&tuple, items)
    }

    fn rebuild_tuple(&mut self, tuple: &Value, items: &Arc<[(Ty, Option<Name>)]>) -> Value {
        let values = self.deconstruct(tuple.clone(), items.len());
        self.new_tuple(items.clone(), values)
    }

    /// The names and types of the cells of an object, with those that it inherits.
    pub(super) fn cells(&self, id: TypeId) -> Vec<(Name, Ty)> {
        let own = self.symbols.self_type(id);
        let classes = std::iter::once(own.clone()).chain(self.binder.base_classes(&own));
        let mut cells = Vec::new();
        for id in classes.filter_map(|class| self.symbols.definition_of(&class)) {
            let members = self.binder.instance_cells(id).filter(|&member| {
                !self
                    .symbols
                    .member(member)
                    .is(Modifiers::FIXED | Modifiers::REF)
            });
            cells.extend(members.map(|member| {
                (
                    self.symbols.member_handle(member),
                    self.symbols.signature(member).result.clone(),
                )
            }));
            let constructor = self.binder.primary_constructor(id);
            for parameter in constructor
                .iter()
                .flat_map(|&constructor| &self.symbols.signature(constructor).parameters)
            {
                let name = self.binder.parameter_field(id, &parameter.name);
                if !cells.iter().any(|cell| cell.0 == name) {
                    cells.push((name, parameter.ty.clone()));
                }
            }
        }
        cells
    }

    pub(super) fn copy_cells(&mut self, id: TypeId, from: &Value, to: &Value) {
        let (from, to) = (self.in_local(from), self.in_local(to));
        for (name, ty) in self.cells(id) {
            let value = self.load(Place::Field(from, name.clone()), ty.clone());
            let operand = self.owned_operand(value, &ty);
            self.emit(Op::Store(Place::Field(to, name), operand));
        }
    }

    /// Lowers `this = value`, which the caller must see.
    pub(super) fn overwrite_this(&mut self, value: &Value) {
        match self.this.clone() {
            Some(
                this @ Value {
                    ty: Ty::Named(id, _),
                    ..
                },
            ) => self.copy_cells(id, value, &this),
            _ => drop(self.unsupported("assignment of this")),
        }
    }

    pub(super) fn with_changes(
        &mut self,
        original: &'a Expr<'a>,
        changes: &'a [(&'a str, Expr<'a>)],
    ) -> Value {
        let original = self.value(original);
        let original = self.materialize(original);
        let has_known_class = match original.ty {
            Ty::Named(id, _) => self.symbols.subtypes(id).is_empty(),
            ref ty => matches!(ty, Ty::Tuple(_)),
        };
        self.dereference(&original);
        let copy = if has_known_class {
            self.copy(original)
        } else {
            self.materialize(Value::unmodelled("a copy", original.ty))
        };
        for (name, value) in changes {
            let target = self.member_of(copy.clone().non_null(), name, "");
            let value = self.value_for(value, &self.type_of(&target));
            self.store(&target, value);
        }
        copy
    }
}
