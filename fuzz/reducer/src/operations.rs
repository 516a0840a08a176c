//! What a program does, apart from its names, its values and its way of showing a result.

use std::collections::BTreeSet;

use birdstrike_syntax::tree::with_lenient_tree;
use oxc_ast::AstKind;
use oxc_syntax::operator::UnaryOperator;

use crate::ReduceError;

/// The operators, called methods and kinds of object that a script uses. Reduced programs that
/// agree in these mostly have one cause.
pub fn operations(source: &str) -> Result<BTreeSet<String>, ReduceError> {
    with_lenient_tree(source, |tree| {
        tree.kinds().filter_map(operation).map(str::to_owned).collect()
    })
    .map_err(ReduceError::from)
}

fn operation(kind: AstKind<'_>) -> Option<&str> {
    match kind {
        AstKind::BinaryExpression(it) => Some(it.operator.as_str()),
        AstKind::AssignmentExpression(it) => Some(it.operator.to_binary_operator()?.as_str()),
        AstKind::UpdateExpression(it) => Some(it.operator.as_str()),
        AstKind::UnaryExpression(it) => {
            let is_sign = it.operator == UnaryOperator::UnaryNegation && it.argument.is_literal();
            (!is_sign).then(|| it.operator.as_str())
        }
        AstKind::CallExpression(it) => {
            // The reducer itself adds `Object.is`, to show -0.
            it.callee.as_member_expression()?.static_property_name().filter(|&name| name != "is")
        }
        AstKind::NewExpression(_) => Some("new"),
        AstKind::ObjectExpression(_) => Some("{}"),
        AstKind::ArrayExpression(_) => Some("[]"),
        AstKind::Class(_) => Some("class"),
        AstKind::SpreadElement(_) => Some("..."),
        AstKind::YieldExpression(_) => Some("yield"),
        AstKind::AwaitExpression(_) => Some("await"),
        AstKind::WithStatement(_) => Some("with"),
        AstKind::TryStatement(_) => Some("try"),
        AstKind::SwitchStatement(_) => Some("switch"),
        _ => None,
    }
}
