//! The verifier of the block IR: only machine operators, with arguments of the representations
//! that they take, each defined earlier in the layout; jumps that match their targets' parameters.

use cranelift_entity::EntitySet;

use super::{CauseId, Program, Terminator, Value};
use crate::ir::{Op, Rep, StateUse, Vocabulary};

pub(crate) fn verify(program: &Program) -> Result<(), String> {
    let mut defined: EntitySet<Value> = EntitySet::new();
    defined.extend(
        program.values.iter().filter(|(_, info)| info.constant.is_some()).map(|(value, _)| value),
    );
    let rep = |value: Value| program.values[value].rep;
    let exit_arguments = |cause: CauseId| &program.exits[program.causes[cause].exit].arguments;
    for block in program.layout.iter().map(|&label| &program.blocks[label]) {
        defined.extend(block.parameters.iter().copied());
        for instruction in &block.instructions {
            let row = instruction.op.row();
            let is_machine = row.vocabulary == Vocabulary::Machine
                || matches!(instruction.op, Op::Parameter(_) | Op::DeoptimizeIf(..));
            let takes = |(index, &argument)| {
                defined.contains(argument) && rep(argument).passes_as(row.input(index))
            };
            let has_arguments = instruction.arguments.len() >= row.fixed_count
                && instruction.arguments.iter().enumerate().all(takes);
            let has_exit = instruction.cause.map_or(row.state != StateUse::Eager, |cause| {
                exit_arguments(cause).iter().all(|&value| defined.contains(value))
            });
            if !(is_machine && has_arguments && has_exit) {
                return Err(format!(
                    "{} at bytecode offset {} is malformed",
                    instruction.op.name(),
                    instruction.origin.offset.0
                ));
            }
            defined.extend(instruction.result);
        }
        let is_well_formed = match &block.terminator {
            Terminator::Goto(target, arguments) => {
                let parameters = &program.blocks[*target].parameters;
                let fits = |(&argument, &parameter)| {
                    defined.contains(argument) && rep(argument).passes_as(rep(parameter))
                };
                arguments.len() == parameters.len() && arguments.iter().zip(parameters).all(fits)
            }
            &Terminator::Branch(condition, then, otherwise) => {
                defined.contains(condition)
                    && rep(condition) == Rep::Bit
                    && [then, otherwise]
                        .iter()
                        .all(|&target| program.blocks[target].parameters.is_empty())
            }
            &Terminator::Return(value) => {
                defined.contains(value) && rep(value).passes_as(Rep::Tagged)
            }
            &Terminator::Deoptimize(cause) => {
                exit_arguments(cause).iter().all(|&value| defined.contains(value))
            }
            Terminator::Unreachable => true,
        };
        if !is_well_formed {
            return Err("a block's terminator is malformed".to_owned());
        }
    }
    Ok(())
}
