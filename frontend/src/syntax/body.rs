//! One piece of code as a tree-sitter tree, which is parsed only when it is asked for.

use prg_schema::source::Span;
use tree_sitter::Node;

/// A tree without errors. Comments and directives are blanked, so it has no extra nodes.
pub struct Body<'a> {
    _file: &'a (),
}

impl Body<'_> {
    /// A `block`, or the expression after `=>` or `=` (which can be an `initializer_expression`).
    pub fn root(&self) -> Node<'_> {
        todo!()
    }

    /// A constructor's `constructor_initializer`. A primary one's base arguments appear as one.
    pub fn constructor_initializer(&self) -> Option<Node<'_>> {
        todo!()
    }

    pub fn text(&self, _node: Node<'_>) -> &str {
        todo!()
    }

    /// Where the node starts in the file, to compare with a loop site's keyword.
    pub fn offset(&self, _node: Node<'_>) -> u32 {
        todo!()
    }

    pub fn span(&self, _node: Node<'_>) -> Span {
        todo!()
    }
}
