//! The runtime's view of the standard library, which is installed piece by piece on first use.

use crate::{Attributes, JsResult, JsString, Object, Property, PropertyKey, Units, Value, Vm};

macro_rules! intrinsics {
    ($($name:ident)*) => {
        /// An object of the standard library that exists once in each engine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Intrinsic {
            $($name,)*
        }

        impl Intrinsic {
            pub(crate) const COUNT: usize = [$(Intrinsic::$name,)*].len();
        }
    };
}

intrinsics! {
    Object ObjectPrototype Function FunctionPrototype ThrowTypeError Array ArrayPrototype
    Boolean BooleanPrototype Number NumberPrototype String StringPrototype Date DatePrototype
    Error ErrorPrototype EvalError EvalErrorPrototype RangeError RangeErrorPrototype
    ReferenceError ReferenceErrorPrototype SyntaxError SyntaxErrorPrototype
    TypeError TypeErrorPrototype UriError UriErrorPrototype
    ArrayBuffer ArrayBufferPrototype DataView DataViewPrototype TypedArray TypedArrayPrototype
    Int8Array Int8ArrayPrototype Uint8Array Uint8ArrayPrototype
    Uint8ClampedArray Uint8ClampedArrayPrototype Int16Array Int16ArrayPrototype
    Uint16Array Uint16ArrayPrototype Int32Array Int32ArrayPrototype Uint32Array Uint32ArrayPrototype
    Float32Array Float32ArrayPrototype Float64Array Float64ArrayPrototype
    Symbol SymbolPrototype BigInt BigIntPrototype Proxy Map MapPrototype MapIteratorPrototype
    Set SetPrototype SetIteratorPrototype WeakMap WeakMapPrototype WeakSet WeakSetPrototype
    WeakRef WeakRefPrototype FinalizationRegistry FinalizationRegistryPrototype
    SharedArrayBuffer SharedArrayBufferPrototype Atomics AtomicsWaiters Float16Array Float16ArrayPrototype
    BigInt64Array BigInt64ArrayPrototype BigUint64Array BigUint64ArrayPrototype
    AggregateError AggregateErrorPrototype SuppressedError SuppressedErrorPrototype
    Iterator IteratorPrototype IteratorHelperPrototype WrapForValidIteratorPrototype
    AsyncIteratorPrototype AsyncFromSyncIteratorPrototype
    ArrayValues ArrayIteratorPrototype StringIteratorPrototype Promise PromisePrototype
    RegExp RegExpPrototype RegExpState RegExpStringIteratorPrototype
    DisposableStack DisposableStackPrototype AsyncDisposableStack AsyncDisposableStackPrototype
    GeneratorFunction GeneratorFunctionPrototype GeneratorPrototype
    AsyncFunction AsyncFunctionPrototype Eval ParseJson
    AsyncGeneratorFunction AsyncGeneratorFunctionPrototype AsyncGeneratorPrototype
    ArrayToString Json Math ParseFloat ParseInt Reflect
}

/// A property of the global object that is made when a program first asks for it.
pub struct LazyGlobal {
    pub name: &'static str,
    pub attributes: Attributes,
    pub make: fn(&mut Vm) -> Value,
}

pub struct Library {
    /// Makes an intrinsic. It must pass the object to [`Vm::set_intrinsic`] before it asks for
    /// any other that may need this one.
    pub install: fn(&mut Vm, Intrinsic),
    /// The standard's RegExpCreate, which takes the source and the flags.
    pub new_regexp: fn(&mut Vm, Value, Value) -> JsResult<Object>,
    pub globals: Vec<&'static LazyGlobal>,
}

impl Vm {
    #[inline]
    pub fn intrinsic(&mut self, intrinsic: Intrinsic) -> Object {
        if self.installed_intrinsic(intrinsic).is_none() {
            (self.library.install)(self, intrinsic);
        }
        self.installed_intrinsic(intrinsic).expect("the library installs what it is asked for")
    }

    /// The intrinsic, if anything has needed it yet.
    #[inline]
    pub fn installed_intrinsic(&self, intrinsic: Intrinsic) -> Option<Object> {
        self.realm.intrinsics[intrinsic as usize]
    }

    pub fn set_intrinsic(&mut self, intrinsic: Intrinsic, object: Object) {
        self.realm.intrinsics[intrinsic as usize] = Some(object);
    }

    /// Like [`Vm::set_intrinsic`], for one that the engine's own objects or primitives inherit from.
    ///
    /// Becoming a prototype moves an object's elements, and may break a watch. That must not wait
    /// for the first heir: optimized code takes it that an allocation changes no other object.
    pub fn set_intrinsic_prototype(&mut self, intrinsic: Intrinsic, prototype: Object) {
        self.set_intrinsic(intrinsic, prototype);
        prototype.become_prototype(self);
    }

    /// What a regular expression literal gives.
    pub fn new_regexp(&mut self, source: JsString, flags: JsString) -> JsResult<Value> {
        (self.library.new_regexp)(self, source.into(), flags.into()).map(Value::from)
    }

    /// Installs the lazy global with this key, or all that are left.
    pub(crate) fn install_lazy_globals(&mut self, key: Option<PropertyKey>) {
        let is_wanted = |global: &&LazyGlobal| key.is_none_or(|key| spells(key, global.name));
        while let Some(position) = self.realm.lazy_globals.iter().position(is_wanted) {
            let global = self.realm.lazy_globals.remove(position);
            let (key, value) = (self.key(global.name), (global.make)(self));
            self.global_object().add_named(self, key, Property::data(value, global.attributes));
            self.realm.library_keys.push(key);
        }
    }
}

fn spells(key: PropertyKey, name: &str) -> bool {
    key.as_name().is_some_and(|key| key.flat_units() == Units::Latin1(name.as_bytes()))
}
