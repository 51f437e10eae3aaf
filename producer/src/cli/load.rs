//! From the command line's paths to the subject of the run.

use std::fs;
use std::path::{Path, PathBuf};

use prg_frontend::ownir::OwnIrProgram;
use prg_frontend::{CSharpProgram, Options};

use super::args::{Args, has_extension};
use super::error::Error;
use super::{progress_bar, tell};
use crate::analysis::Subject;
use crate::input::{CSharp, OwnIr};
use crate::render::summary;
use crate::report::Baseline;

/// The subject is never dropped, because the process ends sooner without that.
pub fn subject(args: &Args) -> Result<&'static dyn Subject, Error> {
    let paths = match args.paths.as_slice() {
        [] => vec![PathBuf::from(".")],
        paths => paths.to_vec(),
    };
    let subject = progress_bar::show("reading", |_| {
        let is_document = |path: &PathBuf| has_extension(path, "json") && !path.is_dir();
        match paths.as_slice() {
            [path] if is_document(path) => ownir(path),
            _ if paths.iter().any(is_document) => Err(Error::MixedInput),
            _ => csharp(args, &paths),
        }
    })?;

    let coverage = subject.coverage();
    if coverage.files == 0 {
        tell(&summary::problems(&subject.problems()));
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        return Err(Error::NoSource(
            names.join(", "),
            summary::left_out(&coverage),
        ));
    }
    Ok(Box::leak(subject))
}

fn csharp(args: &Args, paths: &[PathBuf]) -> Result<Box<dyn Subject>, Error> {
    let sources = prg_frontend::load(&Options {
        inputs: paths.to_vec(),
        defines: args.defines(),
        excludes: args.exclude.clone(),
        encoding: args.encoding.clone(),
    })?;
    Ok(Box::new(CSharp::new(CSharpProgram::new(sources))))
}

fn ownir(path: &Path) -> Result<Box<dyn Subject>, Error> {
    let program = OwnIrProgram::parse(&read(path)?);
    let program = program.map_err(|error| Error::OwnIr(path.to_owned(), error))?;
    Ok(Box::new(OwnIr::new(program)))
}

pub fn baseline(path: &Path) -> Result<Baseline, Error> {
    Baseline::parse(&read(path)?).map_err(|cause| Error::Baseline(path.to_owned(), cause))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(|error| Error::Read(path.to_owned(), error))
}

/// The path that reports give a file, which the user may name that way or as the shell would.
pub fn report_path(subject: &dyn Subject, file: &Path) -> Result<String, Error> {
    let in_root = || {
        let (file, root) = (
            file.canonicalize().ok()?,
            subject.root().canonicalize().ok()?,
        );
        Some(file.strip_prefix(root).ok()?.to_owned())
    };
    let candidates = in_root().into_iter().chain([file.to_owned()]);
    let mut paths = candidates.map(|path| path.to_string_lossy().replace('\\', "/"));
    let path = paths.find(|path| subject.analyses(path));
    path.ok_or_else(|| Error::NotAnalysed(file.to_owned()))
}
