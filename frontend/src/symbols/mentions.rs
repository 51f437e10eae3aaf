//! Which code of a type holds a name, found without parsing any of it.

use memchr::memmem::Finder;

use super::{CodeId, Symbols, TypeId};
use crate::syntax::uses_of;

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

impl Symbols {
    /// The code that holds this identifier, in all of the outermost type around `id`.
    pub fn mentions(&self, id: TypeId, name: &str) -> &[Mention] {
        let key = (self.enclosing(id).last().unwrap_or(id), name.into());
        if let Some(known) = self.mentions.get(&key) {
            return known;
        }
        let mut found = Vec::new();
        self.find_mentions(key.0, name, &Finder::new(name), &mut found);
        found.sort_by_key(|mention| mention.code);
        self.mentions.insert(key, found.into())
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
                    && let Some(uses) = uses_of(name, &file.tokens(range))
                {
                    found.push(Mention {
                        code: CodeId { member, part },
                        is_written: uses.is_written,
                        is_written_in_lambda: uses.is_written_in_lambda,
                        is_interlocked: uses.is_interlocked,
                        is_in_lambda: uses.is_in_lambda,
                        is_uncalled: uses.is_uncalled,
                    });
                }
            }
        }
        for &nested in &self.definition(id).nested {
            self.find_mentions(nested, name, finder, found);
        }
    }
}
