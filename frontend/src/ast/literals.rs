//! The values of literals.

use super::ExprKind;
use crate::symbols::Primitive;

/// The value and the type of an integer literal, if the text is one.
pub(crate) fn integer_literal(text: &str) -> Option<(i128, Primitive)> {
    let number = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &text[number.len()..];
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&number[2..], 16),
        [b'0', b'b' | b'B', ..] => (&number[2..], 2),
        [b'0'..=b'9', ..] => (number, 10),
        _ => return None,
    };
    let mut digits = digits.chars().filter(|&digit| digit != '_');
    let value = digits.try_fold(0u64, |value, digit| {
        value
            .checked_mul(radix.into())?
            .checked_add(digit.to_digit(radix)?.into())
    })?;
    let (is_unsigned, is_long) = (suffix.contains(['u', 'U']), suffix.contains(['l', 'L']));
    let primitive = match value {
        ..=0x7FFF_FFFF if !is_unsigned && !is_long => Primitive::Int,
        ..=0xFFFF_FFFF if !is_long => Primitive::UInt,
        ..=0x7FFF_FFFF_FFFF_FFFF if !is_unsigned => Primitive::Long,
        _ => Primitive::ULong,
    };
    Some((value.into(), primitive))
}

pub(super) fn real_type(text: &str) -> Primitive {
    match text.as_bytes().last() {
        Some(b'f' | b'F') => Primitive::Float,
        Some(b'm' | b'M') => Primitive::Decimal,
        _ => Primitive::Double,
    }
}

pub(super) fn character<'a>(text: &str) -> Option<ExprKind<'a>> {
    match unescape(text.strip_prefix('\'')?.strip_suffix('\'')?)?[..] {
        [unit] if is_decoded(text) => Some(ExprKind::Integer(unit.into(), Primitive::Char)),
        _ => None,
    }
}

pub(super) fn string<'a>(text: &str) -> ExprKind<'a> {
    let quoted = text.trim_end_matches(['u', 'U', '8']);
    match string_value(quoted).filter(|_| is_decoded(text)) {
        Some(value) if quoted.len() < text.len() => ExprKind::Utf8Text(value.into()),
        Some(value) => ExprKind::Text(value.into()),
        None => ExprKind::Interpolated(Vec::new()),
    }
}

/// Bytes that did not decode became replacement characters, and their value is not known.
fn is_decoded(text: &str) -> bool {
    !text.contains(char::REPLACEMENT_CHARACTER)
}

/// A literal of several lines has no one value: that depends on how the file ends its lines.
fn string_value(quoted: &str) -> Option<String> {
    if quoted.contains('\n') {
        return None;
    }
    if let Some(verbatim) = quoted.strip_prefix("@\"") {
        return Some(verbatim.strip_suffix('"')?.replace("\"\"", "\""));
    }
    if quoted.starts_with("\"\"\"") {
        return Some(quoted.trim_matches('"').to_owned());
    }
    let content = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if !content.contains('\\') {
        return Some(content.to_owned());
    }
    String::from_utf16(&unescape(content)?).ok()
}

fn unescape(mut text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    while let Some((plain, escape)) = text.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, rest) = escape.split_at_checked(1)?;
        let n_digits = match letter {
            "x" => rest
                .bytes()
                .take(4)
                .take_while(u8::is_ascii_hexdigit)
                .count(),
            "u" => 4,
            "U" => 8,
            _ => 0,
        };
        let (digits, rest) = rest.split_at_checked(n_digits)?;
        let code = match letter {
            "x" | "u" | "U" => u32::from_str_radix(digits, 16).ok()?,
            "0" => 0,
            "a" => 7,
            "b" => 8,
            "t" => 9,
            "n" => 10,
            "v" => 11,
            "f" => 12,
            "r" => 13,
            "e" => 27,
            _ => letter.chars().next()?.into(),
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        text = rest;
    }
    units.extend(text.encode_utf16());
    Some(units)
}
