//! The classes of the facts: declared types, arrays, tuples, and stand-ins for outside classes.

use prg_schema::facts::{Class, Name};
use prg_schema::program::ANY_CLASS;

use crate::bind::{Binder, GENERIC_ARRAY, OUTSIDE_PREFIX, TUPLE};
use crate::symbols::{MemberId, Symbols, Ty, TypeId};
use crate::syntax::{Modifiers, TypeKind};

const OBJECT: &str = "System.Object";
const EXCEPTION: &str = "System.Exception";

const ARRAY_ELEMENTS: [&str; 13] = [
    "bool", "byte", "char", "int", "long", "nint", "nuint", "object", "sbyte", "short", "uint",
    "ulong", "ushort",
];

/// What every array is, besides what the model of `System.Array` says.
const ARRAY_SUPERTYPES: [&str; 4] = [
    "System.Array",
    "System.Collections.Generic.IList`1",
    "System.Collections.Generic.IReadOnlyList`1",
    "System.Collections.IList",
];

pub(super) fn class(binder: Binder<'_>, name: &str) -> Option<Class> {
    let symbols = binder.symbols;
    let library = |handles: &[&str]| -> Vec<Name> {
        let types = handles
            .iter()
            .filter_map(|handle| symbols.catalogue_type(handle));
        types.flat_map(|id| with_supertypes(binder, id)).collect()
    };
    let (mut supertypes, concrete, immutable) = match name.strip_prefix(OUTSIDE_PREFIX) {
        // It stands for an outside class that derives from a declared type, or is known by its name alone.
        Some(base) => match symbols
            .type_by_handle(base)
            .filter(|&id| !binder.is_concrete(id))
        {
            Some(id) => (with_supertypes(binder, id), true, false),
            None if base.ends_with("Exception") => (library(&[EXCEPTION]), true, false),
            None => (Vec::new(), true, false),
        },
        None if name == TUPLE => (Vec::new(), true, false),
        None if name == GENERIC_ARRAY => {
            let arrays = ARRAY_ELEMENTS
                .iter()
                .map(|element| format!("{element}[]").into());
            (
                arrays.chain(library(&ARRAY_SUPERTYPES)).collect(),
                true,
                false,
            )
        }
        None if name.ends_with("[]") => (library(&ARRAY_SUPERTYPES), true, false),
        None => {
            let id = symbols.type_by_handle(name)?;
            let is_immutable = name == "System.String" || has_attribute(symbols, name, "Immutable");
            (
                with_supertypes(binder, id),
                binder.is_concrete(id),
                is_immutable,
            )
        }
    };
    supertypes.push(OBJECT.into());
    supertypes.retain(|supertype| &**supertype != name);
    supertypes.sort_unstable();
    supertypes.dedup();
    Some(Class {
        name: name.into(),
        supertypes,
        concrete,
        immutable,
    })
}

/// Whether this is a model of the catalogue, and is marked so.
pub(super) fn has_attribute(symbols: &Symbols, class: &str, attribute: &str) -> bool {
    let attributes = symbols
        .catalogue_type(class)
        .map(|id| symbols.type_attributes(id));
    attributes.iter().flatten().any(|it| &*it.name == attribute)
}

fn with_supertypes(binder: Binder<'_>, id: TypeId) -> Vec<Name> {
    let mut names = vec![binder.symbols.type_handle(id).clone()];
    for supertype in binder.symbols.supertypes(&binder.symbols.self_type(id)) {
        names.push(binder.class_name(&supertype));
        if matches!(supertype, Ty::Unresolved(..)) && binder.is_exception(&supertype) {
            names.push(EXCEPTION.into());
        }
    }
    names.retain(|name| &**name != ANY_CLASS);
    names
}

pub(super) fn classes_of(binder: Binder<'_>, name: &str) -> Vec<Name> {
    let symbols = binder.symbols;
    let Some(id) = symbols.type_by_handle(name) else {
        return vec![name.into()];
    };
    let definition = symbols.definition(id);
    // A contract speaks for every class behind it, so a model's subtypes are not listed.
    let has_subtypes = !definition.is_catalogue && !definition.modifiers.has(Modifiers::SEALED);
    let subtypes = if has_subtypes {
        symbols.subtypes(id)
    } else {
        &[]
    };
    let concrete = std::iter::once(&id)
        .chain(subtypes)
        .filter(|&&class| binder.is_concrete(class));
    let classes: Vec<Name> = concrete
        .map(|&class| symbols.type_handle(class).clone())
        .collect();
    if !classes.is_empty() {
        return classes;
    }
    let stand_in = (definition.is_catalogue && definition.kind == TypeKind::Interface)
        .then(|| stand_in(binder, id))
        .flatten();
    vec![stand_in.unwrap_or_else(|| format!("{OUTSIDE_PREFIX}{name}").into())]
}

pub(super) fn overriders(symbols: &Symbols, id: MemberId) -> Vec<Name> {
    if !symbols
        .member(id)
        .is(Modifiers::VIRTUAL | Modifiers::OVERRIDE)
    {
        return Vec::new();
    }
    let subtypes = symbols.subtypes(symbols.owner(id)).iter();
    let others = subtypes.filter(|&&class| symbols.implementation(class, id) != Some(id));
    others
        .map(|&class| symbols.type_handle(class).clone())
        .collect()
}

/// The class that an interface's `[StandIn(typeof(C<>))]` names.
fn stand_in(binder: Binder<'_>, id: TypeId) -> Option<Name> {
    let symbols = binder.symbols;
    let attribute = symbols
        .type_attributes(id)
        .into_iter()
        .find(|attribute| &*attribute.name == "StandIn")?;
    let written = attribute
        .arguments
        .first()?
        .strip_prefix("typeof(")?
        .strip_suffix(')')?;
    let suffix = format!(".{}", written.replace("<>", "`1").replace('.', "+"));
    let simple_name = written.rsplit('.').next()?.trim_end_matches("<>");
    let models = symbols
        .types_named(simple_name)
        .iter()
        .filter(|&&class| symbols.definition(class).is_catalogue);
    models
        .map(|&class| symbols.type_handle(class))
        .find(|handle| handle.ends_with(&suffix))
        .cloned()
}
