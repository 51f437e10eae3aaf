//! The C# projects that a `.sln` or `.slnx` file lists.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::paths::{has_extension, resolve};
use super::problems::{Failure, ProblemKind};
use super::text::SourceText;

pub(super) fn projects_of(
    solution: &Path,
    encoding: &'static Encoding,
) -> Result<Vec<PathBuf>, Failure> {
    let text = SourceText::read(solution, encoding)?;
    let written = if has_extension(solution, "slnx") {
        in_xml(text.as_str())?
    } else {
        in_text(text.as_str())?
    };
    let folder = solution.parent().unwrap_or(solution);
    let paths = written.iter().map(|path| resolve(folder, path));
    Ok(paths.filter(|path| has_extension(path, "csproj")).collect())
}

fn in_xml(text: &str) -> Result<Vec<String>, Failure> {
    let document = roxmltree::Document::parse(text.trim_start())?;
    let projects = document
        .descendants()
        .filter(|node| node.has_tag_name("Project"));
    Ok(projects
        .filter_map(|node| node.attribute("Path"))
        .map(str::to_owned)
        .collect())
}

/// Reads the lines `Project("{kind}") = "Name", "Path", "{id}"`.
fn in_text(text: &str) -> Result<Vec<String>, Failure> {
    if !text.contains("Microsoft Visual Studio Solution File") {
        return Err(Failure::new(
            ProblemKind::BadProject,
            "has no solution header",
        ));
    }
    let lines = text
        .lines()
        .filter(|line| line.trim_start().starts_with("Project("));
    Ok(lines
        .filter_map(|line| line.split('"').nth(5))
        .map(str::to_owned)
        .collect())
}
