//! The result of an expression, and the smallest pieces of facts that every other part emits.

use prg_schema::facts::{Effect, IntType, Local, Name, Op, Operand, Place, Relation, Test, Type};
use prg_schema::limits::MAX_TEXT_BYTES;
use prg_schema::program::MAKE_DELEGATE;

use super::Lowerer;
use crate::bind::{BOOL, INT, STRING, Shape, is_open};
use crate::symbols::Ty;

pub(super) const NULL_REFERENCE: &str = "System.NullReferenceException";
pub(super) const INDEX_OUT_OF_RANGE: &str = "System.IndexOutOfRangeException";
pub(super) const OVERFLOW: &str = "System.OverflowException";
pub(super) const INVALID_OPERATION: &str = "System.InvalidOperationException";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub repr: Repr,
    pub ty: Ty,
    pub is_non_null: bool,
    pub sharing: Sharing,
}

/// All but an operand stay out of the facts until something needs them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Repr {
    Operand(Operand),
    Text(Name),
    /// `default`, before its type is known.
    Default,
    /// A lambda or a method group.
    Function {
        n_parameters: Option<usize>,
        has_effects: bool,
    },
    /// A task whose method has run to its end, with its result.
    Completed(Box<Value>),
    /// A value that the facts do not model, with what made it.
    Unmodelled(&'static str),
}

/// Who else holds the value, which decides whether it must be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    /// Nobody.
    Fresh,
    /// A cell.
    Stored,
    /// A cell that a struct's methods must not change.
    ReadOnly,
    /// The operand is the variable itself, so a later assignment changes it.
    Variable,
}

impl Value {
    pub fn new(repr: Repr, ty: Ty) -> Self {
        let is_non_null = matches!(
            repr,
            Repr::Text(_) | Repr::Function { .. } | Repr::Operand(Operand::Int(_))
        );
        Self {
            repr,
            ty,
            is_non_null,
            sharing: Sharing::Fresh,
        }
    }

    pub fn local(local: Local, ty: Ty) -> Self {
        Self::new(Repr::Operand(Operand::Local(local)), ty)
    }

    pub fn constant(value: i128, ty: Ty) -> Self {
        Self::new(Repr::Operand(Operand::Int(value)), ty)
    }

    pub fn int(value: usize) -> Self {
        Self::constant(value as i128, INT)
    }

    pub fn null() -> Self {
        Self::new(Repr::Operand(Operand::Null), Ty::Unknown)
    }

    pub fn unmodelled(origin: &'static str, ty: Ty) -> Self {
        Self::new(Repr::Unmodelled(origin), ty)
    }

    pub fn void() -> Self {
        Self::unmodelled("void", Ty::Void)
    }

    pub fn typed(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    pub fn non_null(self) -> Self {
        Self {
            is_non_null: true,
            ..self
        }
    }

    pub fn shared(self, sharing: Sharing) -> Self {
        Self { sharing, ..self }
    }

    pub fn as_constant(&self) -> Option<i128> {
        match self.repr {
            Repr::Operand(Operand::Int(value)) => Some(value),
            _ => None,
        }
    }

    pub fn as_local(&self) -> Option<Local> {
        match self.repr {
            Repr::Operand(Operand::Local(local)) => Some(local),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.repr == Repr::Operand(Operand::Null)
    }

    pub fn is_constant(&self) -> bool {
        matches!(
            self.repr,
            Repr::Text(_) | Repr::Operand(Operand::Int(_) | Operand::Null)
        )
    }

    pub fn shape(&self) -> Shape {
        match self.repr {
            Repr::Operand(Operand::Null) if self.ty == Ty::Unknown => Shape::Null,
            Repr::Operand(Operand::Int(value)) => Shape::Constant(self.ty.clone(), value),
            Repr::Default => Shape::TargetTyped,
            Repr::Function { n_parameters, .. } if self.ty == Ty::Unknown => {
                Shape::Function(n_parameters)
            }
            _ => Shape::Typed(self.ty.clone()),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.graph.emit(op);
    }

    pub(super) fn temporary(&mut self, ty: &Ty) -> Local {
        let local = self.graph.local(self.binder.fact_type(ty));
        if let (Ty::Named(id, _), true) = (ty, self.binder.is_enum(ty)) {
            self.enums.push((local, *id));
        }
        local
    }

    /// Emits an operation whose result is a new local of this type.
    pub(super) fn compute(&mut self, ty: Ty, op: impl FnOnce(Local) -> Op) -> Value {
        let local = self.temporary(&ty);
        self.emit(op(local));
        Value::local(local, ty)
    }

    /// Emits an operation whose result is an `int` that cannot be negative.
    pub(super) fn count(&mut self, op: impl FnOnce(Local) -> Op) -> Value {
        let local = self.graph.local(Type::Int(IntType::U31));
        self.emit(op(local));
        Value::local(local, INT)
    }

    pub(super) fn load(&mut self, place: Place, ty: Ty) -> Value {
        self.compute(ty, |local| Op::Load(local, place))
            .shared(Sharing::Stored)
    }

    pub(super) fn outside(
        &mut self,
        effect: Effect,
        name: &str,
        arguments: Vec<Operand>,
        ty: Ty,
    ) -> Value {
        let name = Name::from(&name[..name.floor_char_boundary(MAX_TEXT_BYTES)]);
        if ty == Ty::Void {
            self.emit(Op::Outside(None, effect, name, arguments));
            return Value::void();
        }
        let value = self.compute(ty, |local| {
            Op::Outside(Some(local), effect, name, arguments)
        });
        if let (Some(local), true) = (value.as_local(), is_open(&value.ty)) {
            self.guessable.insert(local, None);
        }
        value
    }

    /// Stands for syntax that is not lowered.
    pub(super) fn unsupported(&mut self, what: &str) -> Value {
        self.outside(
            Effect::Anything,
            &format!("unsupported {what}"),
            Vec::new(),
            Ty::Unknown,
        )
    }

    pub(super) fn operand(&mut self, value: &Value) -> Operand {
        let ty = if value.ty == Ty::Void {
            Ty::Unknown
        } else {
            value.ty.clone()
        };
        let made = match &value.repr {
            Repr::Operand(operand) => return *operand,
            Repr::Text(text) => {
                let class = self.binder.class_name(&STRING);
                self.compute(STRING, |local| match text.len() {
                    ..=MAX_TEXT_BYTES => Op::NewText(local, class, text.clone()),
                    _ => Op::NewArray(
                        local,
                        class,
                        Operand::Int(text.encode_utf16().count() as i128),
                        None,
                    ),
                })
            }
            Repr::Completed(_) => self.outside(Effect::Pure, "task", Vec::new(), ty),
            Repr::Default => self.outside(Effect::Pure, "default", Vec::new(), ty),
            Repr::Function { .. } => self.outside(Effect::Pure, MAKE_DELEGATE, Vec::new(), ty),
            Repr::Unmodelled(origin) => self.outside(Effect::Pure, origin, Vec::new(), ty),
        };
        self.operand(&made)
    }

    /// The same value, made now so that several uses see one.
    pub(super) fn materialize(&mut self, value: Value) -> Value {
        Value {
            repr: Repr::Operand(self.operand(&value)),
            ..value
        }
    }

    pub(super) fn in_local(&mut self, value: &Value) -> Local {
        match self.operand(value) {
            Operand::Local(local) => local,
            constant => {
                let local = self.graph.local(Type::Any);
                self.emit(Op::Move(local, constant));
                local
            }
        }
    }

    /// The value as it is now, whatever is assigned later.
    pub(super) fn hold(&mut self, value: Value) -> Value {
        let (Some(variable), Sharing::Variable) = (value.as_local(), value.sharing) else {
            return value;
        };
        let local = self
            .graph
            .local(self.graph.locals[variable as usize].clone());
        self.emit(Op::Move(local, Operand::Local(variable)));
        if self.guessable.contains_key(&variable) {
            self.guessable.insert(local, Some(variable));
        }
        Value {
            repr: Repr::Operand(Operand::Local(local)),
            sharing: Sharing::Stored,
            ..value
        }
    }

    /// The type of the local that holds the value.
    pub(super) fn held_as(&self, value: &Value) -> Option<&Type> {
        value
            .as_local()
            .map(|local| &self.graph.locals[local as usize])
    }

    pub(super) fn require(&mut self, test: Test, exception: &str) {
        if decide(test) != Some(true) {
            self.emit(Op::Require(test, exception.into()));
        }
    }

    /// The local that holds an object, after the check that there is one.
    pub(super) fn dereference(&mut self, value: &Value) -> Local {
        let local = self.in_local(value);
        if self.may_be_null(value) {
            self.require(not_null(Operand::Local(local)), NULL_REFERENCE);
        }
        local
    }

    pub(super) fn may_be_null(&self, value: &Value) -> bool {
        !value.is_non_null
            && (matches!(value.ty, Ty::Nullable(_))
                || self.symbols.is_value_type(&value.ty) != Some(true))
            && !matches!(self.held_as(value), Some(Type::Int(_)))
    }

    pub(super) fn truth_value(&mut self, test: Test) -> Value {
        match (decide(test), test) {
            (Some(holds), _) => Value::constant(holds.into(), BOOL),
            (_, Test(Operand::Local(flag), Relation::Ne, Operand::Int(0)))
                if self.graph.locals[flag as usize] == Type::Int(IntType::Bool) =>
            {
                Value::local(flag, BOOL).shared(Sharing::Variable)
            }
            _ => self.compute(BOOL, |local| Op::Compare(local, test)),
        }
    }
}

pub(super) fn not_null(operand: Operand) -> Test {
    Test(operand, Relation::Ne, Operand::Null)
}

pub(super) fn is_true(operand: Operand) -> Test {
    Test(operand, Relation::Ne, Operand::Int(0))
}

pub(super) fn always(holds: bool) -> Test {
    is_true(Operand::Int(holds.into()))
}

pub(super) fn negate(Test(left, relation, right): Test) -> Test {
    match relation {
        Relation::Eq => Test(left, Relation::Ne, right),
        Relation::Ne => Test(left, Relation::Eq, right),
        Relation::Lt => Test(right, Relation::Le, left),
        Relation::Le => Test(right, Relation::Lt, left),
    }
}

/// Whether a test of constants holds.
pub(super) fn decide(test: Test) -> Option<bool> {
    match test {
        Test(Operand::Local(_), ..) | Test(.., Operand::Local(_)) => None,
        Test(left, Relation::Eq, right) => Some(left == right),
        Test(left, Relation::Ne, right) => Some(left != right),
        Test(Operand::Int(left), Relation::Lt, Operand::Int(right)) => Some(left < right),
        Test(Operand::Int(left), Relation::Le, Operand::Int(right)) => Some(left <= right),
        _ => Some(false),
    }
}

/// The integer of this type that is congruent to the value.
pub(super) fn wrap(value: i128, int: IntType) -> i128 {
    let (low, high) = int.range().into_inner();
    match high.checked_sub(low) {
        Some(span) => value.wrapping_sub(low).rem_euclid(span + 1) + low,
        None => value,
    }
}
