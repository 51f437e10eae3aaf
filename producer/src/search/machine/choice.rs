//! The points at which a path could go either way.

use prg_schema::facts::{BlockId, IntType, Relation};

use super::heap::{Kind, ObjectId, Value};
use super::open::{OpenId, Source};
use super::trace::Time;
use super::{Machine, Step, Stop};
use crate::search::library::MethodId;
use crate::search::solver::{Condition, Interval, Term};

#[derive(Clone, Copy, Debug)]
pub enum Question<'p> {
    Settled(bool),
    Holds(Condition),
    /// Whether "is null" has this truth for an open value.
    Null(OpenId, bool),
    /// Whether "is this object" has this truth for an open value.
    Same(OpenId, ObjectId, bool),
    IsOf(ObjectId, &'p str),
}

/// Which answer to try first, and what it costs to try the other.
#[derive(Clone, Copy, Debug)]
pub struct Ways {
    pub first: bool,
    /// Absent if the other answer leads nowhere.
    pub other_penalty: Option<u32>,
}

/// An operation, in the context of the call that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub point: (MethodId, BlockId, usize),
    pub caller: Option<(MethodId, BlockId, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub site: Site,
    pub taken: bool,
    pub other_penalty: Option<u32>,
    pub time: Time,
    pub n_variables: usize,
    /// How many times the path had come to the head.
    pub n_arrivals: usize,
}

impl Ways {
    pub fn only(answer: bool) -> Self {
        Self {
            first: answer,
            other_penalty: None,
        }
    }

    pub fn either(first: bool) -> Self {
        Self {
            first,
            other_penalty: Some(0),
        }
    }

    pub fn unlikely(answer: bool) -> Self {
        Self {
            first: !answer,
            other_penalty: Some(6),
        }
    }
}

impl<'p> Machine<'p> {
    pub(super) fn question(
        &mut self,
        left: Value,
        relation: Relation,
        right: Value,
    ) -> Step<Question<'p>> {
        let is_eq = relation == Relation::Eq;
        let is_order = matches!(relation, Relation::Lt | Relation::Le);
        Ok(match (left, right) {
            (Value::Unknown, _) | (_, Value::Unknown) => return Err(Stop::DEAD_END),
            (Value::Int(left), Value::Int(right)) => {
                let terms = &mut self.solver.terms;
                let (term, pivot) = match terms.as_constant(right) {
                    Some(pivot) => (left, pivot),
                    None => (terms.difference(left, right), 0),
                };
                let condition = match relation {
                    Relation::Eq | Relation::Ne => {
                        Condition::inside(term, Interval::point(pivot)).holds_if(is_eq)
                    }
                    Relation::Lt => {
                        Condition::inside(term, Interval::at_most(pivot.saturating_sub(1)))
                    }
                    Relation::Le => Condition::inside(term, Interval::at_most(pivot)),
                };
                self.solver
                    .decided(condition)
                    .map_or(Question::Holds(condition), Question::Settled)
            }
            _ if left == right && !is_order => Question::Settled(is_eq),
            (Value::Open(id), other) | (other, Value::Open(id)) => {
                let open = &self.path.opens[id as usize];
                match other {
                    Value::Null if open.is_not_null => Question::Settled(!is_eq),
                    Value::Null => Question::Null(id, is_eq),
                    Value::Ref(object) => Question::Same(id, object, is_eq),
                    _ => {
                        if is_order || matches!(other, Value::Int(_)) {
                            self.bind_int(id, IntType::I32, None)?;
                        } else {
                            self.bind_object(id);
                        }
                        return self.question(self.resolve(left), relation, self.resolve(right));
                    }
                }
            }
            _ if is_order => return Err(Stop::DEAD_END),
            _ => Question::Settled(!is_eq),
        })
    }

    /// Answers a question, as the plan says while it lasts, and notes the way not taken.
    pub(super) fn decide(&mut self, question: Question<'p>, ways: Ways) -> Step<bool> {
        if let Question::Settled(answer) = question {
            return Ok(answer);
        }
        if ways.other_penalty.is_none() {
            // The unwelcome answer is not assumed, since it ends the path.
            return Ok(self.assume(question, ways.first) == ways.first);
        }
        let site = self.site();
        let n_variables = self.path.variables.len();
        let advice = self.advice_at(site);
        let (taken, other_penalty) = match self.plan.get(self.path.forks.len()).copied() {
            Some(planned) if self.assume(question, planned) => (planned, None),
            Some(_) => return Err(Stop::DEAD_END),
            None => {
                let first = advice.unwrap_or(ways.first);
                if self.assume(question, first) {
                    (first, ways.other_penalty)
                } else if self.assume(question, !first) {
                    (!first, None)
                } else {
                    return Err(Stop::DEAD_END);
                }
            }
        };
        let (time, n_arrivals) = (self.now(), self.path.arrivals.len());
        self.path.forks.push(Fork {
            site,
            taken,
            other_penalty,
            time,
            n_variables,
            n_arrivals,
        });
        Ok(taken)
    }

    /// Fixes a term to the value that it has in the model.
    pub fn pin(&mut self, term: Term) -> Step<Term> {
        let value = self.solver.value(term);
        self.insist(Condition::inside(term, Interval::point(value)))?;
        Ok(self.solver.terms.constant(value))
    }

    pub(super) fn insist(&mut self, condition: Condition) -> Step<()> {
        if self.solver.assert(condition) {
            Ok(())
        } else {
            Err(Stop::DEAD_END)
        }
    }

    /// Whether two indexes or arguments are equal. Only input may make them so by chance: in a
    /// table that the program built, that would be a ring.
    pub(super) fn are_same(&mut self, question: Question<'p>) -> Step<bool> {
        let Question::Holds(condition) = question else {
            return self.decide(question, Ways::unlikely(true));
        };
        let has_input = self.draws_on(condition.term, Source::Input);
        match self.solver.decided(condition) {
            Some(are_same) => Ok(are_same),
            None if has_input => self.decide(question, Ways::unlikely(true)),
            None => self.insist(condition.holds_if(false)).map(|()| false),
        }
    }

    /// What a cycle that was found from an arbitrary state did at this visit of the site.
    fn advice_at(&mut self, site: Site) -> Option<bool> {
        let answers = self
            .advice
            .get(&site)
            .filter(|_| !self.path.arrivals.is_empty())?;
        let n_visits = self.path.visits.entry(site).or_default();
        *n_visits += 1;
        answers.get(*n_visits - 1).copied()
    }

    /// Makes the answer true of this path, if it can be.
    fn assume(&mut self, question: Question<'p>, answer: bool) -> bool {
        match question {
            Question::Settled(settled) => settled == answer,
            Question::Holds(condition) => self.solver.assert(condition.holds_if(answer)),
            Question::IsOf(object, class) => self.narrow(object, class, answer),
            Question::Null(id, truth) if truth == answer => {
                self.path.opens[id as usize].binding = Some(Value::Null);
                true
            }
            Question::Same(id, object, truth) if truth == answer => {
                let types = self.path.opens[id as usize].types.clone();
                let is_chosen = matches!(self.object(object).kind, Kind::Witness { .. });
                // On a cycle, two links of the program's own that are equal would be a ring.
                let is_own = matches!(
                    self.path.opens[id as usize].source,
                    Source::State | Source::Table
                );
                let may_alias = (!is_own || self.path.arrivals.is_empty())
                    && !(self.is_constant(Value::Open(id)) && self.is_constant(Value::Ref(object)));
                let fits = is_chosen
                    && may_alias
                    && types.iter().all(|class| self.narrow(object, class, true));
                self.path.opens[id as usize].binding = fits.then_some(Value::Ref(object));
                fits
            }
            Question::Null(id, _) | Question::Same(id, ..) => {
                let open = &mut self.path.opens[id as usize];
                open.is_not_null = true;
                if !open.types.is_empty() {
                    self.bind_object(id);
                }
                true
            }
        }
    }
}
