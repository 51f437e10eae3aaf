//! Evaluates a `.csproj` as `dotnet build` would, without running anything: in the `Debug`
//! configuration, and for the first of its target frameworks.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use roxmltree::{Document, Node};

use super::conditions::Properties;
use super::paths::{on_disk, resolve};
use super::problems::{Failure, ProblemKind};
use super::sdk::{IMPLICIT_USINGS, framework_symbols};
use super::text::SourceText;

/// How deeply imports and `<Choose>` may nest.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct ProjectFile {
    /// Whether it compiles the `.cs` files under its folder without listing them.
    pub has_default_items: bool,
    /// Paths and patterns in order, each with whether it is included or removed.
    pub compile: Vec<(PathBuf, bool)>,
    pub references: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// What follows `global using` in each directive.
    pub usings: Vec<String>,
    pub is_checked: bool,
    /// Whether the inputs name it or refer to it, so that all its files are read.
    pub is_asked_for: bool,
    /// Whether an import that might turn on implicit usings is absent, as a submodule's can be.
    pub may_lack_usings: bool,
}

struct Evaluator<'a> {
    folder: &'a Path,
    /// The `Directory.Build` files that are read before and after the project's own.
    around: &'a [Option<PathBuf>; 2],
    encoding: &'static Encoding,
    properties: Properties,
    /// Items are evaluated after all properties, in a second reading.
    is_reading_items: bool,
    imported: Vec<PathBuf>,
    is_sdk: bool,
    project: ProjectFile,
}

impl ProjectFile {
    pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Self, Failure> {
        let text = SourceText::read(path, encoding)?;
        let document = Document::parse(text.as_str().trim_start())?;
        let root = document.root_element();
        if !root.has_tag_name("Project") {
            return Err(Failure::new(
                ProblemKind::BadProject,
                "has no <Project> element",
            ));
        }
        let folder = path.parent().unwrap_or(path);
        let around =
            ["Directory.Build.props", "Directory.Build.targets"].map(|it| file_above(folder, it));
        let mut evaluator = Evaluator::with_properties(path, &around, root, encoding, "");
        let frameworks = evaluator.properties.get("TargetFrameworks").to_owned();
        if evaluator.properties.get("TargetFramework").is_empty()
            && let Some(first) = list(&frameworks).next()
        {
            evaluator = Evaluator::with_properties(path, &around, root, encoding, first);
        }
        Ok(evaluator.items(path, root))
    }
}

impl<'a> Evaluator<'a> {
    fn with_properties(
        path: &'a Path,
        around: &'a [Option<PathBuf>; 2],
        root: Node,
        encoding: &'static Encoding,
        framework: &str,
    ) -> Self {
        let folder = path.parent().unwrap_or(path);
        let names_sdk = |node: Node| node.has_attribute("Sdk") || node.has_tag_name("Sdk");
        let mut evaluator = Self {
            folder,
            around,
            encoding,
            properties: Properties::default(),
            is_reading_items: false,
            imported: Vec::new(),
            is_sdk: names_sdk(root) || root.children().any(names_sdk),
            project: ProjectFile::default(),
        };
        let properties = &mut evaluator.properties;
        properties.set("Configuration", "Debug");
        properties.set("TargetFramework", framework);
        properties.set(
            "MSBuildProjectName",
            path.file_stem().unwrap_or_default().to_string_lossy(),
        );
        properties.set("MSBuildProjectDirectory", folder.to_string_lossy());
        if evaluator.is_sdk {
            properties.set("Platform", "AnyCPU");
            properties.set("DefineConstants", "TRACE");
        }
        evaluator.all_files(path, root);
        evaluator
    }

    fn items(mut self, path: &Path, root: Node) -> ProjectFile {
        let is_on = |value: &str| self.properties.is("ImplicitUsings", value);
        if is_on("enable") || is_on("true") {
            self.project
                .usings
                .extend(IMPLICIT_USINGS.map(str::to_owned));
        }
        self.is_reading_items = true;
        self.all_files(path, root);
        let Self {
            properties,
            mut project,
            is_sdk,
            ..
        } = self;
        let is_off = |name| properties.is(name, "false");
        project.has_default_items =
            is_sdk && !is_off("EnableDefaultItems") && !is_off("EnableDefaultCompileItems");
        project.may_lack_usings &= is_sdk && properties.get("ImplicitUsings").is_empty();
        project.is_checked = properties.is("CheckForOverflowUnderflow", "true");
        let constants = properties
            .get("DefineConstants")
            .split([';', ',', ' ', '\n', '\t']);
        project.defines.extend(
            constants
                .filter(|symbol| !symbol.is_empty())
                .map(str::to_owned),
        );
        if is_sdk {
            project
                .defines
                .push(properties.get("Configuration").to_ascii_uppercase());
            project
                .defines
                .extend(framework_symbols(properties.get("TargetFramework")));
        }
        project
    }

    fn all_files(&mut self, path: &Path, root: Node) {
        self.imported = vec![path.to_owned()];
        let [props, targets] = self.around;
        props.iter().for_each(|it| self.import(it, 0));
        self.children(root, path, 0);
        targets.iter().for_each(|it| self.import(it, 0));
    }

    /// Most imports that cannot be read are the build tools' own, so none is an error.
    fn import(&mut self, path: &Path, depth: usize) {
        if self.imported.iter().any(|imported| imported == path) {
            return;
        }
        self.imported.push(path.to_owned());
        if let Ok(text) = SourceText::read(path, self.encoding)
            && let Ok(document) = Document::parse(text.as_str().trim_start())
        {
            self.children(document.root_element(), path, depth + 1);
        }
    }

    fn children(&mut self, parent: Node, file: &Path, depth: usize) {
        let folder = file.parent().unwrap_or(file);
        for node in parent
            .children()
            .filter(|node| node.is_element() && depth <= MAX_DEPTH)
        {
            self.properties
                .set("MSBuildThisFileDirectory", format!("{}/", folder.display()));
            match (node.tag_name().name(), self.holds(node, folder)) {
                (_, Some(false)) => {}
                ("PropertyGroup", Some(true)) if !self.is_reading_items => {
                    self.property_group(node)
                }
                ("ItemGroup", holds) if self.is_reading_items => {
                    for item in node.children().filter(Node::is_element) {
                        self.item(item, holds.is_some());
                    }
                }
                ("Import", _) => {
                    let written = node.attribute("Project").unwrap_or_default();
                    match self.import_path(written, folder) {
                        Some(path) => self.import(&path, depth),
                        None => self.project.may_lack_usings |= !node.has_attribute("Sdk"),
                    }
                }
                ("ImportGroup", _) => self.children(node, file, depth + 1),
                ("Choose", _) => {
                    let mut arms = node.children().filter(Node::is_element);
                    if let Some(arm) = arms.find(|&arm| self.holds(arm, folder) == Some(true)) {
                        self.children(arm, file, depth + 1);
                    }
                }
                _ => {}
            }
        }
    }

    /// Knows the one function that imports commonly call, which finds the next file of a name
    /// above.
    fn import_path(&self, written: &str, folder: &Path) -> Option<PathBuf> {
        if written.contains("OfFileAbove") {
            let mut words = written.split(['\'', ',', ' ', '(', ')', '/', '\\']);
            let name = words.find(|word| word.ends_with(".props") || word.ends_with(".targets"))?;
            return file_above(
                if written.contains("..") {
                    folder.parent()?
                } else {
                    folder
                },
                name,
            );
        }
        on_disk(&resolve(folder, &self.properties.expand(written)?))
    }

    fn holds(&self, node: Node, folder: &Path) -> Option<bool> {
        self.properties
            .holds(node.attribute("Condition").unwrap_or_default(), folder)
    }

    fn property_group(&mut self, group: Node) {
        for property in group.children().filter(Node::is_element) {
            let text: String = property
                .children()
                .filter(Node::is_text)
                .filter_map(|node| node.text())
                .collect();
            if self.holds(property, self.folder) == Some(true)
                && let Some(value) = self.properties.expand(text.trim())
            {
                self.properties.set(property.tag_name().name(), value);
            }
        }
    }

    /// Where a condition cannot be told, files are included and not removed.
    fn item(&mut self, item: Node, is_group_certain: bool) {
        let holds = self.holds(item, self.folder);
        if holds == Some(false) {
            return;
        }
        let values = |name| -> Vec<String> {
            let expanded = item
                .attribute(name)
                .and_then(|text| self.properties.expand(text));
            list(&expanded.unwrap_or_default())
                .map(str::to_owned)
                .collect()
        };
        let included = values("Include");
        let mut removed = values("Exclude");
        if is_group_certain && holds.is_some() {
            removed.extend(values("Remove"));
        }
        let path = |written: &String| resolve(self.folder, written);
        match item.tag_name().name() {
            "Compile" => {
                self.project
                    .compile
                    .extend(included.iter().map(|written| (path(written), true)));
                self.project
                    .compile
                    .extend(removed.iter().map(|written| (path(written), false)));
            }
            "ProjectReference" => self.project.references.extend(included.iter().map(path)),
            "Using" => {
                let metadata = |name| {
                    item.attribute(name)
                        .or_else(|| item.children().find(|node| node.has_tag_name(name))?.text())
                };
                let prefix = match (metadata("Alias"), metadata("Static")) {
                    (Some(alias), _) => format!("{alias} = "),
                    (None, Some(value)) if value.eq_ignore_ascii_case("true") => {
                        "static ".to_owned()
                    }
                    _ => String::new(),
                };
                self.project.usings.retain(|using| !removed.contains(using));
                self.project
                    .usings
                    .extend(included.iter().map(|target| format!("{prefix}{target}")));
            }
            _ => {}
        }
    }
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(';')
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

fn file_above(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut paths = folder.ancestors().map(|folder| folder.join(name));
    // To look for another letter case takes a listing of each folder.
    let exact = paths.clone().find(|path| path.is_file());
    exact.or_else(|| paths.find_map(|path| on_disk(&path)))
}
