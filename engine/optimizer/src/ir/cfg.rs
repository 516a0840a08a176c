//! The basic blocks that a graph's control nodes form, with their dominators and loops.

use std::collections::BTreeSet;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::{Graph, NodeId, Op};

/// A block's forward predecessors have smaller ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "b");

pub struct Block {
    pub head: NodeId,
    /// `None` if the block runs into a merge or a loop.
    pub end: Option<NodeId>,
    /// In the order of the head's inputs.
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// After a branch: the true block, then the false one.
    pub successors: SmallVec<[BlockId; 2]>,
    pub dominator: Option<BlockId>,
    /// How many blocks dominate it strictly.
    pub depth: u32,
    /// The header of the innermost loop that holds the block, which may be the block itself.
    pub loop_header: Option<BlockId>,
}

pub struct Cfg {
    pub blocks: PrimaryMap<BlockId, Block>,
    by_head: SecondaryMap<NodeId, PackedOption<BlockId>>,
}

impl Cfg {
    /// `order` is the graph's [`Graph::order`].
    pub fn new(graph: &Graph, order: &[NodeId]) -> Cfg {
        let mut cfg =
            Cfg { blocks: PrimaryMap::new(), by_head: SecondaryMap::with_capacity(graph.size()) };
        for &node in order {
            if graph.op(node).is_block_head() {
                cfg.add_block(graph, node);
            } else if graph.op(node).is_block_end() {
                let block = cfg.block_of(graph, node);
                cfg.blocks[block].end = Some(node);
            }
        }
        for header in cfg.blocks.keys() {
            if graph.op(cfg.blocks[header].head) == Op::Loop {
                let latch = cfg.block_at(graph.controls(cfg.blocks[header].head)[1]);
                cfg.blocks[header].predecessors.push(latch);
                cfg.blocks[latch].successors.push(header);
            }
        }
        // Outer loops come first, so that inner ones overwrite their marks.
        for header in cfg.blocks.keys() {
            if graph.op(cfg.blocks[header].head) == Op::Loop {
                cfg.mark_loop(header);
            }
        }
        cfg
    }

    fn add_block(&mut self, graph: &Graph, head: NodeId) {
        let predecessors: SmallVec<[BlockId; 2]> = match graph.op(head) {
            Op::IfTrue | Op::IfFalse => [self.block_of(graph, graph.control(head))][..].into(),
            Op::Loop => [self.block_of(graph, head)][..].into(),
            _ => graph.controls(head).iter().map(|&control| self.block_at(control)).collect(),
        };
        let block = self.blocks.next_key();
        for &predecessor in &predecessors {
            let successors = &mut self.blocks[predecessor].successors;
            successors
                .insert(if graph.op(head) == Op::IfTrue { 0 } else { successors.len() }, block);
        }
        let dominator = self.dominator_of_all(&predecessors);
        let depth = dominator.map_or(0, |dominator| self.blocks[dominator].depth + 1);
        self.blocks.push(Block {
            head,
            end: None,
            predecessors,
            successors: SmallVec::new(),
            dominator,
            depth,
            loop_header: None,
        });
        self.by_head[head] = block.into();
    }

    fn dominator_of_all(&self, blocks: &[BlockId]) -> Option<BlockId> {
        if blocks.len() <= 2 {
            return blocks.iter().copied().reduce(|a, b| self.common_dominator(a, b));
        }
        // Pair by pair, the many predecessors of one merge would each climb the same long chain.
        let mut climbing = BTreeSet::from_iter(blocks.iter().copied());
        while climbing.len() > 1 {
            let latest = climbing.pop_last()?;
            climbing.extend(self.blocks[latest].dominator);
        }
        climbing.pop_last()
    }

    fn mark_loop(&mut self, header: BlockId) {
        self.blocks[header].loop_header = Some(header);
        let mut pending = vec![self.blocks[header].predecessors[1]];
        while let Some(block) = pending.pop() {
            if self.blocks[block].loop_header.replace(header) != Some(header) {
                pending.extend(&self.blocks[block].predecessors);
            }
        }
    }

    pub fn block_at(&self, head: NodeId) -> BlockId {
        self.by_head[head].expect("control inputs are the heads of blocks")
    }

    /// The block of a node that has a control input.
    pub fn block_of(&self, graph: &Graph, node: NodeId) -> BlockId {
        self.block_at(graph.control(node))
    }

    pub fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            let deeper = if self.blocks[a].depth >= self.blocks[b].depth { &mut a } else { &mut b };
            *deeper = self.blocks[*deeper].dominator.expect("the entry dominates every block");
        }
        a
    }

    /// The dominator of `block` at this depth, or the block itself if it is no deeper.
    pub fn ancestor(&self, mut block: BlockId, depth: u32) -> BlockId {
        while let Some(dominator) =
            self.blocks[block].dominator.filter(|_| self.blocks[block].depth > depth)
        {
            block = dominator;
        }
        block
    }

    /// Every block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        dominator <= block && self.ancestor(block, self.blocks[dominator].depth) == dominator
    }
}
