//! Reads expressions.

use super::reader::Reader;
use super::{
    Argument, ArrayCreation, Creation, Expr, ExprKind, Operator, SimpleName, UnaryOperator,
    literals,
};
use crate::symbols::{Primitive, RefKind};
use crate::syntax::Node;

impl<'a> Reader<'a> {
    pub fn expression(&mut self, node: Node<'_>) -> Expr<'a> {
        let n_assignments = self.n_assignments;
        let kind = self.nested(|reader| reader.expression_kind(node));
        Expr {
            kind: kind.unwrap_or(ExprKind::Unsupported),
            range: node.range(),
            assigns: self.n_assignments != n_assignments,
        }
    }

    pub fn synthetic(&self, kind: ExprKind<'a>, node: Node<'_>) -> Expr<'a> {
        Expr {
            kind,
            range: node.range(),
            assigns: false,
        }
    }

    fn boxed(&mut self, node: Node<'_>) -> Box<Expr<'a>> {
        Box::new(self.expression(node))
    }

    fn expressions_in(&mut self, node: Node<'_>) -> Vec<Expr<'a>> {
        node.parts()
            .into_iter()
            .map(|part| self.expression(part))
            .collect()
    }

    fn expression_kind(&mut self, node: Node<'_>) -> Option<ExprKind<'a>> {
        Some(match node.kind() {
            "identifier" | "generic_name" | "discard" => {
                let name = self.used_name(node)?;
                self.note_uncalled(name.text);
                ExprKind::Name(name)
            }
            "this" => ExprKind::This,
            "base" => ExprKind::Base,
            "null_literal" => ExprKind::Null,
            "boolean_literal" => {
                ExprKind::Integer((self.text(node) == "true").into(), Primitive::Bool)
            }
            "integer_literal" => {
                let (value, primitive) = literals::integer_literal(self.text(node))?;
                ExprKind::Integer(value, primitive)
            }
            "real_literal" => ExprKind::Real(literals::real_type(self.text(node))),
            "character_literal" => literals::character(self.text(node))?,
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                literals::string(self.text(node))
            }
            "predefined_type" | "alias_qualified_name" => ExprKind::Type(self.text(node)),
            "lambda_expression" | "anonymous_method_expression" => {
                ExprKind::Lambda(self.function(node))
            }
            "query_expression" => ExprKind::Query(self.query(node)),
            "initializer_expression" | "collection_expression" => {
                ExprKind::Items(self.expressions_in(node))
            }
            "tuple_expression" => ExprKind::Tuple(self.arguments(node)),
            "element_binding_expression" => ExprKind::Index(
                self.synthetic(ExprKind::Receiver, node).into(),
                self.arguments(node),
            ),
            kind => {
                let children = node.children();
                return self.composite(kind, node, &children);
            }
        })
    }

    fn composite(
        &mut self,
        kind: &str,
        node: Node<'_>,
        children: &[Node<'_>],
    ) -> Option<ExprKind<'a>> {
        Some(match (kind, children) {
            ("member_access_expression" | "qualified_name", &[owner, dot, name]) => {
                let mut owner = self.boxed(owner);
                if dot.kind() == "->" {
                    let target = ExprKind::Unary(UnaryOperator::Dereference, owner);
                    owner = self.synthetic(target, node).into();
                }
                ExprKind::Member(owner, self.simple_name(name)?)
            }
            ("invocation_expression", &[callee, arguments]) => {
                let callee = match callee.kind() {
                    "identifier" | "generic_name" => {
                        let name = ExprKind::Name(self.used_name(callee)?);
                        self.synthetic(name, callee)
                    }
                    _ => self.expression(callee),
                };
                self.note_call(callee.last_name().unwrap_or_default());
                ExprKind::Invoke(callee.into(), self.arguments(arguments))
            }
            ("binary_expression", &[left, operator, right]) => {
                let operator = Operator::from_symbol(operator.kind())?;
                ExprKind::Binary(operator, self.boxed(left), self.boxed(right))
            }
            ("assignment_expression", &[left, operator, right]) => {
                let operator = Operator::from_symbol(operator.kind().strip_suffix('=')?);
                ExprKind::Assign(operator, self.written(left).into(), self.boxed(right))
            }
            ("element_access_expression", &[owner, arguments]) => {
                ExprKind::Index(self.boxed(owner), self.arguments(arguments))
            }
            ("parenthesized_expression", &[_, inner, _])
            | ("unsafe_expression", &[_, _, inner, _])
            | ("collection_element" | "expression_element", &[inner]) => {
                self.expression(inner).kind
            }
            ("prefix_unary_expression", &[operator, operand]) => {
                self.unary(operator, operand, true)?
            }
            ("postfix_unary_expression", &[operand, operator]) => {
                self.unary(operator, operand, false)?
            }
            ("cast_expression", &[_, ty, _, value]) => {
                ExprKind::Cast(self.text(ty), self.boxed(value))
            }
            ("conditional_expression", &[condition, _, yes, _, no]) => {
                ExprKind::Conditional(self.boxed(condition), self.boxed(yes), self.boxed(no))
            }
            ("conditional_access_expression", &[owner, _, access]) => {
                ExprKind::IfNotNull(self.boxed(owner), self.boxed(access))
            }
            ("member_binding_expression", &[_, name]) => ExprKind::Member(
                self.synthetic(ExprKind::Receiver, node).into(),
                self.simple_name(name)?,
            ),
            ("as_expression", &[value, _, ty, ..]) => {
                ExprKind::As(self.boxed(value), self.text(ty))
            }
            ("is_expression" | "is_pattern_expression", &[value, _, pattern, ..]) => {
                ExprKind::Is(self.boxed(value), self.pattern(pattern).into())
            }
            ("checked_expression", &[keyword, _, value, _]) => {
                ExprKind::Checked(keyword.kind() == "checked", self.boxed(value))
            }
            ("await_expression", &[_, value]) => ExprKind::Await(self.boxed(value)),
            ("throw_expression", &[_, value]) => ExprKind::Throw(self.boxed(value)),
            ("ref_expression", &[_, value]) => ExprKind::Ref(self.written(value).into()),
            ("spread_element", &[_, value]) => ExprKind::Spread(self.boxed(value)),
            ("default_expression", _) => {
                ExprKind::Default(children.get(2).map(|&ty| self.text(ty)))
            }
            ("sizeof_expression", &[_, _, ty, _]) => ExprKind::SizeOf(self.text(ty)),
            ("typeof_expression", &[_, _, ty, _]) => ExprKind::TypeOf(self.text(ty)),
            ("declaration_expression", &[ty, designation]) => {
                let ty = self.declared_type(ty).0;
                self.declared_variables(ty, designation)?
            }
            ("range_expression", &[first, ..]) => {
                let mut bound = |node: Node<'_>| node.is_part().then(|| self.boxed(node));
                ExprKind::Range(bound(first), bound(*children.last()?))
            }
            ("interpolated_string_expression", _) => {
                let holes = children
                    .iter()
                    .filter(|child| child.kind() == "interpolation");
                let values = holes.filter_map(|hole| hole.child(1));
                ExprKind::Interpolated(values.map(|value| self.expression(value)).collect())
            }
            ("switch_expression", &[subject, ref rest @ ..]) => {
                self.switch_expression(subject, rest)?
            }
            ("with_expression", &[original, ref rest @ ..]) => {
                self.with_expression(original, rest)?
            }
            ("anonymous_object_creation_expression", _) => {
                let values = children
                    .windows(2)
                    .filter(|pair| pair[0].is_part() && pair[1].kind() != "=");
                ExprKind::Anonymous(values.map(|pair| self.expression(pair[0])).collect())
            }
            ("object_creation_expression" | "implicit_object_creation_expression", _) => {
                self.creation(node)
            }
            (
                "array_creation_expression"
                | "implicit_array_creation_expression"
                | "stackalloc_expression"
                | "implicit_stackalloc_expression",
                _,
            ) => self.array_creation(children)?,
            _ => ExprKind::Unsupported,
        })
    }

    fn simple_name(&mut self, node: Node<'_>) -> Option<SimpleName<'a>> {
        if node.kind() != "generic_name" {
            return Some(SimpleName {
                text: self.identifier(node),
                type_arguments: Box::default(),
            });
        }
        let arguments = node.child(1)?.parts();
        Some(SimpleName {
            text: self.identifier(node.child(0)?),
            type_arguments: arguments.into_iter().map(|ty| self.text(ty)).collect(),
        })
    }

    fn used_name(&mut self, node: Node<'_>) -> Option<SimpleName<'a>> {
        let name = self.simple_name(node)?;
        self.note_use(name.text, false);
        Some(name)
    }

    /// Reads an expression that is assigned, or whose address is taken.
    fn written(&mut self, node: Node<'_>) -> Expr<'a> {
        let target = self.expression(node);
        self.n_assignments += 1;
        self.note_written(&target);
        target
    }

    fn note_written(&mut self, target: &Expr<'a>) {
        match &target.kind {
            ExprKind::Name(name) => self.note_write(name.text, target.range.start),
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.note_written(&item.value)),
            ExprKind::Declare(..) => {}
            _ => self.note(|function| function.has_effects = true),
        }
    }

    fn unary(
        &mut self,
        operator: Node<'_>,
        operand: Node<'_>,
        is_prefix: bool,
    ) -> Option<ExprKind<'a>> {
        let operator = match operator.kind() {
            "++" => {
                return Some(ExprKind::Step(
                    Operator::Add,
                    self.written(operand).into(),
                    is_prefix,
                ));
            }
            "--" => {
                return Some(ExprKind::Step(
                    Operator::Subtract,
                    self.written(operand).into(),
                    is_prefix,
                ));
            }
            "!" if !is_prefix => return Some(self.expression(operand).kind),
            "!" => UnaryOperator::Not,
            "+" => UnaryOperator::Plus,
            "-" => UnaryOperator::Minus,
            "~" => UnaryOperator::Complement,
            "^" => UnaryOperator::FromEnd,
            "*" => UnaryOperator::Dereference,
            "&" => UnaryOperator::AddressOf,
            _ => return None,
        };
        let operand = self.boxed(operand);
        if operator == UnaryOperator::AddressOf {
            let mut root = &operand;
            while let ExprKind::Member(owner, _) = &root.kind {
                root = owner;
            }
            self.note_pointer_to(root.as_name().unwrap_or_default());
        }
        Some(ExprKind::Unary(operator, operand))
    }

    /// `var (a, b)` reads as `(var a, var b)`.
    fn declared_variables(
        &mut self,
        ty: Option<&'a str>,
        designation: Node<'_>,
    ) -> Option<ExprKind<'a>> {
        if designation.kind() != "parenthesized_variable_designation" {
            return Some(ExprKind::Declare(ty, self.declare(designation)));
        }
        let mut items = Vec::new();
        for part in designation.parts() {
            let kind = self.nested(|reader| reader.declared_variables(None, part))?;
            items.push(Argument {
                name: None,
                ref_kind: RefKind::Value,
                value: self.synthetic(kind, part),
            });
        }
        Some(ExprKind::Tuple(items))
    }

    /// The arguments in the node's `argument_list`, if it has one.
    pub fn arguments_in(&mut self, node: Node<'_>) -> Vec<Argument<'a>> {
        let list = node
            .parts()
            .into_iter()
            .find(|part| part.kind() == "argument_list");
        list.map(|list| self.arguments(list)).unwrap_or_default()
    }

    fn arguments(&mut self, list: Node<'_>) -> Vec<Argument<'a>> {
        list.parts()
            .into_iter()
            .map(|argument| self.argument(argument))
            .collect()
    }

    fn argument(&mut self, node: Node<'_>) -> Argument<'a> {
        let children = node.children();
        let (mut name, mut ref_kind) = (None, RefKind::Value);
        for pair in children.windows(2) {
            match pair[0].kind() {
                "ref" => ref_kind = RefKind::Ref,
                "out" => ref_kind = RefKind::Out,
                "in" => ref_kind = RefKind::In,
                _ if pair[1].kind() == ":" => name = Some(self.identifier(pair[0])),
                _ => {}
            }
        }
        let value = children.last().copied().unwrap_or(node);
        let value = match ref_kind {
            RefKind::Ref | RefKind::Out => self.written(value),
            RefKind::Value | RefKind::In => self.expression(value),
        };
        Argument {
            name,
            ref_kind,
            value,
        }
    }

    fn switch_expression(&mut self, subject: Node<'_>, rest: &[Node<'_>]) -> Option<ExprKind<'a>> {
        let subject = self.boxed(subject);
        let mut arms = Vec::new();
        for &arm in rest.iter().filter(|node| node.is_part()) {
            let parts = arm.parts();
            let (&value, label) = parts.split_last()?;
            let range = self.between(arm, *label.last()?);
            arms.push(
                self.scoped(|reader| (reader.case_label(label, range), reader.expression(value))),
            );
        }
        Some(ExprKind::Switch(subject, arms))
    }

    fn with_expression(&mut self, original: Node<'_>, rest: &[Node<'_>]) -> Option<ExprKind<'a>> {
        let original = self.boxed(original);
        let mut changes = Vec::new();
        for &change in rest.iter().filter(|node| node.is_part()) {
            let parts = change.parts();
            changes.push((
                self.identifier(*parts.first()?),
                self.expression(*parts.get(1)?),
            ));
        }
        Some(ExprKind::With(original, changes))
    }

    fn creation(&mut self, node: Node<'_>) -> ExprKind<'a> {
        let arguments = self.arguments_in(node);
        let last = node.parts().pop();
        let initializer = last.filter(|last| last.kind() == "initializer_expression");
        ExprKind::New(Box::new(Creation {
            ty: node.field("type").map(|ty| self.text(ty)),
            arguments,
            initializer: initializer
                .map(|items| self.expressions_in(items))
                .unwrap_or_default(),
        }))
    }

    fn array_creation(&mut self, children: &[Node<'_>]) -> Option<ExprKind<'a>> {
        let mut element = *children.get(1)?;
        let mut specifiers = Vec::new();
        while element.kind() == "array_type" {
            specifiers.push(element.field("rank")?);
            element = element.field("type")?;
        }
        let count_commas =
            |nodes: &[Node<'_>]| nodes.iter().filter(|node| node.kind() == ",").count();
        let mut n_commas = count_commas(children);
        let mut ty = self.text(element).to_owned();
        // The innermost node is the first specifier, which holds the sizes.
        for (position, &specifier) in specifiers.iter().rev().enumerate() {
            let n_own_commas = count_commas(&specifier.children());
            if position == 0 {
                n_commas = n_own_commas;
            }
            ty.extend(["[", &",".repeat(n_own_commas), "]"]);
        }
        let items = children
            .last()
            .filter(|last| last.kind() == "initializer_expression");
        Some(ExprKind::NewArray(Box::new(ArrayCreation {
            ty: (!specifiers.is_empty()).then_some(ty),
            rank: u8::try_from(n_commas + 1).ok()?,
            sizes: specifiers
                .last()
                .map(|&sizes| self.expressions_in(sizes))
                .unwrap_or_default(),
            items: items.map(|&items| self.expressions_in(items)),
            is_on_stack: children[0].kind() == "stackalloc",
        })))
    }
}
