//! The prover on C# text. A fixture's line ends in `// by MEASURE` if its loop or method must be
//! proved by that measure, and in `// unproved` if it can run for ever or its bound can run away.

mod generated;
mod soundness;

use prg_frontend::{CSharpProgram, Sources};
use prg_schema::certificate::{Head, Outcome};
use prg_schema::report::SkipReason;

use super::{Assumption, Obstacle, Proof, Prover};

/// The verdict of each loop and recursive method, with its line.
fn verdicts(text: &str) -> Vec<(usize, Result<Proof, Obstacle>)> {
    let program = CSharpProgram::new(Sources::from_texts(&[("Fixture.cs", text)]));
    let prover = Prover::new(&program, true);
    let mut verdicts = Vec::new();
    for sites in &program.sources.sites {
        let (file, code) = (
            program.sources.symbols.file(sites.file),
            sites.code.unwrap(),
        );
        for site in &sites.loops {
            let head = program.loop_head(code, site).unwrap();
            verdicts.push((file.span(site.keyword).line as usize, prover.prove(&head)));
        }
        for unit in program.units_of(code).unwrap() {
            let head = Head {
                method: unit.method.name.clone(),
                loop_index: None,
            };
            if let (Some(source), Some(_)) = (&unit.source, prover.recursive_group(&head.method)) {
                verdicts.push((source.span.line as usize, prover.prove(&head)));
            }
        }
    }
    verdicts
}

fn check(text: &str) {
    let verdicts = verdicts(text);
    let mut mismatches = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mark = text
            .split_once("; // ")
            .or(text.split_once(") // "))
            .map(|it| it.1);
        let found = verdicts
            .iter()
            .find(|it| it.0 == line)
            .map(|it| match &it.1 {
                Ok(proof) => format!("by {}", proof.measure),
                Err(_) => "unproved".to_owned(),
            });
        if mark != found.as_deref() {
            mismatches.push(format!("{line}: {}  <- {found:?}", text.trim()));
        }
    }
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

/// The verdict of the first loop of a class with these members.
fn first(members: &str) -> Result<Proof, Obstacle> {
    let usings = "using System; using System.Collections.Generic; using System.IO;";
    verdicts(&format!("{usings} class C {{ {members} }}"))
        .remove(0)
        .1
}

#[test]
fn arithmetic() {
    check(include_str!("arithmetic.cs"));
}

#[test]
fn callees() {
    check(include_str!("callees.cs"));
}

#[test]
fn control() {
    check(include_str!("control.cs"));
}

#[test]
fn heap() {
    check(include_str!("heap.cs"));
}

#[test]
fn recursion() {
    check(include_str!("recursion.cs"));
}

#[test]
fn sources() {
    check(include_str!("sources.cs"));
}

#[test]
fn a_link_may_be_set_under_an_escaped_name() {
    let walk = "readonly C next; void M(C c) { while (c != null) c = c.next; }";
    let with = |more| first(&format!("{walk} C(C it) {{ next = it; {more} }}"));
    assert_eq!(with(r#"Log.Write("\u006e");"#).unwrap().measure, "depth(c)");
    assert!(with(r"this.\u006eext = this;").is_err());
}

#[test]
fn sixty_tests_in_a_row_stay_within_the_budget() {
    let tests: String = (0..60)
        .map(|it| format!("if (a[i] == {it}) sum += {it}; else flags ^= {it};"))
        .collect();
    let members = format!(
        "void M(List<int> a, int sum, int flags) {{ int i = 0; while (i < a.Count) {{ {tests} i++; }} }}"
    );
    assert_eq!(first(&members).unwrap().measure, "a.Count - i");
}

#[test]
fn a_switch_of_ten_thousand_cases_stays_within_the_budget() {
    let cases: String = (0..10_000)
        .map(|it| format!("case {it}: sum += {it}; break;"))
        .collect();
    let members = format!(
        "void M(int[] a, int sum) {{ for (int i = 0; i < a.Length; i++) switch (a[i]) {{ {cases} }} }}"
    );
    assert_eq!(first(&members).unwrap().measure, "a.Length - i");
}

#[test]
fn a_proof_states_what_it_assumes() {
    use Assumption::*;
    let cases: [(&str, &[Assumption]); 4] = [
        ("void M(int n) { for (int i = 0; i < n; i++) { } }", &[]),
        (
            "void M(int n) { for (int i = 0; i < n; i++) Log.Write(i); }",
            &[CallsReturn],
        ),
        (
            "void M(string s) { for (int i = 0; i < s.Length; i += 2) { } }",
            &[SizesFit],
        ),
        (
            "void M(Stream s) { while (s.ReadByte() >= 0) { } }",
            &[NoOtherThread, FiniteSource],
        ),
    ];
    for (members, assumptions) in cases {
        assert_eq!(
            first(members).unwrap().assumptions,
            assumptions,
            "{members}"
        );
    }
}

#[test]
fn an_obstacle_has_its_reason() {
    let cases = [
        (
            "void M() { while (true) Log.Write(1); }",
            SkipReason::NoExit,
        ),
        (
            "void M(Gate g) { while (g.Admit()) { } }",
            SkipReason::OpaqueGuard,
        ),
        (
            "void M(Queue<int> q) { while (q.Count > 0) Log.Drain(q); }",
            SkipReason::OpaqueMutation,
        ),
        (
            "bool done; void M() { while (!done) System.Threading.Thread.Sleep(1); }",
            SkipReason::Waiting,
        ),
        (
            "public C next; void M(C c) { while (c != null) c = c.next; }",
            SkipReason::NoMeasure,
        ),
    ];
    for (members, reason) in cases {
        assert_eq!(first(members).unwrap_err().reason, reason, "{members}");
    }
}

#[test]
fn a_callee_is_summarised_for_each_outcome() {
    let cases = [
        (
            "if (s[at] == 0) return false; at++; return true;",
            "True must, False never",
        ),
        ("return s[at++] == 0;", "True must, False must"),
        (
            "if (s[at] == 0) { at++; return true; } if (s[at] == 1) at++; return false;",
            "True must, False may",
        ),
        (
            "if (s[at] == 0) { at = s[0]; return false; } at++; return true;",
            "True must, False unknown",
        ),
        (
            "if (s[at] == 0) return false; at++; Take(s); return true;",
            "True must, False never",
        ),
    ];
    for (body, expected) in cases {
        let members = format!(
            "int at; void M(byte[] s) {{ while (at < s.Length) if (!Take(s)) break; }} bool Take(byte[] s) {{ {body} }}"
        );
        let summaries = first(&members).unwrap().summaries;
        let returning = summaries.iter().filter(|it| it.outcome != Outcome::Throws);
        let found: Vec<String> = returning
            .map(|it| format!("{:?} {}", it.outcome, it.advance))
            .collect();
        assert_eq!(found.join(", "), expected, "{body}");
    }
}
