//! Whether an error comes from a name that a program expects its shell or its harness to define.

use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::with_tree;

/// The name that an error with this `message` complains of, if `source` does not declare it.
///
/// That is a variable, or a method of a global such as `Math.nonesuch`, which is then the `callee`.
pub(crate) fn missing<'m>(message: &'m str, callee: &'m str, source: &str) -> Option<&'m str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_$".contains(c);
    let path = match message.split_once(" is not defined") {
        Some((before, _)) => before.rsplit(|c| !is_in_name(c)).next()?,
        None if message.starts_with("undefined is not a ") && callee.contains('.') => {
            Some(callee).filter(|it| it.chars().all(|c| is_in_name(c) || c == '.'))?
        }
        None => return None,
    };
    let variable =
        path.split('.').next().filter(|it| !["", "this", "super", "arguments"].contains(it))?;
    let is_declared = with_tree(source, |tree| {
        tree.nodes().any(|node| match node.kind {
            AstKind::BindingIdentifier(it) => it.name == variable,
            // The program makes it, or breaks it, or throws on purpose by assigning to it.
            AstKind::AssignmentExpression(it) if it.operator.is_assign() => {
                let [left, right] =
                    [it.left.span(), it.right.span()].map(|it| it.source_text(source));
                [path, variable].contains(&left) && !right.contains(left)
            }
            _ => false,
        })
    });
    (is_declared != Some(true)).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_missing_only_if_nothing_declares_it() {
        let undefined = "assertEq is not defined";
        assert_eq!(missing(undefined, "", "assertEq(1)"), Some("assertEq"));
        assert_eq!(missing(undefined, "", "{ let assertEq } assertEq(1)"), None);
        assert_eq!(missing("threw <Error: d8 is not defined>", "", "d8.test"), Some("d8"));
        let called = |callee, source| missing("undefined is not a function", callee, source);
        assert_eq!(called("Math.dice", "Math.dice()"), Some("Math.dice"));
        assert_eq!(called("Math.abs", "Math.abs = undefined; Math.abs()"), None);
        assert_eq!(called("o.f", "var o = {}; o.f()"), None);
        assert_eq!(called("undefined", "undefined()"), None);
    }
}
