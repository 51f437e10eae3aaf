//! The one execution of a witness: the entry state, the stem, the head state and the cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::{mem, ptr};

use prg_schema::certificate::{Key, Outcome, Value, Witness};
use prg_schema::facts::{BlockId, Loop, Method, Name};

use super::Cycle;
use super::heap::{Heap, Kind, is_length};
use super::machine::{Assumption, Event, Frame, Machine, Transfer};
use super::memory::{Memory, is_memorable};
use super::rejection::{Error, Rejection, Result, ensure};
use super::units::{Units, item};

/// All that the rules may speak of.
pub struct Run<'a> {
    pub witness: &'a Witness,
    head_method: &'a Method,
    pub head_loop: Option<&'a Loop>,
    /// The machine, in the end state.
    pub machine: Machine<'a>,
    pub cycle: Cycle,
    /// The blocks that the head frame entered.
    pub path: Vec<BlockId>,
    /// How the head frame's calls ended.
    pub outcomes: BTreeSet<(&'a Name, Outcome)>,
}

pub fn run<'a>(units: &'a Units<'a>, witness: &'a Witness) -> Result<Run<'a>, Rejection> {
    let head_method = units.method(&witness.head.method)?;
    let head_loop = |index| item(&head_method.loops, "loop", index);
    let mut run = Run {
        witness,
        head_method,
        head_loop: witness.head.loop_index.map(head_loop).transpose()?,
        machine: start(units, witness)?,
        cycle: Cycle::default(),
        path: Vec::new(),
        outcomes: BTreeSet::new(),
    };
    run.stem().map_err(|error| run.stuck(error))?;
    run.forget()?;
    run.go_round().map_err(|error| run.stuck(error))?;
    Ok(run)
}

fn start<'a>(units: &'a Units<'a>, witness: &'a Witness) -> Result<Machine<'a>> {
    let mut heap = Heap::default();
    heap.allocate(Kind::Statics)?;
    for name in &witness.objects {
        let class = units.class(name)?;
        ensure(class.unit.concrete, Error::AbstractClass(name.clone()))?;
        heap.allocate(Kind::Instance(class))?;
    }
    let n_given = heap.n_objects();
    let mut given = BTreeSet::new();
    for (cell, value) in &witness.cells {
        let is_possible = match cell.1 {
            Key::Local(_) => false,
            Key::Length => is_length(value),
            Key::Field(_) | Key::Element(_) => !(heap.is_immutable(cell.0) && heap.links(value)),
        };
        ensure(
            is_possible && cell.0 < n_given,
            Error::ImpossibleCell(cell.clone()),
        )?;
        ensure(given.insert(cell), Error::DuplicateCell(cell.clone()))?;
        heap.check_given(value, n_given)?;
        heap.set(cell.clone(), value.clone())?;
    }
    for argument in &witness.arguments {
        heap.check_given(argument, n_given)?;
    }
    let entry = units.method(&witness.entry)?;
    let frame = Frame::new(&mut heap, entry, witness.arguments.clone())?;
    Ok(Machine {
        units,
        heap,
        memory: Memory::default(),
        frame,
        callers: Vec::new(),
        answers: Some(witness.answers.iter()),
        n_given,
        handed: BTreeSet::new(),
        ended: Vec::new(),
        assumptions: BTreeSet::from([Assumption::Undisturbed]),
        answered: BTreeMap::new(),
        n_steps: 0,
    })
}

impl Run<'_> {
    fn stuck(&self, error: Error) -> Rejection {
        Rejection {
            error,
            step: None,
            site: Some(self.machine.frame.site()),
        }
    }

    /// Whether the current frame has just arrived at the head.
    fn has_arrived(&self, transfer: Transfer) -> bool {
        let frame = &self.machine.frame;
        let is_there = match self.head_loop {
            Some(head_loop) => transfer != Transfer::Next && frame.block == head_loop.head,
            None => transfer == Transfer::Frame,
        };
        is_there && ptr::eq(frame.method, self.head_method)
    }

    fn stem(&mut self) -> Result<()> {
        ensure(self.witness.arrival != 0, Error::HeadNotReached)?;
        let mut n_arrivals = u32::from(self.has_arrived(Transfer::Frame));
        while n_arrivals < self.witness.arrival {
            let transfer = self.machine.step()?;
            ensure(transfer != Transfer::End, Error::HeadNotReached)?;
            n_arrivals += u32::from(self.has_arrived(transfer));
        }
        Ok(())
    }

    /// Turns the state at the end of the stem into the head state.
    fn forget(&mut self) -> Result<()> {
        let machine = &mut self.machine;
        let n_left = machine.answers.take().map_or(0, |answers| answers.len());
        ensure(n_left == 0, Error::UnusedAnswers(n_left))?;
        for (name, values) in mem::take(&mut machine.answered) {
            let answered = Assumption::Answered(name, values);
            machine.assumptions.insert(answered);
        }

        let mut kept = BTreeMap::new();
        for cell in &self.witness.kept {
            let value = machine.heap.get(cell);
            ensure(value != Value::Unknown, Error::UnknownValue("a kept cell"))?;
            let is_new = kept.insert(cell.clone(), value.clone()).is_none();
            ensure(is_new, Error::DuplicateCell(cell.clone()))?;
            self.cycle.head_state.push((cell.clone(), value));
        }
        self.cycle.head_frame = machine.frame.object;
        machine.heap.keep_only(kept)?;

        let earlier = mem::take(&mut machine.memory);
        for query in &self.witness.queries {
            for given in query.arguments.iter().chain([&query.value]) {
                machine.heap.check_given(given, machine.heap.n_objects())?;
            }
            let question = (query.name.clone(), query.arguments.clone());
            let is_new = machine.memory.recall(&question).is_none();
            let is_fit = is_new && is_memorable(&query.arguments, &query.value);
            ensure(is_fit, Error::BadQuery(query.name.clone()))?;
            earlier.check(&question, &query.value)?;
            machine.remember(question, query.value.clone());
        }
        Ok(())
    }

    fn go_round(&mut self) -> Result<()> {
        ensure(self.witness.n_rounds != 0, Error::NoRounds)?;
        let head = self.machine.frame;
        let inside = self.head_loop.map(|it| BTreeSet::from_iter(&it.blocks));
        let (mut seen, mut events) = (BTreeSet::new(), Vec::new());
        let mut note = |frame: Frame, outcome| {
            let depth = (frame.depth - head.depth) as u32;
            let method = ptr::from_ref(frame.method);
            if seen.insert((method, frame.block, frame.op, depth == 0, outcome)) {
                events.push(Event {
                    site: frame.site(),
                    depth,
                    outcome,
                });
            }
        };

        self.path.push(head.block);
        let mut n_rounds = 0;
        while n_rounds < self.witness.n_rounds {
            note(self.machine.frame, None);
            let transfer = self.machine.step()?;
            let Frame { block, depth, .. } = self.machine.frame;
            let is_left = transfer == Transfer::End || depth < head.depth;
            ensure(!is_left, Error::FrameLeft)?;
            for &(caller, callee, outcome) in &self.machine.ended {
                note(caller, Some(outcome));
                if caller.depth == head.depth {
                    self.outcomes.insert((callee, outcome));
                }
            }

            let head_frame_moved = transfer == Transfer::Block && depth == head.depth;
            let counts = head_frame_moved || self.head_loop.is_none();
            n_rounds += u32::from(counts && self.has_arrived(transfer));
            if head_frame_moved {
                let stays = inside.as_ref().is_none_or(|it| it.contains(&block));
                ensure(stays, Error::LoopLeft(block))?;
                let is_last = n_rounds == self.witness.n_rounds;
                self.path.extend((!is_last).then_some(block));
            }
        }
        let open_calls = self.machine.callers.iter().skip(head.depth);
        self.cycle.open_calls = open_calls.map(|(caller, _)| caller.site()).collect();
        self.cycle.events = events;
        Ok(())
    }
}
