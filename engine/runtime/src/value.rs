//! NaN-boxed values. [`birdstrike_base::tags`] gives the encoding.

use std::num::NonZeroU64;

use birdstrike_base::layout::Class;
use birdstrike_base::{number, tags};

use crate::heap::HeapCell;
use crate::{JsBigInt, JsString, Object, Symbol};

/// A JavaScript value, the hole, or a pointer to one of the engine's own cells.
///
/// `==` compares bits. It is not any of the language's equalities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// A value by its type.
#[derive(Clone, Copy, Debug)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(JsBigInt),
    Object(Object),
}

impl Value {
    pub const UNDEFINED: Value = Value::from_tag(tags::UNDEFINED);
    pub const NULL: Value = Value::from_tag(tags::NULL);
    pub const FALSE: Value = Value::from_tag(tags::FALSE);
    pub const TRUE: Value = Value::from_tag(tags::TRUE);
    pub const HOLE: Value = Value::from_tag(tags::HOLE);

    #[inline]
    const fn from_tag(bits: u64) -> Value {
        Value(NonZeroU64::new(bits).expect("no value is boxed as zero"))
    }

    /// # Safety
    ///
    /// The bits must be those of a value, and if they point to a cell, it must be alive.
    #[allow(unsafe_code)]
    #[inline]
    pub unsafe fn from_bits(bits: u64) -> Value {
        Value::from_tag(bits)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub const fn int(value: i32) -> Value {
        Value::from_tag(tags::INT32 | value as u32 as u64)
    }

    /// Boxes an integral number as an int32, which keeps feedback narrow.
    #[inline]
    pub fn number(value: f64) -> Value {
        match number::as_int32(value) {
            Some(int) => Value::int(int),
            // A NaN with a payload could look like an int32 or a pointer.
            None if value.is_nan() => Value::from_tag(f64::NAN.to_bits() + tags::DOUBLE_OFFSET),
            None => Value::from_tag(value.to_bits().wrapping_add(tags::DOUBLE_OFFSET)),
        }
    }

    #[inline]
    pub fn as_int(self) -> Option<i32> {
        (self.bits() >= tags::INT32).then_some(self.bits() as i32)
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.bits() & tags::INT32 != 0
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        match self.as_int() {
            Some(int) => Some(f64::from(int)),
            None => self
                .is_number()
                .then(|| f64::from_bits(self.bits().wrapping_sub(tags::DOUBLE_OFFSET))),
        }
    }

    #[inline]
    pub fn is_nan(self) -> bool {
        self.as_number().is_some_and(f64::is_nan)
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        (self.bits() & !1 == tags::FALSE).then_some(self == Value::TRUE)
    }

    #[inline]
    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    #[inline]
    pub fn is_nullish(self) -> bool {
        self.bits() & !tags::UNDEFINED_BIT == tags::NULL
    }

    #[inline]
    pub fn is_hole(self) -> bool {
        self == Value::HOLE
    }

    #[inline]
    pub fn as_cell(self) -> Option<HeapCell> {
        HeapCell::of(self)
    }

    #[inline]
    pub fn as_string(self) -> Option<JsString> {
        JsString::of(self.as_cell()?)
    }

    #[inline]
    pub fn as_object(self) -> Option<Object> {
        Object::of(self.as_cell()?)
    }

    /// The value as an object that can be called.
    #[inline]
    pub fn as_function(self) -> Option<Object> {
        self.as_object().filter(|object| object.class() >= Class::FIRST_FUNCTION)
    }

    /// # Panics
    ///
    /// On the hole and on the engine's own cells, which programs must never see.
    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(number) = self.as_number() {
            Unpacked::Number(number)
        } else if let Some(object) = self.as_object() {
            Unpacked::Object(object)
        } else if let Some(string) = self.as_string() {
            Unpacked::String(string)
        } else if let Some(symbol) = self.as_symbol() {
            Unpacked::Symbol(symbol)
        } else if let Some(integer) = self.as_bigint() {
            Unpacked::BigInt(integer)
        } else {
            match self.bits() {
                tags::UNDEFINED => Unpacked::Undefined,
                tags::NULL => Unpacked::Null,
                tags::FALSE | tags::TRUE => Unpacked::Boolean(self == Value::TRUE),
                _ => panic!("an internal value reached the program"),
            }
        }
    }

    /// The standard's ToBoolean.
    #[inline]
    pub fn is_truthy(self) -> bool {
        if let Some(boolean) = self.as_boolean() {
            boolean
        } else if let Some(number) = self.as_number() {
            number.abs() > 0.0
        } else {
            self.as_cell().is_some_and(|cell| match JsString::of(cell) {
                Some(string) => !string.is_empty(),
                None => self.as_bigint().is_none_or(|integer| integer.small() != Some(0)),
            })
        }
    }

    /// The result of `typeof`.
    pub fn type_name(self) -> &'static str {
        match self.unpack() {
            Unpacked::Undefined => "undefined",
            Unpacked::Boolean(_) => "boolean",
            Unpacked::Number(_) => "number",
            Unpacked::String(_) => "string",
            Unpacked::Symbol(_) => "symbol",
            Unpacked::BigInt(_) => "bigint",
            Unpacked::Object(object) if object.is_callable() => "function",
            Unpacked::Null | Unpacked::Object(_) => "object",
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Value {
        Value::from_tag(tags::FALSE | u64::from(value))
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(value: i32) -> Value {
        Value::int(value)
    }
}

impl From<u32> for Value {
    #[inline]
    fn from(value: u32) -> Value {
        i32::try_from(value).map_or_else(|_| Value::number(f64::from(value)), Value::int)
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(value: f64) -> Value {
        Value::number(value)
    }
}

impl From<HeapCell> for Value {
    #[inline]
    fn from(cell: HeapCell) -> Value {
        Value::from_tag(cell.address() as u64)
    }
}

/// An object, or `null` for none, as prototypes are given.
impl From<Option<Object>> for Value {
    fn from(object: Option<Object>) -> Value {
        object.map_or(Value::NULL, Value::from)
    }
}
