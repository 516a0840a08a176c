//! Loads, stores and allocation.

use birdstrike_base::layout::GRANULE;
use birdstrike_optimizer::block::Value;
use birdstrike_optimizer::ir::Memory;

use super::super::EngineAddresses;
use super::allocation::Home;
use super::emitter::Emitter;
use super::folding::is_copy;
use super::operands::target_for;
use super::registers::{RAX, RCX, RDX, RSI, XMM0};

/// `base + (index << shift) + offset`, with the numbers of the registers.
#[derive(Clone, Copy)]
struct Address {
    base: u8,
    index: Option<(u8, i64)>,
    offset: i32,
}

/// Writes an instruction with an [`Address`] between two groups of tokens.
macro_rules! at {
    ($emitter:expr, ($($before:tt)*) $address:ident ($($after:tt)*)) => {{
        let Address { base, index, offset } = $address;
        match index {
            None if let Ok(near) = i8::try_from(offset) => {
                x64!($emitter; $($before)* [BYTE Rq(base) + near] $($after)*)
            }
            None => x64!($emitter; $($before)* [Rq(base) + offset] $($after)*),
            Some((index, 0)) => x64!($emitter; $($before)* [Rq(index) * 1 + Rq(base) + offset] $($after)*),
            Some((index, 1)) => x64!($emitter; $($before)* [Rq(index) * 2 + Rq(base) + offset] $($after)*),
            Some((index, 2)) => x64!($emitter; $($before)* [Rq(index) * 4 + Rq(base) + offset] $($after)*),
            Some((index, _)) => x64!($emitter; $($before)* [Rq(index) * 8 + Rq(base) + offset] $($after)*),
        }
    }};
}

impl Emitter<'_> {
    /// It may take `rax` and `rdx`.
    fn address(&mut self, address: Value, offset: u32) -> Address {
        let computed = |value| self.folding.folded(value).filter(|it| !is_copy(it.op));
        let offset = offset as i32;
        let Some(&[base, addend]) = computed(address).map(|sum| &sum.arguments[..]) else {
            return Address { base: self.register(address, RAX).code(), index: None, offset };
        };
        let (index, shift) =
            match computed(addend).map(|it| (it.arguments[0], self.home(it.arguments[1]))) {
                Some((index, Home::Constant(shift))) => (index, shift),
                _ => (addend, 0),
            };
        let base = self.register(base, RAX).code();
        if let Home::Constant(index) = self.home(index)
            && let Some(offset) =
                i32::try_from(index << shift).ok().and_then(|it| it.checked_add(offset))
        {
            return Address { base, index: None, offset };
        }
        Address { base, index: Some((self.register(index, RDX).code(), shift)), offset }
    }

    pub fn read(&mut self, memory: Memory, result: Home, address: Value, offset: u32) {
        let is_float = matches!(memory, Memory::Float32 | Memory::Float64);
        let target = target_for(result, if is_float { XMM0 } else { RAX });
        let (address, to) = (self.address(address, offset), target.code());
        match memory {
            Memory::Int8 => at!(self, (movsx Rd(to), BYTE) address ()),
            Memory::Uint8 => at!(self, (movzx Rd(to), BYTE) address ()),
            Memory::Int16 => at!(self, (movsx Rd(to), WORD) address ()),
            Memory::Uint16 => at!(self, (movzx Rd(to), WORD) address ()),
            Memory::Word32 => at!(self, (mov Rd(to), DWORD) address ()),
            Memory::Word64 | Memory::Tagged => at!(self, (mov Rq(to), QWORD) address ()),
            Memory::Float32 => at!(self, (movss Rx(to), DWORD) address (; cvtss2sd Rx(to), Rx(to))),
            Memory::Float64 => at!(self, (movsd Rx(to), QWORD) address ()),
        }
        self.put(result, target);
    }

    pub fn write(&mut self, memory: Memory, address: Value, offset: u32, value: Value) {
        let is_float = matches!(memory, Memory::Float32 | Memory::Float64);
        let from = self.register(value, if is_float { XMM0 } else { RCX }).code();
        let address = self.address(address, offset);
        match memory {
            Memory::Int8 | Memory::Uint8 => at!(self, (mov BYTE) address (, Rb(from))),
            Memory::Int16 | Memory::Uint16 => at!(self, (mov WORD) address (, Rw(from))),
            Memory::Word32 => at!(self, (mov DWORD) address (, Rd(from))),
            Memory::Word64 | Memory::Tagged => at!(self, (mov QWORD) address (, Rq(from))),
            Memory::Float32 => at!(self, (cvtsd2ss xmm0, Rx(from); movss DWORD) address (, xmm0)),
            Memory::Float64 => at!(self, (movsd QWORD) address (, Rx(from))),
        }
    }

    /// Takes one cell, having made sure of room for `count`.
    pub fn allocate(&mut self, result: Home, size_class: u32, count: u32) {
        const CURSOR: i32 = EngineAddresses::CURSOR;
        let (size, retry) = (((size_class + 1) * GRANULE) as i32, self.code.new_dynamic_label());
        self.bind(retry);
        self.load_constant(RCX, self.engine.allocator(size_class));
        x64!(self; mov rax, [rcx + CURSOR]);
        if count > 0 {
            let saved = self.allocation.saved_at(self.position);
            let make_room = self.slow_path(move |it| {
                it.save(saved);
                it.load_constant(RSI, size_class.into());
                it.load_constant(RDX, count.into());
                it.call_address(it.engine.make_room);
                it.restore(saved);
                x64!(it; jmp =>retry)
            });
            let (room, limit) = (size * count as i32, EngineAddresses::LIMIT);
            x64!(self; lea rdx, [rax + room]; cmp rdx, [rcx + limit]; ja =>make_room);
        }
        x64!(self; lea rdx, [rax + size]; mov [rcx + CURSOR], rdx);
        self.put(result, RAX);
    }
}
