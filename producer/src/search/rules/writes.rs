//! Whether any path of a loop writes a cell, as a scan of its code and its callees shows.

use rustc_hash::FxHashSet;

use prg_schema::facts::{Block, Loop, Op, Place};

use crate::operands::assigned;
use crate::search::machine::{Cell, Key, Machine, Value};
use crate::search::slice::Slice;

/// How many methods are read.
const MAX_SCANNED_METHODS: usize = 250;

/// Whether the loop may write a cell that the slice keeps. Fields are matched by name alone.
pub fn writes_any(machine: &mut Machine<'_>, cycle: &Loop, slice: &Slice) -> bool {
    let method = &machine.library.unit(machine.head_method).method;
    let cells = &slice.cells(machine);
    let frame = slice.start.frame;
    let has_address = slice
        .kept
        .iter()
        .any(|&def| matches!(machine.datum(def).value, Value::Address(_)));
    let library = &mut machine.library;
    let mut blocks: Vec<&Block> = cycle
        .blocks
        .iter()
        .map(|&block| &method.blocks[block as usize])
        .collect();
    let n_own_blocks = blocks.len();
    let mut scanned = FxHashSet::default();
    let mut n_done = 0;
    while let Some(block) = blocks.get(n_done).copied() {
        let is_own = n_done < n_own_blocks;
        n_done += 1;
        for op in &block.ops {
            let written = match op {
                Op::Store(Place::Deref(_), _) if has_address && is_own => return true,
                Op::Store(place, _) | Op::AddressOf(_, place) => match place {
                    Place::Field(_, name) | Place::Static(name) => {
                        Some(Key::Field(library.field(name)))
                    }
                    Place::Local(local) => Some(Key::Local(*local)),
                    _ => None,
                },
                op => assigned(op).map(Key::Local),
            };
            let is_hit = |cell: &Cell| {
                Some(cell.key) == written
                    && (!matches!(cell.key, Key::Local(_)) || is_own && cell.object == frame)
            };
            if cells.iter().any(is_hit) {
                return true;
            }
            if let Op::Call(_, callee, _) = op
                && scanned.len() < MAX_SCANNED_METHODS
                && scanned.insert(callee)
                && let Some(unit) = library.program.method(callee)
            {
                blocks.extend(&unit.method.blocks);
            }
        }
    }
    false
}
