//! The result types of common library members that have no model.
//!
//! A type says nothing of what a member does. It lets the calls that use the result be bound.

use super::{BOOL, Binder, INT, STRING};
use crate::symbols::{Primitive, Ty};

const TEXT_METHODS: &[&str] = &[
    "Concat",
    "Format",
    "Insert",
    "Join",
    "Normalize",
    "PadLeft",
    "PadRight",
    "Remove",
    "Replace",
    "Substring",
    "ToLower",
    "ToLowerInvariant",
    "ToUpper",
    "ToUpperInvariant",
    "Trim",
    "TrimEnd",
    "TrimStart",
];
/// LINQ operators whose result has the elements of their source.
const SEQUENCE_METHODS: &[&str] = &[
    "AsEnumerable",
    "Distinct",
    "Except",
    "OrderBy",
    "OrderByDescending",
    "Skip",
    "SkipWhile",
    "Take",
    "TakeWhile",
    "ThenBy",
    "ThenByDescending",
    "Where",
];
const ELEMENT_METHODS: &[&str] = &[
    "First",
    "FirstOrDefault",
    "Last",
    "LastOrDefault",
    "Single",
    "SingleOrDefault",
];

impl Binder<'_> {
    /// The type of `owner.name` or of a call of it, where `owner` is no type of the analysed code.
    pub fn library_result(self, owner: &Ty, name: &str, type_arguments: &[Ty]) -> Ty {
        let sequence = |element: Ty| Ty::Unresolved("Enumerable".into(), [element].into());
        let class = if *owner == STRING {
            "String"
        } else {
            self.library_name(owner).unwrap_or_default()
        };
        match (class, name, owner.arguments()) {
            (_, "ToString", _) => STRING,
            (_, "GetHashCode", _) => INT,
            (_, "Equals", _) => BOOL,
            (_, "GetType", _) => Ty::Unresolved("Type".into(), [].into()),
            (_, "Cast" | "OfType", _) if type_arguments.len() == 1 => {
                sequence(type_arguments[0].clone())
            }
            ("String", "Split", _) => Ty::Array(STRING.into(), 1),
            ("String", ..) if TEXT_METHODS.contains(&name) => STRING,
            ("Path", "Combine" | "GetFullPath", _)
            | ("Type", "Name" | "FullName", _)
            | ("Encoding", "GetString", _) => STRING,
            ("Encoding", "GetBytes", _) => Ty::Array(Ty::Primitive(Primitive::Byte).into(), 1),
            ("Convert", ..) => {
                let primitives = [
                    Primitive::Bool,
                    Primitive::Byte,
                    Primitive::Char,
                    Primitive::Double,
                    Primitive::Short,
                    Primitive::UShort,
                    Primitive::Int,
                    Primitive::UInt,
                    Primitive::Long,
                    Primitive::ULong,
                ];
                let named = primitives
                    .into_iter()
                    .find(|primitive| name.strip_prefix("To") == Some(primitive.name()));
                named.map_or(Ty::Unknown, Ty::Primitive)
            }
            ("Lazy" | "LinkedListNode" | "ThreadLocal", "Value", [value]) => value.clone(),
            ("LinkedListNode", "Next" | "Previous", _) => owner.clone(),
            ("Tuple", _, items) => {
                let position = name
                    .strip_prefix("Item")
                    .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
                position
                    .and_then(|position| items.get(position))
                    .cloned()
                    .unwrap_or(Ty::Unknown)
            }
            (_, "Keys", [key, _]) if class.ends_with("Dictionary") => sequence(key.clone()),
            (_, "Values", [_, value]) if class.ends_with("Dictionary") => sequence(value.clone()),
            (_, "Message", _) if class.ends_with("Exception") => STRING,
            _ if SEQUENCE_METHODS.contains(&name) => match self.element_type(owner) {
                Ty::Unknown => Ty::Unknown,
                element => sequence(element),
            },
            _ if ELEMENT_METHODS.contains(&name) && class != "LinkedList" => {
                self.element_type(owner)
            }
            _ => Ty::Unknown,
        }
    }
}
