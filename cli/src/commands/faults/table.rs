//! The rows and the summary of `birdstrike faults score`.

use birdstrike_engine::Fault;
use serde::Serialize;

use super::attempt::{Moment, Score};
use super::score::Conditions;
use crate::output::counted;

const NEVER: &str = "-";

#[derive(Serialize)]
pub struct Summary {
    seeds: Vec<SeedSummary>,
    campaigns: usize,
    detected: usize,
    reduced: usize,
    blamed_right: usize,
    /// Campaigns that filed one or two findings for their fault.
    few_findings: Option<usize>,
    median: Medians,
    other_failures: u64,
}

#[derive(Serialize)]
struct SeedSummary {
    seed: u64,
    faults: usize,
    reached: usize,
    detected: usize,
    median_detect_seconds: Option<f64>,
}

/// Those of reducing and blaming are over the campaigns that detected their fault.
#[derive(Serialize)]
struct Medians {
    reach_seconds: Option<f64>,
    reach_programs: Option<f64>,
    detect_seconds: Option<f64>,
    detect_programs: Option<f64>,
    reduce_seconds: Option<f64>,
    lines: Option<f64>,
    blame_seconds: Option<f64>,
}

impl Summary {
    pub fn of(scores: &[Score]) -> Summary {
        let seeds = scores.chunk_by(|a, b| a.seed == b.seed).map(|scores| SeedSummary {
            seed: scores[0].seed,
            faults: scores.len(),
            reached: scores.iter().filter_map(|it| it.reached).count(),
            detected: scores.iter().filter_map(|it| it.detected).count(),
            median_detect_seconds: median(scores.iter().map(|it| Some(it.detected?.seconds))),
        });
        let (all, detected) = (scores.iter(), scores.iter().filter(|it| it.detected.is_some()));
        let of_all = |value: fn(&Score) -> Option<f64>| median(all.clone().map(value));
        let of_detected = |value: fn(&Score) -> Option<f64>| median(detected.clone().map(value));
        let has_few = |score: &Score| Some(usize::from(matches!(score.findings?, 1 | 2)));
        Summary {
            seeds: seeds.collect(),
            campaigns: scores.len(),
            detected: detected.clone().count(),
            reduced: all.clone().filter(|it| it.reduced.is_some()).count(),
            blamed_right: all.clone().flat_map(|it| &it.blamed).filter(|it| it.right).count(),
            few_findings: all.clone().map(has_few).sum(),
            median: Medians {
                reach_seconds: of_all(|it| Some(it.reached?.seconds)),
                reach_programs: of_all(|it| Some(it.reached?.programs as f64)),
                detect_seconds: of_all(|it| Some(it.detected?.seconds)),
                detect_programs: of_all(|it| Some(it.detected?.programs as f64)),
                reduce_seconds: of_detected(|it| Some(it.reduced.as_ref()?.seconds)),
                lines: of_detected(|it| Some(it.reduced.as_ref()?.lines as f64)),
                blame_seconds: of_detected(|it| Some(it.blamed.as_ref()?.seconds)),
            },
            other_failures: all.clone().map(|it| it.other_failures).sum(),
        }
    }
}

/// The upper median. What never happened sorts last, so that misses cannot flatter it.
fn median(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let mut values: Vec<f64> = values.map(|value| value.unwrap_or(f64::INFINITY)).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().filter(|value| value.is_finite())
}

pub struct Table<'a> {
    name_width: usize,
    conditions: &'a Conditions,
}

impl<'a> Table<'a> {
    pub fn new(faults: &[Fault], conditions: &'a Conditions) -> Self {
        let name_width = faults.iter().map(|fault| fault.name().len()).max().unwrap_or_default();
        Table { name_width, conditions }
    }

    pub fn heading(&self) -> String {
        let campaign = ["seed", "reached", "programs", "detected", "programs"];
        let triage = ["reduced", "lines", "blamed"];
        self.line("fault", campaign.map(String::from), "findings", triage.map(String::from), "on")
    }

    pub fn row(&self, score: &Score) -> String {
        let Score { fault, phase, seed, reached, detected, reduced, blamed, findings, .. } = score;
        let time = |moment: &Option<Moment>| seconds(moment.map(|it| it.seconds));
        let programs = |moment: &Option<Moment>| {
            moment.map_or(format!(">{}", score.programs), |it| it.programs.to_string())
        };
        let campaign = [
            seed.to_string(),
            time(reached),
            programs(reached),
            time(detected),
            programs(detected),
        ];
        let triage = [
            seconds(reduced.as_ref().map(|it| it.seconds)),
            number(reduced.as_ref().map(|it| it.lines)),
            seconds(blamed.as_ref().map(|it| it.seconds)),
        ];
        let culprit = match blamed {
            None => String::new(),
            Some(blamed) if blamed.right => format!("{phase} ({})", blamed.confidence),
            Some(blamed) => format!("{} ({}), not {phase}", blamed.phase, blamed.confidence),
        };
        self.line(fault, campaign, &number(*findings), triage, &culprit)
    }

    fn line(
        &self,
        name: &str,
        campaign: [String; 5],
        findings: &str,
        triage: [String; 3],
        culprit: &str,
    ) -> String {
        let ([seed, reached, programs_to_reach, detected, programs], width) =
            (campaign, self.name_width);
        let mut line = format!(
            "{name:width$} {seed:>5} {reached:>8} {programs_to_reach:>9} {detected:>9} {programs:>9}"
        );
        if self.conditions.count_findings {
            line += &format!(" {findings:>9}");
        }
        if !self.conditions.no_reduce {
            let [reduced, lines, blamed] = triage;
            line += &format!(" {reduced:>8} {lines:>6} {blamed:>7}  {culprit}");
        }
        line.trim_end().to_owned()
    }

    pub fn footer(&self, summary: &Summary) -> String {
        let Summary { seeds, campaigns, detected, median, .. } = summary;
        let mut lines = vec![String::new()];
        lines.extend(seeds.iter().map(|it| {
            let (detected, median) = (share(it.detected, it.faults), it.median_detect_seconds);
            let (seed, reached, median) = (it.seed, it.reached, seconds(median));
            format!("seed {seed}: reached {reached}, detected {detected}, median {median}")
        }));
        let medians = [
            ("reach", median.reach_seconds, median.reach_programs),
            ("detect", median.detect_seconds, median.detect_programs),
        ];
        lines.extend(medians.map(|(step, time, programs)| match programs {
            Some(programs) => {
                format!(
                    "median to {step}: {}, {}",
                    seconds(time),
                    counted(programs as u64, "program")
                )
            }
            None => format!("median to {step}: never"),
        }));
        if !self.conditions.no_reduce && *detected > 0 {
            let (reduced, size) = (share(summary.reduced, *detected), number(median.lines));
            let time = seconds(median.reduce_seconds);
            lines.push(format!("reduced: {reduced}, median {time} and {size} lines"));
            let (right, time) = (share(summary.blamed_right, *detected), median.blame_seconds);
            lines.push(format!("blamed on the right phase: {right}, median {}", seconds(time)));
        }
        if let Some(few) = summary.few_findings.filter(|_| self.conditions.count_findings) {
            lines.push(format!("one or two findings: {}", share(few, *campaigns)));
        }
        if summary.other_failures > 0 {
            let others = counted(summary.other_failures, "failure");
            lines.push(format!("not counted: {others}, flaky or also there without the fault"));
        }
        lines.join("\n")
    }
}

fn seconds(value: Option<f64>) -> String {
    value.map_or(NEVER.to_owned(), |value| format!("{value:.2} s"))
}

fn number(value: Option<impl ToString>) -> String {
    value.map_or(NEVER.to_owned(), |value| value.to_string())
}

fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.0}%)", 100.0 * part as f64 / whole.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_count_against_the_median() {
        assert_eq!(median([Some(9.0), None, Some(1.0)].into_iter()), Some(9.0));
        assert_eq!(median([None, None, Some(1.0)].into_iter()), None);
        assert_eq!(median([].into_iter()), None);
    }
}
