//! One piece of code as a tree-sitter tree, which is parsed only when it is asked for.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use prg_schema::report::SkipReason;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::TextRange;
use super::condense::{Condensed, condense};
use super::tokens::{Kind, Tokens};

const MAX_TOKENS: usize = 500_000;
/// How deeply brackets may nest.
const MAX_BRACKET_DEPTH: usize = 200;
/// A step is a hundred operations of the parser, or one piece of text that it reads.
const MAX_STEPS_PER_TOKEN: usize = 2;
const BYTES_PER_STEP: usize = 1024;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// The least declaration that a piece of code parses in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shell {
    /// `{ ... }` or `=> ...;`, with any `: base(...)` before it.
    Function,
    Statements,
    /// What a primary constructor hands to its base class.
    BaseArguments,
    Expression,
}

/// A tree without errors, comments or directives. Its nodes have kinds and ranges. Their text is
/// to be read from the file, since the parser was given less.
pub struct Body {
    shell: Shell,
    /// For each byte that the parser was given, the source that it stands for.
    origins: Vec<TextRange>,
    tree: Tree,
}

impl Shell {
    fn around(self) -> (&'static str, &'static str) {
        match self {
            Self::Function => ("class C{C()", "}"),
            Self::Statements => ("class C{C(){", "}}"),
            Self::BaseArguments => ("class C{C():base", "{}}"),
            Self::Expression => ("class C{int f=", ";}"),
        }
    }

    /// The block or expression that is the code.
    fn root(self, tree: &Tree) -> Option<Node<'_>> {
        let member = shell_member(tree)?;
        if self == Self::Expression {
            let declarator = last_child(member.named_child(0)?)?;
            return last_child(declarator);
        }
        let body = member.child_by_field_name("body")?;
        match body.kind() {
            "block" => Some(body),
            _ => last_child(body),
        }
    }
}

impl Body {
    pub(crate) fn parse(tokens: &Tokens, shell: Shell) -> Result<Self, SkipReason> {
        if tokens.len() > MAX_TOKENS || tokens.depth.max(angle_depth(tokens)) > MAX_BRACKET_DEPTH {
            return Err(SkipReason::TooLarge);
        }
        if tokens.first_error.is_some() {
            return Err(SkipReason::SyntaxError);
        }
        let Condensed { text, origins } = condense(tokens, shell.around());
        let n_steps = (tokens.len() + text.len() / 100 + 50) * MAX_STEPS_PER_TOKEN;
        let tree = parse(&text, n_steps)?;
        shell.root(&tree).ok_or(SkipReason::SyntaxError)?;
        Ok(Self {
            shell,
            origins,
            tree,
        })
    }

    /// A `block`, or the expression after `=>` or `=` (which can be an `initializer_expression`).
    pub fn root(&self) -> Node<'_> {
        self.shell
            .root(&self.tree)
            .unwrap_or_else(|| self.tree.root_node())
    }

    /// A constructor's `constructor_initializer`. A primary one's base arguments appear as one.
    pub fn constructor_initializer(&self) -> Option<Node<'_>> {
        let member = shell_member(&self.tree)?;
        let mut cursor = member.walk();
        let mut children = member.children(&mut cursor);
        children.find(|child| child.kind() == "constructor_initializer")
    }

    /// Where the node is in the file. The shell itself maps to the ends of the code.
    pub fn range(&self, node: Node<'_>) -> TextRange {
        match self.origins.get(node.byte_range()) {
            Some([first, .., last]) => TextRange::new(first.start, last.end),
            Some([only]) => *only,
            _ => TextRange::default(),
        }
    }
}

fn new_parser() -> Parser {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_c_sharp::LANGUAGE.into())
        .expect("the grammar suits the runtime that it is built with");
    parser
}

/// Stops at the first error, since recovering from one can take very long.
fn parse(text: &[u8], n_steps: usize) -> Result<Tree, SkipReason> {
    let n_steps_left = Cell::new(n_steps);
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
    let tree = PARSER.with_borrow_mut(|parser| {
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

/// How many `<` are open at once. The parser keeps a reading of the code for each.
fn angle_depth(tokens: &Tokens) -> usize {
    let depths = tokens.list.iter().scan(0usize, |depth, token| {
        *depth = match token.kind {
            Kind::Less => *depth + 1,
            Kind::Greater => depth.saturating_sub(1),
            Kind::Word | Kind::Dot | Kind::Comma => *depth,
            _ => 0,
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn shell_member(tree: &Tree) -> Option<Node<'_>> {
    let class = tree.root_node().named_child(0)?;
    class.child_by_field_name("body")?.named_child(0)
}

fn last_child(node: Node<'_>) -> Option<Node<'_>> {
    node.children(&mut node.walk()).last()
}
