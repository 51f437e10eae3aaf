//! The names to which a type's code gives what it has read, as its tokens show.

use std::cell::LazyCell;
use std::ops::Range;

use prg_schema::facts::Name;
use rustc_hash::FxHashSet;

use super::{Symbols, TypeId};
use crate::catalogue::conventions::gives_input;
use crate::syntax::{Kind, Tokens};

impl Symbols {
    /// Whether some code of the outermost type around `id` stores input under this name, and none
    /// that does so goes on to test it.
    pub fn is_given_input(&self, id: TypeId, name: &str) -> bool {
        let outermost = self.enclosing(id).last().unwrap_or(id);
        let stores = self.input_stores.get_or_init(outermost, || {
            let mut stores = Vec::new();
            self.for_each_member_within(outermost, &mut |id| {
                let (file, member) = (self.file(id.file), self.member(id));
                for range in member.parts().filter_map(|part| member.code(part)) {
                    if may_read(range.of(file.text())) {
                        stores.extend(input_stores(&file.tokens(range)));
                    }
                }
            });
            stores.sort_unstable();
            stores
        });
        let end = stores.partition_point(|store| *store.name <= *name);
        let last = stores[..end].last();
        last.is_some_and(|store| *store.name == *name && !store.is_tested)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct InputStore {
    name: Name,
    is_tested: bool,
}

/// Spares most code the lexer.
fn may_read(code: &str) -> bool {
    let mut starts = memchr::memchr3_iter(b'R', b'P', b'D', code.as_bytes());
    starts.any(|at| gives_input("", &code[at..])) || code.contains("BitConverter")
}

fn input_stores(tokens: &Tokens) -> Vec<InputStore> {
    let is_comparison = |text| matches!(text, "<" | "<=" | ">" | ">=" | "==" | "!=" | "is");
    let is_compared =
        |&at: &usize| is_comparison(tokens.text_before(at)) || is_comparison(tokens.text(at + 1));
    let compared = LazyCell::new(|| {
        let places = (0..tokens.len()).filter(is_compared);
        places.map(|at| tokens.name(at)).collect::<FxHashSet<_>>()
    });
    let (mut locals, mut stores) = (FxHashSet::default(), Vec::new());
    for at in 0..tokens.len() {
        let Some(value) = stored_value(tokens, at) else {
            continue;
        };
        let name = tokens.name(at);
        let last = tokens.name(value.end - 1);
        let is_copy = locals.contains(last) && tokens.kind_before(value.end - 1) != Kind::Dot;
        if !is_copy && !reads(tokens, value) {
            continue;
        }
        // After a type, the name is a new local's.
        if tokens.kind_before(at) == Kind::Word {
            locals.insert(name);
        } else {
            stores.push(InputStore {
                name: name.into(),
                is_tested: compared.contains(name) || is_copy && compared.contains(last),
            });
        }
    }
    stores
}

/// The tokens of the value, if a name here starts `name = value`, `name[i] = value` or
/// `name.Add(value)`, and the value is a name or a call with no operator but a cast.
fn stored_value(tokens: &Tokens, name: usize) -> Option<Range<usize>> {
    let after = match (tokens.kind(name), tokens.kind(name + 1)) {
        (Kind::Word, Kind::OpenBracket) => tokens.after(name + 1),
        (Kind::Word, _) => name + 1,
        _ => return None,
    };
    let start = match tokens.kind(after) {
        Kind::Assign => after + 1,
        Kind::Dot if tokens.text(after + 1) == "Add" => after + 3,
        _ => return None,
    };
    let end = tokens.find(start, tokens.len(), |at| {
        !matches!(tokens.kind(at), Kind::Word | Kind::Dot | Kind::OpenParen)
    });
    let is_whole =
        tokens.kind(end).closes() || matches!(tokens.kind(end), Kind::Semicolon | Kind::Comma);
    (is_whole && start < end).then_some(start..end)
}

fn reads(tokens: &Tokens, value: Range<usize>) -> bool {
    let is_read = |at: usize| {
        tokens.kind(at + 1) == Kind::OpenParen
            && gives_input(tokens.text(at.wrapping_sub(2)), tokens.text(at))
    };
    tokens.find(value.start, value.end, is_read) < value.end
}
