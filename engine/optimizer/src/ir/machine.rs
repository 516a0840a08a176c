//! The parameters of machine operators.

use birdstrike_base::layout::MANAGED_VALUE;

use super::Rep;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bit,
    Word32,
    Word64,
}

impl Width {
    pub fn rep(self) -> Rep {
        match self {
            Width::Bit => Rep::Bit,
            Width::Word32 => Rep::Word32,
            Width::Word64 => Rep::Word64,
        }
    }
}

/// Shifts use only the low bits of their count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Min,
    Max,
    Divide,
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
}

impl IntOp {
    pub fn is_commutative(self) -> bool {
        use IntOp::*;
        matches!(self, Add | Multiply | And | Or | Xor | Min | Max)
    }
}

/// `Min` and `Max` are JavaScript's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryFloatOp {
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest integer, with ties to even.
    Nearest,
    /// To the nearest single-precision number.
    ToSingle,
}

/// On doubles, only `NotEqual` holds for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    UnsignedLess,
    UnsignedLessOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    BitToWord32,
    Uint32ToWord64,
    Word64ToWord32,
    Int32ToFloat64,
    Uint32ToFloat64,
    /// Rounds towards zero and saturates. NaN gives 0.
    Float64ToInt32,
    /// Rounds towards zero and saturates. NaN gives 0.
    Float64ToInt64,
    Float64ToBits,
    BitsToFloat64,
}

impl Conversion {
    /// The input and the output.
    pub fn reps(self) -> (Rep, Rep) {
        match self {
            Conversion::BitToWord32 => (Rep::Bit, Rep::Word32),
            Conversion::Uint32ToWord64 => (Rep::Word32, Rep::Word64),
            Conversion::Word64ToWord32 => (Rep::Word64, Rep::Word32),
            Conversion::Int32ToFloat64 | Conversion::Uint32ToFloat64 => (Rep::Word32, Rep::Float64),
            Conversion::Float64ToInt32 => (Rep::Float64, Rep::Word32),
            Conversion::Float64ToInt64 | Conversion::Float64ToBits => (Rep::Float64, Rep::Word64),
            Conversion::BitsToFloat64 => (Rep::Word64, Rep::Float64),
        }
    }
}

/// How a value is held in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Int8,
    Uint8,
    Int16,
    Uint16,
    Word32,
    Word64,
    Float32,
    Float64,
    Tagged,
}

impl Memory {
    /// How the value is held in a register.
    pub fn rep(self) -> Rep {
        match self {
            Memory::Int8 | Memory::Uint8 | Memory::Int16 | Memory::Uint16 | Memory::Word32 => {
                Rep::Word32
            }
            Memory::Word64 => Rep::Word64,
            Memory::Float32 | Memory::Float64 => Rep::Float64,
            Memory::Tagged => Rep::Tagged,
        }
    }

    pub fn size(self) -> u32 {
        match self {
            Memory::Int8 | Memory::Uint8 => 1,
            Memory::Int16 | Memory::Uint16 => 2,
            Memory::Word32 | Memory::Float32 => 4,
            Memory::Word64 | Memory::Float64 | Memory::Tagged => 8,
        }
    }
}

/// How machine code calls an `extern "C"` function. The engine is always the first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NativeCall {
    pub result: Rep,
    /// If set, the first input is not the function's address, but holds that at this offset.
    pub entry_offset: Option<u32>,
    /// The inputs from this one on are put in the caller's frame, and passed as a count and an address.
    pub list_start: Option<u8>,
    /// The call is rare, and should cost the code around it nothing. It has at most two arguments.
    pub is_cold: bool,
}

impl NativeCall {
    pub const PLAIN: NativeCall =
        NativeCall { result: Rep::Word64, entry_offset: None, list_start: None, is_cold: false };
    /// A call of a JavaScript function through its shared part.
    pub const ENTRY: NativeCall =
        NativeCall { result: Rep::Tagged, entry_offset: Some(MANAGED_VALUE), ..NativeCall::PLAIN };
}

/// An address in the engine, which the JIT knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum External {
    Steps,
    NextPolledStep,
    PollLimit,
    /// Holds the address of an array of each shape's prototype.
    PrototypeTable,
    /// 256 words: the string of each Latin-1 unit, or zero.
    UnitStrings,
    /// The megamorphic cache's table for loads.
    ProbeTable,
    /// A word that is all ones until an assumption of this code breaks, and then zero.
    ValidityMask,
    /// 32 bits: how many more deopt sites to pass before a forced deopt.
    DeoptCountdown,
    /// 32 bits: the calls and iterations until the compiled function is hot.
    Budget,
    /// What a value that is no function has in place of a function's shared part.
    NotCallable,
}
