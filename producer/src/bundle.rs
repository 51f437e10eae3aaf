//! Writes the bundle whole or not at all.
//!
//! A run stages its files in the unfinished folder, moves them into place, and removes that folder
//! last. The gate refuses a bundle that has one, so neither a mix of two runs nor the predecessor
//! of a failed run passes. Nothing is synced: what a power cut tears fails the gate's digests.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use prg_schema::digest::Digest;
use prg_schema::report::{
    DERIVATIONS_FOLDER, FACTS_FILE, FINDINGS_FILE, REPORT_SCHEMA, SARIF_FILE, UNFINISHED_FOLDER,
};

const HTML_FILE: &str = "report.html";
const LOCK_FILE: &str = ".prg-lock";
const FILES: [&str; 4] = [FACTS_FILE, HTML_FILE, SARIF_FILE, FINDINGS_FILE];

/// A folder that this run alone may write a bundle to.
pub struct Bundle {
    folder: PathBuf,
    _lock: File,
}

pub struct Contents<'a> {
    pub findings: Vec<u8>,
    pub sarif: Vec<u8>,
    pub facts: Vec<u8>,
    pub html: Vec<u8>,
    /// Each with its path in the bundle.
    pub certificates: Vec<(&'a str, &'a [u8])>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct WriteError {
    path: PathBuf,
    source: io::Error,
}

impl Bundle {
    /// Claims a folder that holds an earlier bundle, so that it lapses even if this run fails.
    pub fn claim_existing(folder: &Path) -> Result<Option<Self>, WriteError> {
        let exists = folder.join(FINDINGS_FILE).exists();
        exists.then(|| Self::claim(folder)).transpose()
    }

    /// Waits for any other run that writes to this folder.
    pub fn claim(folder: &Path) -> Result<Self, WriteError> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        let lock_path = folder.join(LOCK_FILE);
        if !lock_path.exists() {
            refuse_foreign_files(folder)?;
        }
        let mut options = File::options();
        let options = options.create(true).write(true).truncate(false);
        let lock = options.open(&lock_path).map_err(at(&lock_path))?;
        lock.lock().map_err(at(&lock_path))?;

        let staging = folder.join(UNFINISHED_FOLDER);
        fs::create_dir_all(&staging).map_err(at(&staging))?;
        Ok(Self {
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    pub fn write(self, contents: &Contents<'_>) -> Result<(), WriteError> {
        let staging = self.folder.join(UNFINISHED_FOLDER);
        let derivations = self.folder.join(DERIVATIONS_FOLDER);
        let bytes = [
            &*contents.facts,
            &*contents.html,
            &*contents.sarif,
            &*contents.findings,
        ];
        let mut files = contents.certificates.clone();
        files.extend(FILES.into_iter().zip(bytes));

        // Numbered names let the next run find whatever a killed one had staged.
        let staged = |index: usize| staging.join(index.to_string());
        for (index, (name, bytes)) in files.iter().enumerate() {
            fs::write(staged(index), bytes).map_err(at(&self.folder.join(name)))?;
        }

        fs::create_dir_all(&derivations).map_err(at(&derivations))?;
        let current = files.iter().map(|(name, _)| self.folder.join(name));
        remove_stale_certificates(&derivations, &current.collect()).map_err(at(&derivations))?;
        for (index, (name, _)) in files.iter().enumerate() {
            replace(&staged(index), &self.folder.join(name))?;
        }
        remove_staging(&staging).map_err(at(&staging))
    }
}

/// Replaces one file outside the bundle, so that a failure leaves the old one as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes).map_err(at(path));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target);
    let write = || {
        fs::create_dir_all(folder)?;
        let staged = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        io::Write::write_all(&mut staged.as_file(), bytes)?;
        staged.persist(&target)?;
        Ok(())
    };
    write().map_err(at(path))
}

/// Another tool's `report.html` or `findings.json` is not ours to overwrite.
fn refuse_foreign_files(folder: &Path) -> Result<(), WriteError> {
    let mut paths = FILES.iter().map(|name| folder.join(name));
    let Some(taken) = paths.find(|path| path.exists()) else {
        return Ok(());
    };
    // The lock is looked for again because a run that started meanwhile may have made the file.
    let findings = fs::read_to_string(folder.join(FINDINGS_FILE));
    if findings.is_ok_and(|text| text.contains(REPORT_SCHEMA)) || folder.join(LOCK_FILE).exists() {
        return Ok(());
    }
    let cause = "it exists and is not part of a bundle; choose another folder with --out";
    Err(at(&taken)(io::Error::new(ErrorKind::AlreadyExists, cause)))
}

/// A file counts as a certificate of an earlier run only if its name is its own digest.
fn remove_stale_certificates(folder: &Path, current: &BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        let stem = name.strip_suffix(".cbor");
        let Some(hex) = stem.and_then(|stem| stem.strip_prefix("blake3-")) else {
            continue;
        };
        if !current.contains(&path)
            && entry.file_type()?.is_file()
            && Digest::of(&fs::read(&path)?).hex() == hex
        {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// ext4 flushes a file that is renamed over another, which would cost more than a small run.
fn replace(staged: &Path, target: &Path) -> Result<(), WriteError> {
    match fs::remove_file(target) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => fs::rename(staged, target),
    }
    .map_err(at(target))
}

fn remove_staging(staging: &Path) -> io::Result<()> {
    for entry in fs::read_dir(staging)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().parse::<usize>().is_ok() {
            fs::remove_file(entry.path())?;
        }
    }
    fs::remove_dir(staging)
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |source| WriteError {
        path: path.to_owned(),
        source,
    }
}
