//! The programs under `tests/cases`, whose `// expect:` marks say what each loop must get.

use std::collections::BTreeMap;
use std::fs;

use crate::{files_under, repository};

pub struct Case {
    /// Its path under `tests/cases`.
    pub name: String,
    /// Without its driver, its summary and its marks, so that nothing gives the answer away.
    pub code: String,
    /// By line.
    pub marks: BTreeMap<u64, String>,
}

pub fn all() -> Vec<Case> {
    let folder = repository().join("tests/cases");
    let mut files = files_under(&folder);
    files.retain(|path| path.extension().is_some_and(|it| it == "cs"));
    let case = |path: &std::path::PathBuf| {
        let name = path.strip_prefix(&folder).unwrap().to_string_lossy();
        parse(name.replace('\\', "/"), &fs::read_to_string(path).unwrap())
    };
    files.iter().map(case).collect()
}

fn parse(name: String, text: &str) -> Case {
    let (mut code, mut marks) = (String::new(), BTreeMap::new());
    let program = text.split("public static class Drive").next().unwrap();
    for (number, line) in (1..).zip(program.lines()) {
        let (line, mark) = line.split_once("// expect: ").unwrap_or((line, ""));
        let mark = mark.split(|it: char| !it.is_alphabetic()).next().unwrap();
        if !mark.is_empty() {
            marks.insert(number, mark.to_owned());
        }
        let is_summary = number == 1 && line.starts_with("//");
        code += if is_summary { "" } else { line };
        code += "\n";
    }
    Case { name, code, marks }
}
