//! Canonical CBOR: one byte string for each value.
//!
//! ciborium writes a struct's fields as they are declared, so every encoded type declares them in
//! the canonical order of keys: shorter names first, then alphabetically. A test holds them to it.

use std::io::{ErrorKind, Read};

use ciborium::de::Error;
use ciborium_ll::{Decoder, Header};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::Limit;

#[derive(Debug, thiserror::Error)]
pub enum CborError {
    #[error("cannot encode: {0}")]
    Unencodable(String),
    #[error("{0}")]
    Malformed(String),
    #[error("more than {0}")]
    Exceeded(Limit),
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, CborError> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes)
        .map_err(|error| CborError::Unencodable(error.to_string()))?;
    Ok(bytes)
}

/// Reads one value. It accepts more than the canonical encoding, and ignores what follows.
pub fn decode<T: DeserializeOwned>(reader: impl Read) -> Result<T, CborError> {
    ciborium::de::from_reader_with_recursion_limit(reader, Limit::Nesting.max()).map_err(|error| {
        match error {
            Error::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
                CborError::Malformed("it ends too soon".into())
            }
            Error::Io(error) => CborError::Malformed(error.to_string()),
            Error::Syntax(offset) => CborError::Malformed(format!("no CBOR at byte {offset}")),
            Error::Semantic(_, message) => CborError::Malformed(message),
            Error::RecursionLimitExceeded => CborError::Exceeded(Limit::Nesting),
        }
    })
}

/// For each data item up to the first fault, its length if it is a string, else 0. This allocates
/// nothing, so it can tell what decoding would cost.
pub fn string_lengths(mut bytes: &[u8]) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let length = match Decoder::from(&mut bytes).pull().ok()? {
            Header::Text(Some(length)) | Header::Bytes(Some(length)) => length,
            _ => 0,
        };
        bytes = bytes.get(length..)?;
        Some(length)
    })
}
