//! Proposes changes to the model that bring a term into an interval.

use smallvec::{SmallVec, smallvec};

use prg_schema::facts::BinaryOp;

use super::term::{Addends, compute, modulus};
use super::{Condition, Interval, Node, Solver, Term, Variable};

/// New values for some variables.
pub type Move = SmallVec<[(Variable, i128); 2]>;

/// Once this many moves are on offer, no more are worked out.
const MAX_CANDIDATES: usize = 12;
/// How many terms may be inverted for one condition.
const MAX_INVERSIONS: usize = 120;
/// How many excluded values a variable steps over to find a free one.
const MAX_PROBES: usize = 70;

struct Inverter<'a> {
    solver: &'a Solver,
    moves: Vec<Move>,
    n_inversions: usize,
}

impl Solver {
    /// Moves that are likely to meet the condition. The caller checks them.
    pub(super) fn moves_for(&mut self, condition: Condition) -> Vec<Move> {
        let mut inverter = Inverter {
            solver: self,
            moves: Vec::new(),
            n_inversions: 0,
        };
        inverter.invert_condition(condition);
        let Inverter {
            moves,
            n_inversions,
            ..
        } = inverter;
        self.n_steps += n_inversions;
        moves
    }

    /// The value in the interval, nearest to the term's own, that no condition on that term excludes.
    fn free_value(&self, term: Term, interval: Interval) -> Option<i128> {
        let uses = &self.uses[*self.terms.variables(term).last()? as usize];
        let is_excluded = |value: i128| {
            uses.iter()
                .map(|&index| &self.conditions[index as usize])
                .any(|condition| {
                    condition.term == term
                        && !condition.is_inside
                        && condition.interval.contains(value)
                })
        };
        let start = interval.nearest(self.value(term));
        let upwards = (start..=interval.high).take(MAX_PROBES);
        let downwards = (interval.low..start).rev().take(MAX_PROBES);
        upwards.chain(downwards).find(|&value| !is_excluded(value))
    }
}

impl Inverter<'_> {
    fn invert_condition(
        &mut self,
        Condition {
            term,
            interval,
            is_inside,
        }: Condition,
    ) {
        if is_inside {
            self.invert(term, interval);
        } else {
            self.invert(term, Interval::at_least(interval.high + 1));
            self.invert(term, Interval::at_most(interval.low - 1));
        }
    }

    fn invert(&mut self, term: Term, target: Interval) {
        if self.moves.len() >= MAX_CANDIDATES || self.n_inversions >= MAX_INVERSIONS {
            return;
        }
        self.n_inversions += 1;
        let solver = self.solver;
        let target = target.meet(solver.bounds(term));
        if target.is_empty() {
            return;
        }
        let Some(value) = solver.free_value(term, target) else {
            return;
        };
        match solver.terms.node(term) {
            Node::Constant(_) => {}
            Node::Variable(variable, _) => self.moves.push(smallvec![(*variable, value)]),
            Node::Sum(addends, offset) => self.invert_sum(term, addends, *offset, target, value),
            Node::Wrap(inner, int_type) => {
                for shift in [0, modulus(*int_type), -modulus(*int_type)] {
                    self.invert(*inner, target.plus(Interval::point(shift)));
                }
            }
            Node::Binary(op, left, right) => {
                self.invert_binary(*op, [*left, *right], target, value)
            }
            Node::Within(inner, interval) => {
                self.invert_condition(Condition::inside(*inner, *interval).holds_if(value == 1));
            }
        }
    }

    fn invert_sum(
        &mut self,
        sum: Term,
        addends: &Addends,
        offset: i128,
        target: Interval,
        value: i128,
    ) {
        let solver = self.solver;
        let current = solver.value(sum);
        let n_before = self.moves.len();
        // The newest variables have the fewest conditions on them.
        for &(addend, coefficient) in addends.iter().rev() {
            let rest = current.wrapping_sub(solver.value(addend).wrapping_mul(coefficient));
            self.invert(
                addend,
                target
                    .plus(Interval::point(rest.wrapping_neg()))
                    .divided(coefficient),
            );
        }
        if addends.len() > 2 || self.moves.len() == n_before {
            let digits = self.spell(addends, value.wrapping_sub(offset));
            self.moves.extend(digits);
        }
    }

    /// Sets all the addends at once, coarsest first, as one writes a number in digits.
    fn spell(&mut self, addends: &Addends, mut total: i128) -> Option<Move> {
        let solver = self.solver;
        let grain = |term: Term| 1i128 << solver.terms.bits(term).trailing_zeros().min(64);
        let mut addends = addends.clone();
        addends.sort_by_key(|&(addend, n)| n.saturating_mul(grain(addend)).unsigned_abs());
        let mut assignments = Move::new();
        while let Some((addend, coefficient)) = addends.pop() {
            let rest = addends.iter().fold(Interval::point(0), |sum, &(other, n)| {
                sum.plus(solver.bounds(other).times(n))
            });
            let stride = coefficient.saturating_mul(grain(addend));
            let allowed = Interval::point(total)
                .plus(rest.times(-1))
                .divided(stride)
                .meet(solver.bounds(addend).divided(grain(addend)));
            if allowed.is_empty() {
                return None;
            }
            let current = solver.value(addend);
            let digit = allowed
                .nearest(current / grain(addend))
                .saturating_mul(grain(addend));
            total = total.wrapping_sub(digit.wrapping_mul(coefficient));
            if digit != current {
                assignments.extend(self.first_move(addend, digit)?);
            }
        }
        Some(assignments)
    }

    fn first_move(&mut self, term: Term, value: i128) -> Option<Move> {
        let others = std::mem::take(&mut self.moves);
        self.invert(term, Interval::point(value));
        std::mem::replace(&mut self.moves, others)
            .into_iter()
            .next()
    }

    /// Tries the values that undo the operation, and a few that often matter, on each side.
    fn invert_binary(&mut self, op: BinaryOp, operands: [Term; 2], target: Interval, value: i128) {
        let solver = self.solver;
        let values = operands.map(|operand| solver.value(operand));
        for side in 0..2 {
            let (own, other) = (values[side], values[1 - side]);
            let lowest_bit = other & other.wrapping_neg();
            let guesses = match op {
                BinaryOp::And => [own & !other | value, own | lowest_bit, own | other],
                BinaryOp::Or | BinaryOp::Xor => [value, value ^ other, value & !other],
                BinaryOp::Mul => {
                    let quotient = compute(BinaryOp::Div, value, other);
                    [quotient, quotient.wrapping_add(1), quotient.wrapping_sub(1)]
                }
                BinaryOp::Div => {
                    let product = value.wrapping_mul(other);
                    [
                        product,
                        product.wrapping_add(other).wrapping_sub(1),
                        compute(BinaryOp::Div, other, value),
                    ]
                }
                BinaryOp::Rem => {
                    let aligned = own
                        .wrapping_sub(compute(op, own, other))
                        .wrapping_add(value);
                    [aligned, aligned.wrapping_add(other), other.wrapping_add(1)]
                }
                BinaryOp::Shr => {
                    let least = compute(BinaryOp::Shl, value, other);
                    [
                        least,
                        least | !compute(BinaryOp::Shl, -1, other),
                        own.wrapping_add(1),
                    ]
                }
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::Shl => [
                    compute(BinaryOp::Shr, value, other),
                    value.trailing_zeros().into(),
                    own.wrapping_add(1),
                ],
            };
            let bounds = solver.bounds(operands[side]);
            let fits = |guess: &i128| {
                let mut trial = values;
                trial[side] = *guess;
                bounds.contains(*guess) && target.contains(compute(op, trial[0], trial[1]))
            };
            for guess in guesses.into_iter().chain([0, 1, -1]).filter(fits).take(2) {
                self.invert(operands[side], Interval::point(guess));
            }
        }
        let both = match op {
            BinaryOp::And | BinaryOp::Or => [value, value],
            _ => [value, 1],
        };
        let mut assignments = Move::new();
        for side in (0..2).filter(|&side| both[side] != values[side]) {
            let Some(part) = self.first_move(operands[side], both[side]) else {
                return;
            };
            assignments.extend(part);
        }
        self.moves.push(assignments);
    }
}
