//! C# source to facts. Data flows one way: `workspace` finds and decodes the files, `syntax`
//! outlines them, `symbols` resolves their declarations, and bodies are lowered on demand.
//!
//! This crate never decides a verdict.

mod ast;
mod bind;
pub mod catalogue;
pub mod declared;
mod listing;
mod lower;
mod memo;
pub mod ownir;
mod program;
mod sources;
pub mod symbols;
pub mod syntax;
pub mod workspace;

pub use listing::Listing;
pub use program::CSharpProgram;
pub use sources::{Sites, Sources, Suppression, SuppressionKind, load};
pub use workspace::Options;
