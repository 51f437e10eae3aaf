//! A control-flow graph under construction.

use prg_schema::facts::{BlockId, Exit, Local, Op, Type};
use prg_schema::source::MarkKind;

use crate::symbols::MemberId;
use crate::syntax::TextRange;

pub(super) struct Graph {
    pub locals: Vec<Type>,
    pub blocks: Vec<Draft>,
    /// Where operations go. After an exit it is a block that nothing leads to.
    pub current: BlockId,
    /// The handler of the blocks that are entered from now on.
    pub handler: Option<(BlockId, Local)>,
    n_entered: u32,
}

pub(super) struct Draft {
    pub ops: Vec<Op>,
    pub exit: Exit,
    pub handler: Option<(BlockId, Local)>,
    pub marks: Vec<DraftMark>,
    /// When it was entered. A statement's blocks are a range of this order.
    pub order: u32,
    /// Where control goes after the `finally` blocks that this block jumps to.
    pub destination: Option<Destination>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Block(BlockId),
    Caller,
}

/// A mark whose text is made only when it is asked for.
#[derive(Clone)]
pub(super) struct DraftMark {
    pub op: u32,
    pub kind: MarkKind,
    pub range: TextRange,
    pub wording: Wording,
}

#[derive(Clone, Copy)]
pub(super) enum Wording {
    /// The marked code itself.
    Code,
    /// The code after a `!`, in parentheses if the flag is set.
    Negated(bool),
    /// The code after `return`.
    Returned,
    Other(TextRange),
    /// The name of this member.
    Member(MemberId),
    Fixed(&'static str),
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            locals: Vec::new(),
            blocks: Vec::new(),
            current: 0,
            handler: None,
            n_entered: 0,
        };
        graph.enter_new_block();
        graph
    }

    pub fn local(&mut self, ty: Type) -> Local {
        self.locals.push(ty);
        (self.locals.len() - 1) as Local
    }

    pub fn block(&mut self) -> BlockId {
        self.blocks.push(Draft {
            ops: Vec::new(),
            exit: Exit::Halt,
            handler: None,
            marks: Vec::new(),
            order: u32::MAX,
            destination: None,
        });
        (self.blocks.len() - 1) as BlockId
    }

    /// The order of the next block to be entered.
    pub fn order(&self) -> u32 {
        self.n_entered
    }

    pub fn was_entered(&self, block: BlockId) -> bool {
        self.blocks[block as usize].order != u32::MAX
    }

    pub fn draft(&mut self) -> &mut Draft {
        &mut self.blocks[self.current as usize]
    }

    /// Starts to fill a block. The one before it stays as it is.
    pub fn enter(&mut self, block: BlockId) {
        self.current = block;
        (self.draft().order, self.draft().handler) = (self.n_entered, self.handler);
        self.n_entered += 1;
    }

    pub fn enter_new_block(&mut self) {
        let block = self.block();
        self.enter(block);
    }

    /// Ends the current block with a jump to this one, and starts to fill that.
    pub fn continue_in(&mut self, block: BlockId) {
        self.close(Exit::Jump(block));
        self.enter(block);
    }

    pub fn split(&mut self) -> BlockId {
        let block = self.block();
        self.continue_in(block);
        block
    }

    pub fn emit(&mut self, op: Op) {
        self.draft().ops.push(op);
    }

    /// Ends the current block. The caller enters another.
    pub fn close(&mut self, exit: Exit) {
        self.draft().exit = exit;
    }

    /// Ends the current block, and goes on in code that nothing reaches.
    pub fn stop(&mut self, exit: Exit) {
        self.close(exit);
        self.enter_new_block();
    }

    /// Marks the next operation.
    pub fn mark(&mut self, kind: MarkKind, range: TextRange, wording: Wording) {
        let draft = self.draft();
        draft.marks.push(DraftMark {
            op: draft.ops.len() as u32,
            kind,
            range,
            wording,
        });
    }
}

impl Draft {
    pub fn can_throw(&self) -> bool {
        matches!(self.exit, Exit::Throw(_))
            || self
                .ops
                .iter()
                .any(|op| matches!(op, Op::Require(..) | Op::Call(..) | Op::Outside(..)))
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        let targets = match self.exit {
            Exit::Jump(target) => [Some(target), None],
            Exit::Branch(_, yes, no) => [Some(yes), Some(no)],
            _ => [None, None],
        };
        targets
            .into_iter()
            .chain([self.handler.map(|handler| handler.0)])
            .flatten()
    }

    pub fn retarget(&mut self, new: impl Fn(BlockId) -> BlockId) {
        match &mut self.exit {
            Exit::Jump(target) => *target = new(*target),
            Exit::Branch(_, yes, no) => (*yes, *no) = (new(*yes), new(*no)),
            _ => {}
        }
        if let Some((handler, _)) = &mut self.handler {
            *handler = new(*handler);
        }
    }
}
