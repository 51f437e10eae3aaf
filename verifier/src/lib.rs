//! Replays certificates, as SPEC.md defines it.
//!
//! This crate knows no producer, no frontend, no library's names and no search. On any input it
//! either accepts or rejects: it never recovers, and never panics.

#![forbid(unsafe_code)]

mod finding;
mod kernel;
mod status;

pub use kernel::{Assumption, Conclusion, Cycle, Error, Event, Rejection, Site, Verified, verify};
pub use status::Status;
