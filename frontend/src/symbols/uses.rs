//! What the tokens of a piece of code may do with a name.

use super::CodeId;
use crate::syntax::{Kind, Tokens};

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
    /// It is a string or is in `nameof`, as for reflection.
    pub is_spelled: bool,
}

/// What holds for all that is inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The targets of a deconstruction, or the parentheses around a target.
    is_written: bool,
    is_interlocked: bool,
    /// The arms of a `switch` expression, whose arrows start no lambda.
    is_switch: bool,
    is_in_lambda: bool,
    /// Whether a lambda has started in the current statement.
    has_lambda: bool,
}

/// `None` if the code does not hold the name.
pub(super) fn mention_of(name: &str, code: CodeId, tokens: &Tokens) -> Option<Mention> {
    let mut found = None;
    let mut outer = Vec::new();
    let mut group = Group::default();
    for at in 0..tokens.len() {
        match tokens.kind(at) {
            kind if kind.opens() => {
                outer.push(group);
                let is_paren = kind == Kind::OpenParen;
                let is_target = group.is_written || is_write_operator(tokens, tokens.after(at));
                let callee = [at.wrapping_sub(3), at.wrapping_sub(1)].map(|at| tokens.text(at));
                group = Group {
                    is_written: is_paren && is_target,
                    is_interlocked: is_paren
                        && matches!(
                            callee,
                            ["Interlocked" | "Volatile", _] | [_, "VolatileRead" | "VolatileWrite"]
                        ),
                    is_switch: tokens.text_before(at) == "switch",
                    is_in_lambda: group.is_in_lambda || group.has_lambda,
                    has_lambda: false,
                };
            }
            kind if kind.closes() => group = outer.pop().unwrap_or_default(),
            Kind::Semicolon => group.has_lambda = false,
            Kind::Arrow => group.has_lambda |= at > 0 && !group.is_switch,
            Kind::Word if tokens.text(at) == "delegate" => group.has_lambda = true,
            Kind::Word | Kind::Text if tokens.name(at).trim_matches('"') == name => {
                let is_whole = !matches!(tokens.kind(at + 1), Kind::Dot | Kind::OpenBracket);
                let is_lent = is_whole && is_lent_out(tokens, at);
                let is_written =
                    is_lent || (is_whole && group.is_written) || is_write_operator(tokens, at + 1);
                let is_in_lambda = group.is_in_lambda || group.has_lambda;
                let uses = found.get_or_insert(Mention {
                    code,
                    is_written: false,
                    is_written_in_lambda: false,
                    is_interlocked: false,
                    is_in_lambda: false,
                    is_uncalled: false,
                    is_spelled: false,
                });
                uses.is_written |= is_written;
                uses.is_written_in_lambda |= is_written && is_in_lambda;
                uses.is_interlocked |= is_lent && group.is_interlocked;
                uses.is_in_lambda |= is_in_lambda;
                let is_called = tokens.kind(tokens.after_type_arguments(at + 1)) == Kind::OpenParen;
                let is_spelled =
                    tokens.kind(at) == Kind::Text || tokens.text(at.wrapping_sub(2)) == "nameof";
                uses.is_spelled |= is_spelled;
                uses.is_uncalled |= !is_called && !is_spelled;
            }
            _ => {}
        }
    }
    found
}

/// Whether this token assigns or steps what stands before it.
fn is_write_operator(tokens: &Tokens, at: usize) -> bool {
    let is_postfix = || tokens.kind(at + 1) != Kind::Word;
    match tokens.kind(at) {
        Kind::Assign | Kind::Compound => true,
        Kind::Step => is_postfix(),
        _ if tokens.text(at) == "!" => matches!(tokens.kind(at + 1), Kind::Assign | Kind::Compound),
        _ => false,
    }
}

/// Whether `ref`, `out`, `&` or `++` stands before the access, such as `a[i].b.name`, that ends
/// here.
fn is_lent_out(tokens: &Tokens, name: usize) -> bool {
    const MAX_ACCESS_TOKENS: usize = 64;
    let mut depth = 0;
    for at in (name.saturating_sub(MAX_ACCESS_TOKENS)..name).rev() {
        match (tokens.kind(at), tokens.text(at)) {
            (kind, _) if kind.closes() && (depth > 0 || tokens.kind(at + 1) != Kind::Word) => {
                depth += 1
            }
            (kind, _) if depth > 0 => depth -= usize::from(kind.opens()),
            (_, "ref" | "out" | "++" | "--") => return true,
            (_, "&") => {
                return !matches!(
                    tokens.kind_before(at),
                    Kind::Word | Kind::Number | Kind::CloseBracket
                );
            }
            (Kind::Word | Kind::Dot, _) => {}
            (_, "!") if matches!(tokens.kind(at + 1), Kind::Dot | Kind::OpenBracket) => {}
            // Type arguments are not read: in doubt, it is lent.
            (Kind::Greater, _) => {
                return matches!(tokens.kind(at + 1), Kind::Dot | Kind::OpenParen);
            }
            _ => return false,
        }
    }
    name > MAX_ACCESS_TOKENS
}
