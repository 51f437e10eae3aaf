//! Which member a virtual or interface call runs.

use super::{Found, MemberId, Primitive, RefKind, Symbols, Ty, TypeId};
use crate::syntax::{MemberKind, Modifiers, TypeKind};

impl Symbols {
    /// The member that an `override` overrides.
    pub fn overridden(&self, id: MemberId) -> Option<MemberId> {
        if !self.member(id).is(Modifiers::OVERRIDE) {
            return None;
        }
        let owner = self.self_type(self.owner(id));
        let wanted = Found { member: id, owner };
        let overridable = Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE;
        for base in self.class_chain(&wanted.owner).iter().skip(1) {
            self.definition_of(base)?;
            // A model need not say which of its members are virtual.
            let can_be_overridden = |&member: &MemberId| {
                self.member(member).is(overridable) || self.file(member.file).is_catalogue
            };
            if let Some(member) = self.matching(base, &wanted).find(can_be_overridden) {
                return Some(member);
            }
        }
        None
    }

    /// The member that first declared the slot which this one fills.
    pub fn original(&self, id: MemberId) -> MemberId {
        let chain = std::iter::successors(Some(id), |&id| self.overridden(id));
        chain.last().unwrap_or(id)
    }

    /// What a call of this virtual or interface member runs on an object of exactly this class.
    /// `None` if that is outside code or cannot be told.
    pub fn implementation(&self, class: TypeId, slot: MemberId) -> Option<MemberId> {
        let chain = self.class_chain(&self.self_type(class));
        if self.definition(self.owner(slot)).kind != TypeKind::Interface {
            return self.last_override(&chain, slot);
        }
        let interface = self.owner(slot);
        let supertypes = self.supertypes(&chain[0]);
        let mut listed = supertypes
            .iter()
            .filter(|ty| self.definition_of(ty) == Some(interface));
        let wanted = Found {
            member: slot,
            owner: listed.next()?.clone(),
        };
        if listed.next().is_some() {
            return None;
        }
        // The search starts at the last class that lists the interface itself.
        let first = chain
            .iter()
            .position(|class| self.lists(class, interface))?;
        for holder in &chain[first..] {
            self.definition_of(holder)?;
            if let Some(explicit) = self.explicit_implementation(holder, &wanted) {
                return Some(explicit);
            }
            let is_public = |&member: &MemberId| self.member(member).is(Modifiers::PUBLIC);
            if let Some(member) = self.matching(holder, &wanted).find(|member| {
                is_public(member) && self.has_same_result((*member, holder), &wanted)
            }) {
                return self.last_override(&chain, member);
            }
            if self.has_doubtful_namesake(holder, slot) {
                return None;
            }
        }
        let is_replaced = supertypes
            .iter()
            .any(|other| self.explicit_implementation(other, &wanted).is_some());
        (self.member(slot).is(Modifiers::VIRTUAL) && !is_replaced).then_some(slot)
    }

    /// The type, its base classes and `object`.
    fn class_chain(&self, ty: &Ty) -> Vec<Ty> {
        let mut chain = vec![ty.clone()];
        chain.extend(self.inherited_from(ty));
        if *ty != Ty::Primitive(Primitive::Object) {
            chain.push(Ty::Primitive(Primitive::Object));
        }
        chain
    }

    fn last_override(&self, chain: &[Ty], slot: MemberId) -> Option<MemberId> {
        let original = self.original(slot);
        for class in chain {
            let id = self.definition_of(class)?;
            if id == self.owner(slot) {
                return Some(slot);
            }
            let namesakes = self.members_named(id, self.name(slot)).iter().copied();
            let overrides = namesakes.filter(|&member| self.member(member).is(Modifiers::OVERRIDE));
            if let Some(member) = overrides
                .clone()
                .find(|&member| self.original(member) == original)
            {
                return Some(member);
            }
            let count = |member| self.signature(member).parameters.len();
            if overrides.clone().any(|member| {
                count(member) == count(slot)
                    && self.overridden(member).is_none()
                    && !self.file(slot.file).is_catalogue
            }) {
                return None;
            }
        }
        None
    }

    fn lists(&self, class: &Ty, interface: TypeId) -> bool {
        let bases = self
            .definition_of(class)
            .into_iter()
            .flat_map(|id| self.bases(id));
        let is_it = |ty: &Ty| self.definition_of(ty) == Some(interface);
        bases
            .filter(|base| self.is_interface(base))
            .any(|base| is_it(base) || self.supertypes(base).iter().any(is_it))
    }

    /// The members of `holder` that have the wanted name, kind and parameters.
    fn matching<'a>(&'a self, holder: &'a Ty, wanted: &'a Found) -> impl Iterator<Item = MemberId> {
        self.same_shape(holder, wanted)
            .filter(|&member| !self.member(member).is(Modifiers::EXPLICIT))
    }

    fn explicit_implementation(&self, holder: &Ty, wanted: &Found) -> Option<MemberId> {
        self.same_shape(holder, wanted).find(|&member| {
            let interface = self.signature(member).interface.as_ref();
            interface.is_some_and(|interface| {
                self.definition_of(interface) == self.definition_of(&wanted.owner)
            })
        })
    }

    fn same_shape<'a>(
        &'a self,
        holder: &'a Ty,
        wanted: &'a Found,
    ) -> impl Iterator<Item = MemberId> {
        let named = self
            .definition_of(holder)
            .into_iter()
            .flat_map(|id| self.members_named(id, self.name(wanted.member)));
        named.copied().filter(|&member| {
            self.member(member).kind == self.member(wanted.member).kind
                && self.has_same_parameters(
                    (member, holder.arguments()),
                    (wanted.member, wanted.owner.arguments()),
                )
        })
    }

    /// Whether a member may be the one after all, since not all of its types resolved.
    fn has_doubtful_namesake(&self, holder: &Ty, slot: MemberId) -> bool {
        let mut named = self
            .definition_of(holder)
            .into_iter()
            .flat_map(|id| self.members_named(id, self.name(slot)));
        named.any(|&member| {
            let signature = self.signature(member);
            let mut types = signature
                .parameters
                .iter()
                .map(|parameter| &parameter.ty)
                .chain([&signature.result]);
            signature.parameters.len() == self.signature(slot).parameters.len()
                && types.any(|ty| matches!(ty, Ty::Unresolved(..) | Ty::Unknown))
        })
    }

    fn has_same_result(&self, (member, holder): (MemberId, &Ty), wanted: &Found) -> bool {
        let result = |member, owner: &Ty| {
            self.signature(member)
                .result
                .substitute(owner.arguments(), &[])
        };
        is_same(
            &result(member, holder),
            &result(wanted.member, &wanted.owner),
        )
    }

    /// Each member comes with the arguments of its owner.
    pub(super) fn has_same_parameters(
        &self,
        left: (MemberId, &[Ty]),
        right: (MemberId, &[Ty]),
    ) -> bool {
        let (first, second) = (self.signature(left.0), self.signature(right.0));
        let is_conversion = self.member(left.0).kind == MemberKind::Conversion;
        let is_same = |first: &Ty, second: &Ty| {
            is_same(
                &first.substitute(left.1, &[]),
                &second.substitute(right.1, &[]),
            )
        };
        first.n_type_parameters == second.n_type_parameters
            && first.parameters.len() == second.parameters.len()
            && (!is_conversion || is_same(&first.result, &second.result))
            && first
                .parameters
                .iter()
                .zip(&second.parameters)
                .all(|(first, second)| {
                    (first.ref_kind == RefKind::Value) == (second.ref_kind == RefKind::Value)
                        && is_same(&first.ty, &second.ty)
                })
    }
}

/// Equality as signatures see it: a method's parameters count by position, and tuples have no
/// names.
fn is_same(left: &Ty, right: &Ty) -> bool {
    let has_same_arguments = || {
        let (left, right) = (left.arguments(), right.arguments());
        left.len() == right.len()
            && left
                .iter()
                .zip(right)
                .all(|(left, right)| is_same(left, right))
    };
    match (left, right) {
        (Ty::MethodParameter(_, left), Ty::MethodParameter(_, right)) => left == right,
        // An override does not repeat the constraint that makes its `T?` a nullable.
        (Ty::Nullable(value), other @ Ty::MethodParameter(..))
        | (other @ Ty::MethodParameter(..), Ty::Nullable(value)) => is_same(value, other),
        (Ty::Unknown, Ty::Primitive(Primitive::Object))
        | (Ty::Primitive(Primitive::Object), Ty::Unknown) => true,
        (Ty::Named(left, _), Ty::Named(right, _)) => left == right && has_same_arguments(),
        (Ty::Unresolved(left, _), Ty::Unresolved(right, _)) => {
            left == right && has_same_arguments()
        }
        (Ty::Array(left, left_rank), Ty::Array(right, right_rank)) => {
            left_rank == right_rank && is_same(left, right)
        }
        (Ty::Pointer(left), Ty::Pointer(right)) | (Ty::Nullable(left), Ty::Nullable(right)) => {
            is_same(left, right)
        }
        (Ty::Tuple(left), Ty::Tuple(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right.iter())
                    .all(|(left, right)| is_same(&left.0, &right.0))
        }
        _ => left == right,
    }
}
