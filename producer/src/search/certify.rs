//! Writes a recurrence down as a certificate: concrete values, the cited units and the claims.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use prg_schema::certificate::{
    self as written, Body, Certificate, Head, Outcome, Rule, Step, Witness,
};
use prg_schema::digest::Digest;
use prg_schema::facts::{BlockId, Facts, IntType, Loop, Name, Type};
use prg_schema::source::SourceFile;

use super::machine::{
    CONSTANT, Cell, DefId, Event, Key, Kind, Machine, ObjectId, Start, Time, Value,
};
use super::rounds::Recurrence;
use super::route::can_exit;
use super::slice::Slice;

struct Writer<'m, 'p> {
    machine: &'m Machine<'p>,
    slice: &'m Slice,
    /// The kernel's number for each of the machine's objects.
    numbers: Vec<written::ObjectId>,
}

/// Gives nothing if some object of the witness can have no class.
pub fn certify(
    machine: &mut Machine<'_>,
    head: &Head,
    recurrence: &Recurrence,
) -> Option<Certificate> {
    let Start::Entry(entry) = machine.start else {
        return None;
    };
    for id in 0..machine.path.opens.len() {
        if machine.path.opens[id].is_not_null {
            machine.settle(Value::Open(id as u32));
        }
    }
    // A sequence that held objects was later taken for a string.
    let mut ids = 0..machine.path.objects.len() as ObjectId;
    if ids.any(|id| machine.is_immutable(id) && machine.may_be_linked(id)) {
        return None;
    }
    let objects = witness_classes(machine)?;
    let Recurrence { slice, n_rounds } = recurrence;
    let writer = Writer {
        machine,
        slice,
        numbers: object_numbers(machine, objects.len()),
    };
    let path = &machine.path;
    let mut state = writer.cells(
        slice
            .kept
            .iter()
            .map(|&def| (machine.def(def).cell, machine.def(def).value)),
    );
    state.sort();
    let witness = Witness {
        entry: machine.library.unit(entry).method.name.clone(),
        arguments: writer.values(&path.arguments),
        objects,
        cells: writer.cells(path.entry_cells.iter().copied()),
        answers: path.answers[..slice.start.n_answers]
            .iter()
            .map(|answer| written::Answer {
                value: writer.value(answer.value),
                writes: writer.cells(answer.writes.iter().copied()),
            })
            .collect(),
        head: head.clone(),
        arrival: slice.start.number,
        kept: state.iter().map(|(cell, _)| cell.clone()).collect(),
        queries: slice
            .queries
            .iter()
            .map(|&index| &path.queries[index])
            .map(|query| written::Query {
                name: query.name.clone(),
                arguments: writer.values(&query.arguments),
                value: writer.value(query.value),
            })
            .collect(),
        n_rounds: *n_rounds,
    };
    let steps = writer.steps(&witness, state);
    cite(machine, witness, steps)
}

fn witness_classes(machine: &mut Machine<'_>) -> Option<Vec<Name>> {
    let Machine { path, library, .. } = machine;
    let classes = path.objects.iter().filter_map(|object| match &object.kind {
        Kind::Witness {
            required, excluded, ..
        } => Some(library.class_between(required, excluded)),
        _ => None,
    });
    classes.collect()
}

fn object_numbers(machine: &Machine<'_>, n_witness_objects: usize) -> Vec<written::ObjectId> {
    let (mut chosen, mut made) = (1.., n_witness_objects as written::ObjectId + 1..);
    let numbers = machine
        .path
        .objects
        .iter()
        .filter_map(|object| match object.kind {
            Kind::Statics => Some(written::STATICS),
            Kind::Witness { .. } => chosen.next(),
            Kind::Frame(_) | Kind::Made { .. } => made.next(),
        });
    numbers.collect()
}

fn cite(machine: &Machine<'_>, witness: Witness, steps: Vec<Step>) -> Option<Certificate> {
    let (path, program) = (&machine.path, machine.library.program);
    let mut units: Vec<_> = path
        .methods
        .iter()
        .map(|&method| machine.library.unit(method))
        .collect();
    units.sort_by_key(|unit| &unit.method.name);
    units.dedup_by_key(|unit| &unit.method.name);
    let made = path.objects.iter().filter_map(|object| match object.kind {
        Kind::Made { class, .. } => Some(class),
        _ => None,
    });
    let classes: BTreeSet<&Name> = made
        .chain(&witness.objects)
        .chain(path.inert_classes.iter().copied())
        .collect();
    let facts = Facts {
        methods: units.iter().map(|unit| unit.method.clone()).collect(),
        classes: classes
            .into_iter()
            .map(|name| program.class(name).cloned())
            .collect::<Option<_>>()?,
    };
    let sources: Vec<_> = units
        .iter()
        .filter_map(|unit| program.source(&unit.method.name))
        .collect();
    let paths: BTreeSet<&Name> = sources.iter().map(|source| &source.path).collect();
    let files = paths
        .into_iter()
        .filter_map(|path| {
            Some(SourceFile {
                path: path.clone(),
                digest: program.file_digest(path)?,
            })
        })
        .collect();
    let facts_digest = Digest::of_value(&facts).ok()?;
    Certificate::new(Body {
        facts,
        facts_digest,
        sources,
        files,
        witness,
        steps,
    })
    .ok()
}

impl Writer<'_, '_> {
    fn value(&self, value: Value) -> written::Value {
        match self.machine.resolve(value) {
            Value::Unknown => written::Value::Unknown,
            Value::Int(term) => written::Value::Int(self.machine.solver.value(term)),
            Value::Ref(object) => written::Value::Ref(self.numbers[object as usize]),
            Value::Address(cell) => written::Value::Address(self.cell(cell)),
            // Nothing has looked at an open value, so any will do.
            Value::Open(_) | Value::Null => written::Value::Null,
        }
    }

    fn values(&self, values: &[Value]) -> Vec<written::Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn cell(&self, cell: Cell) -> written::Cell {
        let key = match cell.key {
            Key::Local(local) => written::Key::Local(local),
            Key::Field(field) => {
                written::Key::Field(self.machine.library.field_name(field).clone())
            }
            Key::Length => written::Key::Length,
            Key::Element(index) => written::Key::Element(self.machine.solver.value(index)),
        };
        written::Cell(self.numbers[cell.object as usize], key)
    }

    fn cells(
        &self,
        cells: impl Iterator<Item = (Cell, Value)>,
    ) -> Vec<(written::Cell, written::Value)> {
        cells
            .map(|(cell, value)| (self.cell(cell), self.value(value)))
            .collect()
    }

    fn steps(&self, witness: &Witness, state: Vec<(written::Cell, written::Value)>) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut add = |rule, premises: Vec<u32>| {
            let id = steps.len() as u32;
            steps.push(Step { id, rule, premises });
            id
        };
        let (head, path) = (witness.head.clone(), self.blocks());
        let guard = self.machine.cycle.map(|cycle| {
            add(
                Rule::LoopGuard {
                    head: head.clone(),
                    measure: self.measure(cycle, &path),
                },
                vec![],
            )
        });
        let reachable = add(
            Rule::Reachable {
                head: head.clone(),
                arrival: witness.arrival,
            },
            vec![],
        );
        let branch = add(Rule::Branch { path }, vec![reachable]);
        let back_edge = guard.map(|_| {
            add(
                Rule::BackedgeNoExit {
                    n_rounds: witness.n_rounds,
                },
                vec![branch],
            )
        });
        let mut premises = vec![branch];
        for (callee, outcome) in self.outcomes() {
            premises.push(add(Rule::OutcomeProgress { callee, outcome }, vec![branch]));
        }
        let no_progress = add(Rule::ProgressNone { state }, premises);
        match guard.zip(back_edge) {
            Some((guard, back_edge)) => add(
                Rule::Prg001Intro { head },
                vec![guard, back_edge, no_progress],
            ),
            None => add(Rule::Prg002Intro { head }, vec![no_progress]),
        };
        steps
    }

    /// The events of the cycle, without those of its last arrival.
    fn events(&self) -> &[Event] {
        let end = self
            .machine
            .path
            .arrivals
            .last()
            .map_or(0, |arrival| arrival.n_events);
        &self.machine.path.events[self.slice.start.n_events..end]
    }

    fn blocks(&self) -> Vec<BlockId> {
        let blocks = self.events().iter().filter_map(|event| match *event {
            Event::Entered { frame, block } if frame == self.slice.start.frame => Some(block),
            _ => None,
        });
        blocks.collect()
    }

    /// The first measure whose test keeps the cycle in the loop, else the first that it meets.
    fn measure(&self, cycle: &Loop, path: &[BlockId]) -> Option<u32> {
        let method = &self.machine.library.unit(self.machine.head_method).method;

        let ranked = (0..).zip(&cycle.measures).min_by_key(|(_, measure)| {
            (
                !path.contains(&measure.block),
                !can_exit(method, cycle, measure.block),
            )
        });
        ranked.map(|(index, _)| index)
    }

    fn outcomes(&self) -> BTreeSet<(Name, Outcome)> {
        let known = self.known_defs();
        let method = &self.machine.library.unit(self.machine.head_method).method;
        let outcome = |def: DefId| {
            let cell = self.machine.def(def).cell;
            let is_bool = matches!(cell.key, Key::Local(local) if method.locals[local as usize] == Type::Int(IntType::Bool));
            match self.value(self.machine.def(def).value) {
                _ if !known[def as usize] => Outcome::Returns,
                written::Value::Int(0) if is_bool => Outcome::False,
                written::Value::Int(_) if is_bool => Outcome::True,
                written::Value::Int(0) => Outcome::Zero,
                written::Value::Int(1..) => Outcome::Positive,
                written::Value::Int(_) => Outcome::Negative,
                written::Value::Null => Outcome::Null,
                _ => Outcome::Returns,
            }
        };
        let calls = self.events().iter().filter_map(|event| match *event {
            Event::Returned {
                frame,
                callee,
                result,
            } => Some((frame, callee, result.map_or(Outcome::Returns, outcome))),
            Event::Threw { frame, callee } => Some((frame, callee, Outcome::Throws)),
            _ => None,
        });
        let own = calls.filter(|call| call.0 == self.slice.start.frame);
        own.map(|(_, callee, outcome)| {
            (
                self.machine.library.unit(callee).method.name.clone(),
                outcome,
            )
        })
        .collect()
    }

    /// For each definition, whether the kernel knows it once all but the kept cells are forgotten.
    fn known_defs(&self) -> Vec<bool> {
        let (machine, start) = (self.machine, self.slice.start.time);
        let mut askings = FxHashMap::default();
        let mut stores = FxHashMap::default();
        for event in self.events() {
            match event {
                Event::Asked {
                    query,
                    answer,
                    arguments,
                } => drop(askings.insert(*answer, (query, arguments))),
                Event::Stored {
                    object,
                    index,
                    time,
                } => drop(stores.insert(*time, (*object, *index))),
                _ => {}
            }
        }
        let mut wiped: FxHashMap<ObjectId, Time> = FxHashMap::default();
        let mut known: Vec<bool> = Vec::new();
        for (id, def) in (0..).zip(&machine.path.defs) {
            if let Some(&(object, index)) = stores.get(&id)
                && !known[index as usize]
            {
                wiped.insert(object, id);
            }
            let survives = |source: &DefId| {
                let source_def = machine.def(*source);
                let is_element = matches!(source_def.cell.key, Key::Element(_));
                known[*source as usize]
                    && !(is_element
                        && wiped
                            .get(&source_def.cell.object)
                            .is_some_and(|&time| time >= source_def.time))
            };
            known.push(match askings.get(&id) {
                _ if id == CONSTANT => true,
                _ if def.time < start => self.slice.contains(id),
                Some((query, arguments)) => {
                    self.slice.queries.contains(query) && arguments.iter().all(survives)
                }
                None => def.outside_time < start && def.sources.iter().all(survives),
            });
        }
        known
    }
}
