//! A lower bound of a sum, from facts of the form `sum >= 0`.
//!
//! The search subtracts multiples of facts to cancel the newest atom, or else takes the end of that
//! atom's range. Whatever it finds is a true bound; within its fuel it may miss the best.

use super::linear::gcd;
use super::{Linear, Terms};

const MAX_FACTS_CHAINED: u32 = 6;
const FUEL: usize = 64;
/// A bound near 0 does not come from the end of a range that is this far out.
const FAR_END: i128 = 1 << 29;

struct Search<'a, 'p> {
    terms: &'a Terms<'p>,
    facts: &'a [Linear],
    sizes_fit: bool,
    /// The search stops once it has a bound as good as this.
    goal: i128,
    is_near: bool,
    best: i128,
    fuel: usize,
}

/// A lower bound, or `i128::MIN`. There are at most 64 facts.
pub(super) fn lower_bound(
    terms: &Terms<'_>,
    facts: &[Linear],
    sum: &Linear,
    goal: i128,
    sizes_fit: bool,
) -> i128 {
    if let Some(value) = sum.as_constant() {
        return value;
    }
    let stated = facts.iter().find(|fact| fact.same_form(sum));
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
        if used.count_ones() == MAX_FACTS_CHAINED {
            return;
        }
        let mut rest = *sum;
        for (atom, factor) in sum.terms() {
            for (fact_idx, fact) in self.facts.iter().enumerate().rev() {
                let other = fact.coefficient(atom);
                if other.signum() != factor.signum() || used >> fact_idx & 1 == 1 {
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
