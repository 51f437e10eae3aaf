//! The conditions of one path, and values that satisfy all of them.
//!
//! The solver always holds a model. A new condition that the model breaks is met by local search,
//! which is quick and incomplete: "no" may mean "not found", and that only costs a finding.

mod inverse;
mod term;

use smallvec::SmallVec;

use prg_schema::facts::IntType;

use inverse::Move;
pub use term::{Interval, Node, Term, Terms, Variable};

/// How many moves may go into meeting one new condition.
const MAX_MOVES: usize = 10;
/// Evaluating this many nodes takes about as long as one operation of the facts.
const NODES_PER_STEP: usize = 8;

/// A term is inside an interval, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub term: Term,
    pub interval: Interval,
    pub is_inside: bool,
}

#[derive(Default)]
pub struct Solver {
    pub terms: Terms,
    conditions: Vec<Condition>,
    /// For each variable, the conditions that name it.
    uses: Vec<SmallVec<[u32; 6]>>,
    /// May run past the variables met so far, with the values that they are to start from.
    model: Vec<i128>,
    /// By term, the interval to which the conditions confine it.
    domains: Vec<Option<Interval>>,
    /// Each condition's term with its domain before that condition.
    trail: Vec<(Term, Option<Interval>)>,
    /// The work done, in the units of the search's budget.
    pub n_steps: usize,
}

impl Condition {
    pub fn inside(term: Term, interval: Interval) -> Self {
        Self {
            term,
            interval,
            is_inside: true,
        }
    }

    pub fn holds_if(self, holds: bool) -> Self {
        Self {
            is_inside: self.is_inside == holds,
            ..self
        }
    }
}

impl Solver {
    /// Starts a new path, whose first variables take these values.
    pub fn restart(&mut self, model: &[i128]) {
        self.retract_to(0);
        self.uses.clear();
        self.model.clear();
        self.model.extend_from_slice(model);
    }

    pub fn model(&self) -> &[i128] {
        &self.model[..self.uses.len()]
    }

    pub fn value(&self, term: Term) -> i128 {
        self.terms.evaluate(term, &self.model)
    }

    pub fn new_variable(&mut self, int_type: IntType, first_guess: i128) -> Term {
        let variable = self.uses.len();
        self.uses.push(SmallVec::new());
        if variable == self.model.len() {
            self.model.push(first_guess);
        }
        self.terms.variable(variable as Variable, int_type)
    }

    pub fn n_conditions(&self) -> usize {
        self.conditions.len()
    }

    /// Drops the later conditions. The model satisfies the rest, too.
    pub fn retract_to(&mut self, n_conditions: usize) {
        self.conditions.truncate(n_conditions);
        for (term, domain) in self.trail.drain(n_conditions..).rev() {
            self.domains[term.index()] = domain;
            for &variable in self.terms.variables(term) {
                self.uses[variable as usize].pop();
            }
        }
    }

    /// The condition's truth, if the bounds that the path has set already give it.
    pub fn decided(&mut self, condition: Condition) -> Option<bool> {
        let condition = self.normalise(condition);
        let bounds = self.bounds(condition.term);
        if condition.interval.covers(bounds) {
            return Some(condition.is_inside);
        }
        let excluded = condition.interval.meet(bounds).is_empty() || {
            let exclusion = Condition {
                is_inside: false,
                ..condition
            };
            let last = self.terms.variables(condition.term).last()?;
            self.uses[*last as usize]
                .iter()
                .any(|&index| self.conditions[index as usize] == exclusion)
        };
        excluded.then_some(!condition.is_inside)
    }

    /// Adds the condition if a model for it can be found.
    pub fn assert(&mut self, condition: Condition) -> bool {
        if let Some(holds) = self.decided(condition) {
            return holds;
        }
        let condition = self.normalise(condition);
        let index = self.conditions.len();
        self.record(condition);
        if self.is_met(index) || self.repair(index) {
            return true;
        }
        self.retract_to(index);
        false
    }

    /// An interval that holds the term in every model.
    pub fn bounds(&self, term: Term) -> Interval {
        let shape = term::range_of(self.terms.node(term), |operand| self.bounds(operand));
        self.domains
            .get(term.index())
            .copied()
            .flatten()
            .map_or(shape, |domain| domain.meet(shape))
    }

    /// Restates the condition over the base that its term shares with its multiples and offsets.
    pub fn normalise(&mut self, condition: Condition) -> Condition {
        let (base, factor, offset) = self.terms.split(condition.term);
        let interval = condition
            .interval
            .plus(Interval::point(offset.wrapping_neg()))
            .divided(factor);
        match *self.terms.node(base) {
            Node::Within(inner, inner_interval) if interval.contains(0) != interval.contains(1) => {
                let holds = interval.contains(1) == condition.is_inside;
                self.normalise(Condition::inside(inner, inner_interval).holds_if(holds))
            }
            _ => Condition {
                term: base,
                interval,
                ..condition
            },
        }
    }

    fn record(&mut self, condition: Condition) {
        let Condition {
            term,
            interval,
            is_inside,
        } = condition;
        let bounds = self.bounds(term);
        let domain = if is_inside {
            bounds.meet(interval)
        } else if interval.contains(bounds.low) {
            Interval::new(interval.high + 1, bounds.high)
        } else if interval.contains(bounds.high) {
            Interval::new(bounds.low, interval.low - 1)
        } else {
            bounds
        };
        if self.domains.len() <= term.index() {
            self.domains.resize(term.index() + 1, None);
        }
        self.trail
            .push((term, self.domains[term.index()].replace(domain)));
        for &variable in self.terms.variables(term) {
            self.uses[variable as usize].push(self.conditions.len() as u32);
        }
        self.conditions.push(condition);
    }

    fn is_met(&self, index: usize) -> bool {
        let condition = self.conditions[index];
        condition.interval.contains(self.value(condition.term)) == condition.is_inside
    }

    /// Mends one broken condition after another, each by the move that breaks the fewest others.
    fn repair(&mut self, index: usize) -> bool {
        let original = self.model.clone();
        let mut broken = vec![index];
        let mut moved: Vec<Variable> = Vec::new();
        let mut tried: Vec<Move> = Vec::new();
        for _ in 0..MAX_MOVES {
            let Some(&worst) = broken.last() else { break };
            let mut best: Option<(usize, Move, Vec<usize>)> = None;
            for candidate in self.moves_for(self.conditions[worst]) {
                if tried.contains(&candidate) {
                    continue;
                }
                let undo = self.apply(&candidate);
                let now_broken = self.broken_after(&candidate, &broken);
                self.apply(&undo);
                let n_repeats = moved
                    .iter()
                    .filter(|&&old| candidate.iter().any(|new| new.0 == old))
                    .count();
                let cost = now_broken.len()
                    + if now_broken.is_empty() {
                        0
                    } else {
                        2 * n_repeats + 1
                    };
                if !now_broken.contains(&worst)
                    && best.as_ref().is_none_or(|(least, ..)| cost < *least)
                {
                    best = Some((cost, candidate, now_broken));
                    if cost == 0 {
                        break;
                    }
                }
            }
            let Some((_, chosen, now_broken)) = best else {
                break;
            };
            self.apply(&chosen);
            moved.extend(chosen.iter().map(|assignment| assignment.0));
            tried.push(chosen);
            broken = now_broken;
        }
        if !broken.is_empty() {
            self.model = original;
        }
        broken.is_empty()
    }

    /// Makes the move, and gives the one that undoes it.
    fn apply(&mut self, assignments: &Move) -> Move {
        let mut undo: Move = assignments
            .iter()
            .map(|&(variable, value)| {
                (
                    variable,
                    std::mem::replace(&mut self.model[variable as usize], value),
                )
            })
            .collect();
        undo.reverse();
        undo
    }

    fn broken_after(&mut self, assignments: &Move, broken_before: &[usize]) -> Vec<usize> {
        let touched = assignments
            .iter()
            .flat_map(|&(variable, _)| &self.uses[variable as usize]);
        let mut suspects: Vec<usize> = touched.map(|&index| index as usize).collect();
        suspects.extend_from_slice(broken_before);
        let size = |&index: &usize| self.terms.size(self.conditions[index].term) as usize;
        self.n_steps += 2 + suspects.iter().map(size).sum::<usize>() / NODES_PER_STEP;
        suspects.retain(|&index| !self.is_met(index));
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }
}

#[cfg(test)]
mod tests;
