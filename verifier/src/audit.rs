//! Holds a certificate against what its reader has: other facts, and the source files.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use prg_schema::cbor::{self, CborError};
use prg_schema::certificate::Body;
use prg_schema::digest::Digest;
use prg_schema::extraction::{Extraction, FACTS_SCHEMA};
use prg_schema::facts::{Class, Method, Name};
use prg_schema::source::MethodSource;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::kernel::{ensure, verify_if};
use crate::{Error, Rejection, Verified, files};

#[derive(Default)]
pub struct Audit {
    /// The reader's own extraction.
    pub supplied: Option<FactsIndex>,
    pub bundled: Option<FactsIndex>,
    /// The canonical path of the folder that holds the source.
    pub source: Option<PathBuf>,
    file_digests: RwLock<HashMap<Name, Digest>>,
}

/// A facts file, reduced to digests while it is read, because it may be larger than memory.
pub struct FactsIndex {
    units: HashSet<Digest>,
    sources: HashMap<Name, Place>,
    pub n_methods: usize,
}

/// All that is kept of a unit of type `T`.
struct Hashed<T>(Digest, PhantomData<T>);

/// All that is kept of a method's side table.
#[derive(Deserialize)]
#[serde(try_from = "MethodSource")]
struct Place {
    method: Name,
    title: Name,
    path: Name,
    digest: Digest,
}

impl Audit {
    pub fn verify(&self, bytes: &[u8]) -> Result<Verified, Rejection> {
        verify_if(bytes, |body| {
            if let Some(facts) = &self.bundled {
                facts.check(body, "bundle's", true)?;
            }
            if let Some(root) = &self.source {
                self.check_files(body, root)?;
            }
            let (supplied, is_same_text) = (self.supplied.as_ref(), self.source.is_some());
            supplied.map_or(Ok(()), |facts| facts.check(body, "supplied", is_same_text))
        })
    }

    /// Which facts a result rests on.
    pub fn basis(&self) -> &'static str {
        match (&self.supplied, &self.bundled) {
            (Some(_), _) => "supplied",
            (None, Some(_)) => "bundle",
            (None, None) => "embedded",
        }
    }

    fn check_files(&self, body: &Body, root: &Path) -> Result<(), Error> {
        for MethodSource { path, .. } in &body.sources {
            let other = |fault: String| Error::OtherSource(path.clone(), fault);
            let listed = body.files.binary_search_by_key(&path, |file| &file.path);
            let listed = listed.map_err(|_| other("the certificate has no digest of it".into()))?;
            let actual = self
                .file_digest(root, path)
                .map_err(|error| other(error.to_string()))?;
            ensure(
                actual == body.files[listed].digest,
                other("it has other text".into()),
            )?;
        }
        Ok(())
    }

    fn file_digest(&self, root: &Path, path: &Name) -> io::Result<Digest> {
        if let Some(digest) = self
            .file_digests
            .read()
            .ok()
            .and_then(|it| it.get(path).cloned())
        {
            return Ok(digest);
        }
        let digest = Digest::of_source(&fs::read(files::inside(root, path)?)?);
        if let Ok(mut digests) = self.file_digests.write() {
            digests.insert(path.clone(), digest.clone());
        }
        Ok(digest)
    }
}

impl FactsIndex {
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let foreign = |fault| io::Error::other(format!("not {FACTS_SCHEMA}: {fault}"));
        let file: Extraction<Hashed<Class>, Hashed<Method>, Place> =
            cbor::decode(BufReader::new(File::open(path)?))
                .map_err(|it| foreign(it.to_string()))?;
        if file.schema != FACTS_SCHEMA {
            return Err(foreign(file.schema));
        }
        let classes = file.classes.into_iter().map(|class| class.0);
        let sources = file.sources.into_iter();
        Ok(Self {
            n_methods: file.methods.len(),
            units: classes
                .chain(file.methods.into_iter().map(|it| it.0))
                .collect(),
            sources: sources.map(|it| (it.method.clone(), it)).collect(),
        })
    }

    fn check(&self, body: &Body, facts: &'static str, is_same_text: bool) -> Result<(), Error> {
        let check = |unit: &Name, holds| ensure(holds, Error::OtherFacts(unit.clone(), facts));
        for class in &body.facts.classes {
            check(&class.name, self.units.contains(&Digest::of_value(class)?))?;
        }
        let mut sources = body.sources.iter().peekable();
        for method in &body.facts.methods {
            check(
                &method.name,
                self.units.contains(&Digest::of_value(method)?),
            )?;
            let cited = sources.next_if(|source| source.method == method.name);
            let is_same = match (cited, self.sources.get(&method.name)) {
                (Some(cited), Some(own)) if is_same_text => Digest::of_value(cited)? == own.digest,
                (Some(cited), Some(own)) => cited.title == own.title && cited.path == own.path,
                (cited, own) => cited.is_none() && own.is_none(),
            };
            check(&method.name, is_same)?;
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de> + Serialize> Deserialize<'de> for Hashed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digest = Digest::of_value(&T::deserialize(deserializer)?);
        Ok(Self(digest.map_err(de::Error::custom)?, PhantomData))
    }
}

impl TryFrom<MethodSource> for Place {
    type Error = CborError;

    fn try_from(source: MethodSource) -> Result<Self, CborError> {
        Ok(Self {
            digest: Digest::of_value(&source)?,
            method: source.method,
            title: source.title,
            path: source.path,
        })
    }
}
