//! One attempt at a loop: passes from its head, with more said of that head each time.

use prg_schema::facts::{Effect, IntType, Local, Op, Type};
use prg_schema::program::POINTER_STORE;

use crate::progress::flow::Cycle;
use crate::progress::logic::{Atom, Cell, Key, Linear, NULL, Source, Terms};
use crate::progress::machine::{Exhausted, Frame, Induction, Machine, State};
use crate::progress::measures::{Point, Step, add_untested, candidates, falls, rank};
use crate::progress::words::Words;
use crate::progress::{Proof, Summary, explain};

const MAX_ROUNDS: usize = 3;

/// A 32-bit or 64-bit local that every pass moves the same way.
pub struct Counter {
    pub local: Local,
    pub value: Linear,
    pub may_wrap: bool,
}

pub struct Attempt<'a, 'p> {
    pub machine: Machine<'a, 'p>,
    frame: Frame<'a, 'p>,
    cycle: &'a Cycle,
    induction: Induction,
    /// The states in which the last pass came back to the head.
    ends: Vec<State>,
    candidates: Vec<Linear>,
    /// The first candidate ever found, before any invariant could come ahead of it.
    guard: Option<Linear>,
    /// Whether a pass was run to its end.
    is_established: bool,
    /// Whether the body's comparisons are followed, beside the exit tests.
    is_wide: bool,
}

impl<'a, 'p> Attempt<'a, 'p> {
    pub fn new(
        mut machine: Machine<'a, 'p>,
        frame: Frame<'a, 'p>,
        cycle: &'a Cycle,
        entry: State,
    ) -> Self {
        let induction = machine.induction(&frame, cycle, entry);
        machine.watch_before = machine.terms.mark();
        let can_measure = |&(_, cell): &(Atom, Cell)| matches!(cell.key, Key::Local(it) if frame.wanted.contains(it) && *frame.type_of(it) != Type::Int(IntType::Bool));
        machine.needs_heap =
            machine.effort.is_careful() && !induction.scope.variables.iter().any(can_measure);
        Self {
            machine,
            frame,
            cycle,
            induction,
            ends: Vec::new(),
            candidates: Vec::new(),
            guard: None,
            is_established: false,
            is_wide: false,
        }
    }

    /// The measures that between them show progress.
    pub fn search(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        if self.machine.effort.is_consuming() && !self.scout() {
            return Ok(None);
        }
        if let Some(measures) = self.watch_and_rank()? {
            return Ok(Some(measures));
        }
        // A counter that is tested after its step cannot wrap in the next pass.
        if self.machine.effort.is_glance() && self.counters().iter().any(|it| it.may_wrap) {
            return self.rank_pairs();
        }
        if self.machine.effort.is_consuming() {
            return self.rank_pairs();
        }
        if !self.machine.effort.is_careful() || !self.is_promising() {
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
        if !self.has_greater_half() {
            return Ok(None);
        }
        self.is_wide = true;
        self.watch_and_rank()
    }

    /// Runs as much of a pass as it takes to find the source that an exit test reads.
    fn scout(&mut self) -> bool {
        self.machine.is_scouting = true;
        let _ = self.establish();
        self.machine.is_scouting = false;
        self.machine.vary_mutable_cells(&mut self.induction);
        self.machine
            .list_watched(&self.induction.scope, &mut self.induction.head);
        self.machine.watches_a_source() && !self.machine.may_break_a_source(&self.frame, self.cycle)
    }

    /// A pass shows which cells matter, and the next one can follow those from the head on.
    fn watch_and_rank(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        for round in 1..=MAX_ROUNDS {
            self.machine.was_watch_late = false;
            self.establish()?;
            self.machine
                .list_watched(&self.induction.scope, &mut self.induction.head);
            let is_last = !self.machine.was_watch_late || round == MAX_ROUNDS;
            let measures =
                (is_last || self.machine.effort.is_counted() || self.machine.effort.is_consuming())
                    .then(|| self.rank_passes())
                    .flatten();
            if is_last || measures.is_some() {
                return Ok(measures);
            }
        }
        Ok(None)
    }

    /// Whether some candidate falls in some pass, and rises in none.
    fn has_greater_half(&mut self) -> bool {
        let Induction { scope, head, .. } = &self.induction;
        let terms = &mut self.machine.terms;
        self.candidates.iter().any(|measure| {
            let mut drop = |end: &State| {
                let drop = scope
                    .evaluate(terms, measure, head)?
                    .minus(&scope.evaluate(terms, measure, end)?)?;
                Some(end.known.least_up_to(terms, &drop, 1))
            };
            let drops: Vec<Option<i128>> = self.ends.iter().map(&mut drop).collect();
            drops.iter().all(|it| *it >= Some(0)) && drops.iter().any(|it| *it >= Some(1))
        })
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
                // The next pass is likely to stop at a variable that has become null.
                let is_null = |&(_, cell): &(Atom, Cell)| {
                    end.get(cell)
                        .is_some_and(|it| end.known.at_least(terms, &-it, -NULL))
                };
                after.is_some_and(|it| it.atoms().all(is_known))
                    || scope.variables.iter().any(is_null)
            };
            afters.iter().any(|it| *it != before) && self.ends.iter().zip(&afters).all(is_related)
        })
    }

    /// Whether nothing in sight changes what a counter is compared with, though no sum stands for it.
    pub fn bound_stays(&self, counter: &Counter) -> bool {
        let Attempt {
            machine,
            frame,
            induction,
            ..
        } = self;
        let is_other_variable = |&(_, cell): &(Atom, Cell)| matches!(cell.key, Key::Local(it) | Key::Lent(it) | Key::Captured(it) if it != counter.local && frame.wanted.contains(it));
        let mut ops = self.cycle.ops(frame.method());
        let is_unsteady = |op: &Op| match op {
            Op::Outside(_, Effect::Query | Effect::Pure | Effect::Unstable, ..) => false,
            Op::Outside(_, _, name, _) if **name == *POINTER_STORE => false,
            Op::Outside(_, Effect::Anything, ..) => true,
            Op::Outside(result, ..) => result.is_some_and(|it| frame.wanted.contains(it)),
            // A pointer is assumed not to wrap, whether or not a test bounds it.
            Op::Assume(_) => *frame.type_of(counter.local) == Type::Int(IntType::I64),
            _ => false,
        };
        !machine.has_moved_watched
            && machine.culprit.is_none()
            && !induction.scope.variables.iter().any(is_other_variable)
            && !ops.any(is_unsteady)
    }

    /// Whether a measure counts on a reader that may have thrown before the loop.
    pub fn may_start_broken(&self, measures: &[Linear]) -> bool {
        let Machine { prover, terms, .. } = &self.machine;
        explain::heap_keys(terms, measures).any(|key| self.machine.can_break(key))
            && prover.catches_before(self.frame.method(), self.cycle)
    }

    fn establish(&mut self) -> Result<(), Exhausted> {
        self.machine.consulted.clear();
        self.machine.culprit = None;
        self.machine.had_moved_watched |= std::mem::take(&mut self.machine.has_moved_watched);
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
        let mut found = candidates(terms, &points, &steps);
        if self.machine.effort.explores() && found[0].is_empty() {
            add_untested(terms, points[0], &steps, &mut found[0]);
        }
        self.candidates = found.concat();
        self.guard = self.guard.or(self.candidates.first().copied());
        if steps.is_empty() {
            return Some(Vec::new());
        }
        Some(rank(terms, &points, &steps, found)?.concat())
    }

    /// An endless run is a run of pairs of passes. It is enough that the first of each pair makes
    /// progress, as when a flag ends the loop a pass later; or the second, as when the first has
    /// made the test that the second relies on; or the two together.
    fn rank_pairs(&mut self) -> Result<Option<Vec<Linear>>, Exhausted> {
        let Induction { scope, head, .. } = &self.induction;
        let points = [Point { scope, state: head }];
        let lowers_any = |terms: &mut Terms<'_>, step: Step<'_>| {
            self.candidates
                .iter()
                .any(|it| falls(terms, points[0], &step, it))
        };
        // A pass that lowers nothing by itself is the likeliest to end the attempt, so it goes first.
        let mut middles: Vec<&State> = self.ends.iter().collect();
        middles.sort_by_cached_key(|it| lowers_any(&mut self.machine.terms, step(head, it, it)));
        let mut pairs = Vec::new();
        for middle in middles {
            // A pass that has consumed needs no second.
            if self.machine.has_consumed(head, middle) {
                pairs.push((middle, middle.clone()));
                continue;
            }
            let mut pass = self.machine.pass(&self.frame, self.cycle, middle.clone())?;
            for end in pass.take(self.cycle.head) {
                let spans = [(head, middle), (middle, &end), (head, &end)];
                if !spans
                    .iter()
                    .any(|(from, to)| lowers_any(&mut self.machine.terms, step(from, to, &end)))
                {
                    return Ok(None);
                }
                pairs.push((middle, end));
            }
        }
        if pairs.is_empty() {
            return Ok(Some(Vec::new()));
        }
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

    pub fn counters(&self) -> Vec<Counter> {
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

    /// What the callees do to the guard's measure.
    pub fn summaries_of_guard(&mut self) -> Vec<Summary> {
        let guard = self.guard;
        self.summaries(guard.as_slice())
    }

    fn summaries(&mut self, measures: &[Linear]) -> Vec<Summary> {
        if !self.machine.prover.explains {
            return Vec::new();
        }
        let Induction { scope, head, .. } = &self.induction;
        explain::summaries(&mut self.machine, &self.frame, (scope, head), measures)
    }

    pub fn proof(&mut self, measures: &[Linear]) -> Proof {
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
