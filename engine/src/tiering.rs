//! When functions change tier.
//!
//! Calls and back edges in the lower tiers spend a function's budget. When that runs out at a
//! call, the function is optimized. When it runs out in a loop, the function is only marked for
//! its next call, since most loops are short; a loop that spends a second budget is replaced on
//! the stack. Each deopt doubles the wait.

use birdstrike_base::options::{Options, Tier};
use birdstrike_bytecode::{Native, Offset};
use birdstrike_jit::{Jit, OptimizedCode, Profile, Refusal};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{
    Frame, FunctionInfo, JsResult, LoopOutcome, Resume, Termination, Tiering, Value, Vm,
};

/// In calls and back edges.
struct Waits {
    optimize: i32,
    /// From being marked until a loop is replaced.
    replace_loop: i32,
}

pub(crate) struct Policy {
    pub jit: Jit,
    waits: Waits,
}

impl Policy {
    pub fn new(options: &Options) -> Policy {
        let waits = if options.eager {
            Waits { optimize: 2, replace_loop: 4 }
        } else {
            Waits { optimize: 1500, replace_loop: 3000 }
        };
        Policy { jit: Jit::new(options), waits }
    }

    /// Whether the function may be optimized now. If not, this has set its budget.
    fn is_due(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> bool {
        let profile = Profile::of(&function);
        if vm.options.max_tier < Tier::Optimizing || profile.never_optimize.get() {
            return false;
        }
        if profile.deopts.get() >= vm.options.max_opt_count {
            give_up(vm, function, "it was deoptimized too often");
            return false;
        }
        if profile.has_just_deoptimized.take() {
            profile.is_marked.set(false);
            function.budget.set(self.waits.optimize << profile.deopts.get().min(16));
            return false;
        }
        true
    }

    fn optimize(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        loop_header: Option<Offset>,
        why: &str,
    ) -> JsResult<Option<Gc<OptimizedCode>>> {
        let name = function.display_name();
        let entry = loop_header.map_or(String::new(), |header| {
            format!(" for the loop at line {}", function.code.position_at(header).line)
        });
        trace(vm, || format!("[marking {name} for optimization{entry}, reason: {why}]"));
        function.budget.set(self.waits.replace_loop);
        match self.jit.optimize(vm, function, loop_header) {
            Ok(code) => {
                trace(vm, || format!("[completed optimizing {name}{entry}]"));
                if !vm.events.ran_optimized.iter().any(|known| known == name) {
                    vm.events.ran_optimized.push(name.to_owned());
                }
                return Ok(Some(code));
            }
            Err(Refusal::Outdated) => trace(vm, || {
                format!(
                    "[discarded optimizing {name}{entry}, reason: an assumption broke meanwhile]"
                )
            }),
            Err(Refusal::Unsuitable(reason)) => give_up(vm, function, reason),
            Err(Refusal::SelfCheck { phase, message }) => {
                return Err(vm.terminate(Termination::SelfCheck {
                    phase: phase.to_owned(),
                    message: format!("{name}: {message}"),
                }));
            }
        }
        Ok(None)
    }
}

fn trace(vm: &mut Vm, line: impl FnOnce() -> String) {
    if vm.options.trace_opt {
        vm.trace(&line());
    }
}

fn give_up(vm: &mut Vm, function: Gc<FunctionInfo>, reason: &str) {
    Profile::of(&function).never_optimize.set(true);
    trace(vm, || format!("[giving up optimizing {}, reason: {reason}]", function.display_name()));
}

impl Tiering for Policy {
    fn initial_budget(&self) -> i32 {
        self.waits.optimize
    }

    fn on_hot_call(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<bool> {
        Profile::update_entry(&function);
        let why = if Profile::of(&function).is_marked.get() { "hot loop" } else { "hot function" };
        Ok(self.is_due(vm, function) && self.optimize(vm, function, None, why)?.is_some())
    }

    fn on_hot_loop(&self, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        let (function, stay) = (frame.function, LoopOutcome::Resume(Resume::At(header)));
        let profile = Profile::of(&function);
        let code = match profile.optimized_code(Some(header)) {
            Some(cached) => cached,
            None if !self.is_due(vm, function) => return stay,
            None if !profile.is_marked.replace(true) => {
                if profile.optimized_code(None).is_none() {
                    function.entry.set(FunctionInfo::MARKED);
                }
                function.budget.set(self.waits.replace_loop);
                return stay;
            }
            None => match self.optimize(vm, function, Some(header), "hot loop") {
                Ok(Some(code)) => code,
                Ok(None) => return stay,
                Err(throw) => return LoopOutcome::Finished(Err(throw)),
            },
        };
        function.budget.set(self.waits.replace_loop);
        code.enter_loop(vm, frame)
    }

    fn run_native(
        &self,
        vm: &mut Vm,
        _: Gc<FunctionInfo>,
        native: Native,
        _: &[Value],
    ) -> JsResult<Value> {
        Err(vm.unsupported(native.name()))
    }
}
