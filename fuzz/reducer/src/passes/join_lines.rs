//! Puts a short array or object literal on one line, where the formatter spreads it over many.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::Pass;

const MAX_WIDTH: usize = 70;

pub struct JoinLines;

impl Pass for JoinLines {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let literals = tree.kinds().filter(|kind| {
            matches!(kind, AstKind::ArrayExpression(_) | AstKind::ObjectExpression(_))
        });
        let short = literals.filter(|kind| kind.span().size() as usize <= 8 * MAX_WIDTH);
        short.filter_map(|kind| Some(Change::replace(&kind, joined(tree.text(&kind))?))).collect()
    }

    fn mostly_succeeds(&self) -> bool {
        true
    }
}

fn joined(text: &str) -> Option<String> {
    let mut line = String::new();
    for part in text.lines().map(str::trim) {
        if !line.is_empty() && !line.ends_with('[') && !part.starts_with(']') {
            line.push(' ');
        }
        line.push_str(part);
    }
    // A line break in a template is part of its value.
    (line != text && line.len() <= MAX_WIDTH && !text.contains('`')).then_some(line)
}
