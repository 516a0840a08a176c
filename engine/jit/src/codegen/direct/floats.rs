//! Operators on doubles, and conversions.

use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::{Condition, Conversion, FloatOp, UnaryFloatOp};

use super::allocation::Home;
use super::emitter::Emitter;
use super::integers::Flags;
use super::operands::target_for;
use super::registers::{RAX, RCX, Register, XMM0, XMM1};

impl Emitter<'_> {
    pub fn float(&mut self, op: FloatOp, result: Home, left: Value, right: Value) {
        let commutes = matches!(op, FloatOp::Add | FloatOp::Multiply);
        let operands = if commutes { self.ordered(result, left, right) } else { [left, right] };
        let target = self.start_with(result, operands, XMM0);
        let (left, right) = (target.code(), self.register(operands[1], XMM1).code());
        match op {
            FloatOp::Add => x64!(self; addsd Rx(left), Rx(right)),
            FloatOp::Subtract => x64!(self; subsd Rx(left), Rx(right)),
            FloatOp::Multiply => x64!(self; mulsd Rx(left), Rx(right)),
            FloatOp::Divide => x64!(self; divsd Rx(left), Rx(right)),
            FloatOp::Min | FloatOp::Max => self.min_or_max(op, left, right),
        }
        self.put(result, target);
    }

    /// The processor's own instructions know neither that NaN wins nor that -0 is below 0.
    fn min_or_max(&mut self, op: FloatOp, left: u8, right: u8) {
        let done = self.code.new_dynamic_label();
        let unordered = self.slow_path(move |it| x64!(it; addsd Rx(left), Rx(right); jmp =>done));
        let equal = self.slow_path(move |it| match op {
            FloatOp::Min => x64!(it; orpd Rx(left), Rx(right); jmp =>done),
            _ => x64!(it; andpd Rx(left), Rx(right); jmp =>done),
        });
        x64!(self; ucomisd Rx(left), Rx(right); jp =>unordered; je =>equal);
        match op {
            FloatOp::Min => x64!(self; minsd Rx(left), Rx(right)),
            _ => x64!(self; maxsd Rx(left), Rx(right)),
        }
        self.bind(done);
    }

    pub fn unary_float(&mut self, op: UnaryFloatOp, result: Home, value: Value) {
        let target = target_for(result, XMM0);
        self.load(target, value);
        let it = target.code();
        match op {
            UnaryFloatOp::Abs => {
                self.load_constant(XMM1, i64::MAX);
                x64!(self; andpd Rx(it), xmm1)
            }
            UnaryFloatOp::Sqrt => x64!(self; sqrtsd Rx(it), Rx(it)),
            UnaryFloatOp::Nearest => x64!(self; roundsd Rx(it), Rx(it), 0),
            UnaryFloatOp::Floor => x64!(self; roundsd Rx(it), Rx(it), 1),
            UnaryFloatOp::Ceil => x64!(self; roundsd Rx(it), Rx(it), 2),
            UnaryFloatOp::Trunc => x64!(self; roundsd Rx(it), Rx(it), 3),
            UnaryFloatOp::ToSingle => x64!(self; cvtsd2ss Rx(it), Rx(it); cvtss2sd Rx(it), Rx(it)),
        }
        self.put(result, target);
    }

    pub fn compare_floats(&mut self, condition: Condition, left: Value, right: Value) -> Flags {
        use Condition::*;
        let right = self.register(right, XMM1).code();
        if let Equal | NotEqual = condition {
            // The flags alone would take two tests, one of them for NaN.
            self.load(XMM0, left);
            x64!(self; cmpsd xmm0, Rx(right), 0; movd eax, xmm0; test eax, eax);
            return if condition == Equal { Flags::NotEqual } else { Flags::Equal };
        }
        // A NaN counts as below, so this asks whether the right one is above.
        let left = self.register(left, XMM0).code();
        x64!(self; ucomisd Rx(right), Rx(left));
        if let Less | UnsignedLess = condition { Flags::Above } else { Flags::AboveOrEqual }
    }

    pub fn convert(&mut self, conversion: Conversion, result: Home, value: Value) {
        use Conversion::*;
        let target = match conversion {
            BitToWord32 | Uint32ToWord64 | Float64ToBits | BitsToFloat64 => {
                return self.copy(result, self.home(value), RAX);
            }
            Word64ToWord32 => {
                let (target, value) = (target_for(result, RAX), self.register(value, RAX));
                x64!(self; mov Rd(target.code()), Rd(value.code()));
                target
            }
            Int32ToFloat64 | Uint32ToFloat64 => {
                let (target, value) = (target_for(result, XMM0), self.register(value, RAX).code());
                // Or else the conversion would wait for the register's old value.
                x64!(self; xorps Rx(target.code()), Rx(target.code()));
                match conversion {
                    Int32ToFloat64 => x64!(self; cvtsi2sd Rx(target.code()), Rd(value)),
                    _ => x64!(self; cvtsi2sd Rx(target.code()), Rq(value)),
                }
                target
            }
            Float64ToInt32 | Float64ToInt64 => self.truncate(conversion, value),
        };
        self.put(result, target);
    }

    /// The processor gives the smallest integer for whatever does not fit, and for NaN.
    fn truncate(&mut self, conversion: Conversion, value: Value) -> Register {
        let (value, done) = (self.register(value, XMM0).code(), self.code.new_dynamic_label());
        let is_wide = conversion == Conversion::Float64ToInt64;
        let saturate = self.slow_path(move |it| {
            it.load_constant(RCX, if is_wide { i64::MAX } else { i32::MAX.into() });
            x64!(it
                ; xor edx, edx
                ; xorps xmm1, xmm1
                ; ucomisd Rx(value), xmm1
                ; cmova rax, rcx
                ; cmovp rax, rdx
                ; jmp =>done
            )
        });
        // Taking 1 from the smallest integer overflows.
        match is_wide {
            true => x64!(self; cvttsd2si rax, Rx(value); cmp rax, 1; jo =>saturate),
            false => x64!(self; cvttsd2si eax, Rx(value); cmp eax, 1; jo =>saturate),
        }
        self.bind(done);
        RAX
    }
}
