//! `Iterator`, and the prototypes that all iterators share.

pub mod asynchronous;
mod concat;
mod consumers;
pub mod helper;
mod lazy;
mod zip;

use birdstrike_base::layout::Class;
use birdstrike_runtime::heap::Trace;
use birdstrike_runtime::{
    Call, InternalSlots, Intrinsic, IteratorRecord, JsResult, NativeSpec, PropertyKey, Value, Vm,
};

use crate::declare::{ClassSpec, Member, method};
use crate::operations::{require_new, require_object};

/// The `next` method of a builtin iterator, from its `NativeStep`.
macro_rules! next {
    ($step:expr) => {
        $crate::declare::Member::Custom("next", |vm| {
            $crate::declare::hidden(vm.new_iterator_next($step))
        })
    };
}
pub(crate) use next;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Iterator", 0, constructor),
    (Intrinsic::Iterator, Intrinsic::IteratorPrototype),
)
.statics(&[
    method("concat", 0, concat::concat),
    method("from", 1, from),
    method("zip", 1, zip::zip),
    method("zipKeyed", 1, zip::zip_keyed),
])
.members(MEMBERS);

static MEMBERS: &[Member] = &[
    Member::Accessor(
        NativeSpec::new("get constructor", 0, |vm, _| Ok(vm.intrinsic(Intrinsic::Iterator).into())),
        Some(NativeSpec::new("set constructor", 1, |vm, call| {
            set_on_instance(vm, call, vm.names.constructor)
        })),
    ),
    method("chunks", 1, lazy::chunks),
    method("drop", 1, lazy::drop),
    method("every", 1, consumers::every),
    method("filter", 1, lazy::filter),
    method("find", 1, consumers::find),
    method("flatMap", 1, lazy::flat_map),
    method("forEach", 1, consumers::for_each),
    method("includes", 1, consumers::includes),
    method("map", 1, lazy::map),
    method("reduce", 1, consumers::reduce),
    method("some", 1, consumers::some),
    method("take", 1, lazy::take),
    method("toArray", 0, consumers::to_array),
    method("windows", 1, lazy::windows),
    method("[Symbol.dispose]", 0, dispose),
    method("[Symbol.iterator]", 0, |_, call| Ok(call.this)),
    Member::Accessor(
        NativeSpec::new("get [Symbol.toStringTag]", 0, |vm, _| {
            Ok(vm.intern_text("Iterator").into())
        }),
        Some(NativeSpec::new("set [Symbol.toStringTag]", 1, |vm, call| {
            set_on_instance(vm, call, vm.symbols.to_string_tag)
        })),
    ),
];

/// Of `%WrapForValidIteratorPrototype%`.
pub static WRAPPER_MEMBERS: &[Member] = &[
    method("next", 0, |vm, call| {
        let IteratorRecord { iterator, next } = vm.require_slots::<Wrapper>(call.this)?.0;
        vm.call(next, iterator.into(), &[])
    }),
    method("return", 0, |vm, call| {
        let iterator = vm.require_slots::<Wrapper>(call.this)?.0.iterator.into();
        let result = call_return(vm, iterator)?;
        Ok(result.unwrap_or_else(|| vm.new_iterator_result(Value::UNDEFINED, true).into()))
    }),
];

#[derive(Trace)]
struct Wrapper(IteratorRecord);

impl InternalSlots for Wrapper {
    const NAME: &'static str = "Iterator Wrapper";

    fn observable(&self) -> Vec<Value> {
        vec![self.0.iterator.into(), self.0.next]
    }
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = require_new(vm, call)?;
    if new_target == call.callee {
        return Err(vm.type_error("Iterator is abstract: construct a subclass"));
    }
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::IteratorPrototype)?;
    Ok(vm.new_object_of(Class::Object, Some(prototype)).into())
}

fn from(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let source = call.argument(0);
    if source.as_string().is_none() {
        require_object(vm, source)?;
    }
    let record = get_iterator_flattenable(vm, source)?;
    let (standard, mut link) = (vm.intrinsic(Intrinsic::IteratorPrototype), record.iterator);
    while let Some(prototype) = link.get_prototype_of(vm)? {
        if prototype == standard {
            return Ok(record.iterator.into());
        }
        link = prototype;
        vm.step()?;
    }
    let prototype = vm.intrinsic(Intrinsic::WrapForValidIteratorPrototype);
    Ok(vm.new_object_with(prototype, Wrapper(record)).into())
}

/// The standard's GetIteratorFlattenable, for a value that the caller has allowed.
fn get_iterator_flattenable(vm: &mut Vm, source: Value) -> JsResult<IteratorRecord> {
    match vm.get_method(source, vm.symbols.iterator)? {
        Some(method) => vm.get_iterator_from_method(source, method),
        None => require_object(vm, source).and_then(|iterator| vm.get_iterator_direct(iterator)),
    }
}

/// The result of the iterator's `return`, if it has one.
fn call_return(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
    let method = vm.get_method(iterator, vm.names.r#return)?;
    method.map(|method| vm.call(method, iterator, &[])).transpose()
}

fn dispose(vm: &mut Vm, call: Call) -> JsResult<Value> {
    call_return(vm, call.this).map(|_| Value::UNDEFINED)
}

/// The standard's SetterThatIgnoresPrototypeProperties.
fn set_on_instance(vm: &mut Vm, call: Call, key: PropertyKey) -> JsResult<Value> {
    let object = require_object(vm, call.this)?;
    if object == vm.intrinsic(Intrinsic::IteratorPrototype) {
        return Err(vm.type_error(&format!("Cannot set property '{}'", key.to_text())));
    }
    if object.has_own_property(vm, key)? {
        vm.set(call.this, key, call.argument(0), true)?;
    } else {
        vm.create_data_property(object, key, call.argument(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// The iterator that `this` is, after `validate` has read the arguments. If that throws, the
/// iterator is closed, and its `next` is never read.
fn this_iterator<T>(
    vm: &mut Vm,
    call: Call,
    validate: impl FnOnce(&mut Vm) -> JsResult<T>,
) -> JsResult<(IteratorRecord, T)> {
    let iterator = require_object(vm, call.this)?;
    let arguments = validate(vm);
    let unread = IteratorRecord { iterator, next: Value::UNDEFINED };
    let arguments = unread.close_if_abrupt(vm, arguments)?;
    Ok((vm.get_iterator_direct(iterator)?, arguments))
}
