//! The back end that goes through Cranelift. It makes better code than the direct one, and for any
//! processor that Cranelift knows.

mod background;
mod emit;
mod module;
mod select;
mod trampoline;

use std::cell::{OnceCell, RefCell, RefMut};

use birdstrike_base::options::{Options, Tier};
use birdstrike_runtime::Vm;
use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Function, Signature, Type, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

pub(crate) use background::Queued;
pub(crate) use module::Module;

use super::{EngineAddresses, Job, MachineCode, Unit};
use background::Workers;
use trampoline::Trampoline;

/// Below the optimizing tier, a program of more blocks gets the single-pass register allocator. It makes
/// tight loops up to twice as slow, but the time of the other grows with the square of the size.
const MAX_BACKTRACKED_BLOCKS: usize = 2500;

/// How much of Cranelift runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// No optimizer, and the single-pass register allocator.
    Least,
    /// No optimizer, and the backtracking register allocator.
    Backtracking,
    Full,
}

impl Effort {
    pub fn for_unit(unit: &Unit<'_>, options: &Options) -> Effort {
        match unit.tier {
            _ if !options.cranelift_optimizer => Effort::Least,
            Tier::Optimizing => Effort::Full,
            _ if unit.program.layout.len() > MAX_BACKTRACKED_BLOCKS => Effort::Least,
            _ => Effort::Backtracking,
        }
    }
}

pub(super) struct Cranelift {
    compiler: Compiler,
    trampoline: Trampoline,
    workers: OnceCell<Option<Workers>>,
}

struct Compiler {
    isa: OwnedTargetIsa,
    /// Kept for their allocations.
    contexts: RefCell<(Context, FunctionBuilderContext)>,
}

impl Cranelift {
    /// `None` if Cranelift cannot compile for this processor, or memory cannot be executed.
    pub fn new(vm: &mut Vm, effort: Effort) -> Option<Cranelift> {
        let compiler = Compiler::new(&vm.options, effort)?;
        let trampoline = Trampoline::new(vm, &compiler).ok()?;
        Some(Cranelift { compiler, trampoline, workers: OnceCell::new() })
    }

    pub fn compile(&self, vm: &mut Vm, unit: &Unit<'_>) -> Job {
        let count = unit.program.blocks[unit.program.layout[0]].parameters.len();
        let signature = self.compiler.signature(vec![types::I64; count], Some(types::I64));
        let addresses = EngineAddresses::of(vm);
        let mut context =
            self.compiler.build(signature, |builder| emit::emit(builder, self, unit, addresses));
        if vm.options.background_compilation
            && unit.tier == Tier::Optimizing
            && !unit.wants_assembly
            && let Some(workers) = self.workers.get_or_init(|| Workers::start(&self.compiler.isa))
        {
            let function = std::mem::replace(&mut context.func, Function::new());
            return Job::Queued(workers.compile(function));
        }
        context.set_disasm(unit.wants_assembly);
        let module = Module::new(&self.compiler.isa, &mut context);
        let assembly = context.compiled_code().and_then(|compiled| compiled.vcode.clone());
        let assembly = assembly.unwrap_or_default();
        Job::Done(Box::new(module.map(|module| (MachineCode::Cranelift(module), assembly))))
    }
}

impl Compiler {
    fn new(options: &Options, effort: Effort) -> Option<Compiler> {
        let mut flags = settings::builder();
        let allocator = if effort == Effort::Least { "single_pass" } else { "backtracking" };
        let verifies = if options.turbo_verify { "true" } else { "false" };
        let choices = [
            ("opt_level", if effort == Effort::Full { "speed" } else { "none" }),
            ("regalloc_algorithm", allocator),
            ("enable_verifier", verifies),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        for (name, value) in choices {
            flags.set(name, value).expect("Cranelift has this setting");
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let contexts = RefCell::new((Context::new(), FunctionBuilderContext::new()));
        Some(Compiler { isa, contexts })
    }

    /// The signature of an `extern "C"` function.
    fn signature(
        &self,
        parameters: impl IntoIterator<Item = Type>,
        result: Option<Type>,
    ) -> Signature {
        let mut signature = Signature::new(self.isa.default_call_conv());
        signature.params.extend(parameters.into_iter().map(AbiParam::new));
        signature.returns.extend(result.map(AbiParam::new));
        signature
    }

    /// A context that holds what `build` writes.
    fn build(
        &self,
        signature: Signature,
        build: impl FnOnce(&mut FunctionBuilder<'_>),
    ) -> RefMut<'_, Context> {
        RefMut::map(self.contexts.borrow_mut(), |(context, builder_context)| {
            context.clear();
            context.func.signature = signature;
            let mut builder = FunctionBuilder::new(&mut context.func, builder_context);
            build(&mut builder);
            builder.seal_all_blocks();
            builder.finalize(self.isa.frontend_config());
            context
        })
    }
}
