//! The command line, as the user types it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum, ValueHint};

const EXAMPLES: &str = "\
Examples:
  prg-prove src/                                 Check a folder and write the bundle to prg-out/
  prg-prove App.sln --define NET8_0              Check a solution in one #if configuration
  prg-prove . --write-baseline baseline.json     Accept today's findings
  prg-prove . --baseline baseline.json           Fail only on new ones
  prg-prove . --require-progress 'src/Parsers/'  Fail on a loop there that is not shown to advance
  prg-prove --explain src/Parser.cs:84           Say why a loop got its verdict
  prg-verify gate prg-out                        Replay every certificate of a bundle

Exit status:
  0  No finding, or only suppressed ones and those of the baseline
  1  Findings
  2  The run failed, was incomplete or found no source";

/// Finds C# loops that can repeat without progress, and writes a certificate for each.
#[derive(Debug, Parser)]
#[command(name = "prg-prove", version, after_help = EXAMPLES)]
pub struct Args {
    /// Folders, .cs, .csproj, .sln and .slnx files, or one OwnIR .json file
    #[arg(value_name = "PATH", required_unless_present_any = ["explain", "completions"])]
    pub paths: Vec<PathBuf>,

    /// Take these #if symbols as defined; separate several with commas or semicolons
    #[arg(long, short = 'D', value_name = "SYMBOLS", help_heading = "Input")]
    pub define: Vec<String>,

    /// Read files with no byte order mark in this encoding, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub encoding: Option<String>,

    /// Leave out what matches this pattern, written as in .gitignore
    #[arg(long, value_name = "GLOB", help_heading = "Input")]
    pub exclude: Vec<String>,

    /// Read the project's contracts from this file [default: the nearest .owen-progress.json]
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub config: Option<PathBuf>,

    /// Report findings in generated files, too
    #[arg(long, help_heading = "Input")]
    pub include_generated: bool,

    /// Report stalls in tests and benchmarks, and in internal members that nothing calls
    #[arg(long, help_heading = "Input")]
    pub include_unused: bool,

    /// Write the bundle to this folder
    #[arg(long, value_name = "DIR", default_value = "prg-out", value_hint = ValueHint::DirPath)]
    #[arg(help_heading = "Output")]
    pub out: PathBuf,

    /// What standard output gets
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,

    /// Fail only on findings that this file does not hold, and name those that were fixed
    #[arg(long, value_name = "FILE", help_heading = "What fails the run")]
    pub baseline: Option<PathBuf>,

    /// Accept this run's findings, and write them to a file for --baseline
    #[arg(long, value_name = "FILE", value_parser = output_file, value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "baseline", help_heading = "What fails the run")]
    pub write_baseline: Option<PathBuf>,

    /// Fail on a skipped loop in the files that match this pattern, written as in .gitignore
    #[arg(long, value_name = "GLOB", help_heading = "What fails the run")]
    pub require_progress: Vec<String>,

    /// Exit with 0 even if there are findings; a failed run still exits with 2
    #[arg(long, help_heading = "What fails the run")]
    pub exit_zero: bool,

    /// Say why the loop or recursion at this line got its verdict
    #[arg(long, value_name = "FILE:LINE", value_parser = position)]
    #[arg(
        conflicts_with = "write_baseline",
        help_heading = "Instead of a report"
    )]
    pub explain: Option<Position>,

    /// Run only the frontend, and write every unit for prg-verify --facts
    #[arg(long, value_name = "FILE", value_parser = output_file, value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["explain", "write_baseline"], help_heading = "Instead of a report")]
    pub emit_facts: Option<PathBuf>,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    #[arg(help_heading = "Instead of a report")]
    pub completions: Option<clap_complete::Shell>,

    /// Use this many threads [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Github,
    Msbuild,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: PathBuf,
    pub line: u32,
}

impl Args {
    pub fn defines(&self) -> Vec<String> {
        let symbols = self.define.iter().flat_map(|list| list.split([',', ';']));
        let symbols = symbols.map(str::trim).filter(|symbol| !symbol.is_empty());
        symbols.map(str::to_owned).collect()
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Takes `FILE:LINE`, and also `FILE:LINE:COLUMN` as the terminal view prints it.
fn position(text: &str) -> Result<Position, &'static str> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let last = split(text).ok_or("expected FILE:LINE, such as src/Parser.cs:84")?;
    let (file, line) = split(last.0).unwrap_or(last);
    Ok(Position {
        file: file.into(),
        line,
    })
}

/// `--emit-facts A.cs B.cs` must not overwrite `A.cs`.
fn output_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let sources = ["cs", "csproj", "sln", "slnx"];
    if sources.iter().any(|kind| has_extension(&path, kind)) {
        return Err("this option names the file to write, not a source file");
    }
    Ok(path)
}
