//! Calls. Every function, in every tier, has the one signature [`Entry`].

#![allow(unsafe_code)]

use std::mem::offset_of;

use birdstrike_base::layout::object::{CONTEXT, SHARED};
use birdstrike_base::layout::{Class, MANAGED_VALUE, ShapeId};
use birdstrike_bytecode::FunctionKind;

use super::{Call, Inputs, NativeSpec};
use crate::heap::Gc;
use crate::{FunctionInfo, JsResult, Object, RealmId, Value, Vm};

/// Takes the callee, `this`, `new.target` (`undefined` for a plain call), and the count and
/// address of the arguments, which the caller keeps alive. For `new`, a closure's caller makes the
/// receiver and chooses between it and the result, unless it is a derived constructor.
pub type Entry =
    unsafe extern "C" fn(&mut Vm, Value, Value, Value, usize, *const Value) -> JsResult<Value>;

const _: () = assert!(offset_of!(FunctionInfo, entry) == 0);
const _: () = assert!(offset_of!(NativeSpec, entry) == MANAGED_VALUE as usize);

pub(super) fn allocate_native(
    vm: &mut Vm,
    shape: ShapeId,
    spec: &'static NativeSpec,
    data: Value,
) -> Object {
    let function = Object::allocate(vm, shape, &[]);
    assert!(function.class() >= Class::NativeFunction);
    // SAFETY: a native function has its spec in this field, which the collector skips.
    unsafe { function.cell().write(SHARED, spec) };
    function.set_internal(super::closure::CONTEXT, data);
    function.set_internal(super::native::REALM, vm.current_realm().0.into());
    function
}

pub(super) unsafe extern "C" fn native_entry(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> JsResult<Value> {
    vm.check_stack()?;
    let callee = callee.as_object().expect("the callee is a function");
    let spec = callee.native_spec().expect("only native functions have this entry");
    // SAFETY: the contract of `Entry`.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, count) };
    let call = Call(&Inputs { callee, this, new_target: new_target.as_object(), arguments });
    match callee.native_realm().filter(|&realm| realm != vm.current_realm()) {
        None => (spec.function)(vm, call),
        Some(realm) => vm.in_other_realm(realm, move |vm| (spec.function)(vm, call)),
    }
}

impl Object {
    #[inline]
    pub fn native_spec(self) -> Option<&'static NativeSpec> {
        // SAFETY: a native function has its spec in this field.
        (self.class() >= Class::NativeFunction).then(|| unsafe { self.cell().read(SHARED) })
    }

    /// The function and the captured context, if this is a closure.
    #[inline]
    pub fn closure_parts(self) -> Option<(Gc<FunctionInfo>, Value)> {
        // SAFETY: a closure has these in these fields.
        (self.class() == Class::Closure)
            .then(|| unsafe { (self.cell().read(SHARED), self.cell().read(CONTEXT)) })
    }

    /// Calls this function through its entry.
    #[inline]
    pub fn invoke(
        self,
        vm: &mut Vm,
        this: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> JsResult<Value> {
        assert!(self.is_callable());
        // Optimized code takes it that the first realm is the current one.
        if vm.current_realm() != RealmId::FIRST && self.realm() == Some(RealmId::FIRST) {
            return vm.in_other_realm(RealmId::FIRST, move |vm| {
                self.invoke(vm, this, new_target, arguments)
            });
        }
        // SAFETY: both kinds of function point at something with an entry at this offset.
        unsafe {
            let entry = self
                .cell()
                .read::<*const u8>(SHARED)
                .add(MANAGED_VALUE as usize)
                .cast::<Entry>()
                .read();
            entry(vm, self.into(), this, new_target, arguments.len(), arguments.as_ptr())
        }
    }
}

impl Vm {
    /// The standard's Call. Arguments that are not on the native stack must be rooted.
    #[inline]
    pub fn call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> JsResult<Value> {
        match callee.as_function() {
            Some(function) => function.invoke(self, this, Value::UNDEFINED, arguments),
            None => Err(self.not_a(callee, "a function")),
        }
    }

    /// The standard's Construct. `new_target` must be the callee, or else a constructor.
    pub fn construct(
        &mut self,
        callee: Value,
        arguments: &[Value],
        new_target: Value,
    ) -> JsResult<Value> {
        let (Some(constructor), Some(target)) =
            (callee.as_object().filter(|callee| callee.is_constructor()), new_target.as_object())
        else {
            return Err(self.not_a(callee, "a constructor"));
        };
        let function = constructor.function_info();
        if function.is_none_or(|function| function.code.kind == FunctionKind::DerivedConstructor) {
            let result = constructor.invoke(self, Value::UNDEFINED, new_target, arguments);
            return result.inspect_err(|_| self.adopt_construction_error(constructor));
        }
        let receiver = self.new_instance(target)?;
        let result = constructor.invoke(self, receiver.into(), new_target, arguments)?;
        Ok(result.as_object().unwrap_or(receiver).into())
    }
}
