//! Facts that nothing can undo: the type of a value, and which node has computed what. Each holds
//! wherever the block in which it was learnt dominates.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::Outline;
use crate::ir::{
    BlockId, Graph, Js, JsOp, Machine, MachineOp, NodeId, Op, Parameter, Rep, Simplified,
    SimplifiedOp, Type,
};

/// Older facts about one value are rarely still in scope, and searching them all would be quadratic.
const MAX_SEARCHED: usize = 12;

pub(super) struct Known<'a> {
    outline: &'a Outline,
    /// The type that a value has wherever it can be used, if its operator does not tell that.
    own_types: SecondaryMap<NodeId, Option<u32>>,
    /// The latest of the narrower types of each value.
    latest: SecondaryMap<NodeId, Option<u32>>,
    facts: Vec<TypeFact>,
    results: FxHashMap<(Op, [NodeId; 2]), (BlockId, NodeId)>,
}

struct TypeFact {
    block: BlockId,
    known: Type,
    earlier: Option<u32>,
}

impl<'a> Known<'a> {
    pub fn new(outline: &'a Outline, nodes: usize) -> Self {
        Known {
            outline,
            own_types: SecondaryMap::with_capacity(nodes),
            latest: SecondaryMap::with_capacity(nodes),
            facts: Vec::new(),
            results: FxHashMap::with_capacity_and_hasher(nodes / 2, Default::default()),
        }
    }

    pub fn type_of(&self, graph: &Graph, value: NodeId, block: BlockId) -> Type {
        let fact = |index: u32| &self.facts[index as usize];
        let narrower =
            std::iter::successors(self.latest[value].map(fact), |it| it.earlier.map(fact))
                .take(MAX_SEARCHED)
                .find(|it| self.outline.dominates(it.block, block));
        narrower.map_or_else(|| self.own_type(graph, value), |fact| fact.known)
    }

    /// What is known of the value wherever it can be used.
    pub fn own_type(&self, graph: &Graph, value: NodeId) -> Type {
        let defined = self.own_types[value].map(|index| self.facts[index as usize].known);
        defined.unwrap_or_else(|| type_by_operator(graph.op(value)))
    }

    /// For a value that is made in this block.
    pub fn define(&mut self, value: NodeId, block: BlockId, known: Type) {
        self.own_types[value] = Some(self.facts.len() as u32);
        self.facts.push(TypeFact { block, known, earlier: None });
    }

    pub fn narrow(&mut self, value: NodeId, block: BlockId, known: Type) {
        let earlier = self.latest[value].replace(self.facts.len() as u32);
        self.facts.push(TypeFact { block, known, earlier });
    }

    /// What the operator has given for these inputs.
    pub fn find(&self, op: Op, values: &[NodeId], block: BlockId) -> Option<NodeId> {
        let &(home, node) = self.results.get(&key(op, values)?)?;
        self.outline.dominates(home, block).then_some(node)
    }

    pub fn learn(&mut self, op: Op, values: &[NodeId], block: BlockId, result: NodeId) {
        self.results.extend(key(op, values).map(|key| (key, (block, result))));
    }

    /// A node with the same operator and inputs. If there is none, this one becomes known.
    pub fn equal_to(&mut self, graph: &Graph, node: NodeId, block: BlockId) -> Option<NodeId> {
        let key = key(graph.op(node), graph.values(node))?;
        let known = self.results.entry(key).or_insert((block, node));
        if !self.outline.dominates(known.0, block) {
            *known = (block, node);
        }
        Some(known.1).filter(|&equal| equal != node)
    }
}

fn key(op: Op, values: &[NodeId]) -> Option<(Op, [NodeId; 2])> {
    match *values {
        [only] => Some((op, [only, only])),
        [left, right] => Some((op, [left, right])),
        _ => None,
    }
}

/// What an operator gives for any inputs. A value of 32 bits is signed, unless its type says otherwise.
pub(super) fn type_by_operator(op: Op) -> Type {
    use SimplifiedOp::*;
    match op {
        Op::Constant(constant) => Type::of_constant(constant),
        Op::Parameter(Parameter::Callee) | Js(JsOp::CreateClosure) => Type::FUNCTION,
        Op::Parameter(Parameter::This | Parameter::Argument(_)) | Machine(MachineOp::CallEntry) => {
            Type::VALUE
        }
        Simplified(Allocate(allocation)) => Type::of_class(allocation.class),
        Simplified(LoadField(field)) => field.content(),
        Simplified(LoadElement(elements)) => elements.content(),
        Simplified(StringCodeUnit) => Type::integers(0.0, u16::MAX.into()),
        Simplified(StringConcat | StringFromCodeUnit) | Js(JsOp::TypeOf) => Type::STRING,
        Simplified(Word64ToBigInt(_) | BigIntBinary(_)) => Type::BIGINT,
        Js(JsOp::Compare(_) | JsOp::InstanceOf) => Type::BOOLEAN,
        Js(JsOp::Construct | JsOp::CoerceThis | JsOp::CreateObject) => Type::OBJECT,
        Js(JsOp::CreateArray) => Type::ARRAY,
        _ => match op.row().output {
            Rep::Bit => Type::BOOLEAN,
            Rep::Word32 => Type::INT32,
            Rep::Float64 => Type::NUMBER,
            Rep::None | Rep::Word64 | Rep::Tagged => Type::ANY,
        },
    }
}
