//! Reads a sum as an expression over the program's state, so that it has a value in other states.

use prg_schema::facts::{BinaryOp, Type};

use super::State;
use crate::progress::logic::{Atom, Cell, Key, Linear, Source, Terms};

/// Atoms older than `mark` stand for themselves, variables for their cells, and what was read
/// from the heap for reading it again. No other atom is an expression.
#[derive(Clone)]
pub struct Scope {
    pub mark: Atom,
    pub variables: Vec<(Atom, Cell)>,
}

impl Scope {
    /// `None` if the sum is not an expression.
    pub fn evaluate(&self, terms: &mut Terms<'_>, sum: &Linear, state: &State) -> Option<Linear> {
        sum.map(|atom| self.evaluate_atom(terms, atom, state))
    }

    /// The cell that this one's expression names in a state.
    pub fn locate(&self, terms: &mut Terms<'_>, cell: Cell, state: &State) -> Option<Cell> {
        let base = self.evaluate_atom(terms, cell.base, state)?.as_atom()?;
        let arguments = terms.arguments(cell.key).to_vec();
        let arguments = arguments.iter().map(|it| self.evaluate(terms, it, state));
        let arguments = arguments.collect::<Option<_>>()?;
        let located = match (cell.key, terms.source(base)) {
            (Key::Target, Source::Address(target)) => target,
            (key, _) => Cell {
                base,
                key: terms.with_arguments(key, arguments),
            },
        };
        if located != cell && *terms.cell_type(located) == Type::Any {
            terms.set_cell_type(located, terms.cell_type(cell));
        }
        Some(located)
    }

    /// The sum as an expression that may change, with the values that it has at the head. A sum
    /// that may wrap is taken as if it did not: this is only a guess at a measure or an invariant.
    pub fn express(&self, terms: &mut Terms<'_>, sum: &Linear, head: &State) -> Option<Linear> {
        let expression = self.unwrapped(terms, sum, head)?;
        expression
            .atoms()
            .any(|atom| atom >= self.mark)
            .then_some(expression)
    }

    fn unwrapped(&self, terms: &mut Terms<'_>, sum: &Linear, head: &State) -> Option<Linear> {
        sum.map(|atom| match terms.source(atom) {
            Source::Wrapped(exact, _) if self.has_variable(terms, &exact) => {
                self.unwrapped(terms, &exact, head)
            }
            // A test of a quotient, as in `do n /= 10; while (n != 0)`, hints at its dividend.
            Source::Operation(BinaryOp::Div | BinaryOp::Shr, dividend, ..)
                if sum.terms().count() == 1
                    && self.variables.iter().any(|it| dividend == it.0.into()) =>
            {
                self.unwrapped(terms, &dividend, head)
            }
            Source::Read(
                Cell {
                    key: Key::Element(_),
                    ..
                },
                _,
            )
            | Source::Is(..)
                if atom >= self.mark =>
            {
                None
            }
            _ => self.evaluate_atom(terms, atom, head),
        })
    }

    fn has_variable(&self, terms: &Terms<'_>, sum: &Linear) -> bool {
        sum.atoms()
            .filter(|&atom| atom >= self.mark)
            .any(|atom| match terms.source(atom) {
                Source::Wrapped(exact, _) => self.has_variable(terms, &exact),
                Source::Operation(..) => false,
                _ => true,
            })
    }

    fn evaluate_atom(&self, terms: &mut Terms<'_>, atom: Atom, state: &State) -> Option<Linear> {
        if atom < self.mark {
            return Some(atom.into());
        }
        if let Some(&(_, cell)) = self.variables.iter().find(|it| it.0 == atom) {
            return state.peek(terms, cell);
        }
        let unchanged = |operands: &[Linear], terms: &mut Terms<'_>| {
            let is_same = |it: &Linear| self.evaluate(terms, it, state) == Some(*it);
            operands.iter().all(is_same).then_some(atom.into())
        };
        match terms.source(atom) {
            Source::Read(cell, _) => {
                let cell = self.locate(terms, cell, state)?;
                state.peek(terms, cell)
            }
            Source::Length(object) => {
                let object = self.evaluate_atom(terms, object, state)?.as_atom()?;
                Some(terms.length(object))
            }
            Source::Wrapped(exact, _) => unchanged(&[exact], terms),
            Source::Operation(_, left, right, _) => unchanged(&[left, right], terms),
            _ => None,
        }
    }
}
