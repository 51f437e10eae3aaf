//! Builds a method block by block, for facts that come from a description and not from C#.

use prg_schema::facts::{Block, BlockId, Exit, Local, Method, Name, Op, Origin, Test, Type};

pub(crate) struct Builder {
    pub method: Method,
    /// The block that takes the next operation.
    pub current: BlockId,
}

impl Builder {
    pub fn new(name: Name, origin: Origin, parameters: Vec<Type>) -> Self {
        let method = Method {
            name,
            origin,
            n_parameters: parameters.len() as u32,
            locals: parameters,
            blocks: Vec::new(),
            loops: Vec::new(),
        };
        let mut builder = Self { method, current: 0 };
        builder.new_block();
        builder
    }

    pub fn new_local(&mut self, ty: Type) -> Local {
        self.method.locals.push(ty);
        self.method.locals.len() as Local - 1
    }

    /// The block halts until it is given an exit.
    pub fn new_block(&mut self) -> BlockId {
        self.method.blocks.push(Block {
            ops: Vec::new(),
            exit: Exit::Halt,
            handler: None,
        });
        self.method.blocks.len() as BlockId - 1
    }

    pub fn block(&mut self) -> &mut Block {
        &mut self.method.blocks[self.current as usize]
    }

    pub fn push(&mut self, op: Op) {
        self.block().ops.push(op);
    }

    /// Adds an operation whose result goes to a new local.
    pub fn define(&mut self, ty: Type, op: impl FnOnce(Local) -> Op) -> Local {
        let local = self.new_local(ty);
        self.push(op(local));
        local
    }

    pub fn exit(&mut self, exit: Exit) {
        self.block().exit = exit;
    }

    pub fn enter(&mut self, block: BlockId) {
        self.exit(Exit::Jump(block));
        self.current = block;
    }

    /// Goes on where the test holds, and gives the block for where it does not.
    pub fn branch(&mut self, test: Test) -> BlockId {
        let (holds, fails) = (self.new_block(), self.new_block());
        self.exit(Exit::Branch(test, holds, fails));
        self.current = holds;
        fails
    }
}
