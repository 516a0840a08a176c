//! Closures and their contexts. A function's `length`, `name` and `prototype` are made only when
//! something asks for them, so that most closures are one small allocation.

use birdstrike_base::layout::storage::{CONTEXT_PARENT, CONTEXT_SLOTS};
use birdstrike_base::layout::{Class, ShapeId};
use birdstrike_bytecode::{CoroutineKind, FunctionKind};

use crate::heap::{Gc, Storage};
use crate::shape::Shape;
use crate::{Attributes, FunctionInfo, Intrinsic, Object, Property, PropertyKey, Value, Vm};

const SHARED: u32 = 0;
pub(super) const CONTEXT: u32 = 1;

impl Intrinsic {
    pub fn prototype_of_functions(kind: Option<CoroutineKind>) -> Intrinsic {
        match kind {
            None => Intrinsic::FunctionPrototype,
            Some(CoroutineKind::Generator) => Intrinsic::GeneratorFunctionPrototype,
            Some(CoroutineKind::Async) => Intrinsic::AsyncFunctionPrototype,
            Some(CoroutineKind::AsyncGenerator) => Intrinsic::AsyncGeneratorFunctionPrototype,
        }
    }
}

impl Vm {
    pub(super) fn lazy_function_shape(&mut self, class: Class) -> ShapeId {
        self.lazy_shape_with(Intrinsic::FunctionPrototype, class)
    }

    fn lazy_shape_with(&mut self, prototype: Intrinsic, class: Class) -> ShapeId {
        let prototype = self.intrinsic(prototype);
        let mut shape = Shape::root(Some(prototype), class, 1);
        shape.has_lazy_properties = true;
        self.shapes.insert(&mut self.heap, shape)
    }

    /// The shape of a new closure.
    #[inline]
    pub fn closure_shape(&mut self) -> ShapeId {
        if self.realm.common_shapes.closure == ShapeId::NONE {
            self.realm.common_shapes.closure = self.lazy_function_shape(Class::Closure);
        }
        self.realm.common_shapes.closure
    }

    fn coroutine_shape(&mut self, function: &FunctionInfo) -> ShapeId {
        if function.closure_shape.get() == ShapeId::NONE {
            let prototype = Intrinsic::prototype_of_functions(function.code.coroutine);
            function.closure_shape.set(self.lazy_shape_with(prototype, Class::Closure));
        }
        function.closure_shape.get()
    }

    pub fn new_closure(&mut self, function: Gc<FunctionInfo>, context: Value) -> Object {
        let shape = match function.code.coroutine {
            None => self.closure_shape(),
            Some(_) => self.coroutine_shape(&function),
        };
        let closure = Object::allocate_as(self, Class::Closure, shape, &[]);
        closure.set_internal(SHARED, function.into());
        closure.set_internal(CONTEXT, context);
        function.closures.set(function.closures.get().saturating_add(1));
        closure
    }

    pub fn new_context(&mut self, parent: Value, size: u32) -> Value {
        Storage::new(&mut self.heap, CONTEXT_SLOTS + size, [parent], Value::UNDEFINED).into()
    }

    pub fn clone_context(&mut self, context: Value) -> Value {
        let context = context_at(context, 0);
        Storage::new(&mut self.heap, context.capacity(), context.iter(), Value::UNDEFINED).into()
    }

    pub(crate) fn is_lazy_function_key(&self, key: PropertyKey) -> bool {
        [self.names.length, self.names.name, self.names.prototype].contains(&key)
    }
}

#[inline]
pub(crate) fn context_at(context: Value, depth: u16) -> Storage {
    let storage = |value| Storage::of(value).expect("the register holds a context");
    (0..depth).fold(storage(context), |context, _| storage(context.get(CONTEXT_PARENT)))
}

impl Object {
    /// The bytecode function, if this is a closure.
    #[inline]
    pub fn function_info(self) -> Option<Gc<FunctionInfo>> {
        self.closure_parts().map(|(function, _)| function)
    }

    pub fn is_constructor(self) -> bool {
        self.function_info().is_some_and(|function| function.is_constructor())
            || self.native_spec().is_some_and(|spec| spec.is_constructor)
    }

    /// The name that a function was made with.
    pub fn function_name(self) -> Option<String> {
        let name = self.function_info().map(|function| function.code.name.clone());
        name.or_else(|| self.native_spec().map(|spec| spec.name.to_owned()))
    }

    pub(crate) fn make_function_properties(self, vm: &mut Vm) {
        let info = self.function_info();
        let length =
            info.map(|info| info.code.length).or(self.native_spec().map(|spec| spec.length));
        let name = vm.intern_text(&self.function_name().unwrap_or_default());
        self.set_shape(vm.root_shape(self.prototype(vm), self.class(), 1));
        let length = Value::int(length.unwrap_or(0).into());
        self.add_named(vm, vm.names.length, Property::data(length, Attributes::CONFIGURABLE));
        self.add_named(vm, vm.names.name, Property::data(name.into(), Attributes::CONFIGURABLE));
        let Some(info) = info else { return };
        let instances = match info.code.coroutine {
            Some(CoroutineKind::Generator) => Some(Intrinsic::GeneratorPrototype),
            Some(CoroutineKind::AsyncGenerator) => Some(Intrinsic::AsyncGeneratorPrototype),
            _ => None,
        };
        if let Some(parent) =
            instances.map(|parent| vm.in_realm(info.realm, |vm| vm.intrinsic(parent)))
        {
            let prototype = vm.new_object_of(Class::Object, Some(parent)).into();
            self.add_named(vm, vm.names.prototype, Property::data(prototype, Attributes::WRITABLE));
        } else if info.is_constructor() && info.code.kind == FunctionKind::Normal {
            let prototype = vm.in_realm(info.realm, Vm::new_object);
            prototype.add_named(
                vm,
                vm.names.constructor,
                Property::data(self.into(), Attributes::HIDDEN),
            );
            self.add_named(
                vm,
                vm.names.prototype,
                Property::data(prototype.into(), Attributes::WRITABLE),
            );
            // A constructor is often also a namespace. Factories make a few closures that are.
            const MAX_WATCHED_CLOSURES: u32 = 32;
            if info.closures.get() <= MAX_WATCHED_CLOSURES {
                self.become_watched(vm);
            }
        }
    }
}
