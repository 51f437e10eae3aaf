use prg_schema::facts::{BinaryOp, IntType};
use quickcheck::{Gen, QuickCheck};

use super::term::compute;
use super::{Condition, Interval, Solver, Term};

fn equals(term: Term, value: i128) -> Condition {
    Condition::inside(term, Interval::point(value))
}

#[test]
fn a_negative_integer_is_spelled_in_its_bytes() {
    let mut solver = Solver::default();
    let mut number = solver.terms.constant(0);
    for shift in [0, 8, 16, 24] {
        let byte = solver.new_variable(IntType::U8, 0);
        let shift = solver.terms.constant(shift);
        let shifted = solver.terms.binary(BinaryOp::Shl, byte, shift);
        let shifted = solver.terms.wrap(shifted, IntType::I32);
        number = solver.terms.binary(BinaryOp::Or, number, shifted);
    }
    assert!(solver.assert(equals(number, -4)));
    assert_eq!(solver.model(), [252, 255, 255, 255]);
}

#[test]
fn a_chain_of_bounds_is_met_and_a_ring_of_them_is_not() {
    let mut solver = Solver::default();
    let [a, b, c] = [0; 3].map(|guess| solver.new_variable(IntType::U31, guess));
    let mut less = |left, right| {
        let difference = solver.terms.difference(left, right);
        solver.assert(Condition::inside(difference, Interval::at_most(-1)))
    };
    assert_eq!([less(b, c), less(a, b), less(c, a)], [true, true, false]);
    assert_eq!(solver.model(), [0, 1, 2]);
}

#[test]
fn a_byte_comes_round_after_256_steps() {
    let mut solver = Solver::default();
    let start = solver.new_variable(IntType::U8, 0);
    let one = solver.terms.constant(1);
    let mut counter = start;
    let period = (1..=300).find(|_| {
        let next = solver.terms.binary(BinaryOp::Add, counter, one);
        counter = solver.terms.wrap(next, IntType::U8);
        counter == start
    });
    assert_eq!(period, Some(256));
}

/// Simplifying keeps the value, and the range and the bits of a term hold it.
#[test]
fn terms_agree_with_plain_arithmetic() {
    use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
    fn property(seeds: (u8, i16, i32), program: Vec<(u8, u8, u8, u8)>) -> bool {
        let mut solver = Solver::default();
        let mut pool = vec![];
        for (int_type, value) in [
            (IntType::U8, seeds.0.into()),
            (IntType::I16, seeds.1.into()),
            (IntType::I32, seeds.2.into()),
        ] {
            pool.push((solver.new_variable(int_type, value), value));
        }
        pool.extend([-1, 1, 8, 0x80, 0xFF].map(|value| (solver.terms.constant(value), value)));
        program.into_iter().all(|(op, left, right, int_type)| {
            let op = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr][usize::from(op) % 10];
            let [left, right] = [left, right].map(|index| pool[usize::from(index) % pool.len()]);
            let exact = compute(op, left.1, right.1);
            let (int_type, value) = match int_type % 3 {
                0 => (IntType::U8, (exact as u8).into()),
                1 => (IntType::I16, (exact as i16).into()),
                _ => (IntType::I32, (exact as i32).into()),
            };
            let term = solver.terms.binary(op, left.0, right.0);
            let term = solver.terms.wrap(term, int_type);
            pool.push((term, value));
            solver.value(term) == value
                && solver.bounds(term).contains(value)
                && value & !solver.terms.bits(term) == 0
        })
    }
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(14, 1))
        .tests(3000)
        .quickcheck(property as fn(_, _) -> bool);
}
