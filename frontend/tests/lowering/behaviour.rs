//! Each method in `programs/` that says `[Gives(...)]` must compute that as facts, as it does on .NET.

use crate::interpreter::{Machine, Stop, Value};
use crate::program_at;

#[test]
fn facts_compute_what_csharp_computes() {
    let program = program_at("tests/lowering/programs");
    let symbols = &program.sources.symbols;
    let (mut n_checked, mut failures) = (0, Vec::new());
    for code in program.all_code() {
        let Some(attribute) = symbols
            .attributes(code.member)
            .into_iter()
            .find(|attribute| &*attribute.name == "Gives")
        else {
            continue;
        };
        let (handle, mut machine) = (symbols.code_handle(code), Machine::new(&program));
        let actual = match machine.call(&handle, Vec::new()) {
            Ok(Value::Int(value)) => value.to_string(),
            Ok(other) => format!("{other:?}"),
            Err(Stop::Thrown(exception)) => format!("{:?}", machine.classes[exception]),
            Err(Stop::Stuck(cause)) => cause,
        };
        n_checked += 1;
        if actual != attribute.arguments[0] {
            failures.push(format!(
                "{handle} should give {}, not {actual}",
                attribute.arguments[0]
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let n_written = symbols
        .files()
        .map(|file| symbols.file(file).text().matches("[Gives(").count())
        .sum::<usize>();
    assert_eq!(n_checked, n_written);
}
