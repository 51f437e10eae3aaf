//! Turns the inputs into one ordered list of files, and the projects that they are read with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use prg_schema::facts::Name;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::membership::{Membership, memberships, wildcard_base};
use super::msbuild::ProjectFile;
use super::paths::{folded, has_extension, on_disk, repository_of, shown};
use super::problems::{Cause, Failure, LeftOut, Problem, ProblemKind};
use super::project::{LOOSE, Project, ProjectId, ProjectSet};
use super::walk::{Listing, Walker};
use super::{LoadError, Options, purpose, solution};
use crate::syntax::Defines;

pub(crate) struct Workspace {
    /// The folder that shown paths are relative to.
    pub root: PathBuf,
    pub encoding: &'static Encoding,
    pub projects: Vec<Project>,
    /// In the order of their shown paths.
    pub files: Vec<Entry>,
    pub problems: Vec<Problem>,
    pub left_out: Vec<LeftOut>,
}

pub(crate) struct Entry {
    pub path: PathBuf,
    pub shown: Name,
    /// The project whose symbols, usings and references it is read with.
    pub project: ProjectId,
    /// The projects that compile it.
    pub projects: ProjectSet,
    /// Whether it is in a folder of tests or benchmarks.
    pub is_trial: bool,
}

struct Finder {
    root: PathBuf,
    encoding: &'static Encoding,
    walker: Walker,
    listing: Listing,
    projects: BTreeMap<PathBuf, ProjectFile>,
}

impl Workspace {
    pub fn discover(options: &Options) -> Result<Self, LoadError> {
        let encoding = match &options.encoding {
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| LoadError::UnknownEncoding(label.clone()))?,
            None => UTF_8,
        };
        let mut inputs = options
            .inputs
            .iter()
            .map(|path| real_path(path))
            .collect::<Result<Vec<_>, _>>()?;
        inputs.sort();
        inputs.dedup();
        let root = match inputs.first().and_then(|first| repository_of(first)) {
            Some(top) if inputs.iter().all(|input| input.starts_with(top)) => top.to_owned(),
            _ => real_path(Path::new("."))?,
        };
        let mut finder = Finder {
            walker: Walker::new(&root, &options.excludes)?,
            root,
            encoding,
            listing: Listing::default(),
            projects: BTreeMap::new(),
        };
        finder.find(&inputs)?;
        let defines = options
            .defines
            .iter()
            .flat_map(|list| list.split([';', ',']))
            .map(|symbol| symbol.trim().to_owned());
        Ok(finder.finish(&inputs, &defines.collect()))
    }
}

fn real_path(path: &Path) -> Result<PathBuf, LoadError> {
    path.canonicalize().map_err(|source| LoadError::Input {
        path: path.to_owned(),
        source,
    })
}

impl Finder {
    fn find(&mut self, inputs: &[PathBuf]) -> Result<(), LoadError> {
        let mut folders = Vec::new();
        let mut named_projects = Vec::new();
        for input in inputs {
            if input.is_dir() {
                folders.push(input.clone());
            } else if has_extension(input, "cs") {
                self.add_source(input.clone());
            } else if has_extension(input, "csproj") {
                named_projects.push(input.clone());
            } else if has_extension(input, "sln") || has_extension(input, "slnx") {
                match solution::projects_of(input, self.encoding) {
                    Ok(listed) => named_projects
                        .extend(listed.iter().filter_map(|path| self.existing(path, input))),
                    Err(failure) => self.listing.failures.push((input.clone(), failure)),
                }
            } else {
                return Err(LoadError::UnsupportedInput(input.clone()));
            }
        }
        self.add_named_projects(named_projects, &mut folders);
        self.walker.walk(folders, &mut self.listing);
        // A project that was merely found only says how to read the files that were asked for.
        let mut found = std::mem::take(&mut self.listing.projects);
        found.extend(self.projects_around(inputs));
        found.sort();
        found.dedup();
        found.retain(|path| !self.projects.contains_key(path));
        for (path, mut failure) in self.read_projects(found) {
            failure.kind = ProblemKind::IgnoredProject;
            self.listing.failures.push((path, failure));
        }
        Ok(())
    }

    /// For each input, the projects in the nearest folder above it that holds any, up to the root.
    fn projects_around(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        let mut seen = BTreeSet::new();
        let projects_in = |folder: &Path| {
            let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
            let projects: Vec<_> = paths.filter(|path| has_extension(path, "csproj")).collect();
            (!projects.is_empty()).then_some(projects)
        };
        let parts = inputs
            .iter()
            .filter(|input| has_extension(input, "cs") || input.is_dir());
        let nearest = parts.filter_map(|input| {
            let mut above = input
                .ancestors()
                .take_while(|above| above.starts_with(&self.root) && seen.insert(*above));
            above.find_map(projects_in)
        });
        nearest.flatten().collect()
    }

    fn add_source(&mut self, path: PathBuf) {
        if self.walker.is_excluded(&path, false) {
            self.listing.left_out.push((Cause::Excluded, false));
        } else {
            self.listing.sources.push(path);
        }
    }

    fn existing(&mut self, path: &Path, named_in: &Path) -> Option<PathBuf> {
        let found = on_disk(path).and_then(|path| path.canonicalize().ok());
        if found.is_none() {
            let message = format!("names {}, which does not exist", shown(path, &self.root));
            self.listing.failures.push((
                named_in.to_owned(),
                Failure::new(ProblemKind::Missing, message),
            ));
        }
        found
    }

    fn read_projects(&mut self, paths: Vec<PathBuf>) -> Vec<(PathBuf, Failure)> {
        let read = paths
            .into_par_iter()
            .map(|path| (ProjectFile::read(&path, self.encoding), path));
        let mut failures = Vec::new();
        for (result, path) in read.collect::<Vec<_>>() {
            match result {
                Ok(project) => drop(self.projects.insert(path, project)),
                Err(failure) => failures.push((path, failure)),
            }
        }
        failures
    }

    /// Adds these projects and all that they refer to, with the files and folders that they name.
    fn add_named_projects(&mut self, mut pending: Vec<PathBuf>, folders: &mut Vec<PathBuf>) {
        while !pending.is_empty() {
            pending.sort();
            pending.dedup();
            let failures = self.read_projects(pending.clone());
            self.listing.failures.extend(failures);
            for path in std::mem::take(&mut pending) {
                let Some(mut project) = self.projects.remove(&path) else {
                    continue;
                };
                project.is_asked_for = true;
                folders.extend(path.parent().map(Path::to_owned));
                project
                    .references
                    .retain(|reference| has_extension(reference, "csproj"));
                project.references = project
                    .references
                    .iter()
                    .filter_map(|reference| self.existing(reference, &path))
                    .collect();
                pending.extend(project.references.iter().cloned());
                for (pattern, _) in project
                    .compile
                    .iter_mut()
                    .filter(|(_, is_included)| *is_included)
                {
                    if let Some(base) = wildcard_base(pattern) {
                        // An unset property can leave a pattern at the top of the file system.
                        folders.extend(on_disk(base).filter(|base| base.parent().is_some()));
                    } else if let Some(file) = self.existing(pattern, &path) {
                        pattern.clone_from(&file);
                        self.add_source(file);
                    }
                }
                self.projects.insert(path, project);
            }
            pending.retain(|path| !self.projects.contains_key(path));
        }
    }

    fn finish(self, inputs: &[PathBuf], defines: &Defines) -> Workspace {
        let Self {
            root,
            encoding,
            mut listing,
            projects,
            ..
        } = self;
        let project_files: Vec<_> = projects.into_iter().collect();
        let is_named = |path: &Path| {
            let is_input = |above| {
                inputs
                    .binary_search_by(|input| input.as_path().cmp(above))
                    .is_ok()
            };
            path.ancestors().any(is_input)
        };
        let mut projects = Project::built_in(defines);
        let n_built_in = projects.len();
        let id = |index: usize| ProjectId((n_built_in + index) as u32);
        let ids: BTreeMap<_, _> = project_files
            .iter()
            .enumerate()
            .map(|(index, (path, _))| (folded(path), id(index)))
            .collect();
        projects.extend(
            project_files
                .iter()
                .enumerate()
                .map(|(index, (path, file))| Project {
                    id: id(index),
                    name: path
                        .file_stem()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into_owned(),
                    defines: file.defines.iter().chain(defines).cloned().collect(),
                    usings: file
                        .usings
                        .iter()
                        .map(|using| format!("global using {using};\n"))
                        .collect(),
                    is_checked: file.is_checked,
                    is_whole: (file.is_asked_for || is_named(path)) && !file.may_lack_usings,
                    references: file
                        .references
                        .iter()
                        .filter_map(|path| ids.get(&folded(path)).copied())
                        .collect(),
                }),
        );

        listing
            .sources
            .sort_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
        listing.sources.dedup();
        let memberships = memberships(&listing.sources, &project_files);
        let is_project = |it: &Path| {
            ["csproj", "sln", "slnx"]
                .iter()
                .any(|end| has_extension(it, end))
        };
        let folders = inputs.iter().filter_map(|it| {
            if is_project(it) {
                it.parent()
            } else {
                Some(it.as_path())
            }
        });
        let folders: FxHashSet<&Path> = folders.collect();
        let mut files = Vec::new();
        for (
            path,
            Membership {
                compiled_by,
                nearest,
            },
        ) in listing.sources.into_iter().zip(memberships)
        {
            if !is_named(&path)
                && !compiled_by
                    .iter()
                    .any(|&project| project_files[project].1.is_asked_for)
            {
                listing.left_out.push((Cause::NotInProject, false));
                continue;
            }
            let own = nearest.iter().find(|project| compiled_by.contains(project));
            let project = own
                .or(compiled_by.first())
                .or(nearest.first())
                .map_or(LOOSE, |&index| id(index));
            let mut projects = if compiled_by.is_empty() {
                ProjectSet::of(LOOSE)
            } else {
                ProjectSet::default()
            };
            for &index in &compiled_by {
                projects.add(id(index));
            }
            let input = path.ancestors().find(|above| folders.contains(above));
            let below_input = input.and_then(|it| path.strip_prefix(it).ok());
            files.push(Entry {
                is_trial: below_input.is_some_and(purpose::is_trial),
                shown: shown(&path, &root),
                path,
                project,
                projects,
            });
        }
        files.sort_by(|left, right| left.shown.cmp(&right.shown));

        let problems = listing
            .failures
            .into_iter()
            .map(|(path, failure)| failure.at(shown(&path, &root)))
            .collect();
        Workspace {
            root,
            encoding,
            projects,
            files,
            problems,
            left_out: LeftOut::count(listing.left_out),
        }
    }
}
