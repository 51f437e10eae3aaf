//! One file: its text, its outline, and what is worked out about it on first use.

use std::sync::OnceLock;

use prg_schema::digest::Digest;
use prg_schema::facts::Name;
use prg_schema::report::SkipReason;
use prg_schema::source::Span;

use super::imports::Imports;
use super::{NamespaceId, Signature, TypeId};
use crate::syntax::{self, Body, Lines, Outline, Parser, Shell, TextRange, Tokens};
use crate::workspace::{CATALOGUE, Project, ProjectId, ProjectSet, SourceText};

pub struct File {
    pub path: Name,
    pub is_catalogue: bool,
    pub is_generated: bool,
    /// Whether it is in a folder of tests or benchmarks.
    pub is_trial: bool,
    /// Whether its project sets `CheckForOverflowUnderflow`.
    pub is_checked: bool,
    pub(crate) outline: Outline,
    /// The type of each of the outline's declarations.
    pub(crate) types: Vec<TypeId>,
    pub(super) scopes: Vec<Scope>,
    /// The project whose symbols, usings and references it is read with.
    pub(super) project: ProjectId,
    /// The projects that compile it.
    pub(super) projects: ProjectSet,
    source: SourceText,
    lines: OnceLock<Lines>,
    digest: OnceLock<Digest>,
    members: OnceLock<Box<[MemberCache]>>,
}

/// The file itself, or a namespace declaration in it.
pub(super) struct Scope {
    pub namespace: NamespaceId,
    pub imports: OnceLock<Imports>,
}

#[derive(Default)]
pub(super) struct MemberCache {
    pub signature: OnceLock<Box<Signature>>,
    pub handle: OnceLock<Name>,
}

impl File {
    /// Runs the token pass.
    pub(crate) fn new(
        path: Name,
        source: SourceText,
        project: &Project,
        projects: ProjectSet,
    ) -> Self {
        let outline = syntax::outline(source.as_str(), &project.defines);
        Self {
            is_catalogue: project.id == CATALOGUE,
            is_generated: outline.is_generated || has_generated_name(&path),
            is_trial: false,
            is_checked: project.is_checked,
            path,
            outline,
            types: Vec::new(),
            scopes: Vec::new(),
            project: project.id,
            projects,
            source,
            lines: OnceLock::new(),
            digest: OnceLock::new(),
            members: OnceLock::new(),
        }
    }

    /// The decoded text, in which every line ends with `\n`.
    pub fn text(&self) -> &str {
        self.source.as_str()
    }

    pub fn span(&self, range: TextRange) -> Span {
        self.lines().span(self.text(), range)
    }

    /// The digest of the file as it is on disk.
    pub fn digest(&self) -> Digest {
        self.digest.get_or_init(|| self.source.digest()).clone()
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.text()))
    }

    pub(crate) fn tokens(&self, range: TextRange) -> Tokens<'_> {
        Tokens::within(self.text(), range, &self.outline.hidden)
    }

    pub(super) fn parse(
        &self,
        parser: &Parser,
        range: TextRange,
        shell: Shell,
    ) -> Result<Body, SkipReason> {
        if self.outline.has_unpaired_brace {
            return Err(SkipReason::SyntaxError);
        }
        Body::parse(parser, &self.tokens(range), shell)
    }

    pub(super) fn member_cache(&self, index: u32) -> &MemberCache {
        let empty = || {
            self.outline
                .members
                .iter()
                .map(|_| MemberCache::default())
                .collect()
        };
        &self.members.get_or_init(empty)[index as usize]
    }
}

/// The names that the C# compiler takes for generated code.
fn has_generated_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let endings = [".g.cs", ".g.i.cs", ".designer.cs", ".generated.cs"];
    name.starts_with("temporarygeneratedfile_")
        || endings.iter().any(|ending| name.ends_with(ending))
}
