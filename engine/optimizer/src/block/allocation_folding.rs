//! Allocation folding: allocations of one size class in one block share the test for room.
//!
//! Each still takes its own cell, so a deopt between them leaves none half made.
//!
//! For `{ inner: { x } }`:
//!
//! ```text
//! BumpAllocate[size class 1, reserving 1]    =>  BumpAllocate[size class 1, reserving 2]
//! BumpAllocate[size class 1, reserving 1]        BumpAllocate[size class 1, already reserved]
//! ```

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use rustc_hash::FxHashMap;

use super::Program;
use crate::gate::Gate;
use crate::ir::{Machine, MachineOp};
use crate::rules::Rule;

/// A free run that is too short for the whole group is passed over.
const MAX_GROUP: u32 = 8;

pub(crate) fn fold_allocations(program: &mut Program, gate: &mut Gate, options: &Options) {
    for &label in &program.layout {
        let instructions = &mut program.blocks[label].instructions;
        // The position and the count of each size class's open group.
        let mut groups = FxHashMap::<u32, (usize, u32)>::default();
        for position in 0..instructions.len() {
            match instructions[position].op {
                Machine(MachineOp::BumpAllocate(class, _)) => match groups.get_mut(&class) {
                    Some((first, count))
                        if *count < MAX_GROUP
                            && gate.allows(Rule::FoldAllocation, instructions[position].origin) =>
                    {
                        *count += 1;
                        if !options.planted(Fault::FoldedAllocationLacksRoom) {
                            instructions[*first].op =
                                Machine(MachineOp::BumpAllocate(class, *count));
                        }
                        instructions[position].op = Machine(MachineOp::BumpAllocate(class, 0));
                    }
                    _ => _ = groups.insert(class, (position, 1)),
                },
                // The runtime may take the room.
                Machine(MachineOp::Call(_) | MachineOp::CallEntry | MachineOp::LogFrame) => {
                    groups.clear()
                }
                _ => {}
            }
        }
    }
}
