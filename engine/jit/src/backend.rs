//! What the optimizing tier needs to make machine code.

use birdstrike_runtime::Vm;

use crate::Jit;
use crate::background::Workers;
use crate::compiler::Compiler;
use crate::trampoline::Trampoline;

pub(crate) struct Backend {
    pub compiler: Compiler,
    pub trampoline: Trampoline,
    pub workers: Option<Workers>,
}

impl Jit {
    /// `None` if Cranelift cannot compile for this processor, or memory cannot be executed.
    pub(crate) fn backend(&self, vm: &mut Vm) -> Option<&Backend> {
        let set_up = || {
            let compiler = Compiler::new(vm)?;
            let trampoline = Trampoline::new(vm, &compiler).ok()?;
            let workers = vm.options.background_compilation.then(|| Workers::start(&compiler.isa));
            Some(Backend { compiler, trampoline, workers: workers.flatten() })
        };
        self.backend.get_or_init(set_up).as_ref()
    }
}
