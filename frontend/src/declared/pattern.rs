//! The key of a contract: which methods it is about.

use crate::symbols::Primitive;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    /// The end of the dotted name of the type.
    owner: Vec<String>,
    pub name: String,
    /// The parameter types of one overload, as [`plain_type`] writes them.
    parameters: Option<Vec<String>>,
}

/// What is known of the method that a call names.
#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    /// The handle of its type, and its own.
    Declared { owner: &'a str, handle: &'a str },
    /// Its type's simple name, which may be empty, and the number of arguments.
    Undeclared { owner: &'a str, n_arguments: usize },
}

impl Pattern {
    pub fn parse(key: &str) -> Option<Self> {
        let (path, parameters) = match key.split_once('(') {
            Some((path, rest)) => (path, Some(plain_types(rest.trim_end().strip_suffix(')')?))),
            None => (key, None),
        };
        let mut owner: Vec<String> = path.trim().split('.').map(str::to_owned).collect();
        if !owner.iter().all(|part| is_identifier(part)) {
            return None;
        }
        let name = owner.pop()?;
        Some(Self {
            owner,
            name,
            parameters,
        })
    }

    /// Whether it matches a callee that has its name.
    pub fn matches(&self, callee: Callee<'_>) -> bool {
        let mut parameters = self.parameters.iter();
        match callee {
            Callee::Declared { owner, handle } => {
                let owner = owner.split('@').next().unwrap_or(owner);
                let mut parts = owner.rsplit(['.', '+']).map(|part| part.split('`').next());
                let list = handle
                    .split_once('(')
                    .and_then(|(_, rest)| rest.rsplit_once(')'));
                self.owner
                    .iter()
                    .rev()
                    .all(|part| parts.next() == Some(Some(part)))
                    && parameters
                        .all(|wanted| list.is_some_and(|(list, _)| plain_types(list) == *wanted))
            }
            Callee::Undeclared { owner, n_arguments } => {
                self.owner.last().is_none_or(|last| last == owner)
                    && parameters.all(|wanted| wanted.len() == n_arguments)
            }
        }
    }

    /// Of two patterns that match, the one with the greater rank is used.
    pub fn rank(&self) -> (bool, usize) {
        (self.parameters.is_some(), self.owner.len())
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Splits a parameter list, and drops the type arguments.
fn plain_types(list: &str) -> Vec<String> {
    let mut depth = 0;
    let outermost = list.chars().filter(|&c| {
        let was_outside = depth == 0;
        depth += i32::from("<[(".contains(c)) - i32::from(">])".contains(c));
        was_outside && c != '<'
    });
    let outermost: String = outermost.collect();
    outermost
        .split(',')
        .filter(|item| !item.trim().is_empty())
        .map(plain_type)
        .collect()
}

/// Writes `ref System.Int32` and `ref int` alike.
fn plain_type(text: &str) -> String {
    let (modifier, ty) = text.trim().split_once(' ').unwrap_or(("", text.trim()));
    let (name, suffix) = ty
        .trim()
        .split_at(ty.trim().find(['[', '?', '*']).unwrap_or(ty.trim().len()));
    let simple = name
        .rsplit(['.', '+'])
        .next()
        .and_then(|name| name.split(['`', '@']).next())
        .unwrap_or(name);
    let simple = Primitive::from_keyword(simple).map_or(simple, |primitive| primitive.name());
    format!("{modifier} {simple}{}", suffix.replace('?', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_matches_by_the_end_of_the_type_and_by_overload() {
        let owner = "Acme.Tree`1+Node";
        let handle = "Acme.Tree`1+Node.Read(ref int,System.Collections.Generic.Dictionary<string,int>,byte[])";
        for (key, matches) in [
            ("Read", true),
            ("Node.Read", true),
            ("Acme.Tree.Node.Read", true),
            ("Tree.Read", false),
            ("Other.Acme.Tree.Node.Read", false),
            (
                "Node.Read(ref System.Int32, Dictionary<string, int>, byte[])",
                true,
            ),
            ("Node.Read(ref int, Dictionary, Byte[])", true),
            ("Node.Read(int, Dictionary, byte[])", false),
            ("Node.Read(ref int, Dictionary, byte)", false),
            ("Node.Read()", false),
        ] {
            assert_eq!(
                Pattern::parse(key)
                    .unwrap()
                    .matches(Callee::Declared { owner, handle }),
                matches,
                "{key}"
            );
        }
    }
}
