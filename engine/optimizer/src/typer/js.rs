//! The types of JavaScript operators.

use birdstrike_bytecode::{BinaryOp, RuntimeFunction, UnaryOp};

use super::{Typer, to_number};
use crate::ir::{JsOp, Type};
use crate::lowering::unary_as_binary;

/// The values for which ToNumeric may give a BigInt.
const GIVES_BIGINT: Type = Type::BIGINT.union(Type::OBJECT);

impl Typer {
    pub(super) fn of_js(&self, op: JsOp, input: impl Fn(usize) -> Type) -> Type {
        use JsOp::*;
        match op {
            Binary(BinaryOp::Add) => self.generic_addition(input(0), input(1)),
            Binary(op) => self.generic_arithmetic(op, input(0), input(1)),
            Unary(op) => match unary_as_binary(op) {
                Some((op, constant)) => {
                    self.binary(op, to_number(input(0)), Type::number(constant))
                }
                None => to_number(input(0)),
            }
            .union_if(Type::BIGINT, op != UnaryOp::ToNumber && input(0).maybe(GIVES_BIGINT)),
            Compare(_) | InstanceOf => Type::BOOLEAN,
            CallRuntime(RuntimeFunction::ToString) | TypeOf => Type::STRING,
            CallRuntime(RuntimeFunction::HasProperty | RuntimeFunction::DeleteProperty) => {
                Type::BOOLEAN
            }
            LoadGlobal | GetProperty(_) | GetElement | Call | Invoke(_) | Field(_) | Catch => {
                Type::VALUE
            }
            Construct | CoerceThis => Type::OBJECT,
            CreateObject | CreateArguments | CreateInlinedArguments => Type::OTHER_OBJECT,
            CreateArray | CreateRest | CreateInlinedRest => Type::ARRAY,
            CreateContext | CloneContext => Type::INTERNAL,
            CreateClosure => Type::FUNCTION,
            // Some of the runtime's functions give the engine's own cells.
            CallRuntime(_) => Type::ANY,
            // Nothing uses what these give.
            StoreGlobal | SetProperty(_) | SetElement | Throw | ThrowUninitialized => Type::ANY,
        }
    }

    /// An operator throws if only one operand gives a BigInt.
    fn generic_arithmetic(&self, op: BinaryOp, left: Type, right: Type) -> Type {
        let may_be_bigint = op != BinaryOp::ShiftRightUnsigned
            && left.maybe(GIVES_BIGINT)
            && right.maybe(GIVES_BIGINT);
        self.binary(op, to_number(left), to_number(right)).union_if(Type::BIGINT, may_be_bigint)
    }

    fn generic_addition(&self, left: Type, right: Type) -> Type {
        let either = left.union(right);
        let is_concatenation = left.is(Type::STRING) || right.is(Type::STRING);
        let sum = if is_concatenation {
            Type::NONE
        } else {
            self.generic_arithmetic(BinaryOp::Add, left, right)
        };
        sum.union_if(Type::STRING, !either.is(Type::NUMBER_OR_ODDBALL))
    }
}
