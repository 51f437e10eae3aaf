//! From bytes to a body: limits, version, canonical encoding, digests and the side table.

use std::collections::BTreeMap;

use prg_schema::cbor;
use prg_schema::certificate::{Body, Certificate, Rule, SCHEMA, VOCABULARY};
use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::limits::Limit;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::rejection::{Error, Result, ensure, within};

/// Makes every check that needs no replay.
pub fn open(bytes: &[u8]) -> Result<Body> {
    within(Limit::Bytes, bytes.len())?;
    for (length, n_items) in cbor::string_lengths(bytes).zip(1..) {
        within(Limit::Text, length)?;
        within(Limit::Items, n_items)?;
    }
    let certificate: Certificate = match cbor::decode(bytes) {
        Ok(certificate) => certificate,
        Err(error) => return check_vocabulary(bytes).and(Err(error.into())),
    };
    check_version(&certificate.schema, &certificate.vocabulary)?;
    ensure(cbor::encode(&certificate)? == bytes, Error::NotCanonical)?;

    let Certificate { body, digest, .. } = certificate;
    ensure(
        Digest::of_value(&body)? == digest,
        Error::WrongDigest("body"),
    )?;
    let facts_digest = Digest::of_value(&body.facts)?;
    ensure(
        facts_digest == body.facts_digest,
        Error::WrongDigest("facts"),
    )?;
    check_order("methods", &body.facts.methods, |method| &method.name)?;
    check_order("classes", &body.facts.classes, |class| &class.name)?;
    check_order("sources", &body.sources, |source| &source.method)?;
    check_order("files", &body.files, |file| &file.path)?;
    check_side_table(&body)?;
    Ok(body)
}

fn check_version(schema: &str, vocabulary: &str) -> Result<()> {
    ensure(schema == SCHEMA, Error::UnknownSchema(schema.into()))?;
    ensure(
        vocabulary == VOCABULARY,
        Error::UnknownVocabulary(vocabulary.into()),
    )
}

/// Tells whether bytes that did not decode are of another version, or use a rule that this lacks.
fn check_vocabulary(bytes: &[u8]) -> Result<()> {
    #[derive(Deserialize)]
    struct Envelope<B> {
        body: B,
        schema: String,
        vocabulary: String,
    }
    #[derive(Deserialize)]
    struct Steps {
        steps: Vec<Step>,
    }
    #[derive(Deserialize)]
    struct Step {
        rule: BTreeMap<String, IgnoredAny>,
    }

    let envelope: Envelope<Option<IgnoredAny>> = cbor::decode(bytes)?;
    check_version(&envelope.schema, &envelope.vocabulary)?;
    let envelope: Envelope<Steps> = cbor::decode(bytes)?;
    for name in envelope
        .body
        .steps
        .into_iter()
        .flat_map(|step| step.rule.into_keys())
    {
        ensure(
            Rule::NAMES.contains(&name.as_str()),
            Error::UnknownRule(name),
        )?;
    }
    Ok(())
}

fn check_order<T>(list: &'static str, items: &[T], name: fn(&T) -> &Name) -> Result<()> {
    ensure(
        items.is_sorted_by(|left, right| name(left) < name(right)),
        Error::Unordered(list),
    )
}

/// The side table is no premise, but a finding needs its place.
fn check_side_table(body: &Body) -> Result<()> {
    let methods = body.facts.methods.iter();
    let n_loops: BTreeMap<_, _> = methods.map(|it| (&it.name, it.loops.len())).collect();
    let mut sources = body.sources.iter();
    let fits = sources.all(|source| n_loops.get(&source.method) == Some(&source.loops.len()));
    ensure(fits, Error::BadSideTable("does not fit the cited methods"))?;

    let has_head = body
        .sources
        .iter()
        .any(|source| source.method == body.witness.head.method);
    ensure(has_head, Error::BadSideTable("lacks the head's method"))
}
