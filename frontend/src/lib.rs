//! See docs/architecture.md.

pub mod catalogue;
