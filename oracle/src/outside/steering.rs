//! Finds the statements before which an engine is told to optimize a function.
//!
//! Whatever is said there is a statement of its own, so the call stays as it was written.
//!
//! ```js
//! function f(x) { return x + 1; }
//! function each(g, values) { for (var x of values) /* here, for g */ g(x); }
//! /* here, for f */ print(f(1));
//! each(f, [2, 3]);
//! ```

use oxc_ast::AstKind;
use oxc_ast::ast::{Function, Program, Statement};
use oxc_span::{GetSpan, Span};

use crate::syntax::{Edits, Node, Tree};

/// The harness optimizes a function before its call number `round * (round + 1) / 2`, from round 2
/// up to this one.
pub(crate) const LAST_ROUND: usize = 24;

/// A statement that calls a watched function, or may.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub statement: Span,
    /// It is the whole body of a loop or a branch.
    needs_braces: bool,
    pub callee: Callee,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Callee {
    /// Top-level code calls the function with this index among the [`watched`] ones.
    Watched(usize),
    /// A top-level function calls this parameter in a loop.
    Parameter(String),
}

impl Site {
    /// Puts `code` before the statement.
    pub fn precede(&self, code: &str, edits: &mut Edits) {
        match self.needs_braces {
            true => edits.wrap(self.statement, format!("{{ {code}"), " }"),
            false => edits.insert(self.statement.start, code),
        }
    }
}

pub(super) fn declared_functions<'a>(
    program: &'a Program<'a>,
) -> impl Iterator<Item = &'a Function<'a>> {
    program.body.iter().filter_map(|statement| match statement {
        Statement::FunctionDeclaration(function) => Some(&**function),
        _ => None,
    })
}

/// The functions that the script declares at its top level, with their names. Those that start with
/// `$` are left out, since the helpers of generated programs do and are the same in all.
pub(crate) fn watched<'a>(program: &'a Program<'a>) -> Vec<(&'a str, &'a Function<'a>)> {
    let named = declared_functions(program).filter_map(|it| Some((it.name()?.as_str(), it)));
    let all = Vec::from_iter(named);
    // V8's natives abort on a module of asm.js.
    let is_asm = |function: &Function<'_>| {
        function.body.iter().flat_map(|body| &body.directives).any(|it| it.directive == "use asm")
    };
    let last_declarations = std::collections::HashMap::<_, _>::from_iter(
        all.iter().map(|(name, function)| (*name, function.span)),
    );
    let counts = |(name, function): &(&str, &Function<'_>)| {
        last_declarations[name] == function.span && !name.starts_with('$') && !is_asm(function)
    };
    all.into_iter().filter(counts).collect()
}

/// Where a deopt is forced in a function, if it is long enough to have live values there.
pub(crate) fn middle(function: &Function<'_>) -> Option<u32> {
    let statements = &function.body.as_ref()?.statements;
    (statements.len() > 3).then(|| statements[statements.len() / 2].span().start)
}

/// In the order of the text.
pub(crate) fn sites(tree: &Tree<'_>) -> Vec<Site> {
    let names = watched(tree.program).into_iter().enumerate().map(|(index, it)| (it.0, index));
    let names = std::collections::HashMap::<_, _>::from_iter(names);
    let mut sites = Vec::from_iter(tree.nodes().filter_map(|node| {
        let callee = match node.kind {
            AstKind::CallExpression(it) => &it.callee,
            AstKind::NewExpression(it) => &it.callee,
            _ => return None,
        };
        let name = callee.get_identifier_reference()?.name.as_str();
        // There even the name of the harness would be looked up in the program's object.
        if node.ancestors().any(|it| matches!(it.kind, AstKind::WithStatement(_))) {
            return None;
        }
        let (statement, needs_braces) = enclosing_statement(node)?;
        let callee = match statement.ancestors().find(|it| is_function(it.kind)) {
            None => Callee::Watched(*names.get(name)?),
            Some(function) if is_driven_by(function, statement, name) => {
                Callee::Parameter(name.to_owned())
            }
            Some(_) => return None,
        };
        Some(Site { statement: statement.kind.span(), needs_braces, callee })
    }));
    sites.sort_by_key(|site| site.statement.start);
    sites.dedup();
    sites
}

fn is_function(kind: AstKind<'_>) -> bool {
    matches!(kind, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) | AstKind::Class(_))
}

/// The nearest one that another can be put before, and whether that takes braces.
fn enclosing_statement<'t, 'a>(call: Node<'t, 'a>) -> Option<(Node<'t, 'a>, bool)> {
    call.ancestors().take_while(|it| !is_function(it.kind)).find_map(|node| {
        let is_in_a_list = match node.parent()?.kind {
            AstKind::Program(_) | AstKind::BlockStatement(_) => true,
            AstKind::SwitchCase(case) => {
                case.consequent.iter().any(|it| it.span() == node.kind.span())
            }
            // The body of `() => f()` is a statement in the tree, but has no braces in the text.
            AstKind::FunctionBody(body) if body.span == node.kind.span() => return None,
            AstKind::FunctionBody(_) => true,
            _ => false,
        };
        let is_body = matches!(node.kind, AstKind::ExpressionStatement(_))
            && !matches!(node.parent()?.kind, AstKind::FunctionBody(_));
        (is_in_a_list || is_body).then_some((node, !is_in_a_list))
    })
}

/// Whether `function` is a top-level one, and `name` in its `statement` is a parameter in a loop.
fn is_driven_by(function: Node<'_, '_>, statement: Node<'_, '_>, name: &str) -> bool {
    let AstKind::Function(declaration) = function.kind else { return false };
    let mut inside = statement.ancestors().take_while(|it| !is_function(it.kind));
    let mut parameters = declaration.params.items.iter();
    let is_top_level = matches!(function.parent().map(|it| it.kind), Some(AstKind::Program(_)));
    // Another binding of the name could be in its dead zone, and throw when it is read early.
    let is_rebound = || {
        let bindings = function.descendants().filter_map(|it| it.kind.as_binding_identifier());
        bindings.filter(|it| it.name == name).count() > 1
    };
    is_top_level
        && parameters.any(|it| it.pattern.get_identifier_name().is_some_and(|it| it == name))
        && inside.any(|it| it.kind.is_iteration_statement())
        && !is_rebound()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::with_tree;

    fn marked(source: &str) -> String {
        let mut edits = Edits::default();
        with_tree(source, sites).unwrap().iter().for_each(|site| site.precede("@", &mut edits));
        edits.apply(source).replace("function f() {} ", "")
    }

    #[test]
    fn a_site_is_a_whole_statement() {
        for (source, expected) in [
            ("f(f()); new f", "@f(f()); @new f"),
            ("for (;;) f()", "for (;;) { @f() }"),
            ("a: while (f()) continue a;", "@a: while (f()) continue a;"),
            ("switch (1) { case f(): f() }", "@switch (1) { case f(): @f() }"),
            ("with (o) f(); () => f(); g()", "with (o) f(); () => f(); g()"),
            ("function e(g) { g(); for (;;) g() }", "function e(g) { g(); for (;;) { @g() } }"),
            (
                "function e(g) { for (;;) { g(); let g } }",
                "function e(g) { for (;;) { g(); let g } }",
            ),
        ] {
            assert_eq!(marked(&format!("function f() {{}} {source}")), expected);
        }
    }
}
