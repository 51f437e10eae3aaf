//! A project as the symbol table needs it.

use smallvec::SmallVec;

use crate::syntax::Defines;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ProjectId(pub(super) u32);

/// The library models.
pub(crate) const CATALOGUE: ProjectId = ProjectId(0);
/// The files that no project compiles.
pub(crate) const LOOSE: ProjectId = ProjectId(1);

#[derive(Debug)]
pub(crate) struct Project {
    pub id: ProjectId,
    pub name: String,
    pub defines: Defines,
    /// The `global using` directives that a build would generate, as C#.
    pub usings: String,
    pub is_checked: bool,
    /// Whether all its files and imports are read, so that all its global usings are known.
    pub is_whole: bool,
    pub references: Vec<ProjectId>,
}

/// A sorted set. Most hold one project.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProjectSet(SmallVec<[ProjectId; 2]>);

impl ProjectId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Project {
    /// The two projects that every run has.
    pub fn built_in(defines: &Defines) -> Vec<Self> {
        let project = |id, defines, usings| Self {
            id,
            name: String::new(),
            defines,
            usings,
            is_checked: false,
            is_whole: false,
            references: Vec::new(),
        };
        let usings = crate::catalogue::IMPLICIT_USINGS
            .iter()
            .map(|name| format!("global using {name};\n"));
        vec![
            project(CATALOGUE, Defines::default(), usings.collect()),
            project(LOOSE, defines.clone(), String::new()),
        ]
    }
}

impl ProjectSet {
    pub fn of(project: ProjectId) -> Self {
        Self(SmallVec::from_slice(&[project]))
    }

    /// Says whether it is new.
    pub fn add(&mut self, project: ProjectId) -> bool {
        let place = self.0.binary_search(&project).err();
        place.map(|place| self.0.insert(place, project)).is_some()
    }

    pub fn add_all(&mut self, other: &Self) {
        for project in other.iter() {
            self.add(project);
        }
    }

    pub fn contains(&self, project: ProjectId) -> bool {
        self.0.binary_search(&project).is_ok()
    }

    pub fn meets(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        few.iter().any(|project| many.contains(project))
    }

    pub fn iter(&self) -> impl Iterator<Item = ProjectId> {
        self.0.iter().copied()
    }
}
