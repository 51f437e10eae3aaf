//! Replays certificates, as SPEC.md defines it.
//!
//! This crate knows no producer, no frontend, no library's names and no search. On any input it
//! either accepts or rejects: it never recovers, and never panics.

#![forbid(unsafe_code)]

mod audit;
mod files;
mod finding;
pub mod gate;
mod kernel;
mod status;

pub use audit::{Audit, FactsIndex};
pub use files::read_certificate;
pub use kernel::{
    Assumption, Conclusion, Cycle, Error, Event, Rejection, Site, Verified, open, verify,
};
pub use status::Status;
