//! What a campaign prints at its end.

use std::collections::BTreeMap;

use birdstrike_campaign::{Campaign, Finding, Focus, Origin, Shard, Statistics, Summary};
use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Profile, Subject, Verdict};
use serde_json::{Value, json};

use crate::output::{self, counted};
use crate::results::{Case, Results, Status, standalone};

pub const TOO_LITTLE: &str =
    "too little was compared: under half of the programs got a firm verdict";

pub const NO_TIER: &str =
    "too little was compared: no sampled program ran in any of the subject's JIT tiers";

/// Why a campaign with no finding has not passed.
pub fn shortfall(statistics: &Statistics) -> Option<&'static str> {
    let missed_tiers = statistics.missed_all_tiers().then_some(NO_TIER);
    statistics.compared_too_little().then_some(TOO_LITTLE).or(missed_tiers)
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

pub fn headline(statistics: &Statistics, seconds: f64) -> String {
    let speed = statistics.programs as f64 / seconds.max(0.001);
    format!("{} in {seconds:.1} s ({speed:.1} a second)", counted(statistics.programs, "program"))
}

fn headline_with_seed(Summary { statistics, elapsed, start, .. }: &Summary) -> String {
    format!("{}, seed {}", headline(statistics, elapsed.as_secs_f64()), start.seed)
}

pub fn as_text(campaign: &Campaign, summary: &Summary) -> String {
    let Summary { statistics, findings, known, fixed, oracle_faults, .. } = summary;
    let programs = statistics.programs;
    let mut lines = vec![headline_with_seed(summary)];

    lines.push("\nVerdicts".to_owned());
    for verdict in Verdict::all().filter(|&verdict| statistics.count(verdict) > 0) {
        let count = statistics.count(verdict);
        lines.push(format!("  {verdict:24}{count:>10}  {:>6}", percent(count, programs)));
    }

    lines.push("\nExercised".to_owned());
    let mut row = |name: &str, value: String| lines.push(format!("  {name:24}{value:>10}"));
    row("median program", counted(statistics.median_lines(), "line"));
    row("ran to their end", percent(statistics.finished_programs, programs));
    row("mutants", percent(statistics.mutants, programs));
    if let Some(seeds) = &summary.seeds {
        row("usable seeds", format!("{} of {}", seeds.usable, seeds.files));
    }
    if campaign.focus.is_some() {
        row("reached the focus", percent(statistics.focused_programs, programs));
    }
    row("corpus", counted(statistics.corpus_programs, "program"));
    row("distinct engine events", statistics.signals.to_string());
    row("widenings", statistics.widenings.to_string());
    row("shape changes", statistics.shape_changes.to_string());
    if campaign.settings.subject == Subject::Birdstrike {
        row("ran optimized code", percent(statistics.optimized_programs, programs));
        row("optimized compilations", statistics.optimized_compilations.to_string());
        row("eager deopts", statistics.eager_deopts.to_string());
        row("lazy deopts", statistics.lazy_deopts.to_string());
        row("forced deopts", statistics.forced_deopts.to_string());
        for (title, names) in [
            ("rewrites never fired", statistics.rewrites_never_fired()),
            ("deopt reasons never met", statistics.deopt_reasons_never_reached()),
        ] {
            lines.push(format!("  {title:24}{:>10}", names.len()));
            lines.extend(names.chunks(3).map(|names| format!("    {}", names.join(", "))));
        }
    }

    if let Some(profile) = campaign.settings.subject.profile() {
        lines.extend(outside_rows(profile, statistics));
    }

    if !oracle_faults.is_empty() {
        let folder = output::path(&campaign.folder.join("oracle-faults"));
        let groups = counted(oracle_faults.len(), "group");
        lines.push(format!("\nSamples of oracle faults, in {groups}: {folder}"));
    }
    lines.push(findings_as_text(findings, known, fixed));
    let (reduced, unreduced): (Vec<_>, Vec<_>) =
        findings.iter().partition(|it| it.reduced().is_some());
    let lacking = reduced.iter().filter(|it| it.standalone().is_none()).count();
    if lacking > 0 && campaign.settings.subject.profile().is_some() {
        let count = counted(lacking, "reduced finding");
        lines.push(format!("\nFor {count}, no form of the program fails in the plain shell."));
    }
    if let count @ 1.. = unreduced.iter().filter(|it| it.awaits_reduction()).count() {
        let count = counted(count, "finding");
        lines.push(format!("\nNot reduced yet: {count}. The same command goes on with that."));
    }
    lines.join("\n")
}

fn outside_rows(profile: &Profile, statistics: &Statistics) -> Vec<String> {
    let row = |name: &str, value: String| format!("  {:24}{value:>10}", printable(name));
    let mut lines = Vec::new();
    lines.extend(
        profile.has_coverage().then(|| row("edges of the subject", statistics.edges.to_string())),
    );
    let (tiers, samples) = (tier_shares(profile, statistics), statistics.tier_samples);
    lines.push(match (tiers.is_empty(), profile.has_jit()) {
        (false, _) => {
            format!("\nRan in the subject's tiers, of {}", counted(samples, "sampled program"))
        }
        (true, true) => {
            "\nThe profile has no `tiers`, so whether a JIT ran is not known".to_owned()
        }
        (true, false) => {
            "\nNo JIT of the subject is known, so only the jury was compared with it".to_owned()
        }
    });
    lines.extend(tiers.iter().map(|(name, share)| row(name, format!("{:.1}%", 100.0 * share))));
    lines
}

fn tier_shares(profile: &Profile, statistics: &Statistics) -> Vec<(String, f64)> {
    let share = |name: String| {
        let count = statistics.samples_by_tier.get(&name).copied().unwrap_or(0);
        (name, count as f64 / statistics.tier_samples.max(1) as f64)
    };
    profile.tier_names().into_iter().map(share).collect()
}

pub fn findings_as_text(findings: &[Finding], known: &[Finding], fixed: &[Finding]) -> String {
    let title = |finding @ Finding { verdict, count, .. }: &Finding| {
        format!("  {verdict} in {}: {}", counted(*count, "program"), printable(&finding.cause()))
    };
    let mut lines = Vec::new();
    if !fixed.is_empty() {
        lines.push(format!("\nFixed: {}", counted(fixed.len(), "earlier finding")));
    }
    if !known.is_empty() {
        lines.push(format!("\n{}", counted(known.len(), "known finding")));
        lines.extend(known.iter().map(title));
    }
    lines.push(format!("\n{}", counted(findings.len(), "finding")));
    for finding in findings {
        lines.push(title(finding));
        let path = finding.best_program().unwrap_or_else(|| finding.path.clone());
        lines.push(format!("    {}", output::path(&path)));
        if let Some((file, commands)) = finding.standalone() {
            lines
                .extend(standalone::as_lines(&file, commands).iter().map(|it| format!("    {it}")));
        }
        if let Some(Origin::Mutant { ancestor, .. }) =
            finding.originals.first().and_then(|it| it.origin.as_ref())
        {
            lines.push(format!("    mutated from {}", printable(ancestor)));
        }
    }
    lines.join("\n")
}

pub fn as_json(campaign: &Campaign, summary: &Summary) -> String {
    let mut object = json!(summary.statistics);
    let profile = campaign.settings.subject.profile();
    let tiers = profile.map(|it| BTreeMap::from_iter(tier_shares(it, &summary.statistics)));
    for (key, value) in [
        ("seconds", json!(summary.elapsed.as_secs_f64())),
        ("seed", json!(summary.start.seed)),
        ("subject", json!(campaign.settings.subject)),
        ("subject_version", json!(profile.and_then(|it| it.version()))),
        ("tiers", json!(tiers)),
        ("plan", json!(campaign.settings.plan.to_string())),
        ("focus", json!(campaign.focus.as_ref().map(Focus::name))),
        ("seeds", json!(summary.seeds)),
        ("median_lines", json!(summary.statistics.median_lines())),
        ("rewrites_never_fired", json!(summary.statistics.rewrites_never_fired())),
        ("deopt_reasons_never_reached", json!(summary.statistics.deopt_reasons_never_reached())),
        ("findings", findings_as_json(&summary.findings)),
        ("known", findings_as_json(&summary.known)),
        ("fixed", findings_as_json(&summary.fixed)),
        ("oracle_faults", findings_as_json(&summary.oracle_faults)),
    ] {
        object[key] = value;
    }
    object.to_string()
}

pub fn as_results(campaign: &Campaign, summary: &Summary) -> Results {
    let Summary { start, statistics, findings, known, fixed, .. } = summary;
    let findings = findings.iter().chain(known).chain(fixed).map(Case::of_finding);
    let mut headline = format!("{}: {}", campaign.settings.subject, headline_with_seed(summary));
    if start.shard != Shard::WHOLE {
        headline += &format!(", shard {}", start.shard);
    }
    Results {
        command: "fuzz",
        headline,
        seconds: summary.elapsed.as_secs_f64(),
        cases: [case_of_campaign(statistics)].into_iter().chain(findings).collect(),
    }
}

/// Stands for the programs that passed, so that a clean campaign is a test that passes.
pub fn case_of_campaign(statistics: &Statistics) -> Case {
    let shortfall = shortfall(statistics);
    let status = if shortfall.is_some() { Status::Error } else { Status::Passed };
    let reason = shortfall.unwrap_or(TOO_LITTLE).to_owned();
    Case::new("enough programs were compared", status, Verdict::Inconclusive, reason)
}

pub fn findings_as_json(findings: &[Finding]) -> Value {
    findings.iter().map(finding_as_json).collect()
}

fn finding_as_json(finding: &Finding) -> Value {
    json!({
        "id": finding.id,
        "verdict": finding.verdict,
        "path": finding.path.to_string_lossy(),
        "cause": finding.cause(),
        "count": finding.count,
        "reductions": finding.reductions,
        "phase": finding.blame.as_ref().map(|blame| &blame.phase),
        "reduced": finding.reduced().map(|path| path.to_string_lossy().into_owned()),
        "standalone": finding.standalone().map(|(file, commands)| standalone::as_json(&file, commands)),
    })
}
