//! Walks the parser's tree once, and takes the census of variables on the way.

use prg_schema::facts::Effect;
use prg_schema::report::SkipReason;
use rustc_hash::FxHashMap;

use super::{Census, ChainedCall, ExprKind, Function, FunctionBody, Parameter, Tree, with_stack};
use crate::catalogue::conventions::{Access, OutsideMember};
use crate::symbols::RefKind;
use crate::syntax::{Body, Node, TextRange};

/// How deeply statements, expressions and patterns may nest. A chain of `else if` is flat.
const MAX_DEPTH: u32 = 1_000;

/// Reads a parsed body. `text` is that of its whole file.
pub(crate) fn read<'a>(body: &Body, text: &'a str) -> Result<Tree<'a>, SkipReason> {
    let mut reader = Reader {
        text,
        depth: 0,
        is_too_deep: false,
        n_assignments: 0,
        census: Census::default(),
        open: Vec::new(),
        local_functions: Vec::new(),
        escaping: Vec::new(),
    };
    let chained = body.constructor_initializer().map(|node| ChainedCall {
        is_base: !node.has_token("this"),
        arguments: reader.arguments_in(node),
        range: node.range(),
    });
    let body = reader.function_body(body.root());
    if reader.is_too_deep {
        return Err(SkipReason::TooLarge);
    }
    Ok(Tree {
        body,
        chained,
        census: reader.finish(),
    })
}

pub(super) struct Reader<'a> {
    text: &'a str,
    depth: u32,
    is_too_deep: bool,
    pub n_assignments: u32,
    census: Census<'a>,
    /// The functions that the reader is in, from the outermost on.
    open: Vec<OpenFunction<'a>>,
    local_functions: Vec<&'a str>,
    /// The names that a lambda uses, or that are used without being called.
    escaping: Vec<&'a str>,
}

#[derive(Default)]
pub(super) struct OpenFunction<'a> {
    /// Its variables that are in scope.
    declared: Vec<&'a str>,
    /// The same names, for lookup. An inner variable can have the name of an outer one.
    n_declarations: FxHashMap<&'a str, u32>,
    /// Each use of another name, and whether that writes it.
    free: Vec<(&'a str, bool)>,
    pub is_iterator: bool,
    pub has_loop: bool,
    pub has_effects: bool,
}

impl<'a> Reader<'a> {
    pub fn between(&self, first: Node<'_>, last: Node<'_>) -> TextRange {
        TextRange::new(first.range().start, last.range().end)
    }

    pub fn text(&self, node: Node<'_>) -> &'a str {
        node.range().of(self.text)
    }

    pub fn identifier(&self, node: Node<'_>) -> &'a str {
        self.text(node).trim_start_matches('@')
    }

    pub fn has_modifier(&self, node: Node<'_>, modifier: &str) -> bool {
        let parts = node.parts();
        parts
            .iter()
            .any(|&part| part.kind() == "modifier" && self.text(part) == modifier)
    }

    /// Reads one level further down. Gives nothing if that is too deep.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.is_too_deep |= self.depth >= MAX_DEPTH;
        if self.is_too_deep {
            return None;
        }
        self.depth += 1;
        let result = with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// Reads something whose variables go out of scope after it.
    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let n_declared = self
            .open
            .last()
            .map_or(0, |function| function.declared.len());
        let result = read(self);
        self.note(|function| {
            for name in function.declared.drain(n_declared..) {
                function.n_declarations.entry(name).and_modify(|n| *n -= 1);
            }
        });
        result
    }

    /// Records something about the innermost lambda or local function, if there is one.
    pub fn note(&mut self, record: impl FnOnce(&mut OpenFunction<'a>)) {
        self.open.last_mut().map(record);
    }

    pub fn declare(&mut self, node: Node<'_>) -> &'a str {
        let name = self.identifier(node);
        self.note(|function| {
            function.declared.push(name);
            *function.n_declarations.entry(name).or_default() += 1;
        });
        name
    }

    pub fn note_use(&mut self, name: &'a str, is_written: bool) {
        self.note(|function| {
            if function.n_declarations.get(name).is_none_or(|&n| n == 0) {
                function.free.push((name, is_written));
                function.has_effects |= is_written;
            }
        });
    }

    pub fn note_write(&mut self, name: &'a str, position: u32) {
        self.census.writes.push((name, position));
        self.note_use(name, true);
    }

    pub fn note_uncalled(&mut self, name: &'a str) {
        self.escaping.push(name);
    }

    pub fn note_pointer_to(&mut self, name: &'a str) {
        self.census.shared.push(name);
    }

    pub fn note_call(&mut self, name: &str) {
        self.note(|function| {
            let member = OutsideMember {
                owner: "",
                name,
                access: Access::Invoke,
            };
            function.has_effects |= !matches!(member.effect(), Effect::Query | Effect::Pure);
        });
    }

    pub fn function_body(&mut self, node: Node<'_>) -> FunctionBody<'a> {
        match node.kind() {
            "block" => FunctionBody::Block(self.block(node)),
            "arrow_expression_clause" => {
                let value = node.parts().first().copied().unwrap_or(node);
                FunctionBody::Expression(self.expression(value))
            }
            _ => FunctionBody::Expression(self.expression(node)),
        }
    }

    /// Reads a lambda, an anonymous method or a local function.
    pub fn function(&mut self, node: Node<'_>) -> Box<Function<'a>> {
        let name = node.field("name");
        self.local_functions
            .extend(name.map(|name| self.identifier(name)));
        self.open.push(OpenFunction::default());
        let parameters = match node.kind() {
            "lambda_expression" => Some(self.lambda_parameters(node)),
            _ => node.field("parameters").map(|list| self.parameters(list)),
        };
        let body = match node.kind() {
            "anonymous_method_expression" => node.parts().last().copied(),
            _ => node.field("body"),
        };
        // Making a delegate runs none of its assignments.
        let n_assignments = self.n_assignments;
        let body = body.map(|body| self.function_body(body));
        self.n_assignments = n_assignments;
        Box::new(Function {
            result: node.field("type").map(|ty| self.text(ty)),
            parameters,
            is_async: self.has_modifier(node, "async"),
            ..self.close_function(node, name, body)
        })
    }

    /// Reads the expressions of a query's clauses as the body of one lambda.
    pub fn query(&mut self, node: Node<'_>) -> Box<Function<'a>> {
        self.open.push(OpenFunction::default());
        let mut clauses = Vec::new();
        for clause in node.parts() {
            let name = clause.field("name");
            for part in clause.parts() {
                if Some(part) != name && Some(part) != clause.field("type") {
                    clauses.push(self.expression(part));
                }
            }
        }
        let body = self.synthetic(ExprKind::Anonymous(clauses), node);
        Box::new(self.close_function(node, None, Some(FunctionBody::Expression(body))))
    }

    fn close_function(
        &mut self,
        node: Node<'_>,
        name: Option<Node<'_>>,
        body: Option<FunctionBody<'a>>,
    ) -> Function<'a> {
        let mut function = self.open.pop().unwrap_or_default();
        function.free.sort_unstable();
        function.free.dedup();
        for &(free, is_written) in &function.free {
            self.note_use(free, is_written);
            match (name, is_written) {
                (Some(_), true) => self.census.written_by_local_functions.push(free),
                (None, true) => self.census.shared.push(free),
                (None, false) => self.escaping.push(free),
                (Some(_), false) => {}
            }
        }
        self.note(|outer| {
            outer.has_loop |= function.has_loop;
            outer.has_effects |= function.has_effects;
        });
        let mut free_names: Vec<_> = function.free.iter().map(|entry| entry.0).collect();
        free_names.dedup();
        let first_token = node.child(0).unwrap_or(node);
        Function {
            name: name.map(|name| self.identifier(name)),
            result: None,
            parameters: None,
            body,
            free_names,
            is_async: false,
            is_iterator: function.is_iterator,
            has_loop: function.has_loop,
            has_effects: function.has_effects,
            range: node.range(),
            name_range: name.unwrap_or(first_token).range(),
        }
    }

    fn lambda_parameters(&mut self, lambda: Node<'_>) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        for part in lambda.parts() {
            match part.kind() {
                "parameter_list" => return self.parameters(part),
                "implicit_parameter" => parameters.push(self.parameter(part, None)),
                _ => {}
            }
        }
        parameters
    }

    fn parameters(&mut self, list: Node<'_>) -> Vec<Parameter<'a>> {
        let children = list.children();
        let mut parameters = Vec::new();
        for (index, &child) in children.iter().enumerate() {
            if let ("params", Some(&[ty, name])) =
                (child.kind(), children.get(index + 1..index + 3))
            {
                parameters.push(Parameter {
                    is_params: true,
                    ..self.parameter(name, Some(ty))
                });
            }
            let ("parameter", Some(name)) = (child.kind(), child.field("name")) else {
                continue;
            };
            let last = child.parts().last().copied().filter(|&last| last != name);
            let ref_kind = match () {
                () if self.has_modifier(child, "out") => RefKind::Out,
                () if self.has_modifier(child, "readonly") => RefKind::In,
                () if self.has_modifier(child, "ref") => RefKind::Ref,
                () => RefKind::Value,
            };
            parameters.push(Parameter {
                ref_kind,
                default: last.map(|value| value.range()),
                ..self.parameter(name, child.field("type"))
            });
        }
        parameters
    }

    fn parameter(&mut self, name: Node<'_>, ty: Option<Node<'_>>) -> Parameter<'a> {
        Parameter {
            name: self.declare(name),
            ty: ty.map(|ty| self.text(ty)),
            ref_kind: RefKind::Value,
            is_params: false,
            default: None,
        }
    }

    fn finish(mut self) -> Census<'a> {
        let census = &mut self.census;
        if !census.written_by_local_functions.is_empty() {
            self.escaping.sort_unstable();
            // A local function that became a delegate can run at any time, and call the others.
            if self
                .local_functions
                .iter()
                .any(|name| self.escaping.binary_search(name).is_ok())
            {
                census.shared.extend(&census.written_by_local_functions);
            }
        }
        census.writes.sort_unstable();
        census.shared.sort_unstable();
        census.written_by_local_functions.sort_unstable();
        self.census
    }
}
