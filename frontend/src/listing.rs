//! A compact text form of facts, for people and for snapshots.

use std::fmt::{self, Display, Formatter};

use prg_schema::facts::{BinaryOp, Exit, Local, Op, Operand, Place, Relation, Test, Type};
use prg_schema::program::Unit;

/// Displays a unit, one operation a line. A local is `name` or `%number`, and has its type where
/// it first appears.
pub struct Listing<'a>(pub &'a Unit);

struct Printer<'a> {
    unit: &'a Unit,
    names: Vec<String>,
    is_introduced: Vec<bool>,
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Unit { method, source, .. } = self.0;
        let mut printer = Printer::new(self.0);
        let parameters: Vec<String> = (0..method.n_parameters)
            .map(|local| printer.local(local))
            .collect();
        writeln!(out, "{} [{}]", method.name, parameters.join(", "))?;
        let mut marks = source.iter().flat_map(|source| &source.marks).peekable();
        for (id, block) in (0..).zip(&method.blocks) {
            match block.handler {
                Some((handler, caught)) => {
                    writeln!(out, " b{id}: catch {} in b{handler}", printer.local(caught))?
                }
                None => writeln!(out, " b{id}:")?,
            }
            for index in 0..=block.ops.len() {
                while let Some(mark) =
                    marks.next_if(|mark| (mark.block, mark.op as usize) == (id, index))
                {
                    writeln!(out, "    // {}", mark.text)?;
                }
                let line = match block.ops.get(index) {
                    Some(op) => printer.op(op),
                    None => printer.exit(&block.exit),
                };
                writeln!(out, "    {line}")?;
            }
        }
        for found in &method.loops {
            writeln!(
                out,
                " loop `{}` at b{} over {:?}",
                found.key, found.head, found.blocks
            )?;
            for measure in &found.measures {
                let local = printer.local(measure.local);
                writeln!(
                    out,
                    "    {:?} `{}` = {local} in b{}",
                    measure.direction, measure.text, measure.block
                )?;
            }
        }
        Ok(())
    }
}

impl<'a> Printer<'a> {
    fn new(unit: &'a Unit) -> Self {
        let n_locals = unit.method.locals.len();
        let mut names: Vec<String> = (0..n_locals).map(|local| format!("%{local}")).collect();
        let mut taken = std::collections::BTreeSet::new();
        for (local, name) in unit.source.iter().flat_map(|source| &source.locals) {
            names[*local as usize] = if taken.insert(name) {
                name.to_string()
            } else {
                format!("{name}%{local}")
            };
        }
        Self {
            unit,
            names,
            is_introduced: vec![false; n_locals],
        }
    }

    fn local(&mut self, local: Local) -> String {
        let name = &self.names[local as usize];
        if std::mem::replace(&mut self.is_introduced[local as usize], true) {
            return name.clone();
        }
        match &self.unit.method.locals[local as usize] {
            Type::Int(int) => format!("{name}:{}", format!("{int:?}").to_lowercase()),
            Type::Ref(class) => format!("{name}:{}", class.rsplit('.').next().unwrap_or(class)),
            Type::Address => format!("{name}:address"),
            Type::Any => format!("{name}:any"),
        }
    }

    fn operand(&mut self, operand: Operand) -> String {
        match operand {
            Operand::Local(local) => self.local(local),
            Operand::Int(value) => value.to_string(),
            Operand::Null => "null".to_owned(),
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> String {
        operands
            .iter()
            .map(|&operand| self.operand(operand))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn test(&mut self, Test(left, relation, right): Test) -> String {
        let symbol = match relation {
            Relation::Eq => "==",
            Relation::Ne => "!=",
            Relation::Lt => "<",
            Relation::Le => "<=",
        };
        format!("{} {symbol} {}", self.operand(left), self.operand(right))
    }

    fn place(&mut self, place: &Place) -> String {
        match place {
            Place::Local(local) => self.local(*local),
            Place::Static(field) => format!("static {field}"),
            Place::Field(object, field) => format!(
                "{}.{}",
                self.local(*object),
                field.rsplit('.').next().unwrap_or(field)
            ),
            Place::Element(object, index) => {
                format!("{}[{}]", self.local(*object), self.operand(*index))
            }
            Place::Length(object) => format!("length {}", self.local(*object)),
            Place::Deref(address) => format!("*{}", self.local(*address)),
        }
    }

    fn op(&mut self, op: &Op) -> String {
        let (result, text) = match op {
            Op::Move(result, value) => (Some(*result), self.operand(*value)),
            Op::Convert(result, value) => {
                (Some(*result), format!("convert {}", self.operand(*value)))
            }
            Op::Binary(result, op, left, right) => (
                Some(*result),
                format!(
                    "{} {} {}",
                    self.operand(*left),
                    symbol(*op),
                    self.operand(*right)
                ),
            ),
            Op::Compare(result, test) => (Some(*result), self.test(*test)),
            Op::Is(result, value, class) => (
                Some(*result),
                format!("{} is {class}", self.operand(*value)),
            ),
            Op::Load(result, place) => (Some(*result), self.place(place)),
            Op::Store(place, value) => (
                None,
                format!("{} = {}", self.place(place), self.operand(*value)),
            ),
            Op::AddressOf(result, place) => (Some(*result), format!("&{}", self.place(place))),
            Op::New(result, class) => (Some(*result), format!("new {class}")),
            Op::NewArray(result, class, length, fill) => {
                let fill = fill
                    .map(|fill| format!(" of {}", self.operand(fill)))
                    .unwrap_or_default();
                (
                    Some(*result),
                    format!("new {class} length {}{fill}", self.operand(*length)),
                )
            }
            Op::NewText(result, _, text) => (Some(*result), format!("{text:?}")),
            Op::Require(test, class) => (
                None,
                format!(
                    "require {} else {}",
                    self.test(*test),
                    class.trim_start_matches("System.")
                ),
            ),
            Op::Assume(test) => (None, format!("assume {}", self.test(*test))),
            Op::Expect(test) => (None, format!("expect {}", self.test(*test))),
            Op::Call(result, callee, arguments) => (
                *result,
                format!("call {callee} [{}]", self.operands(arguments)),
            ),
            Op::Outside(result, effect, name, arguments) => (
                *result,
                format!("outside {effect:?} `{name}` [{}]", self.operands(arguments)),
            ),
        };
        match result {
            Some(result) => format!("{} = {text}", self.local(result)),
            None => text,
        }
    }

    fn exit(&mut self, exit: &Exit) -> String {
        match *exit {
            Exit::Jump(target) => format!("goto b{target}"),
            Exit::Branch(test, yes, no) => format!("if {} then b{yes} else b{no}", self.test(test)),
            Exit::Return(None) => "return".to_owned(),
            Exit::Return(Some(value)) => format!("return {}", self.operand(value)),
            Exit::Throw(exception) => format!("throw {}", self.operand(exception)),
            Exit::Halt => "halt".to_owned(),
        }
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
