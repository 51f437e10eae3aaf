//! The locals that some tests depend on. It steers effort only: no proof rests on it.

use prg_schema::facts::{BlockId, Exit, IntType, Local, Method, Op, Operand, Place, Type};

use super::{Shape, assigned, test_locals, visit_reads};

/// Past this many sweeps, what is still missing is too remote to matter.
const MAX_SWEEPS: usize = 6;

#[derive(Clone)]
pub struct Slice<'p> {
    locals: Vec<bool>,
    fields: Vec<&'p str>,
    has_grown: bool,
}

impl<'p> Slice<'p> {
    pub fn empty(method: &Method) -> Self {
        Self::filled(method, false)
    }

    pub fn filled(method: &Method, is_full: bool) -> Self {
        Self {
            locals: vec![is_full; method.locals.len()],
            fields: Vec::new(),
            has_grown: false,
        }
    }

    pub fn contains(&self, local: Local) -> bool {
        self.locals[local as usize]
    }

    pub fn add(&mut self, local: Local) {
        self.has_grown |= !std::mem::replace(&mut self.locals[local as usize], true);
    }

    /// What is stored to this field joins the slice.
    pub fn add_field(&mut self, field: &'p str) {
        if !self.fields.contains(&field) {
            self.fields.push(field);
            self.has_grown = true;
        }
    }

    pub fn add_test(&mut self, method: &Method, block: BlockId) {
        if let Exit::Branch(test, ..) = &method.blocks[block as usize].exit {
            test_locals(test).for_each(|local| self.add(local));
        }
    }

    /// Adds the comparisons of numbers among the tests of these blocks.
    pub fn add_comparisons(&mut self, method: &Method, blocks: impl Iterator<Item = BlockId>) {
        let is_number =
            |local| matches!(method.locals[local as usize], Type::Int(int) if int != IntType::Bool);
        for block in blocks {
            if matches!(&method.blocks[block as usize].exit, Exit::Branch(test, ..) if test_locals(test).any(is_number))
            {
                self.add_test(method, block);
            }
        }
    }

    /// Adds the tests that lead straight to this block.
    pub fn add_tests_before(&mut self, method: &Method, shape: &Shape, block: BlockId) {
        for &before in &shape.predecessors[block as usize] {
            self.add_test(method, before);
            if let Exit::Jump(_) = method.blocks[before as usize].exit {
                let earlier = &shape.predecessors[before as usize];
                earlier.iter().for_each(|&it| self.add_test(method, it));
            }
        }
    }

    /// Adds what these blocks compute its members from.
    pub fn close(
        &mut self,
        method: &'p Method,
        shape: &Shape,
        blocks: impl DoubleEndedIterator<Item = BlockId> + Clone,
    ) {
        for _ in 0..MAX_SWEEPS {
            self.has_grown = false;
            for block in blocks.clone().rev() {
                for op in method.blocks[block as usize].ops.iter().rev() {
                    if !self.depends_on(op) {
                        continue;
                    }
                    visit_reads(op, |local| self.add(local));
                    match op {
                        Op::Load(_, Place::Field(_, name) | Place::Static(name)) => {
                            self.add_field(name);
                        }
                        // A flag's value says which way the tests before it went.
                        Op::Move(_, Operand::Int(0 | 1)) | Op::Store(_, Operand::Int(0 | 1)) => {
                            self.add_tests_before(method, shape, block);
                        }
                        _ => {}
                    }
                }
            }
            if !self.has_grown {
                return;
            }
        }
    }

    fn depends_on(&self, op: &Op) -> bool {
        match op {
            Op::Store(Place::Field(_, name) | Place::Static(name), _) => {
                self.fields.contains(&&**name)
            }
            Op::Store(Place::Deref(address), _) => self.contains(*address),
            _ => assigned(op).is_some_and(|local| self.contains(local)),
        }
    }
}
