//! A lower bound of a sum, from facts of the form `sum >= 0`.
//!
//! The search subtracts multiples of facts to cancel the newest atom, or else takes the end of that
//! atom's range. Whatever it finds is a true bound; within its fuel it may miss the best.

use super::linear::gcd;
use super::{Atom, Linear, Terms};

/// At most 64, so that a set of them is one word.
const MAX_FACTS: usize = 48;
/// When the facts are full, the oldest are kept, since a loop's guard is among them.
const FACTS_PINNED: usize = 32;
const MAX_FACTS_CHAINED: u32 = 6;
const FUEL: usize = 64;
/// A bound near 0 does not come from the end of a range that is this far out.
const FAR_END: i128 = 1 << 29;

/// Sums that are at least 0, each in lowest terms and of a form of its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    sums: Vec<Linear>,
    /// A bit for each term of each sum, so that a scan passes over most of them at a glance.
    signatures: Vec<u64>,
}

impl Facts {
    pub(super) fn sums(&self) -> &[Linear] {
        &self.sums
    }

    pub(super) fn of_form(&self, sum: &Linear) -> Option<&Linear> {
        self.position(sum).map(|at| &self.sums[at])
    }

    pub(super) fn add(&mut self, fact: Linear) {
        match self.position(&fact) {
            Some(at) if self.sums[at].offset() <= fact.offset() => {}
            Some(at) => self.sums[at] = fact,
            None => {
                if self.sums.len() == MAX_FACTS {
                    self.sums.remove(FACTS_PINNED);
                    self.signatures.remove(FACTS_PINNED);
                }
                self.sums.push(fact);
                self.signatures.push(signature(&fact));
            }
        }
    }

    fn position(&self, sum: &Linear) -> Option<usize> {
        let sought = signature(sum);
        (0..self.sums.len())
            .find(|&at| self.signatures[at] == sought && self.sums[at].same_form(sum))
    }
}

fn signature(sum: &Linear) -> u64 {
    sum.terms().fold(0, |all, term| all | bit(term))
}

fn bit((atom, factor): (Atom, i32)) -> u64 {
    1 << (atom.0 % 32 * 2 + u32::from(factor < 0))
}

struct Search<'a, 'p> {
    terms: &'a Terms<'p>,
    facts: &'a Facts,
    sizes_fit: bool,
    /// The search stops once it has a bound as good as this.
    goal: i128,
    is_near: bool,
    best: i128,
    fuel: usize,
}

/// A lower bound, or `i128::MIN`.
pub(super) fn lower_bound(
    terms: &Terms<'_>,
    facts: &Facts,
    sum: &Linear,
    goal: i128,
    sizes_fit: bool,
) -> i128 {
    if let Some(value) = sum.as_constant() {
        return value;
    }
    let stated = facts.of_form(sum);
    let mut search = Search {
        terms,
        facts,
        sizes_fit,
        goal,
        is_near: goal == i128::MAX || goal.saturating_sub(sum.offset()).saturating_abs() < FAR_END,
        best: stated.map_or(i128::MIN, |fact| sum.offset() - fact.offset()),
        fuel: FUEL,
    };
    search.descend(sum, 1, 0);
    terms.effort.update(|effort| effort + FUEL - search.fuel);
    search.best
}

impl Search<'_, '_> {
    /// `sum` is at most `scale` times the original, by the facts whose bits are in `used`.
    fn descend(&mut self, sum: &Linear, scale: i128, used: u64) {
        if let Some(least) = self.terms.least(sum, self.sizes_fit) {
            let rounded_up = if scale == 1 {
                least
            } else {
                -(-least).div_euclid(scale)
            };
            self.best = self.best.max(rounded_up);
        }
        if self.best >= self.goal || used.count_ones() == MAX_FACTS_CHAINED {
            return;
        }
        let mut rest = *sum;
        for (atom, factor) in sum.terms() {
            let sought = bit((atom, factor));
            for (fact_idx, signature) in self.facts.signatures.iter().enumerate().rev() {
                if signature & sought == 0 || used >> fact_idx & 1 == 1 {
                    continue;
                }
                let fact = &self.facts.sums[fact_idx];
                let other = fact.coefficient(atom);
                if other.signum() != factor.signum() {
                    continue;
                }
                if self.best >= self.goal || self.fuel == 0 {
                    return;
                }
                self.fuel -= 1;
                let divisor = gcd(factor, other);
                let (up, down) = (other.abs() / divisor, factor.abs() / divisor);
                if let Some(next) = rest.combine(up, fact, -down)
                    && let Some(scale) = scale.checked_mul(up.into())
                {
                    self.descend(&next, scale, used | 1 << fact_idx);
                }
            }
            let end = self.terms.extreme(atom, factor, self.sizes_fit);
            if self.is_near && end.abs() >= FAR_END {
                return;
            }
            rest = rest.with_newest(end);
        }
    }
}
