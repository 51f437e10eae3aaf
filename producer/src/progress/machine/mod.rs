//! The abstract machine: it runs facts on symbolic states, and covers every real run.
//!
//! Where it has to choose what to look at, it goes by the *watched* cells, those that the exit tests
//! read. What it does not look at becomes unknown.

mod calls;
mod consumers;
mod control;
mod cycles;
mod effort;
mod memory;
mod merge;
mod one_way;
mod operations;
mod scope;
mod state;
mod summaries;
mod trends;

use std::cell::RefCell;
use std::collections::BTreeSet;

use prg_schema::facts::{BlockId, IntType, Local, Loop, Method, Name, Op, Origin, Type};
use prg_schema::program::{FieldHints, Unit};
use rustc_hash::FxHashMap;

pub use consumers::{Consumer, Consumption};
pub use control::{Flow, Sighting};
pub use cycles::Induction;
pub use effort::{Effort, Strategy};
pub use scope::Scope;
pub use state::State;

use super::flow::{Shape, Slice};
use super::logic::{ANY, Atom, Cell, Key, Linear, STATICS, Source, Terms};
use super::{Assumption, Prover};
use summaries::{Footprint, Footprints};
use trends::StoreLog;

/// This many steps of the bounds search count as one operation.
const SEARCH_STEPS_PER_STEP: usize = 3;
const STEPS_WHEN_BLOCKED: usize = 400;
const MAX_PATIENT_STEPS: usize = 8_000;
const MAX_WATCHED: usize = 12;
const NARROW_CALLEES: usize = 12;
const PATIENCE: usize = 2;
const NARROW_PATIENCE: usize = 4;

/// The attempt has used up its steps, or has nothing left to hope for.
pub struct Exhausted;

pub struct Machine<'a, 'p> {
    pub prover: &'a Prover<'p>,
    pub terms: Terms<'p>,
    pub effort: Effort,
    n_steps: usize,
    /// The cells that exit tests depend on.
    pub watched: Vec<Cell>,
    /// Only cells that are found from atoms older than this are watched.
    pub watch_before: Atom,
    /// The state at the head of each loop that is being run.
    heads: Vec<State>,
    /// The methods that are being run.
    pub stack: Vec<&'p str>,
    opened: FxHashMap<&'p str, Option<&'p Unit>>,
    footprints: Footprints<'p>,
    /// The stores to one kind of key, if the machine is run to find their trend.
    store_log: Option<StoreLog>,
    /// Whether calls that are run only for their effects are all left to their footprints.
    is_skimming: bool,
    n_callees_opened: usize,
    /// How many of the methods being run are callees of the analysed code.
    depth: usize,
    /// Whether some write, or some code that was handed its object, may have moved a watched cell.
    pub has_moved_watched: bool,
    /// Likewise, in an earlier pass.
    pub had_moved_watched: bool,
    /// Whether no local can be a measure, so that the attempt ends once outside code has reached
    /// every watched number.
    pub needs_heap: bool,
    is_hopeless: bool,
    /// Whether the pass is to stop once it watches a cell that moves one way.
    pub is_scouting: bool,
    /// In a pass whose paths can be discharged, the sources that some have consumed from.
    discharged: Option<Vec<Cell>>,
    /// Whether the machine is run to find if a method consumes.
    is_asking: bool,
    /// Whether any frame so far may have given its locals to a delegate.
    has_closures: bool,
    /// Whether a cell came to be watched only after some write or call of the pass.
    pub was_watch_late: bool,
    field_hints: RefCell<FxHashMap<Key, FieldHints>>,
    pub assumptions: RefCell<BTreeSet<Assumption>>,
    /// The first outside operation that made a watched cell unknown.
    pub culprit: Option<&'p str>,
    /// The calls of the outermost frame that were looked into, with a state before each.
    pub consulted: Vec<(&'p Op, State)>,
    /// The source's words for values that exit tests read.
    pub words: Vec<(Linear, &'p str)>,
}

/// One activation of a method.
pub struct Frame<'a, 'p> {
    pub unit: &'p Unit,
    pub shape: &'a Shape,
    pub atom: Atom,
    /// The locals whose values are worth following a call for.
    pub wanted: &'a Slice<'p>,
    /// Whether the cells that wanted locals are read from are watched.
    pub watches: bool,
    /// If given, in ascending order, the only blocks that are of interest.
    pub region: Option<&'a [BlockId]>,
    /// Whether a caller is interested in what this frame throws.
    pub is_guarded: bool,
    pub goal: Goal<'a, 'p>,
    /// What all of the method does to the watched cells, and so what each of its loops may do.
    pub footprint: Option<&'a Footprint<'p>>,
    /// Whether the caller's exit tests depend on its result.
    pub is_wanted: bool,
}

/// What an outermost frame is run for.
#[derive(Clone, Copy)]
pub enum Goal<'a, 'p> {
    None,
    /// The passes of a loop.
    Passes(&'p Loop),
    /// The states in which a loop is entered.
    Entries(&'p Loop),
    /// The calls of these methods.
    Calls(&'a [Name]),
}

impl<'a, 'p> Frame<'a, 'p> {
    pub fn method(&self) -> &'p Method {
        &self.unit.method
    }

    pub fn cell(&self, local: Local) -> Cell {
        Cell {
            base: self.atom,
            key: self.shape.keys[local as usize],
        }
    }

    pub fn type_of(&self, local: Local) -> &'p Type {
        &self.method().locals[local as usize]
    }

    pub fn is_contract(&self) -> bool {
        self.method().origin == Origin::Catalogue
    }

    fn covers(&self, block: BlockId) -> bool {
        match (self.region, self.goal) {
            (Some(blocks), _) => blocks.binary_search(&block).is_ok(),
            (None, Goal::None) => self.is_guarded || self.shape.can_return[block as usize],
            (None, _) => true,
        }
    }

    /// Whether a cell is worth the cost of relating its values when paths merge.
    fn cares_for(&self, cell: Cell) -> bool {
        match cell.key {
            Key::Local(local) | Key::Lent(local) | Key::Captured(local) => {
                cell.base != self.atom || self.wanted.contains(local)
            }
            key => key == Key::Result,
        }
    }
}

impl<'a, 'p> Machine<'a, 'p> {
    pub fn new(prover: &'a Prover<'p>, effort: Effort) -> Self {
        Self {
            prover,
            terms: Terms::new(),
            effort,
            n_steps: 0,
            watched: Vec::new(),
            watch_before: Atom::default(),
            heads: Vec::new(),
            stack: Vec::new(),
            opened: FxHashMap::default(),
            footprints: Footprints::default(),
            store_log: None,
            is_skimming: false,
            n_callees_opened: 0,
            depth: 0,
            has_moved_watched: false,
            had_moved_watched: false,
            needs_heap: false,
            is_hopeless: false,
            is_scouting: false,
            discharged: None,
            is_asking: false,
            has_closures: false,
            was_watch_late: false,
            field_hints: RefCell::default(),
            assumptions: RefCell::default(),
            culprit: None,
            consulted: Vec::new(),
            words: Vec::new(),
        }
    }

    /// A frame that is run for nothing in particular, and whose throws go nowhere.
    pub fn frame<'f>(
        &mut self,
        unit: &'p Unit,
        shape: &'f Shape,
        wanted: &'f Slice<'p>,
    ) -> Frame<'f, 'p> {
        self.has_closures |= shape.has_closures;
        let frame = Frame {
            unit,
            shape,
            atom: self.terms.fresh(Source::Root, &ANY),
            wanted,
            watches: false,
            region: None,
            is_guarded: false,
            goal: Goal::None,
            footprint: None,
            is_wanted: false,
        };
        for (local, key) in (0..).zip(&shape.keys) {
            if !key.is_private() {
                self.terms
                    .set_cell_type(frame.cell(local), frame.type_of(local));
            }
        }
        frame
    }

    /// Any state at all in which this block can start.
    pub fn any_state(&mut self, frame: &Frame<'_, 'p>, block: BlockId, is_entry: bool) -> State {
        let mut state = State {
            epoch: self.terms.new_epoch(),
            ..State::default()
        };
        for &local in &frame.shape.live[block as usize] {
            let cell = frame.cell(local);
            let is_parameter = local < frame.method().n_parameters
                && (is_entry || *frame.type_of(local) == Type::Address);
            let source = if is_parameter {
                Source::Parameter(cell)
            } else {
                Source::Start(cell)
            };
            let value = self.terms.fresh(source, frame.type_of(local));
            state.cells_mut(cell).set(cell, value.into());
        }
        state
    }

    /// Starts a new count of steps.
    pub fn renew(&mut self, effort: Effort) {
        self.effort = effort;
        self.n_steps = 0;
        self.n_callees_opened = 0;
        self.terms.effort.set(0);
    }

    pub fn assume_that(&self, assumption: Assumption) {
        self.assumptions.borrow_mut().insert(assumption);
    }

    fn spend(&mut self, n_steps: usize) -> Result<(), Exhausted> {
        self.n_steps += n_steps;
        let spent = self.n_steps + self.terms.effort.get() / SEARCH_STEPS_PER_STEP;
        if self.is_hopeless || (spent > STEPS_WHEN_BLOCKED && spent > self.budget()) {
            Err(Exhausted)
        } else {
            Ok(())
        }
    }

    /// An attempt gets more or fewer steps as what it has seen makes a proof more or less likely.
    fn budget(&self) -> usize {
        let (effort, n_steps) = (self.effort, self.effort.n_steps);
        if self.culprit.is_some() && effort.is_careful() {
            // Outside code has reached a watched cell.
            STEPS_WHEN_BLOCKED
        } else if effort.explores()
            && self.watched.len() < MAX_WATCHED
            && (self.has_moved_watched || self.had_moved_watched)
        {
            let patience = if self.is_narrow() {
                NARROW_PATIENCE
            } else {
                PATIENCE
            };
            (n_steps * patience).min(MAX_PATIENT_STEPS)
        } else {
            n_steps
        }
    }

    fn hints(&self, key: Key) -> FieldHints {
        let (Key::Field(_), Some(name)) = (key, self.terms.name(key)) else {
            return FieldHints::default();
        };
        let mut known = self.field_hints.borrow_mut();
        known
            .entry(key)
            .or_insert_with(|| self.prover.program.field(name))
            .clone()
    }

    /// Whether all that is watched is a library's reader or collection. Such an object can be passed
    /// far down, but it leads nowhere else, so following it seldom ends in outside code.
    fn is_narrow(&self) -> bool {
        self.effort.explores()
            && !self.watched.is_empty()
            && self.watched.iter().all(|it| self.terms.is_contract(it.key))
    }

    fn is_catalogue(&self, name: &str) -> bool {
        match self.opened.get(name) {
            Some(unit) => unit.is_some_and(|it| it.method.origin == Origin::Catalogue),
            None => self.prover.program.is_catalogue(name),
        }
    }

    /// A callee's unit, while the attempt may open more.
    fn open(&mut self, name: &'p str) -> Option<&'p Unit> {
        if let Some(&unit) = self.opened.get(name) {
            return unit;
        }
        let is_catalogue = self.is_catalogue(name);
        let limit = self.effort.n_callees * if self.is_narrow() { NARROW_CALLEES } else { 1 };
        if !is_catalogue && self.n_callees_opened >= limit {
            return None;
        }
        let unit = self.prover.program.method(name);
        self.n_callees_opened +=
            usize::from(!is_catalogue && !unit.is_some_and(calls::is_accessor));
        self.opened.insert(name, unit);
        unit
    }

    /// Restates each watched cell as the one that it is at a head, and lists it in that state.
    pub fn list_watched(&mut self, scope: &Scope, head: &mut State) {
        for cell in std::mem::take(&mut self.watched) {
            if let Some(cell) = scope.locate(&mut self.terms, cell, head)
                && !self.watched.contains(&cell)
                && let Some(value) = head.peek(&mut self.terms, cell)
            {
                head.heap.set(cell, value);
                self.watched.push(cell);
            }
        }
    }

    fn watch(&mut self, state: &State, cell: Cell) {
        let is_rooted = |atom: Atom| {
            atom < self.watch_before
                || matches!(self.terms.source(atom), Source::Start(cell) if !cell.key.is_private())
        };
        let root = self
            .terms
            .lineage(cell.base)
            .find(|&atom| is_rooted(atom) || !matches!(self.terms.source(atom), Source::Read(..)));
        // These bring in many callees, and are hardly ever what a measure needs.
        let is_flag = *self.terms.cell_type(cell) == Type::Int(IntType::Bool)
            && matches!(cell.key, Key::Field(_));
        let is_setting =
            cell.base == STATICS && (self.depth > 1 || matches!(cell.key, Key::Query(..)));
        if root.is_some_and(is_rooted)
            && (self.terms.is_contract(cell.key) || !(is_flag || is_setting))
            && self.watched.len() < MAX_WATCHED
            && !self.watched.contains(&cell)
        {
            self.watched.push(cell);
            self.was_watch_late |= self
                .heads
                .first()
                .is_none_or(|head| head.epoch != state.epoch);
        }
    }
}
