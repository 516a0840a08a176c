//! What one run printed and how it ended.

use std::collections::BTreeMap;
use std::fmt;

use birdstrike_engine::Tier;
use serde::{Deserialize, Serialize};

use crate::Configuration;
use crate::outside::UNKNOWN_CLASS;

/// One of the embedded engines, or the shell of a [`Profile`](crate::Profile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EngineKind {
    Birdstrike,
    Boa,
    #[value(name = "quickjs")]
    QuickJs,
    #[value(skip)]
    Outside,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            EngineKind::Birdstrike => "birdstrike",
            EngineKind::Boa => "boa",
            EngineKind::QuickJs => "quickjs",
            EngineKind::Outside => "the outside engine",
        })
    }
}

/// A bound that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    Steps,
    Time,
    Memory,
    /// Boa's or QuickJS's call stack. Birdstrike's engine throws a `RangeError` and notes a touch.
    Stack,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Steps => "the step limit (--max-steps)",
            Limit::Time => "the time limit (--timeout)",
            Limit::Memory => "the memory limit (--max-memory)",
            Limit::Stack => "the limit of its call stack",
        })
    }
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    #[default]
    Finished,
    /// Only the class is compared: the nearest standard error prototype, or the value's `typeof`.
    Uncaught {
        class: String,
        message: String,
    },
    Syntax(String),
    Unsupported(String),
    Limit(Limit),
    SelfCheck {
        phase: String,
        message: String,
    },
    /// A panic or a signal. `site` is the panic's place in the engine's source, or the signal.
    Crash {
        site: String,
        message: String,
    },
}

impl Ending {
    /// Whether the program, and not the engine, decided how the run ended.
    pub(crate) fn is_conclusive(&self) -> bool {
        matches!(self, Ending::Finished | Ending::Uncaught { .. } | Ending::Syntax(_))
    }

    /// Whether two runs count as having ended alike.
    pub(crate) fn matches(&self, other: &Ending) -> bool {
        match (self, other) {
            (Ending::Uncaught { class, .. }, Ending::Uncaught { class: other, .. }) => {
                class == other || class == UNKNOWN_CLASS || other == UNKNOWN_CLASS
            }
            _ => self.kind() == other.kind(),
        }
    }

    /// The part of the ending that is compared.
    pub fn kind(&self) -> String {
        match self {
            Ending::Uncaught { class, .. } => format!("uncaught {class}"),
            Ending::Syntax(_) => "syntax error".to_owned(),
            Ending::Unsupported(_) => "not supported".to_owned(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Finished => f.write_str("finished"),
            Ending::Uncaught { class, message } => write!(f, "Uncaught {class}: {message}"),
            Ending::Syntax(message) => write!(f, "SyntaxError: {message}"),
            Ending::Unsupported(feature) => write!(f, "not supported: {feature}"),
            Ending::Limit(limit) => write!(f, "reached {limit}"),
            Ending::SelfCheck { phase, message } => {
                write!(f, "self-check failed in {phase}: {message}")
            }
            Ending::Crash { site, message } if message.is_empty() => write!(f, "crashed: {site}"),
            Ending::Crash { site, message } => write!(f, "crashed: {site}: {message}"),
        }
    }
}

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
}

impl fmt::Display for Touch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.description),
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
    pub ran_optimized: Vec<String>,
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
    /// Recorded only for blame.
    pub(crate) compilations: Vec<Compilation>,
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
}

impl Observation {
    pub fn new(prints: Vec<String>, ending: Ending) -> Self {
        Observation { prints, ending, ..Observation::default() }
    }
}

/// One run of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    #[doc(hidden)]
    pub engine: EngineKind,
    /// Present for Birdstrike's engine.
    #[doc(hidden)]
    pub configuration: Option<Configuration>,
    /// Present for an outside engine: the index of its set of flags, and the run's label.
    pub(crate) shell: Option<(usize, String)>,
    pub observation: Observation,
}

impl Run {
    pub(crate) fn new(
        engine: EngineKind,
        flags: Option<&Configuration>,
        observation: Observation,
    ) -> Run {
        Run { engine, configuration: flags.cloned(), shell: None, observation }
    }

    /// Who ran, such as `boa`, `interpreter` or `birdstrike --eager`.
    pub fn label(&self) -> String {
        match &self.configuration {
            None => self.shell.as_ref().map_or(self.engine.to_string(), |shell| shell.1.clone()),
            Some(flags) if *flags == Configuration::interpreter() => "interpreter".to_owned(),
            Some(flags) => format!("{} {flags}", self.engine).trim_end().to_owned(),
        }
    }

    pub(crate) fn tier(&self) -> Option<Tier> {
        self.configuration.as_ref().map(|configuration| configuration.max_tier)
    }

    pub(crate) fn ending(&self) -> &Ending {
        &self.observation.ending
    }
}
