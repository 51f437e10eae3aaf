//! The key of a contract: which methods it is about.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    /// The end of the dotted name of the type.
    pub owner: Vec<String>,
    pub name: String,
    /// The parameter types of one overload.
    pub parameters: Option<Vec<String>>,
}

impl Pattern {
    pub fn parse(key: &str) -> Option<Self> {
        let (path, parameters) = match key.split_once('(') {
            Some((path, rest)) => (path, Some(split_list(rest.trim_end().strip_suffix(')')?))),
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
}

pub(super) fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Splits at the commas that are not in brackets.
fn split_list(list: &str) -> Vec<String> {
    let mut depth = 0;
    let items = list.split(|c| {
        depth += i32::from("<[(".contains(c)) - i32::from(">])".contains(c));
        c == ',' && depth == 0
    });
    items
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}
