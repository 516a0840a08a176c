//! Whether an error comes from a name that a program expects its shell or its harness to define.

use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::with_tree;

/// The name that `message` complains of, if none of `sources` declares it.
///
/// That is a variable, or a method of a global such as `Math.nonesuch`.
pub(crate) fn missing<'m>(message: &'m str, sources: &[&str]) -> Option<&'m str> {
    let path_before = |complaint: &str| {
        let (before, _) = message.split_once(complaint)?;
        before.rsplit(|c: char| !c.is_alphanumeric() && !"_$.".contains(c)).next()
    };
    let method = || path_before(" is not a function").filter(|path| path.contains('.'));
    let path = path_before(" is not defined").or_else(method)?;
    let variable =
        path.split('.').next().filter(|it| !["", "this", "super", "arguments"].contains(it))?;
    let is_declared = |source: &&str| {
        let declares = with_tree(source, |tree| {
            tree.nodes().any(|node| match node.kind {
                AstKind::BindingIdentifier(it) => it.name == variable,
                // The program has made, or has itself broken, what it then calls.
                AstKind::AssignmentExpression(it) if path != variable => {
                    [path, variable].contains(&it.left.span().source_text(source))
                }
                _ => false,
            })
        });
        declares == Some(true)
    };
    (!sources.iter().any(is_declared)).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_missing_only_if_nothing_declares_it() {
        let undefined = "assertEq is not defined";
        assert_eq!(missing(undefined, &["assertEq(1)"]), Some("assertEq"));
        assert_eq!(missing(undefined, &["{ let assertEq }", "assertEq(1)"]), None);
        assert_eq!(missing("threw <Error: d8 is not defined>", &["d8.test"]), Some("d8"));
        assert_eq!(missing("Math.dice is not a function", &["Math.dice()"]), Some("Math.dice"));
        assert_eq!(missing("Math.abs is not a function", &["Math.abs = 0; Math.abs()"]), None);
        assert_eq!(missing("o.f is not a function", &["var o = {}; o.f()"]), None);
        assert_eq!(missing("undefined is not a function", &["undefined()"]), None);
    }
}
