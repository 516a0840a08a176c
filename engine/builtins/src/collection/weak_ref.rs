//! `WeakRef` and `FinalizationRegistry`.

use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{
    Call, Finalizers, InternalSlots, Intrinsic, JsResult, NativeSpec, Value, Vm, WeakReference,
};

use super::weak::require_weak_key;
use crate::declare::{ClassSpec, Member, method};
use crate::operations::{optional, require_function, require_new};

pub static WEAK_REF: ClassSpec = ClassSpec::new(
    NativeSpec::new("WeakRef", 1, new_weak_ref),
    (Intrinsic::WeakRef, Intrinsic::WeakRefPrototype),
)
.members(&[
    method("deref", 0, |vm, call| Ok(vm.require_slots::<WeakRef>(call.this)?.0.target(vm))),
    Member::Tag("WeakRef"),
]);

pub static REGISTRY: ClassSpec = ClassSpec::new(
    NativeSpec::new("FinalizationRegistry", 1, new_registry),
    (Intrinsic::FinalizationRegistry, Intrinsic::FinalizationRegistryPrototype),
)
.members(&[
    method("register", 2, register),
    method("unregister", 1, unregister),
    Member::Tag("FinalizationRegistry"),
]);

#[derive(Trace)]
struct WeakRef(Gc<WeakReference>);

impl InternalSlots for WeakRef {
    const NAME: &'static str = "WeakRef";
}

#[derive(Trace)]
struct Registry(Gc<Finalizers>);

impl InternalSlots for Registry {
    const NAME: &'static str = "FinalizationRegistry";
}

fn new_weak_ref(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, target) = (require_new(vm, call)?, require_weak_key(vm, call.argument(0))?);
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::WeakRefPrototype)?;
    let slots = WeakRef(WeakReference::new(vm, target));
    Ok(vm.new_object_with(prototype, slots).into())
}

fn new_registry(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (new_target, callback) = (require_new(vm, call)?, require_function(vm, call.argument(0))?);
    let prototype =
        vm.prototype_from_constructor(new_target, Intrinsic::FinalizationRegistryPrototype)?;
    let slots = Registry(Finalizers::new(vm, callback));
    Ok(vm.new_object_with(prototype, slots).into())
}

fn register(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let finalizers = vm.require_slots::<Registry>(call.this)?.0;
    let (target, held) = (require_weak_key(vm, call.argument(0))?, call.argument(1));
    if held == call.argument(0) {
        return Err(vm.type_error("The held value would keep its target alive"));
    }
    let token = optional(call, 2).map(|token| require_weak_key(vm, token)).transpose()?;
    finalizers.register(vm, target, held, token);
    Ok(Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let finalizers = vm.require_slots::<Registry>(call.this)?.0;
    Ok(finalizers.unregister(require_weak_key(vm, call.argument(0))?).into())
}
