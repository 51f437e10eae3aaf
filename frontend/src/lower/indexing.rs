//! Lowers element accesses, with indices from the end and ranges.

use prg_schema::facts::{Effect, Local, Op, Operand, Place, Relation, Test};

use super::Lowerer;
use super::arguments::{Content, Passed};
use super::invocations::Usage;
use super::places::{OutsideTarget, Target};
use super::values::{INDEX_OUT_OF_RANGE, Value};
use crate::ast::{Argument, Expr, ExprKind, Operator, UnaryOperator};
use crate::bind::{INT, Resolution, STRING, is_open};
use crate::symbols::{Found, Ty};
use crate::syntax::TextRange;

const INDEXER: &str = "this[]";
const OUT_OF_RANGE: &str = "System.ArgumentOutOfRangeException";

impl<'a> Lowerer<'a> {
    pub(super) fn index(
        &mut self,
        owner: &'a Expr<'a>,
        arguments: &'a [Argument<'a>],
        range: TextRange,
    ) -> Target<'a> {
        let mut receiver = self.value(owner);
        if arguments.iter().any(|argument| argument.value.assigns) {
            receiver = self.hold(receiver);
        }
        if let [argument] = arguments
            && let ExprKind::Range(..) | ExprKind::Unary(UnaryOperator::FromEnd, _) =
                argument.value.kind
            && self.is_countable(&receiver.ty)
        {
            let receiver = self.materialize(receiver);
            let ExprKind::Range(start, end) = &argument.value.kind else {
                let index = self.position(&receiver, &argument.value);
                return self.element(receiver, index);
            };
            let start = start
                .as_ref()
                .map_or(Value::int(0), |start| self.position(&receiver, start));
            let start = if argument.value.assigns {
                self.hold(start)
            } else {
                start
            };
            let end = match end {
                Some(end) => self.position(&receiver, end),
                None => self.length(&receiver),
            };
            let length = self.binary(Operator::Subtract, end, start.clone());
            return Target::Value(self.slice(receiver, start, length));
        }
        let arguments = self.arguments(arguments);
        self.indexer(
            receiver,
            arguments,
            Usage {
                is_base: matches!(owner.kind, ExprKind::Base),
                ..Usage::at(range)
            },
        )
    }

    /// Whether `^` and `..` mean for this type what they mean for an array.
    fn is_countable(&self, ty: &Ty) -> bool {
        let takes_own = |found: &Found| {
            let mut parameters = self.symbols.signature(found.member).parameters.iter();
            parameters.any(|parameter| {
                matches!(
                    self.binder.library_name(&parameter.ty),
                    Some("Index" | "Range")
                )
            })
        };
        !is_open(ty) && !self.lookup_member(ty, INDEXER).iter().any(takes_own)
    }

    fn position(&mut self, receiver: &Value, index: &'a Expr<'a>) -> Value {
        let ExprKind::Unary(UnaryOperator::FromEnd, distance) = &index.kind else {
            return self.converted(index, &INT);
        };
        let (distance, length) = (self.converted(distance, &INT), self.length(receiver));
        self.binary(Operator::Subtract, length, distance)
    }

    pub(super) fn length(&mut self, collection: &Value) -> Value {
        let has_count = !matches!(collection.ty, Ty::Array(..) | STRING)
            && self.lookup_member(&collection.ty, "Length").is_empty();
        let length = self.member_of(
            collection.clone(),
            if has_count { "Count" } else { "Length" },
            "",
        );
        let length = self.read(&length);
        self.convert(length, &INT)
    }

    pub(super) fn element(&mut self, collection: Value, index: Value) -> Target<'a> {
        self.indexer(collection, vec![Passed::value(index)], Usage::IMPLICIT)
    }

    pub(super) fn slice(&mut self, collection: Value, start: Value, length: Value) -> Value {
        if !matches!(collection.ty, Ty::Array(..)) {
            let name = if collection.ty == STRING {
                "Substring"
            } else {
                "Slice"
            };
            return self.call_named(
                collection,
                name,
                vec![Passed::value(start), Passed::value(length)],
                Usage::IMPLICIT,
            );
        }
        let whole = self.length(&collection);
        let left = self.binary(Operator::Subtract, whole, start.clone());
        let (start, length, left) = (
            self.operand(&start),
            self.operand(&length),
            self.operand(&left),
        );
        for (low, high) in [
            (Operand::Int(0), start),
            (Operand::Int(0), length),
            (length, left),
        ] {
            self.require(Test(low, Relation::Le, high), OUT_OF_RANGE);
        }
        let class = self.binder.class_name(&collection.ty);
        self.compute(collection.ty, |local| {
            Op::NewArray(local, class, length, None)
        })
        .non_null()
    }

    fn indexer(
        &mut self,
        receiver: Value,
        mut arguments: Vec<Passed<'a>>,
        usage: Usage<'_>,
    ) -> Target<'a> {
        let mut ty = Ty::Unknown;
        match &receiver.ty {
            Ty::Pointer(target) => return Target::Pointee((**target).clone()),
            Ty::Array(..) | &STRING => {
                let indices = self.settled_values(std::mem::take(&mut arguments));
                let is_index = |index: &Value| {
                    index.ty == Ty::Unknown
                        || self.binder.int_type(&index.ty).is_some()
                        || self.binder.is_analysed(&index.ty)
                };
                if indices.iter().all(is_index) {
                    return self.array_element(receiver, indices);
                }
                // It is an `Index` or a `Range` that was made elsewhere.
                arguments = indices.into_iter().map(Passed::value).collect();
            }
            _ => {
                let members = self.lookup_member(&receiver.ty, INDEXER);
                if let Resolution::Bound(binding) = self.resolve(&members, &arguments, &[]) {
                    let found = &members[binding.candidate];
                    let arguments = self.bound_arguments(
                        self.symbols.signature(found.member),
                        Some(found.member),
                        &binding,
                        arguments,
                    );
                    return self.accessor(found, Some(receiver), arguments, usage);
                }
                if self
                    .binder
                    .library_name(&receiver.ty)
                    .is_some_and(|name| name.ends_with("Dictionary"))
                {
                    ty = receiver.ty.arguments().get(1).cloned().unwrap_or(ty);
                } else if let [
                    Passed {
                        content: Content::Value(Value { ty: INT, .. }),
                        ..
                    },
                ] = arguments[..]
                {
                    ty = self.binder.element_type(&receiver.ty);
                }
            }
        }
        let (owner, arguments) = (
            self.binder.simple_name(&receiver.ty).into(),
            self.settled_values(arguments),
        );
        // An indexer of the analysed code that could not be chosen may do more than answer.
        let effect = (self.binder.is_analysed(&receiver.ty)
            && !self.lookup_member(&receiver.ty, INDEXER).is_empty())
        .then_some(Effect::Call);
        Target::Outside(OutsideTarget {
            receiver: Some(receiver),
            owner,
            name: INDEXER,
            arguments,
            ty,
            effect,
        })
    }

    fn array_element(&mut self, array: Value, indices: Vec<Value>) -> Target<'a> {
        let (array, ty) = (
            self.materialize(array.clone()),
            self.binder.element_type(&array.ty),
        );
        let indices = indices.into_iter().map(|index| {
            let index = if self.binder.int_type(&index.ty).is_some() {
                index
            } else {
                self.convert(index, &INT)
            };
            self.materialize(index)
        });
        let mut indices: Vec<Value> = indices.collect();
        if indices.len() == 1 {
            return Target::Element(array, indices.remove(0), ty);
        }
        // Only the bounds of an array of several dimensions are modelled.
        for (dimension, index) in indices.iter().enumerate() {
            let length = self.dimension(&array, dimension);
            let (index, length) = (self.operand(index), self.operand(&length));
            self.require(
                Test(Operand::Int(0), Relation::Le, index),
                INDEX_OUT_OF_RANGE,
            );
            self.require(Test(index, Relation::Lt, length), INDEX_OUT_OF_RANGE);
        }
        let array = self.dereference(&array);
        let cells = self
            .load(
                Place::Field(array, "System.Array.cells".into()),
                Ty::Unknown,
            )
            .non_null();
        Target::Outside(OutsideTarget {
            receiver: Some(cells),
            owner: "Array".into(),
            name: INDEXER,
            arguments: indices,
            ty,
            effect: None,
        })
    }

    pub(super) fn dimension(&mut self, array: &Value, dimension: usize) -> Value {
        let place = dimension_place(self.dereference(array), dimension);
        self.count(|local| Op::Load(local, place))
    }
}

pub(super) fn dimension_place(array: Local, dimension: usize) -> Place {
    Place::Field(array, format!("System.Array.GetLength({dimension})").into())
}
