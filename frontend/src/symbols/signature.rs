//! A member's types and parameters, and the type parameters of members and types.

use prg_schema::facts::Name;

use super::names::Context;
use super::{FileId, MemberId, Symbols, Ty, TypeId};
use crate::syntax::{Kind, MemberKind, Modifiers, TextRange, Tokens};

/// A member's types, in terms of its own and its owner's type parameters.
#[derive(Debug)]
pub struct Signature {
    /// What it holds or returns. An enum value has its enum, and a constructor `Void`.
    pub result: Ty,
    /// An extension's receiver is the first. A setter's `value` is not listed.
    pub parameters: Vec<Parameter>,
    /// Those of an `extension` block around it come first.
    pub n_type_parameters: u8,
    /// The interface whose member it explicitly implements.
    pub interface: Option<Ty>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub is_params: bool,
    /// For [`Symbols::parse_expression`].
    pub default: Option<TextRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefKind {
    Value,
    Ref,
    Out,
    /// `in` or `ref readonly`.
    In,
}

impl Symbols {
    pub fn signature(&self, id: MemberId) -> &Signature {
        let cache = self.file(id.file).member_cache(id.index);
        cache
            .signature
            .get_or_init(|| Box::new(self.read_signature(id)))
    }

    fn read_signature(&self, id: MemberId) -> Signature {
        let member = self.member(id);
        let context = self.context(id);
        let rare = member.rare.as_deref().cloned().unwrap_or_default();
        let mut parameters = Vec::new();
        if member.is(Modifiers::EXTENSION) {
            self.read_parameters(rare.receiver, context, &mut parameters);
        }
        self.read_parameters(member.parameters, context, &mut parameters);
        let result = match member.kind {
            MemberKind::EnumValue => self.self_type(self.owner(id)),
            _ if member.result.is_empty() => Ty::Void,
            _ => self.type_at(id.file, member.result, context),
        };
        Signature {
            result: if member.is(Modifiers::FIXED) {
                Ty::Pointer(result.into())
            } else {
                result
            },
            parameters,
            n_type_parameters: self
                .method_parameter_names(id)
                .len()
                .try_into()
                .unwrap_or(u8::MAX),
            interface: (!rare.interface.is_empty())
                .then(|| self.type_at(id.file, rare.interface, context)),
        }
    }

    fn read_parameters(&self, list: TextRange, context: Context, parameters: &mut Vec<Parameter>) {
        let tokens = self.file(context.file).tokens(list);
        for (start, end) in tokens.items_in(0) {
            let syntax = tokens.parameter(start, end);
            let has = |word| (syntax.modifiers..syntax.ty).any(|at| tokens.text(at) == word);
            let ref_kind = match (has("ref"), has("out"), has("in") || has("readonly")) {
                (_, _, true) => RefKind::In,
                (_, true, _) => RefKind::Out,
                (true, _, _) => RefKind::Ref,
                _ => RefKind::Value,
            };
            parameters.push(Parameter {
                name: if syntax.name < end {
                    tokens.name(syntax.name)
                } else {
                    ""
                }
                .into(),
                ty: self.read_type(&tokens, syntax.ty, context),
                ref_kind,
                is_params: has("params"),
                default: syntax.default.map(|default| tokens.cover(default, end)),
            });
        }
    }

    pub(super) fn method_parameter_names(&self, id: MemberId) -> Vec<&str> {
        let Some(rare) = &self.member(id).rare else {
            return Vec::new();
        };
        let lists = [rare.block_type_parameters, rare.type_parameters].into_iter();
        lists
            .flat_map(|list| self.names_in(id.file, list))
            .collect()
    }

    /// The names of its own parameters.
    pub(super) fn type_parameter_names(&self, id: TypeId) -> &[Name] {
        self.cache(id).parameter_names.get_or_init(|| {
            let first = self.declarations(id).take(1);
            let names = first
                .flat_map(|(file, declaration)| self.names_in(file, declaration.type_parameters));
            names.map(Name::from).collect()
        })
    }

    /// The names in `<in A, [Mark] B>`.
    fn names_in(&self, file: FileId, list: TextRange) -> Vec<&str> {
        let tokens = self.file(file).tokens(list);
        let items = tokens.items(1, tokens.len().saturating_sub(1));
        items.map(|(_, end)| tokens.name(end - 1)).collect()
    }

    /// The name of a type parameter.
    pub(super) fn parameter_name(&self, ty: &Ty) -> Option<&str> {
        match *ty {
            Ty::MethodParameter(member, index) => self
                .method_parameter_names(member)
                .get(usize::from(index))
                .copied(),
            Ty::TypeParameter(id, index) => {
                let definition = self.definition(id);
                let own = index.checked_sub(definition.n_parameters - definition.arity)?;
                self.type_parameter_names(id)
                    .get(usize::from(own))
                    .map(|name| &**name)
            }
            _ => None,
        }
    }

    /// Reads each constraint of a type parameter, given the token at which it starts.
    pub(super) fn constraints<T>(
        &self,
        ty: &Ty,
        read: impl Fn(&Tokens, usize, Context) -> Option<T>,
    ) -> Vec<T> {
        let lists = match *ty {
            Ty::MethodParameter(id, _) => {
                let rare = self.member(id).rare.iter();
                rare.map(|rare| (rare.constraints, self.context(id)))
                    .collect()
            }
            Ty::TypeParameter(id, _) => (self.declarations(id))
                .map(|(file, part)| (part.constraints, self.type_context(id, file, part.scope)))
                .collect(),
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        for (list, context) in lists {
            let tokens = self.file(context.file).tokens(list);
            let next_clause =
                |from| tokens.find(from, tokens.len(), |at| tokens.text(at) == "where");
            let mut clause = next_clause(0);
            while clause < tokens.len() {
                let end = next_clause(clause + 1);
                if Some(tokens.name(clause + 1)) == self.parameter_name(ty)
                    && tokens.kind(clause + 2) == Kind::Colon
                {
                    let items = tokens.items(clause + 3, end);
                    found.extend(items.filter_map(|(start, _)| read(&tokens, start, context)));
                }
                clause = end;
            }
        }
        found
    }
}
