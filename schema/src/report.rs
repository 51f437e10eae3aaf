//! `findings.json`: what a run says, and what the gate holds against the certificates.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::facts::Name;
use crate::source::Span;

pub const REPORT_SCHEMA: &str = "own/progress-report/v1";

pub const FINDINGS_FILE: &str = "findings.json";
pub const SARIF_FILE: &str = "findings.sarif";
pub const FACTS_FILE: &str = "facts.cbor";
pub const DERIVATIONS_FOLDER: &str = "derivations";
/// Exists from the start of a run until its bundle is whole, so the gate refuses a failed run.
pub const UNFINISHED_FOLDER: &str = ".unfinished";
/// The key of a SARIF result's `partialFingerprints` that holds [`Claim::fingerprint`].
pub const SARIF_FINGERPRINT: &str = "ownProgress/v1";

/// Text for a SARIF message, in which `[x](y)` from the source would be shown as a link. A space
/// prevents that, where backslashes would change every message that holds an index.
pub fn sarif_text(text: &str) -> String {
    text.replace("](", "] (")
}

/// Every list is sorted by path, then by position. The gate reads `D` as optional, so that it can
/// name a finding that has no derivation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report<D = Derivation> {
    pub schema: String,
    pub status: RunStatus,
    pub coverage: Coverage,
    pub problems: Vec<Problem>,
    pub findings: Vec<Finding<D>>,
    /// The findings that the source suppresses. They have certificates like any other.
    pub suppressed: Vec<Finding<D>>,
    /// The skipped loops that were required to show progress.
    pub unproved: Vec<Unproved>,
    /// The entries of the baseline that no longer occur.
    pub fixed: Vec<BaselineEntry>,
    pub loops: Vec<Listing>,
    pub recursions: Vec<Listing>,
}

/// Only a complete run can say that a finding is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    Complete,
    /// Some input could not be read, or the kernel rejected a certificate.
    Incomplete,
    /// The OwnIR document has no progress block.
    Disabled,
}

/// How many files were analysed, and how many were left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub files: usize,
    /// Those of `files` that only served for resolution.
    pub generated: usize,
    pub left_out: Vec<LeftOut>,
}

/// How many files, and folders that were not entered, were left out for one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    pub cause: String,
    pub files: usize,
    pub folders: usize,
}

/// Something that kept the run from understanding its input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub path: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub severity: Severity,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Makes the run incomplete.
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding<D = Derivation> {
    #[serde(flatten)]
    pub claim: Claim,
    pub derivation: D,
    #[serde(flatten)]
    pub standing: Standing,
}

/// The part of a finding that its certificate alone determines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub rule: RuleId,
    pub path: Name,
    /// The loop's header, or the call that re-enters.
    #[serde(flatten)]
    pub span: Span,
    /// The title of the method that holds the head.
    pub method: Name,
    /// The measure that does not move, if the loop has one.
    pub resource: Option<Name>,
    pub message: String,
    pub fingerprint: String,
    pub flow: Vec<FlowStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum RuleId {
    /// A loop can repeat without progress.
    Prg001,
    /// A method can re-enter itself in the same state.
    Prg002,
    /// A loop was required to show progress and did not. No certificate has this rule.
    Prg003,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlowStep {
    pub path: Name,
    #[serde(flatten)]
    pub span: Span,
    /// How many calls lie between the head's frame and this step.
    pub depth: u32,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Derivation {
    pub schema: String,
    pub rule_vocab: String,
    /// `derivations/blake3-<hex>.cbor`, named after `certificate_digest`.
    pub artifact: String,
    /// The digest of the certificate's file.
    pub certificate_digest: Digest,
    pub facts_digest: Digest,
    pub conclusion_digest: Digest,
}

/// What the team has said about a result. It fails the run only if they have said nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// The reason that the source gives for suppressing it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suppression: Option<String>,
    /// Whether the baseline holds it. Absent in a run without a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_baseline: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unproved {
    pub rule: RuleId,
    pub path: Name,
    #[serde(flatten)]
    pub span: Span,
    pub method: Name,
    pub reason: SkipReason,
    pub message: String,
    pub fingerprint: String,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BaselineEntry {
    pub path: Name,
    pub method: Name,
    pub rule: RuleId,
    pub fingerprint: String,
}

/// The verdict of one loop or one recursive method.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub path: Name,
    pub line: u32,
    pub column: u32,
    /// `while`, `do`, `for`, `goto` or `recursion`.
    pub kind: Name,
    pub verdict: Verdict,
    /// Present if the verdict is `skipped`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<SkipReason>,
    /// If the verdict is `progress`, what moves towards a bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measure: Option<String>,
    /// What a `progress` verdict takes for granted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumes: Vec<String>,
    /// If the verdict is `stall`, the fingerprint of its finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Stall,
    Progress,
    Skipped,
}

/// Why a loop or recursion is neither `stall` nor `progress`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// It is in text that `#if` leaves out.
    InactiveCode,
    /// It is in a generated file, whose findings were not asked for.
    GeneratedCode,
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
    /// It can repeat, but no call of its method was found, and no other assembly can make one.
    UnusedCode,
    /// It can repeat, but it is in a test or benchmark, which makes its own input.
    TestCode,
    /// The search used up its steps.
    SearchBudget,
    /// The search found no cycle, and the prover no measure.
    NoMeasure,
    /// The kernel rejected the search's certificate.
    InternalError,
}

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Claim {
    /// The message with the tag from which OwnAudit reads the resource.
    pub fn tagged_message(&self) -> String {
        match &self.resource {
            Some(resource) => format!("{} [resource: {resource}]", self.message),
            None => self.message.clone(),
        }
    }
}

/// A path as SARIF's relative URI.
pub fn path_uri(path: &str) -> String {
    let mut uri = String::new();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
