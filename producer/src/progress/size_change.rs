//! The size-change principle: no run is endless if every way to repeat for ever lowers a measure
//! for ever.

use std::collections::BTreeSet;

use super::solver::solve;

pub const MAX_MEASURES: usize = 12;
const MAX_CLOSURE: usize = 256;

/// A set of measures, as bits.
pub type Measures = u16;

/// How the measures of one head relate to those of the next, over one or more steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matrix {
    pub from: usize,
    pub to: usize,
    /// For each measure before, the measures after that are no greater.
    pub holds: [Measures; MAX_MEASURES],
    /// Those among them that are less, where the measure before is bounded below.
    pub falls: [Measures; MAX_MEASURES],
}

impl Matrix {
    pub fn unknown(from: usize, to: usize) -> Self {
        let none = [0; MAX_MEASURES];
        Self {
            from,
            to,
            holds: none,
            falls: none,
        }
    }

    fn then(&self, next: &Self) -> Self {
        let mut both = Self::unknown(self.from, next.to);
        for row in 0..MAX_MEASURES {
            for via in (0..MAX_MEASURES).filter(|via| self.holds[row] >> via & 1 == 1) {
                let has_fallen = self.falls[row] >> via & 1 == 1;
                both.holds[row] |= next.holds[via];
                both.falls[row] |= if has_fallen {
                    next.holds[via]
                } else {
                    next.falls[via]
                };
            }
        }
        both
    }

    /// The measures that end below where they began.
    fn descents(&self) -> Measures {
        (0..MAX_MEASURES).fold(0, |all, it| all | (self.falls[it] & 1 << it))
    }
}

/// For each head, measures that between them fall in every cycle through it. `None` if some cycle
/// may lower none.
pub fn ranking(n_heads: usize, steps: &[Matrix]) -> Option<Vec<Measures>> {
    let steps_from = |head: usize| steps.iter().filter(move |step| step.from == head);
    let needs: Vec<Vec<usize>> = (0..n_heads)
        .map(|head| steps_from(head).map(|step| step.to).collect())
        .collect();
    let is_repeatable = |path: &&Matrix| path.from == path.to && path.then(path) == **path;
    let closure = solve(&needs, |head, paths: &[BTreeSet<Matrix>]| {
        let longer =
            steps_from(head).flat_map(|step| paths[step.to].iter().map(|it| step.then(it)));
        let all: BTreeSet<Matrix> = steps_from(head).copied().chain(longer).collect();
        let descends = all
            .iter()
            .filter(is_repeatable)
            .all(|cycle| cycle.descents() != 0);
        (descends && all.len() <= MAX_CLOSURE).then_some(all)
    })?;
    let cover = |paths: &BTreeSet<Matrix>| {
        let mut descents: Vec<Measures> = paths
            .iter()
            .filter(is_repeatable)
            .map(Matrix::descents)
            .collect();
        descents.sort_by_key(|it| it.count_ones());
        let first = |measures: Measures| 1 << measures.trailing_zeros();
        descents.iter().fold(
            0,
            |all, &it| if all & it == 0 { all | first(it) } else { all },
        )
    };
    Some(closure.iter().map(cover).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step of a single head, from edges such as `(0, '>', 1)`.
    fn step(edges: &[(usize, char, usize)]) -> Matrix {
        let mut matrix = Matrix::unknown(0, 0);
        for &(before, relation, after) in edges {
            matrix.holds[before] |= 1 << after;
            matrix.falls[before] |= Measures::from(relation == '>') << after;
        }
        matrix
    }

    #[test]
    fn a_lexicographic_pair_needs_both_measures() {
        let steps = [step(&[(0, '>', 0)]), step(&[(0, '=', 0), (1, '>', 1)])];
        assert_eq!(ranking(1, &steps), Some(vec![0b11]));
    }

    #[test]
    fn a_swap_descends_every_second_step() {
        assert_eq!(
            ranking(1, &[step(&[(0, '>', 1), (1, '=', 0)])]),
            Some(vec![0b01])
        );
    }

    #[test]
    fn steps_that_undo_each_other_have_no_ranking() {
        assert_eq!(
            ranking(1, &[step(&[(0, '>', 0)]), step(&[(1, '>', 1)])]),
            None
        );
    }
}
