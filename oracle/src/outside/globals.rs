//! The global names that a script declares and mentions, which the harness has to tell from the shell's.

use std::collections::BTreeSet;

use oxc_ast::AstKind;

use crate::syntax::{Node, Tree};

/// What the harness and the host call by name.
const NEEDED: [&str; 14] = [
    "Array",
    "ArrayBuffer",
    "DataView",
    "Date",
    "Error",
    "Function",
    "JSON",
    "Math",
    "Number",
    "Object",
    "Promise",
    "String",
    "TypeError",
    "globalThis",
];

#[derive(Default)]
pub(super) struct Globals {
    /// Functions, classes, `let` and `const`, which hide a global from the start of their script.
    pub declared: BTreeSet<String>,
    pub variables: BTreeSet<String>,
    /// Functions in the blocks of global code.
    pub in_blocks: BTreeSet<String>,
    pub mentioned: BTreeSet<String>,
}

impl Globals {
    pub fn add(&mut self, tree: &Tree<'_>) {
        for node in tree.nodes() {
            let (name, list) = match node.kind {
                AstKind::IdentifierReference(it) => (it.name, Some(&mut self.mentioned)),
                AstKind::BindingIdentifier(it) => (it.name, self.list_for(node)),
                _ => continue,
            };
            if let Some(list) = list.filter(|list| !list.contains(name.as_str())) {
                list.insert(name.to_string());
            }
        }
    }

    fn list_for(&mut self, binding: Node<'_, '_>) -> Option<&mut BTreeSet<String>> {
        let declaration = binding.ancestors().find(|it| match it.kind {
            AstKind::VariableDeclaration(_) | AstKind::Class(_) => true,
            AstKind::FormalParameters(_) | AstKind::CatchParameter(_) => true,
            kind => kind.is_function_like(),
        })?;
        if declaration.kind.as_variable_declaration().is_some_and(|it| it.kind.is_var()) {
            let is_global = !declaration.ancestors().any(|it| it.kind.is_function_like());
            return is_global.then_some(&mut self.variables);
        }
        if matches!(declaration.parent()?.kind, AstKind::Program(_)) {
            return Some(&mut self.declared);
        }
        let is_function = declaration.kind.as_function().is_some_and(|it| it.is_declaration());
        let is_global = !declaration.ancestors().any(|it| it.kind.is_function_like());
        (is_function && is_global).then_some(&mut self.in_blocks)
    }

    /// One that a harness inside the same script would find in place of the builtin.
    pub fn hidden_builtin(&self) -> Option<&'static str> {
        NEEDED.into_iter().find(|&name| self.declared.contains(name))
    }
}
