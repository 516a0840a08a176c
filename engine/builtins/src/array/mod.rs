//! `Array`. The methods with a [`Receiver`] serve typed arrays too.

pub mod callbacks;
mod copy;
pub mod join;
pub mod mutate;
pub mod search;
pub mod sort;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Object, Value, Vm};

use crate::declare::{ClassSpec, Member, hidden, known, method, unsupported};
use crate::list::{ArrayLike, Receiver, define_element, for_each_iterated, set_length};
use crate::operations::{
    as_constructor, construct, index_value, of_class, optional, require_function,
    species_constructor,
};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Array", 1, constructor).known_as(Builtin::ArrayConstructor),
    (Intrinsic::Array, Intrinsic::ArrayPrototype),
)
.exotic(|vm, parent| vm.new_holey_array(0, Some(parent)).expect("an empty array fits"))
.statics(STATICS)
.members(MEMBERS);

static STATICS: &[Member] = &[
    method("from", 1, from),
    unsupported!("Array", "fromAsync", 1),
    known("isArray", 1, is_array, Builtin::ArrayIsArray),
    method("of", 0, of),
];

static MEMBERS: &[Member] = &[
    method("at", 1, search::at::<ArrayLike>),
    method("concat", 1, copy::concat),
    method("copyWithin", 2, mutate::copy_within::<ArrayLike>),
    unsupported!("Array.prototype", "entries", 0),
    method("every", 1, callbacks::every::<ArrayLike>),
    method("fill", 1, mutate::fill),
    method("filter", 1, callbacks::filter),
    method("find", 1, callbacks::find::<ArrayLike>),
    method("findIndex", 1, callbacks::find_index::<ArrayLike>),
    method("findLast", 1, callbacks::find_last::<ArrayLike>),
    method("findLastIndex", 1, callbacks::find_last_index::<ArrayLike>),
    method("flat", 0, copy::flat),
    method("flatMap", 1, copy::flat_map),
    method("forEach", 1, callbacks::for_each::<ArrayLike>),
    method("includes", 1, search::includes::<ArrayLike>),
    method("indexOf", 1, search::index_of::<ArrayLike>),
    method("join", 1, join::join::<ArrayLike>),
    unsupported!("Array.prototype", "keys", 0),
    method("lastIndexOf", 1, search::last_index_of::<ArrayLike>),
    method("map", 1, callbacks::map),
    known("pop", 0, mutate::pop, Builtin::ArrayPop),
    known("push", 1, mutate::push, Builtin::ArrayPush),
    method("reduce", 1, callbacks::reduce::<ArrayLike>),
    method("reduceRight", 1, callbacks::reduce_right::<ArrayLike>),
    method("reverse", 0, mutate::reverse::<ArrayLike>),
    method("shift", 0, mutate::shift),
    method("slice", 2, copy::slice),
    method("some", 1, callbacks::some::<ArrayLike>),
    method("sort", 1, sort::sort),
    method("splice", 2, mutate::splice),
    method("toLocaleString", 0, join::to_locale_string::<ArrayLike>),
    method("toReversed", 0, copy::to_reversed),
    method("toSorted", 1, sort::to_sorted),
    method("toSpliced", 2, copy::to_spliced),
    Member::Custom("toString", |vm| hidden(vm.intrinsic(Intrinsic::ArrayToString))),
    method("unshift", 1, mutate::unshift),
    unsupported!("Array.prototype", "values", 0),
    method("with", 2, copy::with),
];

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

/// The constructor that the standard's ArraySpeciesCreate calls, unless that is `Array`.
fn species(vm: &mut Vm, original: Object) -> JsResult<Option<Object>> {
    if original.class() != Class::Array {
        return Ok(None);
    }
    Ok(species_constructor(vm, original)?.filter(|&species| is_subclass(vm, species)))
}

fn is_subclass(vm: &Vm, constructor: Object) -> bool {
    vm.installed_intrinsic(Intrinsic::Array) != Some(constructor)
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
    let constructor = as_constructor(call.this).filter(|&this| is_subclass(vm, this));
    let map = mapper(vm, call)?;
    let add = |vm: &mut Vm, result, index, value| {
        let value = map(vm, index, value)?;
        define_element(vm, result, index, value)
    };
    let (result, length);
    if let Some(items) = vm.try_iterable_as_array_like(call.argument(0))? {
        result = match constructor {
            Some(constructor) => construct(vm, constructor, &[])?,
            None => vm.new_array(&[]),
        };
        length =
            for_each_iterated(vm, items.into(), |vm, index, value| add(vm, result, index, value))?;
    } else {
        let list = ArrayLike::list(vm, call.argument(0))?;
        (result, length) = (create(vm, constructor, list.length)?, list.length);
        for index in 0..length {
            let value = list.get(vm, index)?;
            add(vm, result, index, value)?;
        }
    }
    set_length(vm, result, length)?;
    Ok(result.into())
}

fn is_array(_: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(of_class(call.argument(0), Class::Array).is_some().into())
}

fn of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let constructor = as_constructor(call.this).filter(|&this| is_subclass(vm, this));
    let length = call.arguments.len() as u64;
    let result = create(vm, constructor, length)?;
    for (index, &item) in (0..).zip(call.arguments) {
        define_element(vm, result, index, item)?;
    }
    set_length(vm, result, length)?;
    Ok(result.into())
}
