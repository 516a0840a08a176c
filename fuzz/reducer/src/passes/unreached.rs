//! Deletes, all at once, the statements that the reference run never reached.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::ast::Statement;
use oxc_span::{GetSpan, Span};

use super::Pass;
use crate::probe;

/// Below this many statements, deleting them one by one is as quick.
const MIN_STATEMENTS: usize = 40;

pub struct Unreached;

/// Function declarations are hoisted, so they count without being reached.
fn sites(tree: &Tree) -> Vec<Span> {
    let statements = tree.statement_lists().into_iter().flat_map(|(_, list)| list);
    statements
        .filter(|statement| !matches!(statement, Statement::FunctionDeclaration(_)))
        .map(GetSpan::span)
        .collect()
}

impl Pass for Unreached {
    fn probe(&self, tree: &Tree) -> Option<String> {
        let sites = sites(tree);
        (sites.len() >= MIN_STATEMENTS).then(|| probe::before_statements(tree, &sites))
    }

    fn changes(&self, tree: &Tree, probe_output: &[String]) -> Vec<Change> {
        let reached = probe::read(probe_output);
        if reached.is_empty() {
            return Vec::new();
        }
        let unreached =
            sites(tree).into_iter().enumerate().filter(|(site, _)| !reached.contains_key(site));
        unreached.map(|(_, span)| Change::delete(&span)).collect()
    }

    fn mostly_succeeds(&self) -> bool {
        true
    }
}
