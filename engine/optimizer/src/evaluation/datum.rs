//! The evaluator's values.

use birdstrike_base::layout::{Class, ElementKind};
use birdstrike_base::{number, tags};

use crate::ir::{Constant, Op, Rep, Simplified, SimplifiedOp, Type};

/// What the meanings may ask about the heap.
pub trait Cells {
    /// `None` unless the word is the address of a cell.
    fn class(&self, word: u64) -> Option<Class>;
    /// Whether a string has a length, or a BigInt is other than zero.
    fn has_content(&self, cell: u64) -> bool;
}

/// A value as optimized code would hold it. The bits beyond its representation are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datum {
    pub rep: Rep,
    pub bits: u64,
}

/// What a tagged word is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Int32(i32),
    Double(f64),
    Undefined,
    Null,
    Boolean(bool),
    Hole,
    Cell(Class),
    /// The result of a call that has thrown, or an address of something that is no cell.
    NoValue,
}

impl Datum {
    /// What an operator gives that gives nothing.
    pub const NONE: Datum = Datum { rep: Rep::None, bits: 0 };

    #[inline]
    pub fn of_bit(bit: bool) -> Datum {
        Datum { rep: Rep::Bit, bits: bit.into() }
    }

    #[inline]
    pub fn of_int32(int: i32) -> Datum {
        Datum::of_uint32(int as u32)
    }

    #[inline]
    pub fn of_uint32(int: u32) -> Datum {
        Datum { rep: Rep::Word32, bits: int.into() }
    }

    #[inline]
    pub fn of_word(bits: u64) -> Datum {
        Datum { rep: Rep::Word64, bits }
    }

    #[inline]
    pub fn of_float(float: f64) -> Datum {
        Datum { rep: Rep::Float64, bits: float.to_bits() }
    }

    #[inline]
    pub fn tagged(bits: u64) -> Datum {
        Datum { rep: Rep::Tagged, bits }
    }

    /// A number, boxed as an int32 if it is one.
    #[inline]
    pub fn boxed(number: f64) -> Datum {
        match number::as_int32(number) {
            Some(int) => Datum::tagged(tags::INT32 | u64::from(int as u32)),
            None => Datum::boxed_as_double(number),
        }
    }

    /// Of all NaNs, only the hole keeps its bits.
    #[inline]
    pub(super) fn boxed_as_double(number: f64) -> Datum {
        let is_plain_nan = number.is_nan() && number.to_bits() != tags::DOUBLE_HOLE;
        Datum::tagged(if is_plain_nan { f64::NAN } else { number }.to_bits() + tags::DOUBLE_OFFSET)
    }

    #[inline]
    pub(super) fn boxed_bit(bit: bool) -> Datum {
        Datum::tagged(if bit { tags::TRUE } else { tags::FALSE })
    }

    #[inline]
    pub fn bit(self) -> bool {
        self.bits != 0
    }

    #[inline]
    pub fn int32(self) -> i32 {
        self.bits as i32
    }

    #[inline]
    pub fn uint32(self) -> u32 {
        self.bits as u32
    }

    #[inline]
    pub fn float(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// The number in a tagged word.
    #[inline]
    pub fn unboxed(self) -> Option<f64> {
        match self.bits & tags::INT32 {
            0 => None,
            tags::INT32 => Some(self.int32().into()),
            _ => Some(f64::from_bits(self.bits - tags::DOUBLE_OFFSET)),
        }
    }

    #[inline]
    pub fn kind(self, cells: &impl Cells) -> Kind {
        match (self.bits, self.unboxed()) {
            (tags::INT32.., _) => Kind::Int32(self.int32()),
            (_, Some(double)) => Kind::Double(double),
            (tags::UNDEFINED, _) => Kind::Undefined,
            (tags::NULL, _) => Kind::Null,
            (tags::FALSE | tags::TRUE, _) => Kind::Boolean(self.bits == tags::TRUE),
            (tags::HOLE, _) => Kind::Hole,
            (word, _) => cells.class(word).map_or(Kind::NoValue, Kind::Cell),
        }
    }

    /// The same value in another representation, if it has one there. Until simplified lowering has
    /// made them explicit, this is how every input is converted: 32 bits get a number's ToInt32.
    /// Those that this datum has are taken as signed.
    #[inline]
    pub fn converted(self, to: Rep) -> Option<Datum> {
        let is_word = matches!(self.rep, Rep::Tagged | Rep::Word64);
        let number = match self.rep {
            Rep::Word32 => Some(self.int32().into()),
            Rep::Float64 => Some(self.float()),
            Rep::Tagged | Rep::Word64 => self.unboxed(),
            Rep::None | Rep::Bit => None,
        };
        match (to, number) {
            (Rep::Word64, _) if self.rep == Rep::Word64 => Some(self),
            (Rep::Word32, Some(number)) => Some(Datum::of_int32(number::to_int32(number))),
            (Rep::Float64, Some(number)) => Some(Datum::of_float(number)),
            (Rep::Tagged, Some(number)) => Some(Datum::boxed(number)),
            (Rep::Tagged, None) if self.rep == Rep::Bit => Some(Datum::boxed_bit(self.bit())),
            (Rep::Tagged | Rep::Word64, None) if is_word => Some(self),
            (Rep::Bit, None) if self.rep == Rep::Bit => Some(self),
            (Rep::Bit, None) if is_word && matches!(self.bits, tags::FALSE | tags::TRUE) => {
                Some(Datum::of_bit(self.bits == tags::TRUE))
            }
            _ => None,
        }
    }

    /// The value that this result of an operator stands for, until simplified lowering. There, 32 bits
    /// are a number, and only the operator tells whether they have a sign.
    #[inline]
    pub fn as_result_of(self, op: Op) -> Datum {
        let is_unsigned = match op {
            Simplified(SimplifiedOp::LoadField(_) | SimplifiedOp::CheckBounds) => true,
            Simplified(SimplifiedOp::LoadElement(elements)) => elements.0 == ElementKind::Uint32,
            _ => false,
        };
        match self.rep {
            Rep::Word32 if is_unsigned => Datum::boxed(self.uint32().into()),
            Rep::Word32 => Datum::boxed(self.int32().into()),
            _ => self,
        }
    }

    /// The smallest type that has this value. `None` for what is no value.
    #[inline]
    pub fn own_type(self, cells: &impl Cells) -> Option<Type> {
        let boxed = self.converted(Rep::Tagged).filter(|_| self.rep != Rep::Word64)?;
        Some(match boxed.kind(cells) {
            Kind::Int32(int) => Type::number(int.into()),
            Kind::Double(double) => Type::number(double),
            Kind::Undefined => Type::of_constant(Constant::Undefined),
            Kind::Null => Type::of_constant(Constant::Null),
            Kind::Boolean(bit) => Type::boolean(bit),
            Kind::Hole => Type::of_constant(Constant::Hole),
            Kind::Cell(class) => Type::of_class(class),
            Kind::NoValue => return None,
        })
    }
}
