//! Evaluates constants, enum values and default arguments, and finds what a field always holds.

use std::sync::Arc;

use prg_schema::facts::{Op, Operand, Place, Relation, Test};

use super::Lowerer;
use super::values::{Repr, Value, not_null};
use crate::ast::{self, ExprKind, FunctionBody, integer_literal};
use crate::bind::{BOOL, INT};
use crate::memo::Memo;
use crate::symbols::{CodeId, MemberId, Ty, TypeId};
use crate::syntax::{MemberKind, Modifiers, Part, TextRange, TypeKind};

/// How long a chain of constants that name each other can be. A ring is longer than any.
const MAX_HEIGHT: u32 = 64;

#[derive(Default)]
pub(super) struct Constants {
    /// Each with the length of the longest chain beneath it.
    initial: Memo<MemberId, (Initial, u32)>,
    /// The positions of an enum's members that have an initialiser.
    written_positions: Memo<TypeId, Vec<usize>>,
    /// By the member, and where in its declaration the value starts.
    default_arguments: Memo<(MemberId, u32), Initial>,
    enum_values: Memo<TypeId, Option<Arc<[i128]>>>,
}

/// What an initialiser is known to give.
#[derive(Clone)]
enum Initial {
    Constant(Repr),
    /// A new object, with its length if it is an array of a constant one.
    Object(Option<i128>),
    Unknown,
}

/// Where a lowerer stands in a chain of constants. A result depends on the chain's height alone,
/// never on where its evaluation began, so the cache changes nothing.
#[derive(Default)]
pub(super) struct Nesting {
    depth: u32,
    height: u32,
}

impl<'a> Lowerer<'a> {
    /// The value of a `const` field or of an enum's member.
    pub(super) fn constant(&mut self, id: MemberId) -> Value {
        let ty = self.symbols.signature(id).result.clone();
        match self.initial(id) {
            Initial::Constant(repr) => Value::new(repr, ty),
            _ => Value::unmodelled("a constant", ty),
        }
    }

    /// Reads a field, with what its initialiser says of it if nothing else assigns it.
    pub(super) fn load_initialized(&mut self, id: MemberId, place: Place, ty: &Ty) -> Value {
        let length = match self.initial(id) {
            // It is no constant to C#, so it must not take part in conversions as one.
            Initial::Constant(Repr::Operand(operand @ Operand::Int(_)))
                if self.nesting.depth == 0 =>
            {
                return self.compute(ty.clone(), |local| Op::Move(local, operand));
            }
            Initial::Constant(repr) => return Value::new(repr, ty.clone()),
            Initial::Unknown => return self.load(place, ty.clone()),
            Initial::Object(length) => length,
        };
        let value = self.load(place, ty.clone()).non_null();
        let object = self.in_local(&value);
        self.emit(Op::Assume(not_null(Operand::Local(object))));
        if let Some(length) = length {
            let actual = self.count(|local| Op::Load(local, Place::Length(object)));
            let actual = self.operand(&actual);
            self.emit(Op::Assume(Test(actual, Relation::Eq, Operand::Int(length))));
        }
        value
    }

    fn initial(&mut self, id: MemberId) -> Initial {
        let member = self.symbols.member(id);
        if member.code(Part::Initializer).is_none() && member.kind != MemberKind::EnumValue {
            return Initial::Unknown;
        }
        let (initial, height) = match self.shared.constants.initial.get(&id) {
            Some(known) => known.clone(),
            None if self.nesting.depth > 0
                && self.nesting.depth.max(self.nesting.height) > MAX_HEIGHT =>
            {
                (Initial::Unknown, u32::MAX)
            }
            None => {
                let mut inner = self.scratch(id);
                let initial = ast::with_stack(|| inner.evaluate_initializer(id));
                let height = inner.nesting.height.saturating_add(1);
                let known = (
                    if height > MAX_HEIGHT {
                        Initial::Unknown
                    } else {
                        initial
                    },
                    height,
                );
                // An evaluation that was cut short says nothing of a constant in the middle of the chain.
                if height <= MAX_HEIGHT || self.nesting.depth == 0 {
                    self.shared
                        .constants
                        .initial
                        .get_or_init(id, || known.clone());
                }
                known
            }
        };
        self.nesting.height = self.nesting.height.max(height);
        initial
    }

    /// A lowerer whose graph is thrown away.
    fn scratch(&self, member: MemberId) -> Self {
        let mut inner = Self::new(
            self.symbols,
            self.shared,
            Some(CodeId {
                member,
                part: Part::Initializer,
            }),
        );
        inner.nesting.depth = self.nesting.depth + 1;
        inner
    }

    fn evaluate_initializer(&mut self, id: MemberId) -> Initial {
        let (member, owner) = (self.symbols.member(id), self.symbols.owner(id));
        let ty = &self.symbols.signature(id).result;
        let Some(range) = member.code(Part::Initializer) else {
            return self.implicit_enum_value(id);
        };
        if member.is(Modifiers::CONST) {
            return self.evaluate(id, range, ty);
        }
        let is_closed = match member.kind {
            MemberKind::Field => {
                // A part of the type may be generated during the build.
                let is_whole = !self
                    .symbols
                    .definition(owner)
                    .modifiers
                    .has(Modifiers::PARTIAL);
                member.is(Modifiers::READONLY) || (member.is(Modifiers::PRIVATE) && is_whole)
            }
            _ => {
                member.kind == MemberKind::Property
                    && member.parts().count() == 1
                    && !member.is(Modifiers::SET)
            }
        };
        // A struct's default skips initialisers, and an attribute may mean that a serializer assigns the field.
        let is_in_struct = self.symbols.definition(owner).kind == TypeKind::Struct
            && !member.is(Modifiers::STATIC);
        if !is_closed
            || is_in_struct
            || (!member.is(Modifiers::READONLY) && !self.symbols.attributes(id).is_empty())
        {
            return Initial::Unknown;
        }
        let is_assigned = self
            .symbols
            .mentions(owner, self.symbols.name(id))
            .iter()
            .any(|mention| mention.is_written);
        if is_assigned {
            Initial::Unknown
        } else {
            self.evaluate(id, range, ty)
        }
    }

    /// One more than the member before it.
    fn implicit_enum_value(&mut self, id: MemberId) -> Initial {
        let owner = self.symbols.owner(id);
        let members = self.symbols.members(owner);
        let is_written = |&position: &usize| {
            self.symbols
                .member(members[position])
                .code(Part::Initializer)
                .is_some()
        };
        let written = self
            .shared
            .constants
            .written_positions
            .get_or_init(owner, || (0..members.len()).filter(is_written).collect());
        let before = &members[..members.partition_point(|&member| member < id)];
        let value =
            match written[..written.partition_point(|&position| position < before.len())].last() {
                Some(&position) => self
                    .constant(before[position])
                    .as_constant()
                    .map(|value| value + (before.len() - position) as i128),
                None => Some(before.len() as i128),
            };
        value.map_or(Initial::Unknown, |value| {
            Initial::Constant(Repr::Operand(Operand::Int(value)))
        })
    }

    fn evaluate(&mut self, within: MemberId, range: TextRange, ty: &Ty) -> Initial {
        let text = self.symbols.file(within.file).text();
        // Most are one token, and need no parser.
        let literal = match range.of(text) {
            "null" => Some(Value::null()),
            "default" => Some(Value::new(Repr::Default, Ty::Unknown)),
            word @ ("true" | "false") => Some(Value::constant((word == "true").into(), BOOL)),
            word => integer_literal(word)
                .map(|(value, primitive)| Value::constant(value, Ty::Primitive(primitive))),
        };
        if let Some(literal) = literal {
            let value = self.convert(literal, ty);
            return self.as_initial(value);
        }
        let body = self.symbols.parse_expression(within.file, range);
        let Ok(ast::Tree {
            body: FunctionBody::Expression(expression),
            ..
        }) = body.and_then(|body| ast::read(&body, text))
        else {
            return Initial::Unknown;
        };
        let mut inner = Lowerer::new(self.symbols, self.shared, self.code);
        inner.nesting.depth = self.nesting.depth;
        let is_array = matches!(ty, Ty::Array(_, 1));
        let n_items = |items: &[ast::Expr<'_>]| {
            items
                .iter()
                .all(|item| !matches!(item.kind, ExprKind::Spread(_)))
                .then_some(items.len() as i128)
        };
        let initial = match &expression.kind {
            ExprKind::New(_)
                if matches!(
                    self.binder.kind(ty),
                    Some(TypeKind::Class | TypeKind::Interface)
                ) =>
            {
                Initial::Object(None)
            }
            ExprKind::Items(items) if is_array => Initial::Object(n_items(items)),
            ExprKind::NewArray(creation) if is_array => {
                Initial::Object(match (&creation.items, &creation.sizes[..]) {
                    (Some(items), _) => n_items(items),
                    (None, [size]) => inner.converted(size, &INT).as_constant(),
                    _ => None,
                })
            }
            ExprKind::New(_) | ExprKind::Items(_) | ExprKind::NewArray(_) | ExprKind::Lambda(_) => {
                Initial::Unknown
            }
            _ => {
                let value = inner.converted(&expression, ty);
                inner.as_initial(value)
            }
        };
        self.nesting.height = self.nesting.height.max(inner.nesting.height);
        initial
    }

    fn as_initial(&self, value: Value) -> Initial {
        if value.is_constant() {
            Initial::Constant(value.repr)
        } else {
            Initial::Unknown
        }
    }

    pub(super) fn default_argument(
        &mut self,
        member: MemberId,
        range: TextRange,
        ty: &Ty,
    ) -> Value {
        let text = range.of(self.symbols.file(member.file).text());
        // An initialiser that holds a call is no constant, whatever the arguments are.
        let initial = (self.nesting.depth == 0).then(|| {
            let evaluate = || self.scratch(member).evaluate(member, range, ty);
            self.shared
                .constants
                .default_arguments
                .get_or_init((member, range.start), evaluate)
                .clone()
        });
        match initial.unwrap_or(Initial::Unknown) {
            Initial::Constant(repr) => Value::new(repr, ty.clone()),
            _ if text.starts_with("default") => self.default_value(ty),
            _ => Value::unmodelled("a default argument", ty.clone()),
        }
    }

    /// The values of an enum's members in ascending order, unless it is a set of flags.
    pub(super) fn declared_values(&mut self, id: TypeId) -> Option<Arc<[i128]>> {
        let values = self.shared.constants.enum_values.get_or_init(id, || {
            if self
                .symbols
                .type_attributes(id)
                .iter()
                .any(|attribute| &*attribute.name == "Flags")
            {
                return None;
            }
            let values = self
                .symbols
                .members(id)
                .iter()
                .map(|&member| self.constant(member).as_constant());
            let mut values = values
                .collect::<Option<Vec<_>>>()
                .filter(|values| !values.is_empty())?;
            values.sort_unstable();
            values.dedup();
            Some(values.into())
        });
        values.clone()
    }
}
