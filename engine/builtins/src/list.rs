//! Array-like objects, as the methods of arrays and typed arrays see them.
//!
//! An access counts a step, and so may collect garbage, unless the element is in dense or typed
//! storage. So a loop over a length that takes no memory still ends with the step budget.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{JsResult, Object, Value, Vm};

use crate::operations::{index_value, require_class};

/// An object, and its length when the method began.
#[derive(Clone, Copy)]
pub struct List {
    pub object: Object,
    pub length: u64,
    /// Whether an element that is absent counts as `undefined`, as it does for the methods of a
    /// typed array that shrinks on the way.
    has_no_holes: bool,
}

/// How a method that arrays and typed arrays share gets its list from `this`.
pub trait Receiver {
    fn list(vm: &mut Vm, this: Value) -> JsResult<List>;
}

/// Any object, with its `length` property.
pub struct ArrayLike;

impl Receiver for ArrayLike {
    fn list(vm: &mut Vm, this: Value) -> JsResult<List> {
        let object = vm.to_object(this)?;
        Ok(List::new(object, vm.length_of_array_like(object)?))
    }
}

/// Only a typed array that is in bounds, with its true length.
pub struct Typed;

impl Receiver for Typed {
    fn list(vm: &mut Vm, this: Value) -> JsResult<List> {
        let object = require_class(vm, this, Class::TypedArray)?;
        vm.require_in_bounds(object)?;
        Ok(List { object, length: object.length().into(), has_no_holes: true })
    }
}

/// Likewise, for the methods that skip the elements which it loses on the way.
pub struct TypedWithHoles;

impl Receiver for TypedWithHoles {
    fn list(vm: &mut Vm, this: Value) -> JsResult<List> {
        Ok(List { has_no_holes: false, ..Typed::list(vm, this)? })
    }
}

impl List {
    pub fn new(object: Object, length: u64) -> List {
        List { object, length, has_no_holes: false }
    }

    /// The element, or the hole, if knowing it takes no lookup.
    #[inline]
    fn stored(self, vm: &mut Vm, index: u64) -> Option<Value> {
        let (object, index) = (self.object, u32::try_from(index).ok()?);
        if object.class() == Class::TypedArray {
            return object
                .typed_element(vm, index)
                .or(self.has_no_holes.then_some(Value::UNDEFINED));
        }
        let is_hole = || object.is_plain_array(vm) && index < object.length();
        object.dense_element(index).or_else(|| is_hole().then_some(Value::HOLE))
    }

    /// The standard's HasProperty, and then Get.
    #[inline]
    pub fn element(self, vm: &mut Vm, index: u64) -> JsResult<Option<Value>> {
        if let Some(value) = self.stored(vm, index) {
            return Ok((!value.is_hole()).then_some(value));
        }
        vm.step()?;
        let key = vm.index_key(index);
        self.object.has_property(vm, key)?.then(|| vm.get(self.object.into(), key)).transpose()
    }

    #[inline]
    pub fn get(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        match self.stored(vm, index) {
            Some(Value::HOLE) => Ok(Value::UNDEFINED),
            Some(value) => Ok(value),
            None => vm.step().and_then(|()| vm.get_index(self.object, index)),
        }
    }

    #[inline]
    pub fn set(self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        if self.stored(vm, index).is_none() {
            vm.step()?;
        } else if self.object.class() == Class::TypedArray {
            let numeric = vm.to_element(self.object.element_kind(), value)?;
            self.object.set_typed_element(vm, index as u32, numeric);
            return Ok(());
        }
        vm.set_index(self.object, index, value)
    }

    pub fn delete(self, vm: &mut Vm, index: u64) -> JsResult<()> {
        if self.stored(vm, index).is_none() {
            vm.step()?;
        }
        let key = vm.index_key(index);
        vm.delete_or_throw(self.object, key)
    }

    /// Sets the element, or deletes it for `None`.
    pub fn put(self, vm: &mut Vm, index: u64, element: Option<Value>) -> JsResult<()> {
        match element {
            Some(value) => self.set(vm, index, value),
            None => self.delete(vm, index),
        }
    }

    /// Copies `count` elements, holes included, from the first to the last or the other way.
    pub fn copy(
        self,
        vm: &mut Vm,
        from: u64,
        to: u64,
        count: u64,
        backwards: bool,
    ) -> JsResult<()> {
        for offset in 0..count {
            let offset = if backwards { count - 1 - offset } else { offset };
            let element = self.element(vm, from + offset)?;
            self.put(vm, to + offset, element)?;
        }
        Ok(())
    }

    /// Whether the object is still a dense array of this length, whose accesses run no program code.
    pub fn is_plain(self, vm: &Vm) -> bool {
        self.object.is_plain_array(vm) && u64::from(self.object.length()) == self.length
    }

    /// The elements and holes in a part of a plain list.
    pub fn plain_values(self, range: std::ops::Range<u64>) -> Vec<Value> {
        range.map(|index| self.object.dense_element(index as u32).unwrap_or(Value::HOLE)).collect()
    }
}

pub fn set_length(vm: &mut Vm, object: Object, length: u64) -> JsResult<()> {
    if object.is_plain_array(vm) && u64::from(object.length()) == length {
        return Ok(());
    }
    vm.set(object.into(), vm.names.length, index_value(length), true)
}

/// The standard's CreateDataPropertyOrThrow, at an index.
#[inline]
pub fn define_element(vm: &mut Vm, object: Object, index: u64, value: Value) -> JsResult<()> {
    if u32::try_from(index).is_ok_and(|index| object.try_put_dense(vm, index, value)) {
        return Ok(());
    }
    let key = vm.index_key(index);
    vm.create_data_property(object, key, value)
}
