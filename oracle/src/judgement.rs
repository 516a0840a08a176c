//! A verdict with its evidence, and the ways to show it.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::observation::{Difference, Ending, Rejection, Run, WorkerHistory};
use crate::settings::{Configuration, EngineKind, Scope, Settings};
use crate::text::printable;
use crate::verdict::{self, REFERENCE, Ruling, Verdict};

/// The verdict on one program, and the runs that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    pub verdict: Verdict,
    /// One line that explains the verdict. For `agree` it is the uncaught error, or empty.
    pub reason: String,
    /// The interpreter's run, then the others in the order in which they ran.
    pub runs: Vec<Run>,
    /// Present for `flaky`.
    #[doc(hidden)]
    pub history: Option<WorkerHistory>,
    expected: Option<usize>,
    actual: Option<usize>,
    /// The jurors whose difference from Birdstrike's engine is still to be explained.
    pub(crate) dissenters: Vec<usize>,
    pub(crate) settings: Settings,
    /// Where the functions start that were optimized once the program's calls were repeated.
    pub(crate) optimized_when_repeated: BTreeSet<u32>,
    evidence: Option<Box<Evidence>>,
}

/// A form of the program whose runs show what those of the program itself left open: one with
/// statement counters, one without its touches, one that repeats its calls, or a reduced one.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub source: String,
    pub judgement: Judgement,
}

impl Judgement {
    pub(crate) fn of(source: &str, mut runs: Vec<Run>, settings: &Settings) -> Self {
        let (reference, others) = runs.split_first_mut().expect("the interpreter has run");
        others
            .iter_mut()
            .for_each(|run| run.observation.learn_authors_from(&reference.observation));
        Judgement::new(verdict::decide(&settings.subject, source, &runs), runs, settings)
    }

    pub(crate) fn new(ruling: Ruling, runs: Vec<Run>, settings: &Settings) -> Self {
        let Ruling { verdict, reason, expected, actual, dissenters } = ruling;
        let (reason, settings) = (printable(&reason), settings.clone());
        let (history, evidence) = (None, None);
        Judgement {
            verdict,
            reason,
            runs,
            history,
            expected,
            actual,
            dissenters,
            settings,
            optimized_when_repeated: BTreeSet::new(),
            evidence,
        }
    }

    /// Takes over the verdict on another form of the program, which has this `source`.
    pub(crate) fn overruled_by(self, source: &str, mut other: Judgement) -> Judgement {
        let (verdict, reason) = (other.verdict, other.reason.clone());
        let evidence = other.evidence.take();
        let evidence = evidence
            .or_else(|| Some(Box::new(Evidence { source: source.into(), judgement: other })));
        Judgement { verdict, reason, evidence, ..self }
    }

    /// For a judgement against Birdstrike's engine whose dissenters are known to be wrong.
    #[cfg(feature = "jury")]
    pub(crate) fn turned_against_juror(self, reason: String) -> Judgement {
        let (verdict, expected, actual) = (Verdict::OracleFault, self.actual, self.expected);
        Judgement { verdict, reason, expected, actual, dissenters: Vec::new(), ..self }
    }

    /// The form of the program whose runs show this verdict, and their judgement. As a rule that is
    /// the program itself, which has this `source`.
    #[doc(hidden)]
    pub fn shown_by<'a>(&'a self, source: &'a str) -> (&'a str, &'a Judgement) {
        self.evidence.as_ref().map_or((source, self), |it| (&it.source, &it.judgement))
    }

    fn shown(&self) -> &Judgement {
        self.shown_by("").1
    }

    /// The interpreter's run.
    pub fn reference(&self) -> &Run {
        &self.runs[REFERENCE]
    }

    /// The run that is taken to be right, if two runs differ.
    pub fn expected(&self) -> Option<&Run> {
        self.shown().expected.map(|index| &self.shown().runs[index])
    }

    /// The run that failed or differs.
    pub fn actual(&self) -> Option<&Run> {
        self.shown().actual.map(|index| &self.shown().runs[index])
    }

    /// The run that failed, unless that is the interpreter's.
    pub(crate) fn failed_run(&self) -> Option<&Run> {
        self.actual().filter(|run| !std::ptr::eq(*run, self.shown().reference()))
    }

    /// Whether it is a finding that boa and QuickJS alone would not have made.
    pub(crate) fn needs_outside_jurors(&self) -> bool {
        let Judgement { runs, settings, .. } = self.shown();
        if !self.verdict.is_finding() || !runs.iter().any(Run::is_of_outside_juror) {
            return false;
        }
        let embedded = Vec::from_iter(runs.iter().filter(|it| !it.is_of_outside_juror()).cloned());
        // The source only tells apart two verdicts that are no findings.
        !verdict::decide(&settings.subject, "", &embedded).verdict.is_finding()
    }

    /// Settings under which only the runs that differ are made.
    pub(crate) fn narrowed_settings(&self) -> Settings {
        let configuration = self.failed_run().and_then(|run| run.configuration.clone());
        let setup = self.optimizing_shell_run().and_then(|run| Some(run.shell.clone()?.setup));
        let is_of_a_tier = configuration.is_some() || setup.is_some();
        let scope = if is_of_a_tier { Scope::Configuration } else { Scope::Jury };
        Settings { scope, configuration, setup, ..self.shown().settings.clone() }
    }

    /// Of the two runs that differ, the one in which an outside engine was to optimize.
    pub(crate) fn optimizing_shell_run(&self) -> Option<&Run> {
        self.actual().into_iter().chain(self.expected()).find(|run| run.is_of_optimizing_shell())
    }

    /// The edges of an instrumented subject that the worker had not seen before.
    #[doc(hidden)]
    pub fn new_edges(&self) -> impl Iterator<Item = u32> {
        self.runs.iter().flat_map(|run| &run.observation.activity.new_edges).copied()
    }

    /// The first values in which the actual run and the expected one differ.
    pub(crate) fn first_values(&self) -> Option<[String; 2]> {
        let runs = [&self.actual()?.observation, &self.expected()?.observation];
        Some(Difference::between_engines(runs[0], runs[1])?.first_values(runs))
    }

    /// How many of the program's functions ran in code that was optimized from feedback.
    pub fn optimized_functions(&self) -> usize {
        self.functions_compiled(|flags| !flags.always_compile).len()
    }

    /// How many others ran in optimized code, but only in such that was made with no feedback.
    pub fn functions_optimized_without_feedback(&self) -> usize {
        self.functions_compiled(|_| true).len() - self.optimized_functions()
    }

    fn functions_compiled(&self, counts: impl Fn(&Configuration) -> bool) -> BTreeSet<u32> {
        let runs = self.runs.iter().filter(|run| run.configuration.as_ref().is_some_and(&counts));
        let functions = runs.flat_map(|run| &run.observation.activity.optimized_functions);
        functions.chain(&self.optimized_when_repeated).copied().collect()
    }

    /// The [signals](birdstrike_engine::Events::signals) of all runs, sorted. They leave out the
    /// runs whose stress would give new ones by chance, whatever the program.
    #[doc(hidden)]
    pub fn signals(&self) -> Vec<u32> {
        let is_calm = |run: &&Run| run.configuration.as_ref().is_some_and(|it| !it.is_stressed());
        let activities = self.runs.iter().filter(is_calm).map(|run| &run.observation.activity);
        let all: BTreeSet<u32> = activities.flat_map(|it| it.signals.iter().copied()).collect();
        all.into_iter().collect()
    }

    /// Whether the planted fault took effect in a run that lived to tell.
    #[doc(hidden)]
    pub fn reached_fault(&self) -> bool {
        self.runs.iter().any(|run| run.observation.activity.reached_fault)
    }

    /// A unified diff from the expected run to the actual one, or nothing if no two runs differ.
    pub fn diff(&self) -> String {
        const MAX_LINES: usize = 40;
        let (Some(expected), Some(actual)) = (self.expected(), self.actual()) else {
            return String::new();
        };
        let (old, new) = (transcribe(expected, Some(actual)), transcribe(actual, Some(expected)));
        let [old, new] = [&old, &new].map(|all| all.iter().map(String::as_str).collect::<Vec<_>>());
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);

        let mut lines =
            vec![format!("--- {}", expected.label()), format!("+++ {}", actual.label())];
        for hunk in diff.unified_diff().context_radius(2).iter_hunks() {
            lines.push(hunk.header().to_string());
            lines.extend(hunk.iter_changes().map(|change| match change.tag() {
                ChangeTag::Equal => format!(" {}", change.value()),
                ChangeTag::Delete => format!("-{}", change.value()),
                ChangeTag::Insert => format!("+{}", change.value()),
            }));
        }
        if lines.len() > MAX_LINES {
            let rest = lines.len() - MAX_LINES;
            lines.truncate(MAX_LINES);
            lines.push(format!("... and {rest} more lines"));
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    /// A few lines of the expected and of the actual run, from the first that differs.
    pub(crate) fn excerpts(&self) -> [Vec<String>; 2] {
        const EXCERPT_LINES: usize = 3;
        let lines = |run: Option<&Run>, other| run.map(|run| transcribe(run, other));
        let expected = lines(self.expected(), self.actual()).unwrap_or_default();
        let actual = lines(self.actual(), self.expected()).unwrap_or_default();
        let equal = expected.iter().zip(&actual).take_while(|(old, new)| old == new).count();
        [expected, actual].map(|lines| lines.into_iter().skip(equal).take(EXCERPT_LINES).collect())
    }
}

/// The lines that stand for `run` in a diff with `other`: its prints, then the rest in brackets.
fn transcribe(run: &Run, other: Option<&Run>) -> Vec<String> {
    let observation = &run.observation;
    let mut lines = observation.prints.clone();
    let same_ending = other.is_some_and(|other| {
        other.ending().kind() == run.ending().kind()
            && !observation.throws_other_text_than(&other.observation)
    });
    match run.ending() {
        Ending::Finished if same_ending => {}
        ending if same_ending => lines.push(format!("[{}]", ending.kind())),
        ending => lines.push(format!("[{ending}]")),
    }
    let rejections = observation.unhandled().unwrap_or_default();
    let others = other.and_then(|other| other.observation.unhandled()).unwrap_or_default();
    for (index, rejection) in rejections.iter().enumerate() {
        let Rejection { class, message, .. } = rejection;
        let only_text_differs =
            others.get(index).is_some_and(|it| it.class == *class && !it.matches(rejection));
        let text = if only_text_differs { format!(": {message}") } else { String::new() };
        lines.push(format!("[unhandled rejection: {class}{text}]"));
    }
    let ours = |run: &Run| run.engine == EngineKind::Birdstrike;
    let Some(other) = other.filter(|&other| ours(run) && ours(other)) else { return lines };
    match Difference::between_tiers(observation, &other.observation) {
        Some(Difference::Global(_)) => {
            let globals = observation.globals.iter();
            let changed =
                globals.filter(|&(name, hash)| other.observation.globals.get(name) != Some(hash));
            lines
                .extend(changed.map(|(name, hash)| format!("[global {name}: digest {hash:016x}]")));
        }
        Some(Difference::Steps) => lines.push(format!("[{} steps]", observation.activity.steps)),
        _ => {}
    }
    lines
}
