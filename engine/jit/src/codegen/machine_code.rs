//! One compiled function, from either back end.

#![allow(unsafe_code)]

use std::io::Write;
use std::ops::Range;

use birdstrike_optimizer::block::ExitId;
use birdstrike_runtime::{Entry, Frame, JsResult, Value, Vm};

use super::{cranelift, direct};

/// Its owner sees to it that no frame runs it when it is dropped.
pub(crate) enum MachineCode {
    Cranelift(cranelift::Module),
    Direct(direct::Code),
}

impl MachineCode {
    pub fn addresses(&self) -> Range<usize> {
        match self {
            MachineCode::Cranelift(module) => module.addresses(),
            MachineCode::Direct(code) => code.placed.addresses(),
        }
    }

    /// How many bytes of executable memory it keeps from being freed.
    pub fn footprint(&self) -> usize {
        match self {
            MachineCode::Cranelift(module) => {
                module.addresses().len().next_multiple_of(region::page::size())
            }
            MachineCode::Direct(code) => code.placed.share_of_chunk(),
        }
    }

    /// For code whose first block has the parameters of an [`Entry`].
    pub fn entry(&self) -> Entry {
        let start = std::ptr::with_exposed_provenance(self.addresses().start);
        // SAFETY: the address is that of a function. Calling it is unsafe in turn.
        unsafe { std::mem::transmute::<*const u8, Entry>(start) }
    }

    /// Runs code that takes over a frame. It finds the registers where arguments would be.
    pub fn run_on_frame(&self, vm: &mut Vm, frame: Frame) -> JsResult<Value> {
        let (unused, count) = (Value::UNDEFINED, frame.function.code.register_count.into());
        // SAFETY: the frame has this many registers, and the value stack keeps them alive.
        unsafe { self.entry()(vm, unused, unused, unused, count, frame.registers) }
    }

    /// The `count` arguments of an exit.
    ///
    /// # Safety
    ///
    /// `address` must be what the code has passed at this exit, in a call that has not returned.
    pub unsafe fn exit_words(&self, exit: ExitId, count: usize, address: *const u64) -> Vec<u64> {
        // SAFETY: the caller's promise. Cranelift's code has stored the words in a row.
        unsafe {
            match self {
                MachineCode::Cranelift(_) => std::slice::from_raw_parts(address, count).to_vec(),
                MachineCode::Direct(code) => {
                    code.exit_words(exit, |index| address.add(index).read())
                }
            }
        }
    }

    /// Names the code for Linux's `perf`, which looks for this file.
    pub fn announce_to_perf(&self, vm: &mut Vm, name: &str) {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let (addresses, name) = (self.addresses(), name.escape_debug());
        let line = format!("{:x} {:x} {name}", addresses.start, addresses.len());
        let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
        if let Err(error) = file.and_then(|mut file| writeln!(file, "{line}")) {
            vm.trace(&format!("[cannot write {path}: {error}]"));
        }
    }
}
