//! Cuts a body into pieces that parse alone: whole statements, with the blocks in them left empty.
//!
//! A cut is made only where the tokens leave no doubt. Where they do, the piece is just longer.

use smallvec::SmallVec;

use super::parser::Shell;
use super::tokens::{Kind, Tokens};

pub(super) struct Piece {
    pub from: usize,
    pub to: usize,
    pub shell: Shell,
    /// The opening braces, outside all brackets, of its blocks and of the bodies of its switches.
    blocks: SmallVec<[usize; 4]>,
}

impl Piece {
    /// All the tokens, which are no statements.
    pub fn whole(tokens: &Tokens, shell: Shell) -> Self {
        let to = tokens.len();
        let body = tokens.find(0, to, |at| {
            matches!(tokens.kind(at), Kind::OpenBrace | Kind::Arrow)
        });
        let is_block = shell == Shell::Function && tokens.kind(body) == Kind::OpenBrace;
        Self {
            from: 0,
            to,
            shell,
            blocks: is_block.then_some(body).into_iter().collect(),
        }
    }

    /// The first piece of a list of statements.
    pub fn first(tokens: &Tokens, from: usize, limit: usize) -> Self {
        let is_labelled = match tokens.text(from) {
            "case" => true,
            "default" => tokens.kind(from + 1) == Kind::Colon,
            _ => false,
        };
        let mut piece = Self {
            from,
            to: from,
            shell: if is_labelled {
                Shell::Sections
            } else {
                Shell::Statements
            },
            blocks: SmallVec::new(),
        };
        // After a `?`, a colon may not be the label's.
        let mut is_in_label = is_labelled;
        let (mut header_end, mut has_do) = (None, false);
        while piece.to < limit {
            let at = piece.to;
            piece.to = tokens.after(at).min(limit);
            let ends_statement = match tokens.kind(at) {
                Kind::Semicolon => true,
                Kind::Colon => is_in_label,
                Kind::OpenBrace if at == from || header_end == Some(at) => {
                    piece.blocks.push(at);
                    true
                }
                kind => {
                    is_in_label &= kind != Kind::Question;
                    has_do |= tokens.text(at) == "do";
                    header_end = end_of_header(tokens, at).or(header_end);
                    false
                }
            };
            let goes_on =
                |next| matches!(next, "else" | "catch" | "finally") || has_do && next == "while";
            if ends_statement && !goes_on(tokens.text(piece.to)) {
                break;
            }
        }
        piece
    }

    /// Whether this token opens statements that are pieces of their own.
    pub fn is_hollow(&self, tokens: &Tokens, at: usize) -> bool {
        tokens.kind(at) == Kind::OpenBrace
            && (self.blocks.binary_search(&at).is_ok() || tokens.kind_before(at) == Kind::Arrow)
    }
}

/// If this is a keyword that a block can follow, where that block would start.
fn end_of_header(tokens: &Tokens, keyword: usize) -> Option<usize> {
    let has_parentheses = tokens.kind(keyword + 1) == Kind::OpenParen;
    match tokens.text(keyword) {
        "if" | "for" | "foreach" | "while" | "switch" | "using" | "lock" | "fixed" | "catch"
            if has_parentheses =>
        {
            Some(tokens.after(keyword + 1))
        }
        "else" | "do" | "try" | "catch" | "finally" | "checked" | "unchecked" | "unsafe" => {
            Some(keyword + 1)
        }
        _ => None,
    }
}
