//! What no command line can provoke: a rejected certificate, a corrupt summary, and another order of lowering.

use std::path::Path;

use prg_frontend::ownir::OwnIrProgram;
use prg_frontend::{CSharpProgram, Options, Sources};
use prg_schema::certificate::{Body, Certificate, Head, Outcome, Rule};
use prg_schema::digest::Digest;
use prg_schema::program::Program;
use prg_schema::report::{Report, RunStatus, SkipReason};

use super::{Subject, analyse, certify};
use crate::input::{CSharp, OwnIr};
use crate::report::{Required, Results};
use crate::search::find_stall;

fn report(subject: &mut dyn Subject, members: impl Iterator<Item = usize>) -> Report {
    let analysis = analyse(
        subject,
        &members.collect::<Vec<_>>(),
        super::Scope::default(),
        || {},
    );
    Results::new(subject, &analysis, &Required::new(&[]).unwrap()).report
}

#[test]
fn a_rejected_certificate_is_an_error_and_never_a_finding() {
    let document = br#"{"ownir_version": 0, "module": "App", "progress_loops": [{
        "file": "A.cs", "line": 4, "body": [{"op": "continue"}],
        "guard": {"measure": "i", "relation": "<", "bound": 9, "direction": "increase"}}]}"#;
    let sound = OwnIrProgram::parse(document).unwrap();
    assert_eq!(report(&mut OwnIr::new(sound), 0..1).findings.len(), 1);

    // The search copies the side table into the certificate without reading it.
    let mut faulty = OwnIrProgram::parse(document).unwrap();
    for source in faulty.units.values_mut().flat_map(|unit| &mut unit.source) {
        source.method = "another".into();
    }
    let report = report(&mut OwnIr::new(faulty), 0..1);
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
    let (mut lazy, mut eager) = (load(), load());
    let members = 0..lazy.n_members();
    assert!(eager.facts().methods.len() > members.len());

    let pool = rayon::ThreadPoolBuilder::new().stack_size(super::STACK_BYTES);
    pool.build().unwrap().install(|| {
        let on_demand = report(&mut lazy, members.clone());
        assert!(!on_demand.findings.is_empty());
        assert!(on_demand == report(&mut eager, members.clone().rev()));

        lazy.forget_units(&members.clone().step_by(2).collect::<Vec<_>>());
        assert!(on_demand == report(&mut lazy, members));
    });
}

/// The claim that `TryRead` returns false without moving is never believed: the kernel replays it.
#[test]
fn a_corrupt_summary_gives_no_verified_finding() {
    let program = |on_failure: &str| {
        let source = format!(
            "public class Tape {{
                public int At, End, Kind;
                public void Run() {{ while (At < End) if (!TryRead()) continue; }}
                bool TryRead() {{ if (Kind > 9) {{ At += {on_failure}; return false; }} At++; return true; }}
            }}"
        );
        CSharpProgram::new(Sources::from_texts(&[("Tape.cs", &source)]))
    };
    let head = Head {
        method: "Tape.Run()".into(),
        loop_index: Some(0),
    };
    let sound = find_stall(&program("0"), &head, &[]).unwrap();
    assert!(certify(&sound).is_ok());
    let rejection = |mut body: Body| {
        body.facts_digest = Digest::of_value(&body.facts).unwrap();
        certify(&Certificate::new(body).unwrap()).err().unwrap()
    };

    let mut other_outcome = sound.body.clone();
    for step in &mut other_outcome.steps {
        if let Rule::OutcomeProgress { outcome, .. } = &mut step.rule {
            *outcome = Outcome::True;
        }
    }
    assert!(rejection(other_outcome).ends_with("[WrongClaim]"));

    let advancing = program("1");
    let mut other_callee = sound.body;
    for method in &mut other_callee.facts.methods {
        *method = advancing.method(&method.name).unwrap().method.clone();
    }
    assert!(rejection(other_callee).ends_with("[StateChanged]"));
}
