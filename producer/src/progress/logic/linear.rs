//! Linear sums of unknowns, of a fixed size so that they are copied and never allocated.

use std::ops::Neg;

const MAX_TERMS: usize = 6;
const MAX_COEFFICIENT: i64 = 1 << 30;
const MAX_OFFSET: u128 = 1 << 90;

/// An unknown. One made later compares greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(pub(super) u32);

/// An exact integer. An operation whose result would not fit gives `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// The newest atom first, and padded with zeros.
    terms: [(Atom, i32); MAX_TERMS],
    offset: i128,
}

impl From<Atom> for Linear {
    fn from(atom: Atom) -> Self {
        let mut sum = Self::default();
        sum.terms[0] = (atom, 1);
        sum
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            terms: self.terms.map(|(atom, factor)| (atom, -factor)),
            offset: -self.offset,
        }
    }
}

impl Linear {
    pub fn terms(&self) -> impl Iterator<Item = (Atom, i32)> {
        self.terms.iter().copied().take_while(|term| term.1 != 0)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms().map(|term| term.0)
    }

    pub fn offset(&self) -> i128 {
        self.offset
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.terms[0].1 == 0).then_some(self.offset)
    }

    pub fn as_atom(&self) -> Option<Atom> {
        (self.terms[0].1 == 1 && self.terms[1].1 == 0 && self.offset == 0)
            .then_some(self.terms[0].0)
    }

    pub fn coefficient(&self, atom: Atom) -> i32 {
        // The atoms descend, and the padding is the oldest atom with no coefficient.
        match self.terms.iter().find(|term| term.0 <= atom) {
            Some(&(found, coefficient)) if found == atom => coefficient,
            _ => 0,
        }
    }

    pub fn shares_atom(&self, other: &Self) -> bool {
        self.atoms().any(|atom| other.coefficient(atom) != 0)
    }

    /// The sum without its constant.
    pub fn form(self) -> Self {
        Self { offset: 0, ..self }
    }

    pub fn same_form(&self, other: &Self) -> bool {
        self.terms[0] == other.terms[0] && self.terms == other.terms
    }

    pub fn shifted(mut self, by: i128) -> Self {
        self.offset = self.offset.saturating_add(by);
        self
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, 1)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, -1)
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        self.combine(factor.try_into().ok()?, &Self::default(), 0)
    }

    /// `factor * self + other_factor * other`.
    pub fn combine(&self, factor: i32, other: &Self, other_factor: i32) -> Option<Self> {
        if self.offset.unsigned_abs().max(other.offset.unsigned_abs()) > MAX_OFFSET {
            return None;
        }
        let mut sum = Self {
            offset: self.offset * i128::from(factor) + other.offset * i128::from(other_factor),
            ..Self::default()
        };
        let (mut left_idx, mut right_idx, mut n_terms) = (0, 0, 0);
        loop {
            let (left, right) = (self.term(left_idx), other.term(right_idx));
            let Some((atom, _)) = left.max(right) else {
                return Some(sum);
            };
            let mut total = 0;
            if let Some((_, coefficient)) = left.filter(|term| term.0 == atom) {
                total += i64::from(coefficient) * i64::from(factor);
                left_idx += 1;
            }
            if let Some((_, coefficient)) = right.filter(|term| term.0 == atom) {
                total += i64::from(coefficient) * i64::from(other_factor);
                right_idx += 1;
            }
            if total.abs() > MAX_COEFFICIENT {
                return None;
            }
            if total != 0 {
                *sum.terms.get_mut(n_terms)? = (atom, total as i32);
                n_terms += 1;
            }
        }
    }

    fn term(&self, at: usize) -> Option<(Atom, i32)> {
        self.terms.get(at).copied().filter(|term| term.1 != 0)
    }

    /// The sum with a constant in place of its newest atom.
    pub(super) fn with_newest(mut self, value: i128) -> Self {
        self.offset = self
            .offset
            .saturating_add(value * i128::from(self.terms[0].1));
        self.terms.copy_within(1.., 0);
        self.terms[MAX_TERMS - 1] = (Atom(0), 0);
        self
    }

    /// Replaces every atom.
    pub fn map(&self, mut value_of: impl FnMut(Atom) -> Option<Self>) -> Option<Self> {
        let start = Self::default().shifted(self.offset);
        self.terms().try_fold(start, |sum, (atom, factor)| {
            sum.combine(1, &value_of(atom)?, factor)
        })
    }

    /// The sum in lowest terms that is at least 0 for the same integers.
    pub fn reduced(self) -> Self {
        let divisor = self.terms().fold(0, |all, term| gcd(all, term.1));
        if divisor <= 1 {
            return self;
        }
        Self {
            terms: self.terms.map(|(atom, factor)| (atom, factor / divisor)),
            offset: self.offset.div_euclid(divisor.into()),
        }
    }
}

pub(super) fn gcd(left: i32, right: i32) -> i32 {
    if right == 0 {
        left.abs()
    } else {
        gcd(right, left % right)
    }
}
