//! Random loops over three 8-bit variables: their C# text, and what really happens when they run.

use std::fmt::Write;

use quickcheck::{Arbitrary, Gen};

pub type Values = [i32; 3];

#[derive(Clone, Debug)]
pub struct Loop {
    is_signed: bool,
    /// Whether the variables are fields, so that helpers can move them.
    in_fields: bool,
    before: Vec<Statement>,
    guard: Test,
    body: Vec<Statement>,
}

#[derive(Clone, Debug)]
enum Statement {
    Assign(usize, Term, &'static str, Term),
    If(Test, Vec<Statement>, Vec<Statement>),
    While(Test, Vec<Statement>),
    /// Swallows a division by zero.
    Try(Vec<Statement>),
    Helper(Vec<Statement>),
    /// A `break` or `continue` of the outer loop.
    Jump(Test, bool),
}

#[derive(Clone, Copy, Debug)]
enum Term {
    Variable(usize),
    Constant(i32),
}

#[derive(Clone, Copy, Debug)]
struct Test(Term, &'static str, Term);

/// Why statements did not run to their end.
enum Stop {
    Break,
    Continue,
    Thrown,
    InnerLoopHangs,
}

fn pick<T: Copy>(random: &mut Gen, items: &[T]) -> T {
    *random.choose(items).unwrap()
}

fn term(random: &mut Gen) -> Term {
    match pick(random, &[0, 1, 2, 3, 3]) {
        3 => Term::Constant(pick(random, &[0, 1, 1, 1, 2, 2, 3, 100, 127])),
        variable => Term::Variable(variable),
    }
}

fn test(random: &mut Gen) -> Test {
    let relation = pick(random, &["<", "<", ">", ">", "<=", ">=", "!=", "=="]);
    Test(
        Term::Variable(pick(random, &[0, 0, 1, 2])),
        relation,
        term(random),
    )
}

fn statements(random: &mut Gen, depth: u32, may_jump: bool) -> Vec<Statement> {
    let n_statements = pick(random, &[1, 1, 2, 3]);
    let statement = |_| match pick(random, &[0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 5]) {
        1 if depth > 0 => Statement::If(
            test(random),
            statements(random, depth - 1, may_jump),
            statements(random, depth - 1, may_jump),
        ),
        2 if depth > 0 => Statement::While(test(random), statements(random, depth - 1, false)),
        3 if depth > 0 => Statement::Try(statements(random, depth - 1, may_jump)),
        4 if depth > 0 => Statement::Helper(statements(random, depth - 1, false)),
        5 if may_jump => Statement::Jump(test(random), pick(random, &[true, true, false])),
        _ => {
            let target = pick(random, &[0, 0, 1, 2]);
            let other = term(random);
            let left = pick(
                random,
                &[Term::Variable(target), Term::Variable(target), other],
            );
            let op = pick(
                random,
                &[
                    "+", "+", "+", "-", "-", "-", "*", "/", "%", "&", "|", "^", ">>",
                ],
            );
            let right = match term(random) {
                Term::Constant(0) => Term::Constant(1),
                right => right,
            };
            Statement::Assign(target, left, op, right)
        }
    };
    (0..n_statements).map(statement).collect()
}

impl Arbitrary for Loop {
    fn arbitrary(random: &mut Gen) -> Self {
        Self {
            is_signed: bool::arbitrary(random),
            in_fields: bool::arbitrary(random),
            before: statements(random, 0, false),
            guard: test(random),
            body: statements(random, 2, true),
        }
    }
}

impl Loop {
    /// The loop is on line 2.
    pub fn text(&self) -> String {
        let ty = self.type_name();
        let (fields, parameters) = match self.in_fields {
            true => (format!("{ty} v0, v1, v2;"), String::new()),
            false => (String::new(), format!("{ty} v0, {ty} v1, {ty} v2")),
        };
        let mut helpers = Vec::new();
        let [before, body] = [&self.before, &self.body].map(|it| self.block(it, &mut helpers));
        let (guard, helpers) = (self.guard.text(), helpers.concat());
        format!(
            "class C {{ {fields} void M({parameters}) {{ {before}\nwhile ({guard})\n{body} }}\n{helpers} }}"
        )
    }

    /// Whether the loop comes back to its head in a state that it was in before.
    pub fn hangs(&self, start: Values) -> bool {
        let mut values = start.map(|it| self.wrap(it));
        self.run(&self.before, &mut values).is_ok()
            && matches!(self.repeat(self.guard, &self.body, &mut values), Ok(true))
    }

    fn type_name(&self) -> &'static str {
        if self.is_signed { "sbyte" } else { "byte" }
    }

    fn wrap(&self, value: i32) -> i32 {
        if self.is_signed {
            (value as i8).into()
        } else {
            (value as u8).into()
        }
    }

    fn block(&self, statements: &[Statement], helpers: &mut Vec<String>) -> String {
        let mut text = String::from("{ ");
        for statement in statements {
            let mut block = |it: &[Statement]| self.block(it, helpers);
            match statement {
                Statement::Assign(target, left, op, right) => {
                    write!(
                        text,
                        "v{target} = unchecked(({})({} {op} {}));",
                        self.type_name(),
                        left.text(),
                        right.text()
                    )
                }
                Statement::If(test, then, otherwise) => {
                    write!(
                        text,
                        "if ({}) {} else {}",
                        test.text(),
                        block(then),
                        block(otherwise)
                    )
                }
                Statement::While(test, body) => {
                    write!(text, "while ({}) {}", test.text(), block(body))
                }
                Statement::Try(body) => write!(text, "try {} catch {{ }}", block(body)),
                Statement::Jump(test, true) => write!(text, "if ({}) break;", test.text()),
                Statement::Jump(test, false) => write!(text, "if ({}) continue;", test.text()),
                Statement::Helper(body) => {
                    let (body, number) = (block(body), helpers.len());
                    let lent = |ty| {
                        (0..3)
                            .map(|it| format!("ref {ty} v{it}"))
                            .collect::<Vec<_>>()
                            .join(", ")
                    };
                    let [parameters, arguments] = [self.type_name(), ""].map(|ty| {
                        if self.in_fields {
                            String::new()
                        } else {
                            lent(ty)
                        }
                    });
                    helpers.push(format!("void H{number}({parameters}) {body}\n"));
                    write!(text, "H{number}({arguments});")
                }
            }
            .unwrap();
        }
        text + " }"
    }

    /// Runs a loop, and tells whether it is endless, by Brent's method.
    fn repeat(&self, guard: Test, body: &[Statement], values: &mut Values) -> Result<bool, Stop> {
        let mut seen = *values;
        for n_passes in 1_u32.. {
            if !guard.holds(values) {
                break;
            }
            match self.run(body, values) {
                Ok(()) | Err(Stop::Continue) => {}
                Err(Stop::Break) => break,
                Err(stop) => return Err(stop),
            }
            if *values == seen {
                return Ok(true);
            }
            if n_passes.is_power_of_two() {
                seen = *values;
            }
        }
        Ok(false)
    }

    fn run(&self, statements: &[Statement], values: &mut Values) -> Result<(), Stop> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Assign(target, left, op, right) => {
                let (left, right) = (left.value(values), right.value(values));
                values[*target] = self.wrap(match *op {
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left * right,
                    "/" => left.checked_div(right).ok_or(Stop::Thrown)?,
                    "%" => left.checked_rem(right).ok_or(Stop::Thrown)?,
                    "&" => left & right,
                    "|" => left | right,
                    "^" => left ^ right,
                    _ => left >> (right & 31),
                });
                Ok(())
            }
            Statement::If(test, then, otherwise) => {
                self.run(if test.holds(values) { then } else { otherwise }, values)
            }
            Statement::While(test, body) => match self.repeat(*test, body, values)? {
                true => Err(Stop::InnerLoopHangs),
                false => Ok(()),
            },
            Statement::Try(body) => match self.run(body, values) {
                Err(Stop::Thrown) => Ok(()),
                outcome => outcome,
            },
            Statement::Helper(body) => self.run(body, values),
            Statement::Jump(test, _) if !test.holds(values) => Ok(()),
            Statement::Jump(_, true) => Err(Stop::Break),
            Statement::Jump(_, false) => Err(Stop::Continue),
        })
    }
}

impl Term {
    fn text(self) -> String {
        match self {
            Self::Variable(variable) => format!("v{variable}"),
            Self::Constant(value) => value.to_string(),
        }
    }

    fn value(self, values: &Values) -> i32 {
        match self {
            Self::Variable(variable) => values[variable],
            Self::Constant(value) => value,
        }
    }
}

impl Test {
    fn text(self) -> String {
        format!("{} {} {}", self.0.text(), self.1, self.2.text())
    }

    fn holds(self, values: &Values) -> bool {
        let (left, right) = (self.0.value(values), self.2.value(values));
        match self.1 {
            "<" => left < right,
            ">" => left > right,
            "<=" => left <= right,
            ">=" => left >= right,
            "!=" => left != right,
            _ => left == right,
        }
    }
}
