//! Which projects compile which of the files that were found.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::msbuild::ProjectFile;
use super::paths::folded;

/// A file's place among the projects, which are named by their indices.
#[derive(Clone, Default)]
pub(super) struct Membership {
    pub compiled_by: Vec<usize>,
    /// The projects in the nearest folder above it that holds any.
    pub nearest: Vec<usize>,
}

/// The files by their folded paths, in order.
struct Index(Vec<(String, usize)>);

pub(super) fn memberships(
    files: &[PathBuf],
    projects: &[(PathBuf, ProjectFile)],
) -> Vec<Membership> {
    let mut memberships = vec![Membership::default(); files.len()];
    if projects.is_empty() {
        return memberships;
    }
    let mut by_folder = FxHashMap::<_, Vec<usize>>::default();
    for (project, (path, _)) in projects.iter().enumerate() {
        by_folder
            .entry(path.parent().map(Path::as_os_str))
            .or_default()
            .push(project);
    }
    let mut defaults = vec![FxHashSet::default(); projects.len()];
    for (file, path) in files.iter().enumerate() {
        let nearest = path
            .ancestors()
            .find_map(|folder| by_folder.get(&Some(folder.as_os_str())));
        memberships[file].nearest = nearest.cloned().unwrap_or_default();
        for &project in memberships[file]
            .nearest
            .iter()
            .filter(|&&project| projects[project].1.has_default_items)
        {
            defaults[project].insert(file);
        }
    }
    let mut index = Index(files.iter().map(|path| folded(path)).zip(0..).collect());
    index.0.sort_unstable();
    let compiled = projects
        .par_iter()
        .zip(defaults)
        .map(|((_, project), mut compiled)| {
            for (pattern, is_included) in &project.compile {
                for file in index.matches(pattern) {
                    if *is_included {
                        compiled.insert(file)
                    } else {
                        compiled.remove(&file)
                    };
                }
            }
            compiled
        });
    for (project, compiled) in compiled.collect::<Vec<_>>().into_iter().enumerate() {
        for file in compiled {
            memberships[file].compiled_by.push(project);
        }
    }
    memberships
}

/// The folder before a pattern's first wildcard. A plain path has none.
pub(super) fn wildcard_base(pattern: &Path) -> Option<&Path> {
    let is_plain = |path: &&Path| {
        !path
            .as_os_str()
            .as_encoded_bytes()
            .iter()
            .any(|byte| matches!(byte, b'*' | b'?'))
    };
    pattern
        .ancestors()
        .find(is_plain)
        .filter(|&base| base != pattern)
}

impl Index {
    fn matches(&self, pattern: &Path) -> Vec<usize> {
        let text = folded(pattern);
        let Some(base) = wildcard_base(pattern).map(folded) else {
            return self
                .starting_with(&text)
                .take_while(|(path, _)| *path == text)
                .map(|(_, file)| *file)
                .collect();
        };
        // Only `*` and `?` are special to MSBuild.
        let rest = text.get(base.len()..).unwrap_or_default();
        let escaped = globset::escape(rest)
            .replace("[*]", "*")
            .replace("[?]", "?");
        let Ok(glob) = GlobBuilder::new(&escaped).literal_separator(true).build() else {
            return Vec::new();
        };
        let mut candidates = self.starting_with(&base).peekable();
        if candidates.peek().is_none() {
            return Vec::new();
        }
        let matcher = glob.compile_matcher();
        candidates
            .filter(|(path, _)| matcher.is_match(&path[base.len()..]))
            .map(|(_, file)| *file)
            .collect()
    }

    fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a (String, usize)> {
        let rest = &self.0[self.0.partition_point(|(path, _)| path.as_str() < prefix)..];
        rest.iter()
            .take_while(move |(path, _)| path.starts_with(prefix))
    }
}
