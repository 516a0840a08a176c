//! The machine operators.

use super::{B, F, NO, P, T, W};
use crate::ir::*;

operators! {
    /// What a processor does.
    enum MachineOp as "";

    IntConstant(width: Width, _: i64) => Row::new(&[], width.rep());
    FloatConstant(_: u64) => Row::new(&[], F);
    External(_: External) => Row::new(&[], P);
    /// Divisions trap, so they exist only in the block IR, behind their guards.
    Int(op: IntOp, width: Width) => Row::new(&[width.rep(), width.rep()], width.rep()).commutative(op.is_commutative()).associative(op.is_commutative());
    /// Deoptimizes on signed overflow.
    IntWithoutOverflow(_: IntOp) => Row::new(&[W, W], W).checking();
    CountLeadingZeros => Row::new(&[W], W);
    IntCompare(condition: Condition, width: Width) => Row::new(&[width.rep(), width.rep()], B)
        .commutative(matches!(condition, Condition::Equal | Condition::NotEqual));
    Float(op: FloatOp) => Row::new(&[F, F], F).commutative(!matches!(op, FloatOp::Subtract | FloatOp::Divide));
    UnaryFloat(_: UnaryFloatOp) => Row::new(&[F], F);
    FloatCompare(_: Condition) => Row::new(&[F, F], B);
    Convert(conversion: Conversion) => Row::new(&[conversion.reps().0], conversion.reps().1);
    Select(rep: Rep) => Row::new(&[B, rep, rep], rep);
    Load(memory: Memory, _: u32, region: Regions) => Row::new(&[P], memory.rep()).reading(region);
    Store(memory: Memory, _: u32, region: Regions) => Row::new(&[P, memory.rep()], NO).writing(region);
    StackPointer => Row::new(&[], P).ordered();
    /// Takes a cell of this size class, having made sure of room for so many. With a count of
    /// zero, an earlier one has made sure.
    BumpAllocate(_: u32, _: u32) => Row::new(&[], T).allocating();
    /// Logs the frame that a deopt would rebuild, and goes on.
    LogFrame => Row::new(&[], NO).reading(Regions::ALL).writing(Regions::ENGINE).allocating().checking();
    Call(helper: Helper) => helper.row();
    /// A function's shared part, the callee, the receiver, `new.target`, the arguments.
    CallEntry => Row::new(&[T, T, T, T], T).variadic(T).calling();
    /// An address, then the arguments. It is the one kind of call that a back end knows: the JIT turns
    /// the other two into it, and the baseline tier has no others.
    CallNative(call: NativeCall) => Row::new(&[P], call.result).variadic(P).reading(Regions::ALL).writing(Regions::ALL);
}
