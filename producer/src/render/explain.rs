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
            .elements(obstacle.summaries.iter().map(summary))
            .element(remark("rules", &stall.verified.rule_chain().join(", ")))
            .element(remark("verdict", &format!("stall, a {CLAIM}"))),
        Decision::Progress(proof) => {
            let text = format!("every way back moves '{}' towards a bound", proof.measure);
            let assumptions = proof.assumptions.iter();
            heading("progress", text)
                .elements(proof.summaries.iter().map(summary))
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
    blame.chain(obstacle.summaries.iter().map(summary))
}

fn summary(summary: &Summary) -> Element<'static> {
    let (outcome, advance) = (keyword(summary.outcome), summary.advance);
    let (callee, measure) = (&summary.callee, &summary.measure);
    let text = format!("{callee}: {outcome} => {advance}, for '{measure}'");
    remark("summary", &text)
}
