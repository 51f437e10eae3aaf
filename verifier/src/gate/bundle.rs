//! Reads a bundle, and holds its parts against each other so that a dropped finding shows.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use prg_schema::report::{
    DERIVATIONS_FOLDER, FINDINGS_FILE, REPORT_SCHEMA, RunStatus, SARIF_FILE, UNFINISHED_FOLDER,
    Verdict,
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{Fault, Finding, Report, require, sarif};
use crate::{Status, files};

pub struct Bundle<'a> {
    root: &'a Path,
    pub report: Report,
}

#[derive(Deserialize)]
struct Version {
    schema: String,
}

impl<'a> Bundle<'a> {
    pub fn read(root: &'a Path) -> Result<Self, Fault> {
        let is_whole = root.join(UNFINISHED_FOLDER).symlink_metadata().is_err();
        require(is_whole, "the run that writes it has not finished")?;
        let Version { schema } = read_json(root, FINDINGS_FILE)?;
        if schema != REPORT_SCHEMA {
            return Err((Status::Unsupported, format!("unknown schema {schema}")));
        }
        read_json(root, FINDINGS_FILE).map(|report| Self { root, report })
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.report.findings.iter().chain(&self.report.suppressed)
    }

    pub fn faults(&self) -> Vec<Fault> {
        let status = self.report.status;
        let checks = [
            require(status != RunStatus::Incomplete, "the run was incomplete"),
            require(status != RunStatus::Disabled, "the analysis was disabled"),
            read_json(self.root, SARIF_FILE).and_then(|log| sarif::check(&log, self)),
            self.check_lists(),
            self.check_no_orphan(),
        ];
        checks.into_iter().filter_map(Result::err).collect()
    }

    fn check_lists(&self) -> Result<(), Fault> {
        let mut found = BTreeSet::new();
        for (index, finding) in self.findings().enumerate() {
            let is_live = index < self.report.findings.len();
            let agrees = is_live == finding.standing.suppression.is_none();
            require(agrees, "a suppression and its reason do not match")?;
            let is_new = found.insert(Some(&finding.claim.fingerprint));
            require(is_new, "two findings have one fingerprint")?;
        }
        let listings = self.report.loops.iter().chain(&self.report.recursions);
        let stalls = listings.filter(|listing| listing.verdict == Verdict::Stall);
        let listed: BTreeSet<_> = stalls.map(|listing| listing.finding.as_ref()).collect();
        require(listed == found, "the findings are not the listed stalls")
    }

    fn check_no_orphan(&self) -> Result<(), Fault> {
        let derivations = self.findings().flat_map(|finding| &finding.derivation);
        let named: BTreeSet<_> = derivations.map(|it| &it.artifact).collect();
        let entries = match fs::read_dir(self.root.join(DERIVATIONS_FOLDER)) {
            // Archives and artifact stores drop an empty folder.
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            entries => entries.map_err(unreadable(DERIVATIONS_FOLDER))?,
        };
        for entry in entries {
            let name = entry.map_err(unreadable(DERIVATIONS_FOLDER))?.file_name();
            let artifact = format!("{DERIVATIONS_FOLDER}/{}", name.display());
            if artifact.contains("/blake3-") && artifact.ends_with(".cbor") {
                let fault = format!("no finding names {artifact}");
                require(named.contains(&artifact), &fault)?;
            }
        }
        Ok(())
    }
}

fn read_json<T: DeserializeOwned>(root: &Path, name: &str) -> Result<T, Fault> {
    let text = files::inside(root, name).and_then(fs::read_to_string);
    let value = text.and_then(|text| Ok(serde_json::from_str(&text)?));
    value.map_err(unreadable(name))
}

pub fn unreadable(name: &str) -> impl Fn(io::Error) -> Fault {
    move |error| match error.kind() {
        ErrorKind::NotFound => (Status::MissingArtifact, format!("{name} is missing")),
        _ => (Status::Invalid, format!("{name}: {error}")),
    }
}
