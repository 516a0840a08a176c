//! Cranelift, set up for this processor.

use std::cell::{RefCell, RefMut};
use std::io::Write;

use birdstrike_runtime::Vm;
use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Signature, Type, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use crate::code_memory::MachineCode;

pub(crate) struct Compiler {
    pub isa: OwnedTargetIsa,
    /// Kept for their allocations.
    contexts: RefCell<(Context, FunctionBuilderContext)>,
}

/// This processor, with or without Cranelift's optimizer and its backtracking register allocator.
pub(crate) fn host_isa(vm: &Vm, optimizes: bool, backtracks: bool) -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let choices = [
        ("opt_level", if optimizes { "speed" } else { "none" }),
        ("regalloc_algorithm", if backtracks { "backtracking" } else { "single_pass" }),
        ("enable_verifier", if vm.options.turbo_verify { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ];
    for (name, value) in choices {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

impl Compiler {
    pub fn new(vm: &Vm) -> Option<Compiler> {
        let isa = host_isa(vm, vm.options.cranelift_optimizer, vm.options.cranelift_optimizer)?;
        Some(Compiler {
            isa,
            contexts: RefCell::new((Context::new(), FunctionBuilderContext::new())),
        })
    }

    /// The signature of an `extern "C"` function.
    pub fn signature(
        &self,
        parameters: impl IntoIterator<Item = Type>,
        result: Option<Type>,
    ) -> Signature {
        let mut signature = Signature::new(self.isa.default_call_conv());
        signature.params.extend(parameters.into_iter().map(AbiParam::new));
        signature.returns.extend(result.map(AbiParam::new));
        signature
    }

    /// The signature of an [`Entry`](birdstrike_runtime::Entry).
    pub fn entry_signature(&self) -> Signature {
        self.signature([types::I64; 6], Some(types::I64))
    }

    /// Compiles what `build` writes. Also gives the assembly, if that is wanted.
    pub fn compile(
        &self,
        signature: Signature,
        wants_assembly: bool,
        build: impl FnOnce(&mut FunctionBuilder<'_>),
    ) -> Result<(MachineCode, String), String> {
        let mut context = self.build(signature, build);
        context.set_disasm(wants_assembly);
        let code = MachineCode::new(&self.isa, &mut context)?;
        Ok((
            code,
            context.compiled_code().and_then(|compiled| compiled.vcode.clone()).unwrap_or_default(),
        ))
    }

    /// A context that holds what `build` writes.
    pub fn build(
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

/// Names the code for Linux's `perf`, which looks for this file.
pub(crate) fn announce_to_perf(vm: &mut Vm, code: &MachineCode, name: &str) {
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let (addresses, name) = (code.addresses(), name.escape_debug());
    let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) = file
        .and_then(|mut file| writeln!(file, "{:x} {:x} {name}", addresses.start, addresses.len()))
    {
        vm.trace(&format!("[cannot write {path}: {error}]"));
    }
}

/// The address of something that compiled code will use for as long as it exists.
pub(crate) fn address_of<T: ?Sized>(place: *const T) -> i64 {
    place.expose_provenance() as i64
}
