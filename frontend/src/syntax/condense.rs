//! The shortest text that parses as the code does. The parser pays for every byte, and has no use
//! for the spelling of a name, the content of a string or the layout.

use super::TextRange;
use super::tokens::{Kind, Tokens};

pub(super) struct Condensed {
    pub text: Vec<u8>,
    /// For each byte, the source that it stands for.
    pub origins: Vec<TextRange>,
}

pub(super) fn condense(tokens: &Tokens, (opening, closing): (&str, &str)) -> Condensed {
    let capacity = tokens.len() * 3 + opening.len() + closing.len();
    let mut condensed = Condensed {
        text: Vec::with_capacity(capacity),
        origins: Vec::with_capacity(capacity),
    };
    let whole = tokens.cover(0, tokens.len());
    condensed.stand_in(opening, TextRange::new(whole.start, whole.start));
    let mut end = whole.start;
    for (at, token) in tokens.list.iter().enumerate() {
        let is_delimiter = |kind| {
            matches!(
                kind,
                Kind::OpenParen | Kind::CloseParen | Kind::Comma | Kind::Semicolon
            )
        };
        if end != token.range.start
            && !is_delimiter(token.kind)
            && !is_delimiter(tokens.kind_before(at))
        {
            condensed.stand_in(" ", TextRange::new(end, token.range.start));
        }
        end = token.range.end;
        let text = token.range.of(tokens.source);
        match token.kind {
            Kind::Word if is_name(text, tokens, at) => condensed.stand_in("Z", token.range),
            Kind::Text if text.trim_start_matches('@').starts_with('"') && text.ends_with('"') => {
                condensed.stand_in("\"\"", token.range)
            }
            _ => condensed.copy(text, token.range.start),
        }
    }
    condensed.stand_in(closing, TextRange::new(end, end));
    condensed
}

impl Condensed {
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

/// Whether a word is surely a valid name and no keyword.
fn is_name(word: &str, tokens: &Tokens, at: usize) -> bool {
    match word {
        // The grammar would take a variable of either name for the keyword.
        "and" | "or" => matches!(
            tokens.text(at + 1),
            "=" | "." | "," | ";" | ")" | "&&" | "||" | "=>" | ":"
        ),
        _ => {
            word.bytes().any(|byte| byte.is_ascii_uppercase())
                && word.is_ascii()
                && !word.contains('\\')
        }
    }
}
