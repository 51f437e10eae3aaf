//! The ingest gate: replays a bundle's certificates, and believes nothing else that it says.

mod bundle;
mod own_audit;
mod sarif;

use std::collections::BTreeSet;
use std::path::Path;
use std::{panic, thread};

use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::report::{self, Derivation, FACTS_FILE};

use crate::{Audit, FactsIndex, Status, files};
use bundle::{Bundle, unreadable};

type Report = report::Report<Option<Derivation>>;
type Finding = report::Finding<Option<Derivation>>;

/// A state other than `verified`, with its reason.
pub type Fault = (Status, String);

#[derive(Default)]
pub struct Outcome {
    /// The live findings, then the suppressed ones.
    pub findings: Vec<(Finding, Result<Replayed, Fault>)>,
    /// What is wrong with the bundle as a whole.
    pub faults: Vec<Fault>,
}

/// What is kept of a finding's verification.
pub struct Replayed {
    /// The head state and the assumptions.
    evidence: Vec<String>,
    methods: Vec<Name>,
}

impl Outcome {
    /// Checks the bundle in the canonical folder `root`.
    pub fn of(root: &Path, audit: &mut Audit) -> Self {
        let mut outcome = Self::default();
        if let Err(fault) = outcome.check(root, audit) {
            outcome.faults.push(fault);
        }
        outcome
    }

    /// The gravest state of the bundle and its findings.
    pub fn status(&self) -> Status {
        let findings = self.findings.iter().filter_map(|it| it.1.as_ref().err());
        let gravest = findings.chain(&self.faults).map(|fault| fault.0).max();
        gravest.unwrap_or(Status::Verified)
    }

    fn check(&mut self, root: &Path, audit: &mut Audit) -> Result<(), Fault> {
        let bundle = Bundle::read(root)?;
        let facts = files::inside(root, FACTS_FILE).and_then(FactsIndex::read);
        let facts = facts.map_err(unreadable(FACTS_FILE))?;
        let n_methods = audit.bundled.insert(facts).n_methods;

        let findings = Vec::from_iter(bundle.findings());
        let replay = |finding: &&Finding| replay(root, finding, audit);
        let n_threads = thread::available_parallelism().map_or(1, usize::from);
        let mut results = Vec::new();
        thread::scope(|scope| {
            let shares = findings.chunks(findings.len() / n_threads + 1);
            let threads = shares.map(|it| scope.spawn(|| Vec::from_iter(it.iter().map(replay))));
            let threads = Vec::from_iter(threads);
            self.faults = bundle.faults();
            for thread in threads {
                results.extend(thread.join().unwrap_or_else(|it| panic::resume_unwind(it)));
            }
        });

        // A dropped finding leaves its method behind in the bundle's facts.
        let cited = results.iter().flatten().flat_map(|it| &it.methods);
        let n_cited = BTreeSet::from_iter(cited).len();
        let holds = n_cited == n_methods || results.iter().any(Result::is_err);
        self.findings = findings.into_iter().cloned().zip(results).collect();
        require(holds, "facts.cbor holds a method that no finding cites")
    }
}

fn replay(root: &Path, finding: &Finding, audit: &Audit) -> Result<Replayed, Fault> {
    let Some(derivation @ Derivation { artifact, .. }) = &finding.derivation else {
        return Err((Status::Unverified, "it names no certificate".into()));
    };
    let mismatch = |fault| Err((Status::DigestMismatch, format!("{artifact} {fault}")));
    let bytes = files::inside(root, artifact).and_then(files::read_certificate);
    let bytes = bytes.map_err(unreadable(artifact))?;
    if Digest::of(&bytes) != derivation.certificate_digest {
        return mismatch("is another certificate");
    }
    let verified = audit.verify(&bytes);
    let verified = verified.map_err(|it| (it.error.status(), it.to_string()))?;
    if verified.derivation() != *derivation {
        return mismatch("has another name, version or digest");
    }
    let is_same = verified.claim() == finding.claim;
    require(is_same, "its certificate yields another finding")?;

    let (state, assumptions) = (verified.state(), verified.assumptions());
    let state = state.iter().map(|it| format!("state: {it}"));
    let assumptions = assumptions.iter().map(|it| format!("assumes: {it}"));
    let methods = &verified.body().facts.methods;
    Ok(Replayed {
        evidence: state.chain(assumptions).collect(),
        methods: methods.iter().map(|method| method.name.clone()).collect(),
    })
}

fn require(holds: bool, fault: &str) -> Result<(), Fault> {
    if holds {
        return Ok(());
    }
    Err((Status::Invalid, fault.to_owned()))
}
