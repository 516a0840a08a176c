//! Parts of a reduced program that may fail by themselves.
//!
//! A reduction holds to the way in which the program fails, so it keeps whatever carries the wrong
//! value to a `print`. In `a.push(0 / -1); print(a.map(f))` that is `push` and `map`, which would
//! make it look like another fault than `print(0 / -1)`.

use std::collections::BTreeSet;

use birdstrike_reducer::tree::{Tree, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::Statement;
use oxc_span::{GetSpan, Span};

use crate::operations::operations;

/// A longer program is not reduced, whatever the reducer says.
const MAX_BYTES: usize = 1500;
const MAX_EXCERPTS: usize = 40;

/// Programs that run one expression or statement of `source`, and have fewer operations than that.
/// The simplest come first.
pub(crate) fn excerpts(source: &str) -> Vec<String> {
    if source.len() > MAX_BYTES {
        return Vec::new();
    }
    let whole = operations(source);
    let mut ranked = BTreeSet::new();
    for excerpt in with_tree(source, all_excerpts).unwrap_or_default() {
        let part = operations(&excerpt);
        if !part.is_empty() && part.len() < whole.len() && part.is_subset(&whole) {
            ranked.insert((part.len(), excerpt.len(), excerpt));
        }
    }
    ranked.into_iter().take(MAX_EXCERPTS).map(|(.., excerpt)| excerpt).collect()
}

fn all_excerpts(tree: &Tree) -> Vec<String> {
    let mut excerpts = Vec::new();
    for kind in tree.kinds() {
        let text = tree.text(&kind);
        let forms = match kind {
            AstKind::BinaryExpression(_)
            | AstKind::UnaryExpression(_)
            | AstKind::CallExpression(_)
            | AstKind::NewExpression(_)
            | AstKind::StaticMemberExpression(_)
            | AstKind::ComputedMemberExpression(_) => {
                vec![format!("print({text});"), format!("print(Object.is({text}, -0));")]
            }
            AstKind::SwitchStatement(_) | AstKind::BlockStatement(_) => vec![text.to_owned()],
            _ => continue,
        };
        if let Some(declarations) = declarations_for(tree, kind.span()) {
            excerpts.extend(forms.iter().map(|form| format!("{declarations}{form}\n")));
        }
    }
    excerpts
}

/// The top-level declarations that the code in `span` needs. `None` if it needs any others.
fn declarations_for(tree: &Tree, span: Span) -> Option<String> {
    let (scoping, body) = (tree.semantic.scoping(), &tree.semantic.nodes().program().body);
    let (mut needed, mut unread) = (BTreeSet::new(), vec![span]);
    while let Some(user) = unread.pop() {
        for symbol in scoping.symbol_ids() {
            let declared = scoping.symbol_span(symbol);
            let is_used = tree.references(symbol).any(|it| user.contains_inclusive(it.span()));
            if !is_used || user.contains_inclusive(declared) {
                continue;
            }
            let declares =
                |it: &&Statement| it.is_declaration() && it.span().contains_inclusive(declared);
            let is_global = scoping.symbol_scope_id(symbol) == scoping.root_scope_id();
            let declaration = body.iter().find(declares).filter(|_| is_global)?.span();
            if needed.insert(declaration) {
                unread.push(declaration);
            }
        }
    }
    Some(needed.iter().map(|it| format!("{}\n", it.source_text(tree.source))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_brings_its_declarations_and_leaves_out_an_operation() {
        let all =
            excerpts("const zero = 0;\nconst b = [];\nb.push(zero / -1);\n[1].map((c) => c % 2);");
        assert!(all.contains(&"const zero = 0;\nprint(Object.is(zero / -1, -0));\n".to_owned()));
        assert!(!all.iter().any(|excerpt| excerpt.contains("print(c % 2)")), "{all:?}");
        assert!(excerpts("print(0 / -1);").is_empty());
    }
}
