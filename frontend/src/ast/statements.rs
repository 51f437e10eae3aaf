//! Reads statements.

use super::reader::Reader;
use super::{CaseLabel, Catch, Declaration, ExprKind, Foreach, Loop, Section, Stmt, StmtKind};
use crate::syntax::{Node, TextRange};

impl<'a> Reader<'a> {
    pub fn block(&mut self, node: Node<'_>) -> Vec<Stmt<'a>> {
        let parts = node.parts();
        self.scoped(|reader| reader.statements(&parts))
    }

    /// Reads a list of statements, in which a label is a statement of its own.
    fn statements(&mut self, nodes: &[Node<'_>]) -> Vec<Stmt<'a>> {
        let mut statements = Vec::with_capacity(nodes.len());
        for &(mut node) in nodes {
            while node.kind() == "labeled_statement"
                && let [label, labelled] = node.parts()[..]
            {
                self.note(|function| function.has_loop = true);
                let kind = StmtKind::Label(self.identifier(label));
                statements.push(Stmt {
                    kind,
                    range: label.range(),
                });
                node = labelled;
            }
            statements.push(self.statement(node));
        }
        statements
    }

    fn statement(&mut self, node: Node<'_>) -> Stmt<'a> {
        let kind = self.nested(|reader| reader.statement_kind(node));
        Stmt {
            kind: kind.unwrap_or(StmtKind::Unsupported),
            range: node.range(),
        }
    }

    fn embedded(&mut self, node: Node<'_>) -> Stmt<'a> {
        self.scoped(|reader| reader.statement(node))
    }

    fn statement_kind(&mut self, node: Node<'_>) -> Option<StmtKind<'a>> {
        if node.kind() == "block" {
            return Some(StmtKind::Block(self.block(node)));
        }
        let parts = node.parts();
        let (first, last) = (parts.first().copied(), parts.last().copied());
        Some(match node.kind() {
            "expression_statement" => StmtKind::Expression(self.expression(first?)),
            "local_declaration_statement" => {
                let is_const = parts.len() > 1 && self.has_modifier(node, "const");
                let declaration = Declaration {
                    is_const,
                    ..self.declaration(last?)?
                };
                match node.has_token("using") {
                    true => StmtKind::UsingDeclaration(declaration, node.has_token("await")),
                    false => StmtKind::Declaration(declaration),
                }
            }
            "if_statement" => self.if_chain(node)?,
            "return_statement" => StmtKind::Return(first.map(|value| self.expression(value))),
            "throw_statement" => StmtKind::Throw(first.map(|value| self.expression(value))),
            "break_statement" => StmtKind::Break(first.map(|label| self.identifier(label))),
            "continue_statement" => StmtKind::Continue(first.map(|label| self.identifier(label))),
            "while_statement" | "do_statement" | "for_statement" => {
                self.note(|function| function.has_loop = true);
                self.scoped(|reader| reader.written_loop(node))?
            }
            "foreach_statement" => self.scoped(|reader| reader.foreach(node))?,
            "switch_statement" => {
                let subject = self.expression(first?);
                let sections = last?.parts();
                StmtKind::Switch(subject, self.scoped(|reader| reader.sections(&sections))?)
            }
            "try_statement" => self.try_statement(&parts)?,
            "goto_statement" if first.is_some() && !node.has_token("case") => {
                StmtKind::Goto(self.identifier(first?))
            }
            "goto_statement" => StmtKind::GotoCase(first.map(|value| self.expression(value))),
            "yield_statement" => {
                self.note(|function| function.is_iterator = true);
                match first {
                    Some(value) => StmtKind::YieldReturn(self.expression(value)),
                    None => StmtKind::Return(None),
                }
            }
            "using_statement" | "fixed_statement" => {
                self.scoped(|reader| reader.resource_statement(node, first?, last?))?
            }
            "lock_statement" => {
                StmtKind::Lock(self.expression(first?), self.embedded(last?).into())
            }
            "checked_statement" => {
                StmtKind::Checked(node.has_token("checked"), self.statement(last?).into())
            }
            "unsafe_statement" => self.statement(last?).kind,
            "labeled_statement" => StmtKind::Block(self.statements(&[node])),
            "local_function_statement" => StmtKind::LocalFunction(self.function(node)),
            "empty_statement" => StmtKind::Block(Vec::new()),
            _ => StmtKind::Unsupported,
        })
    }

    fn declaration(&mut self, node: Node<'_>) -> Option<Declaration<'a>> {
        let parts = node.parts();
        let (&ty, declarators) = parts.split_first()?;
        let (ty, is_ref) = self.declared_type(ty);
        let mut variables = Vec::with_capacity(declarators.len());
        for &declarator in declarators {
            let parts = declarator.parts();
            let name = self.declare(*parts.first()?);
            variables.push((name, parts.get(1).map(|&value| self.expression(value))));
        }
        Some(Declaration {
            ty,
            is_ref,
            is_const: false,
            variables,
        })
    }

    /// A variable's type unless that is `var`, and whether the variable is a `ref`.
    pub fn declared_type(&mut self, mut node: Node<'_>) -> (Option<&'a str>, bool) {
        let mut is_ref = false;
        while matches!(node.kind(), "ref_type" | "scoped_type")
            && let Some(inner) = node.field("type")
        {
            is_ref |= node.kind() == "ref_type";
            node = inner;
        }
        (Some(self.text(node)).filter(|&text| text != "var"), is_ref)
    }

    fn if_chain(&mut self, mut node: Node<'_>) -> Option<StmtKind<'a>> {
        let mut arms = Vec::new();
        loop {
            let parts = node.parts();
            arms.push((
                self.expression(*parts.first()?),
                self.embedded(*parts.get(1)?),
            ));
            match parts.get(2) {
                Some(&next) if next.kind() == "if_statement" => node = next,
                last => {
                    return Some(StmtKind::If(
                        arms,
                        last.map(|&last| self.embedded(last).into()),
                    ));
                }
            }
        }
    }

    fn written_loop(&mut self, node: Node<'_>) -> Option<StmtKind<'a>> {
        let children = node.children();
        let (&keyword, &last) = (children.first()?, children.last()?);
        if node.kind() == "do_statement" {
            return Some(StmtKind::Loop(Box::new(Loop {
                initializers: Vec::new(),
                updates: Vec::new(),
                body: self.embedded(*children.get(1)?),
                condition: Some(self.expression(node.field("condition")?)),
                tests_first: false,
                header: keyword.range(),
            })));
        }
        let header = &children[..children.len() - 1];
        let (mut initializers, mut condition, mut updates) = (Vec::new(), None, Vec::new());
        let mut clause = u32::from(node.kind() == "while_statement");
        for &child in header {
            match clause {
                _ if !child.is_part() => clause += u32::from(child.kind() == ";"),
                0 => initializers.push(self.declaration_or_expression(child)?),
                1 => condition = Some(self.expression(child)),
                _ => updates.push(self.expression(child)),
            }
        }
        Some(StmtKind::Loop(Box::new(Loop {
            initializers,
            condition,
            updates,
            body: self.embedded(last),
            tests_first: true,
            header: self.between(keyword, *header.last()?),
        })))
    }

    fn declaration_or_expression(&mut self, node: Node<'_>) -> Option<Stmt<'a>> {
        let kind = match node.kind() {
            "variable_declaration" => StmtKind::Declaration(self.declaration(node)?),
            _ => StmtKind::Expression(self.expression(node)),
        };
        Some(Stmt {
            kind,
            range: node.range(),
        })
    }

    fn foreach(&mut self, node: Node<'_>) -> Option<StmtKind<'a>> {
        let (variable, is_ref, collection, body) = match node.parts()[..] {
            [ty, name, collection, body] => {
                let (ty, is_ref) = self.declared_type(ty);
                let collection = self.expression(collection);
                let variable = ExprKind::Declare(ty, self.declare(name));
                (self.synthetic(variable, name), is_ref, collection, body)
            }
            [left, collection, body] => {
                let collection = self.expression(collection);
                (self.expression(left), false, collection, body)
            }
            _ => return None,
        };
        Some(StmtKind::Foreach(Box::new(Foreach {
            variable,
            is_ref,
            is_async: node.has_token("await"),
            header: TextRange::new(node.range().start, collection.range.end + 1),
            collection,
            body: self.embedded(body),
        })))
    }

    /// Each label is a node of its own, which holds or is followed by its statements.
    fn sections(&mut self, nodes: &[Node<'_>]) -> Option<Vec<Section<'a>>> {
        let mut sections: Vec<Section<'a>> = Vec::new();
        for &node in nodes {
            let mut statements = &[node][..];
            let children = node.children();
            if node.kind() == "switch_section" {
                let colon = children.iter().position(|child| child.kind() == ":")?;
                let range = self.between(node, *children[..colon].last()?);
                let label = self.case_label(&children[1..colon], range);
                match sections.last_mut().filter(|last| last.body.is_empty()) {
                    Some(last) => last.labels.push(label),
                    None => sections.push(Section {
                        labels: vec![label],
                        body: Vec::new(),
                    }),
                }
                statements = &children[colon + 1..];
            }
            sections
                .last_mut()?
                .body
                .extend(self.statements(statements));
        }
        Some(sections)
    }

    /// Reads a pattern and its `when` clause, each of which may be missing.
    pub fn case_label(&mut self, nodes: &[Node<'_>], range: TextRange) -> CaseLabel<'a> {
        let pattern = nodes.first().map(|&pattern| self.pattern(pattern));
        let guard = nodes
            .get(1)
            .and_then(|&clause| clause.parts().first().copied());
        CaseLabel {
            pattern,
            guard: guard.map(|guard| self.expression(guard)),
            range,
        }
    }

    fn try_statement(&mut self, parts: &[Node<'_>]) -> Option<StmtKind<'a>> {
        let body = self.statement(*parts.first()?);
        let (mut catches, mut finally) = (Vec::new(), None);
        for &clause in &parts[1..] {
            if clause.kind() == "catch_clause" {
                catches.push(self.scoped(|reader| reader.catch(clause))?);
            } else {
                let block = *clause.parts().first()?;
                finally = Some(self.statement(block).into());
            }
        }
        Some(StmtKind::Try(body.into(), catches, finally))
    }

    fn catch(&mut self, node: Node<'_>) -> Option<Catch<'a>> {
        let children = node.children();
        let (&body, header) = children.split_last()?;
        let (mut ty, mut variable, mut filter) = (None, None, None);
        for &child in &header[1..] {
            let parts = child.parts();
            if child.kind() == "catch_declaration" {
                ty = Some(self.text(*parts.first()?));
                variable = parts.get(1).map(|&name| self.declare(name));
            } else {
                filter = Some(self.expression(*parts.first()?));
            }
        }
        let header = self.between(node, *header.last()?);
        Some(Catch {
            ty,
            variable,
            filter,
            body: self.statement(body),
            header,
        })
    }

    /// A `using` or `fixed` that declares variables is a block that starts with the declaration.
    fn resource_statement(
        &mut self,
        node: Node<'_>,
        resource: Node<'_>,
        body: Node<'_>,
    ) -> Option<StmtKind<'a>> {
        let is_async = node.has_token("await");
        let mut resource = self.declaration_or_expression(resource)?;
        let body = self.embedded(body);
        resource.kind = match resource.kind {
            StmtKind::Expression(value) => {
                return Some(StmtKind::Using(value, body.into(), is_async));
            }
            StmtKind::Declaration(declaration) if node.kind() == "using_statement" => {
                StmtKind::UsingDeclaration(declaration, is_async)
            }
            pinned => pinned,
        };
        Some(StmtKind::Block(vec![resource, body]))
    }
}
