//! Loops, by induction: a state at the head that covers every arrival, and invariants that hold in it.

use prg_schema::facts::{Local, Op, Type};

use super::summaries::Footprint;
use super::{Exhausted, Flow, Frame, Goal, Machine, Scope, State};
use crate::progress::Assumption;
use crate::progress::flow::{Cycle, assigned};
use crate::progress::logic::{Cell, Key, Linear, Source};

const MAX_HELPER_DEPTH: usize = 2;
const MAX_GUESSES: usize = 24;
/// A bound that is further from 0 than this only reflects the range of a type.
const MAX_SLACK: i128 = 1 << 16;

/// A claim about every state at a loop's head. [`Machine::establish`] weakens it until it is true.
pub struct Induction {
    pub scope: Scope,
    entry: State,
    /// The entry state, with a variable in each cell that a pass changes.
    pub head: State,
    /// The heap cells that are claimed to keep their value.
    kept: Vec<Cell>,
    /// Expressions that are claimed to be at least 0.
    invariants: Vec<Linear>,
}

impl<'p> Machine<'_, 'p> {
    /// Runs an inner loop, and sends on the states that leave it.
    pub(super) fn run_cycle(
        &mut self,
        frame: &Frame<'_, 'p>,
        cycle: &Cycle,
        flow: &mut Flow,
    ) -> Result<(), Exhausted> {
        // A jump may enter a loop in its middle.
        if flow
            .waiting
            .keys()
            .any(|&block| block != cycle.head && cycle.contains(block))
        {
            self.run(frame, &cycle.body[1..], flow)?;
        }
        if !frame.is_contract() && flow.waiting.contains_key(&cycle.head) {
            self.assume_that(Assumption::CallsReturn);
        }
        if let Some(footprint) = frame.footprint
            && cycle
                .ops(frame.method())
                .any(|op| self.may_write(op, MAX_HELPER_DEPTH))
            && !(self.effort.explores() && self.loses_a_cursor(footprint))
        {
            if frame.is_wanted && !frame.is_contract() && self.depth == 1 {
                self.run(frame, &cycle.body, flow)?;
            }
            return self.skim_cycle(frame, cycle, footprint, flow);
        }
        let matters =
            self.effort.is_careful() && !frame.is_contract() && self.may_matter(frame, cycle);
        // What led to the loop often shows that its first pass happens.
        if matters && self.heads.len() <= 1 && self.depth == 0 {
            self.run(frame, &cycle.body, flow)?;
        }
        let Some(entry) = self.merge_all(frame, flow.take(cycle.head)) else {
            return Ok(());
        };

        let mut induction = self.induction(frame, cycle, entry);
        let mut pass = self.establish(frame, cycle, &mut induction)?;
        if matters
            && !self.effort.is_consuming()
            && self.guess_invariants(frame, &mut induction, &pass.take(cycle.head))
        {
            pass = self.establish(frame, cycle, &mut induction)?;
        }
        self.send_exits(frame, cycle, pass, flow);
        Ok(())
    }

    /// Looks into the small helpers of contracts, and takes any other call to write.
    fn may_write(&mut self, op: &'p Op, depth: usize) -> bool {
        match op {
            Op::Call(_, callee, _) if depth > 0 && self.is_catalogue(callee) => {
                self.open(callee).is_none_or(|unit| {
                    let mut ops = unit.method.ops();
                    ops.any(|op| self.may_write(op, depth - 1))
                })
            }
            _ => matches!(op, Op::Store(..) | Op::Call(..) | Op::Outside(..)),
        }
    }

    /// A callee's footprint covers any number of passes, so one more gives the ways out.
    fn skim_cycle(
        &mut self,
        frame: &Frame<'_, 'p>,
        cycle: &Cycle,
        footprint: &Footprint<'p>,
        flow: &mut Flow,
    ) -> Result<(), Exhausted> {
        let Some(mut state) = self.merge_all(frame, flow.take(cycle.head)) else {
            return Ok(());
        };
        let own = state
            .locals
            .0
            .iter()
            .chain(&state.heap.0)
            .filter(|it| it.0.base == frame.atom);
        let values: Vec<Linear> = own.map(|it| it.1).collect();
        self.apply(&mut state, footprint, &values);
        values.iter().for_each(|it| state.disown(it));
        state.heap.0.retain(|it| it.0.base != frame.atom);
        let head = self.induction(frame, cycle, state).head;
        let was_skimming = std::mem::replace(&mut self.is_skimming, true);
        let pass = self.run_from(frame, &cycle.body, cycle.head, vec![head]);
        self.is_skimming = was_skimming;
        self.send_exits(frame, cycle, pass?, flow);
        Ok(())
    }

    fn send_exits(
        &mut self,
        frame: &Frame<'_, 'p>,
        cycle: &Cycle,
        mut pass: Flow,
        flow: &mut Flow,
    ) {
        pass.take(cycle.head);
        flow.sightings.append(&mut pass.sightings);
        for (block, states) in pass.waiting {
            for state in states {
                self.send(frame, block, state, flow);
            }
        }
    }

    /// The first claim: a pass changes only the locals that it assigns.
    pub fn induction(&mut self, frame: &Frame<'_, 'p>, cycle: &Cycle, entry: State) -> Induction {
        let mut head = entry.clone();
        head.epoch = self.terms.new_epoch();
        let mut induction = Induction {
            scope: Scope {
                mark: self.terms.mark(),
                variables: Vec::new(),
            },
            kept: entry.heap.0.iter().map(|it| it.0).collect(),
            invariants: Vec::new(),
            entry,
            head,
        };
        let live = &frame.shape.live[cycle.head as usize];
        for local in assigned_locals(frame, cycle) {
            let cell = frame.cell(local);
            if live.binary_search(&local).is_ok()
                && induction.scope.variables.iter().all(|it| it.1 != cell)
            {
                self.vary(&mut induction, cell, frame.type_of(local));
            }
        }
        induction
    }

    /// Spares the pass that would show that a discharged path keeps nothing but read-only cells.
    pub fn vary_mutable_cells(&mut self, induction: &mut Induction) {
        induction.head.owned.clear();
        for cell in induction.kept.clone() {
            if !self.hints(cell.key).is_readonly {
                self.vary(induction, cell, self.terms.cell_type(cell));
            }
        }
    }

    /// Runs passes until one bears the claim out, and gives that pass.
    pub fn establish(
        &mut self,
        frame: &Frame<'_, 'p>,
        cycle: &Cycle,
        induction: &mut Induction,
    ) -> Result<Flow, Exhausted> {
        loop {
            let mut start = induction.head.clone();
            for invariant in &induction.invariants {
                if let Some(fact) = induction.scope.evaluate(&mut self.terms, invariant, &start) {
                    start.known.learn(&self.terms, fact);
                }
            }
            let pass = self.pass(frame, cycle, start)?;
            let ends = pass.waiting.get(&cycle.head).map_or(&[][..], Vec::as_slice);
            if !self.weaken(induction, ends) {
                return Ok(pass);
            }
        }
    }

    /// Runs a loop's body once.
    pub fn pass(
        &mut self,
        frame: &Frame<'_, 'p>,
        cycle: &Cycle,
        start: State,
    ) -> Result<Flow, Exhausted> {
        let is_goal = matches!(frame.goal, Goal::Passes(_)) && self.heads.is_empty();
        if is_goal && self.effort.is_consuming() && !self.is_scouting {
            self.discharged = Some(Vec::new());
        }
        self.heads.push(start.clone());
        let pass = self.run_from(frame, &cycle.body, cycle.head, vec![start]);
        let discharged = if is_goal {
            self.discharged_ends(frame, cycle)
        } else {
            Vec::new()
        };
        self.heads.pop();
        let mut pass = pass?;
        let ends = pass.waiting.entry(cycle.head).or_default();
        ends.retain_mut(|end| end.known.settle(&mut self.terms, None));
        ends.extend(discharged);
        Ok(pass)
    }

    /// Adds to the claim the guesses that hold on entry, and tells whether there are any. They are
    /// that a variable moves one way or keeps its sign, and that a test fails by little.
    pub fn guess_invariants(
        &mut self,
        frame: &Frame<'_, 'p>,
        induction: &mut Induction,
        ends: &[State],
    ) -> bool {
        let Induction {
            scope, entry, head, ..
        } = &*induction;
        let moving: Vec<Linear> = (head.locals.0.iter().chain(&head.heap.0))
            .filter(|(cell, _)| frame.cares_for(*cell) || self.watched.contains(cell))
            .filter(|(cell, value)| ends.iter().any(|end| end.get(*cell) != Some(*value)))
            .map(|entry| entry.1)
            .filter(|value| {
                value
                    .atoms()
                    .all(|it| matches!(self.terms.type_of(it), Type::Int(_)))
            })
            .collect();
        let mut guesses = Vec::new();
        for value in &moving {
            let first = scope.evaluate(&mut self.terms, value, entry);
            for sign in [1, -1] {
                let turns_back = |end: &State| {
                    let gain = scope
                        .evaluate(&mut self.terms, value, end)
                        .and_then(|it| it.combine(-sign, value, sign));
                    gain.is_none_or(|loss| end.known.at_least(&self.terms, &loss, 1))
                };
                if !ends.iter().any(turns_back) {
                    guesses.extend(first.and_then(|first| value.combine(sign, &first, -sign)));
                }
            }
            guesses.extend([*value, value.shifted(-1)]);
        }
        for fact in ends.iter().flat_map(|end| end.known.facts()) {
            let test = scope.express(&mut self.terms, fact, head);
            if let Some(test) = test.filter(|test| moving.iter().any(|it| it.shares_atom(test))) {
                let least = ends
                    .iter()
                    .chain([entry])
                    .map(|it| self.least_of(scope, &test, it))
                    .min();
                let slack = least.filter(|least| (-MAX_SLACK..0).contains(least));
                guesses.extend([test, test.shifted(-slack.unwrap_or(-1))]);
            }
        }
        for guess in guesses {
            if induction.invariants.len() < MAX_GUESSES
                && !induction.invariants.contains(&guess)
                && self.holds(&induction.scope, &guess, &induction.entry)
            {
                induction.invariants.push(guess);
            }
        }
        !induction.invariants.is_empty()
    }

    /// Drops from the claim what these ends of a pass do not bear out, and tells whether any.
    fn weaken(&mut self, induction: &mut Induction, ends: &[State]) -> bool {
        let size = |it: &Induction| it.kept.len() + it.head.owned.len() + it.invariants.len();
        let size_before = size(induction);
        for cell in induction.kept.clone() {
            if ends
                .iter()
                .any(|end| end.get(cell) != induction.head.get(cell))
            {
                self.vary(induction, cell, self.terms.cell_type(cell));
            }
        }
        let Induction {
            scope,
            head,
            invariants,
            ..
        } = induction;
        for end in ends {
            head.owned.retain(|object| end.owned.contains(object));
            scope
                .variables
                .iter()
                .filter_map(|it| end.get(it.1))
                .for_each(|it| head.disown(&it));
            invariants.retain(|invariant| self.holds(scope, invariant, end));
        }
        size(induction) < size_before
    }

    fn vary(&mut self, induction: &mut Induction, cell: Cell, ty: &'p Type) {
        let variable = self.terms.fresh(Source::Start(cell), ty);
        induction
            .head
            .get(cell)
            .into_iter()
            .for_each(|old| induction.head.disown(&old));
        induction.head.cells_mut(cell).set(cell, variable.into());
        induction.scope.variables.push((variable, cell));
        induction.kept.retain(|it| *it != cell);
    }

    fn holds(&mut self, scope: &Scope, invariant: &Linear, state: &State) -> bool {
        let value = scope.evaluate(&mut self.terms, invariant, state);
        value.is_some_and(|it| state.known.at_least(&self.terms, &it, 0))
    }

    fn least_of(&mut self, scope: &Scope, expression: &Linear, state: &State) -> i128 {
        let value = scope.evaluate(&mut self.terms, expression, state);
        value.map_or(i128::MIN, |it| state.known.least_up_to(&self.terms, &it, 0))
    }

    fn may_matter(&self, frame: &Frame<'_, 'p>, cycle: &Cycle) -> bool {
        let live = &frame.shape.live[cycle.head as usize];
        let is_counter = |local: Local| {
            frame.wanted.contains(local)
                && matches!(frame.type_of(local), Type::Int(_))
                && live.binary_search(&local).is_ok()
        };
        let is_number = |cell: &Cell| {
            matches!(self.terms.cell_type(*cell), Type::Int(_))
                && !matches!(cell.key, Key::Query(..))
        };
        frame.watches
            && (assigned_locals(frame, cycle).any(is_counter) || self.watched.iter().any(is_number))
    }
}

pub(super) fn assigned_locals(frame: &Frame<'_, '_>, cycle: &Cycle) -> impl Iterator<Item = Local> {
    cycle.blocks.iter().flat_map(|&id| {
        let block = &frame.method().blocks[id as usize];
        block
            .ops
            .iter()
            .filter_map(assigned)
            .chain(block.handler.map(|handler| handler.1))
    })
}
