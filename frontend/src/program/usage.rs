//! Who can call a method or assign a field, as far as accessibility closes the question, and the
//! hints about a field that follow.

use prg_schema::facts::{Name, Op};
use prg_schema::program::{Callers, FieldHints, Unit};

use super::CSharpProgram;
use crate::bind::Binder;
use crate::lower::{NESTED_MARKER, Synthesized};
use crate::symbols::{CodeId, MemberId, Mention, RefKind, Symbols, TypeId};
use crate::syntax::{MemberKind, Modifiers, Part, TypeKind};

/// With more pieces of code than this that hold a method's name, its callers are not listed.
const MAX_MENTIONS: usize = 12;

pub(super) fn callers(program: &CSharpProgram, method: &str) -> Option<Callers> {
    let (symbols, code) = (program.symbols(), program.code_named(method)?);
    let calls = |unit: &&Unit| {
        let mut ops = unit.method.ops();
        ops.any(|op| matches!(op, Op::Call(_, callee, _) if &**callee == method))
    };
    let member = symbols.member(code.member);
    let (name, is_closed) = match method.split_once(NESTED_MARKER) {
        Some((_, suffix)) => (
            suffix.split('-').next().filter(|&name| name != "lambda")?,
            true,
        ),
        None if member.kind != MemberKind::Method => return None,
        None => (
            symbols.name(code.member),
            is_private(symbols, code.member) && !member.is(Modifiers::EXPLICIT),
        ),
    };
    let mentions = symbols.mentions(symbols.owner(code.member), name).iter();
    let mentions: Vec<&Mention> = mentions
        .filter(|mention| !method.contains(NESTED_MARKER) || mention.code == code)
        .collect();
    if mentions.len() > MAX_MENTIONS {
        return None;
    }
    let mut methods = Vec::new();
    for mention in &mentions {
        let units = program.units_of(mention.code).ok()?.iter();
        methods.extend(units.filter(calls).map(|unit| unit.method.name.clone()));
    }
    // A delegate can be called from anywhere, and so can a method that only reflection uses.
    let escapes = |mention: &&Mention| mention.is_uncalled || mention.is_in_lambda;
    let are_all = is_closed && !methods.is_empty() && !mentions.iter().any(escapes);
    Some(Callers { methods, are_all })
}

/// Whether only the code of its outermost type can name it.
pub(super) fn is_private(symbols: &Symbols, id: MemberId) -> bool {
    let member = symbols.member(id);
    let owner = symbols.definition(symbols.owner(id));
    let is_in_private_type = owner.outer.is_some() && owner.modifiers.has(Modifiers::PRIVATE);
    let is_virtual = member.is(Modifiers::VIRTUAL | Modifiers::OVERRIDE)
        || (member.is(Modifiers::PUBLIC) && member.kind != MemberKind::Field);
    member.is(Modifiers::PRIVATE) || (is_in_private_type && !is_virtual)
}

/// Whether only constructors can assign it.
fn is_readonly(symbols: &Symbols, id: MemberId) -> bool {
    let member = symbols.member(id);
    match member.kind {
        MemberKind::Field => member.is(Modifiers::READONLY),
        _ => {
            member.kind == MemberKind::Property
                && !member.is(Modifiers::SET)
                && member.code(Part::Getter).is_none()
        }
    }
}

pub(super) fn writers(program: &CSharpProgram, field: &str) -> Option<Vec<Name>> {
    let symbols = program.symbols();
    let (owner, name, member) = field_named(program.binder(), field)?;
    if symbols.has_escaped_name(owner) {
        return None;
    }
    let mut writers = Vec::new();
    if let Some(id) = member {
        let declaration = symbols.member(id);
        let is_closed = is_readonly(symbols, id)
            || is_private(symbols, id)
            || declaration.is(Modifiers::PRIVATE_SET);
        if !is_closed || symbols.definition(owner).is_catalogue {
            return None;
        }
        if declaration.is(Modifiers::STATIC) {
            let code = CodeId {
                member: id,
                part: Part::Initializer,
            };
            writers.extend(
                declaration
                    .code(Part::Initializer)
                    .map(|_| symbols.code_handle(code)),
            );
        } else if !declaration.is(Modifiers::PRIMARY) {
            writers.push(Synthesized::Initializer(owner).handle(symbols));
        }
        writers.extend(declaration.code(Part::Setter).map(|_| {
            symbols.code_handle(CodeId {
                member: id,
                part: Part::Setter,
            })
        }));
    }
    if member.is_none_or(|id| symbols.member(id).is(Modifiers::PRIMARY)) {
        let constructor = program.binder().primary_constructor(owner)?;
        writers.push(symbols.code_handle(CodeId {
            member: constructor,
            part: Part::Body,
        }));
    }
    for mention in symbols
        .mentions(owner, name)
        .iter()
        .filter(|mention| mention.is_written)
    {
        // The facts pass an `in` argument by value, though the writer may change it before it reads it.
        let parameters = &symbols.signature(mention.code.member).parameters;
        if mention.is_written_in_lambda || parameters.iter().any(|it| it.ref_kind == RefKind::In) {
            return None;
        }
        writers.push(symbols.code_handle(mention.code));
    }
    Some(writers)
}

/// A field's type and simple name, and its member unless it holds a primary constructor's parameter.
fn field_named<'f>(
    binder: Binder<'_>,
    field: &'f str,
) -> Option<(TypeId, &'f str, Option<MemberId>)> {
    let (class, name) = field.rsplit_once('.')?;
    match binder.symbols.member_by_handle(field) {
        Some(id) => Some((binder.symbols.owner(id), name, Some(id))),
        None => Some((
            binder
                .symbols
                .type_by_handle(class.trim_end_matches("..ctor"))?,
            name,
            None,
        )),
    }
}

pub(super) fn holds_input(program: &CSharpProgram, field: &str, user: &str) -> Option<bool> {
    let symbols = program.symbols();
    let (owner, name, member) = field_named(program.binder(), field)?;
    let is_open = member.is_some_and(|id| !is_private(symbols, id) && !is_readonly(symbols, id));
    let user = program.code_named(user).filter(|_| is_open);
    let mut types = std::iter::once(owner).chain(user.map(|code| symbols.owner(code.member)));
    Some(types.any(|id| symbols.is_given_input(id, name)))
}

pub(super) fn field_hints(binder: Binder<'_>, field: &str) -> Option<FieldHints> {
    let symbols = binder.symbols;
    let (owner, name, member) = field_named(binder, field)?;
    let mut hints = FieldHints::default();
    // `this = value` assigns all of a struct's fields.
    let is_in_struct = symbols.definition(owner).kind == TypeKind::Struct;
    if let Some(id) = member.filter(|&id| binder.is_catalogue(id)) {
        hints.is_readonly = is_readonly(symbols, id)
            || (is_in_struct && !binder.needs_copy(&symbols.self_type(owner)));
        for attribute in symbols.attributes(id) {
            match (&*attribute.name, &attribute.arguments[..]) {
                ("Input", _) => hints.is_input = true,
                ("OnlyFalls", _) => hints.only_falls = true,
                ("CanBreak", _) => hints.can_break = true,
                ("Entry", [low, high]) => hints.entry_range = Some(bound(low)?..=bound(high)?),
                _ => {}
            }
        }
        return Some(hints);
    }
    let is_readonly = member.is_some_and(|id| is_readonly(symbols, id));
    let mentions = if is_readonly {
        &[]
    } else {
        symbols.mentions(owner, name)
    };
    let is_handler = |code: CodeId| {
        let is_method = symbols.member(code.member).kind == MemberKind::Method;
        is_method
            && symbols
                .mentions(owner, symbols.name(code.member))
                .iter()
                .any(|mention| mention.is_uncalled)
    };
    hints.is_shared = mentions.iter().any(|mention| {
        mention.is_written_in_lambda
            || mention.is_interlocked
            || (mention.is_written && is_handler(mention.code))
    });
    let is_closed = member.is_none_or(|id| {
        let declaration = symbols.member(id);
        let has_cell =
            declaration.kind == MemberKind::Field || declaration.code(Part::Setter).is_none();
        let is_plain = declaration.is(Modifiers::PRIVATE | Modifiers::PRIVATE_SET)
            && !declaration.is(Modifiers::STATIC);
        has_cell && is_plain && symbols.attributes(id).is_empty()
    });
    let is_in_constructor = |code: CodeId| {
        member.is_some()
            && symbols.member(code.member).kind == MemberKind::Constructor
            && symbols.owner(code.member) == owner
    };
    let is_never_assigned = is_closed
        && !hints.is_shared
        && mentions
            .iter()
            .all(|mention| !mention.is_written || is_in_constructor(mention.code));
    hints.is_readonly = (is_readonly || is_never_assigned)
        && !(is_in_struct && binder.needs_copy(&symbols.self_type(owner)));
    Some(hints)
}

fn bound(text: &str) -> Option<i128> {
    match text {
        "int.MaxValue" => Some(i32::MAX.into()),
        "long.MaxValue" => Some(i64::MAX.into()),
        _ => text.parse().ok(),
    }
}
