//! `Atomics`, for an engine that is the only agent, so that every access is atomic.

pub mod wait;

use birdstrike_base::layout::ElementKind;
use birdstrike_runtime::{Call, JsResult, Object, Value, Vm};

use crate::declare::{Member, method};
use crate::list::{List, Receiver, Typed};
use crate::operations::{optional, to_index};

pub static MEMBERS: &[Member] = &[
    method("add", 3, |vm, call| modify(vm, call, u64::wrapping_add)),
    method("and", 3, |vm, call| modify(vm, call, |old, operand| old & operand)),
    method("compareExchange", 4, compare_exchange),
    method("exchange", 3, |vm, call| modify(vm, call, |_, operand| operand)),
    method("isLockFree", 1, |vm, call| {
        Ok([1.0, 2.0, 4.0, 8.0].contains(&vm.to_integer(call.argument(0))?).into())
    }),
    method("load", 2, load),
    method("notify", 3, wait::notify),
    method("or", 3, |vm, call| modify(vm, call, |old, operand| old | operand)),
    method("pause", 0, pause),
    method("store", 3, store),
    method("sub", 3, |vm, call| modify(vm, call, u64::wrapping_sub)),
    method("wait", 4, wait::wait),
    method("waitAsync", 4, wait::wait_async),
    method("xor", 3, |vm, call| modify(vm, call, |old, operand| old ^ operand)),
    Member::Tag("Atomics"),
];

/// An element that was in bounds when it was named.
#[derive(Clone, Copy)]
struct Place {
    array: Object,
    index: u32,
}

fn is_integer(kind: ElementKind) -> bool {
    !kind.is_float() && kind != ElementKind::Uint8Clamped
}

/// The standard's ValidateIntegerTypedArray.
fn first_array(vm: &mut Vm, call: Call, allows: fn(ElementKind) -> bool) -> JsResult<List> {
    let array = Typed::list(vm, call.argument(0))?;
    if !allows(array.object.element_kind()) {
        return Err(vm.type_error("This operation does not take that kind of typed array"));
    }
    Ok(array)
}

impl Place {
    /// The standard's ValidateAtomicAccess, of the second argument.
    fn in_array(vm: &mut Vm, call: Call, array: List) -> JsResult<Place> {
        match to_index(vm, call.argument(1))? {
            index if index < array.length => Ok(Place { array: array.object, index: index as u32 }),
            _ => Err(vm.range_error("Invalid index")),
        }
    }

    fn of(vm: &mut Vm, call: Call) -> JsResult<Place> {
        let array = first_array(vm, call, is_integer)?;
        Place::in_array(vm, call, array)
    }

    fn kind(self) -> ElementKind {
        self.array.element_kind()
    }

    fn operand(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        if self.kind().is_bigint() {
            vm.to_bigint(value).map(Value::from)
        } else {
            vm.to_integer(value).map(Value::from)
        }
    }

    /// The operand's bits, as many as an element has.
    fn operand_bits(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        let mask = u64::MAX >> (64 - 8 * self.kind().element_size());
        Ok(self.operand(vm, value)?.element_bits(self.kind()) & mask)
    }

    /// The standard's RevalidateAtomicAccess, and then the change. Gives the old value.
    fn update(self, vm: &mut Vm, change: impl FnOnce(u64) -> u64) -> JsResult<Value> {
        vm.require_in_bounds(self.array)?;
        let old =
            self.array.element_bits(self.index).ok_or_else(|| vm.range_error("Invalid index"))?;
        self.array.set_element_bits(self.index, change(old));
        Ok(vm.decode_element(self.kind(), old))
    }
}

/// The standard's AtomicReadModifyWrite.
fn modify(vm: &mut Vm, call: Call, combine: fn(u64, u64) -> u64) -> JsResult<Value> {
    let place = Place::of(vm, call)?;
    let operand = place.operand_bits(vm, call.argument(2))?;
    place.update(vm, |old| combine(old, operand))
}

fn compare_exchange(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let place = Place::of(vm, call)?;
    let (expected, new) =
        (place.operand_bits(vm, call.argument(2))?, place.operand_bits(vm, call.argument(3))?);
    place.update(vm, |old| if old == expected { new } else { old })
}

fn load(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Place::of(vm, call)?.update(vm, |old| old)
}

fn store(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let place = Place::of(vm, call)?;
    let value = place.operand(vm, call.argument(2))?;
    place.update(vm, |_| value.element_bits(place.kind())).map(|_| value)
}

fn pause(vm: &mut Vm, call: Call) -> JsResult<Value> {
    match optional(call, 0) {
        Some(count) if count.as_number().is_none_or(|count| count.fract() != 0.0) => {
            Err(vm.not_a(count, "an integer"))
        }
        _ => Ok(Value::UNDEFINED),
    }
}
