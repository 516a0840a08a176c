//! The ways out at checks.
//!
//! Each *cause*, which is one check's way to an exit, has only two instructions: it loads its number, and
//! jumps to code that all share. That stores every register below the frame, and calls the deoptimizer.
//! A table says where each exit's values are.

use birdstrike_optimizer::block::{CauseId, ExitId, Value};
use cranelift_entity::SecondaryMap;
use dynasmrt::DynamicLabel;

use super::super::Exits;
use super::Code;
use super::allocation::Home;
use super::emitter::Emitter;
use super::registers::{COUNT, RAX, RSI};

/// The stored registers take as many bytes as keep the stack aligned.
const STORED_BYTES: i32 = 8 * COUNT as i32;

impl Code {
    /// `read` gives the word with an index, counted from the address that the code has passed.
    pub(in super::super) fn exit_words(
        &self,
        exit: ExitId,
        read: impl Fn(usize) -> u64,
    ) -> Vec<u64> {
        let word = |home: &Home| match *home {
            Home::Register(register) => read(register.index()),
            Home::Slot(slot) => read(COUNT + slot as usize),
            Home::Constant(bits) => bits as u64,
            Home::None => unreachable!("a value that an exit uses has a home"),
        };
        self.exit_homes[exit].iter().map(word).collect()
    }
}

impl Emitter<'_> {
    pub fn cause_label(&mut self, cause: CauseId) -> DynamicLabel {
        *self.cause_labels[cause].get_or_insert_with(|| self.code.new_dynamic_label())
    }

    pub fn exit_if(&mut self, bit: Value, expected: bool, cause: CauseId) {
        let (flags, exit) = (self.test(bit), self.cause_label(cause));
        self.jump_if(if expected { flags } else { flags.negated() }, exit);
    }

    pub fn log_frame(&mut self, cause: CauseId) {
        let Exits::Call { log_frame, code, .. } = self.exits else { return };
        // The table has the exits of the causes that have a label.
        self.cause_label(cause);
        self.load_constant(RAX, cause.as_u32().into());
        self.call_with_registers(log_frame, code);
        for register in self.allocation.used.iter() {
            self.fetch(register, Home::Slot(register.0.into()));
        }
        x64!(self; add rsp, STORED_BYTES);
    }

    /// Passes the cause in `eax` on. The registers stay below the frame.
    fn call_with_registers(&mut self, function: i64, code: i64) {
        x64!(self; sub rsp, STORED_BYTES);
        for register in self.allocation.used.iter() {
            self.put(Home::Slot(register.0.into()), register);
        }
        self.load_constant(RSI, code);
        x64!(self; mov edx, eax; mov rcx, rsp);
        self.call_address(function);
    }

    /// Gives the homes of each exit's arguments.
    pub fn write_exits(&mut self) -> SecondaryMap<ExitId, Vec<Home>> {
        let (mut homes, shared) = (SecondaryMap::<_, Vec<_>>::new(), self.code.new_dynamic_label());
        for (id, cause) in &self.program.causes {
            let Some(label) = self.cause_labels[id] else { continue };
            let number = match self.exits {
                Exits::Return(number_of) => number_of(cause),
                Exits::Call { .. } => id.as_u32(),
            };
            x64!(self; =>label; mov eax, DWORD number as i32; jmp =>shared);
            if homes[cause.exit].is_empty() {
                let arguments = self.program.exits[cause.exit].arguments.iter();
                homes[cause.exit] = arguments.map(|&value| self.home(value)).collect();
            }
        }
        self.bind(shared);
        if let Exits::Call { deoptimize, code, .. } = self.exits {
            self.call_with_registers(deoptimize, code);
            x64!(self; add rsp, STORED_BYTES);
        }
        self.leave();
        homes
    }
}
