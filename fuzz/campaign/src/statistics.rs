//! Counts that show whether a campaign really exercised the engine.

use std::collections::BTreeMap;

use birdstrike_generator::internal::is_under_test;
use birdstrike_oracle::{Ending, Judgement, Verdict};
use serde::{Deserialize, Serialize};

use crate::program::{Origin, Program};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Statistics {
    pub programs: u64,
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Programs that ran to their end in the interpreter, with no uncaught error.
    pub finished_programs: u64,
    pub mutants: u64,
    /// Programs that reached [`Campaign::focus`](crate::Campaign::focus).
    pub focused_programs: u64,
    /// The size of the folder's corpus, and the distinct signals that it has seen.
    pub corpus_programs: usize,
    pub signals: usize,
    /// Programs in which a generated function, and not only a printing helper, ran optimized.
    pub optimized_programs: u64,
    /// Programs that ran with tests for an outside subject's tiers, and how many ran in each.
    pub tier_samples: u64,
    pub samples_by_tier: BTreeMap<String, u64>,
    /// Of an instrumented subject, in this run.
    pub edges: usize,
    pub optimized_compilations: u64,
    pub eager_deopts: u64,
    pub lazy_deopts: u64,
    pub forced_deopts: u64,
    /// Counted in the interpreter's run alone, since every run repeats them.
    pub widenings: u64,
    pub shape_changes: u64,
    pub rewrites: BTreeMap<String, u64>,
    /// In how many programs each rule fired.
    pub programs_by_rewrite: BTreeMap<String, u64>,
    pub deopt_reasons: BTreeMap<String, u64>,
    #[serde(skip)]
    programs_by_lines: BTreeMap<usize, u64>,
}

impl Statistics {
    pub(crate) fn new() -> Self {
        let verdicts = Verdict::all().map(|verdict| (verdict, 0)).collect();
        Statistics { verdicts, ..Statistics::default() }
    }

    /// Of one program.
    pub(crate) fn of(Program { source, origin, .. }: &Program, judgement: &Judgement) -> Self {
        let reference = &judgement.reference().observation;
        let lines = source.lines().filter(|line| !line.trim().is_empty()).count();
        let mut one = Statistics {
            programs: 1,
            verdicts: [(judgement.verdict, 1)].into(),
            finished_programs: (reference.ending == Ending::Finished).into(),
            mutants: matches!(origin, Origin::Mutant { .. }).into(),
            widenings: reference.activity.widenings,
            shape_changes: reference.activity.shape_changes,
            programs_by_lines: [(lines, 1)].into(),
            ..Statistics::default()
        };
        let mut optimized = false;
        for activity in judgement.runs.iter().map(|run| &run.observation.activity) {
            optimized |= activity.ran_optimized.iter().any(|name| is_under_test(source, name));
            one.optimized_compilations += activity.optimized_compilations;
            one.eager_deopts += activity.eager_deopts;
            one.lazy_deopts += activity.lazy_deopts;
            one.forced_deopts += activity.forced_deopts;
            add_counts(&mut one.rewrites, &activity.rewrites);
            add_counts(&mut one.deopt_reasons, &activity.deopt_reasons);
        }
        one.programs_by_rewrite =
            one.rewrites.iter().map(|(rule, &times)| (rule.clone(), times.min(1))).collect();
        Statistics { optimized_programs: optimized.into(), ..one }
    }

    pub fn add(&mut self, other: &Statistics) {
        self.programs += other.programs;
        self.finished_programs += other.finished_programs;
        self.mutants += other.mutants;
        self.focused_programs += other.focused_programs;
        self.signals = self.signals.max(other.signals);
        self.optimized_programs += other.optimized_programs;
        self.tier_samples += other.tier_samples;
        add_counts(&mut self.samples_by_tier, &other.samples_by_tier);
        self.edges = self.edges.max(other.edges);
        self.optimized_compilations += other.optimized_compilations;
        self.eager_deopts += other.eager_deopts;
        self.lazy_deopts += other.lazy_deopts;
        self.forced_deopts += other.forced_deopts;
        self.widenings += other.widenings;
        self.shape_changes += other.shape_changes;
        add_counts(&mut self.verdicts, &other.verdicts);
        add_counts(&mut self.rewrites, &other.rewrites);
        add_counts(&mut self.programs_by_rewrite, &other.programs_by_rewrite);
        add_counts(&mut self.deopt_reasons, &other.deopt_reasons);
        add_counts(&mut self.programs_by_lines, &other.programs_by_lines);
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    /// Whether over half of the programs, or all of none, showed nothing about the subject.
    pub fn compared_too_little(&self) -> bool {
        let unusable = [Verdict::Inconclusive, Verdict::Unspecified, Verdict::Invalid];
        let unusable: u64 = unusable.into_iter().map(|verdict| self.count(verdict)).sum();
        self.programs == 0 || unusable * 2 > self.programs
    }

    /// Whether an outside subject's tiers were looked for, and no program ran in one.
    pub fn missed_all_tiers(&self) -> bool {
        self.tier_samples > 0 && self.samples_by_tier.is_empty()
    }

    /// The length of the median program, in lines that are not blank.
    pub fn median_lines(&self) -> usize {
        let mut seen = 0;
        let median = self.programs_by_lines.iter().find(|&(_, programs)| {
            seen += programs;
            seen * 2 >= self.programs
        });
        median.map_or(0, |(&lines, _)| lines)
    }

    pub fn rewrites_never_fired(&self) -> Vec<&'static str> {
        let names = birdstrike_engine::rewrites().map(|rewrite| rewrite.name);
        names.filter(|&name| self.rewrites.get(name).is_none_or(|&count| count == 0)).collect()
    }

    pub fn deopt_reasons_never_reached(&self) -> Vec<&'static str> {
        let reasons = birdstrike_engine::deopt_reasons();
        reasons.filter(|&reason| !self.deopt_reasons.contains_key(reason)).collect()
    }
}

fn add_counts<K: Clone + Ord>(totals: &mut BTreeMap<K, u64>, counts: &BTreeMap<K, u64>) {
    for (name, count) in counts {
        *totals.entry(name.clone()).or_default() += count;
    }
}
