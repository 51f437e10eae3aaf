//! `prg-prove`: reads the input, analyses it, writes the bundle, and then prints.

mod args;
mod error;
mod load;
mod progress_bar;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use prg_schema::cbor;
use prg_schema::extraction::Extraction;
use prg_schema::report::{RunStatus, Severity};

use rayon::prelude::*;

use crate::analysis::{self, Analysis, Scope, Subject};
use crate::bundle::{self, Bundle, Contents};
use crate::render::{self, explain, html, lines, sarif, summary, terminal};
use crate::report::{Baseline, Required, Results};
use crate::wording::printable;
use args::{Args, Format, Position};
use error::Error;

const WAITING: &str = "waiting for another run to finish its bundle";

#[derive(Clone, Copy)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let args = Args::parse();
    let exit = panic::catch_unwind(AssertUnwindSafe(|| run(&args)));
    let exit = exit.unwrap_or(Err(Error::Panic)).unwrap_or_else(|error| {
        if !matches!(&error, Error::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe) {
            tell(&format!("error: {}\n", printable(&error.to_string())));
        }
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

fn run(args: &Args) -> Result<Exit, Error> {
    if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "prg-prove", &mut script);
        print(&script)?;
        return Ok(Exit::Clean);
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, Into::into))
        .stack_size(analysis::STACK_BYTES)
        .build()?;
    pool.install(|| match (&args.explain, &args.emit_facts) {
        (Some(position), _) => explain(args, position),
        (_, Some(file)) => emit_facts(args, file),
        _ => check(args),
    })
}

fn check(args: &Args) -> Result<Exit, Error> {
    let earlier_bundle = progress_bar::show(WAITING, |_| Bundle::claim_existing(&args.out))?;
    let required = Required::new(&args.require_progress)?;
    let baseline = args.baseline.as_deref().map(load::baseline).transpose()?;
    let subject = load::subject(args)?;
    let members = (0..subject.n_members()).collect();
    let analysis = analyse(args, subject, members);

    let mut results = ManuallyDrop::new(Results::new(subject, analysis, &required));
    let is_complete = results.report.status == RunStatus::Complete;
    let new_baseline = args.write_baseline.as_ref().filter(|_| is_complete);
    let new_baseline = new_baseline.map(|file| (file, Baseline::of(&results.report)));
    if let Some(baseline) = baseline.as_ref().or(new_baseline.as_ref().map(|it| &it.1)) {
        baseline.apply(&mut results, &required);
    }

    let bundle = match earlier_bundle {
        Some(bundle) => bundle,
        None => progress_bar::show(WAITING, |_| Bundle::claim(&args.out))?,
    };
    let contents = contents(&results)?;
    bundle.write(&contents)?;
    if let Some((file, baseline)) = new_baseline {
        bundle::write_file(file, &render::json(&baseline)?)?;
    }
    show(args, &results, &contents)?;

    Ok(
        match (is_complete, results.has_failures() && !args.exit_zero) {
            (false, _) => Exit::Failed,
            (true, true) => Exit::Findings,
            (true, false) => Exit::Clean,
        },
    )
}

/// The result is never dropped, because the process ends sooner without that.
fn analyse(args: &Args, subject: &mut dyn Subject, members: Vec<usize>) -> &'static Analysis {
    progress_bar::show("analysing", |bar| {
        bar.set_length(members.len() as u64);
        let scope = Scope {
            includes_generated: args.include_generated,
            includes_unused: args.include_unused,
            explains: args.explain.is_some(),
        };
        let analysis = analysis::analyse(subject, &members, scope, || bar.inc(1));
        Box::leak(Box::new(analysis))
    })
}

fn contents<'r>(results: &Results<'r>) -> Result<Contents<'r>, Error> {
    let report = &results.report;
    let ((findings, facts), (sarif, html)) = rayon::join(
        || (render::json(report), cbor::encode(&results.cited_facts())),
        || (sarif::log(report), html::page(results)),
    );
    let stalls = results.stalls();
    let certificates = stalls.map(|it| (&*it.derivation.artifact, &*it.certificate));
    Ok(Contents {
        findings: findings?,
        sarif: sarif?,
        facts: facts?,
        html: html?,
        certificates: certificates.collect(),
    })
}

/// With a format for machines, standard output holds that format and nothing else.
fn show(args: &Args, results: &Results<'_>, contents: &Contents<'_>) -> Result<(), Error> {
    let report = &results.report;
    // MSBuild fails a build that prints an error, whatever the exit code.
    let severity = match args.exit_zero {
        true => Severity::Warning,
        false => Severity::Error,
    };
    match args.format {
        Format::Human => print_styled(&terminal::failures(results, &args.out))?,
        Format::Json => print(&contents.findings)?,
        Format::Sarif => print(&contents.sarif)?,
        Format::Github => print(lines::github(report, severity).as_bytes())?,
        Format::Msbuild => print(lines::msbuild(report, severity).as_bytes())?,
    }
    if !matches!(args.format, Format::Github | Format::Msbuild) {
        tell(&summary::problems(&report.problems));
    }
    match args.format {
        Format::Human => print(summary::counts(report).as_bytes())?,
        _ => tell(&summary::counts(report)),
    }
    Ok(())
}

fn explain(args: &Args, position: &Position) -> Result<Exit, Error> {
    let subject = load::subject(args)?;
    let path = load::report_path(subject, &position.file)?;
    let members = (0..subject.n_members()).filter(|&it| **subject.place(it).0 == path);
    let members = members.collect();
    let analysis = analyse(args, subject, members);

    let mut text = String::new();
    for (site, decision) in &analysis.verdicts {
        let is_finding = matches!(decision, analysis::Decision::Stall(stall, _)
            if *stall.claim.path == path && stall.claim.span.line == position.line);
        if is_finding || site.span.line == position.line {
            text += &explain::verdict(subject, site, decision);
        }
    }
    let mut problems = [subject.problems(), analysis.problems.clone()].concat();
    problems.retain(|problem| *problem.path == path);
    tell(&summary::problems(&problems));
    if text.is_empty() {
        let lines = analysis.verdicts.iter().map(|(site, _)| site.span.line);
        let nearest = lines.min_by_key(|line| line.abs_diff(position.line));
        return Err(Error::NoSite(path, position.line, nearest));
    }
    print_styled(text.strip_suffix('\n').unwrap_or(&text))?;
    Ok(Exit::Clean)
}

fn emit_facts(args: &Args, file: &Path) -> Result<Exit, Error> {
    let subject = load::subject(args)?;
    let problems = subject.problems();
    tell(&summary::problems(&problems));
    if problems.iter().any(|it| it.severity == Severity::Error) {
        return Ok(Exit::Failed);
    }
    let facts = ManuallyDrop::new(progress_bar::show("lowering", |_| subject.facts()));
    let (program, units) = (subject.program(), facts.methods.par_iter());
    let sources: Vec<_> = units.filter_map(|it| program.source(&it.name)).collect();
    let (classes, methods) = (facts.classes.iter(), facts.methods.iter());
    let extraction = Extraction::new(
        classes.collect(),
        methods.collect(),
        sources.iter().collect(),
    );
    bundle::write_file(file, &cbor::encode(&extraction)?)?;
    Ok(Exit::Clean)
}

fn print(bytes: &[u8]) -> Result<(), Error> {
    write_all(io::stdout().lock(), bytes)
}

/// Keeps the colours only for a terminal that wants them.
fn print_styled(text: &str) -> Result<(), Error> {
    // Stripping first spares a system call for each run of text between two colour codes.
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => {
            print(anstream::adapter::strip_str(text).to_string().as_bytes())
        }
        _ => write_all(anstream::stdout().lock(), text.as_bytes()),
    }
}

fn write_all(mut stream: impl Write, bytes: &[u8]) -> Result<(), Error> {
    let written = stream.write_all(bytes).and_then(|()| stream.flush());
    written.map_err(Error::Output)
}

/// There is nowhere left to report a failure to write to standard error.
fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
