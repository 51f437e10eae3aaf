//! The values that the witness chooses. Each takes shape only when the path first needs it.

use smallvec::SmallVec;

use prg_schema::facts::{IntType, Origin, Type};

use super::heap::{Cell, Key, Kind, ObjectId, STATICS, Value};
use super::trace::{CONSTANT, DefId};
use super::{Machine, Step, Stop};
use crate::search::solver::{Condition, Interval, Term};

pub type OpenId = u32;

/// An enum with wider gaps than this in all is taken to have its first value.
const MAX_ENUM_GAPS: usize = 24;

/// Where a value that the witness chooses comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// What a caller passes, with its length and its elements.
    Argument,
    /// What the program keeps in its own fields. It may obey invariants that the search cannot see.
    State,
    /// An element of a static array, whose real contents the facts do not give.
    Table,
    /// A byte or character in a buffer that the program keeps: data, but not surely from outside.
    Buffer,
    Outside,
    Input,
}

/// A number that the witness chooses.
#[derive(Clone, Copy, Debug)]
pub struct Chosen {
    pub term: Term,
    pub source: Source,
    /// The cell that it was found in.
    pub home: Option<Key>,
    pub is_enum: bool,
    pub is_text_length: bool,
    /// Whether a written test of it alone has made it zero or less.
    pub is_tested_low: bool,
}

/// A value that the witness chooses, and that nothing has yet forced to be of one kind.
#[derive(Clone, Debug)]
pub struct Open<'p> {
    pub binding: Option<Value>,
    pub types: SmallVec<[&'p str; 2]>,
    pub is_not_null: bool,
    pub source: Source,
    /// The cell that it was found in.
    pub home: Option<Key>,
    /// Whether that cell is a library object's field, such as a reader's stream.
    pub is_wrapped: bool,
    pub is_text_length: bool,
    /// Whether the code invokes it unless it is null.
    pub is_callback: bool,
}

impl<'p> Machine<'p> {
    /// Whether any number that the term is made of comes from this source.
    pub fn draws_on(&self, term: Term, source: Source) -> bool {
        let mut variables = self.solver.terms.variables(term).iter();
        variables.any(|&variable| self.path.variables[variable as usize].source == source)
    }

    /// The open value that a definition is a copy of.
    pub fn open_behind(&self, mut def: DefId) -> Option<OpenId> {
        while def != CONSTANT {
            if let Value::Open(id) = self.def(def).value {
                return Some(id);
            }
            def = self.def(def).sources[0];
        }
        None
    }

    pub(super) fn new_open(&mut self, source: Source, home: Option<Key>) -> Value {
        self.path.opens.push(Open {
            binding: None,
            types: SmallVec::new(),
            is_not_null: false,
            source,
            home,
            is_wrapped: false,
            is_text_length: false,
            is_callback: false,
        });
        Value::Open(self.path.opens.len() as OpenId - 1)
    }

    /// Gives an absent cell an open value, if the witness may say what it holds.
    pub(super) fn choose(&mut self, cell: Cell) -> Option<DefId> {
        let is_in_contract = self.frame().unit.method.origin != Origin::Source;
        let is_text_length = cell.key == Key::Length && self.is_immutable(cell.object);
        let source = match (cell.key, self.source_of_cells(cell)?) {
            (Key::Field(field), _)
                if is_in_contract && self.library.field_hints(field).is_input =>
            {
                Source::Input
            }
            (Key::Field(field), _)
                if !is_in_contract && self.library.holds_input(field, self.head_method) =>
            {
                Source::Input
            }
            (Key::Field(_), Source::Argument) if self.is_an_item(cell.object) => Source::Argument,
            (Key::Field(_), source)
                if !is_in_contract && source != Source::Input && cell.object != STATICS =>
            {
                Source::State
            }
            // What an outside call decodes is input, but that it is empty would be chance.
            (Key::Length, Source::Input) if !is_text_length => Source::Outside,
            (_, source) => source,
        };
        let value = self.new_open(source, Some(cell.key));
        let open = self.path.opens.last_mut()?;
        open.is_text_length = is_text_length;
        open.is_wrapped = is_in_contract && matches!(cell.key, Key::Field(_));
        let object = &mut self.path.objects[cell.object as usize];
        object.chosen.push(value);
        let (cells, time) = match object.rewrite.filter(|_| cell.key != Key::Length) {
            Some((answer, time, _)) => (&mut self.path.answers[answer].writes, time),
            None => (&mut self.path.entry_cells, 0),
        };
        cells.push((cell, value));
        Some(self.backdate(cell, value, time, time))
    }

    /// Whether the loop's own method is looking at some object other than its receiver. What the
    /// caller passed in such an object is data, like the rest of its arguments.
    fn is_an_item(&mut self, object: ObjectId) -> bool {
        let frame = self.frame();
        let has_receiver = frame.unit.hints.has_receiver;
        self.cycle.is_some()
            && frame.method == self.head_method
            && !(has_receiver
                && self
                    .peek(self.local_cell(0))
                    .is_some_and(|def| self.datum(def).value == Value::Ref(object)))
    }

    /// Where the contents of the cell's object come from, unless they are unknown.
    fn source_of_cells(&self, cell: Cell) -> Option<Source> {
        let object = self.object(cell.object);
        Some(
            match (
                object.rewrite.filter(|_| cell.key != Key::Length),
                &object.kind,
            ) {
                _ if object.has_lost_elements && matches!(cell.key, Key::Element(_)) => {
                    return None;
                }
                (Some((.., source)), _) | (None, &Kind::Witness { source, .. }) => source,
                (None, Kind::Statics) if self.path.caller_variables.contains(&cell.key) => {
                    Source::Argument
                }
                (None, Kind::Statics) => Source::Table,
                _ if object.is_loosened => Source::State,
                (None, Kind::Frame(0)) if self.starts_at_head() => Source::Argument,
                _ => return None,
            },
        )
    }

    /// Makes a value fit a local's type, giving shape to an open one.
    pub(super) fn fit(
        &mut self,
        value: Value,
        local_type: &'p Type,
        members: Option<&[i128]>,
    ) -> Step<Value> {
        match (value, local_type) {
            (Value::Unknown, _)
            | (_, Type::Any)
            | (Value::Null, Type::Ref(_))
            | (Value::Address(_), Type::Address) => {}
            (Value::Int(term), Type::Int(int_type)) => {
                let range = Interval::of(*int_type);
                if !range.covers(self.solver.terms.range(term)) {
                    self.insist(Condition::inside(term, range))?;
                }
            }
            (Value::Ref(object), Type::Ref(class)) => {
                if !self.narrow(object, class, true) {
                    return Err(Stop::DEAD_END);
                }
            }
            (Value::Open(id), Type::Int(int_type)) => {
                return self.bind_int(id, *int_type, members).map(Value::Int);
            }
            (Value::Open(id), Type::Ref(class)) => {
                let open = &mut self.path.opens[id as usize];
                if !open.types.contains(&&**class) {
                    open.types.push(class);
                }
                if open.is_not_null {
                    return Ok(Value::Ref(self.bind_object(id)));
                }
            }
            (Value::Open(id), Type::Address) => {
                // The caller's variable is stood in for by a static that nothing else names.
                let key = Key::Field(self.library.field(&format!("ref#{id}").into()));
                let address = Value::Address(Cell {
                    object: STATICS,
                    key,
                });
                self.path.opens[id as usize].binding = Some(address);
                self.path.caller_variables.push(key);
                return Ok(address);
            }
            _ => return Err(Stop::DEAD_END),
        }
        Ok(value)
    }

    pub(super) fn bind_int(
        &mut self,
        id: OpenId,
        int_type: IntType,
        members: Option<&[i128]>,
    ) -> Step<Term> {
        let Open {
            source,
            home,
            ref types,
            ..
        } = self.path.opens[id as usize];
        if !types.is_empty() {
            return Err(Stop::DEAD_END);
        }
        let is_element = matches!(home, Some(Key::Element(_)));
        let is_character = is_element && int_type == IntType::U16;
        let source = match source {
            Source::Table if is_element => Source::Table,
            Source::Table => Source::State,
            _ if !is_element || !matches!(int_type, IntType::U8 | IntType::U16) => source,
            Source::State if members.is_some() => source,
            Source::State => Source::Buffer,
            _ => Source::Input,
        };
        let term = self.solver.new_variable(
            int_type,
            if is_character {
                b'a'.into()
            } else {
                (int_type != IntType::Bool).into()
            },
        );
        self.path.variables.push(Chosen {
            term,
            source,
            home,
            is_enum: members.is_some(),
            is_text_length: self.path.opens[id as usize].is_text_length,
            is_tested_low: false,
        });
        self.path.opens[id as usize].binding = Some(Value::Int(term));
        // A stem may leave a model in any of its modes, as a new reader is on no node.
        if let Some(Key::Field(field)) = home
            && !(self.starts_at_head() && members.is_some())
            && let Some(range) = self.library.field_hints(field).entry_range.clone()
        {
            self.insist(Condition::inside(
                term,
                Interval::new(*range.start(), *range.end()),
            ))?;
        }
        if let Some(members) = members.filter(|_| source != Source::Input) {
            self.confine(term, members)?;
        } else if source == Source::State
            && int_type != IntType::Bool
            && !self.path.arrivals.is_empty()
        {
            // No rule would accept a cycle that needs less, so those paths are not walked.
            self.solver
                .assert(Condition::inside(term, Interval::at_least(1)));
        }
        Ok(term)
    }

    fn confine(&mut self, term: Term, members: &[i128]) -> Step<()> {
        let mut members = members.to_vec();
        members.sort_unstable();
        let is_gap = |pair: &&[i128]| pair[1] - pair[0] > 1;
        if members.windows(2).filter(is_gap).count() > MAX_ENUM_GAPS {
            members.truncate(1);
        }
        let (Some(&low), Some(&high)) = (members.first(), members.last()) else {
            return Ok(());
        };
        self.insist(Condition::inside(term, Interval::new(low, high)))?;
        for pair in members.windows(2).filter(is_gap) {
            self.insist(
                Condition::inside(term, Interval::new(pair[0] + 1, pair[1] - 1)).holds_if(false),
            )?;
        }
        Ok(())
    }

    /// Makes a new object, except that a wrapper is taken to wrap an object of that type which the
    /// path has met on its own, as a reader mostly wraps the stream beside it.
    pub(super) fn bind_object(&mut self, id: OpenId) -> ObjectId {
        let open = self.path.opens[id as usize].clone();
        let twin = self.path.unmatched.iter().position(|&(other, _)| {
            let other = &self.path.opens[other as usize];
            other.is_wrapped != open.is_wrapped && other.types.first() == open.types.first()
        });
        let twin = twin.map(|index| self.path.unmatched.remove(index).1);
        let twin = twin.filter(|&twin| {
            open.types
                .iter()
                .all(|class| self.narrow(twin, class, true))
        });
        let object = twin.unwrap_or_else(|| {
            let object = self.new_object(Kind::Witness {
                required: open.types.clone(),
                excluded: Vec::new(),
                source: open.source,
            });
            if !open.types.is_empty() && !self.is_immutable(object) {
                self.path.unmatched.push((id, object));
            }
            object
        });
        self.path.opens[id as usize].binding = Some(Value::Ref(object));
        object
    }

    /// Makes an object be, or not be, of a class, if it can.
    pub(super) fn narrow(&mut self, object: ObjectId, class: &'p str, is_of_class: bool) -> bool {
        match &mut self.path.objects[object as usize].kind {
            Kind::Made { class: own, .. } => {
                (***own == *class || self.library.is_subtype(own, class)) == is_of_class
            }
            Kind::Witness {
                required, excluded, ..
            } => {
                if required
                    .iter()
                    .any(|name| self.library.is_subtype(name, class))
                {
                    return is_of_class;
                }
                if excluded.contains(&class) {
                    return !is_of_class;
                }
                let (mut more_required, mut more_excluded) = (required.clone(), excluded.clone());
                if is_of_class {
                    more_required.push(class)
                } else {
                    more_excluded.push(class)
                }
                let is_possible = self
                    .library
                    .class_between(&more_required, &more_excluded)
                    .is_some();
                if is_possible {
                    (*required, *excluded) = (more_required, more_excluded);
                }
                is_possible
            }
            Kind::Statics | Kind::Frame(_) => false,
        }
    }
}
