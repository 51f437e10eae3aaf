//! `--explain`: why one loop or recursion got its verdict.

use annotate_snippets::{Element, Group, Level};
use prg_frontend::declared;
use prg_schema::facts::{Effect, Op};
use prg_schema::report::SkipReason;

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
                .elements(obstacle.as_ref().and_then(|it| contract(subject, site, it)))
                .element(remark("help", wording::skip_remedy(*reason)))
        }
    })
}

fn hindrances(obstacle: &Obstacle) -> impl Iterator<Item = Element<'static>> {
    let blame = obstacle.blame.iter().map(|it| remark("blocked by", it));
    blame.chain(summaries(&obstacle.summaries))
}

/// The entry that would describe the call in a loop's way.
fn contract(subject: &dyn Subject, site: &Site, obstacle: &Obstacle) -> Option<Element<'static>> {
    let (blame, head) = (obstacle.blame.as_ref()?, site.head.as_ref().ok()?);
    let method = &subject.program().method(&head.method)?.method;
    let blocks = &method.loops.get(head.loop_index? as usize)?.blocks;
    let ops = blocks
        .iter()
        .flat_map(|&id| &method.blocks[id as usize].ops);
    // A guard's own property can be to blame, but only a call that changes it can have a contract.
    let calls = ops.filter_map(|op| match op {
        Op::Outside(_, Effect::Call | Effect::Input | Effect::Anything, name, _) => Some(name),
        _ => None,
    });
    let callee = calls.min_by_key(|&name| name != blame).unwrap_or(blame);
    let is_wanted = matches!(
        obstacle.reason,
        SkipReason::OpaqueGuard | SkipReason::OpaqueMutation
    );
    Some(remark(
        "contract",
        &declared::template(callee).filter(|_| is_wanted)?,
    ))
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
