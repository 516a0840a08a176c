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
    ArrayPop,
    ArrayPush,
    FunctionApply,
    FunctionCall,
    FunctionHasInstance,
    NumberIsNaN,
    ObjectIs,
    StringCharAt,
    StringCharCodeAt,
    StringFromCharCode,
    /// The getter of `length` on the prototype of all typed arrays.
    TypedArrayLength,
}
