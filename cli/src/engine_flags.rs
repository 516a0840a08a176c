//! The flags of the commands that drive Birdstrike's engine directly.

use birdstrike_engine::{Fault, Options, rewrites};
use birdstrike_oracle::Configuration;
use birdstrike_oracle::internal::{MAX_SCRIPT_STACK, parse_fault};

#[derive(clap::Args, Default, PartialEq)]
pub struct EngineFlags {
    /// Switch on one planted fault; see `birdstrike faults list`
    #[arg(long, value_name = "NAME", value_parser = parse_fault)]
    fault: Option<Fault>,
    /// Accept %OptimizeFunctionOnNextCall(f) and the other natives
    #[arg(long)]
    allow_natives_syntax: bool,
    /// Compile on the program's own thread, so that every run is the same. Other flags imply this
    #[arg(long)]
    predictable: bool,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    traces: Traces,
}

/// Declares flags that only watch the engine. Each sets the option of its name.
macro_rules! traces {
    ($($(#[$($help:tt)*])* $name:ident,)*) => {
        #[derive(clap::Args, Default, PartialEq)]
        struct Traces {
            $($(#[$($help)*])* #[arg(long, help_heading = "Traces")] $name: bool,)*
        }

        impl Traces {
            fn apply(&self, options: &mut Options) {
                $(options.$name = self.$name;)*
            }
        }
    };
}

traces! {
    /// Say when and why a function is optimized
    trace_opt,
    /// Say when and why optimized code is left
    trace_deopt,
    /// Also show each deopt's place and the frame that it rebuilt
    trace_deopt_verbose,
    /// Show each change of an inline cache
    trace_ic,
    /// Show each garbage collection, with the heap's size and the time
    trace_gc,
    /// Show each function's bytecode
    print_bytecode,
    /// Show the machine code of optimized functions
    print_opt_code,
    /// Add comments to the code that --print-opt-code shows
    code_comments,
    /// Write a map of compiled code for Linux perf
    perf_basic_prof,
}

impl EngineFlags {
    /// Whether the flags leave it open when a function changes tier.
    pub fn allow_background_compilation(&self) -> bool {
        let traces = Traces { perf_basic_prof: self.traces.perf_basic_prof, ..Traces::default() };
        *self == EngineFlags { traces, ..EngineFlags::default() }
    }

    /// The options for an engine on a thread from `watch`.
    pub fn options(&self) -> Result<Options, String> {
        self.configuration.disable.iter().try_for_each(|name| check_rewrite_name(name))?;
        let mut options = self.configuration.options();
        options.fault = self.fault;
        options.allow_natives_syntax = self.allow_natives_syntax;
        self.traces.apply(&mut options);
        options.trace_deopt |= options.trace_deopt_verbose;
        options.max_stack = MAX_SCRIPT_STACK;
        Ok(options)
    }
}

fn check_rewrite_name(name: &str) -> Result<(), String> {
    if rewrites().any(|rewrite| name == rewrite.name || name == rewrite.phase) {
        return Ok(());
    }
    let mut phases = Vec::new();
    for rewrite in rewrites() {
        if !phases.contains(&rewrite.phase) {
            phases.push(rewrite.phase);
        }
    }
    Err(format!("--disable {name}: no such phase or rewrite; the phases are {}", phases.join(", ")))
}
