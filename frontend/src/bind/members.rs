//! What a member's declaration says of how it is used.

use prg_schema::facts::{Effect, Name};

use super::Binder;
use crate::symbols::{MemberId, TypeId};
use crate::syntax::{MemberKind, Modifiers, Part};

impl<'a> Binder<'a> {
    pub fn is_catalogue(self, member: MemberId) -> bool {
        self.symbols.file(member.file).is_catalogue
    }

    pub fn code_text(self, id: MemberId, part: Part) -> Option<&'a str> {
        Some(
            self.symbols
                .member(id)
                .code(part)?
                .of(self.symbols.file(id.file).text()),
        )
    }

    /// Whether the member has a cell of its own: a field, or a property or event with no accessor
    /// code or with the keyword `field` in it.
    pub fn has_cell(self, id: MemberId) -> bool {
        let member = self.symbols.member(id);
        match member.kind {
            MemberKind::Field => !member.is(Modifiers::CONST),
            MemberKind::Property | MemberKind::Event
                if !member.is(Modifiers::ABSTRACT | Modifiers::EXTERN) =>
            {
                let accessors = [Part::Getter, Part::Setter].map(|part| self.code_text(id, part));
                accessors == [None, None]
                    || accessors
                        .iter()
                        .flatten()
                        .any(|code| has_word(code, "field"))
            }
            _ => false,
        }
    }

    /// Whether this code may be an iterator, whose body runs only as it is enumerated.
    pub fn is_iterator(self, id: MemberId, part: Part) -> bool {
        let result = self.library_name(&self.symbols.signature(id).result);
        result.is_some_and(|name| name.contains("Enumera"))
            && self
                .code_text(id, part)
                .is_some_and(|code| has_word(code, "yield"))
    }

    /// The effect that the catalogue gives a member with no body.
    pub fn tagged_effect(self, id: MemberId) -> Option<Effect> {
        self.symbols.attributes(id).iter().find_map(|attribute| {
            Some(match &*attribute.name {
                "Query" => Effect::Query,
                "Pure" => Effect::Pure,
                "Unstable" => Effect::Unstable,
                "Wait" => Effect::Wait,
                "Call" => Effect::Call,
                "Input" => Effect::Input,
                "Anything" => Effect::Anything,
                _ => return None,
            })
        })
    }

    pub fn has_attribute(self, id: MemberId, name: &str) -> bool {
        self.symbols
            .attributes(id)
            .iter()
            .any(|attribute| &*attribute.name == name)
    }

    /// The members that have a cell in each object of the type, without inherited ones.
    pub fn instance_cells(self, id: TypeId) -> impl Iterator<Item = MemberId> + 'a {
        let members = self.symbols.members(id).iter().copied();
        members.filter(move |&member| {
            !self.symbols.member(member).is(Modifiers::STATIC) && self.has_cell(member)
        })
    }

    pub fn primary_constructor(self, id: TypeId) -> Option<MemberId> {
        let mut constructors = self.symbols.members_named(id, ".ctor").iter().copied();
        constructors.find(|&member| self.symbols.member(member).is(Modifiers::PRIMARY))
    }

    /// The field that holds a primary constructor's parameter. A record's property is that field.
    pub fn parameter_field(self, id: TypeId, name: &str) -> Name {
        let members = self.symbols.members_named(id, name);
        let is_taken = members
            .iter()
            .any(|&member| !self.symbols.member(member).is(Modifiers::PRIMARY));
        format!(
            "{}{}.{name}",
            self.symbols.type_handle(id),
            if is_taken { "..ctor" } else { "" }
        )
        .into()
    }
}

fn has_word(code: &str, word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(word).any(|(start, _)| {
        !code[..start].ends_with(is_in_name) && !code[start + word.len()..].starts_with(is_in_name)
    })
}
