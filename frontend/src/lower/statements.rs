//! Lowers blocks and the simple statements.

use prg_schema::facts::{Effect, Exit, Op};
use prg_schema::program::YIELD;
use prg_schema::report::SkipReason;

use super::Lowerer;
use super::places::Target;
use super::scopes::Binding;
use super::values::Value;
use crate::ast::{Declaration, Expr, ExprKind, Stmt, StmtKind, with_stack};
use crate::bind::bounded;
use crate::symbols::Ty;

impl<'a> Lowerer<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt<'a>]) {
        self.scoped(|lowerer| {
            lowerer.declare_local_functions(statements);
            lowerer.labelled_statements(statements);
        });
    }

    pub(super) fn declare_local_functions(&mut self, statements: &'a [Stmt<'a>]) {
        for statement in statements {
            if let StmtKind::LocalFunction(function) = &statement.kind
                && function.body.is_some()
            {
                self.declare_function(function);
            }
        }
    }

    fn labelled_statements(&mut self, statements: &'a [Stmt<'a>]) {
        let first_label = self.declare_labels(statements);
        self.statements(statements);
        self.close_labels(first_label);
    }

    pub(super) fn statements(&mut self, statements: &'a [Stmt<'a>]) {
        for (index, statement) in statements.iter().enumerate() {
            if let StmtKind::UsingDeclaration(declaration, is_async) = &statement.kind {
                return self.using_declaration(declaration, 0, *is_async, &statements[index + 1..]);
            }
            self.statement(statement);
        }
    }

    /// Declares the resources from the one at `index` on, and lowers what they last for.
    fn using_declaration(
        &mut self,
        declaration: &'a Declaration<'a>,
        index: usize,
        is_async: bool,
        rest: &'a [Stmt<'a>],
    ) {
        let Some((name, initializer)) = declaration.variables.get(index) else {
            return self.labelled_statements(rest);
        };
        let resource = self.variable(declaration, name, initializer.as_ref());
        with_stack(|| {
            self.using(resource, is_async, |lowerer| {
                lowerer.using_declaration(declaration, index + 1, is_async, rest)
            })
        });
    }

    /// Lowers the body of a compound statement, which is a scope even without braces.
    pub(super) fn embedded(&mut self, statement: &'a Stmt<'a>) {
        match statement.kind {
            StmtKind::Block(_) => self.statement(statement),
            _ => self.scoped(|lowerer| lowerer.statement(statement)),
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt<'a>) {
        let label = self.jumps.last_label.take();
        let range = statement.range;
        with_stack(|| match &statement.kind {
            StmtKind::Block(statements) => self.block(statements),
            StmtKind::Checked(is_checked, body) => {
                let outer = std::mem::replace(&mut self.is_checked, *is_checked);
                self.statement(body);
                self.is_checked = outer;
            }
            StmtKind::Expression(expression) => self.discard(expression),
            StmtKind::Declaration(declaration) | StmtKind::UsingDeclaration(declaration, _) => {
                for (name, initializer) in &declaration.variables {
                    self.variable(declaration, name, initializer.as_ref());
                }
            }
            StmtKind::LocalFunction(_) => {}
            StmtKind::If(arms, otherwise) => self.if_statement(arms, otherwise.as_deref()),
            StmtKind::Switch(subject, sections) => self.switch_statement(subject, sections, label),
            StmtKind::Loop(written) => self.scoped(|lowerer| lowerer.written_loop(written, label)),
            StmtKind::Foreach(foreach) => self.scoped(|lowerer| lowerer.foreach(foreach, label)),
            StmtKind::Label(name) => self.label(name),
            StmtKind::Goto(name) => self.goto(name, range),
            StmtKind::GotoCase(value) => self.goto_case(value.as_ref(), range),
            StmtKind::Break(label) => self.break_or_continue(*label, false, range),
            StmtKind::Continue(label) => self.break_or_continue(*label, true, range),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), range),
            StmtKind::Throw(exception) => self.throw(exception.as_ref(), range),
            StmtKind::YieldReturn(value) => {
                self.discard(value);
                self.outside(Effect::Wait, YIELD, Vec::new(), Ty::Void);
            }
            StmtKind::Try(body, catches, None) => self.try_catch(body, catches),
            StmtKind::Try(body, catches, Some(finally)) => {
                self.try_finally(
                    |lowerer| lowerer.try_catch(body, catches),
                    |lowerer| lowerer.statement(finally),
                );
            }
            StmtKind::Using(resource, body, is_async) => self.scoped(|lowerer| {
                let resource = lowerer.value(resource);
                lowerer.using(resource, *is_async, |lowerer| lowerer.embedded(body));
            }),
            StmtKind::Lock(monitor, body) => {
                self.discard(monitor);
                self.outside(Effect::Wait, "lock", Vec::new(), Ty::Void);
                self.embedded(body);
            }
            // It may hold a jump, so no operation can stand for it.
            StmtKind::Unsupported => self.failure = Some(SkipReason::SyntaxError),
        });
    }

    /// Declares and initialises one variable, and gives its value.
    fn variable(
        &mut self,
        declaration: &'a Declaration<'a>,
        name: &'a str,
        initializer: Option<&'a Expr<'a>>,
    ) -> Value {
        let written = declaration.ty.map(|ty| self.resolve_type(ty));
        if let (
            true,
            Some(Expr {
                kind: ExprKind::Ref(_) | ExprKind::Conditional(..),
                ..
            }),
        ) = (declaration.is_ref, initializer)
            && let Some(initializer) = initializer
        {
            let (address, ty) = self.address_of_expression(initializer);
            let variable = self.declare(name, written.unwrap_or(ty), true);
            self.emit(Op::Move(self.scopes.variables[variable].local, address));
            return Value::void();
        }
        let Some(ty) = written else {
            let value = initializer.map_or_else(Value::void, |value| self.value(value));
            return self.declare_from(name, value);
        };
        // A lambda in the initialiser can name the variable.
        let variable = self.declare(name, ty.clone(), false);
        let value = match initializer {
            Some(value) => self.converted(value, &ty),
            // Its fields can be assigned one by one.
            None if self.binder.needs_copy(&ty) => self.default_value(&ty),
            None => return Value::void(),
        };
        if declaration.is_const && value.is_constant() {
            self.scopes.bind(name, Binding::Constant(value.clone()));
            return value;
        }
        self.store(&Target::Variable(variable), value)
    }

    /// Declares a variable that has the type of its first value.
    pub(super) fn declare_from(&mut self, name: &'a str, value: Value) -> Value {
        let ty = if value.ty == Ty::Void {
            Ty::Unknown
        } else {
            bounded(value.ty.clone())
        };
        let variable = self.declare(name, ty, false);
        let local = self.scopes.variables[variable].local;
        let source = value.as_local().filter(|_| value.ty == Ty::Unknown);
        if let Some(source) = source {
            self.graph.locals[local as usize] = self.graph.locals[source as usize].clone();
        }
        let stored = self.store(&Target::Variable(variable), value);
        if source.is_some_and(|source| self.guessable.contains_key(&source)) {
            self.guessable.insert(local, source);
        }
        stored
    }

    fn if_statement(&mut self, arms: &'a [(Expr<'a>, Stmt<'a>)], otherwise: Option<&'a Stmt<'a>>) {
        let end = self.graph.block();
        for (condition, body) in arms {
            let (yes, no) = (self.graph.block(), self.graph.block());
            self.condition(condition, yes, no);
            self.enter_arm(yes, condition, true);
            self.embedded(body);
            self.graph.close(Exit::Jump(end));
            self.enter_arm(no, condition, false);
        }
        if let Some(otherwise) = otherwise {
            self.embedded(otherwise);
        }
        self.graph.continue_in(end);
    }
}
