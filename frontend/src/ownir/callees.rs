//! Finds the summary of an OwnIR call, and lowers it to a declared method.

use std::collections::BTreeMap;

use prg_schema::certificate::Outcome;
use prg_schema::facts::{Effect, IntType, Method, Name, Op, Operand, Origin, Place, Type};

use super::document::{Call, Function, Text};
use crate::declared::builder::Builder;
use crate::declared::summary::{self, DeclaredBody, Summary, Tracked};

pub(super) const MEASURE: Type = Type::Int(IntType::I64);

#[derive(Default)]
pub(super) struct Callees {
    exact: BTreeMap<(Text, Text), Callee>,
    by_name: BTreeMap<Text, Callee>,
}

/// One function, or all that a call cannot be told apart from.
#[derive(Clone)]
pub(super) struct Callee {
    title: String,
    pub measures: BTreeMap<Text, Summary>,
    /// Why it is a merged summary, if it is one.
    pub degradation: Option<&'static str>,
}

impl Callees {
    pub fn new(functions: Vec<Function>) -> Self {
        let mut callees = Self::default();
        for Function {
            name,
            sig,
            measures: listed,
        } in functions
        {
            let mut measures = BTreeMap::<Text, Summary>::new();
            for measure in listed {
                let summary = Summary {
                    way: measure.direction,
                    outcomes: measure.outcomes,
                };
                measures
                    .entry(measure.symbol)
                    .and_modify(|old| *old = old.merge(&summary))
                    .or_insert(summary);
            }
            if let Some(sig) = sig {
                let title = format!("{}({})", name.0, sig.0);
                let callee = Callee {
                    title,
                    measures: measures.clone(),
                    degradation: None,
                };
                let entry = callees.exact.entry((name.clone(), sig));
                entry
                    .and_modify(|old| {
                        old.merge(&measures);
                        old.degradation = Some("several functions share its sig");
                    })
                    .or_insert(callee);
            }
            let degradation = Some("it has no sig, or one that no function has");
            let callee = Callee {
                title: format!("{}(*)", name.0),
                measures,
                degradation,
            };
            callees
                .by_name
                .entry(name)
                .and_modify(|old| old.merge(&callee.measures))
                .or_insert(callee);
        }
        callees
    }

    pub fn find(&self, call: &Call) -> Option<&Callee> {
        let exact = call
            .sig
            .clone()
            .and_then(|sig| self.exact.get(&(call.callee.clone(), sig)));
        exact.or_else(|| self.by_name.get(&call.callee))
    }
}

impl Callee {
    /// Of a measure that only one side lists, nothing is known.
    fn merge(&mut self, other: &BTreeMap<Text, Summary>) {
        let unknown = |summary: &Summary| Summary {
            way: summary.way,
            outcomes: BTreeMap::new(),
        };
        for (symbol, summary) in other {
            self.measures
                .entry(symbol.clone())
                .or_insert_with(|| unknown(summary));
        }
        for (symbol, summary) in &mut self.measures {
            *summary = summary.merge(other.get(symbol).unwrap_or(&unknown(summary)));
        }
    }

    pub fn listed_outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.measures
            .values()
            .flat_map(|summary| summary.outcomes.keys().copied())
    }

    pub fn handle(&self, outcomes: &[Outcome]) -> Name {
        let words: Vec<String> = outcomes
            .iter()
            .map(|outcome| format!("{outcome:?}"))
            .collect();
        format!("{} -> {}", self.title, words.join("|").to_lowercase()).into()
    }

    /// The parameters are the address of each measure, then a number that tells call sites apart.
    pub fn lower(&self, outcomes: &[Outcome]) -> Method {
        let site = self.measures.len() as u32;
        let mut parameters = vec![Type::Address; self.measures.len()];
        parameters.push(Type::Int(IntType::U32));
        let tracked = |(address, summary)| Tracked {
            place: Place::Deref(address),
            ty: MEASURE,
            summary,
        };
        let addresses = (0..site).map(Operand::Local).collect();
        let body = DeclaredBody {
            outcomes,
            result: summary::result_type(outcomes),
            measures: (0..).zip(self.measures.values()).map(tracked).collect(),
            selector: (Effect::Choice, vec![Operand::Local(site)]),
            unknown: Op::Outside(
                None,
                Effect::Anything,
                self.title.as_str().into(),
                addresses,
            ),
        };
        body.finish(Builder::new(
            self.handle(outcomes),
            Origin::Declared,
            parameters,
        ))
    }
}
