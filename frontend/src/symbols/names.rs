//! What a name of a namespace or type means in a place. An ambiguous name means nothing.

use super::hierarchy::N_ROUNDS;
use super::imports::Level;
use super::table::{GLOBAL, SYSTEM};
use super::visibility::Distance;
use super::{FileId, Meanings, MemberId, NamespaceId, Primitive, Symbols, Ty, TypeId};
use crate::syntax::{Modifiers, TypeKind};
use crate::workspace::IMPLICIT_USINGS;

/// How many base types a nested type is looked for in. It ends a cycle of them, too.
const MAX_BASES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NamespaceOrType {
    Namespace(NamespaceId),
    Type(Ty),
}

/// A place in which names are read.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub file: FileId,
    pub scope: u32,
    pub ty: Option<TypeId>,
    pub member: Option<MemberId>,
    /// Inherited types are found through the bases of the round before. Round 0 finds none.
    pub round: usize,
    /// A using does not see the others of its scope.
    pub is_in_using: bool,
    /// A base list sees its type's parameters, but not its nested types.
    pub is_in_base_list: bool,
}

struct Ambiguous;

/// `None` if the search is to go on.
type Lookup = Option<Result<NamespaceOrType, Ambiguous>>;

/// A name that is being looked for.
#[derive(Clone, Copy)]
struct Query<'a> {
    name: &'a str,
    meanings: Option<&'a Meanings>,
    arguments: &'a [Ty],
    context: Context,
    /// The farthest declaration that counts.
    reach: Distance,
}

impl Symbols {
    /// The namespace or type that a simple name means in this member, if exactly one.
    pub fn lookup_name(
        &self,
        name: &str,
        arguments: &[Ty],
        within: MemberId,
    ) -> Option<NamespaceOrType> {
        self.simple_name(name, arguments, self.context(within))
    }

    /// The namespace or type that `container.name` means.
    pub fn lookup_qualified(
        &self,
        container: &NamespaceOrType,
        name: &str,
        arguments: &[Ty],
        within: MemberId,
    ) -> Option<NamespaceOrType> {
        self.qualified_name(container, name, arguments, self.context(within))
    }

    /// What `global::` names.
    pub fn global_namespace(&self) -> NamespaceId {
        GLOBAL
    }

    /// The type of `this` in it: the type with its own parameters for arguments.
    pub fn self_type(&self, id: TypeId) -> Ty {
        let definition = self.definition(id);
        let arguments: Vec<_> = (0..definition.n_parameters)
            .map(|index| self.type_parameter(id, index))
            .collect();
        let is_built_in =
            definition.is_catalogue && definition.namespace == SYSTEM && definition.outer.is_none();
        let built_in = is_built_in
            .then(|| built_in(&definition.name, &arguments))
            .flatten();
        built_in.unwrap_or_else(|| Ty::Named(id, arguments.into()))
    }

    /// A parameter belongs to the type that declares it, not to those that are nested in that.
    fn type_parameter(&self, id: TypeId, index: u8) -> Ty {
        let holders = self
            .enclosing(id)
            .take_while(|&id| index < self.definition(id).n_parameters);
        Ty::TypeParameter(holders.last().unwrap_or(id), index)
    }

    /// The type that declares its members: the catalogue's for primitives, arrays and nullables.
    pub fn definition_of(&self, ty: &Ty) -> Option<TypeId> {
        match ty {
            Ty::Named(id, _) => Some(*id),
            Ty::Primitive(primitive) => self.system_type(primitive.name(), 0),
            Ty::Array(..) => self.system_type("Array", 0),
            Ty::Nullable(_) => self.system_type("Nullable", 1),
            _ => None,
        }
    }

    /// The catalogue's type of this name in `System`.
    pub(super) fn system_type(&self, name: &str, arity: u8) -> Option<TypeId> {
        let mut types = self
            .types_in(self.names.get(name)?, SYSTEM, None)
            .iter()
            .copied();
        types.find(|&id| self.definition(id).is_catalogue && self.definition(id).arity == arity)
    }

    pub(super) fn context(&self, member: MemberId) -> Context {
        let owner = &self.file(member.file).outline.types[self.member(member).owner as usize];
        Context {
            member: Some(member),
            ..self.type_context(self.owner(member), member.file, owner.scope)
        }
    }

    pub(super) fn type_context(&self, id: TypeId, file: FileId, scope: u32) -> Context {
        Context {
            file,
            scope,
            ty: Some(id),
            member: None,
            round: N_ROUNDS,
            is_in_using: false,
            is_in_base_list: false,
        }
    }

    fn query<'a>(&'a self, name: &'a str, arguments: &'a [Ty], context: Context) -> Query<'a> {
        let name = name.trim_start_matches('@');
        Query {
            name,
            meanings: self.names.get(name),
            arguments,
            context,
            reach: Distance::Unreferenced,
        }
    }

    pub(super) fn simple_name(
        &self,
        name: &str,
        arguments: &[Ty],
        context: Context,
    ) -> Option<NamespaceOrType> {
        let query = self.query(name, arguments, context);
        let in_levels = |reach| {
            let mut levels = self.levels(context);
            levels.find_map(|level| self.in_level(&level, Query { reach, ..query }))
        };
        let found = (self.in_enclosing_types(query))
            .or_else(|| in_levels(Distance::ReferencedInternal))
            .or_else(|| {
                query
                    .meanings
                    .and_then(|_| in_levels(Distance::Unreferenced))
            })
            .or_else(|| self.in_assumed_usings(query));
        found?.ok()
    }

    pub(super) fn qualified_name(
        &self,
        container: &NamespaceOrType,
        name: &str,
        arguments: &[Ty],
        context: Context,
    ) -> Option<NamespaceOrType> {
        let query = self.query(name, arguments, context);
        match container {
            NamespaceOrType::Namespace(namespace) => self.in_namespace(*namespace, query)?.ok(),
            NamespaceOrType::Type(ty) => self.in_type(ty, query)?.ok(),
        }
    }

    fn in_enclosing_types(&self, query: Query) -> Lookup {
        let found = |ty| Some(Ok(NamespaceOrType::Type(ty)));
        let can_be_parameter = query.arguments.is_empty();
        if let Some(member) = query.context.member.filter(|_| can_be_parameter)
            && let Some(index) = self
                .method_parameter_names(member)
                .iter()
                .position(|&name| name == query.name)
        {
            return found(Ty::MethodParameter(member, index as u8));
        }
        self.enclosing(query.context.ty?).find_map(|id| {
            let definition = self.definition(id);
            if can_be_parameter
                && definition.arity > 0
                && let Some(index) = self
                    .type_parameter_names(id)
                    .iter()
                    .position(|name| &**name == query.name)
            {
                let first = definition.n_parameters - definition.arity;
                return found(Ty::TypeParameter(id, first.saturating_add(index as u8)));
            }
            let is_open = !query.context.is_in_base_list || Some(id) != query.context.ty;
            (is_open && self.may_be_nested(query))
                .then(|| self.in_type(&self.self_type(id), query))?
        })
    }

    fn may_be_nested(&self, query: Query) -> bool {
        let last = query.meanings.and_then(|meanings| meanings.types.last());
        last.is_some_and(|&id| self.definition(id).outer.is_some())
    }

    /// Looks among the nested types of a type and of its bases.
    fn in_type(&self, ty: &Ty, query: Query) -> Lookup {
        let meanings = query.meanings.filter(|_| self.may_be_nested(query))?;
        let mut pending = smallvec::SmallVec::<[Ty; 4]>::new();
        pending.push(ty.clone());
        for _ in 0..MAX_BASES {
            let holder = pending.pop()?;
            let Some(id) = self.definition_of(&holder) else {
                continue;
            };
            let definition = self.definition(id);
            let mut nested = self
                .types_in(meanings, definition.namespace, Some(id))
                .iter()
                .copied();
            let fits = |&id: &TypeId| {
                usize::from(self.definition(id).arity) == query.arguments.len()
                    && self.is_nested_visible(id, query.context)
            };
            if let Some(found) = nested.find(fits) {
                let arguments = holder.arguments().iter().chain(query.arguments).cloned();
                return Some(Ok(NamespaceOrType::Type(Ty::Named(
                    found,
                    arguments.collect(),
                ))));
            }
            let Some(round) = query.context.round.checked_sub(1) else {
                break;
            };
            let bases = self.written_bases(id, round).iter();
            let inherited = bases
                .filter(|base| definition.kind == TypeKind::Interface || !self.is_interface(base));
            pending.extend(inherited.map(|base| base.substitute(holder.arguments(), &[])));
        }
        None
    }

    fn is_nested_visible(&self, id: TypeId, context: Context) -> bool {
        let definition = self.definition(id);
        if definition.is_catalogue && !self.file(context.file).is_catalogue {
            return definition
                .modifiers
                .has(Modifiers::PUBLIC | Modifiers::PROTECTED);
        }
        !definition.modifiers.has(Modifiers::PRIVATE)
            || context
                .ty
                .is_some_and(|ty| self.enclosing(ty).any(|id| Some(id) == definition.outer))
    }

    fn in_level(&self, level: &Level, query: Query) -> Lookup {
        if let Some(found) = self.in_namespace(level.namespace, query) {
            return Some(found);
        }
        if let Some(target) = level
            .alias(query.name)
            .filter(|_| query.arguments.is_empty())
        {
            return Some(Ok(target.clone()));
        }
        let in_statics = || level.statics().find_map(|ty| self.in_type(ty, query));
        self.in_imported(level.imported_namespaces(), query)
            .or_else(in_statics)
    }

    fn in_imported(&self, namespaces: impl Iterator<Item = NamespaceId>, query: Query) -> Lookup {
        let mut best: Option<(bool, Result<NamespaceOrType, Ambiguous>)> = None;
        for (distance, found) in namespaces.filter_map(|id| self.type_in_namespace(id, query)) {
            let is_doubtful = distance > Distance::Catalogue;
            best = Some(match best {
                Some((was_doubtful, earlier)) if was_doubtful == is_doubtful => {
                    match (earlier, found) {
                        (Ok(earlier), Ok(found)) if earlier == found => (is_doubtful, Ok(found)),
                        _ => (is_doubtful, Err(Ambiguous)),
                    }
                }
                Some(earlier) if is_doubtful => earlier,
                _ => (is_doubtful, found),
            });
        }
        best.map(|(_, found)| found)
    }

    fn in_namespace(&self, namespace: NamespaceId, query: Query) -> Lookup {
        let ty = self.type_in_namespace(namespace, query);
        let inner = query
            .meanings
            .filter(|_| query.arguments.is_empty())
            .and_then(|meanings| {
                let &id = meanings.namespaces.get(&namespace)?;
                let distance = self.namespace_distance(id, query.context.file)?;
                (distance <= query.reach).then_some((distance, Ok(NamespaceOrType::Namespace(id))))
            });
        let nearest = [ty, inner]
            .into_iter()
            .flatten()
            .min_by_key(|(distance, _)| *distance);
        nearest.map(|(_, found)| found)
    }

    fn type_in_namespace(
        &self,
        namespace: NamespaceId,
        query: Query,
    ) -> Option<(Distance, Result<NamespaceOrType, Ambiguous>)> {
        if namespace == SYSTEM
            && let Some(ty) = built_in(query.name, query.arguments)
        {
            return Some((Distance::Catalogue, Ok(NamespaceOrType::Type(ty))));
        }
        let candidates = self
            .types_in(query.meanings?, namespace, None)
            .iter()
            .filter_map(|&id| {
                let distance = self.distance(id, query.context.file)?;
                let fits = usize::from(self.definition(id).arity) == query.arguments.len();
                (fits && distance <= query.reach).then_some((distance, id))
            });
        let mut candidates: smallvec::SmallVec<[_; 4]> = candidates.collect();
        candidates.sort_unstable();
        let mut nearest = *candidates.first()?;
        let is_ambiguous = candidates.get(1).is_some_and(|next| next.0 == nearest.0);
        // The models describe the class library's own sources, and any number of copies of them.
        let is_modelled =
            is_ambiguous || (self.is_class_library && nearest.0 != Distance::SameFile);
        match candidates
            .iter()
            .find(|candidate| candidate.0 == Distance::Catalogue)
        {
            Some(&model) if is_modelled => nearest = model,
            _ if is_ambiguous => return Some((nearest.0, Err(Ambiguous))),
            _ => {}
        }
        Some((
            nearest.0,
            Ok(NamespaceOrType::Type(Ty::Named(
                nearest.1,
                query.arguments.into(),
            ))),
        ))
    }

    /// A file without all of its project may count on the SDK's implicit usings, and a pasted one
    /// on any.
    fn in_assumed_usings(&self, query: Query) -> Lookup {
        if query.context.is_in_using {
            return None;
        }
        let types = query
            .meanings
            .iter()
            .flat_map(|meanings| &meanings.types)
            .map(|&id| self.definition(id));
        let modelled = types
            .filter(|definition| definition.is_catalogue)
            .map(|definition| definition.namespace);
        let assumed = modelled
            .chain([SYSTEM])
            .filter(|&id| self.is_assumed(id, query.context.file));
        self.in_imported(
            assumed,
            Query {
                reach: Distance::Catalogue,
                ..query
            },
        )
    }

    /// Whether a file gets this namespace of the catalogue without importing it.
    pub(super) fn is_assumed(&self, namespace: NamespaceId, file: FileId) -> bool {
        let file = self.file(file);
        let is_implicit =
            || namespace == SYSTEM || IMPLICIT_USINGS.contains(&&*self.namespace_name(namespace));
        !file.is_catalogue
            && (file
                .outline
                .scopes
                .iter()
                .all(|scope| scope.usings.is_empty())
                || (!self.projects[file.project.index()].is_whole && is_implicit()))
    }
}

/// The types of `System` that the language has its own syntax for.
fn built_in(name: &str, arguments: &[Ty]) -> Option<Ty> {
    match (name, arguments) {
        (_, []) => Primitive::from_name(name).map(Ty::Primitive),
        ("Nullable", [value]) => Some(Ty::Nullable(value.clone().into())),
        ("ValueTuple", [_, _, ..]) => Some(Ty::Tuple(
            arguments.iter().map(|ty| (ty.clone(), None)).collect(),
        )),
        _ => None,
    }
}
