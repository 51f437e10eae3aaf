//! What a certificate may ask of its verifier. Exceeding a limit is never `verified`.

use std::fmt;

pub const MAX_CERTIFICATE_BYTES: usize = 2 << 20;
/// Every handle, literal and piece of display text must fit.
pub const MAX_TEXT_BYTES: usize = 4096;
/// Operations and block exits, over the stem and the cycle together. SPEC.md gives their costs.
pub const MAX_REPLAY_STEPS: usize = 500_000;
pub const MAX_CALL_DEPTH: usize = 256;
/// The objects, and the cells that have been given a value and not forgotten since.
pub const MAX_CELLS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Bytes,
    Items,
    Text,
    Nesting,
    Steps,
    Depth,
    Cells,
}

impl Limit {
    pub const fn max(self) -> usize {
        match self {
            Self::Bytes => MAX_CERTIFICATE_BYTES,
            Self::Items => 500_000,
            Self::Text => MAX_TEXT_BYTES,
            Self::Nesting => 32,
            Self::Steps => MAX_REPLAY_STEPS,
            Self::Depth => MAX_CALL_DEPTH,
            Self::Cells => MAX_CELLS,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self {
            Self::Bytes => "bytes",
            Self::Items => "data items",
            Self::Text => "bytes in one string",
            Self::Nesting => "levels of nesting",
            Self::Steps => "steps of replay",
            Self::Depth => "frames",
            Self::Cells => "objects and cells",
        };
        write!(formatter, "{} {unit}", self.max())
    }
}
