//! `prg-verify`: replays certificates, shows them, and guards the ingest of a bundle.

#![forbid(unsafe_code)]

mod output;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use prg_verifier::{Audit, FactsIndex, Status, gate, read_certificate};

use output::Output;

const FAILED: u8 = 2;

/// Replays the certificates that prg-prove writes, and believes nothing else
#[derive(Parser)]
#[command(name = "prg-verify", version, subcommand_negates_reqs = true)]
#[command(after_help = include_str!("examples.txt"))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(value_name = "CERT.cbor", required = true)]
    certificates: Vec<PathBuf>,
    /// Check each cited unit against your own `prg-prove --emit-facts FILE`
    #[arg(long, global = true, value_name = "FILE")]
    facts: Option<PathBuf>,
    /// Check that the cited files are those under this repository root
    #[arg(long, global = true, value_name = "DIR")]
    source: Option<PathBuf>,
    /// What standard output gets
    #[arg(long, global = true, default_value = "human")]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    /// Verify every finding of a bundle, and that none is missing
    Gate {
        bundle: PathBuf,
        /// If all is verified, write the findings here in OwnAudit's shape
        #[arg(long, value_name = "FILE")]
        accept: Option<PathBuf>,
    },
    /// Verify a certificate, and print all that it holds
    Show { certificate: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

fn main() -> ExitCode {
    ExitCode::from(match run(&Arguments::parse()) {
        Ok(Status::Verified) => 0,
        Ok(Status::Unsupported) => 3,
        Ok(_) => 1,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => FAILED,
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "error: {}",
                output::printable(&error.to_string())
            );
            FAILED
        }
    })
}

fn run(arguments: &Arguments) -> io::Result<Status> {
    let mut audit = Audit::default();
    audit.supplied = arguments
        .facts
        .as_deref()
        .map(|it| on(it, FactsIndex::read))
        .transpose()?;
    audit.source = arguments
        .source
        .as_deref()
        .map(|it| on(it, folder))
        .transpose()?;
    let mut output = Output::default();
    let mut status = Status::Verified;
    let mut unread = Vec::new();
    match &arguments.command {
        Some(_) if !arguments.certificates.is_empty() => {
            return Err(io::Error::other("a command comes before any certificate"));
        }
        Some(Command::Gate { bundle, accept }) => {
            let outcome = gate::check(&on(bundle, folder)?, &mut audit);
            if let Some(path) = accept
                && let Some(accepted) = outcome.accepted(audit.basis())
            {
                on(path, |path| {
                    fs::write(path, serde_json::to_string_pretty(&accepted)? + "\n")
                })?;
            }
            status = output.gate(&outcome, &audit);
        }
        Some(Command::Show { certificate }) => {
            let bytes = on(certificate, read_certificate)?;
            status = output.certificate(certificate, &audit.verify(&bytes), &audit);
            output.body = prg_verifier::open(&bytes).ok();
        }
        None => {
            for path in &arguments.certificates {
                match on(path, read_certificate) {
                    Ok(bytes) => {
                        status = status.max(output.certificate(path, &audit.verify(&bytes), &audit))
                    }
                    Err(error) => unread.push(error.to_string()),
                }
            }
        }
    }
    io::stdout().write_all(output.render(arguments.format)?.as_bytes())?;
    unread
        .is_empty()
        .then_some(status)
        .ok_or_else(|| io::Error::other(unread.join("; ")))
}

fn folder(path: &Path) -> io::Result<PathBuf> {
    fs::read_dir(path).and_then(|_| path.canonicalize())
}

/// Does something with a path, and names the path if that fails.
fn on<'a, T>(path: &'a Path, act: impl FnOnce(&'a Path) -> io::Result<T>) -> io::Result<T> {
    act(path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
}
