//! The other functions that optimized code calls. The back end emits these calls by itself.

#![allow(unsafe_code)]

use birdstrike_optimizer::block::CauseId;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Entry, JsResult, Value, Vm};

use super::materialize::Materializer;
use super::{OptimizedCode, deopt, frame_check};

pub(super) unsafe extern "C" fn deoptimize(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    cause: u32,
    words: *const u64,
) -> JsResult<Value> {
    let cause = code.body().causes[CauseId::from_u32(cause)];
    // SAFETY: the code has passed this address at the cause's exit.
    let values = unsafe { Materializer::new(vm, &code, cause.exit, words) };
    deopt::deoptimize(vm, code, cause, &values)
}

pub(super) unsafe extern "C" fn log_frame(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    cause: u32,
    words: *const u64,
) {
    let cause = code.body().causes[CauseId::from_u32(cause)];
    // SAFETY: the code has passed this address at the cause's exit.
    let materializer = unsafe { Materializer::new(vm, &code, cause.exit, words) };
    let frame = code.body().exits[cause.exit].state.frames.last().expect("an exit has a frame");
    let values = frame.registers.iter().map(|&(name, value)| (name, materializer.value(value)));
    frame_check::check(vm, &code, code.references.site(cause.origin), values);
}

/// Laid out as the shared part of a function, so that a call of anything else needs no test of its own.
#[repr(C)]
pub(super) struct NotCallable([u8; birdstrike_base::layout::MANAGED_VALUE as usize], Entry);

pub(super) static NOT_CALLABLE: NotCallable = NotCallable([0; _], not_callable);

extern "C" fn not_callable(
    vm: &mut Vm,
    callee: Value,
    _: Value,
    _: Value,
    _: usize,
    _: *const Value,
) -> JsResult<Value> {
    vm.call(callee, Value::UNDEFINED, &[])
}
