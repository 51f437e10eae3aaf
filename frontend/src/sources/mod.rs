//! All that was read, and the places in it that get a verdict.

mod sites;
mod suppression;

use std::path::PathBuf;

use rayon::prelude::*;

pub use self::sites::Sites;
pub use self::suppression::{Suppression, SuppressionKind};
use crate::catalogue;
use crate::symbols::{CodeId, File, FileId, MemberId, Symbols};
use crate::syntax::{Defines, MemberKind, Part, TextRange};
use crate::workspace::{
    CATALOGUE, Entry, Failure, LOOSE, LeftOut, LoadError, Options, Problem, ProblemKind, Project,
    ProjectSet, SourceText, Workspace,
};

pub struct Sources {
    pub symbols: Symbols,
    /// The folder that paths are relative to.
    pub root: PathBuf,
    /// In the order of paths, then of positions.
    pub sites: Vec<Sites>,
    pub problems: Vec<Problem>,
    pub left_out: Vec<LeftOut>,
    /// The files that were asked for and read, generated ones among them.
    pub n_files: usize,
    pub n_generated: usize,
}

/// Finds, reads and outlines every file, on rayon's threads.
pub fn load(options: &Options) -> Result<Sources, LoadError> {
    let Workspace {
        root,
        encoding,
        projects,
        files,
        mut problems,
        left_out,
    } = Workspace::discover(options)?;
    let read = |entry: Entry| match SourceText::read(&entry.path, encoding) {
        Ok(text) => {
            let mut file = File::new(
                entry.shown,
                text,
                &projects[entry.project.index()],
                entry.projects,
            );
            file.is_trial = entry.is_trial;
            Ok(file)
        }
        Err(failure) => Err(failure.at(entry.shown)),
    };
    let (files, unread): (Vec<_>, Vec<_>) =
        files
            .into_par_iter()
            .map(read)
            .partition_map(|result| match result {
                Ok(file) => rayon::iter::Either::Left(file),
                Err(problem) => rayon::iter::Either::Right(problem),
            });
    problems.extend(unread);
    Ok(Sources {
        root,
        left_out,
        ..Sources::new(files, &projects, problems)
    })
}

impl Sources {
    /// Outlines pairs of path and text as one project, with no file system.
    pub fn from_texts(files: &[(&str, &str)]) -> Self {
        let projects = Project::built_in(&Defines::default());
        let file = |&(path, text): &(&str, &str)| {
            File::new(
                path.into(),
                SourceText::given(text.to_owned()),
                &projects[LOOSE.index()],
                ProjectSet::of(LOOSE),
            )
        };
        let mut files: Vec<_> = files.iter().map(file).collect();
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Self::new(files, &projects, Vec::new())
    }

    /// A file's decoded text, in which every line ends with `\n`.
    pub fn text(&self, path: &str) -> Option<&str> {
        Some(self.symbols.file(self.symbols.file_by_path(path)?).text())
    }

    fn new(files: Vec<File>, projects: &[Project], mut problems: Vec<Problem>) -> Self {
        let n_files = files.len();
        let n_generated = files.iter().filter(|file| file.is_generated).count();
        let mut all = implied_files(projects);
        let n_implied = all.len();
        all.extend(files);
        let symbols = Symbols::new(all, projects);
        let own: Vec<_> = symbols.files().skip(n_implied).collect();
        problems.par_extend(
            own.par_iter()
                .filter_map(|&file| syntax_problem(&symbols, file)),
        );
        problems.sort();
        problems.dedup();
        let sites = sites::list(&symbols, &own);
        Self {
            symbols,
            root: PathBuf::new(),
            sites,
            problems,
            left_out: Vec::new(),
            n_files,
            n_generated,
        }
    }
}

/// The library models, and for each project the usings that its build would generate.
fn implied_files(projects: &[Project]) -> Vec<File> {
    let file = |path: &str, text, project: &Project| {
        File::new(path.into(), text, project, ProjectSet::of(project.id))
    };
    let models = catalogue::FILES.iter().map(|model| {
        file(
            model.name,
            SourceText::given(model.text),
            &projects[CATALOGUE.index()],
        )
    });
    let with_usings = projects.iter().filter(|project| !project.usings.is_empty());
    models
        .chain(
            with_usings.map(|project| file("", SourceText::given(project.usings.clone()), project)),
        )
        .collect()
}

fn syntax_problem(symbols: &Symbols, id: FileId) -> Option<Problem> {
    let file = symbols.file(id);
    let offset = file
        .outline
        .first_error
        .or_else(|| bad_statements(symbols, id))?;
    if file.text().contains('\0') {
        let message =
            "is not text, or is UTF-16 with no byte order mark (name its encoding with --encoding)";
        return Some(Failure::new(ProblemKind::NotText, message).at(file.path.clone()));
    }
    let line = file.span(TextRange::new(offset, offset)).line;
    let message = if file
        .lines()
        .range(file.text(), line)?
        .of(file.text())
        .contains('\u{FFFD}')
    {
        "has bytes that did not decode (name its encoding with --encoding)"
    } else if file.outline.has_unpaired_brace {
        "has braces that do not pair up, so none of its code was analysed"
    } else {
        "has text that is not C#, and the code around it was not analysed"
    };
    let failure = Failure {
        line: Some(line),
        ..Failure::new(ProblemKind::Syntax, message)
    };
    Some(failure.at(file.path.clone()))
}

/// To the token pass any text is top-level statements, so these few are parsed at once.
fn bad_statements(symbols: &Symbols, file: FileId) -> Option<u32> {
    let members = (0..).zip(&symbols.file(file).outline.members);
    let mut statements = members.filter(|(_, member)| member.kind == MemberKind::TopLevel);
    statements.find_map(|(index, member)| {
        let code = CodeId {
            member: MemberId { file, index },
            part: Part::Body,
        };
        let is_bad = symbols.parse(code).err() == Some(prg_schema::report::SkipReason::SyntaxError);
        is_bad.then_some(member.whole.start)
    })
}
