//! Forgeries that only an auditor's own facts or source can show.

use std::collections::BTreeMap;

use prg_schema::cbor;
use prg_schema::digest::Digest;
use prg_schema::extraction::Extraction;

use super::Cases;
use crate::draft::*;

pub const FACTS: &str = "inputs/facts.cbor";
const SOURCE: &str = "inputs/source";
const WORKER: &[u8] = include_bytes!("../../../../certificates/inputs/source/Worker.cs");

/// The loop of `Worker.cs`, with its queue in `a`.
pub fn worker() -> Draft {
    let can_execute = Op::Outside(Some(FLAG), Effect::Query, "CanExecute".into(), vec![var(B)]);
    let peek = method(
        "Peek",
        1,
        [block(
            [load(B, A, "Queue.first")],
            Exit::Return(Some(var(B))),
        )],
    );
    let dequeue = [
        Op::Binary(I, BinaryOp::Sub, var(I), num(1)),
        store(A, "Queue.Count", var(I)),
    ];
    let blocks = [
        block(
            [load(I, A, "Queue.Count")],
            Exit::Branch(Test(num(0), Relation::Lt, var(I)), 1, 4),
        ),
        block(
            [call(B, "Peek", [var(A)]), can_execute],
            Exit::Branch(equals(FLAG, 0), 2, 3),
        ),
        block([], Exit::Jump(0)),
        block(dequeue, Exit::Jump(0)),
        block([], Exit::Return(None)),
    ];
    graph(blocks, [0, 1, 2, 3])
        .method(Method {
            origin: Origin::Catalogue,
            ..peek
        })
        .measure(I, Direction::Decrease, 0)
        .mark(MAIN, (2, 0), MarkKind::Branch, "!CanExecute(job)")
        .mark(MAIN, (2, 0), MarkKind::Jump, "continue")
        .objects(["Node", "Leaf"])
        .arguments([Ref(1)])
        .cell(field(1, "Queue.Count"), Int(1))
        .cell(field(1, "Queue.first"), Ref(2))
        .query("CanExecute", [Ref(2)], Int(0))
        .local(A, Ref(1))
        .keep(field(1, "Queue.Count"), Int(1))
        .keep(field(1, "Queue.first"), Ref(2))
        .path([0, 1, 2])
        .outcome("Peek", Outcome::Returns)
        .with(|body| {
            body.facts.methods[0].loops[0].measures[0].text = "queue.Count".into();
            let source = &mut body.sources[0];
            (source.path, source.title) = ("Worker.cs".into(), "Worker.Drain(Queue<Job>)".into());
            (source.span, source.loops[0]) = (line(3), line(5));
            (source.marks[0].span, source.marks[1].span) = (line(8), line(9));
            source.locals = vec![(A, "queue".into()), (B, "job".into())];
            body.files.push(SourceFile {
                path: source.path.clone(),
                digest: Digest::of_source(WORKER),
            });
        })
}

/// A facts file with the units of these bodies.
pub fn facts_file(bodies: &[Body]) -> Vec<u8> {
    fn union<'a, T>(units: impl Iterator<Item = &'a T>, name: fn(&T) -> &Name) -> Vec<&'a T> {
        BTreeMap::from_iter(units.map(|unit| (name(unit), unit)))
            .into_values()
            .collect()
    }
    let classes = union(bodies.iter().flat_map(|it| &it.facts.classes), |it| {
        &it.name
    });
    let methods = union(bodies.iter().flat_map(|it| &it.facts.methods), |it| {
        &it.name
    });
    let sources = union(bodies.iter().flat_map(|it| &it.sources), |it| &it.method);
    cbor::encode(&Extraction::new(classes, methods, sources)).unwrap()
}

pub fn add(cases: &mut Cases) {
    let (facts, source, both) = (
        [Some(FACTS), None],
        [None, Some(SOURCE)],
        [Some(FACTS), Some(SOURCE)],
    );
    cases.valid("continue-bypasses-dequeue", worker());
    cases.valid("audit-of-facts-and-source", worker()).inputs = both;

    let moved = worker().forge(|body| body.sources[0].loops[0] = line(50));
    cases
        .valid("audit-of-facts-after-lines-moved", moved.clone())
        .inputs = facts;
    cases.reject("forged-line", "OtherFacts", moved).inputs = both;

    let mut forged = |name, error, inputs, change: fn(&mut Body)| {
        let bytes = worker().forge(change);
        assert!(
            prg_verifier::verify(&bytes).is_ok(),
            "{name} is sound over its own facts"
        );
        cases.reject(name, error, bytes).inputs = inputs;
    };
    forged("forged-method", "OtherFacts", facts, |it| {
        it.facts.methods[0].blocks[3].ops.clear()
    });
    forged("forged-class", "OtherFacts", facts, |it| {
        it.facts.classes[0].immutable = true
    });
    forged("forged-path", "OtherFacts", facts, |it| {
        it.sources[0].path = "Other.cs".into()
    });
    forged("forged-title", "OtherFacts", facts, |it| {
        it.sources[0].title = "Other".into()
    });
    forged("forged-extra-method", "OtherFacts", facts, |it| {
        it.facts.methods.push(returning("Zero", num(0)))
    });
    forged("forged-extra-source", "OtherFacts", facts, |it| {
        it.sources.push(MethodSource {
            method: "Peek".into(),
            loops: vec![],
            ..it.sources[0].clone()
        });
    });
    forged("source-with-other-text", "OtherSource", source, |it| {
        it.files[0].digest = Digest::of(b"other")
    });
    forged("source-without-digest", "OtherSource", source, |it| {
        it.files.clear()
    });
    forged("source-outside-the-folder", "OtherSource", source, |it| {
        it.files[0].path = "../source/Worker.cs".into();
        it.sources[0].path = it.files[0].path.clone();
    });
}
