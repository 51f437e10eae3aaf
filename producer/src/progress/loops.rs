//! Proves a loop, in up to three attempts of rising cost.

use prg_schema::facts::{
    BlockId, Effect, Exit, IntType, Local, Loop, Method, Op, Relation, Test, Type,
};
use prg_schema::program::Unit;
use prg_schema::report::SkipReason;

use super::explain;
use super::flow::{Cycle, Shape, Slice, order, reaching, test_locals, visit_reads};
use super::logic::{Atom, Cell, Key, Linear, Source};
use super::machine::{Effort, Exhausted, Frame, Goal, Induction, Machine, State};
use super::measures::{Point, Step, candidates, rank};
use super::words::Words;
use super::{Assumption, Obstacle, Proof, Prover};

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
    n_callees: 6,
    n_steps: 6_000,
    is_careful: false,
    is_counted: true,
};
const CAREFUL: Effort = Effort {
    n_paths: 4,
    n_callees: 12,
    n_steps: 2_000,
    is_careful: true,
    is_counted: false,
};
const STEPS_PER_BLOCK: usize = 250;
const MAX_CAREFUL_STEPS: usize = 32_000;
const MAX_ROUNDS: usize = 3;
const STEPS_BEFORE_LOOP: usize = 1_500;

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
    let mut counters = match subject.attempt(GLANCE, &exits) {
        Ok(proof) => return Ok(proof),
        Err(failure) => failure.counters,
    };
    let counting = subject.derived_from(counters.iter().map(|it| it.local).collect());
    let bounds = subject.slice(|test| {
        matches!(test.1, Relation::Lt | Relation::Le)
            && test_locals(test).any(|it| counting.contains(&it))
    });
    if counters.iter().any(|it| bounds.contains(it.local)) {
        match subject.attempt(COUNTED, &bounds) {
            Ok(proof) => return Ok(proof),
            Err(failure) => counters.extend(failure.counters),
        }
    }
    let is_counted = counters.iter().any(|it| !it.may_wrap);
    let n_callees = if is_counted { COUNTED } else { CAREFUL }.n_callees;
    let n_steps = (CAREFUL.n_steps + STEPS_PER_BLOCK * target.blocks.len()).min(MAX_CAREFUL_STEPS);
    subject
        .attempt(
            Effort {
                is_counted,
                n_callees,
                n_steps,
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
    counters: Vec<Counter>,
}

/// A 32-bit or 64-bit local that every pass moves the same way.
struct Counter {
    local: Local,
    value: Linear,
    may_wrap: bool,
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
    /// Whether a pass was run to its end.
    is_established: bool,
    /// Whether the body's comparisons are followed, beside the exit tests.
    is_wide: bool,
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
        let can_measure = |&(_, cell): &(Atom, Cell)| matches!(cell.key, Key::Local(it) if wanted.contains(it) && *frame.type_of(it) != Type::Int(IntType::Bool));
        machine.needs_heap =
            effort.is_careful && !induction.scope.variables.iter().any(can_measure);
        let mut attempt = Attempt {
            machine,
            frame,
            cycle: self.cycle,
            induction,
            ends: Vec::new(),
            candidates: Vec::new(),
            is_established: false,
            is_wide: false,
        };
        let outcome = attempt.search();
        let counters = attempt.counters();
        let counter = counters
            .iter()
            .find(|it| !it.may_wrap && wanted.contains(it.local));
        match (&outcome, counter) {
            // The first leniency of a counted loop rests on a counter that it has yet to confirm.
            (_, None) if effort.is_counted && !effort.is_careful => {}
            (Ok(Some(measures)), _) => return Ok(attempt.proof(measures)),
            (Ok(None), Some(counter))
                if effort.is_counted && !effort.is_careful && attempt.bound_stays(counter) =>
            {
                attempt.machine.assume_that(Assumption::BoundStays);
                return Ok(attempt.proof(&[counter.value]));
            }
            _ => {}
        }
        let (reason, blame) =
            match explain::blame(&attempt.machine, self.method(), self.target, wanted) {
                (SkipReason::NoMeasure, blame) if outcome.is_err() => {
                    (SkipReason::SearchBudget, blame)
                }
                found => found,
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

    /// What the chosen exit tests depend on.
    fn slice(&self, is_chosen: impl Fn(&Test) -> bool) -> Slice<'p> {
        let method = self.method();
        let mut slice = Slice::empty(method);
        for &id in &self.target.blocks {
            let block = &method.blocks[id as usize];
            let Exit::Branch(test, then, otherwise) = &block.exit else {
                continue;
            };
            let is_exit = !self.cycle.contains(*then) || !self.cycle.contains(*otherwise);
            if (is_exit || self.target.measures.iter().any(|it| it.block == id)) && is_chosen(test)
            {
                slice.add_test(method, id);
            }
        }
        slice.close(method, self.shape, self.target.blocks.iter().copied());
        slice
    }

    /// These locals, and those that the loop computes from them by arithmetic alone.
    fn derived_from(&self, mut derived: Vec<Local>) -> Vec<Local> {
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
            n_callees: 4,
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
        let entrances: Vec<BlockId> = entering(self.target.head).collect();
        if self.target.head == 0 && !entrances.is_empty() {
            return None;
        }
        let is_before = reaching(&self.shape.predecessors, entrances);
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
        if let Some(measures) = self.watch_and_rank()? {
            return Ok(Some(measures));
        }
        // A counter that is tested after its step cannot wrap in the next pass.
        if self.machine.effort.n_callees == 0 && self.counters().iter().any(|it| it.may_wrap) {
            return self.rank_pairs();
        }
        if !self.machine.effort.is_careful || !self.is_promising() {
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
        if let Some(measures) = self.rank_pairs()? {
            return Ok(Some(measures));
        }
        // The lesser half of a lexicographic pair need not be in an exit test.
        self.is_wide = true;
        self.watch_and_rank()
    }

    /// A pass shows which cells matter, and the next one can follow those from the head on.
    fn watch_and_rank(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        for round in 1..=MAX_ROUNDS {
            self.machine.was_watch_late = false;
            self.establish()?;
            self.machine
                .list_watched(&self.induction.scope, &mut self.induction.head);
            let is_last = !self.machine.was_watch_late || round == MAX_ROUNDS;
            let measures = (is_last || self.machine.effort.is_counted)
                .then(|| self.rank_passes())
                .flatten();
            if is_last || measures.is_some() {
                return Ok(measures);
            }
        }
        Ok(None)
    }

    /// Whether some candidate changes, and no pass makes it a value of which nothing is known.
    fn is_promising(&mut self) -> bool {
        let Induction { scope, head, .. } = &self.induction;
        let terms = &mut self.machine.terms;
        self.candidates.iter().any(|measure| {
            let before = scope.evaluate(terms, measure, head);
            let afters: Vec<_> = self
                .ends
                .iter()
                .map(|end| scope.evaluate(terms, measure, end))
                .collect();
            let is_related = |(end, after): (&State, &Option<Linear>)| {
                let is_known = |atom| {
                    atom < scope.mark
                        || measure.coefficient(atom) != 0
                        || !matches!(terms.source(atom), Source::Unknown | Source::Read(..))
                        || end
                            .known
                            .facts()
                            .iter()
                            .any(|it| it.coefficient(atom) != 0 && it.terms().count() > 1)
                };
                after.is_some_and(|it| it.atoms().all(is_known))
            };
            afters.iter().any(|it| *it != before) && self.ends.iter().zip(&afters).all(is_related)
        })
    }

    /// Whether nothing in sight changes what a counter is compared with, though no sum stands for it.
    fn bound_stays(&self, counter: &Counter) -> bool {
        let Attempt {
            machine,
            frame,
            induction,
            ..
        } = self;
        let is_other_variable = |&(_, cell): &(Atom, Cell)| matches!(cell.key, Key::Local(it) | Key::Lent(it) | Key::Captured(it) if it != counter.local && frame.wanted.contains(it));
        let mut ops = self
            .cycle
            .blocks
            .iter()
            .flat_map(|&id| &frame.method().blocks[id as usize].ops);
        let is_unsteady = |op: &Op| match op {
            Op::Outside(_, Effect::Query, ..) => false,
            Op::Outside(_, Effect::Anything, ..) => true,
            Op::Outside(result, ..) => result.is_some_and(|it| frame.wanted.contains(it)),
            _ => false,
        };
        !machine.has_moved_watched
            && machine.culprit.is_none()
            && !induction.scope.variables.iter().any(is_other_variable)
            && !ops.any(is_unsteady)
    }

    fn establish(&mut self) -> Result<(), Exhausted> {
        self.machine.consulted.clear();
        self.machine.culprit = None;
        self.machine.has_moved_watched = false;
        let (method, blocks) = (self.frame.method(), self.cycle.blocks.iter().copied());
        let mut wanted = self.frame.wanted.clone();
        if self.is_wide {
            wanted.add_comparisons(method, blocks.clone());
        }
        if self.is_wide || !self.machine.watched.is_empty() {
            self.machine.want_watched(&mut wanted);
            wanted.close(method, self.frame.shape, blocks);
        }
        let frame = Frame {
            wanted: &wanted,
            ..self.frame
        };
        self.ends = self
            .machine
            .establish(&frame, self.cycle, &mut self.induction)?
            .take(self.cycle.head);
        self.is_established = true;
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

    fn counters(&self) -> Vec<Counter> {
        let terms = &self.machine.terms;
        let counter = |&(variable, cell): &(Atom, Cell)| {
            use IntType::{I32, I64, U32, U64};
            let (Key::Local(local) | Key::Lent(local), Type::Int(I32 | U32 | I64 | U64)) =
                (cell.key, terms.type_of(variable))
            else {
                return None;
            };
            let value = Linear::from(variable);
            let always_moves = |sign: i32, may_wrap: bool| {
                self.ends.iter().all(|end| {
                    let last =
                        end.get(cell)
                            .map(|last| match last.as_atom().map(|it| terms.source(it)) {
                                Some(Source::Wrapped(exact, _)) if may_wrap => exact,
                                _ => last,
                            });
                    let gain = last.and_then(|it| it.combine(sign, &value, -sign));
                    gain.is_some_and(|it| end.known.at_least(terms, &it, 1))
                })
            };
            let may_wrap = [false, true]
                .into_iter()
                .find(|&it| always_moves(1, it) || always_moves(-1, it))?;
            Some(Counter {
                local,
                value,
                may_wrap,
            })
        };
        let variables = self
            .induction
            .scope
            .variables
            .iter()
            .filter(|_| self.is_established);
        variables.filter_map(counter).collect()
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
