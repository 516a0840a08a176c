//! What follows from leaving optimized code: counts, traces, and which code and guesses to give up.
//! None of it decides a result, so the evaluator shares it with the deoptimizer.

use birdstrike_base::events::{Events, signal};
use birdstrike_base::options::{DeoptPoint, Tier};
use birdstrike_bytecode::Offset;
use birdstrike_optimizer::ir::{Origin, Reason};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{FunctionInfo, Vm};

use crate::code::{Loss, OptimizedCode, Profile};

/// One deopt.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub reason: Reason,
    pub origin: Origin,
    /// The call in the compiled function, if the deopt is in what that has inlined.
    pub inlined_at: Option<Offset>,
    pub has_objects: bool,
}

impl Departure {
    /// Gives the line for `--trace-deopt`, if that is wanted.
    pub fn record(self, vm: &mut Vm, code: &OptimizedCode) -> Option<String> {
        let (kind, reason) = self.draw_consequences(vm, code);
        let site = code.references.site(self.origin);
        let operator = site.function.code.instructions[site.offset.index()].operator();
        let circumstances =
            [self.inlined_at.is_some(), self.has_objects, code.loop_header.is_some()];
        vm.events.signals.insert(signal(((kind, reason), operator, circumstances)));
        if !vm.options.trace_deopt && !vm.options.trace_deopt_verbose {
            return None;
        }
        let (name, offset) = (code.function.display_name(), site.offset.0);
        let inlined = if site.function == code.function {
            String::new()
        } else {
            format!(" in inlined {}", site.function.display_name())
        };
        Some(format!(
            "[bailout (kind: {kind}, reason: {reason}): deoptimizing {name} at bytecode offset {offset}{inlined}]"
        ))
    }

    /// Gives the deopt's kind and its reason.
    fn draw_consequences(self, vm: &mut Vm, code: &OptimizedCode) -> (&'static str, &'static str) {
        if self.reason.is_forced() {
            let (offset, is_lazy) = (self.origin.offset.0, self.reason.follows_call());
            vm.events.forced_deopts += 1;
            if vm.events.forced_points.len() < Events::MAX_FORCED_POINTS {
                vm.events.forced_points.push(DeoptPoint { step: vm.steps, offset, is_lazy });
            }
            if code.deoptimizer.countdown.get() == 0 {
                code.deoptimizer
                    .countdown
                    .set(vm.options.deopt_every_n_times.map_or(0, Into::into));
            }
            return (if is_lazy { "deopt-lazy" } else { "deopt-eager" }, self.reason.text());
        }
        if self.reason == Reason::HotLoop {
            return ("deopt-eager", self.reason.text());
        }
        if self.reason == Reason::AfterCall
            && let Some(invalidation) = code.invalidation.get()
        {
            vm.events.lazy_deopts += 1;
            return ("deopt-lazy", invalidation);
        }
        let reason = self.reason.counted_as();
        vm.events.eager_deopts += 1;
        *vm.events.deopt_reasons.entry(reason).or_default() += 1;
        let guesser = code.references.function(self.origin.function);
        if self.reason != Reason::AfterCall {
            Profile::of(&guesser)
                .failed_guesses
                .borrow_mut()
                .insert((self.origin.offset, self.origin.basis));
        }
        if let Some(left) = code.reprieves.get().checked_sub(1) {
            code.reprieves.set(left);
            return ("deopt-eager", reason);
        }
        // What follows a loop cannot have run when that loop is entered for the first time.
        let analysis = Profile::analysis(&code.function);
        let entered_loop = code.loop_header.and_then(|header| analysis.loop_at(header));
        let offset = self.inlined_at.unwrap_or(self.origin.offset);
        let is_unreached = self.reason == Reason::Unreached;
        let is_expected = is_unreached && entered_loop.is_some_and(|body| offset > body.end);
        if code.unlink(if is_expected { Loss::Expected } else { Loss::Counted })
            && is_unreached
            && !is_expected
        {
            let count = &Profile::of(&code.function).history(code.tier).unreached_deopts;
            count.set(count.get() + 1);
        }
        ("deopt-eager", reason)
    }
}

/// Whether `--deopt-sweep` leaves at this site of the function now, as 0 or 1.
pub(super) fn sweep_site(vm: &mut Vm, function: Gc<FunctionInfo>, key: u32) -> u64 {
    // A finding's header moves the function in its file.
    let code = &function.code;
    let site = signal((function.display_name(), code.instructions.len(), code.register_count, key));
    let is_skipped = vm.options.deopt_sweep.iter().flatten().any(|&swept| swept == site);
    (!is_skipped && vm.events.swept_sites.insert(site)).into()
}

/// Whether code of the middle tier that has spent its budget leaves its loop now, as 0 or 1.
///
/// It compiles nothing, since that may change what the running code knows of the heap. It has the next
/// call do so. Only a loop that outlasts the wait for that call goes back to the interpreter, from
/// where the optimizing tier can take it over.
pub(super) fn budget_spent(vm: &mut Vm, function: Gc<FunctionInfo>, in_loop: u32) -> u64 {
    let profile = Profile::of(&function);
    if profile.history(Tier::Optimizing).is_given_up.get() {
        function.budget.set(i32::MAX);
        return 0;
    }
    profile.is_hot_in_middle.set(true);
    if profile.optimized_code(None).is_none_or(|code| code.tier == Tier::Middle) {
        function.entry.set(FunctionInfo::MARKED);
    }
    let leaves = in_loop != 0 && vm.options.use_osr && profile.is_marked.replace(true);
    function.budget.set(if leaves { 0 } else { profile.grace.get() });
    leaves.into()
}
