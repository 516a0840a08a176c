//! The baseline tier: one pass from bytecode to Cranelift IR, on the interpreter's frames.
//!
//! The code holds the interpreter's fast paths, and returns to the runtime for everything else. A
//! fast path applies only where the feedback has nothing to learn, so the slow paths record all of
//! it. The feedback so far chooses which fast paths are worth their compile time. That is no
//! guess that could fail: what it did not foresee takes the slow path, and the code stays.

mod access;
mod assembler;
mod control;
mod operators;
mod properties;

use std::cell::RefCell;

use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{FunctionInfo, RealmId, Vm};
use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use crate::code::{BaselineCode, Embedded};
use crate::code_memory::MachineCode;
use crate::compiler::{announce_to_perf, host_isa};
use crate::{Jit, Profile, Refusal};

/// Bounds the pause for one compilation.
const MAX_INSTRUCTIONS: usize = 30_000;
/// Larger functions get the single-pass register allocator. It makes tight loops up to twice as
/// slow, but the time of the backtracking one grows with the square of the size.
const MAX_BACKTRACKED_INSTRUCTIONS: usize = 2500;

/// Cranelift without its optimizer.
pub(crate) struct Compiler {
    isa: OwnedTargetIsa,
    /// Kept for their allocations.
    contexts: RefCell<(Context, FunctionBuilderContext)>,
}

impl Compiler {
    fn new(vm: &Vm, is_large: bool) -> Option<Compiler> {
        let isa = host_isa(vm, false, !is_large && vm.options.cranelift_optimizer)?;
        let contexts = RefCell::new((Context::new(), FunctionBuilderContext::new()));
        Some(Compiler { isa, contexts })
    }

    fn compile(&self, vm: &mut Vm, function: &FunctionInfo) -> Result<BaselineCode, Refusal> {
        let (context, builder_context) = &mut *self.contexts.borrow_mut();
        context.clear();
        context.func.signature.call_conv = self.isa.default_call_conv();
        let mut builder = FunctionBuilder::new(&mut context.func, builder_context);
        let embedded = control::emit_function(&mut builder, vm, function);
        builder.seal_all_blocks();
        builder.finalize(self.isa.frontend_config());
        let machine_code = MachineCode::new(&self.isa, context)
            .map_err(|message| Refusal::SelfCheck { phase: "baseline", message })?;
        Ok(BaselineCode { machine_code, embedded })
    }
}

impl Jit {
    /// Gives a function that has none its baseline code, which its next call or hot loop enters.
    pub fn compile_baseline(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> Result<(), Refusal> {
        // Its calls would enter optimized code without making the first realm the current one.
        if function.realm != RealmId::FIRST {
            return Err(Refusal::Unsuitable("it belongs to another realm"));
        }
        if function.code.instructions.len() > MAX_INSTRUCTIONS {
            return Err(Refusal::Unsuitable("it is too large"));
        }
        let is_large = function.code.instructions.len() > MAX_BACKTRACKED_INSTRUCTIONS;
        let compiler = &self.baseline_compilers[usize::from(is_large)];
        let compiler = (compiler.get_or_init(|| Compiler::new(vm, is_large)).as_ref())
            .ok_or(Refusal::Unsuitable("this machine cannot run compiled code"))?;
        let code = compiler.compile(vm, &function)?;
        let code = Profile::of(&function).baseline.get_or_init(|| code);
        if vm.options.perf_basic_prof {
            let name = format!("baseline {}", function.display_name());
            announce_to_perf(vm, &code.machine_code, &name);
        }
        vm.heap.register_code(code.machine_code.addresses(), function);
        function.baseline.set(Some(code.entry()));
        vm.events.baseline_compilations += 1;
        Ok(())
    }
}
