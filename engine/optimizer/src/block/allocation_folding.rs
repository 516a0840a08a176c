//! Allocation folding: allocations of one size class in one block share the test for room.
//!
//! Each still takes its own cell, so a deopt between them leaves none half made.

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use rustc_hash::FxHashMap;

use super::Program;
use crate::gate::{Gate, Rule};
use crate::ir::Op;

/// A free run that is too short for the whole group is passed over.
const MAX_GROUP: u32 = 8;

pub(crate) fn fold_allocations(program: &mut Program, gate: &mut Gate, options: &Options) {
    for &label in &program.layout {
        let instructions = &mut program.blocks[label].instructions;
        // The position and the count of each size class's open group.
        let mut groups = FxHashMap::<u32, (usize, u32)>::default();
        for position in 0..instructions.len() {
            match instructions[position].op {
                Op::BumpAllocate(class, _) => match groups.get_mut(&class) {
                    Some((first, count))
                        if *count < MAX_GROUP
                            && gate.allows(Rule::FoldAllocation, instructions[position].origin) =>
                    {
                        *count += 1;
                        if !options.planted(Fault::FoldedAllocationLacksRoom) {
                            instructions[*first].op = Op::BumpAllocate(class, *count);
                        }
                        instructions[position].op = Op::BumpAllocate(class, 0);
                    }
                    _ => _ = groups.insert(class, (position, 1)),
                },
                // The runtime may take the room.
                Op::Call(_) | Op::CallEntry | Op::LogFrame => groups.clear(),
                _ => {}
            }
        }
    }
}
