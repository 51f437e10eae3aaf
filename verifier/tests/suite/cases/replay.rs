//! The entry state, the way to the head, and the way round.

use super::Cases;
use crate::draft::*;

pub fn add(cases: &mut Cases) {
    add_entry(cases);
    add_stem(cases);
    add_cycle(cases);
}

fn add_entry(cases: &mut Cases) {
    let entry = || stem([]).objects(["Node"]);
    let length = Cell(1, Key::Length);
    let possible = entry()
        .cell(length.clone(), Int(i32::MAX.into()))
        .cell(field(0, "S"), Address(element(1, 0)))
        .cell(field(1, "f"), Address(field(0, "S")))
        .cell(field(1, "g"), Unknown);
    cases.valid("entry-state-with-addresses", possible);
    cases.reject(
        "entry-object-of-abstract-class",
        "AbstractClass",
        stem([]).objects(["Shape"]),
    );
    cases.reject(
        "entry-object-of-uncited-class",
        "MissingUnit",
        stem([]).objects(["Other"]),
    );
    cases.reject(
        "entry-method-is-not-cited",
        "MissingUnit",
        entry().with(|it| it.witness.entry = "Other".into()),
    );
    cases.reject(
        "entry-lacks-an-argument",
        "WrongArity",
        entry().with(|it| it.witness.arguments.clear()),
    );
    let byte = stem([])
        .arguments([Int(256)])
        .with(|it| it.facts.methods[0].locals[0] = Type::Int(IntType::U8));
    cases.reject("entry-argument-out-of-range", "TypeMismatch", byte);
    cases.reject(
        "entry-cell-given-twice",
        "DuplicateCell",
        entry()
            .cell(length.clone(), Int(1))
            .cell(length.clone(), Int(1)),
    );
    for (name, cell, value) in [
        ("entry-length-is-negative", length.clone(), Int(-1)),
        ("entry-length-is-too-large", length, Int(1 << 31)),
        ("entry-cell-is-a-local", Cell(1, Key::Local(0)), Int(0)),
        ("entry-cell-of-a-later-object", field(2, "f"), Int(0)),
    ] {
        cases.reject(name, "ImpossibleCell", entry().cell(cell, value));
    }
    for (name, value) in [
        ("entry-refers-to-the-statics", Ref(0)),
        ("entry-refers-to-a-later-object", Ref(2)),
        (
            "entry-has-an-address-in-a-later-object",
            Address(field(2, "f")),
        ),
        (
            "entry-has-the-address-of-a-local",
            Address(Cell(1, Key::Local(0))),
        ),
    ] {
        cases.reject(name, "ImpossibleValue", entry().arguments([value]));
    }
    let text = stem([])
        .objects(["Text", "Node"])
        .cell(field(1, "f"), Ref(2));
    cases.reject("entry-text-holds-a-reference", "ImpossibleCell", text);
    cases.reject(
        "entry-cell-refers-to-a-later-object",
        "ImpossibleValue",
        entry().cell(field(1, "f"), Ref(2)),
    );
}

/// `i = 0; while (true) { j = 0; if (i != 2) i++; }`
fn settling() -> Draft {
    let blocks = [
        block([set(I, 0)], Exit::Jump(1)),
        block([set(J, 0)], Exit::Branch(equals(I, 2), 1, 2)),
        block([increment(I)], Exit::Jump(1)),
    ];
    graph(blocks, [1, 2])
}

fn add_stem(cases: &mut Cases) {
    cases.valid(
        "stem-passes-the-head",
        settling().arrival(3).local(I, Int(2)),
    );
    cases.reject(
        "stem-stops-a-round-early",
        "StateChanged",
        settling().arrival(2).local(I, Int(1)).path([1, 2]),
    );
    cases.reject("arrival-zero", "HeadNotReached", settling().arrival(0));
    for (name, exit) in [
        ("stem-returns", Exit::Return(None)),
        ("stem-halts", Exit::Halt),
    ] {
        cases.reject(
            name,
            "HeadNotReached",
            graph([block([], exit), block([], Exit::Jump(1))], [1]),
        );
    }
    cases.reject(
        "head-loop-is-missing",
        "BadIndex",
        stem([]).with(|it| it.witness.head.loop_index = Some(1)),
    );
    cases.reject(
        "kept-cell-is-unknown",
        "UnknownValue",
        stem([]).local(I, Int(0)),
    );
    cases.reject(
        "kept-cell-listed-twice",
        "DuplicateCell",
        stem([set(I, 0)]).local(I, Int(0)).local(I, Int(0)),
    );
    cases.reject(
        "cycle-needs-a-forgotten-cell",
        "UnknownValue",
        settling().arrival(3),
    );
}

/// Starts in a caller whose own block 1 is no head, and which would go on if `Main` were left.
fn called(draft: Draft) -> Draft {
    let blocks = [
        block([], Exit::Jump(1)),
        block([call(None, MAIN, [])], Exit::Jump(1)),
    ];
    draft
        .method(method("Caller", 0, blocks))
        .with(|it| it.witness.entry = "Caller".into())
}

fn add_cycle(cases: &mut Cases) {
    let nested = looping([set(I, 5)], [call(J, "Zero", [])]).method(returning("Zero", num(0)));
    let nested = nested
        .outcome("Zero", Outcome::Zero)
        .mark(MAIN, (1, 0), MarkKind::Call, "Zero");
    cases.valid(
        "entry-is-a-caller",
        called(nested).keep(Cell(2, Key::Local(I)), Int(5)),
    );
    cases.reject("cycle-of-no-rounds", "NoRounds", stem([]).rounds(0));
    let blocks = [block([], Exit::Jump(1)), block([], Exit::Jump(0))];
    cases.reject(
        "cycle-through-an-outer-loop",
        "LoopLeft",
        graph(blocks, [1]).path([1, 0]),
    );
    cases.reject(
        "cycle-halts",
        "FrameLeft",
        graph([block([], Exit::Halt)], [0]),
    );
    let returns = [block([], Exit::Return(None))];
    cases.reject(
        "cycle-through-the-caller",
        "FrameLeft",
        called(graph(returns.clone(), [0])),
    );
    cases.reject(
        "recursion-through-the-caller",
        "FrameLeft",
        called(recursive(returns)),
    );

    // `while (a != 0) Main(0);` passes its head in a second frame, which is no round.
    let blocks = [
        block([], Exit::Jump(1)),
        block([], Exit::Branch(equals(A, 0), 3, 2)),
        block([call(None, MAIN, [num(0)])], Exit::Jump(1)),
        block([], Exit::Return(None)),
    ];
    let reentrant = graph(blocks, [1, 2])
        .mark(MAIN, (1, 0), MarkKind::Branch, "at the head")
        .arguments([Int(1)])
        .local(A, Int(1))
        .path([1, 2]);
    cases.valid(
        "another-frame-passes-the-head",
        reentrant.outcome(MAIN, Outcome::Returns),
    );

    let with = |ops: &[Op]| {
        recursive([block(ops, Exit::Return(None))])
            .arguments([Int(1), Int(2)])
            .local(A, Int(1))
            .local(B, Int(2))
    };
    let swapping =
        with(&[call(None, MAIN, [var(B), var(A)])]).mark(MAIN, (0, 0), MarkKind::Call, "Main");
    cases.valid("recursion-swaps-its-arguments", swapping.clone().rounds(2));
    cases.reject("recursion-with-other-arguments", "StateChanged", swapping);
    let settles =
        recursive([block([call(None, MAIN, [num(0)])], Exit::Return(None))]).arguments([Int(1)]);
    cases.valid(
        "recursion-from-its-second-frame",
        settles.arrival(2).keep(Cell(2, Key::Local(A)), Int(0)),
    );
}
