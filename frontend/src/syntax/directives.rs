//! `#if` and the other directives: which text is compiled.

use rustc_hash::{FxHashMap, FxHashSet};

use super::TextRange;
use super::lexer::line_end;
use super::tokens::{Kind, Tokens};

const MAX_CONDITION_DEPTH: usize = 64;

/// The symbols that a project and the command line define.
pub(crate) type Defines = FxHashSet<String>;

pub(super) struct Directives<'a> {
    source: &'a str,
    defines: &'a Defines,
    /// What the file's own `#define` and `#undef` say.
    overrides: FxHashMap<&'a str, bool>,
    open: Vec<OpenIf>,
    pub hidden: Vec<TextRange>,
    /// The part of the hidden text that lies between directives.
    pub inactive: Vec<TextRange>,
    pub pragmas: Vec<TextRange>,
    first_error: Option<u32>,
}

#[derive(Clone, Copy)]
struct OpenIf {
    offset: usize,
    /// Whether the text around it is compiled.
    is_reached: bool,
    is_taken: bool,
}

impl<'a> Directives<'a> {
    pub fn new(source: &'a str, defines: &'a Defines) -> Self {
        Self {
            source,
            defines,
            overrides: FxHashMap::default(),
            open: Vec::new(),
            hidden: Vec::new(),
            inactive: Vec::new(),
            pragmas: Vec::new(),
            first_error: None,
        }
    }

    /// Obeys the directive here, and gives the offset at which compiled text goes on.
    pub fn skip(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut end = line_end(bytes, start);
        let mut is_active = self.obey(start, end, true);
        while !is_active && end < bytes.len() {
            let next = self.next_directive(end);
            self.inactive.push(TextRange::new(end as u32, next as u32));
            end = line_end(bytes, next);
            is_active = next < end && self.obey(next, end, false);
        }
        self.hidden.push(TextRange::new(start as u32, end as u32));
        end
    }

    /// The first directive that is malformed or not closed.
    pub fn first_error(&self) -> Option<u32> {
        let unclosed = self.open.first().map(|open| open.offset as u32);
        self.first_error.or(unclosed)
    }

    /// Inactive text is not C#, so only the start of each line counts.
    fn next_directive(&self, mut at: usize) -> usize {
        while at < self.source.len() {
            at = self.source.len() - self.source[at..].trim_start().len();
            if self.source[at..].starts_with('#') {
                break;
            }
            at = line_end(self.source.as_bytes(), at);
        }
        at
    }

    /// Says whether the text after this line is compiled.
    fn obey(&mut self, start: usize, end: usize, is_active: bool) -> bool {
        let line = self.source[start + 1..end].trim_start();
        let operand = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let name = &line[..line.len() - operand.len()];
        match (name, self.open.last().copied()) {
            ("if", _) => {
                let holds = is_active && self.holds(operand, start);
                self.open.push(OpenIf {
                    offset: start,
                    is_reached: is_active,
                    is_taken: holds,
                });
                return holds;
            }
            ("elif" | "else", Some(open)) => {
                let holds = open.is_reached
                    && !open.is_taken
                    && (name == "else" || self.holds(operand, start));
                self.open.pop();
                self.open.push(OpenIf {
                    is_taken: open.is_taken || holds,
                    ..open
                });
                return holds;
            }
            ("endif", Some(open)) => {
                self.open.pop();
                return open.is_reached;
            }
            _ if !is_active => {}
            ("define" | "undef", _) => {
                let symbol = Tokens::of(operand).text(0);
                self.overrides.insert(symbol, name == "define");
            }
            ("pragma", _) => self.pragmas.push(TextRange::new(start as u32, end as u32)),
            ("region" | "endregion" | "nullable" | "line" | "warning" | "error", _) => {}
            ("r" | "load", _) => {}
            ("", _) if operand.starts_with(['!', ':']) => {}
            _ => self.fail(start),
        }
        is_active
    }

    fn fail(&mut self, at: usize) {
        self.first_error.get_or_insert(at as u32);
    }

    fn holds(&mut self, condition: &str, at: usize) -> bool {
        let tokens = Tokens::of(condition);
        let value = (tokens.depth <= MAX_CONDITION_DEPTH)
            .then(|| self.evaluate(&tokens, 0, tokens.len(), 0))
            .flatten();
        value.unwrap_or_else(|| {
            self.fail(at);
            false
        })
    }

    /// The value of these tokens, split at the operators of this level and of tighter ones.
    fn evaluate(&self, tokens: &Tokens, from: usize, to: usize, level: usize) -> Option<bool> {
        const LEVELS: [&[&str]; 3] = [&["||"], &["&&"], &["==", "!="]];
        let Some(operators) = LEVELS.get(level) else {
            return self.operand(tokens, from, to);
        };
        let next = |from| tokens.find(from, to, |at| operators.contains(&tokens.text(at)));
        let mut at = next(from);
        let mut value = self.evaluate(tokens, from, at, level + 1)?;
        while at < to {
            let end = next(at + 1);
            let right = self.evaluate(tokens, at + 1, end, level + 1)?;
            value = match tokens.text(at) {
                "||" => value || right,
                "&&" => value && right,
                "==" => value == right,
                _ => value != right,
            };
            at = end;
        }
        Some(value)
    }

    fn operand(&self, tokens: &Tokens, from: usize, to: usize) -> Option<bool> {
        let at = tokens.find(from, to, |at| tokens.text(at) != "!");
        let value = match (tokens.kind(at), tokens.text(at)) {
            _ if tokens.after(at) != to => return None,
            (Kind::OpenParen, _) => self.evaluate(tokens, at + 1, to - 1, 0)?,
            (Kind::Word, "true") => true,
            (Kind::Word, symbol) => match self.overrides.get(symbol) {
                Some(&is_defined) => is_defined,
                None => self.defines.contains(symbol),
            },
            _ => return None,
        };
        Some(value != ((at - from) % 2 == 1))
    }
}
