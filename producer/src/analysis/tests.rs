//! What no command line can provoke: a rejected certificate, and another order of lowering.

use std::path::Path;

use prg_frontend::ownir::OwnIrProgram;
use prg_frontend::{CSharpProgram, Options};
use prg_schema::report::{Report, RunStatus, SkipReason};

use super::{Subject, analyse};
use crate::input::{CSharp, OwnIr};
use crate::report::{Required, Results};

fn report(subject: &dyn Subject, members: impl Iterator<Item = usize>) -> Report {
    let analysis = analyse(subject, &members.collect::<Vec<_>>(), false, || {});
    Results::new(subject, &analysis, &Required::new(&[]).unwrap()).report
}

#[test]
fn a_rejected_certificate_is_an_error_and_never_a_finding() {
    let document = br#"{"ownir_version": 0, "module": "App", "progress_loops": [{
        "file": "A.cs", "line": 4, "body": [{"op": "continue"}],
        "guard": {"measure": "i", "relation": "<", "bound": 9, "direction": "increase"}}]}"#;
    let sound = OwnIrProgram::parse(document).unwrap();
    assert_eq!(report(&OwnIr::new(sound), 0..1).findings.len(), 1);

    // The search copies the side table into the certificate without reading it.
    let mut faulty = OwnIrProgram::parse(document).unwrap();
    for source in faulty.units.values_mut().flat_map(|unit| &mut unit.source) {
        source.method = "another".into();
    }
    let report = report(&OwnIr::new(faulty), 0..1);
    assert_eq!(report.status, RunStatus::Incomplete);
    assert_eq!(report.findings, []);
    assert_eq!(report.loops[0].reason, Some(SkipReason::InternalError));
    let problem = &report.problems[0];
    assert_eq!((&*problem.path, problem.line), ("A.cs", Some(4)));
    assert_eq!(
        problem.message,
        "internal error, please report it: the kernel rejected the certificate: \
         the side table does not fit the cited methods [BadSideTable]"
    );
}

#[test]
fn analysis_on_demand_gives_the_same_report_as_after_lowering_everything() {
    let load = || {
        let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
        let options = Options {
            inputs: vec![cases],
            ..Options::default()
        };
        let sources = prg_frontend::load(&options).unwrap();
        CSharp::new(CSharpProgram::new(sources), Vec::new())
    };
    let (lazy, eager) = (load(), load());
    let members = 0..lazy.n_members();
    assert!(eager.facts().methods.len() > members.len());

    let pool = rayon::ThreadPoolBuilder::new().stack_size(super::STACK_BYTES);
    pool.build().unwrap().install(|| {
        let on_demand = report(&lazy, members.clone());
        assert!(!on_demand.findings.is_empty());
        assert!(on_demand == report(&eager, members.rev()));
    });
}
