//! Finds members by name: those of a type, of its bases, of `using static`, and extensions.

use std::hash::BuildHasher;

use prg_schema::facts::Name;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::visibility::Distance;
use super::{MemberId, Primitive, Symbols, Ty, TypeId};
use crate::syntax::{MemberKind, Modifiers, TypeKind};

/// A member as seen through a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub member: MemberId,
    /// The declaring type, whose arguments are to be substituted into the signature.
    pub owner: Ty,
}

pub(super) struct MemberIndex {
    in_order: Vec<MemberId>,
    /// In the order of the hashes of their names, then of the names.
    by_name: Vec<MemberId>,
    /// Those hashes, so that a search touches no source text until it has found its name.
    hashes: Vec<u64>,
}

impl Symbols {
    /// What it declares itself, in order. Of a partial member, only the half with the body.
    pub fn members(&self, id: TypeId) -> &[MemberId] {
        &self.member_index(id).in_order
    }

    /// Those of [`Self::members`] that have this name, explicit implementations among them.
    pub fn members_named(&self, id: TypeId, name: &str) -> &[MemberId] {
        let MemberIndex {
            by_name, hashes, ..
        } = self.member_index(id);
        let hash = FxBuildHasher.hash_one(name);
        let alike = &by_name
            [hashes.partition_point(|&it| it < hash)..hashes.partition_point(|&it| it <= hash)];
        let mut groups = alike.chunk_by(|&left, &right| self.name(left) == self.name(right));
        groups
            .find(|group| self.name(group[0]) == name)
            .unwrap_or_default()
    }

    /// The accessible members of this name, from the most derived type to `object`. Hidden and
    /// overridden ones and explicit implementations are left out. Constructors are not inherited.
    pub fn lookup_member(&self, ty: &Ty, name: &str, within: MemberId) -> Vec<Found> {
        let mut found: Vec<Found> = Vec::new();
        let bases = if name.starts_with('.') {
            Vec::new()
        } else {
            self.inherited_from(ty)
        };
        let is_complete = !name.starts_with('.')
            && !matches!(
                ty,
                Ty::Unknown | Ty::Unresolved(..) | Ty::Primitive(Primitive::Object)
            );
        let object = is_complete.then_some(&Ty::Primitive(Primitive::Object));
        for owner in [ty].into_iter().chain(&bases).chain(object) {
            let Some(id) = self.definition_of(owner) else {
                continue;
            };
            let n_nearer = found.len();
            for &member in self.members_named(id, name) {
                if self.member(member).is(Modifiers::EXPLICIT)
                    || !self.is_accessible(member, within)
                {
                    continue;
                }
                let candidate = Found {
                    member,
                    owner: owner.clone(),
                };
                if !found[..n_nearer]
                    .iter()
                    .any(|nearer| self.hides(nearer, &candidate))
                {
                    found.push(candidate);
                }
            }
        }
        found
    }

    /// The members of this name that `using static` brings into scope.
    pub fn imported_members(&self, name: &str, within: MemberId) -> Vec<Found> {
        for level in self.levels(self.context(within)) {
            let mut found = Vec::new();
            for owner in level.statics() {
                let named = self
                    .definition_of(owner)
                    .into_iter()
                    .flat_map(|id| self.members_named(id, name));
                for &member in named {
                    let modifiers = self.member(member).modifiers;
                    let candidate = Found {
                        member,
                        owner: owner.clone(),
                    };
                    let is_imported =
                        modifiers.has(Modifiers::STATIC) && !modifiers.has(Modifiers::EXTENSION);
                    if is_imported
                        && self.is_accessible(member, within)
                        && !found.contains(&candidate)
                    {
                        found.push(candidate);
                    }
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The extension members of this name, one list for each scope from the innermost on.
    pub fn extensions(&self, name: &str, within: MemberId) -> Vec<Vec<MemberId>> {
        let index = self.extensions.get_or_init(|| self.extension_index());
        let Some(named) = index.get(name) else {
            return Vec::new();
        };
        let mut rest: Vec<_> = (named.iter().copied())
            .filter(|&member| self.is_accessible(member, within))
            .filter_map(|member| Some((member, self.distance(self.owner(member), within.file)?)))
            .collect();
        let namespace = |member| self.definition(self.owner(member)).namespace;
        let mut lists = Vec::new();
        let mut take = |is_taken: &dyn Fn(MemberId, Distance) -> bool| {
            let taken = rest.extract_if(.., |&mut (member, distance)| is_taken(member, distance));
            let taken: Vec<_> = taken.map(|(member, _)| member).collect();
            lists.extend((!taken.is_empty()).then_some(taken));
        };
        for reach in [Distance::ReferencedInternal, Distance::Unreferenced] {
            for level in self.levels(self.context(within)) {
                take(&|member, distance| distance <= reach && namespace(member) == level.namespace);
                take(&|member, distance| {
                    distance <= reach
                        && (level
                            .imported_namespaces()
                            .any(|id| id == namespace(member))
                            || level
                                .statics()
                                .any(|ty| self.definition_of(ty) == Some(self.owner(member))))
                });
            }
        }
        take(&|member, distance| {
            distance == Distance::Catalogue && self.is_assumed(namespace(member), within.file)
        });
        lists
    }

    fn extension_index(&self) -> FxHashMap<Name, Vec<MemberId>> {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        let holders = self
            .types()
            .filter(|&id| self.definition(id).modifiers.has(Modifiers::STATIC));
        for member in holders.flat_map(|id| self.declared_members(id)) {
            if self.member(member).is(Modifiers::EXTENSION) {
                index
                    .entry(self.name(member).into())
                    .or_default()
                    .push(member);
            }
        }
        index
    }

    /// Every member that its declarations hold.
    pub(super) fn declared_members(&self, id: TypeId) -> impl Iterator<Item = MemberId> {
        self.definition(id).parts.iter().flat_map(|&(file, part)| {
            let outline = &self.file(file).outline;
            let whole = outline.types[part as usize].whole;
            let first = outline
                .members
                .partition_point(|member| member.whole.start < whole.start);
            let inside = (first as u32..).zip(&outline.members[first..]);
            let inside = inside.take_while(move |(_, member)| member.whole.start < whole.end);
            inside
                .filter(move |(_, member)| member.owner == part)
                .map(move |(index, _)| MemberId { file, index })
        })
    }

    fn member_index(&self, id: TypeId) -> &MemberIndex {
        self.cache(id).members.get_or_init(|| {
            let mut named: Vec<_> = self
                .declared_members(id)
                .map(|member| {
                    (
                        (FxBuildHasher.hash_one(self.name(member)), self.name(member)),
                        member,
                    )
                })
                .collect();
            named.sort_unstable();
            let (mut by_name, mut hashes) = (Vec::new(), Vec::new());
            for group in named.chunk_by(|left, right| left.0 == right.0) {
                let namesakes = group.iter().map(|named| named.1);
                by_name.extend(
                    namesakes
                        .clone()
                        .filter(|&member| !self.is_stood_for(member, namesakes.clone())),
                );
                hashes.resize(by_name.len(), group[0].0.0);
            }
            let mut in_order = by_name.clone();
            in_order.sort_unstable();
            MemberIndex {
                in_order,
                by_name,
                hashes,
            }
        })
    }

    /// Whether another declaration is the real one: a partial member's other half, or the member
    /// that a record has in place of a parameter's property.
    fn is_stood_for(&self, id: MemberId, namesakes: impl Iterator<Item = MemberId>) -> bool {
        let member = self.member(id);
        let mut others = namesakes.filter(|&other| other != id);
        if member.is(Modifiers::PRIMARY) && member.kind == MemberKind::Property {
            let owner = self.self_type(self.owner(id));
            let is_inherited = self
                .inherited_from(&owner)
                .iter()
                .filter_map(|base| self.definition_of(base))
                .any(|base| {
                    self.declared_members(base).any(|other| {
                        !self
                            .member(other)
                            .is(Modifiers::ABSTRACT | Modifiers::PRIVATE)
                            && self.name(other) == self.name(id)
                    })
                });
            return is_inherited || others.any(|other| !self.member(other).is(Modifiers::EXPLICIT));
        }
        member.is(Modifiers::PARTIAL)
            && member.parts().next().is_none()
            && others.any(|other| {
                self.member(other).parts().next().is_some()
                    && self.has_same_parameters((id, &[]), (other, &[]))
            })
    }

    fn hides(&self, nearer: &Found, farther: &Found) -> bool {
        // Two interfaces that do not derive from each other hide nothing of each other.
        if self.is_interface(&nearer.owner)
            && self.is_interface(&farther.owner)
            && !self.supertypes(&nearer.owner).contains(&farther.owner)
        {
            return false;
        }
        let is_overloadable = |found: &Found| {
            matches!(
                self.member(found.member).kind,
                MemberKind::Method
                    | MemberKind::Indexer
                    | MemberKind::Operator
                    | MemberKind::Conversion
            )
        };
        !is_overloadable(nearer)
            || !is_overloadable(farther)
            || self.has_same_parameters(
                (nearer.member, nearer.owner.arguments()),
                (farther.member, farther.owner.arguments()),
            )
    }

    fn is_accessible(&self, id: MemberId, within: MemberId) -> bool {
        let member = self.member(id);
        let is_model = self.file(id.file).is_catalogue && !self.file(within.file).is_catalogue;
        if member.is(Modifiers::PUBLIC) || (member.is(Modifiers::INTERNAL) && !is_model) {
            return true;
        }
        let owner = self.owner(id);
        self.enclosing(self.owner(within)).any(|inside| {
            inside == owner || (member.is(Modifiers::PROTECTED) && self.derives_from(inside, owner))
        })
    }

    fn derives_from(&self, id: TypeId, base: TypeId) -> bool {
        let ancestry = self.ancestry(id);
        let bases = match self.definition(base).kind {
            TypeKind::Interface => &ancestry.interfaces,
            _ => &ancestry.classes,
        };
        Some(base) == self.system_type("Object", 0)
            || bases.iter().any(|ty| self.definition_of(ty) == Some(base))
    }
}
