//! When functions change tier.
//!
//! Calls and back edges spend a function's budget, in every tier but the optimizing one. Each time that
//! it runs out, the function moves up a tier and gets a new budget. When it runs out in a loop, the
//! function is only marked for its next call, since most loops are short; a loop that spends a second
//! budget is replaced on the stack. After a deopt the function climbs again, and each deopt doubles its
//! first wait. A tier that refuses a function, or loses its code too often, is left out for that function.
//!
//! Code that is compiled in the background is looked for whenever a short budget has run out.

mod natives;
mod waits;

use std::cell::RefCell;
use std::collections::BTreeSet;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::{Options, Tier};
use birdstrike_bytecode::{FunctionKind, Native, Offset};
use birdstrike_jit::{Jit, OptimizedCode, Profile, Refusal, Target, check_suitable};
use birdstrike_regexp::{Compiled, Program};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{
    Frame, FunctionInfo, JsResult, JsString, LoopOutcome, Resume, Termination, Throw, Tiering,
    Value, Vm,
};

use waits::Waits;

/// The budget of a function that stays in baseline code. It runs out now and then so that frames
/// which began in the interpreter move over too.
const BASELINE_BUDGET: i32 = 10_000;

const SPECULATING: [Tier; 2] = [Tier::Middle, Tier::Optimizing];

pub(crate) struct Policy {
    pub jit: Jit,
    waits: Waits,
    /// The names in `Events::ran_optimized`.
    optimized_names: RefCell<BTreeSet<String>>,
}

impl Policy {
    pub fn new(options: &Options) -> Policy {
        let (jit, waits) = (Jit::new(options), Waits::new(options));
        Policy { jit, waits, optimized_names: RefCell::default() }
    }

    /// The speculating tier for which the function is to be compiled now. If there is none, this has
    /// set its budget.
    fn due_tier(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        requested: Option<Tier>,
    ) -> JsResult<Option<Tier>> {
        if vm.options.never_compile.iter().any(|name| name == function.display_name()) {
            function.budget.set(i32::MAX);
            return Ok(None);
        }
        let profile = Profile::of(&function);
        let has_failed = |&tier: &Tier| {
            may_compile(vm, &function, tier)
                && profile.history(tier).deopts.get() >= vm.options.max_opt_count
        };
        if let Some(tier) = SPECULATING.into_iter().rfind(has_failed) {
            give_up(vm, function, tier, "it was deoptimized too often");
            // The middle tier makes the same guesses.
            profile.history(Tier::Middle).is_given_up.set(true);
        }
        let Some(fastest) = fastest_tier(vm, &function) else {
            if self.compile_baseline(vm, function, "hot, and not to be optimized")? {
                function.budget.set(BASELINE_BUDGET);
            }
            return Ok(None);
        };
        let lost = profile.has_just_lost.take();
        if let Some(requested) = requested {
            return Ok(Some(requested.min(fastest)));
        }
        if let Some(tier) = lost {
            profile.is_marked.set(false);
            profile.is_hot_in_middle.set(false);
            let wait = self.waits.speculate.least << profile.history(tier).deopts.get().min(16);
            function.budget.set(wait.max(self.waits.speculate.of(&function)));
            if wait >= self.waits.worth_baseline {
                self.compile_baseline(vm, function, "long wait after a deopt")?;
            }
            return Ok(None);
        }
        // A new function's budget is that of the smallest.
        let first = self.waits.baseline.unwrap_or(self.waits.speculate);
        if !profile.has_waited.replace(true) && first.of(&function) > first.least {
            function.budget.set(first.of(&function) - first.least);
            return Ok(None);
        }
        if self.waits.baseline.is_some()
            && function.baseline.get().is_none()
            && self.compile_baseline(vm, function, "warm")?
        {
            function.budget.set(self.waits.speculate.of(&function));
            return Ok(None);
        }
        let stops_in_middle = self.waits.optimize.is_some()
            && may_compile(vm, &function, Tier::Middle)
            && !profile.is_hot_in_middle.get();
        Ok(Some(if stops_in_middle { Tier::Middle } else { fastest }))
    }

    /// Gives the function baseline code if it may have some, and tells whether it has.
    pub fn compile_baseline(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        why: &str,
    ) -> JsResult<bool> {
        let (profile, name) = (Profile::of(&function), function.display_name());
        // Baseline code shares lowerings and a back end with the code that the evaluator stands in for.
        let is_evaluated =
            vm.options.evaluate_after.is_some() && vm.options.max_tier > Tier::Baseline;
        let is_allowed =
            vm.options.max_tier >= Tier::Baseline && !is_evaluated && !profile.never_baseline.get();
        if is_allowed && function.baseline.get().is_none() {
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
        (tier, loop_header): (Tier, Option<Offset>),
        (why, is_requested): (&str, bool),
    ) -> JsResult<Option<Gc<OptimizedCode>>> {
        if tier == Tier::Middle
            && may_compile(vm, &function, Tier::Optimizing)
            && let Err(Refusal::Unsuitable(reason)) = check_suitable(&function, Tier::Optimizing)
        {
            give_up(vm, function, Tier::Optimizing, reason);
        }
        let tiers_up = self.tiers_up(vm, &function, tier);
        let target = Target { tier, loop_header, tiers_up };
        trace(vm, || {
            let (name, entry) = (function.display_name(), entry_text(&function, tier, loop_header));
            format!("[marking {name} for optimization{entry}, reason: {why}]")
        });
        function.budget.set(self.waits.replace_loop);
        if let Err(refusal) = self.jit.start_optimizing(vm, function, target) {
            note_refusal(vm, function, (tier, loop_header), refusal)?;
            let has_middle = Profile::of(&function).optimized_code(loop_header).is_some();
            if tier == Tier::Optimizing && may_compile(vm, &function, Tier::Middle) && !has_middle {
                let why = ("the optimizing tier has refused it", is_requested);
                return self.optimize(vm, function, (Tier::Middle, loop_header), why);
            }
            return Ok(None);
        }
        match self.waits.link.filter(|_| !is_requested) {
            Some(wait) => {
                function.budget.set(wait);
                Ok(None)
            }
            None => self.link(vm, function),
        }
    }

    /// Whether the function's code of this tier counts its way to a faster one.
    fn tiers_up(&self, vm: &Vm, function: &FunctionInfo, tier: Tier) -> bool {
        tier == Tier::Middle
            && self.waits.optimize.is_some()
            && may_compile(vm, function, Tier::Optimizing)
    }

    /// Links the code that is on its way, if it is ready, and sets the budget.
    fn link(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<Option<Gc<OptimizedCode>>> {
        let profile = Profile::of(&function);
        let pending = profile.pending_code().expect("code is on its way");
        let (tier, loop_header) = (pending.tier, pending.loop_header());
        let Some(outcome) = self.jit.finish_optimizing(vm, function) else {
            function.budget.set(self.waits.pending);
            return Ok(None);
        };
        function.budget.set(self.waits.replace_loop);
        let code = match outcome {
            Ok(code) => code,
            Err(refusal) => {
                return note_refusal(vm, function, (tier, loop_header), refusal).map(|()| None);
            }
        };
        if let Some(wait) = self.waits.optimize.filter(|_| self.tiers_up(vm, &function, tier)) {
            function.budget.set(wait.of(&function));
            profile.grace.set(self.waits.replace_loop);
            profile.is_marked.set(false);
        }
        let name = function.display_name();
        trace(vm, || {
            format!("[completed optimizing {name}{}]", entry_text(&function, tier, loop_header))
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
        let is_outgrown = |code: &Gc<OptimizedCode>| {
            self.tiers_up(vm, &function, code.tier) && profile.is_hot_in_middle.get()
        };
        if cached.is_none_or(|code| is_outgrown(&code)) {
            let requested = is_requested.then_some(Tier::Optimizing);
            let Some(tier) = self.due_tier(vm, function, requested)? else { return Ok(None) };
            // A frame that has left kept code would only compile the same function once more.
            let has_kept_code = vm.options.keep_code > 0
                && profile.optimized_code(None).is_some_and(|code| code.tier == tier);
            let is_hot = || profile.is_marked.replace(true) && !has_kept_code;
            if (is_requested || is_hot()) && vm.options.use_osr {
                // The optimizing tier's code for the loop serves the next call too. Only if that needs it
                // is the function marked again, so one that is called once or twice is compiled once.
                if !self.tiers_up(vm, &function, tier) {
                    Profile::update_entry(&function);
                }
                let why = if is_requested { "%OptimizeOsr" } else { "hot loop" };
                let code =
                    self.optimize(vm, function, (tier, Some(header)), (why, is_requested))?;
                return Ok(code.or(profile.optimized_code(Some(header))));
            }
        }
        let climbing = cached.filter(|code| self.tiers_up(vm, &function, code.tier));
        let wait = climbing.and(self.waits.optimize).map(|wait| wait.of(&function));
        function.budget.set(wait.unwrap_or(self.waits.replace_loop));
        let is_called_again = function.code.kind != FunctionKind::Script;
        if is_called_again && profile.optimized_code(None).is_none() {
            function.entry.set(FunctionInfo::MARKED);
        }
        Ok(cached)
    }
}

fn may_compile(vm: &Vm, function: &FunctionInfo, tier: Tier) -> bool {
    tier <= vm.options.max_tier && !Profile::of(function).history(tier).is_given_up.get()
}

/// The fastest speculating tier that may compile the function.
fn fastest_tier(vm: &Vm, function: &FunctionInfo) -> Option<Tier> {
    SPECULATING.into_iter().rfind(|&tier| may_compile(vm, function, tier))
}

fn trace(vm: &mut Vm, line: impl FnOnce() -> String) {
    if vm.options.trace_opt {
        vm.trace(&line());
    }
}

fn tier_text(tier: Tier) -> &'static str {
    if tier == Tier::Middle { " in the middle tier" } else { "" }
}

fn entry_text(function: &FunctionInfo, tier: Tier, loop_header: Option<Offset>) -> String {
    let entry = loop_header.map_or(String::new(), |header| {
        format!(" for the loop at line {}", function.code.position_at(header).line)
    });
    format!("{}{entry}", tier_text(tier))
}

fn note_refusal(
    vm: &mut Vm,
    function: Gc<FunctionInfo>,
    (tier, loop_header): (Tier, Option<Offset>),
    refusal: Refusal,
) -> JsResult<()> {
    let name = function.display_name();
    match refusal {
        Refusal::Outdated => trace(vm, || {
            let entry = entry_text(&function, tier, loop_header);
            format!("[discarded optimizing {name}{entry}, reason: an assumption broke meanwhile]")
        }),
        Refusal::Unsuitable(reason) => give_up(vm, function, tier, reason),
        Refusal::SelfCheck { phase, message } => {
            return Err(fail_self_check(vm, name, phase, &message));
        }
    }
    Ok(())
}

fn give_up(vm: &mut Vm, function: Gc<FunctionInfo>, tier: Tier, reason: &str) {
    Profile::of(&function).cancel_optimizing();
    Profile::of(&function).history(tier).is_given_up.set(true);
    trace(vm, || {
        let name = function.display_name();
        format!("[giving up optimizing {name}{}, reason: {reason}]", tier_text(tier))
    });
}

fn fail_self_check(vm: &mut Vm, function: &str, phase: &str, message: &str) -> Throw {
    vm.terminate(Termination::SelfCheck {
        phase: phase.to_owned(),
        message: format!("{function}: {message}"),
    })
}

impl Tiering for Policy {
    fn initial_budget(&self) -> i32 {
        self.waits.baseline.unwrap_or(self.waits.speculate).least
    }

    fn on_hot_call(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<bool> {
        let profile = Profile::of(&function);
        let requested = profile.requested_tier.take();
        Profile::update_entry(&function);
        let linked = profile.optimized_code(None);
        if profile.is_loop_requested.take() && requested.is_none() {
            // A request for a loop that never came has emptied the budget of a function that is not hot.
            function.budget.set(self.waits.speculate.least);
        } else if profile.pending_code().is_some() && requested.is_none() {
            self.link(vm, function)?;
        } else if let Some(tier) = self.due_tier(vm, function, requested)?
            && linked.is_none_or(|code| code.tier < tier)
        {
            let why = match requested {
                Some(Tier::Middle) => "%OptimizeMaglevOnNextCall",
                Some(_) => "%OptimizeFunctionOnNextCall",
                None if profile.is_marked.get() => "hot loop",
                None => "hot function",
            };
            self.optimize(vm, function, (tier, None), (why, requested.is_some()))?;
        }
        if linked.is_some() {
            // No loop of the middle tier has outlasted the wait for this call.
            profile.is_marked.set(false);
        }
        Ok(profile.optimized_code(None).is_some())
    }

    fn on_hot_loop(&self, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        match self.code_for_loop(vm, frame.function, header) {
            Ok(Some(code)) => OptimizedCode::enter_loop(code, vm, frame, header),
            Ok(None) => LoopOutcome::Resume(Resume::At(header)),
            Err(throw) => LoopOutcome::Finished(Err(throw)),
        }
    }

    fn regexp_budget(&self, program: &Program) -> usize {
        self.waits.regexp_instruction * (8 + program.instructions.len())
    }

    fn on_hot_regexp(
        &self,
        vm: &mut Vm,
        source: JsString,
        program: &Program,
        is_wide: bool,
    ) -> JsResult<Option<Box<dyn Compiled>>> {
        // The evaluator stands in for the back ends.
        let Options { max_tier, evaluate_after, use_regexp_compiler, .. } = vm.options;
        if max_tier == Tier::Interpreter || evaluate_after.is_some() || !use_regexp_compiler {
            return Ok(None);
        }
        match self.jit.compile_regexp(vm, source, program, is_wide) {
            Err(Refusal::SelfCheck { phase, message }) => {
                Err(fail_self_check(vm, "a regular expression", phase, &message))
            }
            Err(Refusal::Unsuitable(reason)) => {
                trace(vm, || format!("[a regular expression stays with the matcher: {reason}]"));
                Ok(None)
            }
            Err(Refusal::Outdated) => unreachable!("the code of a pattern assumes nothing"),
            Ok(code) => {
                trace(vm, || "[compiled a regular expression]".to_owned());
                Ok(Some(code))
            }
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
