//! The functions that a tier refuses, since compiling them would take too long.

use birdstrike_base::options::Tier;
use birdstrike_bytecode::Offset;
use birdstrike_runtime::FunctionInfo;

use crate::{Profile, Refusal};

struct Limits {
    instructions: usize,
    /// Entering an inner loop builds it again for each loop around it.
    loop_depth: usize,
    /// Each instruction that can throw may need an exit with all its live registers.
    exit_values: usize,
}

/// Its time grows a little faster than size, and a function this long is rarely hot all over.
const OPTIMIZING: Limits = Limits { instructions: 12_000, loop_depth: 20, exit_values: 150_000 };
const MIDDLE: Limits = Limits { instructions: 100_000, loop_depth: 50, exit_values: 2_000_000 };
/// The builder copies all registers at each branch.
const MAX_COPIED_REGISTERS: usize = 200_000_000;

pub fn check_suitable(function: &FunctionInfo, tier: Tier) -> Result<(), Refusal> {
    let (limits, code) = (if tier == Tier::Middle { MIDDLE } else { OPTIMIZING }, &function.code);
    if code.instructions.len() > limits.instructions {
        return Err(Refusal::Unsuitable("it is too large"));
    }
    let (analysis, at_most) = (Profile::analysis(function), usize::from(code.register_count));
    let exit_values = || -> usize {
        let throwing = (0..).map(Offset).zip(&code.instructions).filter(|it| it.1.can_throw());
        throwing.map(|(offset, _)| analysis.live_in(offset).iter().count()).sum()
    };
    let copied = || at_most * code.instructions.iter().filter_map(|it| it.jump_target()).count();
    let may_be_too_many = code.instructions.len() * at_most > limits.exit_values;
    if may_be_too_many && (exit_values() > limits.exit_values || copied() > MAX_COPIED_REGISTERS) {
        return Err(Refusal::Unsuitable("it has too many live variables"));
    }
    let mut open_ends = Vec::new();
    for body in analysis.loops() {
        open_ends.retain(|&end| end > body.header);
        open_ends.push(body.end);
        if open_ends.len() > limits.loop_depth {
            return Err(Refusal::Unsuitable("its loops nest too deeply"));
        }
    }
    Ok(())
}
