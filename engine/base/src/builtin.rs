//! The builtins that the optimizer knows by identity.

use crate::number::MathFunction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// A `Math` function of one argument.
    Math(MathFunction),
    MathImul,
    MathMax,
    MathMin,
    MathPow,
    ArrayConstructor,
    ArrayIsArray,
    /// `forEach` or one of its kin, which may run a loop in JavaScript if it has no more arguments
    /// than this.
    ArrayLoop(u8),
    /// For those loops: whether reading and writing an array's elements runs no program code.
    ArrayIsPlain,
    ArrayPop,
    ArrayPush,
    /// `asIntN` if it is signed, and else `asUintN`.
    BigIntWrap {
        is_signed: bool,
    },
    BigIntConstructor,
    BooleanConstructor,
    NumberConstructor,
    FunctionApply,
    FunctionCall,
    FunctionHasInstance,
    NumberIsFinite,
    NumberIsInteger,
    NumberIsNaN,
    ObjectIs,
    StringCharAt,
    StringCharCodeAt,
    StringFromCharCode,
    /// The getter of `length` on the prototype of all typed arrays.
    TypedArrayLength,
}
