//! Lowers `new`, initialisers and collection expressions.

use prg_schema::facts::{Effect, Op, Operand, Place, Relation, Test};
use prg_schema::program::ANY_CLASS;

use super::arguments::{Content, Passed};
use super::indexing::dimension_place;
use super::invocations::Usage;
use super::outside::OutsideCall;
use super::values::{OVERFLOW, Repr, Sharing, Value};
use super::{Lowerer, Synthesized};
use crate::ast::{ArrayCreation, Creation, Expr, ExprKind, Operator, with_stack};
use crate::bind::{INT, OBJECT, STRING};
use crate::catalogue::conventions::{Access, OutsideMember};
use crate::symbols::{Found, Ty, TypeId};
use crate::syntax::{TextRange, TypeKind};

/// A longer list of items makes an array whose elements are unknown.
const MAX_ITEMS: usize = 256;

impl<'a> Lowerer<'a> {
    pub(super) fn creation(
        &mut self,
        creation: &'a Creation<'a>,
        wanted: &Ty,
        range: TextRange,
    ) -> Value {
        let ty = match creation
            .ty
            .map_or_else(|| wanted.clone(), |ty| self.resolve_type(ty))
        {
            Ty::Nullable(inner) if creation.ty.is_none() => (*inner).clone(),
            ty => ty,
        };
        let arguments = self.arguments(&creation.arguments);
        let object = self.construct(ty, arguments, Some(range));
        if creation.initializer.is_empty() {
            return object;
        }
        let object = self.materialize(object);
        self.initialize(&object, &creation.initializer);
        object
    }

    fn construct(&mut self, ty: Ty, arguments: Vec<Passed<'a>>, range: Option<TextRange>) -> Value {
        let owner = self.binder.simple_name(&ty);
        let takes_nothing =
            |found: &Found| self.symbols.signature(found.member).parameters.is_empty();
        let is_default = arguments.is_empty()
            && (self.symbols.is_value_type(&ty) == Some(true) || matches!(ty, Ty::Nullable(_)))
            && !matches!(ty, Ty::TypeParameter(..) | Ty::MethodParameter(..))
            && !self.constructors(&ty).iter().any(takes_nothing);
        let is_value = OutsideMember {
            owner,
            name: "",
            access: Access::Construct,
        }
        .effect()
            == Effect::Pure
            && !self.binder.is_exception(&ty);
        match (&ty, &arguments[..]) {
            _ if is_default => self.default_value(&ty),
            (
                _,
                [
                    Passed {
                        content: Content::Value(only),
                        ..
                    },
                ],
            ) if matches!(ty, Ty::Nullable(_)) || self.binder.is_delegate(&ty) => {
                self.convert(only.clone(), &ty)
            }
            (&OBJECT, []) => self
                .compute(ty, |local| Op::New(local, ANY_CLASS.into()))
                .non_null(),
            (Ty::Named(..), _) | (Ty::Unresolved(..), _)
                if !is_value || self.binder.is_analysed(&ty) =>
            {
                let class = self.binder.class_name(&ty);
                let object = self
                    .compute(ty.clone(), |local| Op::New(local, class))
                    .non_null();
                self.run_constructor(&ty, &object, arguments, range);
                object
            }
            _ => {
                let effect = (ty == STRING).then_some(Effect::Pure);
                let call = OutsideCall {
                    owner,
                    name: "",
                    access: Access::Construct,
                    effect,
                    result: ty.clone(),
                };
                self.call_outside(call, None, arguments).non_null()
            }
        }
    }

    fn constructors(&self, ty: &Ty) -> Vec<Found> {
        let Ty::Named(id, _) = ty else {
            return Vec::new();
        };
        let all = self.symbols.members_named(*id, ".ctor");
        match self.code {
            Some(_) if !all.is_empty() => self.lookup_member(ty, ".ctor"),
            _ => all
                .iter()
                .map(|&member| Found {
                    member,
                    owner: ty.clone(),
                })
                .collect(),
        }
    }

    /// The class that this one derives from, unless that is `object`.
    pub(super) fn base_class(&self, ty: &Ty) -> Option<Ty> {
        let base = self
            .symbols
            .base_type(ty)
            .filter(|_| self.binder.kind(ty) == Some(TypeKind::Class))?;
        (base != OBJECT && self.binder.kind(&base) != Some(TypeKind::Interface)).then_some(base)
    }

    /// Runs a constructor of `ty` on an object of that class or of one derived from it.
    pub(super) fn run_constructor(
        &mut self,
        ty: &Ty,
        object: &Value,
        arguments: Vec<Passed<'a>>,
        range: Option<TextRange>,
    ) {
        let constructors = self.constructors(ty);
        let is_library_exception = self.binder.is_exception(ty) && !self.binder.is_analysed(ty);
        if let (Ty::Named(id, _), true) = (
            ty,
            constructors.is_empty() && arguments.is_empty() && !is_library_exception,
        ) {
            return self.call_on_object(Synthesized::Constructor(*id), object);
        }
        let usage = Usage {
            range,
            is_base: true,
            ..Usage::IMPLICIT
        };
        let Err(unbound) = self.call_one_of(
            &constructors,
            Some(object.clone().typed(ty.clone())),
            arguments,
            usage,
        ) else {
            return;
        };
        if is_library_exception
            || (unbound.arguments.is_empty() && !self.binder.is_analysed(ty) && object.ty != *ty)
        {
            return drop(self.settled_values(unbound.arguments));
        }
        let kept = unbound
            .arguments
            .iter()
            .filter_map(|argument| match &argument.content {
                Content::Value(value) => Some(value.clone()),
                _ => None,
            });
        let kept: Vec<Value> = kept.collect();
        // An outside base class does not know the fields of the classes that derive from it.
        let receiver = (object.ty == *ty || self.binder.is_analysed(ty)).then(|| object.clone());
        let effect = Some(
            if self.binder.is_analysed(ty) && !self.binder.simple_name(ty).ends_with("Exception") {
                Effect::Anything
            } else {
                Effect::Call
            },
        );
        let call = OutsideCall {
            owner: self.binder.simple_name(ty),
            name: "",
            access: Access::Construct,
            effect,
            result: Ty::Void,
        };
        self.call_outside(call, receiver, unbound.arguments);
        self.link(object, &kept);
    }

    /// Gives a new object's own fields their first values.
    pub(super) fn initialize_fields(&mut self, owner: TypeId, this: &Value) {
        if self.binder.instance_cells(owner).next().is_some() {
            self.call_on_object(Synthesized::Initializer(owner), this);
        }
    }

    fn call_on_object(&mut self, unit: Synthesized, object: &Value) {
        let operand = self.operand(object);
        self.emit(Op::Call(None, unit.handle(self.symbols), vec![operand]));
    }

    /// Lowers an object or collection initialiser.
    fn initialize(&mut self, object: &Value, items: &'a [Expr<'a>]) {
        let object = object.clone().shared(Sharing::Stored);
        self.receivers.push(object.clone());
        for item in items {
            let ExprKind::Assign(None, left, right) = &item.kind else {
                let values = if let ExprKind::Items(values) = &item.kind {
                    &values[..]
                } else {
                    std::slice::from_ref(item)
                };
                self.add_item(&object, values);
                continue;
            };
            let target = match left.as_name() {
                Some(name) => self.member_of(object.clone(), name, ""),
                None => self.target(left),
            };
            match &right.kind {
                ExprKind::Items(nested) if right.range.of(self.text()).starts_with('{') => {
                    let member = self.read(&target);
                    let member = self.materialize(member);
                    with_stack(|| self.initialize(&member, nested));
                }
                _ => {
                    let value = self.value_for(right, &self.type_of(&target));
                    self.store(&target, value);
                }
            }
        }
        self.receivers.pop();
    }

    fn add_item(&mut self, collection: &Value, values: &'a [Expr<'a>]) {
        let wanted = if values.len() == 1 {
            self.binder.element_type(&collection.ty)
        } else {
            Ty::Unknown
        };
        let arguments = self
            .item_values(values, &wanted)
            .into_iter()
            .map(Passed::value)
            .collect();
        let name = if matches!(
            values,
            [Expr {
                kind: ExprKind::Spread(_),
                ..
            }]
        ) {
            "AddRange"
        } else {
            "Add"
        };
        self.call_named(collection.clone(), name, arguments, Usage::IMPLICIT);
    }

    fn item_values(&mut self, items: &'a [Expr<'a>], wanted: &Ty) -> Vec<Value> {
        let must_hold = items.iter().any(|item| item.assigns);
        let values = items.iter().map(|item| {
            let value = self.value_for(item, wanted);
            if must_hold { self.hold(value) } else { value }
        });
        values.collect()
    }

    /// Lowers `[a, b]`, or the `{ a, b }` that initialises an array.
    pub(super) fn collection(&mut self, items: &'a [Expr<'a>], wanted: &Ty) -> Value {
        if self.binder.kind(wanted) == Some(TypeKind::Class) && !self.binder.is_analysed(wanted) {
            let collection = self.construct(wanted.clone(), Vec::new(), None);
            let collection = self.materialize(collection);
            items
                .iter()
                .for_each(|item| self.add_item(&collection, std::slice::from_ref(item)));
            return collection;
        }
        let element = match wanted {
            Ty::Array(_, 2..) => Ty::Unknown,
            _ => self.binder.element_type(wanted),
        };
        let values = self.item_values(items, &element);
        let has_spread = items
            .iter()
            .any(|item| matches!(item.kind, ExprKind::Spread(_)));
        let is_array_like = matches!(wanted, Ty::Array(_, 1))
            || self.binder.is_span(wanted)
            || self
                .binder
                .library_name(wanted)
                .is_some_and(|name| name == "IEnumerable" || name.starts_with("IReadOnly"));
        if is_array_like && !has_spread {
            let array = self.array_of(element, values);
            return self.as_collection(array, wanted);
        }
        // The type's own `Add` or builder runs, and a spread runs an enumerator.
        let effect = Some(if self.binder.is_analysed(wanted) {
            Effect::Anything
        } else {
            Effect::Call
        });
        let call = OutsideCall {
            owner: "collection",
            name: "",
            access: Access::Construct,
            effect,
            result: wanted.clone(),
        };
        self.call_outside(call, None, values.into_iter().map(Passed::value).collect())
            .non_null()
    }

    /// An array as the collection type that its items were written for.
    pub(super) fn as_collection(&mut self, array: Value, ty: &Ty) -> Value {
        match self.binder.kind(ty) {
            Some(TypeKind::Class) => self.construct(ty.clone(), vec![Passed::value(array)], None),
            _ => self.convert(array, ty),
        }
    }

    pub(super) fn array_of(&mut self, element: Ty, values: Vec<Value>) -> Value {
        let ty = Ty::Array(element.clone().into(), 1);
        let (class, length) = (
            self.binder.class_name(&ty),
            Operand::Int(values.len() as i128),
        );
        let array = self
            .compute(ty, |local| Op::NewArray(local, class, length, None))
            .non_null();
        if values.len() > MAX_ITEMS && values.iter().all(Value::is_constant) {
            return array;
        }
        let local = self.in_local(&array);
        for (index, value) in (0..).zip(values) {
            let operand = self.owned_operand(value, &element);
            self.emit(Op::Store(
                Place::Element(local, Operand::Int(index)),
                operand,
            ));
        }
        array
    }

    pub(super) fn array_creation(&mut self, creation: &'a ArrayCreation<'a>, wanted: &Ty) -> Value {
        let written = creation.ty.as_deref().map(|ty| self.resolve_type(ty));
        let mut element = written
            .as_ref()
            .map_or(Ty::Unknown, |ty| self.binder.element_type(ty));
        let array = match &creation.items {
            Some(items) if creation.rank == 1 => {
                let values = self.item_values(items, &element);
                if written.is_none()
                    && values
                        .iter()
                        .all(|value| value.ty != Ty::Unknown || value.is_null())
                {
                    element = self
                        .binder
                        .common_type(&values.iter().map(Value::shape).collect::<Vec<_>>())
                        .unwrap_or(element);
                }
                self.array_of(element.clone(), values)
            }
            Some(items) => {
                self.collection(items, &Ty::Array(element.clone().into(), creation.rank))
            }
            None => self.empty_array(
                Ty::Array(element.clone().into(), creation.rank),
                &creation.sizes,
            ),
        };
        match wanted {
            _ if !creation.is_on_stack => array,
            Ty::Pointer(_) | Ty::Unknown => {
                Value::unmodelled("a pointer", Ty::Pointer(element.into()))
            }
            _ => self.convert(array, &self.library_type("System.Span`1", &[element])),
        }
    }

    fn empty_array(&mut self, ty: Ty, sizes: &'a [Expr<'a>]) -> Value {
        let mut lengths = Vec::new();
        for size in self.item_values(sizes, &INT) {
            let size = if self.binder.int_type(&size.ty).is_some() {
                size
            } else {
                self.convert(size, &INT)
            };
            let size = self.materialize(size);
            let operand = self.operand(&size);
            self.require(Test(Operand::Int(0), Relation::Le, operand), OVERFLOW);
            lengths.push(match size.as_constant() {
                Some(_) => size.typed(INT),
                None => self.narrowed(size, &INT, true),
            });
        }
        let total = lengths
            .iter()
            .cloned()
            .reduce(|a, b| self.binary(Operator::Multiply, a, b))
            .unwrap_or(Value::int(0));
        let element = self.binder.element_type(&ty);
        let fill = match self.simple_default(&element).map(|value| value.repr) {
            Some(Repr::Operand(constant)) => Some(constant),
            _ => None,
        };
        let (class, total) = (self.binder.class_name(&ty), self.operand(&total));
        let array = self
            .compute(ty, |local| Op::NewArray(local, class, total, fill))
            .non_null();
        if lengths.len() > 1 {
            let local = self.in_local(&array);
            for (dimension, length) in lengths.iter().enumerate() {
                let length = self.operand(length);
                self.emit(Op::Store(dimension_place(local, dimension), length));
            }
        }
        array
    }
}
