//! What one run printed and how it ended.

mod difference;
mod ending;
mod run;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::syntax::counters::is_mark;

#[cfg(feature = "jury")]
pub(crate) use difference::ANOTHER_PATH;
pub(crate) use difference::{Difference, kind_of_value};
pub(crate) use ending::UNKNOWN_CLASS;
pub use ending::{Ending, Limit};
pub use run::Run;

/// The first use of one kind of behaviour that the standard leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    pub description: String,
    /// The source line, or 0 if it is not known.
    pub line: u32,
    /// How many entries of [`Observation::prints`] came before it.
    pub prints_before: usize,
    pub open_between_tiers: bool,
    /// `None` in the host's code, and in that of an `eval`.
    pub(crate) place: Option<Place>,
}

/// A byte of the program or of its prelude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub is_in_prelude: bool,
    pub offset: u32,
}

impl fmt::Display for Touch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.description),
            line if self.place.is_some_and(|place| place.is_in_prelude) => {
                write!(f, "{} (line {line} of the prelude)", self.description)
            }
            line => write!(f, "{} (line {line})", self.description),
        }
    }
}

/// The engine's [`birdstrike_engine::Events`], in a form that can leave a worker.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    pub steps: u64,
    /// Whether optimized code left its steps out.
    pub skips_steps: bool,
    pub baseline_compilations: u64,
    pub optimized_compilations: u64,
    /// Those of them that were in the middle tier.
    #[serde(default)]
    pub middle_compilations: u64,
    pub ran_optimized: Vec<String>,
    /// Those of them that are the program's own, by their first bytes.
    pub optimized_functions: Vec<u32>,
    pub eager_deopts: u64,
    pub lazy_deopts: u64,
    pub forced_deopts: u64,
    /// The step, the bytecode offset, and whether the deopt was lazy.
    pub forced_points: Vec<(u64, u32, bool)>,
    pub swept_sites: Vec<u32>,
    pub widenings: u64,
    pub shape_changes: u64,
    pub rewrites: BTreeMap<String, u64>,
    pub deopt_reasons: BTreeMap<String, u64>,
    pub signals: Vec<u32>,
    pub reached_fault: bool,
    /// The tiers of an outside engine that a measuring run has seen.
    pub tiers: Vec<String>,
    /// The edges of an instrumented shell that this worker had not seen before.
    pub new_edges: Vec<u32>,
}

/// What one run printed and how it ended. Only Birdstrike's engine fills in the other fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Observation {
    /// The text of each call of `print`. Past 1 MiB, one last entry holds a hash of the rest.
    pub prints: Vec<String>,
    pub ending: Ending,
    /// Each global with a hash of all that it reaches, if the program ran to an end of its own.
    pub globals: BTreeMap<String, u64>,
    pub touches: Vec<Touch>,
    #[doc(hidden)]
    pub activity: Activity,
    /// The promises that were rejected and never got a handler, if the engine tells.
    pub(crate) rejections: Option<Vec<Rejection>>,
    pub(crate) thrown_text: Option<ThrownText>,
    /// Whether the program has read the text of one of its functions.
    pub(crate) reads_function_text: bool,
    #[doc(hidden)]
    pub obstacle: Option<Obstacle>,
    /// Recorded only for blame.
    pub(crate) compilations: Vec<Compilation>,
    pub(crate) wrong_node: Option<Box<WrongNode>>,
}

/// The first node whose value is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrongNode {
    pub function: String,
    pub line: u32,
    /// Its lines in the listings of the phase before and of this one, where it has any.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Such as "gives 0, where it gave -0 before".
    pub problem: String,
    /// The Rust file that has typed or lowered it.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub rust_file: Option<String>,
}

/// An uncaught primitive as text, or the message of an uncaught object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ThrownText {
    pub text: String,
    /// Only our engine knows that the program wrote it, and only then does it have to match.
    pub is_specified: bool,
}

/// The reason of a rejected promise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    pub class: String,
    pub message: String,
    /// The message again, if the engine can tell it.
    pub(crate) text: Option<ThrownText>,
}

impl ThrownText {
    fn conflict(left: &Option<ThrownText>, right: &Option<ThrownText>) -> bool {
        let both = left.as_ref().zip(right.as_ref());
        both.is_some_and(|(a, b)| (a.is_specified || b.is_specified) && a.text != b.text)
    }
}

impl Rejection {
    /// For an embedded juror, which does not know who wrote the message.
    #[cfg(feature = "jury")]
    pub(crate) fn new(class: &str, message: String) -> Rejection {
        let text = Some(ThrownText { text: message.clone(), is_specified: false });
        Rejection { class: class.to_owned(), message, text }
    }

    pub(crate) fn matches(&self, other: &Rejection) -> bool {
        self.class == other.class && !ThrownText::conflict(&self.text, &other.text)
    }

    /// Later ones are not looked at.
    pub const MOST: usize = 100;
}

/// Why a run that came to an end did not do what the program is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    NoStatement,
    /// The run ended in the prelude.
    Prelude,
    /// A module that the program imports does not parse, or lacks an export.
    BrokenImport,
    /// It stopped at a native in the text of an `eval` that is called by another name.
    NativeInText,
    /// It stopped at a name that nothing declares.
    MissingName(String),
    /// It needed the result or the effect of a native that we do not have.
    UnknownNative(String),
}

/// What a worker had been through when it showed a flaky failure.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorkerHistory {
    /// Its last programs, oldest first.
    pub programs: Vec<String>,
    /// The end of its standard error.
    pub stderr: String,
}

/// One run of the optimizer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Compilation {
    pub function: String,
    pub enters_a_loop: bool,
    pub rewrites: Vec<FiredRewrite>,
    /// Each phase, with the IR after it.
    pub listings: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FiredRewrite {
    pub rule: String,
    pub phase: String,
    /// The function that it applied to, which may have been inlined.
    pub function: String,
    pub line: u32,
    /// The phase that was running.
    pub during: String,
    pub rust_line: String,
}

impl Observation {
    pub fn new(prints: Vec<String>, ending: Ending) -> Self {
        Observation { prints, ending, ..Observation::default() }
    }

    /// The unhandled rejections that count. An uncaught error cuts the jobs off, and with them the
    /// handlers that were still to come.
    #[doc(hidden)]
    pub fn unhandled(&self) -> Option<&[Rejection]> {
        self.rejections.as_deref().filter(|_| self.ending == Ending::Finished)
    }

    /// Where our engine knows that the program wrote a text, jurors have to match each other too.
    pub(crate) fn learn_authors_from(&mut self, ours: &Observation) {
        let rejections = self.rejections.iter_mut().flatten().zip(ours.rejections.iter().flatten());
        let texts = rejections.map(|(theirs, ours)| (&mut theirs.text, &ours.text));
        for (theirs, ours) in texts.chain([(&mut self.thrown_text, &ours.thrown_text)]) {
            if let (Some(theirs), Some(ours)) = (theirs, ours) {
                theirs.is_specified |= ours.is_specified;
            }
        }
    }

    pub(crate) fn throws_other_text_than(&self, other: &Observation) -> bool {
        ThrownText::conflict(&self.thrown_text, &other.thrown_text)
    }

    /// Whether an exception went uncaught, in a script or in a promise.
    pub(crate) fn has_thrown(&self) -> bool {
        matches!(self.ending, Ending::Uncaught { .. })
            || self.unhandled().is_some_and(|all| !all.is_empty())
    }

    /// What it printed and how it ended, without the marks of counters, which move with each edit.
    pub(crate) fn behaviour(&self) -> (Vec<&String>, String) {
        (self.prints.iter().filter(|line| !is_mark(line)).collect(), self.outcome())
    }

    /// The part of the ending that is compared, with that of the first rejection.
    pub(crate) fn outcome(&self) -> String {
        match self.unhandled() {
            Some([first, ..]) => format!("unhandled {}", first.class),
            _ => self.ending.kind(),
        }
    }
}
