//! What a run says beside its findings: problems, fixes, and the counts.

use prg_schema::report::{
    Coverage, LeftOut, Listing, Problem, Report, RunStatus, Severity, Verdict,
};

use crate::wording::{counted, keyword, printable};

pub fn problems(problems: &[Problem]) -> String {
    let line = |problem: &Problem| {
        let number = problem.line.map(|it| format!(":{it}")).unwrap_or_default();
        let text = format!("{}{number}: {}", problem.path, problem.message);
        format!("{}: {}\n", keyword(problem.severity), printable(&text))
    };
    problems.iter().map(line).collect()
}

/// The last line counts the files, and the loops by verdict.
pub fn counts(report: &Report) -> String {
    let fixed = report.fixed.iter().map(|entry| {
        let line = format!("fixed: {} in {} {}", entry.rule, entry.path, entry.method);
        printable(line.trim_end()).into_owned()
    });
    let lines = fixed.chain(left_out(&report.coverage));
    lines.chain([totals(report)]).map(|it| it + "\n").collect()
}

pub fn left_out(coverage: &Coverage) -> Option<String> {
    let phrase = |it: &LeftOut| {
        let counts = [(it.files, "file"), (it.folders, "folder")];
        let counts = counts.map(|(count, noun)| (count, counted(count, noun)));
        format!("{} ({})", nonzero(counts).join(" and "), it.cause)
    };
    let phrases: Vec<_> = coverage.left_out.iter().map(phrase).collect();
    (!phrases.is_empty()).then(|| format!("left out: {}", phrases.join(", ")))
}

pub fn totals(report: &Report) -> String {
    let status = match report.status {
        RunStatus::Complete => "",
        RunStatus::Incomplete => "incomplete run: ",
        RunStatus::Disabled => {
            return "analysis disabled: the OwnIR document has no progress block".to_owned();
        }
    };
    let mut parts = vec![files(report), verdicts(&report.loops, "loop")];
    if !report.recursions.is_empty() {
        parts.push(verdicts(&report.recursions, "recursion"));
    }
    parts.push(results(report));
    format!("{status}{}", parts.join(", "))
}

fn files(report: &Report) -> String {
    let is_error = |problem: &&Problem| problem.severity == Severity::Error;
    let n_errors = report.problems.iter().filter(is_error).count();
    let n_warnings = report.problems.len() - n_errors;
    let n_generated = report.coverage.generated;
    counted(report.coverage.files, "file")
        + &bracket([
            (n_generated, format!("{n_generated} generated")),
            (n_errors, counted(n_errors, "error")),
            (n_warnings, counted(n_warnings, "warning")),
        ])
}

fn verdicts(listings: &[Listing], noun: &str) -> String {
    let tally = [Verdict::Stall, Verdict::Progress, Verdict::Skipped].map(|verdict| {
        let count = listings.iter().filter(|it| it.verdict == verdict).count();
        format!("{count} {}", keyword(verdict))
    });
    format!("{} ({})", counted(listings.len(), noun), tally.join(", "))
}

fn results(report: &Report) -> String {
    let findings = report.findings.iter().chain(&report.suppressed);
    let unproved = report.unproved.iter().map(|it| &it.standing);
    let (mut n_new, mut n_known, mut n_suppressed) = (0, 0, 0);
    for standing in findings.map(|it| &it.standing).chain(unproved) {
        match (&standing.suppression, standing.in_baseline) {
            (Some(_), _) => n_suppressed += 1,
            (None, Some(true)) => n_known += 1,
            (None, _) => n_new += 1,
        }
    }
    counted(n_new, "finding")
        + &bracket([
            (n_known, format!("{n_known} more in the baseline")),
            (n_suppressed, format!("{n_suppressed} suppressed")),
            (report.fixed.len(), format!("{} fixed", report.fixed.len())),
        ])
}

fn bracket(counts: [(usize, String); 3]) -> String {
    match nonzero(counts).join(", ") {
        phrases if phrases.is_empty() => phrases,
        phrases => format!(" ({phrases})"),
    }
}

fn nonzero(counts: impl IntoIterator<Item = (usize, String)>) -> Vec<String> {
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(_, phrase)| phrase).collect()
}
