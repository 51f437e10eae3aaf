//! Finds the local functions that name themselves, which are candidates for recursion.

use super::Member;
use super::tokens::{Kind, Tokens, is_keyword};

/// How much of a body is looked through, so that functions in functions cost no more than this.
const MAX_BODY_TOKENS: usize = 4096;

/// The offset of each one's name.
pub(super) fn find_recursive(tokens: &Tokens, members: &[Member]) -> Vec<u32> {
    let mut found = Vec::new();
    for (open, token) in tokens.list.iter().enumerate() {
        let body = token.last as usize + 1;
        if token.kind != Kind::OpenParen
            || !matches!(tokens.kind(body), Kind::OpenBrace | Kind::Arrow)
        {
            continue;
        }
        let Some(name) = declared_name(tokens, open) else {
            continue;
        };
        let offset = tokens.range(name).start;
        if members
            .binary_search_by_key(&offset, |member| member.name.start)
            .is_ok()
        {
            continue;
        }
        let limit = tokens.len().min(body + MAX_BODY_TOKENS);
        let end = match tokens.kind(body) {
            Kind::Arrow => tokens.find(body, limit, |at| tokens.kind(at) == Kind::Semicolon),
            _ => tokens.after(body).min(limit),
        };
        if (body..end)
            .any(|at| tokens.text(at) == tokens.text(name) && tokens.kind_before(at) != Kind::Dot)
        {
            found.push(offset);
        }
    }
    found
}

/// The name in `T Name(` or `T Name<U>(`, given the parenthesis.
fn declared_name(tokens: &Tokens, open: usize) -> Option<usize> {
    const MAX_TYPE_PARAMETER_TOKENS: usize = 16;
    let name = match tokens.kind_before(open) {
        Kind::Greater => (open.saturating_sub(MAX_TYPE_PARAMETER_TOKENS)..open)
            .rfind(|&at| tokens.kind(at + 1) == Kind::Less)?,
        _ => open.checked_sub(1)?,
    };
    let is_name = |at| {
        tokens.kind(at) == Kind::Word
            && !is_keyword(tokens.text(at))
            && !matches!(tokens.text(at), "new" | "delegate" | "fixed")
    };
    let follows_type = is_name(name.wrapping_sub(1))
        || matches!(
            tokens.kind_before(name),
            Kind::Greater | Kind::Question | Kind::Star | Kind::CloseBracket | Kind::CloseParen
        );
    (is_name(name) && follows_type).then_some(name)
}
