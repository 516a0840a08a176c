//! How one engine runs: its tiers, stress, self-checks, traces and limits.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use crate::faults::{Fault, Tripwire};
use crate::phase::Phase;

/// A way of running a function, from slowest to fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Interpreter,
    Baseline,
    Middle,
    Optimizing,
}

/// What turns the block IR into machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackEnd {
    /// Quick, and only for x86-64. On other processors, Cranelift stands in for it.
    Direct,
    Cranelift,
}

impl fmt::Display for BackEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            BackEnd::Direct => "direct",
            BackEnd::Cranelift => "cranelift",
        })
    }
}

impl FromStr for BackEnd {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = [BackEnd::Direct, BackEnd::Cranelift].into_iter();
        let back_end = all.find(|back_end| back_end.to_string() == name);
        back_end.ok_or_else(|| "no such back end; they are direct and cranelift".to_owned())
    }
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

/// A part of compiled code that the evaluator can use in place of its own, to put it to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompiledPart {
    /// The functions through which optimized code calls the runtime.
    Helpers,
    /// What rebuilds the interpreter's frames, and tells running code that it is no longer valid.
    Deoptimizer,
}

impl fmt::Display for CompiledPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            CompiledPart::Helpers => "helpers",
            CompiledPart::Deoptimizer => "deoptimizer",
        })
    }
}

impl FromStr for CompiledPart {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut parts = [CompiledPart::Helpers, CompiledPart::Deoptimizer].into_iter();
        let part = parts.find(|part| part.to_string() == name);
        part.ok_or_else(|| "no such part; the parts are helpers and deoptimizer".to_owned())
    }
}

/// Declares each option once, with its default.
macro_rules! options {
    ($($(#[$attribute:meta])* $name:ident: $type:ty = $default:expr;)*) => {
        /// The settings of one engine. Start from [`Options::default`] and assign fields.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$attribute])* pub $name: $type,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Options { $($name: $default,)* }
            }
        }
    };
}

options! {
    /// The fastest tier that may run.
    max_tier: Tier = Tier::Optimizing;
    /// Goes to the fastest tier that may run after about two calls or iterations.
    eager: bool = false;
    /// Leaves out the tiers between the interpreter and the fastest that may run.
    skip_tiers: bool = false;
    /// Compiles each function before its first call, and so without feedback. Implies
    /// [`Options::eager`].
    always_compile: bool = false;
    /// Compiles each function at its second call, from the feedback of its first. Implies
    /// [`Options::eager`].
    compile_second_call: bool = false;
    /// The names of functions that get no code of their own. Their callers may still inline them.
    never_compile: Vec<String> = Vec::new();
    /// How many times a function may lose its optimized code before it stays in a lower tier.
    max_opt_count: u32 = 10;
    /// How many failed guesses a function's optimized code survives.
    keep_code: u32 = 0;
    /// Phases and rewrites that are switched off, by name.
    disabled: Vec<String> = Vec::new();
    /// How many optional rewrites the whole run may apply.
    opt_fuel: Option<u64> = None;
    /// Only the rewrites that are made during this phase spend [`Options::opt_fuel`].
    opt_fuel_phase: Option<Phase> = None;
    /// The back end of every tier. By default the optimizing tier has Cranelift, and the others the
    /// direct one.
    back_end: Option<BackEnd> = None;
    /// Has the optimizing tier run the middle tier's forward pass in place of its phases on the graph.
    turbolev: bool = false;
    /// Whether Cranelift runs its own optimizer and its better register allocator on our code.
    cranelift_optimizer: bool = true;
    /// Whether optimized code may take over a running loop.
    use_osr: bool = true;
    /// Whether hot regular expressions get machine code, if any tier but the interpreter may run.
    use_regexp_compiler: bool = true;
    /// Whether named accesses are cached.
    use_ic: bool = true;
    /// Lets the program go on while other threads compile it. When a function changes tier then
    /// depends on their speed, so events and traces differ from run to run.
    background_compilation: bool = false;

    /// Forces a deopt at every n-th deopt site that optimized code reaches.
    deopt_every_n_times: Option<NonZeroU32> = None;
    /// Forces one deopt.
    deopt_at: Option<DeoptPoint> = None;
    /// Forces one deopt at each site that optimized code reaches, other than the listed ones, which
    /// are from the [`Events::swept_sites`](crate::events::Events::swept_sites) of earlier runs.
    deopt_sweep: Option<Vec<u32>> = None;
    /// The seed for handing the optimizer narrower, wider and false feedback.
    stress_feedback: Option<u32> = None;
    /// The seed for dictionary mode, flushed and tiny caches, and spurious invalidation.
    stress_shapes: Option<u32> = None;
    /// The seed for the moments of tiering up, of linking code and of entering loops, and for
    /// inlining budgets.
    stress_tiering: Option<u32> = None;
    /// Makes a full collection at every n-th step, and poisons what is freed. Implies
    /// [`Options::verify_heap`].
    stress_gc: Option<NonZeroU32> = None;
    /// Makes a young collection at every n-th step, and poisons what is freed.
    stress_young_gc: Option<NonZeroU32> = None;

    /// Verifies the IR after each phase.
    turbo_verify: bool = false;
    /// Checks before each collection that no write barrier was left out.
    verify_heap: bool = false;
    /// Tests each inferred type at run time.
    assert_types: bool = false;
    /// Runs each script again in the interpreter, and compares its frames with those that deopts
    /// would have rebuilt. Implies [`Options::fixed_clock`].
    verify_frames: bool = false;
    /// Stops each optimized compilation after this phase, and runs its IR in the evaluator, which
    /// checks every value and every effect.
    evaluate_after: Option<Phase> = None;
    /// Has the evaluator of the block IR use this part of compiled code.
    evaluate_with: Option<CompiledPart> = None;
    /// Has the evaluator ask again, after each call, for all that the code assumes of the heap.
    verify_assumptions: bool = false;

    trace_opt: bool = false;
    trace_deopt: bool = false;
    trace_deopt_verbose: bool = false;
    trace_ic: bool = false;
    trace_gc: bool = false;
    print_bytecode: bool = false;
    print_opt_code: bool = false;
    code_comments: bool = false;
    perf_basic_prof: bool = false;
    /// Counts the text of a program's own function as a touch. It was open before ES2019.
    #[doc(hidden)]
    function_text_is_open: bool = false;
    /// Keeps the IR of each optimized compilation.
    #[doc(hidden)]
    record_compilations: bool = false;
    /// Keeps the IR of each compiled regular expression.
    #[doc(hidden)]
    record_regexps: bool = false;
    /// Keeps the bytecode of the latest scripts for the next engine on this thread.
    #[doc(hidden)]
    shares_bytecode: bool = false;

    /// Accepts `%OptimizeFunctionOnNextCall(f)` and the other natives.
    allow_natives_syntax: bool = false;
    /// Defines the globals `load`, `read`, `quit`, `gc` and `performance`.
    shell: bool = false;
    /// Lets `import` read files, by paths relative to the name of the importing source. A `data:` URL
    /// needs no permission.
    allow_imports: bool = false;
    /// Ends the run with an error if `import` names anything but a regular file under this folder.
    #[doc(hidden)]
    import_root: Option<PathBuf> = None;
    /// Takes `0..$$Name()`, which any engine parses, for the native `%Name()`.
    #[doc(hidden)]
    portable_natives: bool = false;
    /// Defines the global `$host`, on which a script named [`HOST_SCRIPT`] builds a shell.
    #[doc(hidden)]
    host_object: bool = false;
    /// Keeps the promises that were rejected and have no handler, and digests what is not caught.
    #[doc(hidden)]
    tracks_rejections: bool = false;
    /// Defines the global `$262`.
    #[doc(hidden)]
    test262: bool = false;
    /// Makes `Atomics.wait` throw, as on a browser's main thread.
    #[doc(hidden)]
    cannot_block: bool = false;
    /// Holds the clock at [`FIXED_TIME`].
    fixed_clock: bool = false;

    /// Ends the run after this many function entries and loop back edges.
    max_steps: Option<u64> = None;
    /// Ends the run when the heap holds more than this many bytes.
    max_memory: Option<usize> = None;
    /// Bytes of the calling thread's stack that scripts may use before they get a `RangeError`.
    /// The default leaves room for the compilers on the 2 MiB that Rust gives a new thread.
    max_stack: usize = 1 << 20;

    /// The planted fault that is switched on.
    fault: Option<Fault> = None;
    #[doc(hidden)]
    tripwire: Tripwire = Tripwire::default();
}

/// The name of a script that is part of the embedder, and not of the program. Its functions stay in
/// the interpreter, and errors and touches are not located in it.
pub const HOST_SCRIPT: &str = "<host>";

/// What `Date.now()` returns under [`Options::fixed_clock`]: 2020-01-01T00:00:00Z.
pub const FIXED_TIME: u64 = 1_577_836_800_000;

impl Options {
    /// Whether compiled code has to count steps exactly as the interpreter does.
    #[doc(hidden)]
    pub fn counts_steps(&self) -> bool {
        self.max_steps.is_some()
            || self.stress_gc.is_some()
            || self.stress_young_gc.is_some()
            || self.stress_shapes.is_some()
            || self.forces_deopts()
            || self.verify_frames
    }

    /// The phases that compile a function for the middle or the optimizing tier.
    #[doc(hidden)]
    pub fn phases(&self, tier: Tier) -> impl DoubleEndedIterator<Item = Phase> + use<> {
        let (is_middle, turbolev) = (tier == Tier::Middle, self.turbolev);
        Phase::ALL.iter().copied().filter(move |phase| match phase {
            Phase::GraphBuilding | Phase::MachineLowering | Phase::DeadCode => true,
            Phase::ForwardPass => is_middle || turbolev,
            Phase::LateLoadElimination | Phase::AllocationFolding => !is_middle,
            _ => !is_middle && !turbolev,
        })
    }

    /// The phase before this one in the fastest tier that may run.
    #[doc(hidden)]
    pub fn phase_before(&self, phase: Phase) -> Option<Phase> {
        self.phases(self.max_tier).rfind(|&earlier| earlier < phase)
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
