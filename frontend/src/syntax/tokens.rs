//! A run of tokens with its brackets paired, and the small questions that every reader asks of it.

use super::TextRange;

/// The longest list of type arguments, in tokens. It bounds what `a < b < c ...` can cost.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or character, or the text between two holes of an interpolated string.
    Text,
    /// An interpolated string up to its first hole. It pairs like a bracket.
    OpenText,
    CloseText,
    OpenBrace,
    CloseBrace,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    Comma,
    Semicolon,
    Colon,
    /// `.`, `?.`, `->` or `::`.
    Dot,
    Question,
    Star,
    Less,
    /// Always one character, so that `>>` can close two lists.
    Greater,
    Assign,
    /// `+=` and its like.
    Compound,
    /// `++` or `--`.
    Step,
    /// `=>`.
    Arrow,
    Operator,
    Invalid,
    /// What is read before the first token and after the last.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub range: TextRange,
    /// For an opening bracket the last token of its group, and for any other token itself.
    pub last: u32,
}

pub(crate) struct Tokens<'a> {
    pub source: &'a str,
    pub(super) list: Vec<Token>,
    /// The offset of the first invalid character, unfinished literal or unpaired bracket.
    pub first_error: Option<u32>,
    pub has_unpaired_brace: bool,
    /// How deeply brackets nest.
    pub depth: usize,
}

/// The tokens at which the parts of `[Attribute] ref T name = default` start.
pub(crate) struct ParameterSyntax {
    pub modifiers: usize,
    pub ty: usize,
    pub name: usize,
    pub default: Option<usize>,
}

impl Kind {
    pub fn opens(self) -> bool {
        matches!(
            self,
            Self::OpenText | Self::OpenBrace | Self::OpenParen | Self::OpenBracket
        )
    }

    pub fn closes(self) -> bool {
        matches!(
            self,
            Self::CloseText | Self::CloseBrace | Self::CloseParen | Self::CloseBracket
        )
    }
}

impl<'a> Tokens<'a> {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::End, |token| token.kind)
    }

    pub fn kind_before(&self, at: usize) -> Kind {
        self.kind(at.wrapping_sub(1))
    }

    /// Past the last token, the empty range at its end.
    pub fn range(&self, at: usize) -> TextRange {
        let Some(token) = self.list.get(at) else {
            let end = self.list.last().map_or(0, |token| token.range.end);
            return TextRange::new(end, end);
        };
        token.range
    }

    /// The text that these tokens cover. It is empty if there are none.
    pub fn cover(&self, from: usize, to: usize) -> TextRange {
        let start = self.range(from).start;
        let end = if from < to {
            self.range(to - 1).end
        } else {
            start
        };
        TextRange::new(start, end)
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.range(at).of(self.source)
    }

    pub fn text_before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    /// An identifier without its `@`.
    pub fn name(&self, at: usize) -> &'a str {
        self.text(at).trim_start_matches('@')
    }

    /// The token after this one, or after the group that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.list.get(at).map_or(at, |token| token.last as usize) + 1
    }

    /// The first token from `from` on, outside any group, that is wanted. If none is, `to`.
    pub fn find(&self, from: usize, to: usize, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mut at = from;
        while at < to && !is_wanted(at) {
            at = self.after(at);
        }
        at.min(to)
    }

    /// The token after the type arguments that start here, or this one if none do.
    pub fn after_type_arguments(&self, start: usize) -> usize {
        if self.kind(start) != Kind::Less {
            return start;
        }
        let (mut at, mut depth) = (start, 0);
        for _ in 0..MAX_TYPE_ARGUMENT_TOKENS {
            match self.kind(at) {
                Kind::Less => depth += 1,
                Kind::Greater if depth == 1 => return at + 1,
                Kind::Greater => depth -= 1,
                Kind::Word | Kind::Comma | Kind::Dot | Kind::Question | Kind::Star => {}
                Kind::OpenParen | Kind::OpenBracket => {}
                _ => break,
            }
            at = self.after(at);
        }
        start
    }

    /// The token after the attribute lists that start here.
    pub fn after_attributes(&self, at: usize) -> usize {
        self.find(at, self.len(), |at| self.kind(at) != Kind::OpenBracket)
    }

    /// The token after the type that starts here.
    pub fn after_type(&self, mut at: usize) -> Option<usize> {
        match self.kind(at) {
            Kind::OpenParen => at = self.after(at),
            Kind::Word if self.kind(at + 1) == Kind::Star && self.text(at) == "delegate" => {
                let list = self.find(at, self.len().min(at + 32), |at| {
                    self.kind(at) == Kind::Less
                });
                at = self.after_type_arguments(list);
            }
            Kind::Word => {
                at = self.after_type_arguments(at + 1);
                while self.kind(at) == Kind::Dot && self.kind(at + 1) == Kind::Word {
                    at = self.after_type_arguments(at + 2);
                }
            }
            _ => return None,
        }
        while matches!(
            self.kind(at),
            Kind::Question | Kind::Star | Kind::OpenBracket
        ) {
            at = self.after(at);
        }
        Some(at)
    }

    /// The start and end of each item of a list with commas.
    pub fn items(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut at = from;
        std::iter::from_fn(move || {
            let start = at;
            while at < to && self.kind(at) != Kind::Comma {
                at = self.after_type_arguments(at).max(self.after(at));
            }
            let end = at.min(to);
            at += 1;
            (start < to).then_some((start, end))
        })
    }

    /// The items between the bracket here and its partner.
    pub fn items_in(&self, open: usize) -> impl Iterator<Item = (usize, usize)> {
        self.items(open + 1, self.after(open) - 1)
    }

    /// Splits one item of a parameter list.
    pub fn parameter(&self, start: usize, end: usize) -> ParameterSyntax {
        let modifiers = self.after_attributes(start);
        let ty = self.find(modifiers, end, |at| {
            !matches!(
                self.text(at),
                "this" | "params" | "ref" | "out" | "in" | "readonly" | "scoped"
            )
        });
        let name = self.after_type(ty).unwrap_or(end).min(end);
        let default = (name < end && self.kind(name + 1) == Kind::Assign).then_some(name + 2);
        ParameterSyntax {
            modifiers,
            ty,
            name,
            default,
        }
    }

    /// The first token that starts at or after this offset.
    pub fn at_offset(&self, offset: u32) -> usize {
        self.list
            .partition_point(|token| token.range.start < offset)
    }
}

/// Whether this is a word that joins or introduces expressions, and is never an operand itself.
pub(super) fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and"
            | "as"
            | "await"
            | "case"
            | "catch"
            | "else"
            | "for"
            | "foreach"
            | "goto"
            | "if"
            | "in"
            | "is"
            | "lock"
            | "not"
            | "or"
            | "out"
            | "ref"
            | "return"
            | "switch"
            | "throw"
            | "using"
            | "when"
            | "while"
            | "with"
    )
}
