//! The finding that a verified certificate yields. The producer reports it and the gate expects it,
//! so the two cannot drift apart.

mod flow;
mod words;

use prg_schema::certificate::{SCHEMA, VOCABULARY};
use prg_schema::digest::Digest;
use prg_schema::facts::{Direction, Method, Name};
use prg_schema::report::{Claim, DERIVATIONS_FOLDER, Derivation, FlowStep};
use prg_schema::source::{MethodSource, Span};

use crate::Verified;
use flow::Marks;

const FINGERPRINT_DIGITS: usize = 32;

impl Verified {
    pub fn claim(&self) -> Claim {
        let conclusion = self.conclusion();
        let (method, source) = self.head();
        let marks = Marks::new(&self.body().sources);
        let index = conclusion.head.loop_index.map(|index| index as usize);
        let header = index.map(|index| source.loops[index]);
        let (path, span) = match (header, marks.last_call(&self.cycle().open_calls)) {
            (None, Some(call)) => call,
            _ => (&source.path, header.unwrap_or(source.span)),
        };

        let route = marks.route(&self.cycle().events, &self.cycle().open_calls);
        let (message, opening, closing) = match header {
            Some(_) => self.loop_words(&route),
            None => recursion_words(&source.title, &route),
        };
        let mut flow = vec![step(
            &source.path,
            header.unwrap_or(source.span),
            0,
            opening,
        )];
        flow.extend(marks.steps(&self.cycle().events));
        flow.extend(closing.into_iter().map(|label| step(path, span, 0, label)));

        let key = index.map_or("", |index| &method.loops[index].key);
        let rule = conclusion.rule.to_string();
        let identity = [&rule, &*source.path, &*source.title, key].join("\0");
        Claim {
            rule: conclusion.rule,
            path: path.clone(),
            span,
            method: source.title.clone(),
            resource: conclusion
                .measure
                .as_ref()
                .map(|(measure, _)| measure.text.clone()),
            message,
            fingerprint: Digest::of(identity.as_bytes()).hex()[..FINGERPRINT_DIGITS].to_owned(),
            flow,
        }
    }

    pub fn derivation(&self) -> Derivation {
        let digest = self.certificate_digest();
        Derivation {
            schema: SCHEMA.to_owned(),
            rule_vocab: VOCABULARY.to_owned(),
            artifact: format!("{DERIVATIONS_FOLDER}/blake3-{}.cbor", digest.hex()),
            certificate_digest: digest.clone(),
            facts_digest: self.body().facts_digest.clone(),
            conclusion_digest: self.conclusion().digest.clone(),
        }
    }

    /// The kernel has checked that both are cited, in order, and that they have the head's loop.
    fn head(&self) -> (&Method, &MethodSource) {
        let (name, body) = (&self.conclusion().head.method, self.body());
        let method = body
            .facts
            .methods
            .partition_point(|method| method.name < *name);
        let source = body.sources.partition_point(|source| source.method < *name);
        (&body.facts.methods[method], &body.sources[source])
    }

    /// The message, the flow's first label and its last ones.
    fn loop_words(&self, route: &str) -> (String, String, Vec<String>) {
        let start = "loop can repeat without progress:";
        let path = format!("the path loop header{route} -> loop header");
        let end = "break, or use a bounded retry policy.";
        let back_edge = "back-edge to the loop header".to_owned();
        let Some((measure, is_tested)) = &self.conclusion().measure else {
            let fault = "neither changes what controls the loop nor exits it";
            let message = format!("{start} {path} {fault}. Change that state on this path, {end}");
            let closing = vec![back_edge, "the state is unchanged".to_owned()];
            return (message, "loop header".to_owned(), closing);
        };
        let name = format!("'{}'", measure.text);
        let (verb, hint) = match measure.direction {
            Direction::Decrease => ("decreases", "Remove/advance the item".to_owned()),
            Direction::Increase => ("increases", format!("Advance {name} on this path")),
            Direction::Change => ("changes", format!("Update {name} on this path")),
        };
        let (fault, result) = match (is_tested, self.body().witness.n_rounds) {
            (false, _) => (format!("neither tests {name} nor exits"), "is never tested"),
            (true, 1) => (format!("neither {verb} {name} nor exits"), "is unchanged"),
            _ => (
                format!("brings {name} back to an earlier value and never exits"),
                "is back where it was",
            ),
        };
        let message =
            format!("{start} {name} controls the loop, but {path} {fault} the loop. {hint}, {end}");
        (
            message,
            format!("loop guard depends on {name}"),
            vec![back_edge, format!("{name} {result}")],
        )
    }
}

fn recursion_words(title: &str, route: &str) -> (String, String, Vec<String>) {
    let message = format!(
        "recursion can repeat without progress: the path method entry{route} -> method entry \
         re-enters '{title}' in the same state. Change an argument or the state before the call, \
         or call the member that was meant."
    );
    (
        message,
        "method entry".to_owned(),
        vec!["re-enters in the same state".to_owned()],
    )
}

fn step(path: &Name, span: Span, depth: u32, label: String) -> FlowStep {
    FlowStep {
        path: path.clone(),
        span,
        depth,
        label,
    }
}
