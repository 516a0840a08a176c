//! `Array`. The methods with a [`Receiver`] serve typed arrays too.

pub mod callbacks;
mod copy;
mod from_async;
pub mod iterate;
pub mod join;
mod loops;
pub mod mutate;
pub mod search;
pub mod sort;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{
    Attributes, Call, Intrinsic, IterationKind, JsResult, NativeSpec, Object, Property, Protector,
    Value, Vm,
};

use crate::declare::{self, ClassSpec, Member, hidden, known, method};
use crate::list::{ArrayLike, Receiver, define_element, set_length};
use crate::operations::{
    as_constructor, construct, index_value, optional, require_constructor, require_function,
};

use loops::looping;

static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Array", 1, constructor).known_as(Builtin::ArrayConstructor),
    (Intrinsic::Array, Intrinsic::ArrayPrototype),
)
.exotic(|vm, parent| vm.new_holey_array(0, Some(parent)).expect("an empty array fits"))
.statics(STATICS)
.members(MEMBERS);

static STATICS: &[Member] = &[
    method("from", 1, from),
    method("fromAsync", 1, from_async::from_async),
    known("isArray", 1, is_array, Builtin::ArrayIsArray),
    method("of", 0, of),
    declare::species(),
];

static MEMBERS: &[Member] = &[
    method("at", 1, search::at::<ArrayLike>),
    method("concat", 1, copy::concat),
    method("copyWithin", 2, mutate::copy_within::<ArrayLike>),
    method("entries", 0, |vm, call| iterate::iterator(vm, call, IterationKind::Entries)),
    looping!(EVERY),
    method("fill", 1, mutate::fill),
    looping!(FILTER),
    looping!(FIND),
    looping!(FIND_INDEX),
    looping!(FIND_LAST),
    looping!(FIND_LAST_INDEX),
    method("flat", 0, copy::flat),
    method("flatMap", 1, copy::flat_map),
    looping!(FOR_EACH),
    method("includes", 1, search::includes::<ArrayLike>),
    method("indexOf", 1, search::index_of::<ArrayLike>),
    method("join", 1, join::join::<ArrayLike>),
    method("keys", 0, |vm, call| iterate::iterator(vm, call, IterationKind::Keys)),
    method("lastIndexOf", 1, search::last_index_of::<ArrayLike>),
    looping!(MAP),
    known("pop", 0, mutate::pop, Builtin::ArrayPop),
    known("push", 1, mutate::push, Builtin::ArrayPush),
    looping!(REDUCE),
    looping!(REDUCE_RIGHT),
    method("reverse", 0, mutate::reverse::<ArrayLike>),
    method("shift", 0, mutate::shift),
    method("slice", 2, copy::slice),
    looping!(SOME),
    method("sort", 1, sort::sort),
    method("splice", 2, mutate::splice),
    method("toLocaleString", 0, join::to_locale_string::<ArrayLike>),
    method("toReversed", 0, copy::to_reversed),
    method("toSorted", 1, sort::to_sorted),
    method("toSpliced", 2, copy::to_spliced),
    Member::Custom("toString", |vm| hidden(vm.intrinsic(Intrinsic::ArrayToString))),
    method("unshift", 1, mutate::unshift),
    Member::Custom("values", |vm| hidden(vm.intrinsic(Intrinsic::ArrayValues))),
    method("with", 2, copy::with),
    Member::Alias("[Symbol.iterator]", "values"),
    Member::Custom("[Symbol.unscopables]", unscopables),
];

/// Typed arrays and `arguments` lead to the iterators' prototype too. It is made here, so that no
/// program can change it before it is protected.
pub fn install(vm: &mut Vm) {
    CLASS.install(vm);
    crate::declare::install_prototype(
        vm,
        Intrinsic::ArrayIteratorPrototype,
        Intrinsic::IteratorPrototype,
        iterate::ITERATOR_MEMBERS,
    );
    let iteration = [
        (Intrinsic::ArrayPrototype, vm.symbols.iterator),
        (Intrinsic::ArrayIteratorPrototype, vm.names.next),
        (Intrinsic::ArrayIteratorPrototype, vm.names.r#return),
    ];
    vm.protect(Protector::ArrayIteration, &iteration);
    let species = [
        (Intrinsic::ArrayPrototype, vm.names.constructor),
        (Intrinsic::ArrayPrototype, vm.symbols.is_concat_spreadable),
        (Intrinsic::Array, vm.symbols.species),
    ];
    vm.protect(Protector::ArraySpecies, &species);
}

/// The methods that came after `with`, which must not hide a program's variables.
fn unscopables(vm: &mut Vm) -> Property {
    let names = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap \
                 includes keys toReversed toSorted toSpliced values";
    let list = vm.new_object_of(Class::Object, None);
    for name in names.split(' ') {
        let key = vm.key(name);
        list.add_named(vm, key, Property::data(Value::TRUE, Attributes::DEFAULT));
    }
    Property::data(list.into(), Attributes::CONFIGURABLE)
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let subclass = call.new_target.filter(|&target| target != call.callee);
    let prototype = subclass
        .map(|target| vm.prototype_from_constructor(target, Intrinsic::ArrayPrototype))
        .transpose()?;
    if let [length] = call.arguments
        && let Some(length) = length.as_number()
    {
        let length = array_length(vm, length)?;
        return vm.new_holey_array(length, prototype).map(Value::from);
    }
    if prototype.is_none() {
        return Ok(vm.new_array(call.arguments).into());
    }
    let array = vm.new_holey_array(0, prototype)?;
    call.arguments.iter().for_each(|&item| array.push(vm, item));
    Ok(array.into())
}

fn array_length(vm: &mut Vm, length: f64) -> JsResult<u32> {
    if f64::from(length as u32) != length {
        return Err(vm.range_error("Invalid array length"));
    }
    Ok(length as u32)
}

/// The object in which a method builds a result of this length.
///
/// With no constructor it is an array that starts empty, so that it stays packed as it fills. The
/// caller sets its final length.
fn create(vm: &mut Vm, constructor: Option<Object>, length: u64) -> JsResult<Object> {
    match constructor {
        Some(constructor) => construct(vm, constructor, &[index_value(length)]),
        None => array_length(vm, length as f64).map(|_| vm.new_array(&[])),
    }
}

/// Like [`create`], for a result that will have every element.
fn create_filled(vm: &mut Vm, constructor: Option<Object>, length: u64) -> JsResult<Object> {
    let result = create(vm, constructor, length)?;
    if constructor.is_none() {
        vm.check_list_length(length as usize)?;
    }
    Ok(result)
}

/// Like [`create`], for a result whose length is not known yet.
fn create_empty(vm: &mut Vm, constructor: Option<Object>) -> JsResult<Object> {
    match constructor {
        Some(constructor) => construct(vm, constructor, &[]),
        None => Ok(vm.new_array(&[])),
    }
}

/// The constructor that the standard's ArraySpeciesCreate calls, unless that is `Array`.
fn species(vm: &mut Vm, original: Object) -> JsResult<Option<Object>> {
    if vm.is_protected(Protector::ArraySpecies, original) || !vm.is_array(original.into())? {
        return Ok(None);
    }
    let mut species = vm.get(original.into(), vm.names.constructor)?;
    if let Some(constructor) = species.as_object() {
        let builtin = constructor.native_spec().and_then(|spec| spec.builtin);
        if builtin == Some(Builtin::ArrayConstructor) && subclass_of(vm, species).is_some() {
            // It is the `Array` of another realm.
            return Ok(None);
        }
        species = vm.get(species, vm.symbols.species)?;
        if species == Value::NULL {
            return Ok(None);
        }
    }
    if !species.is_undefined() {
        require_constructor(vm, species)?;
    }
    Ok(subclass_of(vm, species))
}

/// The value as a constructor other than `Array`.
fn subclass_of(vm: &Vm, value: Value) -> Option<Object> {
    as_constructor(value).filter(|&value| vm.installed_intrinsic(Intrinsic::Array) != Some(value))
}

/// The standard's ArraySpeciesCreate, by way of [`create`].
fn species_create(vm: &mut Vm, original: Object, length: u64) -> JsResult<Object> {
    let species = species(vm, original)?;
    create(vm, species, length)
}

/// The mapping that `from` takes as its second and third arguments.
pub fn mapper(
    vm: &mut Vm,
    call: Call,
) -> JsResult<impl Fn(&mut Vm, u64, Value) -> JsResult<Value> + use<>> {
    let function = optional(call, 1).map(|function| require_function(vm, function)).transpose()?;
    let this = call.argument(2);
    Ok(move |vm: &mut Vm, index, value| {
        function.map_or(Ok(value), |function| vm.call(function, this, &[value, index_value(index)]))
    })
}

fn from(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = subclass_of(vm, call.this);
    let map = mapper(vm, call)?;
    let add = |vm: &mut Vm, result, index, value| {
        let value = map(vm, index, value)?;
        define_element(vm, result, index, value)
    };
    let items = call.argument(0);
    if constructor.is_none()
        && optional(call, 1).is_none()
        && vm.as_plainly_iterable(items).is_some()
    {
        let values = vm.iterable_to_list(items)?;
        return Ok(vm.new_array(&values.as_slice()).into());
    }
    let (result, mut length);
    if let Some(method) = vm.get_method(items, vm.symbols.iterator)? {
        (result, length) = (create_empty(vm, constructor)?, 0);
        vm.get_iterator_from_method(items, method)?.for_each(vm, |vm, value| {
            length += 1;
            vm.check_list_length(length as usize)?;
            add(vm, result, length - 1, value)
        })?;
    } else {
        let list = ArrayLike::list(vm, items)?;
        (result, length) = (create_filled(vm, constructor, list.length)?, list.length);
        for index in 0..length {
            let value = list.get(vm, index)?;
            add(vm, result, index, value)?;
        }
    }
    set_length(vm, result, length)?;
    Ok(result.into())
}

fn is_array(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.is_array(call.argument(0)).map(Value::from)
}

fn of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = subclass_of(vm, call.this);
    let length = call.arguments.len() as u64;
    let result = create(vm, constructor, length)?;
    for (index, &item) in (0..).zip(call.arguments) {
        define_element(vm, result, index, item)?;
    }
    set_length(vm, result, length)?;
    Ok(result.into())
}
