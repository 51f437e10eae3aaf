//! What goes with a verdict: a proof's assumptions and the callees' summaries.

use std::collections::BTreeMap;

use prg_schema::certificate::Outcome;
use prg_schema::facts::{IntType, Name, Op, Type};

use super::logic::{Condition, Key, Linear, NULL, Source, Terms};
use super::machine::{Frame, Machine, Scope, State};
use super::words::Words;
use super::{Advance, Assumption, Summary};

/// All that an attempt took for granted, given the measures that it found.
pub fn assumptions(machine: &Machine<'_, '_>, measures: &[Linear]) -> Vec<Assumption> {
    let terms = &machine.terms;
    let mut all = machine.assumptions.borrow().clone();
    let keys: Vec<Key> = heap_keys(terms, measures).collect();
    if keys.is_empty() && machine.watched.is_empty() {
        all.remove(&Assumption::ObjectsAreDistinct);
    } else {
        all.insert(Assumption::NoOtherThread);
        if all.contains(&Assumption::CallsReturn) {
            all.insert(Assumption::OutsideCodeKeepsToItself);
            // What a callee was handed is taken not to hold the bound's object under another name.
            all.extend(
                machine
                    .effort
                    .is_counted()
                    .then_some(Assumption::ObjectsAreDistinct),
            );
        }
    }
    if !machine.effort.is_counted() && keys.iter().any(|&key| terms.is_contract(key)) {
        all.insert(Assumption::FiniteSource);
    }
    if terms.assumed_sizes_fit {
        all.insert(Assumption::SizesFit);
    }
    all.into_iter().collect()
}

/// The keys of the heap cells that are read on the way to these values.
pub fn heap_keys(terms: &Terms<'_>, measures: &[Linear]) -> impl Iterator<Item = Key> {
    let atoms = measures.iter().flat_map(Linear::atoms);
    let objects = atoms.map(|atom| match terms.source(atom) {
        Source::Length(object) => object,
        _ => atom,
    });
    let origins = objects.flat_map(|it| terms.lineage(it));
    origins.filter_map(|it| match terms.source(it) {
        Source::Read(cell, _) | Source::Start(cell) if !cell.key.is_private() => Some(cell.key),
        _ => None,
    })
}

/// Runs each call that the attempt looked into once more, to see what it does to each measure.
pub fn summaries<'p>(
    machine: &mut Machine<'_, 'p>,
    frame: &Frame<'_, 'p>,
    (scope, head): (&Scope, &State),
    measures: &[Linear],
) -> Vec<Summary> {
    let mut advances: BTreeMap<(Name, usize, Outcome), Advance> = BTreeMap::new();
    machine.renew(machine.effort);
    for (op, before) in std::mem::take(&mut machine.consulted) {
        let Op::Call(result, callee, _) = op else {
            continue;
        };
        // No callee can move a plain local.
        let movable = |measure: &Linear| {
            let is_in_heap = |atom| {
                heap_keys(&machine.terms, &[Linear::from(atom)])
                    .next()
                    .is_some()
            };
            let part = measure.form().map(|it| {
                Some(if is_in_heap(it) {
                    it.into()
                } else {
                    Linear::default()
                })
            });
            part.filter(|it| it.as_constant().is_none())
        };
        let parts: Vec<Option<Linear>> = measures.iter().map(movable).collect();
        if parts.iter().all(Option::is_none) {
            break;
        }
        // What a callee does only on its way to a throw must not blur its other outcomes.
        let mut thrown = Vec::new();
        let mut run =
            |thrown| machine.call(frame, op, vec![before.clone()], thrown, &mut Vec::new());
        let (Ok(returned), Ok(_)) = (run(None), run(Some(&mut thrown))) else {
            break;
        };
        let mut ends: Vec<(Outcome, State)> =
            thrown.into_iter().map(|it| (Outcome::Throws, it)).collect();
        for state in returned {
            let value = result.and_then(|it| Some((state.get(frame.cell(it))?, frame.type_of(it))));
            for (outcome, condition) in outcomes(value) {
                let mut state = state.clone();
                if condition.is_none_or(|it| state.known.assume(&mut machine.terms, it)) {
                    ends.push((outcome, state));
                }
            }
        }
        for (measure_idx, part) in parts.iter().enumerate() {
            for (outcome, after) in &ends {
                let Some(seen) =
                    part.and_then(|it| advance(&mut machine.terms, scope, &it, [&before, after]))
                else {
                    continue;
                };
                let known = advances
                    .entry((callee.clone(), measure_idx, *outcome))
                    .or_insert(seen);
                *known = known.join(seen);
            }
        }
    }
    let words = Words {
        machine,
        frame,
        head,
    };
    let summary =
        |((callee, measure_idx, outcome), advance): ((Name, usize, Outcome), Advance)| Summary {
            measure: words.measure(&measures[measure_idx]),
            callee,
            outcome,
            advance,
        };
    advances.into_iter().map(summary).collect()
}

/// The ways to tell a call's results apart.
fn outcomes(result: Option<(Linear, &Type)>) -> Vec<(Outcome, Option<Condition>)> {
    let positive = |value: Linear| Some(Condition::NotNegative(value.shifted(-1)));
    match result {
        None => vec![(Outcome::Returns, None)],
        Some((value, Type::Int(IntType::Bool))) => {
            vec![
                (Outcome::True, positive(value)),
                (Outcome::False, Some(Condition::Zero(value))),
            ]
        }
        Some((value, Type::Int(_))) => vec![
            (Outcome::Zero, Some(Condition::Zero(value))),
            (Outcome::Positive, positive(value)),
            (Outcome::Negative, positive(-value)),
        ],
        Some((value, _)) => {
            let is_null = Condition::Zero(value.shifted(-NULL));
            vec![
                (Outcome::Null, Some(is_null)),
                (Outcome::Returns, Some(is_null.negated())),
            ]
        }
    }
}

fn advance(
    terms: &mut Terms<'_>,
    scope: &Scope,
    measure: &Linear,
    [before, after]: [&State; 2],
) -> Option<Advance> {
    let drop = scope
        .evaluate(terms, measure, before)?
        .minus(&scope.evaluate(terms, measure, after)?)?;
    Some(match after.known.least_up_to(terms, &drop, 1) {
        1.. => Advance::Must,
        0 if after.known.at_least(terms, &-drop, 0) => Advance::Never,
        0 => Advance::May,
        _ => Advance::Unknown,
    })
}

impl Advance {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            _ => Self::May,
        }
    }
}
