//! Outlines the members of a type, those that it declares without saying so among them.

use super::declarations::{Head, Outliner, Place};
use super::tokens::Kind;
use super::{Member, MemberKind, Modifiers, Part, RareParts, TextRange, TypeKind};

impl Outliner<'_> {
    pub fn member(&mut self, head: Head, owner: u32, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let at = head.next;
        if tokens.text(at) == "extension"
            && let Some(next) = self.extension_block(at + 1, place)
        {
            return Some(next);
        }
        let mut member = self.new_member(MemberKind::Method, head, owner, at);
        let mut rare = place.extension.cloned().unwrap_or_default();
        let after_name = match tokens.text(at) {
            "~" => {
                member.kind = MemberKind::Finalizer;
                member.name = tokens.range(at + 1);
                at + 2
            }
            "implicit" | "explicit" => self.conversion(&mut member, at, place)?,
            _ if tokens.kind(at) == Kind::Word
                && tokens.kind(at + 1) == Kind::OpenParen
                && tokens.text(at) != "event" =>
            {
                member.kind = MemberKind::Constructor;
                at + 1
            }
            _ => self.type_and_name(&mut member, &mut rare, at, place)?,
        };
        let end = match (member.kind, tokens.kind(after_name)) {
            (MemberKind::Indexer, _) => {
                member.parameters = tokens.cover(after_name, tokens.after(after_name));
                self.accessors(&mut member, tokens.after(after_name), place)?
            }
            (_, Kind::OpenParen) => {
                let clauses = tokens.after(after_name);
                member.parameters = tokens.cover(after_name, clauses);
                if tokens.text(tokens.after_attributes(after_name + 1)) == "this" {
                    member.modifiers |= Modifiers::EXTENSION;
                }
                let (body, end) = self.body(clauses, place.end)?;
                let start = match tokens.text(clauses) {
                    ":" => clauses,
                    "where" => body,
                    _ => (clauses == body).then_some(body)?,
                };
                rare.constraints = tokens.cover(clauses, start);
                self.set_code(&mut member, Part::Body, start, end);
                end
            }
            (MemberKind::Method | MemberKind::Event, Kind::OpenBrace | Kind::Arrow) => {
                if member.kind == MemberKind::Method {
                    member.kind = MemberKind::Property;
                }
                self.accessors(&mut member, after_name, place)?
            }
            (MemberKind::Method | MemberKind::Event, _) => {
                return self.fields(member, after_name - 1, place);
            }
            _ => return None,
        };
        if place.extension.is_some() && !member.is(Modifiers::STATIC) {
            member.modifiers |= Modifiers::STATIC | Modifiers::EXTENSION;
        }
        if place.extension.is_some() || member.arity > 0 || member.is(Modifiers::EXPLICIT) {
            member.rare = Some(Box::new(rare));
        }
        Some(self.add(member, end))
    }

    pub fn new_member(&self, kind: MemberKind, head: Head, owner: u32, name: usize) -> Member {
        let mut modifiers = head.modifiers;
        if !head.has_access() {
            modifiers |= self.default_access(owner);
        }
        Member {
            kind,
            modifiers,
            arity: 0,
            owner,
            name: self.tokens.range(name),
            whole: self.tokens.range(head.start),
            result: TextRange::default(),
            parameters: TextRange::default(),
            code: Default::default(),
            rare: None,
        }
    }

    /// Adds a member that ends before this token, and gives the token back.
    pub fn add(&mut self, mut member: Member, end: usize) -> usize {
        member.whole.end = self.tokens.range(end - 1).end;
        let is_bound = Modifiers::STATIC | Modifiers::PRIVATE | Modifiers::SEALED;
        if self.outline.types[member.owner as usize].kind == TypeKind::Interface
            && !member.is(is_bound)
        {
            let has_body = member.parts().next().is_some();
            member.modifiers |= if has_body {
                Modifiers::VIRTUAL
            } else {
                Modifiers::ABSTRACT
            };
        }
        self.outline.members.push(member);
        end
    }

    fn extension_block(&mut self, at: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let receiver = tokens.after_type_arguments(at);
        let owner = &self.outline.types[place.owner? as usize];
        if tokens.kind(receiver) != Kind::OpenParen || owner.name_in(tokens.source) == "extension" {
            return None;
        }
        let (body, end) = self.body(receiver, place.end)?;
        let block = RareParts {
            block_type_parameters: tokens.cover(at, receiver),
            receiver: tokens.cover(receiver, tokens.after(receiver)),
            ..RareParts::default()
        };
        let inside = Place {
            extension: Some(&block),
            depth: place.depth + 1,
            end: end - 1,
            ..place
        };
        self.declarations(body + 1, inside);
        Some(end)
    }

    fn conversion(&self, member: &mut Member, at: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let keyword = tokens.find(at, place.end, |at| {
            matches!(tokens.text(at), "operator" | "(" | ";")
        });
        let result = self.after_checked(member, keyword + 1);
        let end = tokens.after_type(result)?;
        member.kind = MemberKind::Conversion;
        member.result = tokens.cover(result, end);
        Some(end)
    }

    fn after_checked(&self, member: &mut Member, at: usize) -> usize {
        if self.tokens.text(at) != "checked" {
            return at;
        }
        member.modifiers |= Modifiers::CHECKED;
        at + 1
    }

    /// Reads `T Name<U>`, `T IFace.this`, `event T Name` or `T operator +`.
    fn type_and_name(
        &self,
        member: &mut Member,
        rare: &mut RareParts,
        mut result: usize,
        place: Place,
    ) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.text(result) == "event" {
            member.kind = MemberKind::Event;
            result += 1;
        }
        let first = tokens.after_type(result)?;
        member.result = tokens.cover(result, first);
        let mut name = first;
        let mut end = tokens.after_type_arguments(name + 1);
        while tokens.kind(end) == Kind::Dot {
            member.modifiers |= Modifiers::EXPLICIT;
            rare.interface = tokens.cover(first, end);
            name = end + 1;
            end = tokens.after_type_arguments(name + 1);
        }
        member.name = tokens.range(name);
        match tokens.text(name) {
            "this" => member.kind = MemberKind::Indexer,
            "operator" => {
                let symbol = self.after_checked(member, name + 1);
                end = tokens.find(symbol, place.end.min(symbol + 3), |at| {
                    tokens.kind(at) == Kind::OpenParen
                });
                member.kind = MemberKind::Operator;
                member.name = tokens.cover(symbol, end);
            }
            _ => {
                member.arity = self.arity(name + 1, end);
                rare.type_parameters = tokens.cover(name + 1, end);
            }
        }
        (tokens.kind(name) == Kind::Word && !member.name.is_empty()).then_some(end)
    }

    /// The start and end of the next `{ ... }`, `=> ...;` or `;`.
    fn body(&self, from: usize, to: usize) -> Option<(usize, usize)> {
        let tokens = self.tokens;
        let start = tokens.find(from, to, |at| {
            matches!(
                tokens.kind(at),
                Kind::OpenBrace | Kind::Arrow | Kind::Semicolon
            )
        });
        let last = match tokens.kind(start) {
            Kind::Arrow => self.semicolon(start, to),
            _ => start,
        };
        (last < to).then(|| (start, tokens.after(last)))
    }

    fn semicolon(&self, from: usize, to: usize) -> usize {
        self.tokens
            .find(from, to, |at| self.tokens.kind(at) == Kind::Semicolon)
    }

    fn set_code(&self, member: &mut Member, part: Part, from: usize, to: usize) {
        if self.tokens.kind(from) != Kind::Semicolon {
            member.code[part.slot()] = self.tokens.cover(from, to);
        }
    }

    fn accessors(&self, member: &mut Member, open: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let (start, end) = self.body(open, place.end).filter(|body| body.0 == open)?;
        if tokens.kind(start) == Kind::Arrow {
            member.modifiers |= Modifiers::GET;
            self.set_code(member, Part::Getter, start, end);
            return Some(end);
        }
        let mut at = start + 1;
        while at < end - 1 {
            let head = self.head(at);
            let (part, modifiers) = match tokens.text(head.next) {
                "get" => (Part::Getter, Modifiers::GET),
                "set" | "init" => (Part::Setter, Modifiers::SET),
                "add" => (Part::Getter, Modifiers::NONE),
                "remove" => (Part::Setter, Modifiers::NONE),
                _ => return None,
            };
            member.modifiers |= modifiers;
            if part == Part::Setter && head.modifiers.has(Modifiers::PRIVATE) {
                member.modifiers |= Modifiers::PRIVATE_SET;
            }
            let (body, next) = self.body(head.next, end - 1)?;
            self.set_code(member, part, body, next);
            at = next;
        }
        if tokens.kind(end) != Kind::Assign {
            return Some(end);
        }
        let last = self.semicolon(end, place.end);
        self.set_code(member, Part::Initializer, end + 1, last);
        (last < place.end).then_some(last + 1)
    }

    /// Adds one member for each name of `T a = 1, b;`.
    fn fields(&mut self, mut shared: Member, mut name: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let follows_name = |at| {
            matches!(
                tokens.kind(at),
                Kind::Assign | Kind::Comma | Kind::Semicolon | Kind::OpenBracket
            )
        };
        if !follows_name(name + 1) || shared.arity > 0 {
            return None;
        }
        if shared.kind == MemberKind::Method {
            shared.kind = MemberKind::Field;
        }
        let last = self.semicolon(name, place.end);
        for (_, end) in tokens.items(name, last) {
            // The commas of `orderby a, b` start no declarator.
            if end < last && !follows_name(end + 2) {
                continue;
            }
            let mut field = Member {
                name: tokens.range(name),
                ..shared.clone()
            };
            if tokens.kind(name + 1) == Kind::Assign {
                self.set_code(&mut field, Part::Initializer, name + 2, end);
            }
            name = self.add(field, end) + 1;
        }
        (last < place.end).then_some(last + 1)
    }

    /// A public member that has no modifiers of its own.
    fn implied(
        &self,
        kind: MemberKind,
        modifiers: Modifiers,
        owner: u32,
        start: usize,
        name: usize,
    ) -> Member {
        let head = Head {
            start,
            modifiers: modifiers | Modifiers::PUBLIC,
            next: name,
        };
        self.new_member(kind, head, owner, name)
    }

    pub fn enum_values(&mut self, owner: u32, open: usize) {
        let tokens = self.tokens;
        for (start, end) in tokens.items_in(open) {
            let name = tokens.after_attributes(start);
            let modifiers = Modifiers::CONST | Modifiers::STATIC;
            let mut value = self.implied(MemberKind::EnumValue, modifiers, owner, start, name);
            if tokens.kind(name + 1) == Kind::Assign {
                self.set_code(&mut value, Part::Initializer, name + 2, end);
            }
            if tokens.kind(name) == Kind::Word {
                self.add(value, end);
            }
        }
    }

    pub fn invoke_method(&mut self, owner: u32, result: Head, name: usize, parameters: usize) {
        let tokens = self.tokens;
        let mut invoke = self.implied(
            MemberKind::Method,
            result.modifiers,
            owner,
            result.start,
            name,
        );
        invoke.name.end = invoke.name.start;
        invoke.result = tokens.cover(result.next, name);
        invoke.parameters = tokens.cover(parameters, tokens.after(parameters));
        self.add(invoke, tokens.after(parameters));
    }

    /// Its code is the argument list that it hands to its base class.
    pub fn primary_constructor(&mut self, owner: u32, name: usize, parameters: usize) {
        let tokens = self.tokens;
        let mut constructor = self.implied(
            MemberKind::Constructor,
            Modifiers::PRIMARY,
            owner,
            name,
            name,
        );
        let mut end = tokens.after(parameters);
        constructor.parameters = tokens.cover(parameters, end);
        if tokens.kind(end) == Kind::Colon
            && let Some(arguments) = tokens.after_type(end + 1)
            && tokens.kind(arguments) == Kind::OpenParen
        {
            end = tokens.after(arguments);
            self.set_code(&mut constructor, Part::Body, arguments, end);
        }
        self.add(constructor, end);
    }

    /// One property for each parameter of a record. The symbol table drops those that a member
    /// of the same name stands for.
    pub fn positional_properties(&mut self, owner: u32, parameters: usize) {
        let tokens = self.tokens;
        let modifiers = Modifiers::PRIMARY | Modifiers::GET | Modifiers::SET;
        for (start, end) in tokens.items_in(parameters) {
            let parameter = tokens.parameter(start, end);
            let mut property = self.implied(
                MemberKind::Property,
                modifiers,
                owner,
                start,
                parameter.name,
            );
            property.result = tokens.cover(parameter.ty, parameter.name);
            self.add(property, end);
        }
    }
}
