//! A pointer is its address, as a `long`. What it points to is not modelled.

use prg_schema::facts::{Op, Operand, Relation, Test};

use super::Lowerer;
use super::values::Value;
use crate::ast::Operator;
use crate::bind::is_open;
use crate::symbols::{Primitive, Ty};

const ADDRESS: Ty = Ty::Primitive(Primitive::Long);
/// No machine has an address above this, so a step from one does not wrap.
const MAX_ADDRESS: i128 = 1 << 62;

impl Lowerer<'_> {
    /// The number that a pointer or null is. Any other value stays as it is.
    pub(super) fn address(&mut self, value: Value) -> Value {
        match value.ty {
            _ if value.is_null() => Value::constant(0, ADDRESS),
            Ty::Pointer(_) => self.materialize(value).typed(ADDRESS),
            _ => value,
        }
    }

    /// Converts to or from a pointer type.
    pub(super) fn convert_pointer(&mut self, value: Value, to: &Ty) -> Value {
        let number = self.address(value);
        let is_integer = |ty: &Ty| self.binder.int_type(ty).is_some();
        match to {
            _ if !is_integer(&number.ty) => Value::unmodelled("a pointer", to.clone()),
            Ty::Pointer(_) => self.convert(number, &ADDRESS).typed(to.clone()),
            _ if is_integer(to) => self.convert(number, to),
            _ => Value::unmodelled("a pointer", to.clone()),
        }
    }

    /// A sum or difference of which one operand at least is a pointer.
    pub(super) fn pointer_binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Value {
        // An operand of unknown type may be a pointer or a count.
        if operator != Operator::Add && (is_open(&left.ty) || is_open(&right.ty)) {
            return self.opaque_result("an operator", &[], Ty::Unknown);
        }
        let (Ty::Pointer(target), ty) = (&left.ty, left.ty.clone()) else {
            return self.pointer_binary(operator, right, left);
        };
        let size = self.size_of(target);
        let start = self.address(left);
        let was_checked = std::mem::replace(&mut self.is_checked, false);
        let result = if matches!(right.ty, Ty::Pointer(_)) {
            let end = self.address(right);
            let n_bytes = self.binary(Operator::Subtract, start, end);
            self.scaled(Operator::Divide, n_bytes, size)
        } else {
            let test = Test(
                self.operand(&start),
                Relation::Le,
                Operand::Int(MAX_ADDRESS),
            );
            self.emit(Op::Assume(test));
            let count = self.convert(right, &ADDRESS);
            let n_bytes = self.scaled(Operator::Multiply, count, size);
            self.binary(operator, start, n_bytes).typed(ty)
        };
        self.is_checked = was_checked;
        result
    }

    fn scaled(&mut self, operator: Operator, value: Value, size: Value) -> Value {
        match size.as_constant() {
            Some(1) => value,
            _ => self.binary(operator, value, size),
        }
    }
}

pub(super) fn is_pointer(value: &Value) -> bool {
    matches!(value.ty, Ty::Pointer(_))
}
