//! A set of paths that have come to one place: what their cells hold, and what is known of that.

use smallvec::SmallVec;

use crate::progress::logic::{Atom, Cell, Epoch, Knowledge, Linear, Source, Terms};

/// More would only slow every write down. A cell that is left out is unknown.
const MAX_HEAP_CELLS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub locals: Cells,
    pub heap: Cells,
    /// A heap cell that is not listed holds its atom of this epoch.
    pub epoch: Epoch,
    /// New objects that no cell, and no other code, refers to.
    pub owned: SmallVec<[Atom; 4]>,
    pub known: Knowledge,
}

/// In ascending order of rank.
#[derive(Clone, Debug, Default)]
pub struct Cells(pub Vec<(Cell, Linear)>);

impl Cells {
    pub fn get(&self, cell: Cell) -> Option<Linear> {
        self.position(cell).ok().map(|at| self.0[at].1)
    }

    pub fn set(&mut self, cell: Cell, value: Linear) {
        match self.position(cell) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (cell, value)),
        }
    }

    pub fn remove(&mut self, cell: Cell) -> Option<Linear> {
        self.position(cell).ok().map(|at| self.0.remove(at).1)
    }

    fn position(&self, cell: Cell) -> Result<usize, usize> {
        let rank = cell.rank();
        self.0.binary_search_by(|entry| entry.0.rank().cmp(&rank))
    }
}

impl State {
    /// Each cell listed here, with its value here and the one that is listed in the other state.
    pub fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Cell, &'a Linear, Option<&'a Linear>)> {
        [(&self.locals, &other.locals), (&self.heap, &other.heap)]
            .into_iter()
            .flat_map(|(own, others)| {
                own.0.iter().enumerate().map(|(at, (cell, value))| {
                    // The two nearly always list the same cells.
                    let twin = others.0.get(at).filter(|entry| entry.0 == *cell);
                    let twin = twin.or_else(|| others.position(*cell).ok().map(|at| &others.0[at]));
                    (*cell, value, twin.map(|entry| &entry.1))
                })
            })
    }

    pub fn cells_mut(&mut self, cell: Cell) -> &mut Cells {
        if cell.key.is_private() {
            &mut self.locals
        } else {
            &mut self.heap
        }
    }

    /// The value of a listed cell.
    pub fn get(&self, cell: Cell) -> Option<Linear> {
        if cell.key.is_private() {
            &self.locals
        } else {
            &self.heap
        }
        .get(cell)
    }

    /// The value of a listed cell, or of any heap cell.
    pub fn peek(&self, terms: &mut Terms<'_>, cell: Cell) -> Option<Linear> {
        self.get(cell).or_else(|| {
            let unlisted = Source::Read(cell, self.epoch);
            (!cell.key.is_private()).then(|| terms.shared(unlisted, terms.cell_type(cell)).into())
        })
    }

    /// Lists a cell, so that its value outlasts writes to other cells.
    pub fn remember(&mut self, cell: Cell, value: Linear) {
        if self.heap.0.len() < MAX_HEAP_CELLS || self.get(cell).is_some() {
            self.heap.set(cell, value);
        }
    }

    pub fn disown(&mut self, value: &Linear) {
        self.owned.retain(|object| value.coefficient(*object) == 0);
    }
}
