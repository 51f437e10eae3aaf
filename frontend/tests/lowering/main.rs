//! Tests of lowering: what the facts compute, what stays opaque, and that all of them are well formed.

mod behaviour;
mod interpreter;
mod opaque;
mod structure;
mod well_formed;

use std::path::Path;

use prg_frontend::{CSharpProgram, Options, Sources, load};
use prg_schema::program::Unit;

fn program_at(path: impl AsRef<Path>) -> CSharpProgram {
    let inputs = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(path)];
    CSharpProgram::new(
        load(&Options {
            inputs,
            ..Options::default()
        })
        .unwrap(),
    )
}

/// The members of one class `C`, with the usual namespaces in scope.
fn class(members: &str) -> CSharpProgram {
    let usings = "using System; using System.Collections.Generic; using System.IO; using System.Threading.Tasks;";
    let text = format!("{usings}\nunsafe class C {{\n{members}\n}}");
    CSharpProgram::new(Sources::from_texts(&[("C.cs", &text)]))
}

fn code_of_m(program: &CSharpProgram) -> prg_frontend::symbols::CodeId {
    let mut all = program.all_code().into_iter();
    all.find(|code| program.sources.symbols.name(code.member) == "M")
        .unwrap()
}

/// The unit of the method `M`, then those that are nested in it.
fn units_of_m(program: &CSharpProgram) -> &[Unit] {
    program.units_of(code_of_m(program)).unwrap()
}
