//! Writes out a short counting loop whose iterations each take a branch of their own.
//!
//! `for (var i = 0; i < 2; i++) a[i] = i < 1 ? x : y;` becomes `a[0] = x; a[1] = y;`, and so does
//! the loop with `[x, y][i]`.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryOperator, Expression, ForStatement, ForStatementInit};
use oxc_semantic::SymbolId;
use oxc_span::{GetSpan, Span};

use super::Pass;

const MAX_ITERATIONS: u32 = 4;
/// Copies of a longer body never make a program smaller.
const MAX_BODY_LENGTH: u32 = 400;

pub struct Unroll;

impl Pass for Unroll {
    fn changes(&self, tree: &Tree, _: &[String]) -> Vec<Change> {
        let loops = tree.kinds().filter_map(AstKind::as_for_statement);
        let short = loops.filter(|it| it.body.span().size() <= MAX_BODY_LENGTH);
        short.filter_map(|it| unrolled(tree, it)).flatten().collect()
    }
}

/// One change for each number of iterations.
fn unrolled(tree: &Tree, statement: &ForStatement) -> Option<Vec<Change>> {
    let Some(ForStatementInit::VariableDeclaration(init)) = &statement.init else { return None };
    let (counter, others) = init.declarations.split_last()?;
    let symbol = counter.id.get_binding_identifier()?.symbol_id();
    counter.init.as_ref().filter(|start| start.is_number_0())?;
    let mut code = String::from_iter(others.iter().map(|it| format!("var {};", tree.text(it))));
    let changes = (0..MAX_ITERATIONS).map(|value| {
        code += &iteration(tree, statement.body.span(), symbol, value);
        Change::replace(statement, format!("{{ {code} }}"))
    });
    Some(changes.collect())
}

fn iteration(tree: &Tree, body: Span, counter: SymbolId, value: u32) -> String {
    let reads = tree.references(counter).map(GetSpan::span);
    let reads = Vec::from_iter(reads.filter(|read| body.contains_inclusive(*read)));
    let (mut change, mut dropped) = (Change::default(), Vec::<Span>::new());
    let is_kept = |dropped: &[Span], span| !dropped.iter().any(|it| it.contains_inclusive(span));
    for choice in tree.kinds().filter_map(AstKind::as_conditional_expression) {
        if let Some(holds) = decide(&choice.test, &reads, value.into())
            && is_kept(&dropped, choice.span)
        {
            let branches = [choice.alternate.span(), choice.consequent.span()];
            change = change.join(Change::rewrap(choice, "(", &branches[usize::from(holds)], ")"));
            dropped.extend([choice.test.span(), branches[usize::from(!holds)]]);
        }
    }
    for access in tree.kinds().filter_map(AstKind::as_computed_member_expression) {
        if let Expression::ArrayExpression(table) = &access.object
            && let Some(element) = table.elements.get(value as usize)
            && reads.contains(&access.expression.span())
            && is_kept(&dropped, access.span)
        {
            change = change.join(Change::rewrap(access, "(", element, ")"));
            let (all, element) = (access.span, element.span());
            dropped.extend([Span::new(all.start, element.start), Span::new(element.end, all.end)]);
        }
    }
    let kept = reads.iter().filter(|read| is_kept(&dropped, **read));
    let change = kept.fold(change, |change, read| change.and(read, format!("({value})")));
    change.applied_within(tree.source, body)
}

/// The result of a test that has nothing but the counter and a number.
fn decide(test: &Expression, reads: &[Span], value: f64) -> Option<bool> {
    let Expression::BinaryExpression(comparison) = test else {
        return reads.contains(&test.span()).then_some(value != 0.0);
    };
    let Expression::NumericLiteral(number) = &comparison.right else { return None };
    match comparison.operator {
        _ if !reads.contains(&comparison.left.span()) => None,
        BinaryOperator::LessThan => Some(value < number.value),
        BinaryOperator::GreaterThan => Some(value > number.value),
        BinaryOperator::StrictEquality | BinaryOperator::Equality => Some(value == number.value),
        _ => None,
    }
}
