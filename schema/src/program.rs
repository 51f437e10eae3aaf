//! How a frontend hands facts to the producer: on demand, with hints that are never premises.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::digest::Digest;
use crate::facts::{Class, Local, Method, Name, Origin};
use crate::source::MethodSource;

/// The class of an object about which nothing else is known.
pub const ANY_CLASS: &str = "?Object";

/// The outside operation that makes a delegate. The facts do not say what that captures.
pub const MAKE_DELEGATE: &str = "delegate";

/// The outside operation that stands for a store through a pointer, or through a reference to an
/// unknown cell.
pub const POINTER_STORE: &str = "a store to an unknown cell";

/// The outside operation that hands an iterator's item to its consumer.
pub const YIELD: &str = "yield return";

/// Every answer depends on the sources and the configuration alone, never on what was asked before.
pub trait Program: Sync {
    /// Has an answer for every callee of every unit that it gives.
    fn method(&self, name: &str) -> Option<&Unit>;

    /// [`Unit::source`] with its marks, which a frontend may work out only now.
    fn source(&self, method: &str) -> Option<MethodSource> {
        self.method(method)?.source.clone()
    }

    /// [`MethodHints::owner`], which a frontend may know without lowering the method.
    fn owner(&self, method: &str) -> Option<Name> {
        self.method(method)?.hints.owner.clone()
    }

    /// Whether a method is of the catalogue, which a frontend may know without lowering it.
    fn is_catalogue(&self, method: &str) -> bool {
        self.method(method)
            .is_some_and(|unit| unit.method.origin == Origin::Catalogue)
    }

    /// False only for a method that is on no ring of calls within its class. A frontend may know
    /// that without lowering it.
    fn may_recurse(&self, _method: &str) -> bool {
        true
    }

    /// Has an answer for every class that a unit or [`Program::classes_of`] names.
    fn class(&self, name: &str) -> Option<&Class>;

    /// Whether this is a reader that cannot go back: it has a field that only falls.
    fn is_one_way(&self, _class: &str) -> bool {
        false
    }

    /// The concrete classes that a value of this type can have, itself first. Where the sources
    /// hold none, a stand-in for an outside class.
    fn classes_of(&self, name: &str) -> Vec<Name>;

    /// The methods of its own type that call this one.
    fn callers(&self, _method: &str) -> Callers {
        Callers::default()
    }

    /// What can run this method, apart from those of its ring. It may search all the sources.
    fn reach(&self, _method: &str, _ring: &[Name]) -> Reach {
        Reach::Open
    }

    /// The classes on whose objects a call of this method runs another.
    fn overriders(&self, _method: &str) -> Vec<Name> {
        Vec::new()
    }

    /// Whether the field's type, or that of a method which uses it, stores into it what it has read,
    /// without testing that.
    fn holds_input(&self, _field: &str, _user: &str) -> bool {
        false
    }

    /// The methods that may assign this field, if no other code can.
    fn writers(&self, field: &str) -> Option<Vec<Name>>;

    fn field(&self, name: &str) -> FieldHints;

    fn file_digest(&self, path: &str) -> Option<Digest>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callers {
    pub methods: Vec<Name>,
    /// Whether no other code can call it.
    pub are_all: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The sources call it, or other code can.
    Open,
    /// Only its own assembly can call it, and no call there is known to: it would be a virtual or
    /// unbound one, or reflection.
    Indirect,
    /// It is internal to its assembly, and nothing there calls it.
    Unused,
    /// It is in a class of tests, or in a folder of tests or benchmarks.
    Test,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub method: Method,
    /// Absent for contracts of the catalogue, dispatch tables and other code with no place. Its marks
    /// are to be had from [`Program::source`].
    pub source: Option<MethodSource>,
    pub hints: MethodHints,
}

#[derive(Clone, Debug, Default)]
pub struct MethodHints {
    /// The class that declares the method.
    pub owner: Option<Name>,
    /// Whether local 0 is `this`.
    pub has_receiver: bool,
    pub is_constructor: bool,
    /// The locals of an enum type that is not a set of flags, with its declared values.
    pub enums: Vec<(Local, Arc<[i128]>)>,
}

#[derive(Clone, Debug, Default)]
pub struct FieldHints {
    /// The values that a contract's field plausibly has before any replayed call.
    pub entry_range: Option<RangeInclusive<i128>>,
    /// Whether a contract's field, or the elements of the object in it, is outside data.
    pub is_input: bool,
    /// Whether a lambda, an event handler or an interlocked operation writes it.
    pub is_shared: bool,
    /// Whether only constructors and initialisers assign it.
    pub is_readonly: bool,
    /// Whether it is a contract's count of what is left to read, which no code raises.
    pub only_falls: bool,
    /// Whether that count can stop falling once its reader has thrown.
    pub can_break: bool,
}
