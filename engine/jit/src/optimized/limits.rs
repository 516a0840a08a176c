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
/// An instruction's IR can take several KiB while it is compiled.
const MIDDLE: Limits = Limits { instructions: 40_000, loop_depth: 50, exit_values: 2_000_000 };
/// The builder copies all registers at each jump.
const MAX_COPIED_REGISTERS: usize = 20_000_000;
/// Each register that is live at a jump's target may become an input of a phi.
const MAX_PHI_INPUTS: usize = 2_000_000;

pub fn check_suitable(function: &FunctionInfo, tier: Tier) -> Result<(), Refusal> {
    let (limits, code) = (if tier == Tier::Middle { MIDDLE } else { OPTIMIZING }, &function.code);
    if code.instructions.len() > limits.instructions {
        return Err(Refusal::Unsuitable("it is too large"));
    }
    let (analysis, registers) = (Profile::analysis(function), usize::from(code.register_count));
    let live_at = |offset| analysis.live_in(offset).iter().count();
    let throwing = (0..).map(Offset).zip(&code.instructions).filter(|it| it.1.can_throw());
    let targets = || code.instructions.iter().filter_map(|it| it.jump_target());
    // Counting is not worth its time for a function that is within the limits even if all is live.
    if code.instructions.len() * registers > limits.exit_values
        && (registers * targets().count() > MAX_COPIED_REGISTERS
            || targets().map(live_at).sum::<usize>() > MAX_PHI_INPUTS
            || throwing.map(|it| live_at(it.0)).sum::<usize>() > limits.exit_values)
    {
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
