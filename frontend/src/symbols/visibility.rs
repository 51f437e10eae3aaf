//! Which of several types of one full name a file means, judged by the projects that hold them.

use std::sync::OnceLock;

use super::imports::Imports;
use super::table::GLOBAL;
use super::{File, FileId, NamespaceId, Symbols, TypeId};
use crate::syntax::Modifiers;
use crate::workspace::{CATALOGUE, Project, ProjectId, ProjectSet};

pub(super) struct ProjectView {
    pub is_whole: bool,
    references: Vec<ProjectId>,
    /// The projects that it refers to, directly or not.
    reached: OnceLock<ProjectSet>,
    /// Its files that hold a `global using`.
    pub global_using_files: Vec<FileId>,
    pub global_imports: OnceLock<Imports>,
}

/// The nearer type wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    SameFile,
    SameProject,
    /// In another project that compiles the same file.
    SharedProject,
    Referenced,
    Catalogue,
    /// It counts only with `InternalsVisibleTo`.
    ReferencedInternal,
    /// No reference that was read leads to it. It may be reached through a package.
    Unreferenced,
}

impl ProjectView {
    pub fn all(projects: &[Project], files: &[File]) -> Vec<Self> {
        let view = |project: &Project| Self {
            is_whole: project.is_whole,
            references: project.references.clone(),
            reached: OnceLock::new(),
            global_using_files: Vec::new(),
            global_imports: OnceLock::new(),
        };
        let mut views: Vec<_> = projects.iter().map(view).collect();
        for (id, file) in (0..).map(FileId).zip(files) {
            if file.outline.scopes[0]
                .usings
                .iter()
                .any(|using| using.is_global)
            {
                for project in file.projects.iter() {
                    views[project.index()].global_using_files.push(id);
                }
            }
        }
        views
    }
}

impl Symbols {
    /// `None` if the file cannot name the type.
    pub(super) fn distance(&self, id: TypeId, from: FileId) -> Option<Distance> {
        let definition = self.definition(id);
        let viewer = self.file(from);
        let is_public = definition.modifiers.has(Modifiers::PUBLIC);
        if definition.is_catalogue || viewer.is_catalogue {
            let is_visible = definition.is_catalogue && (is_public || viewer.is_catalogue);
            return is_visible.then_some(Distance::Catalogue);
        }
        if definition.parts.iter().any(|part| part.0 == from) {
            return Some(Distance::SameFile);
        }
        match self.project_distance(&definition.projects, viewer) {
            _ if definition.modifiers.has(Modifiers::FILE) => None,
            Distance::Referenced if !is_public => Some(Distance::ReferencedInternal),
            // With no namespace to agree on, an equal name is no evidence.
            Distance::Unreferenced if definition.namespace == GLOBAL => None,
            distance => Some(distance),
        }
    }

    pub(super) fn namespace_distance(&self, id: NamespaceId, from: FileId) -> Option<Distance> {
        let projects = &self.namespace(id).projects;
        let viewer = self.file(from);
        if projects.contains(CATALOGUE) {
            return Some(Distance::Catalogue);
        }
        (!viewer.is_catalogue).then(|| self.project_distance(projects, viewer))
    }

    fn project_distance(&self, projects: &ProjectSet, viewer: &File) -> Distance {
        if projects.contains(viewer.project) {
            Distance::SameProject
        } else if projects.meets(&viewer.projects) {
            Distance::SharedProject
        } else if projects.meets(self.reached(viewer.project)) {
            Distance::Referenced
        } else {
            Distance::Unreferenced
        }
    }

    fn reached(&self, project: ProjectId) -> &ProjectSet {
        self.projects[project.index()].reached.get_or_init(|| {
            let mut reached = ProjectSet::default();
            let mut pending = vec![project];
            while let Some(next) = pending.pop() {
                let references = self.projects[next.index()].references.iter();
                pending.extend(references.filter(|&&reference| reached.add(reference)));
            }
            reached
        })
    }
}
