//! Deletes statements: outer ones first, and uses before the declarations that they need.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;

use super::Pass;

pub struct Statements;

impl Pass for Statements {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut lists = tree.statement_lists();
        lists.reverse();
        lists.sort_by_key(|&(depth, _)| depth);
        let statements =
            lists.into_iter().flat_map(|(_, list)| list.iter().rev().map(Change::delete));
        let other_parts = tree.kinds().filter(|kind| {
            matches!(
                kind,
                AstKind::Directive(_)
                    | AstKind::Hashbang(_)
                    | AstKind::SwitchCase(_)
                    | AstKind::MethodDefinition(_)
                    | AstKind::PropertyDefinition(_)
                    | AstKind::AccessorProperty(_)
                    | AstKind::StaticBlock(_)
            )
        });
        statements.chain(other_parts.map(|kind| Change::delete(&kind))).collect()
    }
}
