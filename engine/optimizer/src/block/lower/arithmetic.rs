//! Arithmetic on int32 values, with a test for each way in which the result can fail to be one.

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use birdstrike_bytecode::BinaryOp;

use super::super::assembler::Assembler;
use super::super::{CauseId, Value};
use crate::ir::{Condition, IntOp, MachineOp, Reason};

/// For whatever writes the block IR and can leave its code. Optimized code then deoptimizes, and
/// baseline code has the runtime do the instruction.
pub trait CheckedArithmetic {
    fn assembler(&mut self) -> &mut Assembler;
    fn options(&self) -> &Options;
    /// The way out of the operation that is being written.
    fn way_out(&mut self, reason: Reason) -> CauseId;

    fn leave_if(&mut self, condition: Value, expected: bool, reason: Reason) {
        let cause = self.way_out(reason);
        self.assembler().deoptimize_if(condition, expected, cause);
    }

    /// `+`, `-`, `*`, `/` or `%`.
    fn checked_int32(
        &mut self,
        op: BinaryOp,
        may_be_minus_zero: bool,
        left: Value,
        right: Value,
    ) -> Value {
        let (result, sign) = match op {
            BinaryOp::Divide => (divide(self, left, right), Some(right)),
            BinaryOp::Remainder => {
                check_divisor(self, left, right);
                (self.assembler().int(IntOp::Remainder, left, right), Some(left))
            }
            _ => {
                let op = MachineOp::IntWithoutOverflow(match op {
                    BinaryOp::Add => IntOp::Add,
                    BinaryOp::Subtract => IntOp::Subtract,
                    _ => IntOp::Multiply,
                });
                let cause = Some(self.way_out(Reason::Overflow));
                let result = self.assembler().instruction(op, &[left, right], cause);
                (result.expect("it gives a value"), None)
            }
        };
        if may_be_minus_zero
            && !(op == BinaryOp::Remainder
                && self.options().planted(Fault::RemainderSkipsMinusZeroCheck))
        {
            let (cause, asm) = (self.way_out(Reason::MinusZero), self.assembler());
            let is_zero = asm.equal(result, 0i64);
            asm.rarely_if(is_zero, |asm| {
                // A zero has the sign of the divisor, of the dividend, or of either factor.
                let sign = sign.unwrap_or_else(|| asm.int(IntOp::Or, left, right));
                let is_negative = asm.compare(Condition::Less, sign, 0i64);
                asm.deoptimize_if(is_negative, true, cause);
            });
        }
        result
    }
}

fn divide(writer: &mut (impl CheckedArithmetic + ?Sized), left: Value, right: Value) -> Value {
    check_divisor(writer, left, right);
    let asm = writer.assembler();
    let quotient = asm.int(IntOp::Divide, left, right);
    let product = asm.int(IntOp::Multiply, quotient, right);
    let is_exact = asm.equal(product, left);
    writer.leave_if(is_exact, false, Reason::LostPrecision);
    quotient
}

/// Leaves where the processor's division would trap.
fn check_divisor(writer: &mut (impl CheckedArithmetic + ?Sized), left: Value, right: Value) {
    if writer.assembler().as_int32(right).is_some_and(|divisor| divisor > 0) {
        return;
    }
    let is_zero = writer.assembler().equal(right, 0i64);
    writer.leave_if(is_zero, true, Reason::DivisionByZero);
    let asm = writer.assembler();
    let (is_smallest, is_minus_one) =
        (asm.equal(left, i64::from(i32::MIN)), asm.equal(right, -1i64));
    let overflows = asm.int(IntOp::And, is_smallest, is_minus_one);
    if !writer.options().planted(Fault::DivisionSkipsOverflowCheck) {
        writer.leave_if(overflows, true, Reason::Overflow);
    }
}
