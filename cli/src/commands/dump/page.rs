//! The dump as one page. Its script gets the compilations as JSON, and shows them only as text.

use std::sync::Arc;

use birdstrike_engine::compilation::{Compilation, Line, ListedBlock};
use serde_json::{Value, json};

use super::values::Values;

const SCRIPTS: [&str; 3] =
    [include_str!("page/changes.js"), include_str!("page/graph.js"), include_str!("page/page.js")];

/// About as much as a browser opens without a long wait.
pub const MAX_BYTES: usize = 24 << 20;
/// A frame state lists every live register, so a large function has many that are as long as it is.
const MAX_STATE_CHARACTERS: usize = 300;
const MAX_INPUTS: usize = 64;

pub struct Page {
    pub html: String,
    /// The first so many are on it.
    pub compilations: usize,
    /// The first alone was too large, so some of its phases are missing.
    pub lacks_phases: bool,
}

/// Each compilation comes with the index by which `values` knows it.
pub fn render(
    compilations: &[(usize, Compilation)],
    values: &Values,
    first_view: Option<&str>,
) -> Page {
    let mut sources: Vec<&Arc<str>> = Vec::new();
    let (mut entries, mut room, mut lacks_phases) = (Vec::new(), MAX_BYTES, false);
    for (index, compilation) in compilations {
        let known = sources.iter().position(|source| Arc::ptr_eq(source, &compilation.source));
        let flows = |phase, identity| values.flows.get(&(*index, phase, identity));
        let phases = phases_within(&mut room, compilation, &flows, first_view);
        let is_whole = phases.len() == compilation.phases.len();
        if is_whole || entries.is_empty() {
            sources.extend(known.is_none().then_some(&compilation.source));
            entries.push(compilation_json(compilation, known.unwrap_or(sources.len() - 1), phases));
            room = room.saturating_sub(compilation.bytecode.len());
            lacks_phases = !is_whole;
        }
        if !is_whole {
            break;
        }
    }
    let shown = entries.len();
    let sources: Vec<&str> = sources.into_iter().map(|source| &**source).collect();
    let wrong = values.wrong.as_ref().and_then(|wrong| {
        let position = compilations[..shown].iter().position(|it| it.0 == wrong.compilation)?;
        let phases = [Some(wrong.phase), wrong.previous].map(|it| it.map(|it| it.name()));
        Some(json!({ "compilation": position, "phases": phases, "identities": wrong.identities, "problem": wrong.problem }))
    });
    let data = json!({ "wrong": wrong, "sources": sources, "compilations": entries, "firstView": first_view, "isCut": lacks_phases || shown < compilations.len() });
    // With no `<`, nothing in the data can end its element. It goes in last, so it holds no marker.
    let html = include_str!("page/page.html")
        .replacen("/* style */", include_str!("page/page.css"), 1)
        .replacen("/* scripts */", &SCRIPTS.concat(), 1)
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1);
    Page { html, compilations: shown, lacks_phases }
}

/// The first values of one line.
type Flows<'v> = Option<&'v Vec<String>>;

/// As many as `room` holds, and in any case the first and the one that was asked for.
fn phases_within<'v>(
    room: &mut usize,
    compilation: &Compilation,
    flows: &dyn Fn(&'static str, u32) -> Flows<'v>,
    wanted: Option<&str>,
) -> Vec<Value> {
    let mut phases = Vec::new();
    for (name, listing) in &compilation.phases {
        if *room == 0 && !phases.is_empty() && wanted != Some(name) {
            continue;
        }
        let rewrites = compilation.rewrites_during(name).iter();
        let phase = json!({
            "name": name,
            "rewrites": Value::from_iter(rewrites.map(|fired| json!([fired.rewrite.name, fired.line]))),
            "blocks": Value::from_iter(listing.blocks.iter().map(|it| block_json(it, |line| flows(name, line)))),
        });
        *room = room.saturating_sub(phase.to_string().len());
        phases.push(phase);
    }
    phases
}

fn compilation_json(compilation: &Compilation, source: usize, phases: Vec<Value>) -> Value {
    json!({
        "title": compilation.title(),
        "script": compilation.script,
        "source": source,
        "line": compilation.line,
        "bytecode": compilation.bytecode,
        "instructionLines": compilation.instruction_lines,
        "phases": phases,
    })
}

fn block_json<'v>(block: &ListedBlock, flows: impl Fn(u32) -> Flows<'v>) -> Value {
    // Arrays, since lines are nearly all of the page.
    let line = |Line { identity, text, state, inputs, position }: &Line| {
        let state = match state.char_indices().nth(MAX_STATE_CHARACTERS) {
            Some((end, _)) => format!("{}\u{2026}", &state[..end]),
            None => state.clone(),
        };
        let inputs = &inputs[..inputs.len().min(MAX_INPUTS)];
        json!([
            identity,
            text,
            state,
            inputs,
            position.map(|position| position.line),
            identity.and_then(&flows)
        ])
    };
    json!({
        "title": block.title,
        "successors": block.successors,
        "lines": Value::from_iter(block.lines.iter().map(line)),
    })
}
