//! Says why a loop has no proof.

use prg_schema::facts::{BlockId, Effect, Exit, Name, Op};
use prg_schema::report::SkipReason;

use super::Subject;
use crate::progress::flow::{Slice, assigned};

impl Subject<'_, '_> {
    /// The reason, with the outside operation or else the guard to blame. `tested` is what the exit
    /// tests depend on, and `culprit` is outside code that reached a cell which they read.
    pub(super) fn blame(
        &self,
        tested: &Slice<'_>,
        culprit: Option<&str>,
    ) -> (SkipReason, Option<Name>) {
        if !self
            .target
            .blocks
            .iter()
            .any(|&block| self.can_leave(block))
        {
            return (SkipReason::NoExit, None);
        }
        let ops = || self.cycle.ops(self.method());
        let outside = |effects: &[Effect], must_be_tested: bool| {
            ops().find_map(|op| match op {
                // A query with no argument is a constant.
                Op::Outside(_, Effect::Query, _, arguments) if arguments.is_empty() => None,
                Op::Outside(result, effect, name, _) if effects.contains(effect) => {
                    (!must_be_tested || result.is_some_and(|it| tested.contains(it)))
                        .then(|| name.clone())
                }
                _ => None,
            })
        };
        // A loop that steps a tested local is at work, though it may lock or yield on the way.
        let live = &self.shape.live[self.target.head as usize];
        let is_stepping = ops()
            .filter_map(assigned)
            .any(|it| tested.contains(it) && live.contains(&it));
        let suspects = [
            (SkipReason::Waiting, outside(&[Effect::Unstable], true)),
            (SkipReason::Waiting, outside(&[Effect::Wait], is_stepping)),
            (
                SkipReason::OpaqueGuard,
                outside(&[Effect::Call, Effect::Input, Effect::Anything], true),
            ),
            (SkipReason::OpaqueMutation, culprit.map(Name::from)),
            (
                SkipReason::OpaqueGuard,
                outside(&[Effect::Query, Effect::Choice, Effect::Pure], true),
            ),
        ];
        let guard = self.target.measures.first().map(|it| it.text.clone());
        suspects
            .into_iter()
            .find(|it| it.1.is_some())
            .unwrap_or((SkipReason::NoMeasure, guard))
    }

    pub(super) fn can_leave(&self, block: BlockId) -> bool {
        match self.method().blocks[block as usize].exit {
            Exit::Jump(target) => !self.cycle.contains(target),
            Exit::Branch(_, then, otherwise) => {
                !self.cycle.contains(then) || !self.cycle.contains(otherwise)
            }
            Exit::Return(_) | Exit::Throw(_) | Exit::Halt => true,
        }
    }
}
