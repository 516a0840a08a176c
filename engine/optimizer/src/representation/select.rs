//! The operator for a node, given the types and what its users observe.
//!
//! An input of 32 bits always receives the ToInt32 of its value. So a 32-bit operator is right
//! when that loses nothing, or nothing that the users would see.

use std::collections::hash_map::Entry;

use birdstrike_base::faults::Fault;
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;
use rustc_hash::FxHashMap;

use super::Truncation;
use crate::Compilation;
use crate::ir::{
    Condition, Conversion, FloatOp, Helper, IntOp, Machine, MachineOp, NodeId, Op, Rep, Simplified,
    SimplifiedOp, Type, TypeTest, UnaryFloatOp, Width,
};
use crate::rules::Rule;

const SIGNED: Type = Type::INT32.union(Type::MINUS_ZERO);
const UNSIGNED: Type = Type::UINT32.union(Type::MINUS_ZERO);
const EXACT_IN_DOUBLES: Type = Type::SAFE_INTEGER.union(Type::MINUS_ZERO);

#[derive(Default)]
pub(super) struct Selector {
    /// A node may be selected for several times, but passes the gate once.
    gate_answers: FxHashMap<(NodeId, bool), bool>,
}

impl Selector {
    #[track_caller]
    fn allows(&mut self, compilation: &mut Compilation<'_>, rule: Rule, node: NodeId) -> bool {
        match self.gate_answers.entry((node, rule == Rule::Truncate)) {
            Entry::Occupied(answer) => *answer.get(),
            Entry::Vacant(question) => *question.insert(compilation.allows(rule, node)),
        }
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
        let int = |op| Machine(MachineOp::Int(op, Width::Word32));
        let selected = match op {
            Simplified(SimplifiedOp::Refine(_) | SimplifiedOp::KeepType) => {
                return (Op::Replaced, truncation);
            }
            Op::FrameState(_) if compilation.options.planted(Fault::DeoptIgnoresZeroSign) => {
                return (op, Truncation::IgnoresZeroSign);
            }
            Simplified(SimplifiedOp::Bound(_)) => return (Op::Replaced, Truncation::Exact),
            Op::Phi(Rep::Word64) => op,
            Op::Phi(_) if own_type.is(Type::BOOLEAN) => Op::Phi(Rep::Bit),
            Op::Phi(_) if own_type.is(Type::NUMBER) => {
                let rep = if self.fits_word32(compilation, node, truncation) {
                    Rep::Word32
                } else {
                    Rep::Float64
                };
                return (Op::Phi(rep), zero_sign_as_result);
            }
            Simplified(SimplifiedOp::Check(TypeTest::Int32))
                if inputs.is(Type::UINT32) && !inputs.is(Type::INT32) =>
            {
                Simplified(SimplifiedOp::CheckedUint32ToInt32)
            }
            Simplified(SimplifiedOp::Check(TypeTest::Int32)) if inputs.is(Type::NUMBER) => {
                Simplified(SimplifiedOp::CheckedFloat64ToInt32)
            }
            Simplified(SimplifiedOp::ToBoolean)
                if inputs.is(SIGNED.union(Type::NAN)) || inputs.is(UNSIGNED) =>
            {
                Simplified(SimplifiedOp::Word32ToBit)
            }
            Simplified(SimplifiedOp::ToBoolean) if inputs.is(Type::NUMBER) => {
                return (Simplified(SimplifiedOp::Float64ToBit), Truncation::IgnoresZeroSign);
            }
            Simplified(SimplifiedOp::OddballToNumber) if inputs.is(Type::BOOLEAN) => {
                Machine(MachineOp::Convert(Conversion::BitToWord32))
            }
            Simplified(SimplifiedOp::OddballToNumber)
                if truncation == Truncation::Word32
                    && self.allows(compilation, Rule::Truncate, node) =>
            {
                Simplified(SimplifiedOp::TruncateTagged)
            }
            Simplified(SimplifiedOp::Number(
                op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply),
            )) => {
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
                    if narrow { int(int_op) } else { Machine(MachineOp::Float(float_op)) },
                    zero_sign_as_result,
                );
            }
            Simplified(SimplifiedOp::Number(op @ (BinaryOp::Divide | BinaryOp::Remainder))) => {
                let is_divide = op == BinaryOp::Divide;
                let narrow = (inputs.is(SIGNED) || inputs.is(UNSIGNED))
                    && self.fits_word32(compilation, node, truncation);
                match (narrow, inputs.is(UNSIGNED)) {
                    (true, false) => Simplified(SimplifiedOp::TruncatedDivision(if is_divide {
                        IntOp::Divide
                    } else {
                        IntOp::Remainder
                    })),
                    (true, true) => Simplified(SimplifiedOp::TruncatedDivision(if is_divide {
                        IntOp::DivideUnsigned
                    } else {
                        IntOp::RemainderUnsigned
                    })),
                    _ if is_divide => Machine(MachineOp::Float(FloatOp::Divide)),
                    _ => Machine(MachineOp::Call(Helper::Remainder)),
                }
            }
            Simplified(SimplifiedOp::Number(BinaryOp::Exponentiate)) => {
                Machine(MachineOp::Call(Helper::Power))
            }
            Simplified(SimplifiedOp::Number(BinaryOp::BitAnd)) => int(IntOp::And),
            Simplified(SimplifiedOp::Number(BinaryOp::BitOr)) => int(IntOp::Or),
            Simplified(SimplifiedOp::Number(BinaryOp::BitXor)) => int(IntOp::Xor),
            Simplified(SimplifiedOp::Number(BinaryOp::ShiftLeft)) => int(IntOp::ShiftLeft),
            Simplified(SimplifiedOp::Number(BinaryOp::ShiftRight)) => int(IntOp::ShiftRight),
            Simplified(SimplifiedOp::Number(BinaryOp::ShiftRightUnsigned))
                if self.allows(compilation, Rule::SelectInt32, node) =>
            {
                int(IntOp::ShiftRightUnsigned)
            }
            Simplified(SimplifiedOp::Number(BinaryOp::ShiftRightUnsigned)) => {
                Machine(MachineOp::Call(Helper::ShiftRightUnsigned))
            }
            Simplified(SimplifiedOp::NumberImul) => int(IntOp::Multiply),
            Simplified(SimplifiedOp::NumberMin | SimplifiedOp::NumberMax) => {
                let (int_op, float_op) = if op == SimplifiedOp::NumberMin {
                    (IntOp::Min, FloatOp::Min)
                } else {
                    (IntOp::Max, FloatOp::Max)
                };
                let fits = inputs.is(Type::INT32)
                    || (inputs.is(SIGNED)
                        && compilation.options.planted(Fault::MinMaxIgnoresZeroSign));
                let narrow = fits && self.allows(compilation, Rule::SelectInt32, node);
                return (
                    if narrow { int(int_op) } else { Machine(MachineOp::Float(float_op)) },
                    zero_sign_as_result,
                );
            }
            Simplified(SimplifiedOp::NumberMath(MathFunction::Abs))
                if inputs.is(SIGNED) && self.allows(compilation, Rule::SelectInt32, node) =>
            {
                Simplified(SimplifiedOp::Int32Abs)
            }
            Simplified(SimplifiedOp::NumberMath(function)) => select_math(function),
            Simplified(SimplifiedOp::NumberCompare(condition)) => {
                let narrow = (inputs.is(SIGNED) || inputs.is(UNSIGNED))
                    && self.allows(compilation, Rule::SelectInt32, node);
                let compare = match condition {
                    _ if !narrow => Machine(MachineOp::FloatCompare(condition)),
                    _ if !inputs.is(SIGNED)
                        && compilation.options.planted(Fault::UnsignedComparedAsSigned) =>
                    {
                        Machine(MachineOp::IntCompare(condition, Width::Word32))
                    }
                    Condition::Less if !inputs.is(SIGNED) => {
                        Machine(MachineOp::IntCompare(Condition::UnsignedLess, Width::Word32))
                    }
                    Condition::LessOrEqual if !inputs.is(SIGNED) => Machine(MachineOp::IntCompare(
                        Condition::UnsignedLessOrEqual,
                        Width::Word32,
                    )),
                    _ => Machine(MachineOp::IntCompare(condition, Width::Word32)),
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

pub(crate) fn select_math(function: MathFunction) -> Op {
    match function {
        MathFunction::Abs => Machine(MachineOp::UnaryFloat(UnaryFloatOp::Abs)),
        MathFunction::Ceil => Machine(MachineOp::UnaryFloat(UnaryFloatOp::Ceil)),
        MathFunction::Clz32 => Machine(MachineOp::CountLeadingZeros),
        MathFunction::Floor => Machine(MachineOp::UnaryFloat(UnaryFloatOp::Floor)),
        MathFunction::Fround => Machine(MachineOp::UnaryFloat(UnaryFloatOp::ToSingle)),
        MathFunction::Sqrt => Machine(MachineOp::UnaryFloat(UnaryFloatOp::Sqrt)),
        MathFunction::Trunc => Machine(MachineOp::UnaryFloat(UnaryFloatOp::Trunc)),
        _ => Simplified(SimplifiedOp::NumberMath(function)),
    }
}
