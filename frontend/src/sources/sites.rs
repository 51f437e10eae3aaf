//! Groups loops and candidates for recursion by the code that holds them.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::symbols::{CodeId, FileId, MemberId, Symbols, TypeId};
use crate::syntax::{CallGraph, LoopSite, Part, TextRange};

/// The places that get a verdict in one piece of code, its lambdas and local functions included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sites {
    pub file: FileId,
    /// Absent for inactive text between members, and for text that is no declaration.
    pub code: Option<CodeId>,
    pub loops: Vec<LoopSite>,
    /// Whether its tokens allow that it calls itself, directly or through others of its type, or
    /// that one of its local functions does.
    pub may_recurse: bool,
}

pub(super) fn list(symbols: &Symbols, files: &[FileId]) -> Vec<Sites> {
    let recursive = recursive_code(symbols, files);
    files
        .par_iter()
        .flat_map_iter(|&file| in_file(symbols, file, &recursive))
        .collect()
}

/// In ascending order.
fn recursive_code(symbols: &Symbols, files: &[FileId]) -> Vec<CodeId> {
    let code = |file, index, part: Part| CodeId {
        member: MemberId { file, index },
        part,
    };
    let mut found = Vec::new();
    let mut partial_types = BTreeMap::<TypeId, (Vec<FileId>, Vec<&CallGraph>)>::new();
    for &id in files {
        let file = symbols.file(id);
        found.extend(
            file.outline
                .recursive
                .iter()
                .map(|&(index, part)| code(id, index, part)),
        );
        if !file.outline.recursive_functions.is_empty() {
            let offsets = &file.outline.recursive_functions;
            let n_before = |end| offsets.partition_point(|&offset| offset < end);
            let holders = code_in(symbols, id)
                .into_iter()
                .filter(|(range, _)| n_before(range.start) < n_before(range.end));
            found.extend(holders.map(|(_, code)| code));
        }
        for (declaration, graph) in &file.outline.partial_calls {
            let (files, graphs) = partial_types
                .entry(file.types[*declaration as usize])
                .or_default();
            files.push(id);
            graphs.push(graph);
        }
    }
    found.par_extend(
        partial_types
            .par_iter()
            .flat_map_iter(|(_, (files, graphs))| {
                CallGraph::recursive(graphs)
                    .into_iter()
                    .map(|(graph, index, part)| code(files[graph], index, part))
            }),
    );
    found.retain(|&code| !is_intrinsic(symbols, code.member));
    found.sort_unstable();
    found
}

/// The runtime replaces such a body, whose call of itself only marks the place.
fn is_intrinsic(symbols: &Symbols, member: MemberId) -> bool {
    let owner = symbols.owner(member);
    let mut attributes = symbols
        .attributes(member)
        .into_iter()
        .chain(symbols.type_attributes(owner));
    symbols
        .type_handle(owner)
        .starts_with("System.Runtime.Intrinsics.")
        || attributes.any(|attribute| &*attribute.name == "Intrinsic")
}

fn in_file(symbols: &Symbols, file: FileId, recursive: &[CodeId]) -> Vec<Sites> {
    let outline = &symbols.file(file).outline;
    let recursive = &recursive[recursive.partition_point(|code| code.member.file < file)..];
    if outline.loops.is_empty()
        && recursive
            .first()
            .is_none_or(|code| code.member.file != file)
    {
        return Vec::new();
    }
    let mut sites = Vec::new();
    let mut rest = outline.loops.as_slice();
    let mut add_until = |end: u32, code: Option<CodeId>| {
        let (loops, later) = rest.split_at(rest.partition_point(|site| site.keyword.start < end));
        let may_recurse = code.is_some_and(|code| recursive.binary_search(&code).is_ok());
        if may_recurse || !loops.is_empty() {
            sites.push(Sites {
                file,
                code,
                loops: loops.to_vec(),
                may_recurse,
            });
        }
        rest = later;
    };
    for (range, code) in code_in(symbols, file) {
        add_until(range.start, None);
        add_until(range.end, Some(code));
    }
    add_until(u32::MAX, None);
    sites
}

/// Every piece of code of a file, in the order of the text.
pub(super) fn code_in(symbols: &Symbols, file: FileId) -> Vec<(TextRange, CodeId)> {
    let mut all = Vec::new();
    for (index, member) in (0..).zip(&symbols.file(file).outline.members) {
        let code = |part| {
            Some((
                member.code(part)?,
                CodeId {
                    member: MemberId { file, index },
                    part,
                },
            ))
        };
        all.extend(member.parts().filter_map(code));
    }
    all.sort_unstable();
    all
}
