//! Which code holds a name, found without parsing any of it.

use itertools::Itertools;
use memchr::memmem::Finder;

use super::uses::mention_of;
use super::{CodeId, FileId, MemberId, Mention, Symbols, TypeId};
use crate::syntax::Kind;

impl Symbols {
    /// The code that holds this identifier, in all of the outermost type around `id`.
    pub fn mentions(&self, id: TypeId, name: &str) -> &[Mention] {
        let outermost = self.enclosing(id).last().unwrap_or(id);
        self.mentions.get_or_init((outermost, name.into()), || {
            let mut found = Vec::new();
            let finder = Finder::new(name);
            self.for_each_member_within(outermost, &mut |member| {
                self.add_mentions(member, name, &finder, &mut found);
            });
            found.sort_by_key(|mention| mention.code);
            found
        })
    }

    /// The code that holds this identifier, in any project, since one may grant another its
    /// internals. The nearest files come first, and none is read before it is needed. With
    /// `beside`, only files that hold that word too.
    pub fn mentions_anywhere(
        &self,
        near: FileId,
        name: &str,
        beside: Option<&str>,
    ) -> impl Iterator<Item = Mention> {
        let finder = Finder::new(name);
        let beside = beside.map(Finder::new);
        let files = (near.0..self.files.len() as u32).interleave((0..near.0).rev());
        files.map(FileId).flat_map(move |id| {
            let (file, mut found) = (self.file(id), Vec::new());
            let mut words = beside.iter().chain([&finder]);
            if words.all(|word| holds_word(file.text(), word)) {
                for index in 0..file.outline.members.len() as u32 {
                    self.add_mentions(MemberId { file: id, index }, name, &finder, &mut found);
                }
            }
            found
        })
    }

    /// Whether the outermost type around `id` spells some name with a Unicode escape. Its mentions
    /// are then incomplete.
    pub fn has_escaped_name(&self, id: TypeId) -> bool {
        let outermost = self.enclosing(id).last().unwrap_or(id);
        let mut is_found = false;
        self.for_each_member_within(outermost, &mut |id| {
            let (file, member) = (self.file(id.file), self.member(id));
            let ranges = member.parts().filter_map(|part| member.code(part));
            for range in ranges.filter(|range| range.of(file.text()).contains('\\')) {
                let tokens = file.tokens(range);
                is_found |= (0..tokens.len())
                    .any(|at| tokens.kind(at) == Kind::Word && tokens.text(at).contains('\\'));
            }
        });
        is_found
    }

    /// Those of the types in it, too.
    pub(super) fn for_each_member_within(&self, id: TypeId, visit: &mut dyn FnMut(MemberId)) {
        self.declared_members(id).for_each(&mut *visit);
        for &nested in &self.definition(id).nested {
            self.for_each_member_within(nested, visit);
        }
    }

    fn add_mentions(
        &self,
        member: MemberId,
        name: &str,
        finder: &Finder,
        found: &mut Vec<Mention>,
    ) {
        let (file, declaration) = (self.file(member.file), self.member(member));
        for part in declaration.parts() {
            let range = declaration.code(part).unwrap_or_default();
            if holds_word(range.of(file.text()), finder) {
                let code = CodeId { member, part };
                found.extend(mention_of(name, code, &file.tokens(range)));
            }
        }
    }
}

fn holds_word(text: &str, word: &Finder) -> bool {
    let text = text.as_bytes();
    let is_word = |at: usize| {
        text.get(at)
            .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    word.find_iter(text)
        .any(|at| !is_word(at.wrapping_sub(1)) && !is_word(at + word.needle().len()))
}
