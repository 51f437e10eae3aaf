//! Makes a graph compact without changing what it does: every reader pays for each block and local.

use prg_schema::facts::{BlockId, Exit, Local, Op, Operand, Place, Test, Type};

use super::graph::{Draft, Graph};
use super::measures::FoundLoop;

/// How many passed checks a block remembers, so that it need not repeat them.
const MAX_REMEMBERED_CHECKS: usize = 16;

/// Drops the handlers that nothing can use, and tells which blocks the entry then reaches.
pub(super) fn reachable(blocks: &mut [Draft]) -> Vec<bool> {
    let mut is_reachable = vec![false; blocks.len()];
    let mut pending = vec![0];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reachable[id as usize], true) {
            let block = &mut blocks[id as usize];
            block.handler = block.handler.filter(|_| block.can_throw());
            pending.extend(block.successors());
        }
    }
    is_reachable
}

/// Skips empty blocks, joins straight lines, and numbers what is left in the order of the source.
pub(super) fn compact_blocks(graph: &mut Graph, mut is_live: Vec<bool>, loops: &mut [FoundLoop]) {
    let blocks = &mut graph.blocks;
    let mut is_pinned = vec![false; blocks.len()];
    is_pinned[0] = true;
    loops
        .iter()
        .for_each(|found| is_pinned[found.head as usize] = true);
    let mut ordered: Vec<usize> = (0..blocks.len()).filter(|&id| is_live[id]).collect();
    ordered.sort_by_key(|&id| blocks[id].order);

    // A pass from the end resolves each chain of jumps forwards. A block that jumps back is kept.
    let mut forwarded: Vec<BlockId> = (0..blocks.len() as BlockId).collect();
    for &id in ordered.iter().rev() {
        if let Draft {
            exit: Exit::Jump(target),
            ops,
            marks,
            order,
            ..
        } = &blocks[id]
            && ops.is_empty()
            && marks.is_empty()
            && !is_pinned[id]
            && (is_pinned[*target as usize] || blocks[*target as usize].order > *order)
        {
            (forwarded[id], is_live[id]) = (forwarded[*target as usize], false);
        }
    }
    let mut n_entries = vec![0u32; blocks.len()];
    for &id in ordered.iter().filter(|&&id| is_live[id]) {
        blocks[id].retarget(|target| forwarded[target as usize]);
        blocks[id]
            .successors()
            .for_each(|target| n_entries[target as usize] += 1);
    }

    let mut new_ids = vec![BlockId::MAX; blocks.len()];
    let mut kept: Vec<Draft> = Vec::with_capacity(ordered.len());
    for &id in &ordered {
        if !is_live[id] || new_ids[id] != BlockId::MAX {
            continue;
        }
        new_ids[id] = kept.len() as BlockId;
        let mut block = take(&mut blocks[id]);
        while let Exit::Jump(next) = block.exit
            && let next = next as usize
            && n_entries[next] == 1
            && !is_pinned[next]
            && new_ids[next] == BlockId::MAX
            && blocks[next].handler == block.handler
        {
            new_ids[next] = new_ids[id];
            let mut next = take(&mut blocks[next]);
            next.marks
                .iter_mut()
                .for_each(|mark| mark.op += block.ops.len() as u32);
            block.ops.append(&mut next.ops);
            block.marks.append(&mut next.marks);
            block.exit = next.exit;
        }
        kept.push(block);
    }
    kept.iter_mut()
        .for_each(|block| block.retarget(|target| new_ids[target as usize]));
    *blocks = kept;
    for found in loops {
        found.head = new_ids[found.head as usize];
        found.blocks.retain(|&block| is_live[block as usize]);
        found
            .blocks
            .iter_mut()
            .for_each(|block| *block = new_ids[*block as usize]);
        found.blocks.sort_unstable();
        found.blocks.dedup();
        found
            .measures
            .iter_mut()
            .for_each(|measure| measure.block = new_ids[measure.block as usize]);
    }
}

fn take(block: &mut Draft) -> Draft {
    Draft {
        ops: std::mem::take(&mut block.ops),
        marks: std::mem::take(&mut block.marks),
        exit: std::mem::replace(&mut block.exit, Exit::Halt),
        ..*block
    }
}

/// Drops needless operations and unused locals. Gives each local's new number.
pub(super) fn compact_locals(
    graph: &mut Graph,
    n_parameters: u32,
    loops: &mut [FoundLoop],
) -> Vec<Option<Local>> {
    let mut n_uses = vec![0u32; graph.locals.len()];
    let mut is_aliased = vec![false; graph.locals.len()];
    for block in &mut graph.blocks {
        for op in &block.ops {
            if let Op::AddressOf(_, Place::Local(local)) = op {
                is_aliased[*local as usize] = true;
            }
        }
        visit_block(block, &mut |local| n_uses[*local as usize] += 1);
    }
    // A parameter or a measure is used by more than the operations.
    let measures = loops
        .iter()
        .flat_map(|found| &found.measures)
        .map(|measure| measure.local);
    (0..n_parameters)
        .chain(measures)
        .for_each(|local| n_uses[local as usize] += 3);
    for block in &mut graph.blocks {
        compact_ops(block, &graph.locals, &mut n_uses, &is_aliased);
    }

    let mut next = 0..;
    let numbers: Vec<Option<Local>> = n_uses
        .iter()
        .map(|&n_uses| if n_uses > 0 { next.next() } else { None })
        .collect();
    let mut renumber = |local: &mut Local| *local = numbers[*local as usize].unwrap_or(*local);
    graph
        .blocks
        .iter_mut()
        .for_each(|block| visit_block(block, &mut renumber));
    loops
        .iter_mut()
        .flat_map(|found| &mut found.measures)
        .for_each(|measure| renumber(&mut measure.local));
    let mut is_used = numbers.iter().map(Option::is_some);
    graph.locals.retain(|_| is_used.next() == Some(true));
    numbers
}

/// Drops a check that was just passed, and a move from a local that exists only to be moved.
fn compact_ops(block: &mut Draft, locals: &[Type], n_uses: &mut [u32], is_aliased: &[bool]) {
    let is_stable =
        |operand| !matches!(operand, Operand::Local(local) if is_aliased[local as usize]);
    let (mut checked, mut n_kept): (Vec<Test>, usize) = (Vec::new(), 0);
    let mut marks = block.marks.iter_mut().peekable();
    for index in 0..block.ops.len() {
        while let Some(mark) = marks.next_if(|mark| mark.op as usize == index) {
            mark.op = n_kept as u32;
        }
        let (before, rest) = block.ops.split_at_mut(index);
        let written = result_of(&mut rest[0]).map(|local| Operand::Local(*local));
        checked.retain(|test| Some(test.0) != written && Some(test.2) != written);
        match rest[0] {
            Op::Require(test, _) if checked.contains(&test) => continue,
            Op::Require(test, _)
                if is_stable(test.0)
                    && is_stable(test.2)
                    && checked.len() < MAX_REMEMBERED_CHECKS =>
            {
                checked.push(test);
            }
            Op::Move(to, Operand::Local(from))
                if n_uses[from as usize] == 2 && locals[to as usize] == locals[from as usize] =>
            {
                if let Some(result) = before[..n_kept]
                    .last_mut()
                    .and_then(result_of)
                    .filter(|result| **result == from)
                {
                    (*result, n_uses[from as usize]) = (to, 0);
                    continue;
                }
            }
            _ => {}
        }
        block.ops.swap(n_kept, index);
        n_kept += 1;
    }
    marks.for_each(|mark| mark.op = n_kept as u32);
    block.ops.truncate(n_kept);
}

fn result_of(op: &mut Op) -> Option<&mut Local> {
    match op {
        Op::Move(result, _)
        | Op::Convert(result, _)
        | Op::Binary(result, ..)
        | Op::Compare(result, _)
        | Op::Is(result, ..)
        | Op::Load(result, _)
        | Op::AddressOf(result, _)
        | Op::New(result, _)
        | Op::NewArray(result, ..)
        | Op::NewText(result, ..) => Some(result),
        Op::Call(result, ..) | Op::Outside(result, ..) => result.as_mut(),
        Op::Store(..) | Op::Require(..) | Op::Assume(_) | Op::Expect(_) => None,
    }
}

fn visit_block(block: &mut Draft, visit: &mut impl FnMut(&mut Local)) {
    for op in &mut block.ops {
        result_of(op).map(&mut *visit);
        match op {
            Op::Move(_, operand) | Op::Convert(_, operand) | Op::Is(_, operand, _) => {
                visit_operands([operand], visit)
            }
            Op::Binary(_, _, left, right)
            | Op::Compare(_, Test(left, _, right))
            | Op::Require(Test(left, _, right), _)
            | Op::Assume(Test(left, _, right))
            | Op::Expect(Test(left, _, right)) => visit_operands([left, right], visit),
            Op::Load(_, place) | Op::AddressOf(_, place) => visit_place(place, visit),
            Op::Store(place, operand) => {
                visit_place(place, visit);
                visit_operands([operand], visit);
            }
            Op::NewArray(_, _, length, _) => visit_operands([length], visit),
            Op::Call(_, _, operands) | Op::Outside(_, _, _, operands) => {
                visit_operands(operands, visit)
            }
            Op::New(..) | Op::NewText(..) => {}
        }
    }
    match &mut block.exit {
        Exit::Branch(Test(left, _, right), ..) => visit_operands([left, right], visit),
        Exit::Return(Some(operand)) | Exit::Throw(operand) => visit_operands([operand], visit),
        Exit::Jump(_) | Exit::Return(None) | Exit::Halt => {}
    }
    if let Some((_, exception)) = &mut block.handler {
        visit(exception);
    }
}

fn visit_place(place: &mut Place, visit: &mut impl FnMut(&mut Local)) {
    match place {
        Place::Local(local)
        | Place::Field(local, _)
        | Place::Length(local)
        | Place::Deref(local) => visit(local),
        Place::Element(local, index) => {
            visit(local);
            visit_operands([index], visit);
        }
        Place::Static(_) => {}
    }
}

fn visit_operands<'o>(
    operands: impl IntoIterator<Item = &'o mut Operand>,
    visit: &mut impl FnMut(&mut Local),
) {
    for operand in operands {
        if let Operand::Local(local) = operand {
            visit(local);
        }
    }
}
