//! Proves a loop, in up to three attempts of rising cost.

use prg_schema::facts::{BlockId, Exit, IntType, Local, Loop, Method, Op, Type};
use prg_schema::program::Unit;
use prg_schema::report::SkipReason;

use super::explain;
use super::flow::{Cycle, Shape, Slice, order, test_locals, visit_reads};
use super::logic::{Key, Linear};
use super::machine::{Effort, Exhausted, Frame, Goal, Induction, Machine, State};
use super::measures::{Point, Step, candidates, rank};
use super::words::Words;
use super::{Obstacle, Proof, Prover};

/// Opens no callee, and looks at nothing before the loop.
const GLANCE: Effort = Effort {
    n_paths: 1,
    n_callees: 0,
    n_steps: 200_000,
    is_careful: false,
    is_counted: false,
};
/// For a loop that has a counter, follows the calls that can reach its bound.
const COUNTED: Effort = Effort {
    n_paths: 3,
    n_callees: 12,
    n_steps: 20_000,
    is_careful: false,
    is_counted: true,
};
const CAREFUL: Effort = Effort {
    n_paths: 6,
    n_callees: 24,
    n_steps: 40_000,
    is_careful: true,
    is_counted: false,
};
const STEPS_BEFORE_LOOP: usize = 4_000;

pub fn prove<'p>(prover: &Prover<'p>, unit: &'p Unit, target: &'p Loop) -> Result<Proof, Obstacle> {
    let shape = prover.shapes.of(&unit.method);
    let Some(cycle) = Cycle::new(&unit.method, target.head, target.blocks.clone()) else {
        return Err(Obstacle::bare(SkipReason::TooLarge));
    };
    let subject = Subject {
        prover,
        unit,
        target,
        shape: &shape,
        cycle: &cycle,
    };
    let exits = subject.slice(|_| true);
    let counters = match subject.attempt(GLANCE, &exits) {
        Ok(proof) => return Ok(proof),
        Err(failure) => failure.counters,
    };
    let is_counted = !counters.is_empty();
    if is_counted {
        let counting = subject.derived_from(&counters);
        let bounds = subject.slice(|local| counting.contains(&local));
        if let Ok(proof) = subject.attempt(COUNTED, &bounds) {
            return Ok(proof);
        }
    }
    subject
        .attempt(
            Effort {
                is_counted,
                ..CAREFUL
            },
            &exits,
        )
        .map_err(|failure| failure.obstacle)
}

struct Subject<'a, 'p> {
    prover: &'a Prover<'p>,
    unit: &'p Unit,
    target: &'p Loop,
    shape: &'a Shape,
    cycle: &'a Cycle,
}

struct Failure {
    obstacle: Obstacle,
    /// The locals that every pass moves the same way without wrapping.
    counters: Vec<Local>,
}

/// The state of one attempt.
struct Attempt<'a, 'p> {
    machine: Machine<'a, 'p>,
    frame: Frame<'a, 'p>,
    cycle: &'a Cycle,
    induction: Induction,
    /// The states in which the last pass came back to the head.
    ends: Vec<State>,
    candidates: Vec<Linear>,
}

impl<'p> Subject<'_, 'p> {
    fn method(&self) -> &'p Method {
        &self.unit.method
    }

    fn attempt(&self, effort: Effort, wanted: &Slice<'p>) -> Result<Proof, Failure> {
        let mut machine = Machine::new(self.prover.program, &self.prover.shapes, effort);
        machine.stack.push(&self.method().name);
        let frame = Frame {
            watches: effort.n_callees > 0,
            region: Some(&self.target.blocks),
            goal: Goal::Passes(self.target),
            ..machine.frame(self.unit, self.shape, wanted)
        };
        let entry = (effort.n_callees > 0)
            .then(|| self.entry(&mut machine, &frame))
            .flatten();
        let entry = entry.unwrap_or_else(|| machine.any_state(&frame, self.target.head, false));
        machine.renew(effort);
        machine.assumptions.borrow_mut().clear();
        let induction = machine.induction(&frame, self.cycle, entry);
        machine.watch_before = machine.terms.mark();
        let mut attempt = Attempt {
            machine,
            frame,
            cycle: self.cycle,
            induction,
            ends: Vec::new(),
            candidates: Vec::new(),
        };
        match attempt.search() {
            Ok(Some(measures)) => Ok(attempt.proof(&measures)),
            outcome => {
                let (reason, blame) =
                    match explain::blame(&attempt.machine, self.method(), self.target, wanted) {
                        (SkipReason::NoMeasure, blame) if outcome.is_err() => {
                            (SkipReason::SearchBudget, blame)
                        }
                        found => found,
                    };
                let counters = if outcome.is_ok() {
                    attempt.counters()
                } else {
                    Vec::new()
                };
                attempt.candidates.truncate(1);
                let summaries = attempt.summaries(&attempt.candidates.clone());
                Err(Failure {
                    obstacle: Obstacle {
                        reason,
                        blame,
                        summaries,
                    },
                    counters,
                })
            }
        }
    }

    /// What the exit tests that read a chosen local depend on.
    fn slice(&self, is_chosen: impl Fn(Local) -> bool) -> Slice<'p> {
        let method = self.method();
        let mut slice = Slice::empty(method);
        for &id in &self.target.blocks {
            let block = &method.blocks[id as usize];
            let Exit::Branch(test, then, otherwise) = &block.exit else {
                continue;
            };
            let is_exit = !self.cycle.contains(*then) || !self.cycle.contains(*otherwise);
            if (is_exit || self.target.measures.iter().any(|it| it.block == id))
                && test_locals(test).any(&is_chosen)
            {
                slice.add_test(method, id);
            }
        }
        slice.close(method, self.shape, self.target.blocks.iter().copied());
        slice
    }

    /// These locals, and those that the loop computes from them by arithmetic alone.
    fn derived_from(&self, locals: &[Local]) -> Vec<Local> {
        let mut derived = locals.to_vec();
        for op in self
            .target
            .blocks
            .iter()
            .flat_map(|&id| &self.method().blocks[id as usize].ops)
        {
            if let Op::Move(result, _)
            | Op::Convert(result, _)
            | Op::Binary(result, ..)
            | Op::Compare(result, _) = op
            {
                let mut is_derived = false;
                visit_reads(op, |local| is_derived |= derived.contains(&local));
                derived.extend(is_derived.then_some(*result));
            }
        }
        derived
    }

    /// A state that covers every entry of the loop, from a run of the code before it.
    fn entry(&self, machine: &mut Machine<'_, 'p>, passes: &Frame<'_, 'p>) -> Option<State> {
        let (method, head) = (self.method(), self.target.head);
        let region = self.blocks_before()?;
        let mut wanted = Slice::empty(method);
        if machine.effort.is_careful {
            wanted = passes.wanted.clone();
            wanted.close(method, self.shape, region.iter().copied());
        }
        let frame = Frame {
            wanted: &wanted,
            watches: false,
            region: Some(&region),
            goal: Goal::Entries(self.target),
            ..*passes
        };
        machine.renew(Effort {
            n_paths: 1,
            n_callees: machine.effort.n_callees / 4,
            n_steps: STEPS_BEFORE_LOOP,
            ..machine.effort
        });
        let start = machine.any_state(&frame, 0, true);
        if head == 0 {
            return Some(start);
        }
        let flow = machine
            .run_from(&frame, &order(method, &region)?, 0, vec![start])
            .ok()?;
        machine.merge_all(
            &frame,
            flow.sightings.into_iter().map(|it| it.state).collect(),
        )
    }

    /// The blocks from which the loop can be entered. `None` if it can be entered in its middle.
    fn blocks_before(&self) -> Option<Vec<BlockId>> {
        let entering = |block: BlockId| {
            self.shape.predecessors[block as usize]
                .iter()
                .copied()
                .filter(|&it| !self.cycle.contains(it))
        };
        let mut others = self
            .target
            .blocks
            .iter()
            .filter(|&&it| it != self.target.head);
        if others.any(|&block| block == 0 || entering(block).next().is_some()) {
            return None;
        }
        let mut is_before = vec![false; self.method().blocks.len()];
        let mut worklist: Vec<BlockId> = entering(self.target.head).collect();
        if self.target.head == 0 && !worklist.is_empty() {
            return None;
        }
        while let Some(block) = worklist.pop() {
            if !std::mem::replace(&mut is_before[block as usize], true) {
                worklist.extend(&self.shape.predecessors[block as usize]);
            }
        }
        Some(
            (0..)
                .zip(is_before)
                .filter(|it| it.1)
                .map(|it| it.0)
                .collect(),
        )
    }
}

impl<'p> Attempt<'_, 'p> {
    fn search(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        let effort = self.machine.effort;
        // A pass shows which cells matter, and the next one can follow those from the head on.
        for round in 0.. {
            let n_listed = self.machine.watched.len();
            self.establish()?;
            self.machine
                .list_watched(&self.induction.scope, &mut self.induction.head);
            let is_complete = self.machine.watched.len() == n_listed || round == 2;
            if (is_complete || effort.is_counted)
                && let Some(measures) = self.rank_passes()
            {
                return Ok(Some(measures));
            }
            if is_complete {
                break;
            }
        }
        if !effort.is_careful || self.candidates.is_empty() {
            return Ok(None);
        }
        if self
            .machine
            .guess_invariants(&self.frame, &mut self.induction, &self.ends)
        {
            self.establish()?;
            if let Some(measures) = self.rank_passes() {
                return Ok(Some(measures));
            }
        }
        self.rank_pairs()
    }

    fn establish(&mut self) -> Result<(), Exhausted> {
        self.machine.consulted.clear();
        self.machine.culprit = None;
        let mut wanted = self.frame.wanted.clone();
        if !self.machine.watched.is_empty() {
            self.machine.want_watched(&mut wanted);
            wanted.close(
                self.frame.method(),
                self.frame.shape,
                self.cycle.blocks.iter().copied(),
            );
        }
        let frame = Frame {
            wanted: &wanted,
            ..self.frame
        };
        self.ends = self
            .machine
            .establish(&frame, self.cycle, &mut self.induction)?
            .take(self.cycle.head);
        Ok(())
    }

    fn rank_passes(&mut self) -> Option<Vec<Linear>> {
        let Induction { scope, head, .. } = &self.induction;
        let points = [Point { scope, state: head }];
        let steps: Vec<Step<'_>> = self.ends.iter().map(|end| step(head, end, end)).collect();
        let terms = &mut self.machine.terms;
        let found = candidates(terms, &points, &steps);
        self.candidates = found.concat();
        if steps.is_empty() {
            return Some(Vec::new());
        }
        Some(rank(terms, &points, &steps, found)?.concat())
    }

    /// An endless run is a run of pairs of passes. It is enough that the first of each pair makes
    /// progress, as when a flag ends the loop a pass later; or the second, as when the first has
    /// made the test that the second relies on; or the two together.
    fn rank_pairs(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        let mut pairs = Vec::new();
        for middle in &self.ends {
            let mut pass = self.machine.pass(&self.frame, self.cycle, middle.clone())?;
            pairs.extend(
                pass.take(self.cycle.head)
                    .into_iter()
                    .map(|end| (middle, end)),
            );
        }
        if pairs.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let Induction { scope, head, .. } = &self.induction;
        let points = [Point { scope, state: head }];
        Ok([(0, 1), (1, 2), (0, 2)].into_iter().find_map(|(from, to)| {
            let steps = pairs.iter().map(|(middle, end)| {
                let states = [head, *middle, end];
                step(states[from], states[to], end)
            });
            let steps: Vec<Step<'_>> = steps.collect();
            rank(
                &mut self.machine.terms,
                &points,
                &steps,
                vec![self.candidates.clone()],
            )
            .map(|it| it.concat())
        }))
    }

    fn counters(&self) -> Vec<Local> {
        let terms = &self.machine.terms;
        let counter = |&(variable, cell): &(_, super::logic::Cell)| {
            let (
                Key::Local(local) | Key::Lent(local),
                Type::Int(IntType::I32 | IntType::U32 | IntType::I64 | IntType::U64),
            ) = (cell.key, terms.type_of(variable))
            else {
                return None;
            };
            let always_moves = |sign: i32| {
                self.ends.iter().all(|end| {
                    let gain = end
                        .get(cell)
                        .and_then(|it| it.combine(sign, &variable.into(), -sign));
                    gain.is_some_and(|it| end.known.at_least(terms, &it, 1))
                })
            };
            (always_moves(1) || always_moves(-1)).then_some(local)
        };
        self.induction
            .scope
            .variables
            .iter()
            .filter_map(counter)
            .collect()
    }

    fn summaries(&mut self, measures: &[Linear]) -> Vec<super::Summary> {
        let Induction { scope, head, .. } = &self.induction;
        explain::summaries(&mut self.machine, &self.frame, (scope, head), measures)
    }

    fn proof(&mut self, measures: &[Linear]) -> Proof {
        let words = Words {
            machine: &self.machine,
            frame: &self.frame,
            head: &self.induction.head,
        };
        Proof {
            measure: words.measures(measures),
            assumptions: explain::assumptions(&self.machine, measures),
            summaries: self.summaries(measures),
        }
    }
}

fn step<'a>(before: &'a State, after: &'a State, last: &'a State) -> Step<'a> {
    Step {
        from: 0,
        to: 0,
        before,
        after,
        known: &last.known,
    }
}
