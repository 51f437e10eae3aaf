//! Integer operations and tests, on values that may be unknown.

use prg_schema::certificate::Value;
use prg_schema::facts::{BinaryOp, IntType, Relation, Type};

use super::rejection::{Error, Result, ensure};

pub fn integer(value: &Value) -> Result<i128> {
    match *value {
        Value::Int(number) => Ok(number),
        Value::Unknown => Err(Error::UnknownValue("an index, a divisor or a fill")),
        _ => Err(Error::TypeMismatch(value.clone())),
    }
}

/// Brings an integer into the range of a local's type.
pub fn wrap(value: Value, local_type: &Type) -> Result<Value> {
    match (value, local_type) {
        (Value::Unknown, _) => Ok(Value::Unknown),
        (Value::Int(number), Type::Int(IntType::I128)) => Ok(Value::Int(number)),
        (Value::Int(number), Type::Int(int_type)) => {
            let (min, max) = int_type.range().into_inner();
            // The size divides 2¹²⁸, so a subtraction that wraps leaves the remainder as it is.
            Ok(Value::Int(
                number.wrapping_sub(min).rem_euclid(max - min + 1) + min,
            ))
        }
        (other, _) => Err(Error::TypeMismatch(other)),
    }
}

pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    match op {
        BinaryOp::Div | BinaryOp::Rem => {
            ensure(integer(right)? != 0, Error::Undefined("a division by 0"))?;
        }
        BinaryOp::Shl | BinaryOp::Shr if *right != Value::Unknown => {
            ensure(
                (0..64).contains(&integer(right)?),
                Error::Undefined("this shift"),
            )?;
        }
        _ => {}
    }
    if [left, right].contains(&&Value::Unknown) {
        return Ok(Value::Unknown);
    }
    let (left, right) = (integer(left)?, integer(right)?);
    Ok(Value::Int(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.wrapping_div(right),
        BinaryOp::Rem => left.wrapping_rem(right),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Shl => left << right,
        BinaryOp::Shr => left >> right,
    }))
}

/// Whether a test holds, if that is known.
pub fn test(left: &Value, relation: Relation, right: &Value) -> Result<Option<bool>> {
    if [left, right].contains(&&Value::Unknown) {
        return Ok(None);
    }
    Ok(Some(match relation {
        Relation::Eq => left == right,
        Relation::Ne => left != right,
        Relation::Lt => integer(left)? < integer(right)?,
        Relation::Le => integer(left)? <= integer(right)?,
    }))
}
