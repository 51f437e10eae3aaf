//! Finds each loop's blocks and measures in the finished graph.

use std::ops::Range;

use prg_schema::facts::{BlockId, Direction, Exit, Local, Operand, Relation, Test};
use prg_schema::report::SkipReason;

use super::graph::{Destination, Draft};
use crate::syntax::TextRange;

/// Labels can overlap in any way, so the work on them has a bound of its own.
const MAX_VISITS: usize = 4_000_000;
const MAX_MEASURES: usize = 16;

pub(super) struct DraftLoop {
    pub head: BlockId,
    /// The order of the blocks that were written inside it.
    pub orders: Range<u32>,
    pub header: TextRange,
    /// The text that tells it from the method's other loops.
    pub key: TextRange,
    /// An index into the conditions.
    pub guard: Option<usize>,
}

/// A written condition: its tests, and the blocks that it leads to.
pub(super) struct Condition {
    pub tests: Vec<DraftTest>,
    /// Each with the outcome that leads there. A `switch` has none.
    pub targets: Vec<(BlockId, Option<bool>)>,
}

pub(super) struct DraftTest {
    pub block: BlockId,
    pub test: Test,
    /// The source of the test's two operands, where they have any.
    pub operands: [Option<TextRange>; 2],
    /// The outcome of the whole condition that this test favours by holding.
    pub favours: bool,
}

pub(super) struct FoundLoop {
    pub head: BlockId,
    pub header: TextRange,
    pub key: TextRange,
    pub blocks: Vec<BlockId>,
    pub measures: Vec<DraftMeasure>,
}

pub(super) struct DraftMeasure {
    pub text: TextRange,
    pub direction: Direction,
    pub block: BlockId,
    pub local: Local,
}

/// Completes the loops whose heads are reachable.
pub(super) fn find(
    blocks: &[Draft],
    is_reachable: &[bool],
    loops: &[DraftLoop],
    conditions: &[Condition],
) -> Result<Vec<FoundLoop>, SkipReason> {
    if loops.is_empty() {
        return Ok(Vec::new());
    }
    let mut predecessors = vec![smallvec::SmallVec::<[BlockId; 4]>::new(); blocks.len()];
    for (id, block) in blocks
        .iter()
        .enumerate()
        .filter(|(id, _)| is_reachable[*id])
    {
        block
            .successors()
            .for_each(|successor| predecessors[successor as usize].push(id as BlockId));
    }
    let mut condition_at = vec![None; blocks.len()];
    for (index, condition) in conditions.iter().enumerate() {
        condition
            .tests
            .iter()
            .for_each(|test| condition_at[test.block as usize] = Some(index));
    }
    // A block's stamp says that the loop of that number reaches it, or has it.
    let (mut reached, mut inside) = (
        vec![usize::MAX; blocks.len()],
        vec![usize::MAX; blocks.len()],
    );
    let (mut found, mut n_visits) = (Vec::new(), 0);
    for (stamp, draft) in loops
        .iter()
        .enumerate()
        .filter(|(_, draft)| is_reachable[draft.head as usize])
    {
        let forward = flood(draft.head, stamp, &mut reached, |block, next| {
            let successors = blocks[block as usize].successors();
            next.extend(successors.filter(|&to| draft.orders.contains(&blocks[to as usize].order)));
        });
        let mut members = flood(draft.head, stamp, &mut inside, |block, next| {
            next.extend(
                predecessors[block as usize]
                    .iter()
                    .filter(|&&from| reached[from as usize] == stamp),
            );
        });
        n_visits += forward.len();
        if n_visits > MAX_VISITS {
            return Err(SkipReason::TooLarge);
        }
        members.sort_unstable_by_key(|&block| blocks[block as usize].order);
        let is_inside = |block: BlockId| inside[block as usize] == stamp;
        let others = members
            .iter()
            .filter_map(|&block| condition_at[block as usize]);
        let mut tested: Vec<usize> = draft
            .guard
            .into_iter()
            .chain(others.filter(|&index| Some(index) != draft.guard))
            .collect();
        tested.dedup();
        let measures = tested.into_iter().flat_map(|index| {
            let condition = &conditions[index];
            let exit = match Some(index) == draft.guard {
                true => Some(Some(false)),
                false => condition
                    .targets
                    .iter()
                    .find(|target| leaves(blocks, target.0, &is_inside))
                    .map(|target| target.1),
            };
            let tests = condition.tests.iter().filter(|test| is_inside(test.block));
            tests.flat_map(move |test| {
                exit.into_iter()
                    .flat_map(|outcome| measures_of(test, outcome))
            })
        });
        let measures = measures.take(MAX_MEASURES).collect();
        found.push(FoundLoop {
            head: draft.head,
            header: draft.header,
            key: draft.key,
            blocks: members,
            measures,
        });
    }
    Ok(found)
}

/// Stamps and lists all that can be reached from a block, itself included.
fn flood(
    start: BlockId,
    stamp: usize,
    stamps: &mut [usize],
    expand: impl Fn(BlockId, &mut Vec<BlockId>),
) -> Vec<BlockId> {
    let (mut all, mut pending) = (Vec::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut stamps[block as usize], stamp) != stamp {
            all.push(block);
            expand(block, &mut pending);
        }
    }
    all
}

/// Whether control leaves the loop from this block on, unless something throws.
fn leaves(blocks: &[Draft], mut block: BlockId, is_inside: &impl Fn(BlockId) -> bool) -> bool {
    const MAX_JUMPS: usize = 8;
    for _ in 0..MAX_JUMPS {
        let draft = &blocks[block as usize];
        block = match (draft.destination, &draft.exit) {
            _ if !is_inside(block) => return true,
            (Some(Destination::Caller), _) | (None, Exit::Return(_)) => return true,
            (Some(Destination::Block(next)), _) | (None, &Exit::Jump(next)) => next,
            _ => return false,
        };
    }
    false
}

/// The operands that are not constant, each with how it must move to give the outcome.
fn measures_of(draft: &DraftTest, outcome: Option<bool>) -> impl Iterator<Item = DraftMeasure> {
    use Direction::{Change, Decrease, Increase};
    let Test(left, relation, right) = draft.test;
    let directions = match (relation, outcome.map(|outcome| outcome == draft.favours)) {
        (Relation::Eq | Relation::Ne, _) | (_, None) => [Change, Change],
        (_, Some(true)) => [Decrease, Increase],
        (_, Some(false)) => [Increase, Decrease],
    };
    let is_reversed =
        matches!(draft.operands, [Some(left), Some(right)] if right.start < left.start);
    let sides = if is_reversed { [1, 0] } else { [0, 1] };
    sides.into_iter().filter_map(
        move |side| match ([left, right][side], draft.operands[side]) {
            (Operand::Local(local), Some(text)) => Some(DraftMeasure {
                text,
                direction: directions[side],
                block: draft.block,
                local,
            }),
            _ => None,
        },
    )
}
