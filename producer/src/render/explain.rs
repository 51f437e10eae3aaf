//! `--explain`: why one loop or recursion got its verdict.

use annotate_snippets::{Element, Group, Level};

use super::excerpt::Lines;
use super::terminal::{self, remark};
use crate::analysis::{Decision, Site, Subject};
use crate::progress::{Obstacle, Summary};
use crate::wording::{self, CLAIM, keyword, printable};

pub fn verdict(subject: &dyn Subject, site: &Site, decision: &Decision) -> String {
    let mut lines = Lines::new(subject);
    let mut heading = |name: &'static str, text: String| {
        let level = Level::NOTE.with_name(name);
        let place = terminal::marker(&site.path, site.span);
        Group::with_title(level.primary_title(printable(&text).into_owned()))
            .elements(terminal::source(&[place], &mut lines))
    };
    terminal::render(match decision {
        Decision::Stall(stall, obstacle) => terminal::stall(stall, &mut lines)
            .elements(summaries(&obstacle.summaries))
            .element(remark("rules", &stall.verified.rule_chain().join(", ")))
            .element(remark("verdict", &format!("stall, a {CLAIM}"))),
        Decision::Progress(proof) => {
            let text = format!("every way back moves '{}' towards a bound", proof.measure);
            let assumptions = proof.assumptions.iter();
            heading("progress", text)
                .elements(summaries(&proof.summaries))
                .elements(assumptions.map(|it| remark("assumes", &it.to_string())))
                .element(remark("note", "this verdict has no certificate"))
        }
        Decision::Skipped(reason, obstacle) => {
            let text = format!("{} ({})", wording::skip_cause(*reason), keyword(reason));
            heading("skipped", text)
                .elements(obstacle.iter().flat_map(hindrances))
                .element(remark("help", wording::skip_remedy(*reason)))
        }
    })
}

fn hindrances(obstacle: &Obstacle) -> impl Iterator<Item = Element<'static>> {
    let blame = obstacle.blame.iter().map(|it| remark("blocked by", it));
    blame.chain(summaries(&obstacle.summaries))
}

/// One line for each callee and measure, with all of its outcomes.
fn summaries(summaries: &[Summary]) -> impl Iterator<Item = Element<'static>> {
    let groups = summaries.chunk_by(|a, b| (&a.callee, &a.measure) == (&b.callee, &b.measure));
    groups.map(|group| {
        let outcome = |it: &Summary| format!("{} => {}", keyword(it.outcome), it.advance);
        let outcomes = group.iter().map(outcome).collect::<Vec<_>>().join(", ");
        let (callee, measure) = (&group[0].callee, &group[0].measure);
        remark("summary", &format!("{callee} on '{measure}': {outcomes}"))
    })
}
