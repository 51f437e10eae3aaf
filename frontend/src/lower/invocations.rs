//! Finds what an invocation calls: a method, an extension, a local function or a delegate.

use prg_schema::facts::{Effect, Relation, Test};

use super::Lowerer;
use super::arguments::{Content, Passed};
use super::names::Meaning;
use super::outside::OutsideCall;
use super::places::Target;
use super::scopes::Binding;
use super::values::{Repr, Value};
use crate::ast::{Argument, Expr, ExprKind, Operator, SimpleName};
use crate::bind::{Conversion, Resolution, STRING, is_open};
use crate::catalogue::conventions::{Access, OutsideMember};
use crate::symbols::{Found, Ty};
use crate::syntax::{MemberKind, Modifiers, TextRange};

/// How a member is used at one place.
#[derive(Clone, Copy)]
pub(super) struct Usage<'u> {
    /// Absent where the source does not spell the use out.
    pub range: Option<TextRange>,
    pub is_awaited: bool,
    pub is_base: bool,
    /// Whether something is done with its result.
    pub is_operand: bool,
    pub type_arguments: &'u [Ty],
    /// What the source calls the receiver, for where its type has no name.
    pub written_owner: &'u str,
}

impl Usage<'_> {
    pub const IMPLICIT: Self = Self {
        range: None,
        is_awaited: false,
        is_base: false,
        is_operand: false,
        type_arguments: &[],
        written_owner: "",
    };

    pub fn at(range: TextRange) -> Self {
        Self {
            range: Some(range),
            ..Self::IMPLICIT
        }
    }
}

/// A call that was not made, with its arguments.
pub(super) struct Unbound<'a> {
    pub arguments: Vec<Passed<'a>>,
    pub is_ambiguous: bool,
    pub range: Option<TextRange>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn invoke(
        &mut self,
        callee: &'a Expr<'a>,
        arguments: &'a [Argument<'a>],
        usage: Usage<'_>,
    ) -> Target<'a> {
        if let Some(value) = self.intrinsic(callee, arguments) {
            return Target::Value(value);
        }
        match &callee.kind {
            ExprKind::Name(name) => self.invoke_name(callee, name, arguments, usage),
            ExprKind::Member(owner, name) => self.invoke_member(owner, name, arguments, usage),
            _ => {
                let delegate = self.value(callee);
                let arguments = self.arguments(arguments);
                self.invoke_delegate(&delegate, "a delegate", arguments)
            }
        }
    }

    pub(super) fn is_method(&self, found: &Found) -> bool {
        self.symbols.member(found.member).kind == MemberKind::Method
    }

    fn is_invocable(&self, found: &Found) -> bool {
        let ty = &self.symbols.signature(found.member).result;
        self.is_method(found)
            || self.binder.is_delegate(ty)
            || is_open(ty)
            || matches!(ty, Ty::TypeParameter(..))
    }

    fn invoke_name(
        &mut self,
        callee: &'a Expr<'a>,
        name: &'a SimpleName<'a>,
        arguments: &'a [Argument<'a>],
        usage: Usage<'_>,
    ) -> Target<'a> {
        let mut members = Vec::new();
        let is_delegate = match self.scopes.lookup(name.text) {
            Some(&Binding::Function(function)) => {
                return self.call_local(function, arguments, usage);
            }
            Some(_) => true,
            None => {
                members = self.enclosing_members(name.text, |found| self.is_invocable(found));
                if let (true, Some(within)) = (members.is_empty(), self.within()) {
                    members = self.symbols.imported_members(name.text, within);
                }
                members.first().map_or_else(
                    || self.primary_parameter(name.text).is_some(),
                    |found| !self.is_method(found),
                )
            }
        };
        if is_delegate {
            let delegate = self.value(callee);
            let arguments = self.arguments(arguments);
            return self.invoke_delegate(&delegate, name.text, arguments);
        }
        if let ("nameof", [argument], true) = (name.text, arguments, members.is_empty()) {
            return Target::Value(Value::new(
                Repr::Text(argument.value.last_name().unwrap_or_default().into()),
                STRING,
            ));
        }
        let (type_arguments, arguments) = (self.type_arguments(name), self.arguments(arguments));
        let usage = Usage {
            type_arguments: &type_arguments,
            ..usage
        };
        self.call_one_of(&members, self.this.clone(), arguments, usage)
            .unwrap_or_else(|unbound| {
                let is_static =
                    |found: &Found| self.symbols.member(found.member).is(Modifiers::STATIC);
                let receiver = self
                    .this
                    .clone()
                    .filter(|_| members.is_empty() || !members.iter().all(is_static));
                self.call_unbound(
                    &self.own_type(),
                    name.text,
                    &members,
                    receiver,
                    unbound,
                    usage,
                )
            })
    }

    fn invoke_member(
        &mut self,
        owner: &'a Expr<'a>,
        name: &'a SimpleName<'a>,
        arguments: &'a [Argument<'a>],
        usage: Usage<'_>,
    ) -> Target<'a> {
        if let ("GetResult", ExprKind::Invoke(inner, _)) = (name.text, &owner.kind)
            && let ExprKind::Member(
                task,
                SimpleName {
                    text: "GetAwaiter", ..
                },
            ) = &inner.kind
        {
            return Target::Value(self.awaited(task));
        }
        let type_arguments = self.type_arguments(name);
        let usage = Usage {
            type_arguments: &type_arguments,
            is_base: matches!(owner.kind, ExprKind::Base),
            written_owner: owner.last_name().unwrap_or_default(),
            ..usage
        };
        let uses_state = |owner| {
            let effect = OutsideMember {
                owner,
                name: name.text,
                access: Access::Invoke,
            }
            .effect();
            matches!(effect, Effect::Call | Effect::Input | Effect::Query)
        };
        let ty = match self.owner_meaning(owner, name.text) {
            Meaning::Type(ty) => ty,
            Meaning::Outside(owner) if !self.may_be_member(owner, uses_state(owner)) => {
                Ty::Unresolved(owner.into(), [].into())
            }
            Meaning::Namespace(_) => Ty::Unknown,
            Meaning::Place(Target::Pointee(_)) => {
                let arguments = self.arguments(arguments);
                return self.invoke_delegate(&Value::void().non_null(), name.text, arguments);
            }
            meaning => {
                let mut receiver = self.value_of(meaning);
                if arguments.iter().any(|argument| argument.value.assigns)
                    && !self.binder.is_struct(&receiver.ty)
                {
                    receiver = self.hold(receiver);
                }
                let arguments = self.arguments(arguments);
                return self.call_on(receiver, Some(owner), name.text, arguments, usage);
            }
        };
        let mut members = self.lookup_member(&ty, name.text);
        if let Some(found) = members.first().filter(|found| !self.is_method(found)) {
            let delegate = self.member_target(found, None, usage);
            let (delegate, arguments) = (self.read(&delegate), self.arguments(arguments));
            return self.invoke_delegate(&delegate, name.text, arguments);
        }
        members.retain(|found| {
            !self.symbols.member(found.member).is(Modifiers::VIRTUAL)
                && self.symbols.member(found.member).is(Modifiers::STATIC)
        });
        let mut arguments = self.arguments(arguments);
        if self.binder.library_name(&ty) == Some("Math") && matches!(name.text, "Min" | "Max") {
            self.guess_like_each_other(&mut arguments);
        }
        self.call_one_of(&members, None, arguments, usage)
            .unwrap_or_else(|unbound| {
                self.call_unbound(&ty, name.text, &members, None, unbound, usage)
            })
    }

    /// Calls a method that the language itself names, such as `MoveNext`.
    pub(super) fn call_named(
        &mut self,
        receiver: Value,
        name: &'a str,
        arguments: Vec<Passed<'a>>,
        usage: Usage<'_>,
    ) -> Value {
        let result = self.call_on(receiver, None, name, arguments, usage);
        self.read(&result)
    }

    fn call_on(
        &mut self,
        receiver: Value,
        written: Option<&'a Expr<'a>>,
        name: &'a str,
        arguments: Vec<Passed<'a>>,
        usage: Usage<'_>,
    ) -> Target<'a> {
        if let Some(value) = self.built_in_method(&receiver, name, &arguments) {
            return Target::Value(value);
        }
        let is_invocation = matches!(name, "Invoke" | "BeginInvoke" | "DynamicInvoke");
        if is_invocation && (self.binder.is_delegate(&receiver.ty) || is_open(&receiver.ty)) {
            return self.invoke_delegate(
                &receiver,
                Some(usage.written_owner)
                    .filter(|name| !name.is_empty())
                    .unwrap_or(name),
                arguments,
            );
        }
        let mut members = if is_open(&receiver.ty) {
            Vec::new()
        } else {
            self.lookup_member(&receiver.ty, name)
        };
        members.retain(|found| self.is_invocable(found));
        if let Some(found) = members.first().filter(|found| !self.is_method(found)) {
            let delegate = self.member_target(found, Some(receiver), usage);
            let delegate = self.read(&delegate);
            return self.invoke_delegate(&delegate, name, arguments);
        }
        let unbound = match self.call_one_of(&members, Some(receiver.clone()), arguments, usage) {
            Err(unbound) if !unbound.is_ambiguous && !usage.is_base => {
                self.call_extension(&receiver, written, name, unbound.arguments, usage)
            }
            result => result,
        };
        unbound.unwrap_or_else(|unbound| {
            self.call_unbound(
                &receiver.ty,
                name,
                &members,
                Some(receiver.clone()),
                unbound,
                usage,
            )
        })
    }

    /// The methods of enums, nullables, arrays and tasks that no model can express.
    fn built_in_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Passed<'a>],
    ) -> Option<Value> {
        let argument = match arguments {
            [] => None,
            [
                Passed {
                    content: Content::Value(value),
                    ..
                },
            ] => Some(value),
            _ => return None,
        };
        Some(match (name, &receiver.ty, argument) {
            ("Wait", _, None) if matches!(receiver.repr, Repr::Completed(_)) => Value::void(),
            ("HasFlag", ty, Some(flags)) if self.binder.is_enum(ty) && flags.ty == *ty => {
                let common = self.binary(Operator::And, receiver.clone(), flags.clone());
                let test = Test(self.operand(&common), Relation::Eq, self.operand(flags));
                self.truth_value(test)
            }
            ("Equals", ty, Some(other))
                if self.binder.int_type(ty).is_some() && other.ty == *ty =>
            {
                self.binary(Operator::Equal, receiver.clone(), other.clone())
            }
            ("GetValueOrDefault", Ty::Nullable(inner), _) => {
                let is_null = self.graph.block();
                let present = self.guard_not_null(receiver.clone(), is_null);
                let present = (self.graph.current, present);
                self.graph.enter(is_null);
                let absent = self.convert(
                    argument
                        .cloned()
                        .unwrap_or(Value::new(Repr::Default, Ty::Unknown)),
                    inner,
                );
                self.join(vec![present, (self.graph.current, absent)], inner)
            }
            ("GetLength" | "GetUpperBound", &Ty::Array(_, rank), Some(dimension)) => {
                let dimension = usize::try_from(dimension.as_constant()?)
                    .ok()
                    .filter(|&dimension| dimension < rank.into())?;
                let length = if rank == 1 {
                    self.length(receiver)
                } else {
                    self.dimension(receiver, dimension)
                };
                if name == "GetLength" {
                    length
                } else {
                    self.binary(Operator::Subtract, length, Value::int(1))
                }
            }
            _ => return None,
        })
    }

    /// Calls the member that overload resolution chooses.
    pub(super) fn call_one_of(
        &mut self,
        members: &[Found],
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
        usage: Usage<'_>,
    ) -> Result<Target<'a>, Unbound<'a>> {
        let binding = match self.resolve(members, &arguments, usage.type_arguments) {
            Resolution::Bound(binding) => binding,
            resolution => {
                return Err(Unbound {
                    arguments,
                    is_ambiguous: matches!(resolution, Resolution::Ambiguous),
                    range: usage.range,
                });
            }
        };
        let found = &members[binding.candidate];
        // A base class that is not in the sources may have an overload that fits better.
        let member = self.symbols.member(found.member);
        let needed = if member.is(Modifiers::OVERRIDE) {
            Conversion::Identity
        } else {
            Conversion::Implicit
        };
        let may_lose = binding.fit() < needed
            && member.kind == MemberKind::Method
            && self.binder.is_analysed(&found.owner)
            && !self.binder.is_complete(&found.owner)
            && (self.symbols.has_unresolved_base(&found.owner)
                || self.within() == Some(found.member));
        // Code that compiles must mean some other member.
        let lacks_result =
            usage.is_operand && self.symbols.signature(found.member).result == Ty::Void;
        if may_lose || lacks_result {
            return Err(Unbound {
                arguments,
                is_ambiguous: true,
                range: usage.range,
            });
        }
        Ok(self.call_bound(found, receiver, arguments, &binding, usage))
    }

    /// A call whose target is not known is outside code. If it is one of several that the sources
    /// declare, its name is no reason to think that it writes nothing.
    fn call_unbound(
        &mut self,
        owner: &Ty,
        name: &str,
        members: &[Found],
        receiver: Option<Value>,
        unbound: Unbound<'a>,
        usage: Usage<'_>,
    ) -> Target<'a> {
        let is_analysed = |found: &Found| !self.binder.is_catalogue(found.member);
        let mut results = members.iter().map(|found| self.member_type(found));
        let agreed = results.next().filter(|first| {
            let is_generic = |found: &Found| self.symbols.member(found.member).arity > 0;
            unbound.is_ambiguous
                && results.all(|other| other == *first)
                && !members.iter().any(is_generic)
                && (members.iter().all(is_analysed) || self.binder.int_type(first).is_none())
        });
        let result = agreed.unwrap_or_else(|| {
            self.binder
                .library_result(owner, name, usage.type_arguments)
        });
        let owner = Some(self.binder.simple_name(owner))
            .filter(|owner| !owner.is_empty())
            .unwrap_or(usage.written_owner);
        let is_harmless = || {
            matches!(
                OutsideMember {
                    owner,
                    name,
                    access: Access::Invoke
                }
                .effect(),
                Effect::Query | Effect::Pure
            )
        };
        // A static method is handed none of the fields that it shares with its caller.
        let shares_statics = |found: &Found| receiver.is_none() && found.owner == self.own_type();
        let effect = match unbound.is_ambiguous && members.iter().any(is_analysed) {
            true if members.iter().any(shares_statics) => Some(Effect::Anything),
            true if is_harmless() => Some(Effect::Call),
            false if name == "GetType" && receiver.is_some() => Some(Effect::Query),
            _ => None,
        };
        let call = OutsideCall {
            owner,
            name,
            access: Access::Invoke,
            effect,
            result,
        };
        Target::Value(self.call_undeclared(call, unbound.range, receiver, unbound.arguments))
    }

    pub(super) fn dispose(&mut self, resource: Value, is_async: bool) {
        let name = if is_async { "DisposeAsync" } else { "Dispose" };
        let usage = Usage {
            is_awaited: is_async,
            ..Usage::IMPLICIT
        };
        let mut members = self.lookup_member(&resource.ty, name);
        let declared = self
            .symbols
            .definition_of(&resource.ty)
            .map_or(&[][..], |id| self.symbols.members_named(id, name));
        let is_explicit = !is_async
            && declared
                .iter()
                .any(|&member| self.symbols.member(member).is(Modifiers::EXPLICIT));
        if is_explicit || (members.is_empty() && !is_open(&resource.ty)) {
            members = self.lookup_member(&self.library_type("System.IDisposable", &[]), name);
        }
        let result = self
            .call_one_of(&members, Some(resource.clone()), Vec::new(), usage)
            .unwrap_or_else(|unbound| {
                self.call_unbound(
                    &resource.ty,
                    name,
                    &[],
                    Some(resource.clone()),
                    unbound,
                    usage,
                )
            });
        if is_async {
            let task = self.read(&result);
            self.wait_for(task);
        }
    }
}
