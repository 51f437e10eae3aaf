//! The locals that an operation reads and assigns, and the blocks that follow a block.

use prg_schema::facts::{Block, BlockId, Exit, Local, Op, Operand, Place, Test};

pub fn local_of(operand: &Operand) -> Option<Local> {
    match operand {
        Operand::Local(local) => Some(*local),
        Operand::Int(_) | Operand::Null => None,
    }
}

pub fn test_locals(test: &Test) -> impl Iterator<Item = Local> {
    local_of(&test.0).into_iter().chain(local_of(&test.2))
}

pub fn assigned(op: &Op) -> Option<Local> {
    match op {
        Op::Move(local, _)
        | Op::Convert(local, _)
        | Op::Binary(local, ..)
        | Op::Compare(local, _)
        | Op::Is(local, ..)
        | Op::Load(local, _)
        | Op::Store(Place::Local(local), _)
        | Op::AddressOf(local, _)
        | Op::New(local, _)
        | Op::NewArray(local, ..)
        | Op::NewText(local, ..) => Some(*local),
        Op::Call(result, ..) | Op::Outside(result, ..) => *result,
        Op::Store(..) | Op::Require(..) | Op::Assume(_) | Op::Expect(_) => None,
    }
}

pub fn visit_reads(op: &Op, mut visit: impl FnMut(Local)) {
    let place = match op {
        Op::Store(Place::Local(_), _) => None,
        Op::Load(_, place) | Op::Store(place, _) | Op::AddressOf(_, place) => Some(place),
        _ => None,
    };
    match place {
        Some(Place::Local(it) | Place::Field(it, _) | Place::Length(it) | Place::Deref(it)) => {
            visit(*it);
        }
        Some(Place::Element(array, index)) => {
            visit(*array);
            local_of(index).into_iter().for_each(&mut visit);
        }
        Some(Place::Static(_)) | None => {}
    }
    match op {
        Op::Move(_, operand)
        | Op::Convert(_, operand)
        | Op::Is(_, operand, _)
        | Op::Store(_, operand)
        | Op::NewArray(_, _, operand, _) => local_of(operand).into_iter().for_each(visit),
        Op::Binary(_, _, left, right) => {
            [left, right]
                .into_iter()
                .filter_map(local_of)
                .for_each(visit);
        }
        Op::Compare(_, test) | Op::Require(test, _) | Op::Assume(test) => {
            test_locals(test).for_each(visit);
        }
        Op::Call(_, _, arguments) | Op::Outside(_, _, _, arguments) => {
            arguments.iter().filter_map(local_of).for_each(visit);
        }
        Op::Load(..) | Op::AddressOf(..) | Op::New(..) | Op::NewText(..) | Op::Expect(_) => {}
    }
}

pub(super) fn visit_exit_reads(exit: &Exit, visit: impl FnMut(Local)) {
    match exit {
        Exit::Branch(test, ..) => test_locals(test).for_each(visit),
        Exit::Return(Some(operand)) | Exit::Throw(operand) => {
            local_of(operand).into_iter().for_each(visit);
        }
        Exit::Jump(_) | Exit::Return(None) | Exit::Halt => {}
    }
}

/// Where an exit goes, other than by an exception.
pub fn targets(exit: &Exit) -> impl Iterator<Item = BlockId> {
    let blocks = match *exit {
        Exit::Jump(next) => [Some(next), None],
        Exit::Branch(_, then, otherwise) => [Some(then), Some(otherwise)],
        Exit::Return(_) | Exit::Throw(_) | Exit::Halt => [None, None],
    };
    blocks.into_iter().flatten()
}

/// The handler is among them.
pub fn successors(block: &Block) -> impl Iterator<Item = BlockId> {
    targets(&block.exit).chain(block.handler.map(|handler| handler.0))
}
