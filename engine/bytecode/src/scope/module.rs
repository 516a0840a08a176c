//! The imports and exports of a module.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::resolve::Resolver;
use super::{BindingId, BindingKind, Declared, Name};
use crate::{Export, ImportedName, Linkage, ModuleRequest};

impl<'a> Resolver<'a> {
    /// Declares the imports, and gives them and the exported bindings their cells.
    pub(super) fn declare_module(&mut self, statements: &[Statement<'a>]) -> Linkage {
        let mut module = Linkage::default();
        let meta = self.declare("import.meta", BindingKind::Import);
        module.meta_cell = self.cell(meta, &mut module);
        for statement in statements {
            match statement {
                Statement::ImportDeclaration(it) => self.declare_imports(it, &mut module),
                Statement::ExportFromDeclaration(it) => {
                    let request = add_request(&mut module, &it.source, it.with_clause.as_deref());
                    for specifier in &it.specifiers {
                        let name = Some(specifier.local.name().to_string());
                        let export = Export::Imported(ImportedName { request, name });
                        module.exports.push((specifier.exported.name().to_string(), export));
                    }
                }
                Statement::ExportAllDeclaration(it) => {
                    let request = add_request(&mut module, &it.source, it.with_clause.as_deref());
                    let export = Export::Imported(ImportedName { request, name: None });
                    match &it.exported {
                        Some(name) => module.exports.push((name.name().to_string(), export)),
                        None => module.star_exports.push(request),
                    }
                }
                _ => {}
            }
        }
        for statement in statements {
            let names = || Declared::by(statement).into_iter().flat_map(Declared::names);
            match statement {
                Statement::ExportNamedDeclaration(it) => {
                    for ExportSpecifier { local, exported, .. } in &it.specifiers {
                        let local = Name { text: local.name().as_str(), span: local.span() };
                        self.export(local, &exported.name(), &mut module);
                    }
                }
                Statement::ExportDeclaration(_) => {
                    names().for_each(|name| self.export(name, name.text, &mut module))
                }
                Statement::ExportDefaultDeclaration(_) => {
                    names().for_each(|name| self.export(name, "default", &mut module))
                }
                _ => {}
            }
        }
        module.exports.sort_by(|left, right| left.0.cmp(&right.0));
        module
    }

    fn declare_imports(&mut self, it: &ImportDeclaration<'a>, module: &mut Linkage) {
        let request = add_request(module, &it.source, it.with_clause.as_deref());
        for specifier in it.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    Some(it.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let id =
                self.declare_unique(specifier.local().into(), BindingKind::Import, Span::empty(0));
            let cell = self.cell(id, module);
            module.imports.push((cell, ImportedName { request, name: name.map(str::to_owned) }));
        }
    }

    fn export(&mut self, local: Name<'a>, exported: &str, module: &mut Linkage) {
        let Some(id) = self.lookup(local.text) else {
            return self.fail(local.span.start, format!("Export '{}' is not defined", local.text));
        };
        let cell = self.cell(id, module);
        let export = match module.imports.binary_search_by_key(&cell, |import| import.0) {
            Ok(index) => Export::Imported(module.imports[index].1.clone()),
            Err(_) => Export::Cell(cell),
        };
        module.exports.push((exported.to_owned(), export));
    }

    fn cell(&mut self, id: BindingId, module: &mut Linkage) -> u32 {
        *self.out.bindings[id.0].cell.get_or_insert_with(|| {
            module.cell_count += 1;
            module.cell_count - 1
        })
    }
}

fn add_request(
    module: &mut Linkage,
    source: &StringLiteral<'_>,
    clause: Option<&WithClause<'_>>,
) -> usize {
    let mut attributes: Vec<_> = (clause.into_iter().flat_map(|clause| &clause.with_entries))
        .map(|it| (it.key.as_arena_str().to_string(), it.value.value.to_string()))
        .collect();
    attributes.sort();
    module.requests.push(ModuleRequest { specifier: source.value.to_string(), attributes });
    module.requests.len() - 1
}
