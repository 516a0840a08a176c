//! The order in which passes visit nodes.

use cranelift_entity::EntitySet;

use super::{Graph, NodeId, Op};

impl Graph {
    /// The position among a node's inputs of the one that comes round a loop's back edge.
    fn back_edge(&self, node: NodeId) -> Option<usize> {
        let is_loop = |node| matches!(self.op(node), Op::Loop);
        let has_back_edge = is_loop(node)
            || (matches!(self.op(node), Op::Phi(_) | Op::EffectPhi) && is_loop(self.control(node)));
        has_back_edge.then_some(1)
    }

    /// Every live node, each after its inputs other than back edges. Resolves all inputs.
    pub fn order(&mut self) -> Vec<NodeId> {
        let mut order = Vec::with_capacity(self.size());
        let mut seen = EntitySet::with_capacity(self.size());
        let mut roots = vec![self.end];
        // Each entry has how many of the node's inputs are left to visit.
        let mut stack: Vec<(NodeId, usize)> = Vec::new();
        while let Some(root) = roots.pop() {
            let mut next = Some(root);
            loop {
                if let Some(node) = next.take().filter(|&node| seen.insert(node)) {
                    self.resolve_inputs(node);
                    stack.push((node, self.inputs(node).len()));
                }
                let Some((node, left)) = stack.last_mut() else { break };
                if *left == 0 {
                    order.push(*node);
                    stack.pop();
                    continue;
                }
                // Control and effects come first, which keeps close to the program's own order.
                let (count, is_join) =
                    (self.inputs(*node).len(), matches!(self.op(*node), Op::End | Op::Merge));
                let position = if is_join { count - *left } else { *left - 1 };
                *left -= 1;
                let input = self.inputs(*node)[position];
                if self.back_edge(*node) == Some(position) {
                    roots.push(input)
                } else {
                    next = Some(input)
                }
            }
        }
        order
    }

    /// The nodes whose values something uses, given the live ones.
    pub fn used_values(&self, order: &[NodeId]) -> EntitySet<NodeId> {
        let mut used = EntitySet::with_capacity(self.size());
        for &node in order {
            used.extend(self.values(node).iter().copied().chain(self.context(node)));
        }
        used
    }
}
