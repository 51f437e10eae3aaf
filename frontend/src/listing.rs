//! A unit as text, for people and for snapshots.

use std::fmt::{self, Display, Formatter};

use prg_schema::program::{Program, Unit};

/// Displays a unit's facts, then the names of its locals and its marks.
pub struct Listing<'a>(pub &'a dyn Program, pub &'a Unit);

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.1.method)?;
        let Some(source) = self.0.source(&self.1.method.name) else {
            return Ok(());
        };
        let names: Vec<String> = source
            .locals
            .iter()
            .map(|(local, name)| format!("%{local} {name}"))
            .collect();
        writeln!(out, "  names [{}]", names.join(", "))?;
        source.marks.iter().try_for_each(|mark| {
            writeln!(
                out,
                "  mark {}.{} {:?}: {}",
                mark.block, mark.op, mark.kind, mark.text
            )
        })
    }
}
