//! The sea of nodes.
//!
//! Nodes know their inputs but not their users. A node is replaced by becoming [`Op::Replaced`],
//! and each user finds that out when a pass reaches it and calls [`Graph::resolve_inputs`].

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Type;
use super::{
    Arity, Constant, FrameInfo, FrameInfoId, HeapRef, ObjectInfo, ObjectInfoId, Op, Origin,
    SimplifiedOp, StateUse,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "n");

/// The five groups of a node's inputs.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub values: &'a [NodeId],
    pub context: Option<NodeId>,
    pub frame_state: Option<NodeId>,
    pub effects: &'a [NodeId],
    pub controls: &'a [NodeId],
}

#[derive(Clone)]
struct Node {
    op: Op,
    inputs: SmallVec<[NodeId; 6]>,
    /// Where the context, the frame state, the effects and the controls start in `inputs`.
    starts: [u32; 4],
    origin: Origin,
    /// Meaningful while the typer is installed.
    value_type: Type,
}

#[derive(Clone)]
pub struct Graph {
    nodes: PrimaryMap<NodeId, Node>,
    /// Says what the operators do, without touching the nodes.
    is_replaced: EntitySet<NodeId>,
    constants: FxHashMap<Op, NodeId>,
    pub start: NodeId,
    pub end: NodeId,
    pub frames: PrimaryMap<FrameInfoId, FrameInfo>,
    pub objects: PrimaryMap<ObjectInfoId, ObjectInfo>,
    /// The types that `AssertType` calls test, each with the operator that it was inferred for.
    pub assertions: Vec<(Type, &'static str, Origin)>,
    /// Given to new nodes.
    pub current_origin: Origin,
    /// While there is one, it types each new node.
    pub(crate) typer: Option<Rc<dyn TypeInference>>,
    /// Grows with each change, so that a pass can tell when it has reached a fixed point.
    pub(crate) version: u64,
    /// The latest order, and the version that it is of.
    pub(super) known_order: Option<(u64, Rc<[NodeId]>)>,
    /// The version that trimming has last left.
    pub(crate) trimmed_version: Option<u64>,
}

impl Graph {
    pub fn new(origin: Origin) -> Graph {
        let mut graph = Graph {
            nodes: PrimaryMap::with_capacity(256),
            is_replaced: EntitySet::new(),
            constants: FxHashMap::default(),
            start: NodeId(0),
            end: NodeId(1),
            frames: PrimaryMap::new(),
            objects: PrimaryMap::new(),
            assertions: Vec::new(),
            current_origin: origin,
            typer: None,
            version: 0,
            known_order: None,
            trimmed_version: None,
        };
        graph.add(Op::Start, Inputs::default());
        graph.add(Op::End, Inputs::default());
        graph
    }

    /// How many nodes were ever made.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes that were made after this one, dead ones too.
    pub fn nodes_after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        (node.0 + 1..self.nodes.len() as u32).map(NodeId)
    }

    pub fn add(&mut self, op: impl Into<Op>, inputs: Inputs<'_>) -> NodeId {
        let op = op.into();
        let (inputs, starts) = pack(inputs);
        let node = self.nodes.push(Node {
            op,
            inputs,
            starts,
            origin: self.current_origin,
            value_type: Type::ANY,
        });
        self.narrow_type(node);
        node
    }

    pub fn pure(&mut self, op: impl Into<Op>, values: &[NodeId]) -> NodeId {
        self.add(op, Inputs { values, ..Inputs::default() })
    }

    /// The one node of an operator that has no inputs.
    pub fn leaf(&mut self, op: impl Into<Op>) -> NodeId {
        let op = op.into();
        if let Some(&node) = self.constants.get(&op).filter(|&&node| self.op(node) == op) {
            return node;
        }
        let node = self.pure(op, &[]);
        self.constants.insert(op, node);
        node
    }

    pub fn constant(&mut self, constant: Constant) -> NodeId {
        self.leaf(Op::Constant(constant))
    }

    pub fn number(&mut self, value: impl Into<f64>) -> NodeId {
        self.constant(Constant::number(value.into()))
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.constant(Constant::Boolean(value))
    }

    pub fn cell(&mut self, cell: HeapRef) -> NodeId {
        self.constant(Constant::Cell(cell))
    }

    pub fn duplicate(&mut self, node: NodeId) -> NodeId {
        self.nodes.push(self.nodes[node].clone())
    }

    #[inline]
    pub fn op(&self, node: NodeId) -> Op {
        self.nodes[node].op
    }

    pub fn origin(&self, node: NodeId) -> Origin {
        self.nodes[node].origin
    }

    #[inline]
    fn group(&self, node: NodeId, group: usize) -> Range<usize> {
        let Node { starts, inputs, .. } = &self.nodes[node];
        let start = if group == 0 { 0 } else { starts[group - 1] as usize };
        start..starts.get(group).map_or(inputs.len(), |&end| end as usize)
    }

    /// All groups, one after another.
    #[inline]
    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node].inputs
    }

    #[inline]
    pub fn values(&self, node: NodeId) -> &[NodeId] {
        &self.inputs(node)[self.group(node, 0)]
    }

    #[inline]
    pub fn value(&self, node: NodeId, index: usize) -> NodeId {
        self.values(node)[index]
    }

    /// The values of a node that has exactly `N`.
    #[inline]
    pub fn operands<const N: usize>(&self, node: NodeId) -> [NodeId; N] {
        self.values(node).try_into().expect("the operator has this many values")
    }

    pub fn context(&self, node: NodeId) -> Option<NodeId> {
        self.inputs(node)[self.group(node, 1)].first().copied()
    }

    #[inline]
    pub fn frame_state(&self, node: NodeId) -> Option<NodeId> {
        self.inputs(node)[self.group(node, 2)].first().copied()
    }

    #[inline]
    pub fn effects(&self, node: NodeId) -> &[NodeId] {
        &self.inputs(node)[self.group(node, 3)]
    }

    #[inline]
    pub fn effect(&self, node: NodeId) -> NodeId {
        self.effects(node)[0]
    }

    #[inline]
    pub fn controls(&self, node: NodeId) -> &[NodeId] {
        &self.inputs(node)[self.group(node, 4)]
    }

    #[inline]
    pub fn control(&self, node: NodeId) -> NodeId {
        self.controls(node)[0]
    }

    pub fn as_constant(&self, node: NodeId) -> Option<Constant> {
        match self.op(node) {
            Op::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn as_cell(&self, node: NodeId) -> Option<HeapRef> {
        match self.op(node) {
            Op::Constant(Constant::Cell(cell)) => Some(cell),
            _ => None,
        }
    }

    pub fn as_number(&self, node: NodeId) -> Option<f64> {
        match self.op(node) {
            Op::Constant(Constant::Number(bits)) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The value itself, without the checks that refine it.
    pub fn unrefined(&self, mut node: NodeId) -> NodeId {
        while self.op(node).is_refinement() {
            node = self.value(node, 0);
        }
        node
    }

    /// # Panics
    ///
    /// Before the typer is installed, and after the untyper.
    #[inline]
    pub fn type_of(&self, node: NodeId) -> Type {
        assert!(self.typer.is_some(), "the graph has no types in this phase");
        self.nodes[node].value_type
    }

    pub(crate) fn set_type(&mut self, node: NodeId, value_type: Type) {
        self.nodes[node].value_type = value_type;
    }

    /// Types the node again from its inputs, keeping what was known.
    pub(crate) fn narrow_type(&mut self, node: NodeId) {
        if let Some(typer) = &self.typer {
            self.set_type(node, typer.infer(self, node).intersect(self.type_of(node)));
        }
    }

    /// Changes some of a node's groups of inputs, and perhaps its operator.
    pub fn rewrite(
        &mut self,
        node: NodeId,
        op: impl Into<Op>,
        change: impl FnOnce(&mut OwnedInputs),
    ) {
        let op = op.into();
        let mut inputs = OwnedInputs {
            values: self.values(node).into(),
            context: self.context(node),
            frame_state: self.frame_state(node),
            effects: self.effects(node).into(),
            controls: self.controls(node).into(),
        };
        change(&mut inputs);
        let OwnedInputs { values, context, frame_state, effects, controls } = &inputs;
        let packed = pack(Inputs {
            values,
            context: *context,
            frame_state: *frame_state,
            effects,
            controls,
        });
        if let Op::Replaced = op {
            self.is_replaced.insert(node);
        }
        let node = &mut self.nodes[node];
        (node.op, (node.inputs, node.starts)) = (op, packed);
        self.version += 1;
    }

    /// Makes the node compute its value in another way, keeping the inputs of the other groups
    /// that the new operator has.
    pub fn morph(&mut self, node: NodeId, op: impl Into<Op>, values: &[NodeId]) {
        let op = op.into();
        let row = op.row();
        if row.controls == Arity::None && !self.controls(node).is_empty() {
            let pure = self.pure(op, values);
            return self.replace(node, pure);
        }
        self.rewrite(node, op, |inputs| {
            inputs.values = values.into();
            inputs.context = inputs.context.filter(|_| row.has_context);
            inputs.frame_state = inputs.frame_state.filter(|_| row.state != StateUse::None);
        });
        self.narrow_type(node);
    }

    /// Changes the operator to one that has the same groups of inputs.
    pub fn set_op(&mut self, node: NodeId, op: impl Into<Op>) {
        let op = op.into();
        self.nodes[node].op = op;
        self.version += 1;
    }

    pub fn set_value(&mut self, node: NodeId, index: usize, value: NodeId) {
        assert!(index < self.values(node).len());
        self.nodes[node].inputs[index] = value;
        self.version += 1;
    }

    /// Gives the node's users another value, and takes the node off the effect chain.
    ///
    /// A pinned node's type may hold only behind the checks before it. Its pure users keep their
    /// types, and may be merged with equal nodes elsewhere, so they must not get a wider input.
    pub fn replace(&mut self, node: NodeId, value: NodeId) {
        let loses_type = self.typer.is_some()
            && !self.controls(node).is_empty()
            && !self.type_of(value).is(self.type_of(node));
        let value = if loses_type { self.with_type_of(node, value) } else { value };
        self.forward(node, value);
    }

    /// The value, pinned where the node is, and with the type that the node was last given.
    pub fn with_type_of(&mut self, node: NodeId, value: NodeId) -> NodeId {
        let pinned = self.add(
            SimplifiedOp::KeepType,
            Inputs { values: &[value], controls: &[self.control(node)], ..Inputs::default() },
        );
        self.set_type(pinned, self.nodes[pinned].value_type.intersect(self.nodes[node].value_type));
        pinned
    }

    /// Like [`Graph::replace`], for when no more rewrites will go by the types.
    pub fn forward(&mut self, node: NodeId, value: NodeId) {
        self.rewrite(node, Op::Replaced, |inputs| {
            (inputs.values, inputs.frame_state) = ([value][..].into(), None)
        });
    }

    /// Takes a node whose value nothing uses off the effect and control chains.
    pub fn remove(&mut self, node: NodeId) {
        self.rewrite(node, Op::Replaced, |inputs| {
            (inputs.values, inputs.frame_state) = (SmallVec::new(), None)
        });
    }

    /// Puts a new node on the effect chain just before `user`.
    pub fn insert_before(&mut self, user: NodeId, op: impl Into<Op>, values: &[NodeId]) -> NodeId {
        let (effects, controls) = (&[self.effect(user)], &[self.control(user)]);
        let node = self.add(op, Inputs { values, effects, controls, ..Inputs::default() });
        let position = self.group(user, 3).start;
        self.nodes[user].inputs[position] = node;
        self.version += 1;
        node
    }

    /// The node that now stands for this value.
    #[inline]
    pub fn resolved(&self, mut value: NodeId) -> NodeId {
        while matches!(self.nodes[value].op, Op::Replaced) {
            value = self.value(value, 0);
        }
        value
    }

    /// Points the node's inputs past all nodes that were replaced.
    #[inline]
    pub fn resolve_inputs(&mut self, node: NodeId) {
        if self.inputs(node).iter().any(|&input| self.is_replaced.contains(input)) {
            (0..self.inputs(node).len()).for_each(|position| self.resolve_input(node, position));
        }
    }

    fn resolve_input(&mut self, node: NodeId, position: usize) {
        let [.., effects, controls] = self.nodes[node].starts;
        let mut input = self.inputs(node)[position];
        while self.is_replaced.contains(input) {
            input = match position as u32 {
                position if position >= controls => self.control(input),
                position if position >= effects => self.effect(input),
                _ => self.value(input, 0),
            };
        }
        self.nodes[node].inputs[position] = input;
    }
}

/// [`Inputs`] that can be edited.
pub struct OwnedInputs {
    pub values: SmallVec<[NodeId; 4]>,
    pub context: Option<NodeId>,
    pub frame_state: Option<NodeId>,
    pub effects: SmallVec<[NodeId; 4]>,
    pub controls: SmallVec<[NodeId; 4]>,
}

fn pack(inputs: Inputs<'_>) -> (SmallVec<[NodeId; 6]>, [u32; 4]) {
    let mut packed = SmallVec::from_slice(inputs.values);
    let groups =
        [inputs.context.as_slice(), inputs.frame_state.as_slice(), inputs.effects, inputs.controls];
    let starts = groups.map(|group| {
        group.iter().for_each(|&input| packed.push(input));
        (packed.len() - group.len()) as u32
    });
    (packed, starts)
}

/// Types a node from its inputs. While one is installed, the graph types each node as it is made.
pub(crate) trait TypeInference {
    fn infer(&self, graph: &Graph, node: NodeId) -> Type;
}
