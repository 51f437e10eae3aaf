//! `findings.json`: what a run says, and what the gate holds against the certificates.

use serde::{Deserialize, Serialize};

/// Why a loop or recursion is neither `stall` nor `progress`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It is in text that `#if` leaves out.
    InactiveCode,
    /// Its method did not parse.
    SyntaxError,
    /// Its method is past a limit on size or nesting.
    TooLarge,
    /// It has no exit, so it is meant to run for ever.
    NoExit,
    /// It waits for another thread, a clock or its consumer.
    Waiting,
    /// An exit test depends on code or values that the facts do not describe.
    OpaqueGuard,
    /// Outside code can reach what controls it.
    OpaqueMutation,
    /// It repeats only for a special value that nothing suggests it gets.
    NeedsCoincidence,
    /// It repeats only from a state that its callers or constructors may rule out.
    ImplausibleEntry,
    /// The search used up its steps.
    SearchBudget,
    /// The search found no cycle, and the prover no measure.
    NoMeasure,
    /// The kernel rejected the search's certificate.
    InternalError,
}
