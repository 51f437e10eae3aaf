//! Finds loops by their keywords alone, so that it works on code that does not parse.

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Tokens};
use super::{LoopKind, LoopSite};

/// The longest `case` label that a `goto case` is matched with, in tokens.
const MAX_LABEL_TOKENS: usize = 16;

pub(super) fn find_loops(tokens: &Tokens, is_active: bool, sites: &mut Vec<LoopSite>) {
    let mut add = |kind, at| {
        let keyword = tokens.range(at);
        sites.push(LoopSite {
            kind,
            keyword,
            is_active,
        });
    };
    // Where the `while` that ends each open `do` may be.
    let mut tails = Vec::new();
    let mut has_goto = false;
    for (at, token) in tokens.list.iter().enumerate() {
        // One test that nearly always fails is cheaper than several that cannot be predicted.
        let initial = tokens.source.as_bytes()[token.range.start as usize];
        let length = token.range.end - token.range.start;
        // The initials of `do`, `for`, `goto` and `while`, by length.
        let keyword_initial = b"\0\0dfgw\0"[length.min(6) as usize];
        if initial != keyword_initial {
            continue;
        }
        match token.range.of(tokens.source) {
            "for" if tokens.kind(at + 1) == Kind::OpenParen => add(LoopKind::For, at),
            "while" if tails.last() == Some(&at) => drop(tails.pop()),
            "while" if tokens.kind(at + 1) == Kind::OpenParen => add(LoopKind::While, at),
            "do" => {
                let tail = tail_of_do(tokens, at);
                tails.extend(tail);
                if tail.is_some() || tokens.kind(at + 1) == Kind::OpenBrace {
                    add(LoopKind::Do, at);
                }
            }
            "goto" => has_goto = true,
            _ => {}
        }
    }
    if has_goto {
        for label in backward_targets(tokens) {
            add(LoopKind::Goto, label);
        }
    }
}

/// The `while` that ends this `do`: the first to follow a whole statement and end no inner `do`.
fn tail_of_do(tokens: &Tokens, start: usize) -> Option<usize> {
    const MAX_STATEMENT_ITEMS: usize = 1024;
    let (mut at, mut n_open) = (start, 0);
    for _ in 0..MAX_STATEMENT_ITEMS {
        let follows_statement =
            matches!(tokens.kind_before(at), Kind::Semicolon | Kind::CloseBrace);
        match tokens.text(at) {
            "do" => n_open += 1,
            "while" if follows_statement && n_open == 1 => return Some(at),
            "while" if follows_statement => n_open -= 1,
            "}" | "" => break,
            _ => {}
        }
        at = tokens.after(at);
    }
    None
}

/// The labels that a later `goto` in their block names.
fn backward_targets(tokens: &Tokens) -> Vec<usize> {
    let words = |from: usize, end: Kind| {
        let limit = from + MAX_LABEL_TOKENS;
        let to = tokens.find(from, limit, |at| tokens.kind(at) == end);
        (to < limit).then(|| (from..to).map(|at| tokens.name(at)).collect::<Vec<_>>())
    };
    // The end of each open block, and the start of the innermost `switch` around it.
    let mut blocks = vec![(tokens.len(), 0)];
    let mut switch_block = None;
    // Each label with the end of its block. That of a `case` is known only in its own `switch`.
    let mut labels = FxHashMap::default();
    let mut targets = Vec::new();
    for at in 0..tokens.len() {
        while blocks.pop_if(|(end, _)| *end <= at).is_some() {}
        let Some(&(block_end, switch)) = blocks.last() else {
            break;
        };
        let scope = |first: usize| match tokens.text(first) {
            "case" | "default" => switch,
            _ => 0,
        };
        let starts_statement = matches!(
            tokens.kind_before(at),
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Colon | Kind::End
        );
        match (tokens.kind(at), tokens.text(at)) {
            (Kind::OpenBrace, _) => {
                let switch = if switch_block == Some(at) { at } else { switch };
                blocks.push((tokens.after(at), switch));
            }
            (Kind::Word, "switch") => switch_block = Some(tokens.after(at + 1)),
            (Kind::Word, "goto") => {
                let label = words(at + 1, Kind::Semicolon)
                    .and_then(|name| labels.get(&(scope(at + 1), name)));
                targets.extend(label.filter(|(_, end)| at < *end).map(|(label, _)| label));
            }
            (Kind::Word, word)
                if starts_statement && (word == "case" || tokens.kind(at + 1) == Kind::Colon) =>
            {
                if let Some(name) = words(at, Kind::Colon) {
                    labels.insert((scope(at), name), (at, block_end));
                }
            }
            _ => {}
        }
    }
    targets.sort_unstable();
    targets.dedup();
    targets
}
