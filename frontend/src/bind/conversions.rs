//! Which implicit conversions exist, and how arithmetic promotes its operands.

use super::{Binder, INT, OBJECT, int_type, is_open};
use crate::symbols::{Found, Primitive, Ty};
use crate::syntax::TypeKind;

/// What conversions see of an expression.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Typed(Ty),
    Constant(Ty, i128),
    Null,
    /// A lambda with its number of parameters, or a method group.
    Function(Option<usize>),
    /// `default`, `new()`, `[...]` or `out var`, which take the type that is wanted.
    TargetTyped,
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conversion {
    None,
    /// It depends on a type that did not resolve.
    Maybe,
    Implicit,
    Identity,
}

impl Shape {
    pub fn ty(&self) -> Option<&Ty> {
        match self {
            Self::Typed(ty) | Self::Constant(ty, _) => Some(ty),
            _ => None,
        }
    }
}

impl Conversion {
    fn implicit_if(exists: bool) -> Self {
        if exists { Self::Implicit } else { Self::None }
    }
}

impl Binder<'_> {
    pub fn conversion(self, from: &Shape, to: &Ty) -> Conversion {
        let standard = self.standard_conversion(from, to);
        if standard < Conversion::Implicit && self.user_conversion(from, to, false).is_some() {
            return Conversion::Implicit;
        }
        standard
    }

    pub fn standard_conversion(self, from: &Shape, to: &Ty) -> Conversion {
        match from {
            Shape::Typed(ty) => self.type_conversion(ty, to),
            Shape::Constant(ty, value) => self
                .type_conversion(ty, to)
                .max(Conversion::implicit_if(self.constant_fits(ty, *value, to))),
            Shape::TargetTyped => Conversion::Implicit,
            Shape::Null if matches!(to, Ty::Nullable(_) | Ty::Pointer(_)) => Conversion::Implicit,
            Shape::Null => match self.symbols.is_value_type(to) {
                Some(is_value) => Conversion::implicit_if(!is_value),
                None => Conversion::Maybe,
            },
            Shape::Function(n_parameters) => self.function_conversion(*n_parameters, to),
        }
    }

    fn constant_fits(self, ty: &Ty, value: i128, to: &Ty) -> bool {
        match (ty, to) {
            (_, Ty::Nullable(to)) => self.constant_fits(ty, value, to),
            (_, Ty::Primitive(Primitive::Bool | Primitive::Char)) => false,
            (&INT, Ty::Primitive(to))
            | (Ty::Primitive(Primitive::Long), Ty::Primitive(to @ Primitive::ULong)) => {
                int_type(*to).is_some_and(|int| int.range().contains(&value))
            }
            (&INT, _) => value == 0 && self.is_enum(to),
            _ => false,
        }
    }

    fn function_conversion(self, n_parameters: Option<usize>, to: &Ty) -> Conversion {
        let wanted = match to {
            Ty::Named(id, _) if self.is_delegate(to) => {
                let invoke = self.symbols.members_named(*id, "Invoke").first();
                invoke.map(|&invoke| self.symbols.signature(invoke).parameters.len())
            }
            Ty::Unresolved(name, arguments) if &**name == "Action" => Some(arguments.len()),
            Ty::Unresolved(name, arguments) if &**name == "Func" => arguments.len().checked_sub(1),

            _ if is_open(to) || *to == OBJECT => None,
            _ if matches!(self.library_name(to), Some("Delegate" | "Expression")) => None,
            _ => return Conversion::None,
        };
        match (n_parameters, wanted) {
            (Some(given), Some(wanted)) => Conversion::implicit_if(given == wanted),
            _ => Conversion::Maybe,
        }
    }

    fn type_conversion(self, from: &Ty, to: &Ty) -> Conversion {
        let identity = identity(from, to);
        match (from, to) {
            _ if identity == Conversion::Identity => identity,
            (_, &OBJECT) => {
                Conversion::implicit_if(!matches!(from, Ty::Pointer(_)) && !self.is_span(from))
            }
            (Ty::Unknown, _) | (_, Ty::Unknown) => Conversion::Maybe,
            (Ty::Primitive(from), Ty::Primitive(to)) if *from != Primitive::Object => {
                Conversion::implicit_if(widens(*from, *to))
            }
            (Ty::Nullable(from), Ty::Nullable(to)) => {
                self.type_conversion(from, to).min(Conversion::Implicit)
            }

            (_, Ty::Nullable(to)) => self.type_conversion(from, to).min(Conversion::Implicit),

            (&OBJECT, _) => Conversion::None,
            (Ty::Unresolved(..), _) | (_, Ty::Unresolved(..)) => {
                self.inheritance(from, to).max(Conversion::Maybe)
            }
            (Ty::Pointer(_), Ty::Pointer(target)) => Conversion::implicit_if(**target == Ty::Void),
            (Ty::Tuple(from), Ty::Tuple(to)) if from.len() == to.len() => {
                let items = from
                    .iter()
                    .zip(to.iter())
                    .map(|(from, to)| self.type_conversion(&from.0, &to.0));
                items.fold(Conversion::Implicit, Conversion::min)
            }
            (Ty::Array(from, from_rank), Ty::Array(to, to_rank)) if from_rank == to_rank => {
                self.variance(from, to)
            }
            (Ty::Array(element, rank), Ty::Named(..)) => {
                match (self.library_name(to), to.arguments()) {
                    (
                        Some("Array" | "IEnumerable" | "ICollection" | "IList" | "ICloneable"),
                        [],
                    ) => Conversion::Implicit,
                    (
                        Some(
                            "IEnumerable"
                            | "ICollection"
                            | "IList"
                            | "IReadOnlyCollection"
                            | "IReadOnlyList",
                        ),
                        [wanted],
                    ) if *rank == 1 => self.variance(element, wanted).min(Conversion::Implicit),
                    // The sources may hold their own copy of one of those interfaces.
                    (None, [_]) if self.kind(to) == Some(TypeKind::Interface) => Conversion::Maybe,
                    _ => Conversion::None,
                }
            }
            _ => identity.max(self.inheritance(from, to)),
        }
    }

    /// The conversion between the arguments of two covariant types.
    fn variance(self, from: &Ty, to: &Ty) -> Conversion {
        match self.symbols.is_value_type(from) {
            Some(true) => identity(from, to),
            _ => self.type_conversion(from, to),
        }
    }

    fn inheritance(self, from: &Ty, to: &Ty) -> Conversion {
        let may_vary = matches!(
            self.kind(to),
            Some(TypeKind::Interface | TypeKind::Delegate)
        );
        let is_covariant = matches!(
            self.library_name(to),
            Some("IEnumerable" | "IEnumerator" | "IReadOnlyCollection" | "IReadOnlyList")
        );
        let argument = |(given, wanted): (&Ty, &Ty)| {
            if is_covariant {
                return self.variance(given, wanted);
            }
            let either_way = self
                .variance(given, wanted)
                .max(self.variance(wanted, given));
            identity(given, wanted).max(either_way.min(Conversion::Maybe))
        };
        let mut best = Conversion::None;
        for supertype in std::iter::once(from.clone()).chain(self.symbols.supertypes(from)) {
            best = best.max(match (&supertype, to) {
                (Ty::Named(a, given), Ty::Named(b, wanted)) if a == b && may_vary => given
                    .iter()
                    .zip(wanted.iter())
                    .map(argument)
                    .fold(Conversion::Identity, Conversion::min),
                _ => identity(&supertype, to),
            });
        }
        // An unresolved base can derive from any library type.
        let may_inherit = matches!(
            self.library_name(to),
            Some("Enum" | "ValueType" | "Delegate")
        ) || (self.library_name(to).is_some()
            && !self.is_struct(to)
            && self.symbols.has_unresolved_base(from));
        best.min(Conversion::Implicit).max(if may_inherit {
            Conversion::Maybe
        } else {
            Conversion::None
        })
    }

    /// The one conversion operator that leads from the first to the second.
    pub fn user_conversion(self, from: &Shape, to: &Ty, is_cast: bool) -> Option<Found> {
        let to = if let Ty::Nullable(value) = to {
            value
        } else {
            to
        };
        let names: &[&str] = if is_cast {
            &["implicit", "explicit"]
        } else {
            &["implicit"]
        };
        let mut best: Option<(Found, (Conversion, Conversion))> = None;
        let mut is_tied = false;
        for owner in from.ty().into_iter().chain([to]) {
            let is_declared = matches!(owner, Ty::Named(..) | Ty::Primitive(Primitive::String));
            let Some(id) = is_declared
                .then(|| self.symbols.definition_of(owner))
                .flatten()
            else {
                continue;
            };
            for &member in names
                .iter()
                .flat_map(|name| self.symbols.members_named(id, name))
            {
                let signature = self.symbols.signature(member);
                let [parameter] = &signature.parameters[..] else {
                    continue;
                };
                let result = signature.result.substitute(owner.arguments(), &[]);
                let parameter = parameter.ty.substitute(owner.arguments(), &[]);
                let fit = (
                    self.standard_conversion(from, &parameter),
                    self.type_conversion(&result, to),
                );
                if fit.0.min(fit.1) < Conversion::Implicit {
                    continue;
                }
                match &best {
                    Some((_, best_fit)) if *best_fit > fit => {}
                    Some((found, best_fit)) if *best_fit == fit => {
                        is_tied |= found.member != member
                    }
                    _ => {
                        (best, is_tied) = (
                            Some((
                                Found {
                                    member,
                                    owner: owner.clone(),
                                },
                                fit,
                            )),
                            false,
                        )
                    }
                }
            }
        }
        best.filter(|_| !is_tied).map(|best| best.0)
    }

    /// The type that the arms of a conditional, or the items of an array, have in common.
    pub fn common_type(self, shapes: &[Shape]) -> Option<Ty> {
        let converts = |from: &Ty, to: &Ty| {
            self.conversion(&Shape::Typed(from.clone()), to) >= Conversion::Implicit
        };
        let fits_both = |ty: &Ty| {
            shapes.len() == 2
                && shapes
                    .iter()
                    .all(|shape| self.conversion(shape, ty) >= Conversion::Implicit)
        };
        let types = shapes
            .iter()
            .filter_map(Shape::ty)
            .filter(|ty| **ty != Ty::Unknown);
        let common = types.reduce(|common, ty| match converts(ty, common) {
            false if converts(common, ty) || fits_both(ty) => ty,
            _ => common,
        })?;
        let has_null = shapes.iter().any(|shape| matches!(shape, Shape::Null));
        let common = if has_null {
            self.nullable(common)
        } else {
            common.clone()
        };
        shapes
            .iter()
            .all(|shape| self.conversion(shape, &common) != Conversion::None)
            .then_some(common)
    }

    /// The type that holds this one's values, and null.
    pub fn nullable(self, ty: &Ty) -> Ty {
        match ty {
            Ty::Nullable(_) | Ty::Void => ty.clone(),
            _ if self.symbols.is_value_type(ty) == Some(true) => Ty::Nullable(ty.clone().into()),
            _ => ty.clone(),
        }
    }
}

/// Whether two types are the same, whatever their tuples call their items.
pub(super) fn identity(a: &Ty, b: &Ty) -> Conversion {
    let all = |pairs: &mut dyn Iterator<Item = (&Ty, &Ty)>| {
        pairs
            .map(|(a, b)| identity(a, b))
            .fold(Conversion::Identity, Conversion::min)
    };
    match (a, b) {
        (Ty::Unknown, _) | (_, Ty::Unknown) => Conversion::Maybe,
        (Ty::Named(a, x), Ty::Named(b, y)) if a == b => all(&mut x.iter().zip(y.iter())),
        (Ty::Unresolved(a, x), Ty::Unresolved(b, y)) if a == b && x.len() == y.len() => {
            all(&mut x.iter().zip(y.iter()))
        }
        (Ty::Tuple(x), Ty::Tuple(y)) if x.len() == y.len() => {
            all(&mut x.iter().zip(y.iter()).map(|(a, b)| (&a.0, &b.0)))
        }
        (Ty::Array(a, m), Ty::Array(b, n)) if m == n => identity(a, b),
        (Ty::Nullable(a), Ty::Nullable(b)) | (Ty::Pointer(a), Ty::Pointer(b)) => identity(a, b),

        _ if a == b => Conversion::Identity,
        _ => Conversion::None,
    }
}

/// Whether there is an implicit numeric conversion.
fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::{Bool, Char, Decimal, Double, Float, Long, NInt, NUInt, UInt, ULong};
    match (int_type(from), int_type(to)) {
        _ if from == Bool || matches!(to, Bool | Char) => false,
        _ if matches!((from, to), (UInt | Long, NInt) | (ULong, NUInt)) => false,
        (Some(from), Some(to)) => {
            to.range().contains(from.range().start()) && to.range().contains(from.range().end())
        }
        (Some(_), None) => matches!(to, Float | Double | Decimal),
        _ => (from, to) == (Float, Double),
    }
}

/// The type in which a predefined operator computes. A constant comes with its value.
pub(crate) fn promote(
    a: (Primitive, Option<i128>),
    b: (Primitive, Option<i128>),
) -> Option<Primitive> {
    use Primitive::{Decimal, Double, Float, Int, Long, NInt, NUInt, UInt, ULong};
    let fits = |(from, constant): (Primitive, Option<i128>), to: Primitive| {
        let is_small = matches!((from, to), (Int, UInt | NUInt | ULong) | (Long, ULong));
        from == to || widens(from, to) || (is_small && constant.is_some_and(|value| value >= 0))
    };
    let is_written =
        |native: Primitive| !matches!(native, NInt | NUInt) || a.0 == native || b.0 == native;
    let candidates = [Int, UInt, NInt, NUInt, Long, ULong, Float, Double, Decimal];
    candidates
        .into_iter()
        .find(|&to| is_written(to) && fits(a, to) && fits(b, to))
}
