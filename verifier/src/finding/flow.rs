//! The cycle in the source's words: the side table's marks that its events passed.

use std::collections::BTreeMap;

use prg_schema::certificate::Outcome;
use prg_schema::facts::{BlockId, Name};
use prg_schema::report::FlowStep;
use prg_schema::source::{Mark, MarkKind, MethodSource, Span};

use super::step;
use crate::kernel::{Event, Site};

const MAX_FLOW_STEPS: usize = 48;
const MAX_ROUTE_MARKS: usize = 8;

/// A mark, with the path of its file.
type Placed<'a> = (&'a Name, &'a Mark);

pub struct Marks<'a>(BTreeMap<(&'a str, BlockId, u32), Vec<Placed<'a>>>);

impl<'a> Marks<'a> {
    pub fn new(sources: &'a [MethodSource]) -> Self {
        let mut marks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for source in sources {
            for mark in &source.marks {
                let site = (&*source.method, mark.block, mark.op);
                marks.entry(site).or_default().push((&source.path, mark));
            }
        }
        Self(marks)
    }

    fn at(&self, site: &'a Site) -> impl Iterator<Item = Placed<'a>> {
        self.0
            .get(&(&*site.method, site.block, site.op))
            .into_iter()
            .flatten()
            .copied()
    }

    fn call_at(&self, site: &'a Site) -> Option<Placed<'a>> {
        self.at(site).find(|(_, mark)| mark.kind == MarkKind::Call)
    }

    /// The place of the innermost of these calls that is written in the source.
    pub fn last_call(&self, calls: &'a [Site]) -> Option<(&'a Name, Span)> {
        let (path, mark) = calls.iter().rev().find_map(|site| self.call_at(site))?;
        Some((path, mark.span))
    }

    /// The head frame's branches and jumps, then the calls that lead on, each after ` -> `.
    pub fn route(&self, events: &'a [Event], open_calls: &'a [Site]) -> String {
        let own = events
            .iter()
            .filter(|event| event.depth == 0 && event.outcome.is_none());
        let turns = own.flat_map(|event| self.at(&event.site));
        let turns =
            turns.filter(|(_, mark)| matches!(mark.kind, MarkKind::Branch | MarkKind::Jump));
        let calls = open_calls.iter().filter_map(|site| self.call_at(site));
        let mut texts: Vec<&str> = turns.chain(calls).map(|(_, mark)| &*mark.text).collect();
        if texts.len() > MAX_ROUTE_MARKS {
            texts.splice(
                MAX_ROUTE_MARKS / 2..texts.len() - MAX_ROUTE_MARKS / 2,
                ["..."],
            );
        }
        texts.iter().flat_map(|text| [" -> ", text]).collect()
    }

    pub fn steps(&self, events: &'a [Event]) -> Vec<FlowStep> {
        let mut steps: Vec<(&Name, &Mark, &Event)> = Vec::new();
        for event in events {
            if event.outcome.is_none() {
                steps.extend(self.at(&event.site).map(|(path, mark)| (path, mark, event)));
            } else if let Some((path, call)) = self.call_at(&event.site) {
                // A call with no step inside is told by its outcome alone, if that says anything.
                let is_start = |last: &mut (_, &Mark, &Event)| {
                    std::ptr::eq(last.1, call) && last.2.outcome.is_none()
                };
                if steps.pop_if(is_start).is_none() || event.outcome != Some(Outcome::Returns) {
                    steps.push((path, call, event));
                }
            }
        }
        // A long flow loses its deepest steps first, and then its middle.
        let mut depths: Vec<_> = steps.iter().map(|(.., event)| event.depth).collect();
        depths.sort_unstable();
        if let Some(too_deep) = depths.get(MAX_FLOW_STEPS) {
            steps.retain(|(.., event)| event.depth < *too_deep || event.depth == 0);
        }
        let told = |(path, mark, event): (_, &Mark, &Event)| {
            step(path, mark.span, event.depth, label(mark, event))
        };
        let mut steps: Vec<_> = steps.into_iter().map(told).collect();
        if steps.len() > MAX_FLOW_STEPS {
            steps.drain(MAX_FLOW_STEPS / 2..steps.len() - MAX_FLOW_STEPS / 2);
            steps[MAX_FLOW_STEPS / 2].label.insert_str(0, "... ");
        }
        steps
    }
}

fn label(mark: &Mark, event: &Event) -> String {
    let ending = match event.outcome {
        None if mark.kind == MarkKind::Call => return format!("calls {}", mark.text),
        None => return mark.text.to_string(),
        Some(Outcome::True) => "returned true",
        Some(Outcome::False) => "returned false",
        Some(Outcome::Zero) => "returned 0",
        Some(Outcome::Positive) => "returned a positive number",
        Some(Outcome::Negative) => "returned a negative number",
        Some(Outcome::Null) => "returned null",
        Some(Outcome::Returns) => "returned",
        Some(Outcome::Throws) => "threw",
    };
    format!("{} {ending}", mark.text)
}
