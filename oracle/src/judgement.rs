//! A verdict with its evidence, and the ways to show it.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::difference::Difference;
use crate::text::printable;
use crate::verdict::{REFERENCE, Ruling};
use crate::{Ending, EngineKind, Header, Run, Settings, Verdict, cause};

/// What a worker had been through when it showed a flaky failure.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorkerHistory {
    /// Its last programs, oldest first.
    pub programs: Vec<String>,
    /// The end of its standard error.
    pub stderr: String,
}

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
    pub(crate) settings: Settings,
}

impl Judgement {
    pub(crate) fn new(ruling: Ruling, runs: Vec<Run>, settings: &Settings) -> Self {
        let Ruling { verdict, reason, expected, actual } = ruling;
        let (reason, settings) = (printable(&reason), settings.clone());
        Judgement { verdict, reason, runs, history: None, expected, actual, settings }
    }

    /// The interpreter's run.
    pub fn reference(&self) -> &Run {
        &self.runs[REFERENCE]
    }

    /// The run that is taken to be right, if two runs differ.
    pub fn expected(&self) -> Option<&Run> {
        self.expected.map(|index| &self.runs[index])
    }

    /// The run that failed or differs.
    pub fn actual(&self) -> Option<&Run> {
        self.actual.map(|index| &self.runs[index])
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

    /// A line that failures with the same likely cause share.
    #[doc(hidden)]
    pub fn cause(&self) -> Option<String> {
        Some(printable(&cause::describe(self.expected(), self.actual()?)))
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

    /// The comment that lets a stored program replay this judgement.
    #[doc(hidden)]
    pub fn header(&self) -> Header {
        const EXCERPT_LINES: usize = 3;
        let lines = |run: Option<&Run>, other| run.map(|run| transcribe(run, other));
        let expected = lines(self.expected(), self.actual()).unwrap_or_default();
        let actual = lines(self.actual(), self.expected()).unwrap_or_default();
        let equal = expected.iter().zip(&actual).take_while(|(old, new)| old == new).count();
        let excerpt = |lines: Vec<String>| lines.into_iter().skip(equal).take(EXCERPT_LINES);

        let mut settings = self.settings.clone();
        let failed = self.actual().filter(|run| !std::ptr::eq(*run, self.reference()));
        settings.configuration = failed.and_then(|run| run.configuration.clone());
        let (expected, actual) = (excerpt(expected).collect(), excerpt(actual).collect());
        let shell = failed.and_then(|run| Some(run.shell.clone()?.1));
        Header { verdict: Some(self.verdict), shell, expected, actual, ..Header::from(&settings) }
    }
}

/// The lines that stand for `run` in a diff with `other`: its prints, then the rest in brackets.
fn transcribe(run: &Run, other: Option<&Run>) -> Vec<String> {
    let observation = &run.observation;
    let mut lines = observation.prints.clone();
    let same_ending = other.is_some_and(|other| other.ending().kind() == run.ending().kind());
    match run.ending() {
        Ending::Finished if same_ending => {}
        ending if same_ending => lines.push(format!("[{}]", ending.kind())),
        ending => lines.push(format!("[{ending}]")),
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
