//! Lowers C# bodies to facts, typing each expression as it goes. `docs/lowering.md` lists what is
//! modelled and what is opaque.
//!
//! Lowering one piece of code never lowers another: a call only names its callee.

mod arguments;
mod assignments;
mod calls;
mod casts;
mod comparisons;
mod conditions;
mod constants;
mod contracts;
mod creation;
mod delegates;
mod expressions;
mod extensions;
mod finish;
mod graph;
mod indexing;
mod intrinsics;
mod invocations;
mod jumps;
mod loops;
mod marks;
mod measures;
mod names;
mod operators;
mod outside;
mod patterns;
mod places;
mod pointers;
mod scopes;
mod statements;
mod structs;
mod switches;
mod synthesized;
mod tidy;
mod units;
mod values;

pub(crate) use synthesized::{Synthesized, lower_synthesized};
pub(crate) use units::{Lowered, NESTED_MARKER, lower_code, opaque_unit};

use prg_schema::facts::{Local, Name};
use prg_schema::program::Unit;
use prg_schema::report::SkipReason;
use rustc_hash::FxHashMap;

use self::constants::Constants;
use self::graph::Graph;
use self::jumps::Jumps;
use self::measures::{Condition, DraftLoop, DraftTest};
use self::scopes::{LocalCall, Scopes};
use self::values::Value;
use crate::ast::Census;
use crate::bind::{Binder, Dispatch};
use crate::declared::Contracts;
use crate::memo::Memo;
use crate::symbols::{CodeId, FileId, Found, MemberId, Symbols, Ty, TypeId};

/// What all lowering shares. Each entry depends on the sources alone.
#[derive(Default)]
pub(crate) struct Shared {
    pub contracts: Contracts,
    /// The unit of each contract, for each shape of call that was lowered.
    pub declared: Memo<Name, Unit>,
    constants: Constants,
    dispatches: Memo<(MemberId, TypeId), Dispatch>,
    /// Whether a file changes the state of an undeclared type.
    stateful: Memo<(Option<FileId>, Name), bool>,
}

/// The state of lowering one unit.
struct Lowerer<'a> {
    symbols: &'a Symbols,
    binder: Binder<'a>,
    shared: &'a Shared,
    /// Absent in a synthesized unit, which has no syntax and resolves no names.
    code: Option<CodeId>,
    census: &'a Census<'a>,
    scopes: Scopes<'a>,

    graph: Graph,
    n_parameters: u32,
    this: Option<Value>,
    /// What `return` converts to.
    result: Ty,
    returns: Returns,
    is_checked: bool,
    /// Where the call ends that may give nothing, because it is a whole statement or body.
    statement_end: Option<u32>,
    /// What `?.` tested, or what an initialiser sets up, from the outermost on.
    receivers: Vec<Value>,
    jumps: Jumps<'a>,

    loops: Vec<DraftLoop>,
    conditions: Vec<Condition>,
    /// The tests of the conditions that are being lowered.
    tests: Vec<DraftTest>,
    local_calls: Vec<LocalCall>,
    names: Vec<(Local, &'a str)>,
    enums: Vec<(Local, TypeId)>,
    /// The locals whose type did not resolve and may still be told from their use. A variable comes
    /// with the local that initialised it.
    guessable: FxHashMap<Local, Option<Local>>,
    nesting: constants::Nesting,
    /// Set where the code cannot be valid C#, such as a jump to no label.
    failure: Option<SkipReason>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Returns {
    Value,
    Address,
    /// It returns a task without being `async`. Its unit gives the task's result.
    Task,
}

static NO_CENSUS: Census<'static> = Census {
    writes: Vec::new(),
    shared: Vec::new(),
    written_by_local_functions: Vec::new(),
};

impl<'a> Lowerer<'a> {
    fn new(symbols: &'a Symbols, shared: &'a Shared, code: Option<CodeId>) -> Self {
        Self {
            symbols,
            binder: Binder { symbols },
            shared,
            code,
            census: &NO_CENSUS,
            scopes: Scopes::new(),
            graph: Graph::new(),
            n_parameters: 0,
            this: None,
            result: Ty::Void,
            returns: Returns::Value,
            is_checked: code.is_some_and(|code| symbols.file(code.member.file).is_checked),
            statement_end: None,
            receivers: Vec::new(),
            jumps: Jumps::default(),
            loops: Vec::new(),
            conditions: Vec::new(),
            tests: Vec::new(),
            local_calls: Vec::new(),
            names: Vec::new(),
            enums: Vec::new(),
            guessable: FxHashMap::default(),
            nesting: constants::Nesting::default(),
            failure: None,
        }
    }

    fn within(&self) -> Option<MemberId> {
        self.code.map(|code| code.member)
    }

    /// The text of the file that is being lowered.
    fn text(&self) -> &'a str {
        self.within()
            .map_or("", |member| self.symbols.file(member.file).text())
    }

    fn resolve_type(&self, text: &str) -> Ty {
        self.within().map_or(Ty::Unknown, |within| {
            self.symbols.resolve_type(text, within)
        })
    }

    fn lookup_member(&self, ty: &Ty, name: &str) -> Vec<Found> {
        self.within().map_or_else(Vec::new, |within| {
            self.symbols.lookup_member(ty, name, within)
        })
    }

    fn library_type(&self, handle: &str, arguments: &[Ty]) -> Ty {
        self.symbols
            .catalogue_type(handle)
            .map_or(Ty::Unknown, |id| Ty::Named(id, arguments.into()))
    }
}
