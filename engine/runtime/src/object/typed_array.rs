//! The views of a buffer: typed arrays and data views.

use std::cell::Cell;

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_base::number;

use crate::{JsResult, Object, PropertyKey, Value, Vm};

const BUFFER: u32 = 1;
const OFFSET: u32 = 2;
/// In elements, or `undefined` if the view follows the length of its buffer.
const LENGTH: u32 = 3;

/// The part of its buffer that a view covers.
#[derive(Clone, Copy, Default)]
pub struct ViewBounds {
    pub byte_offset: u32,
    pub byte_length: u32,
}

impl Vm {
    /// A view of `length` elements, or of all that the buffer will have. It must be aligned.
    pub fn new_typed_array(
        &mut self,
        kind: ElementKind,
        prototype: Object,
        buffer: Object,
        byte_offset: u32,
        length: Option<u32>,
    ) -> Object {
        let shape = self.root_shape(Some(prototype), Class::TypedArray, 0);
        let array = Object::allocate(self, shape, &[]);
        array.set_view(buffer, byte_offset, length);
        array.fit_to_buffer(kind);
        buffer.add_array(self, array);
        array
    }

    pub fn new_data_view(
        &mut self,
        prototype: Object,
        buffer: Object,
        byte_offset: u32,
        length: Option<u32>,
    ) -> Object {
        let view = self.new_object_of(Class::DataView, Some(prototype));
        view.set_view(buffer, byte_offset, length);
        buffer.note_aliased_buffer(self);
        view
    }

    /// The bounds of a view. Throws if its buffer is detached or has become too short.
    #[inline]
    pub fn require_in_bounds(&mut self, view: Object) -> JsResult<ViewBounds> {
        view.view_bounds()
            .ok_or_else(|| self.type_error("The view's buffer is detached or too short"))
    }
}

impl Object {
    fn set_view(self, buffer: Object, byte_offset: u32, length: Option<u32>) {
        self.set_internal(BUFFER, buffer.into());
        self.set_internal(OFFSET, byte_offset.into());
        self.set_internal(LENGTH, length.map_or(Value::UNDEFINED, Value::from));
    }

    /// The fields that a view was made with.
    pub(crate) fn view_state(self) -> [Value; 3] {
        [BUFFER, OFFSET, LENGTH].map(|field| self.internal(field))
    }

    /// The buffer of a view, and the offset there that it was made with.
    #[inline]
    pub fn viewed_buffer(self) -> (Object, u32) {
        let view = self.internal(BUFFER).as_object().zip(self.internal(OFFSET).as_int());
        view.map(|(buffer, offset)| (buffer, offset as u32)).expect("views are made whole")
    }

    /// Whether a view's length follows that of its buffer.
    pub fn tracks_length(self) -> bool {
        self.internal(LENGTH).is_undefined()
    }

    /// The standard's IsTypedArrayFixedLength.
    pub(super) fn has_fixed_length(self) -> bool {
        let (buffer, _) = self.viewed_buffer();
        !self.tracks_length() && (buffer.max_byte_length().is_none() || buffer.is_shared_buffer())
    }

    /// `None` if the view is out of bounds.
    #[inline]
    pub fn view_bounds(self) -> Option<ViewBounds> {
        let kind = self.element_kind();
        self.bounds_for(if kind.is_typed() { kind.element_size() } else { 1 })
    }

    #[inline]
    fn bounds_for(self, element_size: u32) -> Option<ViewBounds> {
        let (buffer, byte_offset) = self.viewed_buffer();
        let room =
            buffer.byte_length().checked_sub(byte_offset).filter(|_| !buffer.is_detached())?;
        let length =
            self.internal(LENGTH).as_int().map_or_else(|| room / element_size, |int| int as u32);
        let byte_length = length * element_size;
        (byte_length <= room).then_some(ViewBounds { byte_offset, byte_length })
    }

    /// Points a typed array at what it covers now. Out of bounds, it has no elements.
    pub(super) fn fit_to_buffer(self, kind: ElementKind) {
        let bounds = self.bounds_for(kind.element_size()).unwrap_or_default();
        let (storage, length) =
            (self.viewed_buffer().0.buffer_storage(), bounds.byte_length / kind.element_size());
        self.set_typed_elements(kind, storage, bounds.byte_offset, length);
    }

    #[inline]
    fn element_bytes(&self, index: u32) -> Option<&[Cell<u8>]> {
        let size = self.element_kind().element_size() as usize;
        self.typed_bytes().get(index as usize * size..(index as usize + 1) * size)
    }

    /// The bits of a typed array's element, unless the index is out of bounds.
    #[inline]
    pub fn element_bits(self, index: u32) -> Option<u64> {
        fn read<const N: usize>(bytes: &[Cell<u8>]) -> [u8; N] {
            std::array::from_fn(|index| bytes[index].get())
        }
        let bytes = self.element_bytes(index)?;
        Some(match bytes.len() {
            1 => bytes[0].get().into(),
            2 => u16::from_ne_bytes(read(bytes)).into(),
            4 => u32::from_ne_bytes(read(bytes)).into(),
            _ => u64::from_ne_bytes(read(bytes)),
        })
    }

    /// Stores as many low bits as an element has, and tells whether the index was in bounds.
    #[inline]
    pub fn set_element_bits(self, index: u32, bits: u64) -> bool {
        let Some(bytes) = self.element_bytes(index) else { return false };
        let write =
            |source: &[u8]| bytes.iter().zip(source).for_each(|(cell, &byte)| cell.set(byte));
        match bytes.len() {
            1 => write(&[bits as u8]),
            2 => write(&(bits as u16).to_ne_bytes()),
            4 => write(&(bits as u32).to_ne_bytes()),
            _ => write(&bits.to_ne_bytes()),
        }
        true
    }

    /// An element of a typed array, unless the index is out of bounds.
    #[inline]
    pub fn typed_element(self, vm: &mut Vm, index: u32) -> Option<Value> {
        Some(vm.decode_element(self.element_kind(), self.element_bits(index)?))
    }

    /// Sets an element to what [`Vm::to_element`] gave, and tells whether the index was in bounds.
    #[inline]
    pub fn set_typed_element(self, vm: &mut Vm, index: u32, numeric: Value) -> bool {
        let is_stored = self.set_element_bits(index, numeric.element_bits(self.element_kind()));
        if is_stored && self.element_kind().is_float() && numeric.is_nan() {
            self.viewed_buffer().0.note_stored_nan(vm);
        }
        is_stored
    }

    /// Whether this is a typed array and the key spells a number, which only an element can have.
    #[inline]
    pub(crate) fn owns_numeric_key(self, key: PropertyKey) -> bool {
        self.class() == Class::TypedArray && key.is_numeric()
    }
}

impl PropertyKey {
    /// Whether the standard's CanonicalNumericIndexString gives a number for this key.
    pub(crate) fn is_numeric(self) -> bool {
        let Some(name) = self.as_name() else { return self.as_index().is_some() };
        let first = name.flat_units().iter().next().and_then(|unit| u8::try_from(unit).ok());
        matches!(first, Some(b'0'..=b'9' | b'-' | b'I' | b'N')) && {
            let text = self.to_text();
            text == "-0" || number::to_string(number::from_string(&text)) == text
        }
    }
}
