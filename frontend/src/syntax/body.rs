//! One piece of code as a tree-sitter tree, which is parsed only when it is asked for.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use prg_schema::report::SkipReason;
use prg_schema::source::Span;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::tokens::{Kind, Tokens};
use super::{Lines, TextRange};

const MAX_TOKENS: usize = 500_000;
/// How deeply brackets may nest.
const MAX_BRACKET_DEPTH: usize = 200;
/// How deep a tree may be, since what reads it is recursive. `a + b + c` is two deep.
const MAX_TREE_DEPTH: usize = 500;
/// A step is a hundred operations of the parser, or one piece of text that it reads.
const MAX_STEPS_PER_TOKEN: usize = 2;
const BYTES_PER_STEP: usize = 1024;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        let language = tree_sitter_c_sharp::LANGUAGE.into();
        parser.set_language(&language).expect("the grammar suits the runtime that it is built with");
        parser
    });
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

/// A tree without errors. Comments and directives are left out, so it has no extra nodes.
pub struct Body<'a> {
    source: &'a str,
    lines: &'a Lines,
    range: TextRange,
    shell: Shell,
    /// The code in its shell, with one space for whatever stood between two tokens.
    text: String,
    /// Where each run of adjacent tokens starts in `text`, and where in the source.
    runs: Vec<(u32, u32)>,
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

impl<'a> Body<'a> {
    pub(crate) fn parse(
        tokens: &Tokens<'a>,
        lines: &'a Lines,
        shell: Shell,
    ) -> Result<Self, SkipReason> {
        if tokens.len() > MAX_TOKENS || tokens.depth.max(angle_depth(tokens)) > MAX_BRACKET_DEPTH {
            return Err(SkipReason::TooLarge);
        }
        if tokens.first_error.is_some() {
            return Err(SkipReason::SyntaxError);
        }
        let (text, runs) = wrap(tokens, shell);
        let n_steps = (tokens.len() + text.len() / 100 + 50) * MAX_STEPS_PER_TOKEN;
        let tree = parse(&text, n_steps)?;
        let root = shell.root(&tree).ok_or(SkipReason::SyntaxError)?;
        if is_deeper(root, MAX_TREE_DEPTH) {
            return Err(SkipReason::TooLarge);
        }
        let range = tokens.cover(0, tokens.len());
        Ok(Self {
            source: tokens.source,
            lines,
            range,
            shell,
            text,
            runs,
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

    pub fn text(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Where the node starts in the file, to compare with a loop site's keyword.
    pub fn offset(&self, node: Node<'_>) -> u32 {
        self.source_offset(node.start_byte())
    }

    pub fn range(&self, node: Node<'_>) -> TextRange {
        TextRange::new(self.offset(node), self.source_offset(node.end_byte()))
    }

    pub fn span(&self, node: Node<'_>) -> Span {
        self.span_between(node, node)
    }

    /// From the start of one node to the end of another.
    pub fn span_between(&self, first: Node<'_>, last: Node<'_>) -> Span {
        let range = TextRange::new(self.offset(first), self.source_offset(last.end_byte()));
        self.lines.span(self.source, range)
    }

    /// The shell itself maps to the ends of the code.
    fn source_offset(&self, offset: usize) -> u32 {
        let n_runs_before = self.runs.partition_point(|run| run.0 as usize <= offset);
        let Some(&(start, source_start)) = self.runs[..n_runs_before].last() else {
            return self.range.start;
        };
        (source_start + offset as u32 - start).min(self.range.end)
    }
}

/// Leaves out all but the tokens, since the parser is as slow on white space as on code.
fn wrap(tokens: &Tokens, shell: Shell) -> (String, Vec<(u32, u32)>) {
    let (opening, closing) = shell.around();
    let mut text = String::with_capacity(tokens.len() * 6 + 32);
    text.push_str(opening);
    let mut runs = Vec::with_capacity(tokens.len() / 2);
    let mut end = None;
    for (at, token) in tokens.list.iter().enumerate() {
        if end != Some(token.range.start) {
            text.push(' ');
            runs.push((text.len() as u32, token.range.start));
        }
        if is_misread_name(tokens, at) {
            text.push('@');
            runs.push((text.len() as u32, token.range.start));
        }
        text.push_str(token.range.of(tokens.source));
        end = Some(token.range.end);
    }
    text.push_str(closing);
    (text, runs)
}

/// The grammar takes a variable called `and` or `or` for the keyword, unless it starts with `@`.
fn is_misread_name(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.text(at), "and" | "or")
        && matches!(
            tokens.text(at + 1),
            "=" | "." | "," | ";" | ")" | "&&" | "||" | "=>" | ":"
        )
}

/// Stops at the first error, since recovering from one can take very long.
fn parse(text: &str, n_steps: usize) -> Result<Tree, SkipReason> {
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
        let rest = text
            .as_bytes()
            .get(at..)
            .filter(|_| can_step())
            .unwrap_or_default();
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

/// Looks only into the subtrees that have enough nodes to be too deep.
fn is_deeper(node: Node<'_>, limit: usize) -> bool {
    node.descendant_count() > limit
        && (limit == 0
            || node
                .children(&mut node.walk())
                .any(|child| is_deeper(child, limit - 1)))
}
