//! One piece of code as a syntax tree, which is put together from the trees of its pieces.

use std::ops::Range;

use prg_schema::report::SkipReason;
use smallvec::SmallVec;

use super::TextRange;
use super::condense::Condensed;
use super::parser::{Entry, Parser, Shell};
use super::pieces::Piece;
use super::tokens::{Kind, Tokens};

const MAX_TOKENS: usize = 500_000;
/// How deeply brackets may nest.
const MAX_BRACKET_DEPTH: usize = 200;

/// A tree without errors, comments or directives. Its nodes have kinds and ranges. Their text is
/// to be read from the file, since the parser was given less.
pub struct Body {
    /// Their bytes are those of the file. A block has no children but its statements.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    body: &'t Body,
    entry: &'t Entry,
}

pub type Nodes<'t> = SmallVec<[Node<'t>; 8]>;

impl Body {
    pub(crate) fn parse(
        parser: &Parser,
        tokens: &Tokens,
        shell: Shell,
    ) -> Result<Self, SkipReason> {
        if tokens.len() > MAX_TOKENS || tokens.depth.max(angle_depth(tokens)) > MAX_BRACKET_DEPTH {
            return Err(SkipReason::TooLarge);
        }
        if tokens.first_error.is_some() {
            return Err(SkipReason::SyntaxError);
        }
        let mut assembly = Assembly {
            parser,
            tokens,
            condensed: Condensed::default(),
            entries: Vec::with_capacity(2 * tokens.len()),
            hollows: Vec::new(),
        };
        assembly.add(&Piece::whole(tokens, shell))?;
        while let Some((block, statements)) = assembly.hollows.pop() {
            assembly.fill(block, statements)?;
        }
        let entries = assembly.entries;
        Ok(Self { entries })
    }

    /// A `block`, or the expression after `=>` or `=` (which can be an `initializer_expression`).
    pub fn root(&self) -> Node<'_> {
        let holder = self.node(0);
        match holder.field("body").unwrap_or(holder) {
            block if block.kind() == "block" => block,
            other => other.each_child().next_back().unwrap_or(other),
        }
    }

    /// A constructor's `constructor_initializer`. A primary one's base arguments appear as one.
    pub fn constructor_initializer(&self) -> Option<Node<'_>> {
        let mut children = self.node(0).each_child();
        children.find(|child| child.kind() == "constructor_initializer")
    }

    fn node(&self, index: u32) -> Node<'_> {
        Node {
            body: self,
            entry: &self.entries[index as usize],
        }
    }
}

impl<'t> Node<'t> {
    /// The grammar's name for it.
    pub fn kind(self) -> &'static str {
        self.entry.kind()
    }

    pub fn range(self) -> TextRange {
        TextRange::new(self.entry.bytes.start, self.entry.bytes.end)
    }

    /// Whether it is more than a keyword or punctuation. `this` and `base` are the only expressions
    /// that the grammar leaves unnamed.
    pub fn is_part(self) -> bool {
        self.entry.is_named || matches!(self.kind(), "this" | "base")
    }

    /// The children, tokens among them.
    pub fn children(self) -> Nodes<'t> {
        self.each_child().collect()
    }

    pub fn parts(self) -> Nodes<'t> {
        self.each_child().filter(|child| child.is_part()).collect()
    }

    pub fn child(self, index: usize) -> Option<Self> {
        self.each_child().nth(index)
    }

    /// The first child that the grammar gives this name.
    pub fn field(self, name: &str) -> Option<Self> {
        self.each_child()
            .find(|child| child.entry.field() == Some(name))
    }

    pub fn has_token(self, token: &str) -> bool {
        self.each_child().any(|child| child.kind() == token)
    }

    fn each_child(self) -> impl DoubleEndedIterator<Item = Self> {
        let children = self.entry.children.clone();
        children.map(move |index| self.body.node(index))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry)
    }
}

struct Assembly<'a> {
    parser: &'a Parser,
    tokens: &'a Tokens<'a>,
    condensed: Condensed,
    entries: Vec<Entry>,
    /// The entries of the blocks that are still empty, and the tokens that belong in each.
    hollows: Vec<(usize, Range<usize>)>,
}

impl Assembly<'_> {
    /// Adds the tree of a piece, and gives the index of its root.
    fn add(&mut self, piece: &Piece) -> Result<usize, SkipReason> {
        self.condensed.fill(self.tokens, piece);
        let tree = self.parser.parse(&self.condensed.text, piece.shell)?;
        let (root, hollows) = (self.entries.len(), &self.condensed.hollows);
        let n_hollows = self.hollows.len() + hollows.len();
        for entry in tree {
            let Range { start, end } = entry.bytes;
            if let Ok(at) = hollows.binary_search_by_key(&start, |hollow| hollow.0)
                && matches!(entry.kind(), "block" | "switch_body")
            {
                let brace = hollows[at].1;
                let inside = brace + 1..self.tokens.after(brace) - 1;
                self.hollows.push((self.entries.len(), inside));
            }
            let origin = self.condensed.origin(start, end);
            let mut entry = entry.clone();
            entry.bytes = origin.start..origin.end;
            entry.children = root as u32 + entry.children.start..root as u32 + entry.children.end;
            self.entries.push(entry);
        }
        // Braces that were no block would lose what was in them.
        if self.hollows.len() != n_hollows {
            return Err(SkipReason::SyntaxError);
        }
        Ok(root)
    }

    fn fill(&mut self, block: usize, mut inside: Range<usize>) -> Result<(), SkipReason> {
        let is_switch = self.entries[block].kind() == "switch_body";
        let (first_hollow, mut statements) = (self.hollows.len(), Vec::new());
        while !inside.is_empty() {
            let piece = Piece::first(self.tokens, inside.start, inside.end);
            let is_labelled = piece.shell == Shell::Sections;
            if is_labelled != is_switch && (is_labelled || statements.is_empty()) {
                return Err(SkipReason::SyntaxError);
            }
            let holder = self.add(&piece)?;
            let children = self.entries[holder].children.clone();
            // The first and the last are the shell's braces.
            statements.extend(children.start as usize + 1..children.end as usize - 1);
            inside.start = piece.to;
        }
        let first = self.entries.len();
        for (entry, _) in &mut self.hollows[first_hollow..] {
            if let Ok(at) = statements.binary_search(entry) {
                *entry = first + at;
            }
        }
        for statement in statements {
            self.entries.push(self.entries[statement].clone());
        }
        self.entries[block].children = first as u32..self.entries.len() as u32;
        Ok(())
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
