//! A symbolic evaluator of the facts. It walks one path at a time, from the start, and follows a
//! plan at the first forks; so no state is ever copied.

mod choice;
mod control;
mod heap;
mod open;
mod ops;
mod outside;
mod start;
mod trace;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use prg_schema::facts::{BlockId, Local, Loop, Name};
use prg_schema::program::Unit;

use super::library::{Library, MethodId};
use super::route::Goal;
use super::solver::{Solver, Variable};
pub use choice::{Fork, Site};
use heap::Object;
pub use heap::{Cell, Key, Kind, ObjectId, STATICS, Value};
pub use open::{Chosen, Source};
use open::{Open, OpenId};
use outside::{Answer, Query};
pub use trace::{Arrival, CONSTANT, Def, DefId, Event, Time};

pub type Step<T> = Result<T, Stop>;

/// The path cannot go on. These values are to blame, if any.
#[derive(Clone, Copy, Debug)]
pub struct Stop(pub [DefId; 2]);

/// Where paths begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At the loop's head, in any state at all.
    Head,
    /// At the entry of the head's method, or of one that calls it.
    Entry(MethodId),
    /// In a constructor, after which the head's method is called on the new object. No certificate
    /// can start so.
    Constructor(MethodId),
}

pub struct Machine<'p> {
    pub library: Library<'p>,
    pub solver: Solver,
    pub path: Path<'p>,
    pub head_method: MethodId,
    /// Absent when the head is the method's entry.
    pub cycle: Option<&'p Loop>,
    pub start: Start,
    /// The answers to give at each site on each round, where the plan is silent.
    pub advice: FxHashMap<Site, Vec<bool>>,
    /// The parameters of the head's method that a caller gives input.
    pub input_parameters: Vec<usize>,
    /// Whether any path has come to the head since this was last cleared.
    pub has_reached_head: bool,
    /// No new path begins once `n_steps` is here.
    pub search_limit: usize,
    /// The methods whose calls lead to the head.
    leading: Vec<Name>,
    /// The blocks of the loop that the paths stay out of.
    avoided: Vec<BlockId>,
    plan: Vec<bool>,
    routes: FxHashMap<(MethodId, Goal), Rc<[u32]>>,
    overriders: FxHashMap<MethodId, Vec<&'p str>>,
    n_steps: usize,
    /// The current path stops when `n_steps` gets here.
    step_limit: usize,
}

/// All that belongs to the current path.
#[derive(Default)]
pub struct Path<'p> {
    pub defs: Vec<Def>,
    pub objects: Vec<Object<'p>>,
    pub opens: Vec<Open<'p>>,
    pub variables: Vec<Chosen>,
    pub events: Vec<Event>,
    pub forks: Vec<Fork>,
    /// The arrivals at which a cycle could still start, and the latest one.
    pub arrivals: Vec<Arrival>,
    /// No cycle can start before this time, since the kernel would not know what came next.
    pub floor: Time,
    /// When code last ran that may have captured any object.
    pub last_capture: Time,
    pub arguments: Vec<Value>,
    pub entry_cells: Vec<(Cell, Value)>,
    pub answers: Vec<Answer>,
    pub queries: Vec<Query<'p>>,
    /// The statics that stand for variables passed by address.
    pub caller_variables: Vec<Key>,
    /// The variables of the program's own state that written branches have tested since the first arrival.
    pub tested_state: Vec<Variable>,
    pub methods: Vec<MethodId>,
    /// Immutable classes whose unknown values were stored without linking an object.
    pub inert_classes: Vec<&'p Name>,
    /// The objects that no wrapper, or nothing but a wrapper, refers to.
    unmatched: Vec<(OpenId, ObjectId)>,
    frames: Vec<Frame<'p>>,
    locals: Vec<DefId>,
    n_arrivals: u32,
    has_just_arrived: bool,
    /// How often this round has come to each site that has advice.
    visits: FxHashMap<Site, usize>,
}

struct Frame<'p> {
    method: MethodId,
    unit: &'p Unit,
    object: ObjectId,
    block: BlockId,
    /// The next operation.
    op: usize,
    /// The caller's local that receives the result.
    result: Option<Local>,
    goal: Goal,
    distances: Rc<[u32]>,
}

impl Stop {
    pub const DEAD_END: Self = Self([CONSTANT; 2]);
}

impl<'p> Machine<'p> {
    pub fn new(
        library: Library<'p>,
        head_method: MethodId,
        cycle: Option<&'p Loop>,
        group: &[Name],
    ) -> Self {
        let mut leading = group.to_vec();
        leading.push(library.unit(head_method).method.name.clone());
        Self {
            library,
            solver: Solver::default(),
            path: Path::default(),
            head_method,
            cycle,
            start: Start::Head,
            advice: FxHashMap::default(),
            input_parameters: Vec::new(),
            has_reached_head: false,
            search_limit: 0,
            leading,
            avoided: Vec::new(),
            plan: Vec::new(),
            routes: FxHashMap::default(),
            overriders: FxHashMap::default(),
            n_steps: 0,
            step_limit: 0,
        }
    }

    /// The work done so far. Opening a unit counts, whether or not another search had it lowered.
    pub fn n_steps(&self) -> usize {
        const STEPS_PER_SOURCE_OP: usize = 12;
        self.n_steps + self.solver.n_steps + self.library.n_source_ops() * STEPS_PER_SOURCE_OP
    }

    /// Keeps the paths out of these blocks of the loop, and no others.
    pub fn avoid(&mut self, blocks: Vec<BlockId>) {
        self.avoided = blocks;
        self.routes.remove(&(self.head_method, Goal::BackEdge));
    }

    pub fn starts_at_head(&self) -> bool {
        self.start == Start::Head
    }

    /// Whether the path is still one that was walked before.
    pub fn is_following_plan(&self) -> bool {
        self.path.forks.len() < self.plan.len()
    }

    /// Begins a new path of at most so many steps. The model must satisfy the plan up to its last fork.
    pub fn restart(&mut self, plan: Vec<bool>, model: &[i128], max_steps: usize) -> Step<()> {
        let Path {
            mut defs,
            mut events,
            mut objects,
            mut locals,
            ..
        } = std::mem::take(&mut self.path);
        // The large buffers are kept, since most paths are as long as the last.
        defs.clear();
        events.clear();
        objects.clear();
        locals.clear();
        self.path = Path {
            defs,
            events,
            objects,
            locals,
            ..Path::default()
        };
        self.plan = plan;
        self.solver.restart(model);
        self.step_limit = self.n_steps() + max_steps;
        let cell = Cell {
            object: STATICS,
            key: Key::Length,
        };
        self.path.defs.push(Def {
            cell,
            value: Value::Unknown,
            sources: [CONSTANT; 2],
            time: 0,
            outside_time: 0,
        });
        self.new_object(Kind::Statics);
        self.enter_first_frame()
    }

    pub fn run_to_head(&mut self) -> Step<()> {
        while !std::mem::take(&mut self.path.has_just_arrived) {
            self.n_steps += 1;
            if self.n_steps() > self.step_limit {
                return Err(Stop::DEAD_END);
            }
            let frame = self.path.frames.last_mut().ok_or(Stop::DEAD_END)?;
            let block = &frame.unit.method.blocks[frame.block as usize];
            frame.op += 1;
            match block.ops.get(frame.op - 1) {
                Some(op) => self.execute(op)?,
                None => self.leave_block(&block.exit)?,
            }
        }
        Ok(())
    }

    /// When each call that is under way began.
    pub fn call_times(&self) -> impl Iterator<Item = Time> {
        self.path
            .frames
            .iter()
            .skip(1)
            .map(|frame| self.object(frame.object).born)
    }

    /// The current frame. There is one from `restart` until a path stops.
    fn frame(&self) -> &Frame<'p> {
        &self.path.frames[self.path.frames.len() - 1]
    }

    fn site(&self) -> Site {
        let mut points = self
            .path
            .frames
            .iter()
            .rev()
            .map(|frame| (frame.method, frame.block, frame.op));
        let is_head_frame = self.frame().method == self.head_method;
        Site {
            point: points.next().unwrap_or_default(),
            caller: points.next().filter(|_| !is_head_frame),
        }
    }
}
