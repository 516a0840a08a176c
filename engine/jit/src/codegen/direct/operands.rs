//! Getting values out of their homes and into them. None of this changes the processor's flags.

use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::Width;
use dynasmrt::DynamicLabel;

use super::allocation::Home;
use super::emitter::Emitter;
use super::registers::{RAX, Register};

/// The second operand of an instruction.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Register(u8),
    /// At this offset from the stack pointer.
    Frame(i32),
    Pool(DynamicLabel),
    Immediate(i32),
}

/// Writes an integer instruction whose operands are a register and a [`Source`].
macro_rules! with_source {
    ($emitter:expr, $op:ident, $width:expr, $target:expr, $source:expr) => {{
        let target = $target.code();
        match ($width == birdstrike_optimizer::ir::Width::Word64, $source) {
            (true, Source::Register(it)) => x64!($emitter; $op Rq(target), Rq(it)),
            (true, Source::Frame(it)) => x64!($emitter; $op Rq(target), QWORD [rsp + it]),
            (true, Source::Pool(it)) => x64!($emitter; $op Rq(target), QWORD [=>it]),
            (true, Source::Immediate(it)) => x64!($emitter; $op Rq(target), DWORD it),
            (false, Source::Register(it)) => x64!($emitter; $op Rd(target), Rd(it)),
            (false, Source::Frame(it)) => x64!($emitter; $op Rd(target), DWORD [rsp + it]),
            (false, Source::Pool(it)) => x64!($emitter; $op Rd(target), DWORD [=>it]),
            (false, Source::Immediate(it)) => x64!($emitter; $op Rd(target), DWORD it),
        }
    }};
}
pub(super) use with_source;

pub(super) fn frame_offset(slot: u32) -> i32 {
    8 * slot as i32
}

/// The register in which to compute a result.
pub(super) fn target_for(result: Home, scratch: Register) -> Register {
    if let Home::Register(register) = result { register } else { scratch }
}

impl Emitter<'_> {
    pub fn home(&self, value: Value) -> Home {
        self.allocation.home(value)
    }

    /// A register that has the value, which is `scratch` if its home is none. It must not be changed.
    pub fn register(&mut self, value: Value, scratch: Register) -> Register {
        let register = target_for(self.home(value), scratch);
        self.load(register, value);
        register
    }

    pub fn source(&mut self, value: Value, width: Width) -> Source {
        match self.home(value) {
            Home::Register(register) => Source::Register(register.code()),
            Home::Slot(slot) => Source::Frame(frame_offset(slot)),
            Home::Constant(bits) if width != Width::Word64 || i32::try_from(bits).is_ok() => {
                Source::Immediate(bits as i32)
            }
            Home::Constant(bits) => Source::Pool(self.pooled(bits)),
            Home::None => unreachable!("a value that is used has a home"),
        }
    }

    pub fn pooled(&mut self, bits: i64) -> DynamicLabel {
        *self.pool.entry(bits).or_insert_with(|| self.code.new_dynamic_label())
    }

    pub fn load(&mut self, target: Register, value: Value) {
        self.fetch(target, self.home(value));
    }

    /// Copies the bits, also from one kind of register to the other.
    pub fn fetch(&mut self, target: Register, from: Home) {
        let to = target.code();
        match (target.is_float(), from) {
            (_, Home::Register(from)) if from == target => {}
            (false, Home::Register(from)) if from.is_float() => {
                x64!(self; movq Rq(to), Rx(from.code()))
            }
            (false, Home::Register(from)) => x64!(self; mov Rq(to), Rq(from.code())),
            (false, Home::Slot(slot)) => x64!(self; mov Rq(to), QWORD [rsp + frame_offset(slot)]),
            (false, Home::Constant(bits)) => match u32::try_from(bits) {
                Ok(bits) => x64!(self; mov Rd(to), DWORD bits as i32),
                Err(_) => x64!(self; mov Rq(to), QWORD bits),
            },
            (true, Home::Register(from)) if from.is_float() => {
                x64!(self; movaps Rx(to), Rx(from.code()))
            }
            (true, Home::Register(from)) => x64!(self; movq Rx(to), Rq(from.code())),
            (true, Home::Slot(slot)) => x64!(self; movsd Rx(to), QWORD [rsp + frame_offset(slot)]),
            (true, Home::Constant(bits)) => {
                let constant = self.pooled(bits);
                x64!(self; movsd Rx(to), QWORD [=>constant])
            }
            (_, Home::None) => unreachable!("a value that is used has a home"),
        }
    }

    pub fn put(&mut self, to: Home, from: Register) {
        match to {
            Home::Register(to) => self.fetch(to, Home::Register(from)),
            Home::Slot(slot) if from.is_float() => {
                x64!(self; movsd QWORD [rsp + frame_offset(slot)], Rx(from.code()))
            }
            Home::Slot(slot) => x64!(self; mov QWORD [rsp + frame_offset(slot)], Rq(from.code())),
            Home::None => {}
            Home::Constant(_) => unreachable!("nothing computes a constant"),
        }
    }

    /// If neither home is a register, the bits go through `scratch`.
    pub fn copy(&mut self, to: Home, from: Home, scratch: Register) {
        let register = target_for(from, target_for(to, scratch));
        self.fetch(register, from);
        self.put(to, register);
    }

    /// Puts `left` in the register in which to compute a result from it, and then from `right`.
    pub fn start_with(
        &mut self,
        result: Home,
        [left, right]: [Value; 2],
        scratch: Register,
    ) -> Register {
        let would_lose_right = self.home(right) == result && self.home(left) != result;
        let target = if would_lose_right { scratch } else { target_for(result, scratch) };
        self.load(target, left);
        target
    }

    /// The operands of a commutative operator, in the order that takes fewer instructions.
    pub fn ordered(&self, result: Home, left: Value, right: Value) -> [Value; 2] {
        let is_constant = matches!(self.home(left), Home::Constant(_));
        if is_constant || self.home(right) == result { [right, left] } else { [left, right] }
    }

    pub fn load_constant(&mut self, target: Register, bits: i64) {
        self.fetch(target, Home::Constant(bits));
    }

    pub fn store_in_frame(&mut self, slot: u32, value: Value) {
        self.copy(Home::Slot(slot), self.home(value), RAX);
    }
}
