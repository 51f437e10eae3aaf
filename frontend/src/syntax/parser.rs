//! Tree-sitter's tree of a condensed piece of code. Most pieces recur, and each is parsed once.

use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use prg_schema::report::SkipReason;
use rustc_hash::FxHashSet;
use tree_sitter::{Language, Node, ParseOptions, ParseState, Tree};

use crate::memo::Memo;

/// A step is a hundred operations of the parser, or one piece of text that it reads.
const MAX_STEPS_PER_BYTE: usize = 2;
const BYTES_PER_STEP: usize = 1024;

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_c_sharp::LANGUAGE.into());
static KINDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let ids = 0..LANGUAGE.node_kind_count() as u16;
    ids.map(|id| LANGUAGE.node_kind_for_id(id).unwrap_or_default())
        .collect()
});

static KEYWORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let unnamed = (0..)
        .zip(&*KINDS)
        .filter(|it| !LANGUAGE.node_kind_is_named(it.0));
    unnamed.map(|it| *it.1).collect()
});

thread_local! {
    static TREE_SITTER: RefCell<tree_sitter::Parser> = RefCell::new(new_parser());
}

/// The least code that a piece parses in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shell {
    /// `{ ... }` or `=> ...;`, with any `: base(...)` before it.
    Function,
    Statements,
    /// What starts with a label of a `switch`.
    Sections,
    /// What a primary constructor hands to its base class.
    BaseArguments,
    Expression,
}

/// One node of a tree that is a list, with the root first and each node's children side by side.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    kind: u16,
    field: u8,
    pub is_named: bool,
    pub bytes: Range<u32>,
    pub children: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Parser(Memo<Box<[u8]>, Parsed>);

type Parsed = Result<Box<[Entry]>, SkipReason>;

impl Shell {
    pub(super) fn around(self) -> (&'static str, &'static str) {
        match self {
            Self::Function => ("class C{C()", "}"),
            Self::Statements => ("{", "}"),
            Self::Sections => ("switch(C){", "}"),
            Self::BaseArguments => ("class C{C():base", "{}}"),
            Self::Expression => ("class C{int f=", ";}"),
        }
    }

    /// The block, the body of the `switch`, the constructor or the declarator that holds the piece.
    fn holder(self, tree: &Tree) -> Option<Node<'_>> {
        let outermost = tree.root_node().named_child(0)?;
        let member = || outermost.child_by_field_name("body")?.named_child(0);
        match self {
            Self::Statements => outermost.named_child(0),
            Self::Sections => outermost.named_child(0)?.child_by_field_name("body"),
            Self::Function | Self::BaseArguments => member(),
            Self::Expression => member()?
                .named_child(0)?
                .named_children(&mut tree.walk())
                .last(),
        }
    }
}

impl Entry {
    pub fn kind(&self) -> &'static str {
        KINDS.get(usize::from(self.kind)).unwrap_or(&"")
    }

    /// What its parent calls it.
    pub fn field(&self) -> Option<&'static str> {
        LANGUAGE.field_name_for_id(self.field.into())
    }
}

impl Parser {
    /// The tree of what holds the piece in its shell. The text includes the shell.
    pub(super) fn parse(&self, text: &[u8], shell: Shell) -> Result<&[Entry], SkipReason> {
        let entries = self.0.get_or_init_named(text, || {
            let tree = parse(text)?;
            Ok(flatten(shell.holder(&tree).ok_or(SkipReason::SyntaxError)?))
        });
        entries.as_deref().map_err(|&reason| reason)
    }
}

/// Whether the grammar has this word as a token, in any context.
pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(word)
}

fn new_parser() -> tree_sitter::Parser {
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&LANGUAGE)
        .expect("the grammar suits the runtime that it is built with");
    parser
}

/// Stops at the first error, since recovering from one can take very long.
fn parse(text: &[u8]) -> Result<Tree, SkipReason> {
    let n_steps_left = Cell::new((text.len() + 50) * MAX_STEPS_PER_BYTE);
    let can_step = || n_steps_left.replace(n_steps_left.get().saturating_sub(1)) > 0;
    let mut on_report = |state: &ParseState| {
        if can_step() && !state.has_error() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    // The scanner's looking ahead is not reported, so it is counted as it asks for text.
    let mut read = |at: usize, _| {
        let rest = text.get(at..).filter(|_| can_step()).unwrap_or_default();
        &rest[..rest.len().min(BYTES_PER_STEP)]
    };
    let tree = TREE_SITTER.with_borrow_mut(|parser| {
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut on_report);
        parser.parse_with_options(&mut read, None, Some(options))
    });
    match tree {
        _ if n_steps_left.get() == 0 => Err(SkipReason::TooLarge),
        Some(tree) if !tree.root_node().has_error() => Ok(tree),
        _ => Err(SkipReason::SyntaxError),
    }
}

fn flatten(root: Node<'_>) -> Box<[Entry]> {
    let mut cursor = root.walk();
    let mut nodes = Vec::with_capacity(root.descendant_count());
    let mut entries = Vec::with_capacity(nodes.capacity());
    nodes.push((root, 0));
    while let Some(&(node, field)) = nodes.get(entries.len()) {
        let first_child = nodes.len() as u32;
        cursor.reset(node);
        for child_idx in 0..node.child_count() {
            if child_idx == 0 {
                cursor.goto_first_child();
            } else {
                cursor.goto_next_sibling();
            }
            nodes.push((cursor.node(), cursor.field_id().map_or(0, u16::from)));
        }
        entries.push(Entry {
            kind: node.kind_id(),
            field: field as u8,
            is_named: node.is_named(),
            bytes: node.start_byte() as u32..node.end_byte() as u32,
            children: first_child..nodes.len() as u32,
        });
    }
    entries.into()
}
