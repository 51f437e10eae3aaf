//! What `using` directives bring into a scope.

use prg_schema::facts::Name;

use super::names::Context;
use super::{FileId, NamespaceId, NamespaceOrType, Symbols, Ty};

#[derive(Default)]
pub(super) struct Imports {
    pub namespaces: Vec<NamespaceId>,
    /// The types of `using static`.
    pub statics: Vec<Ty>,
    /// An alias hides other meanings of its name even if its target is unresolved.
    pub aliases: Vec<(Name, NamespaceOrType)>,
}

/// One namespace in which a name is looked for, with the usings that are written there.
pub(super) struct Level<'a> {
    pub namespace: NamespaceId,
    pub imports: [Option<&'a Imports>; 2],
}

impl Symbols {
    /// The namespaces around a place, from the inside out.
    pub(super) fn levels(&self, context: Context) -> impl Iterator<Item = Level<'_>> {
        let file = self.file(context.file);
        let innermost = file.scopes[context.scope as usize].namespace;
        let mut next_scope = Some(context.scope);
        let namespaces = std::iter::successors(Some(innermost), |&id| self.namespace(id).parent);
        namespaces.map(move |namespace| {
            let mut imports = [None, None];
            if let Some(scope) =
                next_scope.filter(|&scope| file.scopes[scope as usize].namespace == namespace)
            {
                next_scope = file.outline.scopes[scope as usize].parent;
                if !(context.is_in_using && scope == context.scope) {
                    imports[0] = Some(self.imports(context.file, scope));
                    imports[1] = (scope == 0).then(|| self.global_imports(context.file));
                }
            }
            Level { namespace, imports }
        })
    }

    fn imports(&self, file: FileId, scope: u32) -> &Imports {
        self.file(file).scopes[scope as usize]
            .imports
            .get_or_init(|| {
                let mut imports = Imports::default();
                self.add_usings(&mut imports, file, scope, false);
                imports
            })
    }

    fn global_imports(&self, file: FileId) -> &Imports {
        let project = &self.projects[self.file(file).project.index()];
        project.global_imports.get_or_init(|| {
            let mut imports = Imports::default();
            for &file in &project.global_using_files {
                self.add_usings(&mut imports, file, 0, true);
            }
            imports
        })
    }

    fn add_usings(&self, imports: &mut Imports, id: FileId, scope: u32, is_global: bool) {
        let file = self.file(id);
        let context = Context {
            file: id,
            scope,
            ty: None,
            member: None,
            round: 0,
            is_in_using: true,
            is_in_base_list: false,
        };
        let usings = file.outline.scopes[scope as usize].usings.iter();
        for using in usings.filter(|using| using.is_global == is_global) {
            let target = self.read_namespace_or_type(&file.tokens(using.target), context);
            match (using.alias, target) {
                (Some(alias), target) => {
                    let alias = alias.of(file.text()).trim_start_matches('@');
                    imports.aliases.push((alias.into(), target));
                }
                (None, NamespaceOrType::Namespace(namespace)) => imports.namespaces.push(namespace),
                (None, NamespaceOrType::Type(ty)) if using.is_static => imports.statics.push(ty),
                (None, NamespaceOrType::Type(_)) => {}
            }
        }
    }
}

impl<'a> Level<'a> {
    pub fn imported_namespaces(&self) -> impl Iterator<Item = NamespaceId> + use<'a> {
        self.imports
            .into_iter()
            .flatten()
            .flat_map(|imports| &imports.namespaces)
            .copied()
    }

    pub fn statics(&self) -> impl Iterator<Item = &'a Ty> + use<'a> {
        self.imports
            .into_iter()
            .flatten()
            .flat_map(|imports| &imports.statics)
    }

    pub fn alias(&self, name: &str) -> Option<&'a NamespaceOrType> {
        let mut aliases = self
            .imports
            .into_iter()
            .flatten()
            .flat_map(|imports| &imports.aliases);
        aliases
            .find(|alias| &*alias.0 == name)
            .map(|alias| &alias.1)
    }
}
