//! From facts to verdicts, certificates and reports. Data flows one way: `input` gives the sites,
//! `analysis` decides them with `progress` and `search`, `report` weighs the verdicts, `render`
//! words them, and `bundle` writes them.
//!
//! This crate knows no C# syntax, and nothing in it is trusted.

mod analysis;
mod bundle;
pub mod cli;
mod input;
mod operands;
pub mod progress;
mod render;
mod report;
pub mod search;
mod wording;
