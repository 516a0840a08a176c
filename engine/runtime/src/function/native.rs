//! Functions that are written in Rust.

use std::ops::Deref;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::{Class, ShapeId, flags};

use super::closure::CONTEXT;
use super::{Entry, call};
use crate::{JsResult, Object, RealmId, Value, Vm};

/// The internal field that has the id of the function's realm, or `undefined`.
pub(super) const REALM: u32 = 2;

/// One call of a native function. It is one word, so that passing it on copies nothing.
#[derive(Clone, Copy)]
pub struct Call<'a>(pub &'a Inputs<'a>);

impl<'a> Deref for Call<'a> {
    type Target = Inputs<'a>;

    #[inline]
    fn deref(&self) -> &Inputs<'a> {
        self.0
    }
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub callee: Object,
    pub this: Value,
    /// `None` unless the function was called with `new`.
    pub new_target: Option<Object>,
    pub arguments: &'a [Value],
}

impl<'a> Call<'a> {
    /// An argument, or `undefined` if there are too few.
    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from `index` on.
    #[inline]
    pub fn rest(&self, index: usize) -> &'a [Value] {
        self.arguments.get(index..).unwrap_or_default()
    }
}

pub type NativeFunction = fn(&mut Vm, Call<'_>) -> JsResult<Value>;

/// What a native function has in place of a [`FunctionInfo`](crate::FunctionInfo), with the entry
/// at the same offset.
#[repr(C)]
pub struct NativeSpec {
    pub name: &'static str,
    pub(super) entry: Entry,
    pub(super) function: NativeFunction,
    pub length: u16,
    pub is_constructor: bool,
    pub builtin: Option<Builtin>,
}

impl NativeSpec {
    pub const fn new(name: &'static str, length: u16, function: NativeFunction) -> NativeSpec {
        NativeSpec {
            name,
            entry: call::native_entry,
            function,
            length,
            is_constructor: false,
            builtin: None,
        }
    }

    /// Lets `new` call the function, which must then return an object.
    pub const fn constructor(self) -> NativeSpec {
        NativeSpec { is_constructor: true, ..self }
    }

    /// Tells the optimizer what the function does.
    pub const fn known_as(self, builtin: Builtin) -> NativeSpec {
        NativeSpec { builtin: Some(builtin), ..self }
    }
}

impl Vm {
    /// A function of the standard library.
    pub fn new_native(&mut self, spec: &'static NativeSpec) -> Object {
        let function = self.new_native_closure(spec, Value::UNDEFINED);
        function.cell().set_flag(flags::OBJECT_IS_BUILTIN);
        function
    }

    /// A native function that carries a value, as a bound function does.
    pub fn new_native_closure(&mut self, spec: &'static NativeSpec, data: Value) -> Object {
        if self.realm.common_shapes.native_function == ShapeId::NONE {
            self.realm.common_shapes.native_function =
                self.lazy_function_shape(Class::NativeFunction);
        }
        call::allocate_native(self, self.realm.common_shapes.native_function, spec, data)
    }

    /// A proxy that can be called, and does what `spec` says.
    pub(crate) fn new_callable_proxy(&mut self, spec: &'static NativeSpec) -> Object {
        let shape = self.root_shape(None, Class::CallableProxy, 0);
        call::allocate_native(self, shape, spec, Value::UNDEFINED)
    }

    /// `Function.prototype`, which has to exist before any other function can. It starts with no
    /// properties.
    pub fn new_function_prototype(
        &mut self,
        spec: &'static NativeSpec,
        prototype: Object,
    ) -> Object {
        let shape = self.root_shape(Some(prototype), Class::NativeFunction, 1);
        call::allocate_native(self, shape, spec, Value::UNDEFINED)
    }
}

impl Object {
    #[inline]
    pub(crate) fn native_realm(self) -> Option<RealmId> {
        (self.class() == Class::NativeFunction)
            .then(|| self.internal(REALM).as_int().map(RealmId))?
    }

    /// What [`Vm::new_native_closure`] was given.
    pub fn native_data(self) -> Value {
        self.internal(CONTEXT)
    }
}
