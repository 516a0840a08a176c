//! How one engine runs: its tiers, stress, self-checks, traces and limits.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use crate::faults::{Fault, Tripwire};

/// A way of running a function, from slowest to fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Interpreter,
    Baseline,
    Optimizing,
}

/// A moment in a run that stays put whichever rewrites are on. Written `STEP:OFFSET`, or
/// `STEP:OFFSET:lazy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeoptPoint {
    /// How many function entries and loop back edges came before.
    pub step: u64,
    /// The bytecode offset within the innermost running function.
    pub offset: u32,
    /// Whether it is just after the instruction's call, and not before the instruction.
    pub is_lazy: bool,
}

impl fmt::Display for DeoptPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}{}", self.step, self.offset, if self.is_lazy { ":lazy" } else { "" })
    }
}

impl FromStr for DeoptPoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lazy = text.strip_suffix(":lazy");
        (lazy.unwrap_or(text).split_once(':'))
            .and_then(|(step, offset)| {
                let (step, offset) = (step.parse().ok()?, offset.parse().ok()?);
                Some(DeoptPoint { step, offset, is_lazy: lazy.is_some() })
            })
            .ok_or_else(|| {
                format!("`{text}` is not a point; write STEP:OFFSET, such as 120:7 or 120:7:lazy")
            })
    }
}

/// The settings of one engine. Start from [`Options::default`] and assign fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The fastest tier that may run.
    pub max_tier: Tier,
    /// Tier up after about two calls or iterations.
    pub eager: bool,
    /// Compiles each function before its first call, and so without feedback. Implies
    /// [`Options::eager`].
    pub always_compile: bool,
    /// Compiles each function at its second call, from the feedback of its first. Implies
    /// [`Options::eager`].
    pub compile_second_call: bool,
    /// The names of functions that get no code of their own. Their callers may still inline them.
    pub never_compile: Vec<String>,
    /// How many times a function may lose its optimized code before it stays in a lower tier.
    pub max_opt_count: u32,
    /// How many failed guesses a function's optimized code survives.
    pub keep_code: u32,
    /// Phases and rewrites that are switched off, by name.
    pub disabled: Vec<String>,
    /// How many optional rewrites the whole run may apply.
    pub opt_fuel: Option<u64>,
    /// Whether Cranelift runs its own optimizer and its better register allocator on our code.
    pub cranelift_optimizer: bool,
    /// Whether optimized code may take over a running loop.
    pub use_osr: bool,
    /// Whether named accesses are cached.
    pub use_ic: bool,
    /// Lets the program go on while other threads compile it. When a function changes tier then
    /// depends on their speed, so events and traces differ from run to run.
    pub background_compilation: bool,

    /// Forces a deopt at every n-th deopt site that optimized code reaches.
    pub deopt_every_n_times: Option<NonZeroU32>,
    /// Forces one deopt.
    pub deopt_at: Option<DeoptPoint>,
    /// Forces one deopt at each site that optimized code reaches, other than the listed ones, which
    /// are from the [`Events::swept_sites`](crate::events::Events::swept_sites) of earlier runs.
    pub deopt_sweep: Option<Vec<u32>>,
    /// The seed for handing the optimizer narrower, wider and false feedback.
    pub stress_feedback: Option<u32>,
    /// The seed for dictionary mode, flushed and tiny caches, and spurious invalidation.
    pub stress_shapes: Option<u32>,
    /// The seed for the moments of tiering up, of linking code and of entering loops, and for
    /// inlining budgets.
    pub stress_tiering: Option<u32>,
    /// Collects garbage at every n-th step, and poisons what is freed.
    pub stress_gc: Option<NonZeroU32>,

    /// Verifies the IR after each phase.
    pub turbo_verify: bool,
    /// Tests each inferred type at run time.
    pub assert_types: bool,
    /// Runs each script again in the interpreter, and compares its frames with those that deopts
    /// would have rebuilt. Implies [`Options::fixed_clock`].
    pub verify_frames: bool,

    pub trace_opt: bool,
    pub trace_deopt: bool,
    pub trace_deopt_verbose: bool,
    pub trace_ic: bool,
    pub print_bytecode: bool,
    pub print_opt_code: bool,
    pub code_comments: bool,
    pub perf_basic_prof: bool,
    /// Keeps the IR of each optimized compilation.
    #[doc(hidden)]
    pub record_compilations: bool,
    /// Keeps the bytecode of the latest scripts for the next engine on this thread.
    #[doc(hidden)]
    pub shares_bytecode: bool,

    /// Accepts `%OptimizeFunctionOnNextCall(f)` and the other natives.
    pub allow_natives_syntax: bool,
    /// Defines the globals `load`, `read`, `quit`, `gc` and `performance`.
    pub shell: bool,
    /// Lets `import` read files, by paths relative to the name of the importing source.
    pub allow_imports: bool,
    /// Ends the run with an error if `import` names anything but a regular file under this folder.
    #[doc(hidden)]
    pub import_root: Option<PathBuf>,
    /// Takes `0..$$Name()`, which any engine parses, for the native `%Name()`.
    #[doc(hidden)]
    pub portable_natives: bool,
    /// Defines the global `$host`, on which a script named [`HOST_SCRIPT`] builds a shell.
    #[doc(hidden)]
    pub host_object: bool,
    /// Keeps the promises that were rejected and have no handler, and digests what is not caught.
    #[doc(hidden)]
    pub tracks_rejections: bool,
    /// Defines the global `$262`.
    #[doc(hidden)]
    pub test262: bool,
    /// Makes `Atomics.wait` throw, as on a browser's main thread.
    #[doc(hidden)]
    pub cannot_block: bool,
    /// Holds the clock at [`FIXED_TIME`].
    pub fixed_clock: bool,

    /// Ends the run after this many function entries and loop back edges.
    pub max_steps: Option<u64>,
    /// Ends the run when the heap holds more than this many bytes.
    pub max_memory: Option<usize>,
    /// Bytes of the calling thread's stack that scripts may use before they get a `RangeError`.
    pub max_stack: usize,

    /// The planted fault that is switched on.
    pub fault: Option<Fault>,
    #[doc(hidden)]
    pub tripwire: Tripwire,
}

/// The name of a script that is part of the embedder, and not of the program. Its functions stay in
/// the interpreter, and errors and touches are not located in it.
pub const HOST_SCRIPT: &str = "<host>";

/// What `Date.now()` returns under [`Options::fixed_clock`]: 2020-01-01T00:00:00Z.
pub const FIXED_TIME: u64 = 1_577_836_800_000;

impl Default for Options {
    fn default() -> Self {
        Options {
            max_tier: Tier::Optimizing,
            eager: false,
            always_compile: false,
            compile_second_call: false,
            never_compile: Vec::new(),
            max_opt_count: 10,
            keep_code: 0,
            disabled: Vec::new(),
            opt_fuel: None,
            cranelift_optimizer: true,
            use_osr: true,
            use_ic: true,
            background_compilation: false,
            deopt_every_n_times: None,
            deopt_at: None,
            deopt_sweep: None,
            stress_feedback: None,
            stress_shapes: None,
            stress_tiering: None,
            stress_gc: None,
            turbo_verify: false,
            assert_types: false,
            verify_frames: false,
            trace_opt: false,
            trace_deopt: false,
            trace_deopt_verbose: false,
            trace_ic: false,
            print_bytecode: false,
            print_opt_code: false,
            code_comments: false,
            perf_basic_prof: false,
            record_compilations: false,
            shares_bytecode: false,
            allow_natives_syntax: false,
            shell: false,
            allow_imports: false,
            import_root: None,
            portable_natives: false,
            host_object: false,
            tracks_rejections: false,
            test262: false,
            cannot_block: false,
            fixed_clock: false,
            max_steps: None,
            max_memory: None,
            // Leaves room for the compilers on the 2 MiB that Rust gives a new thread.
            max_stack: 1 << 20,
            fault: None,
            tripwire: Tripwire::default(),
        }
    }
}

impl Options {
    /// Whether compiled code has to count steps exactly as the interpreter does.
    #[doc(hidden)]
    pub fn counts_steps(&self) -> bool {
        self.max_steps.is_some()
            || self.stress_gc.is_some()
            || self.stress_shapes.is_some()
            || self.forces_deopts()
            || self.verify_frames
    }

    #[doc(hidden)]
    pub fn forces_deopts(&self) -> bool {
        self.has_deopt_sites() || self.deopt_at.is_some()
    }

    /// Whether every place that can deoptimize may be forced to.
    #[doc(hidden)]
    pub fn has_deopt_sites(&self) -> bool {
        self.deopt_every_n_times.is_some() || self.deopt_sweep.is_some()
    }

    /// Whether `fault` is switched on. Always false without the `planted-faults` feature.
    #[doc(hidden)]
    #[inline]
    pub fn planted(&self, fault: Fault) -> bool {
        let is_on = cfg!(feature = "planted-faults") && self.fault == Some(fault);
        if is_on {
            self.tripwire.trip();
        }
        is_on
    }
}
