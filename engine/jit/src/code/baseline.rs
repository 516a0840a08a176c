//! Baseline code, which lasts as long as its function.

use birdstrike_runtime::cache::CacheEntry;
use birdstrike_runtime::heap::{Gc, Trace, Tracer};
use birdstrike_runtime::{BaselineEntry, Entry, GlobalCell};

use crate::codegen::MachineCode;

pub(crate) struct BaselineCode {
    pub machine_code: MachineCode,
    pub embedded: Embedded,
}

/// What the code holds the addresses and the shapes of.
#[derive(Default)]
pub(crate) struct Embedded {
    pub globals: Vec<Gc<GlobalCell>>,
    pub entries: Vec<CacheEntry>,
}

impl BaselineCode {
    #[allow(unsafe_code)]
    pub fn entry(&self) -> BaselineEntry {
        // SAFETY: this is the signature that the code was compiled with.
        unsafe { std::mem::transmute::<Entry, BaselineEntry>(self.machine_code.entry()) }
    }
}

#[allow(unsafe_code)]
// SAFETY: all that its machine code names is in `embedded`.
unsafe impl Trace for BaselineCode {
    fn trace(&self, tracer: &mut Tracer) {
        self.embedded.globals.trace(tracer);
        self.embedded.entries.trace(tracer);
        tracer.owns(self.machine_code.footprint());
    }
}
