//! C# text to outlines, by one pass over its tokens, and to syntax trees, one body at a time.

mod body;
mod outline;

pub use body::Body;
pub use outline::*;

/// The tokens of this code on one line, spaced by rule and not as they were written.
pub fn normalize(_code: &str) -> String {
    todo!()
}
