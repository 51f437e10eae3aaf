//! Draws candidate measures from the tests on each step, and finds how the steps change them.

use std::collections::BTreeSet;

use prg_schema::facts::{IntType, Type};

use super::logic::{Atom, Knowledge, Linear, Source, Terms};
use super::machine::{Scope, State};
use super::size_change::{MAX_MEASURES, Matrix, ranking};

/// A measure that can go lower than this is bounded only by its type. Running into that limit does
/// end a loop, but nobody would call it progress.
const LOWEST_BOUND: i128 = -(1 << 31) + (1 << 20);
const MAX_CANDIDATES: usize = 32;

/// A loop's head, or a method's entry.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub scope: &'a Scope,
    pub state: &'a State,
}

/// One way from a point to a point.
pub struct Step<'a> {
    pub from: usize,
    pub to: usize,
    pub before: &'a State,
    pub after: &'a State,
    /// What holds on the way.
    pub known: &'a Knowledge,
}

/// For each point, expressions that are at least 0 on some step from it.
pub type Candidates = Vec<Vec<Linear>>;

pub fn candidates(terms: &mut Terms<'_>, points: &[Point<'_>], steps: &[Step<'_>]) -> Candidates {
    let mut found = vec![Vec::new(); points.len()];
    for step in steps {
        for fact in step.known.facts() {
            propose(terms, points[step.from], fact, &mut found[step.from]);
        }
    }
    found
}

/// Adds what tests may bound only through values that a merge has lost: the length of each text
/// that changes, and the distance from each number that changes to each length.
pub fn add_untested(
    terms: &mut Terms<'_>,
    point: Point<'_>,
    steps: &[Step<'_>],
    found: &mut Vec<Linear>,
) {
    let facts = steps.iter().flat_map(|step| step.known.facts());
    let atoms: BTreeSet<Atom> = facts.flat_map(Linear::atoms).collect();
    let is_length = |atom: &Atom| matches!(terms.source(*atom), Source::Length(_));
    let lengths: Vec<Linear> = atoms
        .into_iter()
        .filter(is_length)
        .map(Linear::from)
        .collect();
    let cells = point.state.locals.0.iter().chain(&point.state.heap.0);
    let changing = cells.filter(|it| {
        steps
            .iter()
            .any(|step| step.after.get(it.0).is_some_and(|now| now != it.1))
    });
    for (_, value) in changing {
        match terms.object(value) {
            Some(object) => terms
                .known_length(object)
                .iter()
                .for_each(|it| propose(terms, point, it, found)),
            None => {
                for distance in lengths.iter().filter_map(|length| length.minus(value)) {
                    propose(terms, point, &distance, found);
                }
            }
        }
    }
}

fn propose(terms: &mut Terms<'_>, point: Point<'_>, sum: &Linear, found: &mut Vec<Linear>) {
    if let Some(measure) = point.scope.express(terms, sum, point.state)
        && measure
            .atoms()
            .all(|it| matches!(terms.type_of(it), Type::Int(int) if *int != IntType::Bool))
        && found.len() < MAX_CANDIDATES
        && !found.iter().any(|it| it.same_form(&measure))
    {
        found.push(measure);
    }
}

/// For each point, the measures that show that no run of steps is endless.
pub fn rank(
    terms: &mut Terms<'_>,
    points: &[Point<'_>],
    steps: &[Step<'_>],
    mut candidates: Candidates,
) -> Option<Candidates> {
    if let ([point], [candidates]) = (points, &mut candidates[..]) {
        let mut n_falls = |measure: &Linear| {
            steps
                .iter()
                .filter(|step| falls(terms, *point, step, measure))
                .count()
        };
        // Nearly always one measure does it, and its matrices need not be built.
        let mut falling = Vec::new();
        for measure in std::mem::take(candidates) {
            match n_falls(&measure) {
                n if n == steps.len() => return Some(vec![vec![measure]]),
                0 => candidates.push(measure),
                _ => falling.push(measure),
            }
        }
        candidates.splice(0..0, falling);
    }
    candidates
        .iter_mut()
        .for_each(|it| it.truncate(MAX_MEASURES * 2 / 3));
    carry_back(terms, points, steps, &mut candidates);
    let matrices: Vec<Matrix> = steps
        .iter()
        .map(|it| matrix(terms, points, it, &candidates))
        .collect();
    let chosen = ranking(points.len(), &matrices)?
        .into_iter()
        .zip(candidates)
        .map(|(bits, all)| {
            (0..)
                .zip(all)
                .filter(|(at, _)| bits >> at & 1 == 1)
                .map(|it| it.1)
                .collect()
        });
    Some(chosen.collect())
}

/// Whether a step from a point to itself lowers the measure.
pub fn falls(terms: &mut Terms<'_>, point: Point<'_>, step: &Step<'_>, measure: &Linear) -> bool {
    let [before, after] = [step.before, step.after].map(|it| value(terms, point, measure, it));
    change(terms, step.known, before, after) == Change::Falls
}

/// What a step passes on as a measure is a candidate too, though it may never be tested there.
fn carry_back(
    terms: &mut Terms<'_>,
    points: &[Point<'_>],
    steps: &[Step<'_>],
    candidates: &mut Candidates,
) {
    for step in steps.iter().cycle().take(3 * steps.len()) {
        for measure in candidates[step.to].clone() {
            if let Some(passed) = value(terms, points[step.to], &measure, step.after)
                && passed.terms().count() <= measure.terms().count()
                && candidates[step.from].len() < MAX_MEASURES
            {
                propose(
                    terms,
                    points[step.from],
                    &passed,
                    &mut candidates[step.from],
                );
            }
        }
    }
}

fn matrix(
    terms: &mut Terms<'_>,
    points: &[Point<'_>],
    step: &Step<'_>,
    candidates: &Candidates,
) -> Matrix {
    let mut values = |point: usize, state: &State| -> Vec<_> {
        candidates[point]
            .iter()
            .map(|it| value(terms, points[point], it, state))
            .collect()
    };
    let (befores, afters) = (values(step.from, step.before), values(step.to, step.after));
    let mut matrix = Matrix::unknown(step.from, step.to);
    for (row, before) in befores.into_iter().enumerate() {
        for (column, after) in afters.iter().enumerate() {
            let change = change(terms, step.known, before, *after);
            matrix.holds[row] |= u16::from(change != Change::Unknown) << column;
            matrix.falls[row] |= u16::from(change == Change::Falls) << column;
        }
    }
    matrix
}

fn value(
    terms: &mut Terms<'_>,
    point: Point<'_>,
    measure: &Linear,
    state: &State,
) -> Option<Linear> {
    point.scope.evaluate(terms, &measure.form(), state)
}

#[derive(PartialEq)]
enum Change {
    Falls,
    Holds,
    Unknown,
}

fn change(
    terms: &Terms<'_>,
    known: &Knowledge,
    before: Option<Linear>,
    after: Option<Linear>,
) -> Change {
    let Some((before, after)) = before.zip(after) else {
        return Change::Unknown;
    };
    match before
        .minus(&after)
        .map(|drop| known.least_up_to(terms, &drop, 1))
    {
        Some(1..)
            if [before, after]
                .iter()
                .any(|it| known.at_least(terms, it, LOWEST_BOUND)) =>
        {
            Change::Falls
        }
        Some(0..) => Change::Holds,
        _ => Change::Unknown,
    }
}
