//! Array buffers, shared or not, which can be resized and detached.
//!
//! A typed array has its length and the address of its data at hand, so a buffer that changes
//! updates its typed arrays. It holds the first of them itself, and the others weakly.

use birdstrike_base::layout::{Class, flags};
use birdstrike_base::touch::TouchKind;

use crate::heap::Bytes;
use crate::{JsResult, Object, Value, Vm};

/// A storage with room for at least the length. What lies beyond the length is zero.
const BYTES: u32 = 0;
/// `undefined` once the buffer is detached.
const LENGTH: u32 = 1;
/// `undefined` unless the buffer can be resized.
const MAX_LENGTH: u32 = 2;
/// The element kind in which the bytes were first seen, or `undefined`.
const KIND: u32 = 3;
const FIRST_ARRAY: u32 = 4;

impl Vm {
    /// A buffer of zeros. Throws a RangeError if it could have more than 2^31 - 1 bytes.
    pub fn new_array_buffer(
        &mut self,
        length: u64,
        max_length: Option<u64>,
        prototype: Object,
    ) -> JsResult<Object> {
        if i32::try_from(length.max(max_length.unwrap_or(0))).is_err() {
            return Err(self.size_limit_error("Array buffer allocation failed"));
        }
        self.reserve(length as usize)?;
        let buffer = self.new_object_of(Class::ArrayBuffer, Some(prototype));
        buffer.set_internal(
            BYTES,
            Bytes::new(&mut self.heap, length.div_ceil(8) as u32, [], 0).into(),
        );
        buffer.set_internal(LENGTH, Value::int(length as i32));
        buffer.set_internal(
            MAX_LENGTH,
            max_length.map_or(Value::UNDEFINED, |max| Value::int(max as i32)),
        );
        Ok(buffer)
    }
}

impl Object {
    #[inline]
    fn buffer_field(self, index: u32) -> Option<u32> {
        assert!(self.class() == Class::ArrayBuffer);
        self.internal(index).as_int().map(|int| int as u32)
    }

    /// The storage of a buffer, whose first [`Object::byte_length`] bytes are the buffer's. It is
    /// out of date once program code has run.
    #[inline]
    pub fn buffer_storage(self) -> Bytes {
        Bytes::of(self.internal(BYTES)).expect("buffers are made whole")
    }

    #[inline]
    pub fn byte_length(self) -> u32 {
        self.buffer_field(LENGTH).unwrap_or(0)
    }

    /// `None` unless the buffer can be resized.
    pub fn max_byte_length(self) -> Option<u32> {
        self.buffer_field(MAX_LENGTH)
    }

    #[inline]
    pub fn is_detached(self) -> bool {
        self.buffer_field(LENGTH).is_none()
    }

    pub fn is_shared_buffer(self) -> bool {
        self.cell().has_flag(flags::BUFFER_IS_SHARED)
    }

    /// Makes a new buffer a `SharedArrayBuffer`.
    pub fn mark_shared_buffer(self) {
        self.cell().set_flag(flags::BUFFER_IS_SHARED);
    }

    /// Gives a buffer that is not detached another length, within its limit.
    pub fn resize_buffer(self, vm: &mut Vm, length: u32) -> JsResult<()> {
        let (storage, old_length) = (self.buffer_storage(), self.byte_length());
        if length as usize > storage.bytes().len() {
            let room = self.max_byte_length().unwrap_or(length).min(length + length / 2);
            vm.reserve(room as usize)?;
            let words = storage.words().iter().map(|word| word.get());
            self.set_internal(BYTES, Bytes::new(&mut vm.heap, room.div_ceil(8), words, 0).into());
        } else if length < old_length {
            storage.bytes()[length as usize..old_length as usize]
                .iter()
                .for_each(|byte| byte.set(0));
        }
        self.set_internal(LENGTH, length.into());
        self.update_arrays(vm);
        Ok(())
    }

    pub fn detach_buffer(self, vm: &mut Vm) {
        self.set_internal(BYTES, Bytes::new(&mut vm.heap, 0, [], 0).into());
        self.set_internal(LENGTH, Value::UNDEFINED);
        self.update_arrays(vm);
    }

    /// Notes a new typed array of this buffer.
    pub(super) fn add_array(self, vm: &mut Vm, array: Object) {
        if self.internal(FIRST_ARRAY).is_undefined() {
            self.set_internal(FIRST_ARRAY, array.into());
        } else {
            vm.weak.add_later_array(self, array);
        }
        self.note_view(vm, Value::int(array.element_kind() as i32));
    }

    fn update_arrays(self, vm: &mut Vm) {
        let Some(first) = self.internal(FIRST_ARRAY).as_object() else { return };
        if vm.watches.fixed_buffers.holds() {
            vm.watches.fixed_buffers.fire(vm, "a buffer was resized or detached");
        }
        for array in vm.weak.later_arrays(self).chain([&first]) {
            array.fit_to_buffer(array.element_kind());
        }
    }

    /// The fields that a program can observe, other than the bytes.
    pub(crate) fn buffer_state(self) -> [Value; 3] {
        [self.internal(LENGTH), self.internal(MAX_LENGTH), self.is_shared_buffer().into()]
    }

    /// Notes that a program can read a buffer's bytes in more than one way, and so see the bits
    /// of a NaN that is stored in it.
    pub fn note_aliased_buffer(self, vm: &mut Vm) {
        self.note_buffer_use(vm, flags::BUFFER_IS_ALIASED);
    }

    fn note_view(self, vm: &mut Vm, kind: Value) {
        match self.internal(KIND) {
            Value::UNDEFINED => self.set_internal(KIND, kind),
            first if first != kind => self.note_aliased_buffer(vm),
            _ => {}
        }
    }

    /// Notes that a buffer received bytes of another, and with them any NaN that it holds.
    pub fn note_copied_bytes(self, vm: &mut Vm, source: Object) {
        if source.cell().has_flag(flags::BUFFER_HOLDS_NAN) {
            self.note_view(vm, source.internal(KIND));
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
}
