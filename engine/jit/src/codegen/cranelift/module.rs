//! Cranelift's executable memory. Each function has a module of its own, since one is freed as a whole.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ops::Range;

use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module as _, ModuleError, default_libcall_names};

use super::super::Failure;

pub(crate) struct Module {
    module: Box<ManuallyDrop<JITModule>>,
    addresses: Range<usize>,
}

impl Module {
    pub(super) fn new(isa: &OwnedTargetIsa, context: &mut Context) -> Result<Module, Failure> {
        Module::define(isa, context).map_err(|error| match *error {
            ModuleError::Allocation { .. } | ModuleError::Backend(_) => Failure::CannotRun,
            error => Failure::Cranelift(format!("{error:?}")),
        })
    }

    fn define(isa: &OwnedTargetIsa, context: &mut Context) -> Result<Module, Box<ModuleError>> {
        let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
        let mut code = Module { module: Box::new(ManuallyDrop::new(module)), addresses: 0..0 };
        let id = code.module.declare_anonymous_function(&context.func.signature)?;
        code.module.define_function(id, context)?;
        code.module.finalize_definitions()?;
        let start = code.module.get_finalized_function(id).expose_provenance();
        code.addresses = start
            ..start + context.compiled_code().map_or(0, |compiled| compiled.code_buffer().len());
        Ok(code)
    }

    pub fn addresses(&self) -> Range<usize> {
        self.addresses.clone()
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and nothing runs or points at its code.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
