//! blake3 digests, written `blake3:<hex>`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cbor::{self, CborError};

const PREFIX: &str = "blake3:";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(format!("{PREFIX}{}", blake3::hash(bytes)))
    }

    /// The digest of a value's canonical encoding.
    pub fn of_value(value: &impl Serialize) -> Result<Self, CborError> {
        Ok(Self::of(&cbor::encode(value)?))
    }

    /// The digest of a source file as it is on disk, whatever its line endings.
    pub fn of_source(bytes: &[u8]) -> Self {
        let (carriage_return, line_feed): (&[u8], &[u8]) = match bytes {
            [0xFF, 0xFE, ..] => (b"\r\0", b"\n\0"),
            [0xFE, 0xFF, ..] => (b"\0\r", b"\0\n"),
            _ => (b"\r", b"\n"),
        };
        let mut text = Vec::with_capacity(bytes.len());
        let mut units = bytes.chunks(line_feed.len()).peekable();
        while let Some(mut unit) = units.next() {
            if unit == carriage_return {
                units.next_if_eq(&line_feed);
                unit = line_feed;
            }
            text.extend_from_slice(unit);
        }
        Self::of(&text)
    }

    pub fn hex(&self) -> &str {
        self.0.trim_start_matches(PREFIX)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
