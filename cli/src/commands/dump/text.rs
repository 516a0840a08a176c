//! One compilation as text.

use std::collections::BTreeMap;

use birdstrike_engine::Rewrite;
use birdstrike_engine::compilation::{Compilation, REGEXP_COMPILER, RegExpCompilation, views};
use birdstrike_oracle::internal::printable;

/// Shows the one view that is asked for, or else all.
pub fn render(compilation: &Compilation, only: Option<&str>) -> String {
    let place = format!("{}:{}", compilation.script, compilation.line);
    let mut dump = format!("=== {} ({}) ===\n", printable(&compilation.title()), printable(&place));
    let mut previous = String::new();
    for view in views().filter(|&view| only.is_none_or(|only| only == view)) {
        let Some(text) = compilation.text(view) else {
            if only.is_some() {
                dump += &format!("\n--- {view} ---\n(this compilation did not run that phase)\n");
            }
            continue;
        };
        dump += &format!("\n--- {view} ---\n");
        dump += &rewrite_counts(compilation.rewrites_during(view).iter().map(|it| &it.rewrite));
        dump += if text == previous { "(no change)\n" } else { &text };
        previous = text;
    }
    dump
}

pub fn render_regexp(compilation: &RegExpCompilation, view: &str) -> String {
    let fired = rewrite_counts(compilation.rewrites.iter().filter(|_| view == REGEXP_COMPILER));
    let (title, text) = (printable(&compilation.title), compilation.text(view).unwrap_or_default());
    format!("=== {title} ===\n\n--- {view} ---\n{fired}{text}")
}

fn rewrite_counts<'a>(rewrites: impl Iterator<Item = &'a Rewrite>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    rewrites.for_each(|rewrite| *counts.entry(rewrite.name).or_default() += 1);
    let counted: Vec<_> = counts.iter().map(|(name, count)| format!("{name} x{count}")).collect();
    if counted.is_empty() { String::new() } else { format!("; fired: {}\n", counted.join(", ")) }
}
