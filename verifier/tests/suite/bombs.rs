//! Certificates that are made to cost much, under a cap on memory and processor time.

use std::fs;
use std::process::Command;

use prg_schema::limits::{MAX_CERTIFICATE_BYTES, MAX_TEXT_BYTES};

use crate::command::BINARY;
use crate::draft::*;

/// The address space is capped at 100 MB. The time only tells an unoptimised build from a hang.
const CAPPED: &str = r#"ulimit -v 97656 && ulimit -t 20 && exec "$0" "$1""#;

fn endless(ops: impl Into<Vec<Op>>) -> Draft {
    looping([new(A, "Node"), set(I, 0)], ops).arrival(u32::MAX)
}

/// Names that differ only at their ends, so that comparing them costs the most.
fn long_name(index: usize) -> Name {
    format!("{index:_>MAX_TEXT_BYTES$}").into()
}

/// Adds the most memory that the limit on items allows, before the replay starts.
fn ballast(draft: Draft) -> Draft {
    draft.with(|body| body.facts.classes[0].supertypes = vec!["".into(); 495_000])
}

fn bombs() -> Vec<(&'static str, &'static str, Vec<u8>)> {
    let fill = [Op::Store(Place::Element(A, var(I)), num(0)), increment(I)];
    let arguments = [vec![var(I)], vec![num(0); 999]].concat();
    let asking = endless([outside(Effect::Query, arguments), increment(I)]);
    let asking = (0..500).fold(asking, |draft, _| draft.answer(Int(0)));
    let comparing = endless(vec![Op::Is(FLAG, var(A), long_name(0)); 10]).with(|body| {
        body.facts.classes[2].supertypes = (0..490).map(long_name).collect();
    });
    let fields = endless(Vec::from_iter(
        (0..490).map(|index| store(A, &long_name(index), num(0))),
    ));
    let fork = |depth: usize| {
        method(
            &depth.to_string(),
            0,
            [block(
                vec![call(None, &(depth + 1).to_string(), []); 2],
                Exit::Return(None),
            )],
        )
    };
    let forking = (0..64).fold(endless([call(None, "0", [])]), |draft, depth| {
        draft.method(fork(depth))
    });
    vec![
        ("size", "bytes [", vec![0; MAX_CERTIFICATE_BYTES + 1]),
        (
            "items",
            "data items",
            [&b"\x9F"[..], &[0x60; 2_000_000]].concat(),
        ),
        (
            "nesting",
            "nesting",
            [&b"\xA1\x64body"[..], &[0x81; 400_000]].concat(),
        ),
        (
            "cells",
            "cells",
            ballast(endless([Op::NewText(A, "Text".into(), long_name(0))])).into(),
        ),
        ("elements", "steps", ballast(endless(fill)).into()),
        (
            "arrays",
            "cells",
            ballast(endless(vec![new_array(A, num(1), Some(num(0))); 9])).into(),
        ),
        (
            "queries",
            "steps",
            asking
                .with(|it| it.facts.classes[0].supertypes = vec!["".into(); 490_000])
                .into(),
        ),
        ("supertypes", "steps", comparing.into()),
        ("fields", "steps", fields.into()),
        (
            "calls",
            "cells",
            forking.method(returning("64", num(0))).into(),
        ),
    ]
}

#[test]
fn each_bomb_is_refused_by_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let files = bombs().into_iter().map(|(name, limit, bytes)| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        (path, limit)
    });
    for (path, limit) in files.chain([("/dev/zero".into(), "bytes [")]) {
        let output = Command::new("sh")
            .args(["-c", CAPPED, BINARY])
            .arg(&path)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        let is_refused = said.contains(limit) && said.ends_with("[LimitExceeded]\n");
        assert!(
            is_refused && output.status.code() == Some(1),
            "{path:?}: {output:?}"
        );
    }
}
