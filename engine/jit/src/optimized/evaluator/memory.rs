//! The evaluator's access to raw memory. Like compiled code it trusts the IR for addresses, so IR
//! that is wrong enough may crash it.

#![allow(unsafe_code)]

use std::ptr;

use birdstrike_base::layout::Class;
use birdstrike_optimizer::block::CauseId;
use birdstrike_optimizer::evaluation::{Cells, Datum, Kind, Step};
use birdstrike_optimizer::ir::{Helper, Memory};
use birdstrike_runtime::heap::HeapCell;
use birdstrike_runtime::{JsResult, Value, Vm};

use super::super::{entries, helpers};
use super::{Abort, Activation};

/// No cell, table or buffer lies outside.
const ADDRESSES: std::ops::Range<u64> = 4096..1 << 48;

pub(super) struct HeapView<'a>(pub &'a Vm);

impl Cells for HeapView<'_> {
    fn class(&self, word: u64) -> Option<Class> {
        self.0.heap.class_at(word as usize)
    }

    fn has_content(&self, cell: u64) -> bool {
        self.value(Datum::tagged(cell)).is_some_and(Value::is_truthy)
    }
}

impl HeapView<'_> {
    pub fn value(&self, datum: Datum) -> Option<Value> {
        // SAFETY: the word is a number, a constant, or the address of a cell.
        (datum.kind(self) != Kind::NoValue).then(|| unsafe { Value::from_bits(datum.bits) })
    }
}

/// A place that the IR has named.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    address: u64,
    memory: Memory,
}

impl Place {
    pub fn new(base: Datum, offset: u64, memory: Memory) -> Result<Place, Abort> {
        let address = base.bits.wrapping_add(offset);
        if !ADDRESSES.contains(&address) {
            return Err(Abort::Undefined("a word that is no address"));
        }
        Ok(Place { address, memory })
    }

    /// `None` if the place holds no value.
    pub fn tagged_offset_in(self, cell: Datum) -> Option<usize> {
        (self.memory == Memory::Tagged).then(|| (self.address - cell.bits) as usize)
    }

    fn pointer<T>(self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.address as usize)
    }

    pub fn read(self) -> Datum {
        // SAFETY: compiled code would make this very load.
        unsafe {
            match self.memory {
                Memory::Int8 => Datum::of_int32(self.pointer::<i8>().read().into()),
                Memory::Uint8 => Datum::of_int32(self.pointer::<u8>().read().into()),
                Memory::Int16 => Datum::of_int32(self.pointer::<i16>().read_unaligned().into()),
                Memory::Uint16 => Datum::of_int32(self.pointer::<u16>().read_unaligned().into()),
                Memory::Word32 => Datum::of_uint32(self.pointer::<u32>().read_unaligned()),
                Memory::Float32 => Datum::of_float(self.pointer::<f32>().read_unaligned().into()),
                Memory::Word64 | Memory::Float64 | Memory::Tagged => {
                    Datum { rep: self.memory.rep(), bits: self.pointer::<u64>().read_unaligned() }
                }
            }
        }
    }

    pub fn write(self, datum: Datum) {
        let bits = match self.memory {
            Memory::Float32 => (datum.float() as f32).to_bits().into(),
            _ => datum.bits,
        };
        let size = self.memory.size() as usize;
        // SAFETY: compiled code would make this very store.
        unsafe { self.pointer::<u8>().copy_from(bits.to_le_bytes().as_ptr(), size) }
    }
}

impl Activation<'_> {
    pub(super) fn allocate(&mut self, size: u32, header: u64) -> HeapCell {
        // SAFETY: the IR fills a cell's fields before the next poll, and so does a deopt.
        unsafe { self.vm.heap.allocate(size as usize, header) }
    }

    /// For `--evaluate-with helpers`.
    pub(super) fn call_real_helper(
        &mut self,
        helper: Helper,
        step: &Step,
        inputs: &[Datum],
    ) -> Result<Datum, Abort> {
        let (site, inputs) = match helper.is_for_instruction() {
            true => (self.named_site(inputs)?, &inputs[2..]),
            false => (self.code.references.site(step.origin), inputs),
        };
        let mut words = Vec::from_iter(inputs.iter().map(|datum| datum.bits));
        if helper == Helper::AssertType {
            words[1] =
                ptr::from_ref(&self.code.assertions[words[1] as usize]).expose_provenance() as u64;
        }
        self.effects.forget_loads();
        // SAFETY: compiled code would pass these very words.
        let bits = unsafe { helpers::call(self.vm, helper, site, &words) };
        Ok(Datum { rep: step.row.output, bits })
    }

    /// For `--evaluate-with deoptimizer`. `words` has a value for each argument of the cause's exit.
    pub(super) fn call_real_deoptimizer(
        &mut self,
        cause: CauseId,
        words: &[u64],
    ) -> JsResult<Value> {
        // SAFETY: compiled code would store these very words.
        unsafe { entries::deoptimize(self.vm, self.code, cause.as_u32(), words.as_ptr()) }
    }

    /// Likewise.
    pub(super) fn log_real_frame(&mut self, cause: CauseId, words: &[u64]) {
        // SAFETY: compiled code would store these very words.
        unsafe { entries::log_frame(self.vm, self.code, cause.as_u32(), words.as_ptr()) }
    }
}
