//! How hard one attempt at a proof tries, and at what.

#[derive(Clone, Copy)]
pub struct Effort {
    pub strategy: Strategy,
    /// The most states at one block.
    pub n_paths: usize,
    /// The most callees that are opened.
    pub n_callees: usize,
    pub n_steps: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// Opens no callee, so every call may write anything.
    Glance,
    /// A local is taken to count the passes without wrapping. Such a loop ends whatever the heap
    /// holds, and what is left to show is only that its bound does not run away.
    Counted,
    /// The exit tests read a source that nothing rewinds. Each path is followed only until it has
    /// consumed some of that.
    Consuming,
    /// Looks for invariants, and tries pairs of passes.
    Careful { is_counted: bool },
}

impl Effort {
    pub fn is_glance(self) -> bool {
        self.strategy == Strategy::Glance
    }

    pub fn is_counted(self) -> bool {
        matches!(
            self.strategy,
            Strategy::Counted | Strategy::Careful { is_counted: true }
        )
    }

    pub fn is_consuming(self) -> bool {
        self.strategy == Strategy::Consuming
    }

    /// Whether facts that no exit test needs at once are kept and related.
    pub fn is_careful(self) -> bool {
        matches!(
            self.strategy,
            Strategy::Consuming | Strategy::Careful { .. }
        )
    }

    /// Whether calls are looked into although they are handed nothing of interest.
    pub fn explores(self) -> bool {
        self.strategy == Strategy::Careful { is_counted: false }
    }
}
