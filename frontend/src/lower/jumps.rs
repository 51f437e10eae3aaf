//! Lowers jumps and exception handling.
//!
//! A `finally` block is lowered once. Each way into it sets a selector, which picks the way out.

use prg_schema::facts::{BlockId, Exit, IntType, Local, Op, Operand, Relation, Test, Type};
use prg_schema::report::SkipReason;
use prg_schema::source::MarkKind;
use rustc_hash::FxHashMap;

use super::graph::{Destination, Wording};
use super::measures::DraftLoop;
use super::places::Target;
use super::switches::CaseKey;
use super::values::{Value, is_true};
use super::{Lowerer, Returns};
use crate::ast::{Catch, Expr, ExprKind, Stmt, StmtKind};
use crate::bind::BOOL;
use crate::symbols::Ty;
use crate::syntax::TextRange;

#[derive(Default)]
pub(super) struct Jumps<'a> {
    /// The loops and switches around the current statement, from the outermost on.
    pub enclosing: Vec<Enclosing<'a>>,
    /// The label just before the next statement.
    pub last_label: Option<&'a str>,
    /// The labels that are in scope. A `switch` section is one, too.
    labels: Vec<Label>,
    by_name: FxHashMap<&'a str, usize>,
    finallies: Vec<Finally>,
    /// What the enclosing `catch` clauses caught.
    caught: Vec<Local>,
    /// Holds the result while `finally` blocks run.
    result: Option<Local>,
}

pub(super) struct Enclosing<'a> {
    pub label: Option<&'a str>,
    pub on_break: Jump,
    /// Absent for a `switch`.
    pub on_continue: Option<Jump>,
    /// The label of each case of a `switch`, and where the case is written.
    pub cases: FxHashMap<CaseKey<'a>, (usize, TextRange)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Jump {
    destination: Destination,
    /// How many `finally` blocks enclose the destination.
    depth: usize,
}

struct Label {
    block: BlockId,
    depth: usize,
    range: TextRange,
    is_jumped_back_to: bool,
}

struct Finally {
    entry: BlockId,
    selector: Local,
    /// Where control goes on for each value of the selector.
    continuations: Vec<Jump>,
}

impl<'a> Lowerer<'a> {
    /// A jump to a block of the current statement, from anywhere inside it.
    pub(super) fn jump_to(&self, block: BlockId) -> Jump {
        Jump {
            destination: Destination::Block(block),
            depth: self.jumps.finallies.len(),
        }
    }

    fn leave(&mut self, jump: Jump) {
        let exit = match (
            self.jumps
                .finallies
                .get_mut(jump.depth..)
                .and_then(<[_]>::last_mut),
            jump.destination,
        ) {
            (None, Destination::Block(block)) => Exit::Jump(block),
            (None, Destination::Caller) => Exit::Return(self.jumps.result.map(Operand::Local)),
            (Some(finally), destination) => {
                let known = finally
                    .continuations
                    .iter()
                    .position(|&known| known == jump);
                let selected = known.unwrap_or(finally.continuations.len());
                finally
                    .continuations
                    .extend(known.is_none().then_some(jump));
                self.graph
                    .emit(Op::Move(finally.selector, Operand::Int(selected as i128)));
                self.graph.draft().destination = Some(destination);
                Exit::Jump(finally.entry)
            }
        };
        self.graph.stop(exit);
    }

    fn take_jump(&mut self, jump: Option<Jump>, statement: TextRange) {
        let Some(jump) = jump else {
            return self.failure = Some(SkipReason::SyntaxError);
        };
        self.graph.mark(
            MarkKind::Jump,
            self.without_semicolon(statement),
            Wording::Code,
        );
        self.leave(jump);
    }

    fn without_semicolon(&self, range: TextRange) -> TextRange {
        TextRange::new(
            range.start,
            range.end - u32::from(range.of(self.text()).ends_with(';')),
        )
    }

    pub(super) fn break_or_continue(
        &mut self,
        label: Option<&str>,
        is_continue: bool,
        range: TextRange,
    ) {
        let mut enclosing = self
            .jumps
            .enclosing
            .iter()
            .rev()
            .filter(|outer| label.is_none() || outer.label == label);
        let jump = enclosing.find_map(|outer| {
            if is_continue {
                outer.on_continue
            } else {
                Some(outer.on_break)
            }
        });
        self.take_jump(jump, range);
    }

    /// Gives the number of the first label. No jump leads past a `using` declaration.
    pub(super) fn declare_labels(&mut self, statements: &'a [Stmt<'a>]) -> usize {
        let first = self.jumps.labels.len();
        for statement in statements {
            match statement.kind {
                StmtKind::Label(name) => {
                    let label = self.new_label(statement.range);
                    self.jumps.by_name.insert(name, label);
                }
                StmtKind::UsingDeclaration(..) => break,
                _ => {}
            }
        }
        first
    }

    pub(super) fn new_label(&mut self, range: TextRange) -> usize {
        let (block, depth) = (self.graph.block(), self.jumps.finallies.len());
        self.jumps.labels.push(Label {
            block,
            depth,
            range,
            is_jumped_back_to: false,
        });
        self.jumps.labels.len() - 1
    }

    pub(super) fn label_block(&self, label: usize) -> BlockId {
        self.jumps.labels[label].block
    }

    /// Ends the scope of the labels from this one on. Each that was jumped back to heads a loop.
    pub(super) fn close_labels(&mut self, first: usize) {
        let is_loop = |label: &Label| label.is_jumped_back_to;
        for Label { block, range, .. } in self.jumps.labels.drain(first..).filter(is_loop) {
            let orders = self.graph.blocks[block as usize].order..self.graph.order();
            self.loops.push(DraftLoop {
                head: block,
                orders,
                header: range,
                key: range,
                guard: None,
            });
        }
    }

    fn named_label(&self, name: &str) -> Option<usize> {
        let label = *self.jumps.by_name.get(name)?;
        let is_in_scope = self
            .jumps
            .labels
            .get(label)?
            .range
            .of(self.text())
            .trim_start_matches('@')
            == name;
        is_in_scope.then_some(label)
    }

    pub(super) fn label(&mut self, name: &'a str) {
        self.jumps.last_label = Some(name);
        match self.named_label(name).map(|label| self.label_block(label)) {
            Some(block) if !self.graph.was_entered(block) => self.graph.continue_in(block),
            _ => self.failure = Some(SkipReason::SyntaxError),
        }
    }

    pub(super) fn goto(&mut self, name: &str, range: TextRange) {
        self.goto_label(self.named_label(name), range);
    }

    pub(super) fn goto_section(&mut self, case: Option<(usize, TextRange)>, range: TextRange) {
        // A loop's header is the case that the jump names, which need not be the section's first.
        if let Some((label, written)) = case
            && self.graph.was_entered(self.label_block(label))
        {
            self.jumps.labels[label].range = written;
        }
        self.goto_label(case.map(|case| case.0), range);
    }

    fn goto_label(&mut self, label: Option<usize>, range: TextRange) {
        let jump = label.map(|label| {
            let label = &mut self.jumps.labels[label];
            label.is_jumped_back_to |= self.graph.was_entered(label.block);
            Jump {
                destination: Destination::Block(label.block),
                depth: label.depth,
            }
        });
        self.take_jump(jump, range);
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a Expr<'a>>, range: TextRange) {
        let ty = self.result.clone();
        let operand = value.and_then(|value| {
            let value = match self.returns {
                _ if matches!(value.kind, ExprKind::Throw(_)) => self.value(value),
                Returns::Address => return Some(self.address_of_expression(value).0),
                Returns::Task => self.awaited(value),
                Returns::Value => self.value_for(value, &ty),
            };
            (ty != Ty::Void && value.ty != Ty::Void).then(|| self.owned_operand(value, &ty))
        });
        match value {
            // An expression body has no keyword, and one that gives nothing is no `return`.
            Some(value) if value.range == range && operand.is_none() => {}
            Some(value) if value.range == range => {
                self.graph.mark(MarkKind::Return, range, Wording::Returned)
            }
            _ => self.graph.mark(
                MarkKind::Return,
                self.without_semicolon(range),
                Wording::Code,
            ),
        }
        if self.jumps.finallies.is_empty() {
            return self.graph.stop(Exit::Return(operand));
        }
        if let Some(operand) = operand {
            let result = self.jumps.result.unwrap_or_else(|| self.temporary(&ty));
            self.jumps.result = Some(result);
            self.emit(Op::Move(result, operand));
        }
        self.leave(Jump {
            destination: Destination::Caller,
            depth: 0,
        });
    }

    pub(super) fn throw(&mut self, exception: Option<&'a Expr<'a>>, range: TextRange) {
        let thrown = match (exception, self.jumps.caught.last()) {
            (Some(exception), _) => {
                let exception = self.value(exception);
                self.dereference(&exception)
            }
            (None, Some(&caught)) => caught,
            (None, None) => return self.failure = Some(SkipReason::SyntaxError),
        };
        self.graph.mark(
            MarkKind::Throw,
            self.without_semicolon(range),
            Wording::Code,
        );
        self.graph.stop(Exit::Throw(Operand::Local(thrown)));
    }

    /// Lowers code whose exceptions go to a new block. Gives that, and the local that receives them.
    fn protected(&mut self, body: impl FnOnce(&mut Self)) -> (BlockId, Local) {
        let handler = (self.graph.block(), self.graph.local(Type::Any));
        let outer = self.graph.handler.replace(handler);
        self.graph.split();
        body(self);
        self.graph.handler = outer;
        handler
    }

    pub(super) fn try_catch(&mut self, body: &'a Stmt<'a>, catches: &'a [Catch<'a>]) {
        if catches.is_empty() {
            return self.statement(body);
        }
        let end = self.graph.block();
        let (handler, caught) = self.protected(|lowerer| lowerer.statement(body));
        self.graph.close(Exit::Jump(end));
        self.graph.enter(handler);
        self.jumps.caught.push(caught);
        for catch in catches {
            let next = self.graph.block();
            self.scoped(|lowerer| lowerer.catch(catch, caught, next));
            self.graph.close(Exit::Jump(end));
            self.graph.enter(next);
        }
        self.jumps.caught.pop();
        self.graph.close(Exit::Throw(Operand::Local(caught)));
        self.graph.enter(end);
    }

    fn catch(&mut self, catch: &'a Catch<'a>, caught: Local, next: BlockId) {
        let ty = catch.ty.map_or(Ty::Unknown, |ty| self.resolve_type(ty));
        if catch.ty.is_some() && self.binder.library_name(&ty) != Some("Exception") {
            let class = self.binder.class_name(&ty);
            let is_match = self.compute(BOOL, |local| Op::Is(local, Operand::Local(caught), class));
            let is_match = self.operand(&is_match);
            self.guard(is_true(is_match), next);
        }
        if let Some(name) = catch.variable {
            let variable = self.declare(name, ty.clone(), false);
            self.store(&Target::Variable(variable), Value::local(caught, ty));
        }
        if let Some(filter) = &catch.filter {
            let accepted = self.graph.block();
            self.condition(filter, accepted, next);
            self.graph.enter(accepted);
        }
        self.graph
            .mark(MarkKind::Catch, catch.header, Wording::Code);
        self.statement(&catch.body);
    }

    pub(super) fn try_finally(
        &mut self,
        body: impl FnOnce(&mut Self),
        finally: impl FnOnce(&mut Self),
    ) {
        let (entry, end) = (self.graph.block(), self.graph.block());
        let (selector, completion) = (self.graph.local(Type::Int(IntType::I32)), self.jump_to(end));
        self.jumps.finallies.push(Finally {
            entry,
            selector,
            continuations: Vec::new(),
        });
        let (handler, caught) = self.protected(|lowerer| {
            body(lowerer);
            lowerer.leave(completion);
        });
        let continuations = self
            .jumps
            .finallies
            .pop()
            .map(|finally| finally.continuations)
            .unwrap_or_default();
        self.graph.enter(handler);
        self.emit(Op::Move(selector, Operand::Int(-1)));
        self.graph.continue_in(entry);
        finally(self);
        for (selected, jump) in (0..).zip(continuations) {
            let next = self.graph.block();
            self.guard(
                Test(
                    Operand::Local(selector),
                    Relation::Eq,
                    Operand::Int(selected),
                ),
                next,
            );
            self.leave(jump);
            self.graph.enter(next);
        }
        self.graph.close(Exit::Throw(Operand::Local(caught)));
        self.graph.enter(end);
    }

    pub(super) fn using(&mut self, resource: Value, is_async: bool, body: impl FnOnce(&mut Self)) {
        let resource = self.hold(resource);
        let resource = self.materialize(resource);
        self.try_finally(body, |lowerer| {
            let end = lowerer.graph.block();
            let resource = lowerer.guard_not_null(resource, end);
            lowerer.dispose(resource, is_async);
            lowerer.graph.continue_in(end);
        });
    }
}
