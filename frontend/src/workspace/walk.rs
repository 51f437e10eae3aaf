//! Lists the sources and projects under some folders, and counts what it passes over.

use std::fs::DirEntry;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::paths::{has_extension, repository_of};
use super::problems::{Cause, Failure, ProblemKind};

#[derive(Default)]
pub(super) struct Listing {
    pub sources: Vec<PathBuf>,
    pub projects: Vec<PathBuf>,
    /// Each cause, with whether it left out a folder.
    pub left_out: Vec<(Cause, bool)>,
    pub failures: Vec<(PathBuf, Failure)>,
    links: Vec<PathBuf>,
}

pub(super) struct Walker {
    root: PathBuf,
    excludes: Gitignore,
    /// The real paths of the files and folders that have been listed, so that none is twice.
    visited: Vec<PathBuf>,
}

/// The rules of a folder's `.gitignore`, and those of the folders around it.
struct Rules<'a> {
    own: &'a Gitignore,
    outer: Option<&'a Rules<'a>>,
}

impl Walker {
    pub fn new(root: &Path, patterns: &[String]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            builder.add_line(None, pattern.replace('\\', "/").trim_start_matches("./"))?;
        }
        Ok(Self {
            root: root.to_owned(),
            excludes: builder.build()?,
            visited: Vec::new(),
        })
    }

    pub fn is_excluded(&self, path: &Path, is_folder: bool) -> bool {
        !self.excludes.is_empty() && {
            let shown = super::paths::shown(path, &self.root);
            self.excludes
                .matched_path_or_any_parents(&*shown, is_folder)
                .is_ignore()
        }
    }

    /// Lists real folders, then what their links lead to that has not been listed yet.
    pub fn walk(&mut self, mut folders: Vec<PathBuf>, listing: &mut Listing) {
        folders.sort();
        // Inner folders come first, so that the walk of an outer one leaves them out.
        for folder in folders.into_iter().rev() {
            listing.merge(self.top_folder(&folder, &folder));
            self.visited.push(folder);
        }
        while !listing.links.is_empty() {
            let mut links = std::mem::take(&mut listing.links);
            links.sort();
            for link in links {
                self.follow(link, listing);
            }
        }
    }

    fn follow(&mut self, link: PathBuf, listing: &mut Listing) {
        let is_source = has_extension(&link, "cs");
        let is_above = |target: &Path| {
            link.parent()
                .and_then(|parent| parent.canonicalize().ok())
                .is_some_and(|parent| parent.starts_with(target))
        };
        let leads_back = || {
            Failure::new(
                ProblemKind::SymlinkLoop,
                "is a symbolic link that leads back to itself",
            )
        };
        match link.canonicalize() {
            Ok(target) if is_above(&target) => listing.failures.push((link, leads_back())),
            Ok(target)
                if self
                    .visited
                    .iter()
                    .any(|visited| target.starts_with(visited)) => {}
            Ok(target) if target.is_dir() => {
                listing.merge(self.top_folder(&link, &target));
                self.visited.push(target);
            }
            Ok(target) if is_source => {
                listing.sources.push(link);
                self.visited.push(target);
            }
            Ok(_) => {}
            Err(error)
                if !matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory
                ) =>
            {
                listing.failures.push((link, leads_back()));
            }
            Err(error) if is_source => listing.failures.push((link, error.into())),
            Err(_) => {}
        }
    }

    fn top_folder(&self, folder: &Path, real: &Path) -> Listing {
        let top = repository_of(folder).unwrap_or(folder);
        let mut above: Vec<_> = folder
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(top))
            .collect();
        above.reverse();
        self.descend(&above, folder, real, None)
    }

    /// Gathers the rules above a folder. Those that ignore the folder itself were overruled by
    /// naming it.
    fn descend(
        &self,
        above: &[&Path],
        folder: &Path,
        real: &Path,
        outer: Option<&Rules>,
    ) -> Listing {
        let Some((first, rest)) = above.split_first() else {
            return self.folder(folder, real, outer);
        };
        let (own, _) = Gitignore::new(first.join(".gitignore"));
        if own.matched_path_or_any_parents(folder, true).is_ignore() {
            return self.descend(rest, folder, real, outer);
        }
        self.descend(rest, folder, real, Some(&Rules { own: &own, outer }))
    }

    fn folder(&self, folder: &Path, real: &Path, outer: Option<&Rules>) -> Listing {
        let mut listing = Listing::default();
        if self.visited.iter().any(|visited| visited == real) {
            return listing;
        }
        let entries = match folder
            .read_dir()
            .and_then(Iterator::collect::<Result<Vec<DirEntry>, _>>)
        {
            Ok(entries) => entries,
            Err(error) => {
                listing.failures.push((folder.to_owned(), error.into()));
                return listing;
            }
        };
        let entries: Vec<_> = entries
            .iter()
            .map(|entry| (entry.path(), entry.file_type().ok()))
            .collect();
        let rules_file = entries.iter().find(|(path, kind)| {
            path.ends_with(".gitignore") && kind.is_some_and(|kind| kind.is_file())
        });
        let own = rules_file.map(|(path, _)| Gitignore::new(path).0);
        let own = own.as_ref().map(|own| Rules { own, outer });
        let rules = own.as_ref().or(outer);
        let has_project = entries
            .iter()
            .any(|(path, _)| has_extension(path, "csproj"));
        let mut folders = Vec::new();
        for (path, kind) in entries {
            let is_link = kind.is_some_and(|kind| kind.is_symlink());
            let is_folder = if is_link {
                path.is_dir()
            } else {
                kind.is_some_and(|kind| kind.is_dir())
            };
            let is_project = !is_folder && has_extension(&path, "csproj");
            let is_code = is_folder || has_extension(&path, "cs");
            if is_project && !is_link {
                listing.projects.push(path);
            } else if !(is_code || is_link) || path.ends_with(".git") {
                continue;
            } else if let Some(cause) = self.cause(&path, is_folder, has_project, rules) {
                listing
                    .left_out
                    .extend(is_code.then_some((cause, is_folder)));
            } else if is_link {
                listing.links.push(path);
            } else if is_folder {
                folders.push(path);
            } else {
                listing.sources.push(path);
            }
        }
        let inner = folders.par_iter().map(|path| {
            self.folder(
                path,
                &real.join(path.file_name().unwrap_or_default()),
                rules,
            )
        });
        for inner in inner.collect::<Vec<_>>() {
            listing.merge(inner);
        }
        listing
    }

    fn cause(
        &self,
        path: &Path,
        is_folder: bool,
        has_project: bool,
        rules: Option<&Rules>,
    ) -> Option<Cause> {
        let name = path.file_name()?;
        // Away from a project, `Obj` is more likely to be about the file format.
        let is_named =
            |output: &str| name == output || (has_project && name.eq_ignore_ascii_case(output));
        let verdicts = std::iter::successors(rules, |rules| rules.outer)
            .map(|rules| rules.own.matched(path, is_folder));
        if self.is_excluded(path, is_folder) {
            Some(Cause::Excluded)
        } else if is_folder && (is_named("bin") || is_named("obj")) {
            Some(Cause::BuildOutput)
        } else {
            let mut verdicts = verdicts.filter(|verdict| !verdict.is_none());
            verdicts.next()?.is_ignore().then_some(Cause::GitIgnored)
        }
    }
}

impl Listing {
    fn merge(&mut self, other: Self) {
        self.sources.extend(other.sources);
        self.projects.extend(other.projects);
        self.left_out.extend(other.left_out);
        self.failures.extend(other.failures);
        self.links.extend(other.links);
    }
}
