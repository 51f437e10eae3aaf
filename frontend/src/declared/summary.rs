//! What a declared summary says, and the method that means the same.

use std::collections::{BTreeMap, BTreeSet};

use prg_schema::certificate::Outcome;
use prg_schema::facts::{
    Direction, Effect, Exit, IntType, Method, Name, Op, Operand, Place, Relation, Test, Type,
};
use serde::Deserialize;

use super::builder::Builder;

/// The class of what a declared callee throws.
pub(crate) const EXCEPTION: &str = "System.Exception";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Way {
    Increase,
    Decrease,
}

/// Whether a call moves a measure its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Advance {
    Must,
    Never,
    /// It moves that way or stays.
    May,
    Unknown,
}

/// What one callee does to one measure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub way: Way,
    pub outcomes: BTreeMap<Outcome, Advance>,
}

/// A measure as the declared method sees it.
pub(crate) struct Tracked<'a> {
    pub place: Place,
    pub ty: Type,
    pub summary: &'a Summary,
}

/// All that is needed to finish a declared method, once its measures have places.
pub(crate) struct DeclaredBody<'a> {
    pub outcomes: &'a [Outcome],
    pub result: Type,
    pub measures: Vec<Tracked<'a>>,
    /// How the outcome and the result are chosen, and from what.
    pub selector: (Effect, Vec<Operand>),
    /// What the method does where a summary says nothing.
    pub unknown: Op,
}

impl From<Way> for Direction {
    fn from(way: Way) -> Self {
        match way {
            Way::Increase => Self::Increase,
            Way::Decrease => Self::Decrease,
        }
    }
}

impl Advance {
    fn merge(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            _ => Self::May,
        }
    }
}

impl Summary {
    /// `returns` stands for each way to return that is not listed.
    pub fn on(&self, outcome: Outcome) -> Advance {
        let fallback = self
            .outcomes
            .get(&Outcome::Returns)
            .filter(|_| outcome != Outcome::Throws);
        self.outcomes
            .get(&outcome)
            .or(fallback)
            .copied()
            .unwrap_or(Advance::Unknown)
    }

    /// What holds of a callee that may be either.
    pub fn merge(&self, other: &Self) -> Self {
        let merged = |&outcome| match self.on(outcome).merge(other.on(outcome)) {
            Advance::Must | Advance::May if self.way != other.way => (outcome, Advance::Unknown),
            advance => (outcome, advance),
        };
        let listed = self.outcomes.keys().chain(other.outcomes.keys());
        Self {
            way: self.way,
            outcomes: listed.map(merged).collect(),
        }
    }
}

/// Every outcome of a callee for which these are listed, or `None` if no one result can have them.
pub(crate) fn complete(listed: impl IntoIterator<Item = Outcome>) -> Option<&'static [Outcome]> {
    use Outcome::{False, Negative, Null, Positive, Returns, Throws, True, Zero};
    const KINDS: [&[Outcome]; 5] = [
        &[Returns, Throws],
        &[False, True, Throws],
        &[Zero, Positive, Throws],
        &[Zero, Positive, Negative, Throws],
        &[Null, Returns, Throws],
    ];
    let listed: BTreeSet<Outcome> = listed
        .into_iter()
        .filter(|&outcome| outcome != Returns)
        .collect();
    KINDS
        .into_iter()
        .find(|kind| listed.iter().all(|outcome| kind.contains(outcome)))
}

/// The widest type of a result with these outcomes.
pub(crate) fn result_type(outcomes: &[Outcome]) -> Type {
    match outcomes.first() {
        Some(Outcome::False) => Type::Int(IntType::Bool),
        Some(Outcome::Zero) => Type::Int(IntType::I64),
        _ => Type::Any,
    }
}

/// Moves a measure by an amount that is not known, so no cycle can go through it.
pub(crate) fn push_move(
    builder: &mut Builder,
    place: &Place,
    ty: &Type,
    way: Way,
    relation: Relation,
) {
    let old = Operand::Local(builder.define(ty.clone(), |old| Op::Load(old, place.clone())));
    let new = builder.define(ty.clone(), |new| {
        Op::Outside(Some(new), Effect::Pure, "advance".into(), Vec::new())
    });
    let new = Operand::Local(new);
    builder.push(Op::Assume(match way {
        Way::Increase => Test(old, relation, new),
        Way::Decrease => Test(new, relation, old),
    }));
    builder.push(Op::Store(place.clone(), new));
}

impl DeclaredBody<'_> {
    pub fn finish(&self, mut builder: Builder) -> Method {
        let chosen = self.choose(&mut builder, "outcome", Type::Int(IntType::U8));
        // They are numbered from 1, since the search takes an outside 0 for a coincidence.
        for (index, &outcome) in (1..).zip(self.outcomes) {
            let is_last = index == self.outcomes.len();
            let is_chosen = Test(chosen, Relation::Eq, Operand::Int(index as i128));
            let next = (!is_last).then(|| builder.branch(is_chosen));
            self.push_effects(&mut builder, outcome);
            let exit = self.end(&mut builder, outcome);
            builder.exit(exit);
            builder.current = next.unwrap_or(builder.current);
        }
        builder.method
    }

    fn choose(&self, builder: &mut Builder, what: &str, ty: Type) -> Operand {
        let name: Name = format!("{what} of {}", builder.method.name).into();
        let (effect, arguments) = self.selector.clone();
        Operand::Local(builder.define(ty, |local| {
            Op::Outside(Some(local), effect, name, arguments)
        }))
    }

    fn push_effects(&self, builder: &mut Builder, outcome: Outcome) {
        for Tracked { place, ty, summary } in &self.measures {
            match summary.on(outcome) {
                Advance::Must => push_move(builder, place, ty, summary.way, Relation::Lt),
                Advance::May => push_move(builder, place, ty, summary.way, Relation::Le),
                Advance::Never => {}
                Advance::Unknown => builder.push(self.unknown.clone()),
            }
        }
    }

    fn end(&self, builder: &mut Builder, outcome: Outcome) -> Exit {
        let zero = Operand::Int(0);
        let mut result_with = |test: Option<fn(Operand) -> Test>| {
            let result = self.choose(builder, "result", self.result.clone());
            builder
                .block()
                .ops
                .extend(test.map(|test| Op::Assume(test(result))));
            result
        };
        Exit::Return(Some(match outcome {
            Outcome::False | Outcome::Zero => zero,
            Outcome::True => Operand::Int(1),
            Outcome::Null => Operand::Null,
            Outcome::Positive => {
                result_with(Some(|result| Test(Operand::Int(0), Relation::Lt, result)))
            }
            Outcome::Negative => {
                result_with(Some(|result| Test(result, Relation::Lt, Operand::Int(0))))
            }
            Outcome::Returns if self.outcomes.contains(&Outcome::Null) => {
                result_with(Some(|result| Test(result, Relation::Ne, Operand::Null)))
            }
            Outcome::Returns => result_with(None),
            Outcome::Throws => {
                return Exit::Throw(self.choose(builder, "exception", Type::Ref(EXCEPTION.into())));
            }
        }))
    }
}

/// What a measure belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Receiver,
    Argument(usize),
}

impl Root {
    /// Gives the root of a measure such as `arg0.Offset`, and the rest with its dot.
    pub fn split(measure: &str) -> Option<(Self, &str)> {
        let (root, rest) = measure.split_at(measure.find('.').unwrap_or(measure.len()));
        let root = match root {
            "this" => Self::Receiver,
            _ => Self::Argument(root.strip_prefix("arg")?.parse().ok()?),
        };
        Some((root, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::Advance::{May, Must, Never, Unknown};
    use super::*;

    fn summary(way: Way, outcomes: &[(Outcome, Advance)]) -> Summary {
        Summary {
            way,
            outcomes: outcomes.iter().copied().collect(),
        }
    }

    #[test]
    fn a_merge_claims_only_what_both_say() {
        let first = summary(
            Way::Increase,
            &[(Outcome::True, Must), (Outcome::False, Never)],
        );
        for (way, outcomes, expected) in [
            (
                Way::Increase,
                &[(Outcome::True, Must), (Outcome::False, Never)][..],
                [Must, Never],
            ),
            (Way::Increase, &[(Outcome::Returns, Must)], [Must, May]),
            (Way::Increase, &[(Outcome::False, Never)], [Unknown, Never]),
            (
                Way::Decrease,
                &[(Outcome::True, Must), (Outcome::False, Never)],
                [Unknown, Never],
            ),
        ] {
            let merged = first.merge(&summary(way, outcomes));
            assert_eq!(
                [merged.on(Outcome::True), merged.on(Outcome::False)],
                expected
            );
        }
    }
}
