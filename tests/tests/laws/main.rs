//! The laws that tie the producer to the verifier, over seeded generated facts.

mod forger;
mod generated;

use std::fs;

use prg_producer::search::find_stall;
use prg_schema::cbor;
use prg_schema::certificate::{Body, Certificate, Head, Outcome, Rule, Step, Value};
use prg_schema::extraction::Extraction;
use prg_schema::facts::Class;
use prg_verifier::{Audit, Error, FactsIndex, Status, verify};
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};

use forger::{forge, seal};
use generated::{MAIN, Source, Statement, all_states, head};

/// A loop, and what the producer derived for it.
#[derive(Clone, Debug)]
struct Derived(Source, Body);

/// A loop with a derivation, and a loop that always ends and differs from it in one statement.
#[derive(Clone, Debug)]
struct NearMiss(Derived, Source);

fn derive(source: &Source, first_line: u32) -> Option<Body> {
    Some(
        find_stall(&source.lower(first_line), &head(), &[])
            .ok()?
            .body,
    )
}

/// Fails, rather than hangs, if the producer stops finding anything.
fn draw<T>(random: &mut Gen, attempt: impl Fn(&mut Gen) -> Option<T>) -> T {
    (0..1000)
        .find_map(|_| attempt(random))
        .expect("no draw had what the law needs")
}

impl Arbitrary for Derived {
    fn arbitrary(random: &mut Gen) -> Self {
        draw(random, |random| {
            let source = Source::arbitrary(random);
            derive(&source, 1).map(|body| Self(source, body))
        })
    }
}

impl Arbitrary for NearMiss {
    fn arbitrary(random: &mut Gen) -> Self {
        draw(random, |random| {
            let derived = Derived::arbitrary(random);
            let mut near = derived.0.clone();
            let index = usize::from(u8::arbitrary(random)) % near.0.len();
            near.0[index] = Statement::arbitrary(random);
            near.always_ends().then_some(Self(derived, near))
        })
    }
}

fn check(n_tests: u64, law: impl Testable) {
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(16, 1))
        .tests(n_tests)
        .quickcheck(law);
}

/// The error and the step at which a changed body is rejected.
fn rejection(body: &Body, change: impl FnOnce(&mut Body)) -> (Error, Option<u32>) {
    let mut body = body.clone();
    change(&mut body);
    let rejection = verify(&seal(body)).unwrap_err();
    (rejection.error, rejection.step)
}

/// The rule with each of its parameters changed in turn.
fn misstatements(rule: &Rule) -> Vec<Rule> {
    let other = || Head {
        method: MAIN.into(),
        loop_index: Some(1),
    };
    match rule.clone() {
        Rule::LoopGuard { head, measure } => vec![
            Rule::LoopGuard {
                head: other(),
                measure,
            },
            Rule::LoopGuard {
                head: head.clone(),
                measure: None,
            },
            Rule::LoopGuard {
                head,
                measure: Some(1),
            },
        ],
        Rule::Reachable { head, arrival } => vec![
            Rule::Reachable {
                head: other(),
                arrival,
            },
            Rule::Reachable {
                head,
                arrival: arrival + 1,
            },
        ],
        Rule::Branch { path } => vec![
            Rule::Branch {
                path: path[1..].into(),
            },
            Rule::Branch {
                path: path.repeat(2),
            },
        ],
        Rule::BackedgeNoExit { n_rounds } => vec![Rule::BackedgeNoExit {
            n_rounds: n_rounds + 1,
        }],
        Rule::OutcomeProgress { callee, outcome } => vec![
            Rule::OutcomeProgress {
                callee: MAIN.into(),
                outcome,
            },
            Rule::OutcomeProgress {
                callee,
                outcome: Outcome::Zero,
            },
        ],
        Rule::ProgressNone { mut state } => {
            let shorter = Rule::ProgressNone {
                state: state[1..].into(),
            };
            state[0].1 = Value::Int(-1);
            vec![shorter, Rule::ProgressNone { state }]
        }
        Rule::Prg001Intro { head } | Rule::Prg002Intro { head } => {
            vec![
                Rule::Prg001Intro { head: other() },
                Rule::Prg002Intro { head },
            ]
        }
    }
}

#[test]
fn what_the_producer_derives_verifies_and_really_hangs() {
    fn law(Derived(source, body): Derived) {
        assert_eq!(verify(&seal(body)).err(), None);
        assert!(!source.always_ends());
    }
    check(500, law as fn(_));
}

#[test]
fn against_other_facts_it_is_invalid_before_any_replay() {
    fn law(NearMiss(Derived(own, mut body), other): NearMiss) {
        body.witness.n_rounds = 0;
        let (bytes, file) = (seal(body), tempfile::NamedTempFile::new().unwrap());
        for (source, error) in [
            (own, Error::NoRounds),
            (other, Error::OtherFacts(MAIN.into(), "supplied")),
        ] {
            let lowered = source.lower(1);
            let facts =
                Extraction::<Class, _, _>::new(vec![], lowered.methods(), lowered.sources());
            fs::write(&file, cbor::encode(&facts).unwrap()).unwrap();
            let mut audit = Audit::default();
            audit.supplied = Some(FactsIndex::read(&file).unwrap());
            assert_eq!(audit.verify(&bytes).unwrap_err().error, error);
        }
    }
    check(50, law as fn(_));
}

#[test]
fn every_premise_and_every_parameter_is_needed() {
    fn law(Derived(_, body): Derived) {
        for (index, Step { id, rule, premises }) in body.steps.iter().enumerate() {
            for premise in 0..premises.len() {
                let found = rejection(&body, |it| _ = it.steps[index].premises.remove(premise));
                assert_eq!(found, (Error::WrongPremises(rule.name()), Some(*id)));
            }
            for changed in misstatements(rule) {
                let (error, step) = rejection(&body, |it| it.steps[index].rule = changed);
                assert_eq!((error.name().as_str(), step), ("WrongClaim", Some(*id)));
            }
        }
    }
    check(100, law as fn(_));
}

#[test]
fn a_cycle_of_steps_is_rejected() {
    fn law(Derived(_, body): Derived) {
        let conclusion = body.steps.last().unwrap().id;
        for (index, step) in body.steps.iter().enumerate() {
            let found = rejection(&body, |it| it.steps[index].premises.push(conclusion));
            assert_eq!(found, (Error::CyclicSteps(conclusion), Some(step.id)));
        }
    }
    check(100, law as fn(_));
}

#[test]
fn any_topological_order_has_the_same_conclusion() {
    fn law(Derived(_, body): Derived, picks: [u8; 8]) {
        let (mut left, mut reordered) = (
            body.steps.clone(),
            Body {
                steps: vec![],
                ..body.clone()
            },
        );
        for pick in picks.into_iter().take(left.len()) {
            let is_ready = |index: &usize| {
                left.iter()
                    .all(|it| !left[*index].premises.contains(&it.id))
            };
            let ready = Vec::from_iter((0..left.len()).filter(is_ready));
            reordered
                .steps
                .push(left.remove(ready[usize::from(pick) % ready.len()]));
        }
        let [before, after] = [body, reordered].map(|it| verify(&seal(it)).unwrap());
        assert_eq!(before.claim(), after.claim());
        assert_eq!(before.conclusion().digest, after.conclusion().digest);
    }
    check(100, law as fn(_, _));
}

#[test]
fn a_certificate_has_one_encoding() {
    fn law(Derived(_, body): Derived, at: u16, byte: u8) {
        let bytes = seal(body);
        let decoded: Certificate = cbor::decode(&bytes[..]).unwrap();
        assert_eq!(cbor::encode(&decoded).unwrap(), bytes);

        let at = usize::from(at) % bytes.len();
        let inserted = [&bytes[..at], &[byte], &bytes[at..]].concat();
        let replaced = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        assert!(verify(&inserted).is_err());
        assert_eq!(verify(&replaced).is_ok(), replaced == bytes);
    }
    check(500, law as fn(_, _, _));
}

#[test]
fn moving_lines_keeps_the_fingerprint_and_the_conclusion() {
    fn law(Derived(source, body): Derived, shift: u16) {
        let line = 2 + u32::from(shift);
        let [before, after] =
            [body, derive(&source, line).unwrap()].map(|it| verify(&seal(it)).unwrap());
        assert_eq!(
            (before.claim().span.line, after.claim().span.line),
            (1, line)
        );
        assert_eq!(before.claim().fingerprint, after.claim().fingerprint);
        assert_eq!(before.claim().message, after.claim().message);
        assert_eq!(before.conclusion().digest, after.conclusion().digest);
    }
    check(100, law as fn(_, _));
}

#[test]
fn an_unknown_schema_vocabulary_and_rule_are_told_apart() {
    fn law(Derived(_, body): Derived) {
        let bytes = seal(body);
        for (known, status, error) in [
            (
                "own/derivation/v1",
                Status::Unsupported,
                Error::UnknownSchema("own/derivation/v2".into()),
            ),
            (
                "own.progress/v1",
                Status::Unsupported,
                Error::UnknownVocabulary("own.progress/v2".into()),
            ),
            (
                "CFG.BRANCH",
                Status::Invalid,
                Error::UnknownRule("CFG.BRANC2".into()),
            ),
        ] {
            let start = bytes
                .windows(known.len())
                .position(|it| it == known.as_bytes())
                .unwrap();
            let mut changed = bytes.clone();
            changed[start + known.len() - 1] = b'2';
            let found = verify(&changed).unwrap_err().error;
            assert_eq!((found.status(), found), (status, error));
        }
    }
    check(20, law as fn(_));
}

#[test]
fn a_loop_that_always_ends_has_no_certificate() {
    fn law(NearMiss(Derived(_, mut body), ending): NearMiss) {
        assert_eq!(derive(&ending, 1), None);
        let lowered = ending.lower(1);
        (body.facts.methods, body.sources) = (lowered.methods(), lowered.sources());
        assert!(verify(&seal(body)).is_err());

        for start in all_states() {
            for (rounds, kept) in
                (0..8).flat_map(|kept| [[1, 1], [2, 1], [1, 2]].map(|it| (it, kept)))
            {
                let Some(forged) = forge(&ending, start, rounds, kept) else {
                    continue;
                };
                let error = verify(&seal(forged)).unwrap_err().error;
                assert!(
                    matches!(error, Error::UnknownValue(_) | Error::StateChanged(_)),
                    "{error}"
                );
            }
        }
    }
    check(40, law as fn(_));
}

/// Shows that the forger of the last law fails only because its loops end.
#[test]
fn a_forgery_that_keeps_everything_verifies_exactly_if_the_state_recurs() {
    fn law(source: Source) {
        for start in all_states() {
            let recurs = source.round(start).map(|round| round.end == start);
            let verifies = forge(&source, start, [1, 1], 0b111).map(|it| verify(&seal(it)).is_ok());
            assert_eq!(verifies, recurs);
        }
    }
    check(50, law as fn(_));
}
