//! The structural names of types, members and code, and the way back from each.

use std::fmt::Write;

use prg_schema::facts::Name;

use super::{CodeId, MemberId, NamespaceId, RefKind, Symbols, Ty, TypeId};
use crate::syntax::{MemberKind, Modifiers, Part};

const SUFFIXES: [(Part, &str); 4] = [
    (Part::Getter, ".get"),
    (Part::Setter, ".set"),
    (Part::Initializer, ".init"),
    (Part::Body, ""),
];

/// How the types in a signature are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Full,
    /// By their last identifier, which is the same whether or not they resolve.
    Short,
}

impl Symbols {
    /// Such as ``Acme.Tree`1+Node``. A type that shares it with another ends in `@` and its
    /// project.
    pub fn type_handle(&self, id: TypeId) -> &Name {
        self.cache(id).handle.get_or_init(|| {
            let mut handle = self.full_name(id);
            for qualifier in self
                .enclosing(id)
                .filter_map(|id| self.definition(id).qualifier.as_ref())
            {
                handle.extend(["@", qualifier]);
            }
            handle.into()
        })
    }

    /// Such as `Acme.Parser.Read(ref int,byte[])`, and `Acme.Parser.Count` for a field or property.
    /// Members that would share one are numbered from the second on: `#2`.
    pub fn member_handle(&self, id: MemberId) -> Name {
        let cache = self.file(id.file).member_cache(id.index);
        let handle = cache.handle.get_or_init(|| {
            let owner = self.owner(id);
            let own = self.member_text(id, Style::Full);
            let mut handle = format!("{}.{own}", self.type_handle(owner));
            let earlier = self
                .members_named(owner, self.name(id))
                .iter()
                .filter(|&&other| other < id);
            let count = |id| self.signature(id).parameters.len();
            let n_earlier = earlier
                .filter(|&&other| {
                    count(other) == count(id) && self.member_text(other, Style::Full) == own
                })
                .count();
            if n_earlier > 0 {
                let _ = write!(handle, "#{}", n_earlier + 1);
            }
            handle.into()
        });
        handle.clone()
    }

    /// The member's handle, then `.get`, `.set` or `.init` for a part that is not the body.
    pub fn code_handle(&self, code: CodeId) -> Name {
        match code.part {
            Part::Body => self.member_handle(code.member),
            part => format!("{}{}", self.member_handle(code.member), suffix(part)).into(),
        }
    }

    /// The code's handle without anything that depends on which other files were read.
    pub fn title(&self, code: CodeId) -> Name {
        let owner = self.full_name(self.owner(code.member));
        let member = self.member_text(code.member, Style::Short);
        format!("{owner}.{member}{}", suffix(code.part)).into()
    }

    /// The type as it stands in a handle.
    pub fn display(&self, ty: &Ty) -> String {
        let mut text = String::new();
        self.write_type(&mut text, ty, Style::Full);
        text
    }

    pub fn type_by_handle(&self, handle: &str) -> Option<TypeId> {
        let full_name = handle.split('@').next()?;
        let name = full_name.rsplit(['.', '+']).next()?.split('`').next()?;
        self.types_named(name)
            .iter()
            .copied()
            .find(|&id| &**self.type_handle(id) == handle)
    }

    /// The catalogue's type of this handle, such as ``System.Span`1``.
    pub fn catalogue_type(&self, handle: &str) -> Option<TypeId> {
        self.type_by_handle(handle)
            .filter(|&id| self.definition(id).is_catalogue)
    }

    pub fn member_by_handle(&self, handle: &str) -> Option<MemberId> {
        let head = handle.split(['(', ' ', '#']).next()?;
        let (owner, _) = head.rsplit_once('.')?;
        let owner = owner.trim_end_matches('.');
        let name = head[owner.len() + 1..].split('`').next()?;
        let mut named = self
            .members_named(self.type_by_handle(owner)?, name)
            .iter()
            .copied();
        named.find(|&member| &*self.member_handle(member) == handle)
    }

    pub fn code_by_handle(&self, handle: &str) -> Option<CodeId> {
        SUFFIXES.iter().find_map(|&(part, suffix)| {
            let member = self.member_by_handle(handle.strip_suffix(suffix)?)?;
            Some(CodeId { member, part })
        })
    }

    /// The dotted name. That of the global namespace is empty.
    pub(super) fn namespace_name(&self, id: NamespaceId) -> String {
        let around = std::iter::successors(Some(id), |&id| self.namespace(id).parent);
        let mut names: Vec<_> = around.map(|id| &*self.namespace(id).name).collect();
        names.pop();
        names.reverse();
        names.join(".")
    }

    fn full_name(&self, id: TypeId) -> String {
        let definition = self.definition(id);
        let (mut name, separator) = match definition.outer {
            Some(outer) => (self.full_name(outer), '+'),
            None => (self.namespace_name(definition.namespace), '.'),
        };
        if !name.is_empty() {
            name.push(separator);
        }
        name.push_str(&definition.name);
        if definition.arity > 0 {
            let _ = write!(name, "`{}", definition.arity);
        }
        name
    }

    fn member_text(&self, id: MemberId, style: Style) -> String {
        let member = self.member(id);
        let mut text = self.name(id).to_owned();
        if matches!(member.kind, MemberKind::Field | MemberKind::EnumValue) {
            return text;
        }
        let signature = self.signature(id);
        if signature.n_type_parameters > 0 {
            let _ = write!(text, "`{}", signature.n_type_parameters);
        }
        if !member.parameters.is_empty() || !signature.parameters.is_empty() {
            write_list(
                &mut text,
                ['(', ')'],
                &signature.parameters,
                |text, parameter| {
                    text.push_str(match parameter.ref_kind {
                        RefKind::Value => "",
                        RefKind::Ref => "ref ",
                        RefKind::Out => "out ",
                        RefKind::In => "in ",
                    });
                    self.write_type(text, &parameter.ty, style);
                },
            );
        }
        if member.kind == MemberKind::Conversion {
            text.push_str(" to ");
            self.write_type(&mut text, &signature.result, style);
        }
        if member.is(Modifiers::CHECKED) {
            text.push_str(" checked");
        }
        if let Some(interface) = &signature.interface {
            text.push_str(" of ");
            self.write_type(&mut text, interface, style);
        }
        text
    }

    fn write_type(&self, text: &mut String, ty: &Ty, style: Style) {
        let write_arguments = |text: &mut String, arguments: &[Ty]| {
            if !arguments.is_empty() {
                write_list(text, ['<', '>'], arguments, |text, ty| {
                    self.write_type(text, ty, style)
                });
            }
        };
        match ty {
            Ty::Unknown => text.push_str("dynamic"),
            Ty::Void => text.push_str("void"),
            Ty::Primitive(primitive) => text.push_str(primitive.keyword()),
            Ty::Named(id, arguments) if style == Style::Short => {
                let definition = self.definition(*id);
                text.push_str(&definition.name);
                write_arguments(
                    text,
                    &arguments[arguments.len().saturating_sub(definition.arity.into())..],
                );
            }
            Ty::Named(id, arguments) => {
                text.push_str(self.type_handle(*id));
                write_arguments(text, arguments);
            }
            Ty::Unresolved(name, arguments) => {
                text.push_str(name);
                write_arguments(text, arguments);
            }
            Ty::Array(element, rank) => {
                self.write_type(text, element, style);
                write_list(text, ['[', ']'], 0..*rank, |_, _| {});
            }
            Ty::Pointer(target) => {
                self.write_type(text, target, style);
                text.push('*');
            }
            Ty::Nullable(value) => {
                self.write_type(text, value, style);
                if style == Style::Full || matches!(**value, Ty::Primitive(_)) {
                    text.push('?');
                }
            }
            Ty::Tuple(items) => write_list(text, ['(', ')'], items.iter(), |text, item| {
                self.write_type(text, &item.0, style)
            }),
            Ty::TypeParameter(..) | Ty::MethodParameter(..) => {
                text.push_str(self.parameter_name(ty).unwrap_or("?"))
            }
        }
    }
}

fn suffix(part: Part) -> &'static str {
    let entry = SUFFIXES.iter().find(|entry| entry.0 == part);
    entry.map_or("", |entry| entry.1)
}

fn write_list<T>(
    text: &mut String,
    [open, close]: [char; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut String, T),
) {
    text.push(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        write(text, item);
    }
    text.push(close);
}
