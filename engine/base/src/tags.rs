//! How a value is NaN-boxed in 64 bits.
//!
//! | Top 16 bits | Meaning |
//! | --- | --- |
//! | `0000` | A pointer to a heap cell, or, with [`ODDBALL`] set, one of the constants below |
//! | `0002` to `FFFC` | A double, plus [`DOUBLE_OFFSET`] |
//! | `FFFE` | An int32 in the low 32 bits |
//!
//! Pointers are stored as they are, so compiled code uses them without unboxing. Zero is no value:
//! a function returns it to say that it threw.

/// All set in an int32, and at least one set in any number.
pub const INT32: u64 = 0xFFFE << 48;
pub const DOUBLE_OFFSET: u64 = 1 << 49;
/// Set in every constant, and in no pointer.
pub const ODDBALL: u64 = 0b10;
/// None set in a pointer, and at least one set in anything else.
pub const NOT_CELL: u64 = INT32 | ODDBALL;

pub const EXCEPTION: u64 = 0;
pub const NULL: u64 = ODDBALL;
/// The one bit in which `undefined` differs from `null`.
pub const UNDEFINED_BIT: u64 = 0b1000;
pub const UNDEFINED: u64 = NULL | UNDEFINED_BIT;
pub const FALSE: u64 = 0b110;
pub const TRUE: u64 = FALSE | 1;
/// An uninitialized binding or an absent element. Programs never see it.
pub const HOLE: u64 = 0b1_0010;

/// An absent element among unboxed doubles: a signalling NaN, which no operation produces.
pub const DOUBLE_HOLE: u64 = 0x7FF7_FFFF_FFFF_FFFF;
