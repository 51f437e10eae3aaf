//! The four ways in which source asks for silence about a finding.

use super::Sources;
use super::sites::code_in;
use crate::symbols::{Attribute, File, FileId};
use crate::syntax::{Kind, TextRange, Tokens};

const COMMENT_MARKS: [&str; 2] = ["prg-ignore", "own-ignore"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suppression {
    pub kind: SuppressionKind,
    /// Absent if the author gave none.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuppressionKind {
    OwnIgnore,
    Comment,
    Pragma,
    SuppressMessage,
}

impl Suppression {
    fn new(kind: SuppressionKind, reason: Option<&str>) -> Self {
        let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
        Self {
            kind,
            reason: reason.map(str::to_owned),
        }
    }

    /// `[OwnIgnore]` and the comment count only with a reason.
    pub fn holds(&self) -> bool {
        self.reason.is_some()
            || matches!(
                self.kind,
                SuppressionKind::Pragma | SuppressionKind::SuppressMessage
            )
    }
}

impl Sources {
    /// What asks for silence about this rule on this line. One that holds is preferred.
    pub fn suppression(&self, rule: &str, path: &str, line: u32) -> Option<Suppression> {
        let id = self.symbols.file_by_path(path)?;
        let file = self.symbols.file(id);
        let range = file.lines().range(file.text(), line)?;
        let attributes = self.attributes_around(id, range);
        let by_attribute = attributes
            .iter()
            .filter_map(|attribute| by_attribute(attribute, rule));
        let all = by_comment(file, line)
            .into_iter()
            .chain(by_attribute)
            .chain(by_pragma(file, range.start, rule));
        all.min_by_key(|suppression| !suppression.holds())
    }

    /// Those of the accessor, the member and the types around a line, from the inside out.
    fn attributes_around(&self, file: FileId, line: TextRange) -> Vec<Attribute> {
        let symbols = &self.symbols;
        let mut attributes = Vec::new();
        for (range, code) in code_in(symbols, file) {
            let start = symbols.member(code.member).name.start;
            if start > line.end || range.end <= line.start {
                continue;
            }
            if range.start <= line.end {
                attributes.extend(symbols.accessor_attributes(code.member, code.part));
            }
            attributes.extend(symbols.attributes(code.member));
            let types = std::iter::successors(Some(symbols.owner(code.member)), |&id| {
                symbols.definition(id).outer
            });
            attributes.extend(types.flat_map(|id| symbols.type_attributes(id)));
        }
        attributes
    }
}

/// A comment at the end of the line, or alone on the line above.
fn by_comment(file: &File, line: u32) -> Option<Suppression> {
    let comment = |line, may_follow_code: bool| {
        let text = file.lines().range(file.text(), line)?.of(file.text());
        let tokens = Tokens::of(text);
        let rest = &text[tokens.range(tokens.len()).end as usize..];
        let comment = rest
            .trim()
            .trim_start_matches(['/', '*', ' ', '\t'])
            .trim_end_matches("*/");
        let rest = COMMENT_MARKS
            .iter()
            .find_map(|mark| comment.strip_prefix(mark))?;
        let suppression = Suppression::new(
            SuppressionKind::Comment,
            rest.trim_start().strip_prefix(':'),
        );
        (may_follow_code || tokens.len() == 0).then_some(suppression)
    };
    comment(line, true).or_else(|| comment(line - 1, false))
}

fn by_attribute(attribute: &Attribute, rule: &str) -> Option<Suppression> {
    let mut arguments = attribute.arguments.iter();
    match &*attribute.name {
        "OwnIgnore" => {
            let reason = arguments.next().map(|argument| content(argument));
            Some(Suppression::new(
                SuppressionKind::OwnIgnore,
                reason.as_deref(),
            ))
        }
        "SuppressMessage" | "UnconditionalSuppressMessage" => {
            // The check's id can be followed by a colon and its title.
            let names_rule = |argument: &String| {
                content(argument).split(':').next().map(str::trim) == Some(rule)
            };
            let (justification, others): (Vec<_>, Vec<_>) =
                arguments.partition(|argument| argument.starts_with("Justification"));
            let reason = justification.first().map(|argument| content(argument));
            others
                .into_iter()
                .any(names_rule)
                .then(|| Suppression::new(SuppressionKind::SuppressMessage, reason.as_deref()))
        }
        _ => None,
    }
}

/// What the string literals of an argument say. A constant stands for itself.
fn content(argument: &str) -> String {
    let tokens = Tokens::of(argument);
    let literals = (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Text);
    let parts: Vec<_> = literals
        .map(|at| {
            tokens
                .text(at)
                .trim_start_matches(['@', '$'])
                .trim_matches('"')
        })
        .collect();
    match (parts.is_empty(), tokens.text_before(tokens.len())) {
        (true, "null" | "Empty") => String::new(),
        (true, _) => argument
            .rsplit(['=', ':'])
            .next()
            .unwrap_or(argument)
            .to_owned(),
        (false, _) => parts.concat(),
    }
}

/// The last `#pragma warning` before this offset that names the rule, or no rule, decides.
fn by_pragma(file: &File, offset: u32, rule: &str) -> Option<Suppression> {
    let mut before = file
        .outline
        .pragmas
        .iter()
        .rev()
        .filter(|pragma| pragma.start < offset);
    before.find_map(|pragma| {
        let text = pragma.of(file.text());
        let (code, reason) = text.split_once("//").unwrap_or((text, ""));
        let words: Vec<_> = code
            .split(['#', ' ', '\t', ','])
            .filter(|word| !word.is_empty())
            .collect();
        let ["pragma", "warning", action, rules @ ..] = words.as_slice() else {
            return None;
        };
        let suppression = Suppression::new(SuppressionKind::Pragma, Some(reason));
        (rules.is_empty() || rules.contains(&rule))
            .then(|| (*action == "disable").then_some(suppression))
    })?
}
