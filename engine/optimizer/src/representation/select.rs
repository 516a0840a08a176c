//! The operator for a node, given the types and what its users observe.
//!
//! An input of 32 bits always receives the ToInt32 of its value. So a 32-bit operator is right
//! when that loses nothing, or nothing that the users would see.

use birdstrike_base::faults::Fault;
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;
use rustc_hash::FxHashMap;

use super::Truncation;
use crate::Compilation;
use crate::gate::Rule;
use crate::ir::{
    Condition, Conversion, FloatOp, Helper, IntOp, NodeId, Op, Rep, TypeTest, UnaryFloatOp, Width,
};
use crate::types::Type;

const SIGNED: Type = Type::INT32.union(Type::MINUS_ZERO);
const UNSIGNED: Type = Type::UINT32.union(Type::MINUS_ZERO);
const EXACT_IN_DOUBLES: Type = Type::SAFE_INTEGER.union(Type::MINUS_ZERO);

#[derive(Default)]
pub(super) struct Selector {
    /// A node may be selected for several times, but passes the gate once.
    gate_answers: FxHashMap<(NodeId, bool), bool>,
}

impl Selector {
    fn allows(&mut self, compilation: &mut Compilation<'_>, rule: Rule, node: NodeId) -> bool {
        *self
            .gate_answers
            .entry((node, rule == Rule::Truncate))
            .or_insert_with(|| compilation.allows(rule, node))
    }

    /// Whether 32 bits hold all of the node's value that is observed.
    fn fits_word32(
        &mut self,
        compilation: &mut Compilation<'_>,
        node: NodeId,
        truncation: Truncation,
    ) -> bool {
        let value = compilation.graph.type_of(node);
        let observed =
            if truncation == Truncation::Exact { value } else { value.without(Type::MINUS_ZERO) };
        if observed.is(Type::INT32) || observed.is(Type::UINT32) {
            return self.allows(compilation, Rule::SelectInt32, node);
        }
        truncation == Truncation::Word32 && self.allows(compilation, Rule::Truncate, node)
    }

    /// The operator, and how much it observes of its inputs that are wider than 32 bits.
    /// [`Op::Replaced`] says that the node is just its first input.
    pub(super) fn select(
        &mut self,
        compilation: &mut Compilation<'_>,
        node: NodeId,
        truncation: Truncation,
    ) -> (Op, Truncation) {
        let graph = &compilation.graph;
        let (op, own_type) = (graph.op(node), graph.type_of(node));
        let inputs = graph
            .values(node)
            .iter()
            .take(2)
            .fold(Type::NONE, |all, &value| all.union(graph.type_of(value)));
        // Where the sign of a zero result does not matter, neither does that of a zero operand.
        let zero_sign_as_result = truncation.max(Truncation::IgnoresZeroSign);
        let int = |op| Op::Int(op, Width::Word32);
        let selected = match op {
            Op::Refine(_) | Op::KeepType => return (Op::Replaced, truncation),
            Op::FrameState(_) if compilation.options.planted(Fault::DeoptIgnoresZeroSign) => {
                return (op, Truncation::IgnoresZeroSign);
            }
            Op::Bound(_) => return (Op::Replaced, Truncation::Exact),
            Op::Phi(_) if own_type.is(Type::BOOLEAN) => Op::Phi(Rep::Bit),
            Op::Phi(_) if own_type.is(Type::NUMBER) => {
                let rep = if self.fits_word32(compilation, node, truncation) {
                    Rep::Word32
                } else {
                    Rep::Float64
                };
                return (Op::Phi(rep), zero_sign_as_result);
            }
            Op::Check(TypeTest::Int32) if inputs.is(Type::UINT32) && !inputs.is(Type::INT32) => {
                Op::CheckedUint32ToInt32
            }
            Op::Check(TypeTest::Int32) if inputs.is(Type::NUMBER) => Op::CheckedFloat64ToInt32,
            Op::ToBoolean if inputs.is(SIGNED.union(Type::NAN)) || inputs.is(UNSIGNED) => {
                Op::Word32ToBit
            }
            Op::ToBoolean if inputs.is(Type::NUMBER) => {
                return (Op::Float64ToBit, Truncation::IgnoresZeroSign);
            }
            Op::OddballToNumber if inputs.is(Type::BOOLEAN) => Op::Convert(Conversion::BitToWord32),
            Op::OddballToNumber
                if truncation == Truncation::Word32
                    && self.allows(compilation, Rule::Truncate, node) =>
            {
                Op::TruncateTagged
            }
            Op::Number(op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)) => {
                let (int_op, float_op) = match op {
                    BinaryOp::Add => (IntOp::Add, FloatOp::Add),
                    BinaryOp::Subtract => (IntOp::Subtract, FloatOp::Subtract),
                    _ => (IntOp::Multiply, FloatOp::Multiply),
                };
                // Wrapping matches doubles only while they do not round.
                let is_exact = (inputs.is(EXACT_IN_DOUBLES) && own_type.is(EXACT_IN_DOUBLES))
                    || (truncation == Truncation::Word32
                        && is_wrongly_exact(compilation, op, inputs));
                let narrow = is_exact && self.fits_word32(compilation, node, truncation);
                return (
                    if narrow { int(int_op) } else { Op::Float(float_op) },
                    zero_sign_as_result,
                );
            }
            Op::Number(op @ (BinaryOp::Divide | BinaryOp::Remainder)) => {
                let is_divide = op == BinaryOp::Divide;
                let narrow = (inputs.is(SIGNED) || inputs.is(UNSIGNED))
                    && self.fits_word32(compilation, node, truncation);
                match (narrow, inputs.is(UNSIGNED)) {
                    (true, false) => Op::TruncatedDivision(if is_divide {
                        IntOp::Divide
                    } else {
                        IntOp::Remainder
                    }),
                    (true, true) => Op::TruncatedDivision(if is_divide {
                        IntOp::DivideUnsigned
                    } else {
                        IntOp::RemainderUnsigned
                    }),
                    _ if is_divide => Op::Float(FloatOp::Divide),
                    _ => Op::Call(Helper::Remainder),
                }
            }
            Op::Number(BinaryOp::Exponentiate) => Op::Call(Helper::Power),
            Op::Number(BinaryOp::BitAnd) => int(IntOp::And),
            Op::Number(BinaryOp::BitOr) => int(IntOp::Or),
            Op::Number(BinaryOp::BitXor) => int(IntOp::Xor),
            Op::Number(BinaryOp::ShiftLeft) => int(IntOp::ShiftLeft),
            Op::Number(BinaryOp::ShiftRight) => int(IntOp::ShiftRight),
            Op::Number(BinaryOp::ShiftRightUnsigned)
                if self.allows(compilation, Rule::SelectInt32, node) =>
            {
                int(IntOp::ShiftRightUnsigned)
            }
            Op::Number(BinaryOp::ShiftRightUnsigned) => Op::Call(Helper::ShiftRightUnsigned),
            Op::NumberImul => int(IntOp::Multiply),
            Op::NumberMin | Op::NumberMax => {
                let (int_op, float_op) = if op == Op::NumberMin {
                    (IntOp::Min, FloatOp::Min)
                } else {
                    (IntOp::Max, FloatOp::Max)
                };
                let fits = inputs.is(Type::INT32)
                    || (inputs.is(SIGNED)
                        && compilation.options.planted(Fault::MinMaxIgnoresZeroSign));
                let narrow = fits && self.allows(compilation, Rule::SelectInt32, node);
                return (
                    if narrow { int(int_op) } else { Op::Float(float_op) },
                    zero_sign_as_result,
                );
            }
            Op::NumberMath(MathFunction::Abs)
                if inputs.is(SIGNED) && self.allows(compilation, Rule::SelectInt32, node) =>
            {
                Op::Int32Abs
            }
            Op::NumberMath(function) => select_math(function),
            Op::NumberCompare(condition) => {
                let narrow = (inputs.is(SIGNED) || inputs.is(UNSIGNED))
                    && self.allows(compilation, Rule::SelectInt32, node);
                let compare = match condition {
                    _ if !narrow => Op::FloatCompare(condition),
                    _ if !inputs.is(SIGNED)
                        && compilation.options.planted(Fault::UnsignedComparedAsSigned) =>
                    {
                        Op::IntCompare(condition, Width::Word32)
                    }
                    Condition::Less if !inputs.is(SIGNED) => {
                        Op::IntCompare(Condition::UnsignedLess, Width::Word32)
                    }
                    Condition::LessOrEqual if !inputs.is(SIGNED) => {
                        Op::IntCompare(Condition::UnsignedLessOrEqual, Width::Word32)
                    }
                    _ => Op::IntCompare(condition, Width::Word32),
                };
                return (compare, Truncation::IgnoresZeroSign);
            }
            _ => op,
        };
        (selected, Truncation::Exact)
    }
}

/// The planted ways to take arithmetic for exact when it is not.
fn is_wrongly_exact(compilation: &Compilation<'_>, op: BinaryOp, inputs: Type) -> bool {
    let fault = match op {
        BinaryOp::Multiply if inputs.is(EXACT_IN_DOUBLES) => Fault::TruncatedMultiplyWraps,
        BinaryOp::Add if inputs.is(SIGNED.union(Type::NAN)) => Fault::NanIsTruncatedEarly,
        BinaryOp::Add if inputs.is(Type::range(-1e15, 1e15, true).union(Type::MINUS_ZERO)) => {
            Fault::TruncationCrossesAddition
        }
        _ => return false,
    };
    compilation.options.planted(fault)
}

fn select_math(function: MathFunction) -> Op {
    match function {
        MathFunction::Abs => Op::UnaryFloat(UnaryFloatOp::Abs),
        MathFunction::Ceil => Op::UnaryFloat(UnaryFloatOp::Ceil),
        MathFunction::Clz32 => Op::CountLeadingZeros,
        MathFunction::Floor => Op::UnaryFloat(UnaryFloatOp::Floor),
        MathFunction::Fround => Op::UnaryFloat(UnaryFloatOp::ToSingle),
        MathFunction::Sqrt => Op::UnaryFloat(UnaryFloatOp::Sqrt),
        MathFunction::Trunc => Op::UnaryFloat(UnaryFloatOp::Trunc),
        _ => Op::NumberMath(function),
    }
}
