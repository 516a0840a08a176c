//! The order in which passes visit nodes.

use std::rc::Rc;

use cranelift_entity::{EntityRef, EntitySet};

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
    pub fn order(&mut self) -> Rc<[NodeId]> {
        match &self.known_order {
            Some((version, order)) if *version == self.version => order.clone(),
            _ => {
                let order: Rc<[NodeId]> = self.walk().into();
                self.known_order = Some((self.version, order.clone()));
                order
            }
        }
    }

    fn walk(&mut self) -> Vec<NodeId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Progress {
            Unseen,
            Entered,
            Ordered,
        }
        let mut order = Vec::with_capacity(self.size());
        let mut progress = vec![Progress::Unseen; self.size()];
        let (mut roots, mut stack) = (vec![self.end], Vec::new());
        while let Some(node) =
            stack.last().copied().or_else(|| roots.pop().inspect(|&root| stack.push(root)))
        {
            if progress[node.index()] != Progress::Unseen {
                if std::mem::replace(&mut progress[node.index()], Progress::Ordered)
                    == Progress::Entered
                {
                    order.push(node);
                }
                stack.pop();
                continue;
            }
            progress[node.index()] = Progress::Entered;
            self.resolve_inputs(node);
            let (back_edge, first) = (self.back_edge(node), stack.len());
            // Control and effects end up on top, which keeps close to the program's own order.
            for (position, &input) in self.inputs(node).iter().enumerate() {
                if progress[input.index()] == Progress::Unseen {
                    if back_edge == Some(position) { &mut roots } else { &mut stack }.push(input);
                }
            }
            if let Op::End | Op::Merge = self.op(node) {
                stack[first..].reverse();
            }
        }
        order
    }

    /// The nodes whose values something uses, given the live ones.
    pub fn used_values(&self, order: &[NodeId]) -> EntitySet<NodeId> {
        let mut used = EntitySet::with_capacity(self.size());
        for &node in order {
            for value in self.values(node).iter().copied().chain(self.context(node)) {
                used.insert(value);
            }
        }
        used
    }
}
