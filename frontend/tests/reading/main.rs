//! Tests of everything up to method bodies: files, projects, the token pass and the symbol table.

mod bodies;
mod declarations;
mod loops;
mod members;
mod names;
mod projects;
mod recursion;
mod robustness;
mod walking;

use std::fs;

use prg_frontend::symbols::{MemberId, Symbols};
use prg_frontend::{Options, Sources, load};
use tempfile::TempDir;

fn read(code: &str) -> Sources {
    Sources::from_texts(&[("a.cs", code)])
}

/// A repository that holds these files.
fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn options(folder: &TempDir, inputs: &[&str]) -> Options {
    let inputs = inputs
        .iter()
        .map(|input| folder.path().join(input))
        .collect();
    Options {
        inputs,
        ..Options::default()
    }
}

fn read_inputs(files: &[(&str, &str)], inputs: &[&str]) -> Sources {
    load(&options(&repository(files), inputs)).unwrap()
}

/// The analysed files.
fn paths(sources: &Sources) -> Vec<&str> {
    let files = sources.symbols.files().map(|id| sources.symbols.file(id));
    let own = files.filter(|file| !file.is_catalogue && !file.path.is_empty());
    own.map(|file| &*file.path).collect()
}

fn problems(sources: &Sources) -> Vec<String> {
    let problems = sources.problems.iter();
    problems
        .map(|it| format!("{}:{} {:?}", it.path, it.line.unwrap_or(0), it.kind))
        .collect()
}

fn own_members(symbols: &Symbols) -> impl Iterator<Item = MemberId> {
    let types = symbols
        .types()
        .filter(|&id| !symbols.definition(id).is_catalogue);
    types.flat_map(|id| symbols.members(id)).copied()
}

/// The one analysed member of this name.
#[track_caller]
fn member(symbols: &Symbols, name: &str) -> MemberId {
    let found: Vec<_> = own_members(symbols)
        .filter(|&id| symbols.name(id) == name)
        .collect();
    assert_eq!(found.len(), 1, "members called {name}");
    found[0]
}

/// The type of the field of this name.
#[track_caller]
fn type_of(sources: &Sources, field: &str) -> String {
    let symbols = &sources.symbols;
    symbols.display(&symbols.signature(member(symbols, field)).result)
}
