//! What the campaign never made the optimizer do.

use birdstrike_campaign::Stored;
use birdstrike_oracle::Subject;

/// Nothing for another subject, whose rules we cannot see.
pub fn render(Stored { target, statistics, .. }: &Stored) -> String {
    if target.as_ref().is_none_or(|target| target.subject != Subject::Birdstrike.to_string()) {
        return String::new();
    }
    let (rules, reasons) =
        (statistics.rewrites_never_fired(), statistics.deopt_reasons_never_reached());
    let missed: Vec<_> =
        birdstrike_engine::rewrites().filter(|it| rules.contains(&it.name)).collect();
    let mut rows = String::new();
    for phase in missed.chunk_by(|one, other| one.phase == other.phase) {
        rows += &row(phase[0].phase, phase.iter().map(|rule| rule.name));
    }
    if !reasons.is_empty() {
        rows += &row("deopt reasons", reasons.iter().copied());
    }
    let (all_rules, all_reasons) =
        (birdstrike_engine::rewrites().count(), birdstrike_engine::deopt_reasons().count());
    let table = if rows.is_empty() {
        rows
    } else {
        format!(r#"<div class="card"><table>{rows}</table></div>"#)
    };
    format!(
        r#"<section id="never-reached"><h2>Never reached</h2><p>{} of {all_rules} rules never fired, and {} of {all_reasons} deopt reasons never occurred.</p>{table}</section>"#,
        rules.len(),
        reasons.len(),
    )
}

fn row(title: &str, names: impl Iterator<Item = &'static str>) -> String {
    let names: String = names.map(|name| format!(r#"<code class="chip">{name}</code> "#)).collect();
    format!("<tr><th>{title}</th><td>{names}</td></tr>")
}
