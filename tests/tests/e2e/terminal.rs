//! What a person at a terminal sees.

use insta::assert_snapshot;
use prg_tests::{Project, Run, binary};

use crate::samples::{self, RECURSES, STALLS, WAITS, without_digests};

#[test]
fn the_examples() {
    let run = samples::examples().prove(&["examples"]).exits(1);
    assert_eq!(run.stderr, "");
    assert_snapshot!(without_digests(&run.stdout));
}

#[test]
fn a_recursion() {
    let run = Project::new(&[("Account.cs", RECURSES)]).prove(&["."]);
    assert_snapshot!(without_digests(&run.exits(1).stdout));
}

#[test]
fn a_loop_that_was_required_to_show_progress() {
    let run = Project::new(&[("Poller.cs", WAITS)]).prove(&[".", "--require-progress", "*.cs"]);
    assert_snapshot!(run.exits(1).stdout);
}

#[test]
fn a_clean_run_is_one_line() {
    let project = Project::new(&[("Worker.cs", &samples::advances()), ("Poller.cs", WAITS)]);
    assert_eq!(
        project.prove(&["."]).exits(0).stdout,
        "2 files, 2 loops (0 stall, 1 progress, 1 skipped), 0 findings\n"
    );
}

#[test]
fn a_loop_pasted_alone_gets_the_documented_message() {
    let pasted = "\
while (queue.Count > 0)
{
    var job = queue.Peek();
    if (!CanExecute(job)) continue;
    queue.Dequeue();
}";
    let code = format!("class C {{ void Run(Queue<Job> queue) {{\n{pasted}\n}} }}");
    let run = Project::new(&[("C.cs", &code)]).prove(&["C.cs"]).exits(1);
    assert_eq!(
        run.stdout.lines().next().unwrap(),
        "error[PRG001]: loop can repeat without progress: 'queue.Count' controls the loop, but \
         the path loop header -> !CanExecute(job) -> continue -> loop header neither decreases \
         'queue.Count' nor exits the loop. Remove/advance the item, break, or use a bounded retry \
         policy."
    );
}

#[test]
fn explanations() {
    let project = samples::examples();
    project.write("Poller.cs", WAITS);
    let explain = |position| project.prove(&["--explain", position]).exits(0).stdout;
    assert_snapshot!("explain_stall", explain("examples/NodeParser.cs:11"));
    assert_snapshot!("explain_progress", explain("examples/JobRunner.cs:31:9"));
    assert_snapshot!("explain_skipped", explain("./Poller.cs:5"));
    assert!(!project.path("prg-out").exists());
}

#[test]
fn a_file_outside_the_repository_is_explained() {
    let project = Project::new(&[("repository/.git/HEAD", ""), ("other/Poller.cs", WAITS)]);
    let position = format!("{}:5", project.path("other/Poller.cs").display());
    let mut command = project.command(binary("prg-prove"), &["../other", "--explain", &position]);
    let run = Run::of(command.current_dir(project.path("repository")));
    assert!(run.exits(0).stdout.starts_with("skipped: it has no exit"));
}

#[test]
fn explaining_the_wrong_place_says_where_to_look() {
    let project = samples::one_finding();
    let error = |position| project.prove(&["--explain", position]).exits(2).stderr;
    assert_eq!(
        error("Worker.cs:9"),
        "error: no loop or recursion starts at Worker.cs:9; the nearest is on line 7\n"
    );
    assert_eq!(
        error("Other.cs:9"),
        "error: Other.cs has no loop or recursion, or is not under the analysed paths\n"
    );
}

#[test]
fn marks_stay_under_their_code_after_tabs_and_wide_characters() {
    let code = STALLS.replace("            if", "\t/* 𝒳 漢 */ if");
    let run = Project::new(&[("Worker.cs", &code)]).prove(&["."]).exits(1);
    let mut lines = run.stdout.lines().skip_while(|line| !line.contains('漢'));
    assert_eq!(
        [lines.next().unwrap(), lines.next().unwrap()],
        [
            " 9 |     /* 𝒳 漢 */ if (queue.Peek() < 0)",
            "   |                    ---------------- (2) queue.Peek() < 0",
        ]
    );
}

#[test]
fn a_minified_line_is_named_but_not_shown() {
    let code = format!("{} /* {} */", STALLS.replace('\n', " "), "x".repeat(3000));
    let run = Project::new(&[("Worker.cs", &code)]).prove(&["."]).exits(1);
    let lines: Vec<_> = run.stdout.lines().skip(1).take(2).collect();
    assert_eq!(
        lines,
        [
            "--> Worker.cs:1",
            " = step: (1) loop guard depends on 'queue.Count', at Worker.cs:1"
        ]
    );
}

#[cfg(unix)]
#[test]
fn control_characters_in_source_and_paths_are_never_printed() {
    let hostile = "\u{1b}[2J\u{9b}31m\u{7}\u{202e}";
    let test = format!("queue.Peek() < \"{hostile}\".Length /* {hostile} */");
    let code = STALLS.replace("queue.Peek() < 0", &test);
    let project = Project::new(&[(&format!("a{hostile}\n::error::b.cs"), &code)]);
    for format in ["human", "github", "msbuild"] {
        let mut command = project.command(binary("prg-prove"), &[".", "--format", format]);
        // With colours on, nothing strips escape codes on the way out.
        let run = Run::of(command.env("CLICOLOR_FORCE", "1")).exits(1);
        for fragment in ["\u{1b}[2J", "\u{9b}", "\u{7}", "\u{202e}", "\n::error::"] {
            assert!(!run.stdout.contains(fragment), "{format}: {fragment:?}");
        }
        assert!(run.stdout.contains("\u{fffd}[2J\u{fffd}31m"), "{format}");
    }
}
