//! Valid certificates whose point is their finding, which `expected.json` spells out.

use super::{Cases, worker};
use crate::draft::*;

/// `while (reader.Position < reader.Length) { if (!TryReadNode(reader)) continue; }`
fn reader() -> Draft {
    let blocks = [
        block(
            [load(I, A, "Reader.Position")],
            Exit::Branch(Test(var(I), Relation::Lt, num(1)), 1, 3),
        ),
        block(
            [call(FLAG, "TryReadNode", [])],
            Exit::Branch(equals(FLAG, 0), 2, 0),
        ),
        block([], Exit::Jump(0)),
        block([], Exit::Return(None)),
    ];
    graph(blocks, [0, 1, 2])
        .method(returning("TryReadNode", num(0)))
        .measure(I, Direction::Increase, 0)
        .with(|it| it.facts.methods[0].loops[0].measures[0].text = "reader.Position".into())
        .mark(MAIN, (1, 0), MarkKind::Call, "TryReadNode")
        .mark(MAIN, (2, 0), MarkKind::Jump, "continue")
        .mark("TryReadNode", (0, 0), MarkKind::Branch, "tag != Node")
        .mark("TryReadNode", (0, 0), MarkKind::Return, "return false")
        .objects(["Node"])
        .cell(field(1, "Reader.Position"), Int(0))
        .local(A, Ref(1))
        .keep(field(1, "Reader.Position"), Int(0))
        .path([0, 1, 2])
        .outcome("TryReadNode", Outcome::False)
}

/// Values of each kind, under names of each kind.
fn stateful() -> Draft {
    let cells = [
        (field(0, "Acme.Options.Strict"), Int(1)),
        (Cell(1, Key::Length), Int(60)),
        (element(1, 0), Int(60)),
        (element(1, 1), Int(10)),
        (field(2, "Acme.Node.Parent"), Ref(2)),
        (field(2, "Acme.Node.Child"), Null),
        (element(2, 0), Int(60)),
    ];
    let ops = [
        set(FLAG, 1),
        set(I, -1),
        Op::AddressOf(POINTER, Place::Element(B, num(0))),
    ];
    let draft = stem(ops)
        .objects(["Text", "Node"])
        .local(A, Ref(1))
        .local(B, Ref(2));
    let draft = draft
        .local(FLAG, Int(1))
        .local(I, Int(-1))
        .local(POINTER, Address(element(2, 0)));
    cells.into_iter().fold(draft, |draft, (cell, value)| {
        draft.cell(cell.clone(), value.clone()).keep(cell, value)
    })
}

/// Marks each of a block's first operations as a branch.
fn branching(draft: Draft, method: &str, block: BlockId, n_marks: u32) -> Draft {
    (0..n_marks).fold(draft, |it, op| {
        it.mark(method, (block, op), MarkKind::Branch, &format!("b{op}"))
    })
}

pub fn add(cases: &mut Cases) {
    cases.valid("helper-fails-without-consuming", reader());
    cases.valid(
        "declared-contract",
        reader().with(|it| it.facts.methods[1].origin = Origin::Declared),
    );
    cases.valid(
        "exit-test-is-bypassed",
        stem([]).measure(I, Direction::Increase, 7),
    );
    cases.valid("state-in-source-words", stateful());
    cases.valid(
        "repeated-cycle-is-told-once",
        worker().rounds(3).path([0, 1, 2].repeat(3)),
    );

    let outcomes = [
        ("True", FLAG, num(1), Outcome::True),
        ("False", FLAG, num(0), Outcome::False),
        ("Zero", I, num(0), Outcome::Zero),
        ("Positive", A, num(1), Outcome::Positive),
        ("Negative", I, num(-1), Outcome::Negative),
        ("Null", NODE, Operand::Null, Outcome::Null),
        ("Unknown", FLAG, var(K), Outcome::Returns),
    ];
    let calls = outcomes
        .iter()
        .map(|(name, local, ..)| call(*local, name, []));
    let mut draft = looping([], Vec::from_iter(calls.chain([call(None, "Zero", [])])));
    for ((name, _, operand, outcome), op) in outcomes.into_iter().zip(0..) {
        draft = draft
            .method(returning(name, operand))
            .outcome(name, outcome)
            .mark(MAIN, (1, op), MarkKind::Call, name);
    }
    cases.valid(
        "calls-of-every-outcome",
        draft.outcome("Zero", Outcome::Returns),
    );

    let forward = |name, callee| method(name, 0, [block([call(None, callee, [])], Exit::Halt)]);
    let mutual = recursive([
        block([], Exit::Jump(1)),
        block([call(None, "Other", [])], Exit::Halt),
    ])
    .method(forward("Other", "Dispatch"))
    .method(forward("Dispatch", MAIN))
    .mark(MAIN, (1, 0), MarkKind::Branch, "width > 0")
    .mark(MAIN, (1, 0), MarkKind::Call, "Other")
    .mark("Other", (0, 0), MarkKind::Call, "Main")
    .path([0, 1]);
    cases.valid("mutual-recursion", mutual);

    let busy = |n_ops| vec![set(I, 0); n_ops];
    let deep = |ops: Vec<Op>, n_marks| {
        let draft = looping([], [call(None, "Long", [])])
            .method(method("Long", 0, [block(ops, Exit::Return(None))]))
            .mark(MAIN, (1, 0), MarkKind::Call, "Long")
            .outcome("Long", Outcome::Returns);
        branching(draft, "Long", 0, n_marks)
    };
    cases.valid("long-flow-loses-its-deepest-steps", deep(busy(47), 47));
    let deeper = deep(vec![call(None, "Zero", []); 46], 46).method(returning("Zero", num(0)));
    cases.valid(
        "long-flow-keeps-the-depths-that-just-fit",
        branching(deeper, "Zero", 0, 1),
    );
    cases.valid(
        "long-flow-loses-its-middle",
        branching(looping([], busy(49)), MAIN, 1, 49),
    );
    let elements = (0..30).fold(
        stem([]).objects(["Node"]).local(A, Ref(1)),
        |draft, index| {
            draft
                .cell(element(1, index), Int(0))
                .keep(element(1, index), Int(0))
        },
    );
    let reading = stem(vec![outside(Effect::Input, []); 9]);
    cases.valid(
        "long-list-of-answers-is-cut-short",
        (0..9).fold(reading, |it, byte| it.answer(Int(byte))),
    );
    cases.valid("long-state-is-cut-short", elements);
}

#[test]
fn the_queue_loop_gets_the_documented_message() {
    let verified = prg_verifier::verify(&Vec::from(worker())).unwrap();
    assert_eq!(
        verified.claim().message,
        "loop can repeat without progress: 'queue.Count' controls the loop, but the path loop \
         header -> !CanExecute(job) -> continue -> loop header neither decreases 'queue.Count' nor \
         exits the loop. Remove/advance the item, break, or use a bounded retry policy."
    );
    assert_eq!(verified.state(), ["queue.Count = 1"]);
}

#[test]
fn the_flow_goes_through_the_callee() {
    let flow = prg_verifier::verify(&Vec::from(reader()))
        .unwrap()
        .claim()
        .flow;
    let steps = Vec::from_iter(flow.iter().map(|it| (&*it.path, it.depth, &*it.label)));
    let expected = [
        ("Main.cs", 0, "loop guard depends on 'reader.Position'"),
        ("Main.cs", 0, "calls TryReadNode"),
        ("TryReadNode.cs", 1, "tag != Node"),
        ("TryReadNode.cs", 1, "return false"),
        ("Main.cs", 0, "TryReadNode returned false"),
        ("Main.cs", 0, "continue"),
        ("Main.cs", 0, "back-edge to the loop header"),
        ("Main.cs", 0, "'reader.Position' is unchanged"),
    ];
    assert_eq!(steps, expected);
}
