//! Edits that keep a program's meaning, and change what a JIT makes of it.
//!
//! The edited program prints what the original does, unless it looks at the text of a function, at
//! a stack trace, or at the names of its globals. The names that an edit adds start with `$`.

use std::cmp::Reverse;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Statement, VariableDeclarationKind};
use oxc_span::{GetSpan, Span};

use crate::change::Change;
use crate::edits::Edits;
use crate::sites::{self, Site};
use crate::tree::{Tree, is_literal};

/// Each function that [`repeat_calls`] adds is assigned to this, and so has one name by which an
/// engine can be told to leave it alone.
pub const THUNK: &str = "$call";
/// This bounds the growth of a long script.
const MAX_THUNKS: usize = 5000;

/// `a + b` becomes `(() => (a + b))()`, which an optimizer inlines.
pub fn outlined(site: &Site) -> Option<Change> {
    site.is_movable.then(|| site.wrapped("(() => (", "))()"))
}

/// `a + b` becomes `[a + b][0]`, which escape analysis takes apart.
pub fn through_array(site: &Site) -> Change {
    site.wrapped("[", "][0]")
}

/// `a + b` becomes `{ v: a + b }.v`.
pub fn through_object(site: &Site) -> Change {
    site.wrapped("{ v: ", " }.v")
}

/// Puts a multiplication in front whose operand is a number three times, and then a string. Code
/// that was optimized meanwhile deopts there. `counter` is a place that nothing else uses.
pub fn after_deopt(site: &Site, counter: &str) -> Change {
    let late = format!("({counter} = ({counter} | 0) + 1) >> 2 & 1");
    site.wrapped(&format!("[1, \"1\"][{late}] * 1, "), "")
}

/// Wraps a statement in a loop that runs once, unless the loop would catch one of its jumps.
pub fn in_loop(tree: &Tree, statement: &Statement, counter: &str) -> Option<Change> {
    let is_plain_jump = |kind: &AstKind| match kind {
        AstKind::BreakStatement(it) => it.label.is_none(),
        AstKind::ContinueStatement(it) => it.label.is_none(),
        _ => false,
    };
    let span = statement.span();
    let is_in_the_way = |kind: AstKind| match kind {
        AstKind::WithStatement(it) => it.body.span().contains_inclusive(span),
        _ => is_plain_jump(&kind) && span.contains_inclusive(kind.span()),
    };
    let head = format!("for (var {counter} = 0; {counter} < 1; {counter}++) {{ ");
    (fits_in_a_block(statement) && !tree.kinds().any(is_in_the_way))
        .then(|| Change::wrap(statement, head, " }"))
}

/// Whether a statement means the same with braces around it.
pub fn fits_in_a_block(statement: &Statement) -> bool {
    match statement {
        Statement::VariableDeclaration(it) => it.kind == VariableDeclarationKind::Var,
        // Its body may be a function.
        Statement::LabeledStatement(_) => false,
        other => !other.is_declaration() && !other.is_module_declaration(),
    }
}

/// Makes the functions hot that a script calls only once. It keeps each expression of the script's
/// own code as a function, and calls that again when the script has ended, so that all the script
/// did has been done as before. `show` gives the code that prints a value.
///
/// ```js
/// print(f(1));
/// ```
/// becomes
/// ```js
/// 0, (($call0 = $call = () => (print(f(1))))());
/// var $call, $call0;
/// try { show($call0()); } catch (e) { show(e); }
/// ```
///
/// `None` if the script has no such expression from the offset `start` on.
pub fn repeat_calls(
    tree: &Tree,
    start: u32,
    times: usize,
    show: impl Fn(&str) -> String,
) -> Option<Edits> {
    let mut thunks = sites::all(tree);
    thunks.retain(|site| site.value.span().start >= start && is_worth_repeating(tree, site));
    // Each is repeated with the one around it.
    thunks.sort_by_key(|site| (site.value.span().start, Reverse(site.value.span().end)));
    thunks.dedup_by(|inner, outer| outer.value.span().contains_inclusive(inner.value.span()));
    thunks.truncate(MAX_THUNKS);
    if thunks.is_empty() {
        return None;
    }
    let (mut edits, mut names, mut calls) = (Edits::default(), THUNK.to_owned(), String::new());
    for (index, site) in thunks.iter().enumerate() {
        let name = format!("{THUNK}{index}");
        site.wrap(&mut edits, &format!("({name} = {THUNK} = () => ("), "))()");
        let (result, thrown) = (show(&format!("{name}()")), show("e"));
        calls += &format!("try {{ {result}; }} catch (e) {{ {thrown}; }}\n");
        names += &format!(", {name}");
    }
    let end = Span::empty(tree.source.len() as u32);
    edits.replace(end, format!("\nvar {names};\n{}", calls.repeat(times)));
    Some(edits)
}

fn is_worth_repeating(tree: &Tree, site: &Site) -> bool {
    let runs_no_code = is_literal(site.value)
        || site.value.is_function()
        || matches!(site.value, Expression::Identifier(_));
    let nodes = tree.semantic.nodes();
    let mut around = [site.user.kind()].into_iter().chain(nodes.ancestor_kinds(site.user.id()));
    site.is_movable
        && !runs_no_code
        && !around.any(|it| it.is_function_like() || matches!(it, AstKind::Class(_)))
}
