//! MSBuild's `$(Property)` and `Condition`, as far as they need no build.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::paths::{on_disk, resolve};

const MAX_DEPTH: usize = 32;
/// The longest value of a property, so that one which doubles itself stays small.
const MAX_VALUE_BYTES: usize = 1 << 16;

/// Names ignore case, and an unset property is empty.
#[derive(Default)]
pub(super) struct Properties(FxHashMap<String, String>);

impl Properties {
    pub fn get(&self, name: &str) -> &str {
        self.0
            .get(&name.trim().to_ascii_lowercase())
            .map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.to_ascii_lowercase(), value.into());
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name).eq_ignore_ascii_case(value)
    }

    /// `None` if the text calls a function or lists items.
    pub fn expand(&self, mut text: &str) -> Option<String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("$(") {
            let (name, after) = rest.split_once(')')?;
            if name.contains(['(', '.', '[']) || expanded.len() > MAX_VALUE_BYTES {
                return None;
            }
            expanded.extend([before, self.get(name)]);
            text = after;
        }
        expanded.push_str(text);
        (!expanded.contains("@(") && !expanded.contains("%(")).then_some(expanded)
    }

    /// `None` if that cannot be told.
    pub fn holds(&self, condition: &str, folder: &Path) -> Option<bool> {
        self.evaluate(condition, folder, 0)
    }

    fn evaluate(&self, text: &str, folder: &Path, depth: usize) -> Option<bool> {
        let text = text.trim();
        let evaluate = |text| self.evaluate(text, folder, depth + 1);
        if text.is_empty() || depth > MAX_DEPTH {
            return text.is_empty().then_some(true);
        }
        for (operator, decisive) in [("or", true), ("and", false)] {
            if let Some((left, right)) = split(text, operator) {
                let values = [evaluate(left), evaluate(right)];
                return if values.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    values[0].and(values[1])
                };
            }
        }
        for (operator, if_equal) in [("==", true), ("!=", false)] {
            if let Some((left, right)) = split(text, operator) {
                return Some(
                    self.value(left)?.eq_ignore_ascii_case(&self.value(right)?) == if_equal,
                );
            }
        }
        if let Some(rest) = text.strip_prefix('!') {
            return evaluate(rest).map(|value| !value);
        }
        match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some(("", inner)) => evaluate(inner),
            Some((function, path)) if function.trim().eq_ignore_ascii_case("exists") => {
                let path = self.value(path)?;
                Some(!path.is_empty() && on_disk(&resolve(folder, &path)).is_some())
            }
            _ => self.value(text)?.to_ascii_lowercase().parse().ok(),
        }
    }

    fn value(&self, text: &str) -> Option<String> {
        self.expand(text.trim().trim_matches('\''))
    }
}

/// Splits at the first operator that stands outside quotes and parentheses.
fn split<'a>(text: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let (mut depth, mut is_quoted) = (0, false);
    for (at, byte) in bytes.iter().enumerate() {
        let end = at + operator.len();
        match byte {
            b'\'' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth -= 1,
            _ if is_quoted || depth != 0 => {}
            _ if is_letter(at) && (is_letter(at.wrapping_sub(1)) || is_letter(end)) => {}
            _ if text
                .get(at..end)
                .is_some_and(|word| word.eq_ignore_ascii_case(operator)) =>
            {
                return Some((&text[..at], &text[end..]));
            }
            _ => {}
        }
    }
    None
}
