//! Drops a parameter, together with its argument in each call.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::{Tree, is_literal};
use oxc_ast::AstKind;
use oxc_span::{GetSpan, Span};

use super::Pass;
use super::elements::with_comma;

pub struct Parameters;

impl Pass for Parameters {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let mut changes = Vec::new();
        for function in tree.named_functions() {
            let (parameters, calls) = (&function.parameters.items, tree.calls(function.symbol));
            for (index, parameter) in parameters.iter().enumerate().rev() {
                let passing: Vec<_> =
                    calls.iter().filter(|call| index < call.arguments.len()).collect();
                let mut change = Change::delete(&with_comma(parameters, index));
                for call in &passing {
                    change = change.and(&with_comma(&call.arguments, index), "");
                }
                // Its uses, if any, become the literal that the last call passes.
                let argument =
                    passing.last().and_then(|call| call.arguments[index].as_expression());
                let value = argument
                    .filter(|value| is_literal(value))
                    .map_or("undefined", |value| tree.text(value));
                for id in parameter.pattern.get_binding_identifiers() {
                    for reference in tree.references(id.symbol_id()) {
                        change = change.and(reference, format!("({value})"));
                    }
                }
                changes.push(change);
            }
        }
        for kind in tree.kinds() {
            match kind {
                AstKind::FormalParameters(it) => {
                    changes.extend(it.items.last().map(Change::delete))
                }
                AstKind::FormalParameterRest(it) => changes.push(Change::delete(it)),
                AstKind::FormalParameter(it) if it.initializer.is_some() => {
                    changes.push(Change::delete(&Span::new(it.pattern.span().end, it.span.end)));
                }
                _ => {}
            }
        }
        changes
    }
}
