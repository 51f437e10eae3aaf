//! Certificates whose every claim about one finite run is true, whether or not that run recurs.

use std::collections::BTreeSet;

use prg_schema::cbor;
use prg_schema::certificate::*;
use prg_schema::digest::Digest;
use prg_schema::facts::Facts;

use crate::generated::{MAIN, NEXT, Source, State, head};

/// Recomputes the digests, and encodes.
pub fn seal(mut body: Body) -> Vec<u8> {
    body.facts_digest = Digest::of_value(&body.facts).unwrap();
    cbor::encode(&Certificate::new(body).unwrap()).unwrap()
}

/// Claims that the run from `start` repeats, keeping the variables whose bits are set in `kept`.
/// Gives nothing if the loop ends within these rounds.
pub fn forge(
    source: &Source,
    start: State,
    [arrival, n_rounds]: [u32; 2],
    kept: u8,
) -> Option<Body> {
    let at_head = (1..arrival).try_fold(start, |state, _| Some(source.round(state)?.end))?;
    let (mut state, mut path, mut outcomes) = (at_head, vec![], BTreeSet::new());
    for _ in 0..n_rounds {
        let round = source.round(state)?;
        state = round.end;
        path.extend(round.path);
        outcomes.extend(round.outcomes);
    }
    let locals = (0..3).filter(|local| kept >> local & 1 == 1);
    let state = Vec::from_iter(
        locals.map(|it| (Cell(1, Key::Local(it)), Value::Int(at_head[it as usize]))),
    );
    let witness = Witness {
        entry: MAIN.into(),
        arguments: start.map(Value::Int).into(),
        objects: vec![],
        cells: vec![],
        answers: vec![],
        head: head(),
        arrival,
        kept: state.iter().map(|(cell, _)| cell.clone()).collect(),
        queries: vec![],
        n_rounds,
    };

    let mut steps = Vec::new();
    let mut add = |rule, premises| {
        let id = steps.len() as u32;
        steps.push(Step { id, rule, premises });
        id
    };
    let guard = add(
        Rule::LoopGuard {
            head: head(),
            measure: Some(0),
        },
        vec![],
    );
    let reachable = add(
        Rule::Reachable {
            head: head(),
            arrival,
        },
        vec![],
    );
    let branch = add(Rule::Branch { path }, vec![reachable]);
    let back_edge = add(Rule::BackedgeNoExit { n_rounds }, vec![branch]);
    let mut premises = vec![branch];
    for outcome in outcomes {
        premises.push(add(
            Rule::OutcomeProgress {
                callee: NEXT.into(),
                outcome,
            },
            vec![branch],
        ));
    }
    let no_progress = add(Rule::ProgressNone { state }, premises);
    add(
        Rule::Prg001Intro { head: head() },
        vec![guard, back_edge, no_progress],
    );

    let lowered = source.lower(1);
    Some(Body {
        facts: Facts {
            methods: lowered.methods(),
            classes: vec![],
        },
        facts_digest: Digest::of(&[]),
        sources: lowered.sources(),
        files: vec![],
        witness,
        steps,
    })
}
