//! `prg-verify`: replays certificates, shows them, and guards the ingest of a bundle.

#![forbid(unsafe_code)]

mod output;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use prg_schema::report::FINDINGS_FILE;
use prg_verifier::gate::Outcome;
use prg_verifier::{Audit, FactsIndex, Status, read_certificate};

use output::Output;

const FAILED: u8 = 2;

/// Replays the certificates that prg-prove writes, and believes nothing else
#[derive(Parser)]
#[command(name = "prg-verify", version, subcommand_negates_reqs = true)]
#[command(after_help = include_str!("examples.txt"))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The certificates to verify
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
            let message = output::printable(&error.to_string());
            let _ = writeln!(io::stderr(), "error: {message}");
            FAILED
        }
    })
}

fn run(arguments: &Arguments) -> io::Result<Status> {
    let mut audit = Audit::default();
    if let Some(path) = &arguments.facts {
        audit.supplied = Some(on(path, FactsIndex::read)?);
    }
    if let Some(path) = &arguments.source {
        audit.source = Some(on(path, folder)?);
    }
    let (mut output, mut status, mut unread) = (Output::new(&audit), Status::Verified, Vec::new());
    for path in &arguments.certificates {
        match on(path, read_certificate) {
            Ok(bytes) => status = status.max(output.certificate(path, &bytes, &audit)),
            Err(error) => unread.push(error.to_string()),
        }
    }
    match &arguments.command {
        None => {}
        Some(Command::Gate { bundle, accept }) => {
            let root = on(bundle, folder)?;
            let target = accept.as_ref().and_then(|path| path.canonicalize().ok());
            if target == Some(root.join(FINDINGS_FILE)) {
                return Err(io::Error::other(
                    "--accept would replace the bundle's own findings",
                ));
            }
            let outcome = Outcome::of(&root, &mut audit);
            if let Some(path) = accept
                && let Some(accepted) = outcome.accepted(audit.basis())
            {
                on(path, |path| fs::write(path, format!("{accepted:#}\n")))?;
            }
            output.gate(&outcome, &audit);
            status = outcome.status();
        }
        Some(Command::Show { certificate }) => {
            let bytes = on(certificate, read_certificate)?;
            status = output.certificate(certificate, &bytes, &audit);
            output.body = prg_verifier::open(&bytes).ok();
        }
    }
    io::stdout().write_all(output.render(arguments.format)?.as_bytes())?;
    match unread.as_slice() {
        [] => Ok(status),
        errors => Err(io::Error::other(errors.join("; "))),
    }
}

fn folder(path: &Path) -> io::Result<PathBuf> {
    fs::read_dir(path).and_then(|_| path.canonicalize())
}

/// Does something with a path, and names the path if that fails.
fn on<'a, T>(path: &'a Path, act: impl FnOnce(&'a Path) -> io::Result<T>) -> io::Result<T> {
    act(path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
}
