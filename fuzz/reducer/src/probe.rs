//! Instruments a program so that a reference run prints what happened in it.
//!
//! The probe calls `$probe(site, value, longest)`, which returns the value. A site's first value is
//! printed at once, in case the program throws, and its last one when the program ends.

use birdstrike_syntax::tree::Tree;
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

const MARK: &str = "$probe ";
/// A longer string reads worse than the code that makes it.
const LONGEST_STRING: usize = 40;
/// But code has to be written out before it can be reduced.
const LONGEST_CODE: usize = 10_000;

/// Takes what it needs from the global object before the program can replace it.
const PRELUDE: &str = r#";var $probe = (function (print, quote, last, longest) {
  function report(site, v) {
    var literal = typeof v === "string" ? (v.length <= longest[site] ? quote(v) : "")
      : typeof v === "bigint" ? v + "n"
      : v === 0 && 1 / v < 0 ? "-0"
      : v === null || v === void 0 || typeof v === "number" || typeof v === "boolean" ? "" + v : "";
    print("$probe " + site + " " + literal);
  }
  function probe(site, v, length) {
    longest[site] = length;
    if (!(site in last)) report(site, v);
    return last[site] = v;
  }
  probe.finish = function () { for (var site in last) report(site, last[site]); };
  return probe;
})(print, JSON.stringify, Object.create(null), Object.create(null));
"#;

/// The expressions whose values `eval` or `Function` gets as code.
pub fn compiled_arguments<'t, 'a>(tree: &'t Tree<'a>) -> impl Iterator<Item = &'t Expression<'a>> {
    tree.kinds().filter_map(|kind| {
        let (callee, arguments) = match kind {
            AstKind::CallExpression(it) => (&it.callee, &it.arguments),
            AstKind::NewExpression(it) => (&it.callee, &it.arguments),
            _ => return None,
        };
        let callee = tree.text(callee).trim_end_matches(')');
        let compiles = ["eval", "Function"].iter().any(|it| callee.ends_with(it));
        arguments.last().filter(|_| compiles)?.as_expression()
    })
}

/// The program with each expression wrapped in a probe, numbered by its position in `sites`.
pub fn around_expressions(tree: &Tree, sites: &[Span]) -> String {
    let code = FxHashSet::from_iter(compiled_arguments(tree).map(GetSpan::span));
    let mut insertions = Vec::new();
    for (site, span) in sites.iter().enumerate() {
        let longest = if code.contains(span) { LONGEST_CODE } else { LONGEST_STRING };
        // The outer of two expressions that start together opens first.
        insertions.push((span.start, u32::MAX - span.end, format!(" ($probe({site}, (")));
        insertions.push((span.end, 0, format!("), {longest}))")));
    }
    insert(tree, insertions)
}

/// The program with a probe before each statement.
pub fn before_statements(tree: &Tree, sites: &[Span]) -> String {
    insert(
        tree,
        sites
            .iter()
            .enumerate()
            .map(|(site, span)| (span.start, 1, format!(";$probe({site});")))
            .collect(),
    )
}

/// Inserts texts at offsets, by rank where the offsets are equal.
fn insert(tree: &Tree, mut insertions: Vec<(u32, u32, String)>) -> String {
    // After the directives, which must stay first.
    let start =
        tree.semantic.nodes().program().directives.last().map_or(0, |directive| directive.span.end);
    insertions.push((start, 0, PRELUDE.to_owned()));
    insertions.sort_by_key(|&(offset, rank, _)| (offset, rank));
    let mut program = String::new();
    let mut copied = 0;
    for (offset, _, text) in insertions {
        program.push_str(&tree.source[copied..offset as usize]);
        program.push_str(&text);
        copied = offset as usize;
    }
    program + &tree.source[copied..] + "\n;$probe.finish();\n"
}

/// For each site that was reached, the literals for its last and first values, if they have any.
pub fn read(output: &[String]) -> FxHashMap<usize, Vec<&str>> {
    let mut sites = FxHashMap::<usize, Vec<&str>>::default();
    for report in output.iter().filter_map(|line| line.strip_prefix(MARK)) {
        let (site, literal) = report.split_once(' ').unwrap_or((report, ""));
        if let Ok(site) = site.parse() {
            let literals = sites.entry(site).or_default();
            if !literal.is_empty() && !literals.contains(&literal) {
                literals.insert(0, literal);
            }
        }
    }
    sites
}
