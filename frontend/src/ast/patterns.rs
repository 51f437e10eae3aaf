//! Reads patterns.

use super::reader::Reader;
use super::{ExprKind, ObjectPattern, Operator, Pattern};
use crate::syntax::Node;

impl<'a> Reader<'a> {
    /// Reads a pattern, or the bare type or constant that stands for one.
    pub fn pattern(&mut self, node: Node<'_>) -> Pattern<'a> {
        let pattern = self.nested(|reader| reader.pattern_kind(node));
        pattern.unwrap_or_else(|| Pattern::Constant(self.synthetic(ExprKind::Unsupported, node)))
    }

    fn pattern_kind(&mut self, node: Node<'_>) -> Option<Pattern<'a>> {
        let parts = node.parts();
        let (first, last) = (parts.first().copied(), parts.last().copied());
        Some(match node.kind() {
            "discard" => Pattern::Any(None),
            "identifier" if self.text(node) == "_" => Pattern::Any(None),
            "constant_pattern" | "type_pattern" | "parenthesized_pattern" => self.pattern(first?),
            "var_pattern" => self.designation(last?)?,
            "declaration_pattern" if self.text(first?) == "var" => self.designation(last?)?,
            "declaration_pattern" | "recursive_pattern" => self.object_pattern(node, &parts)?,
            "negated_pattern" => Pattern::Not(self.pattern(first?).into()),
            "and_pattern" => Pattern::And(self.pattern(first?).into(), self.pattern(last?).into()),
            "or_pattern" => Pattern::Or(self.pattern(first?).into(), self.pattern(last?).into()),
            "relational_pattern" => Pattern::Relation(
                Operator::from_symbol(node.child(0)?.kind())?,
                self.expression(first?),
            ),
            "slice_pattern" => Pattern::Slice(
                first
                    .map_or(Pattern::Any(None), |inner| self.pattern(inner))
                    .into(),
            ),
            "list_pattern" => {
                let variable = node.field("name");
                let has_designation = node.children().last()?.kind() != "]";
                let items = &parts[..parts.len() - usize::from(has_designation)];
                let items = items.iter().map(|&item| self.pattern(item)).collect();
                Pattern::List(items, variable.map(|name| self.declare(name)))
            }
            "array_type" | "nullable_type" | "tuple_type" | "pointer_type" => {
                Pattern::Object(ObjectPattern {
                    ty: Some(self.text(node)),
                    ..ObjectPattern::default()
                })
            }
            _ => Pattern::Constant(self.expression(node)),
        })
    }

    /// What follows `var`.
    fn designation(&mut self, node: Node<'_>) -> Option<Pattern<'a>> {
        Some(match node.kind() {
            "discard" => Pattern::Any(None),
            "identifier" => Pattern::Any(Some(self.declare(node))),
            _ => Pattern::Object(ObjectPattern {
                positions: self.designations(node)?,
                ..ObjectPattern::default()
            }),
        })
    }

    fn designations(&mut self, list: Node<'_>) -> Option<Vec<Pattern<'a>>> {
        let parts = list.parts().into_iter();
        parts
            .map(|part| self.nested(|reader| reader.designation(part)))
            .collect()
    }

    fn object_pattern(&mut self, node: Node<'_>, parts: &[Node<'_>]) -> Option<Pattern<'a>> {
        let (ty, name) = (node.field("type"), node.field("name"));
        let mut pattern = ObjectPattern {
            ty: ty.map(|ty| self.text(ty)),
            ..ObjectPattern::default()
        };
        for &part in parts {
            match part.kind() {
                _ if Some(part) == ty => {}
                _ if Some(part) == name => pattern.variable = Some(self.declare(part)),
                "discard" => {}
                "parenthesized_variable_designation" => {
                    pattern.positions = self.designations(part)?
                }
                "positional_pattern_clause" => {
                    for subpattern in part.parts() {
                        let inner = subpattern.parts().pop()?;
                        pattern.positions.push(self.pattern(inner));
                    }
                }
                "property_pattern_clause" => {
                    for subpattern in part.parts() {
                        let [path, inner] = subpattern.parts()[..] else {
                            return None;
                        };
                        pattern
                            .properties
                            .push((self.text(path), self.pattern(inner)));
                    }
                }
                _ => pattern.positions.push(self.pattern(part)),
            }
        }
        Some(Pattern::Object(pattern))
    }
}
