//! The dump as one page. Its script gets the compilations as JSON, and shows them only as text.

use std::sync::Arc;

use birdstrike_engine::compilation::{Compilation, Line, ListedBlock};
use serde_json::{Value, json};

const SCRIPTS: [&str; 3] =
    [include_str!("page/changes.js"), include_str!("page/graph.js"), include_str!("page/page.js")];

pub fn render(compilations: &[Compilation], first_view: Option<&str>) -> String {
    let mut sources: Vec<&Arc<str>> = Vec::new();
    let mut entries = Vec::new();
    for compilation in compilations {
        let known = sources.iter().position(|source| Arc::ptr_eq(source, &compilation.source));
        let source = known.unwrap_or_else(|| {
            sources.push(&compilation.source);
            sources.len() - 1
        });
        entries.push(compilation_json(compilation, source));
    }
    let sources: Vec<&str> = sources.into_iter().map(|source| &**source).collect();
    let data = json!({ "sources": sources, "compilations": entries, "firstView": first_view });
    // With no `<`, nothing in the data can end its element. It goes in last, so it holds no marker.
    include_str!("page/page.html")
        .replacen("/* style */", include_str!("page/page.css"), 1)
        .replacen("/* scripts */", &SCRIPTS.concat(), 1)
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1)
}

fn compilation_json(compilation: &Compilation, source: usize) -> Value {
    let phases = compilation.phases.iter().map(|(name, listing)| {
        let rewrites = compilation.rewrites_during(name).iter();
        json!({
            "name": name,
            "rewrites": Value::from_iter(rewrites.map(|fired| json!([fired.rewrite.name, fired.line]))),
            "blocks": Value::from_iter(listing.blocks.iter().map(block_json)),
        })
    });
    json!({
        "title": compilation.title(),
        "script": compilation.script,
        "source": source,
        "line": compilation.line,
        "bytecode": compilation.bytecode,
        "instructionLines": compilation.instruction_lines,
        "phases": Value::from_iter(phases),
    })
}

fn block_json(block: &ListedBlock) -> Value {
    // Arrays, since lines are nearly all of the page.
    let line = |Line { identity, text, state, inputs, position }: &Line| {
        json!([identity, text, state, inputs, position.map(|position| position.line)])
    };
    json!({
        "title": block.title,
        "successors": block.successors,
        "lines": Value::from_iter(block.lines.iter().map(line)),
    })
}
