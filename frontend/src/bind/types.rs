//! What kind of thing a C# type is, and how the facts hold its values.

use prg_schema::facts::{IntType, Name, Type};
use prg_schema::program::ANY_CLASS;

use super::Binder;
use crate::symbols::{Primitive, Ty, TypeId};
use crate::syntax::{Modifiers, TypeKind};

pub(crate) const BOOL: Ty = Ty::Primitive(Primitive::Bool);
pub(crate) const INT: Ty = Ty::Primitive(Primitive::Int);
pub(crate) const STRING: Ty = Ty::Primitive(Primitive::String);
pub(crate) const OBJECT: Ty = Ty::Primitive(Primitive::Object);

/// Starts the name of a class that no source declares.
pub(crate) const OUTSIDE_PREFIX: &str = "?";
/// Arrays are covariant, so all but those of integers share one class.
pub(crate) const REFERENCE_ARRAY: &str = "object[]";
/// The class of an array that generic code makes, which can turn out to be any other.
pub(crate) const GENERIC_ARRAY: &str = "T[]";
pub(crate) const TUPLE: &str = "(tuple)";

const MAX_TYPE_PARTS: u32 = 128;

const DELEGATE_NAMES: &[&str] = &[
    "Action",
    "Func",
    "Predicate",
    "Comparison",
    "Converter",
    "ThreadStart",
];
const DELEGATE_SUFFIXES: &[&str] = &[
    "EventHandler",
    "Callback",
    "Delegate",
    "Invoker",
    "Evaluator",
];

/// Library types that no call can change.
const IMMUTABLE_NAMES: &[&str] = &[
    "BigInteger",
    "CancellationToken",
    "CultureInfo",
    "DateTime",
    "DateTimeOffset",
    "Encoding",
    "Guid",
    "IFormatProvider",
    "Regex",
    "StringComparer",
    "TimeSpan",
    "Type",
    "Uri",
    "Version",
    "ReadOnlySpan",
    "ReadOnlyMemory",
];

pub(crate) fn int_type(primitive: Primitive) -> Option<IntType> {
    Some(match primitive {
        Primitive::Bool => IntType::Bool,
        Primitive::SByte => IntType::I8,
        Primitive::Byte => IntType::U8,
        Primitive::Short => IntType::I16,
        Primitive::Char | Primitive::UShort => IntType::U16,
        Primitive::Int => IntType::I32,
        Primitive::UInt => IntType::U32,
        Primitive::Long | Primitive::NInt => IntType::I64,
        Primitive::ULong | Primitive::NUInt => IntType::U64,
        _ => return None,
    })
}

/// Whether nothing is known of the type's members, operators and conversions.
pub(crate) fn is_open(ty: &Ty) -> bool {
    matches!(ty, Ty::Unknown | Ty::Unresolved(..))
}

impl<'a> Binder<'a> {
    pub fn fact_type(self, ty: &Ty) -> Type {
        if let Some(int) = self.int_type(ty) {
            return Type::Int(int);
        }
        let is_object = match ty {
            Ty::Pointer(_) => return Type::Int(IntType::I64),
            Ty::Primitive(Primitive::String) | Ty::Tuple(_) => true,
            Ty::Array(element, _) => !is_generic(element),
            Ty::Named(..) => !self.is_delegate(ty) && !self.can_box(ty),
            _ => false,
        };
        if is_object {
            Type::Ref(self.class_name(ty))
        } else {
            Type::Any
        }
    }

    /// Whether a boxed integer can have this class or interface.
    fn can_box(self, ty: &Ty) -> bool {
        matches!(
            self.library_name(ty),
            Some(
                "Enum"
                    | "ValueType"
                    | "IComparable"
                    | "IConvertible"
                    | "IEquatable"
                    | "IFormattable"
            )
        )
    }

    /// The class of an object that is exactly of this type.
    pub fn class_name(self, ty: &Ty) -> Name {
        match ty {
            Ty::Named(id, _) => self.symbols.type_handle(*id).clone(),
            Ty::Primitive(Primitive::String) => "System.String".into(),
            Ty::Tuple(_) => TUPLE.into(),
            Ty::Array(element, rank) => match **element {
                Ty::Primitive(primitive) if *rank == 1 && int_type(primitive).is_some() => {
                    format!("{}[]", primitive.keyword()).into()
                }
                _ if is_generic(element) => GENERIC_ARRAY.into(),
                _ => REFERENCE_ARRAY.into(),
            },
            Ty::Unresolved(name, _) => format!("{OUTSIDE_PREFIX}{name}").into(),
            _ => ANY_CLASS.into(),
        }
    }

    /// An integer type itself, or the one beneath an enum.
    pub fn integral(self, ty: &Ty) -> Option<Primitive> {
        let primitive = match ty {
            Ty::Primitive(primitive) => *primitive,
            _ if self.is_enum(ty) => match self.symbols.base_type(ty) {
                Some(Ty::Primitive(underlying)) => underlying,
                _ => Primitive::Int,
            },
            _ => return None,
        };
        int_type(primitive).map(|_| primitive)
    }

    pub fn int_type(self, ty: &Ty) -> Option<IntType> {
        self.integral(ty).and_then(int_type)
    }

    pub fn kind(self, ty: &Ty) -> Option<TypeKind> {
        match ty {
            Ty::Named(id, _) => Some(self.symbols.definition(*id).kind),
            _ => None,
        }
    }

    pub fn is_enum(self, ty: &Ty) -> bool {
        self.kind(ty) == Some(TypeKind::Enum)
    }

    pub fn is_delegate(self, ty: &Ty) -> bool {
        match ty {
            Ty::Unresolved(name, _) => {
                DELEGATE_NAMES.contains(&&**name)
                    || DELEGATE_SUFFIXES
                        .iter()
                        .any(|suffix| name.ends_with(suffix))
            }

            _ => self.kind(ty) == Some(TypeKind::Delegate),
        }
    }

    pub fn is_struct(self, ty: &Ty) -> bool {
        matches!(ty, Ty::Tuple(_)) || self.kind(ty) == Some(TypeKind::Struct)
    }

    pub fn is_ref_struct(self, ty: &Ty) -> bool {
        matches!(ty, Ty::Named(id, _) if self.symbols.definition(*id).modifiers.has(Modifiers::REF))
    }

    pub fn is_exception(self, ty: &Ty) -> bool {
        self.library_name(ty)
            .is_some_and(|name| name.ends_with("Exception"))
    }

    /// Whether two variables must not share one object of this type.
    pub fn needs_copy(self, ty: &Ty) -> bool {
        let Ty::Named(id, _) = ty else {
            return matches!(ty, Ty::Tuple(_));
        };
        let definition = self.symbols.definition(*id);
        definition.kind == TypeKind::Struct
            && !definition.modifiers.has(Modifiers::READONLY)
            && (!definition.is_catalogue
                || matches!(&*definition.name, "Enumerator" | "ValueTuple"))
    }

    /// Whether outside code that is handed such a value can change anything through it.
    pub fn is_mutable(self, ty: &Ty) -> bool {
        match ty {
            Ty::Primitive(primitive) => *primitive == Primitive::Object,
            Ty::Nullable(value) => self.is_mutable(value),
            Ty::Void => false,
            Ty::Tuple(items) => items.iter().any(|(item, _)| self.is_mutable(item)),
            _ => {
                !self.is_enum(ty)
                    && !self
                        .library_name(ty)
                        .is_some_and(|name| IMMUTABLE_NAMES.contains(&name))
            }
        }
    }

    /// The simple name of a type that is, or may be, one of .NET's own.
    pub fn library_name<'t>(self, ty: &'t Ty) -> Option<&'t str>
    where
        'a: 't,
    {
        match ty {
            Ty::Named(id, _) if self.symbols.type_handle(*id).starts_with("System.") => {
                Some(self.simple_name(ty))
            }
            Ty::Unresolved(name, _) => Some(name),
            _ => None,
        }
    }

    /// The name without namespace or type arguments, or nothing.
    pub fn simple_name<'t>(self, ty: &'t Ty) -> &'t str
    where
        'a: 't,
    {
        match ty {
            Ty::Named(id, _) => &self.symbols.definition(*id).name,
            Ty::Unresolved(name, _) => name,
            Ty::Primitive(primitive) => primitive.name(),
            Ty::Nullable(value) => self.simple_name(value),
            Ty::Array(..) => "Array",
            _ => "",
        }
    }

    /// What awaiting it gives, if it is a task.
    pub fn awaited(self, ty: &Ty) -> Option<Ty> {
        let is_task = matches!(self.library_name(ty), Some("Task" | "ValueTask"));
        is_task.then(|| ty.arguments().first().cloned().unwrap_or(Ty::Void))
    }

    pub fn is_span(self, ty: &Ty) -> bool {
        matches!(self.library_name(ty), Some("Span" | "ReadOnlySpan"))
    }

    pub fn is_analysed(self, ty: &Ty) -> bool {
        matches!(ty, Ty::Named(id, _) if !self.symbols.definition(*id).is_catalogue)
    }

    /// Whether the sources show every member that a value of this type has.
    pub fn is_complete(self, ty: &Ty) -> bool {
        self.is_analysed(ty)
            && !self.symbols.has_unresolved_base(ty)
            && match self.kind(ty) {
                Some(TypeKind::Interface) => self
                    .symbols
                    .supertypes(ty)
                    .iter()
                    .all(|base| self.is_analysed(base)),
                _ => self.base_classes(ty).all(|base| self.is_analysed(&base)),
            }
    }

    /// The resolved base classes, from the nearest on.
    pub fn base_classes(self, ty: &Ty) -> impl Iterator<Item = Ty> + use<'a> {
        let supertypes = self.symbols.supertypes(ty).into_iter();
        supertypes.filter(move |base| self.kind(base) == Some(TypeKind::Class))
    }

    /// The type of what a collection holds, as far as its type shows that.
    pub fn element_type(self, ty: &Ty) -> Ty {
        let of_collection = |ty: &Ty| {
            let name = self.library_name(ty)?;
            let holds_one_type = [
                "Enumerable",
                "Collection",
                "List",
                "Set",
                "Span",
                "Array",
                "Queue",
                "Stack",
            ];
            match ty.arguments() {
                [element] if holds_one_type.iter().any(|suffix| name.ends_with(suffix)) => {
                    Some(element.clone())
                }
                _ => None,
            }
        };
        match ty {
            Ty::Array(element, _) | Ty::Pointer(element) => (**element).clone(),
            Ty::Primitive(Primitive::String) => Ty::Primitive(Primitive::Char),
            _ => of_collection(ty)
                .or_else(|| self.symbols.supertypes(ty).iter().find_map(of_collection))
                .unwrap_or(Ty::Unknown),
        }
    }

    /// Whether an object can be of exactly this class. A model stands in for its subclasses.
    pub fn is_concrete(self, id: TypeId) -> bool {
        let definition = self.symbols.definition(id);
        definition.kind != TypeKind::Interface
            && (definition.is_catalogue
                || !definition
                    .modifiers
                    .has(Modifiers::ABSTRACT | Modifiers::STATIC))
    }
}

/// The type, or `Unknown` if it has very many parts. Inference can double a type at each step.
pub(crate) fn bounded(ty: Ty) -> Ty {
    fn fits(ty: &Ty, n_left: &mut u32) -> bool {
        *n_left = n_left.saturating_sub(1);
        *n_left > 0
            && match ty {
                Ty::Array(part, _) | Ty::Pointer(part) => fits(part, n_left),
                Ty::Tuple(items) => items.iter().all(|item| fits(&item.0, n_left)),
                _ => ty.arguments().iter().all(|argument| fits(argument, n_left)),
            }
    }
    if fits(&ty, &mut { MAX_TYPE_PARTS }) {
        ty
    } else {
        Ty::Unknown
    }
}

fn is_generic(ty: &Ty) -> bool {
    matches!(
        ty,
        Ty::Unknown | Ty::TypeParameter(..) | Ty::MethodParameter(..)
    )
}
