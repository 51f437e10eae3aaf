//! Canonical CBOR: one byte string for each value.

use ciborium::Value;
use serde::Serialize;

#[derive(Debug, thiserror::Error)]
pub enum CborError {
    #[error("cannot encode: {0}")]
    Unencodable(String),
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, CborError> {
    let mut tree =
        Value::serialized(value).map_err(|error| CborError::Unencodable(error.to_string()))?;
    sort_keys(&mut tree);
    let mut bytes = Vec::new();
    ciborium::into_writer(&tree, &mut bytes)
        .map_err(|error| CborError::Unencodable(error.to_string()))?;
    Ok(bytes)
}

/// Every key is text, and shorter text has the smaller encoding.
fn sort_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(sort_keys),
        Value::Map(entries) => {
            fn rank(key: &Value) -> Option<(usize, &str)> {
                key.as_text().map(|text| (text.len(), text))
            }
            entries.sort_by(|(left, _), (right, _)| rank(left).cmp(&rank(right)));
            entries.iter_mut().for_each(|(_, item)| sort_keys(item));
        }
        _ => {}
    }
}
