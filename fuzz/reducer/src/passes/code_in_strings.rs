//! Reduces the code in a string that goes to `eval` or `Function`, with the passes that need no run.

use birdstrike_syntax::ast::string;
use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, with_lenient_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, StringLiteral};
use oxc_span::Span;

use super::{Pass, elements, modifiers, parameters, statements, unwrap};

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
        let code = tree.kinds().filter_map(|kind| {
            let (callee, arguments) = match kind {
                AstKind::CallExpression(it) => (&it.callee, &it.arguments),
                AstKind::NewExpression(it) => (&it.callee, &it.arguments),
                _ => return None,
            };
            let compiles = ["eval", "Function"].iter().any(|it| tree.text(callee).ends_with(it));
            match arguments.last()? {
                Argument::StringLiteral(text) if compiles && !text.lone_surrogates => Some(&**text),
                _ => None,
            }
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
