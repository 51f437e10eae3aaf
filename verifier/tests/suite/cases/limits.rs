//! Certificates at each limit, and just past it.

use prg_schema::limits::{MAX_CALL_DEPTH, MAX_CELLS, MAX_REPLAY_STEPS, MAX_TEXT_BYTES};

use super::Cases;
use crate::draft::*;

/// A stem that runs `ops` this many times, in 3 more steps each.
fn repeating(n_times: usize, before: &[Op], ops: &[Op], after: &[Op]) -> Draft {
    let blocks = [
        block([&[set(I, 0)], before].concat(), Exit::Jump(1)),
        block(
            [ops, &[increment(I)]].concat(),
            Exit::Branch(equals(I, n_times as i128), 3, 2),
        ),
        block([], Exit::Jump(1)),
        block(after, Exit::Jump(4)),
        block([], Exit::Jump(4)),
    ];
    graph(blocks, [4])
}

fn text(length: usize) -> Op {
    Op::NewText(A, "Text".into(), "x".repeat(length).into())
}

/// Spends steps in every way that has a cost.
fn spending(n_steps: usize) -> Draft {
    let (n_arguments, n_writes) = (246, 1980);
    let before = [
        new(B, "Node"),
        outside(Effect::Query, vec![num(0); n_arguments]),
    ];
    // The last time round skips the jump back, and the head has one step of its own.
    let spent = (4 + n_arguments) + n_writes * (1 + (1 + n_arguments) + 3) - 1 + 2 + 1;
    repeating(
        n_writes,
        &before,
        &[store(B, "f", num(0))],
        &[text(n_steps - spent)],
    )
    .answer(Int(0))
}

fn allocating(n_cells: usize) -> Draft {
    let (n_texts, length) = (99, 2000);
    // The statics, the frame and two locals; then each text has an object and a length.
    let made = 4 + n_texts * (2 + length) + 2;
    repeating(n_texts, &[], &[text(length)], &[text(n_cells - made)])
}

fn nesting(n_frames: usize) -> Draft {
    recursive([block([call(None, MAIN, [])], Exit::Halt)]).arrival(n_frames as u32 - 1)
}

pub fn add(cases: &mut Cases) {
    let mut boundary = |name, limit, draft: fn(usize) -> Draft| {
        cases.valid(&format!("limit-on-{name}"), draft(limit));
        cases.reject(
            &format!("limit-on-{name}-exceeded"),
            "LimitExceeded",
            draft(limit + 1),
        );
    };
    boundary("text", MAX_TEXT_BYTES, |length| stem([text(length)]));
    boundary("steps", MAX_REPLAY_STEPS, spending);
    boundary("cells", MAX_CELLS, allocating);
    boundary("frames", MAX_CALL_DEPTH, nesting);

    let nested = [&b"\xA1\x64body"[..], &[0x81; 100], &[0]].concat();
    cases.reject("limit-on-nesting-exceeded", "LimitExceeded", nested);
    let spin = looping([], [text(MAX_TEXT_BYTES)]);
    cases.reject(
        "replay-bomb-of-rounds",
        "LimitExceeded",
        spin.rounds(u32::MAX),
    );
    cases.reject(
        "replay-bomb-of-arrivals",
        "LimitExceeded",
        stem([]).arrival(u32::MAX),
    );
}
