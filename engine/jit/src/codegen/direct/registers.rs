//! The processor's registers, and what each is for.

/// The general registers have their own numbers, and the SSE registers follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Register(pub u8);

pub(super) const COUNT: usize = 32;

// No value lives in these five. They hold what one instruction needs for a moment.
pub(super) const RAX: Register = Register(0);
pub(super) const RCX: Register = Register(1);
pub(super) const RDX: Register = Register(2);
pub(super) const XMM0: Register = Register(16);
pub(super) const XMM1: Register = Register(17);

pub(super) const RSI: Register = Register(6);
pub(super) const RDI: Register = Register(7);
/// It holds the address of a function that is about to be called.
pub(super) const R11: Register = Register(11);

/// Of an `extern "C"` function.
pub(super) const ARGUMENTS: [Register; 6] = [RDI, RSI, RDX, RCX, Register(8), Register(9)];
pub(super) const FLOAT_ARGUMENTS: [Register; 2] = [XMM0, XMM1];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct RegisterSet(u32);

/// A call leaves these as they are: `rbx`, `rbp`, and `r12` to `r15`.
pub(super) const CALLEE_SAVED: RegisterSet = RegisterSet(0b1111_0000_0010_1000);
/// `rsi`, `rdi`, and `r8` to `r11`.
pub(super) const CALLER_SAVED: RegisterSet = RegisterSet(0b0000_1111_1100_0000);
/// `xmm2` to `xmm15`, none of which a call keeps.
pub(super) const FLOATS: RegisterSet = RegisterSet(0xFFFC << 16);

impl Register {
    pub fn is_float(self) -> bool {
        self.0 >= XMM0.0
    }

    /// Its number in an instruction.
    pub fn code(self) -> u8 {
        self.0 % XMM0.0
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl RegisterSet {
    pub fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 == 1
    }

    pub fn insert(&mut self, register: Register) {
        self.0 |= 1 << register.0;
    }

    pub fn remove(&mut self, register: Register) {
        self.0 &= !(1 << register.0);
    }

    pub fn and(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 & other.0)
    }

    pub fn or(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 | other.0)
    }

    pub fn without(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 & !other.0)
    }

    pub fn first(self) -> Option<Register> {
        (self.0 != 0).then(|| Register(self.0.trailing_zeros() as u8))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Register> {
        std::iter::from_fn(move || self.first().inspect(|&first| self.remove(first)))
    }
}
