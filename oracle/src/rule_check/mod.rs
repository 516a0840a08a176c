//! `verify-rules`: a bounded check of the optimizer's rules, with no luck in it.
//!
//! The typer's rules are tried on a grid of types. For all others, the real graph builder makes a
//! small graph of each of a great many small functions. The real phases rewrite it, and the evaluator
//! runs the result on edge values, which have to give what the interpreter gave. The functions are
//! listed from the language's operators and know of no rule, so they cover a new one as well.
//! Small regular expressions run as machine code, and have to give what the matcher gave.

mod arithmetic;
mod bigints;
mod case;
mod counterexample;
mod memory;
mod regexps;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use birdstrike_engine::compilation::REGEXP_COMPILER;
use birdstrike_engine::typer_check::{Grid, TyperRule};
use birdstrike_engine::{Fault, Options, Phase, Rewrite, Tier, rewrites};

use crate::judgement::Judgement;
use crate::observation::{Ending, Run};
use crate::plan::Runner;
use crate::settings::{Configuration, Settings};
use crate::workers::{Pool, Worker, WorkerError};
use case::Case;
pub use counterexample::Counterexample;

type Outcome<T> = Result<T, WorkerError>;

/// Enough to pay for starting an engine.
const CASES_IN_A_BATCH: usize = 200;
/// The quick form takes one case in so many. It is prime, so as not to keep step with any list.
const QUICK_STRIDE: usize = 23;

/// A list of cases, and the ways in which it is compiled.
struct Family {
    cases: fn() -> Vec<Case>,
    passes: &'static [Pass],
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// The phase after which a case is evaluated, and the rules that are off for it.
    Evaluated(Phase, &'static [&'static str]),
    /// Its regular expressions are compiled.
    RegExps,
}

/// The typer's own types, before any rewrite.
const INFERRED: Pass = Pass::Evaluated(Phase::Typer, &[]);
/// Types are checked until here.
const TYPED: Pass = Pass::Evaluated(Phase::EscapeAnalysis, &[]);
/// The last IR holds the work of all phases.
const LOWERED: Pass = Pass::Evaluated(Phase::LAST, &[]);
/// With no guesses the operators stay JavaScript's, and only their types can lower them.
const UNGUESSED: Pass = Pass::Evaluated(Phase::LAST, &["graph-building"]);
/// What typed lowering would have removed reaches the later rules, and each check hands over its operands.
const UNSIMPLIFIED: Pass = Pass::Evaluated(Phase::LAST, &["typed-lowering", "reuse-checkpoint"]);
/// The middle tier's.
const FORWARD: Pass = Pass::Evaluated(Phase::ForwardPass, &[]);

const FAMILIES: [Family; 8] = [
    Family { cases: memory::loops, passes: &[INFERRED, TYPED, LOWERED, FORWARD] },
    Family { cases: arithmetic::any_kinds, passes: &[INFERRED, LOWERED, UNGUESSED, FORWARD] },
    Family {
        cases: arithmetic::one_operator,
        passes: &[LOWERED, UNGUESSED, UNSIMPLIFIED, FORWARD],
    },
    Family { cases: arithmetic::with_a_constant, passes: &[LOWERED, FORWARD] },
    Family { cases: arithmetic::two_operators, passes: &[LOWERED, FORWARD] },
    Family { cases: bigints::one_operator, passes: &[TYPED, LOWERED, FORWARD] },
    Family { cases: memory::two_operations, passes: &[LOWERED, FORWARD] },
    Family { cases: regexps::two_atoms, passes: &[Pass::RegExps] },
];

#[derive(Default)]
pub struct RuleCheck {
    pub fault: Option<Fault>,
    /// Rules and phases. With none, all are checked.
    pub names: Vec<String>,
    pub is_quick: bool,
}

#[derive(Default)]
pub struct RuleReport {
    /// For each operator, the combinations of input types that were tried.
    pub typer: Vec<(&'static str, u64)>,
    /// For each rule that was asked for, how often it fired in a graph that was then evaluated.
    pub rules: Vec<(Rewrite, u64)>,
    pub functions: usize,
    /// The check ends at the first.
    pub counterexample: Option<Counterexample>,
    /// Wrong rules that were not asked for. The check has gone on without them.
    pub switched_off: Vec<String>,
}

impl RuleCheck {
    /// Whether `name` can be among [`RuleCheck::names`].
    pub fn knows(name: &str) -> bool {
        name.parse::<Phase>().is_ok() || rewrites().any(|it| name == it.name || name == it.phase)
    }

    fn covers(&self, names: [&str; 2]) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| names.contains(&name.as_str()))
    }

    /// The last phase that has to run.
    fn last_phase(&self) -> Phase {
        let phase_of = |name: &String| {
            let rule = rewrites().find(|rule| rule.name == name);
            // The one rule of the deoptimizer shows only in the block IR.
            rule.map_or(&**name, |rule| rule.phase).parse().unwrap_or(Phase::LAST)
        };
        match self.names.iter().map(phase_of).max() {
            // Its rules run on in the next two phases.
            Some(Phase::TypedLowering) => Phase::EscapeAnalysis,
            latest => latest.unwrap_or(Phase::LAST),
        }
    }

    /// As much of a pass as the names need.
    fn cut_short(&self, pass: Pass) -> Option<Pass> {
        let of = |phase: &'static str| {
            move |name: &String| {
                rewrites().any(|it| it.phase == phase && [it.name, it.phase].contains(&&**name))
            }
        };
        let (of_forward, of_regexps) = (of(Phase::ForwardPass.name()), of(REGEXP_COMPILER));
        let mut names = self.names.iter();
        match pass {
            _ if self.names.is_empty() => Some(pass),
            Pass::RegExps => names.any(of_regexps).then_some(pass),
            Pass::Evaluated(Phase::ForwardPass, _) => names.any(of_forward).then_some(FORWARD),
            _ if names.all(|name| of_forward(name) || of_regexps(name)) => None,
            _ if self.last_phase() == Phase::ForwardPass => Some(pass),
            Pass::Evaluated(phase, off) => Some(Pass::Evaluated(phase.min(self.last_phase()), off)),
        }
    }

    pub fn run(&self, pool: &mut Pool) -> Outcome<RuleReport> {
        let settings = Settings { fault: self.fault, ..Settings::default() };
        let mut report = RuleReport::default();
        if self.covers([Phase::Typer.name(); 2]) {
            self.check_typer(pool, &settings, &mut report)?;
        }
        let mut firings = BTreeMap::new();
        for family in FAMILIES {
            let stride = if self.is_quick { QUICK_STRIDE } else { 1 };
            if report.counterexample.is_some() {
                break;
            }
            let cases = Vec::from_iter((family.cases)().into_iter().step_by(stride));
            let mut passes =
                Vec::from_iter(family.passes.iter().filter_map(|&it| self.cut_short(it)));
            passes.dedup();
            if passes.is_empty() {
                continue;
            }
            let mut batches = Vec::from_iter(cases.chunks(CASES_IN_A_BATCH));
            while report.counterexample.is_none() && !batches.is_empty() {
                let passed = self.check_batches(
                    pool,
                    &batches,
                    &passes,
                    &settings,
                    &mut report,
                    &mut firings,
                )?;
                batches.drain(..passed);
            }
        }
        let wanted = rewrites().filter(|rule| self.covers([rule.name, rule.phase]));
        report.rules = wanted.map(|it| (it, firings.get(it.name).copied().unwrap_or(0))).collect();
        Ok(report)
    }

    fn check_typer(
        &self,
        pool: &mut Pool,
        settings: &Settings,
        report: &mut RuleReport,
    ) -> Outcome<()> {
        let (grid, mut options, mut found) = (Grid::new(self.is_quick), Options::default(), None);
        options.fault = self.fault;
        pool.for_each(
            &TyperRule::all(),
            |_, rule| rule.check(&grid, &options),
            |&rule, outcome| {
                match (outcome, report.typer.last_mut()) {
                    (Err(flaw), _) => found = Some((rule, flaw)),
                    (Ok(cases), Some(last)) if last.0 == rule.operator() => last.1 += cases,
                    (Ok(cases), _) => report.typer.push((rule.operator(), cases)),
                }
                Outcome::Ok(if found.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        )?;
        if let Some((rule, flaw)) = found {
            let flags = flags(INFERRED, &[]);
            report.counterexample =
                Some(counterexample::of_typer(pool.worker(), rule, flaw, &flags, settings)?);
        }
        Ok(())
    }

    /// Gives the number of batches that pass before one fails.
    fn check_batches(
        &self,
        pool: &mut Pool,
        batches: &[&[Case]],
        passes: &[Pass],
        settings: &Settings,
        report: &mut RuleReport,
        firings: &mut BTreeMap<String, u64>,
    ) -> Outcome<usize> {
        let all_flags = Vec::from_iter(passes.iter().map(|&it| flags(it, &report.switched_off)));
        let (mut passed, mut failing) = (0, None);
        pool.for_each(
            batches,
            |worker, cases| judge_under_each(worker, &case::batch(cases), &all_flags, settings),
            |cases, judgement| {
                let judgement = judgement?;
                if judgement.verdict.is_finding() {
                    failing = judgement.actual().and_then(|run| run.configuration.clone());
                    return Outcome::Ok(ControlFlow::Break(()));
                }
                if let Some(run) =
                    judgement.runs.iter().find(|run| *run.ending() != Ending::Finished)
                {
                    let problem = format!("a batch of cases {} in {}", run.ending(), run.label());
                    return Err(WorkerError::Setup(problem));
                }
                let runs = judgement.runs.iter();
                for (rule, count) in runs.flat_map(|run| &run.observation.activity.rewrites) {
                    *firings.entry(rule.clone()).or_default() += count;
                }
                (passed, report.functions) = (passed + 1, report.functions + cases.len());
                Ok(ControlFlow::Continue(()))
            },
        )?;
        if let Some(flags) = failing {
            let found = counterexample::of_cases(pool.worker(), batches[passed], &flags, settings)?;
            let is_new = |rule: &&String| !report.switched_off.contains(rule);
            match found.rule.as_ref().filter(is_new) {
                Some(rule) if !self.covers([rule, &found.phase]) => {
                    report.switched_off.push(rule.clone())
                }
                _ => report.counterexample = Some(found),
            }
        }
        Ok(passed)
    }
}

fn flags(pass: Pass, switched_off: &[String]) -> Configuration {
    let common = Configuration {
        never_compile: vec![case::DRIVER_NAME.to_owned()],
        disable: switched_off.to_vec(),
        no_step_count: true,
        ..Configuration::default()
    };
    let Pass::Evaluated(phase, off) = pass else {
        return Configuration { max_tier: Tier::Baseline, eager: true, ..common };
    };
    Configuration {
        max_tier: if phase == Phase::ForwardPass { Tier::Middle } else { Tier::Optimizing },
        skip_tiers: true,
        evaluate_after: Some(phase),
        // A failed check then leaves the code in place for the next input.
        keep_code: Some(1000),
        disable: off.iter().map(|&name| name.to_owned()).chain(common.disable).collect(),
        ..common
    }
}

fn judge(
    worker: &mut Worker,
    source: &str,
    flags: &Configuration,
    settings: &Settings,
) -> Outcome<Judgement> {
    judge_under_each(worker, source, std::slice::from_ref(flags), settings)
}

fn judge_under_each(
    worker: &mut Worker,
    source: &str,
    all_flags: &[Configuration],
    settings: &Settings,
) -> Outcome<Judgement> {
    let models = [Run::of_interpreter()]
        .into_iter()
        .chain(all_flags.iter().cloned().map(Run::of_birdstrike));
    let runs = models.map(|model| worker.run(&model, settings, source)).collect::<Outcome<_>>()?;
    Ok(Judgement::of(source, runs, settings))
}
