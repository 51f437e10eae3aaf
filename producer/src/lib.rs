//! See docs/architecture.md.

pub mod progress;
