//! What holds on a path: inequalities, and questions that a later inequality may settle.

use prg_schema::facts::Relation;

use super::bounds::{Facts, lower_bound};
use super::{Atom, Linear, Source, Terms};

const MAX_OPEN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    NotNegative(Linear),
    Zero(Linear),
    NotZero(Linear),
}

impl Condition {
    pub fn new(left: &Linear, relation: Relation, right: &Linear) -> Option<Self> {
        let gap = right.minus(left)?;
        Some(match relation {
            Relation::Eq => Self::Zero(gap),
            Relation::Ne => Self::NotZero(gap),
            Relation::Lt => Self::NotNegative(gap.shifted(-1)),
            Relation::Le => Self::NotNegative(gap),
        })
    }

    pub fn negated(self) -> Self {
        match self {
            Self::NotNegative(sum) => Self::NotNegative((-sum).shifted(-1)),
            Self::Zero(sum) => Self::NotZero(sum),
            Self::NotZero(sum) => Self::Zero(sum),
        }
    }

    pub fn sum(&self) -> &Linear {
        let (Self::NotNegative(sum) | Self::Zero(sum) | Self::NotZero(sum)) = self;
        sum
    }

    pub fn holds_at(&self, value: i128) -> bool {
        match self {
            Self::NotNegative(_) => value >= 0,
            Self::Zero(_) => value == 0,
            Self::NotZero(_) => value != 0,
        }
    }
}

/// Something true that cannot be put as inequalities until more is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Open {
    NotZero(Linear),
    /// A wrapped sum or an operation, whose laws depend on the ranges of its operands.
    Definition(Atom),
}

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub(super) facts: Facts,
    open: Vec<Open>,
}

impl Knowledge {
    pub fn facts(&self) -> &[Linear] {
        self.facts.sums()
    }

    /// A lower bound, or `i128::MIN`.
    pub fn least(&self, terms: &Terms<'_>, sum: &Linear) -> i128 {
        self.least_up_to(terms, sum, i128::MAX)
    }

    /// A lower bound, where none above `goal` is of interest.
    pub fn least_up_to(&self, terms: &Terms<'_>, sum: &Linear, goal: i128) -> i128 {
        lower_bound(terms, &self.facts, sum, goal, false)
    }

    pub fn at_least(&self, terms: &Terms<'_>, sum: &Linear, bound: i128) -> bool {
        self.least_up_to(terms, sum, bound) >= bound
    }

    /// Adds a condition, and tells whether the path is still possible.
    #[must_use]
    pub fn assume(&mut self, terms: &mut Terms<'_>, condition: Condition) -> bool {
        let sum = *condition.sum();
        if let Some(value) = sum.as_constant() {
            return condition.holds_at(value);
        }
        let is_possible = match condition {
            Condition::NotNegative(_) => self.admit(terms, sum),
            Condition::Zero(_) => self.admit(terms, sum) && self.admit(terms, -sum),
            Condition::NotZero(_) => self.separate(terms, sum),
        };
        is_possible
            && self.settle(terms, Some(&sum))
            && implied(terms, condition).is_none_or(|it| self.assume(terms, it))
    }

    /// Looks again at the open questions, or only at those that share an atom with `news`.
    #[must_use]
    pub fn settle(&mut self, terms: &mut Terms<'_>, news: Option<&Linear>) -> bool {
        let mut news: Option<Vec<Linear>> = match news {
            _ if self.open.is_empty() => return true,
            news => news.map(|sum| vec![*sum]),
        };
        for question in std::mem::take(&mut self.open) {
            let subjects = subjects(terms, question);
            let is_touched = |news: &Vec<Linear>| {
                news.iter()
                    .any(|it| subjects.iter().any(|sum| sum.shares_atom(it)))
            };
            if !news.as_ref().is_none_or(is_touched) {
                self.open.push(question);
                continue;
            }
            match question {
                Open::NotZero(sum) if !self.separate(terms, sum) => return false,
                Open::NotZero(_) => {}
                Open::Definition(atom) => self.define(terms, atom),
            }
            if let Some(news) = &mut news {
                news.push(subjects[0]);
            }
        }
        true
    }

    /// Records what is known to be true.
    pub fn learn(&mut self, terms: &Terms<'_>, fact: Linear) {
        if terms.least(&fact, false).is_some_and(|least| least >= 0) {
            return;
        }
        self.facts.add(fact.reduced());
    }

    /// What holds on both paths. With `derive`, also what one states and the other only implies.
    pub fn common(&self, terms: &Terms<'_>, other: &Self, derive: bool) -> Self {
        let mut common = Self::default();
        for (one, another) in [(self, other), (other, self)] {
            for fact in one.facts() {
                match another.facts.of_form(fact) {
                    Some(twin) if twin.offset() > fact.offset() => common.facts.add(*twin),
                    Some(_) => common.facts.add(*fact),
                    None if derive && another.at_least(terms, fact, 0) => common.facts.add(*fact),
                    None => {}
                }
            }
        }
        let is_shared = |question: &&Open| other.open.contains(question);
        common.open = self.open.iter().filter(is_shared).copied().collect();
        common
    }

    pub(super) fn leave_open(&mut self, question: Open) {
        if self.open.contains(&question) {
            return;
        }
        if self.open.len() == MAX_OPEN {
            self.open.remove(MAX_OPEN / 2);
        }
        self.open.push(question);
    }

    fn admit(&mut self, terms: &Terms<'_>, fact: Linear) -> bool {
        if self.at_least(terms, &-fact, 1) {
            return false;
        }
        self.learn(terms, fact);
        true
    }

    /// A sum that is not 0 and has a known sign is at least 1 away from it.
    fn separate(&mut self, terms: &Terms<'_>, sum: Linear) -> bool {
        match [sum, -sum]
            .iter()
            .find(|side| self.at_least(terms, side, 0))
        {
            Some(side) => self.admit(terms, side.shifted(-1)),
            None => {
                self.leave_open(Open::NotZero(sum));
                true
            }
        }
    }
}

/// The sums that an open question is about, its own first.
fn subjects(terms: &Terms<'_>, question: Open) -> [Linear; 3] {
    match question {
        Open::NotZero(sum) => [sum; 3],
        Open::Definition(atom) => match terms.source(atom) {
            Source::Wrapped(exact, _) => [atom.into(), exact, exact],
            Source::Operation(_, left, right, _) => [atom.into(), left, right],
            _ => [atom.into(); 3],
        },
    }
}

/// What follows from a condition on a stored truth value.
fn implied(terms: &Terms<'_>, condition: Condition) -> Option<Condition> {
    let sum = condition.sum();
    let mut parts = sum.terms();
    let (Some((atom, factor)), None) = (parts.next(), parts.next()) else {
        return None;
    };
    let Source::Truth(stored) = terms.source(atom) else {
        return None;
    };
    match [0, factor].map(|term| condition.holds_at(sum.offset() + i128::from(term))) {
        [false, true] => Some(stored),
        [true, false] => Some(stored.negated()),
        _ => None,
    }
}
