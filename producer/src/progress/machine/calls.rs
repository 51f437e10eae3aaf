//! A call is run in place, stood in for by its summary, or passed over, as the watched cells need.

use prg_schema::facts::{BlockId, Exit, Local, Method, Op, Operand, Origin, Place, Type};
use prg_schema::program::Unit;

use super::control::{RETURN, THROW};
use super::summaries::{Footprint, Handed, Visit};
use super::{Exhausted, Frame, Goal, Machine, Sighting, State};
use crate::progress::Assumption;
use crate::progress::flow::{Shape, Slice, local_of};
use crate::progress::logic::{Cell, Key, Linear, STATICS};

const MAX_DEPTH: usize = 12;
/// The size of a callee that is run in place: if the loop itself calls it, and otherwise.
const MAX_SIZE: usize = 600;
const MAX_SIZE_OF_HELPER: usize = 64;
/// What so small a callee calls is as good as called by the loop.
const MAX_SIZE_OF_WRAPPER: usize = 16;
/// Most of such a callee is never run, since its paths are discharged.
const MAX_SIZE_WHILE_CONSUMING: usize = 4_000;

enum Plan<'p> {
    /// With the footprint that stands for its loops, if any does.
    Run(&'p Unit, Option<Footprint<'p>>),
    Summarise(Footprint<'p>),
    /// It is taken to leave alone what it was not handed.
    PassOver,
}

/// A state, and the values of the arguments in it.
type Site = (State, Vec<Linear>);

impl<'p> Machine<'_, 'p> {
    /// Gives the states in which the call returns.
    pub fn call(
        &mut self,
        frame: &Frame<'_, 'p>,
        op: &'p Op,
        states: Vec<State>,
        mut thrown: Option<&mut Vec<State>>,
        sightings: &mut Vec<Sighting>,
    ) -> Result<Vec<State>, Exhausted> {
        let Op::Call(result, callee, operands) = op else {
            return Ok(states);
        };
        let with_arguments = |mut state| {
            let arguments = self.operands(frame, &mut state, operands);
            (state, arguments)
        };
        let mut sites: Vec<Site> = states.into_iter().map(with_arguments).collect();
        if thrown.is_none() {
            sites.retain(|(state, arguments)| !self.discharge_call(callee, state, arguments));
        }
        let Some((first, _)) = sites.first() else {
            return Ok(Vec::new());
        };
        if let Goal::Calls(group) = frame.goal
            && let Ok(callee_idx) = group.binary_search(callee)
        {
            let sighting = |(state, arguments): Site| Sighting {
                state,
                callee_idx,
                arguments,
            };
            sightings.extend(sites.iter().cloned().map(sighting));
        }
        let never_returns = self.prover.never_returns(callee);
        if never_returns && thrown.is_none() {
            return Ok(Vec::new());
        }
        let is_wanted = result.is_some_and(|local| frame.wanted.contains(local));
        let plan = self.plan(
            frame,
            (callee, operands),
            (is_wanted, thrown.is_some()),
            &sites,
        );
        if matches!(
            (frame.goal, &plan),
            (Goal::Passes(_), Plan::Run(..) | Plan::Summarise(_))
        ) && self.effort.is_careful()
            && !self.consulted.iter().any(|it| std::ptr::eq(it.0, op))
        {
            self.consulted.push((op, first.clone()));
        }
        if let Plan::Run(unit, footprint) = plan {
            let noted = (self.has_moved_watched, self.culprit);
            let returned = self.run_callee(
                frame,
                (unit, footprint.as_ref()),
                (*result, is_wanted),
                sites,
                thrown,
            );
            // A getter on the way to a bound may fill caches as it likes.
            if self.effort.is_counted()
                && result.is_some_and(|it| is_wanted && !matches!(frame.type_of(it), Type::Int(_)))
            {
                (self.has_moved_watched, self.culprit) = noted;
            }
            return returned;
        }
        self.assume_that(Assumption::CallsReturn);
        let mut returned = Vec::new();
        for (mut state, mut arguments) in sites {
            match &plan {
                Plan::Summarise(footprint) => self.apply(&mut state, footprint, &arguments),
                _ if self.effort.is_glance()
                    || (frame.is_before_loop() && !self.is_catalogue(callee)) =>
                {
                    self.hand(&mut state, &arguments, None);
                    self.forget_all(&mut state, None);
                }
                _ => {
                    if self.effort.is_consuming() && !self.is_catalogue(callee) {
                        self.forget_all_but_sources(&mut state);
                    }
                    arguments.push(STATICS.into());
                    self.hand(&mut state, &arguments, None);
                    arguments.pop();
                }
            }
            let value = self.answer(frame, &mut state, *result, &arguments);
            thrown.iter_mut().for_each(|it| it.push(state.clone()));
            self.assign_or_unknown(frame, &mut state, *result, value);
            returned.extend((!never_returns).then_some(state));
        }
        Ok(returned)
    }

    fn plan(
        &mut self,
        frame: &Frame<'_, 'p>,
        (callee, operands): (&'p str, &[Operand]),
        (is_wanted, is_guarded): (bool, bool),
        sites: &[Site],
    ) -> Plan<'p> {
        if self.effort.is_glance() {
            return Plan::PassOver;
        }
        if self.effort.is_consuming() && !frame.is_contract() && !frame.is_before_loop() {
            return self.plan_consuming(frame, callee, is_wanted, sites);
        }
        // A contract that is given a number of interest may check it, and so bound it.
        let is_given_wanted = operands.iter().filter_map(local_of).any(|local| {
            frame.wanted.contains(local)
                && matches!(frame.type_of(local), Type::Int(_)) != frame.is_before_loop()
        });
        let may_check = frame.is_contract()
            || (self.effort.is_careful() && is_given_wanted && self.is_catalogue(callee));
        let unit = ((is_wanted || may_check) && !self.is_skimming)
            .then(|| self.runnable(frame, callee))
            .flatten();
        if let Some(unit) = unit
            && unit.method.loops.is_empty()
        {
            return Plan::Run(unit, None);
        }
        if frame.shape.has_closures
            && sites
                .iter()
                .any(|(state, arguments)| self.leads_to_delegate(state, arguments))
        {
            return Plan::PassOver;
        }
        let mut handed = Handed::default();
        for (state, arguments) in sites {
            for (at, argument) in arguments.iter().enumerate() {
                if self.leads_to_watched(state, argument) {
                    handed.insert(at);
                }
            }
        }
        let visit = Visit {
            callee,
            handed,
            is_guarded,
        };
        if let Some(unit) = unit
            && is_wanted
        {
            let footprint = (!handed.is_empty()).then(|| self.footprint(visit));
            return Plan::Run(
                unit,
                footprint.filter(|it| !it.is_empty() && !it.is_opaque()),
            );
        }
        if handed.is_empty() && !frame.is_contract() && !self.is_exposed(sites) {
            return Plan::PassOver;
        }
        let footprint = self.footprint(visit);
        // What a getter gives may go to a setter, which no slice of one method shows.
        if self.effort.is_careful()
            && !self.is_skimming
            && !handed.is_empty()
            && footprint.is_empty()
            && let Some(unit) = self.runnable(frame, callee)
            && is_accessor(unit)
        {
            return Plan::Run(unit, None);
        }
        if !footprint.is_empty()
            && !footprint.is_opaque()
            && !self.is_skimming
            && !self.has_advanced(&footprint, sites.iter().map(|site| &site.0))
            && let Some(unit) = self.runnable(frame, callee)
        {
            return Plan::Run(unit, Some(footprint));
        }
        Plan::Summarise(footprint)
    }

    fn plan_consuming(
        &mut self,
        frame: &Frame<'_, 'p>,
        callee: &'p str,
        is_wanted: bool,
        sites: &[Site],
    ) -> Plan<'p> {
        let is_handed = |machine: &Self, (state, arguments): &Site| {
            arguments
                .iter()
                .any(|it| machine.leads_to_watched(state, it))
        };
        let is_of_use =
            sites.iter().any(|site| is_handed(self, site)) || is_wanted && !self.watches_a_source();
        let unit = is_of_use.then(|| self.runnable(frame, callee)).flatten();
        unit.map_or(Plan::PassOver, |unit| Plan::Run(unit, None))
    }

    /// Whether a callee that is handed nothing of interest is worth a look.
    fn is_exposed(&self, sites: &[Site]) -> bool {
        self.watched.iter().any(|&cell| {
            let is_owned = |site: &Site| site.0.owned.contains(&cell.base);
            let is_private = matches!(cell.key, Key::Lent(_)) || sites.iter().all(is_owned);
            let is_static = self.terms.lineage(cell.base).any(|it| it == STATICS);
            (is_static || (self.effort.explores() && !is_private))
                && !self.hints(cell.key).is_readonly
        })
    }

    fn runnable(&mut self, frame: &Frame<'_, 'p>, callee: &'p str) -> Option<&'p Unit> {
        if self.stack.len() >= MAX_DEPTH || self.stack.contains(&callee) {
            return None;
        }
        let unit = self.open(callee)?;
        let shape = self.prover.shape(&unit.method);
        let is_wrapper = self.effort.explores()
            && self.depth == 1
            && frame.is_wanted
            && frame.shape.size <= MAX_SIZE_OF_WRAPPER;
        let is_small = match unit.method.origin {
            Origin::Source if self.effort.is_consuming() && !frame.is_before_loop() => {
                shape.size <= MAX_SIZE_WHILE_CONSUMING
            }
            Origin::Source if frame.is_before_loop() || (self.depth > 0 && !is_wrapper) => {
                shape.size <= MAX_SIZE_OF_HELPER
            }
            Origin::Source => shape.size <= MAX_SIZE,
            Origin::Catalogue | Origin::Declared => true,
        };
        (is_small && shape.order(&unit.method).is_some()).then_some(unit)
    }

    fn run_callee(
        &mut self,
        caller: &Frame<'_, 'p>,
        (unit, footprint): (&'p Unit, Option<&Footprint<'p>>),
        (result, is_wanted): (Option<Local>, bool),
        sites: Vec<Site>,
        mut thrown: Option<&mut Vec<State>>,
    ) -> Result<Vec<State>, Exhausted> {
        let method = &unit.method;
        if method.origin == Origin::Declared {
            self.assume_that(Assumption::DeclaredContract);
        }
        let shape = self.prover.shape(method);
        let wanted = self.wanted_in(method, &shape, is_wanted);
        let frame = Frame {
            watches: caller.watches && (is_wanted || method.origin != Origin::Catalogue),
            is_guarded: thrown.is_some(),
            footprint,
            is_wanted,
            ..self.frame(unit, &shape, &wanted)
        };
        let n_sites = sites.len();
        let entries = sites
            .into_iter()
            .map(|(state, arguments)| self.enter(&frame, state, &arguments));
        let entries = entries.collect();
        let levels = usize::from(method.origin == Origin::Source);
        self.depth += levels;
        self.stack.push(&method.name);
        let flow = self.run_from(&frame, shape.order(method).unwrap_or_default(), 0, entries);
        self.stack.pop();
        self.depth -= levels;
        let mut flow = flow?;

        for mut state in flow.take(THROW) {
            if let Some(exception) = state.locals.remove(frame.result()) {
                state.locals.set(caller.result(), exception);
            }
            thrown.iter_mut().for_each(|it| it.push(state.clone()));
        }
        let mut returned = flow.take(RETURN);
        if !is_wanted
            && result.is_none_or(|it| !matches!(caller.type_of(it), Type::Int(_)))
            && caller.is_contract()
        {
            self.thin(&frame, &mut returned, n_sites);
        }
        for state in &mut returned {
            let value = state.locals.remove(frame.result());
            if let Some((value, local)) = value.zip(result) {
                self.fit(state, &value, caller.type_of(local));
            }
            self.assign_or_unknown(caller, state, result, value);
        }
        Ok(returned)
    }

    /// Binds a frame's parameters.
    pub fn enter(
        &mut self,
        frame: &Frame<'_, 'p>,
        mut state: State,
        arguments: &[Linear],
    ) -> State {
        for (local, value) in (0..frame.method().n_parameters).zip(arguments) {
            self.fit(&mut state, value, frame.type_of(local));
            self.assign_or_unknown(frame, &mut state, Some(local), Some(*value));
        }
        state
    }

    /// What a callee's result, if that is wanted, and its writes to watched cells depend on.
    pub(super) fn wanted_in(
        &self,
        method: &'p Method,
        shape: &Shape,
        is_wanted: bool,
    ) -> Slice<'p> {
        let mut wanted = Slice::filled(method, method.origin != Origin::Source);
        if method.origin != Origin::Source {
            return wanted;
        }
        self.want_watched(&mut wanted);
        for (id, block) in (0..).zip(&method.blocks) {
            if let (Exit::Return(Some(operand)), true) = (&block.exit, is_wanted) {
                local_of(operand)
                    .into_iter()
                    .for_each(|local| wanted.add(local));
                wanted.add_tests_before(method, shape, id);
            }
            for op in &block.ops {
                if let Op::Store(Place::Deref(address), _) = op {
                    wanted.add(*address);
                }
            }
        }
        wanted.close(method, shape, 0..method.blocks.len() as BlockId);
        wanted
    }

    /// Makes what is stored to a watched field wanted.
    pub fn want_watched(&self, wanted: &mut Slice<'p>) {
        let name = |cell: &Cell| self.terms.name(cell.key);
        self.watched
            .iter()
            .filter_map(name)
            .for_each(|it| wanted.add_field(it));
    }
}

/// Whether a method is one block with no call, as most getters and setters are.
pub(super) fn is_accessor(unit: &Unit) -> bool {
    matches!(&unit.method.blocks[..], [block] if !block.ops.iter().any(|op| matches!(op, Op::Call(..))))
}

impl Frame<'_, '_> {
    fn is_before_loop(&self) -> bool {
        matches!(self.goal, Goal::Entries(_))
    }
}
