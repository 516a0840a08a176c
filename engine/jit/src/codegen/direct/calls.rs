//! Calls. The registers that a call does not keep are saved in the frame around it, where the collector
//! finds them too.

use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::{NativeCall, Rep};

use super::allocation::Home;
use super::emitter::Emitter;
use super::registers::{ARGUMENTS, FLOAT_ARGUMENTS, R11, RAX, RDI, RegisterSet, XMM0};

impl Emitter<'_> {
    pub fn call_native(&mut self, call: NativeCall, result: Home, inputs: &[Value]) {
        let (fixed, listed) = inputs.split_at(call.list_start.map_or(inputs.len(), usize::from));
        let saved = self.allocation.saved_at(self.position);
        self.save(saved);
        (0..).zip(listed).for_each(|(slot, &value)| self.store_in_frame(slot, value));

        let (mut words, mut floats) = (ARGUMENTS.into_iter().skip(1), FLOAT_ARGUMENTS.into_iter());
        let mut next = |rep| {
            let register = if rep == Rep::Float64 { floats.next() } else { words.next() };
            register.expect("all arguments go in registers")
        };
        self.moves.add(Home::Register(R11), self.home(fixed[0]));
        for &argument in &fixed[1..] {
            let register = next(self.program.values[argument].rep);
            self.moves.add(Home::Register(register), self.home(argument));
        }
        self.make_moves();
        if call.list_start.is_some() {
            self.load_constant(next(Rep::Word64), listed.len() as i64);
            let list = next(Rep::Word64).code();
            x64!(self; mov Rq(list), rsp);
        }
        self.load_constant(RDI, self.engine.vm);
        match call.entry_offset.map(|offset| offset as i32) {
            Some(offset) => x64!(self; call QWORD [r11 + offset]),
            None => x64!(self; call r11),
        }

        self.restore(saved);
        if call.result == Rep::Word32 {
            x64!(self; mov eax, eax);
        }
        self.put(result, if call.result == Rep::Float64 { XMM0 } else { RAX });
    }

    /// The arguments after the engine must be in their registers.
    pub fn call_address(&mut self, function: i64) {
        self.load_constant(RDI, self.engine.vm);
        self.load_constant(RAX, function);
        x64!(self; call rax);
    }

    pub fn save(&mut self, registers: RegisterSet) {
        for (slot, register) in (self.allocation.save_area..).zip(registers.iter()) {
            self.put(Home::Slot(slot), register);
        }
    }

    pub fn restore(&mut self, registers: RegisterSet) {
        for (slot, register) in (self.allocation.save_area..).zip(registers.iter()) {
            self.fetch(register, Home::Slot(slot));
        }
    }
}
