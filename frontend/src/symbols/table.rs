//! Builds the table: which namespaces and types exist, and which declarations make one type.

use std::sync::OnceLock;

use prg_schema::facts::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::file::Scope;
use super::visibility::ProjectView;
use super::{File, FileId, Meanings, Namespace, NamespaceId, Symbols, TypeDefinition, TypeId};
use crate::memo::Memo;
use crate::syntax::Parser;
use crate::syntax::{Kind, Modifiers, TypeDeclaration};
use crate::workspace::{Project, ProjectSet};

pub(super) const GLOBAL: NamespaceId = NamespaceId(0);
pub(super) const SYSTEM: NamespaceId = NamespaceId(1);

/// The partial types so far, by namespace, outer type, name and arity.
type Partials = FxHashMap<(NamespaceId, Option<TypeId>, Name, u8), SmallVec<[TypeId; 2]>>;

impl Symbols {
    pub(crate) fn new(mut files: Vec<File>, projects: &[Project]) -> Self {
        let global = Namespace {
            name: "".into(),
            parent: None,
            projects: ProjectSet::default(),
        };
        let mut symbols = Self {
            files: Vec::new(),
            paths: FxHashMap::default(),
            projects: ProjectView::all(projects, &files),
            namespaces: vec![global],
            types: Vec::with_capacity(files.iter().map(|file| file.outline.types.len()).sum()),
            names: FxHashMap::default(),
            is_class_library: false,
            subtypes: OnceLock::new(),
            subtype_closures: Memo::default(),
            extensions: OnceLock::new(),
            mentions: Memo::default(),
            input_stores: Memo::default(),
            parser: Parser::default(),
        };
        symbols.add_namespace(GLOBAL, "System", &ProjectSet::default());
        let mut partials = Partials::default();
        for (id, file) in (0..).map(FileId).zip(&mut files) {
            file.scopes = symbols.add_scopes(file);
            for index in 0..file.outline.types.len() {
                let ty = symbols.add_type(file, (id, index as u32), &mut partials);
                file.types.push(ty);
            }
            if !file.is_catalogue {
                symbols.paths.insert(file.path.clone(), id);
            }
        }
        symbols.files = files;
        symbols.order_names();
        symbols.qualify_duplicates(projects);
        let objects = symbols.types_named("Object").iter();
        symbols.is_class_library = objects
            .map(|&id| symbols.definition(id))
            .any(|it| !it.is_catalogue && it.place() == (None, SYSTEM, 0));
        symbols
    }

    fn add_scopes(&mut self, file: &File) -> Vec<Scope> {
        let mut scopes: Vec<Scope> = Vec::with_capacity(file.outline.scopes.len());
        for declaration in &file.outline.scopes {
            let mut namespace = declaration
                .parent
                .map_or(GLOBAL, |parent| scopes[parent as usize].namespace);
            let tokens = file.tokens(declaration.name);
            for at in (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Word) {
                namespace = self.add_namespace(namespace, tokens.name(at), &file.projects);
            }
            scopes.push(Scope {
                namespace,
                imports: OnceLock::new(),
            });
        }
        scopes
    }

    fn intern(&self, name: &str) -> Name {
        self.names
            .get_key_value(name)
            .map_or_else(|| name.into(), |(name, _)| name.clone())
    }

    fn add_namespace(
        &mut self,
        parent: NamespaceId,
        name: &str,
        projects: &ProjectSet,
    ) -> NamespaceId {
        let name = self.intern(name);
        let meanings = self.names.entry(name.clone()).or_default();
        let id = *meanings.namespaces.entry(parent).or_insert_with(|| {
            self.namespaces.push(Namespace {
                name,
                parent: Some(parent),
                projects: ProjectSet::default(),
            });
            NamespaceId(self.namespaces.len() as u32 - 1)
        });
        self.namespaces[id.0 as usize].projects.add_all(projects);
        id
    }

    fn add_type(&mut self, file: &File, part: (FileId, u32), partials: &mut Partials) -> TypeId {
        let declaration = &file.outline.types[part.1 as usize];
        let name = self.intern(declaration.name_in(file.text()));
        let namespace = file.scopes[declaration.scope as usize].namespace;
        let outer = declaration.outer.map(|outer| file.types[outer as usize]);
        let id = TypeId(self.types.len() as u32);
        if declaration.modifiers.has(Modifiers::PARTIAL) {
            let others = partials
                .entry((namespace, outer, name.clone(), declaration.arity))
                .or_default();
            let is_same = |&&other: &&TypeId| {
                self.definition(other)
                    .takes_part(declaration, part.0, &file.projects)
            };
            if let Some(&same) = others.iter().find(is_same) {
                let definition = &mut self.types[same.0 as usize];
                definition.modifiers |= declaration.modifiers;
                definition.parts.push(part);
                definition.projects.add_all(&file.projects);
                return same;
            }
            others.push(id);
        }
        let mut n_parameters = declaration.arity;
        if let Some(outer) = outer.map(|outer| &mut self.types[outer.0 as usize]) {
            outer.nested.push(id);
            n_parameters = n_parameters.saturating_add(outer.n_parameters);
        }
        self.names.entry(name.clone()).or_default().types.push(id);
        self.types.push(TypeDefinition {
            name,
            kind: declaration.kind,
            modifiers: declaration.modifiers,
            outer,
            n_parameters,
            is_catalogue: file.is_catalogue,
            arity: declaration.arity,
            namespace,
            parts: SmallVec::from_buf([part]),
            projects: file.projects.clone(),
            nested: Vec::new(),
            qualifier: None,
            cache: OnceLock::new(),
        });
        id
    }

    fn order_names(&mut self) {
        for meanings in self.names.values_mut() {
            meanings
                .types
                .sort_by_key(|id| self.types[id.0 as usize].place());
        }
    }

    /// The types of one name that stand directly in this namespace or type.
    pub(super) fn types_in<'a>(
        &self,
        meanings: &'a Meanings,
        namespace: NamespaceId,
        outer: Option<TypeId>,
    ) -> &'a [TypeId] {
        let place = |&id: &TypeId| {
            let (outer, namespace, _) = self.definition(id).place();
            (outer, namespace)
        };
        let rest = &meanings.types[meanings
            .types
            .partition_point(|id| place(id) < (outer, namespace))..];
        &rest[..rest.partition_point(|id| place(id) == (outer, namespace))]
    }

    /// Names each duplicate after its project, or else its file, or else its rank as well.
    fn qualify_duplicates(&mut self, projects: &[Project]) {
        let mut qualifiers = Vec::new();
        let is_duplicate = |&left: &TypeId, &right: &TypeId| {
            self.definition(left).place() == self.definition(right).place()
        };
        let groups = self
            .names
            .values()
            .flat_map(|meanings| meanings.types.chunk_by(is_duplicate));
        for group in groups.filter(|group| group.len() > 1) {
            let file = |id: TypeId| self.file(self.definition(id).parts[0].0);
            let project = |id: TypeId| &*projects[file(id).project.index()].name;
            let mut n_in_project = FxHashMap::<&str, usize>::default();
            for &id in group {
                *n_in_project.entry(project(id)).or_default() += 1;
            }
            let mut n_uses = FxHashMap::<String, usize>::default();
            for &id in group
                .iter()
                .filter(|&&id| !self.definition(id).is_catalogue)
            {
                let is_alone = n_in_project[project(id)] == 1 && !project(id).is_empty();
                let label = if is_alone {
                    project(id)
                } else {
                    file(id).path.trim_end_matches(".cs")
                };
                let label = label.replace(|c: char| !c.is_alphanumeric() && c != '/', "_");
                let rank = n_uses.entry(label.clone()).or_default();
                *rank += 1;
                qualifiers.push((
                    id,
                    if *rank == 1 {
                        label
                    } else {
                        format!("{label}~{rank}")
                    },
                ));
            }
        }
        for (id, qualifier) in qualifiers {
            self.types[id.0 as usize].qualifier = Some(qualifier.into());
        }
    }
}

impl TypeDefinition {
    fn place(&self) -> (Option<TypeId>, NamespaceId, u8) {
        (self.outer, self.namespace, self.arity)
    }

    /// Whether a partial declaration of the same full name belongs to this type.
    fn takes_part(
        &self,
        declaration: &TypeDeclaration,
        file: FileId,
        projects: &ProjectSet,
    ) -> bool {
        let is_file_local = (self.modifiers | declaration.modifiers).has(Modifiers::FILE);
        self.kind == declaration.kind
            && self.projects.meets(projects)
            && (!is_file_local || self.parts[0].0 == file)
    }
}
