//! Load, check and branch elimination, in one forward walk, so that each feeds the others: a
//! forwarded load makes two checks equal, and a removed check makes two loads so.
//!
//! For `o.x + o.x`, with nothing between the loads that could write `x`:
//!
//! ```text
//! v2 = LoadField["x"] v1    =>  v2 = LoadField["x"] v1
//! v3 = Check[Int32] v2          v3 = Check[Int32] v2
//! v4 = LoadField["x"] v1        v4 = NumberAdd v3, v3
//! v5 = Check[Int32] v4
//! v6 = NumberAdd v3, v5
//! ```

mod checks;
mod loads;

use crate::Compilation;
use crate::ir::{Cfg, Graph, NodeId, Op, Simplified, SimplifiedOp};
use crate::peephole::sweep;
use crate::trimming::trim;
use crate::typed_lowering;

pub(crate) fn eliminate_redundancy(compilation: &mut Compilation<'_>) {
    // A cut branch may have been all that hid a fact from a merge, so that is worth a second walk.
    for _ in 0..2 {
        let order = trim(&mut compilation.graph);
        let cfg = Cfg::new(&compilation.graph, &order);
        let (mut checks, mut loads) =
            (checks::KnownChecks::new(&cfg), loads::KnownMemory::default());
        sweep(compilation, &order, |compilation, node| {
            typed_lowering::rewrite(compilation, node);
            checks.visit(compilation, node);
            loads.visit(compilation, node);
        });
        let graph = &compilation.graph;
        if !order.iter().any(|&node| {
            graph.op(node) == Op::Branch && graph.as_constant(graph.value(node, 0)).is_some()
        }) {
            break;
        }
    }
    typed_lowering::lower_by_types(compilation);
}

impl Graph {
    /// Whether two unrefined values may be the same cell.
    pub(crate) fn may_alias(&self, a: NodeId, b: NodeId) -> bool {
        // Nodes are numbered as they are built, so a value with a smaller number existed before
        // the allocation ran, or else in an earlier iteration.
        let is_newer = |new, old| {
            matches!(self.op(new), Simplified(SimplifiedOp::Allocate(_)))
                && (old < new
                    || matches!(
                        self.op(old),
                        Simplified(SimplifiedOp::Allocate(_)) | Op::Constant(_) | Op::Parameter(_)
                    ))
        };
        a == b
            || !(is_newer(a, b)
                || is_newer(b, a)
                || (self.as_cell(a).is_some() && self.as_cell(b).is_some()))
    }
}
