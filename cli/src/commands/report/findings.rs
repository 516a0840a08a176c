//! The findings of the page, one card for each cause.

use birdstrike_campaign::Finding;
use birdstrike_oracle::internal::{Blame, WrongRewrite, read_source};

use super::plot::grouped;
use crate::output::counted;
use crate::results::text::{excerpt, markup};
use crate::results::{Case, markdown};

/// The link to the file has the rest.
const MAX_PROGRAM_LINES: usize = 400;
const MAX_IR_LINES: usize = 200;
/// With more, the page opens as a list of causes.
const MAX_OPEN_CARDS: usize = 3;

pub fn of_subject(findings: &[Finding]) -> String {
    let is_open = |index: usize, it: &Finding| index < MAX_OPEN_CARDS && !it.fixed && !it.known;
    let mut reduced_first = Vec::from_iter(findings);
    reduced_first.sort_by_key(|it| (it.fixed || it.known, it.reduced().is_none()));
    let cards =
        reduced_first.into_iter().enumerate().map(|(index, it)| card(it, is_open(index, it)));
    let cards = match findings {
        [] => "<p>No program showed a fault of the subject.</p>".to_owned(),
        _ => cards.collect(),
    };
    format!(r#"<section id="findings"><h2>Findings</h2>{cards}</section>"#)
}

pub fn of_jurors(samples: &[Finding]) -> String {
    if samples.is_empty() {
        return String::new();
    }
    let cards: String = samples.iter().map(|sample| card(sample, false)).collect();
    format!(
        r#"<section id="oracle-faults"><h2>Oracle faults</h2><details><summary>Mistakes of a juror, which are no findings: {}</summary>{cards}</details></section>"#,
        counted(samples.len(), "group"),
    )
}

fn card(finding: &Finding, is_open: bool) -> String {
    let Case { name, reason, diff, program, replay, verdict, .. } = Case::of_finding(finding);
    let (class, state) = match finding {
        Finding { fixed: true, .. } => ("good", "fixed "),
        Finding { known: true, .. } => ("neutral", "known "),
        _ if finding.verdict.is_finding() => ("bad", ""),
        _ => ("neutral", ""),
    };
    let heading = if finding.reduced().is_some() { "Reproducer" } else { "Program, not reduced" };
    let percent_encoded: String = program.bytes().map(|byte| format!("%{byte:02x}")).collect();
    format!(
        r#"<details class="card finding" id="{id}"{open}>
<summary><span class="badge {class}">{state}{verdict}</span><code class="cause">{}</code><span class="count">{} {programs}</span></summary>
<p class="reason">{}</p>
<div class="columns">
<div><h3>{heading} <a download="{id}.js" href="data:text/plain;charset=utf-8,{percent_encoded}">download</a></h3><pre class="program">{}</pre></div>
<div>{}</div>
</div>
{}{}{}<h3>Replay</h3><pre class="replay">{}</pre>
</details>"#,
        markup(&name),
        grouped(finding.count),
        markup(&reason),
        markup(&excerpt(&program, MAX_PROGRAM_LINES)),
        if diff.is_empty() { diff } else { format!("<h3>Diff</h3>{}", coloured(&diff, "diff")) },
        for_tracker(finding).unwrap_or_default(),
        finding.blame.as_ref().map(blame).unwrap_or_default(),
        finding.blame.iter().flat_map(|blame| &blame.rewrite).map(rewrite).collect::<String>(),
        markup(&replay),
        id = markup(&finding.id),
        open = if is_open { " open" } else { "" },
        programs = if finding.count == 1 { "program" } else { "programs" },
    )
}

/// One click selects all of it.
fn for_tracker(finding: &Finding) -> Option<String> {
    let file = read_source(&finding.standalone()?.0).ok()?;
    let facts = finding.blame.as_ref().map_or(&[][..], |blame| &blame.evidence);
    let summary = format!("{}: {}", finding.verdict, finding.cause());
    let text = markup(&markdown::for_tracker(&summary, facts, &file));
    Some(format!(r#"<h3>To paste into the engine's tracker</h3><pre class="tracker">{text}</pre>"#))
}

fn blame(blame: &Blame) -> String {
    let mut rows = vec![("phase", blame.phase.clone())];
    rows.extend((!blame.flags.is_empty()).then(|| ("cured by", blame.flags.join(", or "))));
    rows.extend(blame.rule.clone().map(|rule| ("rule", rule)));
    rows.push(("confidence", blame.confidence.to_string()));
    rows.extend(
        (!blame.alternatives.is_empty()).then(|| ("or else", blame.alternatives.join(", "))),
    );
    rows.extend((!blame.evidence.is_empty()).then(|| ("evidence", blame.evidence.join("\n"))));
    let row = |(label, text): &(&str, String)| format!("<dt>{label}</dt><dd>{}</dd>", markup(text));
    format!(r#"<h3>Blame</h3><dl class="blame">{}</dl>"#, rows.iter().map(row).collect::<String>())
}

fn rewrite(WrongRewrite { rule, function, diff, .. }: &WrongRewrite) -> String {
    format!(
        "<details><summary>The first rewrite after which it fails: <code>{}</code> in <code>{}</code></summary>{}</details>",
        markup(rule),
        markup(function),
        coloured(&excerpt(diff, MAX_IR_LINES), "ir"),
    )
}

/// Signs stand in a column of their own, since `-0` is also a value.
fn coloured(diff: &str, class: &str) -> String {
    let line = |(index, line): (usize, &str)| {
        let (class, sign) = match line.bytes().next() {
            Some(b'+') => ("added", "+"),
            Some(b'-') => ("removed", "-"),
            Some(b'@') => ("hunk", ""),
            _ => ("", " "),
        };
        let label = line.strip_prefix("--- ").or_else(|| line.strip_prefix("+++ "));
        let label = label.filter(|_| index < 2);
        let text = markup(label.or_else(|| line.strip_prefix(sign)).unwrap_or(line));
        let role = if label.is_some() { " label" } else { "" };
        format!("<span class=\"{class}{role}\"><i>{sign}</i>{text}\n</span>")
    };
    format!(
        r#"<pre class="{class}">{}</pre>"#,
        diff.lines().enumerate().map(line).collect::<String>()
    )
}
