//! Executable memory. Each function has a module of its own, since a module is freed as a whole.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ops::Range;

use birdstrike_runtime::{Entry, Frame, JsResult, Value, Vm};
use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

/// One compiled function. Its owner sees to it that no frame runs it when it is dropped.
pub(crate) struct MachineCode {
    module: ManuallyDrop<JITModule>,
    addresses: Range<usize>,
}

impl MachineCode {
    pub(crate) fn new(isa: &OwnedTargetIsa, context: &mut Context) -> Result<MachineCode, String> {
        MachineCode::define(isa, context).map_err(|error| format!("{error:?}"))
    }

    fn define(
        isa: &OwnedTargetIsa,
        context: &mut Context,
    ) -> Result<MachineCode, Box<ModuleError>> {
        let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
        let mut code = MachineCode { module: ManuallyDrop::new(module), addresses: 0..0 };
        let id = code.module.declare_anonymous_function(&context.func.signature)?;
        code.module.define_function(id, context)?;
        code.module.finalize_definitions()?;
        let start = code.module.get_finalized_function(id).expose_provenance();
        code.addresses = start
            ..start + context.compiled_code().map_or(0, |compiled| compiled.code_buffer().len());
        Ok(code)
    }

    pub(crate) fn addresses(&self) -> Range<usize> {
        self.addresses.clone()
    }

    /// The code must have been compiled with [`Backend::entry_signature`](crate::backend::Backend).
    pub(crate) fn entry(&self) -> Entry {
        // SAFETY: the address is that of a function. Calling it is unsafe in turn.
        unsafe {
            std::mem::transmute::<*const u8, Entry>(std::ptr::with_exposed_provenance(
                self.addresses.start,
            ))
        }
    }

    /// Runs code that takes over a frame. It finds the registers where arguments would be.
    pub(crate) fn run_on_frame(&self, vm: &mut Vm, frame: Frame) -> JsResult<Value> {
        let (unused, count) = (Value::UNDEFINED, frame.function.code.register_count.into());
        // SAFETY: the frame has this many registers, and the value stack keeps them alive.
        unsafe { self.entry()(vm, unused, unused, unused, count, frame.registers) }
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and nothing runs or points at its code.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
