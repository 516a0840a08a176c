//! Other forms of a value, made where they are first needed. No conversion can fail: the builder has
//! put in every check. There is one between any two forms, since code that cannot run may ask for it.

use birdstrike_base::number;

use super::Pass;
use crate::ir::{
    Condition, Constant, Conversion, Machine, MachineOp, NodeId, Op, Rep, Simplified, SimplifiedOp,
    Type, Width,
};

impl Pass<'_, '_> {
    /// A form of 32 bits is the value's ToInt32.
    pub(super) fn convert(&mut self, value: NodeId, to: Rep) -> NodeId {
        let from = self.rep(value);
        if from.passes_as(to) {
            return value;
        }
        if let Some(constant) = self.converted_constant(value, to) {
            return self.compilation.graph.leaf(constant);
        }
        let is_int32 = self.type_of(value).is(Type::INT32);
        let (op, input) = match (from, to) {
            (_, Rep::Tagged | Rep::Word64) => (Simplified(self.boxing(value)), from),
            (Rep::Float64, Rep::Word32) => match self.truncated_sum(value) {
                Some(sum) => return sum,
                None => (Simplified(SimplifiedOp::TruncateFloat64), from),
            },
            (_, Rep::Word32) if is_int32 => (Simplified(SimplifiedOp::TaggedToInt32), Rep::Tagged),
            (_, Rep::Word32) => (Simplified(SimplifiedOp::TruncateTagged), Rep::Tagged),
            (_, Rep::Float64) if is_int32 => (conversion(Conversion::Int32ToFloat64), Rep::Word32),
            (Rep::Word32, Rep::Float64) => (conversion(Conversion::Uint32ToFloat64), from),
            (_, Rep::Float64) => (Simplified(SimplifiedOp::TaggedToFloat64), Rep::Tagged),
            _ => {
                let operands =
                    [self.convert(value, Rep::Tagged), self.compilation.graph.boolean(true)];
                return self.add(MachineOp::IntCompare(Condition::Equal, Width::Word64), &operands);
            }
        };
        let input = self.convert(value, input);
        self.add(op, &[input])
    }

    fn converted_constant(&self, value: NodeId, to: Rep) -> Option<MachineOp> {
        Some(match (self.compilation.graph.as_constant(value)?, to) {
            (Constant::Number(bits), Rep::Float64) => MachineOp::FloatConstant(bits),
            (Constant::Number(bits), Rep::Word32) => {
                let int = number::to_int32(f64::from_bits(bits));
                MachineOp::IntConstant(Width::Word32, int.into())
            }
            (Constant::Boolean(bit), Rep::Bit) => MachineOp::IntConstant(Width::Bit, bit.into()),
            _ => return None,
        })
    }

    /// A whole number is always boxed as an int32. As a double it would widen the feedback that the
    /// optimizing tier is going to read.
    fn boxing(&self, value: NodeId) -> SimplifiedOp {
        match self.rep(value) {
            Rep::Bit => SimplifiedOp::BitToTagged,
            Rep::Float64 => SimplifiedOp::Float64ToTagged(true),
            _ if self.known.own_type(&self.compilation.graph, value).is(Type::INT32) => {
                SimplifiedOp::Int32ToTagged
            }
            _ => SimplifiedOp::Uint32ToTagged,
        }
    }

    /// Gives the node's frame states their values. A deopt boxes those itself, so the nodes that say
    /// how are in no block.
    pub(super) fn visit_states(&mut self, user: NodeId) {
        let mut next = self.compilation.graph.frame_state(user);
        while let Some(state) = next.filter(|&state| self.visited_states.insert(state)) {
            for index in 0..self.compilation.graph.values(state).len() {
                let mut value = self.input(state, index);
                if !self.rep(value).passes_as(Rep::Tagged) {
                    let (boxing, graph) = (self.boxing(value), &mut self.compilation.graph);
                    let boxed = self.boxed_for_deopts.entry(value);
                    value = *boxed.or_insert_with(|| graph.pure(boxing, &[value]));
                }
                self.compilation.graph.set_value(state, index, value);
            }
            next = self.compilation.graph.frame_state(state);
        }
    }
}

fn conversion(conversion: Conversion) -> Op {
    Machine(MachineOp::Convert(conversion))
}
