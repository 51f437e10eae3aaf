//! A certificate's body as text for a person. Nothing reads it back.

use std::fmt::{Display, Formatter, Result};

use crate::certificate::{Body, Cell, Head, Key, Rule, Step, Value, Witness};
use crate::facts::{Class, Exit, Local, Method, Op, Operand, Place, Relation, Test, Type};

impl Display for Body {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(out, "\nsteps")?;
        self.steps
            .iter()
            .try_for_each(|step| writeln!(out, "  {step}"))?;
        write!(out, "\n{}", self.witness)?;
        writeln!(out, "\nfacts {}", self.facts_digest)?;
        self.files
            .iter()
            .try_for_each(|file| writeln!(out, "  file {} {}", file.path, file.digest))?;
        self.facts
            .classes
            .iter()
            .try_for_each(|class| writeln!(out, "  {class}"))?;
        self.facts
            .methods
            .iter()
            .try_for_each(|method| write!(out, "\n{method}"))
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(
            out,
            "{}. {} from {:?}: ",
            self.id,
            self.rule.name(),
            self.premises
        )?;
        match &self.rule {
            Rule::LoopGuard {
                head,
                measure: Some(measure),
            } => write!(out, "{head}, measure {measure}"),
            Rule::Reachable { head, arrival } => write!(out, "{head}, arrival {arrival}"),
            Rule::Branch { path } => write!(out, "blocks {path:?}"),
            Rule::BackedgeNoExit { n_rounds } => write!(out, "rounds {n_rounds}"),
            Rule::OutcomeProgress { callee, outcome } => write!(out, "{callee} {}", word(outcome)),
            Rule::ProgressNone { state } => write!(out, "{}", list(state.iter().map(setting))),
            Rule::LoopGuard { head, .. }
            | Rule::Prg001Intro { head }
            | Rule::Prg002Intro { head } => head.fmt(out),
        }
    }
}

impl Display for Witness {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(
            out,
            "witness\n  call {} with ({})",
            self.entry,
            list(&self.arguments)
        )?;
        for (class, object) in self.objects.iter().zip(1..) {
            writeln!(out, "  object {object} is of class {class}")?;
        }
        self.cells
            .iter()
            .try_for_each(|cell| writeln!(out, "  {}", setting(cell)))?;
        for answer in &self.answers {
            writeln!(out, "  answer {}", answer.value)?;
            answer
                .writes
                .iter()
                .try_for_each(|write| writeln!(out, "    {}", setting(write)))?;
        }
        writeln!(
            out,
            "  head {}, arrival {}, rounds {}",
            self.head, self.arrival, self.n_rounds
        )?;
        self.kept
            .iter()
            .try_for_each(|cell| writeln!(out, "  keep {cell}"))?;
        for query in &self.queries {
            writeln!(
                out,
                "  query {} with ({}) = {}",
                query.name,
                list(&query.arguments),
                query.value
            )?;
        }
        Ok(())
    }
}

impl Display for Head {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self.loop_index {
            Some(index) => write!(out, "loop {index} of {}", self.method),
            None => write!(out, "the entry of {}", self.method),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Unknown => write!(out, "an unknown value"),
            Self::Null => write!(out, "null"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Ref(object) => write!(out, "object {object}"),
            Self::Address(cell) => write!(out, "the address of {cell}"),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self(object, key) = self;
        match key {
            Key::Local(local) => write!(out, "%{local} of frame {object}"),
            Key::Field(field) => write!(out, "field {field} of object {object}"),
            Key::Length => write!(out, "the length of object {object}"),
            Key::Element(index) => write!(out, "element {index} of object {object}"),
        }
    }
}

impl Display for Class {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let kind = if self.concrete { "" } else { "abstract " };
        let mutability = if self.immutable { "immutable " } else { "" };
        write!(
            out,
            "{kind}{mutability}class {} [{}]",
            self.name,
            list(&self.supertypes)
        )
    }
}

impl Display for Method {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(
            out,
            "{} method {}, parameters {}",
            word(&self.origin),
            self.name,
            self.n_parameters
        )?;
        for (local, local_type) in self.locals.iter().enumerate() {
            match local_type {
                Type::Int(int_type) => writeln!(out, "  %{local}: {}", word(int_type)),
                Type::Ref(class) => writeln!(out, "  %{local}: ref {class}"),
                other => writeln!(out, "  %{local}: {}", word(other)),
            }?;
        }
        for (index, it) in self.loops.iter().enumerate() {
            writeln!(
                out,
                "  loop {index} '{}': head {}, blocks {:?}",
                it.key, it.head, it.blocks
            )?;
            for (index, it) in it.measures.iter().enumerate() {
                let (text, direction) = (&it.text, word(&it.direction));
                writeln!(
                    out,
                    "    measure {index}: '{text}' must {direction}, %{} in block {}",
                    it.local, it.block
                )?;
            }
        }
        for (index, block) in self.blocks.iter().enumerate() {
            let handler = block
                .handler
                .map(|(block, local)| format!(", handler {block} with %{local}"));
            writeln!(out, "  block {index}{}", handler.unwrap_or_default())?;
            block
                .ops
                .iter()
                .try_for_each(|op| writeln!(out, "    {op}"))?;
            writeln!(out, "    {}", block.exit)?;
        }
        Ok(())
    }
}

impl Display for Op {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let to = |result: &Option<Local>| {
            result
                .map(|local| format!("%{local} = "))
                .unwrap_or_default()
        };
        match self {
            Self::Move(local, operand) => write!(out, "%{local} = {operand}"),
            Self::Convert(local, operand) => write!(out, "%{local} = convert {operand}"),
            Self::Binary(local, op, left, right) => {
                write!(out, "%{local} = {} {left}, {right}", word(op))
            }
            Self::Compare(local, test) => write!(out, "%{local} = {test}"),
            Self::Is(local, operand, class) => write!(out, "%{local} = {operand} is {class}"),
            Self::Load(local, place) => write!(out, "%{local} = load {place}"),
            Self::Store(place, operand) => write!(out, "store {place} = {operand}"),
            Self::AddressOf(local, place) => write!(out, "%{local} = address_of {place}"),
            Self::New(local, class) => write!(out, "%{local} = new {class}"),
            Self::NewArray(local, class, length, fill) => {
                write!(
                    out,
                    "%{local} = new_array {class}, {}",
                    list([length].into_iter().chain(fill))
                )
            }
            Self::NewText(local, class, text) => {
                write!(out, "%{local} = new_text {class}, {text:?}")
            }
            Self::Require(test, class) => write!(out, "require {test} else {class}"),
            Self::Assume(test) => write!(out, "assume {test}"),
            Self::Expect(test) => write!(out, "expect {test}"),
            Self::Call(result, callee, arguments) => write!(
                out,
                "{}call {callee} with ({})",
                to(result),
                list(arguments)
            ),
            Self::Outside(result, effect, name, arguments) => {
                write!(
                    out,
                    "{}outside {} {name} with ({})",
                    to(result),
                    word(effect),
                    list(arguments)
                )
            }
        }
    }
}

impl Display for Exit {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Jump(block) => write!(out, "jump {block}"),
            Self::Branch(test, then, otherwise) => {
                write!(out, "branch {test} then {then} else {otherwise}")
            }
            Self::Return(None) => write!(out, "return"),
            Self::Return(Some(operand)) => write!(out, "return {operand}"),
            Self::Throw(operand) => write!(out, "throw {operand}"),
            Self::Halt => write!(out, "halt"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Local(local) => write!(out, "%{local}"),
            Self::Static(field) => write!(out, "static {field}"),
            Self::Field(local, field) => write!(out, "%{local}->{field}"),
            Self::Element(local, index) => write!(out, "%{local}[{index}]"),
            Self::Length(local) => write!(out, "length of %{local}"),
            Self::Deref(local) => write!(out, "*%{local}"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let relation = match self.1 {
            Relation::Eq => "==",
            Relation::Ne => "!=",
            Relation::Lt => "<",
            Relation::Le => "<=",
        };
        write!(out, "{} {relation} {}", self.0, self.2)
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Local(local) => write!(out, "%{local}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Null => write!(out, "null"),
        }
    }
}

fn setting((cell, value): &(Cell, Value)) -> String {
    format!("{cell} = {value}")
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// A one-word variant, as the encoding spells it.
fn word(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
