//! Removing instructions and jumps that achieve nothing.
//!
//! A store that the next one overwrites, with no call or check between them:
//!
//! ```text
//! Store[Tagged at 16] v0, v1    =>  Store[Tagged at 16] v0, v2
//! Store[Tagged at 16] v0, v2
//! ```

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use cranelift_entity::SecondaryMap;

use super::jump_threading::{thread_jumps, thread_repeated_branches};
use super::{Block, Program, Value};
use crate::gate::Gate;
use crate::ir::{Machine, MachineOp, Op, Origin, Reason, Regions};
use crate::rules::Rule;

pub(crate) fn remove_dead_code(
    program: &mut Program,
    gate: &mut Gate,
    options: &Options,
    origin: Origin,
) {
    let mut uses = SecondaryMap::<Value, u32>::new();
    program.for_each_use(|value| uses[*value] += 1);
    for &label in program.layout.iter().rev() {
        remove_dead_instructions(&mut program.blocks[label], &mut uses, gate, options);
    }
    thread_jumps(program, &uses, gate, origin);
    thread_repeated_branches(program, gate, origin);
}

fn remove_dead_instructions(
    block: &mut Block,
    uses: &mut SecondaryMap<Value, u32>,
    gate: &mut Gate,
    options: &Options,
) {
    // The stores further down that nothing between here and there could observe the lack of.
    let mut overwritten: Vec<(Op, Value)> = Vec::new();
    block.instructions.reverse();
    block.instructions.retain(|instruction| {
        let row = instruction.op.row();
        let rule = match instruction.op {
            Machine(MachineOp::Store(..)) if overwritten.contains(&(instruction.op, instruction.arguments[0])) => {
                Some(Rule::RemoveDeadStore)
            }
            _ if instruction.result.is_some_and(|result| uses[result] == 0)
                && (row.is_eliminatable()
                    || (matches!(instruction.op, Machine(MachineOp::IntWithoutOverflow(_)))
                        && options.planted(Fault::UnusedOverflowCheckIsDropped))) =>
            {
                Some(Rule::RemoveDeadInstruction)
            }
            _ => None,
        };
        if rule.is_some_and(|rule| gate.allows(rule, instruction.origin)) {
            instruction.arguments.iter().for_each(|&argument| uses[argument] -= 1);
            return false;
        }
        match instruction.op {
            Machine(MachineOp::Store(.., region)) if region != Regions::NONE => {
                overwritten.push((instruction.op, instruction.arguments[0]))
            }
            Machine(MachineOp::Load(.., read)) => overwritten.retain(
                |&(store, _)| !matches!(store, Machine(MachineOp::Store(.., region)) if region.interferes(read)),
            ),
            op if (matches!(op, Machine(MachineOp::Call(_) | MachineOp::CallEntry)) || instruction.cause.is_some())
                && !overwritten.is_empty() =>
            {
                let is_of_call = matches!(
                    op,
                    Machine(MachineOp::Call(_) | MachineOp::CallEntry) | Op::DeoptimizeIf(_, Reason::AfterCall)
                );
                if !options.planted(if is_of_call {
                    Fault::DeadStoreAcrossCall
                } else {
                    Fault::DeadStoreAcrossCheck
                }) {
                    overwritten.clear();
                }
            }
            _ => {}
        }
        true
    });
    block.instructions.reverse();
}
