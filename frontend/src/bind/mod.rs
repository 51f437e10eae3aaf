//! C#'s rules for types, conversions, overloads and virtual calls, over the symbol table.
//!
//! Nothing here sees syntax or emits facts. Where a type did not resolve, the answer says so, and
//! no choice is made that the missing type could change.

mod conversions;
mod dispatch;
mod library;
mod members;
mod overloads;
mod types;

pub(crate) use conversions::{Conversion, Shape, promote};
pub(crate) use dispatch::Dispatch;
pub(crate) use overloads::{ArgumentShape, Binding, Candidate, Resolution};
pub(crate) use types::{
    BOOL, GENERIC_ARRAY, INT, OBJECT, OUTSIDE_PREFIX, REFERENCE_ARRAY, STRING, TUPLE, bounded,
    int_type, is_open,
};

use crate::symbols::Symbols;

#[derive(Clone, Copy)]
pub(crate) struct Binder<'a> {
    pub symbols: &'a Symbols,
}
