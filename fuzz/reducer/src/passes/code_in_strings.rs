//! Reduces the code in a string that goes to `eval` or `Function`, with the passes that need no run.

use birdstrike_syntax::ast::string;
use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, with_lenient_tree};
use oxc_ast::ast::{Expression, StringLiteral};
use oxc_span::Span;

use super::{Pass, elements, modifiers, parameters, statements, unwrap};
use crate::probe::compiled_arguments;

const INNER: &[&dyn Pass] = &[
    &statements::Statements,
    &unwrap::Unwrap,
    &elements::Elements,
    &parameters::Parameters,
    &modifiers::Modifiers,
];
/// Each change holds a copy of the string.
const MAX_CHANGES: usize = 200;

pub struct CodeInStrings;

impl Pass for CodeInStrings {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let code = compiled_arguments(tree).filter_map(|argument| match argument {
            Expression::StringLiteral(text) if !text.lone_surrogates => Some(&**text),
            _ => None,
        });
        code.flat_map(variants).collect()
    }
}

fn variants(literal: &StringLiteral) -> Vec<Change> {
    let (code, whole) = (literal.value.as_str(), Span::new(0, literal.value.len() as u32));
    let inner = with_lenient_tree(code, |tree| {
        Vec::from_iter(INNER.iter().flat_map(|pass| pass.changes(tree, &[])).take(MAX_CHANGES))
    });
    let quoted = |change: Change| string(change.applied_within(code, whole).trim()).to_string();
    inner.into_iter().flatten().map(|change| Change::replace(literal, quoted(change))).collect()
}
