//! Types as the source names them, with their generic arguments.

use std::sync::Arc;

use prg_schema::facts::Name;

use super::{MemberId, TypeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// `dynamic`, a function pointer, or text that is not a type.
    Unknown,
    Void,
    /// Either spelling: `int` or `System.Int32`.
    Primitive(Primitive),
    /// The arguments of the types around it come before its own.
    Named(TypeId, Arc<[Ty]>),
    /// The element type and the rank.
    Array(Arc<Ty>, u8),
    Pointer(Arc<Ty>),
    /// `Nullable<T>`, or `T?` where `T` is known to be a value type.
    Nullable(Arc<Ty>),
    Tuple(Arc<[(Ty, Option<Name>)]>),
    /// An index into the arguments of [`Ty::Named`] for this type.
    TypeParameter(TypeId, u8),
    MethodParameter(MemberId, u8),
    /// A name that no declaration, or more than one, answers to: its last identifier.
    Unresolved(Name, Arc<[Ty]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Bool,
    Char,
    SByte,
    Byte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    NInt,
    NUInt,
    Float,
    Double,
    Decimal,
    String,
    Object,
}

/// Each primitive with its keyword and its name in `System`, in the order of the variants.
const PRIMITIVES: [(Primitive, &str, &str); 17] = [
    (Primitive::Bool, "bool", "Boolean"),
    (Primitive::Char, "char", "Char"),
    (Primitive::SByte, "sbyte", "SByte"),
    (Primitive::Byte, "byte", "Byte"),
    (Primitive::Short, "short", "Int16"),
    (Primitive::UShort, "ushort", "UInt16"),
    (Primitive::Int, "int", "Int32"),
    (Primitive::UInt, "uint", "UInt32"),
    (Primitive::Long, "long", "Int64"),
    (Primitive::ULong, "ulong", "UInt64"),
    (Primitive::NInt, "nint", "IntPtr"),
    (Primitive::NUInt, "nuint", "UIntPtr"),
    (Primitive::Float, "float", "Single"),
    (Primitive::Double, "double", "Double"),
    (Primitive::Decimal, "decimal", "Decimal"),
    (Primitive::String, "string", "String"),
    (Primitive::Object, "object", "Object"),
];

impl Primitive {
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        let entry = PRIMITIVES.iter().find(|entry| entry.1 == keyword);
        entry.map(|entry| entry.0)
    }

    /// The primitive of this name in the namespace `System`.
    pub fn from_name(name: &str) -> Option<Self> {
        let entry = PRIMITIVES.iter().find(|entry| entry.2 == name);
        entry.map(|entry| entry.0)
    }

    pub fn keyword(self) -> &'static str {
        PRIMITIVES[self as usize].1
    }

    /// Its name in the namespace `System`.
    pub fn name(self) -> &'static str {
        PRIMITIVES[self as usize].2
    }
}

impl Ty {
    /// The generic arguments of a named type.
    pub fn arguments(&self) -> &[Ty] {
        match self {
            Self::Named(_, arguments) | Self::Unresolved(_, arguments) => arguments,
            Self::Nullable(value) => std::slice::from_ref(value),
            _ => &[],
        }
    }

    /// Puts arguments in place of parameters. A parameter with no argument stays.
    pub fn substitute(&self, of_type: &[Ty], of_method: &[Ty]) -> Ty {
        if of_type.is_empty() && of_method.is_empty() {
            return self.clone();
        }
        let one = |ty: &Ty| ty.substitute(of_type, of_method);
        let all = |types: &[Ty]| types.iter().map(one).collect();
        match self {
            Self::TypeParameter(_, index) => of_type.get(*index as usize).unwrap_or(self).clone(),
            Self::MethodParameter(_, index) => {
                of_method.get(*index as usize).unwrap_or(self).clone()
            }
            Self::Named(id, arguments) if !arguments.is_empty() => Self::Named(*id, all(arguments)),
            Self::Unresolved(name, arguments) => Self::Unresolved(name.clone(), all(arguments)),
            Self::Array(element, rank) => Self::Array(one(element).into(), *rank),
            Self::Pointer(target) => Self::Pointer(one(target).into()),
            Self::Nullable(value) => Self::Nullable(one(value).into()),
            Self::Tuple(items) => {
                let items = items.iter().map(|(ty, name)| (one(ty), name.clone()));
                Self::Tuple(items.collect())
            }
            _ => self.clone(),
        }
    }
}
