//! Runs the two real binaries in a scratch folder.

mod binaries;
pub mod cases;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub use binaries::binary;

/// A scratch folder, which is the working directory of every run.
pub struct Project(TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// Absent if a signal ended the process.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The `findings.json` of the last run into the default folder.
    pub fn report(&self) -> Value {
        self.json("prg-out/findings.json")
    }

    /// Every file under a folder, by its path in there.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = self.path(folder);
        let entry = |path: PathBuf| {
            let name = path.strip_prefix(&folder).unwrap().to_string_lossy();
            (name.replace('\\', "/"), fs::read(&path).unwrap())
        };
        files_under(&folder).into_iter().map(entry).collect()
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn prove(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(binary("prg-prove"), args))
    }

    pub fn verify(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(binary("prg-verify"), args))
    }

    /// Runs the gate on the default bundle.
    pub fn gate(&self) -> Run {
        self.verify(&["gate", "prg-out"])
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }
}

/// One field of each item of a JSON array.
#[track_caller]
pub fn column(items: &Value, field: &str) -> Value {
    let items = items.as_array().expect("an array").iter();
    items.map(|item| item[field].clone()).collect()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// In the order of their paths.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        match entry.unwrap().path() {
            path if path.is_dir() => files.extend(files_under(&path)),
            path => files.push(path),
        }
    }
    files.sort();
    files
}
