//! The view for a person at a terminal, in the manner of rustc.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet, Title};
use prg_schema::facts::Direction;
use prg_schema::report::{FlowStep, RuleId, Unproved};
use prg_schema::source::Span;

use super::excerpt::{self, Context, Lines, Window};
use crate::analysis::Stall;
use crate::report::{Results, fails};
use crate::wording::{self, CLAIM, printable};

const CONTEXT: Context = Context {
    before: 0,
    after: 0,
    between: 5,
};
/// A longer line is minified code, which is slow to lay out and no help to read.
const MAX_LINE_BYTES: usize = 2000;

/// The results that fail the run, with colour codes for the output stream to keep or drop.
pub fn failures(results: &Results<'_>, bundle: &Path) -> String {
    let mut lines = Lines::new(results.subject);
    let mut text = String::new();
    let report = &results.report;
    for finding in report.findings.iter().filter(|it| fails(&it.standing)) {
        let certificate = bundle.join(&finding.derivation.artifact);
        let group = stall(results.stall(&finding.claim), &mut lines)
            .element(remark(
                "note",
                &format!("{CLAIM}; replay it with prg-verify"),
            ))
            .element(remark("certificate", &certificate.to_string_lossy()));
        text += &render(group);
    }
    for it in report.unproved.iter().filter(|it| fails(&it.standing)) {
        text += &render(unproved(it, &mut lines));
    }
    text
}

pub(super) fn render(group: Group<'_>) -> String {
    Renderer::styled().render(&[group]) + "\n\n"
}

pub(super) fn stall(stall: &Stall, lines: &mut Lines<'_>) -> Group<'static> {
    let claim = &stall.claim;
    let steps = (1..).zip(&claim.flow).map(|(number, step)| FlowStep {
        label: format!("({number}) {}", step.label),
        ..step.clone()
    });
    // The finding's own place comes first, so that it is the one which an editor opens.
    let place = marker(&claim.path, claim.span);
    let steps: Vec<_> = [place].into_iter().chain(steps).collect();

    let state = stall.verified.state().join(", ");
    let assumptions = stall.verified.assumptions().iter();
    Group::with_title(title(claim.rule, &claim.message))
        .elements(source(&steps, lines))
        .element(remark(
            "state",
            if state.is_empty() { "any" } else { &state },
        ))
        .elements(assumptions.map(|it| remark("assumes", &it.to_string())))
        .element(remark("help", &hint(stall)))
}

fn hint(stall: &Stall) -> String {
    let goal = match &stall.verified.conclusion().measure {
        Some((measure, true)) => match measure.direction {
            Direction::Increase => format!("increase '{}'", measure.text),
            Direction::Decrease => format!("decrease '{}'", measure.text),
            Direction::Change => format!("change '{}'", measure.text),
        },
        Some((measure, false)) => format!("reach the test of '{}'", measure.text),
        None if stall.claim.rule == RuleId::Prg002 => {
            return "make this call reach another member, or pass it something smaller".to_owned();
        }
        None => "change what the exit tests read".to_owned(),
    };
    format!("make this path {goal}, or end it with break, return or throw")
}

fn unproved(unproved: &Unproved, lines: &mut Lines<'_>) -> Group<'static> {
    Group::with_title(title(unproved.rule, &unproved.message))
        .elements(source(&[marker(&unproved.path, unproved.span)], lines))
        .element(remark("help", wording::skip_remedy(unproved.reason)))
}

fn title(rule: RuleId, message: &str) -> Title<'static> {
    let title = Level::ERROR.primary_title(printable(message).into_owned());
    title.id(rule.to_string())
}

pub(super) fn remark(name: &'static str, text: &str) -> Element<'static> {
    let level = Level::NOTE.with_name(name);
    level.message(printable(text).into_owned()).into()
}

/// A step that only points at a place.
pub(super) fn marker(path: &str, span: Span) -> FlowStep {
    FlowStep {
        path: path.into(),
        span,
        depth: 0,
        label: String::new(),
    }
}

/// The source lines of the steps with their labels. The first step is the primary one.
pub(super) fn source(steps: &[FlowStep], lines: &mut Lines<'_>) -> Vec<Element<'static>> {
    let mut elements = Vec::new();
    for window in excerpt::windows(steps, &CONTEXT) {
        match snippet(&window, steps, lines) {
            Some(snippet) => elements.push(snippet),
            None => return without_source(steps),
        }
    }
    elements
}

fn snippet(
    window: &Window<'_>,
    steps: &[FlowStep],
    lines: &mut Lines<'_>,
) -> Option<Element<'static>> {
    let primary = steps.first().filter(|step| window.holds(step));
    let (mut text, mut annotations) = (String::new(), Vec::new());
    for (number, line) in lines.get(window) {
        if line.len() > MAX_LINE_BYTES {
            return None;
        }
        let line = printable(line);
        let is_here = |step: &&FlowStep| window.holds(step) && step.span.line == number;
        for step in steps.iter().filter(is_here) {
            let kind = match primary.is_some_and(|it| it.span == step.span) {
                true => AnnotationKind::Primary,
                false => AnnotationKind::Context,
            };
            let bytes = excerpt::bytes_in(&line, step.span);
            let annotation = kind.span(text.len() + bytes.start..text.len() + bytes.end);
            let label = Some(printable(&step.label).into_owned()).filter(|it| !it.is_empty());
            annotations.push(annotation.label(label));
        }
        text += &line;
        text += "\n";
    }
    let snippet = Snippet::source(text).line_start(*window.lines.start() as usize);
    let snippet = snippet
        .path(printable(window.path).into_owned())
        .fold(false);
    (!annotations.is_empty()).then(|| snippet.annotations(annotations).into())
}

/// For lines that are too long, and for OwnIR, whose files need not be at hand.
fn without_source(steps: &[FlowStep]) -> Vec<Element<'static>> {
    let element = |step: &FlowStep| match (&*step.label, step.span.line) {
        ("", line) => {
            let origin = Origin::path(printable(&step.path).into_owned());
            origin.line(line as usize).into()
        }
        (label, line) => remark("step", &format!("{label}, at {}:{line}", step.path)),
    };
    steps.iter().map(element).collect()
}
