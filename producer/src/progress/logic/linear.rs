//! Linear sums of unknowns, of a fixed size so that they are copied and never allocated.

use std::ops::Neg;

const MAX_TERMS: usize = 6;
const MAX_COEFFICIENT: i64 = 1 << 30;
const MAX_OFFSET: i128 = 1 << 110;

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
        self.terms().find(|it| it.0 == atom).map_or(0, |it| it.1)
    }

    pub fn shares_atom(&self, other: &Self) -> bool {
        self.atoms().any(|atom| other.coefficient(atom) != 0)
    }

    /// The sum without its constant.
    pub fn form(self) -> Self {
        Self { offset: 0, ..self }
    }

    pub fn same_form(&self, other: &Self) -> bool {
        self.terms == other.terms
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
        let offset = (self.offset.checked_mul(factor.into())?)
            .checked_add(other.offset.checked_mul(other_factor.into())?)
            .filter(|offset| (-MAX_OFFSET..=MAX_OFFSET).contains(offset))?;
        let mut sum = Self::default().shifted(offset);
        let (mut left, mut right) = (self.terms().peekable(), other.terms().peekable());
        let mut slots = sum.terms.iter_mut();
        while let Some(atom) = left.peek().max(right.peek()).map(|term| term.0) {
            let scaled = |term: Option<(Atom, i32)>, by: i32| {
                term.map_or(0, |term| i64::from(term.1) * i64::from(by))
            };
            let total = scaled(left.next_if(|term| term.0 == atom), factor)
                + scaled(right.next_if(|term| term.0 == atom), other_factor);
            if total.abs() > MAX_COEFFICIENT {
                return None;
            }
            if total != 0 {
                *slots.next()? = (atom, total as i32);
            }
        }
        Some(sum)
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
