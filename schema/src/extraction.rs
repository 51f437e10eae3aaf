//! The facts file: a bundle's `facts.cbor`, and what `--emit-facts` writes.

use serde::{Deserialize, Serialize};

use crate::facts::{Class, Method};
use crate::source::MethodSource;

pub const FACTS_SCHEMA: &str = "own/facts/v1";

/// Each list is in ascending order of name. The parameters let a writer borrow its units, and a
/// reader keep only their digests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extraction<C = Class, M = Method, S = MethodSource> {
    pub schema: String,
    pub classes: Vec<C>,
    pub methods: Vec<M>,
    /// The side table of each method that has one.
    pub sources: Vec<S>,
}

impl<C, M, S> Extraction<C, M, S> {
    pub fn new(classes: Vec<C>, methods: Vec<M>, sources: Vec<S>) -> Self {
        Self {
            schema: FACTS_SCHEMA.to_owned(),
            classes,
            methods,
            sources,
        }
    }
}
