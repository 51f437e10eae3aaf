//! An OwnIR document as the subject of a run.

use std::path::Path;

use prg_frontend::ownir::{Degradation, OwnIrProgram};
use prg_schema::certificate::Head;
use prg_schema::facts::{Facts, Name};
use prg_schema::program::Program;
use prg_schema::report::{Coverage, Problem, RuleId, Severity};

use crate::analysis::{Site, Subject, Suppression};

/// Each loop is a member. The files that the document names are never opened.
pub struct OwnIr {
    program: OwnIrProgram,
    sites: Vec<Site>,
}

impl OwnIr {
    pub fn new(program: OwnIrProgram) -> Self {
        let site = |head: &Head| {
            let source = program.method(&head.method)?.source.as_ref()?;
            Some(Site {
                path: source.path.clone(),
                span: *source.loops.first()?,
                kind: "while",
                header: source.title.to_string(),
                is_generated: false,
                head: Ok(head.clone()),
            })
        };
        let sites = program.loops.iter().filter_map(site).collect();
        Self { program, sites }
    }
}

impl Subject for OwnIr {
    fn program(&self) -> &dyn Program {
        &self.program
    }

    fn n_members(&self) -> usize {
        self.sites.len()
    }

    fn place(&self, member: usize) -> (&Name, Option<u32>) {
        let site = &self.sites[member];
        (&site.path, Some(site.span.line))
    }

    fn sites(&self, member: usize, _: &mut Vec<Problem>) -> Vec<Site> {
        vec![self.sites[member].clone()]
    }

    fn root(&self) -> &Path {
        Path::new(".")
    }

    fn analyses(&self, _: &str) -> bool {
        true
    }

    fn text(&self, _: &str) -> Option<&str> {
        None
    }

    fn suppression(&self, _: RuleId, _: &str, _: u32) -> Option<Suppression> {
        None
    }

    fn coverage(&self) -> Coverage {
        Coverage {
            files: 1,
            ..Coverage::default()
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let problem = |it: &Degradation| Problem {
            path: it.path.clone(),
            line: Some(it.line),
            severity: Severity::Warning,
            message: it.message.clone(),
        };
        self.program.degradations.iter().map(problem).collect()
    }

    fn is_disabled(&self) -> bool {
        self.program.is_disabled
    }

    fn facts(&self) -> Facts {
        let units = self.program.units.values();
        Facts {
            methods: units.map(|unit| unit.method.clone()).collect(),
            classes: self.program.classes.to_vec(),
        }
    }
}
