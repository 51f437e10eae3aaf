//! Whatever is lowered is well formed: the cases, the test programs and the catalogue's models.
//!
//! `PRG_CORPUS=FOLDER` checks that folder, too.

use std::collections::BTreeSet;

use prg_frontend::CSharpProgram;
use prg_frontend::symbols::CodeId;
use prg_schema::facts::{
    Block, BlockId, Exit, IntType, Local, Method, Op, Operand, Place, Relation, Test, Type,
};
use prg_schema::program::Program;

use crate::{class, program_at, units_of_m};

#[test]
fn all_facts_are_well_formed() {
    let folders = [
        "../tests/cases".to_owned(),
        "tests/lowering/programs".to_owned(),
    ];
    for folder in folders.into_iter().chain(std::env::var("PRG_CORPUS")) {
        let program = program_at(&folder);
        let facts = program.all_facts();
        assert!(facts.methods.len() > 100, "{folder}");
        assert_none(
            facts
                .methods
                .iter()
                .flat_map(|method| faults(&program, method))
                .collect(),
        );
    }
}

#[test]
fn models_are_well_formed_and_use_only_what_they_declare() {
    let program = class("");
    let symbols = &program.sources.symbols;
    let members: Vec<_> = symbols
        .types()
        .flat_map(|id| symbols.members(id))
        .copied()
        .collect();
    let name = |&member| {
        format!(
            "{}.{}",
            symbols.definition(symbols.owner(member)).name,
            symbols.name(member)
        )
    };
    let declared: BTreeSet<String> = members.iter().map(name).collect();
    let mut found = Vec::new();
    for code in members.iter().flat_map(|&member| {
        symbols
            .member(member)
            .parts()
            .map(move |part| CodeId { member, part })
    }) {
        let method = &program.units_of(code).unwrap()[0].method;
        found.extend(faults(&program, method));
        for op in method.ops() {
            if let Op::Outside(_, _, name, _) = op
                && !declared.contains(&**name)
                && &**name != "default"
            {
                found.push(format!("{}: `{op}` did not resolve", method.name));
            }
        }
    }
    assert_none(found);
}

#[test]
fn a_guessed_type_fits_every_use() {
    for body in [
        "var c = d.Code; char.IsDigit(c); if (c != 'A') c++;",
        "var o = d.Tag; if (o is string s) return; if (o is bool b) return;",
        "d.Find(out var n); n = 5000000000; int m = (int)n;",
    ] {
        let program = class(&format!("void M(Door d) {{ {body} }}"));
        assert_none(faults(&program, &units_of_m(&program)[0].method));
    }
}

fn assert_none(faults: Vec<String>) {
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

fn faults(program: &CSharpProgram, method: &Method) -> Vec<String> {
    let checker = Checker { program, method };
    let mut faults = Vec::new();
    for block in &method.blocks {
        faults.extend(
            block
                .ops
                .iter()
                .filter(|op| !checker.op(op))
                .map(|op| format!("`{op}`")),
        );
        if matches!(block.exit, Exit::Branch(test, ..) if !checker.test(test)) {
            faults.push(format!("`{}`", block.exit));
        }
    }
    let classes = method.locals.iter().filter_map(|ty| {
        if let Type::Ref(class) = ty {
            Some(class)
        } else {
            None
        }
    });
    faults.extend(
        classes
            .filter(|class| program.class(class).is_none())
            .map(|class| format!("class {class}")),
    );
    for found in &method.loops {
        let is_tested = |block: BlockId| {
            found.blocks.contains(&block)
                && matches!(method.blocks[block as usize].exit, Exit::Branch(..))
        };
        if !found.blocks.is_sorted()
            || !found.blocks.contains(&found.head)
            || !found
                .measures
                .iter()
                .all(|measure| is_tested(measure.block))
        {
            faults.push(format!("loop {}", found.key));
        }
    }
    if !is_acyclic_without_back_edges(method) {
        faults.push("a cycle in no loop, or a block that nothing reaches".to_owned());
    }
    let source = program
        .method(&method.name)
        .map(|_| program.source(&method.name));
    let is_described = source.is_some_and(|source| {
        source.iter().all(|source| {
            source.loops.len() == method.loops.len()
                && source
                    .marks
                    .iter()
                    .all(|mark| mark.op as usize <= method.blocks[mark.block as usize].ops.len())
        })
    });
    if !is_described {
        faults.push("its name or side table".to_owned());
    }
    faults
        .into_iter()
        .map(|fault| format!("{}: {fault}", method.name))
        .collect()
}

fn successors(block: &Block) -> Vec<BlockId> {
    let targets = match block.exit {
        Exit::Jump(target) => vec![target],
        Exit::Branch(_, yes, no) => vec![yes, no],
        _ => Vec::new(),
    };
    targets
        .into_iter()
        .chain(block.handler.map(|handler| handler.0))
        .collect()
}

fn is_acyclic_without_back_edges(method: &Method) -> bool {
    let forward = |from: BlockId| {
        let is_back_edge = move |to: BlockId| {
            method
                .loops
                .iter()
                .any(|found| found.head == to && found.blocks.binary_search(&from).is_ok())
        };
        successors(&method.blocks[from as usize])
            .into_iter()
            .filter(move |&to| !is_back_edge(to))
    };
    let mut n_entries = vec![0; method.blocks.len()];
    (0..method.blocks.len() as BlockId)
        .flat_map(forward)
        .for_each(|to| n_entries[to as usize] += 1);
    // A jump into the middle of a loop can be the only way to its head.
    let heads = method
        .loops
        .iter()
        .map(|found| found.head)
        .filter(|&head| n_entries[head as usize] == 0);
    let (mut ready, mut n_sorted): (Vec<BlockId>, _) = (heads.chain([0]).collect(), 0);
    while let Some(block) = ready.pop() {
        n_sorted += 1;
        for to in forward(block) {
            n_entries[to as usize] -= 1;
            ready.extend((n_entries[to as usize] == 0).then_some(to));
        }
    }
    n_sorted == method.blocks.len()
}

struct Checker<'a> {
    program: &'a CSharpProgram,
    method: &'a Method,
}

impl Checker<'_> {
    fn ty(&self, local: Local) -> &Type {
        &self.method.locals[local as usize]
    }

    /// Whether some value of the operand is of this type and, for integers, all are.
    fn fits(&self, operand: Operand, ty: &Type) -> bool {
        match (operand, ty) {
            (_, Type::Any) | (Operand::Null, Type::Ref(_)) => true,
            (Operand::Int(value), Type::Int(int)) => int.range().contains(&value),
            (Operand::Local(local), _) => match (self.ty(local), ty) {
                (Type::Int(held), Type::Int(int)) => {
                    int.range().contains(held.range().start())
                        && int.range().contains(held.range().end())
                }
                (Type::Any, Type::Int(_) | Type::Ref(_))
                | (Type::Ref(_), Type::Ref(_))
                | (Type::Address, Type::Address) => true,
                _ => false,
            },
            _ => false,
        }
    }

    fn is_integer(&self, operand: Operand) -> bool {
        self.fits(operand, &Type::Int(IntType::I128))
    }

    fn test(&self, Test(left, relation, right): Test) -> bool {
        matches!(relation, Relation::Eq | Relation::Ne)
            || (self.is_integer(left) && self.is_integer(right))
    }

    fn place(&self, place: &Place) -> bool {
        let is_object = |local: Local| matches!(self.ty(local), Type::Any | Type::Ref(_));
        match *place {
            Place::Local(_) | Place::Static(_) => true,
            Place::Field(object, _) | Place::Length(object) => is_object(object),
            Place::Element(object, index) => is_object(object) && self.is_integer(index),
            Place::Deref(address) => *self.ty(address) == Type::Address,
        }
    }

    fn op(&self, op: &Op) -> bool {
        let holds_integer = |local: &Local| matches!(self.ty(*local), Type::Int(_));
        match op {
            Op::Move(local, value) => self.fits(*value, self.ty(*local)),
            Op::Convert(local, value) => holds_integer(local) && self.is_integer(*value),
            Op::Binary(local, _, left, right) => {
                holds_integer(local) && self.is_integer(*left) && self.is_integer(*right)
            }
            Op::Compare(local, test) => holds_integer(local) && self.test(*test),
            Op::Load(_, place) | Op::Store(place, _) => self.place(place),
            Op::AddressOf(local, place) => *self.ty(*local) == Type::Address && self.place(place),
            Op::Is(_, _, class) | Op::New(_, class) | Op::NewText(_, class, _) => {
                self.program.class(class).is_some()
            }
            Op::NewArray(_, class, length, _) => {
                self.program.class(class).is_some() && self.is_integer(*length)
            }
            Op::Require(test, class) => self.test(*test) && self.program.class(class).is_some(),
            Op::Assume(test) | Op::Expect(test) => self.test(*test),
            Op::Call(_, callee, arguments) => self.program.method(callee).is_some_and(|callee| {
                callee.method.n_parameters as usize == arguments.len()
                    && arguments
                        .iter()
                        .zip(&callee.method.locals)
                        .all(|(&argument, ty)| self.fits(argument, ty))
            }),
            Op::Outside(..) => true,
        }
    }
}
