//! End states that are the head state again, and ones that only look so.

use super::Cases;
use crate::draft::*;

pub fn add(cases: &mut Cases) {
    add_values(cases);
    add_objects(cases);
    add_addresses(cases);
}

fn add_values(cases: &mut Cases) {
    // `while (i == 0) { i = j; j = k; k = 1; }` leaves `i` at 0 twice, and then ends.
    let blocks = [
        block([set(I, 0), set(J, 0), set(K, 0)], Exit::Jump(1)),
        block([], Exit::Branch(equals(I, 0), 2, 3)),
        block([copy(I, J), copy(J, K), set(K, 1)], Exit::Jump(1)),
        block([], Exit::Return(None)),
    ];
    let shifting = graph(blocks, [1, 2]).path([1, 2]).local(I, Int(0));
    cases.reject(
        "shift-register-keeping-the-guard-alone",
        "StateChanged",
        shifting.clone(),
    );
    cases.reject(
        "shift-register-keeping-all",
        "StateChanged",
        shifting.local(J, Int(0)).local(K, Int(0)),
    );

    let counting = |local| looping([set(local, 0)], [increment(local)]);
    cases.valid("counter-is-forgotten", counting(I));
    cases.reject(
        "counter-advances",
        "StateChanged",
        counting(I).local(I, Int(0)),
    );
    let wrapping = |n_rounds| {
        counting(OCTET)
            .local(OCTET, Int(0))
            .rounds(n_rounds)
            .path(vec![1; n_rounds as usize])
    };
    cases.valid(
        "byte-wraps",
        wrapping(256).measure(OCTET, Direction::Increase, 1),
    );
    cases.reject("byte-is-one-round-short", "StateChanged", wrapping(255));

    let statics = |number| {
        looping([], [Op::Store(Place::Static("S".into()), num(number))])
            .cell(field(0, "S"), Int(0))
            .keep(field(0, "S"), Int(0))
    };
    cases.valid("static-is-unchanged", statics(0));
    cases.reject("static-advances", "StateChanged", statics(1));
}

fn add_objects(cases: &mut Cases) {
    let two = |ops: &[Op]| {
        looping([], ops)
            .objects(["Node"; 2])
            .local(A, Ref(1))
            .local(B, Ref(2))
    };
    let swap = [copy(C, A), copy(A, B), copy(B, C)];
    let numbered = |draft: Draft, object, number| {
        draft
            .cell(field(object, "f"), Int(number))
            .keep(field(object, "f"), Int(number))
    };
    let fresh = |number| numbered(two(&[new(A, "Node"), store(A, "f", num(number))]), 1, 0);
    cases.valid("fresh-object-in-the-same-state", fresh(0));
    cases.valid(
        "objects-change-places",
        numbered(numbered(two(&swap), 1, 0), 2, 0),
    );
    cases.reject("fresh-object-in-another-state", "StateChanged", fresh(1));
    cases.reject(
        "objects-that-differ-change-places",
        "StateChanged",
        numbered(numbered(two(&swap), 1, 0), 2, 1),
    );
    cases.reject(
        "object-becomes-null",
        "StateChanged",
        two(&[Op::Move(A, Operand::Null)]),
    );
    cases.reject(
        "fresh-object-of-another-class",
        "NoRenaming",
        two(&[new(A, "Leaf")]),
    );
    cases.reject("two-objects-become-one", "NoRenaming", two(&[copy(A, B)]));
    let aliased = |op| {
        looping([copy(B, A)], [op])
            .objects(["Node"])
            .local(A, Ref(1))
            .local(B, Ref(1))
    };
    cases.reject(
        "one-object-becomes-two",
        "NoRenaming",
        aliased(new(B, "Node")),
    );
    cases.reject(
        "argument-of-a-query-is-replaced",
        "NoRenaming",
        two(&[new(A, "Node")]).query("Query", [Ref(1)], Int(0)),
    );
    cases.reject(
        "value-of-a-query-is-replaced",
        "NoRenaming",
        two(&[new(A, "Node")]).query("Query", [], Ref(1)),
    );
    let apart = numbered(stem([]).objects(["Node"]), 1, 0);
    cases.valid(
        "kept-cell-is-reached-through-a-query",
        apart.clone().query("Query", [], Ref(1)),
    );
    cases.reject("kept-cell-is-out-of-reach", "UnreachableCell", apart);

    let walking = |next: Value| {
        looping([], [load(A, A, "Node.Next")])
            .objects(["Node"; 2])
            .cell(field(1, "Node.Next"), Ref(2))
            .cell(field(2, "Node.Next"), next.clone())
            .local(A, Ref(1))
            .keep(field(1, "Node.Next"), Ref(2))
            .keep(field(2, "Node.Next"), next)
    };
    cases.valid(
        "ring-of-links",
        walking(Ref(1)).measure(A, Direction::Change, 1),
    );
    cases.reject("list-that-ends", "StateChanged", walking(Null));
}

fn add_addresses(cases: &mut Cases) {
    let point = |index| Op::AddressOf(POINTER, Place::Element(A, num(index)));
    let pointing = |index| {
        looping([point(0)], [point(index)])
            .objects(["Node"])
            .local(A, Ref(1))
            .local(POINTER, Address(element(1, 0)))
    };
    cases.valid("address-is-unchanged", pointing(0));
    cases.reject("address-advances", "StateChanged", pointing(1));
    let elsewhere = looping([point(0)], [new(A, "Leaf"), point(1)])
        .objects(["Node"])
        .local(POINTER, Address(element(1, 0)));
    cases.reject(
        "address-advances-into-another-object",
        "StateChanged",
        elsewhere,
    );

    // `Main(ref int a) { int i = N; Main(ref i); }`, called with the address of a caller's `i`.
    let passing = |number| {
        [
            set(I, number),
            Op::AddressOf(POINTER, Place::Local(I)),
            call(None, MAIN, [var(POINTER)]),
        ]
    };
    let by_address = |number, arrival| {
        let caller = Cell(arrival, Key::Local(I));
        recursive([block(passing(number), Exit::Halt)])
            .method(method("Caller", 0, [block(passing(0), Exit::Halt)]))
            .with(|it| (it.facts.methods[0].n_parameters, it.witness.entry) = (1, "Caller".into()))
            .arrival(arrival)
            .keep(Cell(arrival + 1, Key::Local(A)), Address(caller.clone()))
            .keep(caller, Int(number))
    };
    cases.valid("recursion-passes-a-fresh-local", by_address(0, 2));
    cases.reject(
        "address-moves-to-a-frame-of-another-method",
        "NoRenaming",
        by_address(0, 1),
    );
}
