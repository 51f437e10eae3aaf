//! What a callee, with all that it calls, may do to the watched cells.
//!
//! Each method is scanned once for each set of parameters that lead to a watched cell, and the
//! solver joins the results over the call graph, rings included.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use prg_schema::facts::{Effect, Local, Method, Op, Operand, Place, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::trends::Trend;
use super::{Machine, State};
use crate::progress::Assumption;
use crate::progress::flow::{assigned, local_of};
use crate::progress::logic::{Cell, Key, Linear, STATICS, Source};
use crate::progress::solver::solve;

/// How far calls that are handed nothing of interest are followed.
const MAX_IDLE_DEPTH: usize = 2;
const MAX_CALLEES_WHILE_IDLE: usize = 8;

/// The parameters that lead to a watched cell. The last bit stands for all further ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Handed(u32);

impl Handed {
    pub(super) fn insert(&mut self, at: usize) {
        self.0 |= 1 << at.min(31);
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn contains(self, at: Local) -> bool {
        self.0 >> at.min(31) & 1 == 1
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Footprint<'p> {
    /// It speaks only of this many of the watched cells, since more may be added later.
    n_watched: usize,
    /// The kinds of watched keys that are written, each with a method that writes it.
    writes: BTreeSet<Write<'p>>,
    /// An operation or an unopened callee that can write any watched cell.
    opaque: Option<&'p str>,
}

impl Footprint<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.writes.is_empty() && !self.is_opaque()
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.opaque.is_some()
    }
}

/// A method, as it is called at some place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Visit<'p> {
    pub callee: &'p str,
    pub handed: Handed,
    /// Whether what it does before it throws can matter.
    pub is_guarded: bool,
}

/// A kind of key, a method that stores to it, and whether that method is guarded.
type Write<'p> = (Key, &'p str, bool);

#[derive(Default)]
pub(super) struct Footprints<'p> {
    /// What was watched when these were worked out.
    interest: Interest<'p>,
    solved: FxHashMap<Visit<'p>, Footprint<'p>>,
    trends: FxHashMap<Write<'p>, Trend>,
}

/// The watched cells, as code that knows no values can tell them.
#[derive(Default, PartialEq)]
struct Interest<'p> {
    /// The kinds of the keys on the way to them, their own too.
    keys: BTreeSet<Key>,
    /// The types of their objects, where an object may be found by a way that is not known.
    types: Vec<&'p Type>,
    has_statics: bool,
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn footprint(&mut self, root: Visit<'p>) -> Footprint<'p> {
        Footprint {
            n_watched: self.watched.len(),
            ..self.explore(root)
        }
    }

    fn explore(&mut self, root: Visit<'p>) -> Footprint<'p> {
        let interest = self.interest();
        if interest != self.footprints.interest {
            self.footprints.solved.clear();
            self.footprints.interest = interest;
        }
        if let Some(solved) = self.footprints.solved.get(&root) {
            return solved.clone();
        }
        let mut calls: IndexSet<Visit<'p>, FxBuildHasher> = [root].into_iter().collect();
        let (mut own, mut needs, mut idle_depths) = (Vec::new(), Vec::new(), vec![0]);
        while let Some(&call) = calls.get_index(own.len()) {
            let idle_depth = idle_depths[own.len()];
            let (footprint, callees) = self.scan(call, idle_depth);
            if footprint.is_opaque() {
                // Nothing that the rest may hold could make it worse.
                return self
                    .footprints
                    .solved
                    .entry(root)
                    .or_insert(footprint)
                    .clone();
            }
            own.push(footprint);
            let needed = callees.into_iter().map(|callee| {
                let (at, is_new) = calls.insert_full(callee);
                if is_new {
                    idle_depths.push(idle_depth + usize::from(callee.handed.is_empty()));
                }
                at
            });
            needs.push(needed.collect::<Vec<_>>());
        }
        let solved = solve(&needs, |node, footprints: &[Footprint<'p>]| {
            let mut all = own[node].clone();
            for &callee in &needs[node] {
                all.writes.extend(&footprints[callee].writes);
            }
            Some(all)
        });
        self.footprints
            .solved
            .extend(calls.into_iter().zip(solved.unwrap_or_default()));
        self.footprints.solved[&root].clone()
    }

    /// Forgets all that a callee may have written, but keeps what its footprint says of the
    /// watched cells.
    pub(super) fn apply(
        &mut self,
        state: &mut State,
        footprint: &Footprint<'p>,
        arguments: &[Linear],
    ) {
        let before: Vec<(Cell, Linear)> = self
            .watched
            .iter()
            .take(footprint.n_watched)
            .filter_map(|&cell| Some((cell, state.get(cell)?)))
            .collect();
        self.hand(state, arguments, None);
        self.forget_all(state, None);
        let is_number = |key: Key| {
            key == Key::Target
                || self.watched.iter().any(|&it| {
                    it.key.kind() == key && matches!(self.terms.cell_type(it), Type::Int(_))
                })
        };
        self.has_moved_watched |= footprint.is_opaque()
            || footprint
                .writes
                .iter()
                .any(|write| !self.effort.is_counted() || is_number(write.0));
        if footprint.is_opaque() {
            return self.blame(state, footprint.opaque);
        }
        for (cell, old) in before {
            if state.get(cell).is_some() || self.hints(cell.key).is_shared {
                continue;
            }
            let trend = self.trend_of(footprint, cell);
            self.restore(state, cell, old, trend);
        }
    }

    /// Whether a watched number has moved since the loop's head, the way that the callee moves it.
    /// Then it is enough to know that the callee does not move it back.
    pub(super) fn has_advanced<'s>(
        &mut self,
        footprint: &Footprint<'p>,
        states: impl Iterator<Item = &'s State> + Clone,
    ) -> bool {
        self.watched.clone().into_iter().any(|cell| {
            let start = self
                .heads
                .first()
                .and_then(|head| head.peek(&mut self.terms, cell));
            [(1, Trend::Up), (-1, Trend::Down)]
                .into_iter()
                .any(|(sign, trend)| {
                    let has_moved = |state: &State| {
                        let gain = state
                            .get(cell)
                            .zip(start)
                            .and_then(|(now, start)| now.combine(sign, &start, -sign));
                        gain.is_some_and(|it| state.known.at_least(&self.terms, &it, 1))
                    };
                    states.clone().all(has_moved) && self.trend_of(footprint, cell) == trend
                })
        })
    }

    /// Whether the footprint cannot tell which way some watched number of the analysed code moves.
    pub(super) fn loses_a_cursor(&mut self, footprint: &Footprint<'p>) -> bool {
        self.watched.clone().into_iter().any(|cell| {
            matches!(self.terms.cell_type(cell), Type::Int(_))
                && !self.terms.is_contract(cell.key)
                && self.trend_of(footprint, cell) == Trend::Any
        })
    }

    fn trend_of(&mut self, footprint: &Footprint<'p>, cell: Cell) -> Trend {
        let is_addressable = !self.terms.is_contract(cell.key);
        let is_hit = |key: Key| key == cell.key.kind() || (key == Key::Target && is_addressable);
        let mut trend = Trend::Still;
        for &write in footprint.writes.iter().filter(|write| is_hit(write.0)) {
            trend = trend.join(self.trend_of_write(write));
            if trend == Trend::Any {
                break;
            }
        }
        trend
    }

    pub(super) fn trend_of_write(&mut self, write: Write<'p>) -> Trend {
        let known = self.footprints.trends.get(&write).copied();
        let trend = known
            .or_else(|| self.trend(write.0, write.1, write.2))
            .unwrap_or(Trend::Any);
        self.footprints.trends.insert(write, trend);
        trend
    }

    fn interest(&self) -> Interest<'p> {
        let mut interest = Interest::default();
        for cell in &self.watched {
            interest.keys.insert(cell.key.kind());
            let mut is_found_by_type = self.effort.explores();
            for object in self.terms.lineage(cell.base) {
                match self.terms.source(object) {
                    Source::Read(way, _) | Source::Start(way) if !way.key.is_private() => {
                        interest.keys.insert(way.key.kind());
                    }
                    Source::Answer(_) => is_found_by_type = true,
                    _ => {
                        interest.has_statics |=
                            object == STATICS && !self.hints(cell.key).is_readonly
                    }
                }
            }
            let ty = self.terms.type_of(cell.base);
            if is_found_by_type
                && !self.hints(cell.key).is_readonly
                && !interest.types.contains(&ty)
            {
                interest.types.push(ty);
            }
        }
        interest
    }

    /// What a method does itself, and the calls of it that are worth following.
    fn scan(&mut self, call: Visit<'p>, idle_depth: usize) -> (Footprint<'p>, Vec<Visit<'p>>) {
        if let Some(solved) = self.footprints.solved.get(&call) {
            return (solved.clone(), Vec::new());
        }
        let Visit {
            callee: name,
            handed,
            is_guarded,
        } = call;
        let mut footprint = Footprint::default();
        let mut callees = Vec::new();
        let is_idle = handed.is_empty() && !self.footprints.interest.has_statics;
        if is_idle && self.n_callees_opened >= MAX_CALLEES_WHILE_IDLE {
            return (footprint, callees);
        }
        let Some(unit) = self.open(name) else {
            if self.effort.is_counted() {
                self.assume_that(Assumption::BoundStays);
            } else if !handed.is_empty() || self.footprints.interest.has_statics {
                footprint.opaque = Some(name);
            }
            return (footprint, callees);
        };
        let leads = self.leading_locals(&unit.method, handed);
        let leading = |operands: &[Operand]| {
            let mut handed = Handed::default();
            let is_leading =
                |it: &(usize, &Operand)| local_of(it.1).is_some_and(|it| leads[it as usize]);
            operands
                .iter()
                .enumerate()
                .filter(is_leading)
                .for_each(|it| handed.insert(it.0));
            handed
        };
        let has_statics = self.footprints.interest.has_statics;
        let follows_idle = has_statics || (self.effort.explores() && idle_depth < MAX_IDLE_DEPTH);
        let shape = self.prover.shape(&unit.method);
        let blocks = unit.method.blocks.iter().zip(&shape.can_return);
        for (block, _) in blocks.filter(|it| is_guarded || *it.1) {
            let is_guarded = is_guarded
                || block
                    .handler
                    .is_some_and(|it| shape.can_return[it.0 as usize]);
            for op in &block.ops {
                match op {
                    Op::Store(place, _) => {
                        let key = self.watched_key(place, &leads);
                        footprint
                            .writes
                            .extend(key.map(|key| (key, name, call.is_guarded)));
                    }
                    Op::Call(_, callee, operands) => {
                        let handed = leading(operands);
                        if !handed.is_empty() || (follows_idle && !self.is_catalogue(callee)) {
                            callees.push(Visit {
                                callee,
                                handed,
                                is_guarded,
                            });
                        }
                    }
                    Op::Outside(_, effect, name, operands) => {
                        let is_handed = !leading(operands).is_empty();
                        let can_reach = match effect {
                            Effect::Call | Effect::Input => is_handed,
                            // A delegate may hold what its caller was handed, or what its maker had.
                            Effect::Anything => {
                                is_handed || has_statics || !handed.is_empty() || self.has_closures
                            }
                            _ => false,
                        };
                        if can_reach && self.effort.is_counted() {
                            self.assume_that(Assumption::BoundStays);
                        } else if can_reach {
                            footprint.opaque = footprint.opaque.or(Some(name));
                        }
                    }
                    _ => {}
                }
            }
        }
        (footprint, callees)
    }

    /// The kind of a place's key, if the place may be a watched cell or on the way to one.
    fn watched_key(&mut self, place: &'p Place, leads: &[bool]) -> Option<Key> {
        let key = match place {
            Place::Static(name) => self.terms.field(name, false),
            Place::Field(object, name) if leads[*object as usize] => self.terms.field(name, false),
            Place::Element(array, _) if leads[*array as usize] => Key::Element(0),
            Place::Deref(address) if leads[*address as usize] => return Some(Key::Target),
            _ => return None,
        };
        self.footprints.interest.keys.contains(&key).then_some(key)
    }

    /// For each local, whether it may hold an object or address that leads to a watched cell.
    fn leading_locals(&mut self, method: &'p Method, handed: Handed) -> Vec<bool> {
        let is_handed = |local| local < method.n_parameters && handed.contains(local);
        let mut leads: Vec<bool> = (0..method.locals.len() as Local).map(is_handed).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for op in method.ops() {
                if let Some(local) = assigned(op)
                    && !leads[local as usize]
                    && self.gives_lead(method, op, &method.locals[local as usize], &leads)
                {
                    leads[local as usize] = true;
                    has_grown = true;
                }
            }
        }
        leads
    }

    fn gives_lead(&mut self, method: &Method, op: &'p Op, ty: &Type, leads: &[bool]) -> bool {
        let is_leading = |it: &Operand| local_of(it).is_some_and(|local| leads[local as usize]);
        let is_found = match op {
            _ if matches!(ty, Type::Int(_)) => return false,
            // A cast may find an object that was not known by its class.
            Op::Move(_, Operand::Local(from)) if method.locals[*from as usize] == Type::Any => {
                leads[*from as usize]
            }
            Op::Move(_, operand) | Op::Store(_, operand) => return is_leading(operand),
            Op::Load(_, Place::Local(local)) | Op::AddressOf(_, Place::Local(local)) => {
                return leads[*local as usize];
            }
            Op::Load(_, place) | Op::AddressOf(_, place) => {
                self.watched_key(place, leads).is_some()
            }
            Op::Outside(_, Effect::Query, name, operands) => {
                let key = self.terms.query(name, Vec::new()).kind();
                operands.iter().any(is_leading) && self.footprints.interest.keys.contains(&key)
            }
            // A getter may give any object on the way.
            Op::Call(_, _, operands) => {
                let is_on_way = |cell: &Cell| {
                    self.terms
                        .lineage(cell.base)
                        .any(|it| self.are_related(ty, self.terms.type_of(it)))
                };
                (operands.iter().any(is_leading) || self.footprints.interest.has_statics)
                    && self.watched.iter().any(is_on_way)
            }
            _ => return false,
        };
        is_found
            || self
                .footprints
                .interest
                .types
                .iter()
                .any(|it| self.are_related(ty, it))
    }
}
