//! The meaning of each operation but a call.

use prg_schema::facts::{BinaryOp, Effect, IntType, Local, Name, Op, Operand, Place, Test, Type};
use prg_schema::program::{MAKE_DELEGATE, POINTER_STORE};

use super::{Frame, Machine, State};
use crate::progress::Assumption;
use crate::progress::flow::local_of;
use crate::progress::logic::{
    ANY, Atom, Cell, Condition, Key, Linear, NULL, STATICS, Source, constant,
};

/// No integer type but the exact one has a constant beyond this.
const MAX_CONSTANT: u128 = 1 << 64;

impl<'p> Machine<'_, 'p> {
    /// Tells whether the path goes on. Paths that throw go to `thrown`, if anyone cares.
    pub(super) fn operate(
        &mut self,
        frame: &Frame<'_, 'p>,
        op: &'p Op,
        state: &mut State,
        thrown: Option<&mut Vec<State>>,
    ) -> bool {
        let (result, value) = match op {
            Op::Move(result, operand) => (
                result,
                Some(self.fitted(frame, state, operand, frame.type_of(*result))),
            ),
            Op::Convert(result, operand) => {
                let value = self
                    .integer(frame, state, operand)
                    .zip(int_type(frame, *result));
                (
                    result,
                    value.map(|(value, ty)| state.known.wrap(&mut self.terms, value, ty)),
                )
            }
            Op::Binary(result, op, left, right) => (
                result,
                self.binary(frame, state, *result, (left, *op, right)),
            ),
            Op::Compare(result, test) => (
                result,
                self.condition(frame, state, test)
                    .map(|it| self.terms.truth(it)),
            ),
            Op::Is(result, operand, class) => {
                let value = self.operand(frame, state, operand);
                (result, self.is_instance(value, class))
            }
            Op::Load(result, place) => (result, self.load(frame, state, *result, place)),
            Op::Store(place, operand) => {
                self.store_to(frame, state, place, operand);
                return true;
            }
            Op::AddressOf(result, place) => {
                let cell = self.cell_of(frame, state, place);
                (
                    result,
                    cell.map(|it| {
                        self.terms
                            .shared(Source::Address(it), &Type::Address)
                            .into()
                    }),
                )
            }
            Op::New(result, class) => (
                result,
                Some(self.allocate(frame, state, *result, class, None)),
            ),
            Op::NewArray(result, class, length, _) => {
                let length = self.fitted(frame, state, length, &Type::Int(IntType::U31));
                (
                    result,
                    Some(self.allocate(frame, state, *result, class, Some(length))),
                )
            }
            Op::NewText(result, class, text) => {
                let length = constant(text.encode_utf16().count() as i128);
                let object = self.terms.fresh(Source::New(class), frame.type_of(*result));
                self.terms.set_length(object, length);
                (result, Some(object.into()))
            }
            Op::Require(test, class) => return self.require(frame, state, test, class, thrown),
            Op::Assume(test) => return self.passes(frame, state, test),
            Op::Outside(result, effect, name, operands) => {
                let arguments = self.operands(frame, state, operands);
                let value = self.outside(frame, state, *result, (*effect, name), arguments);
                thrown.into_iter().for_each(|it| it.push(state.clone()));
                self.assign_or_unknown(frame, state, *result, value);
                return true;
            }
            Op::Expect(_) | Op::Call(..) => return true,
        };
        self.assign_or_unknown(frame, state, Some(*result), value);
        true
    }

    pub(super) fn operand(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        operand: &Operand,
    ) -> Linear {
        match *operand {
            Operand::Null => constant(NULL),
            Operand::Int(value) if value.unsigned_abs() <= MAX_CONSTANT => constant(value),
            Operand::Int(_) => self.terms.unknown(&ANY),
            Operand::Local(local) => self.local(frame, state, local),
        }
    }

    pub(super) fn operands(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        operands: &[Operand],
    ) -> Vec<Linear> {
        operands
            .iter()
            .map(|it| self.operand(frame, state, it))
            .collect()
    }

    pub(super) fn condition(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        test: &Test,
    ) -> Option<Condition> {
        let [left, right] = [&test.0, &test.2].map(|it| self.operand(frame, state, it));
        Condition::new(&left, test.1, &right)
    }

    pub(super) fn assign_or_unknown(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        local: Option<Local>,
        value: Option<Linear>,
    ) {
        if let Some(local) = local {
            let ty = frame.type_of(local);
            let value = value.unwrap_or_else(|| self.terms.unknown(ty));
            if frame.shape.has_closures {
                state.disown(&value);
            }
            self.store(state, frame.cell(local), value, ty);
        }
    }

    /// A value that goes into an integer local is in its range, whatever was known of it before.
    pub(super) fn fit(&self, state: &mut State, value: &Linear, ty: &Type) {
        if let (Type::Int(int), Some(atom)) = (ty, value.as_atom())
            && self.terms.type_of(atom) != ty
        {
            state.known.confine(&self.terms, value, *int);
        }
    }

    fn fitted(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        operand: &Operand,
        ty: &Type,
    ) -> Linear {
        let value = self.operand(frame, state, operand);
        self.fit(state, &value, ty);
        value
    }

    fn local(&mut self, frame: &Frame<'_, 'p>, state: &mut State, local: Local) -> Linear {
        let cell = frame.cell(local);
        if !cell.key.is_private() {
            return self.read(frame, state, cell, local);
        }
        state.locals.get(cell).unwrap_or_else(|| {
            let value = self.terms.unknown(frame.type_of(local));
            state.locals.set(cell, value);
            value
        })
    }

    fn integer(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        operand: &Operand,
    ) -> Option<Linear> {
        let value = self.operand(frame, state, operand);
        (value != constant(NULL)).then_some(value)
    }

    fn binary(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        result: Local,
        (left, op, right): (&Operand, BinaryOp, &Operand),
    ) -> Option<Linear> {
        let ty = match op {
            // The sums of a contract are exact.
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul if frame.is_contract() => IntType::I128,
            _ => int_type(frame, result)?,
        };
        // Hashes and ciphers would crowd out the facts that matter.
        let mixes_bits = matches!(op, BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shl)
            || (op == BinaryOp::And && local_of(right).is_some());
        if mixes_bits && ty != IntType::Bool && !frame.wanted.contains(result) {
            return None;
        }
        let fits = |operand: &Operand| match *operand {
            Operand::Int(value) => ty.range().contains(&value),
            Operand::Local(local) => int_type(frame, local).is_some_and(|it| {
                ty.range().contains(it.range().start()) && ty.range().contains(it.range().end())
            }),
            Operand::Null => false,
        };
        let operands_fit = fits(left) && (op == BinaryOp::Shr || fits(right));
        let operation = (
            self.integer(frame, state, left)?,
            op,
            self.integer(frame, state, right)?,
        );
        Some(
            state
                .known
                .compute(&mut self.terms, operation, ty, operands_fit),
        )
    }

    fn is_instance(&mut self, value: Linear, class: &'p str) -> Option<Linear> {
        if value == constant(NULL) {
            return Some(constant(0));
        }
        let object = value.as_atom()?;
        Some(match self.terms.source(object) {
            Source::New(exact) => constant(self.is_subtype(exact, class)?.into()),
            _ => self
                .terms
                .shared(Source::Is(object, class), &Type::Int(IntType::Bool))
                .into(),
        })
    }

    fn passes(&mut self, frame: &Frame<'_, 'p>, state: &mut State, test: &Test) -> bool {
        let condition = self.condition(frame, state, test);
        condition.is_none_or(|it| state.known.assume(&mut self.terms, it))
    }

    fn require(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        test: &Test,
        class: &'p str,
        thrown: Option<&mut Vec<State>>,
    ) -> bool {
        if let Some(thrown) = thrown {
            let mut failed = state.clone();
            let condition = self.condition(frame, &mut failed, test);
            if condition.is_none_or(|it| failed.known.assume(&mut self.terms, it.negated())) {
                let exception = self.terms.fresh(Source::New(class), &ANY);
                failed.locals.set(frame.result(), exception.into());
                thrown.push(failed);
            }
        } else if test.2 == Operand::Null {
            // Null checks are many, and they would crowd out the facts that matter.
            return self.operand(frame, state, &test.0) != constant(NULL)
                || self.passes(frame, state, test);
        }
        self.passes(frame, state, test)
    }

    fn allocate(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        result: Local,
        class: &'p str,
        length: Option<Linear>,
    ) -> Linear {
        let object = self.terms.fresh(Source::New(class), frame.type_of(result));
        length
            .into_iter()
            .for_each(|it| self.terms.set_length(object, it));
        state.owned.push(object);
        object.into()
    }

    fn object(&mut self, frame: &Frame<'_, 'p>, state: &mut State, local: Local) -> Option<Atom> {
        self.local(frame, state, local).as_atom()
    }

    fn cell_of(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        place: &'p Place,
    ) -> Option<Cell> {
        let (base, key) = match place {
            Place::Local(local) => return Some(frame.cell(*local)),
            Place::Static(name) => (STATICS, self.terms.field(name, frame.is_contract())),
            Place::Field(object, name) => (
                self.object(frame, state, *object)?,
                self.terms.field(name, frame.is_contract()),
            ),
            Place::Element(array, index) => {
                let index = self.operand(frame, state, index);
                (
                    self.object(frame, state, *array)?,
                    self.terms.element(index),
                )
            }
            Place::Deref(address) => {
                let address = self.object(frame, state, *address)?;
                match self.terms.source(address) {
                    Source::Address(cell) => return Some(cell),
                    _ => (address, Key::Target),
                }
            }
            Place::Length(_) => return None,
        };
        Some(Cell { base, key })
    }

    fn load(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        result: Local,
        place: &'p Place,
    ) -> Option<Linear> {
        match place {
            Place::Local(local) => Some(self.local(frame, state, *local)),
            Place::Length(object) => self
                .object(frame, state, *object)
                .map(|it| self.terms.length(it)),
            _ => {
                let cell = self.cell_of(frame, state, place)?;
                let value = self.read(frame, state, cell, result);
                if let Place::Field(_, field) = place
                    && frame.wanted.contains(result)
                    && self.effort.explores()
                    && !frame.is_contract()
                {
                    self.note_link(state, (cell.base, field), &value, frame.type_of(result));
                }
                Some(value)
            }
        }
    }

    /// Where a field leads only to older objects, each object's length stands for its place in
    /// the order in which they were made. Only arrays and strings have a length of their own.
    fn note_link(
        &mut self,
        state: &mut State,
        (holder, field): (Atom, &Name),
        value: &Linear,
        ty: &Type,
    ) {
        let (Some(target), Type::Ref(class)) = (value.as_atom(), ty) else {
            return;
        };
        if !class.ends_with("[]") && !self.is_immutable(target) && self.prover.leads_to_older(field)
        {
            self.assume_that(Assumption::NoReflection);
            let [above, below] = [holder, target].map(|it| self.terms.length(it));
            for fact in [Some(above), above.minus(&below)].into_iter().flatten() {
                state.known.learn(&self.terms, fact.shifted(-1));
            }
        }
    }

    /// Reads a heap cell for a local.
    fn read(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        cell: Cell,
        local: Local,
    ) -> Linear {
        let ty = frame.type_of(local);
        let is_number = matches!((cell.key, ty), (Key::Element(_), Type::Int(_)));
        if *self.terms.cell_type(cell) == Type::Any && !is_number {
            self.terms.set_cell_type(cell, ty);
        }
        let value = state.get(cell).unwrap_or_else(|| {
            let atom = self.terms.shared(Source::Read(cell, state.epoch), ty);
            if frame.wanted.contains(local) || (self.effort.is_careful() && !frame.is_contract()) {
                state.remember(cell, atom.into());
            }
            atom.into()
        });
        if frame.watches && frame.wanted.contains(local) && !is_number {
            self.watch(state, cell);
        }
        self.fit(state, &value, ty);
        value
    }

    fn store_to(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        place: &'p Place,
        operand: &Operand,
    ) {
        let value = self.operand(frame, state, operand);
        let ty = match *operand {
            Operand::Local(local) => frame.type_of(local),
            Operand::Int(_) => &Type::Int(IntType::I128),
            Operand::Null => &ANY,
        };
        match self.cell_of(frame, state, place) {
            Some(cell) => self.store(state, cell, value, ty),
            // The object is null or a boxed number here.
            None => state.disown(&value),
        }
    }

    fn outside(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        result: Option<Local>,
        (effect, name): (Effect, &'p str),
        mut arguments: Vec<Linear>,
    ) -> Option<Linear> {
        self.assume_that(Assumption::CallsReturn);
        match effect {
            Effect::Query => {
                let base = arguments.first().and_then(|it| self.terms.object(it));
                let key = self
                    .terms
                    .query(name, arguments.split_off(usize::from(base.is_some())));
                let cell = Cell {
                    base: base.unwrap_or(STATICS),
                    key,
                };
                return Some(self.read(frame, state, cell, result?));
            }
            Effect::Choice | Effect::Unstable => return None,
            Effect::Pure
                if name == MAKE_DELEGATE && !(self.effort.is_counted() && self.depth > 0) =>
            {
                return Some(self.terms.fresh(Source::Delegate, &ANY).into());
            }
            Effect::Pure => arguments.iter().for_each(|it| state.disown(it)),
            Effect::Wait => self.hand(state, &[], None),
            Effect::Call | Effect::Input => self.hand(state, &arguments, Some(name)),
            Effect::Anything if self.effort.is_counted() && name == POINTER_STORE => {
                self.assume_that(Assumption::BoundStays);
                self.run_anything(state, &arguments, None);
            }
            Effect::Anything => self.run_anything(state, &arguments, Some(name)),
        }
        self.answer(frame, state, result, &arguments)
    }

    /// The result of code that was not followed. It may have kept any argument but its receiver.
    pub(super) fn answer(
        &mut self,
        frame: &Frame<'_, 'p>,
        state: &mut State,
        result: Option<Local>,
        arguments: &[Linear],
    ) -> Option<Linear> {
        arguments.iter().skip(1).for_each(|it| state.disown(it));
        let (ty, receiver) = (frame.type_of(result?), arguments.first()?);
        let holder = self
            .terms
            .object(receiver)
            .filter(|_| !matches!(ty, Type::Int(_)))?;
        if self.are_related(ty, self.terms.type_of(holder)) {
            state.disown(receiver);
        }
        Some(self.terms.fresh(Source::Answer(holder), ty).into())
    }
}

fn int_type(frame: &Frame<'_, '_>, local: Local) -> Option<IntType> {
    match frame.type_of(local) {
        Type::Int(ty) => Some(*ty),
        _ => None,
    }
}
