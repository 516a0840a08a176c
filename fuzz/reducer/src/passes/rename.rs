//! Gives each binding a letter of its own, which suits what it holds.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::Pass;

const FUNCTION_NAMES: &str = "f g h k m";
const CONSTRUCTOR_NAMES: &str = "A B C D E";
const VARIABLE_NAMES: &str = "a b c d p q r s t u v w x y z";

pub struct Rename;

impl Pass for Rename {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let scoping = tree.semantic.scoping();
        let undeclared = scoping.root_unresolved_references().keys().map(|name| name.as_str());
        let mut taken: FxHashSet<&str> = scoping.symbol_names().chain(undeclared).collect();
        let functions: FxHashSet<_> =
            tree.named_functions().iter().map(|function| function.symbol).collect();
        let shorthands: FxHashSet<Span> =
            tree.kinds().filter(is_shorthand).map(|kind| Span::empty(kind.span().start)).collect();
        let mut changes = Vec::new();
        for symbol in scoping.symbol_ids() {
            let old = scoping.symbol_name(symbol);
            let preferred =
                match functions.contains(&symbol) || scoping.symbol_flags(symbol).is_class() {
                    true if old.starts_with(char::is_uppercase) => CONSTRUCTOR_NAMES,
                    true => FUNCTION_NAMES,
                    false if old.trim_end_matches(|c: char| c.is_ascii_digit()) == "i" => "i j",
                    false => VARIABLE_NAMES,
                };
            let mut letters = preferred.split(' ').chain(VARIABLE_NAMES.split(' '));
            let Some(new) = letters.find(|letter| old.len() > 1 && taken.insert(letter)) else {
                continue;
            };
            let mut spans: Vec<_> = tree.references(symbol).map(GetSpan::span).collect();
            spans.push(scoping.symbol_span(symbol));
            spans.extend(
                scoping.symbol_redeclarations(symbol).iter().map(|declaration| declaration.span),
            );
            spans.sort_by_key(|span| span.start);
            spans.dedup();
            changes.push(spans.iter().fold(Change::default(), |change, span| {
                change.and(
                    span,
                    if shorthands.contains(&Span::empty(span.start)) {
                        format!("{old}: {new}")
                    } else {
                        new.to_owned()
                    },
                )
            }));
        }
        changes
    }

    fn mostly_succeeds(&self) -> bool {
        true
    }
}

/// A name that is a property key as well, and must stay one.
fn is_shorthand(kind: &AstKind) -> bool {
    match kind {
        AstKind::ObjectProperty(it) => it.shorthand,
        AstKind::BindingProperty(it) => it.shorthand,
        AstKind::AssignmentTargetPropertyIdentifier(_) => true,
        _ => false,
    }
}
