//! Mutations of one expression.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::tree::operands;
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use super::survey::{Survey, is_numeric};
use crate::generator::Generator;
use crate::grammar::{BIT_OPERATORS, COMPARISONS, EXACT_MATH, Edge};
use crate::types::Ty;

/// An edge case, in a form that any operator can take.
fn boundary(g: &mut Generator, ty: Ty) -> String {
    let edge = g.pick(&[Edge::Extreme, Edge::Boundary]);
    format!("({})", g.constant(ty, edge))
}

/// The operands in functions that may be changed, each with the node that uses it.
fn pick_operand<'t, 'a>(
    g: &mut Generator,
    survey: &Survey<'t, 'a>,
    accept: impl Fn(&Expression) -> bool,
) -> Option<(&'t oxc_semantic::AstNode<'a>, &'a Expression<'a>)> {
    let (user, candidates) = survey.pick(g, |node| {
        let mut candidates = operands(node.kind());
        candidates.retain(|operand| accept(operand) && !survey.is_frozen(*operand));
        (!candidates.is_empty() && survey.outermost_function(node).is_some())
            .then_some((node, candidates))
    })?;
    Some((user, g.choose.pick(&candidates)))
}

pub fn boundary_literal(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (_, literal) = pick_operand(g, survey, |it| it.is_number_literal())?;
    let is_double = survey.tree.text(literal).contains('.') || g.choose.percent(25);
    let value = boundary(g, if is_double { Ty::Num } else { Ty::Int });
    Some(replace_operand(survey, literal.span(), value))
}

pub fn other_operator(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let tree = survey.tree;
    let math = |callee: &Expression| {
        let name = tree.text(callee).strip_prefix("Math.")?;
        EXACT_MATH.iter().find(|row| row.0 == name)
    };
    let kind = survey.pick(g, |node| match node.kind() {
        AstKind::BinaryExpression(it) if !it.operator.is_relational() => Some(node.kind()),
        AstKind::CallExpression(it) => math(&it.callee).map(|_| node.kind()),
        _ => None,
    })?;
    match kind {
        AstKind::BinaryExpression(it) => {
            let family = match it.operator {
                operator if !is_numeric(operator) => COMPARISONS,
                operator if operator.is_bitwise() != g.choose.percent(15) => BIT_OPERATORS,
                // A new `+` could double a string in each iteration.
                _ if it.right.is_literal() => &["+", "-", "*", "/", "%"],
                _ => &["-", "*", "/", "%"],
            };
            let operand = |side: &Expression| match side {
                Expression::Identifier(_) | Expression::NumericLiteral(_) => {
                    tree.text(side).to_owned()
                }
                _ => format!("({})", tree.text(side)),
            };
            let text =
                format!("({} {} {})", operand(&it.left), g.choose.pick(family), operand(&it.right));
            Some(replace_operand(survey, it.span, text))
        }
        AstKind::CallExpression(it) => {
            let count = math(&it.callee)?.1;
            let alike: Vec<_> =
                EXACT_MATH.iter().filter(|row| row.1 == count && g.has_edition(row.2)).collect();
            Some(Change::replace(&it.callee, format!("Math.{}", g.choose.pick(&alike).0)))
        }
        _ => None,
    }
}

pub fn other_variable(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (user, old) = pick_operand(g, survey, |it| it.is_identifier_reference())?;
    let ty = survey.type_of(survey.symbol(old.get_identifier_reference()?)?)?;
    let mut others = survey.visible(user);
    others.retain(|other| other.ty == ty && ty != Ty::Func);
    Some(Change::replace(old, g.choose.pick_if_any(&others)?.name))
}

/// Changes what the optimizer knows of a number, or how much of it is needed.
pub fn wrapped(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let is_number = |value: &Expression| match value {
        Expression::BinaryExpression(it) => is_numeric(it.operator),
        Expression::Identifier(it) => {
            survey.symbol(it).and_then(|it| survey.type_of(it)) == Some(Ty::Int)
        }
        _ => false,
    };
    let (_, value) = pick_operand(g, survey, is_number)?;
    let inner = format!("({})", survey.tree.text(value));
    let text = match g.choose.below(8) {
        0 | 1 => format!("({inner} {})", g.choose.pick(&["| 0", ">>> 0", "& 7", ">> 29"])),
        2 => format!("(-{inner})"),
        3 | 4 => match g.choose.pick(EXACT_MATH) {
            (_, _, edition) if !g.has_edition(edition) => return None,
            (name, 1, _) => format!("Math.{name}{inner}"),
            (name, ..) => format!("Math.{name}({inner}, {})", boundary(g, Ty::Num)),
        },
        _ => {
            let ty = g.pick(&[Ty::Int, Ty::Num]);
            format!("({inner} {} {})", g.choose.pick(&["-", "*", "/", "%"]), boundary(g, ty))
        }
    };
    Some(replace_operand(survey, value.span(), text))
}

/// Has a side effect in the middle of an expression.
pub fn interrupted(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let (user, value) = pick_operand(g, survey, |it| it.is_identifier_reference())?;
    if !survey.is_in_subject(user) {
        return None;
    }
    let hook = g.tick();
    Some(replace_operand(survey, value.span(), format!("({hook}, {})", survey.tree.text(value))))
}

/// `return-x` needs a space before its new operand.
fn replace_operand(survey: &Survey, span: Span, text: String) -> Change {
    let touches_word = survey.tree.source[..span.start as usize].ends_with(char::is_alphanumeric);
    Change::replace(&span, if touches_word { format!(" {text}") } else { text })
}
