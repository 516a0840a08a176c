//! Array buffers, and the typed arrays that view them.

use std::cell::Cell;

use birdstrike_base::layout::{Class, ElementKind, flags};
use birdstrike_base::number;
use birdstrike_base::touch::TouchKind;

use crate::heap::Bytes;
use crate::{JsResult, Object, PropertyKey, Value, Vm};

const BUFFER_BYTES: u32 = 0;
const BUFFER_LENGTH: u32 = 1;
/// The element kind of a buffer's first view, or `undefined`.
const BUFFER_KIND: u32 = 2;
const VIEW_BUFFER: u32 = 1;
const VIEW_OFFSET: u32 = 2;

impl Vm {
    /// A buffer of zeros. Throws a RangeError if it would have more than 2^31 - 1 bytes.
    pub fn new_array_buffer(&mut self, byte_length: u64, prototype: Object) -> JsResult<Object> {
        let Ok(length) = i32::try_from(byte_length) else {
            self.touch(TouchKind::SizeLimit);
            return Err(self.range_error("Array buffer allocation failed"));
        };
        self.reserve(length as usize)?;
        let buffer = self.new_object_of(Class::ArrayBuffer, Some(prototype));
        buffer.set_internal(
            BUFFER_BYTES,
            Bytes::new(&mut self.heap, (length as u32).div_ceil(8), [], 0).into(),
        );
        buffer.set_internal(BUFFER_LENGTH, length.into());
        Ok(buffer)
    }

    /// A view of `length` elements, which must be aligned and lie inside the buffer.
    pub fn new_typed_array(
        &mut self,
        kind: ElementKind,
        prototype: Object,
        buffer: Object,
        byte_offset: u32,
        length: u32,
    ) -> Object {
        let shape = self.root_shape(Some(prototype), Class::TypedArray, 0);
        let array = Object::allocate(self, shape, &[]);
        array.set_typed_elements(kind, buffer.buffer_bytes().0, byte_offset, length);
        array.set_internal(VIEW_BUFFER, buffer.into());
        array.set_internal(VIEW_OFFSET, byte_offset.into());
        buffer.note_view(self, Value::int(kind as i32));
        array
    }
}

impl Object {
    /// The storage of an array buffer, and how many of its bytes the buffer has.
    pub fn buffer_bytes(self) -> (Bytes, u32) {
        assert!(self.class() == Class::ArrayBuffer);
        let bytes =
            Bytes::of(self.internal(BUFFER_BYTES)).zip(self.internal(BUFFER_LENGTH).as_int());
        bytes.map(|(bytes, length)| (bytes, length as u32)).expect("buffers are made whole")
    }

    /// The buffer of a typed array, and the offset of its first element there.
    pub fn viewed_buffer(self) -> (Object, u32) {
        let view = self.internal(VIEW_BUFFER).as_object().zip(self.internal(VIEW_OFFSET).as_int());
        view.map(|(buffer, offset)| (buffer, offset as u32)).expect("typed arrays are made whole")
    }

    /// Notes that a program can read a buffer's bytes in more than one way, and so see the bits
    /// of a NaN that is stored in it.
    pub fn note_aliased_buffer(self, vm: &mut Vm) {
        self.note_buffer_use(vm, flags::BUFFER_IS_ALIASED);
    }

    fn note_view(self, vm: &mut Vm, kind: Value) {
        match self.internal(BUFFER_KIND) {
            Value::UNDEFINED => self.set_internal(BUFFER_KIND, kind),
            first if first != kind => self.note_aliased_buffer(vm),
            _ => {}
        }
    }

    /// Notes that a buffer received bytes of another, and with them any NaN that it holds.
    pub fn note_copied_bytes(self, vm: &mut Vm, source: Object) {
        if source.cell().has_flag(flags::BUFFER_HOLDS_NAN) {
            self.note_view(vm, source.internal(BUFFER_KIND));
            self.note_stored_nan(vm);
        }
    }

    /// Notes that a NaN was stored in a buffer.
    pub fn note_stored_nan(self, vm: &mut Vm) {
        self.note_buffer_use(vm, flags::BUFFER_HOLDS_NAN);
    }

    fn note_buffer_use(self, vm: &mut Vm, flag: u8) {
        self.cell().set_flag(flag);
        if self.cell().has_flag(flags::BUFFER_IS_ALIASED)
            && self.cell().has_flag(flags::BUFFER_HOLDS_NAN)
        {
            vm.touch(TouchKind::NanBits);
        }
    }

    #[inline]
    fn element_bytes(&self, index: u32) -> Option<&[Cell<u8>]> {
        let size = self.element_kind().element_size() as usize;
        self.typed_bytes().get(index as usize * size..(index as usize + 1) * size)
    }

    /// An element of a typed array, unless the index is out of bounds.
    #[inline]
    pub fn typed_element(self, index: u32) -> Option<Value> {
        fn read<const N: usize>(bytes: &[Cell<u8>]) -> [u8; N] {
            std::array::from_fn(|index| bytes[index].get())
        }
        let bytes = self.element_bytes(index)?;
        Some(match self.element_kind() {
            ElementKind::Int8 => Value::int(i8::from_ne_bytes(read(bytes)).into()),
            ElementKind::Int16 => Value::int(i16::from_ne_bytes(read(bytes)).into()),
            ElementKind::Uint16 => Value::int(u16::from_ne_bytes(read(bytes)).into()),
            ElementKind::Int32 => i32::from_ne_bytes(read(bytes)).into(),
            ElementKind::Uint32 => u32::from_ne_bytes(read(bytes)).into(),
            ElementKind::Float32 => Value::number(f32::from_ne_bytes(read(bytes)).into()),
            ElementKind::Float64 => f64::from_ne_bytes(read(bytes)).into(),
            _ => Value::int(bytes[0].get().into()),
        })
    }

    /// Sets an element of a typed array, and tells whether the index was in bounds.
    #[inline]
    pub fn set_typed_element(self, vm: &mut Vm, index: u32, mut number: f64) -> bool {
        let Some(bytes) = self.element_bytes(index) else { return false };
        let write =
            |source: &[u8]| bytes.iter().zip(source).for_each(|(cell, &byte)| cell.set(byte));
        if number.is_nan() && self.element_kind() >= ElementKind::Float32 {
            // Every tier stores this one NaN.
            number = f64::NAN;
            self.viewed_buffer().0.note_stored_nan(vm);
        }
        match self.element_kind() {
            ElementKind::Float64 => write(&number.to_ne_bytes()),
            ElementKind::Float32 => write(&(number as f32).to_ne_bytes()),
            ElementKind::Uint8Clamped => write(&[number::to_uint8_clamped(number)]),
            ElementKind::Int8 | ElementKind::Uint8 => write(&[number::to_int32(number) as u8]),
            ElementKind::Int16 | ElementKind::Uint16 => {
                write(&(number::to_int32(number) as u16).to_ne_bytes())
            }
            _ => write(&number::to_int32(number).to_ne_bytes()),
        }
        true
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
