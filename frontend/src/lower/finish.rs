//! Turns a finished graph into a unit, with its side table.

use prg_schema::facts::{Block, Loop, Measure, Method, Name, Origin};
use prg_schema::program::{MethodHints, Unit};
use prg_schema::report::SkipReason;
use prg_schema::source::MethodSource;
use rustc_hash::FxHashMap;

use super::marks::Marks;
use super::measures::{self, FoundLoop};
use super::{Lowerer, tidy};
use crate::syntax::{TextRange, normalize};

const MAX_BLOCKS: usize = 200_000;
/// How many characters of code a mark, a measure or a loop's key shows.
const MAX_EXCERPT: usize = 100;

impl Lowerer<'_> {
    /// `place` is the unit's title and the range of its name, if it has a place in the source.
    pub(super) fn finish(
        &mut self,
        name: Name,
        place: Option<(Name, TextRange)>,
    ) -> Result<(Unit, Marks), SkipReason> {
        if let Some(reason) = self.failure {
            return Err(reason);
        }
        if self.graph.blocks.len() > MAX_BLOCKS {
            return Err(SkipReason::TooLarge);
        }
        self.pass_captures();
        let is_reachable = tidy::reachable(&mut self.graph.blocks);
        self.loops.sort_by_key(|draft| draft.header.start);
        let mut loops = measures::find(
            &self.graph.blocks,
            &is_reachable,
            &self.loops,
            &self.conditions,
        )?;
        tidy::compact_blocks(&mut self.graph, is_reachable, &mut loops);
        let numbers = tidy::compact_locals(&mut self.graph, self.n_parameters, &mut loops);

        let file = self.within().map(|member| self.symbols.file(member.file));
        let is_catalogue = file.is_some_and(|file| file.is_catalogue);
        let source = file
            .filter(|_| !is_catalogue)
            .zip(place)
            .map(|(file, (title, range))| MethodSource {
                method: name.clone(),
                title,
                path: file.path.clone(),
                span: file.span(range),
                loops: loops.iter().map(|found| file.span(found.header)).collect(),
                locals: self
                    .names
                    .iter()
                    .filter_map(|&(local, name)| Some((numbers[local as usize]?, name.into())))
                    .collect(),
                marks: Vec::new(),
            });
        let mut enums = Vec::new();
        for (local, id) in std::mem::take(&mut self.enums) {
            if let Some(local) = numbers[local as usize] {
                enums.extend(self.declared_values(id).map(|values| (local, values)));
            }
        }
        let marks = Marks::of(&self.graph.blocks);
        let blocks = self.graph.blocks.drain(..);
        let method = Method {
            name,
            origin: if is_catalogue {
                Origin::Catalogue
            } else {
                Origin::Source
            },
            n_parameters: self.n_parameters,
            locals: self.graph.locals.to_vec(),
            blocks: blocks
                .map(|draft| Block {
                    // Units stay until the run ends, and spare capacity would be most of them.
                    ops: draft.ops.to_vec(),
                    exit: draft.exit,
                    handler: draft.handler,
                })
                .collect(),
            loops: name_loops(loops, self.text()),
        };
        let hints = MethodHints {
            owner: self
                .within()
                .map(|member| self.symbols.type_handle(self.symbols.owner(member)).clone()),
            has_receiver: self.this.is_some(),
            is_constructor: false,
            enums,
        };
        Ok((
            Unit {
                method,
                source,
                hints,
            },
            marks,
        ))
    }
}

/// Loops with the same header are told apart by their order.
fn name_loops(loops: Vec<FoundLoop>, text: &str) -> Vec<Loop> {
    let mut n_alike = FxHashMap::<String, usize>::default();
    let loops = loops.into_iter().map(|found| {
        let header = excerpt(found.key, text);
        let ordinal = n_alike
            .entry(header.clone())
            .and_modify(|n| *n += 1)
            .or_insert(1);
        let measures = found.measures.iter().map(|measure| Measure {
            text: excerpt(measure.text, text).into(),
            direction: measure.direction,
            block: measure.block,
            local: measure.local,
        });
        Loop {
            key: if *ordinal == 1 {
                header.into()
            } else {
                format!("{header} #{ordinal}").into()
            },
            head: found.head,
            blocks: found.blocks,
            measures: measures.collect(),
        }
    });
    loops.collect()
}

pub(super) fn excerpt(range: TextRange, text: &str) -> String {
    // Nested code is shown by each level around it, so the part that is read has a bound.
    let code = range.of(text);
    let mut code = normalize(&code[..code.floor_char_boundary(40 * MAX_EXCERPT)]);
    if let Some((end, _)) = code.char_indices().nth(MAX_EXCERPT) {
        code.replace_range(end.., "...");
    }
    code
}
