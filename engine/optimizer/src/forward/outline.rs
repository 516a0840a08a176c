//! What the forward pass has to know before it gets there: the blocks, what each loop writes, and how
//! often each value is used.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::build::Sequence;
use crate::ir::{BlockId, Cfg, Graph, NodeId, Op, Regions, SimplifiedOp, TypeTest};

pub(super) struct Outline {
    /// Its blocks are in the order in which they were built, so a loop's are together.
    pub cfg: Cfg,
    /// The nodes that were built in each block, phis first.
    pub members: SecondaryMap<BlockId, Vec<NodeId>>,
    pub parameters: Vec<NodeId>,
    /// By other nodes, frame states too.
    pub uses: SecondaryMap<NodeId, u32>,
    checked_for_int32: EntitySet<NodeId>,
    /// For the header of each loop.
    pub written_in_loop: FxHashMap<BlockId, Regions>,
    /// Numbers the blocks so that those which a block dominates follow it. Each has its own number, and
    /// how many it dominates.
    dominated: SecondaryMap<BlockId, (u32, u32)>,
}

impl Outline {
    pub fn new(graph: &Graph, sequence: &Sequence) -> Outline {
        let cfg = Cfg::new(graph, &control_order(graph, sequence));
        let mut members = SecondaryMap::<BlockId, Vec<_>>::new();
        let mut written = SecondaryMap::with_default(Regions::NONE);
        for &(head, node) in sequence {
            let block = cfg.block_at(head);
            members[block].push(node);
            written[block] = graph.op(node).row().writes.with(written[block]);
        }
        let mut written_in_loop = FxHashMap::default();
        for (header, block) in &cfg.blocks {
            if graph.op(block.head) == Op::Loop {
                let body =
                    (header.as_u32()..=block.predecessors[1].as_u32()).map(BlockId::from_u32);
                let regions = body.fold(Regions::NONE, |all, block| all.with(written[block]));
                written_in_loop.insert(header, regions);
            }
        }
        let (mut uses, mut checked_for_int32) =
            (SecondaryMap::with_capacity(graph.size()), EntitySet::new());
        let mut parameters = Vec::new();
        for node in graph.nodes_after(graph.end) {
            graph.values(node).iter().for_each(|&value| uses[value] += 1);
            graph.context(node).inspect(|&context| uses[context] += 1);
            match graph.op(node) {
                Op::Parameter(_) => parameters.push(node),
                op if op == SimplifiedOp::Check(TypeTest::Int32) => {
                    checked_for_int32.insert(graph.value(node, 0));
                }
                _ => {}
            }
        }
        parameters.retain(|&parameter| uses[parameter] > 0);
        let dominated = number_dominator_tree(&cfg);
        Outline { cfg, members, parameters, uses, checked_for_int32, written_in_loop, dominated }
    }

    /// Whether the value is of no use unless it is an int32.
    pub fn must_be_int32(&self, value: NodeId) -> bool {
        self.uses[value] == 1 && self.checked_for_int32.contains(value)
    }

    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (first, count) = self.dominated[dominator];
        self.dominated[block].0.wrapping_sub(first) < count
    }
}

/// The heads and the ends of blocks. A block comes when its first node does, or else just before the
/// merge that it runs into.
fn control_order(graph: &Graph, sequence: &Sequence) -> Vec<NodeId> {
    let (mut order, mut is_ordered) = (vec![graph.start], EntitySet::new());
    is_ordered.insert(graph.start);
    let mut sequence = sequence.iter().peekable();
    for node in graph.nodes_after(graph.end) {
        let mut enter = |head| order.extend(is_ordered.insert(head).then_some(head));
        match graph.op(node) {
            Op::Merge => graph.controls(node).iter().copied().chain([node]).for_each(enter),
            Op::Loop => [graph.control(node), node].into_iter().for_each(enter),
            // It is made once its loop's body is built.
            Op::Terminate => enter(graph.controls(graph.control(node))[1]),
            op => {
                sequence.next_if(|it| it.1 == node).inspect(|it| enter(it.0));
                order.extend(op.is_block_end().then_some(node));
            }
        }
    }
    order
}

fn number_dominator_tree(cfg: &Cfg) -> SecondaryMap<BlockId, (u32, u32)> {
    let mut dominated = SecondaryMap::with_default((0, 1));
    for (id, block) in cfg.blocks.iter().rev() {
        block.dominator.inspect(|&dominator| dominated[dominator].1 += dominated[id].1);
    }
    let mut taken = SecondaryMap::<BlockId, u32>::with_default(1);
    for (id, block) in &cfg.blocks {
        if let Some(dominator) = block.dominator {
            dominated[id].0 = dominated[dominator].0 + taken[dominator];
            taken[dominator] += dominated[id].1;
        }
    }
    dominated
}
