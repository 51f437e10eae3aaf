//! The verifier's tests, on certificates and bundles that no producer made.

#[cfg(target_os = "linux")]
mod bombs;
mod bundle;
mod cases;
mod command;
mod dependencies;
mod draft;
mod gate;
#[path = "../results/mod.rs"]
mod results;
mod vectors;
