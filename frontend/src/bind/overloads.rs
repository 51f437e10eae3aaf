//! Overload resolution and type inference. A choice that an unresolved type could change is not made.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::conversions::identity;
use super::{Binder, Conversion, Shape, int_type};
use crate::symbols::{Found, MemberId, RefKind, Signature, Ty};
use crate::syntax::Modifiers;

pub(crate) struct ArgumentShape<'a> {
    pub name: Option<&'a str>,
    pub ref_kind: RefKind,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate<'s> {
    /// Absent for a local function.
    pub found: Option<&'s Found>,
    pub signature: &'s Signature,
}

/// How a call's arguments meet a candidate's parameters.
pub(crate) struct Binding {
    pub candidate: usize,
    /// For each argument, its parameter and the type that it is converted to.
    pub arguments: Vec<(usize, Ty)>,
    pub type_arguments: Vec<Ty>,
    /// Whether the last parameter collects its arguments.
    pub is_expanded: bool,
    pub conversions: SmallVec<[Conversion; 8]>,
    uses_defaults: bool,
}

pub(crate) enum Resolution {
    Bound(Binding),
    NoneApplies,
    Ambiguous,
}

impl Binding {
    /// The worst of its conversions.
    pub fn fit(&self) -> Conversion {
        self.conversions
            .iter()
            .copied()
            .fold(Conversion::Identity, Conversion::min)
    }
}

impl Binder<'_> {
    pub fn resolve(
        self,
        candidates: &[Candidate<'_>],
        arguments: &[ArgumentShape<'_>],
        written: &[Ty],
    ) -> Resolution {
        let mut applicable: Vec<Binding> = Vec::new();
        for (index, &candidate) in candidates.iter().enumerate() {
            let has_params = candidate
                .signature
                .parameters
                .last()
                .is_some_and(|last| last.is_params);
            let normal = self.bind(index, candidate, arguments, written, false);
            if has_params
                && normal
                    .as_ref()
                    .is_none_or(|normal| normal.conversions.last() == Some(&Conversion::Maybe))
            {
                applicable.extend(self.bind(index, candidate, arguments, written, true));
            }
            applicable.extend(normal);
        }
        let hides = |first: usize, second: usize| {
            first != second && self.hides(candidates[first], candidates[second])
        };
        let sure = applicable
            .iter()
            .filter(|binding| binding.fit() > Conversion::Maybe);
        let sure: SmallVec<[usize; 8]> = sure.map(|binding| binding.candidate).collect();
        applicable.retain(|binding| !sure.iter().any(|&other| hides(other, binding.candidate)));
        let beats_all = |index: usize| {
            let mut others = applicable
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != index);
            others.all(|(_, other)| {
                self.is_better(&applicable[index], other, candidates, arguments)
                    && !hides(other.candidate, applicable[index].candidate)
            })
        };
        match (0..applicable.len()).find(|&index| beats_all(index)) {
            Some(best) => Resolution::Bound(applicable.swap_remove(best)),
            None if applicable.is_empty() => Resolution::NoneApplies,
            None => Resolution::Ambiguous,
        }
    }

    fn bind(
        self,
        index: usize,
        candidate: Candidate<'_>,
        arguments: &[ArgumentShape<'_>],
        written: &[Ty],
        is_expanded: bool,
    ) -> Option<Binding> {
        let signature = candidate.signature;
        let n_type_parameters = usize::from(signature.n_type_parameters);
        if !written.is_empty() && written.len() != n_type_parameters {
            return None;
        }
        let (slots, uses_defaults) = match_parameters(signature, arguments, is_expanded)?;
        let declared = |slot: usize| match &signature.parameters[slot] {
            parameter if is_expanded && parameter.is_params => self.element_type(&parameter.ty),
            parameter => parameter.ty.clone(),
        };
        let mut type_arguments = written.to_vec();
        if let (Some(found), true) = (candidate.found, written.is_empty() && n_type_parameters > 0)
        {
            type_arguments = vec![Ty::Unknown; n_type_parameters];
            for (argument, &slot) in arguments.iter().zip(&slots) {
                if let Some(given) = argument.shape.ty() {
                    self.infer(found.member, &declared(slot), given, &mut type_arguments);
                }
            }
        }
        let breaks_constraint = |(index, argument): (u8, &Ty)| {
            candidate.found.is_some_and(|found| {
                self.breaks_constraint(&Ty::MethodParameter(found.member, index), argument)
            })
        };
        if (0..=u8::MAX).zip(&type_arguments).any(breaks_constraint) {
            return None;
        }
        let of_owner = candidate
            .found
            .map_or(&[][..], |found| found.owner.arguments());
        let (mut bound, mut conversions) = (Vec::new(), SmallVec::new());
        for (argument, &slot) in arguments.iter().zip(&slots) {
            let ty = declared(slot).substitute(of_owner, &type_arguments);
            let conversion = match (
                argument.ref_kind,
                signature.parameters[slot].ref_kind,
                argument.shape.ty(),
            ) {
                (RefKind::Value, RefKind::Value | RefKind::In, _) => {
                    self.conversion(&argument.shape, &ty)
                }
                (RefKind::Ref | RefKind::In, RefKind::In, Some(given)) => identity(given, &ty),
                (given, wanted, _) if given != wanted => Conversion::None,
                (_, _, Some(given)) => identity(given, &ty),
                (_, _, None) => Conversion::Implicit,
            };
            if conversion == Conversion::None {
                return None;
            }
            bound.push((slot, ty));
            conversions.push(conversion);
        }
        Some(Binding {
            candidate: index,
            arguments: bound,
            type_arguments,
            is_expanded,
            conversions,
            uses_defaults,
        })
    }

    /// Whether the argument surely is not the struct, class or subtype that the parameter must be.
    fn breaks_constraint(self, parameter: &Ty, argument: &Ty) -> bool {
        let kinds = (
            self.symbols.is_value_type(parameter),
            self.symbols.is_value_type(argument),
        );
        let is_unmet = |constraint: &Ty| {
            self.is_analysed(constraint)
                && constraint.arguments().is_empty()
                && self.standard_conversion(&Shape::Typed(argument.clone()), constraint)
                    == Conversion::None
        };
        matches!(kinds, (Some(wanted), Some(given)) if wanted != given)
            || self.symbols.supertypes(parameter).iter().any(is_unmet)
    }

    /// Finds the method's type arguments in what is given for a parameter.
    fn infer(self, method: MemberId, declared: &Ty, given: &Ty, inferred: &mut [Ty]) {
        let infer_all = |given: &[Ty], inferred: &mut [Ty]| {
            declared
                .arguments()
                .iter()
                .zip(given)
                .for_each(|(declared, given)| self.infer(method, declared, given, inferred));
        };
        let is_same_generic = |other: &Ty| match (declared, other) {
            (Ty::Named(a, _), Ty::Named(b, _)) => a == b,
            (Ty::Unresolved(a, _), Ty::Unresolved(b, _)) => a == b,
            _ => false,
        };
        match (declared, given) {
            (_, Ty::Unknown) => {}
            (Ty::MethodParameter(owner, index), _) if *owner == method => {
                if let Some(slot) = inferred.get_mut(usize::from(*index))
                    && (*slot == Ty::Unknown
                        || self.conversion(&Shape::Typed(slot.clone()), given)
                            == Conversion::Implicit)
                {
                    *slot = given.clone();
                }
            }
            (Ty::Array(declared, _), Ty::Array(given, _))
            | (Ty::Nullable(declared), Ty::Nullable(given))
            | (Ty::Pointer(declared), Ty::Pointer(given)) => {
                self.infer(method, declared, given, inferred)
            }
            (Ty::Nullable(declared), _) => self.infer(method, declared, given, inferred),
            (Ty::Tuple(declared), Ty::Tuple(given)) => {
                for (declared, given) in declared.iter().zip(given.iter()) {
                    self.infer(method, &declared.0, &given.0, inferred);
                }
            }
            _ if declared.arguments().is_empty() => {}
            _ if is_same_generic(given) => infer_all(given.arguments(), inferred),
            _ => match self
                .symbols
                .supertypes(given)
                .into_iter()
                .find(is_same_generic)
            {
                Some(supertype) => infer_all(supertype.arguments(), inferred),
                None if self.is_span(declared)
                    || self.library_name(declared) == Some("IEnumerable")
                    || matches!(given, Ty::Array(..)) =>
                {
                    infer_all(&[self.element_type(given)], inferred);
                }
                None => {}
            },
        }
    }

    /// Whether the first method, if it applies, rules out the second: its type derives from the
    /// other's. An override counts as declared where its slot is, which may be in an outside class.
    fn hides(self, first: Candidate<'_>, second: Candidate<'_>) -> bool {
        let (Some(first), Some(second)) = (first.found, second.found) else {
            return false;
        };
        let [first, second] = [first, second].map(|found| self.symbols.original(found.member));
        let (near, far) = (self.symbols.owner(first), self.symbols.owner(second));
        if self
            .symbols
            .member(first)
            .is(Modifiers::OVERRIDE | Modifiers::EXTENSION)
        {
            return false;
        }
        match self.symbols.member(second).is(Modifiers::OVERRIDE) {
            true => !self.is_catalogue(first),
            false => near != far && self.derives_from(near, far),
        }
    }

    fn is_better(
        self,
        a: &Binding,
        b: &Binding,
        candidates: &[Candidate<'_>],
        arguments: &[ArgumentShape<'_>],
    ) -> bool {
        let (mut is_better, mut are_same) = (false, true);
        for (index, argument) in arguments.iter().enumerate() {
            let (to_a, to_b) = (&a.arguments[index].1, &b.arguments[index].1);
            if to_a == to_b {
                continue;
            }
            are_same = false;
            let order = match (a.conversions[index], b.conversions[index]) {
                (Conversion::Identity, Conversion::Identity) => Ordering::Equal,
                (Conversion::Identity, _) => Ordering::Greater,
                (Conversion::Implicit, Conversion::Implicit)
                    if !matches!(argument.shape, Shape::Function(_)) =>
                {
                    self.compare_targets(to_a, to_b)
                }
                _ => return false,
            };
            if order == Ordering::Less {
                return false;
            }
            is_better |= order == Ordering::Greater;
        }
        let demerits = |binding: &Binding| {
            let signature = candidates[binding.candidate].signature;
            let is_parameter =
                |ty: &Ty| matches!(ty, Ty::TypeParameter(..) | Ty::MethodParameter(..));
            (
                signature.n_type_parameters > 0,
                binding.is_expanded,
                if binding.is_expanded {
                    usize::MAX - signature.parameters.len()
                } else {
                    0
                },
                binding.uses_defaults,
                signature
                    .parameters
                    .iter()
                    .filter(|parameter| is_parameter(&parameter.ty))
                    .count(),
                signature
                    .parameters
                    .iter()
                    .filter(|parameter| parameter.ref_kind == RefKind::In)
                    .count(),
            )
        };
        is_better || (are_same && demerits(a) < demerits(b))
    }

    /// `Greater` if the first is the better type to convert to.
    fn compare_targets(self, a: &Ty, b: &Ty) -> Ordering {
        let converts = |from: &Ty, to: &Ty| {
            self.conversion(&Shape::Typed(from.clone()), to) >= Conversion::Implicit
        };
        let is_signed = |ty: &Ty| match ty {
            Ty::Primitive(primitive) => int_type(*primitive).map(|int| *int.range().start() < 0),
            _ => None,
        };
        converts(a, b)
            .cmp(&converts(b, a))
            .then(match (is_signed(a), is_signed(b)) {
                (Some(a), Some(b)) => a.cmp(&b),
                _ => self.is_span(a).cmp(&self.is_span(b)),
            })
    }
}

/// Each argument's parameter, and whether any parameter is left to its default.
fn match_parameters(
    signature: &Signature,
    arguments: &[ArgumentShape<'_>],
    is_expanded: bool,
) -> Option<(SmallVec<[usize; 8]>, bool)> {
    let parameters = &signature.parameters;
    let n_fixed = parameters.len() - usize::from(is_expanded);
    let mut is_given: SmallVec<[bool; 8]> = SmallVec::from_elem(false, n_fixed);
    let mut slots = SmallVec::new();
    for (position, argument) in arguments.iter().enumerate() {
        let slot = match argument.name {
            Some(name) => parameters
                .iter()
                .position(|parameter| &*parameter.name == name)?,
            None if position < n_fixed => position,
            None => is_expanded.then_some(n_fixed)?,
        };
        if slot < n_fixed && std::mem::replace(&mut is_given[slot], true) {
            return None;
        }
        slots.push(slot);
    }
    let mut missing = parameters
        .iter()
        .zip(&is_given)
        .filter(|(_, is_given)| !**is_given);
    missing
        .all(|(parameter, _)| parameter.default.is_some())
        .then(|| (slots, is_given.contains(&false)))
}
