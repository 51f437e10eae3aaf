//! What the code before a loop says of the state in which it is entered.

use std::collections::BTreeSet;

use prg_schema::facts::BlockId;

use super::Subject;
use crate::progress::flow::{Slice, order};
use crate::progress::machine::{Effort, Frame, Goal, Machine, State};

/// In operations. Of a longer way to the loop, only the last straight stretch is run.
const MAX_SIZE: usize = 200;
const MAX_STEPS: usize = 1_000;
const MAX_CALLEES: usize = 4;

impl<'p> Subject<'_, 'p> {
    /// A state that covers every entry of the loop.
    pub(super) fn entry(
        &self,
        machine: &mut Machine<'_, 'p>,
        passes: &Frame<'_, 'p>,
    ) -> Option<State> {
        let (method, head) = (self.method(), self.target.head);
        let mut others = self.target.blocks.iter().filter(|&&it| it != head);
        if others.any(|&block| block == 0 || self.entrances(block).next().is_some()) {
            return None;
        }
        if head == 0 {
            let is_only_entry = self.entrances(head).next().is_none();
            return is_only_entry.then(|| machine.any_state(passes, 0, true));
        }
        let whole = self.whole_stem().map(|region| (0, region));
        let is_whole = whole.is_some();
        let (first, region) = whole.or_else(|| self.last_stretch())?;
        let region = Vec::from_iter(region);
        let mut wanted = Slice::empty(method);
        if machine.effort.is_careful() {
            wanted = passes.wanted.clone();
            wanted.close(method, self.shape, region.iter().copied());
        }
        let frame = Frame {
            wanted: &wanted,
            watches: false,
            region: Some(&region),
            goal: Goal::Entries(self.target),
            ..*passes
        };
        machine.renew(Effort {
            n_paths: 1,
            n_callees: MAX_CALLEES,
            n_steps: MAX_STEPS,
            ..machine.effort
        });
        let start = machine.any_state(&frame, first, is_whole);
        let flow = machine
            .run_from(&frame, &order(method, &region)?, first, vec![start])
            .ok()?;
        machine.merge_all(
            &frame,
            flow.sightings.into_iter().map(|it| it.state).collect(),
        )
    }

    /// The blocks outside the loop that lead straight to this one.
    fn entrances(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let predecessors = self.shape.predecessors[block as usize].iter().copied();
        predecessors.filter(|&it| !self.cycle.contains(it))
    }

    /// All the blocks from which the loop can be entered, if they are few enough.
    fn whole_stem(&self) -> Option<BTreeSet<BlockId>> {
        let (mut region, mut size) = (BTreeSet::new(), 0);
        let mut worklist: Vec<BlockId> = self.entrances(self.target.head).collect();
        while let Some(block) = worklist.pop() {
            if region.insert(block) {
                size += self.size_of(block);
                if size > MAX_SIZE {
                    return None;
                }
                worklist.extend(&self.shape.predecessors[block as usize]);
            }
        }
        Some(region)
    }

    /// The blocks that every entry has just come through, and the first of them.
    fn last_stretch(&self) -> Option<(BlockId, BTreeSet<BlockId>)> {
        let mut entrances = self.entrances(self.target.head);
        let (Some(mut first), None) = (entrances.next(), entrances.next()) else {
            return None;
        };
        let (mut region, mut size) = (BTreeSet::from([first]), self.size_of(first));
        while let [before] = self.shape.predecessors[first as usize][..]
            && first != 0
            && size < MAX_SIZE / 4
            && !self.cycle.contains(before)
            && region.insert(before)
        {
            (first, size) = (before, size + self.size_of(before));
        }
        Some((first, region))
    }

    pub(super) fn size_of(&self, block: BlockId) -> usize {
        self.method().blocks[block as usize].ops.len() + 1
    }
}
