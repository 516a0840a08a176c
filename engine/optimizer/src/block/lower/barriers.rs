//! Write barriers, and the stores that need none.
//!
//! ```text
//! StoreField[x] v0, v1    =>  Store[Tagged at 24] v0, v1
//!                             if v0 is old, and v1 is a cell, and that is young:
//!                                 Call[RememberWord] v0, 24
//! ```
//!
//! A cell stays young until the next collection, and only a call or a poll can collect. So the code
//! falls into *epochs*, each of which ends at one of those, or where different epochs meet.
//!
//! A shape needs no barrier, as the JIT makes all shapes of the code old.

use birdstrike_base::layout::{Age, header, storage};
use cranelift_entity::SecondaryMap;

use super::super::assembler::Assembler;
use super::super::{Terminator, Value};
use super::Lowering;
use crate::ir::{
    BlockId, Constant, Graph, Helper, Memory, NodeId, Op, Regions, Simplified, SimplifiedOp,
    StateUse, Type, TypeTest,
};
use crate::rules::Rule;

#[derive(Default)]
pub(super) struct Epochs {
    current: u32,
    latest: u32,
    /// Zero for a block that is not lowered yet, and for a node that is no allocation.
    at_end: SecondaryMap<BlockId, u32>,
    of_allocation: SecondaryMap<NodeId, u32>,
}

impl Epochs {
    fn begin(&mut self) {
        self.latest += 1;
        self.current = self.latest;
    }

    pub fn enter_block(&mut self, block: BlockId, predecessors: &[BlockId]) {
        self.current = predecessors.first().map_or(0, |&first| self.at_end[first]);
        if self.current == 0 || predecessors.iter().any(|&it| self.at_end[it] != self.current) {
            self.begin();
        }
        self.at_end[block] = self.current;
    }

    pub fn pass(&mut self, block: BlockId, node: NodeId, op: Op) {
        match op {
            Simplified(SimplifiedOp::Allocate(_)) => self.of_allocation[node] = self.current,
            Simplified(SimplifiedOp::Poll(_)) => self.begin(),
            _ if op.row().state == StateUse::Lazy => self.begin(),
            _ => {}
        }
        self.at_end[block] = self.current;
    }
}

pub(super) fn stores_value(op: SimplifiedOp) -> bool {
    match op {
        SimplifiedOp::StoreField(field) => field.memory() == Memory::Tagged,
        SimplifiedOp::StoreElement(elements) => elements.memory() == Memory::Tagged,
        _ => false,
    }
}

fn is_immediate(graph: &Graph, value: NodeId) -> bool {
    use SimplifiedOp::*;
    match graph.op(value) {
        Op::Constant(constant) => !matches!(constant, Constant::Cell(_)),
        Simplified(Int32ToTagged | Uint32ToTagged | Float64ToTagged(_) | BitToTagged) => true,
        Simplified(Check(test) | Refine(test)) => test.accepted().is(Type::NUMBER_OR_ODDBALL),
        _ => false,
    }
}

impl Lowering<'_> {
    /// Follows the store of a tagged value.
    pub(super) fn write_barrier(&mut self, store: NodeId, inputs: &[Value]) {
        let graph = self.graph;
        let &[mut owner, .., value] = graph.values(store) else { unreachable!("it is a store") };
        while graph.op(owner).is_refinement() {
            owner = graph.value(owner, 0);
        }
        let is_new = self.epochs.of_allocation[owner] == self.epochs.current;
        let is_int32 = matches!(graph.op(store), Simplified(SimplifiedOp::StoreElement(it)) if it.0.is_int32_array());
        if is_new && self.allows(Rule::SkipBarrierOfNewCell, store)
            || (is_int32 || is_immediate(graph, value))
                && self.allows(Rule::SkipBarrierOfImmediate, store)
        {
            return;
        }
        let offset = |asm: &mut Assembler| match graph.op(store) {
            Simplified(SimplifiedOp::StoreField(field)) => asm.word(field.offset.into()),
            _ => asm.element_offset(inputs[1]),
        };
        self.asm.write_barrier(inputs[0], inputs[inputs.len() - 1], |asm| {
            let arguments = [inputs[0], offset(asm)];
            asm.call(Helper::RememberWord, &arguments);
        });
    }
}

impl Assembler {
    /// That of the word with this index in a storage.
    pub fn element_offset(&mut self, index: Value) -> Value {
        let start = self.word(storage::DATA.into());
        self.indexed(start, index, 8)
    }

    /// Follows a store of `value` in `cell`, and runs `slow_path` if the runtime has to hear of it.
    pub fn write_barrier(&mut self, cell: Value, value: Value, slow_path: impl FnOnce(&mut Self)) {
        let has_age = |asm: &mut Self, cell, age: Age| {
            let actual = asm.load(Memory::Uint8, cell, header::AGE, Regions::ENGINE);
            asm.equal(actual, age as i64)
        };
        let (remember, done) = (self.inner_label(true), self.inner_label(false));
        let is_old = has_age(self, cell, Age::Old);
        self.goto_if(is_old, false, done);
        let is_cell = self.test(TypeTest::Cell, value);
        self.goto_if(is_cell, false, done);
        let is_young = has_age(self, value, Age::Young);
        self.end(Terminator::Branch(is_young, remember, done));
        self.bind(remember);
        slow_path(self);
        self.goto(done, &[]);
        self.bind(done);
    }
}
