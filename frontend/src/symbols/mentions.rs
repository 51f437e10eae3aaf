//! Which code of a type holds a name, found without parsing any of it.

use memchr::memmem::Finder;

use super::uses::mention_of;
use super::{CodeId, Mention, Symbols, TypeId};

impl Symbols {
    /// The code that holds this identifier, in all of the outermost type around `id`.
    pub fn mentions(&self, id: TypeId, name: &str) -> &[Mention] {
        let outermost = self.enclosing(id).last().unwrap_or(id);
        self.mentions.get_or_init((outermost, name.into()), || {
            let mut found = Vec::new();
            self.find_mentions(outermost, name, &Finder::new(name), &mut found);
            found.sort_by_key(|mention| mention.code);
            found
        })
    }

    fn find_mentions(&self, id: TypeId, name: &str, finder: &Finder, found: &mut Vec<Mention>) {
        for member in self.declared_members(id) {
            let file = self.file(member.file);
            let declaration = self.member(member);
            for part in declaration.parts() {
                let range = declaration.code(part).unwrap_or_default();
                let text = range.of(file.text()).as_bytes();
                let is_word = |at: usize| {
                    text.get(at)
                        .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
                };
                if finder
                    .find_iter(text)
                    .any(|at| !is_word(at.wrapping_sub(1)) && !is_word(at + name.len()))
                {
                    found.extend(mention_of(
                        name,
                        CodeId { member, part },
                        &file.tokens(range),
                    ));
                }
            }
        }
        for &nested in &self.definition(id).nested {
            self.find_mentions(nested, name, finder, found);
        }
    }
}
