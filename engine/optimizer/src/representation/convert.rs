//! Conversions between representations.
//!
//! They rely on one invariant: a tagged value whose type is within int32 is boxed as an int32.
//! Every pair of representations has a conversion, since unreachable code may ask for any.

use birdstrike_base::faults::Fault;
use birdstrike_base::number;
use birdstrike_base::options::Options;
use rustc_hash::FxHashMap;

use crate::Compilation;
use crate::ir::{
    Condition, Constant, Conversion, Graph, Machine, MachineOp, NodeId, Op, Rep, Simplified,
    SimplifiedOp, Type, Width,
};

struct Converter<'a> {
    graph: &'a mut Graph,
    converted: FxHashMap<(NodeId, Rep), NodeId>,
    options: &'a Options,
}

pub(super) fn insert_conversions(compilation: &mut Compilation<'_>) {
    let order = compilation.graph.order();

    let mut converter = Converter {
        graph: &mut compilation.graph,
        converted: FxHashMap::default(),
        options: compilation.options,
    };
    for &node in order.iter() {
        let row = converter.graph.op(node).row();
        for index in 0..converter.graph.values(node).len() {
            let converted = converter.convert(converter.graph.value(node, index), row.input(index));
            converter.graph.set_value(node, index, converted);
        }
    }
}

impl Converter<'_> {
    fn convert(&mut self, value: NodeId, to: Rep) -> NodeId {
        if self.graph.op(value).row().output.passes_as(to) {
            return value;
        }
        if let Some(&converted) = self.converted.get(&(value, to)) {
            return converted;
        }
        self.graph.current_origin = self.graph.origin(value);
        let converted = self.constant(value, to).unwrap_or_else(|| self.compute(value, to));
        self.converted.insert((value, to), converted);
        converted
    }

    fn constant(&mut self, value: NodeId, to: Rep) -> Option<NodeId> {
        let op = match (self.graph.as_constant(value)?, to) {
            (Constant::Number(bits), Rep::Float64) => Machine(MachineOp::FloatConstant(bits)),
            (Constant::Number(bits), Rep::Word32) => Machine(MachineOp::IntConstant(
                Width::Word32,
                number::to_int32(f64::from_bits(bits)).into(),
            )),
            (Constant::Boolean(bit), Rep::Bit) => {
                Machine(MachineOp::IntConstant(Width::Bit, bit.into()))
            }
            _ => return None,
        };
        Some(self.graph.leaf(op))
    }

    fn compute(&mut self, value: NodeId, to: Rep) -> NodeId {
        let (from, value_type) = (self.graph.op(value).row().output, self.graph.type_of(value));
        let is_int32 = value_type.is(Type::INT32);
        // A value is in 32 bits despite a -0 only where no user tells that from 0.
        let is_signed = value_type.without(Type::MINUS_ZERO).is(Type::INT32)
            || (from == Rep::Word32 && self.options.planted(Fault::UnsignedHeldAsSigned));
        let (op, input) = match (from, to) {
            (Rep::Word32, Rep::Float64) => (
                Machine(MachineOp::Convert(if is_signed {
                    Conversion::Int32ToFloat64
                } else {
                    Conversion::Uint32ToFloat64
                })),
                value,
            ),
            (Rep::Word32, Rep::Tagged | Rep::Word64) => (
                if is_signed {
                    Simplified(SimplifiedOp::Int32ToTagged)
                } else {
                    Simplified(SimplifiedOp::Uint32ToTagged)
                },
                value,
            ),
            (Rep::Float64, Rep::Word32) => (Simplified(SimplifiedOp::TruncateFloat64), value),
            (Rep::Float64, Rep::Tagged | Rep::Word64) => {
                (Simplified(SimplifiedOp::Float64ToTagged(self.is_often_whole(value))), value)
            }
            (Rep::Bit, Rep::Tagged | Rep::Word64) => (Simplified(SimplifiedOp::BitToTagged), value),
            (_, Rep::Word32) => (
                if is_int32 {
                    Simplified(SimplifiedOp::TaggedToInt32)
                } else {
                    Simplified(SimplifiedOp::TruncateTagged)
                },
                self.convert(value, Rep::Tagged),
            ),
            (_, Rep::Float64) if is_int32 => (
                Machine(MachineOp::Convert(Conversion::Int32ToFloat64)),
                self.convert(value, Rep::Word32),
            ),
            (_, Rep::Float64) => {
                (Simplified(SimplifiedOp::TaggedToFloat64), self.convert(value, Rep::Tagged))
            }
            _ => {
                let operands = [self.convert(value, Rep::Tagged), self.graph.boolean(true)];
                return self
                    .graph
                    .pure(MachineOp::IntCompare(Condition::Equal, Width::Word64), &operands);
            }
        };
        self.graph.pure(op, &[input])
    }

    /// Whether boxing should look for an int32. That takes time, but a whole number boxed as a
    /// double would widen the feedback of all that it reaches.
    fn is_often_whole(&self, value: NodeId) -> bool {
        use crate::ir::FloatOp::{Add, Divide, Multiply, Subtract};
        let is_arithmetic = matches!(
            self.graph.op(value),
            Machine(MachineOp::Float(Add | Subtract | Multiply | Divide)) | Op::Phi(_)
        );
        !(is_arithmetic && self.graph.type_of(value).has_fractions())
    }
}
