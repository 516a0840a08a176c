//! `%IteratorHelperPrototype%`: the generator-like state around each lazy method's [`Source`].

use std::cell::Cell;

use birdstrike_runtime::heap::{PointerFree, Trace};
use birdstrike_runtime::{Call, InternalSlots, Intrinsic, JsResult, Value, Vm};

use super::next;
use crate::declare::{Member, method};

pub static MEMBERS: &[Member] =
    &[next!(step), method("return", 0, finish), Member::Tag("Iterator Helper")];

/// The body of a helper. Neither method is entered again while it runs, or after it has ended.
pub(super) trait Source: Trace + 'static {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>>;

    /// Closes the iterators that it reads.
    fn close(&self, vm: &mut Vm) -> JsResult<()>;
}

#[derive(Clone, Copy, PartialEq, Eq, Trace, PointerFree)]
enum State {
    Unstarted,
    Suspended,
    Running,
    Completed,
}

#[derive(Trace)]
struct Helper {
    state: Cell<State>,
    source: Box<dyn Source>,
}

impl InternalSlots for Helper {
    const NAME: &'static str = "Iterator Helper";

    fn observable(&self) -> Vec<Value> {
        vec![Value::int(self.state.get() as i32)]
    }
}

pub(super) fn new_helper(vm: &mut Vm, source: impl Source) -> JsResult<Value> {
    let prototype = vm.intrinsic(Intrinsic::IteratorHelperPrototype);
    let helper = Helper { state: Cell::new(State::Unstarted), source: Box::new(source) };
    Ok(vm.new_object_with(prototype, helper).into())
}

impl Helper {
    fn is_resumable(&self, vm: &mut Vm) -> JsResult<bool> {
        // Helpers nest without limit, and step each other with no call between them.
        vm.check_stack()?;
        match self.state.get() {
            State::Running => Err(vm.type_error("The iterator is already running")),
            state => Ok(state != State::Completed),
        }
    }
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let helper = vm.require_slots::<Helper>(this)?;
    if !helper.is_resumable(vm)? {
        return Ok(None);
    }
    helper.state.set(State::Running);
    let result = helper.source.step(vm);
    helper.state.set(if matches!(result, Ok(Some(_))) {
        State::Suspended
    } else {
        State::Completed
    });
    result
}

fn finish(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let helper = vm.require_slots::<Helper>(call.this)?;
    if helper.is_resumable(vm)? {
        let has_started = helper.state.get() == State::Suspended;
        helper.state.set(if has_started { State::Running } else { State::Completed });
        let result = helper.source.close(vm);
        helper.state.set(State::Completed);
        result?;
    }
    Ok(vm.new_iterator_result(Value::UNDEFINED, true).into())
}
