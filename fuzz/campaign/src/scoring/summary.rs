//! The counts and the medians of many scores.

use serde::Serialize;

use super::Score;

#[derive(Serialize)]
pub struct Summary {
    pub seeds: Vec<SeedSummary>,
    pub campaigns: usize,
    pub detected: usize,
    pub reduced: usize,
    pub blamed_right: usize,
    /// Campaigns that filed one or two findings for their fault.
    pub few_findings: Option<usize>,
    pub median: Medians,
    pub other_failures: u64,
}

#[derive(Serialize)]
pub struct SeedSummary {
    pub seed: u64,
    pub faults: usize,
    pub reached: usize,
    pub detected: usize,
    pub median_detect_seconds: Option<f64>,
}

/// Those of reducing and blaming are over the campaigns that detected their fault.
#[derive(Serialize)]
pub struct Medians {
    pub reach_seconds: Option<f64>,
    pub reach_programs: Option<f64>,
    pub detect_seconds: Option<f64>,
    pub detect_programs: Option<f64>,
    pub reduce_seconds: Option<f64>,
    pub lines: Option<f64>,
    pub blame_seconds: Option<f64>,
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
