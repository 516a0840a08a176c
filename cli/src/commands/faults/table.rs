//! The rows and the summary of `birdstrike faults score`.

use birdstrike_campaign::scoring::{Conditions, Moment, Score, Summary};
use birdstrike_engine::Fault;

use crate::output::counted;

const NEVER: &str = "-";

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
        if self.conditions.reduces {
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
        if self.conditions.reduces && *detected > 0 {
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
