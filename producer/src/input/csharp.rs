//! C# sources as the subject of a run.

use std::path::Path;

use prg_frontend::syntax::{LoopKind, LoopSite};
use prg_frontend::workspace::{self, Cause, ProblemKind};
use prg_frontend::{CSharpProgram, Sites};
use prg_schema::certificate::Head;
use prg_schema::facts::{Facts, Name};
use prg_schema::program::{Program, Unit};
use prg_schema::report::{Coverage, LeftOut, Problem, RuleId, Severity, SkipReason};

use crate::analysis::{RECURSION, Site, Subject, Suppression};
use crate::wording;

const MAX_HEADER_CHARACTERS: usize = 100;

pub struct CSharp {
    program: CSharpProgram,
    /// Those of the project's contracts.
    warnings: Vec<Problem>,
}

impl CSharp {
    pub fn new(program: CSharpProgram, warnings: Vec<Problem>) -> Self {
        Self { program, warnings }
    }

    fn loop_site(&self, sites: &Sites, site: &LoopSite) -> Site {
        let file = self.program.sources.symbols.file(sites.file);
        let text = file.text().get(site.keyword.start as usize..);
        let line = text
            .unwrap_or_default()
            .chars()
            .take_while(|&it| it != '\n');
        Site {
            path: file.path.clone(),
            span: file.span(site.keyword),
            kind: match site.kind {
                LoopKind::While => "while",
                LoopKind::Do => "do",
                LoopKind::For => "for",
                LoopKind::Goto => "goto",
            },
            header: line.take(MAX_HEADER_CHARACTERS).collect(),
            is_generated: file.is_generated,
            head: match sites.code {
                _ if !site.is_active => Err(SkipReason::InactiveCode),
                Some(code) => self.program.loop_head(code, site),
                None => Err(SkipReason::SyntaxError),
            },
        }
    }

    /// Such a file has been named with its cause, which is more exact than its methods' failures.
    fn has_syntax_problem(&self, sites: &Sites) -> bool {
        let sources = &self.program.sources;
        let path = &sources.symbols.file(sites.file).path;
        let first = sources.problems.partition_point(|it| it.path < *path);
        let problems = sources.problems[first..].iter();
        let mut own = problems.take_while(|it| it.path == *path);
        own.any(|it| matches!(it.kind, ProblemKind::Syntax | ProblemKind::NotText))
    }

    fn recursion_site(&self, sites: &Sites, unit: &Unit) -> Option<Site> {
        let source = unit.source.as_ref()?;
        Some(Site {
            path: source.path.clone(),
            span: source.span,
            kind: RECURSION,
            header: source.title.to_string(),
            is_generated: self.program.sources.symbols.file(sites.file).is_generated,
            head: Ok(Head {
                method: unit.method.name.clone(),
                loop_index: None,
            }),
        })
    }
}

impl Subject for CSharp {
    fn program(&self) -> &dyn Program {
        &self.program
    }

    fn n_members(&self) -> usize {
        self.program.sources.sites.len()
    }

    fn place(&self, member: usize) -> (&Name, Option<u32>) {
        let sites = &self.program.sources.sites[member];
        let file = self.program.sources.symbols.file(sites.file);
        let line = sites.loops.first().map(|it| file.span(it.keyword).line);
        (&file.path, line)
    }

    fn sites(&self, member: usize, problems: &mut Vec<Problem>) -> Vec<Site> {
        let sites = &self.program.sources.sites[member];
        let loops = sites.loops.iter().map(|site| self.loop_site(sites, site));
        let mut all: Vec<_> = loops.collect();

        let is_needed = sites.may_recurse || sites.loops.iter().any(|site| site.is_active);
        let code = sites.code.filter(|_| is_needed);
        match code.map(|code| self.program.units_of(code)) {
            Some(Ok(units)) if sites.may_recurse => {
                all.extend(units.iter().filter_map(|it| self.recursion_site(sites, it)));
            }
            Some(Err(reason)) if !self.has_syntax_problem(sites) => {
                let (path, line) = self.place(member);
                problems.push(Problem {
                    path: path.clone(),
                    line,
                    severity: Severity::Warning,
                    message: format!("not analysed: {}", wording::skip_cause(reason)),
                });
            }
            _ => {}
        }
        all
    }

    fn forget_units(&mut self, members: &[usize]) {
        self.program.forget_units(members);
    }

    fn root(&self) -> &Path {
        &self.program.sources.root
    }

    fn analyses(&self, path: &str) -> bool {
        self.text(path).is_some()
    }

    fn text(&self, path: &str) -> Option<&str> {
        self.program.sources.text(path)
    }

    fn suppression(&self, rule: RuleId, path: &str, line: u32) -> Option<Suppression> {
        let sources = &self.program.sources;
        let found = sources.suppression(&rule.to_string(), path, line)?;
        Some(match found.holds() {
            true => Suppression::Holds {
                reason: found.reason.unwrap_or_else(|| "no reason given".to_owned()),
            },
            false => Suppression::LacksReason,
        })
    }

    fn coverage(&self) -> Coverage {
        let sources = &self.program.sources;
        Coverage {
            files: sources.n_files,
            generated: sources.n_generated,
            left_out: sources.left_out.iter().map(left_out).collect(),
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let problems = self.program.sources.problems.iter().map(problem);
        problems.chain(self.warnings.iter().cloned()).collect()
    }

    fn is_disabled(&self) -> bool {
        false
    }

    fn facts(&self) -> Facts {
        self.program.all_facts()
    }
}

fn left_out(left_out: &workspace::LeftOut) -> LeftOut {
    let cause = match left_out.cause {
        Cause::Excluded => "--exclude",
        Cause::GitIgnored => ".gitignore",
        Cause::BuildOutput => "build output",
        Cause::NotInProject => "not in the project",
    };
    LeftOut {
        cause: cause.to_owned(),
        files: left_out.n_files,
        folders: left_out.n_folders,
    }
}

fn problem(problem: &workspace::Problem) -> Problem {
    Problem {
        path: problem.path.clone(),
        line: problem.line,
        severity: match problem.kind.is_incomplete() {
            true => Severity::Error,
            false => Severity::Warning,
        },
        message: problem.message.clone(),
    }
}
