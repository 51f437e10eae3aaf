//! From the command line's paths to the subject of the run.

use std::fs;
use std::path::{Path, PathBuf};

use prg_frontend::declared::Contracts;
use prg_frontend::ownir::OwnIrProgram;
use prg_frontend::{CSharpProgram, Options};
use prg_schema::report::{Problem, Severity};

use super::args::{Args, has_extension};
use super::error::Error;
use super::{progress_bar, tell};
use crate::analysis::Subject;
use crate::input::{CSharp, OwnIr};
use crate::render::summary;
use crate::report::Baseline;

/// The subject is never dropped, because the process ends sooner without that.
pub fn subject(args: &Args) -> Result<&'static mut dyn Subject, Error> {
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
    let nearest = || Contracts::find(&paths.first()?.canonicalize().ok()?);
    let Some(config) = args.config.clone().or_else(nearest) else {
        return Ok(Box::new(CSharp::new(
            CSharpProgram::new(sources),
            Vec::new(),
        )));
    };
    let contracts =
        Contracts::parse(&read(&config)?).map_err(|error| Error::Config(config.clone(), error))?;
    let shown = within(&sources.root, &config).unwrap_or(config);
    let (program, warnings) = CSharpProgram::with_contracts(sources, contracts);
    let problems = warnings.into_iter().map(|warning| Problem {
        path: shown.to_string_lossy().replace('\\', "/").into(),
        line: Some(warning.line),
        severity: Severity::Warning,
        message: warning.message,
    });
    Ok(Box::new(CSharp::new(program, problems.collect())))
}

/// The file's path from a folder that holds it.
fn within(folder: &Path, file: &Path) -> Option<PathBuf> {
    let (file, folder) = (file.canonicalize().ok()?, folder.canonicalize().ok()?);
    Some(file.strip_prefix(folder).ok()?.to_owned())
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
    let target = file.canonicalize().ok();
    let is_target = |path: &&Path| {
        let resolved = || subject.root().join(path).canonicalize().ok();
        path.file_name() == file.file_name() && target.is_some() && resolved() == target
    };
    let paths = (0..subject.n_members()).map(|member| Path::new(&**subject.place(member).0));
    let mut candidates = paths.clone().filter(is_target);
    let path = candidates
        .next()
        .or_else(|| paths.clone().find(|path| *path == file));
    let path = path.ok_or_else(|| Error::NotAnalysed(file.to_owned()))?;
    Ok(path.to_string_lossy().into_owned())
}
