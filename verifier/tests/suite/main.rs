//! The verifier's tests, on certificates and bundles that no producer made.

mod cases;
mod draft;
#[path = "../results/mod.rs"]
mod results;
mod vectors;
