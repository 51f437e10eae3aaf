//! Prints the loops under a path, and where the facts lead each call in their methods. It is the
//! product's half of `checks/roslyn`, whose `Listing.cs` describes the lines.

use std::error::Error;
use std::io::Write;

use prg_frontend::{CSharpProgram, Options, load};
use prg_schema::facts::{Method, Op};
use prg_schema::program::{Program, Unit};
use prg_schema::source::MarkKind;

fn main() -> Result<(), Box<dyn Error>> {
    let inputs = std::env::args_os().skip(1).map(Into::into).collect();
    let program = CSharpProgram::new(load(&Options {
        inputs,
        ..Options::default()
    })?);
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for sites in program
        .sources
        .sites
        .iter()
        .filter(|sites| !sites.loops.is_empty())
    {
        let file = program.sources.symbols.file(sites.file);
        for site in &sites.loops {
            writeln!(out, "loop\t{}:{}", file.path, file.span(site.keyword).line)?;
        }
        let units = sites.code.and_then(|code| program.units_of(code).ok());
        for unit in units.unwrap_or_default() {
            write_calls(&mut out, &program, unit)?;
        }
    }
    Ok(out.flush()?)
}

fn write_calls(out: &mut impl Write, program: &dyn Program, unit: &Unit) -> std::io::Result<()> {
    let Some(source) = program.source(&unit.method.name) else {
        return Ok(());
    };
    for mark in source
        .marks
        .iter()
        .filter(|mark| mark.kind == MarkKind::Call)
    {
        let op = unit.method.blocks[mark.block as usize]
            .ops
            .get(mark.op as usize);
        if let Some(Op::Call(_, callee, _)) = op {
            let (line, column) = (mark.span.end_line, mark.span.end_column);
            let targets = targets(program, callee).join("\t");
            writeln!(
                out,
                "call\t{}:{line}:{column}\t{}\t{targets}",
                source.path, mark.text
            )?;
        }
    }
    Ok(())
}

/// The place of a method, or of each one in a dispatch table.
fn targets(program: &dyn Program, callee: &str) -> Vec<String> {
    let place = |unit: &Unit| {
        let source = unit.source.as_ref()?;
        Some(format!(
            "{}:{}:{}",
            source.path, source.span.line, source.span.column
        ))
    };
    let Some(unit) = program.method(callee) else {
        return Vec::new();
    };
    match place(unit) {
        Some(place) => vec![place],
        None => callees(&unit.method)
            .filter_map(|callee| place(program.method(callee)?))
            .collect(),
    }
}

fn callees(method: &Method) -> impl Iterator<Item = &str> {
    let ops = method.ops();
    ops.filter_map(|op| match op {
        Op::Call(_, callee, _) => Some(&**callee),
        _ => None,
    })
}
