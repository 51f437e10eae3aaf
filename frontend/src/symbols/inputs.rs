//! The names to which a type's code gives what it has read, as its tokens show.

use prg_schema::facts::Name;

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

fn input_stores(tokens: &Tokens) -> impl Iterator<Item = InputStore> {
    let is_comparison = |text| matches!(text, "<" | "<=" | ">" | ">=" | "==" | "!=" | "is");
    let is_compared =
        move |at| is_comparison(tokens.text_before(at)) || is_comparison(tokens.text(at + 1));
    let mut compared: Vec<&str> = Vec::new();
    let stores: Vec<usize> = (0..tokens.len())
        .filter(|&at| starts_store(tokens, at))
        .collect();
    if !stores.is_empty() {
        compared.extend(
            (0..tokens.len())
                .filter(|&at| is_compared(at))
                .map(|at| tokens.name(at)),
        );
        compared.sort_unstable();
    }
    stores.into_iter().map(move |at| InputStore {
        name: tokens.name(at).into(),
        is_tested: compared.binary_search(&tokens.name(at)).is_ok(),
    })
}

/// Whether a name here starts `name = read`, `name[i] = read` or `name.Add(read)`, where nothing
/// but a cast is done to what was read. After a type, the name is a new local's.
fn starts_store(tokens: &Tokens, name: usize) -> bool {
    if tokens.kind(name) != Kind::Word || tokens.kind_before(name) == Kind::Word {
        return false;
    }
    let after = match tokens.kind(name + 1) {
        Kind::OpenBracket => tokens.after(name + 1),
        _ => name + 1,
    };
    let value = match tokens.kind(after) {
        Kind::Assign => after + 1,
        Kind::Dot if tokens.text(after + 1) == "Add" => after + 3,
        _ => return false,
    };
    let end = tokens.find(value, tokens.len(), |at| {
        !matches!(tokens.kind(at), Kind::Word | Kind::Dot | Kind::OpenParen)
    });
    let reads = |at: usize| {
        tokens.kind(at + 1) == Kind::OpenParen
            && gives_input(tokens.text(at.wrapping_sub(2)), tokens.text(at))
    };
    let is_whole =
        tokens.kind(end).closes() || matches!(tokens.kind(end), Kind::Semicolon | Kind::Comma);
    is_whole && tokens.find(value, end, reads) < end
}
