//! The meaning of each operation, and each way in which one is stuck.

use super::Cases;
use crate::draft::BinaryOp::*;
use crate::draft::*;

/// Operations that check a result, and are stuck if it is another.
fn gives(local: Local, op: BinaryOp, left: i128, right: i128, result: i128) -> [Op; 2] {
    [
        Op::Binary(local, op, num(left), num(right)),
        assume(local, result),
    ]
}

fn compares(left: Operand, relation: Relation, right: Operand, result: i128) -> [Op; 2] {
    [
        Op::Compare(FLAG, Test(left, relation, right)),
        assume(FLAG, result),
    ]
}

/// Shows that an operation leaves `i` unknown, since it cannot be kept.
fn unknown_after(ops: impl IntoIterator<Item = Op>) -> Draft {
    stem(Vec::from_iter([set(I, 0)].into_iter().chain(ops))).local(I, Int(0))
}

pub fn add(cases: &mut Cases) {
    add_integers(cases);
    add_tests(cases);
    add_cells(cases);
    add_control(cases);
}

fn add_integers(cases: &mut Cases) {
    let exact = [
        gives(I, Add, 12, 10, 22),
        gives(I, Sub, 10, 12, -2),
        gives(I, Mul, -12, 10, -120),
        gives(I, Div, -7, 2, -3),
        gives(I, Rem, -7, 2, -1),
        gives(I, And, 12, 10, 8),
        gives(I, Or, 12, 10, 14),
        gives(I, Xor, 12, 10, 6),
        gives(I, Shl, 3, 2, 12),
        gives(I, Shr, -7, 1, -4),
        gives(I, Shr, 5, 0, 5),
        gives(WIDE, Shl, 1, 63, 1 << 63),
    ];
    cases.valid("arithmetic", stem(exact.concat()));
    let wrapped = [
        gives(OCTET, Add, 255, 1, 0),
        gives(OCTET, Sub, 0, 1, 255),
        gives(TINY, Add, 127, 1, -128),
        gives(TINY, Sub, -128, 1, 127),
        gives(FLAG, Add, 1, 2, 1),
        gives(I, Mul, 65536, 32768, i32::MIN.into()),
        gives(TINY, Add, i128::MAX, 0, -1),
        gives(WIDE, Add, i128::MAX, 1, i128::MIN),
        gives(WIDE, Div, i128::MIN, -1, i128::MIN),
        gives(WIDE, Rem, i128::MIN, -1, 0),
        [Op::Convert(TINY, num(200)), assume(TINY, -56)],
    ];
    cases.valid("arithmetic-wraps", stem(wrapped.concat()));
    let unknown = [
        Op::Binary(A, Add, var(K), num(1)),
        Op::Binary(I, Div, var(K), num(1)),
        Op::Binary(I, Shl, num(1), var(K)),
        Op::Convert(A, var(K)),
    ];
    cases.valid("arithmetic-on-unknown", stem(unknown));
    cases.reject(
        "sum-with-unknown-is-unknown",
        "UnknownValue",
        unknown_after([Op::Binary(I, Mul, num(0), var(K))]),
    );

    let mut stuck = |name, error, op| {
        cases.reject(name, error, stem([op]));
    };
    stuck(
        "division-by-zero",
        "Undefined",
        Op::Binary(I, Div, var(K), num(0)),
    );
    stuck(
        "remainder-by-unknown",
        "UnknownValue",
        Op::Binary(I, Rem, num(1), var(K)),
    );
    stuck(
        "shift-too-far",
        "Undefined",
        Op::Binary(I, Shl, num(1), num(64)),
    );
    stuck(
        "shift-by-negative",
        "Undefined",
        Op::Binary(I, Shr, var(K), num(-1)),
    );
    stuck(
        "sum-with-null",
        "TypeMismatch",
        Op::Binary(I, Add, num(1), Operand::Null),
    );
    stuck(
        "sum-into-untyped-local",
        "TypeMismatch",
        Op::Binary(A, Add, num(1), num(1)),
    );
    stuck(
        "convert-null",
        "TypeMismatch",
        Op::Convert(I, Operand::Null),
    );
    stuck("move-out-of-range", "TypeMismatch", set(OCTET, 256));
    stuck(
        "move-null-to-integer",
        "TypeMismatch",
        Op::Move(I, Operand::Null),
    );
    stuck("move-integer-to-reference", "TypeMismatch", set(NODE, 0));
    stuck("move-integer-to-address", "TypeMismatch", set(POINTER, 0));
    stuck(
        "object-of-another-class",
        "TypeMismatch",
        new(NODE, "Error"),
    );
    stuck("write-of-missing-local", "BadIndex", set(99, 0));
    stuck("read-of-missing-local", "BadIndex", copy(A, 99));
}

fn add_tests(cases: &mut Cases) {
    use Relation::*;
    let is =
        |local, class: &str, result| [Op::Is(FLAG, var(local), class.into()), assume(FLAG, result)];
    let ops = [
        [new(NODE, "Leaf"), new(A, "Node")],
        [Op::Move(TEXT, Operand::Null), copy(B, NODE)],
        compares(num(1), Lt, num(2), 1),
        compares(num(2), Lt, num(2), 0),
        compares(num(3), Lt, num(2), 0),
        compares(num(2), Le, num(2), 1),
        compares(num(3), Le, num(2), 0),
        compares(var(B), Eq, var(NODE), 1),
        compares(var(A), Eq, var(NODE), 0),
        compares(Operand::Null, Ne, num(0), 1),
        compares(Operand::Null, Ne, var(TEXT), 0),
        is(NODE, "Leaf", 1),
        is(NODE, "Node", 1),
        is(NODE, "Shape", 1),
        is(A, "Leaf", 0),
        is(TEXT, "Text", 0),
    ];
    cases.valid("tests-and-types", stem(ops.concat()));
    cases.reject(
        "test-of-unknown-is-unknown",
        "UnknownValue",
        unknown_after([Op::Compare(I, Test(var(K), Eq, var(K)))]),
    );
    cases.reject(
        "type-of-integer-is-unknown",
        "UnknownValue",
        unknown_after([Op::Is(I, num(1), "Node".into())]),
    );
    cases.reject(
        "order-of-null",
        "TypeMismatch",
        stem([Op::Compare(FLAG, Test(Operand::Null, Lt, num(1)))]),
    );
    cases.reject(
        "assume-fails",
        "BrokenAssumption",
        stem([set(I, 0), assume(I, 1)]),
    );
    cases.reject(
        "expect-fails",
        "BrokenAssumption",
        stem([set(I, 0), Op::Expect(equals(I, 1))]),
    );
    cases.reject(
        "require-of-unknown",
        "UnknownValue",
        stem([Op::Require(equals(I, 1), "Error".into())]),
    );
    let blocks = [block([], Exit::Branch(equals(I, 0), 0, 0))];
    cases.reject("branch-on-unknown", "UnknownValue", graph(blocks, [0]));
}

fn add_cells(cases: &mut Cases) {
    let at = |index| Place::Element(A, index);
    let reads = |place, number| [Op::Load(I, place), assume(I, number)];
    let filled = || new_array(A, num(3), Some(num(7)));
    let ops = [
        [filled(), Op::Store(at(num(1)), num(8))],
        reads(at(num(0)), 7),
        reads(at(num(1)), 8),
        reads(Place::Length(A), 3),
        [
            Op::Store(Place::Static("S".into()), num(4)),
            store(A, "f", num(5)),
        ],
        reads(Place::Static("S".into()), 4),
        [
            Op::AddressOf(POINTER, Place::Local(J)),
            Op::Store(Place::Deref(POINTER), num(6)),
        ],
        reads(Place::Local(J), 6),
        [
            Op::Store(at(var(K)), num(0)),
            Op::AddressOf(POINTER, Place::Field(A, "f".into())),
        ],
        reads(Place::Deref(POINTER), 5),
        reads(Place::Length(A), 3),
        [
            new_array(B, var(K), Some(Operand::Null)),
            Op::NewText(A, "Text".into(), "a\u{1F600}".into()),
        ],
        reads(Place::Length(A), 3),
        reads(at(num(0)), 97),
        reads(at(num(2)), 0xDE00),
    ];
    cases.valid(
        "cells",
        stem(ops.concat())
            .local(B, Ref(3))
            .keep(element(3, 9), Null),
    );

    let mut unknown = |name, ops: &[Op]| {
        cases.reject(
            name,
            "UnknownValue",
            unknown_after([&[filled()], ops].concat()),
        );
    };
    let (scatter, first) = (Op::Store(at(var(K)), num(0)), Op::Load(I, at(num(0))));
    unknown("fill-is-no-field", &[load(I, A, "f")]);
    unknown(
        "fill-is-overwritten-by-unknown",
        &[Op::Store(at(num(0)), var(K)), first.clone()],
    );
    unknown(
        "store-at-unknown-index-forgets-the-fill",
        &[scatter.clone(), first.clone()],
    );
    unknown(
        "store-at-unknown-index-forgets-elements",
        &[Op::Store(at(num(0)), num(0)), scatter, first.clone()],
    );
    unknown("load-at-unknown-index", &[Op::Load(J, at(var(K)))]);
    let forgotten_fill = looping([filled()], [first, assume(I, 7)]).local(A, Ref(2));
    cases.reject(
        "fill-is-forgotten-at-the-head",
        "UnknownValue",
        forgotten_fill,
    );

    let mut stuck = |name, error, ops: &[Op]| {
        cases.reject(name, error, stem(ops));
    };
    let through_pointer = Op::Store(Place::Deref(POINTER), num(300));
    stuck(
        "store-through-unknown-reference",
        "UnknownValue",
        &[store(A, "f", num(0))],
    );
    stuck(
        "store-through-null",
        "TypeMismatch",
        &[Op::Move(A, Operand::Null), store(A, "f", num(0))],
    );
    stuck(
        "store-through-unknown-address",
        "UnknownValue",
        &[Op::Store(Place::Deref(A), num(0))],
    );
    stuck(
        "store-through-integer",
        "TypeMismatch",
        &[set(A, 1), Op::Store(Place::Deref(A), num(0))],
    );
    stuck(
        "store-out-of-range-by-address",
        "TypeMismatch",
        &[Op::AddressOf(POINTER, Place::Local(OCTET)), through_pointer],
    );
    stuck(
        "store-to-length",
        "Undefined",
        &[filled(), Op::Store(Place::Length(A), num(0))],
    );
    stuck(
        "array-of-negative-length",
        "Undefined",
        &[new_array(A, num(-1), None)],
    );
    stuck(
        "array-of-null-length",
        "Undefined",
        &[new_array(A, Operand::Null, None)],
    );
    stuck(
        "array-with-unknown-fill",
        "UnknownValue",
        &[new_array(A, num(1), Some(var(K)))],
    );
    stuck("object-of-uncited-class", "MissingUnit", &[new(A, "Other")]);
}

fn add_control(cases: &mut Cases) {
    cases.reject(
        "call-without-a-body",
        "MissingUnit",
        looping([], [call(None, "Advance", [])]),
    );
    let zero = || returning("Zero", num(0));
    cases.reject(
        "call-with-extra-argument",
        "WrongArity",
        stem([call(None, "Zero", [num(1)])]).method(zero()),
    );
    cases.reject(
        "result-that-does-not-fit",
        "TypeMismatch",
        stem([call(NODE, "Zero", [])]).method(zero()),
    );
    let void = method("Void", 0, [block([], Exit::Return(None))]);
    cases.reject(
        "no-result-is-unknown",
        "UnknownValue",
        unknown_after([call(I, "Void", [])]).method(void),
    );
    let minus = [block(
        [Op::Binary(I, Sub, var(A), var(B))],
        Exit::Return(Some(var(I))),
    )];
    let ops = [call(I, "Minus", [num(5), num(3)]), assume(I, 2)];
    cases.valid(
        "call-passes-arguments-in-order",
        stem(ops).method(method("Minus", 2, minus)),
    );

    let fail = Op::Require(Test(num(0), Relation::Eq, num(1)), "Error".into());
    let throwing = |local| {
        let guarded = Block {
            handler: Some((1, local)),
            ..block([call(None, "Outer", [])], Exit::Halt)
        };
        let caught = block(
            [Op::Is(FLAG, var(local), "Error".into()), assume(FLAG, 1)],
            Exit::Jump(0),
        );
        graph([guarded, caught], [0, 1])
            .method(method(
                "Outer",
                0,
                [block([call(None, "Inner", [])], Exit::Halt)],
            ))
            .method(method("Inner", 0, [block([fail.clone()], Exit::Halt)]))
            .path([0, 1])
            .outcome("Outer", Outcome::Throws)
    };
    let marked = throwing(A)
        .mark(MAIN, (0, 0), MarkKind::Call, "Outer")
        .mark("Outer", (0, 0), MarkKind::Call, "Inner")
        .mark(MAIN, (1, 0), MarkKind::Catch, "catch (Error)");
    cases.valid("catch-resumes-in-place", marked);
    cases.reject(
        "exception-that-does-not-fit",
        "TypeMismatch",
        throwing(NODE),
    );
    let own_handler = Block {
        handler: Some((0, B)),
        ..block([new(A, "Error")], Exit::Throw(var(A)))
    };
    cases.valid("handler-is-the-head", graph([own_handler], [0]));
    cases.reject(
        "throw-of-unknown",
        "UnknownValue",
        graph([block([], Exit::Throw(var(A)))], [0]),
    );
    cases.reject("uncaught-exception", "FrameLeft", looping([], [fail]));
    let blocks = [block([], Exit::Jump(7)), block([], Exit::Jump(1))];
    cases.reject("jump-to-missing-block", "BadIndex", graph(blocks, [1]));
}
