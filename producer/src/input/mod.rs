//! Each frontend as a [`Subject`](crate::analysis::Subject).

mod csharp;
mod ownir;

pub use csharp::CSharp;
pub use ownir::OwnIr;
