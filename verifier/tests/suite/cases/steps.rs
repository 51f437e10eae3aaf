//! Derivations that misstate a replay which is itself sound.

use super::{Cases, worker};
use crate::draft::*;

fn step(body: &mut Body, id: u32) -> &mut Step {
    body.steps.iter_mut().find(|step| step.id == id).unwrap()
}

fn endless() -> Draft {
    recursive([block([call(None, MAIN, [])], Exit::Halt)])
}

pub fn add(cases: &mut Cases) {
    add_graph(cases);
    add_claims(cases);
}

fn add_graph(cases: &mut Cases) {
    let reordered = worker().forge(|body| {
        body.steps[..5].rotate_right(1);
        step(body, 6).premises.reverse();
    });
    cases.valid("steps-in-another-order", reordered);

    for Step { id, premises, rule } in worker().body().steps {
        let name = rule.name().to_lowercase().replace(['.', '_'], "-");
        for (index, premise) in premises.iter().enumerate() {
            let without = worker().forge(|body| _ = step(body, id).premises.remove(index));
            cases.reject(
                &format!("{name}-without-premise-{premise}"),
                "WrongPremises",
                without,
            );
        }
    }
    let mut forged = |name, error, draft: Draft, change: fn(&mut Body)| {
        cases.reject(name, error, draft.forge(change));
    };
    forged(
        "prg002-intro-without-premise",
        "WrongPremises",
        endless(),
        |it| step(it, 6).premises.clear(),
    );
    forged("premise-listed-twice", "WrongPremises", worker(), |it| {
        step(it, 3).premises.push(2)
    });
    forged("premise-of-an-axiom", "WrongPremises", worker(), |it| {
        step(it, 1).premises.push(2)
    });
    forged(
        "premise-that-is-no-step",
        "MissingPremise",
        worker(),
        |it| step(it, 3).premises = vec![99],
    );
    forged("steps-in-a-cycle", "CyclicSteps", worker(), |it| {
        step(it, 2).premises.push(3)
    });
    forged("step-is-its-own-premise", "CyclicSteps", worker(), |it| {
        step(it, 3).premises = vec![3]
    });
    forged("steps-with-one-id", "DuplicateStep", worker(), |it| {
        step(it, 1).id = 2
    });
    forged(
        "unused-step-repeats-a-claim",
        "DuplicateStep",
        worker(),
        |it| {
            it.steps.insert(
                0,
                Step {
                    id: 99,
                    ..it.steps[0].clone()
                },
            )
        },
    );
    forged("no-steps", "NoConclusion", worker(), |it| it.steps.clear());
    forged("no-conclusion", "NoConclusion", worker(), |it| {
        _ = it.steps.pop()
    });
    forged("outcome-is-left-out", "WrongPremises", worker(), |it| {
        it.steps.retain(|step| step.id != 10);
        step(it, 5).premises.pop();
    });
    forged(
        "recursion-claimed-of-a-loop",
        "WrongClaim",
        worker(),
        |it| {
            let rule = Rule::Prg002Intro {
                head: it.witness.head.clone(),
            };
            it.steps.retain(|step| ![1, 4, 6].contains(&step.id));
            it.steps.push(Step {
                id: 6,
                rule,
                premises: vec![5],
            });
        },
    );
    forged(
        "guard-claimed-of-a-recursion",
        "WrongClaim",
        endless(),
        |it| {
            let rule = Rule::LoopGuard {
                head: it.witness.head.clone(),
                measure: None,
            };
            it.steps.insert(
                0,
                Step {
                    id: 1,
                    rule,
                    premises: vec![],
                },
            );
        },
    );
    forged(
        "back-edge-claimed-of-a-recursion",
        "WrongClaim",
        endless(),
        |it| {
            it.steps.insert(
                2,
                Step {
                    id: 4,
                    rule: Rule::BackedgeNoExit { n_rounds: 1 },
                    premises: vec![3],
                },
            );
        },
    );
}

fn add_claims(cases: &mut Cases) {
    let head = || Head {
        method: MAIN.into(),
        loop_index: Some(0),
    };
    let other = || Head {
        method: "Peek".into(),
        loop_index: None,
    };
    let called = |callee: &str, outcome| Rule::OutcomeProgress {
        callee: callee.into(),
        outcome,
    };
    for (name, id, rule) in [
        (
            "guard-of-another-head",
            1,
            Rule::LoopGuard {
                head: other(),
                measure: Some(0),
            },
        ),
        (
            "guard-with-a-missing-measure",
            1,
            Rule::LoopGuard {
                head: head(),
                measure: Some(1),
            },
        ),
        (
            "guard-without-its-measure",
            1,
            Rule::LoopGuard {
                head: head(),
                measure: None,
            },
        ),
        (
            "reaches-another-head",
            2,
            Rule::Reachable {
                head: other(),
                arrival: 1,
            },
        ),
        (
            "reaches-at-another-arrival",
            2,
            Rule::Reachable {
                head: head(),
                arrival: 2,
            },
        ),
        (
            "branch-goes-the-other-way",
            3,
            Rule::Branch {
                path: vec![0, 1, 3],
            },
        ),
        (
            "back-edge-with-other-rounds",
            4,
            Rule::BackedgeNoExit { n_rounds: 2 },
        ),
        (
            "call-with-another-outcome",
            10,
            called("Peek", Outcome::Null),
        ),
        ("call-that-was-not-made", 10, called(MAIN, Outcome::Returns)),
        (
            "state-with-cells-left-out",
            5,
            Rule::ProgressNone { state: vec![] },
        ),
        (
            "conclusion-about-another-head",
            6,
            Rule::Prg001Intro { head: other() },
        ),
    ] {
        cases.reject(
            name,
            "WrongClaim",
            worker().forge(|body| step(body, id).rule = rule),
        );
    }
    let elsewhere =
        endless().forge(|body| step(body, 6).rule = Rule::Prg002Intro { head: other() });
    cases.reject("recursion-of-another-method", "WrongClaim", elsewhere);
    cases.reject(
        "guard-with-a-bypassed-measure",
        "WrongClaim",
        worker().measure(J, Direction::Change, 3),
    );
}
