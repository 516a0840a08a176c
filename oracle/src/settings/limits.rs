//! The bounds on one run, and their flags.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const MIB: usize = 1 << 20;

/// The bounds on one run of one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Function entries and loop back edges. Boa and QuickJS get a generous equivalent.
    pub max_steps: u64,
    /// CPU time. Only worker processes enforce it.
    pub timeout: Duration,
    /// Bytes of heap.
    pub max_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { max_steps: 10_000_000, timeout: Duration::from_secs(10), max_memory: 512 * MIB }
    }
}

impl Limits {
    /// The most that a file may ask for. Only the command line goes higher.
    pub(crate) const CEILINGS: Limits = Limits {
        max_steps: 1_000_000_000,
        timeout: Duration::from_secs(60),
        max_memory: 2048 * MIB,
    };

    /// Tighter bounds for generated programs, which are short by construction.
    pub fn for_generated_programs() -> Self {
        Limits { max_steps: 1_000_000, timeout: Duration::from_secs(3), max_memory: 256 * MIB }
    }

    /// The bounds within which the jurors have to end, for our interpreter's run to count as a hang.
    /// They leave so wide a gap that no engine is merely that much faster. `None` if these bounds are
    /// too tight to leave it.
    pub(crate) fn for_jury_of_a_hang(self) -> Option<Self> {
        let least = Limits::for_generated_programs();
        (self.max_steps >= least.max_steps && self.timeout >= least.timeout).then_some(Limits {
            max_steps: least.max_steps / 10,
            timeout: least.timeout / 10,
            max_memory: self.max_memory,
        })
    }

    /// The bounds that a hang has to reach as well.
    pub(crate) fn for_second_try(self) -> Self {
        Limits {
            max_steps: self.max_steps.saturating_mul(10),
            timeout: self.timeout.saturating_mul(10),
            max_memory: self.max_memory.saturating_mul(2),
        }
    }
}

/// Writes the limits as flags.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limits { max_steps, timeout, max_memory } = *self;
        let (max_steps, timeout, max_memory) = (Some(max_steps), Some(timeout), Some(max_memory));
        f.write_str(&LimitFlags { max_steps, timeout, max_memory }.as_arguments().join(" "))
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Limits of one run")]
pub struct LimitFlags {
    /// Function entries and loop iterations
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_steps: Option<u64>,
    /// CPU time, such as 500ms or 10s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// Heap size, such as 512M or 2G
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<usize>,
}

impl LimitFlags {
    /// The flags for those of `limits` that no file may ask for.
    pub fn above_ceilings(limits: Limits) -> LimitFlags {
        LimitFlags {
            max_steps: Some(limits.max_steps).filter(|&it| it > Limits::CEILINGS.max_steps),
            timeout: Some(limits.timeout).filter(|&it| it > Limits::CEILINGS.timeout),
            max_memory: Some(limits.max_memory).filter(|&it| it > Limits::CEILINGS.max_memory),
        }
    }

    /// Those that are not among `given`.
    pub(crate) fn without(self, given: LimitFlags) -> LimitFlags {
        LimitFlags {
            max_steps: self.max_steps.filter(|_| given.max_steps.is_none()),
            timeout: self.timeout.filter(|_| given.timeout.is_none()),
            max_memory: self.max_memory.filter(|_| given.max_memory.is_none()),
        }
    }

    /// The words that give these flags.
    pub fn as_arguments(self) -> Vec<String> {
        let time = |time| humantime::format_duration(time).to_string().replace(' ', "");
        let size = |bytes: usize| match bytes % MIB {
            0 => format!("{}M", bytes / MIB),
            _ => bytes.to_string(),
        };
        let flags = [
            ("--max-steps", self.max_steps.map(|steps| steps.to_string())),
            ("--timeout", self.timeout.map(time)),
            ("--max-memory", self.max_memory.map(size)),
        ];
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        given.flatten().collect()
    }

    /// The limits that the flags give, with `defaults` for the others.
    pub fn or(self, defaults: Limits) -> Limits {
        Limits {
            max_steps: self.max_steps.unwrap_or(defaults.max_steps),
            timeout: self.timeout.unwrap_or(defaults.timeout),
            max_memory: self.max_memory.unwrap_or(defaults.max_memory),
        }
    }
}

/// Reads `90s`, `1h30m` and the like. A bare number means seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a time above zero, such as 500ms, 30s, 5m or 2h".to_owned())
}

fn parse_size(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes
        .and_then(|bytes| usize::try_from(bytes).ok())
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| "expected a size above zero, such as 64M or 2G".to_owned())
}
