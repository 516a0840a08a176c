//! One compilation as text.

use std::collections::BTreeMap;

use birdstrike_engine::compilation::{Compilation, FiredRewrite, views};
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
        dump += &rewrite_counts(compilation.rewrites_during(view));
        dump += if text == previous { "(no change)\n" } else { &text };
        previous = text;
    }
    dump
}

fn rewrite_counts(rewrites: &[FiredRewrite]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    rewrites.iter().for_each(|fired| *counts.entry(fired.rewrite.name).or_default() += 1);
    let counted: Vec<_> = counts.iter().map(|(name, count)| format!("{name} x{count}")).collect();
    if counted.is_empty() { String::new() } else { format!("; fired: {}\n", counted.join(", ")) }
}
