//! Machine lowering: copying the schedule into the block IR, and expanding each simplified
//! operator on the way. Only now may an operator turn into control flow.
//!
//! An int32 is a word with its highest bits set:
//!
//! ```text
//! v1 = Check[Int32] v0     =>  v1 = Int64UnsignedLessOrEqual 0xfffe000000000000, v0
//! v2 = TaggedToInt32 v1        DeoptimizeUnless[not an int32] v1 -> exit0
//!                              v2 = Word64ToWord32 v0
//! ```

mod arithmetic;
mod barriers;
mod bigints;
mod checks;
mod forced_deopts;
mod heap;
mod in_doubles;
mod numbers;
mod tagging;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use birdstrike_base::tags;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use arithmetic::CheckedArithmetic;

use super::assembler::Assembler;
use super::{Cause, CauseId, Exit, ExitId, Label, Program, Terminator, Value};
use crate::gate::Gate;
use crate::ir::{
    BlockId, External, Graph, IntOp, Machine, MachineOp, Memory, NodeId, Op, Reason, Simplified,
    SimplifiedOp, StateUse, Width,
};
use crate::rules::Rule;
use crate::schedule::Schedule;

/// The module that expands a simplified operator.
#[derive(Clone, Copy)]
enum Group {
    Checks,
    Tagging,
    Numbers,
    BigInts,
    Heap,
}

impl Group {
    fn of(op: SimplifiedOp) -> Option<Group> {
        use SimplifiedOp::*;
        match op {
            Check(_)
            | CheckBounds
            | CheckedFloat64ToInt32
            | CheckedUint32ToInt32
            | CheckedInt32(..)
            | GrowElements(_)
            | ForcedDeoptSite
            | CountCall
            | CountIteration
            | Poll(_) => Some(Group::Checks),
            Is(_) | HasThrown | Identical | IdenticalOrNullish | Not | IsShape(_)
            | IsElementKind(_) | IsDoubleHole | HoleToUndefined | SharedOf | ToBoolean
            | Word32ToBit | Float64ToBit | Int32ToTagged | Uint32ToTagged | Float64ToTagged(_)
            | BitToTagged | Word64ToBigInt(_) | TaggedToInt32 | TaggedToFloat64
            | OddballToNumber | TruncateTagged => Some(Group::Tagging),
            TruncateFloat64 | Int32Abs | TruncatedDivision(_) | NumberPowHalf | NumberMath(_)
            | NumberToUint8Clamped | NumberSameValue => Some(Group::Numbers),
            BigIntFits(_) | BigIntIsSmall | BigIntToWord64 | BigIntBinary(_)
            | WrappingWord64(_) | CheckedWord64(..) | Word64Compare(..) | Int32ToWord64
            | Word64ToNumber(_) => Some(Group::BigInts),
            Allocate(_) | LoadField(_) | StoreField(_) | LoadElement(_) | StoreElement(_)
            | WidenElements(_) | ProbeSharedCache(_) | ProbeByKey | HasPrototype | StrictEqual
            | SameValue | StringCompare(_) | StringConcat | StringCodeUnit | StringFromCodeUnit => {
                Some(Group::Heap)
            }
            // A constant is made where it is used.
            Shape(_) | DoubleHole => None,
            // Simplified lowering has replaced these.
            Refine(_) | KeepType | Bound(_) | Number(_) | NumberImul | NumberMin | NumberMax
            | NumberCompare(_) => None,
        }
    }
}

/// The Rust file that lowers an operator of the graph, from the root of the repository.
pub fn lowering_file(op: Op) -> String {
    let module = match if let Simplified(op) = op { Group::of(op) } else { None } {
        _ if matches!(op, Simplified(SimplifiedOp::CheckedInt32(..))) => "arithmetic",
        Some(Group::Checks) => "checks",
        Some(Group::Tagging) => "tagging",
        Some(Group::Numbers) => "numbers",
        Some(Group::BigInts) => "bigints",
        Some(Group::Heap) => "heap",
        None => "mod",
    };
    format!("{}/block/lower/{module}.rs", crate::SOURCE_FOLDER)
}

struct Lowering<'a> {
    graph: &'a Graph,
    options: &'a Options,
    gate: &'a mut Gate,
    may_be_invalidated: bool,
    asm: Assembler,
    /// The node that is being lowered.
    current: NodeId,
    values: SecondaryMap<NodeId, Option<Value>>,
    /// For a block that runs into a merge or a loop: which of its predecessors it is.
    edge_positions: SecondaryMap<BlockId, usize>,
    /// The exit of each frame state that a check has used.
    exits: FxHashMap<NodeId, ExitId>,
    /// How often the sweep's site with each key has come again.
    site_copies: FxHashMap<u32, u32>,
    epochs: barriers::Epochs,
}

pub(crate) fn lower_to_blocks(
    graph: &Graph,
    schedule: &Schedule,
    options: &Options,
    gate: &mut Gate,
    may_be_invalidated: bool,
) -> Program {
    let asm = Assembler::new(graph.origin(graph.start), 2 * graph.size());
    let mut lowering = Lowering {
        graph,
        options,
        gate,
        may_be_invalidated,
        asm,
        current: graph.start,
        values: SecondaryMap::new(),
        edge_positions: SecondaryMap::new(),
        exits: FxHashMap::default(),
        site_copies: FxHashMap::default(),
        epochs: barriers::Epochs::default(),
    };
    let mut labels = Vec::new();
    for (id, block) in &schedule.cfg.blocks {
        let is_catch = schedule.nodes[id]
            .iter()
            .any(|&node| graph.op(node) == MachineOp::Call(crate::ir::Helper::Catch));
        let label = lowering.asm.label(
            is_catch
                || block.end.is_some_and(|end| {
                    matches!(graph.op(end), Op::Deoptimize(_) | Op::Unreachable)
                }),
        );
        if let [from] = block.predecessors[..] {
            lowering.asm.program.blocks[label].leaves_loop =
                schedule.cfg.blocks[from].loop_header != block.loop_header;
        }
        for &phi in &schedule.nodes[id] {
            if let Op::Phi(rep) = graph.op(phi) {
                let parameter = lowering.asm.parameter(label, rep);
                lowering.define(phi, parameter);
            }
        }
        for (position, &from) in block.predecessors.iter().enumerate() {
            lowering.edge_positions[from] = position;
        }
        labels.push(label);
    }
    // Cranelift wants its entry block hot.
    lowering.asm.program.blocks[labels[0]].is_cold = false;
    for id in schedule.cfg.blocks.keys() {
        lowering.lower_block(schedule, &labels, id);
    }
    Program { assertions: graph.assertions.clone(), ..lowering.asm.finish() }
}

fn value_of(
    graph: &Graph,
    values: &SecondaryMap<NodeId, Option<Value>>,
    asm: &mut Assembler,
    node: NodeId,
) -> Value {
    match graph.op(node) {
        Simplified(SimplifiedOp::Shape(shape)) => {
            asm.constant(MachineOp::IntConstant(Width::Word32, shape.0.into()))
        }
        Simplified(SimplifiedOp::DoubleHole) => {
            asm.constant(MachineOp::FloatConstant(tags::DOUBLE_HOLE))
        }
        op if op.is_constant() => asm.constant(op),
        _ => values[node].expect("values are scheduled before their uses"),
    }
}

impl Lowering<'_> {
    fn value(&mut self, node: NodeId) -> Value {
        value_of(self.graph, &self.values, &mut self.asm, node)
    }

    fn define(&mut self, node: NodeId, value: Value) {
        self.values[node] = Some(value);
        self.asm.program.values[value].node.get_or_insert(node);
    }

    #[track_caller]
    fn allows(&mut self, rule: Rule, node: NodeId) -> bool {
        self.gate.allows_on(rule, self.graph.origin(node), self.graph.op(node).name())
    }

    fn lower_block(&mut self, schedule: &Schedule, labels: &[Label], id: BlockId) {
        let (graph, block) = (self.graph, &schedule.cfg.blocks[id]);
        let label = |block: BlockId| labels[block.as_u32() as usize];
        self.asm.bind(label(id));
        self.epochs.enter_block(id, &block.predecessors);
        for &node in &schedule.nodes[id] {
            (self.current, self.asm.origin) = (node, graph.origin(node));
            self.epochs.pass(id, node, graph.op(node));
            let terminator = match graph.op(node) {
                Op::Phi(_) => continue,
                Op::Branch => {
                    let (condition, is_negated) = self.condition(graph.value(node, 0));
                    let [then, otherwise] = [is_negated, !is_negated]
                        .map(|index| label(block.successors[usize::from(index)]));
                    Terminator::Branch(condition, then, otherwise)
                }
                Op::Return => Terminator::Return(self.value(graph.value(node, 0))),
                Op::Deoptimize(reason) => Terminator::Deoptimize(self.cause(node, reason)),
                Op::Unreachable => Terminator::Unreachable,
                _ => {
                    self.lower_node(node).inspect(|&value| self.define(node, value));
                    continue;
                }
            };
            return self.asm.end(terminator);
        }
        let target = block.successors[0];
        let position = self.edge_positions[id];
        let phis =
            schedule.nodes[target].iter().take_while(|&&node| matches!(graph.op(node), Op::Phi(_)));
        let arguments: Vec<_> = phis.map(|&phi| self.value(graph.value(phi, position))).collect();
        self.asm.goto(label(target), &arguments);
    }

    /// A condition without its negation, which costs a branch nothing.
    fn condition(&mut self, node: NodeId) -> (Value, bool) {
        if self.graph.op(node) == SimplifiedOp::Not {
            (self.value(self.graph.value(node, 0)), true)
        } else {
            (self.value(node), false)
        }
    }

    fn lower_node(&mut self, node: NodeId) -> Option<Value> {
        let op = self.graph.op(node);
        let inputs: SmallVec<[Value; 4]> =
            self.graph.values(node).iter().map(|&value| self.value(value)).collect();
        match op {
            Simplified(op) => self.expand(node, op, &inputs),
            Op::DeoptimizeIf(expected, reason) => {
                let (condition, is_negated) = self.condition(self.graph.value(node, 0));
                self.fail_if(node, condition, expected != is_negated, reason);
                None
            }
            Machine(MachineOp::LogFrame) => {
                let cause = self.cause(node, Reason::Forced);
                self.asm.instruction(op, &[], Some(cause))
            }
            _ if op.row().state == StateUse::Lazy => {
                let result = self.asm.op(op, &inputs);
                self.exit_after_call(node, result);
                Some(result)
            }
            Machine(MachineOp::Call(helper)) => self.asm.call(helper, &inputs),
            _ => self.asm.instruction(op, &inputs, None),
        }
    }

    /// Hands the operator to the module that knows its expansion.
    fn expand(&mut self, node: NodeId, op: SimplifiedOp, inputs: &[Value]) -> Option<Value> {
        if in_doubles::covers(op) && !self.allows(Rule::ExpandNumberOperation, node) {
            return Some(in_doubles::lower(&mut self.asm, op, inputs));
        }
        match Group::of(op) {
            Some(Group::Checks) => self.lower_check(node, op, inputs),
            Some(Group::Tagging) => Some(tagging::lower(&mut self.asm, op, inputs)),
            Some(Group::Numbers) => Some(numbers::lower(&mut self.asm, op, inputs, self.options)),
            Some(Group::BigInts) => Some(self.lower_bigint(node, op, inputs)),
            Some(Group::Heap) => {
                let result = heap::lower(&mut self.asm, op, inputs);
                if barriers::stores_value(op) {
                    self.write_barrier(node, inputs);
                }
                result
            }
            None => unreachable!("{op:?} has no expansion"),
        }
    }

    /// Also tells whether the exit needs no code here, so that later checks may share it.
    fn new_exit(&mut self, node: NodeId, result: Option<Value>) -> (ExitId, bool) {
        let graph = self.graph;
        let mut has_unboxed = false;
        graph.for_each_state_value(node, |value| has_unboxed |= graph.op(value).is_boxing());
        let boxes_here = has_unboxed && !self.allows(Rule::HandOverUnboxed, node);
        let mut exit = Exit::new(graph, node, result, |value| {
            let unboxed = value_of(graph, &self.values, &mut self.asm, graph.unboxed(value));
            match graph.op(value) {
                Simplified(op) if boxes_here && graph.op(value).is_boxing() => {
                    (tagging::lower(&mut self.asm, op, &[unboxed]), true)
                }
                _ => (unboxed, false),
            }
        });
        if !exit.state.objects.is_empty() && self.options.planted(Fault::ObjectIsMaterializedTwice)
        {
            exit.state.unshare_objects();
        }
        (self.asm.program.exits.push(exit), !boxes_here)
    }

    fn cause(&mut self, node: NodeId, reason: Reason) -> CauseId {
        let frame_state = self.graph.frame_state(node).expect("checks have frame states");
        let exit = self.exits.get(&frame_state).copied().unwrap_or_else(|| {
            let (exit, may_be_shared) = self.new_exit(node, None);
            self.exits.extend(may_be_shared.then_some((frame_state, exit)));
            exit
        });
        self.asm.program.causes.push(Cause { exit, reason, origin: self.graph.origin(node) })
    }

    /// One exit serves both a broken assumption and an exception that this code does not catch.
    fn exit_after_call(&mut self, call: NodeId, result: Value) {
        let is_caught = self.graph.innermost_frame(call).is_some_and(|frame| frame.is_caught);
        if is_caught && !self.may_be_invalidated && !self.options.forces_deopts() {
            return;
        }
        let ((exit, _), origin) = (self.new_exit(call, Some(result)), self.graph.origin(call));
        let cause = self.asm.program.causes.push(Cause { exit, reason: Reason::AfterCall, origin });
        // The exception sentinel is zero too, so one test of the masked result covers both.
        let mask = self
            .may_be_invalidated
            .then(|| self.asm.load_external(Memory::Word64, External::ValidityMask));
        let word = match mask {
            Some(mask) if !is_caught => self.asm.int(IntOp::And, result, mask),
            _ => mask.unwrap_or(result),
        };
        if mask.is_some() || !is_caught {
            let must_leave = self.asm.equal(word, tags::EXCEPTION);
            self.asm.deoptimize_if(must_leave, true, cause);
        }
        if self.options.forces_deopts() {
            let forced = Cause { exit, reason: Reason::ForcedAfterCall, origin };
            let forced = self.asm.program.causes.push(forced);
            self.forced_deopt_site(forced);
        }
    }
}

impl CheckedArithmetic for Lowering<'_> {
    fn assembler(&mut self) -> &mut Assembler {
        &mut self.asm
    }

    fn options(&self) -> &Options {
        self.options
    }

    fn way_out(&mut self, reason: Reason) -> CauseId {
        self.cause(self.current, reason)
    }
}
