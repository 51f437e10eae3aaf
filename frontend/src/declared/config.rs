//! Reads `.owen-progress.json`. Comments, trailing commas and a byte order mark are allowed.

use std::collections::{BTreeMap, BTreeSet};

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::pattern::Pattern;
use super::summary::{self, Root, Summary};
use super::{Claim, Contract, Progress};

/// Longer names could not be put in a certificate.
const MAX_KEY_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ConfigError {
    pub line: u32,
    pub message: String,
}

struct Reader {
    line_ends: Vec<usize>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Contract>, ConfigError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let parsed =
        jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default())
            .map_err(|error| ConfigError {
                line: error.line_display() as u32,
                message: error.kind().to_string(),
            })?;
    let reader = Reader {
        line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
    };
    let Some(root) = parsed.value else {
        return Ok(Vec::new());
    };
    reader
        .entries(&root)?
        .iter()
        .map(|entry| reader.contract(entry))
        .collect()
}

impl Reader {
    fn contract(&self, entry: &ObjectProp<'_>) -> Result<Contract, ConfigError> {
        let key = entry.name.as_str();
        let pattern = Pattern::parse(key)
            .filter(|_| key.len() <= MAX_KEY_BYTES)
            .ok_or_else(|| {
                self.error(
                    entry,
                    "expected a name such as `Type.Method` or `Type.Method(int, ref Cursor)`",
                )
            })?;
        let (mut measure, mut direction, mut outcomes, mut query) = (None, None, None, None);
        for field in self.entries(&entry.value)? {
            let slot = match field.name.as_str() {
                "measure" => &mut measure,
                "direction" => &mut direction,
                "outcomes" => &mut outcomes,
                "query" => &mut query,
                other => {
                    let message = format!(
                        "unknown key `{other}`, expected one of `measure`, `direction`, `outcomes`, `query`"
                    );
                    return Err(self.error(field, message));
                }
            };
            *slot = Some(&field.value);
        }
        let claim = match (measure, direction, outcomes, query) {
            (Some(measure), Some(direction), Some(outcomes), None) => {
                self.progress(measure, direction, outcomes)?
            }
            (None, None, None, Some(Value::BooleanLit(query))) => Claim::Query(query.value),
            (None, None, None, Some(query)) => {
                return Err(self.error(query, "expected `true` or `false`"));
            }
            _ => {
                return Err(self.error(
                    entry,
                    "expected either `query`, or all of `measure`, `direction` and `outcomes`",
                ));
            }
        };
        Ok(Contract {
            key: key.into(),
            line: self.line(entry),
            pattern,
            claim,
        })
    }

    fn progress(
        &self,
        measure: &Value<'_>,
        direction: &Value<'_>,
        outcomes: &Value<'_>,
    ) -> Result<Claim, ConfigError> {
        let (root, members) = parse_measure(self.text(measure)?).ok_or_else(|| {
            self.error(
                measure,
                "expected a measure such as `this.Offset`, `arg0.Offset` or `arg1`",
            )
        })?;
        let way = self.word(direction, self.text(direction)?)?;
        let mut listed = BTreeMap::new();
        for entry in self.entries(outcomes)? {
            let outcome = self.word(entry, entry.name.as_str())?;
            listed.insert(outcome, self.word(&entry.value, self.text(&entry.value)?)?);
        }
        let all = summary::complete(listed.keys().copied())
            .ok_or_else(|| self.error(outcomes, "no one result can have all of these outcomes"))?;
        Ok(Claim::Progress(Progress {
            root,
            members,
            summary: Summary {
                way,
                outcomes: listed,
            },
            outcomes: all,
        }))
    }

    fn entries<'v, 't>(&self, value: &'v Value<'t>) -> Result<&'v [ObjectProp<'t>], ConfigError> {
        let object = value
            .as_object()
            .ok_or_else(|| self.error(value, "expected an object"))?;
        let mut seen = BTreeSet::new();
        match object
            .properties
            .iter()
            .find(|entry| !seen.insert(entry.name.as_str()))
        {
            Some(entry) => {
                Err(self.error(entry, format!("duplicate key `{}`", entry.name.as_str())))
            }
            None => Ok(&object.properties),
        }
    }

    fn text<'v>(&self, value: &'v Value<'_>) -> Result<&'v str, ConfigError> {
        let literal = value
            .as_string_lit()
            .ok_or_else(|| self.error(value, "expected a string"))?;
        Ok(&literal.value)
    }

    fn word<T: DeserializeOwned>(&self, place: &impl Ranged, word: &str) -> Result<T, ConfigError> {
        T::deserialize(StrDeserializer::<Error>::new(word))
            .map_err(|error| self.error(place, error.to_string().replacen("variant", "word", 1)))
    }

    fn line(&self, place: &impl Ranged) -> u32 {
        self.line_ends.partition_point(|&end| end < place.start()) as u32 + 1
    }

    fn error(&self, place: &impl Ranged, message: impl Into<String>) -> ConfigError {
        ConfigError {
            line: self.line(place),
            message: message.into(),
        }
    }
}

fn parse_measure(measure: &str) -> Option<(Root, Vec<String>)> {
    let (root, rest) = Root::split(measure)?;
    let members: Vec<String> = rest.split('.').skip(1).map(str::to_owned).collect();
    let is_well_formed = measure.len() <= MAX_KEY_BYTES
        && members
            .iter()
            .all(|member| super::pattern::is_identifier(member))
        && (root != Root::Receiver || !members.is_empty());
    is_well_formed.then_some((root, members))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = r#"{"Reader.TryNext": {"measure": "arg0.Offset", "direction": "increase", "outcomes": {"true": "must", "false": "never"}}}"#;

    #[test]
    fn saved_forms_read_as_the_clean_one() {
        let clean = read(CLEAN.as_bytes()).unwrap();
        assert_eq!(clean.len(), 1);
        let utf16 = format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            format!("\u{feff}{CLEAN}\r\n").into_bytes(),
            format!("/* a */ {} // b", CLEAN.replace('}', ",}")).into_bytes(),
            [CLEAN.as_bytes(), b" // caf\xe9"].concat(),
            utf16,
        ] {
            assert_eq!(read(&bytes).unwrap(), clean);
        }
    }

    #[test]
    fn an_error_names_its_line_and_cause() {
        for (from, to, expected) in [
            (
                "\"measure\"",
                "\n\"mesure\"",
                "line 2: unknown key `mesure`, expected one of `measure`, `direction`, `outcomes`, `query`",
            ),
            (
                "\"increase\"",
                "\n\n\"up\"",
                "line 3: unknown word `up`, expected `increase` or `decrease`",
            ),
            (
                "\"never\"",
                "\"no\"",
                "line 1: unknown word `no`, expected one of `must`, `never`, `may`, `unknown`",
            ),
            ("\"never\"", "false", "line 1: expected a string"),
            ("\"false\"", "\"true\"", "line 1: duplicate key `true`"),
            (
                "\"false\"",
                "\"null\"",
                "line 1: no one result can have all of these outcomes",
            ),
            (
                "arg0.Offset",
                "this",
                "line 1: expected a measure such as `this.Offset`, `arg0.Offset` or `arg1`",
            ),
            (
                "arg0.Offset",
                "reader.Offset",
                "line 1: expected a measure such as `this.Offset`, `arg0.Offset` or `arg1`",
            ),
            (
                "\"direction\": \"increase\",",
                "",
                "line 1: expected either `query`, or all of `measure`, `direction` and `outcomes`",
            ),
            (
                "Reader.TryNext",
                "Reader.TryNext(",
                "line 1: expected a name such as `Type.Method` or `Type.Method(int, ref Cursor)`",
            ),
            ("}}}", "}}", "line 1: Unterminated object"),
        ] {
            assert_eq!(
                read(CLEAN.replace(from, to).as_bytes())
                    .unwrap_err()
                    .to_string(),
                expected
            );
        }
    }
}
