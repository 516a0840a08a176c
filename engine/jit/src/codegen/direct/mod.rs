//! The direct back end: from the block IR straight to x86-64, for the System V calling convention.
//!
//! It never revisits a choice, and so takes time in proportion to the program:
//!
//! | Module | Job |
//! | --- | --- |
//! | [`folding`] | Finds the instructions that their one user can do as well, as a comparison by its branch |
//! | [`intervals`] | Finds from where to where each value lives, and drops those that nothing uses |
//! | [`allocation`] | Gives each value one *home* for all its life: a register, or a slot in the frame |
//! | [`emitter`] | Writes the blocks, the cold ones last |
//! | [`operands`], [`moves`] | Get values from their homes and back |
//! | [`integers`], [`floats`], [`memory`], [`calls`], [`exits`] | The code for each operator |
//!
//! A value of 32 bits or fewer has zeros above, in a register as in a slot.

#![allow(clippy::useless_conversion, reason = "dynasm converts the number of each register")]

/// Writes instructions.
macro_rules! x64 {
    ($emitter:expr; $($instructions:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        dynasmrt::dynasm!($emitter.code; .arch x64; $($instructions)*)
    }};
}

mod allocation;
mod calls;
mod code_space;
mod emitter;
mod exits;
mod floats;
mod folding;
mod integers;
mod intervals;
mod memory;
mod moves;
mod operands;
mod registers;

use std::fmt::Write;

use birdstrike_optimizer::block::ExitId;
use cranelift_entity::SecondaryMap;
use yaxpeax_x86::amd64::InstDecoder;

pub(super) use code_space::CodeSpace;

use super::{EngineAddresses, Failure, MachineCode, Outcome, Unit};
use allocation::{Allocation, Home};
use code_space::Placed;
use emitter::Emitter;
use folding::Folding;
use intervals::Intervals;

pub(crate) struct Code {
    pub(super) placed: Placed,
    /// Where the arguments of each exit are.
    exit_homes: SecondaryMap<ExitId, Vec<Home>>,
}

pub(super) fn is_available() -> bool {
    #[cfg(all(target_arch = "x86_64", unix))]
    if std::arch::is_x86_feature_detected!("sse4.1") {
        return true;
    }
    false
}

pub(super) fn compile(unit: &Unit<'_>, engine: EngineAddresses, space: &mut CodeSpace) -> Outcome {
    let folding = Folding::new(unit.program);
    let intervals = Intervals::new(unit.program, &folding);
    let allocation = Allocation::new(unit.program, &folding, &intervals);
    let emitted = Emitter::new(unit, engine, &folding, &intervals, &allocation).emit();
    let placed = space.place(&emitted.bytes).map_err(|_| Failure::CannotRun)?;
    let instructions = &emitted.bytes[..emitted.data_start];
    let assembly = if unit.wants_assembly { disassemble(instructions) } else { String::new() };
    Ok((MachineCode::Direct(Code { placed, exit_homes: emitted.exit_homes }), assembly))
}

fn disassemble(bytes: &[u8]) -> String {
    let (mut text, mut offset) = (String::new(), 0);
    while let Ok(instruction) = InstDecoder::default().decode_slice(&bytes[offset..]) {
        _ = writeln!(text, "{offset:6x}  {instruction}");
        offset += yaxpeax_arch::LengthedInstruction::len(&instruction).to_const() as usize;
    }
    text
}
