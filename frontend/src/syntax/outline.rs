//! What the token pass records about a file: declarations and loops, as ranges of its text.

use std::ops::{BitOr, BitOrAssign};

use super::CallGraph;

/// Byte offsets into a file's decoded text. The end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// The file itself, then each namespace declaration.
    pub scopes: Vec<ScopeDeclaration>,
    /// An outer type comes before the types in it.
    pub types: Vec<TypeDeclaration>,
    /// In the order of the text.
    pub members: Vec<Member>,
    /// In the order of the text.
    pub loops: Vec<LoopSite>,
    /// Directives and the text that they leave out, in order.
    pub hidden: Vec<TextRange>,
    /// The active `#pragma` lines.
    pub pragmas: Vec<TextRange>,
    /// Where the declarations first stop making sense.
    pub first_error: Option<u32>,
    /// Whether a brace has no partner, so that no body's extent can be trusted.
    pub has_unpaired_brace: bool,
    /// Whether its opening comments say that a tool wrote it.
    pub is_generated: bool,
    /// The members and parts that may be recursive, except in partial types.
    pub recursive: Vec<(u32, Part)>,
    /// Where each local function that names itself is declared, in order.
    pub recursive_functions: Vec<u32>,
    /// The calls of each partial type, which only all its declarations together can judge.
    pub(crate) partial_calls: Vec<(u32, CallGraph)>,
}

#[derive(Debug, Default)]
pub struct ScopeDeclaration {
    pub parent: Option<u32>,
    /// The dotted name. It is empty for the file.
    pub name: TextRange,
    pub usings: Vec<Using>,
}

#[derive(Clone, Copy, Debug)]
pub struct Using {
    pub is_global: bool,
    pub is_static: bool,
    pub alias: Option<TextRange>,
    pub target: TextRange,
}

/// One declaration of a type. A partial type has several.
#[derive(Debug)]
pub struct TypeDeclaration {
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    pub scope: u32,
    pub outer: Option<u32>,
    /// It is empty for the type that holds top-level statements.
    pub name: TextRange,
    pub arity: u8,
    pub attributes: TextRange,
    /// With the angle brackets.
    pub type_parameters: TextRange,
    /// What follows the colon.
    pub bases: TextRange,
    /// The `where` clauses.
    pub constraints: TextRange,
    pub whole: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    Struct,
    Interface,
    Enum,
    /// Its one member is the method `Invoke`.
    Delegate,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub modifiers: Modifiers,
    /// The number of its own type parameters.
    pub arity: u8,
    /// An index into [`Outline::types`].
    pub owner: u32,
    pub name: TextRange,
    /// The whole declaration, from its attributes on.
    pub whole: TextRange,
    /// The type of a field or property, or what a method returns.
    pub result: TextRange,
    /// With the brackets.
    pub parameters: TextRange,
    /// The code of each [`Part`], by [`Part::slot`]. It is empty where there is none.
    pub(crate) code: [TextRange; 3],
    /// The parts that few members have.
    pub(crate) rare: Option<Box<RareParts>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RareParts {
    /// The interface whose member this one explicitly implements.
    pub interface: TextRange,
    /// With the angle brackets.
    pub type_parameters: TextRange,
    pub constraints: TextRange,
    /// The type parameters of the `extension` block around it.
    pub block_type_parameters: TextRange,
    /// The parameter list of that block.
    pub receiver: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    EnumValue,
    Property,
    /// Its name is `this[]`.
    Indexer,
    Event,
    Method,
    /// Its name is `.ctor`, or `.cctor` if it is static.
    Constructor,
    /// Its name is `.dtor`.
    Finalizer,
    /// Its name is the symbol after `operator`: `+`, `==`, `true`.
    Operator,
    /// Its name is `implicit` or `explicit`.
    Conversion,
    /// The top-level statements of a file: the static `<Main>$` of `Program`.
    TopLevel,
}

/// Which of a member's pieces of code is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The body of anything that has no accessors.
    Body,
    /// `get`, an expression-bodied property or indexer, or an event's `add`.
    Getter,
    /// `set`, `init`, or an event's `remove`.
    Setter,
    /// The value after `=` of a field, property, event or enum value.
    Initializer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopSite {
    pub kind: LoopKind,
    /// The first keyword, or for `goto` the label.
    pub keyword: TextRange,
    pub is_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    While,
    Do,
    For,
    /// A label or `case` that a later `goto` names. It need not close a cycle.
    Goto,
}

impl TextRange {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize)
            .unwrap_or_default()
    }
}

impl Member {
    /// The range of this part's code, if it has any. An automatic accessor has none.
    pub fn code(&self, part: Part) -> Option<TextRange> {
        let range = self.code[part.slot()];
        (self.kind.parts().contains(&part) && !range.is_empty()).then_some(range)
    }

    /// The parts that have code.
    pub fn parts(&self) -> impl Iterator<Item = Part> + '_ {
        let parts = self.kind.parts().iter().copied();
        parts.filter(|&part| self.code(part).is_some())
    }

    pub fn is(&self, modifiers: Modifiers) -> bool {
        self.modifiers.has(modifiers)
    }

    /// The simple name, without `@`.
    pub fn name_in<'a>(&self, source: &'a str) -> &'a str {
        match self.kind {
            MemberKind::Indexer => "this[]",
            MemberKind::Constructor if self.is(Modifiers::STATIC) => ".cctor",
            MemberKind::Constructor => ".ctor",
            MemberKind::Finalizer => ".dtor",
            MemberKind::TopLevel => "<Main>$",
            _ if self.name.is_empty() => "Invoke",
            _ => self.name.of(source).trim_start_matches('@'),
        }
    }
}

impl TypeDeclaration {
    /// The simple name, without `@`.
    pub fn name_in<'a>(&self, source: &'a str) -> &'a str {
        match self.name.of(source) {
            "" => "Program",
            name => name.trim_start_matches('@'),
        }
    }
}

impl MemberKind {
    fn parts(self) -> &'static [Part] {
        match self {
            Self::Field | Self::EnumValue => &[Part::Initializer],
            Self::Property | Self::Indexer | Self::Event => {
                &[Part::Getter, Part::Setter, Part::Initializer]
            }
            _ => &[Part::Body],
        }
    }
}

impl Part {
    pub(crate) fn slot(self) -> usize {
        match self {
            Self::Body | Self::Getter => 0,
            Self::Setter => 1,
            Self::Initializer => 2,
        }
    }
}

impl Modifiers {
    pub const NONE: Self = Self(0);
    /// Also set where it is the default: in interfaces and enums.
    pub const PUBLIC: Self = Self(1);
    pub const PROTECTED: Self = Self(1 << 1);
    pub const INTERNAL: Self = Self(1 << 2);
    /// Also set where it is the default. It is not set for `private protected`.
    pub const PRIVATE: Self = Self(1 << 3);
    /// Also set for constants and enum values.
    pub const STATIC: Self = Self(1 << 4);
    /// Also set for an interface's instance member that has no body.
    pub const ABSTRACT: Self = Self(1 << 5);
    /// Also set for an interface's instance member that has a body.
    pub const VIRTUAL: Self = Self(1 << 6);
    pub const OVERRIDE: Self = Self(1 << 7);
    pub const SEALED: Self = Self(1 << 8);
    pub const READONLY: Self = Self(1 << 9);
    /// Also set for enum values.
    pub const CONST: Self = Self(1 << 10);
    pub const VOLATILE: Self = Self(1 << 11);
    pub const EXTERN: Self = Self(1 << 12);
    pub const ASYNC: Self = Self(1 << 13);
    pub const PARTIAL: Self = Self(1 << 14);
    /// A `ref struct`, a `ref` field, or a member that returns by reference.
    pub const REF: Self = Self(1 << 15);
    /// A fixed-size buffer.
    pub const FIXED: Self = Self(1 << 16);
    /// A type that only its own file can name.
    pub const FILE: Self = Self(1 << 17);
    pub const RECORD: Self = Self(1 << 18);
    /// A primary constructor, or a property that a record's parameter declares.
    pub const PRIMARY: Self = Self(1 << 19);
    /// A static member whose first parameter is its receiver, in either syntax.
    pub const EXTENSION: Self = Self(1 << 20);
    /// An explicit implementation of an interface's member.
    pub const EXPLICIT: Self = Self(1 << 21);
    /// A property or indexer with `get`, whether or not that has a body.
    pub const GET: Self = Self(1 << 22);
    /// A property or indexer with `set` or `init`, whether or not that has a body.
    pub const SET: Self = Self(1 << 23);
    /// The setter is `private`.
    pub const PRIVATE_SET: Self = Self(1 << 24);
    /// A `checked` operator or conversion.
    pub const CHECKED: Self = Self(1 << 25);

    /// Whether any of these is set.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Modifiers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
