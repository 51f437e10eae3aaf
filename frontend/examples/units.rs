//! Prints the units of some C# as text: `units PATH [PART OF A HANDLE]`.
//!
//! A whole handle also finds a contract or a synthesized unit.

use std::error::Error;
use std::io::Write;

use prg_frontend::{CSharpProgram, Listing, Options, load};
use prg_schema::program::Program;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: units PATH [PART OF A HANDLE]")?;
    let wanted = arguments.next().unwrap_or_default();
    let program = CSharpProgram::new(load(&Options {
        inputs: vec![path.into()],
        ..Options::default()
    })?);
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    if let Some(unit) = program.method(&wanted) {
        return Ok(write!(out, "{}", Listing(&program, unit))?);
    }
    for code in program.all_code() {
        let handle = program.sources.symbols.code_handle(code);
        match handle.contains(&wanted).then(|| program.units_of(code)) {
            Some(Ok(units)) => units
                .iter()
                .try_for_each(|unit| writeln!(out, "{}", Listing(&program, unit)))?,
            Some(Err(reason)) => writeln!(out, "{handle}: not lowered: {reason:?}\n")?,
            None => {}
        }
    }
    Ok(())
}
