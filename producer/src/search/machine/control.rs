//! Branches, calls, returns and exceptions, and the arrivals at the head that they lead to.

use std::rc::Rc;

use smallvec::SmallVec;

use prg_schema::facts::{BlockId, Effect, Exit, Local, Loop, Name, Op, Operand, Origin, Test};

use super::choice::{Question, Ways};
use super::heap::{Fill, Kind, Value};
use super::open::Source;
use super::trace::{Arrival, CONSTANT, Datum, DefId, Event};
use super::{Frame, Machine, Step, Stop};
use crate::search::library::MethodId;
use crate::search::route::{self, Goal, Landmarks, UNREACHABLE};
use crate::search::solver::{Condition, Node};

const MAX_DEPTH: usize = 32;
/// A path that tests more of the program's own state is given up, since no rule would accept it.
const MAX_TESTED_STATE: usize = 5;

impl<'p> Machine<'p> {
    pub(super) fn call(
        &mut self,
        result: Option<Local>,
        callee: &Name,
        operands: &[Operand],
    ) -> Step<()> {
        let method = self.library.method(callee).ok_or(Stop::DEAD_END)?;
        let arguments: SmallVec<[Datum; 6]> = operands
            .iter()
            .map(|&operand| self.operand(operand))
            .collect();
        let is_descending = matches!(self.frame().goal, Goal::Descend | Goal::DescendOrReturn);
        let goal = match self.cycle {
            _ if !is_descending || !self.leading.contains(callee) => Goal::Return,
            Some(_) => Goal::Head,
            None => Goal::DescendOrReturn,
        };
        self.enter_method(method, &arguments, result, goal)
    }

    pub(super) fn enter_method(
        &mut self,
        method: MethodId,
        arguments: &[Datum],
        result: Option<Local>,
        goal: Goal,
    ) -> Step<()> {
        if self.path.frames.len() >= MAX_DEPTH
            || arguments.len() != self.library.unit(method).method.n_parameters as usize
        {
            return Err(Stop::DEAD_END);
        }
        self.push_frame(method, result, goal);
        for (local, argument) in (0..).zip(arguments) {
            self.assign(
                local,
                self.resolve(argument.value),
                [argument.def, CONSTANT],
            )?;
        }
        if method == self.head_method && self.cycle.is_none() {
            self.arrive(true);
        }
        self.enter_block(0)
    }

    pub(super) fn push_frame(&mut self, method: MethodId, result: Option<Local>, goal: Goal) {
        let unit = self.library.unit(method);
        let object = self.new_object(Kind::Frame(self.path.locals.len()));
        self.path
            .locals
            .resize(self.path.locals.len() + unit.method.locals.len(), CONSTANT);
        self.path.methods.push(method);
        let distances = self.distances(method, goal);
        self.path.frames.push(Frame {
            method,
            unit,
            object,
            block: 0,
            op: 0,
            result,
            goal,
            distances,
        });
    }

    fn distances(&mut self, method: MethodId, goal: Goal) -> Rc<[u32]> {
        let landmarks = Landmarks {
            cycle: self.cycle,
            avoided: &self.avoided,
            leading: &self.leading,
        };
        let unit = self.library.unit(method);
        self.routes
            .entry((method, goal))
            .or_insert_with(|| route::distances(&unit.method, goal, landmarks))
            .clone()
    }

    pub(super) fn enter_block(&mut self, block: BlockId) -> Step<()> {
        if !self.leads_on(block) {
            return Err(Stop::DEAD_END);
        }
        let is_head = self.frame().method == self.head_method
            && self.cycle.is_some_and(|cycle| cycle.head == block);
        let back = (is_head && self.frame().goal == Goal::Head)
            .then(|| self.distances(self.head_method, Goal::BackEdge));
        let frame = self.path.frames.last_mut().ok_or(Stop::DEAD_END)?;
        (frame.block, frame.op) = (block, 0);
        if let Some(distances) = back {
            (frame.goal, frame.distances) = (Goal::BackEdge, distances);
        }
        if is_head {
            self.arrive(self.frame().goal == Goal::BackEdge);
        }
        if self.frame().method == self.head_method {
            self.path.events.push(Event::Entered {
                frame: self.frame().object,
                block,
            });
        }
        Ok(())
    }

    fn arrive(&mut self, can_start_cycle: bool) {
        self.path.n_arrivals += 1;
        if can_start_cycle {
            self.path.arrivals.push(Arrival {
                number: self.path.n_arrivals,
                frame: self.frame().object,
                time: self.now(),
                n_events: self.path.events.len(),
                n_answers: self.path.answers.len(),
            });
            self.has_reached_head = true;
            self.path.visits.clear();
            self.path.has_just_arrived = true;
        }
    }

    /// Whether the current frame can still be of use once it is in this block.
    fn leads_on(&self, block: BlockId) -> bool {
        let frame = self.frame();
        let may_throw_out = matches!(frame.goal, Goal::Return | Goal::DescendOrReturn);
        frame.distances[block as usize] != UNREACHABLE || may_throw_out && self.is_caught(1)
    }

    /// Whether a frame, leaving out the innermost few, could go on after an exception.
    fn is_caught(&self, n_left_out: usize) -> bool {
        self.path.frames.iter().rev().skip(n_left_out).any(|frame| {
            let handler = frame.unit.method.blocks[frame.block as usize].handler;
            handler.is_some_and(|(block, _)| frame.distances[block as usize] != UNREACHABLE)
        })
    }

    pub(super) fn leave_block(&mut self, exit: &Exit) -> Step<()> {
        match *exit {
            Exit::Jump(next) => self.enter_block(next),
            Exit::Branch(test, then, otherwise) => self.branch(test, then, otherwise),
            Exit::Return(operand) => self.finish_call(operand),
            Exit::Throw(operand) => {
                let exception = self.operand(operand);
                let object = self.known_object(exception)?;
                self.throw(Datum {
                    value: Value::Ref(object),
                    ..exception
                })
            }
            Exit::Halt => Err(Stop::DEAD_END),
        }
    }

    fn branch(&mut self, test: Test, then: BlockId, otherwise: BlockId) -> Step<()> {
        let (question, blame) = self.ask(test)?;
        let frame = self.frame();
        let distances = [then, otherwise].map(|block| frame.distances[block as usize]);
        let is_contract = frame.unit.method.origin == Origin::Catalogue;
        let first = distances[0] <= distances[1];
        let ways = if !self.leads_on(then) || !self.leads_on(otherwise) {
            Ways::only(first)
        } else if let (Question::Null(id, is_null), true) = (question, is_contract)
            && self.path.opens[id as usize].source == Source::State
        {
            // That a library tolerates null is no sign that a field is ever null.
            Ways::only(!is_null)
        } else if distances.contains(&UNREACHABLE) {
            Ways {
                first,
                other_penalty: Some(3),
            }
        } else {
            // Most hangs turn on a branch that is written in the head's own method.
            let penalty = u32::from(frame.method != self.head_method) + u32::from(is_contract);
            Ways {
                first,
                other_penalty: Some(penalty),
            }
        };
        let holds = self.decide(question, ways)?;
        let (taken, other) = if holds {
            (then, otherwise)
        } else {
            (otherwise, then)
        };
        // An answer that leads nowhere was not assumed.
        if !is_contract && self.leads_on(taken) {
            self.note_written_branch(question, holds, other, blame.0);
            self.note_tested_state(blame)?;
        }
        self.enter_block(taken).map_err(|_| blame)
    }

    /// Keeps what the reporting rules want to know of a branch that the author wrote.
    fn note_written_branch(
        &mut self,
        question: Question<'p>,
        holds: bool,
        other: BlockId,
        tested: [DefId; 2],
    ) {
        let Frame {
            unit,
            object: frame,
            block,
            ..
        } = *self.frame();
        let condition = match question {
            Question::Holds(condition) => Some(self.solver.normalise(condition.holds_if(holds))),
            _ => None,
        };
        self.path.events.push(Event::Branched {
            frame,
            block,
            time: self.now(),
            tested,
            condition,
        });
        if let Some(Condition { term, .. }) = condition
            && let Node::Variable(variable, _) = *self.solver.terms.node(term)
            && self.solver.bounds(term).high <= 0
            && tested
                .iter()
                .any(|&def| self.datum(def).value == Value::Int(term))
        {
            // That an inner loop does not run at all is chance, not something its author meant.
            let is_inner =
                |inner: &&Loop| !self.cycle.is_some_and(|cycle| std::ptr::eq(cycle, *inner));
            let is_inner_guard = unit.method.loops.iter().filter(is_inner).any(|inner| {
                inner.blocks.binary_search(&block).is_ok()
                    && route::can_exit(&unit.method, inner, block)
            });
            let chosen = &mut self.path.variables[variable as usize];
            chosen.is_tested_low |=
                (tested.contains(&CONSTANT) || chosen.is_text_length) && !is_inner_guard;
        }
        if self.datum(tested[0]).value == Value::Null
            && let Some(id) = self.open_behind(tested[0])
            && unit.method.blocks[other as usize]
                .ops
                .iter()
                .any(|op| matches!(op, Op::Outside(_, Effect::Anything, ..)))
        {
            self.path.opens[id as usize].is_callback = true;
            self.path.events.push(Event::SkippedCallback);
        }
    }

    fn note_tested_state(&mut self, Stop(tested): Stop) -> Step<()> {
        for def in tested
            .into_iter()
            .filter(|_| !self.path.arrivals.is_empty())
            .collect::<SmallVec<[DefId; 2]>>()
        {
            let Value::Int(term) = self.datum(def).value else {
                continue;
            };
            for &variable in self.solver.terms.variables(term) {
                if self.path.variables[variable as usize].source == Source::State
                    && !self.path.tested_state.contains(&variable)
                {
                    self.path.tested_state.push(variable);
                }
            }
        }
        if self.path.tested_state.len() > MAX_TESTED_STATE {
            Err(Stop::DEAD_END)
        } else {
            Ok(())
        }
    }

    /// Reads a test that the kernel must know. It gives what to blame if the answer is unwelcome.
    fn ask(&mut self, Test(left, relation, right): Test) -> Step<(Question<'p>, Stop)> {
        let (left, right) = (self.operand(left), self.operand(right));
        self.depend_on(left)?;
        self.depend_on(right)?;
        Ok((
            self.question(left.value, relation, right.value)?,
            Stop([left.def, right.def]),
        ))
    }

    pub(super) fn insist_on(&mut self, test: Test) -> Step<()> {
        let (question, blame) = self.ask(test)?;
        if self.decide(question, Ways::only(true))? {
            Ok(())
        } else {
            Err(blame)
        }
    }

    pub(super) fn require(&mut self, test: Test, class: &'p Name) -> Step<()> {
        let (question, blame) = self.ask(test)?;
        // A null that nothing tests for is no plausible entry state, and a stem need not fail.
        let may_fail = matches!(question, Question::Holds(_))
            && !self.path.arrivals.is_empty()
            && self.is_caught(0);
        if self.decide(
            question,
            if may_fail {
                Ways::unlikely(false)
            } else {
                Ways::only(true)
            },
        )? {
            return Ok(());
        }
        if !may_fail && !matches!(question, Question::Settled(_)) {
            return Err(blame);
        }
        let exception = self.new_object(Kind::Made {
            class,
            fill: Fill::Value(Value::Unknown),
        });
        self.throw(Datum {
            value: Value::Ref(exception),
            def: CONSTANT,
        })
        .map_err(|_| blame)
    }

    fn throw(&mut self, exception: Datum) -> Step<()> {
        loop {
            let frame = self.frame();
            if let Some((handler, local)) = frame.unit.method.blocks[frame.block as usize].handler {
                self.assign(local, exception.value, [exception.def, CONSTANT])?;
                return self.enter_block(handler);
            }
            let callee = self.pop_frame()?.method;
            self.path.events.push(Event::Threw {
                frame: self.frame().object,
                callee,
            });
        }
    }

    fn finish_call(&mut self, operand: Option<Operand>) -> Step<()> {
        if self.path.frames.len() == 1 && self.frame().goal == Goal::Return {
            return self.leave_constructor();
        }
        let returned = operand.map_or(Datum::UNKNOWN, |operand| self.operand(operand));
        let Frame {
            method: callee,
            result,
            ..
        } = self.pop_frame()?;
        let result = result
            .map(|local| self.assign(local, returned.value, [returned.def, CONSTANT]))
            .transpose()?;
        if self.frame().method == self.head_method {
            self.path.events.push(Event::Returned {
                frame: self.frame().object,
                callee,
                result,
            });
        }
        Ok(())
    }

    fn pop_frame(&mut self) -> Step<Frame<'p>> {
        if self.path.frames.len() == 1
            || !matches!(self.frame().goal, Goal::Return | Goal::DescendOrReturn)
        {
            return Err(Stop::DEAD_END);
        }
        let frame = self.path.frames.pop().ok_or(Stop::DEAD_END)?;
        self.path
            .arrivals
            .pop_if(|arrival| arrival.frame == frame.object);
        Ok(frame)
    }
}
