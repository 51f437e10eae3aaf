//! The ingest gate: replays a bundle's certificates, and believes nothing else that it says.

mod own_audit;
mod sarif;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::{fs, panic, thread};

use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::report::{
    self, DERIVATIONS_FOLDER, Derivation, FACTS_FILE, FINDINGS_FILE, REPORT_SCHEMA, RunStatus,
    SARIF_FILE, UNFINISHED_FOLDER, Verdict,
};
use serde::de::DeserializeOwned;

use crate::{Audit, FactsIndex, Status, files};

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

/// Checks the bundle in the canonical folder `root`.
pub fn check(root: &Path, audit: &mut Audit) -> Outcome {
    check_parts(root, audit).unwrap_or_else(|fault| Outcome {
        findings: vec![],
        faults: vec![fault],
    })
}

fn check_parts(root: &Path, audit: &mut Audit) -> Result<Outcome, Fault> {
    let is_finished = root.join(UNFINISHED_FOLDER).symlink_metadata().is_err();
    require(
        is_finished,
        "a run is writing this bundle, or did not finish it",
    )?;
    let report = read_report(root)?;
    let facts = files::inside(root, FACTS_FILE).and_then(FactsIndex::read);
    let n_methods = audit
        .bundled
        .insert(facts.map_err(unreadable(FACTS_FILE))?)
        .n_methods;

    let findings: Vec<_> = report.findings.iter().chain(&report.suppressed).collect();
    let (results, sarif) = thread::scope(|scope| {
        let n_threads = thread::available_parallelism().map_or(1, usize::from);
        let shares = findings
            .chunks(findings.len() / n_threads + 1)
            .map(|share| {
                scope.spawn(|| Vec::from_iter(share.iter().map(|it| replay(root, it, audit))))
            });
        let threads: Vec<_> = shares.collect();
        let sarif = read_json(root, SARIF_FILE).and_then(|log| sarif::check(&log, &report));
        let joined = threads
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        (Vec::from_iter(joined.flatten()), sarif)
    });

    // A dropped finding leaves its method behind in the bundle's facts.
    let cited: BTreeSet<_> = results
        .iter()
        .flatten()
        .flat_map(|it| &it.methods)
        .collect();
    let is_all_cited = cited.len() == n_methods || results.iter().any(Result::is_err);
    let checks = [
        require(
            report.status != RunStatus::Incomplete,
            "the run was incomplete",
        ),
        require(
            report.status != RunStatus::Disabled,
            "the analysis was disabled",
        ),
        sarif,
        check_lists(&report, &findings),
        check_no_orphan(root, &findings),
        require(
            is_all_cited,
            "facts.cbor holds a method that no finding cites",
        ),
    ];
    Ok(Outcome {
        findings: report
            .findings
            .into_iter()
            .chain(report.suppressed)
            .zip(results)
            .collect(),
        faults: checks.into_iter().filter_map(Result::err).collect(),
    })
}

fn read_report(root: &Path) -> Result<Report, Fault> {
    #[derive(serde::Deserialize)]
    struct Version {
        schema: String,
    }
    let Version { schema } = read_json(root, FINDINGS_FILE)?;
    if schema != REPORT_SCHEMA {
        return Err((
            Status::Unsupported,
            format!("this gate does not know schema {schema}"),
        ));
    }
    read_json(root, FINDINGS_FILE)
}

fn replay(root: &Path, finding: &Finding, audit: &Audit) -> Result<Replayed, Fault> {
    let Some(derivation @ Derivation { artifact, .. }) = &finding.derivation else {
        return Err((Status::Unverified, "it names no certificate".into()));
    };
    let bytes = files::inside(root, artifact).and_then(files::read_certificate);
    let bytes = bytes.map_err(unreadable(artifact))?;
    if Digest::of(&bytes) != derivation.certificate_digest {
        return Err((
            Status::DigestMismatch,
            format!("{artifact} is another certificate"),
        ));
    }
    let verified = audit
        .verify(&bytes)
        .map_err(|it| (it.error.status(), it.to_string()))?;
    if verified.derivation() != *derivation {
        return Err((
            Status::DigestMismatch,
            "its derivation is not its certificate's".into(),
        ));
    }
    require(
        verified.claim() == finding.claim,
        "it is not the finding that its certificate yields",
    )?;

    let state = verified
        .state()
        .into_iter()
        .map(|it| format!("state: {it}"));
    let assumptions = verified
        .assumptions()
        .iter()
        .map(|it| format!("assumes: {it}"));
    let methods = verified
        .body()
        .facts
        .methods
        .iter()
        .map(|method| method.name.clone());
    Ok(Replayed {
        evidence: state.chain(assumptions).collect(),
        methods: methods.collect(),
    })
}

fn check_lists(report: &Report, findings: &[&Finding]) -> Result<(), Fault> {
    let has_reason = |finding: &Finding| finding.standing.suppression.is_some();
    let agrees =
        report.suppressed.iter().all(has_reason) && !report.findings.iter().any(has_reason);
    require(
        agrees,
        "the suppressed findings are not those with a reason",
    )?;

    let found: BTreeSet<_> = findings
        .iter()
        .map(|it| Some(&it.claim.fingerprint))
        .collect();
    require(
        found.len() == findings.len(),
        "two findings have one fingerprint",
    )?;
    let listings = report.loops.iter().chain(&report.recursions);
    let stalls = listings.filter(|listing| listing.verdict == Verdict::Stall);
    let listed: BTreeSet<_> = stalls.map(|listing| listing.finding.as_ref()).collect();
    require(
        listed == found,
        "the findings are not those of the listed stalls",
    )
}

fn check_no_orphan(root: &Path, findings: &[&Finding]) -> Result<(), Fault> {
    let named: BTreeSet<_> = findings
        .iter()
        .flat_map(|it| &it.derivation)
        .map(|it| &it.artifact)
        .collect();
    let entries = match fs::read_dir(root.join(DERIVATIONS_FOLDER)) {
        // Archives and artifact stores drop an empty folder.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(unreadable(DERIVATIONS_FOLDER))?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    for name in names
        .collect::<io::Result<BTreeSet<_>>>()
        .map_err(unreadable(DERIVATIONS_FOLDER))?
    {
        let artifact = format!("{DERIVATIONS_FOLDER}/{name}");
        let is_orphan =
            name.starts_with("blake3-") && name.ends_with(".cbor") && !named.contains(&artifact);
        require(!is_orphan, &format!("no finding names {artifact}"))?;
    }
    Ok(())
}

fn read_json<T: DeserializeOwned>(root: &Path, name: &str) -> Result<T, Fault> {
    let text = files::inside(root, name).and_then(fs::read_to_string);
    text.and_then(|text| Ok(serde_json::from_str(&text)?))
        .map_err(unreadable(name))
}

fn unreadable(name: &str) -> impl Fn(io::Error) -> Fault {
    move |error| match error.kind() {
        ErrorKind::NotFound => (Status::MissingArtifact, format!("{name} is missing")),
        _ => (Status::Invalid, format!("{name}: {error}")),
    }
}

fn require(holds: bool, fault: &str) -> Result<(), Fault> {
    holds
        .then_some(())
        .ok_or_else(|| (Status::Invalid, fault.to_owned()))
}

impl Outcome {
    /// The gravest state of the bundle and its findings.
    pub fn status(&self) -> Status {
        let faults = self
            .findings
            .iter()
            .filter_map(|(_, result)| result.as_ref().err());
        faults
            .chain(&self.faults)
            .map(|fault| fault.0)
            .max()
            .unwrap_or(Status::Verified)
    }
}
