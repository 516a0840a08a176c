//! The type lattice: a set of kinds of value, and a range for the ordinary numbers among them.

use std::fmt;

use birdstrike_base::layout::Class;

use crate::ir::Constant;

/// A set of values. There is no `PartialEq`: ask [`Type::is`] or [`Type::maybe`].
#[derive(Clone, Copy, Debug)]
pub struct Type {
    bits: u16,
    /// The bounds of the numbers other than -0 and NaN. Without any, `min > max`.
    min: f64,
    max: f64,
}

/// Whole numbers and the infinities.
const INTEGER: u16 = 1;
const FRACTION: u16 = 2;
const ORDINARY: u16 = INTEGER | FRACTION;
const MAX_SAFE: f64 = 9_007_199_254_740_991.0;

impl Type {
    pub const NONE: Type = Type::of(0);
    pub const MINUS_ZERO: Type = Type::of(1 << 2);
    pub const NAN: Type = Type::of(1 << 3);
    pub const UNDEFINED: Type = Type::of(1 << 4);
    pub const NULL: Type = Type::of(1 << 5);
    pub const FALSE: Type = Type::of(1 << 6);
    pub const TRUE: Type = Type::of(1 << 7);
    pub const STRING: Type = Type::of(1 << 8);
    pub const FUNCTION: Type = Type::of(1 << 9);
    pub const ARRAY: Type = Type::of(1 << 10);
    pub const OTHER_OBJECT: Type = Type::of(1 << 11);
    pub const HOLE: Type = Type::of(1 << 12);
    /// Contexts, storage and the engine's other cells.
    pub const INTERNAL: Type = Type::of(1 << 13);

    pub const SYMBOL: Type = Type::of(1 << 14);
    pub const BIGINT: Type = Type::of(1 << 15);

    pub const ZERO: Type = Type::integers(0.0, 0.0);
    pub const INT32: Type = Type::integers(i32::MIN as f64, i32::MAX as f64);
    pub const UINT32: Type = Type::integers(0.0, u32::MAX as f64);
    /// The integers on which arithmetic in doubles is exact.
    pub const SAFE_INTEGER: Type = Type::integers(-MAX_SAFE, MAX_SAFE);
    pub const INTEGER: Type = Type::integers(f64::NEG_INFINITY, f64::INFINITY);
    /// Every number but -0 and NaN.
    pub const ORDINARY: Type = Type { bits: ORDINARY, ..Type::INTEGER };
    pub const NUMBER: Type = Type::ORDINARY.union(Type::MINUS_ZERO).union(Type::NAN);
    pub const BOOLEAN: Type = Type::FALSE.union(Type::TRUE);
    pub const NULLISH: Type = Type::UNDEFINED.union(Type::NULL);
    pub const ODDBALL: Type = Type::BOOLEAN.union(Type::NULLISH);
    pub const NUMBER_OR_ODDBALL: Type = Type::NUMBER.union(Type::ODDBALL);
    /// The primitives that are cells.
    pub const HEAP_PRIMITIVE: Type = Type::STRING.union(Type::SYMBOL).union(Type::BIGINT);
    pub const PRIMITIVE: Type = Type::NUMBER_OR_ODDBALL.union(Type::HEAP_PRIMITIVE);
    pub const OBJECT: Type = Type::FUNCTION.union(Type::ARRAY).union(Type::OTHER_OBJECT);
    /// Whatever a program can hold.
    pub const VALUE: Type = Type::PRIMITIVE.union(Type::OBJECT);
    pub const ANY: Type = Type::VALUE.union(Type::HOLE).union(Type::INTERNAL);

    const fn of(bits: u16) -> Type {
        Type { bits, min: f64::INFINITY, max: f64::NEG_INFINITY }
    }

    /// The bounds must be whole, and in order.
    pub const fn integers(min: f64, max: f64) -> Type {
        Type { bits: INTEGER, min: min + 0.0, max: max + 0.0 }
    }

    /// The ordinary numbers between two bounds, with or without the fractions.
    pub fn range(min: f64, max: f64, has_fractions: bool) -> Type {
        Type { bits: if has_fractions { ORDINARY } else { INTEGER }, min, max }.normalized()
    }

    fn normalized(self) -> Type {
        let Type { mut bits, mut min, mut max } = self;
        if min.ceil() > max {
            bits &= !INTEGER;
        }
        if min == max && min.trunc() == min {
            bits &= !FRACTION;
        }
        if bits & FRACTION == 0 {
            (min, max) = (min.ceil(), max.floor());
        }
        if bits & ORDINARY == 0 || min > max {
            Type::of(bits & !ORDINARY)
        } else {
            Type { bits, min: min + 0.0, max: max + 0.0 }
        }
    }

    pub fn number(value: f64) -> Type {
        match value {
            _ if value.is_nan() => Type::NAN,
            _ if value == 0.0 && value.is_sign_negative() => Type::MINUS_ZERO,
            _ => Type::range(value, value, true),
        }
    }

    pub fn boolean(value: bool) -> Type {
        if value { Type::TRUE } else { Type::FALSE }
    }

    pub fn of_class(class: Class) -> Type {
        match class {
            Class::String => Type::STRING,
            Class::Symbol => Type::SYMBOL,
            Class::BigInt => Type::BIGINT,
            Class::Array => Type::ARRAY,
            _ if class >= Class::FIRST_FUNCTION => Type::FUNCTION,
            _ if class >= Class::FIRST_OBJECT => Type::OTHER_OBJECT,
            _ => Type::INTERNAL,
        }
    }

    pub fn of_constant(constant: Constant) -> Type {
        match constant {
            Constant::Number(bits) => Type::number(f64::from_bits(bits)),
            Constant::Undefined => Type::UNDEFINED,
            Constant::Null => Type::NULL,
            Constant::Boolean(value) => Type::boolean(value),
            Constant::Hole => Type::HOLE,
            Constant::Cell(cell) => Type::of_class(cell.class),
        }
    }

    pub const fn union(self, other: Type) -> Type {
        Type {
            bits: self.bits | other.bits,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn union_if(self, other: Type, condition: bool) -> Type {
        if condition { self.union(other) } else { self }
    }

    pub fn intersect(self, other: Type) -> Type {
        Type {
            bits: self.bits & other.bits,
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
        .normalized()
    }

    /// Removes a type that has no ordinary numbers.
    pub const fn without(self, other: Type) -> Type {
        assert!(other.bits & ORDINARY == 0);
        Type { bits: self.bits & !other.bits, ..self }
    }

    /// Whether every value of this type is one of `other`.
    pub fn is(self, other: Type) -> bool {
        self.bits & !other.bits == 0 && self.min >= other.min && self.max <= other.max
    }

    /// Whether some value may be of both types.
    pub fn maybe(self, other: Type) -> bool {
        !self.intersect(other).is_none()
    }

    pub fn is_none(self) -> bool {
        self.bits == 0
    }

    pub fn has_ordinary(self) -> bool {
        self.bits & ORDINARY != 0
    }

    pub fn has_fractions(self) -> bool {
        self.bits & FRACTION != 0
    }

    pub fn min(self) -> f64 {
        self.min
    }

    pub fn max(self) -> f64 {
        self.max
    }

    /// What rules tell types apart by, coarse enough for there to be few.
    pub fn outline(self) -> impl std::hash::Hash {
        let is_number = self.is(Type::NUMBER);
        let kinds = if is_number || self.bits.is_power_of_two() { self.bits } else { 0 };
        let range = [self.min < 0.0, self.min < i32::MIN as f64 || self.max > i32::MAX as f64];
        (kinds, is_number.then_some(range))
    }

    /// The one value of this type, if it has just one.
    pub fn as_constant(self) -> Option<Constant> {
        let candidates = [
            (Type::UNDEFINED, Constant::Undefined),
            (Type::NULL, Constant::Null),
            (Type::FALSE, Constant::Boolean(false)),
            (Type::TRUE, Constant::Boolean(true)),
            (Type::HOLE, Constant::Hole),
        ];
        let oddball = candidates.into_iter().find(|(candidate, _)| candidate.bits == self.bits);
        oddball.map(|(_, constant)| constant).or_else(|| self.as_number().map(Constant::number))
    }

    pub fn as_number(self) -> Option<f64> {
        match self.bits {
            bits if bits == Type::NAN.bits => Some(f64::NAN),
            bits if bits == Type::MINUS_ZERO.bits => Some(-0.0),
            bits => (bits & !ORDINARY == 0 && self.min == self.max).then_some(self.min),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: &[(Type, &str)] = &[
            (Type::ANY, "Any"),
            (Type::VALUE, "Value"),
            (Type::NUMBER, "Number"),
            (Type::OBJECT, "Object"),
            (Type::BOOLEAN, "Boolean"),
            (Type::MINUS_ZERO, "-0"),
            (Type::NAN, "NaN"),
            (Type::UNDEFINED, "undefined"),
            (Type::NULL, "null"),
            (Type::FALSE, "false"),
            (Type::TRUE, "true"),
            (Type::STRING, "String"),
            (Type::SYMBOL, "Symbol"),
            (Type::BIGINT, "BigInt"),
            (Type::FUNCTION, "Function"),
            (Type::ARRAY, "Array"),
            (Type::OTHER_OBJECT, "OtherObject"),
            (Type::HOLE, "Hole"),
            (Type::INTERNAL, "Internal"),
        ];
        let (mut parts, mut left) = (Vec::new(), self.bits);
        for &(part, name) in NAMES {
            if part.is(*self) && part.bits & !left == 0 {
                parts.push(name.to_owned());
                left &= !part.bits;
            }
        }
        if left & ORDINARY != 0 {
            let ordinary = Type { bits: left, ..*self };
            let [min, max] = [self.min, self.max].map(birdstrike_base::number::to_string);
            let text = match ordinary {
                _ if self.min == self.max => min,
                _ if ordinary.has_fractions() => format!("Real[{min}, {max}]"),
                _ if ordinary.is(Type::INT32) && Type::INT32.is(ordinary) => "Int32".to_owned(),
                _ if ordinary.is(Type::UINT32) && Type::UINT32.is(ordinary) => "Uint32".to_owned(),
                _ => format!("Int[{min}, {max}]"),
            };
            parts.insert(0, text);
        }
        f.write_str(&if parts.is_empty() { "None".to_owned() } else { parts.join("|") })
    }
}
