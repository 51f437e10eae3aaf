//! Lowers `while`, `do`, `for` and `foreach`.

use prg_schema::facts::{BinaryOp, BlockId, Effect, Exit, Op, Operand, Relation, Test};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::invocations::Usage;
use super::jumps::Enclosing;
use super::measures::DraftLoop;
use super::places::Target;
use super::values::{INVALID_OPERATION, Value, is_true};
use crate::ast::{ExprKind, Foreach, Loop, Stmt};
use crate::bind::{BOOL, INT, STRING};
use crate::symbols::Ty;
use crate::syntax::TextRange;

impl<'a> Lowerer<'a> {
    pub(super) fn written_loop(&mut self, written: &'a Loop<'a>, label: Option<&'a str>) {
        written
            .initializers
            .iter()
            .for_each(|initializer| self.statement(initializer));
        let (first, head) = (self.graph.order(), self.graph.split());
        let (end, mut guard, mut key) = (self.graph.block(), None, written.header);
        if let (Some(condition), true) = (&written.condition, written.tests_first) {
            let body = self.graph.block();
            guard = Some(self.condition(condition, body, end));
            self.graph.enter(body);
        }
        self.loop_body(&written.body, label, end);
        written
            .updates
            .iter()
            .for_each(|update| self.discard(update));
        match &written.condition {
            Some(condition) if !written.tests_first => {
                (guard, key) = (Some(self.condition(condition, head, end)), condition.range);
            }
            _ => self.graph.close(Exit::Jump(head)),
        }
        self.loops.push(DraftLoop {
            head,
            orders: first..self.graph.order(),
            header: written.header,
            key,
            guard,
        });
        self.graph.enter(end);
    }

    /// Lowers a body, and goes on where `continue` leads.
    fn loop_body(&mut self, body: &'a Stmt<'a>, label: Option<&'a str>, end: BlockId) {
        let next = self.graph.block();
        let (on_break, on_continue) = (self.jump_to(end), Some(self.jump_to(next)));
        self.jumps.enclosing.push(Enclosing {
            label,
            on_break,
            on_continue,
            cases: FxHashMap::default(),
        });
        self.embedded(body);
        self.jumps.enclosing.pop();
        self.graph.continue_in(next);
    }

    /// Lowers a loop that the source does not spell out. `pass` is given the block that ends it.
    fn implied_loop(&mut self, header: TextRange, pass: impl FnOnce(&mut Self, BlockId)) {
        let (first, head, end) = (self.graph.order(), self.graph.split(), self.graph.block());
        pass(self, end);
        self.graph.close(Exit::Jump(head));
        self.loops.push(DraftLoop {
            head,
            orders: first..self.graph.order(),
            header,
            key: header,
            guard: None,
        });
        self.graph.enter(end);
    }

    pub(super) fn foreach(&mut self, foreach: &'a Foreach<'a>, label: Option<&'a str>) {
        let collection = self.value(&foreach.collection);
        let collection = self.hold(collection);
        let collection = self.materialize(collection);
        let is_list = self.binder.library_name(&collection.ty) == Some("List")
            && matches!(collection.ty, Ty::Named(..));
        let is_span = self.binder.is_span(&collection.ty) && matches!(collection.ty, Ty::Named(..));
        if is_list || is_span || matches!(collection.ty, Ty::Array(_, 1) | STRING) {
            let length = self.length(&collection);
            let collection = collection.non_null();
            self.counted_loop(
                foreach,
                label,
                &length,
                |lowerer, index| lowerer.element(collection.clone(), index),
                is_list.then_some(&collection),
            );
        } else if foreach.is_async
            || self
                .lookup_member(&collection.ty, "GetEnumerator")
                .is_empty()
        {
            // An outside sequence is taken to be finite, as the contracts take theirs.
            let name = "IEnumerable.GetEnumerator";
            let effect = if self.binder.is_analysed(&collection.ty) {
                Effect::Anything
            } else {
                Effect::Call
            };
            let handed = vec![self.operand(&collection)];
            let length = self.count(|local| Op::Outside(Some(local), effect, name.into(), handed));
            let ty = self.binder.element_type(&collection.ty);
            let effect = if foreach.is_async {
                Effect::Wait
            } else {
                Effect::Pure
            };
            self.counted_loop(
                foreach,
                label,
                &length,
                |lowerer, _| {
                    Target::Value(lowerer.outside(effect, "IEnumerator.Current", Vec::new(), ty))
                },
                None,
            );
        } else {
            self.enumerator_loop(foreach, label, collection);
        }
    }

    /// `list` is a collection that throws if its count changes while it is enumerated.
    fn counted_loop(
        &mut self,
        foreach: &'a Foreach<'a>,
        label: Option<&'a str>,
        length: &Value,
        item: impl FnOnce(&mut Self, Value) -> Target<'a>,
        list: Option<&Value>,
    ) {
        let (index, length) = (self.temporary(&INT), self.operand(length));
        self.emit(Op::Move(index, Operand::Int(0)));
        self.implied_loop(foreach.header, |lowerer, end| {
            if let Some(list) = list {
                let count = lowerer.length(list);
                let count = lowerer.operand(&count);
                lowerer.require(Test(count, Relation::Eq, length), INVALID_OPERATION);
            }
            lowerer.guard(Test(Operand::Local(index), Relation::Lt, length), end);
            let item = item(lowerer, Value::local(index, INT));
            lowerer.bind_item(foreach, &item);
            lowerer.emit(Op::Binary(
                index,
                BinaryOp::Add,
                Operand::Local(index),
                Operand::Int(1),
            ));
            lowerer.loop_body(&foreach.body, label, end);
        });
    }

    fn enumerator_loop(
        &mut self,
        foreach: &'a Foreach<'a>,
        label: Option<&'a str>,
        collection: Value,
    ) {
        let enumerator = self.call_named(collection, "GetEnumerator", Vec::new(), Usage::IMPLICIT);
        let enumerator = self.materialize(enumerator).non_null();
        let passes = |lowerer: &mut Self| {
            lowerer.implied_loop(foreach.header, |lowerer, end| {
                let has_item =
                    lowerer.call_named(enumerator.clone(), "MoveNext", Vec::new(), Usage::IMPLICIT);
                let has_item = lowerer.owned_operand(has_item, &BOOL);
                lowerer.guard(is_true(has_item), end);
                let item = lowerer.member_of(enumerator.clone(), "Current", "");
                lowerer.bind_item(foreach, &item);
                lowerer.loop_body(&foreach.body, label, end);
            });
        };
        let is_disposable = |ty: &Ty| self.binder.library_name(ty) == Some("IDisposable");
        let ty = &enumerator.ty;
        if self.binder.is_analysed(ty)
            && ((self.binder.is_ref_struct(ty) && !self.lookup_member(ty, "Dispose").is_empty())
                || self.symbols.supertypes(ty).iter().any(is_disposable))
        {
            self.using(enumerator.clone(), false, passes);
        } else {
            passes(self);
        }
    }

    fn bind_item(&mut self, foreach: &'a Foreach<'a>, item: &Target<'a>) {
        match foreach.variable.kind {
            ExprKind::Declare(_, name) if foreach.is_ref => {
                let address = self.address_of(item);
                let variable = self.declare(name, self.type_of(item), true);
                self.emit(Op::Move(self.scopes.variables[variable].local, address));
            }
            ExprKind::Declare(ty, name) => {
                let mut value = self.read(item);
                if let Some(ty) = ty {
                    value = self.cast(value, &self.resolve_type(ty));
                }
                self.declare_from(name, value);
            }
            _ => {
                let value = self.read(item);
                self.assign_value(&foreach.variable, value);
            }
        }
    }
}
