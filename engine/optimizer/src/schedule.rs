//! Scheduling: a block and a position for every node.
//!
//! A node with a control input belongs to that block. A pure node may go anywhere from its
//! *early* block, the deepest of its inputs', to its *late* one, the common dominator of its
//! uses. It goes late, except that it leaves the loops that would run it every time round, and
//! that it is copied into the arms of a branch if only they use it. Constants and frame states
//! need no code, and are not scheduled.
//!
//! A product of values from before a loop leaves the loop:
//!
//! ```text
//! b0: ...                            =>  b0: v5 = Float64Multiply v1, v2
//! b1: Loop b0, b2                        b1: Loop b0, b2
//!     v5 = Float64Multiply v1, v2            v6 = Float64Add v4, v5
//!     v6 = Float64Add v4, v5
//! ```

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::gate::Gate;
use crate::ir::{BlockId, Cfg, Graph, NodeId, Op, Origin};
use crate::rules::Rule;

pub(crate) struct Schedule {
    pub cfg: Cfg,
    /// Phis first, and the block's end last, if it has one.
    pub nodes: SecondaryMap<BlockId, Vec<NodeId>>,
}

#[derive(Clone, Copy)]
struct Use {
    block: BlockId,
    /// The user and the position of the input, unless the use is by way of a frame state.
    edge: Option<(NodeId, usize)>,
}

struct Scheduler<'a> {
    graph: &'a mut Graph,
    cfg: Cfg,
    options: &'a Options,
    /// Without one, every node goes to its late block.
    gate: Option<&'a mut Gate>,
    /// The early block of a pure node, until it is placed.
    block: SecondaryMap<NodeId, BlockId>,
    uses: SecondaryMap<NodeId, SmallVec<[Use; 2]>>,
    /// The pure nodes of each block, users before their inputs.
    floating: SecondaryMap<BlockId, Vec<NodeId>>,
}

fn floats(op: Op) -> bool {
    op.row().is_pure() && !op.is_constant() && !matches!(op, Op::Parameter(_))
}

pub(crate) fn schedule(graph: &mut Graph, options: &Options, gate: Option<&mut Gate>) -> Schedule {
    let order = graph.order();
    let cfg = Cfg::new(graph, &order);
    let block = SecondaryMap::with_default(cfg.block_at(graph.start));
    let mut scheduler = Scheduler {
        graph,
        cfg,
        options,
        gate,
        block,
        uses: SecondaryMap::new(),
        floating: SecondaryMap::new(),
    };
    let mut fixed = SecondaryMap::<BlockId, Vec<NodeId>>::new();
    for &node in order.iter() {
        let op = scheduler.graph.op(node);
        if floats(op) {
            scheduler.schedule_early(node);
        } else if !(op.is_constant()
            || op.is_state()
            || op.is_block_head()
            || matches!(op, Op::End | Op::Terminate | Op::EffectPhi))
        {
            if !scheduler.graph.controls(node).is_empty() {
                scheduler.block[node] = scheduler.cfg.block_of(scheduler.graph, node);
            }
            fixed[scheduler.block[node]].push(node);
            scheduler.record_uses(node);
        }
    }
    for &node in order.iter().rev() {
        let uses = std::mem::take(&mut scheduler.uses[node]);
        if floats(scheduler.graph.op(node)) && !uses.is_empty() {
            scheduler.schedule_late(node, uses);
        }
    }
    let mut nodes = SecondaryMap::new();
    let mut placed = EntitySet::new();
    for block in scheduler.cfg.blocks.keys() {
        nodes[block] = scheduler.order_block(block, std::mem::take(&mut fixed[block]), &mut placed);
    }
    Schedule { cfg: scheduler.cfg, nodes }
}

impl Scheduler<'_> {
    #[track_caller]
    fn allows(&mut self, rule: Rule, origin: Origin) -> bool {
        let Some(gate) = &mut self.gate else { return false };
        gate.allows(rule, origin)
    }

    fn schedule_early(&mut self, node: NodeId) {
        let blocks = self.graph.values(node).iter().map(|&value| self.block[value]);
        if let Some(deepest) = blocks.max_by_key(|&block| self.cfg.blocks[block].depth) {
            self.block[node] = deepest;
        }
    }

    fn record_uses(&mut self, user: NodeId) {
        let (graph, block) = (&*self.graph, self.block[user]);
        for (index, value) in
            graph.values(user).iter().copied().chain(graph.context(user)).enumerate()
        {
            let block = if let Op::Phi(_) = graph.op(user) {
                self.cfg.blocks[block].predecessors[index]
            } else {
                block
            };
            if !graph.op(value).is_constant() {
                self.uses[value].push(Use {
                    block,
                    edge: Some((user, index)).filter(|_| index < graph.values(user).len()),
                });
            }
        }
        graph.for_each_state_value(user, |value| {
            let uses = &mut self.uses[graph.unboxed(value)];
            if uses.last().is_none_or(|last| last.block != block || last.edge.is_some()) {
                uses.push(Use { block, edge: None });
            }
        });
    }

    fn schedule_late(&mut self, node: NodeId, uses: SmallVec<[Use; 2]>) {
        let (early, origin) = (self.block[node], self.graph.origin(node));
        let late = uses
            .iter()
            .map(|site| site.block)
            .reduce(|a, b| self.cfg.common_dominator(a, b))
            .expect("the node is used");
        let mut block = late;
        while let Some(preheader) = self.preheader_to_hoist_to(block, early)
            && self.allows(Rule::HoistFromLoop, origin)
        {
            block = preheader;
        }
        if block == late
            && let Some([first, second]) = self.split_between_arms(late, &uses)
            && self.allows(Rule::SplitAmongBranches, origin)
        {
            let copy = self.graph.duplicate(node);
            self.block[copy] = early;
            second
                .iter()
                .filter_map(|site| site.edge)
                .for_each(|(user, index)| self.graph.set_value(user, index, copy));
            self.schedule_late(node, first);
            return self.schedule_late(copy, second);
        }
        self.block[node] = block;
        self.floating[block].push(node);
        self.record_uses(node);
    }

    fn preheader_to_hoist_to(&self, block: BlockId, early: BlockId) -> Option<BlockId> {
        let [preheader, latch] =
            self.cfg.blocks[self.cfg.blocks[block].loop_header?].predecessors[..]
        else {
            return None;
        };
        (self.cfg.dominates(early, preheader) && self.cfg.dominates(block, latch))
            .then_some(preheader)
    }

    /// The uses under each arm of the block's branch, if there are no others.
    fn split_between_arms(&self, block: BlockId, uses: &[Use]) -> Option<[SmallVec<[Use; 2]>; 2]> {
        /// Copies of copies must not grow the code without bound.
        const MAX_SPLIT_USES: usize = 8;
        let [first, second] = self.cfg.blocks[block].successors[..] else { return None };
        if uses.len() > MAX_SPLIT_USES {
            return None;
        }
        let under = |arm| {
            uses.iter()
                .copied()
                .filter(|site| {
                    self.cfg.dominates(arm, site.block)
                        && (site.edge.is_some()
                            || self.options.planted(Fault::SplitForgetsDeoptUse))
                })
                .collect::<SmallVec<_>>()
        };
        let arms = [under(first), under(second)];
        (arms[0].len() + arms[1].len() == uses.len()).then_some(arms)
    }

    /// Puts each pure node just before the first fixed one that needs it.
    fn order_block(
        &self,
        block: BlockId,
        mut fixed: Vec<NodeId>,
        placed: &mut EntitySet<NodeId>,
    ) -> Vec<NodeId> {
        let graph = &*self.graph;
        fixed.sort_by_key(|&node| {
            (
                !matches!(graph.op(node), Op::Phi(_) | Op::Parameter(_)),
                graph.op(node).is_block_end(),
            )
        });
        let (heads, body) = fixed.split_at(
            fixed.partition_point(|&node| matches!(graph.op(node), Op::Phi(_) | Op::Parameter(_))),
        );
        let (body, end) =
            body.split_at(body.partition_point(|&node| !graph.op(node).is_block_end()));
        let mut ordered = heads.to_vec();
        placed.extend(heads.iter().copied());
        let mut stack = Vec::new();
        for &root in body.iter().chain(self.floating[block].iter().rev()).chain(end) {
            stack.push((root, false));
            while let Some((node, has_inputs_placed)) = stack.pop() {
                if has_inputs_placed {
                    ordered.push(node);
                } else if !placed.contains(node) && (node == root || self.is_local(node, block)) {
                    placed.insert(node);
                    stack.push((node, true));
                    graph.for_each_state_value(node, |value| {
                        stack.push((graph.unboxed(value), false))
                    });
                    stack.extend(
                        graph
                            .values(node)
                            .iter()
                            .rev()
                            .copied()
                            .chain(graph.context(node))
                            .map(|value| (value, false)),
                    );
                }
            }
        }
        ordered
    }

    /// Whether the node is in the block without being on its effect chain.
    fn is_local(&self, node: NodeId, block: BlockId) -> bool {
        self.block[node] == block
            && self.graph.effects(node).is_empty()
            && !self.graph.op(node).is_constant()
    }
}
