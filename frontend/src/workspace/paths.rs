//! Paths as project files write them, and as reports show them.

use std::path::{Component, Path, PathBuf};

use prg_schema::facts::Name;

/// The nearest folder, from this path up, that is the top of a Git repository.
pub(super) fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Relative to the root, with `/`.
pub(super) fn shown(path: &Path, root: &Path) -> Name {
    let n_shared = path
        .components()
        .zip(root.components())
        .take_while(|(left, right)| left == right)
        .count();
    let up = root.components().skip(n_shared).map(|_| "..".into());
    let down = path
        .components()
        .skip(n_shared)
        .map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/").into()
}

/// Where a path leads that a project or solution in this folder writes with either separator.
pub(super) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in folder.join(written.trim().replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// The existing path that differs at most in case, which Windows ignores.
pub(super) fn on_disk(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let name = path.file_name()?;
    let entries = on_disk(path.parent()?)?.read_dir().ok()?.flatten();
    entries
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
        .map(|entry| entry.path())
        .min()
}

/// A key under which paths that differ only in case are equal.
pub(super) fn folded(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").to_lowercase()
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
