//! Turning the words that optimized code hands over back into values, and making the objects that
//! escape analysis has removed.

#![allow(unsafe_code)]

use birdstrike_base::faults::Fault;
use birdstrike_optimizer::block::{Exit, ExitId, ExitObject, ExitValue};
use birdstrike_optimizer::ir::{Memory, Sign};
use birdstrike_runtime::heap::HeapCell;
use birdstrike_runtime::{JsResult, Throw, Value, Vm};

use super::OptimizedCode;
use crate::code::{Executable, References};

pub(super) struct Materializer<'a> {
    references: &'a References,
    words: Vec<u64>,
    objects: Vec<(u32, HeapCell)>,
    /// Each BigInt that was handed over as a word.
    bigints: Vec<(ExitValue, Value)>,
    takes_all_as_signed: bool,
}

impl<'a> Materializer<'a> {
    /// Allocates every object before it fills any, so that cycles need no care.
    ///
    /// # Safety
    ///
    /// `words` must be what the code has passed at this exit. The evaluator passes the words in a row.
    pub unsafe fn new(
        vm: &mut Vm,
        code: &'a OptimizedCode,
        exit: ExitId,
        words: *const u64,
    ) -> Self {
        let (references, Exit { arguments, state }) = (&code.references, &code.body().exits[exit]);
        // SAFETY: the caller's promise.
        let words = unsafe {
            match &code.body().executable {
                Executable::Compiled(code) => code.exit_words(exit, arguments.len(), words),
                Executable::Evaluated(_) => {
                    std::slice::from_raw_parts(words, arguments.len()).to_vec()
                }
            }
        };
        let mut registers = state.frames.iter().flat_map(|frame| &frame.registers);
        let takes_all_as_signed = registers.any(|(_, value)| matches!(value, ExitValue::Uint32(_)))
            && vm.options.planted(Fault::UnsignedRestoredAsSigned);
        let box_word = |value| {
            let integer = match value {
                ExitValue::Int64(index) => Sign::Signed.read(words[index as usize]),
                ExitValue::Uint64(index) => Sign::Unsigned.read(words[index as usize]),
                _ => return None,
            };
            Some((value, vm.small_bigint(integer)))
        };
        let bigints = state.values().filter_map(box_word).collect();
        // SAFETY: an object's state lists every field that optimized code would have stored.
        let allocate = |object: &ExitObject| unsafe {
            (
                object.id,
                vm.heap.allocate(object.allocation.size as usize, object.allocation.header()),
            )
        };
        let materializer = Materializer {
            references,
            words,
            bigints,
            takes_all_as_signed,
            objects: state.objects.iter().map(allocate).collect(),
        };
        for (object, &(_, cell)) in state.objects.iter().zip(&materializer.objects) {
            for &(offset, memory, field) in &object.fields {
                // SAFETY: this is the store that optimized code has left out.
                unsafe {
                    match memory {
                        Memory::Tagged => cell.store(offset as usize, materializer.value(field)),
                        Memory::Float64 => cell.write(offset, materializer.number(field)),
                        _ => cell.write(offset, materializer.number(field) as u32),
                    }
                }
            }
        }
        materializer
    }

    /// The result of the call after which the code has left.
    pub fn outcome(&self) -> JsResult<Value> {
        if self.words[0] == birdstrike_base::tags::EXCEPTION {
            Err(Throw)
        } else {
            Ok(self.value(ExitValue::Tagged(0)))
        }
    }

    pub fn value(&self, value: ExitValue) -> Value {
        let word = |index: u32| self.words[index as usize];
        match value {
            ExitValue::Constant(constant) => self.references.value(constant),
            // SAFETY: the contract of `new`.
            ExitValue::Tagged(index) => unsafe { Value::from_bits(word(index)) },
            ExitValue::Int32(index) => Value::int(word(index) as i32),
            ExitValue::Uint32(index) if self.takes_all_as_signed => Value::int(word(index) as i32),
            ExitValue::Uint32(index) => (word(index) as u32).into(),
            ExitValue::Float64(index) => Value::number(f64::from_bits(word(index))),
            ExitValue::Bit(index) => (word(index) as u8 != 0).into(),
            ExitValue::Int64(_) | ExitValue::Uint64(_) => {
                self.bigints.iter().find(|it| it.0 == value).expect("the exit has this value").1
            }
            ExitValue::Object(id) => self
                .objects
                .iter()
                .find(|object| object.0 == id)
                .expect("the exit describes its objects")
                .1
                .into(),
        }
    }

    /// Keeps the bits of a double, which may be those of a hole.
    fn number(&self, value: ExitValue) -> f64 {
        match value {
            ExitValue::Float64(index) => f64::from_bits(self.words[index as usize]),
            _ => self.value(value).as_number().unwrap_or(f64::NAN),
        }
    }
}
