//! Which members may be recursive within their type, judged by names and counts of arguments.
//!
//! A candidate costs a parse, and the binder has the last word. So a call counts only if its
//! receiver is implicit, `this`, or a name that the tokens declare with the type itself.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::tokens::{Kind, Tokens, is_keyword};
use super::{Member, MemberKind, Modifiers, Outline, Part, TextRange};

/// The count of arguments of a name that has no argument list.
const UNCALLED: u8 = u8::MAX;

/// The pieces of code of one declaration of a type that call any of the type's names.
#[derive(Debug, Default)]
pub(crate) struct CallGraph {
    callers: Vec<Caller>,
}

#[derive(Debug)]
struct Caller {
    member: u32,
    part: Part,
    name: u64,
    n_arguments: RangeInclusive<u8>,
    calls: SmallVec<[Call; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    /// A hash. A collision only adds a candidate.
    name: u64,
    is_write: bool,
    n_arguments: u8,
}

struct Scanner<'a> {
    tokens: &'a Tokens<'a>,
    type_name: &'a str,
    is_partial: bool,
    /// The names that can be called, each with whether it is an extension method's.
    names: FxHashMap<&'a str, bool>,
    filter: Filter,
    /// The variables that hold the type, or a collection of it.
    own_variables: FxHashSet<&'a str>,
}

/// Rules out most tokens by their length and their first byte, before any is hashed.
#[derive(Default)]
struct Filter([u64; 32]);

/// Fills in the outline's candidates, and the calls of its partial types.
pub(super) fn find_recursion(tokens: &Tokens, outline: &mut Outline) {
    let mut members: Vec<_> = (0..).zip(&outline.members).collect();
    members.sort_by_key(|(_, member)| member.owner);
    for members in members.chunk_by(|left, right| left.1.owner == right.1.owner) {
        let owner = members[0].1.owner;
        let declaration = &outline.types[owner as usize];
        let is_partial = declaration.modifiers.has(Modifiers::PARTIAL);
        let graph = Scanner {
            tokens,
            type_name: declaration.name_in(tokens.source),
            is_partial,
            names: FxHashMap::default(),
            filter: Filter::default(),
            own_variables: FxHashSet::default(),
        }
        .scan(members);
        if graph.callers.is_empty() {
            continue;
        }
        if is_partial {
            outline.partial_calls.push((owner, graph));
        } else {
            let found = CallGraph::recursive(&[&graph]).into_iter();
            outline
                .recursive
                .extend(found.map(|(_, member, part)| (member, part)));
        }
    }
}

impl CallGraph {
    /// The graph, member and part of each piece of code on a cycle.
    pub fn recursive(graphs: &[&Self]) -> Vec<(usize, u32, Part)> {
        let mut callers: Vec<_> = (graphs.iter().enumerate())
            .flat_map(|(index, graph)| graph.callers.iter().map(move |caller| (index, caller)))
            .collect();
        callers.sort_by_key(|(_, caller)| caller.name);
        let mut edges = Vec::new();
        for (from, (_, caller)) in (0u32..).zip(&callers) {
            for call in &caller.calls {
                let first = callers.partition_point(|(_, callee)| callee.name < call.name);
                let named = (first as u32..).zip(&callers[first..]);
                let named = named.take_while(|(_, (_, callee))| callee.name == call.name);
                let fitting = named.filter(|(_, (_, callee))| callee.takes(call));
                edges.extend(fitting.map(|(to, _)| (from, to)));
            }
        }
        let graph = DiGraph::<(), ()>::from_edges(edges);
        let is_cycle =
            |group: &Vec<NodeIndex>| group.len() > 1 || graph.contains_edge(group[0], group[0]);
        let nodes = kosaraju_scc(&graph).into_iter().filter(is_cycle).flatten();
        nodes
            .map(|node| callers[node.index()])
            .map(|(index, caller)| (index, caller.member, caller.part))
            .collect()
    }
}

impl Filter {
    fn add(&mut self, token: &str) {
        let (index, bit) = Self::place(token.as_bytes());
        self.0[index] |= bit;
    }

    fn may_hold(&self, token: &[u8]) -> bool {
        let (index, bit) = Self::place(token);
        self.0[index] & bit != 0
    }

    fn place(token: &[u8]) -> (usize, u64) {
        (token.len() % 32, 1 << (token.first().unwrap_or(&0) % 64))
    }
}

impl Caller {
    fn takes(&self, call: &Call) -> bool {
        call.is_write == (self.part == Part::Setter) && self.n_arguments.contains(&call.n_arguments)
    }
}

/// Whether code can name it and so run its body.
fn is_callable(member: &Member) -> bool {
    let kind = member.kind;
    matches!(
        kind,
        MemberKind::Method | MemberKind::Property | MemberKind::Indexer | MemberKind::Operator
    ) && !member.is(Modifiers::EXPLICIT)
        && member.parts().any(|part| part != Part::Initializer)
}

impl<'a> Scanner<'a> {
    fn scan(mut self, members: &[(u32, &Member)]) -> CallGraph {
        let source = self.tokens.source;
        self.filter.add(self.type_name);
        self.filter.add("var");
        for (_, member) in members {
            if is_callable(member) {
                *self.names.entry(member.name_in(source)).or_default() |=
                    member.is(Modifiers::EXTENSION);
                self.filter.add(member.name.of(source));
            }
            if self.names_type(member.result) {
                self.own_variables.insert(member.name_in(source));
            }
        }
        let mut graph = CallGraph::default();
        for &(index, member) in members.iter().filter(|(_, member)| is_callable(member)) {
            for part in member.parts().filter(|&part| part != Part::Initializer) {
                let calls = self.calls(member, member.code[part.slot()]);
                if !calls.is_empty() {
                    graph.callers.push(Caller {
                        member: index,
                        part,
                        name: FxBuildHasher.hash_one(member.name_in(source)),
                        n_arguments: self.n_arguments(member),
                        calls,
                    });
                }
            }
        }
        graph
    }

    fn names_type(&self, range: TextRange) -> bool {
        let text = range.of(self.tokens.source);
        text.len() >= self.type_name.len()
            && (text.split(|c: char| !c.is_alphanumeric() && c != '_'))
                .any(|word| word == self.type_name)
    }

    fn n_arguments(&self, member: &Member) -> RangeInclusive<u8> {
        if member.kind != MemberKind::Method {
            return 0..=UNCALLED;
        }
        let tokens = self.tokens;
        let has_receiver = member
            .rare
            .as_ref()
            .is_some_and(|rare| !rare.receiver.is_empty());
        let mut fewest = u8::from(has_receiver && member.is(Modifiers::EXTENSION));
        let mut most = fewest;
        for (start, end) in tokens.items_in(tokens.at_offset(member.parameters.start)) {
            let parameter = tokens.parameter(start, end);
            if tokens.text(parameter.modifiers) == "params" {
                return fewest..=UNCALLED - 1;
            }
            fewest = fewest.saturating_add(parameter.default.is_none().into());
            most = most.saturating_add(1);
        }
        fewest..=most
    }

    fn calls(&mut self, member: &Member, code: TextRange) -> SmallVec<[Call; 2]> {
        let tokens = self.tokens;
        let mut calls = SmallVec::new();
        let first = tokens.at_offset(member.name.end);
        let rest = tokens.list.iter().enumerate().skip(first);
        for (at, token) in rest.take_while(|(_, token)| token.range.start < code.end) {
            let is_call =
                self.is_partial && matches!(tokens.kind(at + 1), Kind::OpenParen | Kind::Less);
            if !self.filter.may_hold(
                &tokens.source.as_bytes()[token.range.start as usize..token.range.end as usize],
            ) && !is_call
            {
                continue;
            }
            let is_code = token.range.start >= code.start;
            match token.kind {
                Kind::Word => {
                    let word = tokens.name(at);
                    self.note_variable(word, at);
                    if is_code {
                        self.word(word, at, &mut calls);
                    }
                }
                Kind::Operator | Kind::Less | Kind::Greater | Kind::Star
                    if is_code
                        && self.names.contains_key(tokens.text(at))
                        && self.is_own_operand(at) =>
                {
                    calls.push(Call::new(tokens.text(at), false, UNCALLED));
                }
                _ => {}
            }
        }
        calls.sort_unstable();
        calls.dedup();
        calls
    }

    /// Learns from `Own x`, `List<Own> xs`, `var x in xs` and `var x = y`.
    fn note_variable(&mut self, word: &str, at: usize) {
        let tokens = self.tokens;
        let name = if word == self.type_name {
            let rest = tokens.after_type_arguments(at + 1);
            tokens.find(rest, tokens.len(), |at| {
                !matches!(
                    tokens.kind(at),
                    Kind::Greater | Kind::Question | Kind::OpenBracket
                )
            })
        } else if word == "var" && self.is_own(at + 3) && tokens.kind(at + 4) != Kind::Dot {
            at + 1
        } else {
            return;
        };
        if tokens.kind(name) == Kind::Word {
            self.own_variables.insert(tokens.name(name));
        }
    }

    fn is_own(&self, at: usize) -> bool {
        let name = self.tokens.name(at);
        name == "this" || name == self.type_name || self.own_variables.contains(name)
    }

    fn is_own_operand(&self, operator: usize) -> bool {
        let tokens = self.tokens;
        (self.is_own(operator - 1) && tokens.kind_before(operator - 1) != Kind::CloseParen)
            || (self.is_own(operator + 1) && tokens.kind(operator + 2) != Kind::Dot)
    }

    /// Whether what ends before this dot is `x`, `x!` or `x[i]` for an `x` of the type.
    fn has_own_receiver(&self, dot: usize) -> bool {
        const MAX_INDEX_TOKENS: usize = 16;
        let tokens = self.tokens;
        let end = match tokens.text_before(dot) {
            "!" => dot - 1,
            "]" => (dot.saturating_sub(MAX_INDEX_TOKENS)..dot)
                .find(|&open| tokens.after(open) == dot)
                .unwrap_or(dot),
            _ => dot,
        };
        self.is_own(end.wrapping_sub(1))
    }

    fn word(&self, word: &str, at: usize, calls: &mut SmallVec<[Call; 2]>) {
        let tokens = self.tokens;
        let (name, next) = match tokens.kind(at + 1) {
            Kind::OpenBracket if word == "this" => ("this[]", tokens.after(at + 1)),
            _ => (word, tokens.after_type_arguments(at + 1)),
        };
        let is_called = tokens.kind(next) == Kind::OpenParen;
        let is_extension = match self.names.get(name) {
            Some(&is_extension) => is_extension,
            None if self.is_partial && is_called && !is_keyword(word) => false,
            None => return,
        };
        let is_qualified = tokens.kind_before(at) == Kind::Dot;
        let is_foreign = is_qualified && !self.has_own_receiver(at - 1);
        let is_no_use = tokens.text_before(at) == "new"
            || matches!(tokens.text(at.wrapping_sub(2)), "nameof" | "typeof")
            || (tokens.kind(next) == Kind::Word && !is_keyword(tokens.text(next)));
        if is_no_use || (is_foreign && !is_extension) {
            return;
        }
        let n_arguments = if is_called {
            let n_written = tokens.items_in(next).count() + usize::from(is_foreign);
            n_written.min(usize::from(UNCALLED - 1)) as u8
        } else {
            UNCALLED
        };
        let next = tokens.kind(next);
        if next != Kind::Assign {
            calls.push(Call::new(name, false, n_arguments));
        }
        if matches!(next, Kind::Assign | Kind::Compound | Kind::Step)
            || tokens.kind_before(at) == Kind::Step
        {
            calls.push(Call::new(name, true, n_arguments));
        }
    }
}

impl Call {
    fn new(name: &str, is_write: bool, n_arguments: u8) -> Self {
        Self {
            name: FxBuildHasher.hash_one(name),
            is_write,
            n_arguments,
        }
    }
}
