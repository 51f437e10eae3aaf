//! The types that cross a trust boundary, and their one encoding. SPEC.md is normative.
//!
//! This crate knows neither how a fact is derived nor how a certificate is checked.

#![forbid(unsafe_code)]

pub mod cbor;
pub mod certificate;
pub mod digest;
pub mod extraction;
pub mod facts;
pub mod limits;
mod listing;
pub mod program;
pub mod report;
pub mod source;
