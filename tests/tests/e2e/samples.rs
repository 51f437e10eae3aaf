//! Small programs that several tests share.

use std::fs;

use prg_tests::{Project, files_under, repository};

/// Has one finding, on line 7.
pub const STALLS: &str = "\
using System.Collections.Generic;

public class Worker
{
    public void Run(Queue<int> queue)
    {
        while (queue.Count > 0)
        {
            if (queue.Peek() < 0)
                continue;
            queue.Dequeue();
        }
    }
}
";

/// Has one loop, which is skipped, on line 5.
pub const WAITS: &str = "\
public class Poller
{
    public void Run()
    {
        while (true)
            System.Threading.Thread.Sleep(10);
    }
}
";

/// Has one finding, on line 3.
pub const RECURSES: &str = "\
public class Account
{
    public int Balance => Balance;
}
";

/// [`STALLS`] in a class of another name.
pub fn stalls_in(class: &str) -> String {
    STALLS.replace("Worker", class)
}

pub fn with_queue_named(name: &str) -> String {
    let renamed = STALLS.replace("queue.", &format!("{name}."));
    renamed.replace("queue)", &format!("{name})"))
}

/// [`STALLS`], mended.
pub fn advances() -> String {
    STALLS.replace("continue", "break")
}

pub fn one_finding() -> Project {
    Project::new(&[("Worker.cs", STALLS)])
}

/// A copy of the repository's `examples/`, which has three findings.
pub fn examples() -> Project {
    let project = Project::new(&[]);
    for file in files_under(&repository().join("examples")) {
        let name = file.strip_prefix(repository()).unwrap().to_str().unwrap();
        project.write(name, fs::read(&file).unwrap());
    }
    project
}

/// Makes a file too large to read. Unlike a permission, that also stops a privileged user.
pub fn add_unreadable_file(project: &Project, path: &str) {
    let file = fs::File::create(project.path(path)).unwrap();
    file.set_len(1 << 32).unwrap();
}

/// Hides each digest, which changes with any detail of the facts.
pub fn without_digests(text: &str) -> String {
    let words = text.split_inclusive(|it: char| !it.is_ascii_hexdigit());
    let hide = |word: &str| match word.get(64..) {
        Some(rest) => format!("<hex>{rest}"),
        None => word.to_owned(),
    };
    words.map(hide).collect()
}
