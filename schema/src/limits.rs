//! What a certificate may ask of its verifier. Reaching a limit is never `verified`.

pub const MAX_CERTIFICATE_BYTES: usize = 2 << 20;
/// Operations and block exits, over the stem and the cycle together.
pub const MAX_REPLAY_STEPS: usize = 500_000;
pub const MAX_CALL_DEPTH: usize = 256;
/// Objects and cells that ever came to exist.
pub const MAX_CELLS: usize = 250_000;
