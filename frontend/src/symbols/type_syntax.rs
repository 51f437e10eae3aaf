//! The one reader of type syntax, for declarations and for bodies.

use super::names::Context;
use super::table::GLOBAL;
use super::{FileId, MemberId, NamespaceOrType, Primitive, Symbols, Ty};
use crate::syntax::{Kind, TextRange, Tokens};

/// How deeply arguments, tuples, arrays and pointers may nest. A deeper type is unknown.
const MAX_DEPTH: usize = 32;

struct Reader<'a> {
    symbols: &'a Symbols,
    tokens: &'a Tokens<'a>,
    context: Context,
}

impl Symbols {
    /// Resolves type syntax, such as `List<int>[]`, as it is read in this member.
    pub fn resolve_type(&self, text: &str, within: MemberId) -> Ty {
        if let Some(primitive) = Primitive::from_keyword(text) {
            return Ty::Primitive(primitive);
        }
        self.read_type(&Tokens::of(text), 0, self.context(within))
    }

    /// The type that starts at this token.
    pub(super) fn read_type(&self, tokens: &Tokens, at: usize, context: Context) -> Ty {
        Reader {
            symbols: self,
            tokens,
            context,
        }
        .ty(at, 0)
    }

    pub(super) fn type_at(&self, file: FileId, range: TextRange, context: Context) -> Ty {
        self.read_type(&self.file(file).tokens(range), 0, context)
    }

    pub(super) fn read_namespace_or_type(
        &self,
        tokens: &Tokens,
        context: Context,
    ) -> NamespaceOrType {
        let reader = Reader {
            symbols: self,
            tokens,
            context,
        };
        match reader.name(0, 0) {
            (found @ NamespaceOrType::Namespace(_), _) => found,
            _ => NamespaceOrType::Type(reader.ty(0, 0)),
        }
    }
}

impl Reader<'_> {
    fn ty(&self, mut at: usize, depth: usize) -> Ty {
        let tokens = self.tokens;
        while matches!(tokens.text(at), "ref" | "readonly" | "scoped") {
            at += 1;
        }
        let (ty, next) = match (tokens.kind(at), tokens.text(at)) {
            _ if depth > MAX_DEPTH => return Ty::Unknown,
            (Kind::OpenParen, _) => (self.tuple(at, depth), tokens.after(at)),
            (Kind::Word, "delegate") => return Ty::Unknown,
            (Kind::Word, "void") => (Ty::Void, at + 1),
            (Kind::Word, "dynamic") => (Ty::Unknown, at + 1),
            (Kind::Word, word) => match Primitive::from_keyword(word) {
                Some(primitive) => (Ty::Primitive(primitive), at + 1),
                None => match self.name(at, depth) {
                    (NamespaceOrType::Type(ty), next) => (ty, next),
                    (NamespaceOrType::Namespace(_), next) => (
                        Ty::Unresolved(tokens.name(next - 1).into(), [].into()),
                        next,
                    ),
                },
            },
            _ => return Ty::Unknown,
        };
        self.suffixes(ty, next, depth)
    }

    fn suffixes(&self, ty: Ty, at: usize, depth: usize) -> Ty {
        let tokens = self.tokens;
        match tokens.kind(at) {
            _ if depth > MAX_DEPTH => Ty::Unknown,
            Kind::Question if self.symbols.is_value_type(&ty) == Some(true) => {
                self.suffixes(Ty::Nullable(ty.into()), at + 1, depth + 1)
            }
            Kind::Question => self.suffixes(ty, at + 1, depth + 1),
            Kind::Star => self.suffixes(Ty::Pointer(ty.into()), at + 1, depth + 1),
            Kind::OpenBracket => {
                let end = tokens.after_attributes(at);
                self.suffixes(self.arrays(ty, at, depth), end, depth + 1)
            }
            _ => ty,
        }
    }

    /// In `T[][,]` the first brackets are those of the outermost array.
    fn arrays(&self, element: Ty, open: usize, depth: usize) -> Ty {
        let tokens = self.tokens;
        if tokens.kind(open) != Kind::OpenBracket {
            return element;
        }
        if depth > MAX_DEPTH {
            return Ty::Unknown;
        }
        let next = tokens.after(open);
        let rank = tokens
            .items(open + 1, next)
            .count()
            .try_into()
            .unwrap_or(u8::MAX);
        Ty::Array(self.arrays(element, next, depth + 1).into(), rank)
    }

    fn tuple(&self, open: usize, depth: usize) -> Ty {
        let item = |(start, end)| {
            let name = self.tokens.after_type(start).filter(|&name| name < end);
            (
                self.ty(start, depth + 1),
                name.map(|name| self.tokens.name(name).into()),
            )
        };
        Ty::Tuple(self.tokens.items_in(open).map(item).collect())
    }

    /// Reads `A.B<C>.D`, and gives the token after it.
    fn name(&self, mut at: usize, depth: usize) -> (NamespaceOrType, usize) {
        let (symbols, tokens) = (self.symbols, self.tokens);
        let mut container = None;
        if tokens.text(at) == "global" && tokens.text(at + 1) == "::" {
            container = Some(NamespaceOrType::Namespace(GLOBAL));
            at += 2;
        }
        loop {
            let name = tokens.name(at);
            let next = tokens.after_type_arguments(at + 1);
            // The closing bracket ends the last item, so that `Map<,>` has two.
            let items = tokens.items(at + 2, next);
            let arguments: Vec<_> = items.map(|(start, _)| self.ty(start, depth + 1)).collect();
            let found = match &container {
                None => symbols.simple_name(name, &arguments, self.context),
                Some(container) => {
                    symbols.qualified_name(container, name, &arguments, self.context)
                }
            };
            let found = found.unwrap_or_else(|| {
                NamespaceOrType::Type(Ty::Unresolved(name.into(), arguments.into()))
            });
            if tokens.kind(next) != Kind::Dot || tokens.kind(next + 1) != Kind::Word {
                return (found, next);
            }
            (container, at) = (Some(found), next + 1);
        }
    }
}
