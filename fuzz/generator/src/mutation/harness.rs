//! The printing helpers that inserted code needs, in programs that were written without them.
//!
//! There they carry a `$`, so that they stay clear of the program's own names.

use oxc_span::{GetSpan, Span};

use super::Edit;
use super::survey::Survey;
use crate::builder::Builder;
use crate::is_subject_function;
use crate::world::PRINTING;

const LAST_HELPER: &str = "function report$(";

pub fn is_generated(source: &str) -> bool {
    // An old dialect has another keyword in front.
    let after_keyword = |text: &'_ str| Some(text.lines().next()?.split_once(' ')?.1.to_owned());
    after_keyword(source) == after_keyword(PRINTING)
}

/// Whether a function of this name in this program is one under test, and no printing helper.
pub fn is_under_test(source: &str, name: &str) -> bool {
    if is_generated(source) {
        is_subject_function(name)
    } else {
        !matches!(name, "show$" | "report$" | "<script>")
    }
}

/// The functions of this program that are there only to print and count.
pub fn helper_names(source: &str) -> &'static [&'static str] {
    if is_generated(source) { &["show", "report", "tick"] } else { &["show$", "report$"] }
}

/// Where the helpers end.
pub fn end(source: &str) -> u32 {
    let last = if is_generated(source) { "function report(" } else { LAST_HELPER };
    let start = source.find(last);
    start.and_then(|start| Some(start + source[start..].find("\n}")? + 2)).unwrap_or(0) as u32
}

/// Generated text, with the names that the helpers have in `source`.
pub fn adapt(source: &str, text: &str) -> String {
    if is_generated(source) {
        return text.to_owned();
    }
    let renames = [
        ("seen.", "seen$."),
        ("seen =", "seen$ ="),
        ("report(", "report$("),
        ("(report,", "(report$,"),
        ("show", "show$"),
    ];
    renames.iter().fold(text.to_owned(), |text, (ours, theirs)| text.replace(ours, theirs))
}

/// Puts the helpers after the directives, and prints what is left over at the end.
pub fn adopt(b: &mut Builder, survey: &Survey, _: &str) -> Option<Edit> {
    let source = survey.tree.source;
    (!source.contains(LAST_HELPER)).then_some(())?;
    let start = survey.tree.semantic.nodes().program().body.first()?.span().start;
    b.write(PRINTING);
    let (helpers, body) = (adapt(source, b.written()), &source[start as usize..]);
    let text = format!("\n{helpers}\n{body}\nreport$([]);\n");
    Some(Edit { span: Span::new(start, source.len() as u32), text })
}
