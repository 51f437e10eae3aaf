//! Puts a measure in the source's words.

use prg_schema::facts::{BinaryOp, Local, Type};

use super::logic::{Atom, Cell, Key, Linear, STATICS, Source};
use super::machine::{Frame, Machine, State};

pub struct Words<'a, 'p> {
    pub machine: &'a Machine<'a, 'p>,
    pub frame: &'a Frame<'a, 'p>,
    /// The state whose values the measures are made of.
    pub head: &'a State,
}

impl Words<'_, '_> {
    /// `end - i`, or `(refills, rack.Count)` for several.
    pub fn measures(&self, measures: &[Linear]) -> String {
        let each: Vec<String> = measures.iter().map(|it| self.measure(it)).collect();
        match &each[..] {
            [] => "none, as no path repeats".to_owned(),
            [only] => only.clone(),
            _ => format!("({})", each.join(", ")),
        }
    }

    /// The constant is left out, unless it is the bound: `i < 8` gives `8 - i`.
    pub fn measure(&self, measure: &Linear) -> String {
        let has_bound = measure.terms().any(|term| term.1 > 0);
        self.sum(&if has_bound {
            measure.form()
        } else {
            measure.shifted(1)
        })
    }

    fn sum(&self, sum: &Linear) -> String {
        let mut parts: Vec<(bool, String)> = (sum.terms())
            .map(|(atom, factor)| match factor.abs() {
                1 => (factor < 0, self.atom(atom)),
                size => (factor < 0, format!("{size} * {}", self.atom(atom))),
            })
            .collect();
        parts.reverse();
        if sum.offset() != 0 || parts.is_empty() {
            parts.push((sum.offset() < 0, sum.offset().abs().to_string()));
        }
        parts.sort_by_key(|part| part.0);
        parts
            .iter()
            .fold(String::new(), |text, (is_negative, part)| {
                match (&*text, is_negative) {
                    ("", false) => part.clone(),
                    ("", true) => format!("-{part}"),
                    (_, false) => format!("{text} + {part}"),
                    (_, true) => format!("{text} - {part}"),
                }
            })
    }

    fn atom(&self, atom: Atom) -> String {
        let value = Linear::from(atom);
        let held = self
            .head
            .locals
            .0
            .iter()
            .chain(&self.head.heap.0)
            .filter(|it| it.1 == value);
        let tested = self
            .machine
            .words
            .iter()
            .find(|it| it.0 == value)
            .map(|it| it.1.to_owned());
        if let Some(name) = held
            .clone()
            .find_map(|it| self.named_local(it.0))
            .or(tested)
        {
            return name;
        }
        match self.machine.terms.source(atom) {
            Source::Start(cell) | Source::Parameter(cell) | Source::Read(cell, _) => {
                self.cell(cell)
            }
            Source::Length(object) => match self.machine.terms.type_of(object) {
                Type::Ref(class)
                    if !class.ends_with("[]")
                        && !matches!(&**class, "System.String" | "System.Array") =>
                {
                    format!("depth({})", self.atom(object))
                }
                _ => format!("{}.Length", self.atom(object)),
            },
            Source::Wrapped(exact, _) if exact.as_atom().is_some() => self.sum(&exact),
            Source::Wrapped(exact, _) => format!("({})", self.sum(&exact)),
            Source::Operation(op, left, right, _) => {
                format!("({} {} {})", self.sum(&left), symbol(op), self.sum(&right))
            }
            _ => held
                .map(|it| self.cell(it.0))
                .next()
                .unwrap_or_else(|| UNNAMED.to_owned()),
        }
    }

    fn cell(&self, cell: Cell) -> String {
        let terms = &self.machine.terms;
        match (cell.key, terms.name(cell.key)) {
            (_, Some(handle)) => match (cell.base != STATICS)
                .then(|| self.atom(cell.base))
                .as_deref()
            {
                None | Some("this") => member(handle, terms.is_contract(cell.key)),
                Some(holder) => format!("{holder}.{}", member(handle, terms.is_contract(cell.key))),
            },
            (Key::Target, _) => self.atom(cell.base),
            (key @ Key::Element(_), _) => {
                let index: String = terms.arguments(key).iter().map(|it| self.sum(it)).collect();
                format!("{}[{index}]", self.atom(cell.base))
            }
            _ => self.named_local(cell).unwrap_or_else(|| UNNAMED.to_owned()),
        }
    }

    fn named_local(&self, cell: Cell) -> Option<String> {
        let local: Local = match cell.key {
            Key::Local(it) | Key::Lent(it) | Key::Captured(it) if cell.base == self.frame.atom => {
                it
            }
            _ => return None,
        };
        if local == 0 && self.frame.unit.hints.has_receiver {
            return Some("this".to_owned());
        }
        let names = &self.frame.unit.source.as_ref()?.locals;
        names
            .iter()
            .find(|it| it.0 == local)
            .map(|it| it.1.to_string())
    }
}

/// Stands for a value that the source gives no name.
const UNNAMED: &str = "_";

/// The last name in a handle. A contract's field is written as the property that it stands for.
fn member(handle: &str, is_contract: bool) -> String {
    let path = handle.split('(').next().unwrap_or(handle);
    let name = path.rsplit(['.', ':']).next().unwrap_or(path);
    let mut letters = name.trim_start_matches("get_").chars();
    match letters.next() {
        Some(first) if is_contract => first.to_uppercase().chain(letters).collect(),
        first => first.into_iter().chain(letters).collect(),
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
    }
}
