//! One table of every declaration. Whatever needs resolving is resolved on first use.
//!
//! No cache here waits for itself or depends on what was asked before: usings never look at base
//! types, and base types are resolved in rounds, each of which looks only at the one before.

mod attributes;
mod file;
mod handles;
mod hierarchy;
mod imports;
mod inputs;
mod members;
mod mentions;
mod names;
mod overrides;
mod signature;
mod table;
mod ty;
mod type_syntax;
mod uses;
mod visibility;

use std::sync::OnceLock;

use prg_schema::facts::Name;
use prg_schema::report::SkipReason;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::attributes::Attribute;
pub use self::file::File;
use self::hierarchy::Ancestry;
pub use self::members::Found;
use self::members::MemberIndex;
pub use self::names::NamespaceOrType;
pub use self::signature::{Parameter, RefKind, Signature};
pub use self::ty::{Primitive, Ty};
pub use self::uses::Mention;
use self::visibility::ProjectView;
use crate::memo::Memo;
use crate::syntax::{
    Body, Member, MemberKind, Modifiers, Parser, Part, Shell, TextRange, TypeDeclaration, TypeKind,
};
use crate::workspace::ProjectSet;

/// Files are ordered by path, after those of the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamespaceId(u32);

/// A type with all its partial declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

/// Members are ordered by file, then by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    pub file: FileId,
    /// An index into the members of the file's outline.
    pub(crate) index: u32,
}

/// One body, accessor or initialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeId {
    pub member: MemberId,
    pub part: Part,
}

pub struct Symbols {
    files: Vec<File>,
    paths: FxHashMap<Name, FileId>,
    projects: Vec<ProjectView>,
    namespaces: Vec<Namespace>,
    types: Vec<TypeDefinition>,
    /// Every simple name of a namespace or type.
    names: FxHashMap<Name, Meanings>,
    /// Whether the sources declare `System.Object`, as only .NET's own do.
    is_class_library: bool,
    subtypes: OnceLock<FxHashMap<TypeId, Vec<TypeId>>>,
    subtype_closures: Memo<TypeId, Vec<TypeId>>,
    extensions: OnceLock<FxHashMap<Name, Vec<MemberId>>>,
    mentions: Memo<(TypeId, Name), Vec<Mention>>,
    input_stores: Memo<TypeId, Vec<inputs::InputStore>>,
    parser: Parser,
}

pub struct TypeDefinition {
    pub name: Name,
    pub kind: TypeKind,
    /// Those of all its declarations.
    pub modifiers: Modifiers,
    pub outer: Option<TypeId>,
    /// Those of the types around it are counted, too.
    pub n_parameters: u8,
    pub is_catalogue: bool,
    /// The number of its own type parameters.
    arity: u8,
    namespace: NamespaceId,
    /// Each file and the index of the declaration in its outline.
    parts: SmallVec<[(FileId, u32); 1]>,
    projects: ProjectSet,
    nested: Vec<TypeId>,
    /// What tells it from other types of the same full name.
    qualifier: Option<Name>,
    cache: OnceLock<Box<TypeCache>>,
}

#[derive(Default)]
struct TypeCache {
    handle: OnceLock<Name>,
    parameter_names: OnceLock<Vec<Name>>,
    /// The written bases, by round.
    bases: [OnceLock<Vec<Ty>>; hierarchy::N_ROUNDS],
    ancestry: OnceLock<Ancestry>,
    members: OnceLock<MemberIndex>,
}

struct Namespace {
    name: Name,
    parent: Option<NamespaceId>,
    /// Those that declare it.
    projects: ProjectSet,
}

/// All that one simple name can mean.
#[derive(Default)]
struct Meanings {
    /// By the namespace around each.
    namespaces: FxHashMap<NamespaceId, NamespaceId>,
    /// In the order of the type, and then of the namespace, around each.
    types: SmallVec<[TypeId; 2]>,
}

impl Symbols {
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn file_by_path(&self, path: &str) -> Option<FileId> {
        self.paths.get(path).copied()
    }

    pub fn definition(&self, id: TypeId) -> &TypeDefinition {
        &self.types[id.0 as usize]
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    /// Every type of this simple name, whatever its namespace and arity.
    pub fn types_named(&self, name: &str) -> &[TypeId] {
        self.names.get(name).map_or(&[], |meanings| &meanings.types)
    }

    pub fn member(&self, id: MemberId) -> &Member {
        &self.file(id.file).outline.members[id.index as usize]
    }

    /// The simple name, without `@`. See [`MemberKind`] for those that have none in the source.
    pub fn name(&self, id: MemberId) -> &str {
        self.member(id).name_in(self.file(id.file).text())
    }

    pub fn owner(&self, id: MemberId) -> TypeId {
        self.file(id.file).types[self.member(id).owner as usize]
    }

    /// Fails with `SyntaxError` or `TooLarge`, and with the first if the part has no code.
    pub fn parse(&self, code: CodeId) -> Result<Body, SkipReason> {
        let member = self.member(code.member);
        let range = member.code(code.part).ok_or(SkipReason::SyntaxError)?;
        let shell = match member.kind {
            _ if code.part == Part::Initializer => Shell::Expression,
            MemberKind::TopLevel => Shell::Statements,
            _ if member.is(Modifiers::PRIMARY) => Shell::BaseArguments,
            _ => Shell::Function,
        };
        self.file(code.member.file)
            .parse(&self.parser, range, shell)
    }

    pub fn parse_expression(&self, file: FileId, range: TextRange) -> Result<Body, SkipReason> {
        self.file(file)
            .parse(&self.parser, range, Shell::Expression)
    }

    /// The type and those around it, from the inside out.
    pub fn enclosing(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&id| self.definition(id).outer)
    }

    fn declarations(&self, id: TypeId) -> impl Iterator<Item = (FileId, &TypeDeclaration)> {
        let parts = self.definition(id).parts.iter();
        parts.map(|&(file, index)| (file, &self.file(file).outline.types[index as usize]))
    }

    fn cache(&self, id: TypeId) -> &TypeCache {
        self.definition(id).cache.get_or_init(Box::default)
    }

    fn namespace(&self, id: NamespaceId) -> &Namespace {
        &self.namespaces[id.0 as usize]
    }
}
