//! Waiting and notifying.
//!
//! No other agent can notify, and no clock may reach a result. So time passes only when nothing
//! else is left to do, and then all at once.

use std::cell::Cell;

use birdstrike_base::layout::ElementKind;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::heap::{Gc, RefField, Trace};
use birdstrike_runtime::{Call, InternalSlots, Intrinsic, JsResult, Object, Settlement, Value, Vm};

use super::{Place, first_array};
use crate::operations::{new_record, optional};

#[derive(Trace)]
struct Waiter {
    buffer: Object,
    byte: u32,
    promise: Object,
    deadline: f64,
}

#[derive(Default, Trace)]
struct Waiters {
    /// In the order in which they came.
    list: RefField<Vec<Waiter>>,
    now: Cell<f64>,
    /// Whether [`pass_time`] is among the jobs.
    is_clock_running: Cell<bool>,
}

impl InternalSlots for Waiters {
    const NAME: &'static str = "Waiter List";
}

pub fn new_waiters(vm: &mut Vm) -> Object {
    let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
    vm.new_object_with(prototype, Waiters::default())
}

fn waiters(vm: &mut Vm) -> Gc<Waiters> {
    vm.intrinsic(Intrinsic::AtomicsWaiters).slots().expect("the intrinsic has the list")
}

fn is_waitable(kind: ElementKind) -> bool {
    matches!(kind, ElementKind::Int32 | ElementKind::BigInt64)
}

impl Place {
    fn in_buffer(self) -> (Object, u32) {
        let (buffer, offset) = self.array.viewed_buffer();
        (buffer, offset + self.index * self.kind().element_size())
    }
}

/// The first half of the standard's DoWait: the place, and the timeout if it has the expected value.
fn request(vm: &mut Vm, call: Call) -> JsResult<(Place, Option<f64>)> {
    let array = first_array(vm, call, is_waitable)?;
    let buffer = array.object.viewed_buffer().0;
    if !buffer.is_shared_buffer() {
        return Err(vm.not_a(buffer.into(), "a SharedArrayBuffer"));
    }
    let place = Place::in_array(vm, call, array)?;
    let (expected, timeout) =
        (place.operand_bits(vm, call.argument(2))?, vm.to_number(call.argument(3))?);
    let timeout = if timeout.is_nan() { f64::INFINITY } else { timeout.max(0.0) };
    Ok((place, (place.array.element_bits(place.index) == Some(expected)).then_some(timeout)))
}

pub fn wait(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (_, timeout) = request(vm, call)?;
    vm.touch(TouchKind::Waiting);
    if vm.options.cannot_block || timeout == Some(f64::INFINITY) {
        return Err(vm.type_error("Atomics.wait cannot block the only agent"));
    }
    Ok(vm.intern_text(if timeout.is_some() { "timed-out" } else { "not-equal" }).into())
}

pub fn wait_async(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value: Value = match request(vm, call)? {
        (_, None) => vm.intern_text("not-equal").into(),
        (_, Some(0.0)) => vm.intern_text("timed-out").into(),
        (place, Some(timeout)) => {
            let (waiters, promise, (buffer, byte)) =
                (waiters(vm), vm.new_promise(), place.in_buffer());
            let deadline = waiters.now.get() + timeout;
            vm.touch(TouchKind::Waiting);
            waiters.list.borrow_mut().push(Waiter { buffer, byte, promise, deadline });
            if !waiters.is_clock_running.replace(true) {
                vm.enqueue_job(pass_time, waiters.into());
            }
            promise.into()
        }
    };
    Ok(new_record(vm, [("async", value.as_object().is_some().into()), ("value", value)]))
}

/// Once it is the only job, times out the waiter whose turn is next.
fn pass_time(vm: &mut Vm, data: Value, _: Settlement) -> JsResult<()> {
    let waiters = Gc::<Waiters>::of(data).expect("the job has the list");
    if !vm.has_jobs() {
        let mut list = waiters.list.borrow_mut();
        let next = (0..list.len()).min_by(|&a, &b| list[a].deadline.total_cmp(&list[b].deadline));
        let Some(next) = next.filter(|&next| list[next].deadline.is_finite()) else {
            waiters.is_clock_running.set(false);
            return Ok(());
        };
        let (waiter, outcome) = (list.remove(next), vm.intern_text("timed-out"));
        waiters.now.set(waiter.deadline);
        vm.resolve_promise(waiter.promise, outcome.into())?;
    }
    vm.enqueue_job(pass_time, data);
    Ok(())
}

pub fn notify(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let array = first_array(vm, call, is_waitable)?;
    let place = Place::in_array(vm, call, array)?.in_buffer();
    let most = optional(call, 2).map_or(Ok(f64::INFINITY), |count| vm.to_integer(count))?;
    let (waiters, outcome, mut count) = (waiters(vm), vm.intern_text("ok"), 0);
    let mut list = waiters.list.borrow_mut();
    for waiter in
        list.extract_if(.., |waiter| (waiter.buffer, waiter.byte) == place).take(most as usize)
    {
        // A string has no `then`, so this runs no program code.
        vm.resolve_promise(waiter.promise, outcome.into())?;
        count += 1;
    }
    Ok(Value::int(count))
}
