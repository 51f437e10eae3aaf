//! Why a run ends without a report.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use prg_frontend::declared::ConfigError;
use prg_frontend::ownir::OwnIrError;
use prg_frontend::workspace::LoadError;
use prg_schema::cbor::CborError;

use crate::bundle::WriteError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("found no C# source in {}{}", .0, aside("", .1))]
    NoSource(String, Option<String>),
    #[error("bad --require-progress pattern: {0}")]
    Pattern(#[from] ignore::Error),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("{} is not a valid OwnIR document: {}", .0.display(), .1)]
    OwnIr(PathBuf, OwnIrError),
    #[error("{}:{}: {}", .0.display(), .1.line, .1.message)]
    Config(PathBuf, ConfigError),
    #[error("an OwnIR document must be the only path")]
    MixedInput,
    #[error("{} is not a baseline: {}; --write-baseline makes one", .0.display(), .1)]
    Baseline(PathBuf, String),
    #[error("{} has no loop or recursion, or is not under the analysed paths", .0.display())]
    NotAnalysed(PathBuf),
    #[error("no loop or recursion starts at {}:{}{}", .0, .1, aside("the nearest is on line ", .2))]
    NoSite(String, u32, Option<u32>),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("cannot write to standard output: {0}")]
    Output(io::Error),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Cbor(#[from] CborError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("internal error, please report it: the run panicked")]
    Panic,
}

fn aside(words: &str, detail: &Option<impl Display>) -> String {
    let text = detail.as_ref().map(|detail| format!("; {words}{detail}"));
    text.unwrap_or_default()
}
