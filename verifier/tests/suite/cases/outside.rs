//! Outside operations: answers in the stem, what is handed on the cycle, and remembered queries.

use super::Cases;
use crate::draft::Effect::{Anything, Call, Choice, Input, Pure, Query, Unstable, Wait};
use crate::draft::*;

pub fn add(cases: &mut Cases) {
    add_answers(cases);
    add_handing(cases);
    add_queries(cases);
    add_memory(cases);
}

fn add_answers(cases: &mut Cases) {
    let asking =
        |effect| stem([outside(effect, [var(A), var(B)])]).objects(["Node", "Text", "Node"]);
    let writing = |effect, cell, value| asking(effect).answer_writing(Int(1), [(cell, value)]);
    let filled = writing(Input, element(1, 0), Int(60))
        .local(A, Ref(1))
        .local(D, Int(1));
    cases.valid("input-fills-a-buffer", filled.keep(element(1, 0), Int(60)));
    cases.valid(
        "anything-writes-its-argument",
        writing(Anything, field(1, "f"), Ref(3)),
    );
    cases.reject("answer-missing", "MissingAnswer", asking(Pure));
    cases.reject(
        "answer-left-over",
        "UnusedAnswers",
        asking(Pure).answer(Null).answer(Null),
    );
    cases.reject(
        "answer-names-the-frame",
        "ImpossibleValue",
        asking(Pure).answer(Ref(4)),
    );
    let private = stem([new(A, "Node"), outside(Pure, [])]).answer(Ref(2));
    cases.reject("answer-names-a-new-object", "ImpossibleValue", private);
    cases.reject(
        "answer-writes-a-missing-object",
        "ImpossibleValue",
        writing(Call, field(1, "f"), Ref(9)),
    );
    for (name, effect, cell) in [
        ("query-that-writes", Query, field(1, "f")),
        ("answer-writes-another-object", Call, field(3, "f")),
        ("answer-writes-a-static", Anything, field(0, "f")),
        ("answer-writes-an-immutable-object", Call, element(2, 0)),
        ("answer-writes-a-length", Call, Cell(1, Key::Length)),
    ] {
        cases.reject(name, "ImpossibleCell", writing(effect, cell, Int(0)));
    }
}

fn add_handing(cases: &mut Cases) {
    let handing = |before: &[Op]| {
        looping(before, [outside(Call, [var(A)])])
            .objects(["Node", "Node", "Text"])
            .local(A, Ref(1))
    };
    let harmless =
        [Pure, Unstable, Wait, Query, Choice].map(|effect| outside(effect, [var(K), var(A)]));
    let logging = [
        &harmless[..],
        &[outside(Input, [var(B), var(C), num(1), Operand::Null])],
    ]
    .concat();
    let untouched = looping([], logging)
        .objects(["Node", "Node", "Text"])
        .cell(field(1, "f"), Int(1))
        .cell(Cell(2, Key::Length), Int(1))
        .cell(element(3, 0), Int(60))
        .local(A, Ref(1))
        .local(B, Ref(2))
        .local(C, Ref(3))
        .keep(field(1, "f"), Int(1))
        .keep(Cell(2, Key::Length), Int(1))
        .keep(element(3, 0), Int(60));
    cases.valid("outside-code-leaves-the-rest-alone", untouched);
    let plain_values = [
        store(A, "f", var(K)),
        store(A, "g", var(TEXT)),
        store(A, "h", var(C)),
        store(A, "i", num(1)),
    ];
    cases.valid("integers-and-texts-do-not-link", handing(&plain_values));
    cases.valid(
        "null-does-not-link",
        handing(&[Op::Move(D, Operand::Null), store(A, "f", var(D))]),
    );

    for (name, cell) in [
        ("handed-field-is-forgotten", field(1, "f")),
        ("handed-element-is-forgotten", element(1, 0)),
    ] {
        cases.reject(
            name,
            "StateChanged",
            handing(&[]).cell(cell.clone(), Int(1)).keep(cell, Int(1)),
        );
    }
    let ops = [
        new_array(A, num(1), Some(num(0))),
        outside(Call, [var(A)]),
        Op::Load(I, Place::Element(A, num(0))),
        assume(I, 0),
    ];
    cases.reject("handed-fill-is-forgotten", "UnknownValue", looping([], ops));
    cases.reject(
        "result-on-the-cycle-is-unknown",
        "UnknownValue",
        looping([], [outside(Unstable, []), assume(D, 0)]),
    );

    let mut unbounded = |name, draft: Draft| {
        cases.reject(name, "UnboundedWrite", draft);
    };
    let address = Op::AddressOf(POINTER, Place::Local(I));
    unbounded(
        "anything-on-the-cycle",
        looping([], [outside(Anything, [])]),
    );
    unbounded(
        "call-with-unknown-argument",
        looping([], [outside(Call, [num(1), var(A)])]),
    );
    unbounded(
        "call-with-an-address",
        looping([], [address.clone(), outside(Input, [var(POINTER)])]),
    );
    unbounded(
        "linked-by-the-witness",
        handing(&[]).cell(field(1, "f"), Ref(2)),
    );
    unbounded(
        "linked-by-an-address",
        handing(&[address, store(A, "f", var(POINTER))]),
    );
    unbounded(
        "linked-by-unknown-of-any-type",
        handing(&[store(A, "f", var(D))]),
    );
    unbounded(
        "linked-by-unknown-reference",
        handing(&[store(A, "f", var(NODE))]),
    );
    unbounded(
        "linked-at-unknown-index",
        handing(&[Op::Store(Place::Element(A, var(K)), var(B))]),
    );
    unbounded(
        "linked-for-good",
        handing(&[store(A, "f", var(B)), store(A, "f", Operand::Null)]),
    );
    unbounded(
        "linked-by-an-answer",
        handing(&[outside(Call, [var(A)])]).answer_writing(Null, [(field(1, "f"), Ref(2))]),
    );

    // Each of these runs one round well, and would hand over a linked object in a later one.
    let shifting = |ops: &[Op]| {
        looping([], [&[outside(Call, [var(A)])], ops].concat())
            .objects(["Node"; 2])
            .local(A, Ref(1))
            .local(B, Ref(2))
    };
    let queue = [copy(A, B), new(B, "Node")];
    unbounded(
        "linked-after-it-was-handed",
        shifting(&[store(A, "f", var(B))]),
    );
    unbounded(
        "linked-object-is-handed-two-rounds-later",
        shifting(&[&queue[..], &[store(B, "f", var(A))]].concat()),
    );
    cases.valid("fresh-object-is-handed-two-rounds-later", shifting(&queue));
}

fn add_queries(cases: &mut Cases) {
    let asking = |effect, before: &[Op]| looping(before, [outside(effect, [num(1)]), assume(D, 0)]);
    let query = || outside(Query, [num(1)]);
    let stable = |before: &[Op]| asking(Query, before).query("Query", [Int(1)], Int(0));
    cases.valid(
        "query-agrees-with-the-stem",
        stable(&[query(), query(), query()])
            .answer(Int(0))
            .answer(Unknown)
            .answer(Int(0)),
    );
    cases.valid(
        "query-changes-after-anything",
        stable(&[query(), outside(Anything, [])])
            .answer(Int(1))
            .answer(Null),
    );
    let unstable = [
        outside(Unstable, []),
        outside(Unstable, []),
        outside(Query, [var(K)]),
        outside(Query, [var(K)]),
    ];
    cases.valid(
        "only-plain-queries-are-remembered",
        stem(unstable)
            .answer(Int(1))
            .answer(Int(2))
            .answer(Int(1))
            .answer(Int(2)),
    );
    cases.reject(
        "query-with-other-arguments",
        "UnknownValue",
        asking(Query, &[]).query("Query", [Int(2)], Int(0)),
    );
    cases.reject(
        "query-only-in-the-stem",
        "UnknownValue",
        asking(Query, &[query()]).answer(Int(0)),
    );
    cases.reject(
        "query-stated-for-a-clock",
        "UnknownValue",
        asking(Unstable, &[]).query("Unstable", [Int(1)], Int(0)),
    );
    cases.reject(
        "query-names-the-frame",
        "ImpossibleValue",
        stem([]).query("Query", [], Ref(1)),
    );

    let mut bad = |name, draft: Draft| {
        cases.reject(name, "BadQuery", draft);
    };
    bad(
        "query-contradicts-the-stem",
        stable(&[query()]).answer(Int(1)),
    );
    bad(
        "stem-contradicts-itself",
        stem([query(), query()]).answer(Int(1)).answer(Int(2)),
    );
    bad(
        "query-stated-twice",
        stable(&[]).query("Query", [Int(1)], Int(0)),
    );
    bad(
        "query-with-unknown-argument",
        stem([]).query("Query", [Unknown], Int(0)),
    );
    bad(
        "query-with-an-address",
        stem([]).query("Query", [Address(field(0, "f"))], Int(0)),
    );
    bad(
        "query-with-unknown-value",
        stem([]).query("Query", [], Unknown),
    );
    let choices = [
        outside(Choice, []),
        outside(Anything, []),
        outside(Choice, []),
    ];
    bad(
        "choice-changes-after-anything",
        stem(choices).answer(Int(0)).answer(Null).answer(Int(1)),
    );
}

fn add_memory(cases: &mut Cases) {
    let asking = |effect: Effect, ops: &[Op]| {
        looping(
            [],
            [&[outside(effect, [var(A), num(1)]), assume(D, 0)], ops].concat(),
        )
        .objects(["Node"; 2])
        .query(&format!("{effect:?}"), [Ref(1), Int(1)], Int(0))
        .local(A, Ref(1))
        .local(B, Ref(2))
    };
    let linked = |ops: &[Op]| asking(Query, ops).cell(field(1, "next"), Ref(2));
    let write = |local| store(local, "f", num(1));
    let write_static = Op::Store(Place::Static("S".into()), num(1));
    cases.valid(
        "query-outlasts-a-write-that-it-cannot-reach",
        asking(Query, &[write(B)]),
    );
    cases.valid(
        "query-outlasts-writes-to-locals-and-new-objects",
        linked(&[new(C, "Node"), write(C), Op::Store(Place::Local(I), num(1))]),
    );
    cases.valid(
        "choice-outlasts-every-write",
        asking(Choice, &[write(A), write_static.clone()]),
    );

    let namesake = Op::Outside(None, Choice, "Query".into(), vec![]);
    let unused = method("Unused", 0, [block([namesake], Exit::Halt)]);
    cases.reject(
        "query-with-the-name-of-a-choice",
        "UnknownValue",
        asking(Query, &[write(A)]).method(unused),
    );

    let mut forgotten = |name, draft: Draft| {
        cases.reject(name, "QueryForgotten", draft);
    };
    forgotten(
        "query-after-a-write-to-its-argument",
        asking(Query, &[write(A)]),
    );
    forgotten(
        "query-after-a-write-to-a-static",
        asking(Query, &[write_static]),
    );
    forgotten(
        "query-after-its-argument-is-handed",
        asking(Query, &[outside(Call, [var(A)])]),
    );
    forgotten("query-after-a-write-that-it-may-reach", linked(&[write(B)]));
}
