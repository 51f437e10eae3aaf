//! The shortest text that parses as a piece of code does. The parser has no use for the spelling of
//! a name, the value of a literal or the layout, and without those most pieces are alike.

use super::TextRange;
use super::pieces::Piece;
use super::tokens::{Kind, Tokens};

#[derive(Default)]
pub(super) struct Condensed {
    pub text: Vec<u8>,
    /// For each byte, the source that it stands for.
    origins: Vec<TextRange>,
    /// For each block that was left empty, its first byte and its first token.
    pub hollows: Vec<(u32, usize)>,
}

impl Condensed {
    /// Replaces what it held.
    pub fn fill(&mut self, tokens: &Tokens, piece: &Piece) {
        self.text.clear();
        self.origins.clear();
        self.hollows.clear();
        let (opening, closing) = piece.shell.around();
        let whole = tokens.cover(piece.from, piece.to);
        self.stand_in(opening, TextRange::new(whole.start, whole.start));
        let (mut at, mut end) = (piece.from, whole.start);
        while at < piece.to {
            let range = tokens.range(at);
            let stand_in = stand_in(tokens, at);
            let text = stand_in.unwrap_or_else(|| tokens.text(at));
            if end != range.start && self.would_join(text) {
                self.stand_in(" ", TextRange::new(end, range.start));
            }
            let mut next = at + 1;
            if piece.is_hollow(tokens, at) {
                self.hollows.push((self.text.len() as u32, at));
                next = next.max(tokens.after(at) - 1);
            }
            match stand_in {
                Some(_) => self.stand_in(text, range),
                None => self.copy(text, range.start),
            }
            (at, end) = (next, range.end);
        }
        self.stand_in(closing, TextRange::new(end, end));
    }

    /// The source that these bytes stand for. The shell maps to the ends of the piece.
    pub fn origin(&self, start: u32, end: u32) -> TextRange {
        match self.origins.get(start as usize..end as usize) {
            Some([first, .., last]) => TextRange::new(first.start, last.end),
            Some([only]) => *only,
            _ => TextRange::default(),
        }
    }

    /// Whether this text could read as one token with what is before it.
    fn would_join(&self, text: &str) -> bool {
        let class = |byte: &u8| match byte {
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' => None,
            b'"' | b'\'' | b'$' | b'@' | b'_' | b'\\' | b'.' => Some(true),
            _ => Some(!byte.is_ascii_punctuation()),
        };
        let (last, first) = (self.text.last(), text.as_bytes().first());
        let classes = last.and_then(class).zip(first.and_then(class));
        classes.is_some_and(|(left, right)| left == right || first == Some(&b'.'))
    }

    fn stand_in(&mut self, text: &str, origin: TextRange) {
        self.text.extend_from_slice(text.as_bytes());
        self.origins.resize(self.text.len(), origin);
    }

    fn copy(&mut self, text: &str, start: u32) {
        self.text.extend_from_slice(text.as_bytes());
        let offsets = start..start + text.len() as u32;
        self.origins
            .extend(offsets.map(|at| TextRange::new(at, at + 1)));
    }
}

/// The one token that all of its kind become, if this one surely is of that kind.
fn stand_in(tokens: &Tokens, at: usize) -> Option<&'static str> {
    let text = tokens.text(at);
    Some(match (tokens.kind(at), text.as_bytes()) {
        (Kind::Word, _) => return stand_in_for_word(text, tokens.text(at + 1)),
        (Kind::Number, [b'0', b'x', digits @ ..] | digits) => {
            let radix = if digits.len() < text.len() { 16 } else { 10 };
            let is_digit = |&byte| char::from(byte).is_digit(radix);
            return (!digits.is_empty() && digits.iter().all(is_digit)).then_some("0");
        }
        (Kind::Text, [b'"', .., b'"'] | [b'@', b'"', .., b'"']) => "\"\"",
        (Kind::Text, [b'\'', _, b'\''] | [b'\'', b'\\', _, b'\'']) => "'a'",
        (Kind::OpenText, _) => "$\"{",
        (Kind::Text, [b'}' | b':', ..]) => "}{",
        (Kind::CloseText, _) => "}\"",
        _ => return None,
    })
}

fn stand_in_for_word(word: &str, next: &str) -> Option<&'static str> {
    match word {
        "bool" | "byte" | "sbyte" | "char" | "short" | "ushort" | "int" | "uint" | "long"
        | "ulong" | "float" | "double" | "decimal" | "string" | "object" => Some("int"),
        "true" | "false" => Some("true"),
        // The grammar would take a variable of either name for the keyword.
        "and" | "or" => {
            matches!(next, "=" | "." | "," | ";" | ")" | "&&" | "||" | "=>" | ":").then_some("Z")
        }
        // The grammar has no token of their own for these.
        "null" | "void" | "nint" | "nuint" | "_" => None,
        _ => {
            let is_plain = word.is_ascii() && !word.contains('\\');
            (is_plain && !super::parser::is_keyword(word)).then_some("Z")
        }
    }
}
