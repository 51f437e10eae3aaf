//! Small generated loops: their facts, and an interpreter that shares nothing with the product.

use prg_schema::certificate::{Head, Outcome};
use prg_schema::digest::Digest;
use prg_schema::facts::*;
use prg_schema::program::{FieldHints, Program, Unit};
use prg_schema::source::{MethodSource, Span};
use quickcheck::{Arbitrary, Gen};

pub const MAIN: &str = "Main";
/// Adds 1, but not beyond `TOP`.
pub const NEXT: &str = "Next";
/// Every variable stays in 0 to this, so that all runs can be tried.
const TOP: i128 = 3;
const GUARD: BlockId = 1;

/// The values of the three variables, which are the parameters.
pub type State = [i128; 3];

/// `while (v0 < TOP) { statements }`
#[derive(Clone, Debug)]
pub struct Source(pub Vec<Statement>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement {
    Set(Local, i128),
    Copy(Local, Local),
    Advance(Local),
    ContinueIf(Local, i128),
    BreakIf(Local, i128),
}

/// One pass that came back to the head.
pub struct Round {
    pub end: State,
    pub path: Vec<BlockId>,
    /// The outcome of each call of `NEXT`.
    pub outcomes: Vec<Outcome>,
}

pub struct Lowered([Unit; 2]);

pub fn head() -> Head {
    Head {
        method: MAIN.into(),
        loop_index: Some(0),
    }
}

pub fn all_states() -> impl Iterator<Item = State> {
    let size = TOP + 1;
    (0..size.pow(3)).map(move |it| [it % size, it / size % size, it / size / size])
}

impl Source {
    pub fn round(&self, mut state: State) -> Option<Round> {
        let (mut path, mut outcomes) = (vec![GUARD], vec![]);
        if state[0] == TOP {
            return None;
        }
        for (statement, block) in self.0.iter().zip(GUARD + 1..) {
            path.push(block);
            match *statement {
                Statement::Set(to, number) => state[to as usize] = number,
                Statement::Copy(to, from) => state[to as usize] = state[from as usize],
                Statement::Advance(it) => {
                    state[it as usize] = TOP.min(state[it as usize] + 1);
                    outcomes.push(Outcome::Positive);
                }
                Statement::ContinueIf(it, number) if state[it as usize] == number => break,
                Statement::BreakIf(it, number) if state[it as usize] == number => return None,
                Statement::ContinueIf(..) | Statement::BreakIf(..) => {}
            }
        }
        Some(Round {
            end: state,
            path,
            outcomes,
        })
    }

    /// A run with more rounds than there are states has repeated one.
    pub fn always_ends(&self) -> bool {
        let run = |start| all_states().try_fold(start, |state, _| Some(self.round(state)?.end));
        all_states().all(|start| run(start).is_none())
    }

    /// Each statement is one block, so loops of one length differ only inside their blocks.
    pub fn lower(&self, first_line: u32) -> Lowered {
        let end = GUARD + 1 + self.0.len() as BlockId;
        let ranges = (0..3).flat_map(|it| {
            [
                at_most(Operand::Int(0), Operand::Local(it)),
                at_most(Operand::Local(it), Operand::Int(TOP)),
            ]
        });
        let mut blocks = vec![
            block(ranges.collect(), Exit::Jump(GUARD)),
            block(
                vec![],
                Exit::Branch(test(0, Relation::Lt, TOP), GUARD + 1, end),
            ),
        ];
        for (statement, next) in self.0.iter().zip(GUARD + 2..) {
            let next = if next == end { GUARD } else { next };
            let only = |op| block(vec![op], Exit::Jump(next));
            let leave = |it, number, to| {
                block(
                    vec![],
                    Exit::Branch(test(it, Relation::Eq, number), to, next),
                )
            };
            blocks.push(match *statement {
                Statement::Set(to, number) => only(Op::Move(to, Operand::Int(number))),
                Statement::Copy(to, from) => only(Op::Move(to, Operand::Local(from))),
                Statement::Advance(it) => {
                    only(Op::Call(Some(it), NEXT.into(), vec![Operand::Local(it)]))
                }
                Statement::ContinueIf(it, number) => leave(it, number, GUARD),
                Statement::BreakIf(it, number) => leave(it, number, end),
            });
        }
        blocks.push(block(vec![], Exit::Return(None)));
        let measure = Measure {
            text: "v0".into(),
            direction: Direction::Increase,
            block: GUARD,
            local: 0,
        };
        let the_loop = Loop {
            key: "while".into(),
            head: GUARD,
            blocks: (GUARD..end).collect(),
            measures: vec![measure],
        };

        let add = Op::Binary(0, BinaryOp::Add, Operand::Local(0), Operand::Int(1));
        let next = vec![
            block(vec![], Exit::Branch(test(0, Relation::Lt, TOP), 1, 2)),
            block(vec![add], Exit::Jump(2)),
            block(vec![], Exit::Return(Some(Operand::Local(0)))),
        ];
        Lowered([
            unit(MAIN, 3, blocks, vec![the_loop], first_line),
            unit(NEXT, 1, next, vec![], first_line + 20),
        ])
    }
}

fn test(local: Local, relation: Relation, number: i128) -> Test {
    Test(Operand::Local(local), relation, Operand::Int(number))
}

fn at_most(left: Operand, right: Operand) -> Op {
    Op::Assume(Test(left, Relation::Le, right))
}

fn block(ops: Vec<Op>, exit: Exit) -> Block {
    Block {
        ops,
        exit,
        handler: None,
    }
}

fn unit(name: &str, n_parameters: u32, blocks: Vec<Block>, loops: Vec<Loop>, line: u32) -> Unit {
    let span = Span {
        line,
        column: 1,
        end_line: line,
        end_column: 9,
    };
    let source = MethodSource {
        method: name.into(),
        title: name.into(),
        path: "Generated.cs".into(),
        span,
        loops: vec![span; loops.len()],
        locals: vec![],
        marks: vec![],
    };
    let locals = vec![Type::Int(IntType::I32); n_parameters as usize];
    let method = Method {
        name: name.into(),
        origin: Origin::Source,
        n_parameters,
        locals,
        blocks,
        loops,
    };
    Unit {
        method,
        source: Some(source),
        hints: Default::default(),
    }
}

impl Lowered {
    pub fn methods(&self) -> Vec<Method> {
        self.0.iter().map(|unit| unit.method.clone()).collect()
    }

    pub fn sources(&self) -> Vec<MethodSource> {
        self.0
            .iter()
            .filter_map(|unit| unit.source.clone())
            .collect()
    }
}

impl Program for Lowered {
    fn method(&self, name: &str) -> Option<&Unit> {
        self.0.iter().find(|unit| *unit.method.name == *name)
    }

    fn class(&self, _: &str) -> Option<&Class> {
        None
    }

    fn classes_of(&self, _: &str) -> Vec<Name> {
        vec![]
    }

    fn writers(&self, _: &str) -> Option<Vec<Name>> {
        None
    }

    fn field(&self, _: &str) -> FieldHints {
        FieldHints::default()
    }

    fn file_digest(&self, _: &str) -> Option<Digest> {
        None
    }
}

impl Arbitrary for Statement {
    fn arbitrary(random: &mut Gen) -> Self {
        let mut below =
            |bound: u32| u32::from(*random.choose(&Vec::from_iter(0..bound as u8)).unwrap());
        let (local, number) = (below(3), below(TOP as u32 + 1).into());
        match below(7) {
            0 => Self::Set(local, number),
            1 | 2 => Self::Copy(local, below(3)),
            3 => Self::Advance(0),
            4 => Self::Advance(local),
            5 => Self::ContinueIf(local, number),
            _ => Self::BreakIf(local, number),
        }
    }
}

impl Arbitrary for Source {
    fn arbitrary(random: &mut Gen) -> Self {
        let length = *random.choose(&[2, 3, 4, 5]).unwrap();
        Self((0..length).map(|_| Statement::arbitrary(random)).collect())
    }
}
