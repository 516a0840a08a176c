//! Taking jumps past a block that only branches, where they know its outcome.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::{Label, Program, Terminator, Value};
use crate::gate::Gate;
use crate::ir::{Machine, MachineOp, Origin};
use crate::rules::Rule;

/// How many blocks back a branch is looked for. A dispatch has up to four cases.
const MAX_DISTANCE: usize = 6;

/// A type test or `&&` that merges a bit only to branch on it can branch at once.
pub(super) fn thread_jumps(
    program: &mut Program,
    uses: &SecondaryMap<Value, u32>,
    gate: &mut Gate,
    origin: Origin,
) {
    let predecessors = program.predecessors();
    let (mut later, mut threaded) = (EntitySet::new(), EntitySet::new());
    // Backwards, so that a branch moves up through a whole nest of merges.
    for &label in program.layout.iter().rev() {
        later.insert(label);
        let block = &program.blocks[label];
        let (&[bit], &Terminator::Branch(condition, then, otherwise)) =
            (&block.parameters[..], &block.terminator)
        else {
            continue;
        };
        let is_loop = predecessors[label].iter().any(|&from| later.contains(from));
        if bit != condition
            || uses[bit] != 1
            || !block.instructions.is_empty()
            || is_loop
            || !gate.allows(Rule::ThreadJump, origin)
        {
            continue;
        }
        for &from in &predecessors[label] {
            let argument = program.blocks[from].terminator.arguments_mut()[0];
            program.blocks[from].terminator = match program.values[argument].constant {
                Some(Machine(MachineOp::IntConstant(_, bit))) => {
                    Terminator::Goto(if bit != 0 { then } else { otherwise }, Default::default())
                }
                _ => Terminator::Branch(argument, then, otherwise),
            };
        }
        threaded.insert(label);
    }
    program.layout.retain(|&label| !threaded.contains(label));
}

/// The arms of one dispatch that merge only to be told apart again can each go straight on.
pub(super) fn thread_repeated_branches(program: &mut Program, gate: &mut Gate, origin: Origin) {
    let mut predecessors = program.predecessors();
    let (mut earlier, mut threaded) = (EntitySet::new(), EntitySet::new());
    for &label in &program.layout {
        let block = &program.blocks[label];
        let is_merge = predecessors[label].len() > 1
            && predecessors[label].iter().all(|&from| earlier.contains(from));
        earlier.insert(label);
        let Terminator::Branch(condition, then, otherwise) = block.terminator else { continue };
        if !is_merge || !block.parameters.is_empty() || !block.instructions.is_empty() {
            continue;
        }
        let target_of = |&from: &Label| {
            let holds = outcome_at(program, &predecessors, from, condition)?;
            let jumps = matches!(program.blocks[from].terminator, Terminator::Goto(..));
            jumps.then_some((from, if holds { then } else { otherwise }))
        };
        let edges: Option<SmallVec<[_; 4]>> = predecessors[label].iter().map(target_of).collect();
        // Each target has to stay reachable.
        let Some(edges) = edges.filter(|all| all.iter().any(|edge| edge.1 != all[0].1)) else {
            continue;
        };
        if !gate.allows(Rule::ThreadRepeatedBranch, origin) {
            continue;
        }
        for target in [then, otherwise] {
            predecessors[target].retain(|from| *from != label);
        }
        for (from, target) in edges {
            program.blocks[from].terminator = Terminator::Goto(target, Default::default());
            predecessors[target].push(from);
        }
        threaded.insert(label);
    }
    program.layout.retain(|&label| !threaded.contains(label));
}

/// How a branch on the condition went, if one lies on the only way to the block.
fn outcome_at(
    program: &Program,
    predecessors: &SecondaryMap<Label, SmallVec<[Label; 2]>>,
    mut block: Label,
    condition: Value,
) -> Option<bool> {
    for _ in 0..MAX_DISTANCE {
        let &[from] = &predecessors[block][..] else { return None };
        match program.blocks[from].terminator {
            Terminator::Branch(tested, then, _) if tested == condition => {
                return Some(block == then);
            }
            _ => block = from,
        }
    }
    None
}
