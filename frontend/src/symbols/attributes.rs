//! The attributes of members and types, by name and as text.

use prg_schema::facts::Name;

use super::{FileId, MemberId, Symbols, TypeId};
use crate::syntax::{Kind, Member, Part, TextRange, Tokens};

#[derive(Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The last identifier, without the suffix `Attribute`.
    pub name: Name,
    /// The text of each argument, with its `Name =` if it has one.
    pub arguments: Vec<String>,
}

impl Symbols {
    pub fn attributes(&self, id: MemberId) -> Vec<Attribute> {
        let Member { whole, name, .. } = *self.member(id);
        self.attributes_at(id.file, TextRange::new(whole.start, name.start))
    }

    /// Those that are written on a `get`, `set`, `add` or `remove` that has a body.
    pub fn accessor_attributes(&self, id: MemberId, part: Part) -> Vec<Attribute> {
        let member = self.member(id);
        let Some(code) = member
            .code(part)
            .filter(|_| matches!(part, Part::Getter | Part::Setter))
        else {
            return Vec::new();
        };
        let tokens = self
            .file(id.file)
            .tokens(TextRange::new(member.name.end, code.start));
        let ends_accessor = |&at: &usize| {
            matches!(
                tokens.kind(at),
                Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon
            )
        };
        let before = (0..tokens.len()).rev().find(ends_accessor);
        before.map_or_else(Vec::new, |before| read_attributes(&tokens, before + 1))
    }

    pub fn type_attributes(&self, id: TypeId) -> Vec<Attribute> {
        let parts = self.declarations(id);
        parts
            .flat_map(|(file, part)| self.attributes_at(file, part.attributes))
            .collect()
    }

    /// The attribute lists that this range starts with.
    pub(crate) fn attributes_at(&self, file: FileId, range: TextRange) -> Vec<Attribute> {
        let file = self.file(file);
        if !range.of(file.text()).starts_with('[') {
            return Vec::new();
        }
        read_attributes(&file.tokens(range), 0)
    }
}

fn read_attributes(tokens: &Tokens, mut open: usize) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    while tokens.kind(open) == Kind::OpenBracket {
        for (start, end) in tokens.items_in(open) {
            let name_end = tokens.find(start, end, |at| {
                matches!(tokens.kind(at), Kind::OpenParen | Kind::Less)
            });
            let name = tokens.name(name_end - 1);
            let list = tokens.after_type_arguments(name_end);
            let text = |(start, end)| tokens.cover(start, end).of(tokens.source).to_owned();
            attributes.push(Attribute {
                name: name.strip_suffix("Attribute").unwrap_or(name).into(),
                arguments: tokens.items_in(list).map(text).collect(),
            });
        }
        open = tokens.after(open);
    }
    attributes
}
