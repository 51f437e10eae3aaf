//! `--require-progress`: the skipped loops that fail the run.

use std::collections::HashMap;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::program::Program;
use prg_schema::report::{Problem, RuleId, Severity, SkipReason, Standing, Unproved};

use crate::analysis::{Analysis, Decision, RECURSION, Site};
use crate::wording;

const FINGERPRINT_DIGITS: usize = 32;

/// The files in which every loop and recursion must be shown to make progress.
pub struct Required {
    all: Gitignore,
    each: Vec<(String, Gitignore)>,
}

impl Required {
    pub fn new(patterns: &[String]) -> Result<Self, ignore::Error> {
        let positive = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
        let each = positive.map(|it| Ok((it.clone(), compile(std::slice::from_ref(it))?)));
        Ok(Self {
            all: compile(patterns)?,
            each: each.collect::<Result<_, ignore::Error>>()?,
        })
    }

    pub(super) fn covers(&self, path: &str) -> bool {
        matches(&self.all, path)
    }

    /// A mistyped pattern would require nothing, and nobody would notice.
    pub(super) fn idle_patterns(&self, analysis: &Analysis) -> impl Iterator<Item = Problem> {
        let is_used = |pattern: &Gitignore| {
            let mut sites = analysis.verdicts.iter();
            sites.any(|(site, _)| matches(pattern, &site.path))
        };
        let idle = self.each.iter().filter(move |(_, it)| !is_used(it));
        idle.map(|(text, _)| Problem {
            path: text.as_str().into(),
            line: None,
            severity: Severity::Warning,
            message: "this --require-progress pattern matches no file with a loop".to_owned(),
        })
    }

    pub(super) fn unproved(&self, program: &dyn Program, analysis: &Analysis) -> Vec<Unproved> {
        let mut n_alike: HashMap<String, usize> = HashMap::new();
        let mut unproved = Vec::new();
        for (site, decision) in &analysis.verdicts {
            let &Decision::Skipped(reason, _) = decision else {
                continue;
            };
            if reason == SkipReason::GeneratedCode || !self.covers(&site.path) {
                continue;
            }
            let (method, key) = identity(program, site);
            let identity = format!("{}\0{}\0{method}\0{key}", RuleId::Prg003, site.path);
            let ordinal = n_alike.entry(identity.clone()).or_default();
            *ordinal += 1;
            let digest = Digest::of(format!("{identity}\0{ordinal}").as_bytes());
            unproved.push(Unproved {
                rule: RuleId::Prg003,
                path: site.path.clone(),
                span: site.span,
                method,
                reason,
                message: message(site, reason),
                fingerprint: digest.hex()[..FINGERPRINT_DIGITS].to_owned(),
                standing: Standing::default(),
            });
        }
        unproved
    }
}

fn message(site: &Site, reason: SkipReason) -> String {
    let noun = match site.kind {
        RECURSION => RECURSION,
        _ => "loop",
    };
    let (keyword, cause) = (wording::keyword(reason), wording::skip_cause(reason));
    format!("{noun} is not shown to make progress ({keyword}): {cause}")
}

/// The site's method, and what tells it from that method's other sites wherever its lines move.
fn identity(program: &dyn Program, site: &Site) -> (Name, Name) {
    let in_facts = site.head.as_ref().ok().and_then(|head| {
        let unit = program.method(&head.method)?;
        let key = match head.loop_index {
            Some(index) => unit.method.loops.get(index as usize)?.key.clone(),
            None => RECURSION.into(),
        };
        Some((unit.source.as_ref()?.title.clone(), key))
    });
    let bare_header = || site.header.replace(char::is_whitespace, "");
    in_facts.unwrap_or_else(|| ("".into(), bare_header().into()))
}

fn compile(patterns: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in patterns {
        builder.add_line(None, pattern.strip_prefix("./").unwrap_or(pattern))?;
    }
    builder.build()
}

fn matches(patterns: &Gitignore, path: &str) -> bool {
    let relative = path.trim_start_matches('/');
    let found = patterns.matched_path_or_any_parents(relative, false);
    found.is_ignore()
}
