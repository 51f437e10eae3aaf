//! Finds the binaries. Cargo builds none for another package's tests, so this asks it to.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::{Run, repository};

static BUILT: LazyLock<BTreeMap<String, PathBuf>> = LazyLock::new(build);

/// The binary in the folder `PRG_BIN` if that is set, else a fresh build of it.
pub fn binary(name: &str) -> PathBuf {
    match env::var_os("PRG_BIN") {
        Some(folder) => path::absolute(repository().join(folder).join(name)).unwrap(),
        None => BUILT[name].clone(),
    }
}

fn build() -> BTreeMap<String, PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    // Naming a test selects the features that `cargo test` has just built everything with.
    cargo.args(["build", "--workspace", "--bins", "--test=e2e"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.arg("--message-format=json-render-diagnostics");
    let output = Run::of(cargo.current_dir(repository())).exits(0).stdout;
    let executable = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        let name = message["target"]["name"].as_str()?;
        Some((name.to_owned(), message["executable"].as_str()?.into()))
    };
    output.lines().filter_map(executable).collect()
}
