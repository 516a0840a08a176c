//! A campaign as one page. It has no script, and loads nothing.

use birdstrike_campaign::{History, Sample, Shard, Stored};
use birdstrike_oracle::Verdict;

use super::plot::{self, Series, grouped};
use super::{coverage, findings};
use crate::commands::fuzz::summary::percent;
use crate::output::counted;
use crate::results::text::markup;

const STYLE: &str = include_str!("page.css");
/// By this, each release knows the pages of the others.
const TITLE_START: &str = "<title>Birdstrike report: ";

pub fn is_report(page: &[u8]) -> bool {
    String::from_utf8_lossy(page).lines().any(|line| line.starts_with(TITLE_START))
}

pub fn render(campaign: &Stored) -> String {
    let open = campaign.findings.iter().filter(|it| !it.fixed && !it.known).count();
    let (title, version) = (counted(open, "finding"), env!("CARGO_PKG_VERSION"));
    let sections = [
        tiles(campaign, open),
        findings::of_subject(&campaign.findings),
        plots(&campaign.histories),
        verdicts(campaign),
        coverage::render(campaign),
        findings::of_jurors(&campaign.oracle_faults),
    ];
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{TITLE_START}{title}</title>
<style>{STYLE}</style>
</head>
<body>
<header><h1>Birdstrike <span>campaign report</span></h1><p>{}</p></header>
<main>
{}
</main>
<footer>Written by Birdstrike {version}</footer>
</body>
</html>
"#,
        conditions(campaign),
        sections.join("\n"),
    )
}

fn conditions(Stored { target, histories, .. }: &Stored) -> String {
    let subject = target.as_ref().map_or("unknown", |target| &target.subject);
    let mut parts = vec![format!("subject <b>{}</b>", markup(subject))];
    let fault = target.iter().flat_map(|target| &target.fault);
    parts.extend(fault.map(|it| format!("planted fault <b>{}</b>", markup(it))));
    let mut seeds: Vec<u64> = histories.iter().map(|history| history.seed).collect();
    seeds.dedup();
    parts.push(match seeds[..] {
        [seed] => format!("seed <b>{seed}</b>"),
        _ => format!("<b>{}</b> seeds", seeds.len()),
    });
    parts.extend(
        (histories.len() > seeds.len()).then(|| format!("<b>{}</b> shards", histories.len())),
    );
    parts.join(" &middot; ")
}

fn tiles(campaign: &Stored, open: usize) -> String {
    let (statistics, seconds) = (&campaign.statistics, super::seconds(campaign));
    let tile = |class: &str, value: String, label: &str| {
        format!(r#"<div class="tile {class}"><b>{value}</b>{label}</div>"#)
    };
    let each =
        if campaign.histories.len() > 1 { "a second per shard" } else { "programs a second" };
    let tiles = [
        tile(
            if open > 0 { "bad" } else { "good" },
            open.to_string(),
            if open == 1 { "finding" } else { "findings" },
        ),
        tile("", grouped(statistics.programs), "programs"),
        tile("", plot::duration(seconds), "of fuzzing"),
        tile("", format!("{:.1}", statistics.programs as f64 / seconds.max(0.001)), each),
        tile("", grouped(statistics.signals as u64), "engine events"),
        tile("", grouped(statistics.corpus_programs as u64), "in the corpus"),
    ];
    format!(r#"<div class="tiles">{}</div>"#, tiles.concat())
}

fn plots(histories: &[History]) -> String {
    let series = |points: fn(&[Sample]) -> Vec<(f64, f64)>| -> Vec<Series> {
        let name = |it: &History| match it.shard {
            Shard::WHOLE => format!("seed {}", it.seed),
            shard => format!("seed {}, shard {shard}", it.seed),
        };
        histories
            .iter()
            .map(|it| Series { name: name(it), points: points(&it.samples()) })
            .collect()
    };
    let events =
        |samples: &[Sample]| samples.iter().map(|it| (time(it), it.signals as f64)).collect();
    let (speeds, events) = (series(speeds), series(events));
    format!(
        r#"<section id="time"><h2>Over time</h2><div class="plots">{}{}</div>{}</section>"#,
        plot::render("Programs a second", &speeds),
        plot::render("Distinct engine events reached", &events),
        plot::legend(&speeds),
    )
}

fn time(sample: &Sample) -> f64 {
    sample.milliseconds as f64 / 1000.0
}

/// Each point spans several samples, since results come in bursts.
fn speeds(samples: &[Sample]) -> Vec<(f64, f64)> {
    const MAX_POINTS: f64 = 40.0;
    let span = (samples.last().map_or(0.0, time) / MAX_POINTS).max(1.0);
    let mut from = Sample::default();
    let mut points = Vec::new();
    for (index, to) in samples.iter().enumerate() {
        let seconds = time(to) - time(&from);
        if seconds >= span || points.is_empty() && index + 1 == samples.len() && seconds > 0.0 {
            let speed = to.programs.saturating_sub(from.programs) as f64 / seconds;
            points.extend(points.is_empty().then_some((0.0, speed)));
            points.push((time(to), speed));
            from = *to;
        }
    }
    points
}

fn verdicts(Stored { statistics, .. }: &Stored) -> String {
    let row = |verdict: Verdict| {
        let share = percent(statistics.count(verdict), statistics.programs);
        let class = match verdict {
            Verdict::Agree => "good",
            _ if verdict.is_finding() => "bad",
            _ => "neutral",
        };
        format!(
            r#"<tr><th>{verdict}</th><td class="number">{}</td><td class="number">{share}</td><td class="bar"><div class="{class}" style="width:{share}"></div></td></tr>"#,
            grouped(statistics.count(verdict)),
        )
    };
    let rows: String = Verdict::all().filter(|&it| statistics.count(it) > 0).map(row).collect();
    format!(
        r#"<section id="verdicts"><h2>Verdicts</h2><div class="card"><table>{rows}</table></div></section>"#
    )
}
