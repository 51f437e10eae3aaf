//! One table of every declaration. Whatever needs resolving is resolved on first use.
#![allow(unused_variables, dead_code)]

mod ty;

use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::report::SkipReason;
use prg_schema::source::Span;

pub use self::ty::{Primitive, Ty};
use crate::syntax::{Body, Member, Modifiers, Part, TextRange, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamespaceId(u32);
/// A type with all its partial declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);
/// Members are ordered by path, then by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    pub file: FileId,
    index: u32,
}
/// One body, accessor or initialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeId {
    pub member: MemberId,
    pub part: Part,
}

pub struct Symbols {}

pub struct File {
    pub path: Name,
    pub is_catalogue: bool,
    pub is_generated: bool,
    /// Whether its project sets `CheckForOverflowUnderflow`.
    pub is_checked: bool,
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NamespaceOrType {
    Namespace(NamespaceId),
    Type(Ty),
}

/// A member's types, in terms of its own and its owner's type parameters.
#[derive(Debug)]
pub struct Signature {
    /// What it holds or returns. An enum value has its enum, and a constructor `Void`.
    pub result: Ty,
    /// An extension's receiver is the first. A setter's `value` is not listed.
    pub parameters: Vec<Parameter>,
    pub n_type_parameters: u8,
    /// The interface whose member it explicitly implements.
    pub interface: Option<Ty>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub is_params: bool,
    /// For [`Symbols::parse_expression`].
    pub default: Option<TextRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefKind {
    Value,
    Ref,
    Out,
    /// `in` or `ref readonly`.
    In,
}

/// A member as seen through a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub member: MemberId,
    /// The declaring type, whose arguments are to be substituted into the signature.
    pub owner: Ty,
}

#[derive(Debug)]
pub struct Attribute {
    /// The last identifier, without the suffix `Attribute`.
    pub name: Name,
    /// The text of each argument, with its `Name =` if it has one.
    pub arguments: Vec<String>,
}

/// What the tokens of one piece of code do with a name. Each flag errs towards `true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub code: CodeId,
    /// It is assigned, stepped, or passed by `ref` or `out`.
    pub is_written: bool,
    /// It is written in a lambda or an anonymous method.
    pub is_written_in_lambda: bool,
    /// It is handed to `Interlocked` or `Volatile`.
    pub is_interlocked: bool,
    /// It appears in a lambda or an anonymous method.
    pub is_in_lambda: bool,
    /// It appears with no argument list after it, as a method does that becomes a delegate.
    pub is_uncalled: bool,
}

impl File {
    /// The decoded text, in which every line ends with `\n`.
    pub fn text(&self) -> &str {
        todo!()
    }
    pub fn span(&self, range: TextRange) -> Span {
        todo!()
    }
    pub fn digest(&self) -> Digest {
        todo!()
    }
}

impl Symbols {
    pub fn file(&self, id: FileId) -> &File {
        todo!()
    }
    pub fn file_by_path(&self, path: &str) -> Option<FileId> {
        todo!()
    }
    pub fn definition(&self, id: TypeId) -> &TypeDefinition {
        todo!()
    }
    pub fn member(&self, id: MemberId) -> &Member {
        todo!()
    }
    /// The simple name, without `@`. See `MemberKind` for those that have none in the source.
    pub fn name(&self, id: MemberId) -> &str {
        todo!()
    }
    pub fn owner(&self, id: MemberId) -> TypeId {
        todo!()
    }
    pub fn signature(&self, id: MemberId) -> &Signature {
        todo!()
    }
    pub fn attributes(&self, id: MemberId) -> Vec<Attribute> {
        todo!()
    }
    pub fn type_attributes(&self, id: TypeId) -> Vec<Attribute> {
        todo!()
    }

    /// Fails with `SyntaxError` or `TooLarge`, and with the first if the part has no code.
    pub fn parse(&self, code: CodeId) -> Result<Body<'_>, SkipReason> {
        todo!()
    }
    pub fn parse_expression(&self, file: FileId, range: TextRange) -> Result<Body<'_>, SkipReason> {
        todo!()
    }

    /// Resolves type syntax, such as `List<int>[]`, as it is read in this member.
    pub fn resolve_type(&self, text: &str, within: MemberId) -> Ty {
        todo!()
    }
    /// The namespace or type that a simple name means in this member, if exactly one.
    pub fn lookup_name(
        &self,
        name: &str,
        arguments: &[Ty],
        within: MemberId,
    ) -> Option<NamespaceOrType> {
        todo!()
    }
    /// The namespace or type that `container.name` means.
    pub fn lookup_qualified(
        &self,
        container: &NamespaceOrType,
        name: &str,
        arguments: &[Ty],
        within: MemberId,
    ) -> Option<NamespaceOrType> {
        todo!()
    }
    /// What `global::` names.
    pub fn global_namespace(&self) -> NamespaceId {
        todo!()
    }
    /// The catalogue's type of this handle, such as ``System.Span`1``.
    pub fn catalogue_type(&self, handle: &str) -> Option<TypeId> {
        todo!()
    }
    /// The type of `this` in it: the type with its own parameters for arguments.
    pub fn self_type(&self, id: TypeId) -> Ty {
        todo!()
    }
    /// The type that declares its members: the catalogue's for primitives, arrays and nullables.
    pub fn definition_of(&self, ty: &Ty) -> Option<TypeId> {
        todo!()
    }

    /// The written base class, or an enum's underlying type. It can be unresolved.
    pub fn base_type(&self, ty: &Ty) -> Option<Ty> {
        todo!()
    }
    /// Base classes from the nearest on, then interfaces, without `object`. For a type parameter,
    /// its constraints and theirs. Unresolved ones are listed.
    pub fn supertypes(&self, ty: &Ty) -> Vec<Ty> {
        todo!()
    }
    /// Whether a base that did not resolve may give it members that no lookup finds.
    pub fn has_unresolved_base(&self, ty: &Ty) -> bool {
        todo!()
    }
    /// `None` if that is not known.
    pub fn is_value_type(&self, ty: &Ty) -> Option<bool> {
        todo!()
    }
    /// Every type that derives from or implements it, directly or not, in a fixed order.
    pub fn subtypes(&self, id: TypeId) -> &[TypeId] {
        todo!()
    }

    /// What it declares itself, in order. Of a partial member, only the half with the body.
    pub fn members(&self, id: TypeId) -> &[MemberId] {
        todo!()
    }
    /// Those of [`Self::members`] that have this name, explicit implementations among them.
    pub fn members_named(&self, id: TypeId, name: &str) -> &[MemberId] {
        todo!()
    }
    /// The accessible members of this name, from the most derived type to `object`. Hidden and
    /// overridden ones and explicit implementations are left out. Constructors are not inherited.
    pub fn lookup_member(&self, ty: &Ty, name: &str, within: MemberId) -> Vec<Found> {
        todo!()
    }
    /// The members of this name that `using static` brings into scope.
    pub fn imported_members(&self, name: &str, within: MemberId) -> Vec<Found> {
        todo!()
    }
    /// The extension members of this name, one list for each scope from the innermost on.
    pub fn extensions(&self, name: &str, within: MemberId) -> Vec<Vec<MemberId>> {
        todo!()
    }
    /// The member that an `override` overrides.
    pub fn overridden(&self, id: MemberId) -> Option<MemberId> {
        todo!()
    }
    /// What a call of this virtual or interface member runs on an object of exactly this class.
    /// `None` if that is outside code or cannot be told.
    pub fn implementation(&self, class: TypeId, slot: MemberId) -> Option<MemberId> {
        todo!()
    }

    /// Such as ``Acme.Tree`1+Node``. A type that shares it with another ends in `@` and its project.
    pub fn type_handle(&self, id: TypeId) -> &Name {
        todo!()
    }
    /// Such as `Acme.Parser.Read(ref int,byte[])`, `Acme.Parser.Count` for a field or property.
    pub fn member_handle(&self, id: MemberId) -> Name {
        todo!()
    }
    /// The member's handle, then `.get`, `.set` or `.init` for a part that is not the body.
    pub fn code_handle(&self, code: CodeId) -> Name {
        todo!()
    }
    /// The code's handle without any project.
    pub fn title(&self, code: CodeId) -> Name {
        todo!()
    }
    /// The type as it stands in a handle.
    pub fn display(&self, ty: &Ty) -> String {
        todo!()
    }
    pub fn type_by_handle(&self, handle: &str) -> Option<TypeId> {
        todo!()
    }
    pub fn member_by_handle(&self, handle: &str) -> Option<MemberId> {
        todo!()
    }
    pub fn code_by_handle(&self, handle: &str) -> Option<CodeId> {
        todo!()
    }
    /// Every type of this simple name, whatever its namespace and arity.
    pub fn types_named(&self, name: &str) -> &[TypeId] {
        todo!()
    }
    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        std::iter::empty()
    }

    /// The code that holds this identifier, in all of the outermost type around `id`.
    pub fn mentions(&self, id: TypeId, name: &str) -> &[Mention] {
        todo!()
    }
}
