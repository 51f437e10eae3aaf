//! Outlines namespaces, usings and types. Bodies are stepped over by their brackets.

use super::tokens::{Kind, Tokens};
use super::{
    MemberKind, Modifiers, Outline, Part, RareParts, ScopeDeclaration, TextRange, TypeDeclaration,
    TypeKind, Using,
};

/// How deeply namespaces and types may nest.
const MAX_NESTING: usize = 64;
/// After so many errors the rest of a file is given up, since each can cost a look at all of it.
const MAX_ERRORS: usize = 100;
const ACCESS: [Modifiers; 4] = [
    Modifiers::PUBLIC,
    Modifiers::PROTECTED,
    Modifiers::INTERNAL,
    Modifiers::PRIVATE,
];

pub(super) struct Outliner<'a> {
    pub tokens: &'a Tokens<'a>,
    pub outline: Outline,
    /// The type that holds the file's top-level statements.
    program: Option<u32>,
    n_errors: usize,
}

/// What a declaration stands in.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub scope: u32,
    pub owner: Option<u32>,
    pub extension: Option<&'p RareParts>,
    pub depth: usize,
    /// The token that ends it.
    pub end: usize,
}

/// The attributes and modifiers that a declaration starts with.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub start: usize,
    pub modifiers: Modifiers,
    /// The token after them.
    pub next: usize,
}

pub(super) fn outline_declarations(tokens: &Tokens) -> Outline {
    let mut outliner = Outliner {
        tokens,
        outline: Outline::default(),
        program: None,
        n_errors: 0,
    };
    outliner.outline.scopes.push(ScopeDeclaration::default());
    let file = Place {
        scope: 0,
        owner: None,
        extension: None,
        depth: 0,
        end: tokens.len(),
    };
    outliner.declarations(0, file);
    outliner.outline
}

impl Outliner<'_> {
    /// Reads all declarations of a place. After an error it goes on with the next one.
    pub fn declarations(&mut self, mut at: usize, place: Place) {
        while at < place.end && self.n_errors < MAX_ERRORS {
            let next = (place.depth <= MAX_NESTING).then(|| self.declaration(at, place));
            at = next.flatten().unwrap_or_else(|| {
                let offset = self.tokens.range(at).start;
                self.outline.first_error.get_or_insert(offset);
                self.n_errors += 1;
                self.after_statement(at, place.end)
            });
        }
    }

    fn after_statement(&self, at: usize, end: usize) -> usize {
        let is_last = |at| matches!(self.tokens.kind(at), Kind::Semicolon | Kind::OpenBrace);
        self.tokens.after(self.tokens.find(at, end, is_last))
    }

    /// Like all that follow, it gives the token after what it read, or `None` on an error.
    fn declaration(&mut self, at: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.kind(at) == Kind::Semicolon {
            return Some(at + 1);
        }
        if place.owner.is_none() {
            match (tokens.text(at), tokens.text(at + 1)) {
                ("[", "assembly" | "module") => return Some(tokens.after(at)),
                ("extern", "alias") => return Some(self.after_statement(at, place.end)),
                ("namespace", _) => return self.namespace(at + 1, place),
                ("using", _) | ("global", "using") => {
                    if let Some(next) = self.using(at, place) {
                        return Some(next);
                    }
                }
                _ => {}
            }
        }
        let head = self.head(at);
        match (self.type_keyword(head.next), place.owner) {
            (Some(keyword), _) => self.type_declaration(head, keyword, place),
            (None, Some(owner)) => self.member(head, owner, place),
            (None, None) if place.scope == 0 => self.top_level(head, place),
            (None, None) => None,
        }
    }

    fn namespace(&mut self, name: usize, place: Place) -> Option<usize> {
        let at = self.tokens.after_type(name)?;
        let (end, next) = match self.tokens.kind(at) {
            Kind::Semicolon => (place.end, place.end),
            Kind::OpenBrace => (self.tokens.after(at) - 1, self.tokens.after(at)),
            _ => return None,
        };
        let scope = self.outline.scopes.len() as u32;
        self.outline.scopes.push(ScopeDeclaration {
            parent: Some(place.scope),
            name: self.tokens.cover(name, at),
            usings: Vec::new(),
        });
        self.declarations(
            at + 1,
            Place {
                scope,
                end,
                depth: place.depth + 1,
                ..place
            },
        );
        Some(next)
    }

    fn using(&mut self, start: usize, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let is_global = tokens.text(start) == "global";
        let mut at = start + 1 + usize::from(is_global);
        let is_static = tokens.text(at) == "static";
        at += usize::from(is_static);
        at += usize::from(tokens.text(at) == "unsafe");
        let alias = (tokens.kind(at + 1) == Kind::Assign).then(|| tokens.range(at));
        match alias {
            Some(_) => at += 2,
            None if tokens.kind(at) != Kind::Word => return None,
            None => {}
        }
        let end = tokens
            .after_type(at)
            .filter(|&end| tokens.kind(end) == Kind::Semicolon)?;
        let using = Using {
            is_global,
            is_static,
            alias,
            target: tokens.cover(at, end),
        };
        self.outline.scopes[place.scope as usize].usings.push(using);
        Some(end + 1)
    }

    /// Statements outside any type. Members that were pasted there join the same class.
    fn top_level(&mut self, head: Head, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        let owner = *self.program.get_or_insert_with(|| {
            self.outline.types.push(TypeDeclaration {
                kind: TypeKind::Class,
                modifiers: Modifiers::PARTIAL,
                scope: 0,
                outer: None,
                name: TextRange::default(),
                arity: 0,
                attributes: TextRange::default(),
                type_parameters: TextRange::default(),
                bases: TextRange::default(),
                constraints: TextRange::default(),
                whole: tokens.cover(0, tokens.len()),
            });
            self.outline.types.len() as u32 - 1
        });
        if head.has_access() {
            return self.member(head, owner, place);
        }
        let mut end = self.after_statement(head.start, place.end);
        while end < place.end && !self.starts_declaration(end) {
            end = self.after_statement(end, place.end);
        }
        let head = Head {
            modifiers: Modifiers::STATIC,
            ..head
        };
        let mut main = self.new_member(MemberKind::TopLevel, head, owner, head.start);
        main.code[Part::Body.slot()] = tokens.cover(head.start, end);
        Some(self.add(main, end))
    }

    fn starts_declaration(&self, at: usize) -> bool {
        let head = self.head(at);
        head.has_access()
            || self.type_keyword(head.next).is_some()
            || self.tokens.text(at) == "namespace"
    }

    pub fn head(&self, start: usize) -> Head {
        let tokens = self.tokens;
        let mut modifiers = Modifiers::NONE;
        let mut next = tokens.after_attributes(start);
        while matches!(
            tokens.kind(next + 1),
            Kind::Word | Kind::OpenParen | Kind::Operator
        ) && let Some(modifier) = modifier(tokens.text(next))
        {
            modifiers |= modifier;
            next += 1;
        }
        if modifiers.has(Modifiers::PROTECTED) {
            modifiers = modifiers.without(Modifiers::PRIVATE);
        }
        Head {
            start,
            modifiers,
            next,
        }
    }

    /// The kind of type whose keywords start here, and the token after them.
    fn type_keyword(&self, at: usize) -> Option<(TypeKind, usize)> {
        let (kind, length) = match (self.tokens.text(at), self.tokens.text(at + 1)) {
            ("record", "class") => (TypeKind::Class, 2),
            ("record", "struct") => (TypeKind::Struct, 2),
            ("class" | "record", _) => (TypeKind::Class, 1),
            ("struct", _) => (TypeKind::Struct, 1),
            ("interface", _) => (TypeKind::Interface, 1),
            ("enum", _) => (TypeKind::Enum, 1),
            ("delegate", "(") => return Some((TypeKind::Delegate, at + 1)),
            ("delegate", _) => (TypeKind::Delegate, 1),
            _ => return None,
        };
        (self.tokens.kind(at + length) == Kind::Word).then_some((kind, at + length))
    }

    fn type_declaration(
        &mut self,
        head: Head,
        (kind, mut name): (TypeKind, usize),
        place: Place,
    ) -> Option<usize> {
        let tokens = self.tokens;
        let result = self.head(name);
        if kind == TypeKind::Delegate {
            name = tokens
                .after_type(result.next)
                .filter(|&at| tokens.kind(at) == Kind::Word)?;
        }
        let parameters = tokens.after_type_arguments(name + 1);
        let has_parameters = tokens.kind(parameters) == Kind::OpenParen;
        let colon = if has_parameters {
            tokens.after(parameters)
        } else {
            parameters
        };
        let body = tokens.find(colon, place.end, |at| {
            matches!(tokens.kind(at), Kind::OpenBrace | Kind::Semicolon)
        });
        let constraints = tokens.find(colon, body, |at| tokens.text(at) == "where");
        if body == place.end || (colon < constraints && tokens.kind(colon) != Kind::Colon) {
            return None;
        }
        let end = tokens.after(body);
        let mut modifiers = head.modifiers;
        if tokens.text(head.next) == "record" {
            modifiers |= Modifiers::RECORD;
        }
        if let Some(outer) = place
            .owner
            .filter(|_| !head.has_access() && !modifiers.has(Modifiers::PARTIAL))
        {
            modifiers |= self.default_access(outer);
        }
        let owner = self.outline.types.len() as u32;
        self.outline.types.push(TypeDeclaration {
            kind,
            modifiers,
            scope: place.scope,
            outer: place.owner,
            name: tokens.range(name),
            arity: self.arity(name + 1, parameters),
            attributes: tokens.cover(head.start, tokens.after_attributes(head.start)),
            type_parameters: tokens.cover(name + 1, parameters),
            bases: tokens.cover(colon + 1, constraints),
            constraints: tokens.cover(constraints, body),
            whole: tokens.cover(head.start, end),
        });
        match kind {
            TypeKind::Delegate => self.invoke_method(owner, result, name, parameters),
            TypeKind::Enum => self.enum_values(owner, body),
            _ => {
                if has_parameters {
                    self.primary_constructor(owner, name, parameters);
                }
                if has_parameters && modifiers.has(Modifiers::RECORD) {
                    self.positional_properties(owner, parameters);
                }
                let inside = Place {
                    owner: Some(owner),
                    extension: None,
                    depth: place.depth + 1,
                    end: end - 1,
                    ..place
                };
                self.declarations(body + 1, inside);
            }
        }
        Some(end)
    }

    pub fn default_access(&self, owner: u32) -> Modifiers {
        match self.outline.types[owner as usize].kind {
            TypeKind::Class | TypeKind::Struct => Modifiers::PRIVATE,
            _ => Modifiers::PUBLIC,
        }
    }

    /// The length of a list of type parameters, given with its brackets.
    pub fn arity(&self, from: usize, to: usize) -> u8 {
        let n_items = self.tokens.items(from + 1, to.saturating_sub(1)).count();
        n_items.try_into().unwrap_or(u8::MAX)
    }
}

impl Head {
    pub fn has_access(self) -> bool {
        ACCESS.iter().any(|&access| self.modifiers.has(access))
    }
}

fn modifier(word: &str) -> Option<Modifiers> {
    Some(match word {
        "public" => Modifiers::PUBLIC,
        "protected" => Modifiers::PROTECTED,
        "internal" => Modifiers::INTERNAL,
        "private" => Modifiers::PRIVATE,
        "static" => Modifiers::STATIC,
        "abstract" => Modifiers::ABSTRACT,
        "virtual" => Modifiers::VIRTUAL,
        "override" => Modifiers::OVERRIDE,
        "sealed" => Modifiers::SEALED,
        "readonly" => Modifiers::READONLY,
        "const" => Modifiers::CONST | Modifiers::STATIC,
        "volatile" => Modifiers::VOLATILE,
        "extern" => Modifiers::EXTERN,
        "async" => Modifiers::ASYNC,
        "partial" => Modifiers::PARTIAL,
        "ref" => Modifiers::REF,
        "fixed" => Modifiers::FIXED,
        "file" => Modifiers::FILE,
        "new" | "unsafe" | "required" => Modifiers::NONE,
        _ => return None,
    })
}
