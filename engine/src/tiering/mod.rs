//! When functions change tier.
//!
//! Calls and back edges in the lower tiers spend a function's budget. When that runs out at a
//! call, the function is optimized. When it runs out in a loop, the function is only marked for
//! its next call, since most loops are short; a loop that spends a second budget is replaced on
//! the stack. Each deopt doubles the wait. Large functions, and those of large programs, wait longer.
//!
//! Code that is compiled in the background is looked for whenever a short budget has run out.
//!
//! Cranelift takes about as long for baseline code as for optimized code, so the baseline tier is
//! no step on the way up. It is for hot functions that will not be optimized soon.

mod natives;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::{Options, Tier};
use birdstrike_base::random::RandomSequence;
use birdstrike_bytecode::{FunctionKind, Native, Offset};
use birdstrike_jit::{Jit, OptimizedCode, Profile, Refusal};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{
    Frame, FunctionInfo, JsResult, LoopOutcome, Resume, Termination, Throw, Tiering, Value, Vm,
};

/// The budget of a function that stays in baseline code. It runs out now and then so that frames
/// which began in the interpreter move over too.
const BASELINE_BUDGET: i32 = 10_000;

/// The budget of a function whose code is being compiled in the background.
const PENDING_BUDGET: i32 = 200;

/// One call or iteration of a large function runs only a small part of what has to be compiled.
const WAIT_PER_INSTRUCTION: usize = 20;
/// A program that is past its first few compilations has many large functions that are only just
/// warm, and compiling those at the shorter wait would take as long as running the program.
const LATE_WAIT_PER_INSTRUCTION: usize = 60;
const EARLY_COMPILATIONS: usize = 8;
/// Compiling pays only after many thousand calls. Waiting for those would slow small programs down,
/// but a program that has had many compilations has many more functions that are only just warm.
const WAIT_PER_COMPILATION: usize = 200;
const MAX_WAIT_FOR_SIZE: usize = 60_000;
const MAX_WAIT_FOR_COMPILATIONS: usize = 50_000;

/// In calls and back edges.
struct Waits {
    /// Until a function is first compiled.
    compile: i32,
    /// From being marked until a loop is replaced.
    replace_loop: i32,
    /// A wait after a deopt that is this long is spent in baseline code.
    worth_baseline: i32,
    /// From compiling code until the first look for it. `None` looks at once.
    link: Option<i32>,
    /// Whether functions wait longer where compiling costs more.
    weighs_cost: bool,
}

pub(crate) struct Policy {
    pub jit: Jit,
    waits: Waits,
    /// How many optimized compilations were started.
    compilations: Cell<usize>,
    /// The names in `Events::ran_optimized`.
    optimized_names: RefCell<BTreeSet<String>>,
}

impl Policy {
    pub fn new(options: &Options) -> Policy {
        let waits = if let Some(seed) = options.stress_tiering {
            let mut random = RandomSequence::seeded(seed);
            let [compile, replace_loop] = [4, 20].map(|bound| 1 + random.below(bound) as i32);
            let worth_baseline = random.pick(&[4, 16, 64]);
            let link = random.pick(&[None, None, Some(0), Some(3), Some(12)]);
            Waits { compile, replace_loop, worth_baseline, link, weighs_cost: false }
        } else if options.eager {
            Waits {
                compile: if options.compile_second_call { 1 } else { 2 },
                replace_loop: 12,
                worth_baseline: 16,
                link: None,
                weighs_cost: false,
            }
        } else {
            // Baseline code is compiled on the program's own thread.
            let worth_baseline = if options.background_compilation { 200_000 } else { 12_000 };
            Waits {
                compile: 1500,
                replace_loop: 3000,
                worth_baseline,
                link: None,
                weighs_cost: true,
            }
        };
        Policy {
            jit: Jit::new(options),
            waits,
            compilations: Cell::new(0),
            optimized_names: RefCell::default(),
        }
    }

    /// Whether the function may be optimized now. If not, this has set its budget.
    fn is_due(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        is_requested: bool,
    ) -> JsResult<bool> {
        if vm.options.never_compile.iter().any(|name| name == function.display_name()) {
            function.budget.set(i32::MAX);
            return Ok(false);
        }
        let profile = Profile::of(&function);
        if may_optimize(vm, &function) && profile.deopts.get() >= vm.options.max_opt_count {
            give_up(vm, function, "it was deoptimized too often");
        }
        if !may_optimize(vm, &function) {
            if self.compile_baseline(vm, function, "hot, and not to be optimized")? {
                function.budget.set(BASELINE_BUDGET);
            }
            return Ok(false);
        }
        if profile.has_just_deoptimized.take() && !is_requested {
            profile.is_marked.set(false);
            let wait = self.waits.compile << profile.deopts.get().min(16);
            function.budget.set(wait.max(self.wait_for_cost(&function)));
            if wait >= self.waits.worth_baseline {
                self.compile_baseline(vm, function, "long wait after a deopt")?;
            }
            return Ok(false);
        }
        if !is_requested && !profile.has_waited.replace(true) {
            let rest = self.wait_for_cost(&function) - self.waits.compile;
            if rest > 0 {
                function.budget.set(rest);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The calls and back edges that make a compilation of this function worth its cost.
    fn wait_for_cost(&self, function: &FunctionInfo) -> i32 {
        let is_early = self.compilations.get() < EARLY_COMPILATIONS;
        let each = if is_early { WAIT_PER_INSTRUCTION } else { LATE_WAIT_PER_INSTRUCTION };
        let for_size = function.code.instructions.len() * each;
        let for_compilations = self.compilations.get() * WAIT_PER_COMPILATION;
        let wait =
            for_size.min(MAX_WAIT_FOR_SIZE).max(for_compilations.min(MAX_WAIT_FOR_COMPILATIONS));
        if self.waits.weighs_cost { wait as i32 } else { 0 }
    }

    /// Gives the function baseline code if it may have some, and tells whether it has.
    pub fn compile_baseline(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        why: &str,
    ) -> JsResult<bool> {
        let (profile, name) = (Profile::of(&function), function.display_name());
        let may_compile = vm.options.max_tier >= Tier::Baseline && !profile.never_baseline.get();
        if may_compile && function.baseline.get().is_none() {
            match self.jit.compile_baseline(vm, function) {
                Ok(()) => {
                    trace(vm, || format!("[completed baseline code for {name}, reason: {why}]"))
                }
                Err(Refusal::Unsuitable(reason)) => {
                    profile.never_baseline.set(true);
                    trace(vm, || format!("[giving up baseline code for {name}, reason: {reason}]"));
                }
                Err(Refusal::SelfCheck { phase, message }) => {
                    return Err(fail_self_check(vm, name, phase, &message));
                }
                Err(Refusal::Outdated) => unreachable!("baseline code assumes nothing"),
            }
        }
        Ok(function.baseline.get().is_some())
    }

    /// Gives the code if it is linked at once.
    fn optimize(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        loop_header: Option<Offset>,
        (why, is_requested): (&str, bool),
    ) -> JsResult<Option<Gc<OptimizedCode>>> {
        trace(vm, || {
            let (name, entry) = (function.display_name(), entry_text(&function, loop_header));
            format!("[marking {name} for optimization{entry}, reason: {why}]")
        });
        function.budget.set(self.waits.replace_loop);
        self.compilations.set(self.compilations.get() + 1);
        if let Err(refusal) = self.jit.start_optimizing(vm, function, loop_header) {
            return note_refusal(vm, function, loop_header, refusal).map(|()| None);
        }
        match self.waits.link.filter(|_| !is_requested) {
            Some(wait) => {
                function.budget.set(wait);
                Ok(None)
            }
            None => self.link(vm, function),
        }
    }

    /// Links the code that is on its way, if it is ready, and sets the budget.
    fn link(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<Option<Gc<OptimizedCode>>> {
        let loop_header = Profile::of(&function).pending_code().and_then(|code| code.loop_header());
        let outcome = self.jit.finish_optimizing(vm, function);
        function.budget.set(if outcome.is_some() {
            self.waits.replace_loop
        } else {
            PENDING_BUDGET
        });
        match outcome {
            None => Ok(None),
            Some(Err(refusal)) => note_refusal(vm, function, loop_header, refusal).map(|()| None),
            Some(Ok(code)) => {
                let name = function.display_name();
                trace(vm, || {
                    format!("[completed optimizing {name}{}]", entry_text(&function, loop_header))
                });
                if self.optimized_names.borrow_mut().insert(name.to_owned()) {
                    vm.events.ran_optimized.push(name.to_owned());
                }
                if !matches!(function.code.kind, FunctionKind::Script | FunctionKind::Module) {
                    let script = function.code.source.name.clone();
                    vm.events.optimized_functions.insert((script, function.code.span.start));
                }
                Ok(Some(code))
            }
        }
    }

    /// The optimized code that is to take over a hot loop now, if any.
    fn code_for_loop(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        header: Offset,
    ) -> JsResult<Option<Gc<OptimizedCode>>> {
        let profile = Profile::of(&function);
        let is_requested = profile.is_loop_requested.take();
        let is_waiting = profile.pending_code().is_some() && !is_requested;
        if is_waiting {
            self.link(vm, function)?;
        }
        let cached = profile.optimized_code(Some(header)).or_else(|| {
            let other = profile.all_optimized_code().into_iter().find(|code| code.enters_a_loop());
            other.filter(|_| vm.options.planted(Fault::OsrCodeServesAnyLoop))
        });
        if is_waiting {
            return Ok(cached);
        }
        if cached.is_none() && !self.is_due(vm, function, is_requested)? {
            return Ok(None);
        }
        function.budget.set(self.waits.replace_loop);
        // A frame that has left kept code would only compile the same function once more.
        let has_kept_code = vm.options.keep_code > 0 && profile.optimized_code(None).is_some();
        let is_hot = || profile.is_marked.replace(true) && !has_kept_code;
        let is_due = (is_requested || is_hot()) && vm.options.use_osr;
        if cached.is_some() || !is_due {
            let is_called_again = function.code.kind != FunctionKind::Script;
            if is_called_again && profile.optimized_code(None).is_none() {
                function.entry.set(FunctionInfo::MARKED);
            }
            return Ok(cached);
        }
        // The loop's code serves the next call too. Only if that needs it is the function marked
        // again, so a function that is called once or twice is compiled once.
        Profile::update_entry(&function);
        let why = if is_requested { "%OptimizeOsr" } else { "hot loop" };
        self.optimize(vm, function, Some(header), (why, is_requested))
    }
}

pub(crate) fn may_optimize(vm: &Vm, function: &FunctionInfo) -> bool {
    vm.options.max_tier == Tier::Optimizing && !Profile::of(function).never_optimize.get()
}

fn trace(vm: &mut Vm, line: impl FnOnce() -> String) {
    if vm.options.trace_opt {
        vm.trace(&line());
    }
}

fn entry_text(function: &FunctionInfo, loop_header: Option<Offset>) -> String {
    loop_header.map_or(String::new(), |header| {
        format!(" for the loop at line {}", function.code.position_at(header).line)
    })
}

fn note_refusal(
    vm: &mut Vm,
    function: Gc<FunctionInfo>,
    loop_header: Option<Offset>,
    refusal: Refusal,
) -> JsResult<()> {
    let name = function.display_name();
    match refusal {
        Refusal::Outdated => trace(vm, || {
            let entry = entry_text(&function, loop_header);
            format!("[discarded optimizing {name}{entry}, reason: an assumption broke meanwhile]")
        }),
        Refusal::Unsuitable(reason) => give_up(vm, function, reason),
        Refusal::SelfCheck { phase, message } => {
            return Err(fail_self_check(vm, name, phase, &message));
        }
    }
    Ok(())
}

pub(crate) fn give_up(vm: &mut Vm, function: Gc<FunctionInfo>, reason: &str) {
    Profile::of(&function).cancel_optimizing();
    Profile::of(&function).never_optimize.set(true);
    trace(vm, || format!("[giving up optimizing {}, reason: {reason}]", function.display_name()));
}

fn fail_self_check(vm: &mut Vm, function: &str, phase: &str, message: &str) -> Throw {
    vm.terminate(Termination::SelfCheck {
        phase: phase.to_owned(),
        message: format!("{function}: {message}"),
    })
}

impl Tiering for Policy {
    fn initial_budget(&self) -> i32 {
        self.waits.compile
    }

    fn on_hot_call(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<bool> {
        let profile = Profile::of(&function);
        let is_requested = profile.is_call_requested.take();
        Profile::update_entry(&function);
        // A request for a loop that never came has emptied the budget of a function that is not hot.
        if profile.is_loop_requested.take() && !is_requested {
            function.budget.set(self.waits.compile);
            return Ok(false);
        }
        if profile.pending_code().is_some() && !is_requested {
            return Ok(self.link(vm, function)?.is_some_and(|code| !code.enters_a_loop()));
        }
        let why = match () {
            () if is_requested => "%OptimizeFunctionOnNextCall",
            () if profile.is_marked.get() => "hot loop",
            () => "hot function",
        };
        Ok(self.is_due(vm, function, is_requested)?
            && self.optimize(vm, function, None, (why, is_requested))?.is_some())
    }

    fn on_hot_loop(&self, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        match self.code_for_loop(vm, frame.function, header) {
            Ok(Some(code)) => OptimizedCode::enter_loop(code, vm, frame, header),
            Ok(None) => LoopOutcome::Resume(Resume::At(header)),
            Err(throw) => LoopOutcome::Finished(Err(throw)),
        }
    }

    fn run_native(
        &self,
        vm: &mut Vm,
        caller: Gc<FunctionInfo>,
        native: Native,
        arguments: &[Value],
    ) -> JsResult<Value> {
        natives::run(self, vm, caller, native, arguments)
    }
}
