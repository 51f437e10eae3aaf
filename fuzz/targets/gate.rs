//! Replaces one file of the sound bundle at `$PRG_FUZZ_BUNDLE`. If the gate still passes, the
//! findings must be the same. An input's first byte chooses the file, and the rest is its content.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use prg_schema::report::{Claim, FACTS_FILE, FINDINGS_FILE, SARIF_FILE};
use prg_verifier::gate::Outcome;
use prg_verifier::{Audit, Status};

static BUNDLE: LazyLock<(PathBuf, Vec<Claim>)> = LazyLock::new(|| {
    let root = fs::canonicalize(env::var_os("PRG_FUZZ_BUNDLE").unwrap()).unwrap();
    let claims = accepted(&root).expect("the bundle is sound");
    (root, claims)
});

fn accepted(root: &Path) -> Option<Vec<Claim>> {
    let outcome = Outcome::of(root, &mut Audit::default());
    assert_eq!(
        outcome.accepted("bundle").is_some(),
        outcome.status() == Status::Verified
    );
    let is_verified = outcome.status() == Status::Verified;
    is_verified.then(|| {
        outcome
            .findings
            .into_iter()
            .map(|(finding, _)| finding.claim)
            .collect()
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (root, claims) = &*BUNDLE;
    let Some((choice, content)) = input.split_first() else {
        return;
    };
    let path = root.join([FINDINGS_FILE, SARIF_FILE, FACTS_FILE][usize::from(*choice) % 3]);
    let original = fs::read(&path).unwrap();
    fs::write(&path, content).unwrap();
    let found = accepted(root);
    fs::write(&path, original).unwrap();
    assert!(found.is_none_or(|found| found == *claims));
});
