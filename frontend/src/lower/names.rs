//! Finds what a name or a member access means.

use prg_schema::facts::{Effect, Op, Place, Test};

use super::Lowerer;
use super::calls::Accessor;
use super::invocations::Usage;
use super::places::{FieldTarget, OutsideTarget, Target};
use super::scopes::Binding;
use super::values::{INVALID_OPERATION, Repr, Value, not_null};
use crate::ast::{Expr, ExprKind, SimpleName, UnaryOperator, with_stack};
use crate::bind::{OBJECT, STRING, TUPLE, bounded, is_open};
use crate::catalogue::conventions::{Access, OutsideMember};
use crate::symbols::{Found, NamespaceId, NamespaceOrType, Ty};
use crate::syntax::{MemberKind, Modifiers, Part};

pub(super) enum Meaning<'a> {
    Place(Target<'a>),
    Type(Ty),
    Namespace(NamespaceId),
    /// A name that nothing declares: a type, or a member of a base class.
    Outside(&'a str),
}

impl From<NamespaceOrType> for Meaning<'_> {
    fn from(found: NamespaceOrType) -> Self {
        match found {
            NamespaceOrType::Namespace(id) => Self::Namespace(id),
            NamespaceOrType::Type(ty) => Self::Type(ty),
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn meaning(&mut self, expression: &'a Expr<'a>) -> Meaning<'a> {
        with_stack(|| {
            Meaning::Place(match &expression.kind {
                ExprKind::Name(name) => return self.simple_name(name, expression),
                ExprKind::Member(owner, name) => {
                    return self.member_access(owner, name, expression);
                }
                ExprKind::Type(text) => return self.written_type(text),
                ExprKind::Index(owner, arguments) => self.index(owner, arguments, expression.range),
                ExprKind::Invoke(callee, arguments) => {
                    let usage = Usage {
                        is_operand: self.statement_end != Some(expression.range.end),
                        ..Usage::at(expression.range)
                    };
                    self.invoke(callee, arguments, usage)
                }
                ExprKind::This => Target::This,
                ExprKind::Base => Target::Value(match self.this.clone() {
                    Some(this) => Value {
                        ty: self.base_class(&this.ty).unwrap_or(OBJECT),
                        ..this
                    },
                    None => self.unsupported("base"),
                }),
                ExprKind::Receiver => Target::Value(
                    self.receivers
                        .last()
                        .cloned()
                        .unwrap_or_else(|| self.unsupported("receiver")),
                ),
                ExprKind::Declare(ty, name) => Target::Variable(self.declare(
                    name,
                    ty.map_or(Ty::Unknown, |ty| self.resolve_type(ty)),
                    false,
                )),
                ExprKind::Unary(UnaryOperator::Dereference, pointer) => {
                    let pointer = self.value(pointer);
                    Target::Pointee(self.binder.element_type(&pointer.ty))
                }
                ExprKind::Conditional(_, yes, _) if matches!(yes.kind, ExprKind::Ref(_)) => {
                    let (address, ty) = self.address_of_expression(expression);
                    Target::Address(
                        self.in_local(&Value::new(Repr::Operand(address), Ty::Unknown)),
                        ty,
                    )
                }
                _ => Target::Value(self.value(expression)),
            })
        })
    }

    pub(super) fn target(&mut self, expression: &'a Expr<'a>) -> Target<'a> {
        let meaning = match (self.meaning(expression), expression.as_name()) {
            // An undeclared member can have the name of a type or a namespace.
            (Meaning::Type(_) | Meaning::Namespace(_), Some(name)) => Meaning::Outside(name),
            (meaning, _) => meaning,
        };
        self.target_of(meaning)
    }

    fn target_of(&mut self, meaning: Meaning<'a>) -> Target<'a> {
        match meaning {
            Meaning::Place(target) => target,
            Meaning::Outside(name) => self.outside_target(
                self.this.clone(),
                self.binder.simple_name(&self.own_type()),
                name,
            ),
            Meaning::Type(_) | Meaning::Namespace(_) => {
                Target::Value(self.unsupported("use of a type as a value"))
            }
        }
    }

    pub(super) fn value_of(&mut self, meaning: Meaning<'a>) -> Value {
        let target = self.target_of(meaning);
        self.read(&target)
    }

    /// The type whose code is being lowered.
    pub(super) fn own_type(&self) -> Ty {
        self.within().map_or(Ty::Unknown, |member| {
            self.symbols.self_type(self.symbols.owner(member))
        })
    }

    pub(super) fn outside_target(
        &self,
        receiver: Option<Value>,
        owner: &str,
        name: &'a str,
    ) -> Target<'a> {
        let ty = receiver.as_ref().map_or(Ty::Unknown, |receiver| {
            self.binder.library_result(&receiver.ty, name, &[])
        });
        Target::Outside(OutsideTarget {
            receiver,
            owner: owner.into(),
            name,
            arguments: Vec::new(),
            ty,
            effect: None,
        })
    }

    fn written_type(&mut self, text: &'a str) -> Meaning<'a> {
        if let (Some(name), Some(within)) = (text.strip_prefix("global::"), self.within()) {
            let global = NamespaceOrType::Namespace(self.symbols.global_namespace());
            if let Some(found) = self.symbols.lookup_qualified(&global, name, &[], within) {
                return found.into();
            }
        }
        Meaning::Type(self.resolve_type(text))
    }

    pub(super) fn type_arguments(&self, name: &SimpleName<'_>) -> Vec<Ty> {
        name.type_arguments
            .iter()
            .map(|ty| self.resolve_type(ty))
            .collect()
    }

    /// The members of this name in the innermost enclosing type that has any that `accept` takes.
    pub(super) fn enclosing_members(
        &self,
        name: &str,
        accept: impl Fn(&Found) -> bool,
    ) -> Vec<Found> {
        let owner = self.within().map(|member| self.symbols.owner(member));
        let types = std::iter::successors(owner, |&id| self.symbols.definition(id).outer);
        let mut members = types.map(|id| {
            let mut members = self.lookup_member(&self.symbols.self_type(id), name);
            members.retain(&accept);
            members
        });
        members
            .find(|members| !members.is_empty())
            .unwrap_or_default()
    }

    fn simple_name(&mut self, name: &'a SimpleName<'a>, expression: &Expr<'_>) -> Meaning<'a> {
        let (text, is_generic) = (name.text, !name.type_arguments.is_empty());
        let Some(code) = self.code else {
            return Meaning::Outside(text);
        };
        match self.scopes.lookup(text) {
            Some(&Binding::Variable(variable)) if !is_generic => {
                return Meaning::Place(Target::Variable(variable));
            }
            Some(Binding::Constant(value)) => return Meaning::Place(Target::Value(value.clone())),
            Some(Binding::Function(_)) => return Meaning::Place(method_group()),
            _ => {}
        }
        let members = self.enclosing_members(text, |found| {
            !is_generic || self.symbols.member(found.member).arity > 0
        });
        // Before it became a keyword, `field` was a common name for a field.
        if text == "field"
            && members.is_empty()
            && self.symbols.member(code.member).kind == MemberKind::Property
        {
            let found = Found {
                member: code.member,
                owner: self.symbols.self_type(self.symbols.owner(code.member)),
            };
            return Meaning::Place(self.cell(&found, self.this.clone()));
        }
        if (members.is_empty() || code.part == Part::Initializer)
            && let Some(parameter) = self.primary_parameter(text)
        {
            return Meaning::Place(parameter);
        }
        if let Some(found) = members.first() {
            return Meaning::Place(self.member_target(
                found,
                self.this.clone(),
                Usage::at(expression.range),
            ));
        }
        if let Some(found) = self
            .symbols
            .lookup_name(text, &self.type_arguments(name), code.member)
        {
            return found.into();
        }
        match self.symbols.imported_members(text, code.member).first() {
            Some(found) => {
                Meaning::Place(self.member_target(found, None, Usage::at(expression.range)))
            }
            None if text == "_" => Meaning::Place(Target::Discard),
            None if is_generic => Meaning::Type(Ty::Unresolved(
                text.into(),
                self.type_arguments(name).into(),
            )),
            None => Meaning::Outside(text),
        }
    }

    pub(super) fn primary_parameter(&self, name: &str) -> Option<Target<'a>> {
        let (this, owner) = (self.this.as_ref()?, self.symbols.owner(self.within()?));
        let parameters = &self
            .symbols
            .signature(self.binder.primary_constructor(owner)?)
            .parameters;
        let parameter = parameters
            .iter()
            .find(|parameter| &*parameter.name == name)?;
        Some(Target::Field(FieldTarget {
            object: Some(this.clone()),
            name: self.binder.parameter_field(owner, name),
            ty: parameter.ty.clone(),
            member: None,
        }))
    }

    /// What stands before `.name`, where a member can have the name of its own type.
    pub(super) fn owner_meaning(&mut self, owner: &'a Expr<'a>, name: &str) -> Meaning<'a> {
        // These wrap what the task throws, which a handler would see.
        if matches!(name, "Result" | "Wait")
            && self.graph.handler.is_none()
            && matches!(owner.kind, ExprKind::Invoke(..))
        {
            return Meaning::Place(Target::Value(self.task(owner)));
        }
        let meaning = self.meaning(owner);
        let (Meaning::Place(target), Some(written)) = (&meaning, owner.as_name()) else {
            return meaning;
        };
        let ty = match self.type_of(target) {
            Ty::Nullable(inner) if !matches!(name, "HasValue" | "Value" | "GetValueOrDefault") => {
                (*inner).clone()
            }
            ty => ty,
        };
        if self.binder.simple_name(&ty) != written && !self.is_alias_of(written, &ty) {
            return meaning;
        }
        let members = self.lookup_member(&ty, name);
        let is_static = |found: &Found| self.symbols.member(found.member).is(Modifiers::STATIC);
        let is_nested_type = || {
            let container = NamespaceOrType::Type(ty.clone());
            self.within().is_some_and(|within| {
                self.symbols
                    .lookup_qualified(&container, name, &[], within)
                    .is_some()
            })
        };
        let has_no_object = self.this.is_none()
            && self
                .enclosing_members(written, |found| !is_static(found))
                .len()
                == 1
            && self.scopes.lookup(written).is_none();
        let names_type = has_no_object
            || match &members[..] {
                [] => is_nested_type() || self.is_likelier_a_type(target, &ty, written, name),
                members => members.iter().all(is_static),
            };
        if names_type {
            Meaning::Type(ty)
        } else {
            meaning
        }
    }

    fn is_alias_of(&self, name: &str, ty: &Ty) -> bool {
        name.starts_with(char::is_uppercase)
            && self.within().is_some_and(|within| {
                matches!(self.symbols.lookup_name(name, &[], within), Some(NamespaceOrType::Type(named)) if named == *ty)
            })
    }

    /// Decides `Colour.Red` in a type with a property `Colour Colour`, where `Red` did not resolve.
    /// No getter is called on a guess that could make it look recursive.
    fn is_likelier_a_type(&self, target: &Target<'a>, ty: &Ty, written: &str, name: &str) -> bool {
        let Target::Accessor(Accessor { found, .. }) = target else {
            return false;
        };
        let is_in_itself = self
            .within()
            .is_some_and(|within| self.symbols.name(within) == written);
        is_in_itself
            || (!self.binder.is_complete(ty)
                && !self.binder.has_cell(found.member)
                && !self.is_stateful(written, name))
    }

    fn member_access(
        &mut self,
        owner: &'a Expr<'a>,
        name: &'a SimpleName<'a>,
        whole: &Expr<'_>,
    ) -> Meaning<'a> {
        let usage = Usage {
            is_base: matches!(owner.kind, ExprKind::Base),
            ..Usage::at(whole.range)
        };
        let container = match self.owner_meaning(owner, name.text) {
            Meaning::Namespace(id) => NamespaceOrType::Namespace(id),
            Meaning::Type(ty) => match self.lookup_member(&ty, name.text).first() {
                Some(found) if !matches!(ty, Ty::TypeParameter(..) | Ty::MethodParameter(..)) => {
                    return Meaning::Place(self.member_target(found, None, usage));
                }
                _ => NamespaceOrType::Type(ty),
            },
            Meaning::Outside(owner)
                if !self.may_be_member(owner, self.is_stateful(owner, name.text)) =>
            {
                return Meaning::Place(self.outside_target(None, owner, name.text));
            }
            Meaning::Place(Target::Pointee(ty)) => {
                let member = self.lookup_member(&ty, name.text).pop();
                let ty = member.map_or(Ty::Unknown, |found| self.member_type(&found));
                return Meaning::Place(Target::Pointee(ty));
            }
            meaning => {
                let receiver = self.value_of(meaning);
                return Meaning::Place(self.member_with(
                    receiver,
                    name.text,
                    owner.last_name().unwrap_or_default(),
                    usage,
                ));
            }
        };
        let nested = self.within().and_then(|within| {
            self.symbols
                .lookup_qualified(&container, name.text, &self.type_arguments(name), within)
        });
        match (nested, container) {
            (Some(found), _) => found.into(),
            (None, NamespaceOrType::Namespace(_)) => Meaning::Type(Ty::Unresolved(
                name.text.into(),
                self.type_arguments(name).into(),
            )),
            (None, NamespaceOrType::Type(ty)) => {
                Meaning::Place(self.outside_target(None, self.binder.simple_name(&ty), name.text))
            }
        }
    }

    /// Whether an undeclared name before a dot is taken for a member, not for a type.
    pub(super) fn may_be_member(&self, name: &str, has_state: bool) -> bool {
        let may_inherit = |this: &Value| match this.ty {
            Ty::Named(id, _) => {
                !self.binder.is_complete(&this.ty)
                    || self
                        .symbols
                        .definition(id)
                        .modifiers
                        .has(Modifiers::PARTIAL)
            }
            _ => false,
        };
        !name.starts_with(char::is_uppercase)
            || (has_state && self.this.as_ref().is_some_and(may_inherit))
    }

    /// `written` is what the source calls the receiver, for where its type has no name.
    pub(super) fn member_of(
        &mut self,
        receiver: Value,
        name: &'a str,
        written: &str,
    ) -> Target<'a> {
        self.member_with(receiver, name, written, Usage::IMPLICIT)
    }

    fn member_with(
        &mut self,
        receiver: Value,
        name: &'a str,
        written: &str,
        usage: Usage<'_>,
    ) -> Target<'a> {
        match (&receiver.ty, name, &receiver.repr) {
            (_, "Result", Repr::Completed(result)) => return Target::Value((**result).clone()),
            (&STRING, "Length", Repr::Text(text)) => {
                return Target::Value(Value::int(text.encode_utf16().count()));
            }
            (Ty::Array(..) | &STRING, "Length", _) => {
                let object = self.dereference(&receiver);
                return Target::Value(self.count(|local| Op::Load(local, Place::Length(object))));
            }
            (Ty::Nullable(_) | Ty::Unresolved(..), "HasValue", _) => {
                let test = not_null(self.operand(&receiver));
                return Target::Value(self.truth_value(test));
            }
            (Ty::Nullable(_), "Value", _) => {
                let receiver = self.materialize(receiver);
                let test: Test = not_null(self.operand(&receiver));
                self.require(test, INVALID_OPERATION);
                return Target::Value(self.unwrapped(receiver));
            }
            (Ty::Tuple(items), ..) => {
                let number = name
                    .strip_prefix("Item")
                    .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
                let named = items
                    .iter()
                    .position(|item| item.1.as_deref() == Some(name));
                if let Some(position) = named.or(number).filter(|&position| position < items.len())
                {
                    return tuple_item(&receiver, position, items[position].0.clone());
                }
            }
            _ => {}
        }
        match self.lookup_member(&receiver.ty, name).first() {
            Some(found) if !is_open(&receiver.ty) => {
                self.member_target(found, Some(receiver), usage)
            }
            _ => {
                let owner =
                    Some(self.binder.simple_name(&receiver.ty)).filter(|owner| !owner.is_empty());
                self.outside_target(Some(receiver.clone()), owner.unwrap_or(written), name)
            }
        }
    }

    pub(super) fn member_type(&self, found: &Found) -> Ty {
        bounded(
            self.symbols
                .signature(found.member)
                .result
                .substitute(found.owner.arguments(), &[]),
        )
    }

    pub(super) fn member_target(
        &mut self,
        found: &Found,
        receiver: Option<Value>,
        usage: Usage<'_>,
    ) -> Target<'a> {
        let member = self.symbols.member(found.member);
        let receiver = receiver.filter(|_| !member.is(Modifiers::STATIC));
        match member.kind {
            _ if member.is(Modifiers::CONST) => Target::Value(self.constant(found.member)),
            MemberKind::Field | MemberKind::Property
                if receiver.is_none() && !member.is(Modifiers::STATIC) =>
            {
                Target::Value(self.unsupported("use of a member without its object"))
            }
            MemberKind::Field if member.is(Modifiers::FIXED) => Target::Value(Value::unmodelled(
                "a pointer",
                Ty::Pointer(self.member_type(found).into()),
            )),
            // What a `ref` field names can be any cell.
            MemberKind::Field if member.is(Modifiers::REF) => {
                Target::Pointee(self.member_type(found))
            }
            MemberKind::Field => self.cell(found, receiver),
            MemberKind::Property => self.accessor(found, receiver, Vec::new(), usage),
            MemberKind::Event => {
                let owner = self.binder.simple_name(&found.owner);
                match self.binder.has_cell(found.member) {
                    true => self.cell(found, receiver),
                    false => self.outside_target(receiver, owner, self.symbols.name(found.member)),
                }
            }
            _ => method_group(),
        }
    }

    pub(super) fn cell(&self, found: &Found, object: Option<Value>) -> Target<'a> {
        let name = self.symbols.member_handle(found.member);
        let object = object.filter(|_| !self.symbols.member(found.member).is(Modifiers::STATIC));
        Target::Field(FieldTarget {
            object,
            name,
            ty: self.member_type(found),
            member: Some(found.member),
        })
    }

    /// Whether `owner.name`, which nothing declares, may be state and not a constant. It is if the
    /// name says so, or if this file does anything to `owner` that could change it.
    pub(super) fn is_stateful(&self, owner: &str, name: &str) -> bool {
        let effect = |name| {
            OutsideMember {
                owner,
                name,
                access: Access::Invoke,
            }
            .effect()
        };
        if matches!(name, "Count" | "Length" | "Position") || effect(name) == Effect::Query {
            return true;
        }
        let (text, is_in_name) = (self.text(), |c: char| c.is_alphanumeric() || c == '_');
        *self.shared.stateful.get_or_init(
            (self.within().map(|member| member.file), owner.into()),
            || {
                let prefix = format!("{owner}.");
                memchr::memmem::find_iter(text.as_bytes(), &prefix).any(|start| {
                    let rest = &text[start + prefix.len()..];
                    let (member, after) =
                        rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
                    !text[..start].ends_with(is_in_name)
                        && match after.trim_start().as_bytes() {
                            [b'(', ..] => matches!(effect(member), Effect::Call | Effect::Input),
                            [b'=', b'=' | b'>', ..] => false,
                            [b'=', ..] | [b'+', b'+' | b'=', ..] | [b'-', b'-' | b'=', ..] => true,
                            _ => false,
                        }
                })
            },
        )
    }
}

fn method_group<'a>() -> Target<'a> {
    Target::Value(Value::new(
        Repr::Function {
            n_parameters: None,
            has_effects: true,
        },
        Ty::Unknown,
    ))
}

pub(super) fn tuple_item<'a>(tuple: &Value, position: usize, ty: Ty) -> Target<'a> {
    let name = format!("{TUPLE}.Item{}", position + 1).into();
    Target::Field(FieldTarget {
        object: Some(tuple.clone()),
        name,
        ty,
        member: None,
    })
}
