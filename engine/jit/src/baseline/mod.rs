//! The baseline tier: one pass from bytecode to the block IR, on the interpreter's frames.
//!
//! The code holds the interpreter's fast paths, and returns to the runtime for everything else. A
//! fast path applies only where the feedback has nothing to learn, so the slow paths record all of
//! it. The feedback so far chooses which fast paths are worth their compile time. That is no
//! guess that could fail: what it did not foresee takes the slow path, and the code stays.
//!
//! Tests of tags, boxing and checked arithmetic are machine lowering's, which the faster tiers use too.

mod access;
mod compiler;
mod control;
mod operators;
mod properties;

use birdstrike_base::options::Tier;
use birdstrike_optimizer::block::{self, Cause};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Frame, FunctionInfo, RealmId, Vm};

use crate::code::{BaselineCode, Embedded};
use crate::codegen::{Exits, Unit};
use crate::{Jit, Profile, Refusal};

/// Bounds the pause and the memory for one compilation.
const MAX_INSTRUCTIONS: usize = 40_000;

/// What a [`BaselineEntry`](birdstrike_runtime::BaselineEntry) gives when it leaves by this cause.
fn stop_at(cause: &Cause) -> u32 {
    cause.origin.offset.0 | if cause.reason.follows_call() { Frame::THREW } else { 0 }
}

impl Jit {
    /// Gives a function that has none its baseline code, which its next call or hot loop enters.
    pub fn compile_baseline(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> Result<(), Refusal> {
        // Its calls would enter optimized code without making the first realm the current one.
        if function.realm != RealmId::FIRST {
            return Err(Refusal::Unsuitable("it belongs to another realm"));
        }
        function.prepare(vm);
        if function.code.instructions.len() > MAX_INSTRUCTIONS {
            return Err(Refusal::Unsuitable("it is too large"));
        }
        let (program, embedded) = control::compile_function(vm, &function);
        if vm.options.turbo_verify {
            block::verify(&program)
                .map_err(|message| Refusal::SelfCheck { phase: "baseline", message })?;
        }
        let (tier, exits) = (Tier::Baseline, Exits::Return(stop_at));
        let unit = Unit { program: &program, tier, exits, wants_assembly: false };
        let Ok(outcome) = self.back_ends.compile(vm, &unit).finish() else {
            unreachable!("only the optimizing tier compiles in the background")
        };
        let code = BaselineCode { machine_code: outcome?.0, embedded };
        let code = Profile::of(&function).baseline.get_or_init(|| code);
        if vm.options.perf_basic_prof {
            let name = format!("baseline {}", function.display_name());
            code.machine_code.announce_to_perf(vm, &name);
        }
        vm.heap.register_code(code.machine_code.addresses(), function);
        function.baseline.set(Some(code.entry()));
        vm.events.baseline_compilations += 1;
        Ok(())
    }
}
