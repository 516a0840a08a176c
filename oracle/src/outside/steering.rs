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

use std::collections::HashMap;

use oxc_ast::AstKind;
use oxc_ast::ast::{Function, Program, Statement};
use oxc_span::{GetSpan, Span};

use crate::syntax::{Edits, Node, Tree};

/// The harness optimizes a function before its call number `round * (round + 1) / 2`, from round 2
/// up to this one.
pub(crate) const LAST_ROUND: usize = 24;

/// A forced deopt comes at one of so many passes through the [`middle`] of a function.
pub(crate) const PASSES_PER_DEOPT: u32 = 7;

/// A profile's `code` with `value` in place of the variable `name`.
pub(crate) fn substituted(code: &str, name: &str, value: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "$_.".contains(c);
    let pieces = code.split_inclusive(|c| !is_in_name(c)).map(|piece| {
        let rest =
            piece.strip_prefix(name).filter(|it| !it.starts_with(|c| c != '.' && is_in_name(c)));
        rest.map_or(piece.to_owned(), |rest| format!("{value}{rest}"))
    });
    pieces.collect()
}

/// A statement that calls a watched function, or may.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub statement: Span,
    /// It is the whole body of a loop or a branch.
    needs_braces: bool,
    pub is_in_a_function: bool,
    pub callee: Callee,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Callee {
    /// Top-level code, or a loop in a function that is called from one place, calls the function with
    /// this index among the [`watched`] ones.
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

fn declared_functions<'a>(program: &'a Program<'a>) -> impl Iterator<Item = &'a Function<'a>> {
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
    let last_declarations =
        HashMap::<_, _>::from_iter(all.iter().map(|(name, function)| (*name, function.span)));
    let counts = |(name, function): &(&str, &Function<'_>)| {
        last_declarations[name] == function.span && !name.starts_with('$')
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
    let names = HashMap::<_, _>::from_iter(names);
    let mut uses = HashMap::<&str, usize>::new();
    for reference in tree.nodes().filter_map(|node| node.kind.as_identifier_reference()) {
        *uses.entry(reference.name.as_str()).or_default() += 1;
    }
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
        let function = statement.ancestors().find(|it| is_function(it.kind));
        let mut inside = statement.ancestors().take_while(|it| !is_function(it.kind));
        let is_in_a_loop = inside.any(|it| it.kind.is_iteration_statement());
        let callee = match function {
            Some(_) if !is_in_a_loop => return None,
            Some(function) if is_parameter_of(function, name) => Callee::Parameter(name.to_owned()),
            Some(function) if !is_called_from_one_place(function, &uses) => return None,
            _ => Callee::Watched(*names.get(name)?),
        };
        let is_in_a_function = function.is_some();
        Some(Site { statement: statement.kind.span(), needs_braces, is_in_a_function, callee })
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
        let is_body = match (node.kind, node.parent()?.kind) {
            (AstKind::ExpressionStatement(_), _) => true,
            // A declaration may also be in the head of a loop.
            (AstKind::VariableDeclaration(it), parent) => it.span.end == parent.span().end,
            _ => false,
        };
        (is_in_a_list || is_body).then_some((node, !is_in_a_list))
    })
}

/// Such as `main`, or a function that is called where it is written. Other functions are left as
/// they are, since they are what is under test.
fn is_called_from_one_place(function: Node<'_, '_>, uses: &HashMap<&str, usize>) -> bool {
    let mut around = function.ancestors().map(|it| it.kind);
    let is_called_there = match around.find(|it| it.as_parenthesized_expression().is_none()) {
        Some(AstKind::CallExpression(call)) => {
            call.callee.span().contains_inclusive(function.kind.span())
        }
        _ => false,
    };
    let name =
        function.kind.as_function().filter(|it| it.is_declaration()).and_then(Function::name);
    (is_called_there || name.is_some_and(|name| uses.get(name.as_str()) == Some(&1)))
        && !function.ancestors().any(|it| is_function(it.kind))
}

/// Whether `function` is a top-level one, and `name` can only mean its parameter.
fn is_parameter_of(function: Node<'_, '_>, name: &str) -> bool {
    let AstKind::Function(declaration) = function.kind else { return false };
    let mut parameters = declaration.params.items.iter();
    let is_top_level = matches!(function.parent().map(|it| it.kind), Some(AstKind::Program(_)));
    // Another binding of the name could be in its dead zone, and throw when it is read early.
    let is_rebound = || {
        let bindings = function.descendants().filter_map(|it| it.kind.as_binding_identifier());
        bindings.filter(|it| it.name == name).count() > 1
    };
    is_top_level
        && parameters.any(|it| it.pattern.get_identifier_name().is_some_and(|it| it == name))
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
    fn only_the_variable_itself_is_substituted() {
        assert_eq!(substituted("f.f(f, fit, {f2: f})", "f", "g"), "g.f(g, fit, {f2: g})");
    }

    #[test]
    fn a_site_is_a_whole_statement() {
        for (source, expected) in [
            ("f(f()); new f", "@f(f()); @new f"),
            ("for (var a = f();;) var b = f();", "@for (var a = f();;) { @var b = f(); }"),
            ("function m() { f(); for (;;) f() } m", "function m() { f(); for (;;) { @f() } } m"),
            ("function m() { for (;;) f() } m; m", "function m() { for (;;) f() } m; m"),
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
