//! The words and phrases that every view shares.

use std::borrow::Cow;

use prg_schema::report::SkipReason;
use serde::Serialize;

/// What a finding is. It is never called a proven bug.
pub const CLAIM: &str = "verified derivation over canonical facts";

/// The name that `findings.json` gives a verdict or a reason.
pub fn keyword(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

pub fn skip_cause(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::InactiveCode => "#if leaves it out, or control never reaches it",
        SkipReason::GeneratedCode => "it is in a generated file, so no stall was looked for",
        SkipReason::SyntaxError => "its method did not parse",
        SkipReason::TooLarge => "its method is past a limit on size or nesting",
        SkipReason::NoExit => "it has no exit, so it is taken to be meant to run for ever",
        SkipReason::Waiting => "it waits for another thread, a clock or its consumer",
        SkipReason::OpaqueGuard => "an exit test depends on code or values that are not modelled",
        SkipReason::OpaqueMutation => "outside code can reach what controls it",
        SkipReason::NeedsCoincidence => {
            "it repeats only for a special value that nothing suggests it gets"
        }
        SkipReason::ImplausibleEntry => {
            "it repeats only from a state that its callers or constructors may rule out"
        }
        SkipReason::UnusedCode => "it can repeat, but no call of its method was found",
        SkipReason::TestCode => {
            "it can repeat, but it is in a test or benchmark, which makes its own input"
        }
        SkipReason::SearchBudget => "the search used up its steps",
        SkipReason::NoMeasure => "neither a repeating state nor a measure was found",
        SkipReason::InternalError => "the kernel rejected the search's certificate",
    }
}

pub fn skip_remedy(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::InactiveCode => "name its symbols with --define",
        SkipReason::GeneratedCode => "pass --include-generated",
        SkipReason::SyntaxError => "mend the syntax, or choose an #if configuration that parses",
        SkipReason::TooLarge | SkipReason::SearchBudget => {
            "move the loop into a smaller method of its own"
        }
        SkipReason::NoExit | SkipReason::Waiting => {
            "if it is meant to end by itself, bound its passes with a counter"
        }
        SkipReason::OpaqueGuard | SkipReason::OpaqueMutation => {
            "analyse the callee's source too, or declare its contract in .owen-progress.json"
        }
        SkipReason::NeedsCoincidence | SkipReason::ImplausibleEntry => {
            "rule that state out with a test that throws or leaves the loop"
        }
        SkipReason::UnusedCode | SkipReason::TestCode => "pass --include-unused to see the cycle",
        SkipReason::NoMeasure => "bound its passes with a counter",
        SkipReason::InternalError => "report it, with the method's source",
    }
}

/// `1 loop`, `2 loops`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Replaces what could move a terminal's cursor, start a new line or reorder the text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        character.is_control() && character != '\t'
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(is_unsafe) {
        Cow::Owned(text.replace(is_unsafe, "\u{fffd}"))
    } else {
        Cow::Borrowed(text)
    }
}
