//! What the operators give on numbers. The runtime and the constant folder both use this.

use birdstrike_base::number::{self, to_int32};

use crate::{BinaryOp, CompareOp};

impl BinaryOp {
    /// The operator on two int32, if the result is one too.
    #[inline(always)]
    pub fn on_int32(self, left: i32, right: i32) -> Option<i32> {
        match self {
            BinaryOp::Add => left.checked_add(right),
            BinaryOp::Subtract => left.checked_sub(right),
            BinaryOp::Multiply => {
                left.checked_mul(right).filter(|&product| product != 0 || (left | right) >= 0)
            }
            BinaryOp::Remainder if left >= 0 && right > 0 => Some(left % right),
            BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::Exponentiate => None,
            BinaryOp::BitAnd => Some(left & right),
            BinaryOp::BitOr => Some(left | right),
            BinaryOp::BitXor => Some(left ^ right),
            BinaryOp::ShiftLeft => Some(left.wrapping_shl(right as u32)),
            BinaryOp::ShiftRight => Some(left.wrapping_shr(right as u32)),
            BinaryOp::ShiftRightUnsigned => {
                (left as u32).wrapping_shr(right as u32).try_into().ok()
            }
        }
    }

    #[inline(always)]
    pub fn on_numbers(self, left: f64, right: f64) -> f64 {
        match self {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left * right,
            BinaryOp::Divide => left / right,
            BinaryOp::Remainder => number::remainder(left, right),
            BinaryOp::Exponentiate => number::pow(left, right),
            BinaryOp::ShiftRightUnsigned => {
                (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into()
            }
            _ => self.on_int32(to_int32(left), to_int32(right)).map_or(f64::NAN, f64::from),
        }
    }
}

impl CompareOp {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            CompareOp::Equal | CompareOp::StrictEqual => left == right,
            CompareOp::NotEqual | CompareOp::StrictNotEqual => left != right,
            CompareOp::Less => left < right,
            CompareOp::LessOrEqual => left <= right,
            CompareOp::Greater => left > right,
            CompareOp::GreaterOrEqual => left >= right,
        }
    }
}
