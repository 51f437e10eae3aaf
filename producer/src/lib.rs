//! See docs/architecture.md.

pub mod progress;
pub mod search;
