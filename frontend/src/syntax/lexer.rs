//! Bytes to tokens. Every byte of every file passes through here, so it does little else.

use memchr::{memchr, memmem};
use smallvec::SmallVec;

use super::TextRange;
use super::literal::{Quote, Stop};
use super::tokens::{Kind, Token, Tokens};

/// Whether each ASCII byte can be part of a word. A backslash starts a Unicode escape.
const IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'\\';
        byte += 1;
    }
    table
};

struct Lexer<'a> {
    /// The source up to the end of the range.
    bytes: &'a [u8],
    tokens: Tokens<'a>,
    /// The brackets that are open, as indices of tokens.
    open: SmallVec<[u32; 16]>,
    n_open_braces: usize,
    /// The interpolated strings that are open.
    quotes: Vec<Quote>,
}

impl<'a> Tokens<'a> {
    /// Reads code that stands alone. Its directives have no effect.
    pub fn of(code: &'a str) -> Self {
        Self::within(code, TextRange::new(0, code.len() as u32), &[])
    }

    /// Reads part of a file again, without what its directives hid the first time.
    pub fn within(source: &'a str, range: TextRange, hidden: &[TextRange]) -> Self {
        Self::read(source, range, &mut |at| match hidden
            .binary_search_by_key(&at, |range| range.start as usize)
        {
            Ok(index) => hidden[index].end as usize,
            Err(_) => line_end(source.as_bytes(), at),
        })
    }

    /// `directive` is given the offset of each `#`, and says where code goes on.
    pub(super) fn read(
        source: &'a str,
        range: TextRange,
        directive: &mut dyn FnMut(usize) -> usize,
    ) -> Self {
        let bytes = source.as_bytes();
        let n_bytes = range.end.saturating_sub(range.start) as usize;
        let mut lexer = Lexer {
            bytes: bytes.get(..range.end as usize).unwrap_or(bytes),
            tokens: Tokens {
                source,
                list: Vec::with_capacity(n_bytes / 6 + 4),
                first_error: None,
                has_unpaired_brace: false,
                depth: 0,
            },
            open: SmallVec::new(),
            n_open_braces: 0,
            quotes: Vec::new(),
        };
        lexer.run(range.start as usize, directive);
        lexer.tokens
    }
}

/// The offset of the next line break, or of the end.
pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    let rest = bytes.get(at..).unwrap_or_default();
    memchr(b'\n', rest).map_or(bytes.len(), |length| at + length)
}

impl Lexer<'_> {
    fn run(&mut self, mut at: usize, directive: &mut dyn FnMut(usize) -> usize) {
        while let Some(&byte) = self.bytes.get(at) {
            at = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\\' => self.word(at, at + 1),
                b'\n' => self.after_indentation(at + 1),
                b' ' | b'\t' | b'\r' | 0x0B | 0x0C | 0x1A => at + 1,
                b'(' => self.open(Kind::OpenParen, at, at + 1),
                b'[' => self.open(Kind::OpenBracket, at, at + 1),
                b'{' => self.open(Kind::OpenBrace, at, at + 1),
                b')' => self.close(Kind::OpenParen, Kind::CloseParen, at, at + 1),
                b']' => self.close(Kind::OpenBracket, Kind::CloseBracket, at, at + 1),
                b'}' | b':' if self.is_in_hole() => self.rest_of_text(at),
                b'}' => self.close_brace(at),
                b',' => self.push(Kind::Comma, at, at + 1),
                b';' => self.push(Kind::Semicolon, at, at + 1),
                b'.' if self.byte(at + 1).is_ascii_alphabetic() => self.push(Kind::Dot, at, at + 1),
                b'/' if self.byte(at + 1) == b'/' => line_end(self.bytes, at),
                b'/' if self.byte(at + 1) == b'*' => self.block_comment(at),
                b'0'..=b'9' => self.number(at),
                b'.' if self.byte(at + 1).is_ascii_digit() => self.number(at),
                b'"' | b'\'' | b'$' | b'@' => self.text(at),
                b'#' => directive(at).max(at + 1),
                0x80.. => match self.blank_length(at) {
                    Some(length) => at + length,
                    None => self.word(at, at),
                },
                _ => {
                    let (kind, length) = operator(&self.bytes[at..]);
                    if kind == Kind::Invalid {
                        self.fail(at);
                    }
                    self.push(kind, at, at + length)
                }
            };
            at += usize::from(self.byte(at) == b' ');
        }
        while !self.open.is_empty() {
            self.abandon_bracket();
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    fn fail(&mut self, at: usize) {
        self.tokens.first_error.get_or_insert(at as u32);
    }

    /// Adds a token, and gives its end.
    #[inline]
    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        let list = &mut self.tokens.list;
        list.push(Token {
            kind,
            range: TextRange::new(start as u32, end as u32),
            last: list.len() as u32,
        });
        end
    }

    /// A third of all bytes are indentation, so spaces are compared sixteen at a time.
    fn after_indentation(&self, mut at: usize) -> usize {
        while let Some(chunk) = self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let others = u128::from_le_bytes(*chunk) ^ u128::from_le_bytes([b' '; 16]);
            at += others.trailing_zeros() as usize / 8;
            if others != 0 {
                break;
            }
        }
        at
    }

    /// The length of the character here, if it is white space outside ASCII.
    #[cold]
    fn blank_length(&self, at: usize) -> Option<usize> {
        let character = self.tokens.source.get(at..)?.chars().next()?;
        (character.is_whitespace() || character == '\u{FEFF}').then(|| character.len_utf8())
    }

    #[inline]
    fn word(&mut self, start: usize, mut at: usize) -> usize {
        loop {
            while IS_WORD[self.byte(at) as usize] {
                at += 1;
            }
            if self.byte(at).is_ascii() || self.blank_length(at).is_some() {
                return self.push(Kind::Word, start, at);
            }
            // Two names that did not decode could look the same.
            if self.bytes[at..].starts_with("\u{FFFD}".as_bytes()) {
                self.fail(at);
            }
            at += 1;
        }
    }

    fn number(&mut self, start: usize) -> usize {
        let is_hexadecimal = matches!(self.byte(start + 1), b'x' | b'X');
        let mut at = start + 1;
        while match self.byte(at) {
            b'.' => self.byte(at + 1).is_ascii_digit(),
            b'+' | b'-' => !is_hexadecimal && matches!(self.byte(at - 1), b'e' | b'E'),
            byte => IS_WORD[byte as usize],
        } {
            at += 1;
        }
        self.push(Kind::Number, start, at)
    }

    fn block_comment(&mut self, start: usize) -> usize {
        let Some(length) = memmem::find(&self.bytes[start + 2..], b"*/") else {
            self.fail(start);
            return self.bytes.len();
        };
        start + length + 4
    }

    fn text(&mut self, start: usize) -> usize {
        let (quote, content) = match Quote::read(self.bytes, start) {
            Ok(opening) => opening,
            Err(end) if end == start + 1 && self.byte(start) == b'@' => {
                return self.word(start, end);
            }
            Err(end) => {
                self.fail(start);
                return self.push(Kind::Invalid, start, end);
            }
        };
        let (stop, end) = quote.scan(self.bytes, content);
        match stop {
            Stop::Hole => {
                self.quotes.push(quote);
                return self.open(Kind::OpenText, start, end);
            }
            Stop::Unfinished => self.fail(start),
            Stop::Closed => {}
        }
        self.push(Kind::Text, start, end)
    }

    fn innermost(&self) -> Option<Kind> {
        let open = self.open.last()?;
        Some(self.tokens.kind(*open as usize))
    }

    fn is_in_hole(&self) -> bool {
        !self.quotes.is_empty() && self.innermost() == Some(Kind::OpenText)
    }

    /// Goes on with an interpolated string from the end of a hole, or from its format.
    fn rest_of_text(&mut self, start: usize) -> usize {
        let Some(quote) = self.quotes.last() else {
            return start + 1;
        };
        let (stop, end) = quote.scan(self.bytes, start + 1);
        match stop {
            Stop::Hole => return self.push(Kind::Text, start, end),
            Stop::Unfinished => self.fail(start),
            Stop::Closed => {}
        }
        self.quotes.pop();
        self.close(Kind::OpenText, Kind::CloseText, start, end)
    }

    #[inline]
    fn open(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        self.open.push(self.tokens.len() as u32);
        self.n_open_braces += usize::from(kind == Kind::OpenBrace);
        self.tokens.depth = self.tokens.depth.max(self.open.len());
        self.push(kind, start, end)
    }

    #[inline]
    fn close(&mut self, opening: Kind, kind: Kind, start: usize, end: usize) -> usize {
        if self.innermost() == Some(opening)
            && let Some(open) = self.open.pop()
        {
            self.tokens.list[open as usize].last = self.tokens.len() as u32;
            return self.push(kind, start, end);
        }
        self.fail(start);
        self.push(Kind::Invalid, start, end)
    }

    /// A brace also ends the other brackets in it, so that an error stays within its block.
    fn close_brace(&mut self, at: usize) -> usize {
        if self.n_open_braces == 0 {
            self.tokens.has_unpaired_brace = true;
        } else {
            while self.innermost() != Some(Kind::OpenBrace) {
                self.abandon_bracket();
            }
            self.n_open_braces -= 1;
        }
        self.close(Kind::OpenBrace, Kind::CloseBrace, at, at + 1)
    }

    /// Ends the innermost group, which has no closing bracket, at the latest token.
    #[cold]
    fn abandon_bracket(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let last = self.tokens.len() as u32 - 1;
        let token = &mut self.tokens.list[open as usize];
        token.last = last;
        let Token { kind, range, .. } = *token;
        self.tokens.has_unpaired_brace |= kind == Kind::OpenBrace;
        if kind == Kind::OpenText {
            self.quotes.pop();
        }
        self.fail(range.start as usize);
    }
}

/// The operator that these bytes start with, and its length.
fn operator(bytes: &[u8]) -> (Kind, usize) {
    match bytes {
        [b'=', b'>', ..] => (Kind::Arrow, 2),
        [b'>', b'=', b'>', ..] => (Kind::Greater, 1),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Kind::Operator, 2),
        [b'=', ..] => (Kind::Assign, 1),
        [b'>', b'>', b'>', b'=', ..] => (Kind::Compound, 4),
        [b'>', b'>', b'=', ..] | [b'<', b'<', b'=', ..] | [b'?', b'?', b'=', ..] => {
            (Kind::Compound, 3)
        }
        [
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^',
            b'=',
            ..,
        ] => (Kind::Compound, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Kind::Step, 2),
        [first @ (b'&' | b'|' | b'<' | b'?' | b'.'), second, ..] if first == second => {
            (Kind::Operator, 2)
        }
        [b'?', b'.', b'0'..=b'9', ..] => (Kind::Question, 1),
        [b'?', b'.', ..] | [b'-', b'>', ..] | [b':', b':', ..] => (Kind::Dot, 2),
        [b'.', ..] => (Kind::Dot, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b'*', ..] => (Kind::Star, 1),
        [b'<', ..] => (Kind::Less, 1),
        [b'>', ..] => (Kind::Greater, 1),
        [
            b'+' | b'-' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~',
            ..,
        ] => (Kind::Operator, 1),
        _ => (Kind::Invalid, 1),
    }
}
