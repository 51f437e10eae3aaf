//! Lowers one OwnIR loop to a method whose parameters are its measure and its bound.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use prg_schema::certificate::Outcome;
use prg_schema::facts::{
    BlockId, Direction, Effect, Exit, IntType, Local, Loop, Measure, Name, Op, Operand, Origin,
    Place, Relation, Test, Type,
};
use prg_schema::program::{MethodHints, Unit};
use prg_schema::source::{Mark, MarkKind, MethodSource, Span};

use super::callees::{Callees, MEASURE};
use super::document::{Bound, Call, Event, EventKind, Guard, GuardRelation, LoopFact, Text};
use super::{Degradation, OwnIrError};
use crate::declared::builder::Builder;
use crate::declared::summary::{self, Root, Way};

const MAX_NESTING: usize = 32;
const MAX_CONDITION_CHARS: usize = 200;

const MEASURE_LOCAL: Local = 0;
const BOUND_LOCAL: Local = 1;
/// Stands for every other symbol. A branch may depend on one, so a path that moves it is no stall.
const OTHER_LOCAL: Local = 2;

/// What the loops of a document add to.
#[derive(Default)]
pub(super) struct Lowered {
    pub units: BTreeMap<Name, Unit>,
    pub degradations: BTreeSet<Degradation>,
}

/// What identifies a loop, whatever its line.
pub(super) struct Identity {
    pub handle: Name,
    pub path: Name,
    pub title: Name,
    pub key: Name,
}

struct Lowerer<'a> {
    fact: &'a LoopFact,
    path: &'a Name,
    callees: &'a Callees,
    lowered: &'a mut Lowered,
    builder: Builder,
    marks: Vec<Mark>,
    head: BlockId,
    after: BlockId,
    n_choices: i128,
}

pub(super) fn lower_loop(
    fact: &LoopFact,
    identity: Identity,
    callees: &Callees,
    lowered: &mut Lowered,
) -> Result<(), OwnIrError> {
    let Identity {
        handle,
        path,
        title,
        key,
    } = identity;
    let mut builder = Builder::new(handle.clone(), Origin::Source, vec![MEASURE; 3]);
    let (after, head) = (builder.new_block(), builder.new_block());
    builder.enter(head);
    builder.method.blocks[after as usize].exit = Exit::Return(None);
    let mut lowerer = Lowerer {
        fact,
        path: &path,
        callees,
        lowered,
        builder,
        marks: Vec::new(),
        head,
        after,
        n_choices: 0,
    };
    let body = lowerer.builder.new_block();
    let guard = lowerer.guard_test()?;
    lowerer.builder.exit(Exit::Branch(guard, body, after));
    lowerer.builder.current = body;
    lowerer.events(&fact.body, 0, head)?;

    let Lowerer {
        builder: Builder { mut method, .. },
        marks,
        ..
    } = lowerer;
    let Guard {
        measure,
        bound,
        direction,
        ..
    } = &fact.guard;
    let mut measures = vec![(MEASURE_LOCAL, measure, Direction::from(*direction))];
    if let Bound::Symbol(bound) = bound {
        measures.push((BOUND_LOCAL, bound, Direction::Change));
    }
    let locals = measures
        .iter()
        .map(|&(local, symbol, _)| (local, symbol.0.clone()))
        .collect();
    let measures = measures
        .into_iter()
        .map(|(local, symbol, direction)| Measure {
            text: symbol.0.clone(),
            direction,
            block: head,
            local,
        });
    let blocks = (head..method.blocks.len() as BlockId).collect();
    method.loops.push(Loop {
        key,
        head,
        blocks,
        measures: measures.collect(),
    });
    let span = span(fact.line, fact.column);
    let source = MethodSource {
        method: handle.clone(),
        title,
        path,
        span,
        loops: vec![span],
        locals,
        marks,
    };
    lowered.units.insert(
        handle,
        Unit {
            method,
            source: Some(source),
            hints: MethodHints::default(),
        },
    );
    Ok(())
}

impl Lowerer<'_> {
    fn guard_test(&self) -> Result<Test, OwnIrError> {
        let guard = &self.fact.guard;
        let measure = Operand::Local(MEASURE_LOCAL);
        let bound = match &guard.bound {
            Bound::Constant(value) => Operand::Int((*value).into()),
            Bound::Symbol(text) => text
                .0
                .parse::<i64>()
                .map_or(Operand::Local(BOUND_LOCAL), |value| {
                    Operand::Int(value.into())
                }),
        };
        match (guard.relation, guard.direction) {
            (GuardRelation::Below, Way::Increase) => Ok(Test(measure, Relation::Lt, bound)),
            (GuardRelation::AtMost, Way::Increase) => Ok(Test(measure, Relation::Le, bound)),
            (GuardRelation::Above, Way::Decrease) => Ok(Test(bound, Relation::Lt, measure)),
            (GuardRelation::AtLeast, Way::Decrease) => Ok(Test(bound, Relation::Le, measure)),
            (GuardRelation::Differs, _) => Ok(Test(measure, Relation::Ne, bound)),
            _ => Err(self.error("its direction leads away from its bound")),
        }
    }

    /// Lowers a list of events that, unless one of them jumps, goes on to `next`.
    fn events(&mut self, events: &[Event], depth: usize, next: BlockId) -> Result<(), OwnIrError> {
        if depth > MAX_NESTING && !events.is_empty() {
            return Err(self.error(format!("its body nests more than {MAX_NESTING} deep")));
        }
        for event in events {
            let span = match event.line {
                Some(line) => span(line, event.column),
                None => span(self.fact.line, self.fact.column),
            };
            match &event.kind {
                EventKind::Advance { measure, direction } => {
                    let place = Place::Local(
                        measure
                            .as_ref()
                            .map_or(MEASURE_LOCAL, |symbol| self.local_of(&symbol.0)),
                    );
                    let way = direction.unwrap_or(self.fact.guard.direction);
                    summary::push_move(&mut self.builder, &place, &MEASURE, way, Relation::Lt);
                }
                EventKind::Call(call) => self.call(call, span, depth)?,
                EventKind::Branch {
                    condition,
                    then,
                    otherwise,
                } => self.branch(condition, [then, otherwise], span, depth)?,
                EventKind::Continue {} => self.jump(self.head, span, "continue"),
                EventKind::Break {} => self.jump(self.after, span, "break"),
                EventKind::Return {} => self.jump(self.after, span, "return"),
                EventKind::Throw {} => self.jump(self.after, span, "throw"),
                EventKind::Opaque {} => self.opaque("opaque".into()),
            }
        }
        self.builder.exit(Exit::Jump(next));
        Ok(())
    }

    fn jump(&mut self, target: BlockId, span: Span, text: &str) {
        self.mark(MarkKind::Jump, span, text);
        self.builder.exit(Exit::Jump(target));
        self.builder.current = self.builder.new_block();
    }

    fn opaque(&mut self, name: Name) {
        for local in [MEASURE_LOCAL, BOUND_LOCAL] {
            self.builder.push(Op::Outside(
                Some(local),
                Effect::Anything,
                name.clone(),
                Vec::new(),
            ));
        }
    }

    fn branch(
        &mut self,
        condition: &str,
        arms: [&[Event]; 2],
        span: Span,
        depth: usize,
    ) -> Result<(), OwnIrError> {
        let words: Vec<&str> = condition.split_whitespace().collect();
        let condition: String = words.join(" ").chars().take(MAX_CONDITION_CHARS).collect();
        let site = vec![self.new_site()];
        let holds = self.builder.define(Type::Int(IntType::Bool), |holds| {
            Op::Outside(Some(holds), Effect::Choice, condition.as_str().into(), site)
        });
        let join = self.builder.new_block();
        let otherwise =
            self.builder
                .branch(Test(Operand::Local(holds), Relation::Ne, Operand::Int(0)));
        self.mark(MarkKind::Branch, span, &condition);
        self.events(arms[0], depth + 1, join)?;
        self.builder.current = otherwise;
        self.mark(MarkKind::Branch, span, &format!("!({condition})"));
        self.events(arms[1], depth + 1, join)?;
        self.builder.current = join;
        Ok(())
    }

    fn call(&mut self, call: &Call, span: Span, depth: usize) -> Result<(), OwnIrError> {
        let callee = self.callees.find(call);
        let listed = call.outcomes.keys().copied();
        let outcomes = summary::complete(listed.clone()).ok_or_else(|| {
            self.error(format!(
                "no one result of `{}` can have all of its outcomes",
                call.callee.0
            ))
        })?;
        // Overloads may differ in their results, and then the call site tells which kind is meant.
        let outcomes = callee
            .and_then(|callee| summary::complete(listed.chain(callee.listed_outcomes())))
            .unwrap_or(outcomes);
        let result = self.builder.new_local(summary::result_type(outcomes));
        let locals = callee.and_then(|callee| {
            let locals = callee
                .measures
                .keys()
                .map(|symbol| Some(self.local_of(&substitute(symbol, call)?)));
            locals
                .collect::<Option<Vec<Local>>>()
                .filter(|locals| locals.contains(&MEASURE_LOCAL))
        });
        let mut label = call
            .callee
            .0
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_owned();
        if let Some(cause) = callee.and_then(|callee| callee.degradation) {
            label.push_str(" (merged summary)");
            let message = format!(
                "the call of `{}` uses a merged summary: {cause}",
                call.callee.0
            );
            self.lowered.degradations.insert(Degradation {
                path: self.path.clone(),
                line: span.line,
                message,
            });
        }
        let op = if let Some((callee, locals)) = callee.zip(locals) {
            let address_of = |local| {
                self.builder.define(Type::Address, |address| {
                    Op::AddressOf(address, Place::Local(local))
                })
            };
            let mut arguments: Vec<Operand> = locals
                .into_iter()
                .map(address_of)
                .map(Operand::Local)
                .collect();
            arguments.push(self.new_site());
            let handle = callee.handle(outcomes);
            self.lowered
                .units
                .entry(handle.clone())
                .or_insert_with(|| Unit {
                    method: callee.lower(outcomes),
                    source: None,
                    hints: MethodHints::default(),
                });
            Op::Call(Some(result), handle, arguments)
        } else {
            self.opaque(call.callee.0.clone());
            Op::Outside(
                Some(result),
                Effect::Anything,
                call.callee.0.clone(),
                Vec::new(),
            )
        };

        let (calling, returned, join) = (
            self.builder.new_block(),
            self.builder.new_block(),
            self.builder.new_block(),
        );
        self.builder.enter(calling);
        self.mark(MarkKind::Call, span, &label);
        self.builder.push(op);
        self.builder.enter(returned);
        for (&outcome, arm) in &call.outcomes {
            let Some(test) = test_for(outcome, Operand::Local(result)) else {
                continue;
            };
            let otherwise = self.builder.branch(test);
            self.events(arm, depth + 1, join)?;
            self.builder.current = otherwise;
        }
        self.events(
            call.outcomes
                .get(&Outcome::Returns)
                .map_or(&[], Vec::as_slice),
            depth + 1,
            join,
        )?;
        if let Some(arm) = call.outcomes.get(&Outcome::Throws) {
            self.builder.current = self.builder.new_block();
            let exception = self.builder.new_local(Type::Any);
            self.builder.method.blocks[calling as usize].handler =
                Some((self.builder.current, exception));
            self.mark(MarkKind::Catch, span, "catch");
            self.events(arm, depth + 1, join)?;
        }
        self.builder.current = join;
        Ok(())
    }

    fn local_of(&self, symbol: &str) -> Local {
        match &self.fact.guard {
            Guard { measure, .. } if *measure.0 == *symbol => MEASURE_LOCAL,
            Guard {
                bound: Bound::Symbol(bound),
                ..
            } if *bound.0 == *symbol => BOUND_LOCAL,
            _ => OTHER_LOCAL,
        }
    }

    /// Makes a choice independent of every other.
    fn new_site(&mut self) -> Operand {
        self.n_choices += 1;
        Operand::Int(self.n_choices)
    }

    fn mark(&mut self, kind: MarkKind, span: Span, text: &str) {
        let op = self.builder.block().ops.len() as u32;
        self.marks.push(Mark {
            block: self.builder.current,
            op,
            kind,
            span,
            text: text.into(),
        });
    }

    fn error(&self, message: impl Into<String>) -> OwnIrError {
        OwnIrError::Loop {
            path: self.path.clone(),
            line: self.fact.line.get(),
            message: message.into(),
        }
    }
}

/// A callee's symbol in the caller's words, unless the call does not say what its root is.
fn substitute(symbol: &Text, call: &Call) -> Option<String> {
    let Some((root, rest)) = Root::split(&symbol.0) else {
        return Some(symbol.0.to_string());
    };
    let root = match root {
        Root::Receiver => call.receiver.as_ref()?,
        Root::Argument(index) => call.args.get(index)?.as_ref()?,
    };
    Some(format!("{}{rest}", root.0))
}

fn test_for(outcome: Outcome, result: Operand) -> Option<Test> {
    let zero = Operand::Int(0);
    match outcome {
        Outcome::False | Outcome::Zero => Some(Test(result, Relation::Eq, zero)),
        Outcome::True => Some(Test(result, Relation::Ne, zero)),
        Outcome::Positive => Some(Test(zero, Relation::Lt, result)),
        Outcome::Negative => Some(Test(result, Relation::Lt, zero)),
        Outcome::Null => Some(Test(result, Relation::Eq, Operand::Null)),
        Outcome::Returns | Outcome::Throws => None,
    }
}

/// OwnIR gives only where a node starts.
fn span(line: NonZeroU32, column: Option<NonZeroU32>) -> Span {
    let (line, column) = (line.get(), column.map_or(1, NonZeroU32::get));
    Span {
        line,
        column,
        end_line: line,
        end_column: column.saturating_add(1),
    }
}
