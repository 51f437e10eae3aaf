//! The one execution of a witness: the entry state, the stem, the head state and the cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::{mem, ptr};

use prg_schema::certificate::{Cell, Key, Outcome, Query, Value, Witness};
use prg_schema::facts::{BlockId, Loop, Method, Name};

use super::Cycle;
use super::heap::{Heap, Kind, is_length};
use super::machine::{Assumption, Event, Frame, Machine, Phase, Transfer};
use super::memory::{Memory, is_memorable};
use super::rejection::{Error, Rejection, ensure};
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
    let head_loop = witness
        .head
        .loop_index
        .map(|index| item(&head_method.loops, "loop", index));
    let mut run = Run {
        witness,
        head_method,
        head_loop: head_loop.transpose()?,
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

fn start<'a>(units: &'a Units<'a>, witness: &'a Witness) -> Result<Machine<'a>, Error> {
    let mut heap = Heap::new();
    for name in &witness.objects {
        let class = units.class(name)?;
        ensure(class.unit.concrete, || Error::AbstractClass(name.clone()))?;
        heap.allocate(Kind::Instance(class))?;
    }
    let n_objects = heap.n_objects();
    let mut given = BTreeSet::new();
    for (cell, value) in &witness.cells {
        let is_possible = match cell.1 {
            Key::Local(_) => false,
            Key::Length => is_length(value),
            Key::Field(_) | Key::Element(_) => true,
        };
        ensure(is_possible && cell.0 < n_objects, || {
            Error::ImpossibleCell(cell.clone())
        })?;
        ensure(given.insert(cell), || Error::DuplicateCell(cell.clone()))?;
        heap.check_given(value, n_objects)?;
        heap.set(cell.clone(), value.clone())?;
    }
    for argument in &witness.arguments {
        heap.check_given(argument, n_objects)?;
    }
    let frame = Frame::new(
        &mut heap,
        units.method(&witness.entry)?,
        witness.arguments.clone(),
    )?;
    Ok(Machine {
        units,
        heap,
        memory: Memory::default(),
        frame,
        callers: Vec::new(),
        phase: Phase::Stem {
            answers: witness.answers.iter(),
            n_objects,
        },
        handed: BTreeSet::new(),
        ended: Vec::new(),
        assumptions: BTreeSet::from([Assumption::Undisturbed]),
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

    fn stem(&mut self) -> Result<(), Error> {
        ensure(self.witness.arrival != 0, || Error::HeadNotReached)?;
        let mut n_arrivals = u32::from(self.has_arrived(Transfer::Frame));
        while n_arrivals < self.witness.arrival {
            let transfer = self.machine.step()?;
            ensure(transfer != Transfer::End, || Error::HeadNotReached)?;
            n_arrivals += u32::from(self.has_arrived(transfer));
        }
        Ok(())
    }

    /// Turns the state at the end of the stem into the head state.
    fn forget(&mut self) -> Result<(), Error> {
        let Machine {
            units,
            heap,
            memory,
            phase,
            frame,
            ..
        } = &mut self.machine;
        if let Phase::Stem { answers, .. } = mem::replace(phase, Phase::Cycle) {
            ensure(answers.len() == 0, || Error::UnusedAnswers(answers.len()))?;
        }

        let mut kept = BTreeMap::new();
        for cell in &self.witness.kept {
            let value = heap.get(cell);
            ensure(value != Value::Unknown, || {
                Error::UnknownValue("a kept cell")
            })?;
            let is_new = kept.insert(cell.clone(), value.clone()).is_none();
            ensure(is_new, || Error::DuplicateCell(cell.clone()))?;
            self.cycle.head_state.push((cell.clone(), value));
        }
        let objects = kept.keys().map(|Cell(object, _)| *object);
        self.cycle.texts = objects
            .filter(|object| heap.is_immutable(*object))
            .collect();
        self.cycle.head_frame = frame.object;
        heap.keep_only(kept)?;

        let earlier = mem::take(memory);
        for Query {
            name,
            arguments,
            value,
        } in &self.witness.queries
        {
            for given in arguments.iter().chain([value]) {
                heap.check_given(given, heap.n_objects())?;
            }
            let question = (name.clone(), arguments.clone());
            let is_new = memory.recall(&question).is_none();
            let agrees = earlier
                .recall(&question)
                .is_none_or(|answer| answer == value);
            ensure(is_new && agrees && is_memorable(arguments, value), || {
                Error::BadQuery(name.clone())
            })?;
            memory.remember(question, value.clone(), units.is_choice(name), heap);
        }
        Ok(())
    }

    fn go_round(&mut self) -> Result<(), Error> {
        ensure(self.witness.n_rounds != 0, || Error::NoRounds)?;
        let head_depth = self.machine.callers.len();
        let inside: Option<BTreeSet<_>> = self.head_loop.map(|it| it.blocks.iter().collect());
        let mut seen = BTreeSet::new();
        let mut events = Vec::new();
        let mut note = |frame: &Frame, depth: usize, outcome| {
            let depth = (depth - head_depth) as u32;
            if seen.insert((
                ptr::from_ref(frame.method),
                frame.block,
                frame.op,
                depth == 0,
                outcome,
            )) {
                events.push(Event {
                    site: frame.site(),
                    depth,
                    outcome,
                });
            }
        };

        self.path.push(self.machine.frame.block);
        let mut n_rounds = 0;
        loop {
            note(&self.machine.frame, self.machine.callers.len(), None);
            let transfer = self.machine.step()?;
            let (block, depth) = (self.machine.frame.block, self.machine.callers.len());
            ensure(transfer != Transfer::End && depth >= head_depth, || {
                Error::FrameLeft
            })?;
            for ended in &self.machine.ended {
                note(&ended.caller, ended.depth, Some(ended.outcome));
                if ended.depth == head_depth {
                    self.outcomes.insert((ended.callee, ended.outcome));
                }
            }

            let head_frame_moved = transfer == Transfer::Block && depth == head_depth;
            if let (Some(inside), true) = (&inside, head_frame_moved) {
                ensure(inside.contains(&block), || Error::LoopLeft(block))?;
            }
            let counts = head_frame_moved || self.head_loop.is_none();
            n_rounds += u32::from(counts && self.has_arrived(transfer));
            if n_rounds == self.witness.n_rounds {
                break;
            }
            if head_frame_moved {
                self.path.push(block);
            }
        }
        let open_calls = self.machine.callers.iter().skip(head_depth);
        self.cycle.open_calls = open_calls.map(|(caller, _)| caller.site()).collect();
        self.cycle.events = events;
        Ok(())
    }
}
