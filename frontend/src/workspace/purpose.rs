//! Tells the code that a product ships from the code that tries it out, by the folders that hold it.

use std::path::Path;

const TRIAL_WORDS: [&str; 2] = ["test", "benchmark"];

/// Whether a folder on this path is named for tests or benchmarks: `test`, `Acme.Tests`,
/// `UnitTests`. The path starts below the input, so that what a user names is never left out.
pub(super) fn is_trial(below_input: &Path) -> bool {
    let folders = below_input.parent().into_iter().flat_map(Path::iter);
    let mut names = folders.flat_map(|it| it.to_str().unwrap_or_default().split(['.', '-', '_']));
    names.any(|name| {
        let last_capital = name
            .rfind(char::is_uppercase)
            .filter(|_| name.contains(char::is_lowercase));
        let last_word = &name[last_capital.unwrap_or(0)..];
        let singular = last_word.strip_suffix(['s', 'S']).unwrap_or(last_word);
        TRIAL_WORDS
            .iter()
            .any(|word| singular.eq_ignore_ascii_case(word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_last_word_of_a_folder_counts() {
        for (path, expected) in [
            ("test/A.cs", true),
            ("TESTS/A.cs", true),
            ("src/Acme.Tests.Unit/A.cs", true),
            ("src/UnitTests/A.cs", true),
            ("benchmarks/A.cs", true),
            ("samples/Player/A.cs", false),
            ("src/ParserTests.cs", false),
            ("src/Latest/A.cs", false),
            ("src/TestRunner/A.cs", false),
        ] {
            assert_eq!(is_trial(Path::new(path)), expected, "{path}");
        }
    }
}
