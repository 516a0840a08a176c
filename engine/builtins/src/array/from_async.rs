//! `Array.fromAsync`. The standard writes it as an async function; each `await` of that is a
//! [`Stage`] here.

use std::cell::Cell;

use birdstrike_runtime::heap::{Field, Gc, PointerFree, Trace};
use birdstrike_runtime::{Call, IteratorRecord, JsResult, Object, Settlement, Value, Vm};

use super::{create, create_empty, subclass_of};
use crate::iterator::asynchronous::promising;
use crate::list::{ArrayLike, Receiver, define_element, set_length};
use crate::operations::{index_value, optional, require_function};

/// What the awaited value is.
#[derive(Clone, Copy, Trace, PointerFree)]
enum Stage {
    IteratorResult,
    Element,
    Mapped,
    /// The result of closing the iterator after an error.
    Closing,
}

#[derive(Trace)]
struct Collection {
    promise: Object,
    result: Object,
    /// Without one, `items` is read as an array of `length` elements.
    iterator: Option<IteratorRecord>,
    items: Value,
    length: u64,
    mapper: Option<Value>,
    this: Value,
    index: Cell<u64>,
    stage: Cell<Stage>,
    error: Field<Value>,
}

pub fn from_async(vm: &mut Vm, call: Call) -> JsResult<Value> {
    promising(vm, |vm, promise| {
        let mapper = optional(call, 1).map(|mapper| require_function(vm, mapper)).transpose()?;
        let (mut items, constructor) = (call.argument(0), subclass_of(vm, call.this));
        let async_method = vm.get_method(items, vm.symbols.async_iterator)?;
        let method = match async_method {
            Some(method) => Some(method),
            None => vm.get_method(items, vm.symbols.iterator)?,
        };
        let (mut iterator, mut length) = (None, 0);
        let result = match method {
            Some(method) => {
                let result = create_empty(vm, constructor)?;
                let record = vm.get_iterator_from_method(items, method)?;
                iterator = Some(match async_method {
                    Some(_) => record,
                    None => vm.new_async_from_sync_iterator(record)?,
                });
                result
            }
            None => {
                let list = ArrayLike::list(vm, items)?;
                (items, length) = (list.object.into(), list.length);
                create(vm, constructor, length)?
            }
        };
        let collection = Collection {
            promise,
            result,
            iterator,
            items,
            length,
            mapper,
            this: call.argument(2),
            index: Cell::new(0),
            stage: Cell::new(Stage::Element),
            error: Field::new(Value::UNDEFINED),
        };
        let collection = Gc::new(&mut vm.heap, collection);
        request(vm, collection)
    })
}

fn wait(vm: &mut Vm, collection: Gc<Collection>, stage: Stage, value: Value) -> JsResult<()> {
    collection.stage.set(stage);
    vm.await_value(value, resume, collection.into())
}

/// Asks for the next element.
fn request(vm: &mut Vm, collection: Gc<Collection>) -> JsResult<()> {
    if let Some(IteratorRecord { iterator, next }) = collection.iterator {
        let result = vm.call(next, iterator.into(), &[])?;
        return wait(vm, collection, Stage::IteratorResult, result);
    }
    if collection.index.get() == collection.length {
        return finish(vm, collection);
    }
    let key = vm.index_key(collection.index.get());
    let element = vm.get(collection.items, key)?;
    wait(vm, collection, Stage::Element, element)
}

fn finish(vm: &mut Vm, collection: Gc<Collection>) -> JsResult<()> {
    set_length(vm, collection.result, collection.index.get())?;
    vm.resolve_promise(collection.promise, collection.result.into())
}

fn resume(vm: &mut Vm, data: Value, settlement: Settlement) -> JsResult<()> {
    let collection = Gc::<Collection>::of(data).expect("the job has its collection");
    let awaited = match collection.stage.get() {
        Stage::Closing => Err(vm.throw(collection.error.get())),
        _ => settlement.map_err(|reason| vm.throw(reason)),
    };
    let progress = match collection.stage.get() {
        Stage::IteratorResult | Stage::Closing => {
            awaited.and_then(|result| match vm.iterator_result_value(result)? {
                Some(value) => take(vm, collection, Ok(value), collection.mapper),
                None => finish(vm, collection),
            })
        }
        Stage::Element => take(vm, collection, awaited, collection.mapper),
        Stage::Mapped => take(vm, collection, awaited, None),
    };
    progress.or_else(|throw| vm.complete_promise(collection.promise, Err(throw)))
}

/// Maps a value, or else stores it and asks for the next. A failure closes the iterator.
fn take(
    vm: &mut Vm,
    collection: Gc<Collection>,
    value: JsResult<Value>,
    mapper: Option<Value>,
) -> JsResult<()> {
    let index = collection.index.get();
    let taken = value.and_then(|value| match mapper {
        Some(mapper) => {
            let mapped = vm.call(mapper, collection.this, &[value, index_value(index)])?;
            wait(vm, collection, Stage::Mapped, mapped)
        }
        None => define_element(vm, collection.result, index, value),
    });
    match (taken, collection.iterator) {
        (Ok(()), _) if mapper.is_some() => Ok(()),
        (Ok(()), _) => {
            collection.index.set(index + 1);
            request(vm, collection)
        }
        (Err(_), Some(record)) => close(vm, collection, record.iterator.into()),
        (Err(throw), None) => Err(throw),
    }
}

/// The standard's AsyncIteratorClose while an exception is pending, which wins over a new one.
fn close(vm: &mut Vm, collection: Gc<Collection>, iterator: Value) -> JsResult<()> {
    collection.error.set(vm.catch()?);
    let is_waiting = vm.get_method(iterator, vm.names.r#return).and_then(|method| {
        let Some(method) = method else { return Ok(Value::FALSE) };
        let result = vm.call(method, iterator, &[])?;
        wait(vm, collection, Stage::Closing, result).map(|()| Value::TRUE)
    });
    match vm.settlement_of(is_waiting)? {
        Ok(Value::TRUE) => Ok(()),
        _ => Err(vm.throw(collection.error.get())),
    }
}
