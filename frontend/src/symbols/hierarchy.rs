//! Base types, interfaces and subtypes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Context;
use super::{Primitive, Symbols, Ty, TypeId};
use crate::syntax::TypeKind;

/// A base list can name a type that is inherited through another base list. Each round of
/// resolving them follows one more such step.
pub(super) const N_ROUNDS: usize = 2;
/// The most supertypes that one type is given.
const MAX_SUPERTYPES: usize = 256;

/// A type's supertypes, in terms of its own parameters.
#[derive(Default)]
pub(super) struct Ancestry {
    /// From the nearest on. Only the last can be unresolved.
    pub classes: Vec<Ty>,
    pub interfaces: Vec<Ty>,
}

impl Symbols {
    /// The written base class, or an enum's underlying type. It can be unresolved.
    pub fn base_type(&self, ty: &Ty) -> Option<Ty> {
        let id = self.definition_of(ty)?;
        if self.definition(id).kind == TypeKind::Enum {
            let written = self.bases(id).first().cloned();
            return Some(written.unwrap_or(Ty::Primitive(Primitive::Int)));
        }
        Some(
            self.ancestry(id)
                .classes
                .first()?
                .substitute(ty.arguments(), &[]),
        )
    }

    /// Base classes from the nearest on, then interfaces, without `object`. For a type parameter,
    /// its constraints and theirs. Unresolved ones are listed.
    pub fn supertypes(&self, ty: &Ty) -> Vec<Ty> {
        let mut pending = match ty {
            Ty::Array(element, rank) => self.array_supertypes(element, *rank),
            Ty::TypeParameter(..) | Ty::MethodParameter(..) => self.constraint_types(ty),
            _ => return self.declared_supertypes(ty).collect(),
        };
        let mut found = Vec::new();
        pending.reverse();
        while let Some(next) = pending.pop().filter(|_| found.len() < MAX_SUPERTYPES) {
            if next != *ty && !found.contains(&next) {
                pending.extend(self.constraint_types(&next));
                let above: Vec<_> = self
                    .declared_supertypes(&next)
                    .filter(|ty| !found.contains(ty))
                    .collect();
                found.push(next);
                found.extend(above);
            }
        }
        found.sort_by_key(|ty| self.is_interface(ty));
        found
    }

    /// Whether a base that did not resolve may give it members that no lookup finds.
    pub fn has_unresolved_base(&self, ty: &Ty) -> bool {
        let is_unresolved = |ty: &Ty| matches!(ty, Ty::Unresolved(..) | Ty::Unknown);
        is_unresolved(ty) || self.inherited_from(ty).iter().any(is_unresolved)
    }

    /// `None` if that is not known.
    pub fn is_value_type(&self, ty: &Ty) -> Option<bool> {
        match ty {
            Ty::Primitive(Primitive::String | Primitive::Object) | Ty::Array(..) => Some(false),
            Ty::Primitive(_) | Ty::Pointer(_) | Ty::Nullable(_) | Ty::Tuple(_) => Some(true),
            Ty::Named(id, _) => Some(matches!(
                self.definition(*id).kind,
                TypeKind::Struct | TypeKind::Enum
            )),
            Ty::TypeParameter(..) | Ty::MethodParameter(..) => {
                let mut answers = self.constraints(ty, |tokens, at, _| match tokens.text(at) {
                    "struct" | "unmanaged" => Some(true),
                    "class" => Some(false),
                    _ => None,
                });
                answers.pop()
            }
            Ty::Unknown | Ty::Void | Ty::Unresolved(..) => None,
        }
    }

    /// Every type that derives from or implements it, directly or not, in a fixed order.
    pub fn subtypes(&self, id: TypeId) -> &[TypeId] {
        self.subtype_closures
            .get_or_init(id, || self.find_subtypes(id))
    }

    fn find_subtypes(&self, id: TypeId) -> Vec<TypeId> {
        let direct = self.subtypes.get_or_init(|| self.direct_subtypes());
        let mut found = FxHashSet::default();
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            let below = direct.get(&next).into_iter().flatten();
            pending.extend(below.filter(|&&subtype| subtype != id && found.insert(subtype)));
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_unstable();
        found
    }

    fn direct_subtypes(&self) -> FxHashMap<TypeId, Vec<TypeId>> {
        let mut direct = FxHashMap::<_, Vec<_>>::default();
        for id in self.types().filter(|&id| {
            self.declarations(id)
                .any(|(_, part)| !part.bases.is_empty())
        }) {
            for base in self.bases(id) {
                if let Ty::Named(base, _) = base {
                    direct.entry(*base).or_default().push(id);
                }
            }
        }
        direct
    }

    /// The supertypes whose members can be named through it. A class has none of its interfaces'.
    pub(super) fn inherited_from(&self, ty: &Ty) -> Vec<Ty> {
        match (
            ty,
            self.definition_of(ty)
                .map(|id| (id, self.definition(id).kind)),
        ) {
            (_, None | Some((_, TypeKind::Interface))) => self.supertypes(ty),
            (_, Some((_, TypeKind::Enum))) => self
                .system_type("Enum", 0)
                .map(|id| self.self_type(id))
                .into_iter()
                .collect(),
            (_, Some((id, _))) => {
                let classes = self.ancestry(id).classes.iter();
                classes
                    .map(|class| class.substitute(ty.arguments(), &[]))
                    .collect()
            }
        }
    }

    /// An unresolved name is judged by the convention that all of .NET keeps: `IDisposable`.
    pub(super) fn is_interface(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Named(id, _) => self.definition(*id).kind == TypeKind::Interface,
            Ty::Unresolved(name, _) => match name.as_bytes() {
                [b'I', b'A'..=b'Z', rest @ ..] => !rest.first().is_some_and(u8::is_ascii_uppercase),
                _ => false,
            },
            _ => false,
        }
    }

    pub(super) fn bases(&self, id: TypeId) -> &[Ty] {
        self.written_bases(id, N_ROUNDS - 1)
    }

    pub(super) fn written_bases(&self, id: TypeId, round: usize) -> &[Ty] {
        self.cache(id).bases[round].get_or_init(|| {
            let mut bases = Vec::new();
            for (file, declaration) in self.declarations(id) {
                let tokens = self.file(file).tokens(declaration.bases);
                let context = Context {
                    round,
                    is_in_base_list: true,
                    ..self.type_context(id, file, declaration.scope)
                };
                for (position, (start, _)) in tokens.items(0, tokens.len()).enumerate() {
                    let base = self.read_type(&tokens, start, context);
                    let can_be_class = position == 0 && !self.is_interface(&base);
                    if base != Ty::Primitive(Primitive::Object) && !bases.contains(&base) {
                        // A resolved class goes first. Any other keeps its place behind it.
                        let is_first = can_be_class
                            && (matches!(base, Ty::Named(..))
                                || bases.iter().all(|base| self.is_interface(base)));
                        bases.insert(if is_first { 0 } else { bases.len() }, base);
                    }
                }
            }
            bases
        })
    }

    /// The written base class of a class, in terms of its own parameters.
    fn base_class(&self, id: TypeId) -> Option<&Ty> {
        let first = self
            .bases(id)
            .first()
            .filter(|base| !self.is_interface(base));
        first.filter(|_| self.definition(id).kind == TypeKind::Class)
    }

    pub(super) fn ancestry(&self, id: TypeId) -> &Ancestry {
        self.cache(id).ancestry.get_or_init(|| {
            let mut ancestry = Ancestry::default();
            if self.definition(id).kind != TypeKind::Enum {
                self.climb(&self.self_type(id), true, &mut Vec::new(), &mut ancestry);
            }
            ancestry
        })
    }

    /// Adds the supertypes of `ty`. `path` holds the types below it, so that a cycle ends.
    fn climb(&self, ty: &Ty, is_class: bool, path: &mut Vec<TypeId>, ancestry: &mut Ancestry) {
        let Some(id) = self.definition_of(ty) else {
            return;
        };
        path.push(id);
        for (position, written) in self.bases(id).iter().enumerate() {
            let is_class = is_class && position == 0 && self.base_class(id).is_some();
            let base = written.substitute(ty.arguments(), &[]);
            let is_full = ancestry.classes.len() + ancestry.interfaces.len() >= MAX_SUPERTYPES;
            if is_full
                || self
                    .definition_of(&base)
                    .is_some_and(|base| path.contains(&base))
            {
                if is_class {
                    ancestry.classes = vec![Ty::Unknown];
                }
                continue;
            }
            let list = if is_class {
                &mut ancestry.classes
            } else {
                &mut ancestry.interfaces
            };
            if !list.contains(&base) {
                list.push(base.clone());
                self.climb(&base, is_class, path, ancestry);
            }
        }
        path.pop();
    }

    fn declared_supertypes<'a>(&'a self, ty: &'a Ty) -> impl Iterator<Item = Ty> {
        let ancestry = self
            .definition_of(ty)
            .map(|id| self.ancestry(id))
            .into_iter();
        let all = ancestry.flat_map(|ancestry| ancestry.classes.iter().chain(&ancestry.interfaces));
        all.map(|supertype| supertype.substitute(ty.arguments(), &[]))
    }

    fn array_supertypes(&self, element: &Ty, rank: u8) -> Vec<Ty> {
        let lists = [
            "System.Collections.Generic.IList`1",
            "System.Collections.Generic.IReadOnlyList`1",
        ];
        let lists = lists
            .into_iter()
            .filter(|_| rank == 1)
            .filter_map(|handle| self.catalogue_type(handle));
        let array = self.system_type("Array", 0).map(|id| self.self_type(id));
        array
            .into_iter()
            .chain(lists.map(|id| Ty::Named(id, [element.clone()].into())))
            .collect()
    }

    fn constraint_types(&self, ty: &Ty) -> Vec<Ty> {
        self.constraints(ty, |tokens, at, context| match tokens.text(at) {
            "struct" | "class" | "unmanaged" | "notnull" | "default" | "new" | "allows" => None,
            _ => Some(self.read_type(tokens, at, context)),
        })
    }
}
