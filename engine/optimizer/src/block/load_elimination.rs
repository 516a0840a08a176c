//! Late load elimination: the loads that machine lowering has made, and made twice.
//!
//! `push` has read the length, and the test for room reads it again:
//!
//! ```text
//! v12 = Load[Word32 at 24] v0         =>  v12 = Load[Word32 at 24] v0
//! v13 = Load[Word32 at 24] v0             v13 = Int32UnsignedLess v12, v12
//! v14 = Int32UnsignedLess v12, v13
//! ```

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Label, Program, Value};
use crate::gate::Gate;
use crate::ir::{Field, Helper, Machine, MachineOp, Op, Regions};
use crate::rules::Rule;

const MAX_FACTS: usize = 24;

/// A load operator, its address, and what it would give.
type Facts = SmallVec<[(Op, Value, Value); 8]>;

pub(crate) fn eliminate_late_loads(program: &mut Program, gate: &mut Gate, options: &Options) {
    let predecessors = program.predecessors();
    let mut at_end = SecondaryMap::<Label, Option<Facts>>::new();
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    for &label in &program.layout {
        // A predecessor that comes later is a back edge, and so nothing is known in a loop's header.
        let mut incoming =
            predecessors[label].iter().map(|&from| at_end[from].as_deref().unwrap_or_default());
        let mut facts = Facts::from_slice(incoming.next().unwrap_or_default());
        incoming.for_each(|other| facts.retain(|fact| other.contains(fact)));
        program.blocks[label].instructions.retain(|instruction| {
            let argument = |index: usize| {
                replacements[instruction.arguments[index]].unwrap_or(instruction.arguments[index])
            };
            if let (Machine(MachineOp::Load(..)), Some(result)) =
                (instruction.op, instruction.result)
            {
                let address = argument(0);
                match facts.iter().find(|fact| (fact.0, fact.1) == (instruction.op, address)) {
                    Some(&(.., known))
                        if gate.allows(Rule::EliminateLateLoad, instruction.origin) =>
                    {
                        replacements[result] = Some(known)
                    }
                    _ => facts.push((instruction.op, address, result)),
                }
                facts.drain(..facts.len().saturating_sub(MAX_FACTS));
                return replacements[result].is_none();
            }
            let row = instruction.op.row();
            let writes = match instruction.op {
                Machine(MachineOp::Store(.., region)) => region,
                Machine(MachineOp::Call(Helper::GrowElements))
                    if options.planted(Fault::LateLoadSurvivesGrowth) =>
                {
                    Field::LENGTH.region()
                }
                _ if row.allocates => row.writes.with(Regions::ENGINE),
                _ => row.writes,
            };
            facts.retain(|fact| !fact.0.row().reads.interferes(writes));
            true
        });
        at_end[label] = Some(facts);
    }
    program.for_each_use(|value| *value = replacements[*value].unwrap_or(*value));
}
