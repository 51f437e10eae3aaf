//! Picks the source lines that show a finding.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use prg_schema::report::FlowStep;
use prg_schema::source::Span;

use crate::analysis::Subject;

/// Splits each file into lines once, however many findings it holds.
pub struct Lines<'s> {
    subject: &'s dyn Subject,
    files: BTreeMap<String, Vec<&'s str>>,
}

/// Consecutive lines of one file.
pub struct Window<'f> {
    pub path: &'f str,
    pub lines: RangeInclusive<u32>,
}

/// How many lines around the steps a view has room for.
pub struct Context {
    pub before: u32,
    pub after: u32,
    /// Steps that are at most this far apart share a window.
    pub between: u32,
}

impl<'s> Lines<'s> {
    pub fn new(subject: &'s dyn Subject) -> Self {
        Self {
            subject,
            files: BTreeMap::new(),
        }
    }

    /// The window's lines with their numbers, as far as the file has them.
    pub fn get(&mut self, window: &Window<'_>) -> impl Iterator<Item = (u32, &'s str)> {
        let subject = self.subject;
        let split = || Vec::from_iter(subject.text(window.path).unwrap_or_default().lines());
        let lines = &*self.files.entry(window.path.into()).or_insert_with(split);
        let numbers = window.lines.clone();
        numbers.map_while(|number| Some((number, *lines.get(number.checked_sub(1)? as usize)?)))
    }
}

impl Window<'_> {
    pub fn holds(&self, step: &FlowStep) -> bool {
        self.path == &*step.path && self.lines.contains(&step.span.line)
    }
}

/// The windows that hold all steps, in the order in which the flow first enters them.
pub fn windows<'f>(flow: &'f [FlowStep], context: &Context) -> Vec<Window<'f>> {
    let places: BTreeSet<_> = flow.iter().map(|it| (&*it.path, it.span.line)).collect();
    let mut windows: Vec<Window<'f>> = Vec::new();
    let mut previous = 0;
    for (path, line) in places {
        let end = line.saturating_add(context.after);
        match windows.last_mut() {
            Some(last) if last.path == path && line - previous <= context.between => {
                last.lines = *last.lines.start()..=end;
            }
            _ => windows.push(Window {
                path,
                lines: line.saturating_sub(context.before).max(1)..=end,
            }),
        }
        previous = line;
    }
    windows.sort_by_cached_key(|window| flow.iter().position(|step| window.holds(step)));
    windows
}

/// The bytes that a span covers in the line on which it starts.
pub fn bytes_in(line: &str, span: Span) -> Range<usize> {
    let offset = |column: u32| {
        let mut next_column = 1;
        let found = line.char_indices().find(|(_, character)| {
            let is_reached = next_column >= column as usize;
            next_column += character.len_utf16();
            is_reached
        });
        found.map_or(line.len(), |(offset, _)| offset)
    };
    let start = offset(span.column);
    let end = match span.end_line == span.line {
        true => offset(span.end_column),
        false => line.trim_end().len(),
    };
    start..end.max(start)
}
