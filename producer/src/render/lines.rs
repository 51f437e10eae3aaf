//! One line for each result: GitHub's workflow commands, and MSBuild's canonical messages.

use prg_schema::report::{Report, RuleId, Severity};

use crate::report::fails;
use crate::wording::{keyword, printable};

struct Line<'r> {
    path: &'r str,
    number: Option<u32>,
    severity: Severity,
    rule: Option<RuleId>,
    message: String,
}

pub fn github(report: &Report, severity: Severity) -> String {
    let data = |text: &str| {
        let escaped = text.replace('%', "%25").replace('\r', "%0D");
        printable(&escaped.replace('\n', "%0A")).into_owned()
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let format = |line: Line<'_>| {
        let mut text = format!("::{} file={}", keyword(line.severity), property(line.path));
        text.extend(line.number.map(|number| format!(",line={number}")));
        text += &match line.rule {
            Some(rule) => format!(",title={rule}::[{rule}] "),
            None => "::".to_owned(),
        };
        text + &data(&line.message) + "\n"
    };
    lines(report, severity).map(format).collect()
}

pub fn msbuild(report: &Report, severity: Severity) -> String {
    let format = |line: Line<'_>| {
        let mut text = line.path.to_owned();
        text.extend(line.number.map(|number| format!("({number})")));
        text += &format!(": {}", keyword(line.severity));
        text.extend(line.rule.map(|rule| format!(" {rule}")));
        format!("{}: {}\n", printable(&text), printable(&line.message))
    };
    lines(report, severity).map(format).collect()
}

/// The results that fail the run, at this severity, and then the problems at their own.
fn lines(report: &Report, severity: Severity) -> impl Iterator<Item = Line<'_>> {
    let findings = report.findings.iter().filter(|it| fails(&it.standing));
    let findings = findings.map(move |finding| Line {
        path: &finding.claim.path,
        number: Some(finding.claim.span.line),
        severity,
        rule: Some(finding.claim.rule),
        message: finding.claim.tagged_message(),
    });
    let unproved = report.unproved.iter().filter(|it| fails(&it.standing));
    let unproved = unproved.map(move |unproved| Line {
        path: &unproved.path,
        number: Some(unproved.span.line),
        severity,
        rule: Some(unproved.rule),
        message: unproved.message.clone(),
    });
    let problems = report.problems.iter().map(|problem| Line {
        path: &problem.path,
        number: problem.line,
        severity: problem.severity,
        rule: None,
        message: problem.message.clone(),
    });
    findings.chain(unproved).chain(problems)
}
