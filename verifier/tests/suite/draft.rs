//! Writes certificates by hand. Every claim is stated by the test, and none comes from a replay.

pub use prg_schema::certificate::Value::{Address, Int, Null, Ref, Unknown};
pub use prg_schema::certificate::*;
pub use prg_schema::facts::*;
pub use prg_schema::source::*;

use prg_schema::cbor;
use prg_schema::digest::Digest;

/// The locals of every drafted method. The first four can hold anything, and serve as parameters.
const LOCALS: [&str; 14] = [
    "a", "b", "c", "d", "i", "j", "k", "flag", "octet", "node", "pointer", "text", "wide", "tiny",
];
pub const A: Local = 0;
pub const B: Local = 1;
pub const C: Local = 2;
pub const D: Local = 3;
pub const I: Local = 4;
pub const J: Local = 5;
pub const K: Local = 6;
pub const FLAG: Local = 7;
pub const OCTET: Local = 8;
pub const NODE: Local = 9;
pub const POINTER: Local = 10;
pub const TEXT: Local = 11;
pub const WIDE: Local = 12;
pub const TINY: Local = 13;

/// The name of the method that holds the head.
pub const MAIN: &str = "Main";

#[derive(Clone)]
pub struct Draft {
    body: Body,
    state: Vec<(Cell, Value)>,
    path: Vec<BlockId>,
    outcomes: Vec<(Name, Outcome)>,
    measure: Option<u32>,
}

/// `stem; while (true) { cycle }`, in blocks 0 and 1.
pub fn looping(stem: impl Into<Vec<Op>>, cycle: impl Into<Vec<Op>>) -> Draft {
    graph(
        [block(stem, Exit::Jump(1)), block(cycle, Exit::Jump(1))],
        [1],
    )
}

/// The operations of the stem, before a loop that does nothing.
pub fn stem(ops: impl Into<Vec<Op>>) -> Draft {
    looping(ops, [])
}

/// A method whose one loop has these blocks, the first of which is its head and the whole path.
pub fn graph<const N: usize>(blocks: impl Into<Vec<Block>>, inside: [BlockId; N]) -> Draft {
    let mut draft = recursive(blocks).path([inside[0]]);
    let the_loop = Loop {
        key: "loop".into(),
        head: inside[0],
        blocks: inside.into(),
        measures: vec![],
    };
    draft.body.facts.methods[0].loops.push(the_loop);
    draft.body.sources[0].loops.push(line(2));
    draft.body.witness.head.loop_index = Some(0);
    draft
}

/// A method whose head is its entry.
pub fn recursive(blocks: impl Into<Vec<Block>>) -> Draft {
    let class = |name: &str, supertypes: &[&str]| Class {
        name: name.into(),
        supertypes: supertypes.iter().map(|it| Name::from(*it)).collect(),
        concrete: name != "Shape",
        immutable: name == "Text",
    };
    let classes = vec![
        class("Error", &[]),
        class("Leaf", &["Shape", "Node"]),
        class("Node", &[]),
        class("Shape", &[]),
        class("Text", &[]),
    ];
    let witness = Witness {
        entry: MAIN.into(),
        arguments: vec![],
        objects: vec![],
        cells: vec![],
        answers: vec![],
        head: Head {
            method: MAIN.into(),
            loop_index: None,
        },
        arrival: 1,
        kept: vec![],
        queries: vec![],
        n_rounds: 1,
    };
    let body = Body {
        facts: Facts {
            classes,
            methods: vec![method(MAIN, 0, blocks)],
        },
        facts_digest: Digest::of(&[]),
        sources: vec![source(MAIN)],
        files: vec![],
        witness,
        steps: vec![],
    };
    Draft {
        body,
        state: vec![],
        path: vec![0],
        outcomes: vec![],
        measure: None,
    }
}

impl Draft {
    /// Changes the body before its steps are written. `Main` is the first method and source.
    pub fn with(mut self, change: impl FnOnce(&mut Body)) -> Self {
        change(&mut self.body);
        self
    }

    /// Passes these to `Main`, as `a`, `b` and so on.
    pub fn arguments<const N: usize>(self, values: [Value; N]) -> Self {
        self.with(|body| {
            body.facts.methods[0].n_parameters = N as u32;
            body.witness.arguments = values.into();
        })
    }

    /// Gives the witness objects of these classes, and passes them to `Main`.
    pub fn objects<const N: usize>(self, classes: [&str; N]) -> Self {
        self.arguments::<N>(std::array::from_fn(|index| Ref(index as u32 + 1)))
            .with(|body| body.witness.objects = classes.map(Name::from).into())
    }

    pub fn cell(self, cell: Cell, value: Value) -> Self {
        self.with(|body| body.witness.cells.push((cell, value)))
    }

    pub fn answer(self, value: Value) -> Self {
        self.answer_writing(value, [])
    }

    pub fn answer_writing(self, value: Value, writes: impl Into<Vec<(Cell, Value)>>) -> Self {
        self.with(|body| {
            body.witness.answers.push(Answer {
                value,
                writes: writes.into(),
            })
        })
    }

    pub fn query(self, name: &str, arguments: impl Into<Vec<Value>>, value: Value) -> Self {
        let query = Query {
            name: name.into(),
            arguments: arguments.into(),
            value,
        };
        self.with(|body| body.witness.queries.push(query))
    }

    pub fn arrival(self, arrival: u32) -> Self {
        self.with(|body| body.witness.arrival = arrival)
    }

    pub fn rounds(self, n_rounds: u32) -> Self {
        self.with(|body| body.witness.n_rounds = n_rounds)
    }

    pub fn method(self, method: Method) -> Self {
        self.with(|body| body.facts.methods.push(method))
    }

    /// Marks a site, on a line of its own.
    pub fn mark(self, method: &str, (block, op): (u32, u32), kind: MarkKind, text: &str) -> Self {
        self.with(|body| {
            let span = line(
                10 + body
                    .sources
                    .iter()
                    .map(|it| it.marks.len() as u32)
                    .sum::<u32>(),
            );
            if body.sources.iter().all(|it| *it.method != *method) {
                body.sources.push(source(method));
            }
            let source = body
                .sources
                .iter_mut()
                .find(|it| *it.method == *method)
                .unwrap();
            source.marks.push(Mark {
                block,
                op,
                kind,
                span,
                text: text.into(),
            });
        })
    }

    /// Adds a measure to the loop, and claims it.
    pub fn measure(mut self, local: Local, direction: Direction, block: BlockId) -> Self {
        let measures = &mut self.body.facts.methods[0].loops[0].measures;
        self.measure = Some(measures.len() as u32);
        measures.push(Measure {
            text: LOCALS[local as usize].into(),
            direction,
            block,
            local,
        });
        self
    }

    /// Keeps a cell, and claims its value at the head.
    pub fn keep(mut self, cell: Cell, value: Value) -> Self {
        self.state.push((cell, value));
        self
    }

    /// Keeps a local of the entry's frame.
    pub fn local(self, local: Local, value: Value) -> Self {
        let frame = self.body.witness.objects.len() as u32 + 1;
        self.keep(Cell(frame, Key::Local(local)), value)
    }

    pub fn path(mut self, path: impl Into<Vec<BlockId>>) -> Self {
        self.path = path.into();
        self
    }

    pub fn outcome(mut self, callee: &str, outcome: Outcome) -> Self {
        self.outcomes.push((callee.into(), outcome));
        self
    }

    /// The steps have these ids: 1 the guard, 2 reachable, 3 branch, 4 back-edge, 5 no progress,
    /// 6 the conclusion, and from 10 the outcomes.
    pub fn body(self) -> Body {
        let Self {
            mut body,
            state,
            path,
            outcomes,
            measure,
        } = self;
        body.facts.methods.sort_by_key(|method| method.name.clone());
        body.sources.sort_by_key(|source| source.method.clone());
        body.witness.kept = state.iter().map(|(cell, _)| cell.clone()).collect();

        let Witness {
            head,
            arrival,
            n_rounds,
            ..
        } = body.witness.clone();
        let mut add = |id, rule, premises: &[u32]| {
            body.steps.push(Step {
                id,
                rule,
                premises: premises.into(),
            })
        };
        add(
            2,
            Rule::Reachable {
                head: head.clone(),
                arrival,
            },
            &[],
        );
        add(3, Rule::Branch { path }, &[2]);
        let mut premises = vec![3];
        for ((callee, outcome), id) in outcomes.into_iter().zip(10..) {
            add(id, Rule::OutcomeProgress { callee, outcome }, &[3]);
            premises.push(id);
        }
        add(5, Rule::ProgressNone { state }, &premises);
        if head.loop_index.is_some() {
            add(
                1,
                Rule::LoopGuard {
                    head: head.clone(),
                    measure,
                },
                &[],
            );
            add(4, Rule::BackedgeNoExit { n_rounds }, &[3]);
            add(6, Rule::Prg001Intro { head }, &[1, 4, 5]);
        } else {
            add(6, Rule::Prg002Intro { head }, &[5]);
        }
        body
    }

    /// Changes the finished body, and recomputes the digests as a forger would.
    pub fn forge(self, change: impl FnOnce(&mut Body)) -> Vec<u8> {
        let mut body = self.body();
        change(&mut body);
        body.facts_digest = Digest::of_value(&body.facts).unwrap();
        cbor::encode(&Certificate::new(body).unwrap()).unwrap()
    }
}

impl From<Draft> for Vec<u8> {
    fn from(draft: Draft) -> Self {
        draft.forge(|_| {})
    }
}

pub fn method(name: &str, n_parameters: u32, blocks: impl Into<Vec<Block>>) -> Method {
    let mut locals = vec![Type::Any; 4];
    locals.extend(
        [
            IntType::I32,
            IntType::I32,
            IntType::I32,
            IntType::Bool,
            IntType::U8,
        ]
        .map(Type::Int),
    );
    locals.extend([
        Type::Ref("Node".into()),
        Type::Address,
        Type::Ref("Text".into()),
    ]);
    locals.extend([IntType::I128, IntType::I8].map(Type::Int));
    Method {
        name: name.into(),
        origin: Origin::Source,
        n_parameters,
        locals,
        blocks: blocks.into(),
        loops: vec![],
    }
}

/// A method without parameters that just returns this.
pub fn returning(name: &str, operand: Operand) -> Method {
    method(name, 0, [block([], Exit::Return(Some(operand)))])
}

fn source(method: &str) -> MethodSource {
    MethodSource {
        method: method.into(),
        title: method.into(),
        path: format!("{method}.cs").into(),
        span: line(1),
        loops: vec![],
        locals: (0..).zip(LOCALS.map(Name::from)).collect(),
        marks: vec![],
    }
}

pub fn line(line: u32) -> Span {
    Span {
        line,
        column: 5,
        end_line: line,
        end_column: 20,
    }
}

pub fn block(ops: impl Into<Vec<Op>>, exit: Exit) -> Block {
    Block {
        ops: ops.into(),
        exit,
        handler: None,
    }
}

pub fn var(local: Local) -> Operand {
    Operand::Local(local)
}

pub fn num(number: i128) -> Operand {
    Operand::Int(number)
}

pub fn set(local: Local, number: i128) -> Op {
    Op::Move(local, num(number))
}

pub fn copy(to: Local, from: Local) -> Op {
    Op::Move(to, var(from))
}

pub fn increment(local: Local) -> Op {
    Op::Binary(local, BinaryOp::Add, var(local), num(1))
}

pub fn equals(local: Local, number: i128) -> Test {
    Test(var(local), Relation::Eq, num(number))
}

/// Makes the replay stuck unless a local has this value.
pub fn assume(local: Local, number: i128) -> Op {
    Op::Assume(equals(local, number))
}

pub fn new(local: Local, class: &str) -> Op {
    Op::New(local, class.into())
}

pub fn new_array(local: Local, length: Operand, fill: Option<Operand>) -> Op {
    Op::NewArray(local, "Node".into(), length, fill)
}

pub fn load(to: Local, object: Local, field: &str) -> Op {
    Op::Load(to, Place::Field(object, field.into()))
}

pub fn store(object: Local, field: &str, operand: Operand) -> Op {
    Op::Store(Place::Field(object, field.into()), operand)
}

pub fn call(
    result: impl Into<Option<Local>>,
    callee: &str,
    arguments: impl Into<Vec<Operand>>,
) -> Op {
    Op::Call(result.into(), callee.into(), arguments.into())
}

/// An outside operation that is named after its effect, and whose result goes to `d`.
pub fn outside(effect: Effect, arguments: impl Into<Vec<Operand>>) -> Op {
    Op::Outside(
        Some(D),
        effect,
        format!("{effect:?}").into(),
        arguments.into(),
    )
}

pub fn field(object: ObjectId, name: &str) -> Cell {
    Cell(object, Key::Field(name.into()))
}

pub fn element(object: ObjectId, index: i128) -> Cell {
    Cell(object, Key::Element(index))
}
