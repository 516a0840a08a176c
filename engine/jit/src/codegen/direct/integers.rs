//! Operators on integers, and conditions.

use birdstrike_optimizer::block::{CauseId, Instruction, Value};
use birdstrike_optimizer::ir::{Condition, IntOp, Machine, MachineOp, Width};
use dynasmrt::DynamicLabel;

use super::allocation::Home;
use super::emitter::Emitter;
use super::operands::{Source, target_for, with_source};
use super::registers::{RAX, RCX, RDX, Register};

/// Declares each state of the flags with its opposite, its mirror image, and its three instructions.
macro_rules! flags {
    ($($name:ident $negated:ident $mirrored:ident $jump:ident $set:ident $move:ident,)*) => {
        /// What the flags can say after a comparison. `Below` and `Above` are for unsigned numbers.
        #[derive(Clone, Copy)]
        pub(super) enum Flags {
            $($name,)*
        }

        impl Flags {
            pub fn negated(self) -> Flags {
                match self {
                    $(Flags::$name => Flags::$negated,)*
                }
            }

            /// For the same operands in the other order.
            fn mirrored(self) -> Flags {
                match self {
                    $(Flags::$name => Flags::$mirrored,)*
                }
            }
        }

        impl Emitter<'_> {
            pub fn jump_if(&mut self, flags: Flags, target: DynamicLabel) {
                match flags {
                    $(Flags::$name => x64!(self; $jump =>target),)*
                }
            }

            fn set_al_if(&mut self, flags: Flags) {
                match flags {
                    $(Flags::$name => x64!(self; $set al),)*
                }
            }

            fn move_if(&mut self, flags: Flags, to: Register, from: Register) {
                match flags {
                    $(Flags::$name => x64!(self; $move Rq(to.code()), Rq(from.code())),)*
                }
            }
        }
    };
}

flags! {
    Equal NotEqual Equal je sete cmove,
    NotEqual Equal NotEqual jne setne cmovne,
    Less GreaterOrEqual Greater jl setl cmovl,
    LessOrEqual Greater GreaterOrEqual jle setle cmovle,
    Greater LessOrEqual Less jg setg cmovg,
    GreaterOrEqual Less LessOrEqual jge setge cmovge,
    Below AboveOrEqual Above jb setb cmovb,
    BelowOrEqual Above AboveOrEqual jbe setbe cmovbe,
    Above BelowOrEqual Below ja seta cmova,
    AboveOrEqual Below BelowOrEqual jae setae cmovae,
}

impl Emitter<'_> {
    pub fn int(&mut self, op: IntOp, width: Width, result: Home, left: Value, right: Value) {
        use IntOp::*;
        let target = match op {
            ShiftLeft | ShiftRight | ShiftRightUnsigned => {
                self.shift(op, width, result, left, right)
            }
            Divide | Remainder | DivideUnsigned | RemainderUnsigned => {
                self.divide(op, width, left, right)
            }
            _ => {
                let operands = if op.is_commutative() {
                    self.ordered(result, left, right)
                } else {
                    [left, right]
                };
                let target = self.start_with(result, operands, RAX);
                self.combine(op, width, target, operands[1]);
                target
            }
        };
        self.put(result, target);
    }

    fn combine(&mut self, op: IntOp, width: Width, target: Register, right: Value) {
        match op {
            IntOp::Add => with_source!(self, add, width, target, self.source(right, width)),
            IntOp::Subtract => with_source!(self, sub, width, target, self.source(right, width)),
            IntOp::And => with_source!(self, and, width, target, self.source(right, width)),
            IntOp::Or => with_source!(self, or, width, target, self.source(right, width)),
            IntOp::Xor => with_source!(self, xor, width, target, self.source(right, width)),
            IntOp::Multiply => match (self.register(right, RCX).code(), width) {
                (right, Width::Word64) => x64!(self; imul Rq(target.code()), Rq(right)),
                (right, _) => x64!(self; imul Rd(target.code()), Rd(right)),
            },
            _ => {
                with_source!(self, cmp, width, target, self.source(right, width));
                let right = self.register(right, RCX);
                self.move_if(
                    if op == IntOp::Min { Flags::Greater } else { Flags::Less },
                    target,
                    right,
                );
            }
        }
    }

    /// The exit may need either operand, so the result gets to its home only afterwards.
    pub fn int_without_overflow(
        &mut self,
        op: IntOp,
        result: Home,
        [left, right]: [Value; 2],
        cause: CauseId,
    ) {
        self.load(RAX, left);
        self.combine(op, Width::Word32, RAX, right);
        let exit = self.cause_label(cause);
        x64!(self; jo =>exit);
        self.put(result, RAX);
    }

    fn shift(
        &mut self,
        op: IntOp,
        width: Width,
        result: Home,
        value: Value,
        count: Value,
    ) -> Register {
        let target = target_for(result, RAX);
        let constant = match self.home(count) {
            Home::Constant(count) => {
                Some(count as i8 & if width == Width::Word64 { 63 } else { 31 })
            }
            count => {
                self.fetch(RCX, count);
                None
            }
        };
        self.load(target, value);
        macro_rules! shift {
            ($op:ident) => {
                match (width == Width::Word64, constant) {
                    (true, Some(count)) => x64!(self; $op Rq(target.code()), BYTE count),
                    (true, None) => x64!(self; $op Rq(target.code()), cl),
                    (false, Some(count)) => x64!(self; $op Rd(target.code()), BYTE count),
                    (false, None) => x64!(self; $op Rd(target.code()), cl),
                }
            };
        }
        match op {
            IntOp::ShiftLeft => shift!(shl),
            IntOp::ShiftRight => shift!(sar),
            _ => shift!(shr),
        }
        target
    }

    fn divide(&mut self, op: IntOp, width: Width, left: Value, right: Value) -> Register {
        self.load(RAX, left);
        let divisor = self.register(right, RCX).code();
        match (matches!(op, IntOp::Divide | IntOp::Remainder), width == Width::Word64) {
            (true, true) => x64!(self; cqo; idiv Rq(divisor)),
            (true, false) => x64!(self; cdq; idiv Rd(divisor)),
            (false, true) => x64!(self; xor edx, edx; div Rq(divisor)),
            (false, false) => x64!(self; xor edx, edx; div Rd(divisor)),
        }
        if matches!(op, IntOp::Divide | IntOp::DivideUnsigned) { RAX } else { RDX }
    }

    pub fn count_leading_zeros(&mut self, result: Home, value: Value) {
        let value = self.register(value, RAX).code();
        // Zero has no highest bit, and 63 ^ 31 is 32.
        x64!(self; mov ecx, 63; bsr eax, Rd(value); cmovz eax, ecx; xor eax, 31);
        self.put(result, RAX);
    }

    /// Sets the flags, and tells which of their states means that the bit is set.
    pub fn test(&mut self, bit: Value) -> Flags {
        if let Some(comparison) = self.folding.folded(bit) {
            return self.compare(comparison);
        }
        let bit = self.register(bit, RAX).code();
        x64!(self; test Rd(bit), Rd(bit));
        Flags::NotEqual
    }

    fn compare(&mut self, comparison: &Instruction) -> Flags {
        let [left, right] = [comparison.arguments[0], comparison.arguments[1]];
        let (condition, width) = match comparison.op {
            Machine(MachineOp::IntCompare(condition, width)) => (condition, width),
            Machine(MachineOp::FloatCompare(it)) => return self.compare_floats(it, left, right),
            other => unreachable!("{other:?} is no comparison"),
        };
        let flags = match condition {
            Condition::Equal => Flags::Equal,
            Condition::NotEqual => Flags::NotEqual,
            Condition::Less => Flags::Less,
            Condition::LessOrEqual => Flags::LessOrEqual,
            Condition::UnsignedLess => Flags::Below,
            Condition::UnsignedLessOrEqual => Flags::BelowOrEqual,
        };
        // A mask is folded only into a comparison with zero.
        if let Some(masked) = self.folding.folded(left).filter(|it| it.arguments.len() == 2) {
            let value = self.register(masked.arguments[0], RAX);
            with_source!(self, test, width, value, self.source(masked.arguments[1], width));
            return flags;
        }
        let (left, right, flags) = match self.home(left) {
            Home::Constant(_) => (right, left, flags.mirrored()),
            _ => (left, right, flags),
        };
        let left = self.register(left, RAX);
        if self.home(right) == Home::Constant(0) {
            // It is shorter, and leaves the same flags.
            with_source!(self, test, width, left, Source::Register(left.code()));
            return flags;
        }
        with_source!(self, cmp, width, left, self.source(right, width));
        flags
    }

    pub fn compare_to_bit(&mut self, result: Home, comparison: &Instruction) {
        let (flags, target) = (self.compare(comparison), target_for(result, RAX));
        self.set_al_if(flags);
        x64!(self; movzx Rd(target.code()), al);
        self.put(result, target);
    }

    /// Doubles are chosen as their bits.
    pub fn select(&mut self, result: Home, bit: Value, then: Value, otherwise: Value) {
        let flags = self.test(bit);
        self.load(RAX, otherwise);
        self.load(RCX, then);
        self.move_if(flags, RAX, RCX);
        self.put(result, RAX);
    }
}
