//! The views of a run's results. None of them decides anything.

mod excerpt;
pub mod explain;
pub mod html;
pub mod lines;
pub mod sarif;
pub mod summary;
pub mod terminal;

use serde::Serialize;

/// Indented, and with a final line end.
pub fn json(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)?;
    bytes.push(b'\n');
    Ok(bytes)
}
