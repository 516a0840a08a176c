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

    /// Say when and why a function is optimized
    #[arg(long, help_heading = "Traces")]
    trace_opt: bool,
    /// Say when and why optimized code is left
    #[arg(long, help_heading = "Traces")]
    trace_deopt: bool,
    /// Also show each deopt's place and the frame that it rebuilt
    #[arg(long, help_heading = "Traces")]
    trace_deopt_verbose: bool,
    /// Show each change of an inline cache
    #[arg(long, help_heading = "Traces")]
    trace_ic: bool,
    /// Show each function's bytecode
    #[arg(long, help_heading = "Traces")]
    print_bytecode: bool,
    /// Show the machine code of optimized functions
    #[arg(long, help_heading = "Traces")]
    print_opt_code: bool,
    /// Add comments to the code that --print-opt-code shows
    #[arg(long, help_heading = "Traces")]
    code_comments: bool,
    /// Write a map of compiled code for Linux perf
    #[arg(long, help_heading = "Traces")]
    perf_basic_prof: bool,
}

impl EngineFlags {
    /// Whether the flags leave it open when a function changes tier.
    pub fn allow_background_compilation(&self) -> bool {
        *self == EngineFlags { perf_basic_prof: self.perf_basic_prof, ..EngineFlags::default() }
    }

    /// The options for an engine on a thread from `watch`.
    pub fn options(&self) -> Result<Options, String> {
        self.configuration.disable.iter().try_for_each(|name| check_rewrite_name(name))?;
        let mut options = self.configuration.options();
        options.fault = self.fault;
        options.allow_natives_syntax = self.allow_natives_syntax;
        options.trace_opt = self.trace_opt;
        options.trace_deopt = self.trace_deopt || self.trace_deopt_verbose;
        options.trace_deopt_verbose = self.trace_deopt_verbose;
        options.trace_ic = self.trace_ic;
        options.print_bytecode = self.print_bytecode;
        options.print_opt_code = self.print_opt_code;
        options.code_comments = self.code_comments;
        options.perf_basic_prof = self.perf_basic_prof;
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
