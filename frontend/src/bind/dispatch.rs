//! Finds what a virtual or interface call can run.

use std::cmp::Reverse;

use super::Binder;
use crate::symbols::{MemberId, Ty, TypeId};

/// A call with more targets than this is outside code.
const MAX_TARGETS: usize = 6;
const MAX_TESTS: usize = 24;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Dispatch {
    /// No target is known, one of them is not, or there are too many.
    Outside,
    Direct(MemberId),
    /// The first class that the receiver is an instance of decides.
    Table(Vec<(TypeId, MemberId)>),
}

impl Binder<'_> {
    pub fn dispatch(self, slot: MemberId, receiver: TypeId) -> Dispatch {
        let subtypes = self.symbols.subtypes(receiver).iter().copied();
        let (mut table, mut targets) = (Vec::new(), Vec::new());
        for class in std::iter::once(receiver)
            .chain(subtypes)
            .filter(|&class| self.is_concrete(class))
        {
            let Some(target) = self.symbols.implementation(class, slot) else {
                return Dispatch::Outside;
            };
            if !targets.contains(&target) {
                targets.push(target);
            }
            // One test serves a whole line of classes that share the target.
            let sharing = self
                .base_ids(class)
                .take_while(|&base| self.symbols.implementation(base, slot) == Some(target));
            let entry = (sharing.last().unwrap_or(class), target);
            if !table.contains(&entry) {
                table.push(entry);
            }
            if targets.len() > MAX_TARGETS || table.len() > MAX_TESTS {
                return Dispatch::Outside;
            }
        }
        match targets[..] {
            [] => Dispatch::Outside,
            [target] => Dispatch::Direct(target),
            _ => {
                table.sort_by_cached_key(|&(class, _)| Reverse(self.base_ids(class).count()));
                Dispatch::Table(table)
            }
        }
    }

    fn base_ids(self, class: TypeId) -> impl Iterator<Item = TypeId> {
        self.base_classes(&self.symbols.self_type(class))
            .filter_map(move |base| self.symbols.definition_of(&base))
    }

    pub fn derives_from(self, class: TypeId, base: TypeId) -> bool {
        let supertypes = self.symbols.supertypes(&self.symbols.self_type(class));
        supertypes
            .iter()
            .any(|supertype| matches!(supertype, Ty::Named(id, _) if *id == base))
            || &**self.symbols.type_handle(base) == "System.Object"
    }
}
