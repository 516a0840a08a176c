//! Reduces the difference between Birdstrike's engine and some jurors, and asks the whole jury
//! about each smaller program.

use std::time::{Duration, Instant};

use birdstrike_reducer::Environment;

use super::outvoted::{are_aligned, differing_part, outvoted_lines};
use super::{known_faults, missing_builtins};
use crate::judgement::{Evidence, Judgement};
use crate::observation::{Difference, Ending, Limit, Observation, Run};
use crate::observe::unsettled_module;
use crate::plan::{self, Runner};
use crate::settings::{Prelude, Scope, Settings};
use crate::syntax::after_directives;
use crate::verdict::Verdict;
use crate::workers::{Worker, WorkerError};

/// How many candidates one program may cost. One that makes a juror hang counts for many.
const BUDGET: usize = 4000;
/// Keeping the first values can use all of that up, on the code that prints them. Then the search
/// for any difference, which soon drops that code, still gets so many.
const RESERVE: usize = 1500;
const COST_OF_A_TIMEOUT: usize = 1000;
/// Candidates that are slow, but within the time limit, would hold a campaign up for many minutes.
/// Others use up the budget in a fraction of this.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) enum Explanation {
    /// On this program, which still has the difference, the juror is shown to be wrong.
    JurorsFault(Box<Evidence>),
    /// Where the first juror differs, the others have printed what we did.
    Witnessed,
    /// A juror lacks a builtin, or the program had caught the error with which one gives up.
    JurorsCannotSay(String),
    /// On this program, the jury is against us.
    Ours(Box<Evidence>),
    OutOfBudget,
    Unexplained,
}

/// The juror that leaves a module waiting where every other engine goes on. It is outvoted on that,
/// and has no word on what comes after.
fn stalled_alone(judgement: &Judgement) -> Option<&Run> {
    let mut stalled = judgement.runs.iter().filter(|run| *run.ending() == unsettled_module());
    let is_alone = stalled.clone().count() == 1;
    stalled.next().filter(|run| is_alone && run.configuration.is_none())
}

/// What a candidate has to keep.
enum Goal {
    /// These are the first values in which we and the juror differ.
    FirstValues([String; 2]),
    /// At some print, we have the first of these lines, and all the jurors have the second.
    Line([String; 2]),
    /// Likewise, whatever the two lines have in common before and after these.
    Words([String; 2]),
    /// Any difference from the juror. It frees a program of its way of showing the result.
    AnyDifference,
}

pub(super) struct Separation<'a> {
    worker: &'a mut Worker,
    original: &'a Judgement,
    budget: usize,
    reserve: usize,
    deadline: Instant,
}

impl<'a> Separation<'a> {
    pub fn new(worker: &'a mut Worker, original: &'a Judgement) -> Self {
        Separation {
            worker,
            original,
            budget: BUDGET,
            reserve: RESERVE,
            deadline: Instant::now() + PATIENCE,
        }
    }

    pub fn of_first_difference(
        &mut self,
        source: &str,
        juror: usize,
    ) -> Result<Explanation, WorkerError> {
        let runs =
            [self.original.reference(), &self.original.runs[juror]].map(|run| &run.observation);
        let Some(values) = first_values(runs) else { return Ok(Explanation::Unexplained) };
        self.explain(source, &[juror], Goal::FirstValues(values))
    }

    /// For the first print or ending after their own mistakes at which all dissenters agree against us.
    pub fn of_later_difference(
        &mut self,
        source: &str,
    ) -> Result<Option<Explanation>, WorkerError> {
        let Judgement { runs, dissenters, .. } = self.original;
        let ours = &self.original.reference().observation;
        let jurors = Vec::from_iter(dissenters.iter().map(|&juror| &runs[juror].observation));
        let left_at = jurors.iter().filter_map(|it| Difference::between_engines(ours, it));
        let start = left_at.map(|it| it.position()).max().unwrap_or_default();
        let outvoted = outvoted_lines(ours, &jurors);
        let later = outvoted.iter().find(|it| it.0 > start).cloned();
        let Some((index, lines)) = later.filter(|_| jurors.len() > 1) else { return Ok(None) };
        if self.is_outvoted_only_by_a_known_fault(source, &lines)? {
            return Ok(None);
        }
        let is_surely_one_place = are_aligned(ours, &jurors) && index < ours.prints.len();
        // A whole line keeps the code behind all its values, but an earlier fault cannot stand in for it.
        let words = differing_part(&lines);
        let is_ambiguous = outvoted.iter().any(|it| it.0 < index && differing_part(&it.1) == words);
        let goal = if is_ambiguous { Goal::Line(lines) } else { Goal::Words(words) };
        Ok(match self.explain(source, dissenters, goal)? {
            explanation if is_surely_one_place => Some(explanation),
            // Each juror's own fault may have led it there.
            Explanation::Ours(evidence) => {
                let Evidence { source, judgement } = *evidence;
                let judgement = plan::compare(self.worker, &source, &judgement.settings)?;
                let is_outvoted = judgement.verdict == Verdict::Nonconformance;
                is_outvoted.then(|| Explanation::Ours(Box::new(Evidence { source, judgement })))
            }
            _ => None,
        })
    }

    /// Whether, with such a fault avoided, we do as before and no line is left to explain.
    fn is_outvoted_only_by_a_known_fault(
        &mut self,
        source: &str,
        lines: &[String; 2],
    ) -> Result<bool, WorkerError> {
        let Judgement { runs, dissenters, settings, .. } = self.original;
        for changed in known_faults::avoiding_each(source, lines) {
            let mut observe =
                |model| self.worker.run(model, settings, &changed).map(|it| it.observation);
            let ours = observe(self.original.reference())?;
            let jurors = dissenters.iter().map(|&juror| observe(&runs[juror]));
            let jurors = jurors.collect::<Result<Vec<_>, WorkerError>>()?;
            if ours.behaviour() == self.original.reference().observation.behaviour()
                && jurors.iter().all(|juror| juror.ending.is_conclusive())
                && outvoted_lines(&ours, &Vec::from_iter(&jurors)).is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn explain(
        &mut self,
        source: &str,
        jurors: &[usize],
        goal: Goal,
    ) -> Result<Explanation, WorkerError> {
        let steps = self.original.reference().observation.activity.steps;
        let mut settings = Settings { scope: Scope::Jury, ..self.original.settings.clone() };
        let most_steps = &mut settings.limits.max_steps;
        *most_steps = (*most_steps).min(steps.saturating_mul(4) + 100_000);
        let mut search = Search {
            separation: self,
            jurors,
            goal,
            settings,
            best: None,
            limit: None,
            error: None,
        };
        search.trim_prelude(source)?;
        search.reduce(source)?;
        let Some(with_first_values) = search.best.clone() else {
            return Ok(Explanation::Unexplained);
        };
        // Values that depend on both jurors' faults, such as a sum, cannot be kept while one fault
        // goes. And the table knows programs without their ways of showing a result.
        if !search.is_explained() {
            let Separation { budget, reserve, .. } = search.separation;
            *budget += std::mem::take(reserve);
            search.take_in_prelude()?;
            search.goal = Goal::AnyDifference;
            search.reduce(&search.best_source())?;
        }
        if let Some(label) = search.limit {
            let reason = format!("{label} differs only by reaching a limit of its own");
            return Ok(Explanation::JurorsCannotSay(reason));
        }
        if !search.is_explained() && Instant::now() > search.separation.deadline {
            let reason = "it runs too slowly to tell whose fault its difference is; add a --juror";
            return Ok(Explanation::JurorsCannotSay(reason.to_owned()));
        }
        let mut reduced = search.best.unwrap_or_else(|| with_first_values.clone());
        let is_reduced = self.budget > 0;
        let suspect = match known_faults::find(self.worker, &reduced)? {
            Some(fault) if !fault.is_vague() => {
                reduced.judgement = fault.clear(reduced.judgement);
                None
            }
            None if reduced.judgement.verdict == Verdict::OracleFault => None,
            // The last steps may have traded an entry's symptom for another, or led a juror astray.
            None => match known_faults::find(self.worker, &with_first_values)? {
                None => known_faults::suspect(self.worker, &reduced, is_reduced)?,
                earlier => earlier,
            },
            vague => vague,
        };
        if let Some(fault) = suspect {
            let reason =
                format!("it may be a known fault of both jurors: {}; add a --juror", fault.name);
            return Ok(Explanation::JurorsCannotSay(reason));
        }
        if is_reduced
            && reduced.judgement.verdict != Verdict::OracleFault
            && let Some(lack) = missing_builtins::excuse(self.worker, &with_first_values)?
        {
            let reason = format!("too few jurors can run it: {lack}; add a --juror that can");
            return Ok(Explanation::JurorsCannotSay(reason));
        }
        if reduced.judgement.verdict != Verdict::OracleFault
            && with_first_values.judgement.verdict == Verdict::Disputed
            && let Some(juror) = stalled_alone(self.original)
        {
            let reason = format!(
                "{} alone never ends a top-level await, so too few jurors can run it; add a --juror",
                juror.label()
            );
            return Ok(Explanation::JurorsCannotSay(reason));
        }
        Ok(match (reduced.judgement.verdict, with_first_values.judgement.verdict) {
            (Verdict::OracleFault, _) => Explanation::JurorsFault(Box::new(reduced)),
            (_, Verdict::Disputed) if !is_reduced => Explanation::OutOfBudget,
            (_, verdict) if verdict.is_finding() => Explanation::Ours(Box::new(with_first_values)),
            // Boa sides with us there, though its word alone is not enough.
            (_, Verdict::Inconclusive) => {
                let reason = with_first_values.judgement.reason;
                Explanation::JurorsCannotSay(format!("in the reduced program, {reason}"))
            }
            _ => Explanation::Unexplained,
        })
    }
}

/// `None` if the runs are alike up to a touch.
fn first_values(runs: [&Observation; 2]) -> Option<[String; 2]> {
    let difference = Difference::between_engines(runs[0], runs[1])?;
    difference.excuse(&runs[0].touches).is_none().then(|| difference.first_values(runs))
}

struct Search<'s, 'a> {
    separation: &'s mut Separation<'a>,
    /// Indexes into the original runs.
    jurors: &'s [usize],
    goal: Goal,
    settings: Settings,
    /// The smallest program that meets the goal, with the whole jury's verdict.
    best: Option<Evidence>,
    /// The label of a juror that has reached a limit of its own.
    limit: Option<String>,
    error: Option<WorkerError>,
}

impl Search<'_, '_> {
    fn reduce(&mut self, source: &str) -> Result<(), WorkerError> {
        // What cannot be reduced stays unexplained.
        let _ = birdstrike_reducer::reduce(source, self);
        self.error.take().map_or(Ok(()), Err)
    }

    /// Each engine parses the prelude again for each candidate, and a program uses little of it.
    fn trim_prelude(&mut self, source: &str) -> Result<(), WorkerError> {
        let Some(whole) = self.settings.prelude.clone() else { return Ok(()) };
        let mut trimming = Trimming { search: self, source, whole: &whole };
        let trimmed = birdstrike_reducer::drop_unreached(whole.text(), &mut trimming);
        trimming.use_prelude(trimmed.as_deref().unwrap_or(whole.text()));
        self.error.take().map_or(Ok(()), Err)
    }

    /// The table knows programs, and not a harness's way of checking them. So the prelude becomes
    /// part of the program, to be reduced away.
    fn take_in_prelude(&mut self) -> Result<(), WorkerError> {
        let Some(prelude) = self.settings.prelude.take() else { return Ok(()) };
        let source = self.best_source();
        let text = prelude.text();
        let orders = [
            after_directives(&source, text),
            format!("{text}\n;(function () {{ {source}\n}}).call(this);"),
        ];
        for joined in orders {
            if self.test(&joined)? {
                return self.reduce(&joined);
            }
        }
        self.settings.prelude = Some(prelude);
        Ok(())
    }

    fn best_source(&self) -> String {
        self.best.as_ref().map(|best| best.source.clone()).unwrap_or_default()
    }

    fn is_explained(&self) -> bool {
        let is_cleared = |best: &Evidence| best.judgement.verdict == Verdict::OracleFault;
        self.limit.is_some() || self.best.as_ref().is_some_and(is_cleared)
    }

    fn run(&mut self, model: &Run, source: &str) -> Result<Run, WorkerError> {
        let run = self.separation.worker.run(model, &self.settings, source)?;
        if *run.ending() == Ending::Limit(Limit::Time) {
            self.separation.budget = self.separation.budget.saturating_sub(COST_OF_A_TIMEOUT);
        }
        Ok(run)
    }

    fn test(&mut self, source: &str) -> Result<bool, WorkerError> {
        let original = self.separation.original;
        self.separation.budget = self.separation.budget.saturating_sub(1);
        let mut runs = vec![self.run(&Run::of_interpreter(), source)?];
        // A candidate that stops parsing, here or in a juror, has found another difference.
        let parses_alike =
            |run: &Run, earlier: &Run| run.ending().has_run() == earlier.ending().has_run();
        if !runs[0].ending().is_conclusive() || !parses_alike(&runs[0], original.reference()) {
            return Ok(false);
        }
        for &juror in self.jurors {
            let run = self.run(&original.runs[juror], source)?;
            let is_at_limit = matches!(run.ending(), Ending::Limit(Limit::Size | Limit::Stack));
            if is_at_limit
                && matches!(self.goal, Goal::AnyDifference)
                && runs[0].observation.touches.is_empty()
            {
                self.limit = Some(run.label());
            }
            if !run.ending().is_conclusive() || !parses_alike(&run, &original.runs[juror]) {
                return Ok(false);
            }
            runs.push(run);
        }
        if !self.meets_goal(&runs) {
            return Ok(false);
        }
        let others = (0..original.runs.len()).filter(|index| !self.jurors.contains(index));
        for model in
            others.map(|index| &original.runs[index]).filter(|run| run.configuration.is_none())
        {
            runs.push(self.run(model, source)?);
        }
        // In the order of a comparison, which the verdict's wording follows.
        runs.sort_by_key(|run| original.runs.iter().position(|it| it.label() == run.label()));
        let settings = Settings { limits: original.settings.limits, ..self.settings.clone() };
        self.best = Some(Evidence {
            source: source.to_owned(),
            judgement: Judgement::of(source, runs, &settings),
        });
        Ok(true)
    }

    fn meets_goal(&self, runs: &[Run]) -> bool {
        let (ours, jurors) =
            (&runs[0].observation, Vec::from_iter(runs[1..].iter().map(|run| &run.observation)));
        match &self.goal {
            Goal::FirstValues(values) => first_values([ours, jurors[0]]).as_ref() == Some(values),
            Goal::Line(lines) => outvoted_lines(ours, &jurors).iter().any(|it| it.1 == *lines),
            Goal::Words(words) => {
                outvoted_lines(ours, &jurors).iter().any(|it| differing_part(&it.1) == *words)
            }
            Goal::AnyDifference => jurors.iter().all(|juror| first_values([ours, juror]).is_some()),
        }
    }
}

impl Environment for Search<'_, '_> {
    fn first_interesting(&mut self, candidates: &[String]) -> Option<usize> {
        candidates.iter().position(|candidate| {
            self.test(candidate).unwrap_or_else(|error| {
                self.error = Some(error);
                false
            })
        })
    }

    fn batch_size(&self) -> usize {
        1
    }

    fn run_reference(&mut self, source: &str) -> Option<Vec<String>> {
        /// The reducer's probe turns each expression into a call.
        const STEPS_PER_STEP: u64 = 50;
        let mut settings = Settings { counts_statements: false, ..self.settings.clone() };
        settings.limits.max_steps = settings.limits.max_steps.saturating_mul(STEPS_PER_STEP);
        let run = self.separation.worker.run(&Run::of_interpreter(), &settings, source);
        let seen = run.map_err(|error| self.error = Some(error)).ok()?.observation;
        seen.ending.has_run().then_some(seen.prints)
    }

    fn improved(&mut self, _: &str) {}

    fn should_stop(&self) -> bool {
        let Separation { budget, deadline, .. } = *self.separation;
        self.error.is_some() || budget == 0 || Instant::now() > deadline || self.is_explained()
    }
}

/// A search whose candidates are preludes for one program.
struct Trimming<'t, 's, 'a> {
    search: &'t mut Search<'s, 'a>,
    source: &'t str,
    whole: &'t Prelude,
}

impl Trimming<'_, '_, '_> {
    fn use_prelude(&mut self, text: &str) {
        self.search.settings.prelude = Some(Prelude::new(self.whole.path(), text.into()));
    }
}

impl Environment for Trimming<'_, '_, '_> {
    fn first_interesting(&mut self, candidates: &[String]) -> Option<usize> {
        candidates.iter().position(|candidate| {
            self.use_prelude(candidate);
            self.search.first_interesting(&[self.source.to_owned()]).is_some()
        })
    }

    fn batch_size(&self) -> usize {
        1
    }

    fn run_reference(&mut self, probe: &str) -> Option<Vec<String>> {
        self.use_prelude(probe);
        self.search.run_reference(self.source)
    }

    fn improved(&mut self, _: &str) {}

    fn should_stop(&self) -> bool {
        self.search.should_stop()
    }
}
