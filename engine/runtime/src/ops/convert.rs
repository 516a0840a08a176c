//! The standard's type conversions and its equalities.

use birdstrike_base::number;

use crate::{JsResult, JsString, Object, PropertyKey, Unpacked, Value, Vm};

/// Which primitive the caller of ToPrimitive prefers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

// These convert their argument, not the engine, and bear the standard's names.
#[allow(clippy::wrong_self_convention)]
impl Vm {
    #[inline]
    pub fn to_primitive(&mut self, value: Value, hint: Hint) -> JsResult<Value> {
        value.as_object().map_or(Ok(value), |object| self.object_to_primitive(object, hint))
    }

    fn object_to_primitive(&mut self, object: Object, hint: Hint) -> JsResult<Value> {
        let Some(method) = self.get_method(object.into(), self.symbols.to_primitive)? else {
            return self.ordinary_to_primitive(object, hint);
        };
        let hint = match hint {
            Hint::Default => self.names.default,
            Hint::Number => self.names.number,
            Hint::String => self.names.string,
        };
        let hint = hint.to_string(self);
        match self.call(method, object.into(), &[hint.into()])? {
            result if result.as_object().is_none() => Ok(result),
            _ => Err(self.type_error("Cannot convert object to primitive value")),
        }
    }

    /// The standard's OrdinaryToPrimitive.
    pub fn ordinary_to_primitive(&mut self, object: Object, hint: Hint) -> JsResult<Value> {
        let value = object.into();
        let mut methods = [self.names.value_of, self.names.to_string];
        if hint == Hint::String {
            methods.reverse();
        }
        for name in methods {
            let method = self.get(value, name)?;
            if method.as_function().is_some() {
                let result = self.call(method, value, &[])?;
                if result.as_object().is_none() {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error("Cannot convert object to primitive value"))
    }

    #[inline]
    pub fn to_number(&mut self, value: Value) -> JsResult<f64> {
        value.as_number().map_or_else(|| self.other_to_number(value), Ok)
    }

    fn other_to_number(&mut self, value: Value) -> JsResult<f64> {
        Ok(match self.to_primitive(value, Hint::Number)?.unpack() {
            Unpacked::Number(number) => number,
            Unpacked::Null => 0.0,
            Unpacked::Boolean(boolean) => f64::from(boolean),
            Unpacked::String(string) => match string.units(self).as_array_index() {
                Some(integer) => integer.into(),
                None => number::from_string(&string.to_text(self)),
            },
            Unpacked::Symbol(_) => {
                return Err(self.type_error("Cannot convert a Symbol to a number"));
            }
            Unpacked::BigInt(_) => {
                return Err(self.type_error("Cannot convert a BigInt to a number"));
            }
            Unpacked::Undefined | Unpacked::Object(_) => f64::NAN,
        })
    }

    /// The standard's ToNumeric: a number or a BigInt.
    #[inline]
    pub fn to_numeric(&mut self, value: Value) -> JsResult<Value> {
        match self.to_primitive(value, Hint::Number)? {
            numeric if numeric.is_number() || numeric.as_bigint().is_some() => Ok(numeric),
            other => self.other_to_number(other).map(Value::from),
        }
    }

    #[inline]
    pub fn to_int32(&mut self, value: Value) -> JsResult<i32> {
        value.as_int().map_or_else(|| self.to_number(value).map(number::to_int32), Ok)
    }

    pub fn to_uint32(&mut self, value: Value) -> JsResult<u32> {
        Ok(self.to_int32(value)? as u32)
    }

    /// The standard's ToIntegerOrInfinity.
    #[inline]
    pub fn to_integer(&mut self, value: Value) -> JsResult<f64> {
        if let Some(int) = value.as_int() {
            return Ok(int.into());
        }
        let number = self.to_number(value)?;
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    #[inline]
    pub fn to_length(&mut self, value: Value) -> JsResult<u64> {
        if let Some(int) = value.as_int() {
            return Ok(int.max(0) as u64);
        }
        Ok((self.to_number(value)? as u64).min((1 << 53) - 1))
    }

    #[inline]
    pub fn to_string(&mut self, value: Value) -> JsResult<JsString> {
        value.as_string().map_or_else(|| self.other_to_string(value), Ok)
    }

    fn other_to_string(&mut self, value: Value) -> JsResult<JsString> {
        if let Some(int) = value.as_int() {
            return Ok(self.int_string(int));
        }
        Ok(match self.to_primitive(value, Hint::String)?.unpack() {
            Unpacked::String(string) => string,
            Unpacked::Number(number) => match number::as_int32(number) {
                Some(int) => self.int_string(int),
                None => self.string(&number::to_string(number)),
            },
            Unpacked::Boolean(true) => self.names.r#true.to_string(self),
            Unpacked::Boolean(false) => self.names.r#false.to_string(self),
            Unpacked::Symbol(_) => {
                return Err(self.type_error("Cannot convert a Symbol to a string"));
            }
            Unpacked::BigInt(integer) => self.string(&integer.value().to_str_radix(10)),
            Unpacked::Null => self.names.null.to_string(self),
            Unpacked::Undefined | Unpacked::Object(_) => self.names.undefined.to_string(self),
        })
    }

    #[inline]
    pub fn to_object(&mut self, value: Value) -> JsResult<Object> {
        value.as_object().map_or_else(|| self.primitive_to_object(value), Ok)
    }

    fn primitive_to_object(&mut self, value: Value) -> JsResult<Object> {
        match value.receiver_shape().and_then(|shape| self.prototype_of_shape(shape)) {
            Some(prototype) => Ok(self.new_wrapper(value, prototype)),
            None => Err(self.type_error("Cannot convert undefined or null to object")),
        }
    }

    #[inline(always)]
    pub fn to_property_key(&mut self, value: Value) -> JsResult<PropertyKey> {
        PropertyKey::known(value).map_or_else(|| self.other_to_property_key(value), Ok)
    }

    fn other_to_property_key(&mut self, value: Value) -> JsResult<PropertyKey> {
        if let Some(index @ 0..) = value.as_int() {
            return Ok(PropertyKey::index(index as u32));
        }
        if let Some(number) = value.as_number() {
            return Ok(self.number_key(number));
        }
        let primitive = self.to_primitive(value, Hint::String)?;
        if let Some(symbol) = primitive.as_symbol() {
            return Ok(symbol.into());
        }
        let string = self.to_string(primitive)?;
        Ok(self.string_key(string))
    }

    /// The receiver that a sloppy function sees.
    pub fn coerce_this(&mut self, this: Value) -> Value {
        if this.is_nullish() {
            self.global_object()
        } else {
            self.to_object(this).expect("only nullish values fail")
        }
        .into()
    }

    /// `===`.
    #[inline]
    pub fn strictly_equal(&mut self, left: Value, right: Value) -> bool {
        if let Some((left, right)) = left.as_number().zip(right.as_number()) {
            return left == right;
        }
        left == right
            || match left.as_string().zip(right.as_string()) {
                Some((left, right)) => self.strings_equal(left, right),
                None => left
                    .as_bigint()
                    .zip(right.as_bigint())
                    .is_some_and(|(a, b)| a.compare(b).is_eq()),
            }
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> bool {
        match left.as_number().zip(right.as_number()) {
            Some((left, right)) => number::same_value(left, right),
            None => self.strictly_equal(left, right),
        }
    }

    /// `==`.
    pub fn loosely_equal(&mut self, left: Value, right: Value) -> JsResult<bool> {
        if left.is_nullish() || right.is_nullish() {
            return Ok(left.is_nullish() && right.is_nullish());
        }
        if left.as_object().is_some() && right.as_object().is_some() {
            return Ok(left == right);
        }
        let (left, right) =
            (self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?);
        if left.is_nullish() || right.is_nullish() {
            return Ok(false);
        }
        match left.as_string().zip(right.as_string()) {
            Some((left, right)) => Ok(self.strings_equal(left, right)),
            None if left.as_symbol().or(right.as_symbol()).is_some() => Ok(left == right),
            None if left.as_bigint().or(right.as_bigint()).is_some() => {
                Ok(self.compare_with_bigint(left, right)?.is_some_and(|order| order.is_eq()))
            }
            None => Ok(self.to_number(left)? == self.to_number(right)?),
        }
    }
}
