//! The forward pass: all that the middle tier does between graph building and machine lowering.
//!
//! It visits each node once, in the order in which the builder made them, and leaves each where it
//! was made. So there is no schedule to find, and no fixed point to wait for. On the way it keeps what
//! is *known*: the types that values have been checked for, the values that have been computed, and
//! the fields that have been loaded or stored. With that it drops checks and loads, and holds numbers
//! unboxed. A value is converted where a user first needs another *form* of it, which is its
//! representation: tagged, 32 bits, a double or a bit.
//!
//! For `o.x + o.x`:
//!
//! ```text
//! v2 = LoadField["x"] v1    =>  v2 = LoadField["x"] v1
//! v3 = Check[Int32] v2          v3 = Check[Int32] v2
//! v4 = LoadField["x"] v1        v4 = TaggedToInt32 v2
//! v5 = Check[Int32] v4          v5 = CheckedInt32Add v4, v4
//! v6 = NumberAdd v3, v5
//! v7 = Check[Int32] v6
//! ```
//!
//! Its nodes keep their effect inputs, which no longer mean anything: the schedule has their order.

mod arithmetic;
mod checks;
mod convert;
mod fields;
mod known;
mod outline;
mod phis;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::build::Sequence;
use crate::ir::{BlockId, Js, JsOp, NodeId, Op, Rep, Simplified, SimplifiedOp, Type};
use crate::rules::Rule;
use crate::schedule::Schedule;
use crate::{Compilation, generic_lowering};
use fields::KnownFields;
use known::Known;
use outline::Outline;

struct Pass<'a, 'b> {
    compilation: &'a mut Compilation<'b>,
    outline: &'a Outline,
    /// The block that nodes are added to.
    block: BlockId,
    nodes: SecondaryMap<BlockId, Vec<NodeId>>,
    /// For a node that was dropped, or that only refines another: the value that its users get.
    replacements: SecondaryMap<NodeId, Option<NodeId>>,
    known: Known<'a>,
    fields: KnownFields,
    /// What stands in frame states for each unboxed value.
    boxed_for_deopts: FxHashMap<NodeId, NodeId>,
    visited_states: EntitySet<NodeId>,
}

pub(crate) fn specialize(compilation: &mut Compilation<'_>, sequence: &Sequence) -> Schedule {
    let outline = Outline::new(&compilation.graph, sequence);
    let size = compilation.graph.size();
    let mut pass = Pass {
        block: outline.cfg.block_at(compilation.graph.start),
        compilation,
        outline: &outline,
        nodes: SecondaryMap::new(),
        replacements: SecondaryMap::with_capacity(size),
        known: Known::new(&outline, size),
        fields: KnownFields::default(),
        boxed_for_deopts: FxHashMap::default(),
        visited_states: EntitySet::new(),
    };
    outline.parameters.iter().for_each(|&parameter| pass.keep(parameter));
    outline.cfg.blocks.keys().for_each(|block| pass.visit_block(block));
    Schedule { nodes: pass.nodes, cfg: outline.cfg }
}

impl Pass<'_, '_> {
    fn visit_block(&mut self, block: BlockId) {
        let outline = self.outline;
        let members = &outline.members[block];
        let is_phi = |node: &&NodeId| matches!(self.op(**node), Op::Phi(_));
        let (phis, body) = members.split_at(members.iter().take_while(is_phi).count());
        phis.iter().for_each(|&phi| self.visit_phi(phi, block));
        self.block = block;
        self.fields.enter(outline, block);
        self.learn_from_branch();
        for &node in body {
            self.compilation.graph.current_origin = self.compilation.graph.origin(node);
            self.visit(node);
        }
        self.fields.leave(block);
        self.close_loop();
    }

    fn visit(&mut self, node: NodeId) {
        use SimplifiedOp::*;
        let op = self.op(node);
        if self.outline.uses[node] == 0 && op.row().is_pure() {
            return;
        }
        let is_done = match op {
            Simplified(Check(test)) => self.check(node, test),
            Simplified(Refine(test)) => self.refine(node, test),
            Simplified(LoadField(field)) => self.load_field(node, field),
            Simplified(StoreField(field)) => self.store_field(node, field),
            Op::DeoptimizeIf(bit, _) => self.deoptimize_if(node, bit),
            Simplified(op) => self.arithmetic(node, op).or_else(|| self.simplify(node, op)),
            Js(op) => self.simplify_js(node, op),
            _ => None,
        };
        if is_done.is_none() {
            self.keep(node);
        }
    }

    fn op(&self, node: NodeId) -> Op {
        self.compilation.graph.op(node)
    }

    fn rep(&self, value: NodeId) -> Rep {
        self.op(value).row().output
    }

    fn replaced(&self, value: NodeId) -> NodeId {
        self.replacements[value].unwrap_or(value)
    }

    /// An input of a node that has not been kept yet.
    fn input(&self, node: NodeId, index: usize) -> NodeId {
        self.replaced(self.compilation.graph.value(node, index))
    }

    fn type_of(&self, value: NodeId) -> Type {
        self.known.type_of(&self.compilation.graph, value, self.block)
    }

    #[track_caller]
    fn allows(&mut self, rule: Rule, node: NodeId) -> bool {
        let graph = &self.compilation.graph;
        self.compilation.gate.allows_on(rule, graph.origin(node), graph.op(node).name())
    }

    #[track_caller]
    fn replace(&mut self, rule: Rule, node: NodeId, value: NodeId) -> Option<()> {
        self.allows(rule, node).then(|| self.replacements[node] = Some(value))
    }

    /// Keeps the node, as another operator on these values.
    fn keep_as(&mut self, node: NodeId, op: impl Into<Op>, values: &[NodeId]) {
        let op = op.into();
        let has_state = op.row().state != crate::ir::StateUse::None;
        self.compilation.graph.rewrite(node, op, |inputs| {
            inputs.values = values.into();
            inputs.frame_state = inputs.frame_state.filter(|_| has_state);
        });
        self.keep(node);
    }

    /// Gives the node its inputs in the forms that it takes, and adds it to the block, unless an
    /// equal one is known.
    fn keep(&mut self, node: NodeId) {
        let op = self.op(node);
        let row = op.row();
        for index in 0..self.compilation.graph.values(node).len() {
            let converted = self.convert(self.input(node, index), row.input(index));
            self.compilation.graph.set_value(node, index, converted);
        }
        if row.is_foldable()
            && let Some(equal) = self.known.equal_to(&self.compilation.graph, node, self.block)
            && self.replace(Rule::UseKnownValue, node, self.replaced(equal)).is_some()
        {
            return;
        }
        self.visit_states(node);
        self.fields.note_effects(&mut self.compilation.graph, node, &row);
        if let Js(op) = op {
            self.lower_to_call(node, op);
        }
        self.nodes[self.block].push(node);
        if op == SimplifiedOp::CheckBounds {
            self.known.define(node, self.block, Type::integers(0.0, f64::from(i32::MAX - 1)));
        }
    }

    fn lower_to_call(&mut self, node: NodeId, op: JsOp) {
        // The call would tell nothing of its result.
        self.known.define(node, self.block, self.type_of(node));
        if let Some(context) = self.compilation.graph.context(node) {
            let context = Some(self.convert(self.replaced(context), Rep::Tagged));
            self.compilation.graph.rewrite(node, op, |inputs| inputs.context = context);
        }
        let Compilation { graph, options, .. } = self.compilation;
        generic_lowering::lower(graph, node, op, options);
        if op == JsOp::Call {
            self.nodes[self.block].push(graph.value(node, 0));
        }
    }

    /// A new pure node, on inputs that have the forms which it takes. An equal one may stand for it.
    fn add(&mut self, op: impl Into<Op>, values: &[NodeId]) -> NodeId {
        let op = op.into();
        if let Some(equal) = self.known.find(op, values, self.block)
            && self.allows(Rule::UseKnownValue, equal)
        {
            return equal;
        }
        let node = self.compilation.graph.pure(op, values);
        self.known.equal_to(&self.compilation.graph, node, self.block);
        self.nodes[self.block].push(node);
        node
    }
}
