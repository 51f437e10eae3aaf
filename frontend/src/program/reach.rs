//! Whether anything can run a method, as far as accessibility and the calls in the sources show.

use itertools::Either;
use prg_schema::facts::Op;
use prg_schema::program::Reach;

use super::CSharpProgram;
use super::usage::is_private;
use crate::symbols::{CodeId, MemberId, Mention, Symbols, Ty};
use crate::syntax::{MemberKind, Modifiers};

/// With more pieces of code than this that hold its name, a member may be used unseen.
const MAX_MENTIONS: usize = 64;
/// How many callers deep it is asked whether those are used themselves.
const MAX_DEPTH: usize = 2;

/// The compiler calls methods of these names, though no code spells them.
const IMPLICIT_CALLEES: [&str; 8] = [
    "Add",
    "Deconstruct",
    "Dispose",
    "GetAwaiter",
    "GetEnumerator",
    "MoveNext",
    "MoveNextAsync",
    "Slice",
];

/// xUnit's attributes are often derived from, as in `SkippableFact`.
fn marks_a_test(attribute: &str) -> bool {
    let name = attribute.rsplit('.').next().unwrap_or(attribute);
    name.ends_with("Fact")
        || name.ends_with("Theory")
        || matches!(name, "Test" | "TestCase" | "TestMethod" | "DataTestMethod")
}

/// Calls from the code in `ring` do not count.
pub(super) fn reach(program: &CSharpProgram, code: CodeId, ring: &[CodeId]) -> Reach {
    let symbols = program.symbols();
    let is_test = |&id: &MemberId| {
        symbols
            .attributes(id)
            .iter()
            .any(|it| marks_a_test(&it.name))
    };
    let is_trial = symbols.file(code.member.file).is_trial;
    if is_trial
        || symbols
            .members(symbols.owner(code.member))
            .iter()
            .any(is_test)
    {
        return Reach::Test;
    }
    reach_by_calls(program, code, ring, MAX_DEPTH)
}

fn reach_by_calls(program: &CSharpProgram, code: CodeId, ring: &[CodeId], depth: usize) -> Reach {
    let (symbols, id) = (program.symbols(), code.member);
    let member = symbols.member(id);
    let is_called_by_name = matches!(member.kind, MemberKind::Method | MemberKind::Property)
        && symbols.name(id) != "Main";
    if !is_called_by_name || is_exported(symbols, id) || !has_used_type(symbols, id) {
        return Reach::Open;
    }
    let is_dispatched = is_dispatched(symbols, id);
    // Compilers flag a private member that nothing uses, so one that stays is found by reflection.
    // So may one with an attribute be.
    let is_unspelled = member.is(Modifiers::PRIVATE)
        || !symbols.attributes(id).is_empty()
        || IMPLICIT_CALLEES.contains(&symbols.name(id));
    let mut reach = if is_dispatched || is_unspelled {
        Reach::Indirect
    } else {
        Reach::Unused
    };
    let mentions = mentions(symbols, id, is_dispatched).filter(|it| !ring.contains(&it.code));
    for (n_earlier, mention) in mentions.enumerate() {
        if n_earlier == MAX_MENTIONS {
            return Reach::Indirect;
        }
        match use_in(program, mention, code) {
            Reach::Open => {}
            Reach::Indirect => {
                reach = Reach::Indirect;
                continue;
            }
            _ => continue,
        }
        let ring = [ring, &[mention.code]].concat();
        let of_caller = depth
            .checked_sub(1)
            .map(|depth| reach_by_calls(program, mention.code, &ring, depth));
        match of_caller {
            Some(Reach::Unused) => {}
            Some(Reach::Indirect) if symbols.member(mention.code.member).is(Modifiers::PRIVATE) => {
                reach = Reach::Indirect;
            }
            _ => return Reach::Open,
        }
    }
    reach
}

/// The shipped code that holds the member's name, where it can be a direct use of that member.
fn mentions(symbols: &Symbols, id: MemberId, is_dispatched: bool) -> impl Iterator<Item = Mention> {
    let (owner, name) = (symbols.owner(id), symbols.name(id));
    if is_private(symbols, id) {
        return Either::Left(symbols.mentions(owner, name).iter().copied());
    }
    let beside =
        (is_dispatched || is_plain_static(symbols, id)).then(|| &*symbols.definition(owner).name);
    let mentions = symbols.mentions_anywhere(id.file, name, beside);
    Either::Right(mentions.filter(|it| !symbols.file(it.code.member.file).is_trial))
}

/// How one piece of code that holds a member's name may reach it.
fn use_in(program: &CSharpProgram, mention: Mention, callee: CodeId) -> Reach {
    let symbols = program.symbols();
    let (name, handle) = (symbols.name(callee.member), symbols.code_handle(callee));
    let Ok(units) = program.units_of(mention.code) else {
        return Reach::Indirect;
    };
    let is_method = symbols.member(callee.member).kind == MemberKind::Method;
    let mut reach =
        match mention.is_in_lambda || mention.is_spelled || is_method && mention.is_uncalled {
            true => Reach::Indirect,
            false => Reach::Unused,
        };
    let may_be_outside = !is_called_directly(program, callee);
    let blocks = units.iter().flat_map(|unit| &unit.method.blocks);
    for op in blocks.flat_map(|block| &block.ops) {
        match op {
            Op::Call(_, callee, _) if *callee == handle => return Reach::Open,
            Op::Outside(_, _, other, _)
                if may_be_outside && other.split(['.', '(']).any(|it| it == name) =>
            {
                reach = Reach::Indirect;
            }
            _ => {}
        }
    }
    reach
}

/// Whether each call that binds to it is a call of its unit, so that outside code of that name is another's.
fn is_called_directly(program: &CSharpProgram, CodeId { member: id, part }: CodeId) -> bool {
    let symbols = program.symbols();
    is_plain_static(symbols, id)
        && !symbols.member(id).is(Modifiers::ASYNC)
        && !program.binder().is_iterator(id, part)
        && symbols
            .members_named(symbols.owner(id), symbols.name(id))
            .len()
            == 1
}

/// A use of such a member names its type, so no receiver of unknown class can hide one.
fn is_plain_static(symbols: &Symbols, id: MemberId) -> bool {
    let member = symbols.member(id);
    member.is(Modifiers::STATIC) && !member.is(Modifiers::EXTENSION)
}

/// Whether code of another assembly can name it.
fn is_exported(symbols: &Symbols, id: MemberId) -> bool {
    let visible = Modifiers::PUBLIC | Modifiers::PROTECTED;
    let mut types = symbols.enclosing(symbols.owner(id));
    symbols.member(id).is(visible) && types.all(|id| symbols.definition(id).modifiers.has(visible))
}

/// A type that no other names is a fragment, or is found by reflection. Any member may be its entry.
fn has_used_type(symbols: &Symbols, id: MemberId) -> bool {
    let owner = symbols.owner(id);
    let mut mentions = symbols.mentions_anywhere(id.file, &symbols.definition(owner).name, None);
    mentions.any(|mention| symbols.owner(mention.code.member) != owner)
}

/// Whether a call of some other member can lead to this one.
fn is_dispatched(symbols: &Symbols, id: MemberId) -> bool {
    let (member, owner) = (symbols.member(id), symbols.self_type(symbols.owner(id)));
    let declares = |ty: &Ty| !symbols.lookup_member(ty, symbols.name(id), id).is_empty();
    let may_implement =
        || symbols.has_unresolved_base(&owner) || symbols.supertypes(&owner).iter().any(declares);
    member.is(Modifiers::OVERRIDE | Modifiers::VIRTUAL | Modifiers::EXPLICIT)
        || member.is(Modifiers::PUBLIC) && !member.is(Modifiers::STATIC) && may_implement()
}
