//! What builtins do with many properties at once, when no program code can run meanwhile.

use std::ops::Range;

use birdstrike_base::layout::{Class, ElementKind};
use smallvec::SmallVec;

use super::elements::dense_storage;
use crate::heap::Storage;
use crate::{ArraySite, JsResult, Object, PropertyKey, Value, Vm};

impl Object {
    /// A new array of the same kind, with a part of a dense array's elements and holes.
    pub fn slice_dense(self, vm: &mut Vm, range: Range<u32>) -> Object {
        let (kind, length, shape) = (self.element_kind(), range.len() as u32, vm.array_shape());
        assert!(kind.is_dense_array());
        let slice = Object::allocate_as(vm, Class::Array, shape, &[]);
        let elements = match Storage::of(self.elements()) {
            Some(storage) if length > 0 => {
                storage.copied(&mut vm.heap, range, length, Value::HOLE).into()
            }
            _ => dense_storage(
                vm,
                kind,
                length,
                range.map(|index| self.dense_element(index).unwrap_or(Value::HOLE)),
            ),
        };
        slice.set_elements(kind, elements);
        slice.set_length(length);
        slice.set_array_site(ArraySite::NONE.0);
        slice
    }

    /// A new array with a part of any object's boxed elements, such as the arguments', if none is missing.
    pub fn try_slice_boxed(self, vm: &mut Vm, range: Range<u64>) -> Option<Object> {
        let is_boxed = matches!(self.element_kind(), ElementKind::Plain | ElementKind::Frozen);
        let range = u32::try_from(range.start).ok()?..u32::try_from(range.end).ok()?;
        let element = |index| is_boxed.then(|| self.dense_element(index))?;
        let values: SmallVec<[Value; 8]> = range.map(element).collect::<Option<_>>()?;
        Some(vm.new_array(&values))
    }

    /// The first of the indices at which boxed, dense elements have these very bits.
    #[inline]
    pub fn find_identical(
        self,
        mut indices: impl Iterator<Item = u64>,
        wanted: Value,
    ) -> Option<u64> {
        let storage = Storage::of(self.elements())?;
        indices.find(|&index| storage.get(index as u32) == wanted)
    }

    /// The enumerable own keys other than symbols, if the shape alone tells them.
    pub fn plain_enumerable_keys(self, vm: &Vm) -> Option<Vec<PropertyKey>> {
        let has_no_elements = self.element_kind() == ElementKind::Plain && self.capacity() == 0;
        (self.class() == Class::Object && has_no_elements && !self.is_global())
            .then(|| vm.shapes[self.shape()].enumerable_keys())
    }

    /// How many elements a typed array or a string's wrapper has with no value stored for each.
    pub(crate) fn implicit_element_count(self) -> u32 {
        match self.class() {
            Class::TypedArray => self.length(),
            _ => self.wrapped_string().map_or(0, |string| string.len()),
        }
    }

    /// The indices of all other elements, in order.
    pub(crate) fn stored_indices(self) -> Vec<u32> {
        match self.sparse() {
            Some(sparse) => sparse.0.borrow().keys().copied().collect(),
            None if !self.element_kind().is_typed() => self.element_indices(),
            None => Vec::new(),
        }
    }

    /// Refuses to list the keys if those of its implicit elements alone are too many.
    pub(crate) fn check_key_count(self, vm: &mut Vm) -> JsResult<()> {
        vm.check_list_length(self.implicit_element_count() as usize)
    }
}
