//! Lowers `switch` statements and expressions to chains of tests.

use prg_schema::facts::{BlockId, Exit, Name};
use prg_schema::source::MarkKind;
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::graph::Wording;
use super::jumps::Enclosing;
use super::measures::Condition;
use super::patterns::Subject;
use super::values::{INVALID_OPERATION, Value, always};
use crate::ast::{CaseLabel, Expr, ExprKind, Pattern, Section};
use crate::symbols::Ty;
use crate::syntax::TextRange;

/// How a `goto case` finds its section.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum CaseKey<'a> {
    Default,
    Integer(i128),
    Text(&'a Name),
    Written(&'a str),
}

impl<'a> Lowerer<'a> {
    pub(super) fn switch_statement(
        &mut self,
        subject: &'a Expr<'a>,
        sections: &'a [Section<'a>],
        label: Option<&'a str>,
    ) {
        let subject = self.subject(subject, sections.iter().flat_map(|section| &section.labels));
        let (outer, end) = (self.scopes.current, self.graph.block());
        let (scope, first_test) = (self.scopes.open(outer), self.tests.len());
        let first_label = self.declare_labels(&[]);
        for section in sections {
            self.declare_local_functions(&section.body);
            self.declare_labels(&section.body);
        }
        let (mut cases, mut entries, mut default) = (FxHashMap::default(), Vec::new(), None);
        for section in sections {
            let entry = self.new_label(
                section
                    .labels
                    .first()
                    .map(|label| label.range)
                    .unwrap_or_default(),
            );
            let block = self.label_block(entry);
            entries.push((block, self.scopes.open(scope)));
            for case in &section.labels {
                match &case.pattern {
                    None => {
                        default = Some((block, case.range));
                        cases.insert(CaseKey::Default, (entry, case.range));
                        continue;
                    }
                    Some(Pattern::Constant(value)) if case.guard.is_none() => {
                        cases.insert(self.case_key(value), (entry, case.range));
                    }
                    Some(_) => {}
                }
                let next = self.case(&subject, case);
                self.graph.close(Exit::Jump(block));
                self.graph.enter(next);
            }
        }
        match default {
            Some((_, range)) => self.graph.mark(MarkKind::Branch, range, Wording::Code),
            None => self.graph.mark(
                MarkKind::Branch,
                subject.range.unwrap_or_default(),
                Wording::Fixed("no case matches"),
            ),
        }
        self.graph
            .close(Exit::Jump(default.map_or(end, |default| default.0)));
        // One test stands for all of them, as they read the same value.
        let tests = self.tests.drain(first_test..).take(1).collect();
        self.conditions.push(Condition {
            tests,
            targets: entries.iter().map(|entry| (entry.0, None)).collect(),
        });

        self.jumps.enclosing.push(Enclosing {
            label,
            on_break: self.jump_to(end),
            on_continue: None,
            cases,
        });
        for (section, (block, scope)) in sections.iter().zip(entries) {
            self.scopes.reenter(scope);
            self.graph.enter(block);
            self.statements(&section.body);
            self.graph.close(Exit::Jump(end));
        }
        self.jumps.enclosing.pop();
        self.close_labels(first_label);
        self.scopes.current = outer;
        self.graph.enter(end);
    }

    pub(super) fn switch_expression(
        &mut self,
        subject: &'a Expr<'a>,
        cases: &'a [(CaseLabel<'a>, Expr<'a>)],
        wanted: &Ty,
    ) -> Value {
        let subject = self.subject(subject, cases.iter().map(|case| &case.0));
        let (first_test, mut arms) = (self.tests.len(), Vec::new());
        for (case, value) in cases {
            self.scoped(|lowerer| {
                let next = lowerer.case(&subject, case);
                arms.extend(lowerer.arm(value, wanted));
                lowerer.graph.enter(next);
            });
        }
        self.tests.truncate(first_test);
        // The real exception derives from this one.
        self.require(always(false), INVALID_OPERATION);
        self.join(arms, wanted)
    }

    fn subject(
        &mut self,
        subject: &'a Expr<'a>,
        mut cases: impl Iterator<Item = &'a CaseLabel<'a>>,
    ) -> Subject {
        let mut value = self.value(subject);
        if cases.any(|case| case.guard.as_ref().is_some_and(|guard| guard.assigns)) {
            value = self.hold(value);
        }
        Subject {
            value: self.materialize(value),
            range: Some(subject.range),
            favours: true,
        }
    }

    /// Goes on where the case matches. Gives the block for where it does not.
    fn case(&mut self, subject: &Subject, case: &'a CaseLabel<'a>) -> BlockId {
        let next = self.graph.block();
        if let Some(pattern) = &case.pattern {
            self.pattern(subject, pattern, next);
        }
        if let Some(guard) = &case.guard {
            let accepted = self.graph.block();
            self.condition(guard, accepted, next);
            self.graph.enter(accepted);
        }
        self.graph.mark(MarkKind::Branch, case.range, Wording::Code);
        next
    }

    pub(super) fn goto_case(&mut self, value: Option<&'a Expr<'a>>, range: TextRange) {
        let key = value.map_or(CaseKey::Default, |value| self.case_key(value));
        let switch = self
            .jumps
            .enclosing
            .iter()
            .rev()
            .find(|outer| outer.on_continue.is_none());
        self.goto_section(
            switch.and_then(|switch| switch.cases.get(&key).copied()),
            range,
        );
    }

    fn case_key(&self, value: &'a Expr<'a>) -> CaseKey<'a> {
        match &value.kind {
            ExprKind::Integer(value, _) => CaseKey::Integer(*value),
            ExprKind::Text(text) => CaseKey::Text(text),
            _ => CaseKey::Written(value.range.of(self.text())),
        }
    }
}
